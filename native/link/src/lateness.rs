/// How late things happened, to 10 µs up to a second.
pub struct Lateness {
    counts: Vec<u64>,
}

const BIN_US: u64 = 10;
const BINS: usize = 100_000;

impl Default for Lateness {
    fn default() -> Self {
        Self { counts: vec![0; BINS] }
    }
}

impl Lateness {
    pub fn add(&mut self, late_us: u64) {
        self.counts[((late_us / BIN_US) as usize).min(BINS - 1)] += 1;
    }

    /// The upper edge of the bin that holds this quantile; none if nothing happened.
    pub fn quantile_us(&self, fraction: f64) -> Option<u64> {
        let wanted = (self.counts.iter().sum::<u64>() as f64 * fraction).ceil().max(1.0) as u64;
        let mut seen = 0;
        let bin = self.counts.iter().position(|count| {
            seen += count;
            seen >= wanted
        })?;
        Some((bin as u64 + 1) * BIN_US)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_are_the_upper_edges_of_their_bins() {
        let mut lateness = Lateness::default();
        assert_eq!(lateness.quantile_us(0.5), None);
        (0..100).for_each(|tens| lateness.add(tens * 10 + 5));
        assert_eq!([0.5, 0.99, 1.0].map(|q| lateness.quantile_us(q)), [Some(500), Some(990), Some(1000)]);
    }
}
