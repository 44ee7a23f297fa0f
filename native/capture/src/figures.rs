//! What is reported of a connection, and how connections are pooled.

use crate::histogram::Histogram;
use crate::side::Side;
use serde_json::{Value, json};

/// `None`, or an empty histogram, is a figure that cannot be known.
#[derive(Default)]
pub struct Figures {
    pub data_packets: u64,
    pub data_bytes: u64,
    pub ack_packets: Option<u64>,
    /// Data packets and ACK packets, of the connections where both are known.
    pub packets_and_acks: (u64, u64),
    pub packet_rtt_ns: Histogram,
    pub retransmissions: Option<u64>,
    pub blocked_frames: Option<u64>,
    pub burst_packets: Histogram,
    pub packet_bytes: Histogram,
}

pub struct Findings {
    pub sender: Side,
    pub figures: Figures,
    pub cipher: Option<&'static str>,
    pub key_updates: u64,
    pub missing_keys: Vec<String>,
    pub unread: u64,
    pub notes: Vec<String>,
}

impl Figures {
    pub fn set_ack_packets(&mut self, count: u64) {
        self.ack_packets = Some(count);
        self.packets_and_acks = (self.data_packets, count);
    }

    /// For a capture that holds several wire packets in one, with no way to tell how many.
    pub fn drop_wire_packet_figures(&mut self) {
        self.packets_and_acks = (0, 0);
        self.retransmissions = self.retransmissions.filter(|&count| count == 0);
        self.packet_rtt_ns = Histogram::default();
        self.burst_packets = Histogram::default();
        self.packet_bytes = Histogram::default();
    }

    pub fn merge(&mut self, other: &Self) {
        let sum = |a: Option<u64>, b: Option<u64>| a.into_iter().chain(b).reduce(|a, b| a + b);
        self.data_packets += other.data_packets;
        self.data_bytes += other.data_bytes;
        self.ack_packets = sum(self.ack_packets, other.ack_packets);
        self.packets_and_acks.0 += other.packets_and_acks.0;
        self.packets_and_acks.1 += other.packets_and_acks.1;
        self.packet_rtt_ns.merge(&other.packet_rtt_ns);
        self.retransmissions = sum(self.retransmissions, other.retransmissions);
        self.blocked_frames = sum(self.blocked_frames, other.blocked_frames);
        self.burst_packets.merge(&other.burst_packets);
        self.packet_bytes.merge(&other.packet_bytes);
    }

    pub fn to_json(&self) -> Value {
        let (packets, acks) = self.packets_and_acks;
        json!({
            "dataPackets": self.data_packets,
            "dataBytes": self.data_bytes,
            "ackPackets": self.ack_packets,
            "packetsPerAck": (acks > 0).then(|| packets as f64 / acks as f64),
            "packetRttMs": self.packet_rtt_ns.spread(1e6),
            "retransmissions": self.retransmissions,
            "blockedFrames": self.blocked_frames,
            "burstPackets": self.burst_packets.spread(1.0),
            "packetBytes": self.packet_bytes.spread(1.0),
        })
    }
}
