//! Which bytes, or packet numbers, have been seen.

use std::collections::BTreeMap;
use std::ops::Range;

/// Beyond this the oldest gap is closed, since nothing is likely to fill it any more.
const MAX_RANGES: usize = 1 << 14;

/// The ends of disjoint ranges, by their starts.
#[derive(Default)]
pub struct Ranges(BTreeMap<u64, u64>);

impl Ranges {
    /// Returns whether any of it was there before.
    pub fn insert(&mut self, Range { mut start, mut end }: Range<u64>) -> bool {
        if start >= end {
            return false;
        }
        if let Some(mut last) = self.0.last_entry().filter(|last| *last.get() == start) {
            last.insert(end);
            return false;
        }
        let (added, mut is_repeat) = (start..end, false);
        while let Some((&low, &high)) = self.0.range(..=end).next_back().filter(|&(_, &high)| high >= start) {
            is_repeat |= low < added.end && high > added.start;
            (start, end) = (start.min(low), end.max(high));
            self.0.remove(&low);
        }
        self.0.insert(start, end);
        if self.0.len() > MAX_RANGES {
            self.close_oldest_gap();
        }
        is_repeat
    }

    fn close_oldest_gap(&mut self) {
        if let (Some((start, _)), Some((_, end))) = (self.0.pop_first(), self.0.pop_first()) {
            self.0.insert(start, end);
        }
    }

    pub fn end(&self) -> Option<u64> {
        self.0.last_key_value().map(|(_, &end)| end)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn memory_bytes(&self) -> usize {
        200 + self.0.len() * 36
    }
}
