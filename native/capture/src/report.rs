//! Gathers finished connections into the JSON that is printed.

use crate::connection::Connection;
use crate::container::Ending;
use crate::figures::Figures;
use crate::keylog::KeyLog;
use crate::network::Skip;
use serde_json::{Value, json};
use std::cmp::Reverse;
use std::collections::BTreeMap;

const MAX_LISTED: usize = 1000;

#[derive(Default)]
pub struct Report {
    pub records: u64,
    skipped: BTreeMap<Skip, u64>,
    /// By bytes, and then in the order of the file.
    largest: BTreeMap<(Reverse<u64>, u64), Value>,
    connection_count: u64,
    tcp: Option<Figures>,
    quic: Option<Figures>,
}

impl Report {
    pub fn skip(&mut self, reason: Skip) {
        *self.skipped.entry(reason).or_default() += 1;
    }

    pub fn add(&mut self, first_record: u64, connection: &Connection, keys: &KeyLog, is_early: bool) {
        let mut findings = connection.findings(keys);
        let (transport, total) =
            if connection.path.is_tcp { ("tcp", &mut self.tcp) } else { ("quic", &mut self.quic) };
        total.get_or_insert_default().merge(&findings.figures);
        self.connection_count += 1;
        let rank = (Reverse(findings.figures.data_bytes), first_record);
        if self.largest.len() == MAX_LISTED {
            match self.largest.last_entry().filter(|last| *last.key() > rank) {
                Some(last) => last.remove(),
                None => return,
            };
        }
        if is_early {
            findings.notes.push(
                "It was idle while too many others were open, so any later packets count as another connection."
                    .into(),
            );
        }
        let mut entry = findings.figures.to_json();
        entry["transport"] = transport.into();
        entry["client"] = connection.path.from.to_string().into();
        entry["server"] = connection.path.to.to_string().into();
        entry["sender"] = findings.sender.name().into();
        entry["durationMs"] = connection.duration_ms().into();
        entry["cipher"] = findings.cipher.into();
        entry["keyUpdates"] = findings.key_updates.into();
        entry["missingKeys"] = findings.missing_keys.into();
        entry["unread"] = findings.unread.into();
        entry["notes"] = findings.notes.into();
        self.largest.insert(rank, entry);
    }

    pub fn into_json(mut self, format: &str, ending: Ending) -> Value {
        if ending == Ending::Damaged {
            self.skip("a damaged record, and all of the file after it");
        }
        json!({
            "format": format,
            "records": self.records,
            "isCutOff": ending != Ending::Whole,
            "skipped": self.skipped,
            "connections": self.largest.into_values().collect::<Value>(),
            "connectionCount": self.connection_count,
            "totals": {
                "tcp": self.tcp.as_ref().map(Figures::to_json),
                "quic": self.quic.as_ref().map(Figures::to_json),
            },
        })
    }
}
