//! What goes over the serial port. `harness/lab/vm/frames.ts` is the other end.

use std::fs::File;
use std::io::{self, Read, Write};
use std::sync::{Arc, Mutex};

pub const START: u8 = 1;
pub const INPUT: u8 = 2;
pub const END_INPUT: u8 = 3;
pub const KILL: u8 = 4;
pub const READ: u8 = 5;
pub const WRITE: u8 = 6;
pub const STDOUT: u8 = 7;
pub const STDERR: u8 = 8;
pub const EXIT: u8 = 9;

pub struct Frame {
    pub kind: u8,
    pub id: u32,
    pub payload: Vec<u8>,
}

pub fn receive(port: &mut impl Read) -> io::Result<Frame> {
    let mut header = [0; 9];
    port.read_exact(&mut header)?;
    let [kind, a, b, c, d, length @ ..] = header;
    let mut payload = vec![0; u32::from_be_bytes(length) as usize];
    port.read_exact(&mut payload)?;
    Ok(Frame { kind, id: u32::from_be_bytes([a, b, c, d]), payload })
}

/// The answers to one request.
#[derive(Clone)]
pub struct Reply {
    pub port: Arc<Mutex<File>>,
    pub id: u32,
}

impl Reply {
    pub fn send(&self, kind: u8, payload: &[u8]) {
        let length = (payload.len() as u32).to_be_bytes();
        let frame = [&[kind][..], &self.id.to_be_bytes(), &length, payload].concat();
        self.port.lock().unwrap().write_all(&frame).expect("the serial port broke");
    }

    pub fn relay(&self, kind: u8, mut from: impl Read) -> io::Result<()> {
        let mut buffer = vec![0; 32_000];
        loop {
            match from.read(&mut buffer)? {
                0 => return Ok(()),
                count => self.send(kind, &buffer[..count]),
            }
        }
    }

    pub fn exit(&self, status: i32) {
        self.send(EXIT, &[status as u8]);
    }

    /// The status of work that is no process is its errno.
    pub fn conclude(&self, outcome: io::Result<()>) {
        if let Err(error) = &outcome {
            self.send(STDERR, error.to_string().as_bytes());
        }
        self.exit(outcome.map_or_else(|error| error.raw_os_error().unwrap_or(255), |()| 0));
    }
}
