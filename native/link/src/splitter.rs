//! Loses single wire packets without handling every one. Most trains pass whole; one that a loss may fall
//! in is sent round a second queue, for which the kernel cuts it up.

use crate::impairments::Loss;
use crate::line::{Verdict, accept_up_to};
use crate::queue::Queues;
use std::io;

const PIECES_QUEUE: usize = 2;

pub struct Splitter {
    pieces: Queues,
    passed_id: u32,
}

impl Splitter {
    pub fn open() -> io::Result<Self> {
        let pieces = Queues::open()?;
        pieces.bind(PIECES_QUEUE)?;
        Ok(Self { pieces, passed_id: 0 })
    }

    /// Passes on the trains of `queue` up to `last_id`, and says how many packets of them were lost.
    pub fn pass(&mut self, trains: &Queues, queue: usize, last_id: u32, loss: &mut Loss) -> io::Result<u64> {
        let mut lost = 0;
        let mut whole = None;
        while self.passed_id != last_id {
            self.passed_id = self.passed_id.wrapping_add(1);
            if loss.spares_next_train() {
                whole = Some(Verdict::AcceptUpTo(self.passed_id));
                continue;
            }
            let requeue = Verdict::Requeue(self.passed_id, PIECES_QUEUE as u16);
            trains.decide(queue, &whole.take().into_iter().chain([requeue]).collect::<Vec<_>>())?;
            // The kernel has queued the pieces by the time that the verdict is sent.
            let mut verdicts = Vec::new();
            for (_, id) in self.pieces.arrivals()? {
                let is_lost = loss.takes_next();
                lost += u64::from(is_lost);
                if is_lost { verdicts.push(Verdict::Drop(id)) } else { accept_up_to(&mut verdicts, id) }
            }
            self.pieces.decide(PIECES_QUEUE, &verdicts)?;
        }
        trains.decide(queue, whole.as_slice())?;
        Ok(lost)
    }
}
