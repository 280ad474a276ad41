//! What an accumulate does to memory.
//!
//! An item's size and address alone decide how it is updated, so all who update it use the same method. One of 1, 2, 4
//! or 8 bytes that is aligned to its size takes an atomic instruction. Any other is updated under its rank's lock.

use std::mem::MaybeUninit;
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, SeqCst};
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64};

use bytemuck::Pod;
use rankwire_device::Segment;
use serde::{Deserialize, Serialize};

use super::exposed::Place;
use crate::buffer::{Footprint, Number, Operator, Reduction, Region};

/// An access is applied in chunks of this size, which stay in the core's own cache.
const CHUNK_BYTES: usize = 4 << 10;

/// Finds the arithmetic for a type, which each interface numbers in its own way. It must give the same on every rank.
pub type Resolver = fn(Operator, u8) -> Option<Reduction<'static>>;

/// The [`Resolver`] for which a type's number is that of a [`Number`].
#[inline]
pub fn resolve_number(operator: Operator, number: u8) -> Option<Reduction<'static>> {
    Reduction::builtin(operator, *Number::ALL.get(usize::from(number))?)
}

/// What an accumulate does to each item.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    /// Nothing. There is no operand.
    Fetch,
    Replace,
    /// Of one item. The operand is the new value and then the expected one.
    CompareAndSwap,
    /// With the number that the window's [`Resolver`] knows the items' type by.
    Reduce(Operator, u8),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Update {
    pub action: Action,
    /// The packed size of the items, each of which is updated atomically.
    pub item_bytes: u8,
}

impl Update {
    /// The size of the operand for `bytes` of a window. `None` unless they are a number of items that can be updated.
    #[inline(always)]
    pub(crate) fn operand_bytes(self, bytes: usize) -> Option<usize> {
        let item_bytes = usize::from(self.item_bytes);
        if bytes != item_bytes && !bytes.is_multiple_of(item_bytes) {
            return None;
        }
        match self.action {
            Action::Fetch => Some(0),
            Action::CompareAndSwap => (bytes == item_bytes).then_some(2 * bytes),
            Action::Replace | Action::Reduce(..) => Some(bytes),
        }
    }

    /// Whether an instruction updates the item at this address.
    #[inline(always)]
    pub(crate) fn is_lock_free_at(self, item: *mut u8) -> bool {
        matches!(self.item_bytes, 1 | 2 | 4 | 8)
            && item.addr() & usize::from(self.item_bytes - 1) == 0
    }
}

/// An [`Update`] that is ready to be applied.
pub(crate) struct Accumulator {
    action: Action,
    item_bytes: usize,
    reduction: Option<Reduction<'static>>,
}

impl Accumulator {
    /// `None` if the operation is not defined for the items.
    #[inline(always)]
    pub fn new(Update { action, item_bytes }: Update, resolver: Resolver) -> Option<Self> {
        let item_bytes = usize::from(item_bytes);
        let reduction = match action {
            Action::Reduce(operator, item_type) => Some(
                resolver(operator, item_type)
                    .filter(|it| it.item_bytes() == item_bytes && !it.is_user_code())?,
            ),
            _ => None,
        };
        (item_bytes > 0).then_some(Self { action, item_bytes, reduction })
    }

    /// Updates a place in the part of rank `owner`, and stores what it held in `result`.
    ///
    /// # Safety
    /// The place must be valid for reads and writes. `operand` must be readable, and as long as
    /// [`Update::operand_bytes`] says. `result` must be writable and as long as the place, and may be the
    /// operand's own memory.
    pub unsafe fn apply(
        &self,
        place: &Place<'_>,
        operand: &Region,
        result: Option<&Region>,
        (segment, owner): (&Segment, u32),
    ) {
        let mut chunks = [[MaybeUninit::<u64>::uninit(); CHUNK_BYTES / 8]; 3];
        let [operands, old, new] = chunks.each_mut().map(|chunk| chunk.as_mut_ptr().cast::<u8>());
        let (bytes, step) = (place.blocks.size(), CHUNK_BYTES - CHUNK_BYTES % self.item_bytes);
        let lock = || segment.accumulate_lock(segment.placement().local_index(owner));
        let update = Update { action: self.action, item_bytes: self.item_bytes as u8 };
        for at in (0..bytes).step_by(step) {
            let len = step.min(bytes - at);
            // SAFETY: the caller vouches for the three memories, and a chunk has room for `len` bytes, or for two items.
            // Each call below fills as much of `old` as it is given bytes.
            unsafe {
                let operand_bytes = update.operand_bytes(len).unwrap_or(0);
                operand.read(if operand_bytes > 0 { at } else { 0 }, operands, operand_bytes);
                if matches!(self.item_bytes, 1 | 2 | 4 | 8) {
                    place.for_each_block(at..at + len, |start, done, len| {
                        let (operands, old) = (operands.add(done), old.add(done));
                        if update.is_lock_free_at(start) && len & (self.item_bytes - 1) == 0 {
                            return self.update_aligned(start, len, operands, old, new);
                        }
                        let block = Place { base: start, blocks: &Footprint::run(0, len) };
                        lock().hold(|| self.update_plainly(&block, 0..len, operands, old, new));
                    });
                } else {
                    lock().hold(|| self.update_plainly(place, at..at + len, operands, old, new));
                }
                result.inspect(|result| result.write(at, old, len));
            }
        }
    }

    /// Updates one item. Any `result` gets what the item held.
    ///
    /// # Safety
    /// As for [`apply`](Self::apply), with a place of one item that [is lock-free](Update::is_lock_free_at).
    #[inline(always)]
    pub unsafe fn apply_to_word(&self, item: *mut u8, operand: *const u8, result: Option<*mut u8>) {
        macro_rules! update {
            ($word:ty) => {
                // SAFETY: the caller vouches for the memory, and the item is aligned.
                unsafe {
                    let old = self.update_word::<$word>(item.cast(), operand.cast());
                    result.inspect(|result| result.cast::<$word>().write_unaligned(old));
                }
            };
        }
        match self.item_bytes {
            8 => update!(u64),
            4 => update!(u32),
            2 => update!(u16),
            _ => update!(u8),
        }
    }

    /// For a holder of the lock. `old` gets what the `packed` bytes held, and `new` is room for as many.
    unsafe fn update_plainly(
        &self,
        place: &Place<'_>,
        packed: Range<usize>,
        operands: *const u8,
        old: *mut u8,
        new: *mut u8,
    ) {
        // Only a faulty origin cuts an item in two, and such a stump is left as it is.
        let len = packed.len() - packed.len() % self.item_bytes;
        // SAFETY: as in `apply`.
        unsafe {
            place.for_each_block(packed.clone(), |start, done, len| {
                old.add(done).copy_from_nonoverlapping(start, len)
            });
            let bytes = |start: *const u8| std::slice::from_raw_parts(start, len);
            let new = match (self.action, &self.reduction) {
                (_, Some(reduction)) => {
                    reduction.fold(new, old, operands, len);
                    new
                }
                (Action::Replace, _) => operands,
                (Action::CompareAndSwap, _) if bytes(old) == bytes(operands.add(len)) => operands,
                _ => return,
            };
            place.for_each_block(packed.start..packed.start + len, |start, done, len| {
                start.copy_from_nonoverlapping(new.add(done), len)
            });
        }
    }

    /// As [`update_plainly`](Self::update_plainly), for one block of aligned items.
    unsafe fn update_aligned(
        &self,
        start: *mut u8,
        len: usize,
        operands: *const u8,
        old: *mut u8,
        new: *mut u8,
    ) {
        let update = match self.item_bytes {
            8 => Self::update_words::<u64>,
            4 => Self::update_words::<u32>,
            2 => Self::update_words::<u16>,
            _ => Self::update_words::<u8>,
        };
        // SAFETY: as in `apply`.
        unsafe { update(self, start, len, operands, old, new) }
    }

    unsafe fn update_words<W: Word>(
        &self,
        start: *mut u8,
        len: usize,
        operands: *const u8,
        old: *mut u8,
        new: *mut u8,
    ) {
        let (items, olds, news) = (start.cast::<W>(), old.cast::<W>(), new.cast::<W>());
        let count = len / size_of::<W>();
        // SAFETY: as in `apply`, and the items are aligned.
        unsafe {
            let update = |at| {
                let old = self.update_word(items.add(at), operands.cast::<W>().add(at));
                olds.add(at).write_unaligned(old);
            };
            let Some(reduction) = self.reduction.as_ref().filter(|it| !it.is_integer_sum()) else {
                return (0..count).for_each(update);
            };
            // The arithmetic is done for the whole block at once, and again only for an item that changes meanwhile.
            (0..count).for_each(|at| olds.add(at).write_unaligned(W::load(items.add(at))));
            reduction.fold(new, old, operands, len);
            for at in 0..count {
                let (old, new) = (olds.add(at).read_unaligned(), news.add(at).read_unaligned());
                if new != old && W::compare_and_swap(items.add(at), old, new) != old {
                    update(at);
                }
            }
        }
    }

    /// Gives what the item held.
    #[inline(always)]
    unsafe fn update_word<W: Word>(&self, item: *mut W, operand: *const W) -> W {
        // SAFETY: as in `apply`, and the item is aligned.
        unsafe {
            match (self.action, &self.reduction) {
                (_, Some(sum)) if sum.is_integer_sum() => W::add(item, operand.read_unaligned()),
                (_, Some(reduction)) => loop {
                    let (old, mut new) = (W::load(item), W::zeroed());
                    let (left, dst) = ((&raw const old).cast(), (&raw mut new).cast());
                    reduction.fold(dst, left, operand.cast(), size_of::<W>());
                    if W::compare_and_swap(item, old, new) == old {
                        break old;
                    }
                },
                (Action::Replace, _) => W::swap(item, operand.read_unaligned()),
                (Action::CompareAndSwap, _) => {
                    let [new, expected] = operand.cast::<[W; 2]>().read_unaligned();
                    W::compare_and_swap(item, expected, new)
                }
                _ => W::load(item),
            }
        }
    }
}

/// The atomic instructions for one size. Each gives what the item held, and needs a valid and aligned item.
trait Word: Pod + PartialEq {
    unsafe fn load(item: *mut Self) -> Self;
    unsafe fn add(item: *mut Self, amount: Self) -> Self;
    unsafe fn swap(item: *mut Self, new: Self) -> Self;
    unsafe fn compare_and_swap(item: *mut Self, expected: Self, new: Self) -> Self;
}

macro_rules! words {
    ($($word:ty: $atomic:ty),*) => {$(
        impl Word for $word {
            #[inline(always)]
            unsafe fn load(item: *mut Self) -> Self {
                // SAFETY: the caller vouches for the item.
                unsafe { <$atomic>::from_ptr(item) }.load(Acquire)
            }

            #[inline(always)]
            unsafe fn add(item: *mut Self, amount: Self) -> Self {
                // SAFETY: as above.
                unsafe { <$atomic>::from_ptr(item) }.fetch_add(amount, SeqCst)
            }

            #[inline(always)]
            unsafe fn swap(item: *mut Self, new: Self) -> Self {
                // SAFETY: as above.
                unsafe { <$atomic>::from_ptr(item) }.swap(new, SeqCst)
            }

            #[inline(always)]
            unsafe fn compare_and_swap(item: *mut Self, expected: Self, new: Self) -> Self {
                // SAFETY: as above.
                let item = unsafe { <$atomic>::from_ptr(item) };
                item.compare_exchange(expected, new, SeqCst, SeqCst).unwrap_or_else(|old| old)
            }
        }
    )*};
}

words!(u8: AtomicU8, u16: AtomicU16, u32: AtomicU32, u64: AtomicU64);
