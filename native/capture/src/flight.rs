//! Times packets from when they were sent until they are first acknowledged.

use crate::histogram::Histogram;
use std::collections::BTreeMap;
use std::ops::Range;

/// Half a second of 10 Gbit/s.
const MAX_PACKETS: usize = 1 << 19;

struct Sent {
    start: u64,
    time_ns: u64,
}

/// A packet is a range: of sequence numbers for TCP, and of one packet number for QUIC.
#[derive(Default)]
pub struct Flight {
    by_end: BTreeMap<u64, Sent>,
    acknowledged_end: u64,
    pub rtt_ns: Histogram,
    /// Whether packets that might still have been acknowledged were forgotten to save memory.
    pub has_overflowed: bool,
}

impl Flight {
    pub fn send(&mut self, packet: Range<u64>, time_ns: Option<u64>) {
        if let Some(time_ns) = time_ns {
            self.by_end.insert(packet.end, Sent { start: packet.start, time_ns });
            self.keep_newest(MAX_PACKETS);
        }
    }

    /// Takes a sample of each packet that ends in the range.
    pub fn acknowledge(&mut self, range: Range<u64>, time_ns: Option<u64>) {
        self.acknowledged_end = self.acknowledged_end.max(range.end);
        while let Some((&end, sent)) = self.first_after(range.start).filter(|&(&end, _)| end <= range.end) {
            if let Some(rtt_ns) = time_ns.and_then(|now| now.checked_sub(sent.time_ns)) {
                self.rtt_ns.add(rtt_ns);
            }
            self.by_end.remove(&end);
        }
    }

    /// Karn's rule: nobody can tell which copy of these bytes an acknowledgement is for.
    pub fn forget(&mut self, range: Range<u64>) {
        while let Some((&end, _)) = self.first_after(range.start).filter(|(_, sent)| sent.start < range.end) {
            self.by_end.remove(&end);
        }
    }

    fn first_after(&self, position: u64) -> Option<(&u64, &Sent)> {
        self.by_end.range(position + 1..).next()
    }

    pub fn keep_newest(&mut self, count: usize) {
        while self.by_end.len() > count {
            self.has_overflowed |=
                self.by_end.pop_first().is_some_and(|(end, _)| end > self.acknowledged_end);
        }
    }

    pub fn memory_bytes(&self) -> usize {
        300 + self.by_end.len() * 50 + self.rtt_ns.memory_bytes()
    }
}
