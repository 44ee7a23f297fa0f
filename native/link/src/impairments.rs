//! Seeded choices of what happens to a packet. Nothing here reads a clock.

use fastrand::Rng;

/// Gilbert's model: every packet is lost in the bad state, and none in the good one.
pub struct Loss {
    after_arrival: f64,
    after_loss: f64,
    lost_last: bool,
    /// How many packets pass before the next loss, where that has been drawn ahead.
    passes_left: Option<u32>,
    random: Rng,
}

impl Loss {
    /// The kernel's limit for UDP, and more than 64 kB of TCP make.
    const LONGEST_TRAIN: u32 = 128;

    pub fn new(share: f64, mean_burst: Option<f64>, seed: u64) -> Self {
        let after_loss = mean_burst.map_or(share, |packets| 1.0 - 1.0 / packets);
        // Chosen so that the chain spends `share` of its steps in the bad state.
        let after_arrival = share * (1.0 - after_loss) / (1.0 - share);
        Self { after_arrival, after_loss, lost_last: false, passes_left: None, random: Rng::with_seed(seed) }
    }

    pub fn takes_next(&mut self) -> bool {
        self.lost_last = match self.passes_left {
            Some(passes) => passes == 0,
            None => self.random.f64() < if self.lost_last { self.after_loss } else { self.after_arrival },
        };
        self.passes_left = self.passes_left.and_then(|passes| passes.checked_sub(1));
        self.lost_last
    }

    /// True if no packet of the next train is lost, however many it has. Otherwise ask `takes_next` about
    /// each. The model has no memory, so drawing afresh for each train changes no probability.
    pub fn spares_next_train(&mut self) -> bool {
        let passes = ((1.0 - self.random.f64()).ln() / (-self.after_arrival).ln_1p()) as u32;
        self.passes_left = (!self.lost_last).then_some(passes);
        self.after_arrival == 0.0 || self.passes_left.is_some_and(|passes| passes >= Self::LONGEST_TRAIN)
    }
}

/// A change of the round trip that wanders with time. A draw for each packet would depend on how a
/// protocol groups its packets, and keeping their order would turn it into extra delay.
pub struct Jitter {
    amplitude_us: u64,
    seed: u64,
}

impl Jitter {
    const SHORTEST_LEG_US: u64 = 10_000;

    pub fn new(amplitude_us: u64, seed: u64) -> Self {
        Self { amplitude_us, seed }
    }

    /// Straight lines between uniform draws, never so steep that a packet would catch up with another.
    pub fn offset_us(&self, time_us: u64) -> i64 {
        let leg_us = (4 * self.amplitude_us).max(Self::SHORTEST_LEG_US);
        let draw =
            |leg: u64| Rng::with_seed(self.seed ^ leg.wrapping_mul(0x9E37_79B9_7F4A_7C15)).f64() * 2.0 - 1.0;
        let (leg, along) = (time_us / leg_us, (time_us % leg_us) as f64 / leg_us as f64);
        (self.amplitude_us as f64 * (draw(leg) * (1.0 - along) + draw(leg + 1) * along)) as i64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The share of packets lost, and the mean length of a run of them.
    fn observe(mut loss: Loss) -> (f64, f64) {
        let fates: Vec<bool> = (0..2_000_000).map(|_| loss.takes_next()).collect();
        let lost = fates.iter().filter(|&&lost| lost).count() as f64;
        let runs = fates.windows(2).filter(|pair| !pair[0] && pair[1]).count() as f64;
        (lost / fates.len() as f64, lost / runs)
    }

    #[test]
    fn independent_losses_have_the_share_and_geometric_runs() {
        let (share, run) = observe(Loss::new(0.1, None, 1));
        assert!((share - 0.1).abs() < 0.001, "{share}");
        assert!((run - 1.0 / 0.9).abs() < 0.01, "{run}");
    }

    #[test]
    fn bursts_keep_the_share_and_have_their_mean_length() {
        let (share, run) = observe(Loss::new(0.05, Some(8.0), 2));
        assert!((share - 0.05).abs() < 0.002, "{share}");
        assert!((run - 8.0).abs() < 0.25, "{run}");
    }

    #[test]
    fn trains_of_any_length_lose_the_same_share() {
        for (length, burst) in [(1, None), (11, None), (45, None), (45, Some(3.0))] {
            let mut loss = Loss::new(0.002, burst, 4);
            let lost: usize = (0..10_000_000 / length)
                .map(|_| {
                    if loss.spares_next_train() {
                        0
                    } else {
                        (0..length).filter(|_| loss.takes_next()).count()
                    }
                })
                .sum();
            assert!((19_000..21_000).contains(&lost), "{lost} in trains of {length}");
        }
    }

    #[test]
    fn a_seed_decides_which_packets_are_lost() {
        let fates = |seed| {
            let mut loss = Loss::new(0.5, None, seed);
            (0..64).map(|_| loss.takes_next()).collect::<Vec<_>>()
        };
        assert_eq!(fates(7), fates(7));
        assert_ne!(fates(7), fates(8));
    }

    #[test]
    fn jitter_fills_its_range_around_zero_and_keeps_order() {
        let jitter = Jitter::new(5000, 3);
        let offsets: Vec<i64> = (0..1_000_000).map(|tick| jitter.offset_us(tick * 100)).collect();
        assert!((4800..=5000).contains(offsets.iter().max().unwrap()));
        assert!((-5000..=-4800).contains(offsets.iter().min().unwrap()));
        assert!((offsets.iter().sum::<i64>() / offsets.len() as i64).abs() < 150);
        assert!(offsets.windows(2).all(|pair| pair[1] - pair[0] > -100));
    }
}
