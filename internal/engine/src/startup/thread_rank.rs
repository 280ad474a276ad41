//! Which rank of a [`LocalJob`](super::LocalJob) a thread is, so that `init` can give it that rank's communicator.

use std::cell::RefCell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::{Comm, Error, ErrorKind, Result};

const NAME_PREFIX: &str = "rank ";

thread_local! {
    static WORLD: RefCell<Option<Comm>> = const { RefCell::new(None) };
}

/// How many threads of the process are ranks.
static RUNNING: AtomicUsize = AtomicUsize::new(0);

pub(super) fn thread_name(rank: u32) -> String {
    format!("{NAME_PREFIX}{rank}")
}

/// Makes the calling thread a rank until it is dropped.
pub(super) struct ThreadRank(());

impl ThreadRank {
    pub fn begin(world: Comm) -> Self {
        RUNNING.fetch_add(1, Relaxed);
        WORLD.set(Some(world));
        Self(())
    }
}

impl Drop for ThreadRank {
    fn drop(&mut self) {
        WORLD.take();
        RUNNING.fetch_sub(1, Relaxed);
    }
}

/// The world of the rank that this thread is, if it is one.
///
/// A thread that a rank started is refused. It may belong to a pool that all ranks use, so no rank is the right one.
pub(super) fn world() -> Result<Option<Comm>> {
    let world = WORLD.try_with(|world| world.borrow().clone()).ok().flatten();
    if world.is_none() && RUNNING.load(Relaxed) > 0 && is_started_by_rank() {
        let message = "init was called on a thread that a rank of `local` started, which is no rank itself\n  \
                       give the thread a clone of the rank's communicator";
        return Err(Error::new(ErrorKind::Startup, message));
    }
    Ok(world)
}

/// To the kernel, a thread that was given no name has that of the thread that started it.
fn is_started_by_rank() -> bool {
    let is_of_rank = |name: &[u8]| name.starts_with(NAME_PREFIX.as_bytes());
    std::thread::current().name().is_none()
        && rustix::thread::name().is_ok_and(|name| is_of_rank(name.as_bytes()))
}
