//! The one error type of the library.

use std::any::Any;
use std::panic::{Location, RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::{fmt, io};

use parking_lot::Mutex;

/// The result of every call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. `rankwire::ErrorKind` describes each kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    InvalidRank,
    InvalidTag,
    InvalidCount,
    InvalidArgument,
    Truncated,
    TypeMismatch,
    CollectiveMismatch,
    Serialization,
    Cancelled,
    RankLost,
    Revoked,
    Deadlock,
    LimitExceeded,
    Io(io::ErrorKind),
    Startup,
    Closed,
    Protocol,
    NeverReceived,
    OutOfWindow,
    /// A call on a window that its epochs do not allow. Only C and Fortran have epochs.
    Epoch,
    Other,
}

/// A failure, with a message that names the ranks, tags and sizes concerned.
#[derive(Clone)]
pub struct Error(Arc<Detail>);

#[derive(Clone)]
struct Detail {
    kind: ErrorKind,
    rank: Option<usize>,
    message: String,
    wrapped: Option<Arc<dyn std::error::Error + Send + Sync>>,
    location: Option<&'static Location<'static>>,
    /// The buffer of the request that failed. All clones of the error share it.
    buffer: Option<Arc<BufferSlot>>,
}

type BufferSlot = Mutex<Option<Box<dyn Any + Send>>>;

impl Error {
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The rank at fault, where the failure began on another.
    pub fn world_rank(&self) -> Option<usize> {
        self.0.rank
    }

    /// The error that was given to [`Error::wrapping`].
    pub fn get_ref(&self) -> Option<&(dyn std::error::Error + Send + Sync + 'static)> {
        self.0.wrapped.as_deref()
    }

    pub fn wrapping(kind: ErrorKind, error: Arc<dyn std::error::Error + Send + Sync>) -> Self {
        let message = error.to_string();
        Self(Arc::new(Detail {
            kind,
            rank: None,
            message,
            wrapped: Some(error),
            location: None,
            buffer: None,
        }))
    }

    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Arc::new(Detail {
            kind,
            rank: None,
            message: message.into(),
            wrapped: None,
            location: None,
            buffer: None,
        }))
    }

    /// The line of the application whose call failed.
    pub fn location(&self) -> Option<&'static Location<'static>> {
        self.0.location
    }

    /// Notes the call that returns this error. An error that passes through several, as out of a scope's closure,
    /// keeps the first, and one that wraps the application's own comes from no call.
    #[cold]
    pub fn returned_at(mut self, location: &'static Location<'static>) -> Self {
        if self.0.location.is_none() && self.0.wrapped.is_none() {
            Arc::make_mut(&mut self.0).location = Some(location);
        }
        self
    }

    /// Makes this the error of one request, whose buffer nothing uses any more.
    #[cold]
    pub fn with_buffer(mut self, buffer: Box<dyn Any + Send>) -> Self {
        Arc::make_mut(&mut self.0).buffer = Some(Arc::new(Mutex::new(Some(buffer))));
        self
    }

    /// Takes the buffer that was given to [`Error::with_buffer`], if it is a `B`.
    pub fn take_buffer<B: Any>(&self) -> Option<B> {
        let buffer = self.0.buffer.as_ref()?.lock().take_if(|buffer| (**buffer).is::<B>())?;
        buffer.downcast().ok().map(|buffer| *buffer)
    }

    pub fn blaming(mut self, world_rank: usize) -> Self {
        Arc::make_mut(&mut self.0).rank = Some(world_rank);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

// Once an error is shared, its only change is that the whole buffer is taken, so a panic cannot leave it half made.
impl UnwindSafe for Error {}
impl RefUnwindSafe for Error {}

impl std::error::Error for Error {}

#[cold]
pub fn out_of_memory(what: &str, bytes: u64) -> Error {
    let limit = rankwire_sys::limits::AddressShortage::clause(bytes);
    let message = format!("out of memory: cannot allocate {bytes} bytes for {what}{limit}");
    Error::new(ErrorKind::LimitExceeded, message)
}

/// The message of a panic that was caught.
pub fn panic_text(panic: &(dyn std::any::Any + Send)) -> &str {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message")
}
