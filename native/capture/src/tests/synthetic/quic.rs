//! Both ends of a QUIC connection, as far as a capture shows them.

use super::wire::Wire;
use crate::keylog::{label, to_hex};
use crate::quic::keys::{SUITES, Secret, Suite, Version};
use crate::side::Ends;
use crate::side::Side::{self, Client, Server};
use ring::aead::Aad;

pub struct Quic {
    /// The ID in the packets that each end sends.
    pub ids: Ends<Vec<u8>>,
    pub numbers: Ends<u64>,
    pub key_updates: Ends<u8>,
    pub suite: &'static Suite,
    pub version: Version,
    /// The ID from which the Initial keys come.
    pub key_id: Vec<u8>,
    /// Randoms, secrets and IDs are made of it.
    seed: u8,
}

pub fn varints(values: &[u64]) -> Vec<u8> {
    let encode =
        |&value: &u64| if value < 64 { vec![value as u8] } else { (value | 3 << 62).to_be_bytes().to_vec() };
    values.iter().flat_map(encode).collect()
}

/// Of the packets from `smallest` to `largest`.
pub fn ack(smallest: u64, largest: u64) -> Vec<u8> {
    varints(&[0x02, largest, 0, 0, largest - smallest])
}

fn crypto(hello: &[u8], start: usize, end: usize) -> Vec<u8> {
    [&varints(&[0x06, start as u64, (end - start) as u64]), &hello[start..end]].concat()
}

impl Quic {
    pub fn new(seed: u8, client_id_bytes: u8, server_id_bytes: u8) -> Self {
        let id = |bytes: u8, step: u8| (1..=bytes).map(|index| seed ^ index.wrapping_mul(step)).collect();
        Self {
            ids: Ends([id(server_id_bytes, 3), id(client_id_bytes, 5)]),
            numbers: Ends::default(),
            key_updates: Ends::default(),
            suite: &SUITES[0],
            version: Version::One,
            key_id: id(8, 7),
            seed,
        }
    }

    fn secret(&self, side: Side) -> Secret {
        let bytes = vec![self.seed ^ (0x40 << side as u8); self.suite.secret_bytes()];
        Secret { bytes, suite: self.suite, version: self.version }
    }

    pub fn key_name(&self, side: Side) -> String {
        format!("{} {}", label(side), to_hex(&[self.seed; 32]))
    }

    pub fn key_line(&self, side: Side) -> String {
        format!("{} {}\n", self.key_name(side), to_hex(&self.secret(side).bytes))
    }

    pub fn keylog(&self) -> String {
        self.key_line(Client) + &self.key_line(Server)
    }

    /// `kind` is the packet type of version 1.
    pub fn long_header(&self, kind: u8, destination: &[u8], source: &[u8]) -> Vec<u8> {
        let (kind, version) =
            if self.version == Version::One { (kind, 1) } else { ((kind + 1) % 4, 0x6b33_43cf) };
        let lengths = [destination.len() as u8, source.len() as u8];
        [
            &[0xc1 | kind << 4][..],
            &u32::to_be_bytes(version),
            &lengths[..1],
            destination,
            &lengths[1..],
            source,
        ]
        .concat()
    }

    pub fn initial(&self, side: Side, destination: &[u8], number: u64, frames: &[u8]) -> Vec<u8> {
        let header = self.long_header(0, destination, &self.ids[side.peer()]);
        let secret = Secret::initial(self.version, &self.key_id, side).unwrap();
        seal(&secret, &secret, [header, varints(&[0, frames.len() as u64 + 18])].concat(), number, frames)
    }

    /// As Chromium sends it: in two packets, with its pieces shuffled between other frames.
    pub fn client_hello(&self) -> [Vec<u8>; 2] {
        let hello = [&[1, 0, 0, 96, 3, 3][..], &[self.seed; 32], &[0; 62]].concat();
        let first = [crypto(&hello, 30, 100), vec![0, 0, 1], crypto(&hello, 0, 10)].concat();
        let second = [vec![1], crypto(&hello, 20, 30), vec![0; 9], crypto(&hello, 10, 20)].concat();
        [self.initial(Client, &self.key_id, 0, &first), self.initial(Client, &self.key_id, 1, &second)]
    }

    /// An Initial and a Handshake packet.
    pub fn server_hello(&self) -> Vec<u8> {
        let hello =
            [&[2, 0, 0, 38, 3, 3][..], &[9; 32], &[0], &self.suite.number.to_be_bytes(), &[0]].concat();
        let initial =
            self.initial(Server, &self.ids[Server], 0, &[ack(0, 1), crypto(&hello, 0, 42)].concat());
        [initial, self.long_header(2, &self.ids[Server], &self.ids[Client]), varints(&[40]), vec![0x55; 40]]
            .concat()
    }

    pub fn open(&self, wire: &mut Wire) {
        self.client_hello().iter().for_each(|packet| wire.udp(Client, packet));
        wire.udp(Server, &self.server_hello());
        wire.udp(Client, &self.initial(Client, &self.ids[Client], 2, &ack(0, 0)));
    }

    pub fn packet(&mut self, side: Side, frames: &[u8]) -> Vec<u8> {
        self.unpadded_packet(side, &[&[0, 0], frames].concat())
    }

    pub fn unpadded_packet(&mut self, side: Side, frames: &[u8]) -> Vec<u8> {
        let first = self.secret(side);
        let current = (0..self.key_updates[side]).fold(first.clone(), |secret, _| secret.next().unwrap());
        let header = [&[0x41 | (self.key_updates[side] % 2) << 2][..], &self.ids[side]].concat();
        self.numbers[side] += 1;
        seal(&first, &current, header, self.numbers[side] - 1, frames)
    }

    /// A packet of the server's, of exactly that size, with 100 bytes of stream 0.
    pub fn data(&mut self, offset: u64, packet_bytes: usize) -> Vec<u8> {
        let mut frames = [varints(&[0x0e, 0, offset, 100]), vec![7; 100]].concat();
        frames.resize(packet_bytes - 21 - self.ids[Server].len(), 0);
        self.packet(Server, &frames)
    }

    /// Each packet carries the next 100 bytes.
    pub fn train(&mut self, sizes: &[usize]) -> Vec<u8> {
        sizes.iter().flat_map(|&size| self.data(self.numbers[Server] * 100, size)).collect()
    }

    /// Four packets at 1 ms, acknowledged at 11 ms; and two at 20 ms, acknowledged at 50 ms.
    pub fn transfer(&mut self, wire: &mut Wire) {
        let first = self.numbers[Server];
        wire.at(1_000).udp(Server, &self.train(&[1200, 1200, 1200, 500]));
        wire.at(11_000).udp(Client, &self.packet(Client, &ack(first, first + 3)));
        wire.at(20_000).udp(Server, &self.train(&[700, 700]));
        wire.at(50_000).udp(Client, &self.packet(Client, &ack(first, first + 5)));
    }

    pub fn download(&mut self, mut wire: Wire) -> Wire {
        self.open(&mut wire);
        self.transfer(&mut wire);
        wire
    }
}

pub fn download_figures() -> serde_json::Value {
    serde_json::json!({
        "transport": "quic", "sender": "server", "durationMs": 50, "notes": [], "missingKeys": [], "unread": 0,
        "dataPackets": 6, "dataBytes": 5500, "ackPackets": 2, "packetsPerAck": 3,
        "retransmissions": 0, "blockedFrames": 0, "keyUpdates": 0,
        "packetRttMs": { "count": 6, "mean": 100.0 / 6.0, "min": 10, "p50": 10, "p95": 30, "p99": 30, "max": 30 },
        "burstPackets": { "count": 2, "min": 2, "max": 4 },
        "packetBytes": { "count": 6, "min": 500, "p50": 700, "max": 1200 },
    })
}

/// With a packet number of two bytes. A key update leaves the key of header protection as it was.
fn seal(first: &Secret, current: &Secret, mut packet: Vec<u8>, number: u64, frames: &[u8]) -> Vec<u8> {
    let (offset, key, mut payload) = (packet.len(), current.packet_key().unwrap(), frames.to_vec());
    packet.extend((number as u16).to_be_bytes());
    key.key.seal_in_place_append_tag(key.nonce(number), Aad::from(&packet), &mut payload).unwrap();
    packet.extend(payload);
    let mask = first.header_key().unwrap().new_mask(&packet[offset + 4..offset + 20]).unwrap();
    packet[0] ^= mask[0] & if packet[0] & 0x80 == 0 { 0x1f } else { 0x0f };
    packet[offset] ^= mask[1];
    packet[offset + 1] ^= mask[2];
    packet
}
