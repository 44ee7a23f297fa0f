//! Waits until process trees have been idle for a while. Prints `idle`, or `busy` at the deadline.

use quicgap_probes::{arguments::Arguments, process::Stat, tree::Tree};
use std::time::{Duration, Instant};

/// The share of one core below which a browser counts as idle: its timers never stop altogether.
const IDLE_SHARE: f64 = 0.02;
const CHECKS_PER_WINDOW: u32 = 4;

/// Waiting for a core or for the disk uses no CPU time, yet is not idle.
fn wants_to_run(tree: &mut Tree) -> bool {
    tree.members().into_iter().filter_map(Stat::read).any(|stat| matches!(stat.state, 'R' | 'D'))
}

fn main() {
    let mut arguments = Arguments::new("quicgap-settle QUIET_MS DEADLINE_MS PID...");
    let quiet = Duration::from_millis(arguments.one());
    let deadline = Instant::now() + Duration::from_millis(arguments.one());
    let mut tree = Tree::new(&arguments.remaining());
    let total_ns = |tree: &mut Tree| tree.cpu_ns().values().sum::<u64>();
    let allowed_ns = (quiet.as_nanos() as f64 * IDLE_SHARE) as u64;

    let mut since = (Instant::now(), total_ns(&mut tree));
    while Instant::now() < deadline {
        std::thread::sleep(quiet / CHECKS_PER_WINDOW);
        let now_ns = total_ns(&mut tree);
        if now_ns.abs_diff(since.1) > allowed_ns || wants_to_run(&mut tree) {
            since = (Instant::now(), now_ns);
        } else if since.0.elapsed() >= quiet {
            return println!("idle");
        }
    }
    println!("busy");
}
