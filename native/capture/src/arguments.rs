//! The command line.

use crate::tcp::MIN_MSS;
use std::ffi::OsString;
use std::path::PathBuf;

const USAGE: &str = "usage: quicgap-capture FILE|- [--keylog FILE] [--mss BYTES]";

#[derive(Debug, PartialEq)]
pub struct Arguments {
    pub capture: PathBuf,
    pub keylog: Option<PathBuf>,
    /// The payload of a full TCP packet on the wire.
    pub mss: Option<usize>,
}

pub fn parse(mut words: impl Iterator<Item = OsString>) -> Result<Arguments, String> {
    let (mut capture, mut keylog, mut mss) = (None, None, None);
    while let Some(word) = words.next() {
        let mut value = || words.next().ok_or_else(|| format!("{word:?} needs a value; {USAGE}"));
        match word.to_str() {
            Some("--keylog") => keylog = Some(value()?.into()),
            Some("--mss") => mss = Some(parse_mss(&value()?.to_string_lossy())?),
            Some(flag) if flag.starts_with("--") => return Err(format!("unknown flag {flag:?}; {USAGE}")),
            _ if capture.is_some() => return Err(format!("{word:?} is a second capture; {USAGE}")),
            _ => capture = Some(word.into()),
        }
    }
    Ok(Arguments { capture: capture.ok_or(USAGE)?, keylog, mss })
}

fn parse_mss(text: &str) -> Result<usize, String> {
    let mss = text.parse().ok().filter(|mss| (MIN_MSS..=65535).contains(mss));
    mss.ok_or_else(|| format!("--mss must be a number of bytes from {MIN_MSS} to 65535, not {text:?}"))
}
