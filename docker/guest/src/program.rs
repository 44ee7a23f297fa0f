//! Runs one program, with its pipes carried over the serial port.

use crate::frames::{Reply, STDERR, STDOUT};
use std::io::{self, Write};
use std::os::unix::fs::chroot;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::Receiver;
use std::thread;

const SIGKILL: i32 = 9;

extern "C" {
    fn kill(pid: i32, signal: i32) -> i32;
    fn setgid(group: u32) -> i32;
    fn setuid(user: u32) -> i32;
}

pub fn kill_group(leader: u32) {
    // SAFETY: it takes no pointer.
    unsafe { kill(-(leader as i32), SIGKILL) };
}

/// The request's fields end in a zero byte each: the root, the user, the variables, an empty one, and the arguments.
pub fn start(request: &[u8]) -> io::Result<Child> {
    let text = std::str::from_utf8(request).map_err(io::Error::other)?;
    let mut fields = text.split_terminator('\0');
    let root = fields.next().unwrap_or_default().to_owned();
    let user: u32 = fields.next().unwrap_or_default().parse().map_err(io::Error::other)?;
    let variables: Vec<_> = fields.by_ref().map_while(|field| field.split_once('=')).collect();
    let mut command = Command::new(fields.next().unwrap_or_default());
    command.args(fields).env_clear().envs(variables).process_group(0);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    // SAFETY: these are bare system calls, and a path this short is converted on the stack.
    unsafe {
        command.pre_exec(move || {
            chroot(&root)?;
            std::env::set_current_dir("/")?;
            if setgid(user) != 0 || setuid(user) != 0 {
                return Err(io::Error::last_os_error());
            }
            Ok(())
        })
    };
    command.spawn()
}

/// Gives the status as a shell would, once all that the program started has ended and its output is sent.
pub fn attend(mut child: Child, input: Receiver<Vec<u8>>, reply: &Reply) -> i32 {
    let mut stdin = child.stdin.take().unwrap();
    let (stdout, stderr) = (child.stdout.take().unwrap(), child.stderr.take().unwrap());
    thread::spawn(move || input.iter().try_for_each(|bytes| stdin.write_all(&bytes)));
    thread::scope(|scope| {
        scope.spawn(|| reply.relay(STDOUT, stdout));
        scope.spawn(|| reply.relay(STDERR, stderr));
        let status = child.wait().expect("a child cannot be waited for");
        kill_group(child.id());
        status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or(SIGKILL))
    })
}
