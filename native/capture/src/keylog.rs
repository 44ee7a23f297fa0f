//! The secrets of an NSS key log (RFC 9850) that protect QUIC's 1-RTT packets.

use crate::side::Side;
use std::collections::HashMap;
use std::io::{self, BufRead, Read};

pub type ClientRandom = [u8; 32];

const MAX_LINE_BYTES: u64 = 4096;
/// About 40 MB. Later secrets are left out, and so named as missing where they are needed.
const MAX_SECRETS: usize = 220_000;

#[derive(Default)]
pub struct KeyLog {
    secrets: HashMap<(ClientRandom, Side), Vec<u8>>,
}

pub fn label(side: Side) -> &'static str {
    match side {
        Side::Client => "CLIENT_TRAFFIC_SECRET_0",
        Side::Server => "SERVER_TRAFFIC_SECRET_0",
    }
}

impl KeyLog {
    pub fn secret(&self, random: ClientRandom, side: Side) -> Option<&[u8]> {
        self.secrets.get(&(random, side)).map(Vec::as_slice)
    }

    /// It is an error if no line at all has the form of a key.
    pub fn read(&mut self, mut source: impl BufRead) -> io::Result<()> {
        let (mut line, mut has_keys) = (Vec::new(), false);
        while source.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? > 0 {
            // This drops byte order marks, and turns the UTF-16 of Windows into ASCII.
            line.retain(|byte| (1..0x80).contains(byte));
            for line in String::from_utf8_lossy(&line).split('\r') {
                has_keys |= self.add_line(line).is_some();
            }
            line.clear();
        }
        if has_keys {
            return Ok(());
        }
        Err(io::Error::other(
            "it has no line of the form LABEL CLIENT_RANDOM SECRET; have the client write it by setting SSLKEYLOGFILE",
        ))
    }

    fn add_line(&mut self, line: &str) -> Option<()> {
        let mut words = line.split_ascii_whitespace();
        let name = words.next().filter(|name| !name.starts_with('#'))?;
        let random: ClientRandom = from_hex(words.next()?)?.try_into().ok()?;
        let secret = words.next()?;
        let side = Side::BOTH.into_iter().find(|&side| name.eq_ignore_ascii_case(label(side)));
        if let (Some(side), Some(secret)) = (side, from_hex(secret)) {
            let known_bytes = self.secret(random, side).map_or(0, <[u8]>::len);
            // A line that was cut short must not replace a whole one.
            if matches!(secret.len(), 32 | 48)
                && secret.len() >= known_bytes
                && self.secrets.len() < MAX_SECRETS
            {
                self.secrets.insert((random, side), secret);
            }
        }
        Some(())
    }
}

pub fn from_hex(text: &str) -> Option<Vec<u8>> {
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    text.as_bytes().chunks(2).map(|pair| Some((digit(&pair[0])? << 4 | digit(pair.get(1)?)?) as u8)).collect()
}

pub fn to_hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().concat()
}
