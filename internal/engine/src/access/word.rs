//! Updates of one item with the processor's atomic instructions.

use std::sync::atomic::Ordering::{Acquire, SeqCst};
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64};

use bytemuck::Pod;

use super::update::{Action, Update};
use crate::buffer::Reduction;

/// Updates one item, and stores what it held in `result`. Only [`Action::Reduce`] needs a `reduction`.
///
/// # Safety
/// The item must be valid and [lock-free](Update::is_lock_free_at). The operand must be as long as
/// [`Update::operand_bytes`] says, and the result as long as the item.
#[inline(always)]
pub(crate) unsafe fn update_item(
    Update { action, item_bytes, .. }: Update,
    reduction: Option<&Reduction<'_>>,
    item: *mut u8,
    operand: *const u8,
    result: Option<*mut u8>,
) {
    macro_rules! update {
        ($word:ty) => {
            // SAFETY: the caller vouches for the memory, and the item is aligned.
            unsafe {
                let old = update_word::<$word>(action, reduction, item.cast(), operand.cast());
                result.inspect(|result| result.cast::<$word>().write_unaligned(old));
            }
        };
    }
    match item_bytes {
        8 => update!(u64),
        4 => update!(u32),
        2 => update!(u16),
        _ => update!(u8),
    }
}

/// As [`update_item`], and gives what the item held.
#[inline(always)]
pub(super) unsafe fn update_word<W: Word>(
    action: Action,
    reduction: Option<&Reduction<'_>>,
    item: *mut W,
    operand: *const W,
) -> W {
    // SAFETY: as in `update_item`.
    unsafe {
        match (action, reduction) {
            (Action::Add, _) => W::add(item, operand.read_unaligned()),
            (Action::Replace, _) => W::swap(item, operand.read_unaligned()),
            (Action::CompareAndSwap, _) => {
                let [new, expected] = operand.cast::<[W; 2]>().read_unaligned();
                W::compare_and_swap(item, expected, new)
            }
            (Action::Reduce(..), Some(reduction)) => loop {
                let (old, mut new) = (W::load(item), W::zeroed());
                let (left, dst) = ((&raw const old).cast(), (&raw mut new).cast());
                reduction.fold(dst, left, operand.cast(), size_of::<W>());
                if W::compare_and_swap(item, old, new) == old {
                    break old;
                }
            },
            _ => W::load(item),
        }
    }
}

/// The atomic instructions for one size. Each gives what the item held, and needs a valid and aligned item.
pub(super) trait Word: Pod + PartialEq {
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
