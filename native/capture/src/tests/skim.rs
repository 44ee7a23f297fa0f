//! Packets that are full of one stream's data, of which only the head is decrypted.

use super::synthetic::quic::{Quic, varints};
use super::synthetic::wire::Wire;
use super::{assert_has, only_connection};
use crate::quic::keys::SUITES;
use crate::side::Side::Server;
use serde_json::json;

/// `bytes` + 31 long where the ID is empty, with `after` more.
fn piece(quic: &mut Quic, offset: u64, bytes: usize, after: &[u8]) -> Vec<u8> {
    let header = [&[0x0e, 0][..], &(offset | 3 << 62).to_be_bytes(), &(bytes as u16 | 1 << 14).to_be_bytes()];
    quic.unpadded_packet(Server, &[&header.concat(), &vec![7; bytes], after].concat())
}

#[test]
fn misses_no_repeat_no_later_frame_and_no_change_of_size() {
    for suite in &SUITES {
        let (mut quic, mut wire) = (Quic::new(1, 0, 8), Wire::ipv4());
        quic.suite = suite;
        quic.open(&mut wire);
        let train: Vec<u8> = (0..4).flat_map(|index| piece(&mut quic, index * 1200, 1200, &[])).collect();
        wire.udp(Server, &train);
        let larger: Vec<u8> =
            (0..2).flat_map(|index| piece(&mut quic, 4800 + index * 1400, 1400, &[])).collect();
        wire.udp(Server, &larger);
        wire.udp(Server, &piece(&mut quic, 7600, 1398, &varints(&[0x14, 1])));
        wire.udp(Server, &piece(&mut quic, 1200, 1200, &[]));
        let expected = json!({
            "dataPackets": 8, "unread": 0, "retransmissions": 1, "blockedFrames": 1,
            "packetBytes": { "min": 1231, "max": 1431 },
        });
        assert_has(&only_connection(&wire, &quic.keylog()), expected);
    }
}

#[test]
fn does_not_decrypt_the_data_of_the_next_piece() {
    let (mut quic, mut wire) = (Quic::new(1, 8, 8), Wire::ipv4());
    quic.open(&mut wire);
    wire.udp(Server, &piece(&mut quic, 0, 1200, &[]));
    let mut next = piece(&mut quic, 1200, 1200, &[]);
    next[600] ^= 1;
    wire.udp(Server, &next);
    assert_has(&only_connection(&wire, &quic.keylog()), json!({ "dataPackets": 2, "unread": 0 }));
}
