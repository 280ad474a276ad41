//! What an accumulate does to memory.
//!
//! An item's type and address alone decide how it is updated, so all who update it use the same method: an atomic
//! instruction if it [is lock-free](Update::is_lock_free_at), and else plain arithmetic under its rank's lock.

use std::cell::LazyCell;
use std::mem::MaybeUninit;
use std::ops::Range;

use rankwire_device::Segment;

use super::exposed::Place;
use super::update::{Action, Resolver, Update};
use super::word::{Word, update_item, update_word};
use crate::buffer::kernel::Sum;
use crate::buffer::{Operator, Reduction, Region};

/// An access is applied in chunks of this size, which stay in the core's own cache.
const CHUNK_BYTES: usize = 4 << 10;

/// The memory for one part of an access, in packed order.
#[derive(Clone, Copy)]
struct Chunk {
    operands: *const u8,
    /// Room for what the items held, which is filled at least if the access `fetches`.
    old: *mut u8,
    /// Room for as much again.
    new: *mut u8,
    fetches: bool,
}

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
        let mut room = [[MaybeUninit::<u64>::uninit(); CHUNK_BYTES / 8]; 3];
        let [packed, old, new] = room.each_mut().map(|room| room.as_mut_ptr().cast::<u8>());
        let (bytes, step) = (place.blocks.size(), CHUNK_BYTES - CHUNK_BYTES % self.item_bytes);
        let lock =
            LazyCell::new(|| segment.accumulate_lock(segment.placement().local_index(owner)));
        for at in (0..bytes).step_by(step) {
            let len = step.min(bytes - at);
            // SAFETY: the caller vouches for the three memories, and each room takes `len` bytes. The result is written
            // only once its part of the operand has been used.
            unsafe {
                let operands = match operand.as_contiguous() {
                    Some(start) => start.wrapping_add(at),
                    None => {
                        operand.read(at, packed, self.update.operand_bytes(len).unwrap_or(0));
                        packed
                    }
                };
                let chunk = Chunk { operands, old, new, fetches: result.is_some() };
                // Only a pair of a value and an index can have a gap, and no such pair has one of these sizes.
                if !self.item_bytes.is_power_of_two() {
                    lock.hold(|| self.update_gathered(place, at..at + len, chunk));
                } else {
                    place.for_each_block(at..at + len, |start, done, len| {
                        let (operands, old) = (operands.wrapping_add(done), old.add(done));
                        let chunk = Chunk { operands, old, ..chunk };
                        match self.item_bytes {
                            _ if !self.update.is_lock_free_at(start)
                                || len & (self.item_bytes - 1) != 0 =>
                            {
                                lock.hold(|| self.update_plainly(start, len, chunk))
                            }
                            8 => self.update_words::<u64>(start, len, chunk),
                            4 => self.update_words::<u32>(start, len, chunk),
                            2 => self.update_words::<u16>(start, len, chunk),
                            _ => self.update_words::<u8>(start, len, chunk),
                        }
                    });
                }
                result.inspect(|result| result.write(at, old, len));
            }
        }
    }

    /// As [`apply`](Self::apply), for one item in one block.
    ///
    /// # Safety
    /// As for [`apply`](Self::apply).
    pub unsafe fn apply_to_item(
        &self,
        item: *mut u8,
        operand: *const u8,
        result: Option<*mut u8>,
        (segment, owner): (&Segment, u32),
    ) {
        let mut room = [MaybeUninit::<u8>::uninit(); u8::MAX as usize];
        let (old, bytes) = (room.as_mut_ptr().cast(), self.item_bytes);
        let chunk =
            Chunk { operands: operand, old, new: std::ptr::null_mut(), fetches: result.is_some() };
        // SAFETY: the caller vouches for the memory, `old` has room for any item, and `new` is not used.
        unsafe {
            if self.update.is_lock_free_at(item) {
                return update_item(self.update, self.reduction.as_ref(), item, operand, result);
            }
            let lock = segment.accumulate_lock(segment.placement().local_index(owner));
            lock.hold(|| self.update_plainly(item, bytes, chunk));
            result.inspect(|result| result.copy_from_nonoverlapping(old, bytes));
        }
    }

    /// For a holder of the lock: updates items that may each lie in several blocks.
    unsafe fn update_gathered(&self, place: &Place<'_>, packed: Range<usize>, chunk: Chunk) {
        let items = chunk.new;
        // SAFETY: as in `apply`.
        unsafe {
            place.for_each_block(packed.clone(), |start, done, len| {
                items.add(done).copy_from_nonoverlapping(start, len)
            });
            self.update_plainly(items, packed.len(), chunk);
            if self.update.action != Action::Fetch {
                place.for_each_block(packed, |start, done, len| {
                    start.copy_from_nonoverlapping(items.add(done), len)
                });
            }
        }
    }

    /// For a holder of the lock: updates one block.
    unsafe fn update_plainly(
        &self,
        start: *mut u8,
        len: usize,
        Chunk { operands, old, fetches, .. }: Chunk,
    ) {
        // SAFETY: as in `apply`. A kernel leaves out an item that a faulty origin has cut in two.
        unsafe {
            if fetches || self.update.action == Action::CompareAndSwap {
                old.copy_from_nonoverlapping(start, len);
            }
            let item = |start: *const u8| std::slice::from_raw_parts(start, len);
            match (self.update.action, &self.reduction) {
                (_, Some(reduction)) => reduction.fold(start, start, operands, len),
                (Action::CompareAndSwap, _) if item(old) != item(operands.add(len)) => {}
                (Action::Replace | Action::CompareAndSwap, _) => start.copy_from(operands, len),
                _ => {}
            }
        }
    }

    /// Updates one block of lock-free items.
    unsafe fn update_words<W: Word>(
        &self,
        start: *mut u8,
        len: usize,
        Chunk { operands, old, new, .. }: Chunk,
    ) {
        let (items, olds, news) = (start.cast::<W>(), old.cast::<W>(), new.cast::<W>());
        let (count, action, reduction) =
            (len / size_of::<W>(), self.update.action, self.reduction.as_ref());
        // SAFETY: as in `apply`, and the items are aligned.
        unsafe {
            let update = |at| {
                let old = update_word(
                    action,
                    reduction,
                    items.add(at),
                    operands.cast::<W>().wrapping_add(at),
                );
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
