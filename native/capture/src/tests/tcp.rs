use super::synthetic::tcp::{Tcp, download, download_figures, send};
use super::synthetic::wire::Wire;
use super::{assert_has, assert_note, only_connection, read, try_read};
use crate::side::Side::{Client, Server};
use crate::tcp::segment::{ACK, RST, SYN};
use serde_json::json;

#[test]
fn follows_sequence_numbers_as_they_wrap() {
    let mut wire = Wire::ipv4();
    download(&mut wire, u32::MAX - 1500);
    assert_has(&only_connection(&wire, ""), download_figures());
}

#[test]
fn takes_no_new_data_for_a_retransmission_after_four_gigabytes() {
    let mut wire = Wire::ipv4();
    let tcp = Tcp::open(&mut wire, 5);
    (0..9u32).for_each(|step| tcp.data(&mut wire, step.wrapping_mul(1 << 30), 1000));
    let connection = only_connection(&wire, "");
    assert_has(&connection, json!({ "dataPackets": 9, "retransmissions": 0 }));
    assert_note(&connection, "Data is missing");
}

#[test]
fn takes_no_packet_that_was_captured_twice_for_a_retransmission() {
    let mut wire = Wire::ipv4();
    let tcp = Tcp::open(&mut wire, 5);
    tcp.data(wire.at(1_000), 0, 5000);
    tcp.ack(wire.at(11_000), 5000, &[]);
    wire.packets = wire.packets.iter().flat_map(|packet| [packet.clone(), packet.clone()]).collect();
    let connection = only_connection(&wire, "");
    let expected =
        json!({ "dataPackets": 5, "dataBytes": 5000, "retransmissions": null, "ackPackets": null });
    assert_has(&connection, expected);
    assert_note(&connection, "several interfaces");
}

#[test]
fn needs_only_the_headers() {
    let mut wire = Wire { snap_bytes: 96, ..Wire::ipv4() };
    download(&mut wire, 5);
    assert_has(&only_connection(&wire, ""), download_figures());
}

#[test]
fn times_a_packet_until_its_sack_and_never_times_a_retransmitted_one() {
    let mut wire = Wire::ipv4();
    let tcp = Tcp::open(&mut wire, u32::MAX - 2500);
    tcp.data(wire.at(1_000), 0, 5000);
    tcp.ack(wire.at(11_000), 1000, &[[2000, 3000]]);
    tcp.ack(wire.at(21_000), 1000, &[[4000, 5000], [2000, 3000]]);
    tcp.data(wire.at(22_000), 1000, 1000);
    tcp.data(wire.at(22_000), 3000, 1000);
    tcp.ack(wire.at(90_000), 5000, &[]);
    let rtt = json!({ "count": 3, "min": 10, "p50": 10, "max": 20 });
    let expected = json!({ "dataPackets": 7, "retransmissions": 2, "packetRttMs": rtt, "notes": [] });
    assert_has(&only_connection(&wire, ""), expected);
}

#[test]
fn counts_zero_windows_but_not_resets_or_keep_alives() {
    let mut wire = Wire::ipv4();
    let tcp = Tcp::open(&mut wire, 0);
    tcp.data(&mut wire, 0, 1000);
    send(&mut wire, Client, [1, 1001], ACK, 0, &[], 0);
    tcp.data(&mut wire, 999, 1);
    send(&mut wire, Client, [1, 1001], ACK, 0, &[], 0);
    send(&mut wire, Client, [1, 0], RST, 0, &[], 0);
    assert_has(
        &only_connection(&wire, ""),
        json!({ "blockedFrames": 2, "ackPackets": 3, "retransmissions": 0 }),
    );
}

#[test]
fn ends_a_burst_at_a_gap_of_100_microseconds() {
    let mut wire = Wire::ipv4();
    let tcp = Tcp::open(&mut wire, 0);
    for (index, time_us) in [0, 99, 198, 298].into_iter().enumerate() {
        tcp.data(wire.at(time_us), index as u32 * 1000, 1000);
    }
    assert_has(&only_connection(&wire, ""), json!({ "burstPackets": { "count": 2, "min": 1, "max": 3 } }));
}

#[test]
fn splits_a_segment_too_long_for_the_length_field_of_ip() {
    for mut wire in [Wire::ipv4(), Wire::ipv6()] {
        wire.snap_bytes = 200;
        Tcp::open(&mut wire, 0).data(&mut wire, 0, 150_001);
        assert_has(&only_connection(&wire, ""), json!({ "dataPackets": 151, "dataBytes": 150_001 }));
    }
}

#[test]
fn needs_to_be_told_the_mss_when_the_handshake_is_missing() {
    let (mut wire, tcp) = (Wire::ipv4(), Tcp { initial: 9 });
    tcp.data(&mut wire, 0, 14_480);
    tcp.ack(wire.at(1_000), 14_480, &[]);
    let connection = only_connection(&wire, "");
    assert_has(&connection, json!({ "server": "192.0.2.2:443", "packetsPerAck": null, "packetBytes": null }));
    assert_note(&connection, "--mss");
    let report = try_read(&wire.pcap(), b"", Some(1448)).unwrap();
    assert_has(
        &report["connections"][0],
        json!({ "packetsPerAck": 10, "packetRttMs": { "count": 10, "max": 1 } }),
    );
}

#[test]
fn reports_an_upload_from_the_clients_side() {
    let mut wire = Wire::ipv4();
    Tcp::open(&mut wire, 0);
    send(&mut wire, Client, [1, 1], ACK, 1000, &[], 2024);
    send(wire.at(7_000), Server, [1, 2025], ACK, 1000, &[], 10);
    let expected =
        json!({ "sender": "client", "dataPackets": 2, "ackPackets": 1, "packetRttMs": { "p50": 7 } });
    assert_has(&only_connection(&wire, ""), expected);
}

#[test]
fn tells_connections_apart_that_reuse_their_ports_and_pools_them() {
    let mut wire = Wire::ipv4();
    send(&mut wire, Client, [500, 0], SYN, 1000, &[], 0);
    download(&mut wire, 1000);
    download(wire.at(0), 9_000_000);
    let total = json!({ "dataPackets": 12, "packetsPerAck": 2, "packetRttMs": { "count": 12, "p50": 10 } });
    let connections = [download_figures(), download_figures()];
    assert_has(
        &read(&wire.pcap(), ""),
        json!({ "connections": connections, "totals": { "tcp": total, "quic": null } }),
    );
}

#[test]
fn knows_nothing_of_acks_from_one_direction() {
    let mut wire = Wire::ipv4();
    Tcp { initial: 9 }.data(&mut wire, 0, 1000);
    let connection = only_connection(&wire, "");
    assert_has(&connection, json!({ "dataPackets": 1, "ackPackets": null, "blockedFrames": null }));
    assert_note(&connection, "only one direction");
}

#[test]
fn warns_of_a_capture_taken_at_the_receiver() {
    let mut wire = Wire::ipv4();
    let tcp = Tcp::open(&mut wire, 0);
    wire.packets[1..].iter_mut().for_each(|packet| packet.0 = 20_000);
    tcp.data(wire.at(40_000), 0, 1000);
    tcp.ack(wire.at(40_050), 1000, &[]);
    assert_note(&only_connection(&wire, ""), "first answer took 20 ms");
}
