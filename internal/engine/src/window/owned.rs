//! Accesses on memory that is borrowed for a blocking call, or owned by a request.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::fence;

use super::{Target, Window};
use crate::access::Update;
use crate::buffer::{Owned, OwnedMut, RecvBuf, SendBuf};
use crate::call::Call;
use crate::request::{Handle, Request};
use crate::{PROC_NULL, Result};

fn block(rank: usize, displacement: i64, bytes: usize) -> Target<'static> {
    Target { rank, displacement, bytes, layout: None }
}

/// Each is complete when it returns. None is for a window that another thread may free meanwhile.
impl Window {
    #[inline]
    pub fn put_now(
        &self,
        data: SendBuf<'_>,
        rank: usize,
        displacement: i64,
        call: Call,
    ) -> Result<()> {
        if self.try_put(&data, rank, displacement).is_some() {
            fence(SeqCst);
            return Ok(());
        }
        let target = block(rank, displacement, data.len());
        // SAFETY: the engine has let go of the buffer when `completing` returns.
        self.completing(rank, || self.put(unsafe { data.extend() }, target, call), call)
    }

    #[inline]
    pub fn get_now(
        &self,
        result: RecvBuf<'_>,
        rank: usize,
        displacement: i64,
        call: Call,
    ) -> Result<()> {
        if self.try_get(&result, rank, displacement).is_some() {
            fence(SeqCst);
            return Ok(());
        }
        let target = block(rank, displacement, result.len());
        // SAFETY: as in `put_now`.
        self.completing(rank, || self.get(unsafe { result.extend() }, target, call), call)
    }

    /// Updates as many items as `result` has room for, or else as `operand` has.
    #[inline]
    pub fn accumulate_now(
        &self,
        update: Update,
        operand: SendBuf<'_>,
        result: Option<RecvBuf<'_>>,
        (rank, displacement): (usize, i64),
        call: Call,
    ) -> Result<()> {
        if self.try_accumulate(update, &operand, result.as_ref(), rank, displacement).is_some() {
            return Ok(());
        }
        let target =
            block(rank, displacement, result.as_ref().map_or(operand.len(), |it| it.len()));
        // SAFETY: as in `put_now`.
        let result = result.map(|result| unsafe { result.extend() });
        self.completing(rank, || self.accumulate(update, operand, result, target, call), call)
    }

    /// An access that fails to start holds no buffer, unless the engine is closed, and then it touches none.
    fn completing(
        &self,
        rank: usize,
        access: impl FnOnce() -> Result<()>,
        call: Call,
    ) -> Result<()> {
        let _slice = self.comm.trace(call);
        access()?;
        if rank == PROC_NULL {
            return Ok(());
        }
        self.complete_at(&mut self.enter()?, rank, call)
    }
}

/// Each request gives its buffer back.
impl Window {
    #[track_caller]
    pub fn iput<B: Owned>(
        &self,
        data: B,
        rank: usize,
        displacement: i64,
        call: Call,
    ) -> Result<Request<B>> {
        // SAFETY: the request keeps the buffer until the engine has let go of it.
        let lent = unsafe { data.send_buf().extend() };
        let target = block(rank, displacement, lent.len());
        let begun = self.put(lent, target, call);
        Request::owning(begun.and_then(|()| self.start_completion(rank)), data)
    }

    #[track_caller]
    pub fn iget<B: OwnedMut>(
        &self,
        mut result: B,
        rank: usize,
        displacement: i64,
        call: Call,
    ) -> Result<Request<B>> {
        // SAFETY: as in `iput`.
        let lent = unsafe { result.recv_buf().extend() };
        let target = block(rank, displacement, lent.len());
        let begun = self.get(lent, target, call);
        Request::owning(begun.and_then(|()| self.start_completion(rank)), result)
    }

    pub fn iaccumulate(
        &self,
        update: Update,
        operand: SendBuf<'_>,
        (rank, displacement): (usize, i64),
        call: Call,
    ) -> Result<Handle> {
        let target = block(rank, displacement, operand.len());
        self.accumulate(update, operand, None, target, call)?;
        self.start_completion(rank)
    }

    /// An accumulate that fetches as many items as `result` has room for.
    #[track_caller]
    pub fn ifetch<B: OwnedMut>(
        &self,
        update: Update,
        operand: SendBuf<'_>,
        mut result: B,
        (rank, displacement): (usize, i64),
        call: Call,
    ) -> Result<Request<B>> {
        // SAFETY: as in `iput`.
        let lent = unsafe { result.recv_buf().extend() };
        let target = block(rank, displacement, lent.len());
        let begun = self.accumulate(update, operand, Some(lent), target, call);
        Request::owning(begun.and_then(|()| self.start_completion(rank)), result)
    }
}
