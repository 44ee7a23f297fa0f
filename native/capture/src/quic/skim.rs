//! Most packets of a download only carry the next piece of one stream. Their first bytes show that.

use super::keys::PacketKey;
use crate::cursor::Cursor;
use ring::aead::Aad;

/// One block of AES, which holds a STREAM frame's header.
pub const HEAD_BYTES: usize = 16;
pub const TAG_BYTES: usize = 16;
/// STREAM with an offset and a length, and without FIN.
const STREAM_PIECE: u8 = 0x0e;

/// Where the latest STREAM frame ended.
#[derive(Clone, Copy)]
pub struct Position {
    pub stream: u64,
    pub offset: u64,
}

/// The decrypted head of `sealed`, if that is one STREAM frame which goes on at `position`. Type, stream, offset
/// and length all have to match, which a wrong key or a wrong end of the packet does not bring about.
pub fn skim(key: &PacketKey, number: u64, sealed: &[u8], position: Position) -> Option<[u8; HEAD_BYTES]> {
    let payload_bytes = sealed.len().checked_sub(TAG_BYTES)?;
    let mut head: [u8; HEAD_BYTES] = *sealed[..payload_bytes].first_chunk()?;
    // Every suite is a stream cipher, so encrypting again decrypts.
    let _tag = key.key.seal_in_place_separate_tag(key.nonce(number), Aad::empty(), &mut head).ok()?;
    let mut cursor = Cursor(&head);
    let (kind, stream, offset, bytes) = (cursor.u8()?, cursor.varint()?, cursor.varint()?, cursor.varint()?);
    let is_next = (kind, stream, offset) == (STREAM_PIECE, position.stream, position.offset);
    let data_bytes = payload_bytes - (HEAD_BYTES - cursor.0.len());
    (is_next && bytes == data_bytes as u64).then_some(head)
}
