//! Whether a collective transfer pools its data, and in which domains. Every rank decides alike.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::buffer::Footprint;
use crate::file::nfs::LARGEST_PAGE_BYTES;
use crate::file::shared::{FileTransfer, OpenFile};

/// The memory that one entry of a footprint's tree takes while an aggregator decodes it.
const BYTES_PER_ENTRY: usize = 96;

/// What a rank tells the others about the data that it brings to the pool.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Extent {
    start: isize,
    end: isize,
    pub bytes: usize,
    blocks: usize,
    entries: usize,
}

impl Extent {
    /// Blocks that overlap or go backwards cannot be cut up by domain, so their rank moves them itself.
    pub fn of(footprint: &Footprint) -> Self {
        if !footprint.is_ascending() {
            return Self::default();
        }
        let (Range { start, end }, bytes) = (footprint.span(), footprint.size());
        let (blocks, entries) = (footprint.block_count(), footprint.entry_count());
        Self { start, end, bytes, blocks, entries }
    }
}

pub(super) struct Domains<'a> {
    /// From the lowest byte that any rank touches to just past the highest.
    pub span: Range<isize>,
    /// The ranks bring enough bytes to fill the span.
    pub is_gapless: bool,
    /// Domains begin at multiples of this in the file, where its pages and stripes begin.
    domain_bytes: usize,
    aggregators: &'a [usize],
}

impl<'a> Domains<'a> {
    /// `None` if every rank does as well by going straight to the file.
    pub fn new(extents: &[Extent], file: &'a OpenFile, transfer: &FileTransfer) -> Option<Self> {
        let (hints, candidates) = (transfer.hints, &file.ranks.candidates);
        let mut extents: Vec<Extent> =
            extents.iter().copied().filter(|extent| extent.bytes > 0).collect();
        extents.sort_unstable_by_key(|extent| extent.start);
        let interleave = extents.windows(2).any(|pair| pair[1].start < pair[0].end);
        let are_large = extents.iter().all(|extent| {
            extent.blocks == 1 || extent.bytes / extent.blocks >= hints.bounce_bytes()
        });
        if !hints.pooling(transfer.direction).decide(interleave && !are_large) {
            return None;
        }
        let span = extents.first()?.start..extents.iter().map(|extent| extent.end).max()?;
        let bytes = extents.iter().fold(0, |sum: usize, extent| sum.saturating_add(extent.bytes));

        // A byte of domain costs its place in the buffer, a copy that arrives early, a bit of coverage,
        // and its share of the description of an irregular view.
        let description =
            |extent: &Extent| extent.entries.saturating_mul(BYTES_PER_ENTRY) / extent.bytes;
        let affordable = hints.buffer_bytes / (3 + extents.iter().map(description).max()?);
        let mut domain_bytes = hints.domain_bytes.min(1 << affordable.max(1).ilog2());
        if file.involves_nfs {
            // A client may read a page from the server before it writes a part of it.
            domain_bytes = (domain_bytes / LARGEST_PAGE_BYTES).max(1) * LARGEST_PAGE_BYTES;
        }
        Some(Self {
            is_gapless: bytes >= span.len(),
            span,
            domain_bytes,
            aggregators: &candidates[..hints.aggregators.min(candidates.len())],
        })
    }

    /// The size of the largest domain.
    pub fn buffer_bytes(&self) -> usize {
        self.domain_bytes.min(self.span.len())
    }

    /// The round and the aggregator of the domain that holds this byte, and where that domain ends.
    pub fn domain_holding(&self, offset: isize) -> (usize, usize, isize) {
        let domain = offset as usize / self.domain_bytes - self.first_domain();
        let (round, turn) = (domain / self.aggregators.len(), domain % self.aggregators.len());
        (round, self.aggregators[turn], self.domain(domain).end)
    }

    /// The bytes that `rank` is responsible for in `round`.
    pub fn domain_of(&self, rank: usize, round: usize) -> Range<isize> {
        let turn = self.aggregators.iter().position(|&aggregator| aggregator == rank);
        turn.map_or(0..0, |turn| self.domain(round * self.aggregators.len() + turn))
    }

    fn first_domain(&self) -> usize {
        self.span.start as usize / self.domain_bytes
    }

    fn domain(&self, index: usize) -> Range<isize> {
        let edge = |index: usize| {
            let offset = (self.first_domain() + index).saturating_mul(self.domain_bytes);
            offset.clamp(self.span.start as usize, self.span.end as usize) as isize
        };
        edge(index)..edge(index + 1)
    }
}
