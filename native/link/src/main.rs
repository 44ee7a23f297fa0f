//! Delays, loses and reorders the packets that a router forwards, and replays a trace on its shaper.
//!
//! The first line on stdin is the plan, answered by `ready`. The second starts the trace and the counting,
//! and is answered by `started`. Each further line is answered by a report in JSON.

mod emulator;
mod impairments;
mod lateness;
mod line;
mod load;
mod netlink;
mod plan;
mod queue;
mod shaper;
mod splitter;

use emulator::Emulator;
use std::io;
use std::time::Instant;

/// Waits for input on one of the descriptors, and says whether there is any on the first.
fn wait(descriptors: &[i32], limit_us: Option<u64>) -> io::Result<bool> {
    let mut watched: Vec<_> =
        descriptors.iter().map(|&fd| libc::pollfd { fd, events: libc::POLLIN, revents: 0 }).collect();
    let limit = limit_us
        .map(|us| libc::timespec { tv_sec: (us / 1_000_000) as _, tv_nsec: (us % 1_000_000 * 1000) as _ });
    let limit_pointer = limit.as_ref().map_or(std::ptr::null(), std::ptr::from_ref);
    // SAFETY: the pointers are to live locals, and the count is the vector's.
    netlink::checked(unsafe {
        libc::ppoll(watched.as_mut_ptr(), watched.len() as _, limit_pointer, std::ptr::null())
    })?;
    Ok(watched[0].revents != 0)
}

/// A wire does not wait for the sender's turn on the core to end. Without root, this is refused.
fn take_priority() {
    // SAFETY: the pointer is to a live temporary, and the rest are integers.
    unsafe {
        libc::prctl(libc::PR_SET_TIMERSLACK, 1);
        libc::sched_setscheduler(0, libc::SCHED_FIFO, &libc::sched_param { sched_priority: 1 });
    }
}

fn main() -> io::Result<()> {
    let mut lines = io::stdin().lines();
    let plan: plan::Plan = serde_json::from_str(&lines.next().transpose()?.unwrap_or_default())?;
    let round_us = plan.round_us;
    let mut emulator = Emulator::open(plan)?;
    take_priority();
    let clock = Instant::now();
    let now_us = || clock.elapsed().as_micros() as u64;
    println!("ready");

    let (mut started, mut busy) = (false, false);
    let mut looked_us = 0;
    loop {
        let has_command = if busy {
            wait(&[0], Some(round_us))?
        } else {
            wait(
                &[0, emulator.queues.descriptor()],
                emulator.next_due_us().map(|due_us| due_us.saturating_sub(now_us())),
            )?
        };
        if has_command {
            if lines.next().is_none() {
                return Ok(());
            } else if std::mem::replace(&mut started, true) {
                println!("{}", emulator.report(now_us()));
            } else {
                emulator.start(now_us());
                println!("started");
            }
        }
        // What came while it was not listening came half-way through that time, on average.
        let woke_us = now_us();
        let arrival_us = if busy { (looked_us + woke_us) / 2 } else { woke_us };
        looked_us = woke_us;
        // Likewise, what is due in the first half of the next sleep is nearer to now than to its end.
        let ahead_us = if busy { round_us / 2 } else { 0 };
        busy = emulator.admit(arrival_us)? | emulator.advance(now_us(), ahead_us)?;
    }
}
