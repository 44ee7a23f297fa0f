//! Reads a packet capture, and prints figures of its TCP and QUIC connections as JSON.

mod analysis;
mod arguments;
mod connection;
mod container;
mod cursor;
mod figures;
mod flight;
mod histogram;
mod keylog;
mod network;
mod quic;
mod ranges;
mod report;
mod routes;
mod side;
mod table;
mod tcp;
#[cfg(test)]
mod tests;
mod traffic;

use keylog::KeyLog;
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;
use std::process::ExitCode;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("{message}");
            ExitCode::from(2)
        }
    }
}

fn run() -> Result<(), String> {
    let arguments = arguments::parse(std::env::args_os().skip(1))?;
    let mut keys = KeyLog::default();
    if let Some(path) = &arguments.keylog {
        File::open(path)
            .and_then(|file| keys.read(BufReader::new(file)))
            .map_err(|error| format!("cannot use the key log {path:?}: {error}"))?;
    }
    let report = open(&arguments.capture)
        .and_then(|source| analysis::analyse(source, keys, arguments.mss, analysis::MEMORY_BUDGET_BYTES))
        .map_err(|error| format!("cannot read the capture {:?}: {error}", arguments.capture))?;
    writeln!(io::stdout(), "{report}").map_err(|error| format!("cannot print the figures: {error}"))
}

fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}
