//! How a program becomes a rank: through a launcher, on its own, or as a thread.

use rankwire_engine as engine;

use crate::{Comm, Error, Result};

/// Joins the job, and gives the communicator of all its ranks.
///
/// A program that `rankwire run` did not start is a job of one rank. Every call gives the same communicator.
///
/// On the thread of a rank of [`local`], it gives that rank's communicator, so a whole `main` can be tested there. A
/// thread that such a rank starts is no rank, and needs a clone: there this fails, or if the thread was given a name,
/// gives the process's own communicator.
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
#[track_caller]
pub fn init() -> Result<Comm> {
    Init::new().join()
}

/// [`init`] with options.
///
/// ```
/// let world = rankwire::Init::new().funneled(true).join()?;
/// let other_thread = world.clone();
/// assert!(std::thread::spawn(move || other_thread.barrier()).join().unwrap().is_err());
/// world.barrier()?;
/// # Ok::<(), rankwire::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Init {
    funneled: bool,
}

impl Init {
    /// The options that [`init`] uses.
    pub fn new() -> Self {
        Self::default()
    }

    /// Promises that only the joining thread calls the library. A deadlock is then proved although the rank has other
    /// threads, such as rayon's, and not just warned of.
    ///
    /// The promise is enforced, and lasts as long as the rank. On any other thread a call fails with
    /// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument), and neither cancelling a request nor dropping
    /// a window, a lock or a [`Message`](crate::Message) does anything. Such a thread may still call [`init`], ask for a
    /// rank or a size, drop a request, and abort.
    pub fn funneled(self, funneled: bool) -> Self {
        Self { funneled }
    }

    /// Joins the job, as [`init`] does.
    ///
    /// # Errors
    /// Those of [`init`]. A rank cannot be funneled once another thread has joined or has called the library.
    #[track_caller]
    pub fn join(self) -> Result<Comm> {
        let world = engine::Comm::of_caller()?;
        if self.funneled {
            world.funnel()?;
        }
        Ok(Comm(world))
    }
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
#[track_caller]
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

    /// Lets the job outlive its ranks, as `rankwire run --keep-going` does. A rank whose closure returns an error or
    /// panics is lost to the others, as if its process had been killed.
    pub fn keep_going(self, keep_going: bool) -> Self {
        Self(self.0.keep_going(keep_going))
    }

    /// Gives each rank the number of its node, which is then named `node0`, `node1` and so on.
    ///
    /// Collectives and files then work node by node, and a window is shared only within a node. There is still no daemon
    /// and no socket: every message goes through shared memory.
    ///
    /// ```
    /// let job = rankwire::LocalJob::new(3).nodes([0, 1, 1]);
    /// let sizes = job.run(|world| Ok(world.split_by_node()?.size()))?;
    /// assert_eq!(sizes, [1, 2, 2]);
    /// # Ok::<(), rankwire::Error>(())
    /// ```
    pub fn nodes(self, node_of_rank: impl IntoIterator<Item = usize>) -> Self {
        // One more than a job can have is enough to refuse a list that has no end.
        Self(self.0.nodes(node_of_rank.into_iter().take(engine::LocalJob::MAX_RANKS + 1).collect()))
    }

    /// Runs the job, and gives each rank's own result. A panic becomes its rank's error.
    ///
    /// Without [`keep_going`](Self::keep_going), the first failure ends the job, and the calls of the other ranks fail
    /// with [`ErrorKind::Closed`](crate::ErrorKind::Closed).
    ///
    /// ```
    /// let results = rankwire::LocalJob::new(3).keep_going(true).run_each(|world| match world.rank() {
    ///     1 => Err(rankwire::Error::other("out of luck")),
    ///     rank => Ok(rank),
    /// })?;
    /// assert!(matches!(results[..], [Ok(0), Err(_), Ok(2)]));
    /// # Ok::<(), rankwire::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the job as a whole failed: it could not start, was aborted, was deadlocked, or its ranks disagreed about a
    /// collective and none was told.
    #[track_caller]
    pub fn run_each<T: Send>(
        self,
        rank_main: impl Fn(Comm) -> Result<T> + Sync,
    ) -> Result<Vec<Result<T>>> {
        let results = self.0.run_each(|world| Ok(rank_main(Comm(world))?))?;
        Ok(results.into_iter().map(|result| result.map_err(Error)).collect())
    }

    /// Runs the job, as [`local`] does.
    ///
    /// With [`keep_going`](Self::keep_going) it gives the values of the ranks that succeeded, unless none did. A panic
    /// still goes on to the caller, so that a failed assertion fails its test.
    #[track_caller]
    pub fn run<T: Send>(self, rank_main: impl Fn(Comm) -> Result<T> + Sync) -> Result<Vec<T>> {
        Ok(self.0.run(|world| Ok(rank_main(Comm(world))?))?)
    }
}
