//! Percentiles in bounded memory.

use serde_json::{Value, json};
use std::collections::BTreeMap;

/// Values that share their leading nine bits share a bucket, which is so under 0.4% wide.
const KEPT_BITS: u32 = 9;
/// Packet sizes keep all their bits.
const EXACT_BELOW: u64 = 2048;

#[derive(Clone, Copy, Default)]
struct Bucket {
    count: u64,
    sum: f64,
}

#[derive(Clone, Default)]
pub struct Histogram {
    buckets: BTreeMap<u64, Bucket>,
    /// Values tend to come in runs, which gather here without a search of the buckets.
    run: (u64, Bucket),
    extremes: Option<(u64, u64)>,
}

impl Histogram {
    pub fn add(&mut self, value: u64) {
        let dropped_bits = if value < EXACT_BELOW { 0 } else { value.ilog2() + 1 - KEPT_BITS };
        let floor = value >> dropped_bits << dropped_bits;
        if floor != self.run.0 {
            self.end_run();
        }
        self.run = (floor, Bucket { count: self.run.1.count + 1, sum: self.run.1.sum + value as f64 });
        self.widen((value, value));
    }

    fn end_run(&mut self) {
        let (floor, bucket) = std::mem::take(&mut self.run);
        self.fill(floor, bucket);
    }

    pub fn merge(&mut self, other: &Self) {
        self.fill(other.run.0, other.run.1);
        other.buckets.iter().for_each(|(&floor, &bucket)| self.fill(floor, bucket));
        other.extremes.into_iter().for_each(|extremes| self.widen(extremes));
    }

    fn fill(&mut self, floor: u64, added: Bucket) {
        if added.count == 0 {
            return;
        }
        let bucket = self.buckets.entry(floor).or_default();
        bucket.count += added.count;
        bucket.sum += added.sum;
    }

    fn widen(&mut self, (low, high): (u64, u64)) {
        self.extremes = Some(self.extremes.map_or((low, high), |(min, max)| (min.min(low), max.max(high))));
    }

    pub fn min(&self) -> Option<u64> {
        self.extremes.map(|(min, _)| min)
    }

    pub fn max(&self) -> Option<u64> {
        self.extremes.map(|(_, max)| max)
    }

    pub fn memory_bytes(&self) -> usize {
        self.extremes.map_or(0, |_| 300 + self.buckets.len() * 50)
    }

    fn count(&self) -> u64 {
        self.buckets.values().map(|bucket| bucket.count).sum()
    }

    /// By nearest rank. It is the mean of a bucket, and so exact where the values in it are equal.
    fn percentile(&self, percent: u64) -> Option<f64> {
        let rank = (self.count() * percent).div_ceil(100);
        let mut seen = 0;
        let bucket = self.buckets.values().find(|bucket| {
            seen += bucket.count;
            seen >= rank
        })?;
        Some(bucket.sum / bucket.count as f64)
    }

    /// With each value divided by `unit`. It is null if there are no values.
    pub fn spread(&self, unit: f64) -> Value {
        let mut whole = self.clone();
        whole.end_run();
        whole.spread_of_buckets(unit)
    }

    fn spread_of_buckets(&self, unit: f64) -> Value {
        let Some((min, max)) = self.extremes else { return Value::Null };
        let sum: f64 = self.buckets.values().map(|bucket| bucket.sum).sum();
        let [p50, p95, p99] = [50, 95, 99].map(|percent| self.percentile(percent).map(|value| value / unit));
        json!({
            "count": self.count(), "mean": sum / self.count() as f64 / unit,
            "min": min as f64 / unit, "p50": p50, "p95": p95, "p99": p99, "max": max as f64 / unit,
        })
    }
}
