use std::time::{Instant, SystemTime, UNIX_EPOCH};

/// Milliseconds since 1970, as clients state their timings, but never stepping once started.
pub struct Clock {
    start: Instant,
    start_ms: f64,
}

impl Clock {
    pub fn start() -> Self {
        let since_epoch = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        Self { start: Instant::now(), start_ms: since_epoch.as_secs_f64() * 1e3 }
    }

    pub fn now_ms(&self) -> f64 {
        let exact = self.start_ms + self.start.elapsed().as_secs_f64() * 1e3;
        (exact * 1e3).round() / 1e3
    }
}
