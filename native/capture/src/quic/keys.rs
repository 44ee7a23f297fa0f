//! Derives QUIC's keys from TLS secrets (RFC 9001, section 5; RFC 9369 for version 2).

use crate::side::Side;
use ring::aead::{self, LessSafeKey, Nonce, UnboundKey, quic};
use ring::hkdf;

#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    One,
    Two,
}

impl Version {
    pub fn from_number(number: u32) -> Option<Self> {
        match number {
            1 => Some(Self::One),
            0x6b33_43cf => Some(Self::Two),
            _ => None,
        }
    }

    fn initial_salt(self) -> &'static [u8; 20] {
        match self {
            Self::One => b"\x38\x76\x2c\xf7\xf5\x59\x34\xb3\x4d\x17\x9a\xe6\xa4\xc8\x0c\xad\xcc\xbb\x7f\x0a",
            Self::Two => b"\x0d\xed\xe3\xde\xf7\x00\xa6\xdb\x81\x93\x81\xbe\x6e\x26\x9d\xcb\xf9\xbd\x2e\xd9",
        }
    }

    fn label_prefix(self) -> &'static str {
        match self {
            Self::One => "quic ",
            Self::Two => "quicv2 ",
        }
    }
}

pub struct Suite {
    pub number: u16,
    pub name: &'static str,
    hash: &'static hkdf::Algorithm,
    aead: &'static aead::Algorithm,
    header: &'static quic::Algorithm,
}

pub static SUITES: [Suite; 3] = [
    Suite {
        number: 0x1301,
        name: "TLS_AES_128_GCM_SHA256",
        hash: &hkdf::HKDF_SHA256,
        aead: &aead::AES_128_GCM,
        header: &quic::AES_128,
    },
    Suite {
        number: 0x1302,
        name: "TLS_AES_256_GCM_SHA384",
        hash: &hkdf::HKDF_SHA384,
        aead: &aead::AES_256_GCM,
        header: &quic::AES_256,
    },
    Suite {
        number: 0x1303,
        name: "TLS_CHACHA20_POLY1305_SHA256",
        hash: &hkdf::HKDF_SHA256,
        aead: &aead::CHACHA20_POLY1305,
        header: &quic::CHACHA20,
    },
];

impl Suite {
    pub fn secret_bytes(&self) -> usize {
        hkdf::KeyType::len(self.hash)
    }
}

#[derive(Clone)]
pub struct Secret {
    pub bytes: Vec<u8>,
    pub suite: &'static Suite,
    pub version: Version,
}

pub struct PacketKey {
    pub key: LessSafeKey,
    iv: [u8; 12],
}

impl PacketKey {
    pub fn nonce(&self, packet_number: u64) -> Nonce {
        let mut nonce = self.iv;
        nonce[4..].iter_mut().zip(packet_number.to_be_bytes()).for_each(|(byte, other)| *byte ^= other);
        Nonce::assume_unique_for_key(nonce)
    }
}

impl Secret {
    /// From the destination ID of the client's first packet, or of its first after a Retry.
    pub fn initial(version: Version, id: &[u8], side: Side) -> Option<Self> {
        let shared = hkdf::Salt::new(hkdf::HKDF_SHA256, version.initial_salt()).extract(id);
        let bytes = expand_label(&shared, &format!("{} in", side.name()), 32)?;
        Some(Self { bytes, suite: &SUITES[0], version })
    }

    pub fn derive(&self, label: &str, length: usize) -> Option<Vec<u8>> {
        let secret = hkdf::Prk::new_less_safe(*self.suite.hash, &self.bytes);
        expand_label(&secret, &[self.version.label_prefix(), label].concat(), length)
    }

    /// The secret after a key update.
    pub fn next(&self) -> Option<Self> {
        Some(Self { bytes: self.derive("ku", self.bytes.len())?, ..*self })
    }

    pub fn packet_key(&self) -> Option<PacketKey> {
        let key = UnboundKey::new(self.suite.aead, &self.derive("key", self.suite.aead.key_len())?).ok()?;
        Some(PacketKey { key: LessSafeKey::new(key), iv: self.derive("iv", 12)?.try_into().ok()? })
    }

    pub fn header_key(&self) -> Option<quic::HeaderProtectionKey> {
        quic::HeaderProtectionKey::new(self.suite.header, &self.derive("hp", self.suite.header.key_len())?)
            .ok()
    }
}

struct Length(usize);

impl hkdf::KeyType for Length {
    fn len(&self) -> usize {
        self.0
    }
}

/// RFC 8446, section 7.1, with an empty context.
fn expand_label(secret: &hkdf::Prk, label: &str, length: usize) -> Option<Vec<u8>> {
    let info: [&[u8]; 4] = [&[0, length as u8, 6 + label.len() as u8], b"tls13 ", label.as_bytes(), &[0]];
    let mut output = vec![0; length];
    secret.expand(&info, Length(length)).ok()?.fill(&mut output).ok()?;
    Some(output)
}
