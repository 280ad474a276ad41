//! The locks on a window's parts.

use std::fmt;

use rankwire_engine::{self as engine, Call, LockKind};

use super::Window;
use crate::Result;

/// A lock on one rank's part of a window, from [`Window::lock`] or [`Window::lock_shared`].
///
/// Dropping it never waits. The lock is given back once this rank's accesses to that part have taken effect.
#[must_use = "the lock is given back when this is dropped"]
pub struct WindowLock<'a> {
    window: &'a engine::Window,
    rank: usize,
}

impl<T> Window<T> {
    /// Waits for the only lock on a rank's part. It keeps out other lockers, and no access that is made without a lock.
    ///
    /// Locks are granted in the order of the requests, and those of a rank that dies or exits are taken back. The
    /// threads of one rank take turns, even for shared locks.
    ///
    /// ```
    /// # rankwire::local(3, |world| {
    /// let pair = world.window::<u32>(2)?;
    /// let lock = pair.lock(0)?;
    /// let mut old = [0; 2];
    /// pair.get(&mut old, 0, 0)?;
    /// pair.put(&[old[1], old[0] + old[1] + 1], 0, 0)?;
    /// drop(lock);
    /// pair.fence()?;
    /// assert_eq!(pair.load(0, 1)?, 4);
    /// pair.fence()?;
    /// # Ok(()) }).unwrap();
    /// ```
    #[track_caller]
    pub fn lock(&self, rank: usize) -> Result<WindowLock<'_>> {
        self.lock_as(LockKind::Exclusive, rank, Call::here("lock"))
    }

    /// As [`lock`](Self::lock), but other ranks may hold shared locks at the same time.
    #[track_caller]
    pub fn lock_shared(&self, rank: usize) -> Result<WindowLock<'_>> {
        self.lock_as(LockKind::Shared, rank, Call::here("lock_shared"))
    }

    #[track_caller]
    fn lock_as(&self, kind: LockKind, rank: usize, call: Call) -> Result<WindowLock<'_>> {
        self.raw.acquire(rank, kind, call)?;
        Ok(WindowLock { window: &self.raw, rank })
    }
}

impl Drop for WindowLock<'_> {
    fn drop(&mut self) {
        // This fails only once the rank has left the job, which gives its locks back too.
        _ = self.window.release(self.rank);
    }
}

impl fmt::Debug for WindowLock<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WindowLock").field("rank", &self.rank).finish_non_exhaustive()
    }
}
