//! Tells the format of a capture file, and streams its records.

mod input;
mod pcap;
mod pcapng;

use input::Input;
use std::io::{self, Read};

/// Wireshark's limit on a block. A longer record is a sign of damage.
const MAX_RECORD_BYTES: usize = 16 << 20;

pub struct Record<'a> {
    pub link_type: u16,
    /// A simple packet block of pcapng has no time.
    pub time_ns: Option<u64>,
    pub bytes: &'a [u8],
    /// The length before the snap length cut it.
    pub original_bytes: usize,
}

pub enum Item<'a> {
    Packet(Record<'a>),
    KeyLog(&'a [u8]),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Whole,
    CutOff,
    Damaged,
}

/// Returns the name of the format, and how the file ended.
pub fn read(source: impl Read, visit: impl FnMut(Item)) -> io::Result<(&'static str, Ending)> {
    let mut input = Input::new(source);
    match *input.peek(4)? {
        [0x0a, 0x0d, 0x0d, 0x0a] => Ok(("pcapng", pcapng::read(input, visit)?)),
        [0xa1, 0xb2, 0xc3, 0xd4] => Ok(("pcap", pcap::read(input, Order::Big, 1000, visit)?)),
        [0xd4, 0xc3, 0xb2, 0xa1] => Ok(("pcap", pcap::read(input, Order::Little, 1000, visit)?)),
        [0xa1, 0xb2, 0x3c, 0x4d] => Ok(("pcap", pcap::read(input, Order::Big, 1, visit)?)),
        [0x4d, 0x3c, 0xb2, 0xa1] => Ok(("pcap", pcap::read(input, Order::Little, 1, visit)?)),
        [] => Err(io::Error::other("it is empty")),
        [0x1f, 0x8b, ..] => Err(io::Error::other("it is compressed with gzip; unpack it first, with gunzip")),
        [0x28, 0xb5, 0x2f, 0xfd] => Err(io::Error::other("it is compressed with zstd; unpack it first")),
        [0x04, 0x22, 0x4d, 0x18] => Err(io::Error::other("it is compressed with lz4; unpack it first")),
        _ => Err(io::Error::other("it is not a capture in the pcap or pcapng format")),
    }
}

#[derive(Clone, Copy)]
enum Order {
    Big,
    Little,
}

impl Order {
    fn field<const N: usize>(self, bytes: &[u8], offset: usize) -> Option<[u8; N]> {
        let mut field = *bytes.get(offset..)?.first_chunk::<N>()?;
        if let Self::Little = self {
            field.reverse();
        }
        Some(field)
    }

    fn u16(self, bytes: &[u8], offset: usize) -> Option<u16> {
        self.field(bytes, offset).map(u16::from_be_bytes)
    }

    fn u32(self, bytes: &[u8], offset: usize) -> Option<u32> {
        self.field(bytes, offset).map(u32::from_be_bytes)
    }
}
