//! The packets that one direction holds. It does no I/O, and takes the time as an argument.

use std::collections::VecDeque;

#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Pass,
    Lose,
    /// Later packets overtake it for this many microseconds.
    Linger(u64),
}

#[derive(Debug, PartialEq)]
pub enum Verdict {
    /// This packet and all before it, in one message to the kernel.
    AcceptUpTo(u32),
    Accept(u32),
    Drop(u32),
    /// To the queue of that number.
    Requeue(u32, u16),
}

/// Extends the last verdict if it is a batch, and otherwise starts one.
pub fn accept_up_to(verdicts: &mut Vec<Verdict>, id: u32) {
    match verdicts.last_mut() {
        Some(Verdict::AcceptUpTo(last)) => *last = id,
        _ => verdicts.push(Verdict::AcceptUpTo(id)),
    }
}

struct Held {
    id: u32,
    due_us: u64,
    fate: Fate,
}

#[derive(Default)]
pub struct Line {
    in_order: VecDeque<Held>,
    lingering: VecDeque<Held>,
    last_id: u32,
    /// Packets that the kernel numbered but could not hand over.
    pub missed: u64,
}

impl Line {
    /// A packet never leaves before one that came earlier, even when the delay has just shrunk.
    pub fn hold(&mut self, id: u32, due_us: u64, fate: Fate) {
        self.missed += u64::from(id.wrapping_sub(self.last_id).wrapping_sub(1));
        self.last_id = id;
        let due_us = due_us.max(self.in_order.back().map_or(0, |last| last.due_us));
        self.in_order.push_back(Held { id, due_us, fate });
    }

    pub fn next_due_us(&self) -> Option<u64> {
        [&self.in_order, &self.lingering].iter().filter_map(|queue| Some(queue.front()?.due_us)).min()
    }

    /// The verdicts for all that is due, in order. `on_release` gets how late each packet is.
    pub fn release(&mut self, now_us: u64, mut on_release: impl FnMut(u64)) -> Vec<Verdict> {
        let mut verdicts = Vec::new();
        while let Some(due_us) = self.next_due_us().filter(|&due_us| due_us <= now_us) {
            let lingered = self.lingering.front().is_some_and(|held| held.due_us == due_us);
            let queue = if lingered { &mut self.lingering } else { &mut self.in_order };
            let Some(Held { id, fate, .. }) = queue.pop_front() else { break };
            match fate {
                Fate::Linger(us) => {
                    self.lingering.push_back(Held { id, due_us: due_us + us, fate: Fate::Pass });
                    continue;
                }
                Fate::Lose => verdicts.push(Verdict::Drop(id)),
                // A verdict for all earlier packets would take the lingering ones along.
                Fate::Pass if lingered || !self.lingering.is_empty() => verdicts.push(Verdict::Accept(id)),
                Fate::Pass => accept_up_to(&mut verdicts, id),
            }
            on_release(now_us - due_us);
        }
        verdicts
    }
}

#[cfg(test)]
mod tests {
    use super::{Fate::*, Verdict::*, *};

    fn line_of(packets: &[(u64, Fate)]) -> Line {
        let mut line = Line::default();
        for (index, &(due_us, fate)) in packets.iter().enumerate() {
            line.hold(index as u32 + 1, due_us, fate);
        }
        line
    }

    #[test]
    fn nothing_leaves_early_and_lateness_is_told() {
        let mut line = line_of(&[(100, Pass), (110, Pass), (200, Pass)]);
        assert_eq!(line.release(99, |_| panic!()), []);
        let mut late = Vec::new();
        assert_eq!(line.release(130, |us| late.push(us)), [AcceptUpTo(2)]);
        assert_eq!((late, line.next_due_us()), (vec![30, 20], Some(200)));
    }

    #[test]
    fn a_shorter_delay_does_not_reorder() {
        let mut line = line_of(&[(500, Pass), (100, Pass)]);
        assert_eq!(line.release(499, |_| ()), []);
        assert_eq!(line.release(500, |us| assert_eq!(us, 0)), [AcceptUpTo(2)]);
    }

    #[test]
    fn a_lost_packet_is_dropped_before_a_later_batch_could_take_it() {
        let mut line = line_of(&[(1, Pass), (2, Lose), (3, Pass)]);
        assert_eq!(line.release(3, |_| ()), [AcceptUpTo(1), Drop(2), AcceptUpTo(3)]);
    }

    #[test]
    fn a_lingering_packet_is_overtaken_for_its_time() {
        let mut line = line_of(&[(10, Linger(25)), (20, Pass), (30, Pass), (40, Pass)]);
        assert_eq!(line.release(40, |_| ()), [Accept(2), Accept(3), Accept(1), AcceptUpTo(4)]);
    }

    #[test]
    fn a_gap_in_the_numbers_counts_as_missed_packets() {
        let mut line = line_of(&[(1, Pass)]);
        line.hold(5, 2, Pass);
        assert_eq!(line.missed, 3);
    }
}
