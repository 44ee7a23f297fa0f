//! Wireshark's format: sections of blocks, each section with its own byte order and interfaces.

use super::{Ending, Input, Item, MAX_RECORD_BYTES, Order, Record};
use crate::network;
use std::io::{self, Read};

const SECTION: u32 = 0x0a0d_0d0a;
const INTERFACE: u32 = 1;
const OBSOLETE_PACKET: u32 = 2;
const SIMPLE_PACKET: u32 = 3;
const ENHANCED_PACKET: u32 = 6;
const SECRETS: u32 = 10;
const TLS_KEY_LOG: u32 = 0x544c_534b;
const IF_TSRESOL: u16 = 9;
const IF_TSOFFSET: u16 = 14;
const MAX_INTERFACES: usize = 1 << 16;

struct Interface {
    link_type: u16,
    snap_bytes: usize,
    ticks_per_second: u128,
    offset_seconds: i64,
}

struct Section {
    order: Order,
    interfaces: Vec<Interface>,
}

pub fn read(mut input: Input<impl Read>, mut visit: impl FnMut(Item)) -> io::Result<Ending> {
    let order = section_order(input.peek(12)?);
    let order = order.ok_or_else(|| io::Error::other("its pcapng header is cut off or damaged"))?;
    let mut section = Section { order, interfaces: Vec::new() };
    // One readable interface is enough: the packets of the others are counted as skipped.
    let mut link_type = None;
    let ending = loop {
        let header = input.peek(12)?;
        if header.len() < 12 {
            break if header.is_empty() { Ending::Whole } else { Ending::CutOff };
        }
        if section.order.u32(header, 0) == Some(SECTION) {
            let Some(order) = section_order(header) else { break Ending::Damaged };
            section = Section { order, interfaces: Vec::new() };
        }
        let length = section.order.u32(header, 4).map(|length| length as usize);
        let Some(length @ 12..=MAX_RECORD_BYTES) = length else { break Ending::Damaged };
        let Some(block) = input.take(length)? else { break Ending::CutOff };
        if block[4..8] != block[length - 4..] || section.read_block(block, &mut visit).is_none() {
            break Ending::Damaged;
        }
        if !link_type.is_some_and(network::is_supported) {
            link_type = section.interfaces.last().map(|interface| interface.link_type).or(link_type);
        }
    };
    link_type.map_or(Ok(()), network::check_link_type)?;
    Ok(ending)
}

fn section_order(header: &[u8]) -> Option<Order> {
    [Order::Little, Order::Big].into_iter().find(|order| order.u32(header, 8) == Some(0x1a2b_3c4d))
}

impl Section {
    fn read_block(&mut self, block: &[u8], visit: &mut impl FnMut(Item)) -> Option<()> {
        let order = self.order;
        let body = &block[8..block.len() - 4];
        match order.u32(block, 0)? {
            INTERFACE if self.interfaces.len() < MAX_INTERFACES => {
                self.interfaces.push(Interface::parse(body, order)?);
            }
            ENHANCED_PACKET => visit(Item::Packet(self.timed_packet(order.u32(body, 0)?, body)?)),
            OBSOLETE_PACKET => visit(Item::Packet(self.timed_packet(order.u16(body, 0)?.into(), body)?)),
            SIMPLE_PACKET => visit(Item::Packet(self.simple_packet(body)?)),
            SECRETS if order.u32(body, 0)? == TLS_KEY_LOG => {
                visit(Item::KeyLog(body.get(8..)?.get(..order.u32(body, 4)? as usize)?));
            }
            _ => {}
        }
        Some(())
    }

    fn timed_packet<'a>(&self, interface: u32, body: &'a [u8]) -> Option<Record<'a>> {
        let interface = self.interfaces.get(interface as usize)?;
        let ticks = u64::from(self.order.u32(body, 4)?) << 32 | u64::from(self.order.u32(body, 8)?);
        let bytes = body.get(20..)?.get(..self.order.u32(body, 12)? as usize)?;
        Some(Record {
            link_type: interface.link_type,
            time_ns: interface.time_ns(ticks),
            bytes,
            original_bytes: bytes.len().max(self.order.u32(body, 16)? as usize),
        })
    }

    fn simple_packet<'a>(&self, body: &'a [u8]) -> Option<Record<'a>> {
        let interface = self.interfaces.first()?;
        let original_bytes = self.order.u32(body, 0)? as usize;
        let bytes = body.get(4..)?.get(..original_bytes.min(interface.snap_bytes))?;
        Some(Record { link_type: interface.link_type, time_ns: None, bytes, original_bytes })
    }
}

impl Interface {
    fn parse(body: &[u8], order: Order) -> Option<Self> {
        let mut interface = Self {
            link_type: order.u16(body, 0)?,
            snap_bytes: match order.u32(body, 4)? {
                0 => usize::MAX,
                limit => limit as usize,
            },
            ticks_per_second: 1_000_000,
            offset_seconds: 0,
        };
        let mut offset = 8;
        while let (Some(code @ 1..), Some(length)) = (order.u16(body, offset), order.u16(body, offset + 2)) {
            let value = body.get(offset + 4..)?.get(..length.into())?;
            match (code, value) {
                (IF_TSRESOL, &[power @ ..0x80]) => {
                    interface.ticks_per_second = 10u128.checked_pow(power.into())?;
                }
                (IF_TSRESOL, &[power]) => interface.ticks_per_second = 1 << (power & 0x7f),
                (IF_TSOFFSET, _) => interface.offset_seconds = i64::from_be_bytes(order.field(value, 0)?),
                _ => {}
            }
            offset += 4 + value.len().next_multiple_of(4);
        }
        Some(interface)
    }

    fn time_ns(&self, ticks: u64) -> Option<u64> {
        let since_offset_ns = u128::from(ticks) * 1_000_000_000 / self.ticks_per_second;
        (since_offset_ns as i128 + i128::from(self.offset_seconds) * 1_000_000_000).try_into().ok()
    }
}
