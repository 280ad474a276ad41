//! The tree behind a layout, and the walk over its blocks.
//!
//! Displacements in a tree count from its first packed byte. Nodes are built only by
//! [`Footprint`](super::Footprint), which keeps them free of empty parts and of overflow.

use std::sync::Arc;

#[derive(Clone)]
pub(super) enum BlockTree {
    /// One block of this many bytes.
    Run(usize),
    Repeat(Arc<Repeat>),
    List(Arc<List>),
}

/// Two or more copies of `item`, `stride` bytes apart.
pub(super) struct Repeat {
    pub summary: Summary,
    pub count: usize,
    pub stride: isize,
    pub item: BlockTree,
}

/// Two or more parts, of which the first is at displacement zero.
pub(super) struct List {
    pub summary: Summary,
    pub parts: Box<[Part]>,
}

pub(super) struct Part {
    pub displacement: isize,
    /// The packed size of the parts before this one.
    pub packed_start: usize,
    pub tree: BlockTree,
}

#[derive(Clone, Copy)]
pub(super) struct Summary {
    pub size: usize,
    /// The bytes lie in `low..high`.
    pub low: isize,
    pub high: isize,
    pub blocks: usize,
    /// Like `blocks`, but a repeated item counts once.
    pub entries: usize,
    pub depth: u32,
    /// Each block begins at or after the end of the one before.
    pub ascending: bool,
}

/// Receives blocks in packed order. None is empty.
pub(super) trait Visitor {
    fn block(&mut self, at: isize, len: usize);

    /// `count` blocks, `stride` apart.
    #[inline]
    fn blocks(&mut self, mut at: isize, len: usize, count: usize, stride: isize) {
        for _ in 0..count {
            self.block(at, len);
            at = at.wrapping_add(stride);
        }
    }
}

impl<F: FnMut(isize, usize)> Visitor for F {
    #[inline]
    fn block(&mut self, at: isize, len: usize) {
        self(at, len);
    }
}

impl List {
    /// The index of the part that holds packed byte `at`.
    pub fn index_of(&self, at: usize) -> usize {
        self.parts.partition_point(|part| part.packed_start <= at) - 1
    }
}

impl BlockTree {
    #[inline]
    pub fn size(&self) -> usize {
        self.summary().size
    }

    #[inline]
    pub fn summary(&self) -> Summary {
        match self {
            &Self::Run(size) => Summary {
                size,
                low: 0,
                high: size as isize,
                blocks: 1,
                entries: 1,
                depth: 0,
                ascending: true,
            },
            Self::Repeat(repeat) => repeat.summary,
            Self::List(list) => list.summary,
        }
    }

    /// Whether the two are known to be equal without looking into them.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Run(a), Self::Run(b)) => a == b,
            (Self::Repeat(a), Self::Repeat(b)) => Arc::ptr_eq(a, b),
            (Self::List(a), Self::List(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }

    /// Visits the `len` packed bytes from `at`. There must be some, and all within the tree.
    pub fn walk(&self, origin: isize, at: usize, mut len: usize, visitor: &mut impl Visitor) {
        match self {
            Self::Run(_) => visitor.block(origin.wrapping_add_unsigned(at), len),
            Self::Repeat(repeat) => repeat.item.walk_tiled(origin, repeat.stride, at, len, visitor),
            Self::List(list) => {
                let first = list.index_of(at);
                let mut skip = at - list.parts[first].packed_start;
                for part in &list.parts[first..] {
                    let origin = origin.wrapping_add(part.displacement);
                    let take = len.min(part.tree.size() - skip);
                    match part.tree {
                        Self::Run(_) => visitor.block(origin.wrapping_add_unsigned(skip), take),
                        _ => part.tree.walk(origin, skip, take, visitor),
                    }
                    len -= take;
                    if len == 0 {
                        break;
                    }
                    skip = 0;
                }
            }
        }
    }

    /// Like [`walk`](Self::walk), over endless copies of the tree that lie `stride` apart.
    pub fn walk_tiled(
        &self,
        origin: isize,
        stride: isize,
        at: usize,
        mut len: usize,
        visitor: &mut impl Visitor,
    ) {
        let size = self.size();
        if matches!(self, Self::Run(_)) && stride == size as isize {
            return visitor.block(origin.wrapping_add_unsigned(at), len);
        }
        let nth = |origin: isize, n: usize| origin.wrapping_add((n as isize).wrapping_mul(stride));
        let (mut origin, skip) = (nth(origin, at / size), at % size);
        if skip != 0 {
            let take = len.min(size - skip);
            self.walk(origin, skip, take, visitor);
            len -= take;
            origin = nth(origin, 1);
        }
        let (whole, rest) = (len / size, len % size);
        self.walk_whole(origin, whole, stride, visitor);
        if rest != 0 {
            self.walk(nth(origin, whole), 0, rest, visitor);
        }
    }

    /// Visits `count` whole copies, with no division or search: the inner loops of packing.
    fn walk_whole(
        &self,
        mut origin: isize,
        count: usize,
        stride: isize,
        visitor: &mut impl Visitor,
    ) {
        match self {
            &Self::Run(len) => visitor.blocks(origin, len, count, stride),
            Self::Repeat(repeat) => {
                for _ in 0..count {
                    repeat.item.walk_whole(origin, repeat.count, repeat.stride, visitor);
                    origin = origin.wrapping_add(stride);
                }
            }
            Self::List(list) => {
                for _ in 0..count {
                    for part in &list.parts {
                        let origin = origin.wrapping_add(part.displacement);
                        match part.tree {
                            Self::Run(len) => visitor.block(origin, len),
                            _ => part.tree.walk_whole(origin, 1, 0, visitor),
                        }
                    }
                    origin = origin.wrapping_add(stride);
                }
            }
        }
    }

    /// How many bytes of an ascending tree lie below `displacement`.
    pub fn bytes_below(&self, displacement: isize) -> usize {
        let summary = self.summary();
        if displacement <= 0 {
            return 0;
        }
        if displacement >= summary.high {
            return summary.size;
        }
        match self {
            Self::Run(_) => displacement as usize,
            Self::Repeat(repeat) => {
                let whole = (displacement / repeat.stride) as usize;
                whole * repeat.item.size() + repeat.item.bytes_below(displacement % repeat.stride)
            }
            Self::List(list) => {
                let part = &list.parts
                    [list.parts.partition_point(|part| part.displacement < displacement) - 1];
                part.packed_start + part.tree.bytes_below(displacement - part.displacement)
            }
        }
    }
}
