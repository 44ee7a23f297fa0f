//! The tests build their own captures, so the test program needs no files.

mod vectors;

fn hex(text: &str) -> Vec<u8> {
    crate::keylog::from_hex(text).unwrap()
}
