//! Non-blocking calls on borrowed slices.

use std::marker::PhantomData;

use bytemuck::Pod;

use super::Request;
use crate::p2p::{laid_out, select};
use crate::progress::{Awaited, Mode, Wait};
use crate::raw::{Call, Element, Region};
use crate::{Comm, Layout, Result, Status};

/// Lends slices to non-blocking calls, until the end of [`Comm::scope`].
#[derive(Debug)]
pub struct Scope<'scope, 'env: 'scope> {
    comm: &'scope Comm,
    id: u32,
    /// Both lifetimes are invariant, so that neither a shorter borrow can be lent nor a request escape.
    lifetimes: PhantomData<(&'scope mut &'scope (), &'env mut &'env ())>,
}

/// Takes the memory back from the engine however the scope is left.
struct Reclaim<'a> {
    comm: &'a Comm,
    id: u32,
}

impl Drop for Reclaim<'_> {
    fn drop(&mut self) {
        if let Ok(mut state) = self.comm.engine().enter() {
            state.end_scope(self.id);
        }
    }
}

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
        let id = self.engine().enter()?.begin_scope();
        let reclaim = Reclaim { comm: self, id };
        let value = body(&Scope { comm: self, id, lifetimes: PhantomData })?;
        let _slice = self.engine().slice(call);
        let mut state = self.engine().enter()?;
        let waited = state.block(Wait::new(call, &|_| Awaited::Scope(id)), |state| {
            (state.scopes[id as usize].unfinished == 0).then_some(())
        });
        std::mem::forget(reclaim);
        let unseen = state.end_scope(id);
        drop(state);
        waited.and(unseen.map_or(Ok(value), Err))
    }
}

impl<'scope> Scope<'scope, '_> {
    /// As [`Comm::isend`], from a slice.
    #[inline(always)]
    pub fn isend<T: Pod>(
        &'scope self,
        values: &'scope [T],
        dest: usize,
        tag: i32,
    ) -> Result<Request<()>> {
        self.send(Region::of(values), dest, tag, Mode::Standard, Element::of::<T>())
    }

    /// As [`Comm::issend`], from a slice.
    pub fn issend<T: Pod>(
        &'scope self,
        values: &'scope [T],
        dest: usize,
        tag: i32,
    ) -> Result<Request<()>> {
        self.send(Region::of(values), dest, tag, Mode::Synchronous, Element::of::<T>())
    }

    /// As [`Comm::isend_layout`], from a slice.
    pub fn isend_layout<T: Pod>(
        &'scope self,
        values: &'scope [T],
        layout: &Layout,
        dest: usize,
        tag: i32,
    ) -> Result<Request<()>> {
        self.send(
            laid_out(Region::of(values), layout)?,
            dest,
            tag,
            Mode::Standard,
            Element::within::<T>(),
        )
    }

    /// As [`Comm::irecv`], into a slice, which the request gives back. Dropping the request does not cancel it.
    #[inline(always)]
    pub fn irecv<T: Pod>(
        &'scope self,
        values: &'scope mut [T],
        source: usize,
        tag: i32,
    ) -> Result<Request<(&'scope mut [T], Status)>> {
        self.recv(values, None, source, tag)
    }

    /// As [`Comm::irecv_layout`], into a slice, which the request gives back. Dropping the request does not cancel it.
    pub fn irecv_layout<T: Pod>(
        &'scope self,
        values: &'scope mut [T],
        layout: &Layout,
        source: usize,
        tag: i32,
    ) -> Result<Request<(&'scope mut [T], Status)>> {
        self.recv(values, Some(layout), source, tag)
    }

    /// `region` must be borrowed for `'scope`.
    #[inline(always)]
    fn send(
        &self,
        region: Region,
        dest: usize,
        tag: i32,
        mode: Mode,
        element: Element,
    ) -> Result<Request<()>> {
        // SAFETY: the memory is borrowed until `Comm::scope` ends, which takes it back from the engine on every path.
        let handle =
            unsafe { self.comm.start_send_in(Some(self.id), region, dest, tag, mode, element) }?;
        Ok(Request::lending(handle))
    }

    #[inline(always)]
    fn recv<T: Pod>(
        &self,
        values: &'scope mut [T],
        layout: Option<&Layout>,
        source: usize,
        tag: i32,
    ) -> Result<Request<(&'scope mut [T], Status)>> {
        let (bytes, slice) = (size_of_val(values), std::ptr::from_mut(values));
        let (region, element) = select::<T>(Region::contiguous(slice.cast(), bytes), layout)?;
        // SAFETY: as in `send`; and the request gives the slice back only once the receive is complete.
        unsafe {
            let handle = self.comm.start_recv_in(Some(self.id), region, source, tag, element)?;
            Ok(Request::borrowing(handle, slice))
        }
    }
}
