//! The wire's account of a transfer, for a client or server that gives none. It runs on the router, or
//! at a DEVICE: a tunnel's, or a real host's card, where only what goes to or from PORT of the SERVER counts.
//!
//! It prints `ready`, then the time of the first packet that opens a connection, and for a line on stdin the bytes
//! that went over the other transport, but not to or from the rivals' address. The kernel's filters keep the
//! transfer itself away from this program.

use libc::{BPF_ABS, BPF_B, BPF_H, BPF_IND, BPF_JEQ, BPF_JMP, BPF_JSET, BPF_LD, BPF_LDX, BPF_MSH, BPF_RET};
use libc::{BPF_W, c_int, sock_filter};
use quicgap_probes::arguments::Arguments;
use std::ffi::CString;
use std::fs::File;
use std::io::{self, Read};
use std::net::{Ipv4Addr, SocketAddrV4};
use std::os::fd::{AsRawFd, FromRawFd};
use std::sync::atomic::{AtomicU64, Ordering};

/// The longest IP header, and the two ports after it.
const HEAD_BYTES: usize = 64;
const IP_PROTOCOL_AT: u32 = 9;
const SOURCE_AT: u32 = 12;
const DESTINATION_AT: u32 = 16;
const PORT_AT: u32 = 2;
const TCP_FLAGS_AT: u32 = 13;
const SYN: u32 = 2;
/// From linux/sockios.h.
const SIOCGSTAMPNS: u32 = 0x8907;

static OTHER_BYTES: AtomicU64 = AtomicU64::new(0);

fn step(code: u32, k: u32) -> sock_filter {
    jump(code, k, 0, 0)
}

fn jump(code: u32, k: u32, jt: u8, jf: u8) -> sock_filter {
    sock_filter { code: code as u16, jt, jf, k }
}

fn openers(port: u32) -> Vec<sock_filter> {
    vec![
        step(BPF_LDX | BPF_B | BPF_MSH, 0),
        step(BPF_LD | BPF_H | BPF_IND, PORT_AT),
        jump(BPF_JMP | BPF_JEQ, port, 0, 6),
        step(BPF_LD | BPF_B | BPF_ABS, IP_PROTOCOL_AT),
        jump(BPF_JMP | BPF_JEQ, libc::IPPROTO_UDP as u32, 3, 0),
        jump(BPF_JMP | BPF_JEQ, libc::IPPROTO_TCP as u32, 0, 3),
        step(BPF_LD | BPF_B | BPF_IND, TCP_FLAGS_AT),
        jump(BPF_JMP | BPF_JSET, SYN, 0, 1),
        step(BPF_RET, HEAD_BYTES as u32),
        step(BPF_RET, 0),
    ]
}

fn all_of(protocol: c_int, left_out: Ipv4Addr) -> Vec<sock_filter> {
    vec![
        step(BPF_LD | BPF_B | BPF_ABS, IP_PROTOCOL_AT),
        jump(BPF_JMP | BPF_JEQ, protocol as u32, 0, 5),
        step(BPF_LD | BPF_W | BPF_ABS, SOURCE_AT),
        jump(BPF_JMP | BPF_JEQ, left_out.into(), 3, 0),
        step(BPF_LD | BPF_W | BPF_ABS, DESTINATION_AT),
        jump(BPF_JMP | BPF_JEQ, left_out.into(), 1, 0),
        step(BPF_RET, HEAD_BYTES as u32),
        step(BPF_RET, 0),
    ]
}

fn checked(status: c_int) -> io::Result<c_int> {
    if status < 0 { Err(io::Error::last_os_error()) } else { Ok(status) }
}

fn index_of(name: String) -> io::Result<c_int> {
    let device = CString::new(name)?;
    // SAFETY: the pointer is to a live string that ends in a zero.
    match unsafe { libc::if_nametoindex(device.as_ptr()) } {
        0 => Err(io::Error::last_os_error()),
        index => Ok(index as c_int),
    }
}

/// Gets the headers of the IP packets that pass the filter: those that arrive on any device, or both ways on one.
fn tap(mut filter: Vec<sock_filter>, device: Option<c_int>) -> io::Result<File> {
    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
    // SAFETY: each pointer is to a live local of the stated size, and the new descriptor has no other owner.
    unsafe {
        // It gets nothing until it is bound, so no packet comes ahead of the filter.
        let socket = File::from_raw_fd(checked(libc::socket(libc::AF_PACKET, libc::SOCK_DGRAM, 0))?);
        let (fd, bytes) = (socket.as_raw_fd(), size_of_val(&program) as u32);
        checked(libc::setsockopt(
            fd,
            libc::SOL_SOCKET,
            libc::SO_ATTACH_FILTER,
            (&raw const program).cast(),
            bytes,
        ))?;
        let mut address: libc::sockaddr_ll = std::mem::zeroed();
        address.sll_family = libc::AF_PACKET as u16;
        address.sll_protocol = (device.map_or(libc::ETH_P_IP, |_| libc::ETH_P_ALL) as u16).to_be();
        address.sll_ifindex = device.unwrap_or(0);
        checked(libc::bind(fd, (&raw const address).cast(), size_of_val(&address) as u32))?;
        Ok(socket)
    }
}

/// When the last packet that was read arrived. The first call, which fails, has the kernel stamp them.
fn arrival_ms(socket: &File) -> io::Result<f64> {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a live timespec.
    checked(unsafe { libc::ioctl(socket.as_raw_fd(), SIOCGSTAMPNS as _, &raw mut time) })?;
    Ok(time.tv_sec as f64 * 1e3 + (time.tv_nsec / 1000) as f64 / 1e3)
}

fn is_to_or_from(head: &[u8; HEAD_BYTES], server: SocketAddrV4) -> bool {
    let ports_at = 4 * usize::from(head[0] & 0xf);
    [(SOURCE_AT as usize, ports_at), (DESTINATION_AT as usize, ports_at + 2)].iter().any(
        |&(address, port)| {
            head[address..address + 4] == server.ip().octets()
                && head[port..port + 2] == server.port().to_be_bytes()
        },
    )
}

/// Waits for the next packet that counts.
fn packet_bytes(mut socket: &File, server: Option<SocketAddrV4>) -> io::Result<u64> {
    loop {
        let mut head = [0; HEAD_BYTES];
        if socket.read(&mut head)? > 0 && server.is_none_or(|server| is_to_or_from(&head, server)) {
            return Ok(u16::from_be_bytes([head[2], head[3]]).into());
        }
    }
}

fn main() -> io::Result<()> {
    let mut arguments = Arguments::new("quicgap-wire tcp|udp PORT RIVALS_ADDRESS [DEVICE [SERVER]]");
    let other = if arguments.one::<String>() == "tcp" { libc::IPPROTO_UDP } else { libc::IPPROTO_TCP };
    let (port, rivals): (u16, _) = (arguments.one(), arguments.one());
    let device = arguments.optional().map(index_of).transpose()?;
    let server = arguments.optional().map(|address| SocketAddrV4::new(address, port));
    let (first, others) = (tap(openers(port.into()), device)?, tap(all_of(other, rivals), device)?);
    let _ = arrival_ms(&first);
    println!("ready");
    std::thread::spawn(move || {
        while let Ok(bytes) = packet_bytes(&others, server) {
            OTHER_BYTES.fetch_add(bytes, Ordering::Relaxed);
        }
    });
    packet_bytes(&first, server)?;
    println!("{}", arrival_ms(&first)?);
    // Stamping costs every packet of the machine some time.
    drop(first);
    for _ in io::stdin().lines() {
        println!("{}", OTHER_BYTES.load(Ordering::Relaxed));
    }
    Ok(())
}
