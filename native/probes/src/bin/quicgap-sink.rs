//! Watches the files that a client saves in a folder on a RAM disk, and frees what has been written.
//! Prints `[timeMs, bytes]` at every interval, and a last time when all the bytes are there.

use quicgap_probes::{arguments::Arguments, clock::Clock};
use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::{DirEntryExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Punching a hole locks the file against its writer, so each hole is small.
const HOLE_BYTES: u64 = 256 * 1024;
/// Faster than any client saves. Sleeping only as long as the rest would take at this pace times the
/// last byte closely, with few wake-ups before it.
const FASTEST_BYTES_PER_S: f64 = 2e9;
const SHORTEST_SLEEP_S: f64 = 0.00025;
const LONGEST_SLEEP_S: f64 = 0.02;

struct Saved {
    file: File,
    bytes: u64,
    freed_bytes: u64,
}

impl Saved {
    fn free(&mut self) -> io::Result<()> {
        while self.freed_bytes + HOLE_BYTES <= self.bytes {
            let mode = libc::FALLOC_FL_PUNCH_HOLE | libc::FALLOC_FL_KEEP_SIZE;
            // SAFETY: the descriptor is open, and the rest are integers.
            if unsafe {
                libc::fallocate(self.file.as_raw_fd(), mode, self.freed_bytes as i64, HOLE_BYTES as i64)
            } != 0
            {
                return Err(io::Error::last_os_error());
            }
            self.freed_bytes += HOLE_BYTES;
        }
        Ok(())
    }
}

/// Files are known by inode, because browsers rename a download while they write it.
fn measure(folder: &Path, files: &mut HashMap<u64, Saved>) -> io::Result<u64> {
    for entry in fs::read_dir(folder)?.flatten() {
        // One that was renamed just now is found next time.
        if !files.contains_key(&entry.ino()) {
            if let Ok(file) = File::options().write(true).open(entry.path()) {
                // Not the entry's inode: since the listing, the download may have taken its placeholder's name.
                files.entry(file.metadata()?.ino()).or_insert(Saved { file, bytes: 0, freed_bytes: 0 });
            }
        }
    }
    let mut removed = Vec::new();
    for (inode, saved) in files.iter_mut() {
        let metadata = saved.file.metadata()?;
        saved.bytes = metadata.len();
        if metadata.nlink() == 0 {
            removed.push(*inode);
        }
    }
    files.retain(|inode, _| !removed.contains(inode));
    Ok(files.values().map(|saved| saved.bytes).sum())
}

fn main() -> io::Result<()> {
    let mut arguments = Arguments::new("quicgap-sink FOLDER TOTAL_BYTES INTERVAL_MS");
    let folder: PathBuf = arguments.one();
    let total_bytes: u64 = arguments.one();
    let interval_ms: f64 = arguments.one();
    let clock = Clock::start();
    let mut files = HashMap::new();
    let mut printed_ms = f64::NEG_INFINITY;

    loop {
        let bytes = measure(&folder, &mut files)?;
        let now_ms = clock.now_ms();
        if bytes >= total_bytes || now_ms - printed_ms >= interval_ms {
            println!("[{now_ms},{bytes}]");
            printed_ms = now_ms;
        }
        if bytes >= total_bytes {
            return Ok(());
        }
        files.values_mut().try_for_each(Saved::free)?;
        let soonest_s = (total_bytes - bytes) as f64 / FASTEST_BYTES_PER_S;
        let next_print_s = (printed_ms + interval_ms - now_ms) / 1e3;
        let sleep_s = soonest_s.min(next_print_s).clamp(SHORTEST_SLEEP_S, LONGEST_SLEEP_S);
        std::thread::sleep(Duration::from_secs_f64(sleep_s));
    }
}
