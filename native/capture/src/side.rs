//! The two ends of a connection.

use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Side {
    Client,
    Server,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Client, Self::Server];

    pub fn peer(self) -> Self {
        match self {
            Self::Client => Self::Server,
            Self::Server => Self::Client,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Client => "client",
            Self::Server => "server",
        }
    }
}

/// One value for each end.
#[derive(Default)]
pub struct Ends<T>(pub [T; 2]);

impl<T> Ends<T> {
    /// That end's value, and its peer's.
    pub fn with_peer(&mut self, side: Side) -> (&mut T, &mut T) {
        let [client, server] = &mut self.0;
        if side == Side::Client { (client, server) } else { (server, client) }
    }

    /// The server, if they are equal.
    pub fn larger(&self, size: impl Fn(&T) -> u64) -> Side {
        if size(&self[Side::Client]) > size(&self[Side::Server]) { Side::Client } else { Side::Server }
    }
}

impl<T> Index<Side> for Ends<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self.0[side as usize]
    }
}

impl<T> IndexMut<Side> for Ends<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self.0[side as usize]
    }
}
