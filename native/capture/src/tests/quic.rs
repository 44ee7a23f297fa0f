//! QUIC connections that can be read in full.

use super::synthetic::quic::{Quic, ack, download_figures, varints};
use super::synthetic::wire::Wire;
use super::{assert_has, only_connection, read};
use crate::quic::keys::{SUITES, Version};
use crate::side::Side::{Client, Server};
use serde_json::json;

fn opened(client_id_bytes: u8, server_id_bytes: u8) -> (Quic, Wire) {
    let (quic, mut wire) = (Quic::new(1, client_id_bytes, server_id_bytes), Wire::ipv4());
    quic.open(&mut wire);
    (quic, wire)
}

#[test]
fn splits_trains_with_every_cipher_version_and_length_of_id() {
    for (suite, name) in
        SUITES.iter().zip(["AES_128_GCM_SHA256", "AES_256_GCM_SHA384", "CHACHA20_POLY1305_SHA256"])
    {
        for version in [Version::One, Version::Two] {
            for (client_id_bytes, server_id_bytes) in [(0, 8), (1, 0), (3, 20), (20, 4)] {
                let mut quic = Quic::new(1, client_id_bytes, server_id_bytes);
                (quic.suite, quic.version) = (suite, version);
                let connection = only_connection(&quic.download(Wire::ipv4()), &quic.keylog());
                assert_has(&connection, download_figures());
                assert_eq!(connection["cipher"], format!("TLS_{name}"));
            }
        }
    }
}

#[test]
fn follows_a_retry() {
    for (client_id_bytes, retry_id_bytes) in [(0, 16), (8, 16), (8, 2)] {
        let (mut quic, mut wire) = (Quic::new(1, client_id_bytes, 8), Wire::ipv4());
        quic.client_hello().iter().for_each(|packet| wire.udp(Client, packet));
        quic.key_id = vec![0xab; retry_id_bytes];
        wire.udp(Server, &[quic.long_header(3, &quic.ids[Server], &quic.key_id), vec![5; 40]].concat());
        assert_has(&only_connection(&quic.download(wire), &quic.keylog()), download_figures());
    }
}

#[test]
fn reads_a_train_of_initials_with_zeros_after_each() {
    let (mut quic, mut wire) = (Quic::new(1, 3, 20), Wire::ipv4());
    let [first, second] = quic.client_hello();
    wire.udp(Client, &[first, vec![0; 7], second, vec![0; 300]].concat());
    wire.udp(Server, &quic.server_hello());
    quic.transfer(&mut wire);
    assert_has(&only_connection(&wire, &quic.keylog()), download_figures());
}

#[test]
fn finds_packets_coalesced_with_the_handshake() {
    let (mut quic, mut wire) = (Quic::new(1, 0, 8), Wire::ipv4());
    quic.client_hello().iter().for_each(|packet| wire.udp(Client, packet));
    wire.udp(Server, &[quic.server_hello(), quic.train(&[300, 1200, 1200])].concat());
    assert_has(
        &only_connection(&wire, &quic.keylog()),
        json!({ "dataPackets": 3, "dataBytes": 2700, "unread": 0 }),
    );
}

#[test]
fn follows_key_updates_and_reads_a_late_packet_with_the_old_key() {
    let (mut quic, mut wire) = opened(0, 8);
    for updates in 1..=3 {
        let late = quic.train(&[400]);
        (quic.key_updates[Client], quic.key_updates[Server]) = (updates, updates);
        wire.udp(Server, &quic.train(&[1200, 1200]));
        wire.udp(Server, &late);
        wire.udp(Client, &quic.packet(Client, &ack(0, quic.numbers[Server] - 1)));
    }
    let expected = json!({ "keyUpdates": 3, "unread": 0, "dataPackets": 9, "packetRttMs": { "count": 9 } });
    assert_has(&only_connection(&wire, &quic.keylog()), expected);
}

#[test]
fn reads_ack_ranges_retransmissions_and_blocked_frames() {
    let (mut quic, mut wire) = opened(8, 8);
    wire.at(1_000).udp(Server, &quic.train(&[1200; 6]));
    // With ECN counts: packets 5 and 4, a gap of two, and then packets 1 and 0.
    wire.at(11_000).udp(Client, &quic.packet(Client, &varints(&[0x03, 5, 0, 1, 1, 1, 1, 9, 9, 9, 0x14, 7])));
    wire.at(12_000).udp(Server, &[quic.data(200, 1200), quic.data(350, 1200)].concat());
    wire.udp(Server, &quic.packet(Server, &varints(&[0x14, 600, 0x15, 0, 600])));
    wire.udp(Server, &quic.packet(Server, &ack(0, 0)));
    wire.at(20_000).udp(Client, &quic.packet(Client, &varints(&[0x10, 9000])));
    wire.at(42_000).udp(Client, &quic.packet(Client, &ack(4, 9)));
    let expected = json!({
        "dataPackets": 10, "ackPackets": 2, "retransmissions": 2, "blockedFrames": 2, "notes": [],
        "packetRttMs": { "count": 7, "min": 10, "max": 30, "mean": 130.0 / 7.0 },
    });
    assert_has(&only_connection(&wire, &quic.keylog()), expected);
}

#[test]
fn finds_an_ack_behind_every_other_type_of_frame() {
    let (mut quic, mut wire) = opened(8, 8);
    let frames: [&[u64]; 24] = [
        &[0x01],
        &[0x04, 33, 33, 33],
        &[0x05, 33, 33],
        &[0x06, 33, 1, 33],
        &[0x07, 2, 33, 33],
        &[0x0a, 33, 1, 33],
        &[0x0f, 33, 33, 1, 33],
        &[0x10, 33],
        &[0x11, 33, 33],
        &[0x12, 33],
        &[0x13, 33],
        &[0x16, 33],
        &[0x17, 33],
        &[0x19, 33],
        &[0x1a, 9999],
        &[0x1b, 9999],
        &[0x1c, 33, 33, 1, 33],
        &[0x1d, 33, 1, 33],
        &[0x1e],
        &[0x1f],
        &[0x24, 33, 33, 33, 33],
        &[0x31, 1, 33],
        &[0xaf, 33, 33, 33, 33],
        &[0x18, 33, 33, 1, 33, 9999, 9999],
    ];
    wire.udp(Server, &quic.train(&[1200; 3]));
    wire.at(4_000).udp(Client, &quic.packet(Client, &[varints(&frames.concat()), ack(0, 2)].concat()));
    assert_has(
        &only_connection(&wire, &quic.keylog()),
        json!({ "packetRttMs": { "count": 3 }, "notes": [] }),
    );
}

#[test]
fn follows_packet_numbers_past_their_two_bytes() {
    let (mut quic, mut wire) = opened(8, 8);
    for _ in 0..10 {
        quic.numbers[Server] += 30_000;
        wire.udp(Server, &quic.train(&[1200, 1200]));
    }
    assert_has(&only_connection(&wire, &quic.keylog()), json!({ "dataPackets": 20, "unread": 0 }));
}

#[test]
fn follows_a_client_to_a_new_address_and_id() {
    let (mut quic, mut wire) = opened(0, 8);
    let new_id = [varints(&[0x18, 1, 0, 8]), vec![0xcd; 8], vec![0; 16]].concat();
    wire.udp(Server, &quic.packet(Server, &new_id));
    (wire.client, quic.ids[Client]) = ("198.51.100.7:61000".parse().unwrap(), vec![0xcd; 8]);
    wire.udp(Client, &quic.packet(Client, &ack(0, 0)));
    quic.transfer(&mut wire);
    let expected = json!({ "client": "192.0.2.1:50000", "dataPackets": 7, "ackPackets": 3, "unread": 0 });
    assert_has(&only_connection(&wire, &quic.keylog()), expected);
}

#[test]
fn tells_connections_apart_that_share_a_socket() {
    let (mut first, mut second) = (Quic::new(1, 4, 8), Quic::new(2, 4, 8));
    let (one, other) = (first.download(Wire::ipv4()).packets, second.download(Wire::ipv4()).packets);
    let wire =
        Wire { packets: one.into_iter().zip(other).flat_map(<[_; 2]>::from).collect(), ..Wire::ipv4() };
    let report = read(&wire.pcap(), &(first.keylog() + &second.keylog()));
    assert_has(&report, json!({ "connections": [download_figures(), download_figures()] }));
}

#[test]
fn reads_a_capture_that_was_joined_to_itself_as_two_connections() {
    let mut quic = Quic::new(1, 0, 8);
    let mut wire = quic.download(Wire::ipv4());
    wire.packets.extend(wire.packets.clone());
    assert_has(
        &read(&wire.pcap(), &quic.keylog()),
        json!({ "connections": [download_figures(), download_figures()] }),
    );
}
