//! The transport to the ranks of other nodes: through this node's daemon.

use rankwire_device::limits::PIECE_BYTES;
use rankwire_device::{Header, Kind, Loans, Pool, Segment, Urgency};

use super::outlet::Outlet;
use crate::buffer::HeldBuffer;

/// A longer payload goes in a pool piece, which the socket reads in place.
pub(super) const INLINE_BYTES: usize = 16 << 10;

pub(super) struct Uplink {
    pub outlet: Outlet,
    pool: Pool,
    pub loans: Loans,
}

impl Uplink {
    pub fn new(segment: &Segment, local: usize) -> Self {
        let outlet = Outlet::new(segment.writer(local, segment.daemon()));
        Self { outlet, pool: segment.send_pool(local), loans: Loans::default() }
    }

    /// As the sender's [`Write`](crate::protocol::Sender::write_to), to a rank of `node`.
    pub fn write(
        &mut self,
        node: u32,
        record: Header,
        buffer: &HeldBuffer,
        at: usize,
    ) -> Option<Header> {
        if record.kind() != Some(Kind::Eager) {
            let len =
                if record.payload_len() > PIECE_BYTES { PIECE_BYTES as u64 } else { record.len };
            return self.write_whole(node, record.with_len(len), buffer, at);
        }
        let whole = (record.payload_len() <= PIECE_BYTES)
            .then(|| self.write_whole(node, record, buffer, at));
        whole.flatten().or_else(|| self.write_whole(node, record.in_parts(), buffer, at))
    }

    fn write_whole(
        &mut self,
        node: u32,
        mut record: Header,
        buffer: &HeldBuffer,
        at: usize,
    ) -> Option<Header> {
        let ring = &mut self.outlet.ring;
        if record.payload_len() > INLINE_BYTES {
            ring.reserve(0)?;
            match self.loans.take(node) {
                Some(piece) => {
                    buffer.copy_out(at, self.pool.piece(piece, record.payload_len()).ok()?);
                    record = record.with_piece(Some(piece));
                }
                // The pieces of this node's link come back as the link moves; those that other links hold may never.
                None if self.loans.held_for(node) > 0 || record.kind() == Some(Kind::Eager) => {
                    return None;
                }
                None => record.len = INLINE_BYTES as u64,
            }
        }
        buffer.copy_out(at, ring.reserve(record.inline_len())?);
        ring.commit(&record);
        ring.notify(Urgency::Routine);
        Some(record)
    }
}
