//! quicgap's hands in its own guest: starts programs and moves files, as told over a serial port.
//! A network would carry that too, but its packets would show in the counters that a trial reads.

mod frames;
mod program;

use frames::{Frame, Reply};
use std::collections::HashMap;
use std::fs::{self, File, Permissions};
use std::io::{self, BufReader};
use std::os::unix::fs::{chown, PermissionsExt};
use std::path::Path;
use std::sync::mpsc::{channel, Sender};
use std::sync::{Arc, Mutex};
use std::thread;

/// The toolbox's user `lab`.
const LAB_USER: u32 = 1000;
const NOT_STARTED: i32 = 127;

struct Running {
    pid: u32,
    input: Option<Sender<Vec<u8>>>,
}

type Programs = Arc<Mutex<HashMap<u32, Running>>>;

fn make_folder(path: &Path) -> io::Result<()> {
    let Some(parent) = path.parent().filter(|_| !path.exists()) else { return Ok(()) };
    make_folder(parent)?;
    fs::create_dir(path)?;
    chown(path, Some(LAB_USER), Some(LAB_USER))
}

/// The request is a path, a mode in octal and the text, with a zero byte between them. A path alone is a folder's.
fn write(request: &[u8]) -> io::Result<()> {
    let mut fields = std::str::from_utf8(request).map_err(io::Error::other)?.splitn(3, '\0');
    let path = Path::new(fields.next().unwrap_or_default());
    let (Some(mode), Some(text)) = (fields.next(), fields.next()) else { return make_folder(path) };
    make_folder(path.parent().unwrap_or(path))?;
    fs::write(path, text)?;
    let mode = u32::from_str_radix(mode, 8).map_err(io::Error::other)?;
    fs::set_permissions(path, Permissions::from_mode(mode))?;
    chown(path, Some(LAB_USER), Some(LAB_USER))
}

fn read(path: &[u8], reply: &Reply) -> io::Result<()> {
    reply.relay(frames::STDOUT, File::open(&*String::from_utf8_lossy(path))?)
}

fn start(request: &[u8], reply: Reply, programs: Programs) {
    match program::start(request) {
        Ok(child) => {
            let (input, received) = channel();
            programs.lock().unwrap().insert(reply.id, Running { pid: child.id(), input: Some(input) });
            thread::spawn(move || {
                let status = program::attend(child, received, &reply);
                programs.lock().unwrap().remove(&reply.id);
                reply.exit(status);
            });
        }
        Err(error) => {
            reply.send(frames::STDERR, error.to_string().as_bytes());
            reply.exit(NOT_STARTED);
        }
    }
}

fn steer(Frame { kind, payload, .. }: Frame, running: &mut Running) {
    match (kind, &running.input) {
        // A program that has closed its input does not want any.
        (frames::INPUT, Some(input)) => drop(input.send(payload)),
        (frames::END_INPUT, _) => running.input = None,
        (frames::KILL, _) => program::kill_group(running.pid),
        _ => {}
    }
}

fn main() -> io::Result<()> {
    let path = std::env::args().nth(1).expect("usage: quicgap-agent PORT");
    let device = File::options().read(true).write(true).open(path)?;
    let mut requests = BufReader::new(device.try_clone()?);
    let port = Arc::new(Mutex::new(device));
    let programs = Programs::default();
    // What quicgap sends before the port is open would be lost, so it waits for this.
    Reply { port: port.clone(), id: 0 }.exit(0);
    loop {
        let frame = frames::receive(&mut requests)?;
        let reply = Reply { port: port.clone(), id: frame.id };
        match frame.kind {
            frames::START => start(&frame.payload, reply, programs.clone()),
            frames::READ => reply.conclude(read(&frame.payload, &reply)),
            frames::WRITE => reply.conclude(write(&frame.payload)),
            _ => {
                if let Some(running) = programs.lock().unwrap().get_mut(&frame.id) {
                    steer(frame, running);
                }
            }
        }
    }
}
