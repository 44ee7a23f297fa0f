//! Follows one QUIC connection: takes its datagrams apart, and decrypts the packets that matter.

mod end;
mod findings;
pub mod frames;
pub mod handshake;
pub mod header;
pub mod keys;
pub mod opener;
mod skim;
mod train;

use crate::keylog::KeyLog;
use crate::network::Packet;
use crate::side::{Ends, Side};
use crate::traffic::Traffic;
use end::{End, Plaintext};
use handshake::Handshake;
use header::{Kind, LongHeader, TELLING_ID_BYTES};
use opener::Opener;
use train::{ETHERNET_PAYLOAD_BYTES, MIN_PACKET_BYTES, SPLITTING_ID_BYTES};

/// What all connections share while they read a datagram.
#[derive(Default)]
pub struct Context {
    pub keys: KeyLog,
    /// The connection IDs that the datagram made known, each with the end that sends to it.
    pub new_ids: Vec<(Vec<u8>, Side)>,
    scratch: Vec<u8>,
}

#[derive(Default)]
pub struct Connection {
    handshake: Handshake,
    ends: Ends<End>,
    first_datagram_start: Option<[u8; 64]>,
    is_snapped: bool,
}

impl Connection {
    /// Whether the connection starts over, as in a file that holds the same capture twice.
    pub fn is_replayed_by(&self, datagram: &Packet) -> bool {
        self.first_datagram_start.as_ref() == datagram.bytes.first_chunk()
            && self.ends.0.iter().all(|end| end.traffic.packets > 0)
    }

    pub fn add(&mut self, datagram: &Packet, side: Side, context: &mut Context) {
        self.first_datagram_start =
            self.first_datagram_start.or_else(|| datagram.bytes.first_chunk().copied());
        self.ends[side].datagrams += 1;
        let cut_bytes = datagram.length - datagram.bytes.len();
        self.is_snapped |= cut_bytes > 0;
        let mut rest = datagram.bytes;
        while !rest.is_empty() {
            let length = if header::is_long(rest) {
                self.add_long(rest, side, context)
            } else if let Some(length) = padding_bytes(rest) {
                Some(length)
            } else if rest.len() + cut_bytes < MIN_PACKET_BYTES {
                None
            } else {
                Some(self.add_short(rest, cut_bytes, datagram.time_ns, side, context))
            };
            rest = length.and_then(|length| rest.get(length..)).unwrap_or_default();
        }
    }

    /// Returns the length of the packet at the start of `rest`.
    fn add_long(&mut self, rest: &[u8], side: Side, context: &mut Context) -> Option<usize> {
        let header = LongHeader::parse(rest)?;
        if header.kind == Kind::Initial {
            self.handshake.add_initial(&header, rest, side);
        }
        if self.ends[side.peer()].traffic.packets == 0 || self.ends[side.peer()].id_bytes.is_none() {
            self.ends[side.peer()].id_bytes = Some(header.source.len());
        }
        context.new_ids.extend([(header.destination.to_vec(), side), (header.source.to_vec(), side.peer())]);
        Some(header.length)
    }

    /// Returns the length of the packet at the start of `rest`, of which `cut_bytes` more were not captured.
    fn add_short(
        &mut self,
        rest: &[u8],
        cut_bytes: usize,
        time_ns: Option<u64>,
        side: Side,
        Context { keys, new_ids, scratch }: &mut Context,
    ) -> usize {
        let (end, peer) = self.ends.with_peer(side);
        if end.opener.is_none() {
            end.opener =
                self.handshake.secret(keys, side).and_then(|secret| Opener::new(&secret)).map(Box::new);
        }
        let found = end.opener.as_mut().zip(end.id_bytes).and_then(|(opener, id_bytes)| {
            end.splitter.find(rest, id_bytes, |packet| opener.open(packet, 1 + id_bytes, scratch))
        });
        if let Some((packet_bytes, opened)) = found {
            let packet =
                Plaintext { number: opened.number, frames: &scratch[opened.frames], packet_bytes, time_ns };
            end.add(&packet, peer, |id| new_ids.push((id.to_vec(), side.peer())));
            return packet_bytes;
        }
        let split = end.splitter.find_by_id(rest, end.id_bytes.unwrap_or(TELLING_ID_BYTES));
        let length = split.unwrap_or(rest.len() + cut_bytes);
        let is_surely_one = cut_bytes == 0 && end.id_bytes.is_some_and(|bytes| bytes >= SPLITTING_ID_BYTES);
        end.unsplit += u64::from(split.is_none() && length > ETHERNET_PAYLOAD_BYTES && !is_surely_one);
        end.unread += 1;
        end.traffic.count(length, time_ns);
        length
    }

    pub fn traffic(&mut self) -> [&mut Traffic; 2] {
        self.ends.0.each_mut().map(|end| &mut end.traffic)
    }

    pub fn memory_bytes(&self) -> usize {
        size_of::<Self>() + self.ends.0.iter().map(End::memory_bytes).sum::<usize>()
    }
}

/// Firefox fills a datagram up with zeros after its last packet, and in a train the next datagram follows.
fn padding_bytes(rest: &[u8]) -> Option<usize> {
    let zeros = rest.iter().take_while(|&&byte| byte == 0).count();
    // A packet may itself begin with a zero, and its connection ID with more.
    let is_padding =
        zeros == rest.len() || zeros > 2 * MIN_PACKET_BYTES || LongHeader::parse(&rest[zeros..]).is_some();
    is_padding.then_some(zeros)
}
