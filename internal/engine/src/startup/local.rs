//! Jobs whose ranks are threads of the calling process.

use std::any::Any;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use crossbeam::channel::{self, RecvTimeoutError};
use rankwire_device::limits::MAX_LOCAL_RANKS;
use rankwire_device::{Departure, Settings};
use rankwire_report::never_received;

use super::InProcessJob;
use super::in_process_job::Aborted;
use crate::insight::DeadlockWatcher;
use crate::progress::Engine;
use crate::raw::Call;
use crate::{Comm, Error, ErrorKind, Result};

/// The same as a process's main thread has by default, since rank code is written for that.
const STACK_BYTES: usize = 8 << 20;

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
pub struct LocalJob {
    ranks: usize,
    settings: Settings,
    multithreaded: bool,
}

impl fmt::Debug for LocalJob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LocalJob")
            .field("ranks", &self.ranks)
            .field("strict", &self.settings.strict)
            .field("multithreaded", &self.multithreaded)
            .finish_non_exhaustive()
    }
}

enum Failure {
    Error(Error),
    Panic(Box<dyn Any + Send>),
}

impl LocalJob {
    /// A job of `ranks` ranks, with the settings that [`local`] uses.
    pub fn new(ranks: usize) -> Self {
        Self { ranks, settings: Settings::default(), multithreaded: false }
    }

    /// Says that ranks call the library from several threads, so that one blocked thread a rank is no deadlock.
    pub fn multithreaded(self, multithreaded: bool) -> Self {
        Self { multithreaded, ..self }
    }

    /// Makes every standard send synchronous, and a message that is never received an error, as `rankwire run --strict`
    /// does.
    pub fn strict(self, strict: bool) -> Self {
        Self { settings: Settings { strict, ..self.settings }, ..self }
    }

    #[doc(hidden)]
    pub fn limits(self, eager_limit: u64, unmatched_budget: u64) -> Self {
        Self { settings: Settings { eager_limit, unmatched_budget, ..self.settings }, ..self }
    }

    /// Runs the job, as [`local`] does.
    pub fn run<T: Send>(self, rank_main: impl Fn(Comm) -> Result<T> + Sync) -> Result<Vec<T>> {
        let results: Vec<_> =
            (0..self.ranks.min(MAX_LOCAL_RANKS)).map(|_| parking_lot::Mutex::new(None)).collect();
        self.run_erased(&|world| {
            let rank = world.rank();
            *results[rank].lock() = Some(rank_main(world)?);
            Ok(())
        })?;
        Ok(results.into_iter().filter_map(parking_lot::Mutex::into_inner).collect())
    }

    fn run_erased(&self, rank_main: &(dyn Fn(Comm) -> Result<()> + Sync)) -> Result<()> {
        if !(1..=MAX_LOCAL_RANKS).contains(&self.ranks) {
            let message =
                format!("a local job has from 1 to {MAX_LOCAL_RANKS} ranks, not {}", self.ranks);
            return Err(Error::new(ErrorKind::InvalidArgument, message));
        }
        let job = InProcessJob::new(self.ranks, self.settings, true)?;
        let (failures, first_failures) = channel::bounded(self.ranks);
        let mut engines = Vec::new();
        let first = std::thread::scope(|scope| {
            for rank in 0..self.ranks as u32 {
                let (sender, job) = (failures.clone(), &job);
                let started = job.start_rank(rank, !self.multithreaded).and_then(|engine| {
                    let thread = std::thread::Builder::new()
                        .name(format!("rank {rank}"))
                        .stack_size(STACK_BYTES);
                    engines.push(engine.clone());
                    let rank_engine = engine.clone();
                    let spawned = thread
                        .spawn_scoped(scope, move || run_rank(rank_engine, rank_main, &sender));
                    spawned.map_err(|error| {
                        engine.quit(Some(Departure::Lost));
                        Error::new(
                            ErrorKind::Startup,
                            format!("cannot start a thread for rank {rank}: {error}"),
                        )
                    })
                });
                if let Err(error) = started {
                    let _ = failures.send(Failure::Error(error.clone()));
                    job.end(&error);
                    break;
                }
            }
            drop(failures);
            let (mut first, mut watcher) = (None, DeadlockWatcher::default());
            loop {
                let failure = match first_failures.recv_timeout(DeadlockWatcher::PERIOD) {
                    Ok(failure) => Some(failure),
                    Err(RecvTimeoutError::Timeout) => watcher
                        .look(&engines, &job.departures())
                        .inspect(|deadlock| job.end(deadlock))
                        .map(Failure::Error),
                    // Every rank has dropped its sender.
                    Err(RecvTimeoutError::Disconnected) => return first,
                };
                first = first.or(failure);
            }
        });
        let ledgers = engines
            .iter()
            .flat_map(|engine| engine.collectives.histories.ledgers(engine.rank as usize));
        let mismatch = crate::collective::audit(&ledgers.collect::<Vec<_>>());
        match first {
            None => mismatch.or_else(|| self.leftovers(&engines)).map_or(Ok(()), Err),
            // A rank that finished while another needed it had probably made a different call.
            Some(Failure::Error(error)) if error.kind() == ErrorKind::RankLost => {
                Err(mismatch.unwrap_or(error))
            }
            Some(Failure::Error(error)) => Err(error),
            Some(Failure::Panic(panic)) => {
                Err(panic.downcast::<Aborted>().unwrap_or_else(|panic| resume_unwind(panic)).0)
            }
        }
    }

    fn leftovers(&self, engines: &[Arc<Engine>]) -> Option<Error> {
        let audited = engines.iter().filter(|_| self.settings.strict);
        let final_reports = audited
            .filter_map(|engine| Some((engine.rank, engine.enter().ok()?.final_report(true))));
        never_received(&final_reports.collect())
            .map(|text| Error::new(ErrorKind::NeverReceived, text))
    }
}

fn run_rank(
    engine: Arc<Engine>,
    rank_main: &dyn Fn(Comm) -> Result<()>,
    failures: &channel::Sender<Failure>,
) {
    let run = || {
        rank_main(Comm::world(engine.clone()))
            .and_then(|()| engine.finalize(Call::named("finalize")))
    };
    let failure = match catch_unwind(AssertUnwindSafe(run)) {
        Ok(Ok(())) => return,
        Ok(Err(error)) => Failure::Error(error),
        Err(panic) => Failure::Panic(panic),
    };
    // Before the others can learn of it, so that a cause always comes before its effects.
    let _ = failures.send(failure);
    engine.quit(Some(Departure::Lost));
}
