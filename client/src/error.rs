//! The one error type of the library.

use std::panic::Location;
use std::sync::Arc;
use std::{fmt, io};

use rankwire_engine as engine;

/// The result of every call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, for programs that handle some failures and not others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A rank or a root that the communicator does not have.
    InvalidRank,
    /// A negative tag, or a wildcard where none is allowed.
    InvalidTag,
    /// Counts or offsets that do not fit a buffer, or that are not one for each rank.
    InvalidCount,
    /// Any other argument that the call cannot use.
    InvalidArgument,
    /// A message was longer than the buffer that received it.
    Truncated,
    /// A message was sent as one type and received as another.
    TypeMismatch,
    /// Ranks disagreed about a collective call.
    CollectiveMismatch,
    /// A value could not be serialised or deserialised.
    Serialization,
    /// The request was cancelled.
    Cancelled,
    /// The call needed a rank that has died or left. [`Error::world_rank`] names it.
    RankLost,
    /// No rank could ever continue.
    Deadlock,
    /// A stated limit was reached, or memory ran out.
    LimitExceeded,
    /// A file call failed.
    Io(io::ErrorKind),
    /// The process could not join its job, or [`Comm::spawn`](crate::Comm::spawn) could not start its ranks.
    Startup,
    /// The call came after `finalize`, in a forked child, or after the job had ended.
    Closed,
    /// A peer or the daemon broke the protocol, as when shared memory is overwritten.
    Protocol,
    /// A strict job ended with messages that no rank had received.
    NeverReceived,
    /// The application's own error, from [`Error::other`].
    Other,
    /// An access reached beyond a rank's part of a window.
    OutOfWindow,
    /// Some rank has [revoked](crate::Comm::revoke) the communicator.
    Revoked,
}

/// A failure, with a message that names the ranks, tags and sizes concerned, and the file and line of the call.
///
/// `Debug` prints the same text as `Display`, so an error returned from `main` reads well.
#[derive(Clone)]
pub struct Error(pub(crate) engine::Error);

impl Error {
    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        macro_rules! same_names {
            ($($kind:ident)*) => {
                match self.0.kind() {
                    $(engine::ErrorKind::$kind => ErrorKind::$kind,)*
                    engine::ErrorKind::Epoch => ErrorKind::InvalidArgument,
                    engine::ErrorKind::Io(kind) => ErrorKind::Io(kind),
                }
            };
        }
        same_names! {
            InvalidRank InvalidTag InvalidCount InvalidArgument Truncated TypeMismatch CollectiveMismatch
            Serialization Cancelled RankLost Deadlock LimitExceeded Startup Closed Protocol NeverReceived Other
            OutOfWindow Revoked
        }
    }

    /// The rank at fault, where the failure began on another. It is a rank of the whole job, whatever communicator the
    /// call was made on.
    pub fn world_rank(&self) -> Option<usize> {
        self.0.world_rank()
    }

    /// Takes the buffer of the request that failed with this error, was cancelled, or could not be started.
    ///
    /// `B` is the type that the call was given; for a collective with two buffers, the pair of them. Whatever had been
    /// received is in the buffer. Until it is taken, the error and its clones keep it alive.
    ///
    /// This gives `None` for another type, the second time, and for a call that owned no buffer. It also does if the job
    /// has ended under a file call or a reduction's closure, which may still be using the buffer.
    ///
    /// ```
    /// # rankwire::local(1, |world| {
    /// let recv = world.irecv(vec![0u32; 1000], 0, 7)?;
    /// recv.cancel();
    /// let error = recv.wait().unwrap_err();
    /// assert_eq!(error.take_buffer::<Vec<u32>>().unwrap().len(), 1000);
    /// # Ok(()) }).unwrap();
    /// ```
    pub fn take_buffer<B: 'static>(&self) -> Option<B> {
        self.0.take_buffer()
    }

    /// Wraps an error of the application's, to return it from [`scope`](crate::Comm::scope) or [`local`](crate::local).
    ///
    /// ```
    /// let failed = rankwire::local(1, |_| "x".parse::<u32>().map_err(rankwire::Error::other)).unwrap_err();
    /// assert_eq!(failed.kind(), rankwire::ErrorKind::Other);
    /// assert!(failed.get_ref().is_some_and(|inner| inner.is::<std::num::ParseIntError>()));
    /// ```
    pub fn other(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self(engine::Error::wrapping(engine::ErrorKind::Other, error.into().into()))
    }

    /// The error that this one wraps, if it was made from an [`io::Error`] or by [`Error::other`].
    pub fn get_ref(&self) -> Option<&(dyn std::error::Error + Send + Sync + 'static)> {
        self.0.get_ref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = self.0.to_string();
        let Some(location) = self.0.location() else { return f.write_str(&message) };
        let (file, line) = (location.file(), location.line());
        // After a report of several lines, the place would seem to belong to the last of them.
        match message.contains('\n') {
            false => write!(f, "{message} (at {file}:{line})"),
            true => write!(f, "{}\n(at {file}:{line})", message.trim_end()),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {
    // The wrapped error's own text is this one's, so the chain goes on from its cause.
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.get_ref()?.source()
    }
}

// `?` hands on the place of the caller of a `#[track_caller]` function, but only from that function's own body: in a
// closure, or through `map_err`, the place would be the library's.
impl From<engine::Error> for Error {
    #[track_caller]
    #[inline]
    fn from(error: engine::Error) -> Self {
        Self(error.returned_at(Location::caller()))
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self(engine::Error::wrapping(engine::ErrorKind::Io(error.kind()), Arc::new(error)))
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        let kind = if let ErrorKind::Io(kind) = error.kind() { kind } else { io::ErrorKind::Other };
        io::Error::new(kind, error)
    }
}

impl From<Error> for engine::Error {
    fn from(error: Error) -> Self {
        error.0
    }
}
