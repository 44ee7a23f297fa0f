//! The 1-RTT packets that one end of a QUIC connection sent.

use super::frames::{self, Frame};
use super::opener::Opener;
use super::skim::Position;
use super::train::Splitter;
use crate::ranges::Ranges;
use crate::traffic::Traffic;
use std::collections::BTreeMap;

/// Beyond this the stream with the lowest ID, which is the oldest, is forgotten.
const MAX_STREAMS: usize = 1 << 12;

#[derive(Default)]
pub struct End {
    pub traffic: Traffic,
    pub opener: Option<Box<Opener>>,
    pub splitter: Splitter,
    /// The length of the connection IDs in the packets that this end sends.
    pub id_bytes: Option<usize>,
    pub datagrams: u64,
    pub blocked_frames: u64,
    pub unread: u64,
    pub duplicates: u64,
    /// Packets with a frame that is unknown or malformed.
    pub partly_read: u64,
    /// Datagrams that could not be split, though they are too long for one Ethernet frame.
    pub unsplit: u64,
    numbers: Ranges,
    streams: BTreeMap<u64, Ranges>,
}

pub struct Plaintext<'a> {
    pub number: u64,
    pub frames: &'a [u8],
    pub packet_bytes: usize,
    pub time_ns: Option<u64>,
}

impl End {
    pub fn add(&mut self, packet: &Plaintext, peer: &mut Self, mut announce_id: impl FnMut(&[u8])) {
        let numbers = packet.number..packet.number + 1;
        if self.numbers.insert(numbers.clone()) {
            self.duplicates += 1;
            return;
        }
        self.traffic.count(packet.packet_bytes, packet.time_ns);
        let (mut has_ack, mut is_ack_eliciting, mut is_repeat) = (false, false, false);
        let walked = frames::walk(packet.frames, |frame| {
            is_ack_eliciting |= !matches!(frame, Frame::Acknowledged(_) | Frame::NotAckEliciting);
            match frame {
                Frame::Acknowledged(range) => {
                    has_ack = true;
                    peer.opener.iter_mut().for_each(|opener| opener.expect_at_least(range.end));
                    peer.traffic.flight.acknowledge(range, packet.time_ns);
                }
                Frame::Stream { id, bytes } => {
                    let position = Some(Position { stream: id, offset: bytes.end });
                    self.opener.iter_mut().for_each(|opener| opener.position = position);
                    is_repeat |= self.streams.entry(id).or_default().insert(bytes);
                }
                Frame::Blocked => self.blocked_frames += 1,
                Frame::NewId(id) => announce_id(id),
                _ => {}
            }
        });
        while self.streams.len() > MAX_STREAMS {
            self.streams.pop_first();
        }
        self.partly_read += u64::from(walked.is_none());
        self.traffic.ack_packets += u64::from(has_ack);
        self.traffic.retransmissions += u64::from(is_repeat);
        if is_ack_eliciting {
            self.traffic.flight.send(numbers, packet.time_ns);
        }
    }

    /// Whether so few packets went unread that the figures hold: 1%, or a stray two such as stateless resets.
    pub fn is_readable(&self) -> bool {
        let (lost, all) = (self.unread + self.partly_read, self.traffic.packets);
        self.datagrams > 0 && (lost * 100 <= all || (lost <= 2 && lost * 2 < all))
    }

    /// Gaps in the packet numbers prove nothing, since senders skip some on purpose.
    pub fn is_data_missing(&self) -> bool {
        self.streams.values().any(|stream| stream.count() > 1)
    }

    pub fn memory_bytes(&self) -> usize {
        self.traffic.memory_bytes()
            + self.numbers.memory_bytes()
            + self.opener.as_ref().map_or(0, |_| size_of::<Opener>())
            + self.streams.values().map(|stream| 64 + stream.memory_bytes()).sum::<usize>()
    }
}
