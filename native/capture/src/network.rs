//! Strips the link and IP headers from a record.

use crate::container::Record;
use crate::cursor::Cursor;
use std::io;
use std::net::{IpAddr, SocketAddr};

const BSD_LOOPBACK: u16 = 0;
const ETHERNET: u16 = 1;
const OPENBSD_LOOPBACK: u16 = 108;
const COOKED_V1: u16 = 113;
const COOKED_V2: u16 = 276;
const RAW_IP: [u16; 5] = [12, 14, 101, 228, 229];
const TCP: u8 = 6;
const UDP: u8 = 17;

/// Why a record counts towards no connection, in plain words.
pub type Skip = &'static str;
pub const BAD_HEADERS: Skip = "headers cut short or malformed";
const FRAGMENT: Skip = "IP fragment";
const NOT_IP: Skip = "not IP";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Path {
    pub from: SocketAddr,
    pub to: SocketAddr,
    pub is_tcp: bool,
}

impl Path {
    pub fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, ..self }
    }
}

pub struct Packet<'a> {
    pub path: Path,
    pub time_ns: Option<u64>,
    /// For TCP all that follows the ports; for UDP the payload.
    pub bytes: &'a [u8],
    /// What `bytes` would hold but for the snap length.
    pub length: usize,
}

struct Ip {
    from: IpAddr,
    to: IpAddr,
    protocol: u8,
    /// With the header. It is unknown where an offload left the field zero.
    total_bytes: Option<usize>,
    is_fragment: bool,
}

pub fn is_supported(link_type: u16) -> bool {
    [BSD_LOOPBACK, ETHERNET, OPENBSD_LOOPBACK, COOKED_V1, COOKED_V2].contains(&link_type)
        || RAW_IP.contains(&link_type)
}

pub fn check_link_type(link_type: u16) -> io::Result<()> {
    if is_supported(link_type) {
        return Ok(());
    }
    Err(io::Error::other(format!(
        "its link type {link_type} is not supported; capture on Ethernet, Linux cooked, raw IP or loopback"
    )))
}

pub fn parse<'a>(record: &Record<'a>) -> Result<Packet<'a>, Skip> {
    if !is_supported(record.link_type) {
        return Err("unsupported link type");
    }
    let mut cursor = Cursor(record.bytes);
    if !skip_link_header(&mut cursor, record.link_type).ok_or(BAD_HEADERS)? {
        return Err(NOT_IP);
    }
    let from_ip = cursor.0;
    let ip = match from_ip.first().ok_or(BAD_HEADERS)? >> 4 {
        4 => ipv4(&mut cursor).ok_or(BAD_HEADERS)?,
        6 => ipv6(&mut cursor).ok_or(BAD_HEADERS)?,
        _ => return Err(NOT_IP),
    };
    if ip.is_fragment {
        return Err(FRAGMENT);
    }
    if ip.protocol != TCP && ip.protocol != UDP {
        return Err("neither TCP nor UDP");
    }
    let (from_port, to_port) = cursor.u16().zip(cursor.u16()).ok_or(BAD_HEADERS)?;
    if ip.protocol == UDP {
        cursor.take(4).ok_or(BAD_HEADERS)?;
    }
    // Even BIG TCP stays under this, so more is damage, and would be counted as millions of packets.
    let recorded_bytes = (from_ip.len() + record.original_bytes - record.bytes.len()).min(1 << 20);
    let header_bytes = from_ip.len() - cursor.0.len();
    let length = ip.total_bytes.unwrap_or(recorded_bytes).checked_sub(header_bytes).ok_or(BAD_HEADERS)?;
    Ok(Packet {
        path: Path {
            from: (ip.from, from_port).into(),
            to: (ip.to, to_port).into(),
            is_tcp: ip.protocol == TCP,
        },
        time_ns: record.time_ns,
        bytes: &cursor.0[..length.min(cursor.0.len())],
        length,
    })
}

/// Returns whether IP may follow.
fn skip_link_header(cursor: &mut Cursor, link_type: u16) -> Option<bool> {
    let (before_type, after_type) = match link_type {
        ETHERNET => (12, 0),
        COOKED_V1 => (14, 0),
        COOKED_V2 => (0, 18),
        // The address family differs from system to system, so IP's own version field decides.
        BSD_LOOPBACK | OPENBSD_LOOPBACK => return cursor.take(4).map(|_| true),
        _ => return Some(true),
    };
    cursor.take(before_type)?;
    let mut ether_type = cursor.u16()?;
    cursor.take(after_type)?;
    while let 0x8100 | 0x88a8 | 0x9100 = ether_type {
        let _vlan = cursor.u16()?;
        ether_type = cursor.u16()?;
    }
    Some(matches!(ether_type, 0x0800 | 0x86dd))
}

fn ipv4(cursor: &mut Cursor) -> Option<Ip> {
    let header = cursor.array::<12>()?;
    let ip = Ip {
        from: cursor.array::<4>()?.into(),
        to: cursor.array::<4>()?.into(),
        protocol: header[9],
        total_bytes: Some(u16::from_be_bytes([header[2], header[3]]).into()).filter(|&bytes| bytes > 0),
        is_fragment: u16::from_be_bytes([header[6], header[7]]) & 0x3fff != 0,
    };
    cursor.take((usize::from(header[0] & 0x0f) * 4).checked_sub(20)?)?;
    Some(ip)
}

fn ipv6(cursor: &mut Cursor) -> Option<Ip> {
    let header = cursor.array::<8>()?;
    let (from, to) = (cursor.array::<16>()?.into(), cursor.array::<16>()?.into());
    let payload_bytes = usize::from(u16::from_be_bytes([header[4], header[5]]));
    let mut protocol = header[6];
    // Hop-by-hop options, routing and destination options.
    while let 0 | 43 | 60 = protocol {
        protocol = cursor.u8()?;
        let words = usize::from(cursor.u8()?);
        cursor.take(words * 8 + 6)?;
    }
    let total_bytes = (payload_bytes > 0).then_some(40 + payload_bytes);
    Some(Ip { from, to, protocol, total_bytes, is_fragment: protocol == 44 })
}
