//! The parts of a long header that are not protected (RFC 9000, section 17.2).

use super::keys::Version;
use crate::cursor::Cursor;

pub const MAX_ID_BYTES: usize = 20;
/// An ID of this length is as good as never repeated by chance.
pub const TELLING_ID_BYTES: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Initial,
    ZeroRtt,
    Handshake,
    Retry,
}

pub struct LongHeader<'a> {
    pub version: Version,
    pub kind: Kind,
    pub destination: &'a [u8],
    pub source: &'a [u8],
    pub number_offset: usize,
    /// Of the whole packet. It passes the end of the bytes where the snap length cut them.
    pub length: usize,
}

pub fn is_long(packet: &[u8]) -> bool {
    packet.first().is_some_and(|first| first & 0x80 != 0)
}

impl<'a> LongHeader<'a> {
    pub fn parse(packet: &'a [u8]) -> Option<Self> {
        let mut cursor = Cursor(packet);
        let first = cursor.u8().filter(|_| is_long(packet))?;
        let version = Version::from_number(cursor.u32()?)?;
        let kinds = match version {
            Version::One => [Kind::Initial, Kind::ZeroRtt, Kind::Handshake, Kind::Retry],
            Version::Two => [Kind::Retry, Kind::Initial, Kind::ZeroRtt, Kind::Handshake],
        };
        let kind = kinds[usize::from(first >> 4 & 3)];
        let mut id = || cursor.byte_prefixed().filter(|id| id.len() <= MAX_ID_BYTES);
        let (destination, source) = (id()?, id()?);
        if kind == Kind::Initial {
            let _token = cursor.varint_prefixed()?;
        }
        let rest = match kind {
            Kind::Retry => cursor.0.len(),
            _ => u16::try_from(cursor.varint()?).ok()?.into(),
        };
        let number_offset = packet.len() - cursor.0.len();
        Some(Self { version, kind, destination, source, number_offset, length: number_offset + rest })
    }
}
