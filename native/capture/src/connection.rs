//! A connection of either transport, with its addresses and times.

use crate::figures::Findings;
use crate::flight::Flight;
use crate::keylog::KeyLog;
use crate::network::Path;
use crate::side::{Ends, Side};
use crate::{quic, tcp};

/// A shorter wait for the sender's first answer may be its own work, rather than distance.
const MIN_DISTANCE_NS: u64 = 5_000_000;

pub enum Transport {
    Tcp(Box<tcp::Connection>),
    Quic(Box<quic::Connection>),
}

pub struct Connection {
    pub transport: Transport,
    /// From the client to the server, as first seen.
    pub path: Path,
    /// The number of its latest record in the file.
    pub last_record: u64,
    span_ns: Option<(u64, u64)>,
    latest: Option<(Side, u64)>,
    /// How long after a packet of its peer each end first answered.
    first_answer_ns: Ends<Option<u64>>,
}

impl Connection {
    pub fn new(transport: Transport, path: Path) -> Self {
        Self {
            transport,
            path,
            last_record: 0,
            span_ns: None,
            latest: None,
            first_answer_ns: Ends::default(),
        }
    }

    pub fn note_time(&mut self, side: Side, now_ns: u64) {
        let (first, last) = self.span_ns.unwrap_or((now_ns, now_ns));
        self.span_ns = Some((first.min(now_ns), last.max(now_ns)));
        if let Some((_, then_ns)) = self.latest.filter(|&(latest, _)| latest != side) {
            self.first_answer_ns[side].get_or_insert(now_ns.saturating_sub(then_ns));
        }
        self.latest = Some((side, now_ns));
    }

    pub fn duration_ms(&self) -> f64 {
        self.span_ns.map_or(0.0, |(first, last)| (last - first) as f64 / 1e6)
    }

    pub fn findings(&self, keys: &KeyLog) -> Findings {
        let mut findings = match &self.transport {
            Transport::Tcp(tcp) => tcp.findings(),
            Transport::Quic(quic) => quic.findings(keys),
        };
        let waits = self.first_answer_ns[findings.sender].zip(findings.figures.packet_rtt_ns.min());
        if let Some((answer_ns, _)) =
            waits.filter(|&(answer, rtt)| answer > MIN_DISTANCE_NS && answer / 10 > rtt)
        {
            findings.notes.push(format!(
                "The sender's first answer took {:.0} ms, far longer than the shortest packet RTT. If the capture \
                 was not taken at the sender, the packet RTT leaves out the path between the two.",
                answer_ns as f64 / 1e6
            ));
        }
        findings
    }

    pub fn flights(&mut self) -> [&mut Flight; 2] {
        let traffic = match &mut self.transport {
            Transport::Tcp(tcp) => tcp.traffic(),
            Transport::Quic(quic) => quic.traffic(),
        };
        traffic.map(|traffic| &mut traffic.flight)
    }

    pub fn memory_bytes(&self) -> usize {
        2 * size_of::<Self>()
            + match &self.transport {
                Transport::Tcp(tcp) => tcp.memory_bytes(),
                Transport::Quic(quic) => quic.memory_bytes(),
            }
    }
}
