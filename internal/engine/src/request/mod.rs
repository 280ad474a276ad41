//! Non-blocking operations, and the ways to wait for them.

mod handle;
mod list;
mod many;
mod scope;

use std::mem::ManuallyDrop;

pub(crate) use handle::HandleState;
pub use handle::{Completer, Handle};
pub use list::CompletedList;
pub use many::{all_succeeded, wait_all, wait_any, wait_first, wait_some};
pub use scope::Scope;

use crate::call::Call;
use crate::protocol::DeferredDrop;
use crate::{Result, Status};

/// An operation in flight, and the value that owns or borrows its memory. Waiting gives the value back.
///
/// Dropping a request never waits: the engine keeps the value for as long as the operation goes on. Forgetting a
/// request forgets the value too, so the memory stays valid.
pub struct Request<T> {
    handle: Handle,
    /// `None` once waiting or mapping has taken the value.
    result: Option<Deferred<T>>,
}

// SAFETY: a shared reference reaches only the handle, which is `Sync`. The result is touched only by value.
unsafe impl<T> Sync for Request<T> {}

/// Makes the result of a complete operation, and owns the operation's memory until then.
type Finisher<T> = Box<dyn FnOnce(Vec<u8>, Status) -> Result<T> + Send>;

/// The start of a slice, and its number of items.
#[derive(Clone, Copy)]
struct ErasedSlice(*mut (), usize);

// SAFETY: the slice only ever becomes the request's `T`, and a request that holds one is `Send` only if `T` is.
unsafe impl Send for ErasedSlice {}

enum Deferred<T> {
    /// The common case, with no allocation.
    Held {
        value: T,
        note_status: fn(&mut T, Status),
        /// Keeps a dropped request's memory alive.
        keep: fn(T) -> DeferredDrop,
    },
    /// A scope guards the memory. This is a pointer, since moving a `&mut` claims that nothing else points there.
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
    #[inline]
    pub fn handle(&self) -> &Handle {
        &self.handle
    }

    /// Blocks until the operation is complete.
    #[inline]
    pub fn wait(mut self, call: Call) -> Result<T> {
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
    pub(crate) fn lending(handle: Handle) -> Self {
        let slice = ErasedSlice(std::ptr::null_mut(), 0);
        Self { handle, result: Some(Deferred::Borrowed { slice, give_back: |_, _| () }) }
    }
}

impl<T, S: From<Status>> Request<(&mut [T], S)> {
    /// A receive whose memory a scope guards.
    ///
    /// # Safety
    /// `slice` must come from a `&mut [T]` of the request's lifetime, which nothing but the handle's operation uses.
    #[inline(always)]
    pub(crate) unsafe fn borrowing(handle: Handle, slice: *mut [T]) -> Self {
        let give_back = |ErasedSlice(start, len), status| {
            // SAFETY: as the caller promised, and the operation is complete.
            (unsafe { std::slice::from_raw_parts_mut(start.cast(), len) }, S::from(status))
        };
        let slice = ErasedSlice(slice.cast(), slice.len());
        Self { handle, result: Some(Deferred::Borrowed { slice, give_back }) }
    }
}

impl<T: Send + 'static> Request<T> {
    /// Changes what the request gives. `change` runs in the call that waits.
    pub fn map<U: Send + 'static>(
        mut self,
        change: impl FnOnce(T) -> U + Send + 'static,
    ) -> Request<U> {
        let result = self.result.take().expect("only waiting or dropping takes the result");
        Request::later(self.handle.take(), |bytes, status| {
            result.resolve(bytes, status).map(change)
        })
    }

    /// A request that gives `value`, which owns the operation's memory.
    #[inline]
    pub fn holding(handle: Handle, value: T) -> Self {
        Self::noting(handle, value, |_, _| ())
    }

    #[inline]
    fn noting(handle: Handle, value: T, note_status: fn(&mut T, Status)) -> Self {
        Self {
            handle,
            result: Some(Deferred::Held { value, note_status, keep: |value| Box::new(value) }),
        }
    }

    /// A request that gives what `finish` makes of the status, and of any bytes that the receive allocated.
    pub fn later(
        handle: Handle,
        finish: impl FnOnce(Vec<u8>, Status) -> Result<T> + Send + 'static,
    ) -> Self {
        let later = Deferred::Later { finish: Box::new(finish), keep: |finish| Box::new(finish) };
        Self { handle, result: Some(later) }
    }
}

impl<B: Send + 'static, S: From<Status> + Send + 'static> Request<(B, S)> {
    /// A request that gives `buffer`, which owns the operation's memory, and the operation's status.
    #[inline]
    pub(crate) fn with_status(handle: Handle, buffer: B) -> Self {
        // Should the conversion panic, the buffer must not be freed under the operation.
        let (buffer, blank) = (ManuallyDrop::new(buffer), Status::of_bytes(0).into());
        let value = (ManuallyDrop::into_inner(buffer), blank);
        Self::noting(handle, value, |value, status| value.1 = status.into())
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
