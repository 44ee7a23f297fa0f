//! Containers, link types and IP versions.

use super::synthetic::pcapng::Pcapng;
use super::synthetic::quic::{self, Quic};
use super::synthetic::tcp;
use super::synthetic::wire::{ETHERNET, Order, Wire};
use super::{assert_has, assert_note, read, try_read};
use crate::analysis::{MEMORY_BUDGET_BYTES, analyse};
use crate::keylog::KeyLog;
use crate::side::Side;
use serde_json::json;
use std::io::{Cursor, Read};

const LITTLE: Order = Order { is_big: false };
const BIG: Order = Order { is_big: true };
const WIFI: u16 = 105;

fn tcp_download(mut wire: Wire) -> Wire {
    tcp::download(&mut wire, 77);
    wire
}

#[test]
fn reads_every_kind_of_pcap_on_every_link_and_ip_version() {
    for wire in [Wire::ipv4(), Wire::ipv6()] {
        let mut quic = Quic::new(1, 8, 8);
        let mut wire = tcp_download(wire);
        wire = quic.download(wire.at(0).clone());
        for link_type in [0, ETHERNET, 101, 113, 276] {
            for (order, is_nanoseconds) in [(LITTLE, false), (LITTLE, true), (BIG, false), (BIG, true)] {
                let report = read(&wire.pcap_as(order, is_nanoseconds, link_type), &quic.keylog());
                let connections = [tcp::download_figures(), quic::download_figures()];
                assert_has(
                    &report,
                    json!({ "format": "pcap", "records": 15, "isCutOff": false, "connections": connections }),
                );
                let addresses =
                    json!({ "client": wire.client.to_string(), "server": wire.server.to_string() });
                assert_has(&report["connections"][1], addresses);
            }
        }
    }
}

#[test]
fn reads_pcapng_across_sections_and_interfaces_with_its_own_secrets() {
    let mut quic = Quic::new(1, 8, 8);
    let packets = quic.download(Wire::ipv6()).packets;
    let (mut first, mut second) = (Pcapng::section(LITTLE), Pcapng::section(BIG));
    first.interface(ETHERNET, None).interface(WIFI, None).interface(276, Some(9)).secrets(&quic.keylog());
    first.packets(0, &packets[..4]).block(5, &[0; 12]).packets(2, &packets[4..5]).packets(1, &packets[..1]);
    second.interface(113, Some(3)).packets(0, &packets[5..]);
    let expected = json!({
        "format": "pcapng", "records": 9, "isCutOff": false,
        "skipped": { "unsupported link type": 1 }, "connections": [quic::download_figures()],
    });
    assert_has(&read(&[first.file, second.file].concat(), ""), expected);
}

#[test]
fn reads_times_in_powers_of_two() {
    let mut section = Pcapng::section(LITTLE);
    section.interface(ETHERNET, Some(0x80 | 10)).packets(0, &tcp_download(Wire::ipv4()).packets);
    // 50 ms are 51 whole ticks of 1/1024 s.
    let duration_ms = read(&section.file, "")["connections"][0]["durationMs"].as_f64().unwrap();
    assert!((duration_ms - 51_000.0 / 1024.0).abs() < 1e-5);
}

#[test]
fn counts_simple_packets_but_does_not_time_them() {
    let mut section = Pcapng::section(BIG);
    section.interface(ETHERNET, None).simple_packets(&tcp_download(Wire::ipv4()).packets);
    let connection = &read(&section.file, "")["connections"][0];
    assert_has(
        connection,
        json!({ "dataPackets": 6, "ackPackets": 3, "packetRttMs": null, "burstPackets": null }),
    );
    assert_note(connection, "without a time");
}

#[test]
fn keeps_the_whole_records_of_a_file_that_is_cut_off() {
    let wire = tcp_download(Wire::ipv4());
    let mut section = Pcapng::section(LITTLE);
    section.interface(ETHERNET, None).packets(0, &wire.packets);
    // The last record is an ACK in a frame of 78 bytes, so 90 reach into its header.
    for (file, lost) in [(wire.pcap(), 1), (wire.pcap(), 90), (section.file.clone(), 1), (section.file, 105)]
    {
        let connections = json!([{ "dataPackets": 6, "ackPackets": 2, "packetRttMs": { "count": 4 } }]);
        let expected = json!({ "records": 6, "isCutOff": true, "connections": connections });
        assert_has(&read(&file[..file.len() - lost], ""), expected);
    }
}

#[test]
fn stops_at_a_damaged_record_and_says_so() {
    let report = read(&[tcp_download(Wire::ipv4()).pcap(), vec![0xff; 100]].concat(), "");
    let skipped = json!({ "a damaged record, and all of the file after it": 1 });
    assert_has(&report, json!({ "records": 7, "isCutOff": true, "skipped": skipped }));
}

#[test]
fn reads_a_pipe_that_gives_a_few_bytes_at_a_time() {
    struct Trickle(Cursor<Vec<u8>>);
    impl Read for Trickle {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            self.0.by_ref().take(3).read(buffer)
        }
    }
    let file = tcp_download(Wire::ipv4()).pcap();
    let report = analyse(Trickle(Cursor::new(file)), KeyLog::default(), None, MEMORY_BUDGET_BYTES).unwrap();
    assert_has(&report, json!({ "connections": [tcp::download_figures()] }));
}

#[test]
fn reads_records_that_are_longer_than_one_read() {
    let mut wire = Wire { snap_bytes: usize::MAX, ..Wire::ipv4() };
    let tcp = tcp::Tcp::open(&mut wire, 0);
    let mut position = 0;
    for bytes in [1_000_000, 60_000, 900_000, 300_000, 1000].repeat(3) {
        tcp.data(&mut wire, position, bytes as usize);
        position += bytes;
    }
    let connections = json!([{ "dataBytes": 3 * 2_261_000, "dataPackets": 3 * 2261, "notes": [] }]);
    assert_has(&read(&wire.pcap(), ""), json!({ "isCutOff": false, "connections": connections }));
}

#[test]
fn names_what_it_skips() {
    let mut wire = Wire::between("192.0.2.1:50000", "192.0.2.2:53");
    wire.udp(Side::Client, &[0x41; 40]);
    wire.send(Side::Client, 1, &[0; 20]);
    wire.send(Side::Client, 6, &[0; 3]);
    wire.udp(Side::Client, &[0; 40]);
    wire.packets[3].1[6] = 0x20;
    let skipped = json!({
        "UDP that is not QUIC version 1 or 2, or whose handshake is not in the capture": 1,
        "neither TCP nor UDP": 1, "headers cut short or malformed": 1, "IP fragment": 1,
    });
    let totals = json!({ "tcp": null, "quic": null });
    assert_has(&read(&wire.pcap(), ""), json!({ "skipped": skipped, "connections": [], "totals": totals }));
}

#[test]
fn says_why_it_cannot_read_a_file() {
    let wifi = Wire::ipv4().pcap_as(LITTLE, false, WIFI);
    let cases: [(&[u8], &str); 6] = [
        (b"", "empty"),
        (b"\x1f\x8b\x08\x00rest", "gzip"),
        (b"CLIENT_RANDOM 00", "not a capture"),
        (&wifi[..10], "ends inside its pcap header"),
        (&wifi, "link type 105"),
        (&Pcapng::section(BIG).interface(WIFI, None).file.clone(), "link type 105"),
    ];
    for (file, words) in cases {
        assert!(try_read(file, b"", None).unwrap_err().contains(words), "{words}");
    }
}
