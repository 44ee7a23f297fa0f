//! The classic format of tcpdump.

use super::{Ending, Input, Item, MAX_RECORD_BYTES, Order, Record};
use crate::network;
use std::io::{self, Read};

pub fn read(
    mut input: Input<impl Read>,
    order: Order,
    tick_ns: u64,
    mut visit: impl FnMut(Item),
) -> io::Result<Ending> {
    let link_field = input.take(24)?.and_then(|header| order.u32(header, 20));
    // The upper half tells of frame check sequences, which IP's own length leaves out anyway.
    let link_type = link_field.ok_or_else(|| io::Error::other("it ends inside its pcap header"))? as u16;
    network::check_link_type(link_type)?;
    loop {
        let header = input.peek(16)?;
        let [Some(seconds), Some(ticks), Some(length), Some(original)] =
            [0, 4, 8, 12].map(|offset| order.u32(header, offset))
        else {
            return Ok(if header.is_empty() { Ending::Whole } else { Ending::CutOff });
        };
        if length as usize > MAX_RECORD_BYTES {
            return Ok(Ending::Damaged);
        }
        let Some(record) = input.take(16 + length as usize)? else { return Ok(Ending::CutOff) };
        visit(Item::Packet(Record {
            link_type,
            time_ns: Some(u64::from(seconds) * 1_000_000_000 + u64::from(ticks) * tick_ns),
            bytes: &record[16..],
            original_bytes: original.max(length) as usize,
        }));
    }
}
