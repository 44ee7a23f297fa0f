//! Decides which figures of a QUIC connection can be trusted, and says why the others cannot.

use super::Connection;
use crate::figures::Findings;
use crate::keylog::{self, KeyLog};
use crate::side::Side;

impl Connection {
    pub fn findings(&self, keys: &KeyLog) -> Findings {
        let side = self.ends.larger(|end| end.traffic.bytes);
        let (sender, receiver) = (&self.ends[side], &self.ends[side.peer()]);
        let mut figures = sender.traffic.plain_figures();
        if sender.is_readable() {
            figures.retransmissions = Some(sender.traffic.retransmissions);
            figures.blocked_frames = Some(sender.blocked_frames);
        }
        if receiver.is_readable() {
            figures.set_ack_packets(receiver.traffic.ack_packets);
        }
        if sender.is_readable() && receiver.is_readable() {
            figures.packet_rtt_ns = sender.traffic.flight.rtt_ns.clone();
        }
        if sender.unsplit > 0 {
            figures.drop_wire_packet_figures();
        }
        let openers = self.ends.0.iter().filter_map(|end| end.opener.as_ref());
        Findings {
            sender: side,
            figures,
            cipher: self.handshake.suite().map(|suite| suite.name),
            key_updates: openers.map(|opener| opener.key_updates).max().unwrap_or(0),
            missing_keys: Side::BOTH.into_iter().filter_map(|side| self.missing_key(keys, side)).collect(),
            unread: sender.unread + receiver.unread,
            notes: [self.decryption_notes(keys), self.counting_notes(side), sender.traffic.notes()].concat(),
        }
    }

    fn missing_key(&self, keys: &KeyLog, side: Side) -> Option<String> {
        let random = self.handshake.client_random?;
        let is_needed = self.ends[side].traffic.packets > 0;
        let is_whole =
            |secret: &[u8]| self.handshake.suite().is_none_or(|suite| suite.secret_bytes() == secret.len());
        let is_missing = is_needed && !keys.secret(random, side).is_some_and(is_whole);
        is_missing.then(|| format!("{} {}", keylog::label(side), keylog::to_hex(&random)))
    }

    fn decryption_notes(&self, keys: &KeyLog) -> Vec<String> {
        let mut notes = Vec::new();
        if self.is_snapped {
            notes.push(
                "The snap length cut packets short, and only whole ones can be decrypted. Capture with -s 0."
                    .into(),
            );
        } else if self.handshake.client_random.is_none() || self.handshake.cipher_number.is_none() {
            notes.push(
                "The handshake is not in the capture, or not all of it, so nothing can be decrypted. \
                 Start the capture before the connection."
                    .into(),
            );
        }
        if let (Some(number), None) = (self.handshake.cipher_number, self.handshake.suite()) {
            notes.push(format!("The cipher {number:#06x} is not supported, so nothing can be decrypted."));
        }
        for side in Side::BOTH {
            let (end, name) = (&self.ends[side], side.name());
            if end.unread == 0 || self.is_snapped || self.handshake.secret(keys, side).is_none() {
                continue;
            }
            notes.push(if end.opener.is_none() {
                format!("The {name}'s secret comes after its packets in the file. Give it with --keylog.")
            } else if end.unread == end.traffic.packets {
                format!("The key log's {} decrypts none of the {name}'s packets.", keylog::label(side))
            } else {
                format!(
                    "{} of the {name}'s {} packets could not be decrypted.",
                    end.unread, end.traffic.packets
                )
            });
        }
        notes
    }

    fn counting_notes(&self, side: Side) -> Vec<String> {
        let (sender, receiver) = (&self.ends[side], &self.ends[side.peer()]);
        let duplicates = sender.duplicates + receiver.duplicates;
        let partly_read = sender.partly_read + receiver.partly_read;
        let notes = [
            (
                sender.datagrams == 0 || receiver.datagrams == 0,
                "The capture holds only one direction of this connection.".into(),
            ),
            (
                sender.unsplit > 0,
                format!(
                    "{} long datagrams could not be split and count as one packet each, \
                     though the wire may have carried more.",
                    sender.unsplit
                ),
            ),
            (duplicates > 0, format!("{duplicates} packets are in the capture twice, and count once.")),
            (
                partly_read > 0,
                format!("{partly_read} packets were read only up to a frame of an unknown type."),
            ),
            (
                sender.unread == 0 && sender.is_data_missing(),
                "Data is missing from the capture, so packets and retransmissions may be undercounted. \
                 The capture dropped packets, or was not taken at the sender."
                    .into(),
            ),
        ];
        notes.into_iter().filter(|note| note.0).map(|note| note.1).collect()
    }
}
