//! Non-blocking sends and receives whose memory a request owns, or a scope guards.

use bytemuck::Pod;

use crate::buffer::{Layout, Owned, OwnedMut, RecvBuf, SendBuf};
use crate::comm::Comm;
use crate::error::Result;
use crate::protocol::{Mode, Sink};
use crate::request::{Request, Scope};
use crate::status::Status;

impl Comm {
    /// Starts to send the parts of `buffer` that `layout` selects, or all of it.
    #[inline]
    #[track_caller]
    pub fn isend<B: Owned>(
        &self,
        buffer: B,
        layout: Option<&Layout>,
        dest: usize,
        tag: i32,
        mode: Mode,
    ) -> Result<Request<B>> {
        let started = match buffer.send_buf().select(layout) {
            // SAFETY: the request keeps the buffer until the engine has let go of it.
            Ok(lent) => self.start_send(unsafe { lent.extend() }, dest, tag, mode),
            Err(error) => Err(error),
        };
        Request::owning(started, buffer)
    }

    /// Starts to receive into the parts of `buffer` that `layout` selects, or into all of it.
    #[inline]
    #[track_caller]
    pub fn irecv<B: OwnedMut, S: From<Status> + Send + 'static>(
        &self,
        mut buffer: B,
        layout: Option<&Layout>,
        source: usize,
        tag: i32,
    ) -> Result<Request<(B, S)>> {
        let started = match buffer.recv_buf().select(layout) {
            // SAFETY: the request keeps the buffer until the engine has let go of it.
            Ok(lent) => self.start_recv(unsafe { lent.extend() }, source, tag),
            Err(error) => Err(error),
        };
        Request::with_status(started, buffer)
    }

    /// Starts to receive into a vector that is allocated when a message is matched.
    #[track_caller]
    pub fn irecv_vec<T: Pod + Send, S: From<Status> + Send + 'static>(
        &self,
        source: usize,
        tag: i32,
    ) -> Result<Request<(Vec<T>, S)>> {
        let sink = Sink::growing_values::<T>();
        Ok(Request::of_values(self.start_growing_recv(sink, source, tag, "irecv_vec")?))
    }
}

impl<'scope> Scope<'scope, '_> {
    #[inline(always)]
    #[track_caller]
    pub fn isend(
        &'scope self,
        buffer: SendBuf<'scope>,
        dest: usize,
        tag: i32,
        mode: Mode,
    ) -> Result<Request<()>> {
        // SAFETY: the memory is borrowed until `Comm::scope` ends, which takes it back from the engine on every path.
        let lent = unsafe { buffer.extend() };
        Ok(Request::lending(self.comm.start_send_in(Some(self.id), lent, dest, tag, mode)?))
    }

    /// The buffer stays borrowed until the scope ends.
    #[track_caller]
    pub fn irecv_into<S: From<Status>>(
        &'scope self,
        buffer: RecvBuf<'scope>,
        source: usize,
        tag: i32,
    ) -> Result<Request<S>> {
        // SAFETY: as in `isend`.
        let lent = unsafe { buffer.extend() };
        Ok(Request::filling(self.comm.start_recv_in(Some(self.id), lent, source, tag)?))
    }

    /// The request gives `values` back.
    #[inline(always)]
    #[track_caller]
    pub fn irecv<T: Pod, S: From<Status>>(
        &'scope self,
        values: &'scope mut [T],
        layout: Option<&Layout>,
        source: usize,
        tag: i32,
    ) -> Result<Request<(&'scope mut [T], S)>> {
        let slice = std::ptr::from_mut(values);
        // SAFETY: as in `isend`; and the request gives the slice back only once the receive is complete.
        unsafe {
            let lent = RecvBuf::of(&mut *slice).select(layout)?.extend();
            let handle = self.comm.start_recv_in(Some(self.id), lent, source, tag)?;
            Ok(Request::borrowing(handle, slice))
        }
    }
}
