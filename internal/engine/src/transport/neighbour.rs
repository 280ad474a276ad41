//! The transport to a rank of the same node: straight into its ring.

use rankwire_device::{Header, Kind, RingWriter};

use super::copy_tuner::{CopyTuner, TUNED_BYTES};
use super::outlet::Outlet;
use crate::protocol::Unsent;

/// A longer message goes in parts, so that both sides copy at once.
const WHOLE_BYTES: usize = 8 << 10;
const MAX_PART_BYTES: usize = 32 << 10;

pub(super) struct Neighbour {
    pub outlet: Outlet,
    /// The longest eager message that goes in one record.
    pub whole_bytes: usize,
    copy_tuner: CopyTuner,
}

impl Neighbour {
    pub fn new(ring: RingWriter) -> Self {
        let whole_bytes = ring.max_inline().min(WHOLE_BYTES);
        Self { outlet: Outlet::new(ring), whole_bytes, copy_tuner: CopyTuner::default() }
    }

    /// As the sender's `Write`.
    pub fn write(&mut self, mut record: Header, unsent: Unsent<'_>) -> Option<Header> {
        let (ring, Unsent(buffer, at)) = (&mut self.outlet.ring, unsent);
        let (kind, len) = (record.kind()?, record.payload_len());
        if kind != Kind::Eager && len > 0 {
            // A part is a multiple of 64 bytes, which a receive that reduces its data relies on.
            let eighth = (buffer.len() / 8).clamp(1, MAX_PART_BYTES);
            let part = eighth.next_multiple_of(WHOLE_BYTES / 2).min(ring.max_inline());
            record.len = len.min(part) as u64;
        } else if kind == Kind::Eager && (len > self.whole_bytes || ring.reserve(len).is_none()) {
            record = record.in_parts();
        }
        let place = ring.reserve(record.payload_len())?;
        if kind != Kind::Eager && place.len() >= TUNED_BYTES {
            self.copy_tuner.copy_out(buffer, at, place);
        } else {
            buffer.copy_out(at, place);
        }
        ring.commit(&record);
        ring.notify(kind.urgency());
        Some(record)
    }
}
