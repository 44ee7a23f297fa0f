//! Changes the token bucket that `tc` put on a device. Going through `tc` could not tell when it was done.

use crate::netlink::{self, attribute, checked};
use crate::plan::{Bucket, Port};
use std::ffi::CString;
use std::io;
use std::net::Ipv4Addr;
use std::os::fd::{AsRawFd, OwnedFd};

// From linux/pkt_sched.h.
const TCA_TBF_PARMS: u16 = 1;
const TCA_TBF_RATE64: u16 = 4;
const TCA_TBF_PRATE64: u16 = 5;
const TCA_TBF_BURST: u16 = 6;
const TCA_TBF_PBURST: u16 = 7;
const TC_LINKLAYER_ETHERNET: u8 = 1;
const TC_H_ROOT: u32 = u32::MAX;
/// Never reached: the second bucket is there for its size alone, beyond which a train is cut up.
const PEAK_BYTES_PER_S: u64 = 125_000_000_000;

/// An echo request of the size of the harness's own, which its packet counts leave out.
const PING: [u8; 24] = [8, 0, 0xf7, 0xff, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
/// A queue that was told to wait longer than this for its next packet has to be woken.
const LONGEST_WAIT_S: f64 = 0.003;

pub struct Shaper {
    routing: OwnedFd,
    icmp: OwnedFd,
    device: u32,
    peer: Ipv4Addr,
    current: Option<Bucket>,
}

fn rate_spec(bytes_per_s: u64) -> Vec<u8> {
    let clamped = u32::try_from(bytes_per_s).unwrap_or(u32::MAX);
    [&[0, TC_LINKLAYER_ETHERNET, 0, 0, 0, 0, 0, 0][..], &clamped.to_ne_bytes()].concat()
}

impl Shaper {
    pub fn open(port: &Port, current: Option<Bucket>) -> io::Result<Self> {
        let name = CString::new(port.device.as_str())?;
        Ok(Self {
            routing: netlink::open_socket(libc::AF_NETLINK, libc::NETLINK_ROUTE)?,
            icmp: netlink::open_socket(libc::AF_INET, libc::IPPROTO_ICMP)?,
            // SAFETY: the name ends in a zero.
            device: unsafe { libc::if_nametoindex(name.as_ptr()) },
            peer: port.peer,
            current,
        })
    }

    pub fn change(&mut self, bucket: Bucket) -> io::Result<()> {
        // Every change refills the bucket, so none is made for nothing.
        let Some(before) = self.current.replace(bucket).filter(|&before| before != bucket) else {
            return Ok(());
        };
        let parameters = [
            &rate_spec(bucket.bytes_per_s)[..],
            &rate_spec(PEAK_BYTES_PER_S),
            &bucket.queue_bytes.to_ne_bytes(),
            &[0; 8],
        ];
        let options = [
            attribute(TCA_TBF_PARMS, &parameters.concat()),
            attribute(TCA_TBF_RATE64, &bucket.bytes_per_s.to_ne_bytes()),
            attribute(TCA_TBF_PRATE64, &PEAK_BYTES_PER_S.to_ne_bytes()),
            attribute(TCA_TBF_BURST, &bucket.burst_bytes.to_ne_bytes()),
            attribute(TCA_TBF_PBURST, &bucket.largest_bytes.to_ne_bytes()),
        ];
        let qdisc = [0, self.device, 0, TC_H_ROOT, 0].map(u32::to_ne_bytes).concat();
        let body =
            [qdisc, attribute(libc::TCA_KIND, b"tbf\0"), attribute(libc::TCA_OPTIONS, &options.concat())];
        netlink::request(&self.routing, libc::RTM_NEWQDISC, &body.concat())?;

        let wait_s = f64::from(before.largest_bytes.min(before.burst_bytes)) / before.bytes_per_s as f64;
        if wait_s > LONGEST_WAIT_S && bucket.bytes_per_s > before.bytes_per_s {
            self.wake();
        }
        Ok(())
    }

    /// A change leaves the queue asleep until the time that it had worked out; a new packet wakes it.
    fn wake(&self) {
        let address = libc::sockaddr_in {
            sin_family: libc::AF_INET as u16,
            sin_port: 0,
            sin_addr: libc::in_addr { s_addr: self.peer.to_bits().to_be() },
            sin_zero: [0; 8],
        };
        let (socket, length) = (self.icmp.as_raw_fd(), size_of_val(&address) as u32);
        // SAFETY: both pointers are to live values of the stated sizes.
        let sent = unsafe {
            libc::sendto(
                socket,
                PING.as_ptr().cast(),
                PING.len(),
                libc::MSG_DONTWAIT,
                (&raw const address).cast(),
                length,
            )
        };
        // A full queue refuses the packet, and is woken all the same.
        drop(checked(sent));
    }
}
