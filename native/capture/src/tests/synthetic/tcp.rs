//! A TCP download. Positions count from the first byte of the server's data.

use super::wire::Wire;
use crate::side::Side;
use crate::tcp::segment::{ACK, SYN};

const TIMESTAMPS: [u8; 12] = [1, 1, 8, 10, 0, 0, 0, 1, 0, 0, 0, 1];

pub struct Tcp {
    /// The server's first sequence number. The client's is half of it.
    pub initial: u32,
}

impl Tcp {
    /// The smaller MSS is 1012, so a full packet carries 1000 bytes beside its timestamps.
    pub fn open(wire: &mut Wire, initial: u32) -> Self {
        let options = |mss: u16| [&[2, 4][..], &mss.to_be_bytes(), &TIMESTAMPS].concat();
        send(wire, Side::Client, [initial / 2, 0], SYN, 1000, &options(1012), 0);
        send(wire, Side::Server, [initial, initial / 2 + 1], SYN | ACK, 1000, &options(1460), 0);
        let tcp = Self { initial };
        tcp.ack(wire, 0, &[]);
        tcp
    }

    fn sequence(&self, position: u32) -> u32 {
        self.initial.wrapping_add(position).wrapping_add(1)
    }

    pub fn data(&self, wire: &mut Wire, position: u32, bytes: usize) {
        send(
            wire,
            Side::Server,
            [self.sequence(position), self.initial / 2 + 1],
            ACK,
            1000,
            &TIMESTAMPS,
            bytes,
        );
    }

    pub fn ack(&self, wire: &mut Wire, position: u32, sacked: &[[u32; 2]]) {
        let mut options = TIMESTAMPS.to_vec();
        if !sacked.is_empty() {
            options.extend([1, 1, 5, 2 + 8 * sacked.len() as u8]);
            options.extend(sacked.as_flattened().iter().flat_map(|&edge| self.sequence(edge).to_be_bytes()));
        }
        send(wire, Side::Client, [self.initial / 2 + 1, self.sequence(position)], ACK, 1000, &options, 0);
    }
}

pub fn send(
    wire: &mut Wire,
    side: Side,
    numbers: [u32; 2],
    flags: u8,
    window: u16,
    options: &[u8],
    bytes: usize,
) {
    let offset = (5 + options.len() as u8 / 4) << 4;
    let numbers = numbers.map(u32::to_be_bytes);
    let parts =
        [numbers.as_flattened(), &[offset, flags], &window.to_be_bytes(), &[0; 4], options, &vec![7; bytes]];
    wire.send(side, 6, &parts.concat());
}

/// Four packets at 1 ms, acknowledged at 11 ms; and two at 20 ms, acknowledged at 50 ms.
pub fn download(wire: &mut Wire, initial: u32) {
    let tcp = Tcp::open(wire, initial);
    tcp.data(wire.at(1_000), 0, 3500);
    tcp.ack(wire.at(11_000), 3500, &[]);
    tcp.data(wire.at(20_000), 3500, 2000);
    tcp.ack(wire.at(50_000), 5500, &[]);
}

pub fn download_figures() -> serde_json::Value {
    serde_json::json!({
        "transport": "tcp", "sender": "server", "durationMs": 50, "notes": [],
        "dataPackets": 6, "dataBytes": 5500, "ackPackets": 3, "packetsPerAck": 2,
        "retransmissions": 0, "blockedFrames": 0,
        "packetRttMs": { "count": 6, "mean": 100.0 / 6.0, "min": 10, "p50": 10, "p95": 30, "p99": 30, "max": 30 },
        "burstPackets": { "count": 2, "min": 2, "max": 4 },
        "packetBytes": { "count": 6, "min": 500, "p50": 1000, "max": 1000 },
    })
}
