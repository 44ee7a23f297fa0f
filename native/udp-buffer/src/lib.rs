//! Preloaded into a client, gives each of its UDP sockets a receive buffer of at least
//! `QUICGAP_UDP_BUFFER_BYTES`. curl has no flag for that, and `rmem_default` is host-wide.
//!
//! With `QUICGAP_UDP_EXACT_BYTES` the buffer has that size, also where the client asks for more, and what
//! the kernel granted is appended to the file `QUICGAP_UDP_GRANTS`.
//!
//! With `QUICGAP_UDP_SEGMENT_BYTES`, the kernel cuts what is sent into datagrams of that size, which lets
//! iperf3 fill a fast link.

use libc::{c_int, c_void, socklen_t};
use std::io::Write;
use std::sync::OnceLock;

/// From linux/udp.h.
const UDP_SEGMENT: c_int = 103;
const INT_BYTES: socklen_t = size_of::<c_int>() as socklen_t;

fn setting(name: &str, cache: &OnceLock<c_int>) -> c_int {
    *cache.get_or_init(|| std::env::var(name).ok().and_then(|text| text.parse().ok()).unwrap_or(0))
}

fn set_option(fd: c_int, level: c_int, name: c_int, value: c_int) {
    // SAFETY: the pointer is to a live local of the stated size.
    unsafe { libc::syscall(libc::SYS_setsockopt, fd, level, name, &raw const value, INT_BYTES) };
}

fn option(fd: c_int, name: c_int) -> Option<c_int> {
    let mut value: c_int = 0;
    let mut length = INT_BYTES;
    // SAFETY: both pointers are to live locals of the stated size.
    let status =
        unsafe { libc::getsockopt(fd, libc::SOL_SOCKET, name, (&raw mut value).cast(), &mut length) };
    (status == 0).then_some(value)
}

fn record_grant(fd: c_int) -> Option<()> {
    let line = format!("{}\n", option(fd, libc::SO_RCVBUF)?);
    let path = std::env::var_os("QUICGAP_UDP_GRANTS")?;
    let mut file = std::fs::OpenOptions::new().create(true).append(true).open(path).ok()?;
    file.write_all(line.as_bytes()).ok()
}

fn adjust(fd: c_int) {
    static EXACT: OnceLock<c_int> = OnceLock::new();
    static BUFFER: OnceLock<c_int> = OnceLock::new();
    static SEGMENT: OnceLock<c_int> = OnceLock::new();
    if option(fd, libc::SO_PROTOCOL) != Some(libc::IPPROTO_UDP) {
        return;
    }
    let bytes = setting("QUICGAP_UDP_BUFFER_BYTES", &BUFFER);
    // The kernel reports twice what was asked for.
    if option(fd, libc::SO_RCVBUF).is_some_and(|doubled| doubled / 2 < bytes) {
        set_option(fd, libc::SOL_SOCKET, libc::SO_RCVBUF, bytes);
    }
    let bytes = setting("QUICGAP_UDP_EXACT_BYTES", &EXACT);
    if bytes > 0 {
        set_option(fd, libc::SOL_SOCKET, libc::SO_RCVBUF, bytes);
        record_grant(fd);
    }
    let bytes = setting("QUICGAP_UDP_SEGMENT_BYTES", &SEGMENT);
    if bytes > 0 {
        set_option(fd, libc::SOL_UDP, UDP_SEGMENT, bytes);
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn socket(domain: c_int, kind: c_int, protocol: c_int) -> c_int {
    // SAFETY: the system call takes three integers.
    let fd = unsafe { libc::syscall(libc::SYS_socket, domain, kind, protocol) } as c_int;
    if fd >= 0 && matches!(domain, libc::AF_INET | libc::AF_INET6) {
        adjust(fd);
    }
    fd
}

/// Browsers ask for a size of their own, which must not undo the one given here.
///
/// # Safety
/// As for `setsockopt(2)`: `value` points to `length` readable bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn setsockopt(
    fd: c_int,
    level: c_int,
    name: c_int,
    value: *const c_void,
    length: socklen_t,
) -> c_int {
    // SAFETY: the caller's arguments are passed on unchanged.
    let status = unsafe { libc::syscall(libc::SYS_setsockopt, fd, level, name, value, length) } as c_int;
    if status == 0 && level == libc::SOL_SOCKET && name == libc::SO_RCVBUF {
        adjust(fd);
    }
    status
}
