//! Takes the client random and the cipher from the Initial packets, whose keys anyone can derive.

use super::frames::{self, Frame};
use super::header::LongHeader;
use super::keys::{SUITES, Secret, Suite, Version};
use super::opener::Opener;
use crate::cursor::Cursor;
use crate::keylog::{ClientRandom, KeyLog};
use crate::side::{Ends, Side};

/// Type, length and version come before the random in both hellos.
const RANDOM_OFFSET: usize = 6;
/// Enough for the random, the longest session ID and the cipher.
const HELLO_BYTES: usize = RANDOM_OFFSET + 32 + 33 + 2;

/// The start of a hello, whose pieces may come in any order.
struct Hello([Option<u8>; HELLO_BYTES]);

impl Default for Hello {
    fn default() -> Self {
        Self([None; HELLO_BYTES])
    }
}

impl Hello {
    fn add(&mut self, offset: u64, data: &[u8]) {
        let slots = self.0.iter_mut().skip(offset.min(HELLO_BYTES as u64) as usize);
        slots.zip(data).for_each(|(slot, &byte)| *slot = Some(byte));
    }

    fn known_from_random(&self) -> Vec<u8> {
        self.0[RANDOM_OFFSET..].iter().map_while(|&byte| byte).collect()
    }
}

#[derive(Default)]
pub struct Handshake {
    /// The connection ID from which the Initial keys come.
    key_id: Option<Vec<u8>>,
    hellos: Ends<Hello>,
    expected_numbers: Ends<u64>,
    version: Option<Version>,
    pub client_random: Option<ClientRandom>,
    pub cipher_number: Option<u16>,
}

/// Only a client's first packets, and its first after a Retry, open with their own destination ID.
pub fn is_opening(header: &LongHeader, packet: &[u8]) -> bool {
    Handshake::default().add_initial(header, packet, Side::Client).is_some()
}

impl Handshake {
    /// It is `None` if the packet could not be decrypted.
    pub fn add_initial(&mut self, header: &LongHeader, packet: &[u8], side: Side) -> Option<()> {
        let (packet, mut scratch) = (packet.get(..header.length)?, Vec::new());
        let own_id = (side == Side::Client).then(|| header.destination.to_vec());
        let (id, opened) = self.key_id.clone().into_iter().chain(own_id).find_map(|id| {
            let mut opener = Opener::new(&Secret::initial(header.version, &id, side)?)?;
            opener.expect_at_least(self.expected_numbers[side]);
            Some((id, opener.open(packet, header.number_offset, &mut scratch)?))
        })?;
        self.key_id = Some(id);
        self.expected_numbers[side] = self.expected_numbers[side].max(opened.number + 1);
        frames::walk(&scratch[opened.frames], |frame| {
            if let Frame::Crypto { offset, data } = frame {
                self.hellos[side].add(offset, data);
                if side == Side::Server {
                    self.version = Some(header.version);
                }
            }
        });
        self.client_random = Cursor(&self.hellos[Side::Client].known_from_random()).array();
        self.cipher_number = cipher_number(&self.hellos[Side::Server].known_from_random());
        Some(())
    }

    pub fn suite(&self) -> Option<&'static Suite> {
        SUITES.iter().find(|suite| Some(suite.number) == self.cipher_number)
    }

    pub fn secret(&self, keys: &KeyLog, side: Side) -> Option<Secret> {
        let suite = self.suite()?;
        let bytes =
            keys.secret(self.client_random?, side).filter(|bytes| bytes.len() == suite.secret_bytes())?;
        Some(Secret { bytes: bytes.to_vec(), suite, version: self.version? })
    }
}

/// A HelloRetryRequest has the same layout as a ServerHello, and must name the same cipher.
fn cipher_number(from_random: &[u8]) -> Option<u16> {
    let mut cursor = Cursor(from_random);
    let (_random, _session_id) = (cursor.take(32)?, cursor.byte_prefixed()?);
    cursor.u16()
}
