//! The connections being followed: gives each packet to its own, and keeps them within a memory budget.

use crate::connection::{Connection, Transport};
use crate::flight::Flight;
use crate::network::{BAD_HEADERS, Packet, Path, Skip};
use crate::quic::header::{self, Kind, LongHeader};
use crate::quic::{self, handshake};
use crate::report::Report;
use crate::routes::{Route, Routes};
use crate::side::Side;
use crate::tcp;
use crate::tcp::segment::{ACK, SYN, Segment};
use std::cmp::Reverse;
use std::collections::BTreeMap;

const NOT_QUIC: Skip = "UDP that is not QUIC version 1 or 2, or whose handshake is not in the capture";
const HTTPS_PORT: u16 = 443;

#[derive(Default)]
pub struct Table {
    pub context: quic::Context,
    pub report: Report,
    given_mss: Option<usize>,
    /// By the number of their first record.
    open: BTreeMap<u64, Connection>,
    routes: Routes,
}

impl Table {
    pub fn new(given_mss: Option<usize>) -> Self {
        Self { given_mss, ..Self::default() }
    }

    pub fn add(&mut self, packet: &Packet) -> Result<(), Skip> {
        let segment = packet.path.is_tcp.then(|| Segment::parse(packet).ok_or(BAD_HEADERS)).transpose()?;
        let route = match &segment {
            Some(segment) => self.route_tcp(packet.path, segment),
            None => self.route_quic(packet).ok_or(NOT_QUIC)?,
        };
        let connection = self.open.get_mut(&route.connection).ok_or(NOT_QUIC)?;
        connection.last_record = self.report.records;
        packet.time_ns.into_iter().for_each(|time_ns| connection.note_time(route.side, time_ns));
        match (&mut connection.transport, &segment) {
            (Transport::Tcp(tcp), Some(segment)) => tcp.add(segment, route.side, packet.time_ns),
            (Transport::Quic(quic), None) => quic.add(packet, route.side, &mut self.context),
            _ => {}
        }
        for (id, side) in self.context.new_ids.drain(..) {
            self.routes.add_id(id, Route { side, ..route });
        }
        Ok(())
    }

    fn transport(&self, route: Route) -> Option<&Transport> {
        self.open.get(&route.connection).map(|connection| &connection.transport)
    }

    fn route_tcp(&mut self, path: Path, segment: &Segment) -> Route {
        let known = self.routes.by_path(&path).filter(|&route| {
            matches!(self.transport(route), Some(Transport::Tcp(tcp)) if !tcp.is_replaced_by(segment, route.side))
        });
        known.unwrap_or_else(|| {
            let side = match (segment.has_any(SYN), segment.has_any(ACK)) {
                (true, false) => Side::Client,
                (true, true) => Side::Server,
                _ if path.from.port() < path.to.port() => Side::Server,
                _ => Side::Client,
            };
            self.start(Transport::Tcp(Box::new(tcp::Connection::new(self.given_mss))), path, side)
        })
    }

    /// The ID comes first, since connections may share a socket, and a client may change its address.
    fn route_quic(&mut self, packet: &Packet) -> Option<Route> {
        let (path, by_path) = (packet.path, self.routes.by_path(&packet.path));
        let Some(long) = LongHeader::parse(packet.bytes) else {
            let by_id = self.routes.by_short_header(packet.bytes).filter(|_| !header::is_long(packet.bytes));
            if let (Some(route), None) = (by_id, by_path) {
                self.routes.add_changed_path(path, route);
            }
            let looks_short = packet.bytes.first().is_some_and(|first| first & 0xc0 == 0x40);
            let is_https = path.from.port() == HTTPS_PORT || path.to.port() == HTTPS_PORT;
            return by_id.or(by_path).or_else(|| (looks_short && is_https).then(|| self.start_midway(path)));
        };
        // Addresses stay the same during a handshake, so the same ID elsewhere is another connection's.
        let by_id = self.routes.by_id(long.destination).filter(|route| {
            let known = self.open.get(&route.connection).map(|connection| connection.path);
            known == Some(if route.side == Side::Client { path } else { path.reversed() })
        });
        // After a Retry the server's new ID is known, unless it is too short to tell connections apart.
        let own = by_id.or(by_path.filter(|_| long.destination.len() < header::TELLING_ID_BYTES));
        let is_own = own.is_some_and(
            |route| matches!(self.transport(route), Some(Transport::Quic(quic)) if !quic.is_replayed_by(packet)),
        );
        if long.kind == Kind::Initial && !is_own && handshake::is_opening(&long, packet.bytes) {
            return Some(self.start(Transport::Quic(Box::default()), path, Side::Client));
        }
        Some(by_id.or(by_path).unwrap_or_else(|| self.start_midway(path)))
    }

    fn start_midway(&mut self, path: Path) -> Route {
        let side = if path.from.port() < path.to.port() { Side::Server } else { Side::Client };
        self.start(Transport::Quic(Box::default()), path, side)
    }

    fn start(&mut self, transport: Transport, path: Path, side: Side) -> Route {
        let route = Route { connection: self.report.records, side };
        let from_client = if side == Side::Client { path } else { path.reversed() };
        self.open.insert(route.connection, Connection::new(transport, from_client));
        self.routes.add_path(path, route);
        route
    }

    /// Forgets packets that wait for an ACK and then, if that is not enough, ends the longest idle connections.
    pub fn fit_into(&mut self, budget_bytes: usize) {
        let used =
            |open: &BTreeMap<u64, Connection>| open.values().map(Connection::memory_bytes).sum::<usize>();
        if used(&self.open) <= budget_bytes {
            return;
        }
        self.limit_packets_in_flight(budget_bytes / 2 / Flight::BYTES_PER_PACKET);
        let mut excess_bytes = used(&self.open).saturating_sub(budget_bytes / 4 * 3);
        let mut by_age: Vec<_> =
            self.open.iter().map(|(&key, connection)| (connection.last_record, key)).collect();
        by_age.sort_unstable();
        for (_, key) in by_age {
            if excess_bytes == 0 {
                break;
            }
            if let Some(connection) = self.open.remove(&key) {
                excess_bytes = excess_bytes.saturating_sub(connection.memory_bytes());
                self.report.add(key, &connection, &self.context.keys, true);
            }
        }
        self.routes.retain(|key| self.open.contains_key(&key));
    }

    /// The longest flights are cut first, so that short ones stay whole.
    fn limit_packets_in_flight(&mut self, total: usize) {
        let mut flights: Vec<_> = self.open.values_mut().flat_map(Connection::flights).collect();
        flights.sort_unstable_by_key(|flight| Reverse(flight.count()));
        let mut room = total;
        while let Some(flight) = flights.pop() {
            flight.keep_newest(room / (flights.len() + 1));
            room -= flight.count();
        }
    }

    pub fn finish(mut self) -> Report {
        for (key, connection) in self.open {
            self.report.add(key, &connection, &self.context.keys, false);
        }
        self.report
    }
}
