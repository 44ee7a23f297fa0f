//! Times packets from when they were sent until they are first acknowledged.

use crate::histogram::Histogram;
use std::collections::{BTreeMap, VecDeque};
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
    /// Nearly all packets are sent and acknowledged in order, and only pass through here. With their ends.
    in_order: VecDeque<(u64, Sent)>,
    /// Those that a later packet overtook, by their ends.
    overtaken: BTreeMap<u64, Sent>,
    sent_end: u64,
    acknowledged_end: u64,
    pub rtt_ns: Histogram,
    /// Whether packets that might still have been acknowledged were forgotten to save memory.
    pub has_overflowed: bool,
}

impl Flight {
    pub const BYTES_PER_PACKET: usize = 50;

    pub fn send(&mut self, packet: Range<u64>, time_ns: Option<u64>) {
        let Some(time_ns) = time_ns else { return };
        if self.count() == MAX_PACKETS {
            self.drop_oldest();
        }
        let sent = Sent { start: packet.start, time_ns };
        if packet.start >= self.sent_end {
            self.sent_end = packet.end;
            self.in_order.push_back((packet.end, sent));
        } else {
            self.overtaken.insert(packet.end, sent);
        }
    }

    /// Takes a sample of each packet that ends in the range.
    pub fn acknowledge(&mut self, range: Range<u64>, time_ns: Option<u64>) {
        self.acknowledged_end = self.acknowledged_end.max(range.end);
        while let Some(sent) = self.take(range.start, |end, _| end <= range.end) {
            if let Some(rtt_ns) = time_ns.and_then(|now| now.checked_sub(sent.time_ns)) {
                self.rtt_ns.add(rtt_ns);
            }
        }
    }

    /// Karn's rule: nobody can tell which copy of these bytes an acknowledgement is for.
    pub fn forget(&mut self, range: Range<u64>) {
        while self.take(range.start, |_, sent| sent.start < range.end).is_some() {}
    }

    /// Removes a packet that ends after `position` and is early enough.
    fn take(&mut self, position: u64, is_early_enough: impl Fn(u64, &Sent) -> bool) -> Option<Sent> {
        while self.in_order.front().is_some_and(|(end, sent)| is_early_enough(*end, sent)) {
            let (end, sent) = self.in_order.pop_front()?;
            if end > position {
                return Some(sent);
            }
            self.overtaken.insert(end, sent);
        }
        let (&end, sent) = self.overtaken.range(position + 1..).next()?;
        if is_early_enough(end, sent) { self.overtaken.remove(&end) } else { None }
    }

    fn drop_oldest(&mut self) {
        let oldest = self.overtaken.pop_first().or_else(|| self.in_order.pop_front());
        self.has_overflowed |= oldest.is_some_and(|(end, _)| end > self.acknowledged_end);
    }

    pub fn keep_newest(&mut self, count: usize) {
        (count..self.count()).for_each(|_| self.drop_oldest());
        self.in_order.shrink_to(2 * self.in_order.len());
    }

    pub fn count(&self) -> usize {
        self.in_order.len() + self.overtaken.len()
    }

    pub fn memory_bytes(&self) -> usize {
        let queue_bytes = self.in_order.capacity() * size_of::<(u64, Sent)>();
        300 + queue_bytes + self.overtaken.len() * Self::BYTES_PER_PACKET + self.rtt_ns.memory_bytes()
    }
}
