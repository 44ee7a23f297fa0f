//! NFQUEUE: the kernel keeps each packet, tells its number, and waits for a verdict. No payload is copied.

use crate::line::Verdict;
use crate::netlink::{self, attribute};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};

const BATCH: usize = 64;
const MESSAGE_BYTES: usize = 256;
/// One send may not be larger than the socket's buffer.
const VERDICTS_PER_SEND: usize = 1024;

fn kind(message: i32) -> u16 {
    (libc::NFNL_SUBSYS_QUEUE << 8 | message) as u16
}

fn body(queue: usize, attributes: &[u8]) -> Vec<u8> {
    [&[0, 0][..], &(queue as u16).to_be_bytes(), attributes].concat()
}

/// A packet's queue and number. The kernel always puts the header that has the number first.
fn parse_packet(body: &[u8]) -> Option<(usize, u32)> {
    let queue = u16::from_be_bytes(*body.get(2..)?.first_chunk()?);
    Some((queue.into(), u32::from_be_bytes(*body.get(8..)?.first_chunk()?)))
}

pub struct Queues {
    socket: OwnedFd,
    buffers: Vec<[u8; MESSAGE_BYTES]>,
}

impl Queues {
    pub fn open() -> io::Result<Self> {
        let socket = netlink::open_socket(libc::AF_NETLINK, libc::NETLINK_NETFILTER)?;
        // Room for a whole window that arrives at once. Only root may exceed `rmem_max`.
        netlink::set_option(&socket, libc::SOL_SOCKET, libc::SO_RCVBUFFORCE, 64 << 20)
            .or_else(|_| netlink::set_option(&socket, libc::SOL_SOCKET, libc::SO_RCVBUF, 64 << 20))?;
        // An overflow shows as a gap in the packets' numbers.
        netlink::set_option(&socket, libc::SOL_NETLINK, libc::NETLINK_NO_ENOBUFS, 1)?;
        Ok(Self { socket, buffers: vec![[0; MESSAGE_BYTES]; BATCH] })
    }

    pub fn bind(&self, queue: usize) -> io::Result<()> {
        let attributes = [
            attribute(libc::NFQA_CFG_CMD as u16, &[libc::NFQNL_CFG_CMD_BIND as u8, 0, 0, 0]),
            attribute(libc::NFQA_CFG_PARAMS as u16, &[0, 0, 0, 0, libc::NFQNL_COPY_META as u8]),
            attribute(libc::NFQA_CFG_QUEUE_MAXLEN as u16, &u32::MAX.to_be_bytes()),
        ];
        netlink::request(&self.socket, kind(libc::NFQNL_MSG_CONFIG), &body(queue, &attributes.concat()))
    }

    /// Whether a train of packets comes as one. It does not wait for the answer, which packets may precede.
    pub fn take_trains(&self, queue: usize, whole: bool) -> io::Result<()> {
        let flags = if whole { libc::NFQA_CFG_F_GSO } else { 0 };
        let attributes = [
            attribute(libc::NFQA_CFG_MASK as u16, &libc::NFQA_CFG_F_GSO.to_be_bytes()),
            attribute(libc::NFQA_CFG_FLAGS as u16, &flags.to_be_bytes()),
        ];
        let config = netlink::message(kind(libc::NFQNL_MSG_CONFIG), 0, &body(queue, &attributes.concat()));
        netlink::send(&self.socket, &config)
    }

    pub fn descriptor(&self) -> RawFd {
        self.socket.as_raw_fd()
    }

    /// The queue and number of every packet that has arrived. It does not wait.
    pub fn arrivals(&mut self) -> io::Result<Vec<(usize, u32)>> {
        let mut packets = Vec::new();
        loop {
            let mut vectors: [libc::iovec; BATCH] = std::array::from_fn(|index| libc::iovec {
                iov_base: self.buffers[index].as_mut_ptr().cast(),
                iov_len: MESSAGE_BYTES,
            });
            // SAFETY: all zeros is a valid header.
            let mut headers: [libc::mmsghdr; BATCH] = unsafe { std::mem::zeroed() };
            for (header, vector) in headers.iter_mut().zip(&mut vectors) {
                (header.msg_hdr.msg_iov, header.msg_hdr.msg_iovlen) = (vector, 1);
            }
            // SAFETY: each header points to one vector, and each vector to one buffer, all of which are live.
            let received = unsafe {
                libc::recvmmsg(
                    self.descriptor(),
                    headers.as_mut_ptr(),
                    BATCH as u32,
                    libc::MSG_DONTWAIT,
                    std::ptr::null_mut(),
                )
            };
            let count = match netlink::checked(received) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => 0,
                result => result? as usize,
            };
            for (found, body) in self.buffers[..count].iter().filter_map(|buffer| netlink::parse(buffer)) {
                // A verdict may name a packet that was missed, and is counted as that.
                netlink::refusal(found, body)
                    .or_else(|error| (error.kind() == io::ErrorKind::NotFound).then_some(()).ok_or(error))?;
                packets.extend(parse_packet(body).filter(|_| found == kind(libc::NFQNL_MSG_PACKET)));
            }
            if count < BATCH {
                return Ok(packets);
            }
        }
    }

    pub fn decide(&self, queue: usize, verdicts: &[Verdict]) -> io::Result<()> {
        let encode = |verdict: &Verdict| {
            let (message, decision, id) = match *verdict {
                Verdict::AcceptUpTo(id) => (libc::NFQNL_MSG_VERDICT_BATCH, libc::NF_ACCEPT, id),
                Verdict::Accept(id) => (libc::NFQNL_MSG_VERDICT, libc::NF_ACCEPT, id),
                Verdict::Drop(id) => (libc::NFQNL_MSG_VERDICT, libc::NF_DROP, id),
                Verdict::Requeue(id, to) => {
                    (libc::NFQNL_MSG_VERDICT, libc::NF_QUEUE | i32::from(to) << 16, id)
                }
            };
            let header = [decision.to_be_bytes(), id.to_be_bytes()].concat();
            netlink::message(
                kind(message),
                0,
                &body(queue, &attribute(libc::NFQA_VERDICT_HDR as u16, &header)),
            )
        };
        verdicts.chunks(VERDICTS_PER_SEND).try_for_each(|some| {
            netlink::send(&self.socket, &some.iter().flat_map(encode).collect::<Vec<u8>>())
        })
    }
}
