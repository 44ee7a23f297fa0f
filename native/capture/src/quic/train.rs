//! Finds where a 1-RTT packet ends. It has no length field, and with GSO or GRO one captured
//! datagram holds a train of packets whose size is not recorded.

use super::header::{self, LongHeader};

/// A first byte, and room for the sample of header protection.
pub const MIN_PACKET_BYTES: usize = 21;
/// A longer datagram that cannot be split may be a train.
pub const ETHERNET_PAYLOAD_BYTES: usize = 1472;
const JUMBO_FRAME_BYTES: usize = 9216;
/// Firefox's IDs are this short. They turn up by chance in one packet of ten thousand.
pub const SPLITTING_ID_BYTES: usize = 3;

#[derive(Default)]
pub struct Splitter {
    /// The size of the last packet that another followed.
    size: Option<usize>,
    failures_in_a_row: u64,
}

impl Splitter {
    /// The first length that `open` accepts, and what it returned. The likeliest are tried first.
    pub fn find<T>(
        &mut self,
        rest: &[u8],
        id_bytes: usize,
        mut open: impl FnMut(&[u8]) -> Option<T>,
    ) -> Option<(usize, T)> {
        // With a wrong key every search fails, so they are made ever more rarely.
        let may_search = self.failures_in_a_row < 8 || self.failures_in_a_row.is_power_of_two();
        let longest = if id_bytes == 0 { JUMBO_FRAME_BYTES.min(rest.len()) } else { rest.len() };
        let search = may_search.then(|| (1200..=1500).chain(MIN_PACKET_BYTES..1200).chain(1501..longest));
        let found = (self.size.into_iter().chain([rest.len()]).chain(search.into_iter().flatten()))
            .filter(|&length| length == rest.len() || is_boundary(rest, length, id_bytes))
            .find_map(|length| Some((length, open(&rest[..length])?)));
        self.failures_in_a_row = if found.is_some() { 0 } else { self.failures_in_a_row + 1 };
        if let Some((length, _)) = found.as_ref().filter(|(length, _)| *length < rest.len()) {
            self.size = Some(*length);
        }
        found
    }

    /// The length of a packet that cannot be decrypted, if another follows that shows it.
    pub fn find_by_id(&mut self, rest: &[u8], id_bytes: usize) -> Option<usize> {
        if id_bytes < SPLITTING_ID_BYTES {
            return None;
        }
        let mut lengths = self.size.into_iter().chain(MIN_PACKET_BYTES..rest.len());
        // The remembered size may be a multiple of this train's, unless it is a full packet's.
        let length = lengths.find(|&length| repeats_id(rest, length, id_bytes))?;
        self.size = (1200..=1500).contains(&length).then_some(length);
        Some(length)
    }
}

fn is_boundary(rest: &[u8], length: usize, id_bytes: usize) -> bool {
    repeats_id(rest, length, id_bytes) || rest.get(length..).and_then(LongHeader::parse).is_some()
}

fn repeats_id(rest: &[u8], length: usize, id_bytes: usize) -> bool {
    let next = rest.get(length..length + MIN_PACKET_BYTES + id_bytes);
    next.is_some_and(|next| next[1..=id_bytes].iter().eq(&rest[1..=id_bytes]) && !header::is_long(next))
}
