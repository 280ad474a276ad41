//! Non-blocking operations, and the ways to wait for them.

mod buffer;
mod future;
mod many;
mod scope;
mod set;

use std::fmt;
use std::time::{Duration, Instant};

pub use buffer::{RecvBuffer, SendBuffer};
pub use many::{Pending, testall, testany, testsome, waitall, waitany, waitsome};
use rankwire_engine::{self as engine, Call};
pub use scope::Scope;
pub use set::RequestSet;

use crate::Result;

/// An operation in flight. [`wait`](Request::wait) or `.await` gives a `T`, which includes the buffer that the operation
/// was given. If it fails, [`Error::take_buffer`](crate::Error::take_buffer) gives the buffer.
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
pub struct Request<T>(pub(crate) engine::Request<T>);

impl<T> Request<T> {
    /// Blocks until the operation is complete.
    #[track_caller]
    #[inline]
    pub fn wait(self) -> Result<T> {
        Ok(self.0.wait(Call::here("wait"))?)
    }

    /// Waits for at most `timeout`, and gives the request back if it is not complete by then.
    #[track_caller]
    pub fn wait_timeout(self, timeout: Duration) -> Result<Waited<T>> {
        let call = Call::here("wait_timeout");
        if self.0.handle().wait_until(Instant::now().checked_add(timeout), call)? {
            Ok(Waited::Complete(self.0.wait(call)?))
        } else {
            Ok(Waited::TimedOut(self))
        }
    }

    /// Makes what progress it can, and says whether [`wait`](Request::wait) would now return at once.
    pub fn test(&self) -> bool {
        self.0.handle().test()
    }

    /// Tries to cancel: it works for a receive or a send that is not yet matched, unless the send has gone eagerly.
    ///
    /// [`wait`](Request::wait) then fails with [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled). If it was too
    /// late, the operation completes as usual, so no message is lost.
    pub fn cancel(&self) {
        self.0.handle().cancel();
    }
}

impl<T: Send + 'static> Request<T> {
    /// Changes what the request gives, so that requests of different kinds fit one [`RequestSet`].
    ///
    /// `change` runs in the call that waits or polls. This method hides that of `FutureExt`, whose closure gets the whole
    /// `Result`: call that as `FutureExt::map(request, ...)`.
    pub fn map<U: Send + 'static>(
        self,
        change: impl FnOnce(T) -> U + Send + 'static,
    ) -> Request<U> {
        Request(self.0.map(change))
    }
}

impl<T> fmt::Debug for Request<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let complete = self.0.handle().peek().is_some();
        f.debug_struct("Request").field("complete", &complete).finish_non_exhaustive()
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
