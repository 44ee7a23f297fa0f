//! The header of a TCP segment.

use crate::cursor::Cursor;
use crate::network::Packet;

pub const FIN: u8 = 0x01;
pub const SYN: u8 = 0x02;
pub const RST: u8 = 0x04;
pub const ACK: u8 = 0x10;

pub struct Segment<'a> {
    pub sequence: u32,
    pub acknowledgement: u32,
    pub window: u16,
    pub payload_bytes: usize,
    pub option_bytes: usize,
    flags: u8,
    options: &'a [u8],
}

impl<'a> Segment<'a> {
    pub fn parse(packet: &Packet<'a>) -> Option<Self> {
        let mut cursor = Cursor(packet.bytes);
        let (sequence, acknowledgement) = (cursor.u32()?, cursor.u32()?);
        let option_bytes = (usize::from(cursor.u8()? >> 4) * 4).checked_sub(20)?;
        let (flags, window) = (cursor.u8()?, cursor.u16()?);
        let _checksum_and_urgent_pointer = cursor.take(4)?;
        let payload_bytes = packet.length.checked_sub(16 + option_bytes)?;
        let options = &cursor.0[..option_bytes.min(cursor.0.len())];
        Some(Self { sequence, acknowledgement, window, payload_bytes, option_bytes, flags, options })
    }

    pub fn has_any(&self, flags: u8) -> bool {
        self.flags & flags != 0
    }

    pub fn are_options_cut(&self) -> bool {
        self.options.len() < self.option_bytes
    }

    pub fn mss(&self) -> Option<usize> {
        Cursor(self.option(2)?).u16().map(usize::from)
    }

    pub fn sack_blocks(&self) -> impl Iterator<Item = (u32, u32)> {
        let mut cursor = Cursor(self.option(5).unwrap_or_default());
        std::iter::from_fn(move || cursor.u32().zip(cursor.u32()))
    }

    fn option(&self, wanted: u8) -> Option<&'a [u8]> {
        let mut cursor = Cursor(self.options);
        loop {
            match cursor.u8()? {
                0 => return None,
                1 => {}
                kind => {
                    let length = cursor.u8()?.checked_sub(2)?;
                    let value = cursor.take(length.into())?;
                    if kind == wanted {
                        return Some(value);
                    }
                }
            }
        }
    }
}
