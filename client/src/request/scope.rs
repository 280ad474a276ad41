//! Non-blocking calls on borrowed slices.

use bytemuck::{Pod, TransparentWrapper};
use rankwire_engine::{self as engine, Call, Mode, SendBuf};

use crate::{Comm, Layout, Request, Result, Status};

/// Lends slices to non-blocking calls, until the end of [`Comm::scope`].
#[derive(Debug, TransparentWrapper)]
#[repr(transparent)]
pub struct Scope<'scope, 'env: 'scope>(pub(crate) engine::Scope<'scope, 'env>);

impl Comm {
    /// Runs `body`, whose non-blocking calls may borrow slices instead of owning buffers.
    ///
    /// If `body` succeeds, the scope waits for all its requests, dropped ones included, and fails if one that nobody
    /// waited for did. If `body` fails or panics, nothing waits: receives are cancelled, and sends go on from a copy.
    ///
    /// ```
    /// # rankwire::local(2, |world| {
    /// let other = 1 - world.rank();
    /// let mut row = [world.rank() as f64; 6];
    /// let (interior, halo) = row.split_at_mut(5);
    /// world.scope(|scope| {
    ///     let _ = scope.isend(&interior[4..], other, 0)?;
    ///     let _ = scope.irecv(halo, other, 0)?;
    ///     Ok(())
    /// })?;
    /// assert_eq!(row[5], other as f64);
    /// # Ok(()) }).unwrap();
    /// ```
    #[track_caller]
    pub fn scope<'env, T>(
        &'env self,
        body: impl for<'scope> FnOnce(&'scope Scope<'scope, 'env>) -> Result<T>,
    ) -> Result<T> {
        let call = Call::here("the end of a scope");
        Ok(self.0.scope(call, |scope| Ok(body(Scope::wrap_ref(scope))?))?)
    }
}

impl<'scope> Scope<'scope, '_> {
    /// As [`Comm::isend`], from a slice.
    #[track_caller]
    #[inline(always)]
    pub fn isend<T: Pod>(
        &'scope self,
        values: &'scope [T],
        dest: usize,
        tag: i32,
    ) -> Result<Request<()>> {
        Ok(Request(self.0.isend(SendBuf::of(values), dest, tag, Mode::Standard)?))
    }

    /// As [`Comm::issend`], from a slice.
    #[track_caller]
    pub fn issend<T: Pod>(
        &'scope self,
        values: &'scope [T],
        dest: usize,
        tag: i32,
    ) -> Result<Request<()>> {
        Ok(Request(self.0.isend(SendBuf::of(values), dest, tag, Mode::Synchronous)?))
    }

    /// As [`Comm::isend_layout`], from a slice.
    #[track_caller]
    pub fn isend_layout<T: Pod>(
        &'scope self,
        values: &'scope [T],
        layout: &Layout,
        dest: usize,
        tag: i32,
    ) -> Result<Request<()>> {
        let buffer = SendBuf::of(values).select(Some(&layout.0))?;
        Ok(Request(self.0.isend(buffer, dest, tag, Mode::Standard)?))
    }

    /// As [`Comm::irecv`], into a slice, which the request gives back. Dropping the request does not cancel it.
    #[track_caller]
    #[inline(always)]
    pub fn irecv<T: Pod>(
        &'scope self,
        values: &'scope mut [T],
        source: usize,
        tag: i32,
    ) -> Result<Request<(&'scope mut [T], Status)>> {
        Ok(Request(self.0.irecv(values, None, source, tag)?))
    }

    /// As [`Comm::irecv_layout`], into a slice, which the request gives back. Dropping the request does not cancel it.
    #[track_caller]
    pub fn irecv_layout<T: Pod>(
        &'scope self,
        values: &'scope mut [T],
        layout: &Layout,
        source: usize,
        tag: i32,
    ) -> Result<Request<(&'scope mut [T], Status)>> {
        Ok(Request(self.0.irecv(values, Some(&layout.0), source, tag)?))
    }
}
