//! Finds the connection of a packet, by its addresses or by its QUIC connection ID.

use crate::network::Path;
use crate::quic::header::{MAX_ID_BYTES, TELLING_ID_BYTES};
use crate::side::Side;
use foldhash::HashMap;

/// Beyond this, new IDs and changes of address are not learnt.
const MAX_ROUTES: usize = 100_000;

#[derive(Clone, Copy, PartialEq)]
pub struct Route {
    pub connection: u64,
    /// The end that sends such packets.
    pub side: Side,
}

#[derive(Default)]
pub struct Routes {
    by_path: HashMap<Path, Route>,
    by_id: HashMap<Vec<u8>, Route>,
    /// A short header does not give the length of its ID, so each length in use is tried.
    is_id_length_used: [bool; MAX_ID_BYTES + 1],
}

impl Routes {
    pub fn by_path(&self, path: &Path) -> Option<Route> {
        self.by_path.get(path).copied()
    }

    pub fn by_id(&self, id: &[u8]) -> Option<Route> {
        self.by_id.get(id).copied()
    }

    pub fn by_short_header(&self, packet: &[u8]) -> Option<Route> {
        let mut lengths = (0..=MAX_ID_BYTES).rev().filter(|&length| self.is_id_length_used[length]);
        lengths.find_map(|length| self.by_id(packet.get(1..=length)?))
    }

    pub fn add_path(&mut self, path: Path, route: Route) {
        self.by_path.insert(path.reversed(), Route { side: route.side.peer(), ..route });
        self.by_path.insert(path, route);
    }

    pub fn add_changed_path(&mut self, path: Path, route: Route) {
        if self.by_path.len() < MAX_ROUTES {
            self.add_path(path, route);
        }
    }

    pub fn add_id(&mut self, id: Vec<u8>, route: Route) {
        if (TELLING_ID_BYTES..=MAX_ID_BYTES).contains(&id.len()) && self.by_id.len() < MAX_ROUTES {
            self.is_id_length_used[id.len()] = true;
            self.by_id.insert(id, route);
        }
    }

    pub fn retain(&mut self, is_open: impl Fn(u64) -> bool) {
        self.by_path.retain(|_, route| is_open(route.connection));
        self.by_id.retain(|_, route| is_open(route.connection));
    }
}
