//! The tests build their own captures, so the test program needs no files.

mod bounds;
mod files;
mod fuzz;
mod inputs;
mod quic;
mod quic_damage;
mod skim;
mod synthetic;
mod tcp;
mod vectors;

use crate::analysis::{self, MEMORY_BUDGET_BYTES};
use crate::keylog::{self, KeyLog};
use serde_json::Value;
use synthetic::wire::Wire;

fn hex(text: &str) -> Vec<u8> {
    keylog::from_hex(text).unwrap()
}

fn try_read(file: &[u8], keylog: &[u8], mss: Option<usize>) -> Result<Value, String> {
    let mut keys = KeyLog::default();
    if !keylog.is_empty() {
        keys.read(keylog).map_err(|error| error.to_string())?;
    }
    analysis::analyse(file, keys, mss, MEMORY_BUDGET_BYTES).map_err(|error| error.to_string())
}

fn read(file: &[u8], keylog: &str) -> Value {
    try_read(file, keylog.as_bytes(), None).unwrap()
}

fn only_connection(wire: &Wire, keylog: &str) -> Value {
    let report = read(&wire.pcap(), keylog);
    assert_eq!(report["connectionCount"], 1, "{report:#}");
    report["connections"][0].clone()
}

/// Compares the fields that `expected` has, at any depth. Numbers are equal within rounding.
#[track_caller]
fn assert_has(actual: &Value, expected: Value) {
    assert!(has(actual, &expected), "expected {expected:#}\nin {actual:#}");
}

fn has(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => {
            expected.iter().all(|(key, value)| actual.get(key).is_some_and(|actual| has(actual, value)))
        }
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| has(a, b)),
        (Value::Number(a), Value::Number(b)) => (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() < 1e-9,
        _ => actual == expected,
    }
}

#[track_caller]
fn assert_note(connection: &Value, words: &str) {
    assert!(connection["notes"].to_string().contains(words), "no note with {words:?} in {connection:#}");
}
