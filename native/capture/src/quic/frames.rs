//! Walks the frames of a decrypted packet (RFC 9000, section 19).

use crate::cursor::Cursor;
use std::ops::Range;

pub enum Frame<'a> {
    /// Padding and CONNECTION_CLOSE.
    NotAckEliciting,
    /// One for each range of an ACK frame.
    Acknowledged(Range<u64>),
    Crypto {
        offset: u64,
        data: &'a [u8],
    },
    Stream {
        id: u64,
        bytes: Range<u64>,
    },
    Blocked,
    NewId(&'a [u8]),
    Other,
}

/// It is `None` if an unknown or malformed frame hid the rest: frames do not carry their length.
pub fn walk<'a>(payload: &'a [u8], mut visit: impl FnMut(Frame<'a>)) -> Option<()> {
    let mut cursor = Cursor(payload);
    while !cursor.0.is_empty() {
        match cursor.varint()? {
            kind @ (0x02 | 0x03) => ack(&mut cursor, kind == 0x03, &mut visit)?,
            kind => visit(frame(&mut cursor, kind)?),
        }
    }
    Some(())
}

fn ack<'a>(cursor: &mut Cursor, has_ecn: bool, visit: &mut impl FnMut(Frame<'a>)) -> Option<()> {
    let (mut largest, _delay, more_ranges) = (cursor.varint()?, cursor.varint()?, cursor.varint()?);
    for remaining in (0..=more_ranges).rev() {
        let smallest = largest.checked_sub(cursor.varint()?)?;
        visit(Frame::Acknowledged(smallest..largest + 1));
        if remaining > 0 {
            largest = smallest.checked_sub(cursor.varint()? + 2)?;
        }
    }
    skip_varints(cursor, if has_ecn { 3 } else { 0 })
}

fn frame<'a>(cursor: &mut Cursor<'a>, kind: u64) -> Option<Frame<'a>> {
    Some(match kind {
        0x00 => {
            cursor.take(cursor.0.iter().take_while(|&&byte| byte == 0).count())?;
            Frame::NotAckEliciting
        }
        0x06 => Frame::Crypto { offset: cursor.varint()?, data: cursor.varint_prefixed()? },
        0x08..=0x0f => {
            let id = cursor.varint()?;
            let offset = if kind & 0x04 != 0 { cursor.varint()? } else { 0 };
            let data =
                if kind & 0x02 != 0 { cursor.varint_prefixed()? } else { cursor.take(cursor.0.len())? };
            Frame::Stream { id, bytes: offset..offset + data.len() as u64 }
        }
        0x14 => skip_varints(cursor, 1).map(|()| Frame::Blocked)?,
        0x15 => skip_varints(cursor, 2).map(|()| Frame::Blocked)?,
        0x18 => {
            skip_varints(cursor, 2)?;
            let id = cursor.byte_prefixed()?;
            let _reset_token = cursor.take(16)?;
            Frame::NewId(id)
        }
        0x1c | 0x1d => {
            skip_varints(cursor, if kind == 0x1c { 2 } else { 1 })?;
            let _reason = cursor.varint_prefixed()?;
            Frame::NotAckEliciting
        }
        _ => skip_other(cursor, kind).map(|()| Frame::Other)?,
    })
}

fn skip_other(cursor: &mut Cursor, kind: u64) -> Option<()> {
    match kind {
        // PING, HANDSHAKE_DONE, IMMEDIATE_ACK
        0x01 | 0x1e | 0x1f => Some(()),
        // MAX_DATA, MAX_STREAMS, STREAMS_BLOCKED, RETIRE_CONNECTION_ID
        0x10 | 0x12 | 0x13 | 0x16 | 0x17 | 0x19 => skip_varints(cursor, 1),
        // STOP_SENDING, MAX_STREAM_DATA
        0x05 | 0x11 => skip_varints(cursor, 2),
        // RESET_STREAM
        0x04 => skip_varints(cursor, 3),
        // RESET_STREAM_AT, ACK_FREQUENCY
        0x24 | 0xaf => skip_varints(cursor, 4),
        // PATH_CHALLENGE, PATH_RESPONSE
        0x1a | 0x1b => cursor.take(8).map(drop),
        // NEW_TOKEN, DATAGRAM with a length
        0x07 | 0x31 => cursor.varint_prefixed().map(drop),
        // DATAGRAM to the end of the packet
        0x30 => cursor.take(cursor.0.len()).map(drop),
        _ => None,
    }
}

fn skip_varints(cursor: &mut Cursor, count: usize) -> Option<()> {
    (0..count).try_for_each(|_| cursor.varint().map(drop))
}
