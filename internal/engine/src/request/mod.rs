//! Non-blocking operations, and the ways to wait for them.

mod handle;
mod list;
mod many;
mod scope;

use std::any::Any;
use std::mem::ManuallyDrop;
use std::panic::Location;
use std::task::{Poll, Waker};

use bytemuck::Pod;
pub(crate) use handle::HandleState;
pub use handle::{Completer, Handle};
pub use list::CompletedList;
pub use many::{all_succeeded, wait_all, wait_any, wait_first, wait_some};
pub use scope::Scope;

use crate::buffer::Storage;
use crate::call::Call;
use crate::protocol::{DeferredDrop, Outcome};
use crate::{Error, ErrorKind, Result, Status};

/// An operation in flight, and the value that owns or borrows its memory. Waiting gives the value back, and
/// an error carries the buffer.
///
/// Dropping a request never waits: the engine keeps the value for as long as the operation goes on. Forgetting a
/// request forgets the value too, so the memory stays valid.
pub struct Request<T> {
    handle: Handle,
    /// `None` once waiting, polling or mapping has taken the value.
    result: Option<Deferred<T>>,
    /// The application's line that started the operation. A future has no other: its caller is often an executor.
    started_at: &'static Location<'static>,
}

// SAFETY: a shared reference reaches only the handle, which is `Sync`. The result is touched only by value.
unsafe impl<T> Sync for Request<T> {}

/// Makes the result of an operation that has ended, and owns the operation's memory until then.
type Finisher<T> = Box<dyn FnOnce(Storage, Result<Status>) -> Result<T> + Send>;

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
        /// The part that owns the memory: for the engine if the request is dropped, and for the error if it fails.
        into_buffer: fn(T) -> Box<dyn Any + Send>,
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

    #[inline(always)]
    #[track_caller]
    fn new(handle: Handle, result: Deferred<T>) -> Self {
        Self { handle, result: Some(result), started_at: Location::caller() }
    }

    pub fn started_at(&self) -> &'static Location<'static> {
        self.started_at
    }

    /// Whether the request has given its result.
    pub fn is_spent(&self) -> bool {
        self.result.is_none()
    }

    /// Blocks until the operation is complete.
    #[inline]
    pub fn wait(mut self, call: Call) -> Result<T> {
        self.finish(call)
    }

    /// As [`Request::wait`], for a future. An error names the line that started the operation.
    pub fn poll(&mut self, waker: &Waker) -> Poll<Result<T>> {
        let call = Call { name: "a future", location: Some(self.started_at) };
        if !self.handle.poll(waker, call) {
            return Poll::Pending;
        }
        Poll::Ready(self.finish(call).map_err(|error| error.returned_at(self.started_at)))
    }

    #[inline(always)]
    fn finish(&mut self, call: Call) -> Result<T> {
        let ended = match self.result {
            Some(Deferred::Later { .. }) => return self.finish_later(call),
            _ => self.handle.finish(call).and_then(Outcome::into_result),
        };
        match ended {
            Ok(status) => Deferred::resolve(self.result.take(), Storage::default(), Ok(status)),
            Err(error) => self.fail(error),
        }
    }

    #[inline(never)]
    fn finish_later(&mut self, call: Call) -> Result<T> {
        match self.handle.finish_storage(call) {
            Ok((outcome, storage)) => {
                Deferred::resolve(self.result.take(), storage, outcome.into_result())
            }
            Err(error) => self.fail(error),
        }
    }

    /// Gives the operation up, as dropping the request would. The error gets the buffer, unless that is still in use.
    #[cold]
    #[inline(never)]
    pub fn fail(&mut self, error: Error) -> Result<T> {
        self.release(true);
        Deferred::resolve(self.result.take(), Storage::default(), Err(error))
    }

    /// As dropping the request, but a receive goes on too.
    pub(crate) fn detach(mut self) {
        self.release(false);
    }

    /// Leaves the result in place if the engine has no more use for its memory.
    #[inline(always)]
    fn release(&mut self, cancel_receive: bool) {
        // The end of its scope waits for a borrowing request, receive or not.
        if matches!(self.result, Some(Deferred::Borrowed { .. })) {
            return self.handle.leave_to_scope();
        }
        self.handle.release(cancel_receive, || match self.result.take()? {
            Deferred::Held { value, into_buffer, .. } => Some(into_buffer(value)),
            Deferred::Borrowed { .. } => None,
            Deferred::Later { finish, keep } => Some(keep(finish)),
        });
    }
}

impl Request<()> {
    /// A send whose memory a scope guards.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn lending(handle: Handle) -> Self {
        let slice = ErasedSlice(std::ptr::null_mut(), 0);
        Self::new(handle, Deferred::Borrowed { slice, give_back: |_, _| () })
    }
}

impl<S: From<Status>> Request<S> {
    /// A receive whose memory a scope guards until its end.
    #[track_caller]
    pub(crate) fn filling(handle: Handle) -> Self {
        let slice = ErasedSlice(std::ptr::null_mut(), 0);
        Self::new(handle, Deferred::Borrowed { slice, give_back: |_, status| status.into() })
    }
}

impl<T, S: From<Status>> Request<(&mut [T], S)> {
    /// A receive whose memory a scope guards.
    ///
    /// # Safety
    /// `slice` must come from a `&mut [T]` of the request's lifetime, which nothing but the handle's operation uses.
    #[inline(always)]
    #[track_caller]
    pub(crate) unsafe fn borrowing(handle: Handle, slice: *mut [T]) -> Self {
        let give_back = |ErasedSlice(start, len), status| {
            // SAFETY: as the caller promised, and the operation is complete.
            (unsafe { std::slice::from_raw_parts_mut(start.cast(), len) }, S::from(status))
        };
        let slice = ErasedSlice(slice.cast(), slice.len());
        Self::new(handle, Deferred::Borrowed { slice, give_back })
    }
}

impl<T: Send + 'static> Request<T> {
    /// Changes what the request gives. `change` runs in the call that waits.
    pub fn map<U: Send + 'static>(
        mut self,
        change: impl FnOnce(T) -> U + Send + 'static,
    ) -> Request<U> {
        let result = self.result.take().map(|result| {
            Deferred::later(|storage, ended| {
                Deferred::resolve(Some(result), storage, ended).map(change)
            })
        });
        Request { handle: self.handle.take(), result, started_at: self.started_at }
    }

    /// A request that gives `value`, which owns the operation's memory.
    #[inline]
    #[track_caller]
    pub fn holding(handle: Handle, value: T) -> Self {
        let (note_status, into_buffer) = (|_: &mut T, _| (), |value| Box::new(value) as _);
        Self::new(handle, Deferred::Held { value, note_status, into_buffer })
    }

    /// As [`Request::holding`], for an operation that may have failed to start. The error then gets the buffer.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn owning(started: Result<Handle>, buffer: T) -> Result<Self> {
        match started {
            Ok(handle) => Ok(Self::holding(handle, buffer)),
            Err(error) => Err(error.with_buffer(Box::new(buffer))),
        }
    }

    /// A request that gives what `finish` makes of the status, and of any bytes that the receive allocated.
    #[track_caller]
    pub fn later(
        handle: Handle,
        finish: impl FnOnce(Vec<u8>, Status) -> Result<T> + Send + 'static,
    ) -> Self {
        Self::new(handle, Deferred::later(|storage, ended| finish(storage.into_bytes(), ended?)))
    }
}

impl<T: Pod + Send, S: From<Status> + Send + 'static> Request<(Vec<T>, S)> {
    /// A request that gives the values that its receive allocated.
    #[track_caller]
    pub(crate) fn of_values(handle: Handle) -> Self {
        let finish = |storage: Storage, ended: Result<Status>| {
            ended.map(|status| (storage.into_values(), status.into()))
        };
        Self::new(handle, Deferred::later(finish))
    }
}

impl<B: Send + 'static, S: From<Status> + Send + 'static> Request<(B, S)> {
    /// As [`Request::owning`], for a request that gives the operation's status too.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn with_status(started: Result<Handle>, buffer: B) -> Result<Self> {
        let handle = match started {
            Ok(handle) => handle,
            Err(error) => return Err(error.with_buffer(Box::new(buffer))),
        };
        // Should the conversion panic, the buffer must not be freed under the operation.
        let (buffer, blank) = (ManuallyDrop::new(buffer), Status::of_bytes(0).into());
        let held = Deferred::Held {
            value: (ManuallyDrop::into_inner(buffer), blank),
            note_status: |value, status| value.1 = status.into(),
            into_buffer: |value| Box::new(value.0),
        };
        Ok(Self::new(handle, held))
    }
}

impl<T: 'static> Deferred<T> {
    fn later(finish: impl FnOnce(Storage, Result<Status>) -> Result<T> + Send + 'static) -> Self {
        Self::Later { finish: Box::new(finish), keep: |finish| Box::new(finish) }
    }
}

impl<T> Deferred<T> {
    /// `ended` is a status only if the operation is complete.
    #[inline(always)]
    fn resolve(result: Option<Self>, storage: Storage, ended: Result<Status>) -> Result<T> {
        match (result, ended) {
            (Some(Self::Held { mut value, note_status, .. }), Ok(status)) => {
                note_status(&mut value, status);
                Ok(value)
            }
            (Some(Self::Held { value, into_buffer, .. }), Err(error)) => {
                Err(error.with_buffer(into_buffer(value)))
            }
            (Some(Self::Borrowed { slice, give_back }), Ok(status)) => {
                // SAFETY: the operation is complete, and the result is used up.
                Ok(unsafe { give_back(slice, status) })
            }
            (Some(Self::Later { finish, .. }), ended) => finish(storage, ended),
            (_, Err(error)) => Err(error),
            (None, Ok(_)) => Err(spent_error()),
        }
    }
}

#[cold]
fn spent_error() -> Error {
    let message = "the request has already given its result, to the task that awaited it";
    Error::new(ErrorKind::InvalidArgument, message)
}

impl<T> Drop for Request<T> {
    #[inline]
    fn drop(&mut self) {
        self.release(true);
    }
}
