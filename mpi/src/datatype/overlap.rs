//! The check of `--strict` that a call does not write to memory which it also reads.

use std::ops::Range;
use std::slice;

use rankwire::raw::Region;

use crate::environment;
use crate::error::{Result, ensure};

/// Only this much of a buffer with gaps is examined, which bounds the check's memory.
const EXAMINED_BYTES: usize = 4 << 10;

/// [`refuse`] for two buffers, if the job is strict.
#[inline]
pub fn check(source: &Region, target: &Region) -> Result {
    if !environment::running().world.is_strict() {
        return Ok(());
    }
    refuse(slice::from_ref(source), slice::from_ref(target))
}

/// Buffers whose items interleave are accepted, as the standard demands.
#[cold]
pub fn refuse(sources: &[Region], targets: &[Region]) -> Result {
    let mut blocks: Vec<(Range<usize>, usize)> = Vec::new();
    for (side, regions) in [sources, targets].into_iter().enumerate() {
        for region in regions {
            let limit = if region.as_contiguous().is_some() { usize::MAX } else { EXAMINED_BYTES };
            let examined = region.slice(0, region.len().min(limit));
            examined.for_each_block(|addresses| blocks.push((addresses, side)));
        }
    }
    blocks.sort_unstable_by_key(|(addresses, _)| addresses.start);
    let mut ends = [0; 2];
    for (Range { start, end }, side) in blocks {
        ensure!(
            start >= ends[1 - side],
            Buffer,
            "the call reads and writes the memory at {start:#x} through two buffers, which --strict refuses"
        );
        ends[side] = ends[side].max(end);
    }
    Ok(())
}
