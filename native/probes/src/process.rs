//! What the kernel has counted for one process. A process may vanish at any moment, hence the options.

use serde_json::{Map, Value, json};
use std::fs;

/// The fields of `/proc/PID/stat` that are used; see proc_pid_stat(5).
#[derive(Debug, PartialEq)]
pub struct Stat {
    pub name: String,
    pub state: char,
    pub parent: i32,
    /// In clock ticks: user, kernel, and the same for the children that it has waited for.
    pub ticks: [u64; 4],
}

impl Stat {
    pub fn read(pid: i32) -> Option<Self> {
        Self::parse(&read(format!("/proc/{pid}/stat"))?)
    }

    fn parse(text: &str) -> Option<Self> {
        // The name may itself hold spaces and brackets.
        let (head, tail) = text.rsplit_once(')')?;
        let fields: Vec<&str> = tail.split_whitespace().collect();
        let tick = |index: usize| fields.get(index)?.parse().ok();
        Some(Self {
            name: head.split_once('(')?.1.to_owned(),
            state: fields.first()?.chars().next()?,
            parent: fields.get(1)?.parse().ok()?,
            ticks: [tick(11)?, tick(12)?, tick(13)?, tick(14)?],
        })
    }
}

fn read(path: String) -> Option<String> {
    Some(String::from_utf8_lossy(&fs::read(path).ok()?).into_owned())
}

/// The number on the line `key: number` of a file such as `/proc/PID/status`.
fn number_after(text: &str, key: &str) -> Option<u64> {
    let line = text.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(':'))?;
    line.split_whitespace().next()?.parse().ok()
}

/// Exact to the nanosecond and includes threads that have ended, unlike anything in `/proc`.
pub fn cpu_ns(pid: i32) -> Option<u64> {
    let mut clock = 0;
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: both pointers are to live locals.
    let found = unsafe {
        libc::clock_getcpuclockid(pid, &mut clock) == 0 && libc::clock_gettime(clock, &mut time) == 0
    };
    found.then(|| time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64)
}

fn thread_ids(pid: i32) -> impl Iterator<Item = String> {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    threads.filter_map(|thread| thread.file_name().into_string().ok())
}

fn switches_by_thread(pid: i32) -> Map<String, Value> {
    thread_ids(pid)
        .filter_map(|id| {
            let status = read(format!("/proc/{pid}/task/{id}/status"))?;
            let voluntary = number_after(&status, "voluntary_ctxt_switches")?;
            Some((id, json!(voluntary + number_after(&status, "nonvoluntary_ctxt_switches")?)))
        })
        .collect()
}

/// The name and the nanoseconds on a CPU of each thread.
fn thread_times(pid: i32) -> Vec<(String, u64)> {
    thread_ids(pid)
        .filter_map(|id| {
            let name = read(format!("/proc/{pid}/task/{id}/comm"))?.trim_end().to_owned();
            let schedstat = read(format!("/proc/{pid}/task/{id}/schedstat"))?;
            Some((name, schedstat.split_whitespace().next()?.parse().ok()?))
        })
        .collect()
}

/// The counters that are too slow to read during a transfer.
pub fn describe(pid: i32) -> Option<Value> {
    let stat = Stat::read(pid)?;
    // SAFETY: sysconf takes an integer.
    let tick_ms = 1000 / unsafe { libc::sysconf(libc::_SC_CLK_TCK) } as u64;
    let [user_ms, kernel_ms, child_user_ms, child_kernel_ms] = stat.ticks.map(|ticks| ticks * tick_ms);
    let field = |file: &str, key: &str| number_after(&read(format!("/proc/{pid}/{file}"))?, key);
    Some(json!({
        "pid": pid,
        "name": stat.name,
        "command": read(format!("/proc/{pid}/cmdline"))?.replace('\0', " ").trim_end(),
        "userMs": user_ms,
        "kernelMs": kernel_ms,
        "childUserMs": child_user_ms,
        "childKernelMs": child_kernel_ms,
        "peakMemoryBytes": field("status", "VmHWM").map(|kib| kib * 1024),
        "diskReadBytes": field("io", "read_bytes"),
        "switches": switches_by_thread(pid),
        "threads": thread_times(pid),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_may_hold_spaces_and_brackets() {
        let stat = Stat::parse("7 (Web (x) Content) S 3 7 7 0 -1 4194560 10 0 0 0 11 22 33 44 20 0 1");
        let expected =
            Stat { name: "Web (x) Content".into(), state: 'S', parent: 3, ticks: [11, 22, 33, 44] };
        assert_eq!(stat, Some(expected));
    }

    #[test]
    fn a_key_is_not_mistaken_for_a_longer_one() {
        let text = "nonvoluntary_ctxt_switches:\t5\nvoluntary_ctxt_switches:\t9\nVmHWM:\t  12 kB\n";
        assert_eq!(number_after(text, "voluntary_ctxt_switches"), Some(9));
        assert_eq!(number_after(text, "VmHWM"), Some(12));
        assert_eq!(number_after(text, "Vm"), None);
    }
}
