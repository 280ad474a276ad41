//! The transport to a rank of the same node: straight into its ring, or into a piece that the two share.

use rankwire_device::{Header, Kind, PairPool, RingWriter, Skew};
use rankwire_sys::processor::favours_string_copies;

use super::copy_tuner::CopyTuner;
use super::outlet::Outlet;
use crate::protocol::Unsent;

/// Parts are multiples of this, and so of 64 bytes, which a receive that reduces its data relies on.
const PART_UNIT_BYTES: usize = 4 << 10;

/// How messages are cut into parts, so that both sides copy at once.
#[derive(Clone, Copy)]
struct Cutting {
    /// A message up to this long is not cut.
    whole_bytes: usize,
    parts: usize,
    /// The reader is idle while the first part is written, so parts start no longer than this, and double.
    first_part_bytes: usize,
    max_part_bytes: usize,
}

impl Cutting {
    const FINE: Self = Self {
        whole_bytes: 8 << 10,
        parts: 8,
        first_part_bytes: 32 << 10,
        max_part_bytes: 32 << 10,
    };
    /// A string copy is quick but slow to start, so it gains from fewer parts.
    const COARSE: Self = Self {
        whole_bytes: 16 << 10,
        parts: 4,
        first_part_bytes: 16 << 10,
        max_part_bytes: 60 << 10,
    };

    /// A piece of the pair's pool is filled in less time than the reader takes to fetch one more record.
    const HALVES: Self = Self { parts: 2, ..Self::FINE };
    const QUARTERS: Self = Self { parts: 4, ..Self::FINE };

    /// The length of the part that starts `at` bytes into a message.
    fn part_bytes(self, message_bytes: usize, at: usize) -> usize {
        let longest = at.clamp(self.first_part_bytes, self.max_part_bytes);
        (message_bytes / self.parts).clamp(1, longest).next_multiple_of(PART_UNIT_BYTES)
    }
}

pub(super) struct Neighbour {
    pub outlet: Outlet,
    /// The longest eager message that goes in one record.
    pub whole_bytes: usize,
    pub pool: PairPool,
    fills_pool: bool,
    cutting: &'static Cutting,
    /// Packing is slow on any processor, so scattered data is cut more finely.
    scattered_cutting: &'static Cutting,
    copy_tuner: CopyTuner,
}

impl Neighbour {
    pub fn new(ring: RingWriter, pool: PairPool, fills_pool: bool) -> Self {
        let (cutting, scattered_cutting) = if fills_pool {
            (&Cutting::HALVES, &Cutting::QUARTERS)
        } else if favours_string_copies() {
            (&Cutting::COARSE, &Cutting::FINE)
        } else {
            (&Cutting::FINE, &Cutting::FINE)
        };
        let whole_bytes = ring.max_inline().min(cutting.whole_bytes);
        let (outlet, copy_tuner) = (Outlet::new(ring), CopyTuner::default());
        Self { outlet, whole_bytes, pool, fills_pool, cutting, scattered_cutting, copy_tuner }
    }

    /// As the sender's `Write`.
    pub fn write(&mut self, mut record: Header, unsent: Unsent<'_>) -> Option<Header> {
        let (ring, Unsent(buffer, at)) = (&mut self.outlet.ring, unsent);
        let (kind, len) = (record.kind()?, record.payload_len());
        if kind != Kind::Eager && len > 0 {
            let cutting = if buffer.is_plain() { self.cutting } else { self.scattered_cutting };
            record.len =
                len.min(cutting.part_bytes(buffer.len(), at)).min(ring.max_skewed_inline()) as u64;
            let len = record.payload_len();
            if self.fills_pool && len >= PART_UNIT_BYTES && self.pool.has_room(len) {
                ring.reserve(0)?;
                let (piece, place) = self.pool.take(len);
                buffer.copy_out(at, place);
                ring.commit(&record.with_piece(Some(piece)));
                ring.notify(record.urgency());
                return Some(record);
            }
        } else if kind == Kind::Eager && (len > self.whole_bytes || ring.reserve(len).is_none()) {
            record = record.in_parts();
        }
        let source = buffer.span(at, 0).filter(|_| kind != Kind::Eager && len > 0);
        let skew = source.map_or(Skew::default(), |source| Skew::matching(source.as_ptr().addr()));
        let place = ring.reserve_skewed(skew, record.payload_len())?;
        if kind != Kind::Eager {
            self.copy_tuner.copy_out(buffer, at, place);
        } else {
            buffer.copy_out(at, place);
        }
        let stays_clean = source.is_some()
            && self.copy_tuner.keeps_past_cache(ring.capacity(), record.payload_len());
        ring.commit_skewed(skew, stays_clean, &record);
        ring.notify(record.urgency());
        Some(record)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_parts_in_kib(cutting: Cutting, message_bytes: usize) -> [usize; 5] {
        let mut at = 0;
        std::array::from_fn(|_| {
            let part = cutting.part_bytes(message_bytes, at);
            assert!(part.is_multiple_of(64));
            at += part;
            part >> 10
        })
    }

    #[test]
    fn parts_grow_to_a_share_of_the_message_or_to_their_limit() {
        assert_eq!(first_parts_in_kib(Cutting::COARSE, 1 << 20), [16, 16, 32, 60, 60]);
        assert_eq!(first_parts_in_kib(Cutting::COARSE, 100_001), [16, 16, 28, 28, 28]);
        assert_eq!(first_parts_in_kib(Cutting::FINE, 1 << 20), [32; 5]);
        assert_eq!(first_parts_in_kib(Cutting::FINE, 20_001), [4; 5]);
    }
}
