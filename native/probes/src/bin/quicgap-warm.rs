//! Brings files into the page cache, so that a server does not wait for the disk.

use quicgap_probes::arguments::Arguments;
use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::path::PathBuf;

fn main() -> io::Result<()> {
    let nowhere = File::options().write(true).open("/dev/null")?;
    for path in Arguments::new("quicgap-warm FILE...").remaining::<PathBuf>() {
        let file = File::open(path)?;
        // Sending to /dev/null reads what is not cached and copies nothing.
        // SAFETY: both descriptors are open, and a null offset means the file's own.
        let send = || unsafe {
            libc::sendfile(nowhere.as_raw_fd(), file.as_raw_fd(), std::ptr::null_mut(), 1 << 30)
        };
        loop {
            match send() {
                0 => break,
                -1 => return Err(io::Error::last_os_error()),
                _ => {}
            }
        }
    }
    Ok(())
}
