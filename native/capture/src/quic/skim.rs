//! Most packets of a download only carry the next piece of one stream. Their first bytes show that.

use super::keys::PacketKey;
use crate::cursor::Cursor;
use ring::aead::Aad;

/// One block of AES, which holds a STREAM frame's header.
pub const HEAD_BYTES: usize = 16;
const TAG_BYTES: usize = 16;
/// STREAM with an offset and a length, and without FIN.
const STREAM_PIECE: u8 = 0x0e;

/// A STREAM frame that is all of a packet's payload.
#[derive(Clone, Copy)]
pub struct Piece {
    id: u64,
    offset: u64,
    bytes: u64,
}

impl Piece {
    /// `head` is the start of a plaintext of `payload_bytes`.
    pub fn filling(head: &[u8], payload_bytes: usize) -> Option<Self> {
        let mut cursor = Cursor(head);
        cursor.u8().filter(|&kind| kind == STREAM_PIECE)?;
        let piece = Self { id: cursor.varint()?, offset: cursor.varint()?, bytes: cursor.varint()? };
        let header_bytes = head.len() - cursor.0.len();
        (header_bytes as u64 + piece.bytes == payload_bytes as u64).then_some(piece)
    }

    /// Decrypts the head of `sealed` alone, and takes it if it is the very piece after this one. Type, stream,
    /// offset and length all have to match, which a wrong key or a wrong end of the packet cannot bring about.
    pub fn skim_next(self, key: &PacketKey, number: u64, sealed: &[u8]) -> Option<Skimmed> {
        let payload_bytes = sealed.len().checked_sub(TAG_BYTES)?;
        let mut head: [u8; HEAD_BYTES] = *sealed[..payload_bytes].first_chunk()?;
        // Every suite is a stream cipher, so encrypting again decrypts.
        let _tag = key.key.seal_in_place_separate_tag(key.nonce(number), Aad::empty(), &mut head).ok()?;
        let piece = Self::filling(&head, payload_bytes)?;
        let is_next = piece.id == self.id && piece.offset == self.offset + self.bytes;
        is_next.then_some(Skimmed { piece, head, payload_bytes })
    }
}

pub struct Skimmed {
    pub piece: Piece,
    pub head: [u8; HEAD_BYTES],
    pub payload_bytes: usize,
}
