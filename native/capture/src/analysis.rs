//! Reads a capture from start to end.

use crate::container::{self, Item};
use crate::keylog::KeyLog;
use crate::network;
use crate::table::Table;
use serde_json::Value;
use std::io::{self, Read};

/// For the connections being followed. The key log, the routes and the report have limits of their own.
pub const MEMORY_BUDGET_BYTES: usize = 64 << 20;
/// No record adds more to the tables than about its own length and this.
const RECORD_OVERHEAD_BYTES: usize = 4096;

pub fn analyse(
    source: impl Read,
    keys: KeyLog,
    mss: Option<usize>,
    budget_bytes: usize,
) -> io::Result<Value> {
    let mut table = Table::new(mss);
    table.context.keys = keys;
    let mut unchecked_bytes = 0;
    let (format, ending) = container::read(source, |item| match item {
        // Useless embedded secrets are no error: the ones that are needed get named as missing.
        Item::KeyLog(text) => drop(table.context.keys.read(text)),
        Item::Packet(record) => {
            table.report.records += 1;
            match network::parse(&record).and_then(|packet| table.add(&packet).map(|()| packet.length)) {
                Ok(length) => unchecked_bytes += length + RECORD_OVERHEAD_BYTES,
                Err(reason) => table.report.skip(reason),
            }
            if unchecked_bytes > budget_bytes / 4 {
                table.fit_into(budget_bytes);
                unchecked_bytes = 0;
            }
        }
    })?;
    Ok(table.finish().into_json(format, ending))
}
