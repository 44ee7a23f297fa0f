//! Writes captures whose figures are known.

pub mod pcapng;
pub mod quic;
pub mod tcp;
pub mod wire;
