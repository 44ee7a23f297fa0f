//! Follows one TCP connection.

pub mod segment;

use crate::figures::{Figures, Findings};
use crate::ranges::Ranges;
use crate::side::{Ends, Side};
use crate::traffic::Traffic;
use segment::{ACK, FIN, RST, SYN, Segment};

/// Linux sends no smaller segments, whatever its peer asks for.
pub const MIN_MSS: usize = 48;
const ETHERNET_MSS: u64 = 1460;
const JUMBO_FRAME_BYTES: u64 = 9216;
/// Of fewer, half may really have been sent twice.
const FEWEST_DOUBLED_PACKETS: u64 = 6;

#[derive(Default)]
struct End {
    traffic: Traffic,
    segments: u64,
    zero_windows: u64,
    syn_sequence: Option<u32>,
    mss: Option<usize>,
    /// The latest sequence number, widened to 64 bits.
    position: Option<u64>,
    sent: Ranges,
    acknowledged: u64,
    late_packets: u64,
    repeated_bytes: u64,
}

#[derive(Default)]
pub struct Connection {
    ends: Ends<End>,
    given_mss: Option<usize>,
    are_options_cut: bool,
}

impl Connection {
    pub fn new(given_mss: Option<usize>) -> Self {
        Self { given_mss, ..Self::default() }
    }

    /// Whether the segment opens another connection between the same ports.
    pub fn is_replaced_by(&self, segment: &Segment, side: Side) -> bool {
        let end = &self.ends[side];
        let is_repeat =
            end.syn_sequence == Some(segment.sequence) && self.ends[side.peer()].traffic.bytes == 0;
        segment.has_any(SYN) && !segment.has_any(ACK) && end.segments > 0 && !is_repeat
    }

    pub fn add(&mut self, segment: &Segment, side: Side, time_ns: Option<u64>) {
        self.are_options_cut |= segment.are_options_cut();
        if segment.has_any(SYN) {
            self.ends[side].syn_sequence = Some(segment.sequence);
            self.ends[side].mss = segment.mss().filter(|&mss| mss >= MIN_MSS);
        }
        // Options, which in a data segment are the timestamps, come out of the MSS (RFC 6691).
        let full_bytes = self.given_mss.or(self.announced_mss().map(|mss| mss - segment.option_bytes));
        let (end, peer) = self.ends.with_peer(side);
        end.segments += 1;
        end.zero_windows += u64::from(segment.window == 0 && !segment.has_any(SYN | FIN | RST));
        if segment.payload_bytes > 0 && !segment.has_any(RST) {
            end.send(segment, full_bytes.unwrap_or(segment.payload_bytes), time_ns);
        }
        if segment.has_any(ACK) {
            end.traffic.ack_packets += u64::from(!segment.has_any(SYN));
            peer.acknowledge(segment, time_ns);
        }
    }

    fn announced_mss(&self) -> Option<usize> {
        self.ends.0.iter().filter_map(|end| end.mss).min()
    }

    pub fn traffic(&mut self) -> [&mut Traffic; 2] {
        self.ends.0.each_mut().map(|end| &mut end.traffic)
    }

    pub fn memory_bytes(&self) -> usize {
        let tables = self.ends.0.iter().map(|end| end.traffic.memory_bytes() + end.sent.memory_bytes());
        size_of::<Self>() + tables.sum::<usize>()
    }

    pub fn findings(&self) -> Findings {
        let side = self.ends.larger(|end| end.traffic.bytes);
        let (sender, receiver) = (&self.ends[side], &self.ends[side.peer()]);
        let (mut figures, mut notes) = (sender.traffic.plain_figures(), sender.traffic.notes());
        figures.retransmissions = Some(sender.traffic.retransmissions);
        if receiver.segments > 0 {
            figures.set_ack_packets(receiver.traffic.ack_packets);
            figures.packet_rtt_ns = sender.traffic.flight.rtt_ns.clone();
            figures.blocked_frames = Some(receiver.zero_windows);
        } else {
            notes.push("The capture holds only one direction of this connection.".into());
        }
        if self.ends.0.iter().all(|end| end.syn_sequence.is_none()) {
            notes.push(
                "The handshake is not in the capture, so the lower port is taken for the server's.".into(),
            );
        }
        let largest = sender.traffic.packet_bytes.max().unwrap_or(0);
        if self.given_mss.or(self.announced_mss()).is_none() && largest > ETHERNET_MSS {
            notes.push(format!(
                "The MSS is unknown, so segments of up to {largest} bytes count as one packet each, \
                 though the wire may have carried more. Give it with --mss."
            ));
            if largest > JUMBO_FRAME_BYTES {
                figures.drop_wire_packet_figures();
            }
        }
        if self.are_options_cut {
            notes.push("The snap length cut TCP options short, so SACK blocks may have been missed.".into());
        }
        if sender.late_packets > 0 || sender.sent.count() > 1 {
            notes.push(
                "Data is missing from the capture or out of order, so retransmissions may be undercounted. \
                 The capture dropped packets, or was not taken at the sender."
                    .into(),
            );
        }
        let Traffic { packets, bytes, retransmissions, .. } = sender.traffic;
        if packets >= FEWEST_DOUBLED_PACKETS && 2 * retransmissions >= packets {
            notes.push(
                "Half or more of the packets repeat others, as when a capture is taken on several interfaces. \
                 Only the distinct data is counted. Capture on one interface."
                    .into(),
            );
            let (data_packets, data_bytes) = (packets - retransmissions, bytes - sender.repeated_bytes);
            figures = Figures { data_packets, data_bytes, ..Figures::default() };
        }
        Findings {
            sender: side,
            figures,
            cipher: None,
            key_updates: 0,
            missing_keys: vec![],
            unread: 0,
            notes,
        }
    }
}

impl End {
    /// The 64-bit number nearest to the latest one. They start high so that none falls below zero.
    fn widen(&self, sequence: u32) -> u64 {
        let near = self.position.unwrap_or(1 << 62 | u64::from(sequence));
        near.saturating_add_signed((sequence.wrapping_sub(near as u32) as i32).into())
    }

    fn send(&mut self, segment: &Segment, full_bytes: usize, time_ns: Option<u64>) {
        let first = self.widen(segment.sequence) + u64::from(segment.has_any(SYN));
        self.position = Some(first);
        let is_keep_alive = segment.payload_bytes == 1 && first + 1 == self.acknowledged;
        for offset in (0..segment.payload_bytes).step_by(full_bytes) {
            let bytes = full_bytes.min(segment.payload_bytes - offset);
            let packet = first + offset as u64..first + (offset + bytes) as u64;
            let is_late = self.sent.end().is_some_and(|end| packet.start < end);
            self.traffic.count(bytes, time_ns);
            if self.sent.insert(packet.clone()) {
                self.traffic.retransmissions += u64::from(!is_keep_alive);
                self.repeated_bytes += bytes as u64;
                self.traffic.flight.forget(packet);
            } else if is_late {
                // Perhaps the second copy of a packet that the capture never saw, so it gives no sample.
                self.late_packets += 1;
            } else if packet.end > self.acknowledged {
                self.traffic.flight.send(packet, time_ns);
            }
        }
    }

    fn acknowledge(&mut self, segment: &Segment, time_ns: Option<u64>) {
        if self.position.is_none() {
            return;
        }
        let cumulative = self.widen(segment.acknowledgement);
        self.acknowledged = self.acknowledged.max(cumulative);
        self.traffic.flight.acknowledge(0..cumulative, time_ns);
        for (start, end) in segment.sack_blocks() {
            self.traffic.flight.acknowledge(self.widen(start)..self.widen(end), time_ns);
        }
    }
}
