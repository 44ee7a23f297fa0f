//! What the harness asks for, as the first line on stdin. Times are microseconds.

use serde::Deserialize;
use std::net::Ipv4Addr;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    pub seed: u64,
    /// False if only the rate changes; packets then never come here.
    pub holds_packets: bool,
    /// While packets flow it sleeps this long between rounds: a wake-up for each would cost more than they do.
    pub round_us: u64,
    pub jitter_us: u64,
    pub loss_share: f64,
    /// The mean length of a run of lost packets; absent for independent losses.
    pub loss_burst: Option<f64>,
    /// Losses are so rare that it pays to cut up only the trains that they may fall in.
    pub splits_trains: bool,
    pub reorder_share: f64,
    pub reorder_us: u64,
    /// Towards the receiver, then towards the sender.
    pub ports: [Port; 2],
    /// A constant link has one.
    pub steps: Vec<Step>,
    /// The step that follows the last.
    pub loop_from: usize,
}

#[derive(Deserialize)]
pub struct Port {
    pub device: String,
    pub peer: Ipv4Addr,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    pub duration_us: u64,
    pub rtt_us: u64,
    /// Has the kernel cut trains into wire packets first, which costs speed.
    pub per_packet: bool,
    /// For each port; absent where it is not shaped.
    pub buckets: [Option<Bucket>; 2],
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub struct Bucket {
    pub bytes_per_s: u64,
    pub burst_bytes: u32,
    pub queue_bytes: u32,
    /// Larger trains are cut up before they are queued.
    pub largest_bytes: u32,
}
