//! The transport to the ranks of other nodes: through this node's daemon.

use rankwire_device::limits::PIECE_BYTES;
use rankwire_device::{Header, Kind, PieceHolders, Pool, Segment, Urgency};

use super::outlet::Outlet;
use crate::protocol::Unsent;

/// A longer payload goes in a pool piece, which the socket reads in place.
pub(super) const INLINE_BYTES: usize = 32 << 10;

pub(super) struct Uplink {
    pub outlet: Outlet,
    pool: Pool,
    pub holders: PieceHolders,
}

impl Uplink {
    pub fn new(segment: &Segment, local: usize) -> Self {
        let outlet = Outlet::new(segment.writer(local, segment.daemon()));
        Self { outlet, pool: segment.send_pool(local), holders: PieceHolders::default() }
    }

    /// As the sender's `Write`, to a rank of `node`.
    pub fn write(&mut self, node: u32, mut record: Header, unsent: Unsent<'_>) -> Option<Header> {
        // A transfer that was cleared on a loan that has ended waits to be cleared again.
        if record.kind() == Some(Kind::Borrowed) {
            return None;
        }
        let (is_eager, fits) =
            (record.kind() == Some(Kind::Eager), record.payload_len() <= PIECE_BYTES);
        if is_eager {
            let whole = fits.then(|| self.write_one(node, record, unsent)).flatten();
            return whole.or_else(|| self.write_one(node, record.in_parts(), unsent));
        }
        record.len = if fits { record.len } else { PIECE_BYTES as u64 };
        self.write_one(node, record, unsent)
    }

    fn write_one(&mut self, node: u32, mut record: Header, unsent: Unsent<'_>) -> Option<Header> {
        let (ring, Unsent(buffer, at)) = (&mut self.outlet.ring, unsent);
        if record.payload_len() > INLINE_BYTES {
            ring.reserve(0)?;
            match self.holders.take(node) {
                Some(piece) => {
                    buffer.copy_out(at, self.pool.piece(piece, record.payload_len()).ok()?);
                    record = record.with_piece(Some(piece));
                }
                // The pieces of this node's link come back as the link moves; those that other links hold may never.
                None if self.holders.held_for(node) > 0 || record.kind() == Some(Kind::Eager) => {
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
