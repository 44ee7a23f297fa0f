//! What one end sent, as far as TCP and QUIC are alike.

use crate::figures::Figures;
use crate::flight::Flight;
use crate::histogram::Histogram;

const BURST_GAP_NS: u64 = 100_000;

#[derive(Default)]
pub struct Traffic {
    pub packets: u64,
    pub bytes: u64,
    pub ack_packets: u64,
    pub retransmissions: u64,
    pub flight: Flight,
    pub packet_bytes: Histogram,
    ended_bursts: Histogram,
    burst_packets: u64,
    last_ns: Option<u64>,
    is_untimed: bool,
}

impl Traffic {
    /// Counts one data packet as it was on the wire.
    pub fn count(&mut self, bytes: usize, time_ns: Option<u64>) {
        self.packets += 1;
        self.bytes += bytes as u64;
        self.packet_bytes.add(bytes as u64);
        self.is_untimed |= time_ns.is_none();
        if self.last_ns.zip(time_ns).is_some_and(|(last, now)| now.abs_diff(last) >= BURST_GAP_NS) {
            self.ended_bursts.add(std::mem::take(&mut self.burst_packets));
        }
        self.burst_packets += 1;
        self.last_ns = time_ns;
    }

    /// The figures that need no keys.
    pub fn plain_figures(&self) -> Figures {
        let mut bursts = self.ended_bursts.clone();
        if self.burst_packets > 0 {
            bursts.add(self.burst_packets);
        }
        Figures {
            data_packets: self.packets,
            data_bytes: self.bytes,
            burst_packets: if self.is_untimed { Histogram::default() } else { bursts },
            packet_bytes: self.packet_bytes.clone(),
            ..Figures::default()
        }
    }

    pub fn notes(&self) -> Vec<String> {
        let notes = [
            (
                self.is_untimed,
                "Some packets were saved without a time, so they give no packet RTT or bursts.",
            ),
            (
                self.flight.has_overflowed,
                "Too many packets were unacknowledged at once to remember, so the packet RTT leaves out the oldest.",
            ),
        ];
        notes.into_iter().filter(|note| note.0).map(|note| note.1.into()).collect()
    }

    pub fn memory_bytes(&self) -> usize {
        self.flight.memory_bytes() + self.packet_bytes.memory_bytes() + self.ended_bursts.memory_bytes()
    }
}
