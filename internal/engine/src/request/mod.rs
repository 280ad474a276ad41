//! Non-blocking operations, and the ways to wait for them.

mod buffer;
mod handle;
mod list;
mod many;
mod scope;
mod set;

use std::fmt;
use std::time::{Duration, Instant};

pub use buffer::{RecvBuffer, SendBuffer};
pub(crate) use handle::Link;
pub use handle::{Completer, Handle};
pub use list::CompletedList;
pub use many::{
    Pending, testall, testany, testsome, wait_all_as, wait_any_as, wait_first_as, wait_some_as,
    waitall, waitany, waitsome,
};
pub use scope::Scope;
pub use set::RequestSet;

use crate::progress::DeferredDrop;
use crate::raw::Call;
use crate::{Result, Status};

/// An operation in flight. [`wait`](Request::wait) gives a `T`, which includes the buffer that the operation was given.
///
/// Dropping a request never waits. A send, a collective or a file access goes on alone; a receive is cancelled, or its
/// data discarded if it is already matched.
///
/// ```
/// # rankwire::local(2, |world| {
/// let other = 1 - world.rank();
/// let send = world.isend(vec![world.rank() as u32; 3], other, 0)?;
/// let recv = world.irecv(vec![0u32; 8], other, 0)?;
/// let (buffer, status) = recv.wait()?;
/// assert_eq!(buffer[..status.count::<u32>()], [other as u32; 3]);
/// send.wait()?;
/// # Ok(()) }).unwrap();
/// ```
#[must_use = "outside a scope, a dropped receive is cancelled and a dropped send is not waited for"]
pub struct Request<T> {
    handle: Handle,
    /// Gone once it has been given out.
    result: Option<Deferred<T>>,
}

// SAFETY: a shared reference reaches only the handle, which is `Sync`. The result is touched only by value.
unsafe impl<T> Sync for Request<T> {}

/// Makes the result of a complete operation, and owns the operation's memory until then.
type Finisher<T> = Box<dyn FnOnce(Vec<u8>, Status) -> Result<T> + Send>;

/// The start of a slice, and its number of items.
#[derive(Clone, Copy)]
struct ErasedSlice(*mut (), usize);

// SAFETY: it is only ever made into the request's `T`, and a request that holds one is `Send` only if `T` is.
unsafe impl Send for ErasedSlice {}

enum Deferred<T> {
    /// The common case, with no allocation.
    Held {
        value: T,
        note_status: fn(&mut T, Status),
        /// Keeps a dropped request's memory alive.
        keep: fn(T) -> DeferredDrop,
    },
    /// A scope guards the memory. It is held as a pointer, since moving a `&mut` claims that nothing else points there.
    Borrowed {
        slice: ErasedSlice,
        /// May be called once the operation is complete.
        give_back: unsafe fn(ErasedSlice, Status) -> T,
    },
    Later {
        finish: Finisher<T>,
        keep: fn(Finisher<T>) -> DeferredDrop,
    },
}

impl<T> Request<T> {
    /// Blocks until the operation is complete.
    #[track_caller]
    #[inline]
    pub fn wait(self) -> Result<T> {
        self.wait_as(Call::here("wait"))
    }

    /// Waits for at most `timeout`, and gives the request back if it is not complete by then.
    #[track_caller]
    pub fn wait_timeout(self, timeout: Duration) -> Result<Waited<T>> {
        let call = Call::here("wait_timeout");
        if self.handle.wait_until(Instant::now().checked_add(timeout), call)? {
            self.wait_as(call).map(Waited::Complete)
        } else {
            Ok(Waited::TimedOut(self))
        }
    }

    /// Makes what progress it can, and says whether [`wait`](Request::wait) would now return at once.
    pub fn test(&self) -> bool {
        self.handle.test()
    }

    /// Tries to cancel: it works for a receive that is not yet matched, and for a send of which nothing has left.
    ///
    /// [`wait`](Request::wait) then fails with [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled). If it was too late,
    /// the operation completes as usual, so no message is lost.
    pub fn cancel(&self) {
        self.handle.cancel();
    }

    #[inline]
    pub(crate) fn wait_as(mut self, call: Call) -> Result<T> {
        let (outcome, bytes) = match self.result {
            Some(Deferred::Later { .. }) => self.handle.finish_vec(call)?,
            _ => (self.handle.finish(call)?, Vec::new()),
        };
        self.result
            .take()
            .expect("only waiting or dropping takes the result")
            .resolve(bytes, outcome.into_result()?)
    }
}

impl Request<()> {
    /// A send whose memory a scope guards.
    #[inline(always)]
    fn lending(handle: Handle) -> Self {
        let slice = ErasedSlice(std::ptr::null_mut(), 0);
        Self { handle, result: Some(Deferred::Borrowed { slice, give_back: |_, _| () }) }
    }
}

impl<T> Request<(&mut [T], Status)> {
    /// A receive whose memory a scope guards.
    ///
    /// # Safety
    /// `slice` must come from a `&mut [T]` of the request's lifetime, which nothing but the handle's operation uses.
    #[inline(always)]
    unsafe fn borrowing(handle: Handle, slice: *mut [T]) -> Self {
        let give_back = |ErasedSlice(start, len), status| {
            // SAFETY: as the caller promised, and the operation is complete.
            (unsafe { std::slice::from_raw_parts_mut(start.cast(), len) }, status)
        };
        let slice = ErasedSlice(slice.cast(), slice.len());
        Self { handle, result: Some(Deferred::Borrowed { slice, give_back }) }
    }
}

impl<T: Send + 'static> Request<T> {
    /// Changes what the request gives, so that requests of different kinds fit one [`RequestSet`].
    ///
    /// `change` runs in the call that waits.
    pub fn map<U: Send + 'static>(
        mut self,
        change: impl FnOnce(T) -> U + Send + 'static,
    ) -> Request<U> {
        let result = self.result.take().expect("only waiting or dropping takes the result");
        Request::later(
            self.handle.take(),
            Box::new(|bytes, status| result.resolve(bytes, status).map(change)),
        )
    }

    /// A request that gives `value`, which owns the operation's memory.
    #[doc(hidden)]
    #[inline]
    pub fn holding(handle: Handle, value: T) -> Self {
        Self::noting(handle, value, |_, _| ())
    }

    /// A request that gives what `finish` makes of `value`, which owns the operation's memory.
    #[doc(hidden)]
    pub fn finishing<V: Send + 'static>(
        handle: Handle,
        value: V,
        finish: impl FnOnce(V, Status) -> Result<T> + Send + 'static,
    ) -> Self {
        Self::later(handle, Box::new(|_, status| finish(value, status)))
    }

    #[inline]
    pub(crate) fn noting(handle: Handle, value: T, note_status: fn(&mut T, Status)) -> Self {
        Self {
            handle,
            result: Some(Deferred::Held { value, note_status, keep: |value| Box::new(value) }),
        }
    }

    /// `finish` is given the bytes that a growing receive allocated.
    pub(crate) fn later(handle: Handle, finish: Finisher<T>) -> Self {
        Self { handle, result: Some(Deferred::Later { finish, keep: |finish| Box::new(finish) }) }
    }
}

impl<T> Deferred<T> {
    #[inline]
    fn resolve(self, bytes: Vec<u8>, status: Status) -> Result<T> {
        match self {
            Deferred::Held { mut value, note_status, .. } => {
                note_status(&mut value, status);
                Ok(value)
            }
            // SAFETY: a result is resolved only once its operation is complete, and `self` is used up.
            Deferred::Borrowed { slice, give_back } => Ok(unsafe { give_back(slice, status) }),
            Deferred::Later { finish, .. } => finish(bytes, status),
        }
    }
}

impl<T> Drop for Request<T> {
    #[inline]
    fn drop(&mut self) {
        // The end of its scope waits for a borrowing request, receive or not.
        if matches!(self.result, Some(Deferred::Borrowed { .. })) {
            return self.handle.leave_to_scope();
        }
        self.handle.release(true, || match self.result.take()? {
            Deferred::Held { value, keep, .. } => Some(keep(value)),
            Deferred::Borrowed { .. } => None,
            Deferred::Later { finish, keep } => Some(keep(finish)),
        });
    }
}

impl<T> fmt::Debug for Request<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Request")
            .field("complete", &self.handle.peek().is_some())
            .finish_non_exhaustive()
    }
}

/// What [`Request::wait_timeout`] gives.
#[derive(Debug)]
#[must_use = "a request that timed out is dropped with this value"]
pub enum Waited<T> {
    /// The operation's result.
    Complete(T),
    /// The request, still in flight.
    TimedOut(Request<T>),
}
