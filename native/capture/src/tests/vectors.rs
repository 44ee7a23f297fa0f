//! The sample values of RFC 9001 appendix A (Thomson and Turner), RFC 9369 appendix A (Duke)
//! and RFC 9000 appendix A (Iyengar and Thomson).

use super::hex;
use crate::cursor::Cursor;
use crate::quic::handshake::Handshake;
use crate::quic::header::{Kind, LongHeader};
use crate::quic::keys::{SUITES, Secret, Version};
use crate::quic::opener::{Opener, widen_number};
use crate::side::Side;

const CLIENT_ID: &str = "8394c8f03e515708";
const CHACHA_SECRET: &str = "9ac312a7f877468ebe69422748ad00a15443f18203a07d6060f688f30f21632b";
const SERVER_INITIAL: &str = "cf000000010008f067a5502a4262b5004075c0d95a482cd0991cd25b0aac406a\
    5816b6394100f37a1c69797554780bb38cc5a99f5ede4cf73c3ec2493a1839b3dbcba3f6ea46c5b7684df3548e7ddeb9\
    c3bf9c73cc3f3bded74b562bfb19fb84022f8ef4cdd93795d77d06edbb7aaf2f58891850abbdca3d20398c276456cbc4\
    2158407dd074ee";

fn initial(version: Version, side: Side) -> Secret {
    Secret::initial(version, &hex(CLIENT_ID), side).unwrap()
}

fn assert_keys(secret: &Secret, expected: [&str; 3]) {
    for (label, expected) in ["key", "iv", "hp"].into_iter().zip(expected) {
        assert_eq!(secret.derive(label, expected.len() / 2), Some(hex(expected)), "{label}");
    }
}

#[test]
fn derives_the_initial_keys_of_version_1() {
    assert_keys(
        &initial(Version::One, Side::Client),
        ["1f369613dd76d5467730efcbe3b1a22d", "fa044b2f42a3fd3b46fb255c", "9f50449e04a0e810283a1e9933adedd2"],
    );
    assert_keys(
        &initial(Version::One, Side::Server),
        ["cf3a5331653c364c88f0f379b6067e37", "0ac1493ca1905853b0bba03e", "c206b8d9b9f0f37644430b490eeaa314"],
    );
}

#[test]
fn derives_the_initial_keys_of_version_2() {
    assert_keys(
        &initial(Version::Two, Side::Client),
        ["8b1a0bc121284290a29e0971b5cd045d", "91f73e2351d8fa91660e909f", "45b95e15235d6f45a6b19cbcb0294ba9"],
    );
}

#[test]
fn makes_the_mask_of_the_clients_initial() {
    let key = initial(Version::One, Side::Client).header_key().unwrap();
    assert_eq!(key.new_mask(&hex("d1b1c98dd7689fb8ec11d242b123dc9b")).unwrap().to_vec(), hex("437b9aec36"));
}

#[test]
fn opens_the_servers_initial() {
    let (packet, mut scratch) = (hex(SERVER_INITIAL), Vec::new());
    let header = LongHeader::parse(&packet).unwrap();
    assert!(header.kind == Kind::Initial);
    assert_eq!((header.source, header.length), (&hex("f067a5502a4262b5")[..], packet.len()));
    let mut opener = Opener::new(&initial(Version::One, Side::Server)).unwrap();
    let opened = opener.open(&packet, header.number_offset, &mut scratch).unwrap();
    assert_eq!(opened.number, 1);
    assert!(scratch[opened.frames].starts_with(&hex("02000000000600405a020000560303eefce7f7")));
}

#[test]
fn takes_no_cipher_from_a_servers_initial_without_the_clients() {
    let (packet, mut handshake) = (hex(SERVER_INITIAL), Handshake::default());
    assert_eq!(handshake.add_initial(&LongHeader::parse(&packet).unwrap(), &packet, Side::Server), None);
    assert_eq!(handshake.cipher_number, None);
}

#[test]
fn opens_the_chacha20_packet_and_derives_its_next_secret() {
    let secret = Secret { bytes: hex(CHACHA_SECRET), suite: &SUITES[2], version: Version::One };
    let (mut opener, mut scratch) = (Opener::new(&secret).unwrap(), Vec::new());
    opener.expect_at_least(654_360_564);
    let opened = opener.open(&hex("4cfe4189655e5cd55c41f69080575d7999c25a5bfb"), 1, &mut scratch).unwrap();
    assert_eq!((opened.number, &scratch[opened.frames]), (654_360_564, &[0x01][..]));
    assert_eq!(
        secret.next().unwrap().bytes,
        hex("1223504755036d556342ee9361d253421a826c9ecdf3c7148684b36b714881f9")
    );
}

#[test]
fn reads_variable_length_integers() {
    let samples = [
        ("c2197c5eff14e88c", 151_288_809_941_952_652),
        ("9d7f3e7d", 494_878_333),
        ("7bbd", 15_293),
        ("4025", 37),
    ];
    for (text, value) in samples {
        assert_eq!(Cursor(&hex(text)).varint(), Some(value));
    }
}

#[test]
fn widens_packet_numbers_to_the_nearest() {
    assert_eq!(widen_number(0x9b32, 2, 0xa82f_30eb), 0xa82f_9b32);
    assert_eq!(widen_number(0x01, 1, 0x1ff), 0x201);
    assert_eq!(widen_number(0xfe, 1, 0x201), 0x1fe);
    assert_eq!(widen_number(0xfe, 1, 0), 0xfe);
}
