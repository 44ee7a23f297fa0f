//! Removes the protection from the packets of one end, and follows its key updates.

use super::keys::{PacketKey, Secret};
use super::skim::{HEAD_BYTES, Position, TAG_BYTES, skim};
use ring::aead::Aad;
use ring::aead::quic::HeaderProtectionKey;

const KEY_PHASE: u8 = 0x04;

pub struct Opener {
    header_key: HeaderProtectionKey,
    previous: Option<PacketKey>,
    current: PacketKey,
    next: PacketKey,
    next_secret: Secret,
    /// The packet that brought in the current key.
    phase_start: u64,
    expected_number: u64,
    pub position: Option<Position>,
    pub key_updates: u64,
}

pub struct Opened {
    pub number: u64,
    /// Where the frames are in the scratch buffer.
    pub frames: std::ops::Range<usize>,
}

impl Opener {
    pub fn new(secret: &Secret) -> Option<Self> {
        let next_secret = secret.next()?;
        Some(Self {
            header_key: secret.header_key()?,
            previous: None,
            current: secret.packet_key()?,
            next: next_secret.packet_key()?,
            next_secret,
            phase_start: 0,
            expected_number: 0,
            position: None,
            key_updates: 0,
        })
    }

    /// The peer's acknowledgements keep this up, even across packets that the capture missed.
    pub fn expect_at_least(&mut self, number: u64) {
        self.expected_number = self.expected_number.max(number);
    }

    /// Decrypts into `scratch`. It is `None` unless `packet` is exactly one packet.
    /// The data of a STREAM frame may be left out, with any bytes in its place.
    pub fn open(&mut self, packet: &[u8], number_offset: usize, scratch: &mut Vec<u8>) -> Option<Opened> {
        let mask = self.header_key.new_mask(packet.get(number_offset + 4..number_offset + 20)?).ok()?;
        let is_long = packet[0] & 0x80 != 0;
        let first = packet[0] ^ (mask[0] & if is_long { 0x0f } else { 0x1f });
        let number_bytes = usize::from(first & 3) + 1;
        let header_bytes = number_offset + number_bytes;
        let truncated = (packet[number_offset..header_bytes].iter().zip(&mask[1..]))
            .fold(0, |number, (byte, mask)| number << 8 | u64::from(byte ^ mask));
        let number = widen_number(truncated, number_bytes, self.expected_number);
        let is_current = is_long || (first & KEY_PHASE != 0) == (self.key_updates % 2 == 1);
        if let Some(opened) =
            is_current.then(|| self.skim(number, &packet[header_bytes..], scratch)).flatten()
        {
            return Some(opened);
        }
        scratch.clear();
        scratch.extend_from_slice(packet);
        let (header, payload) = scratch.split_at_mut(header_bytes);
        header[0] = first;
        header[number_offset..].copy_from_slice(&truncated.to_be_bytes()[8 - number_bytes..]);
        let is_update = !is_current && number >= self.phase_start;
        let key = match (is_current, is_update) {
            (true, _) => &self.current,
            (_, true) => &self.next,
            _ => self.previous.as_ref()?,
        };
        let length = key.key.open_in_place(key.nonce(number), Aad::from(&*header), payload).ok()?.len();
        if is_update {
            self.update_key(number)?;
        }
        self.expect_at_least(number + 1);
        Some(Opened { number, frames: header_bytes..header_bytes + length })
    }

    fn skim(&mut self, number: u64, sealed: &[u8], scratch: &mut Vec<u8>) -> Option<Opened> {
        let head = skim(&self.current, number, sealed, self.position?)?;
        let payload_bytes = sealed.len() - TAG_BYTES;
        scratch.resize(scratch.len().max(payload_bytes), 0);
        scratch[..HEAD_BYTES].copy_from_slice(&head);
        self.expect_at_least(number + 1);
        Some(Opened { number, frames: 0..payload_bytes })
    }

    fn update_key(&mut self, number: u64) -> Option<()> {
        self.next_secret = self.next_secret.next()?;
        let current = std::mem::replace(&mut self.next, self.next_secret.packet_key()?);
        self.previous = Some(std::mem::replace(&mut self.current, current));
        self.phase_start = number;
        self.key_updates += 1;
        Some(())
    }
}

/// The number with those low bytes that is nearest to the expected one (RFC 9000, section 17.1).
pub fn widen_number(truncated: u64, bytes: usize, expected: u64) -> u64 {
    let window = 1 << (8 * bytes);
    let lowest = (expected + 1).saturating_sub(window / 2);
    lowest + (truncated.wrapping_sub(lowest) & (window - 1))
}
