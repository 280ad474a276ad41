//! What an accumulate does to memory.
//!
//! An item's size and address alone decide how it is updated, so all who update it use the same method. One of 1, 2, 4
//! or 8 bytes that is aligned to its size takes an atomic instruction. Any other is updated under its rank's lock.

use std::mem::MaybeUninit;
use std::ops::Range;

use rankwire_device::Segment;

use super::exposed::Place;
use super::update::{Action, Resolver, Update};
use super::word::{Word, update_item, update_word};
use crate::buffer::kernel::Sum;
use crate::buffer::{Footprint, Operator, Reduction, Region};

/// An access is applied in chunks of this size, which stay in the core's own cache.
const CHUNK_BYTES: usize = 4 << 10;

/// An [`Update`] that is ready to be applied.
pub(crate) struct Accumulator {
    update: Update,
    item_bytes: usize,
    reduction: Option<Reduction<'static>>,
}

impl Accumulator {
    /// `None` if the operation is not defined for the items.
    pub fn new(update: Update, resolver: Resolver) -> Option<Self> {
        let item_bytes = usize::from(update.item_bytes);
        let reduction = match update.action {
            // For items that are not aligned.
            Action::Add => Some(match item_bytes {
                1 => Reduction::vectorised::<u8, Sum>(Operator::Sum),
                2 => Reduction::vectorised::<u16, Sum>(Operator::Sum),
                4 => Reduction::vectorised::<u32, Sum>(Operator::Sum),
                8 => Reduction::vectorised::<u64, Sum>(Operator::Sum),
                _ => return None,
            }),
            Action::Reduce(operator, item_type) => Some(
                resolver(operator, item_type)
                    .filter(|it| it.item_bytes() == item_bytes && !it.is_user_code())?,
            ),
            _ => None,
        };
        (item_bytes > 0).then_some(Self { update, item_bytes, reduction })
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
        let update = self.update;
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

    /// As [`update_item`].
    ///
    /// # Safety
    /// As for [`update_item`].
    pub unsafe fn update_item(&self, item: *mut u8, operand: *const u8, result: Option<*mut u8>) {
        // SAFETY: the contract is the same.
        unsafe { update_item(self.update, self.reduction.as_ref(), item, operand, result) }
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
            let new = match (self.update.action, &self.reduction) {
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
        let (count, action, reduction) =
            (len / size_of::<W>(), self.update.action, self.reduction.as_ref());
        // SAFETY: as in `apply`, and the items are aligned.
        unsafe {
            let update = |at| {
                let old =
                    update_word(action, reduction, items.add(at), operands.cast::<W>().add(at));
                olds.add(at).write_unaligned(old);
            };
            let Some(reduction) = reduction.filter(|_| action != Action::Add) else {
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
}
