//! Key logs and the command line.

use super::synthetic::quic::{Quic, download_figures};
use super::synthetic::wire::Wire;
use super::{assert_has, only_connection, try_read};
use crate::arguments::{self, Arguments};
use crate::keylog::KeyLog;
use crate::quic::keys::SUITES;
use crate::side::Side::Server;
use serde_json::json;

fn with_long_secrets() -> (Quic, Wire) {
    let mut quic = Quic::new(0xab, 8, 8);
    quic.suite = &SUITES[1];
    let wire = quic.download(Wire::ipv4());
    (quic, wire)
}

#[test]
fn reads_key_logs_as_people_save_them() {
    let (quic, wire) = with_long_secrets();
    let log = quic.keylog();
    let variants: [Vec<u8>; 8] = [
        format!("\u{feff}{}", log.replace('\n', "\r\n")).into(),
        log.replace('\n', "\r").into(),
        format!("# caf\u{e9}\n\nCLIENT_RANDOM {} 00\n{log}", "11".repeat(32)).into(),
        log.to_uppercase().into(),
        log.replace(' ', " \t").trim_end().into(),
        format!("{log}{}", &log[..50]).into(),
        // The last line is cut to just the length of a shorter secret.
        format!("{log}{}", &log[..log.len() - 33]).into(),
        format!("\u{feff}{log}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for variant in variants {
        assert_has(&try_read(&wire.pcap(), &variant, None).unwrap()["connections"][0], download_figures());
    }
}

#[test]
fn names_a_secret_as_missing_whose_line_was_cut() {
    let (quic, wire) = with_long_secrets();
    let log = quic.keylog();
    for lost in [2, 3, 33, 120] {
        assert_has(
            &only_connection(&wire, &log[..log.len() - lost]),
            json!({ "missingKeys": [quic.key_name(Server)] }),
        );
    }
}

#[test]
fn refuses_a_key_log_without_keys() {
    for text in [&b""[..], b"# only a comment\n", b"-----BEGIN CERTIFICATE-----\n", &Wire::ipv4().pcap()] {
        assert!(KeyLog::default().read(text).unwrap_err().to_string().contains("SSLKEYLOGFILE"));
    }
}

#[test]
fn reads_its_arguments_and_names_the_wrong_one() {
    let parse = |line: &str| arguments::parse(line.split_whitespace().map(Into::into));
    let expected = Arguments { capture: "-".into(), keylog: Some("keys".into()), mss: Some(1448) };
    assert_eq!(parse("--mss 1448 - --keylog keys"), Ok(expected));
    let cases = [
        ("", "usage"),
        ("a b", "\"b\" is a second capture"),
        ("a --keylog", "\"--keylog\" needs a value"),
        ("a --mss 0", "from 48 to 65535"),
        ("a --keys k", "unknown flag \"--keys\""),
    ];
    for (line, words) in cases {
        assert!(parse(line).unwrap_err().contains(words), "{line}");
    }
}
