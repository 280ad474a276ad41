//! A map by pattern that files neighbouring tags side by side.
//!
//! In a deep queue most of a look-up is the cache miss on its entry. Programs number their tags in runs, so entries
//! that are asked for one after the other can share their cache lines.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, Hash, Hasher};

use rustc_hash::FxBuildHasher;

use super::Pattern;

/// Longer runs would fill whole groups of the table's slots, and lengthen the search for a free one.
const TAGS_PER_RUN: u32 = 8;
/// The table takes a slot from the hash's low bits, and tells neighbouring slots apart by its top seven.
const NEXT_SLOT: u64 = 1 | 1 << 57;

pub type PatternMap<T> = HashMap<Pattern, T, BuildHasherDefault<Unmixed>>;

impl Hash for Pattern {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        let (run, offset) = (self.tag as u32 / TAGS_PER_RUN, self.tag as u32 % TAGS_PER_RUN);
        let start = FxBuildHasher.hash_one((self.context, self.source, run));
        state.write_u64(start.wrapping_add(u64::from(offset) * NEXT_SLOT));
    }
}

/// Passes on the hash that a pattern has computed for itself.
#[derive(Default)]
pub struct Unmixed(u64);

impl Hasher for Unmixed {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytemuck::pod_read_unaligned(bytes);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
