//! Samples the CPU time of process trees. The first line on stdin opens the window and the second
//! closes it. It prints `open` once the window is, and all its samples as one JSON object at the end,
//! so that nothing else has to wake during the transfer.

use quicgap_probes::{arguments::Arguments, clock::Clock, process::describe, tree::Tree};
use serde_json::{Value, json};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

const SHORTEST_INTERVAL: Duration = Duration::from_millis(2);

fn describe_all(tree: &mut Tree) -> Vec<Value> {
    tree.members().into_iter().filter_map(describe).collect()
}

fn main() {
    let mut arguments = Arguments::new("quicgap-sample INTERVAL_MS PID...");
    let interval = Duration::from_millis(arguments.one());
    let mut tree = Tree::new(&arguments.remaining());
    let clock = Clock::start();
    let sample = |tree: &mut Tree| (tree.cpu_ns(), clock.now_ms());

    let (send, lines) = channel();
    std::thread::spawn(move || std::io::stdin().lines().try_for_each(|_| send.send(())));
    if lines.recv().is_err() {
        return;
    }
    let before = describe_all(&mut tree);
    let mut samples = vec![sample(&mut tree)];
    println!("open");

    // Close together at first: a client connects a moment after the window opens, and its CPU time
    // is counted from then.
    let opened = Instant::now();
    let pause = || (opened.elapsed() / 8).max(SHORTEST_INTERVAL).min(interval);
    while lines.recv_timeout(pause()) == Err(RecvTimeoutError::Timeout) {
        samples.push(sample(&mut tree));
    }
    samples.push(sample(&mut tree));
    let after = describe_all(&mut tree);

    let samples: Vec<Value> =
        samples.iter().map(|(cpu_ns, time_ms)| json!({ "timeMs": time_ms, "cpuNs": cpu_ns })).collect();
    println!("{}", json!({ "before": before, "after": after, "samples": samples }));
}
