//! Accesses to one block of memory that this rank has mapped, with valid arguments and nothing else to do.
//!
//! Like the engine's other short cuts, each does what the ordinary way would have done, or declines and changes
//! nothing.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::fence;

use super::Window;
use super::transfer::copy_racing;
use crate::access::{Accumulator, Action, Update};
use crate::buffer::{RecvBuf, Region, SendBuf};

impl Window {
    #[inline(always)]
    pub fn try_put(&self, data: &SendBuf, rank: usize, displacement: i64) -> Option<()> {
        let (src, bytes) = (data.as_contiguous()?, data.len());
        let dst = self.address(rank, displacement, bytes)?;
        self.admit(Some(bytes))?;
        // SAFETY: the buffer is valid, and the block lies in a part that this rank has mapped.
        unsafe { copy_racing(&Region::contiguous(src, bytes), &Region::contiguous(dst, bytes)) };
        Some(())
    }

    #[inline(always)]
    pub fn try_get(&self, result: &RecvBuf, rank: usize, displacement: i64) -> Option<()> {
        let (dst, bytes) = (result.as_contiguous()?, result.len());
        let src = self.address(rank, displacement, bytes)?;
        self.admit(Some(bytes))?;
        // SAFETY: as in `try_put`.
        unsafe { copy_racing(&Region::contiguous(src, bytes), &Region::contiguous(dst, bytes)) };
        Some(())
    }

    /// It takes only a single item.
    #[inline(always)]
    pub fn try_accumulate(
        &self,
        update: Update,
        operand: &SendBuf,
        result: Option<&RecvBuf>,
        rank: usize,
        displacement: i64,
    ) -> Option<()> {
        let bytes = usize::from(update.item_bytes);
        let item = self.address(rank, displacement, bytes)?;
        let result = match result {
            Some(result) => Some(result.as_contiguous().filter(|_| result.len() == bytes)?),
            None => None,
        };
        let is_whole =
            update.action == Action::Fetch || update.operand_bytes(bytes)? == operand.len();
        let operand =
            operand.as_contiguous().filter(|_| is_whole && update.is_lock_free_at(item))?;
        let accumulator = Accumulator::new(update, self.resolver)?;
        self.admit(Some(bytes))?;
        // SAFETY: as in `try_put`, and the lengths and the item's alignment were just checked.
        unsafe { accumulator.apply_to_word(item, operand, result) };
        Some(())
    }

    /// Serves for a flush and for a local one.
    #[inline(always)]
    pub fn try_flush(&self, rank: usize) -> Option<()> {
        if self.parts.get(rank)?.base.is_null() || !self.epochs.allows_flush(rank) {
            return None;
        }
        self.admit(None)?;
        fence(SeqCst);
        Some(())
    }

    #[inline(always)]
    fn address(&self, rank: usize, displacement: i64, bytes: usize) -> Option<*mut u8> {
        let part = self.parts.get(rank).filter(|part| !part.base.is_null())?;
        let start = usize::try_from(displacement).ok()?.checked_mul(part.displacement_unit)?;
        let is_inside = bytes > 0 && start.checked_add(bytes)? <= part.bytes;
        (is_inside && self.epochs.allows_access(rank)).then(|| part.base.wrapping_add(start))
    }

    /// Counts the call, and any access of so many bytes, unless the engine needs the ordinary way.
    #[inline(always)]
    fn admit(&self, accessed: Option<usize>) -> Option<()> {
        self.comm.engine().briefly_with_windows(
            #[inline(always)]
            |windows, endpoint| {
                let is_plain =
                    endpoint.may_cut_short() && endpoint.protocol.peers().departures() == 0;
                (is_plain && windows.may_skip_poll())
                    .then(|| accessed.into_iter().for_each(|bytes| windows.count_access(bytes)))
            },
        )
    }
}
