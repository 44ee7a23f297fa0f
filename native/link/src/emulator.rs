use crate::impairments::{Jitter, Loss};
use crate::lateness::Lateness;
use crate::line::{Fate, Line, Verdict};
use crate::load::Load;
use crate::plan::Plan;
use crate::queue::Queues;
use crate::shaper::Shaper;
use crate::splitter::Splitter;
use serde_json::{Value, json};
use std::io;

const DOWNLINK: usize = 0;

#[derive(Default)]
struct Tally {
    since_us: u64,
    load: Load,
    lateness: Lateness,
    lost: u64,
    reordered: u64,
}

/// Both directions of the link. Times are microseconds on the caller's clock.
pub struct Emulator {
    plan: Plan,
    pub queues: Queues,
    shapers: Vec<Shaper>,
    splitter: Option<Splitter>,
    lines: [Line; 2],
    loss: Loss,
    jitter: Jitter,
    reordering: fastrand::Rng,
    step: usize,
    /// None until the start, and for a link that never changes.
    step_ends_us: Option<u64>,
    tally: Tally,
}

impl Emulator {
    pub fn open(plan: Plan) -> io::Result<Self> {
        let first = plan.steps.first().ok_or(io::ErrorKind::InvalidInput)?;
        let shapers = plan.ports.iter().zip(first.buckets).map(|(port, bucket)| Shaper::open(port, bucket));
        let queues = Queues::open()?;
        if plan.holds_packets {
            (0..2).try_for_each(|queue| queues.bind(queue))?;
            (0..2).try_for_each(|queue| queues.take_trains(queue, queue != DOWNLINK || !first.per_packet))?;
        }
        let mut seeds = fastrand::Rng::with_seed(plan.seed);
        Ok(Self {
            queues,
            shapers: shapers.collect::<io::Result<_>>()?,
            splitter: plan.splits_trains.then(Splitter::open).transpose()?,
            lines: Default::default(),
            // Until the start nothing is drawn, so that a seed means the same packets in every trial.
            loss: Loss::new(0.0, None, 0),
            jitter: Jitter::new(plan.jitter_us, seeds.u64(..)),
            reordering: seeds,
            step: 0,
            step_ends_us: None,
            tally: Tally::default(),
            plan,
        })
    }

    pub fn start(&mut self, now_us: u64) {
        let mut seeds = fastrand::Rng::with_seed(!self.plan.seed);
        self.loss = Loss::new(self.plan.loss_share, self.plan.loss_burst, seeds.u64(..));
        self.reordering = seeds;
        self.step_ends_us = (self.plan.steps.len() > 1).then(|| now_us + self.plan.steps[0].duration_us);
        self.tally = Tally { since_us: now_us, load: Load::now(), ..Tally::default() };
    }

    pub fn next_due_us(&self) -> Option<u64> {
        self.lines.iter().filter_map(Line::next_due_us).chain(self.step_ends_us).min()
    }

    /// Takes in what has arrived, which it takes to have come at `arrival_us`. True if there was any.
    pub fn admit(&mut self, arrival_us: u64) -> io::Result<bool> {
        let jitter_us = self.jitter.offset_us(arrival_us.saturating_sub(self.tally.since_us));
        let due_us = arrival_us + self.plan.steps[self.step].rtt_us.saturating_add_signed(jitter_us) / 2;
        let packets = self.queues.arrivals()?;
        for &(queue, id) in &packets {
            let fate =
                if queue == DOWNLINK && self.splitter.is_none() { self.next_fate() } else { Fate::Pass };
            self.lines[queue].hold(id, due_us, fate);
        }
        Ok(!packets.is_empty())
    }

    /// Does all that is due, and releases what will be within `ahead_us`. True if it released any.
    pub fn advance(&mut self, now_us: u64, ahead_us: u64) -> io::Result<bool> {
        while let Some(ends_us) = self.step_ends_us.filter(|&ends_us| ends_us <= now_us) {
            self.step =
                if self.step + 1 < self.plan.steps.len() { self.step + 1 } else { self.plan.loop_from };
            let step = &self.plan.steps[self.step];
            self.step_ends_us = Some(ends_us + step.duration_us);
            self.tally.lateness.add(now_us - ends_us);
            if self.plan.holds_packets {
                self.queues.take_trains(DOWNLINK, !step.per_packet)?;
            }
            for (shaper, bucket) in self.shapers.iter_mut().zip(step.buckets) {
                bucket.map(|bucket| shaper.change(bucket)).transpose()?;
            }
        }
        let mut released = false;
        for (queue, line) in self.lines.iter_mut().enumerate() {
            let verdicts =
                line.release(now_us + ahead_us, |us| self.tally.lateness.add(us.saturating_sub(ahead_us)));
            released |= !verdicts.is_empty();
            match (&mut self.splitter, verdicts.as_slice()) {
                (Some(splitter), &[Verdict::AcceptUpTo(id)]) if queue == DOWNLINK => {
                    self.tally.lost += splitter.pass(&self.queues, queue, id, &mut self.loss)?;
                }
                _ => self.queues.decide(queue, &verdicts)?,
            }
        }
        Ok(released)
    }

    /// What has happened since the start.
    pub fn report(&self, now_us: u64) -> Value {
        let (Tally { since_us, load: before, lateness, lost, reordered }, load) = (&self.tally, Load::now());
        json!({
            "elapsedUs": now_us - since_us,
            "cpuUs": load.own_us - before.own_us,
            "idleUs": load.idle_us.saturating_sub(before.idle_us),
            "coreCount": load.core_count,
            "lateP50Us": lateness.quantile_us(0.5),
            "lateP99Us": lateness.quantile_us(0.99),
            "missedPackets": self.lines.iter().map(|line| line.missed).sum::<u64>(),
            "lostPackets": lost,
            "reorderedPackets": reordered,
        })
    }

    fn next_fate(&mut self) -> Fate {
        if self.loss.takes_next() {
            self.tally.lost += 1;
            Fate::Lose
        } else if self.reordering.f64() < self.plan.reorder_share {
            self.tally.reordered += 1;
            Fate::Linger(self.plan.reorder_us)
        } else {
            Fate::Pass
        }
    }
}
