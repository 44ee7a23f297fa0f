//! Just enough of netlink(7) to build messages, send many at once, and walk through replies.

use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};

const HEADER_BYTES: usize = 16;

pub fn checked<T: Default + PartialOrd>(result: T) -> io::Result<T> {
    if result < T::default() { Err(io::Error::last_os_error()) } else { Ok(result) }
}

pub fn open_socket(domain: i32, protocol: i32) -> io::Result<OwnedFd> {
    // SAFETY: the call takes integers, and nothing else owns the new descriptor.
    checked(unsafe { libc::socket(domain, libc::SOCK_RAW, protocol) })
        .map(|fd| unsafe { OwnedFd::from_raw_fd(fd) })
}

pub fn set_option(socket: &OwnedFd, level: i32, name: i32, value: i32) -> io::Result<()> {
    // SAFETY: the pointer is to a live local of the stated size.
    checked(unsafe { libc::setsockopt(socket.as_raw_fd(), level, name, (&raw const value).cast(), 4) })
        .map(drop)
}

pub fn attribute(kind: u16, value: &[u8]) -> Vec<u8> {
    let mut bytes = [&(4 + value.len() as u16).to_ne_bytes()[..], &kind.to_ne_bytes(), value].concat();
    bytes.resize(bytes.len().next_multiple_of(4), 0);
    bytes
}

pub fn message(kind: u16, flags: i32, body: &[u8]) -> Vec<u8> {
    let length = (HEADER_BYTES + body.len()) as u32;
    let flags = (flags | libc::NLM_F_REQUEST) as u16;
    [&length.to_ne_bytes()[..], &kind.to_ne_bytes(), &flags.to_ne_bytes(), &[0; 8], body].concat()
}

/// The kind and the body of the one message in a datagram.
pub fn parse(datagram: &[u8]) -> Option<(u16, &[u8])> {
    Some((u16::from_ne_bytes(*datagram.get(4..)?.first_chunk()?), datagram.get(HEADER_BYTES..)?))
}

/// The error in a reply, if it is one. An acknowledgement is an error of 0.
pub fn refusal(kind: u16, body: &[u8]) -> io::Result<()> {
    match body.first_chunk().map(|&code| i32::from_ne_bytes(code)) {
        Some(code) if i32::from(kind) == libc::NLMSG_ERROR && code != 0 => {
            Err(io::Error::from_raw_os_error(-code))
        }
        _ => Ok(()),
    }
}

pub fn send(socket: &OwnedFd, messages: &[u8]) -> io::Result<()> {
    // SAFETY: the pointer and the length are those of one slice.
    checked(unsafe { libc::send(socket.as_raw_fd(), messages.as_ptr().cast(), messages.len(), 0) }).map(drop)
}

/// Sends one message, and waits until the kernel has acted on it.
pub fn request(socket: &OwnedFd, kind: u16, body: &[u8]) -> io::Result<()> {
    send(socket, &message(kind, libc::NLM_F_ACK, body))?;
    let mut reply = [0; 1024];
    // SAFETY: the pointer and the length are those of one array.
    let length =
        checked(unsafe { libc::recv(socket.as_raw_fd(), reply.as_mut_ptr().cast(), reply.len(), 0) })?;
    parse(&reply[..length as usize]).map_or(Ok(()), |(kind, body)| refusal(kind, body))
}
