//! IP packets with their times, saved as pcap.

use crate::side::Side;
use std::net::{IpAddr, SocketAddr};

pub const START_SECONDS: u64 = 1_700_000_000;
pub const ETHERNET: u16 = 1;

#[derive(Clone)]
pub struct Wire {
    pub client: SocketAddr,
    pub server: SocketAddr,
    pub now_us: u64,
    pub snap_bytes: usize,
    /// Each with its time in microseconds.
    pub packets: Vec<(u64, Vec<u8>)>,
}

#[derive(Clone, Copy)]
pub struct Order {
    pub is_big: bool,
}

impl Order {
    pub fn u32s(self, values: &[u32]) -> Vec<u8> {
        values
            .iter()
            .flat_map(|value| if self.is_big { value.to_be_bytes() } else { value.to_le_bytes() })
            .collect()
    }

    pub fn u16s(self, values: &[u16]) -> Vec<u8> {
        values
            .iter()
            .flat_map(|value| if self.is_big { value.to_be_bytes() } else { value.to_le_bytes() })
            .collect()
    }
}

impl Wire {
    pub fn between(client: &str, server: &str) -> Self {
        let (client, server) = (client.parse().unwrap(), server.parse().unwrap());
        Self { client, server, now_us: 0, snap_bytes: 262_144, packets: Vec::new() }
    }

    pub fn ipv4() -> Self {
        Self::between("192.0.2.1:50000", "192.0.2.2:443")
    }

    pub fn ipv6() -> Self {
        Self::between("[2001:db8::1]:50000", "[2001:db8::2]:443")
    }

    pub fn at(&mut self, now_us: u64) -> &mut Self {
        self.now_us = now_us;
        self
    }

    pub fn udp(&mut self, side: Side, payload: &[u8]) {
        self.send(side, 17, &[&(payload.len() as u16 + 8).to_be_bytes()[..], &[0, 0], payload].concat());
    }

    pub fn send(&mut self, side: Side, protocol: u8, after_ports: &[u8]) {
        let (from, to) =
            if side == Side::Client { (self.client, self.server) } else { (self.server, self.client) };
        let body = [&from.port().to_be_bytes(), &to.port().to_be_bytes(), after_ports].concat();
        // BIG TCP leaves zero in a length that does not fit.
        let length = |header: usize| u16::try_from(header + body.len()).unwrap_or(0).to_be_bytes();
        let header = match (from.ip(), to.ip()) {
            (IpAddr::V4(from), IpAddr::V4(to)) => [
                &[0x45, 0][..],
                &length(20),
                &[0, 0, 0x40, 0, 64, protocol, 0, 0],
                &from.octets(),
                &to.octets(),
            ]
            .concat(),
            (IpAddr::V6(from), IpAddr::V6(to)) => {
                let hop_by_hop = [protocol, 0, 1, 4, 0, 0, 0, 0];
                [&[0x60, 0, 0, 0][..], &length(8), &[0, 64], &from.octets(), &to.octets(), &hop_by_hop]
                    .concat()
            }
            _ => panic!("both addresses must be of one IP version"),
        };
        self.packets.push((self.now_us, [header, body].concat()));
    }

    pub fn pcap(&self) -> Vec<u8> {
        self.pcap_as(Order { is_big: false }, false, ETHERNET)
    }

    pub fn pcap_as(&self, order: Order, is_nanoseconds: bool, link_type: u16) -> Vec<u8> {
        let (magic, ticks_per_us) = if is_nanoseconds { (0xa1b2_3c4d, 1000) } else { (0xa1b2_c3d4, 1) };
        let limits = order.u32s(&[0, 0, self.snap_bytes as u32, link_type.into()]);
        let mut file = [order.u32s(&[magic]), order.u16s(&[2, 4]), limits].concat();
        for (time_us, packet) in &self.packets {
            let frame = frame(link_type, packet);
            let kept = frame.len().min(self.snap_bytes);
            let (seconds, ticks) = (START_SECONDS + time_us / 1_000_000, time_us % 1_000_000 * ticks_per_us);
            file.extend(order.u32s(&[seconds as u32, ticks as u32, kept as u32, frame.len() as u32]));
            file.extend(&frame[..kept]);
        }
        file
    }
}

/// Ethernet frames get two VLAN tags, and a trailer that is no part of the packet.
pub fn frame(link_type: u16, packet: &[u8]) -> Vec<u8> {
    let is_ipv4 = packet.first().is_some_and(|first| first >> 4 == 4);
    let ether_type: &[u8] = if is_ipv4 { &[0x08, 0x00] } else { &[0x86, 0xdd] };
    let trailer: &[u8] = if packet.len() < 1500 { &[0xee; 4] } else { &[] };
    match link_type {
        ETHERNET => {
            [&[2; 12], &[0x88, 0xa8, 0, 5, 0x81, 0x00, 0, 7][..], ether_type, packet, trailer].concat()
        }
        113 => [&[0; 14], ether_type, packet].concat(),
        276 => [ether_type, &[0; 18], packet].concat(),
        0 => [&[if is_ipv4 { 2 } else { 30 }, 0, 0, 0], packet].concat(),
        _ => packet.to_vec(),
    }
}
