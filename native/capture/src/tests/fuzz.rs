//! Damaged input must give an error or figures that add up, and never a panic.
//! For a long run: `FUZZ_ROUNDS=1000000 cargo test fuzz`.

use super::synthetic::pcapng::Pcapng;
use super::synthetic::quic::{Quic, ack, varints};
use super::synthetic::tcp::{self, Tcp};
use super::synthetic::wire::{Order, Wire};
use super::try_read;
use crate::quic::keys::SUITES;
use crate::side::Side::{Client, Server};
use fastrand::Rng;

fn for_each_seed(round: impl Fn(&mut Rng)) {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(300, |text| text.parse().unwrap());
    for seed in 0..rounds {
        let run = std::panic::AssertUnwindSafe(|| round(&mut Rng::with_seed(seed)));
        assert!(std::panic::catch_unwind(run).is_ok(), "seed {seed}");
    }
}

/// Half of the changes fall near the start, where the headers are.
fn mutate(bytes: &mut Vec<u8>, random: &mut Rng) {
    for _ in 0..random.usize(1..6) {
        if bytes.is_empty() {
            return;
        }
        let reach = if random.bool() { bytes.len().min(100) } else { bytes.len() };
        let start = random.usize(..reach);
        let end = bytes.len().min(start + random.usize(1..9));
        match random.u8(..10) {
            0 => bytes.truncate(start),
            1 => drop(bytes.drain(start..end)),
            2 => bytes.extend_from_within(start..),
            3 => bytes[start..end].fill(0xff),
            4 => bytes[start..end].fill(0),
            5 | 6 => bytes[start] = random.u8(..),
            _ => bytes[start] ^= 1 << random.u8(..8),
        }
    }
}

fn sample(random: &mut Rng) -> (Quic, Wire) {
    let mut quic = Quic::new(random.u8(..), random.u8(..=20), random.u8(..=20));
    quic.suite = &SUITES[random.usize(..3)];
    let mut wire = quic.download(if random.bool() { Wire::ipv4() } else { Wire::ipv6() });
    let initial = random.u32(..);
    tcp::download(&mut wire, initial);
    Tcp { initial }.ack(&mut wire, 0, &[[1000, 2000], [3000, 4000]]);
    (quic, wire)
}

fn save(wire: &Wire, keylog: &str, random: &mut Rng) -> Vec<u8> {
    let (order, link_type) = (Order { is_big: random.bool() }, [0, 1, 101, 113, 276][random.usize(..5)]);
    if random.bool() {
        return wire.pcap_as(order, random.bool(), link_type);
    }
    let (timed, simple) = wire.packets.split_at(random.usize(..=wire.packets.len()));
    let mut section = Pcapng::section(order);
    section.interface(link_type, Some(9)).secrets(keylog).packets(0, timed).simple_packets(simple);
    section.file
}

fn check(file: &[u8], keylog: &[u8]) {
    let report = match try_read(file, keylog, None) {
        Ok(report) => report,
        Err(message) => return assert_eq!(message.lines().count(), 1),
    };
    let connections = report["connections"].as_array().unwrap();
    assert_eq!(report["connectionCount"], connections.len());
    for connection in connections {
        let samples = connection["packetRttMs"]["count"].as_u64().unwrap_or(0);
        let repeats = connection["retransmissions"].as_u64().unwrap_or(0);
        assert!(samples.max(repeats) <= connection["dataPackets"].as_u64().unwrap(), "{connection:#}");
    }
}

#[test]
fn survives_damaged_files() {
    for_each_seed(|random| {
        let (quic, wire) = sample(random);
        let mut file = save(&wire, &quic.keylog(), random);
        mutate(&mut file, random);
        check(&file, quic.keylog().as_bytes());
    });
}

#[test]
fn survives_damaged_repeated_and_shuffled_packets() {
    for_each_seed(|random| {
        let (quic, mut wire) = sample(random);
        for _ in 0..random.usize(1..8) {
            let [one, other] = [(); 2].map(|()| random.usize(..wire.packets.len()));
            match random.u8(..8) {
                0 => wire.packets.swap(one, other),
                1 => wire.packets.insert(one, wire.packets[other].clone()),
                2 => wire.snap_bytes = random.usize(..2000),
                _ => mutate(&mut wire.packets[one].1, random),
            }
        }
        check(&save(&wire, "", random), quic.keylog().as_bytes());
    });
}

#[test]
fn survives_damaged_frames_in_authentic_packets() {
    for_each_seed(|random| {
        let (mut quic, mut wire) = sample(random);
        for number in 0..8 {
            let values: Vec<_> = (0..24)
                .map(|_| [random.u64(..0x32), random.u64(..4), (1 << 62) - 1][random.usize(..3)])
                .collect();
            let mut frames = [ack(0, number), varints(&[random.u64(..0x20)]), varints(&values)].concat();
            mutate(&mut frames, random);
            let side = if random.bool() { Client } else { Server };
            quic.key_updates[side] += u8::from(random.u8(..8) == 0);
            wire.udp(side, &quic.packet(side, &frames));
            wire.udp(side, &quic.initial(side, &quic.ids[side], number + 3, &[frames, vec![0; 2]].concat()));
        }
        check(&wire.pcap(), quic.keylog().as_bytes());
    });
}

#[test]
fn survives_damaged_key_logs() {
    for_each_seed(|random| {
        let (quic, wire) = sample(random);
        let mut keylog = quic.keylog().into_bytes();
        mutate(&mut keylog, random);
        check(&wire.pcap(), &keylog);
    });
}
