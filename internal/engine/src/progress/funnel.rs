//! The promise that only the rank's main thread calls the library, and the refusal of any other.
//!
//! The lock is biased towards that thread, so only a thread that misses the bias is looked at, and the main thread's
//! way stays as it was. A refusal must never come between the steps of a call that has lent its buffer. So the promise
//! can be made only while no other thread has called.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use rankwire_sys::thread::ThreadMark;

use super::engine::{Engine, IS_LIBRARY_THREAD};
use crate::error::{Error, ErrorKind, Result};

/// Only the main thread has called so far. This changes once, to one of the other two.
const UNDECIDED: u8 = 0;
const SHARED: u8 = 1;
const FUNNELED: u8 = 2;

#[derive(Default)]
pub(super) struct Funnel {
    main_thread: OnceLock<ThreadMark>,
    state: AtomicU8,
}

impl Funnel {
    /// Only the first call counts.
    pub fn adopt_main_thread(&self) {
        self.main_thread.get_or_init(ThreadMark::current);
    }

    /// Whether the calling thread may make a call.
    #[inline(never)]
    pub fn admits_caller(&self) -> bool {
        self.state.load(Relaxed) == SHARED
            || self.is_main_thread()
            || IS_LIBRARY_THREAD.get()
            || self.decide(SHARED)
    }

    fn is_main_thread(&self) -> bool {
        self.main_thread.get().is_none_or(|&main| main == ThreadMark::current())
    }

    /// Says whether the state is now `wanted`.
    fn decide(&self, wanted: u8) -> bool {
        let found = self.state.compare_exchange(UNDECIDED, wanted, Relaxed, Relaxed);
        found.err().is_none_or(|state| state == wanted)
    }
}

impl Engine {
    /// Refuses calls from every other thread from now on, so that a deadlock can be proved whatever those do.
    pub fn funnel(&self) -> Result<()> {
        let obstacle = if !self.funnel.is_main_thread() {
            "another thread joined the job"
        } else if !self.funnel.decide(FUNNELED) {
            "another thread has already called the library"
        } else {
            return self.promise_single_caller(true);
        };
        let message =
            format!("rank {} cannot be funneled to this thread, since {obstacle}", self.rank);
        Err(Error::new(ErrorKind::InvalidArgument, message))
    }

    pub fn is_funneled(&self) -> bool {
        self.funnel.state.load(Relaxed) == FUNNELED
    }

    /// For a call that changes something before it takes the lock.
    pub fn check_caller(&self) -> Result<()> {
        if self.funnel.admits_caller() { Ok(()) } else { Err(self.refusal_of_caller()) }
    }

    #[cold]
    pub(super) fn refusal_of_caller(&self) -> Error {
        let name = std::thread::current().name().map(|name| format!("the thread '{name}'"));
        let message = format!(
            "rank {} is funneled, so only the thread that joined may call the library, and not {}",
            self.rank,
            name.as_deref().unwrap_or("this one")
        );
        Error::new(ErrorKind::InvalidArgument, message)
    }
}
