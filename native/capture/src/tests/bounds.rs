//! The tables that keep memory from growing with the file.

use super::synthetic::tcp::Tcp;
use super::synthetic::wire::Wire;
use super::{assert_has, assert_note};
use crate::analysis::analyse;
use crate::flight::Flight;
use crate::histogram::Histogram;
use crate::keylog::KeyLog;
use crate::ranges::Ranges;
use serde_json::json;

#[test]
fn percentiles_are_within_half_a_percent_of_a_sorted_lists() {
    let mut random = fastrand::Rng::with_seed(1);
    for count in [1, 2, 100, 20_000] {
        let mut values: Vec<u64> = (0..count).map(|_| 2f64.powf(random.f64() * 36.0) as u64).collect();
        let (mut histogram, mut other) = (Histogram::default(), Histogram::default());
        values[..count / 2].iter().for_each(|&value| histogram.add(value));
        values[count / 2..].iter().for_each(|&value| other.add(value));
        histogram.merge(&other);
        values.sort_unstable();
        let spread = histogram.spread(1.0);
        assert_has(&spread, json!({ "count": count, "min": values[0], "max": values[count - 1] }));
        for percent in [50, 95, 99] {
            let exact = values[(count * percent).div_ceil(100) - 1] as f64;
            assert!((spread[format!("p{percent}")].as_f64().unwrap() / exact - 1.0).abs() < 0.005);
        }
    }
}

#[test]
fn ranges_agree_with_a_list_of_every_byte() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..200 {
        let (mut ranges, mut is_seen) = (Ranges::default(), [false; 110]);
        for _ in 0..30 {
            let start = random.usize(..100);
            let end = start + random.usize(..8);
            assert_eq!(ranges.insert(start as u64..end as u64), is_seen[start..end].contains(&true));
            is_seen[start..end].fill(true);
            assert_eq!(ranges.count(), is_seen.windows(2).filter(|pair| pair[0] && !pair[1]).count());
        }
    }
}

#[test]
fn ranges_stop_growing_where_gaps_are_never_filled() {
    let mut ranges = Ranges::default();
    (0..40_000).for_each(|index| assert!(!ranges.insert(2 * index..2 * index + 1)));
    assert!(ranges.memory_bytes() < 1 << 20);
}

#[test]
fn forgetting_lost_packets_is_no_overflow_but_forgetting_awaited_ones_is() {
    let mut flight = Flight::default();
    (0..10).for_each(|number| flight.send(number..number + 1, Some(0)));
    flight.acknowledge(3..5, Some(1));
    flight.keep_newest(5);
    assert!(!flight.has_overflowed);
    flight.keep_newest(4);
    assert!(flight.has_overflowed);
}

#[test]
fn keeps_following_connections_whose_acks_never_come() {
    let mut wire = Wire { snap_bytes: 100, ..Wire::ipv4() };
    for index in 0..1000 {
        wire.client.set_port(10_000 + index as u16 % 20);
        let tcp = if index < 20 { Tcp::open(&mut wire, 0) } else { Tcp { initial: 0 } };
        tcp.data(&mut wire, index / 20 * 50_000, 50_000);
    }
    let report = analyse(&wire.pcap()[..], KeyLog::default(), None, 1 << 20).unwrap();
    let totals = json!({ "tcp": { "dataPackets": 50_000, "packetRttMs": null } });
    assert_has(&report, json!({ "connectionCount": 20, "totals": totals }));
    assert_note(&report["connections"][0], "unacknowledged at once");
}

#[test]
fn lists_the_largest_thousand_connections_and_totals_all_in_a_small_budget() {
    let mut wire = Wire::ipv4();
    for bytes in 1..=1500 {
        wire.client.set_port(10_000 + bytes);
        Tcp::open(&mut wire, 0).data(&mut wire, 0, bytes.into());
    }
    let report = analyse(&wire.pcap()[..], KeyLog::default(), None, 1 << 20).unwrap();
    let listed: Vec<_> = (501..=1500).rev().map(|bytes| json!({ "dataBytes": bytes })).collect();
    let totals = json!({ "tcp": { "dataBytes": 1500 * 1501 / 2, "dataPackets": 2000 } });
    assert_has(&report, json!({ "connectionCount": 1500, "connections": listed, "totals": totals }));
    assert_note(&report["connections"][999], "too many others");
}
