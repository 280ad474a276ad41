//! The check of `--strict` that a call does not write to memory which it also reads.

use std::iter::repeat;
use std::ops::Range;

use rankwire_engine::Region;

use crate::environment;
use crate::error::{Result, ensure};

/// Only this much of a buffer with gaps is examined, which bounds the check's memory.
const EXAMINED_BYTES: usize = 4 << 10;

/// [`refuse`] for two buffers, if the job is strict.
#[inline]
pub fn check(source: &Region, target: &Region) -> Result {
    if environment::running().world.is_strict() { refuse([source], [target]) } else { Ok(()) }
}

/// Buffers whose items interleave are accepted, as the standard demands.
#[cold]
pub fn refuse<'a>(
    sources: impl IntoIterator<Item = &'a Region>,
    targets: impl IntoIterator<Item = &'a Region>,
) -> Result {
    let mut blocks: Vec<(Range<usize>, usize)> = Vec::new();
    let sources = sources.into_iter().zip(repeat(0));
    for (region, side) in sources.chain(targets.into_iter().zip(repeat(1))) {
        let limit = if region.as_contiguous().is_some() { usize::MAX } else { EXAMINED_BYTES };
        let examined = region.slice(0, region.len().min(limit));
        examined.for_each_block(|addresses| blocks.push((addresses, side)));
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
