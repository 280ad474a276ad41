//! A request as a future.

use std::pin::Pin;
use std::task::{Context, Poll};

use futures_core::FusedFuture;

use crate::{Error, Request, Result};

// The operation's memory is on the heap or in a scope, and nothing points to the request itself.
impl<T> Unpin for Request<T> {}

/// Gives what [`wait`](Request::wait) would. An error names the line that started the request.
///
/// A poll never blocks, and loses nothing: after `&mut request` has lost a `select!`, the request is as it was. Once it
/// has given its result it counts as complete, and to poll or wait again is an
/// [`InvalidArgument`](crate::ErrorKind::InvalidArgument).
///
/// Any executor will do. The waker may be run on a thread of the library's, so it should not block.
///
/// ```
/// # fn block_on<F: Future>(future: F) -> F::Output {
/// #     tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(future)
/// # }
/// # rankwire::local(2, |world| block_on(async {
/// let other = 1 - world.rank();
/// let send = world.isend(vec![1.5, 2.5], other, 7)?;
/// let (values, _) = world.irecv_vec::<f64>(other, 7)?.await?;
/// assert_eq!(values, send.await?);
/// # Ok(()) })).unwrap();
/// ```
impl<T> Future for Request<T> {
    type Output = Result<T>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<T>> {
        self.0.poll(context.waker()).map_err(Error)
    }
}

impl<T> FusedFuture for Request<T> {
    fn is_terminated(&self) -> bool {
        self.0.is_spent()
    }
}
