//! How a connection to or from a launcher closes: a reset means that it was given up, and an ordinary close that its
//! owner has gone.

use std::net::Shutdown;
use std::ops::{Deref, DerefMut};
use std::os::fd::AsFd;
use std::time::Duration;

use socket2::SockRef;

/// Has the socket close with a reset, or in the ordinary way.
pub(crate) fn reset_on_close(socket: &impl AsFd, resets: bool) {
    // It fails only for what is not a socket.
    let _ = SockRef::from(socket).set_linger(resets.then_some(Duration::ZERO));
}

/// A socket whose peer sees an ordinary close when it is dropped, unless [`reset_on_close`] has chosen a reset.
///
/// Linux resets a socket that is closed with data unread, so the end of the stream is sent first.
pub(crate) struct ShutdownOnDrop<S: AsFd>(Option<S>);

const PRESENT: &str = "only `into_inner` takes the socket";

impl<S: AsFd> ShutdownOnDrop<S> {
    pub fn new(socket: S) -> Self {
        Self(Some(socket))
    }

    pub fn into_inner(mut self) -> S {
        self.0.take().expect(PRESENT)
    }
}

impl<S: AsFd> Deref for ShutdownOnDrop<S> {
    type Target = S;

    fn deref(&self) -> &S {
        self.0.as_ref().expect(PRESENT)
    }
}

impl<S: AsFd> DerefMut for ShutdownOnDrop<S> {
    fn deref_mut(&mut self) -> &mut S {
        self.0.as_mut().expect(PRESENT)
    }
}

impl<S: AsFd> Drop for ShutdownOnDrop<S> {
    fn drop(&mut self) {
        if let Some(socket) = self.0.as_ref().map(SockRef::from)
            && matches!(socket.linger(), Ok(None))
        {
            // It fails only if the connection has ended already.
            let _ = socket.shutdown(Shutdown::Write);
        }
    }
}
