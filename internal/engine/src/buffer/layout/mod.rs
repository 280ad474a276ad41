//! Descriptions of data that is not contiguous, for messages, file views and C datatypes.

mod bounds;
mod copy;
mod footprint;
mod packing;
#[cfg(test)]
mod tests;
mod tree;
mod wire;

use std::fmt;
use std::ops::Range;

use bytemuck::Pod;

use super::Element;
use crate::{Error, ErrorKind, Result};
use bounds::Bounds;
use copy::Mover;
pub(crate) use footprint::Footprint;
use tree::Visitor;

/// An ordered list of blocks of bytes, each at a displacement from some base: MPI's derived datatype.
///
/// The methods that `rankwire::Layout` wraps are described there.
#[derive(Clone)]
pub struct Layout {
    data: Footprint,
    bounds: Bounds,
    /// The type of all its items, or bytes if they have several.
    element: Element,
}

impl Layout {
    pub fn of<T: Pod>() -> Self {
        Self { element: Element::of::<T>(), ..Self::primitive(size_of::<T>(), align_of::<T>()) }
    }

    /// One value of a C type, given its size and alignment in bytes.
    pub fn primitive(size: usize, alignment: usize) -> Self {
        let size = size.min(isize::MAX as usize);
        let bounds = Bounds::primitive(size, alignment);
        Self { data: Footprint::run(0, size), bounds, element: Element::BYTES }
    }

    pub fn contiguous(count: usize, item: &Self) -> Result<Self> {
        item.repeated(count, item.extent()).ok_or_else(|| too_large("contiguous"))
    }

    pub fn strided(count: usize, block_len: usize, stride: isize, item: &Self) -> Result<Self> {
        let stride = stride.checked_mul(item.extent()).ok_or_else(|| too_large("strided"))?;
        Self::strided_bytes(count, block_len, stride, item)
    }

    pub fn strided_bytes(
        count: usize,
        block_len: usize,
        stride: isize,
        item: &Self,
    ) -> Result<Self> {
        item.repeated(block_len, item.extent())
            .and_then(|block| block.repeated(count, stride))
            .ok_or_else(|| too_large("strided"))
    }

    pub fn indexed(blocks: impl IntoIterator<Item = (isize, usize)>, item: &Self) -> Result<Self> {
        let blocks =
            blocks.into_iter().map(|(at, len)| Some((at.checked_mul(item.extent())?, len, item)));
        Self::joined(blocks).ok_or_else(|| too_large("indexed"))
    }

    pub fn indexed_bytes(
        blocks: impl IntoIterator<Item = (isize, usize)>,
        item: &Self,
    ) -> Result<Self> {
        Self::joined(blocks.into_iter().map(|(at, len)| Some((at, len, item))))
            .ok_or_else(|| too_large("indexed"))
    }

    pub fn structure<'a>(
        fields: impl IntoIterator<Item = (isize, usize, &'a Self)>,
    ) -> Result<Self> {
        Self::joined(fields.into_iter().map(Some))
            .and_then(|joined| Some(Self { bounds: joined.bounds.padded()?, ..joined }))
            .ok_or_else(|| too_large("struct"))
    }

    pub fn subarray(whole: &[usize], part: &[usize], start: &[usize], item: &Self) -> Result<Self> {
        if whole.is_empty() || part.len() != whole.len() || start.len() != whole.len() {
            let (whole, part, start) = (whole.len(), part.len(), start.len());
            let message = format!(
                "subarray: `whole`, `part` and `start` need the same number of dimensions, at least one, \
                 but have {whole}, {part} and {start}"
            );
            return Err(Error::new(ErrorKind::InvalidArgument, message));
        }
        let mut layout = item.clone();
        for axis in (0..whole.len()).rev() {
            let (whole, part, start) = (whole[axis], part[axis], start[axis]);
            if part > whole || start > whole - part {
                let message = format!(
                    "subarray: {part} items from {start} do not fit the {whole} of dimension {axis}"
                );
                return Err(Error::new(ErrorKind::InvalidArgument, message));
            }
            layout = layout.part_of_row(whole, part, start).ok_or_else(|| too_large("subarray"))?;
        }
        Ok(layout)
    }

    pub fn resized(&self, lower_bound: isize, extent: isize) -> Result<Self> {
        let bounds =
            self.bounds.resized(lower_bound, extent).ok_or_else(|| too_large("resized"))?;
        Ok(Self { bounds, ..self.clone() })
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.data.size()
    }

    #[inline]
    pub fn extent(&self) -> isize {
        self.bounds.extent()
    }

    pub fn lower_bound(&self) -> isize {
        self.bounds.lower()
    }

    /// The size of the items that the layout is made of, or 1 if they have several types. It is never zero.
    pub fn item_bytes(&self) -> usize {
        self.element.size().max(1)
    }

    pub(crate) fn element(&self) -> Element {
        self.element
    }

    /// Whether the layout has items of another primitive type than `element`.
    pub(crate) fn conflicts_with(&self, element: Element) -> bool {
        self.element.conflicts_with(element) && self.size() > 0
    }

    /// The displacements from the lowest to just past the highest byte of `count` instances; `None` on overflow.
    pub fn span(&self, count: usize) -> Option<Range<isize>> {
        if count == 0 || self.size() == 0 {
            return Some(0..0);
        }
        isize::try_from(count.checked_mul(self.size())?).ok()?;
        let last = isize::try_from(count - 1).ok()?.checked_mul(self.extent())?;
        let first = self.data.span();
        Some(first.start.checked_add(last.min(0))?..first.end.checked_add(last.max(0))?)
    }

    /// The displacement of the one block that `count` instances make up, if they are that simple.
    #[inline]
    pub fn contiguous_offset(&self, count: usize) -> Option<isize> {
        if count == 0 || self.size() == 0 {
            return Some(0);
        }
        self.data.as_run().filter(|_| count == 1 || self.extent() == self.size() as isize)
    }

    /// Copies `len` packed bytes to `dst`, from packed offset `at` of the instances at `base`.
    ///
    /// # Safety
    /// The blocks concerned must be readable, and `dst` writable for `len` bytes and apart from them.
    pub(super) unsafe fn pack(&self, base: *const u8, at: u64, dst: *mut u8, len: usize) {
        // SAFETY: the walk visits just the blocks and the `len` bytes that the caller vouches for.
        self.walk(at, len, unsafe { Mover::packing(base, dst) });
    }

    /// Copies `len` bytes from `src` to packed offset `at` of the instances at `base`.
    ///
    /// # Safety
    /// The blocks concerned must be writable, and `src` readable for `len` bytes and apart from them.
    pub(super) unsafe fn unpack(&self, base: *mut u8, at: u64, src: *const u8, len: usize) {
        // SAFETY: the walk visits just the blocks and the `len` bytes that the caller vouches for.
        self.walk(at, len, unsafe { Mover::unpacking(base, src) });
    }

    /// Visits the `len` packed bytes from `at`, over as many instances as they need.
    #[inline]
    fn walk(&self, at: u64, len: usize, mut visitor: impl Visitor) {
        if len > 0 {
            let Footprint { start, tree } = &self.data;
            tree.walk_tiled(*start, self.extent(), at as usize, len, &mut visitor);
        }
    }

    /// Where the `len` packed bytes from `at` lie, over as many instances as they need. `None` on overflow.
    pub(crate) fn footprint(&self, at: usize, len: usize) -> Option<Footprint> {
        if len == 0 {
            return Some(Footprint::EMPTY);
        }
        self.data.clip_tiled(self.extent(), at, len)
    }

    /// A layout of just these blocks, not meant to be repeated.
    pub(crate) fn from_footprint(data: Footprint) -> Self {
        Self { data, bounds: Bounds::NONE, element: Element::BYTES }
    }

    fn repeated(&self, count: usize, stride: isize) -> Option<Self> {
        let data = self.data.repeated(count, stride)?;
        Some(Self { data, bounds: self.bounds.repeated(count, stride)?, element: self.element })
    }

    fn part_of_row(&self, whole: usize, part: usize, start: usize) -> Option<Self> {
        let bytes = |items: usize| isize::try_from(items).ok()?.checked_mul(self.extent());
        let data = self.data.repeated(part, self.extent())?.shifted(bytes(start)?)?;
        Some(Self { data, bounds: self.bounds.resized(0, bytes(whole)?)?, element: self.element })
    }

    fn joined<'a>(fields: impl Iterator<Item = Option<(isize, usize, &'a Self)>>) -> Option<Self> {
        let mut parts = Vec::new();
        let (mut bounds, mut element) = (Bounds::NONE, None);
        for field in fields {
            let (displacement, count, item) = field?;
            let block = item.repeated(count, item.extent())?;
            bounds = bounds.union(block.bounds.shifted(displacement)?)?;
            parts.push(block.data.shifted(displacement)?);
            let is_uniform = element.is_none_or(|so_far| so_far == item.element);
            element = Some(if is_uniform { item.element } else { Element::BYTES });
        }
        let element = element.unwrap_or(Element::BYTES);
        Some(Self { data: Footprint::joined(parts)?, bounds, element })
    }
}

impl fmt::Debug for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Layout")
            .field("size", &self.size())
            .field("lower_bound", &self.lower_bound())
            .field("extent", &self.extent())
            .field("span", &self.data.span())
            .finish_non_exhaustive()
    }
}

#[cold]
fn too_large(kind: &str) -> Error {
    let message =
        format!("the size or a displacement of this {kind} layout is beyond {} bytes", isize::MAX);
    Error::new(ErrorKind::InvalidCount, message)
}
