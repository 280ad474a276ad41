//! An application's memory, seen as a stream of packed bytes, so that a layout needs no whole copy.

use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr;
use std::sync::Arc;

use bytemuck::Pod;
use rankwire_device::Span;
use rankwire_sys::copy::{Stores, copy, copy_claiming, copy_past_cache};
use rankwire_sys::processor::favours_string_copies;

use super::{Kernel, Layout, Storage};
use crate::error::Result;

/// To receive this much at once would only push everything else out of a core's share of the cache.
pub(crate) const UNCACHED_BYTES: u64 = 2 << 20;

/// A description of memory, which like a raw pointer promises nothing about it. A [`Buffer`](super::Buffer) adds
/// the promise.
#[derive(Clone)]
pub struct Region {
    base: *mut u8,
    len: usize,
    shape: Shape,
}

#[derive(Clone)]
enum Shape {
    Contiguous,
    /// Contiguous, and one of several that receive [`UNCACHED_BYTES`] together.
    Uncached,
    /// The region starts `skip` packed bytes into the layout.
    Scattered {
        layout: Arc<Layout>,
        skip: u64,
    },
    Folding {
        other: *const u8,
        kernel: Kernel,
    },
}

// SAFETY: a region only describes memory. Every access is unsafe, and its caller must rule out data races.
unsafe impl Send for Region {}
// SAFETY: as above.
unsafe impl Sync for Region {}

impl Region {
    #[inline]
    pub fn contiguous(base: *mut u8, len: usize) -> Self {
        Self { base, len, shape: Shape::Contiguous }
    }

    #[inline]
    pub fn empty() -> Self {
        Self::contiguous(ptr::dangling_mut(), 0)
    }

    #[inline]
    pub fn of<T: Pod>(values: &[T]) -> Self {
        Self::contiguous(values.as_ptr().cast_mut().cast(), size_of_val(values))
    }

    #[inline]
    pub fn of_mut<T: Pod>(values: &mut [T]) -> Self {
        Self::contiguous(values.as_mut_ptr().cast(), size_of_val(values))
    }

    /// `count` instances of `layout`, whose displacements count from `base`.
    #[inline]
    pub fn with_layout(base: *mut u8, layout: &Layout, count: usize) -> Self {
        let len = layout.size().saturating_mul(count);
        match layout.contiguous_offset(count) {
            Some(offset) => Self::contiguous(base.wrapping_offset(offset), len),
            None => Self {
                base,
                len,
                shape: Shape::Scattered { layout: Arc::new(layout.clone()), skip: 0 },
            },
        }
    }

    /// A target that stores in `dst` the reduction of incoming bytes with `other`, so a message needs no copy first.
    ///
    /// Writes start at multiples of 64 bytes, so the size of a value must divide 64.
    #[inline]
    pub(crate) fn folding(dst: *mut u8, other: *const u8, len: usize, kernel: Kernel) -> Self {
        Self { base: dst, len, shape: Shape::Folding { other, kernel } }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn as_contiguous(&self) -> Option<*mut u8> {
        matches!(self.shape, Shape::Contiguous | Shape::Uncached).then_some(self.base)
    }

    /// Has the parts of a long message stored past the cache, if the region is contiguous.
    pub(crate) fn bypass_cache(&mut self) {
        if let Shape::Contiguous = self.shape {
            self.shape = Shape::Uncached;
        }
    }

    /// The packed bytes `at..at + len`. Panics if they are beyond the region.
    #[inline]
    pub fn slice(&self, at: usize, len: usize) -> Self {
        self.check(at, len);
        match &self.shape {
            Shape::Contiguous | Shape::Uncached => {
                Self::contiguous(self.base.wrapping_add(at), len)
            }
            Shape::Scattered { layout, skip } => Self {
                base: self.base,
                len,
                shape: Shape::Scattered { layout: layout.clone(), skip: skip + at as u64 },
            },
            &Shape::Folding { other, kernel } => {
                Self::folding(self.base.wrapping_add(at), other.wrapping_add(at), len, kernel)
            }
        }
    }

    /// Calls `each` with the addresses of each run of bytes.
    pub fn for_each_block(&self, mut each: impl FnMut(Range<usize>)) {
        let mut at_displacement = |displacement, len: usize| {
            let start = self.base.addr().wrapping_add_signed(displacement);
            each(start..start.saturating_add(len));
        };
        match &self.shape {
            _ if self.is_empty() => {}
            Shape::Scattered { layout, skip } => {
                if let Some(blocks) = layout.footprint(*skip as usize, self.len) {
                    blocks.for_each_block(0..self.len, at_displacement);
                }
            }
            _ => at_displacement(0, self.len),
        }
    }

    #[inline]
    fn check(&self, at: usize, len: usize) {
        assert!(len <= self.len && at <= self.len - len, "an access beyond a buffer");
    }

    /// Copies `len` packed bytes from `at` on to `dst`.
    ///
    /// # Safety
    /// The region must be valid for reads, `dst` for `len` bytes of writes, and the two must not overlap.
    #[inline(always)]
    pub unsafe fn read(&self, at: usize, dst: *mut u8, len: usize) {
        self.check(at, len);
        // SAFETY: the range was just checked, and the caller vouches for the memory.
        unsafe {
            match &self.shape {
                Shape::Scattered { layout, skip } => {
                    layout.pack(self.base, skip + at as u64, dst, len)
                }
                _ => copy(self.base.add(at), dst, len),
            }
        }
    }

    /// Stores `len` bytes from `src` as the packed bytes from `at` on.
    ///
    /// # Safety
    /// The region must be valid for writes, `src` for `len` bytes of reads, and the two must not overlap.
    #[inline(always)]
    pub unsafe fn write(&self, at: usize, src: *const u8, len: usize) {
        self.check(at, len);
        // SAFETY: the range was just checked, and the caller vouches for the memory.
        unsafe {
            match &self.shape {
                Shape::Contiguous | Shape::Uncached => copy(src, self.base.add(at), len),
                Shape::Scattered { layout, skip } => {
                    layout.unpack(self.base, skip + at as u64, src, len)
                }
                Shape::Folding { other, kernel } => {
                    kernel(self.base.add(at), src, other.add(at), len)
                }
            }
        }
    }

    /// Copies as many bytes as both regions have.
    ///
    /// # Safety
    /// This region must be valid for reads, `target` for writes, and the two must not overlap.
    pub(crate) unsafe fn copy_to(&self, target: &Region) {
        let len = self.len.min(target.len);
        // SAFETY: the caller vouches for both regions; `chunk` is written before it is read.
        unsafe {
            if let Some(src) = self.as_contiguous() {
                return target.write(0, src, len);
            }
            if let Some(dst) = target.as_contiguous() {
                return self.read(0, dst, len);
            }
            let mut chunk = [0u8; 8 << 10];
            for at in (0..len).step_by(chunk.len()) {
                let part = chunk.len().min(len - at);
                self.read(at, chunk.as_mut_ptr(), part);
                target.write(at, chunk.as_ptr(), part);
            }
        }
    }
}

/// A region that stays valid for as long as the engine holds it, which makes the engine's use of it safe code.
pub(crate) struct HeldBuffer {
    region: Region,
    /// The memory, where the engine owns it.
    storage: Option<Box<Storage>>,
}

impl HeldBuffer {
    /// # Safety
    /// Until this value is dropped the region must stay valid: unchanged if it is sent, and neither read nor written by
    /// anything else if it is received into.
    #[inline]
    pub unsafe fn new(region: Region) -> Self {
        Self { region, storage: None }
    }

    #[inline]
    pub fn nothing() -> Self {
        Self { region: Region::empty(), storage: None }
    }

    pub fn owning(mut bytes: Vec<u8>) -> Self {
        Self { region: Region::of_mut(&mut bytes), storage: Some(Box::new(Storage::Bytes(bytes))) }
    }

    /// An empty buffer that [allocates](Self::allocate) values of `T`, rather than bytes.
    pub fn for_values<T: Pod + Send>() -> Self {
        let storage = Storage::Values(Box::new(Vec::<T>::new()));
        Self { region: Region::empty(), storage: Some(Box::new(storage)) }
    }

    /// Replaces the memory by zeroed memory of the engine's own: `len` bytes, or as many values as fit in them. Says
    /// whether there was memory for that, and else changes nothing.
    pub fn allocate(&mut self, len: usize) -> bool {
        let region = self.storage.get_or_insert_default().allocate(len);
        region.map(|region| self.region = region).is_some()
    }

    /// The memory that the engine owns.
    pub fn into_storage(self) -> Storage {
        self.storage.map(|storage| *storage).unwrap_or_default()
    }

    /// The memory given to [`HeldBuffer::owning`].
    pub fn into_vec(self) -> Vec<u8> {
        self.into_storage().into_bytes()
    }

    /// Whether the buffer is contiguous memory of the application's, so that there is nothing to drop.
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        self.storage.is_none() && !matches!(self.region.shape, Shape::Scattered { .. })
    }

    /// Empties a buffer that [is plain](Self::is_plain), with less work than an assignment.
    #[inline(always)]
    pub fn forget_plain(&mut self) {
        self.region.len = 0;
    }

    /// Overwrites a buffer that [is plain](Self::is_plain), without looking for something to drop.
    #[inline(always)]
    pub fn replace_plain(&mut self, new: Self) {
        // Field by field in the common case: a copy of the whole would go through the stack.
        if let (Shape::Contiguous, None) = (&new.region.shape, &new.storage) {
            (self.region.base, self.region.len) = (new.region.base, new.region.len);
            std::mem::forget((std::mem::replace(&mut self.region.shape, Shape::Contiguous), new));
        } else {
            std::mem::forget(std::mem::replace(self, new));
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.region.len
    }

    /// The bytes `at..at + len` where they lie, for a socket to read or write. `None` unless the buffer is contiguous
    /// and has them. The span of a buffer that is sent must only be read.
    #[inline]
    pub fn span(&self, at: usize, len: usize) -> Option<Span<'_>> {
        let base = self.region.as_contiguous().filter(|_| at + len <= self.len())?;
        // SAFETY: the range is inside the region, which is valid and not otherwise used by the promise of `new`.
        Some(unsafe { Span::from_raw_parts(base.wrapping_add(at), len) })
    }

    /// Fills `place` with the bytes from `at` on.
    #[inline(always)]
    pub fn copy_out(&self, at: usize, place: Span<'_>) {
        // SAFETY: the region is valid by the promise of `new`, and the span is valid shared memory apart from it.
        unsafe { self.region.read(at, place.as_ptr(), place.len()) }
    }

    /// As [`HeldBuffer::copy_out`], with these stores if the buffer is contiguous.
    pub fn copy_out_with(&self, stores: Stores, at: usize, place: Span<'_>) {
        let Some(src) = self.region.slice(at, place.len()).as_contiguous() else {
            if stores == Stores::Claiming && favours_string_copies() {
                return self.pack_and_claim(at, place);
            }
            return self.copy_out(at, place);
        };
        let copy = match stores {
            Stores::Plain => copy,
            Stores::Claiming => copy_claiming,
            Stores::PastCache => copy_past_cache,
        };
        // SAFETY: as in `copy_out`, and `slice` checked the range.
        unsafe { copy(src, place.as_ptr(), place.len()) }
    }

    /// Packs into the core's own cache first: small stores to lines that a distant core has read take twice as long.
    fn pack_and_claim(&self, at: usize, place: Span<'_>) {
        let mut chunk = [MaybeUninit::<u8>::uninit(); 8 << 10];
        for done in (0..place.len()).step_by(chunk.len()) {
            let len = chunk.len().min(place.len() - done);
            // SAFETY: as in `copy_out`; `chunk` has room for `len` bytes, and is written before it is read.
            unsafe {
                self.region.read(at + done, chunk.as_mut_ptr().cast(), len);
                copy_claiming(chunk.as_ptr().cast(), place.as_ptr().add(done), len);
            }
        }
    }

    /// Stores `part` from `at` on, as far as it fits.
    #[inline(always)]
    pub fn copy_in(&mut self, at: u64, part: Span<'_>) {
        if let Some(room) = (self.len() as u64).checked_sub(at) {
            // SAFETY: the region is valid by the promise of `new`, and the span is valid shared memory apart from it.
            unsafe { self.region.write(at as usize, part.as_ptr(), part.len().min(room as usize)) }
        }
    }

    /// As [`HeldBuffer::copy_in`], for one of the parts of a message of `message_len` bytes.
    pub fn copy_part_in(&mut self, at: u64, part: Span<'_>, message_len: u64) {
        let is_uncached =
            message_len >= UNCACHED_BYTES || matches!(self.region.shape, Shape::Uncached);
        match self.region.as_contiguous() {
            Some(base) if is_uncached && at + part.len() as u64 <= self.len() as u64 => {
                // SAFETY: as in `copy_in`, and the range was just checked.
                unsafe { copy_past_cache(part.as_ptr(), base.add(at as usize), part.len()) }
            }
            _ => self.copy_in(at, part),
        }
    }

    /// Stores `bytes` from the start, as far as they fit.
    #[inline]
    pub fn copy_in_bytes(&mut self, bytes: &[u8]) {
        // SAFETY: the region is valid and nothing else reads it, by the promise of `new`, so `bytes` is elsewhere.
        unsafe { self.region.write(0, bytes.as_ptr(), bytes.len().min(self.len())) }
    }

    /// Stores what `source` holds, as far as it fits.
    pub fn copy_from(&mut self, source: &HeldBuffer) {
        // SAFETY: both buffers are valid, and nothing else reads `self`, by the promise of `new`.
        unsafe { source.region.copy_to(&self.region) }
    }

    /// The same bytes in memory of the engine's own. `what` names them if there is no memory for that.
    pub fn into_owned(self, what: &str) -> Result<Self> {
        if self.storage.is_some() {
            return Ok(self);
        }
        let mut bytes = Vec::new();
        bytes
            .try_reserve_exact(self.len())
            .map_err(|_| crate::error::out_of_memory(what, self.len() as u64))?;
        // SAFETY: the region is valid by the promise of `new`, and `read` initialises all that was reserved.
        unsafe {
            self.region.read(0, bytes.as_mut_ptr(), self.len());
            bytes.set_len(self.len());
        }
        Ok(Self::owning(bytes))
    }
}
