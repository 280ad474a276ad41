//! A finite list of blocks at fixed displacements, kept in its simplest form. Every `None` is an overflow.

use std::ops::Range;
use std::sync::Arc;

use super::copy::Mover;
use super::tree::{BlockTree, List, Part, Repeat, Summary};

/// Past this depth, a list absorbs a list that makes up most of it. Every deeper level then at least
/// halves the size, which bounds the recursion however the user nests layouts.
const FREE_DEPTH: u32 = 16;

/// The blocks of a layout without its bounds, or the bytes of a file that one access touches.
///
/// Its size, both ends of its span and the distance between them all fit an `isize`.
#[derive(Clone)]
pub(crate) struct Footprint {
    /// The displacement of the first packed byte.
    pub(super) start: isize,
    pub(super) tree: BlockTree,
}

impl Footprint {
    pub const EMPTY: Self = Self { start: 0, tree: BlockTree::Run(0) };

    /// One block, whose end must not overflow.
    #[inline]
    pub fn run(start: isize, len: usize) -> Self {
        Self { start, tree: BlockTree::Run(len) }
    }

    #[inline]
    pub fn checked_run(start: isize, len: usize) -> Option<Self> {
        start.checked_add(len.try_into().ok()?).map(|_| Self::run(start, len))
    }

    pub(super) fn placed(start: isize, tree: BlockTree) -> Option<Self> {
        let Summary { size, low, high, .. } = tree.summary();
        if size == 0 {
            return Some(Self::EMPTY);
        }
        isize::try_from(size).ok()?;
        start.checked_add(high)?.checked_sub(start.checked_add(low)?)?;
        Some(Self { start, tree })
    }

    pub fn shifted(self, by: isize) -> Option<Self> {
        Self::placed(self.start.checked_add(by)?, self.tree)
    }

    pub(super) fn repeated(&self, count: usize, stride: isize) -> Option<Self> {
        let item = self.tree.summary();
        let size = item.size.checked_mul(count)?;
        if size == 0 {
            return Some(Self::EMPTY);
        }
        match &self.tree {
            _ if count == 1 => return Some(self.clone()),
            &BlockTree::Run(len) if stride == len as isize => {
                return Self::placed(self.start, BlockTree::Run(size));
            }
            BlockTree::Repeat(inner)
                if inner.stride.checked_mul(inner.count as isize) == Some(stride) =>
            {
                let item = Self { start: self.start, tree: inner.item.clone() };
                return item.repeated(count * inner.count, inner.stride);
            }
            _ => {}
        }
        let last = isize::try_from(count - 1).ok()?.checked_mul(stride)?;
        let summary = Summary {
            size,
            low: item.low.checked_add(last.min(0))?,
            high: item.high.checked_add(last.max(0))?,
            blocks: item.blocks * count,
            entries: item.entries,
            depth: item.depth + 1,
            ascending: item.ascending && stride >= item.high,
        };
        let repeat = Repeat { summary, count, stride, item: self.tree.clone() };
        Self::placed(self.start, BlockTree::Repeat(Arc::new(repeat)))
    }

    /// The pieces one after another in packed order.
    pub(super) fn joined(mut pieces: Vec<Self>) -> Option<Self> {
        pieces.retain(|piece| piece.size() > 0);
        let size = pieces.iter().map(Self::size).try_fold(0, usize::checked_add)?;
        isize::try_from(size).ok()?;
        let Some(&Self { start, .. }) = pieces.first() else { return Some(Self::EMPTY) };
        let mut parts = Vec::with_capacity(pieces.len());
        for piece in pieces {
            let displacement = piece.start.checked_sub(start)?;
            match &piece.tree {
                BlockTree::List(list)
                    if list.summary.depth > FREE_DEPTH && list.summary.size > size / 2 =>
                {
                    for part in &list.parts {
                        let displacement = displacement.checked_add(part.displacement)?;
                        append(&mut parts, displacement, part.tree.clone());
                    }
                }
                _ => append(&mut parts, displacement, piece.tree),
            }
        }
        let stride = parts.get(1).map_or(0, |second| second.displacement);
        let regular = parts.windows(2).all(|pair| {
            pair[0].tree.is_same(&pair[1].tree)
                && pair[1].displacement.checked_sub(pair[0].displacement) == Some(stride)
        });
        if regular {
            return Self::placed(start, parts[0].tree.clone())?.repeated(parts.len(), stride);
        }
        let list = List { summary: summarise(&parts)?, parts: parts.into() };
        Self::placed(start, BlockTree::List(Arc::new(list)))
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.tree.size()
    }

    /// From the lowest byte to just past the highest.
    pub fn span(&self) -> Range<isize> {
        let summary = self.tree.summary();
        self.start + summary.low..self.start + summary.high
    }

    /// The number of blocks, of which some may touch.
    pub fn block_count(&self) -> usize {
        self.tree.summary().blocks
    }

    /// The number of entries in its tree, which is small for a regular one however many blocks it has.
    pub fn entry_count(&self) -> usize {
        self.tree.summary().entries
    }

    /// Whether each block begins at or after the end of the one before.
    pub fn is_ascending(&self) -> bool {
        self.tree.summary().ascending
    }

    /// Where the only block begins, if there is just one.
    #[inline]
    pub fn as_run(&self) -> Option<isize> {
        matches!(self.tree, BlockTree::Run(_)).then_some(self.start)
    }

    /// How many bytes lie below `displacement`. The blocks must be ascending.
    pub fn bytes_below(&self, displacement: isize) -> usize {
        self.tree.bytes_below(displacement.saturating_sub(self.start))
    }

    /// How many packed bytes come before the first that lies at or past `displacement`.
    pub fn bytes_before_reaching(&self, displacement: isize) -> usize {
        if self.span().end <= displacement {
            return self.size();
        }
        if self.is_ascending() {
            return self.bytes_below(displacement);
        }
        let (mut bytes, mut reached) = (0, false);
        self.for_each_block(0..self.size(), |at, len| {
            if !reached {
                let below = displacement.saturating_sub(at).clamp(0, len as isize) as usize;
                bytes += below;
                reached = below < len;
            }
        });
        bytes
    }

    /// The displacement of packed byte `at`, which must exist.
    pub fn displacement_of(&self, at: usize) -> isize {
        let mut found = 0;
        self.for_each_block(at..at + 1, |displacement, _| found = displacement);
        found
    }

    /// Calls `each(displacement, len)` for the blocks that hold these packed bytes.
    pub fn for_each_block(&self, packed: Range<usize>, mut each: impl FnMut(isize, usize)) {
        debug_assert!(packed.end <= self.size());
        if !packed.is_empty() {
            self.tree.walk(self.start, packed.start, packed.len(), &mut each);
        }
    }

    /// Copies these packed bytes out of `window`, which holds the displacements from `window_start` on.
    ///
    /// # Safety
    /// Their blocks must lie in the window, and `dst` must be writable for `packed.len()` bytes.
    pub unsafe fn gather(
        &self,
        packed: Range<usize>,
        window: *const u8,
        window_start: isize,
        dst: *mut u8,
    ) {
        // SAFETY: the walk visits just the blocks and bytes that the caller vouches for.
        let mut mover = unsafe { Mover::packing(window, dst) };
        if !packed.is_empty() {
            self.tree.walk(self.start - window_start, packed.start, packed.len(), &mut mover);
        }
    }

    /// Just these packed bytes. The result holds nothing of the tree that they do not need.
    pub fn clip(&self, packed: Range<usize>) -> Self {
        assert!(packed.end <= self.size(), "clipping {packed:?} out of {} bytes", self.size());
        clip(self.start, &self.tree, packed.start, packed.len())
            .expect("a part spans no more than the whole")
    }

    /// Like [`clip`](Self::clip), over endless copies that lie `stride` apart.
    pub(super) fn clip_tiled(&self, stride: isize, at: usize, len: usize) -> Option<Self> {
        (self.size() > 0).then(|| clip_tiled(self.start, &self.tree, stride, at, len))?
    }
}

fn append(parts: &mut Vec<Part>, displacement: isize, tree: BlockTree) {
    if let Some(Part { displacement: previous, tree: BlockTree::Run(len), .. }) = parts.last_mut()
        && let BlockTree::Run(more) = tree
        && previous.checked_add_unsigned(*len) == Some(displacement)
    {
        *len += more;
        return;
    }
    let packed_start = parts.last().map_or(0, |last| last.packed_start + last.tree.size());
    parts.push(Part { displacement, packed_start, tree });
}

fn summarise(parts: &[Part]) -> Option<Summary> {
    let mut whole =
        Summary { size: 0, low: 0, high: 0, blocks: 0, entries: 0, depth: 0, ascending: true };
    for Part { displacement, tree, .. } in parts {
        let part = tree.summary();
        whole = Summary {
            size: whole.size + part.size,
            low: whole.low.min(displacement.checked_add(part.low)?),
            high: whole.high.max(displacement.checked_add(part.high)?),
            blocks: whole.blocks + part.blocks,
            entries: whole.entries + part.entries,
            depth: whole.depth.max(part.depth + 1),
            ascending: whole.ascending && part.ascending && *displacement >= whole.high,
        };
    }
    Some(whole)
}

fn clip(start: isize, tree: &BlockTree, at: usize, mut len: usize) -> Option<Footprint> {
    match tree {
        _ if len == 0 => Some(Footprint::EMPTY),
        _ if len == tree.size() => Footprint::placed(start, tree.clone()),
        BlockTree::Run(_) => {
            Footprint::placed(start.checked_add_unsigned(at)?, BlockTree::Run(len))
        }
        BlockTree::Repeat(repeat) => clip_tiled(start, &repeat.item, repeat.stride, at, len),
        BlockTree::List(list) => {
            let parts = &list.parts[list.index_of(at)..=list.index_of(at + len - 1)];
            let mut pieces = Vec::with_capacity(parts.len());
            for part in parts {
                let skip = at.saturating_sub(part.packed_start);
                let take = len.min(part.tree.size() - skip);
                pieces.push(clip(start.checked_add(part.displacement)?, &part.tree, skip, take)?);
                len -= take;
            }
            Footprint::joined(pieces)
        }
    }
}

fn clip_tiled(
    start: isize,
    item: &BlockTree,
    stride: isize,
    at: usize,
    len: usize,
) -> Option<Footprint> {
    let size = item.size();
    if matches!(item, BlockTree::Run(_)) && stride == size as isize {
        return Footprint::placed(start.checked_add_unsigned(at)?, BlockTree::Run(len));
    }
    let nth = |n: usize| start.checked_add(isize::try_from(n).ok()?.checked_mul(stride)?);
    let (mut next, skip) = (at / size, at % size);
    let head = if skip == 0 { 0 } else { len.min(size - skip) };
    let (whole, tail) = ((len - head) / size, (len - head) % size);
    let mut pieces = Vec::with_capacity(3);
    if head > 0 {
        pieces.push(clip(nth(next)?, item, skip, head)?);
        next += 1;
    }
    if whole > 0 {
        pieces.push(Footprint::placed(nth(next)?, item.clone())?.repeated(whole, stride)?);
    }
    if tail > 0 {
        pieces.push(clip(nth(next.checked_add(whole)?)?, item, 0, tail)?);
    }
    Footprint::joined(pieces)
}
