//! How a program becomes a rank: through a launcher, on its own, or as a thread.

use std::sync::Once;

use rankwire_engine as engine;

use crate::{Comm, Result};

/// Joins the job, and gives the communicator of all its ranks.
///
/// A program that `rankwire run` did not start is a job of one rank. Every call gives the same communicator.
///
/// ```
/// let world = rankwire::init()?;
/// println!("rank {} of {}", world.rank(), world.size());
/// # Ok::<(), rankwire::Error>(())
/// ```
///
/// # Errors
/// If the daemon cannot be reached, or if `srun` or another library's `mpiexec` started this process as one of several,
/// each of which would otherwise be a job of its own.
pub fn init() -> Result<Comm> {
    static EXIT_HANDLER: Once = Once::new();
    let world = engine::init(false)?;
    EXIT_HANDLER.call_once(engine::leave_at_exit);
    Ok(Comm(world))
}

/// Runs `rank_main` as each of `ranks` ranks, on threads, and gives their results by rank.
///
/// It needs no launcher and no daemon, and any number of such jobs can run at once, so parallel code can be tested with
/// `cargo test`. A rank is finalized when its closure returns `Ok`.
///
/// ```
/// let heard = rankwire::local(3, |world| {
///     let (next, mut got) = ((world.rank() + 1) % world.size(), [0u64]);
///     world.sendrecv(&[world.rank() as u64], next, 0, &mut got, rankwire::ANY_SOURCE, 0)?;
///     Ok(got[0])
/// })?;
/// assert_eq!(heard, [2, 0, 1]);
/// # Ok::<(), rankwire::Error>(())
/// ```
///
/// # Errors
/// The error of the rank that failed first. Calls of the others that need that rank return an error too. A deadlock is
/// an error that says what each rank waits for.
///
/// # Panics
/// If the rank that failed first panicked, with its panic.
pub fn local<T: Send>(
    ranks: usize,
    rank_main: impl Fn(Comm) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    LocalJob::new(ranks).run(rank_main)
}

/// [`local`] with options.
#[derive(Clone)]
#[must_use]
pub struct LocalJob(pub(crate) engine::LocalJob);

impl LocalJob {
    /// A job of `ranks` ranks, with the settings that [`local`] uses.
    pub fn new(ranks: usize) -> Self {
        Self(engine::LocalJob::new(ranks))
    }

    /// Says that ranks call the library from several threads, so that one blocked thread a rank is no deadlock.
    pub fn multithreaded(self, multithreaded: bool) -> Self {
        Self(self.0.multithreaded(multithreaded))
    }

    /// Makes every standard send synchronous, and a message that is never received an error, as `rankwire run --strict`
    /// does.
    pub fn strict(self, strict: bool) -> Self {
        Self(self.0.strict(strict))
    }

    /// Runs the job, as [`local`] does.
    pub fn run<T: Send>(self, rank_main: impl Fn(Comm) -> Result<T> + Sync) -> Result<Vec<T>> {
        Ok(self.0.run(|world| Ok(rank_main(Comm(world))?))?)
    }
}
