//! QUIC connections that cannot be read in full.

use super::synthetic::quic::{Quic, download_figures, varints};
use super::synthetic::wire::Wire;
use super::{assert_has, assert_note, only_connection, read};
use crate::side::Side::{Client, Server};
use serde_json::json;

#[test]
fn names_missing_keys_and_splits_trains_by_their_id() {
    let mut quic = Quic::new(1, 3, 8);
    let expected = json!({
        "missingKeys": [quic.key_name(Client), quic.key_name(Server)], "unread": 8, "cipher": "TLS_AES_128_GCM_SHA256",
        "dataPackets": 6, "dataBytes": 5500, "packetBytes": { "min": 500, "p50": 700, "max": 1200 },
        "ackPackets": null, "packetsPerAck": null, "packetRttMs": null, "retransmissions": null, "blockedFrames": null,
    });
    assert_has(&only_connection(&quic.download(Wire::ipv4()), ""), expected);
}

#[test]
fn gives_what_one_key_shows() {
    let mut quic = Quic::new(1, 8, 8);
    let wire = quic.download(Wire::ipv4());
    assert_has(
        &only_connection(&wire, &quic.key_line(Client)),
        json!({ "missingKeys": [quic.key_name(Server)], "packetsPerAck": 3, "retransmissions": null, "packetRttMs": null }),
    );
    assert_has(
        &only_connection(&wire, &quic.key_line(Server)),
        json!({ "missingKeys": [quic.key_name(Client)], "packetsPerAck": null, "retransmissions": 0, "packetRttMs": null }),
    );
}

#[test]
fn does_not_guess_at_trains_with_neither_key_nor_id() {
    let mut quic = Quic::new(1, 0, 8);
    let connection = only_connection(&quic.download(Wire::ipv4()), &quic.key_line(Client));
    assert_has(
        &connection,
        json!({ "dataBytes": 5500, "packetsPerAck": null, "packetBytes": null, "burstPackets": null }),
    );
    assert_note(&connection, "could not be split");
}

#[test]
fn says_when_a_key_is_wrong() {
    let mut quic = Quic::new(1, 8, 8);
    let keylog = format!("{}{} {}\n", quic.key_line(Client), quic.key_name(Server), "ab".repeat(32));
    let connection = only_connection(&quic.download(Wire::ipv4()), &keylog);
    assert_has(&connection, json!({ "missingKeys": [], "unread": 6, "retransmissions": null }));
    assert_note(&connection, "SERVER_TRAFFIC_SECRET_0 decrypts none");
}

#[test]
fn says_when_the_handshake_is_missing() {
    let (mut quic, mut wire) = (Quic::new(1, 8, 8), Wire::ipv4());
    quic.transfer(&mut wire);
    let connection = only_connection(&wire, &quic.keylog());
    assert_has(
        &connection,
        json!({ "server": "192.0.2.2:443", "dataPackets": 6, "cipher": null, "ackPackets": null }),
    );
    assert_note(&connection, "handshake is not in the capture");
}

#[test]
fn says_when_the_snap_length_cut_packets() {
    let mut quic = Quic::new(1, 8, 8);
    let connection =
        only_connection(&quic.download(Wire { snap_bytes: 400, ..Wire::ipv4() }), &quic.keylog());
    assert_has(
        &connection,
        json!({ "dataBytes": 5500, "ackPackets": 2, "packetsPerAck": null, "packetRttMs": null }),
    );
    assert_note(&connection, "snap length");
}

#[test]
fn reads_on_after_a_corrupt_packet_in_a_train() {
    let (mut quic, mut wire) = (Quic::new(1, 8, 8), Wire::ipv4());
    quic.open(&mut wire);
    let mut train = quic.train(&[1200; 5]);
    train[1800] ^= 1;
    wire.udp(Server, &train);
    let connection = only_connection(&wire, &quic.keylog());
    assert_has(&connection, json!({ "dataPackets": 5, "unread": 1, "packetBytes": { "max": 1200 } }));
    assert_note(&connection, "1 of the server's 5 packets");
}

#[test]
fn counts_a_packet_once_that_was_captured_on_two_interfaces() {
    let mut quic = Quic::new(1, 8, 8);
    let mut wire = quic.download(Wire::ipv4());
    wire.packets = wire.packets.iter().flat_map(|packet| [packet.clone(), packet.clone()]).collect();
    let connection = only_connection(&wire, &quic.keylog());
    assert_has(&connection, json!({ "dataPackets": 6, "ackPackets": 2, "retransmissions": 0 }));
    assert_note(&connection, "8 packets are in the capture twice");
}

#[test]
fn gives_no_ack_count_where_unknown_frames_may_hide_acks() {
    let mut quic = Quic::new(1, 8, 8);
    let mut wire = quic.download(Wire::ipv4());
    (0..3).for_each(|_| wire.udp(Client, &quic.packet(Client, &varints(&[0x3e, 0, 0]))));
    let connection = only_connection(&wire, &quic.keylog());
    assert_has(&connection, json!({ "ackPackets": null, "retransmissions": 0 }));
    assert_note(&connection, "3 packets were read only up to");
}

#[test]
fn pools_each_figure_over_the_connections_that_have_it() {
    let (mut known, mut unknown) = (Quic::new(1, 8, 8), Quic::new(2, 8, 8));
    let mut wire = known.download(Wire::ipv4());
    wire.packets.extend(unknown.download(Wire::ipv6()).packets);
    let total =
        json!({ "dataPackets": 12, "ackPackets": 2, "packetsPerAck": 3, "packetRttMs": { "count": 6 } });
    let expected =
        json!({ "connections": [download_figures(), { "unread": 8 }], "totals": { "quic": total } });
    assert_has(&read(&wire.pcap(), &known.keylog()), expected);
}
