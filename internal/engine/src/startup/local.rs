//! Jobs whose ranks are threads of the calling process.

use std::any::Any;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use crossbeam::channel::{self, RecvTimeoutError};
use rankwire_device::limits::MAX_LOCAL_RANKS;
use rankwire_device::{Departure, Settings};
use rankwire_report::never_received;
use rankwire_sys::limits::spawn_within_limit;

use super::InProcessJob;
use super::deadlock_watcher::DeadlockWatcher;
use super::in_process_job::Aborted;
use super::thread_rank::{ThreadRank, thread_name};
use crate::call::Call;
use crate::progress::Engine;
use crate::{Comm, Error, ErrorKind, Result};

/// The same as a process's main thread has by default, since rank code is written for that.
const STACK_BYTES: usize = 8 << 20;

/// A job whose ranks are threads. `rankwire::LocalJob` describes the methods that it wraps.
#[derive(Clone)]
#[must_use]
pub struct LocalJob {
    ranks: usize,
    settings: Settings,
    multithreaded: bool,
    nodes: Option<Vec<usize>>,
}

impl fmt::Debug for LocalJob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LocalJob")
            .field("ranks", &self.ranks)
            .field("strict", &self.settings.strict)
            .field("multithreaded", &self.multithreaded)
            .field("keep_going", &self.settings.keep_going)
            .field("nodes", &self.nodes)
            .finish_non_exhaustive()
    }
}

enum Failure {
    /// The closure of this rank returned an error.
    Error(u32, Error),
    Panic(u32, Box<dyn Any + Send>),
    /// A deadlock, an abort, or a rank that could not be started.
    Job(Error),
}

impl Failure {
    fn rank(&self) -> Option<u32> {
        if let &(Self::Error(rank, _) | Self::Panic(rank, _)) = self { Some(rank) } else { None }
    }

    fn error(&self) -> Error {
        match self {
            Self::Error(_, error) | Self::Job(error) => error.clone(),
            Self::Panic(rank, panic) => {
                let message = format!("rank {rank} panicked: {}", crate::panic_text(&**panic));
                Error::new(ErrorKind::RankLost, message).blaming(*rank as usize)
            }
        }
    }
}

struct Ending {
    /// In the order in which they happened.
    failures: Vec<Failure>,
    /// What only the end of the job shows: a mismatch of collectives, or messages that were never received.
    verdict: Option<Error>,
}

impl LocalJob {
    pub const MAX_RANKS: usize = MAX_LOCAL_RANKS;

    pub fn new(ranks: usize) -> Self {
        Self { ranks, settings: Settings::default(), multithreaded: false, nodes: None }
    }

    pub fn multithreaded(self, multithreaded: bool) -> Self {
        Self { multithreaded, ..self }
    }

    pub fn strict(self, strict: bool) -> Self {
        Self { settings: Settings { strict, ..self.settings }, ..self }
    }

    /// Sets the eager limit and each rank's budget for unmatched messages, in bytes.
    pub fn limits(self, eager_limit: u64, unmatched_budget: u64) -> Self {
        Self { settings: Settings { eager_limit, unmatched_budget, ..self.settings }, ..self }
    }

    pub fn keep_going(self, keep_going: bool) -> Self {
        Self { settings: Settings { keep_going, ..self.settings }, ..self }
    }

    /// Has deaths reported by the rules of MPI's fault-tolerance proposal, as `--with-ft ulfm` does.
    pub fn ulfm(self, ulfm: bool) -> Self {
        Self { settings: Settings { ulfm, ..self.settings }, ..self }
    }

    pub fn nodes(self, node_of_rank: Vec<usize>) -> Self {
        Self { nodes: Some(node_of_rank), ..self }
    }

    pub fn run<T: Send>(self, rank_main: impl Fn(Comm) -> Result<T> + Sync) -> Result<Vec<T>> {
        let (results, Ending { failures, verdict }) = self.run_ranks(rank_main, false)?;
        let survivors = Vec::from_iter(results.into_iter().flatten());
        let tolerates = self.settings.keep_going && !survivors.is_empty();
        let is_tolerated = |failure: &_| tolerates && matches!(failure, Failure::Error(..));
        match failures.into_iter().find(|failure| !is_tolerated(failure)) {
            None => verdict.map_or(Ok(survivors), Err),
            // A rank that finished while another needed it had probably made a different call.
            Some(Failure::Error(_, error)) if error.kind() == ErrorKind::RankLost => {
                Err(verdict.unwrap_or(error))
            }
            Some(Failure::Error(_, error) | Failure::Job(error)) => Err(error),
            Some(Failure::Panic(_, panic)) => resume_unwind(panic),
        }
    }

    pub fn run_each<T: Send>(
        self,
        rank_main: impl Fn(Comm) -> Result<T> + Sync,
    ) -> Result<Vec<Result<T>>> {
        let (results, ending) = self.run_ranks(rank_main, !self.settings.keep_going)?;
        let mut results = Vec::from_iter(results.into_iter().map(|result| result.map(Ok)));
        for failure in ending.failures {
            let rank = failure.rank().ok_or_else(|| failure.error())?;
            results[rank as usize] = Some(Err(failure.error()));
        }
        ending.verdict.map_or_else(|| Ok(results.into_iter().flatten().collect()), Err)
    }

    /// Gives the value of each rank that has not failed.
    fn run_ranks<T: Send>(
        &self,
        rank_main: impl Fn(Comm) -> Result<T> + Sync,
        ends_at_failure: bool,
    ) -> Result<(Vec<Option<T>>, Ending)> {
        let results: Vec<_> =
            (0..self.ranks.min(MAX_LOCAL_RANKS)).map(|_| parking_lot::Mutex::new(None)).collect();
        let keep_result = |world: Comm| {
            let value = rank_main(world.clone())?;
            world.finalize(Call::named("finalize"))?;
            *results[world.rank()].lock() = Some(value);
            Ok(())
        };
        let ending = self.run_erased(&keep_result, ends_at_failure)?;
        Ok((results.into_iter().map(parking_lot::Mutex::into_inner).collect(), ending))
    }

    fn run_erased(
        &self,
        rank_main: &(dyn Fn(Comm) -> Result<()> + Sync),
        ends_at_failure: bool,
    ) -> Result<Ending> {
        if !(1..=MAX_LOCAL_RANKS).contains(&self.ranks) {
            let message =
                format!("a local job has from 1 to {MAX_LOCAL_RANKS} ranks, not {}", self.ranks);
            return Err(Error::new(ErrorKind::InvalidArgument, message));
        }
        let job = &InProcessJob::new(self.ranks, self.nodes.as_deref(), self.settings, true)?;
        let (sender, receiver) = channel::bounded(self.ranks);
        let (mut engines, mut failures) = (Vec::new(), Vec::new());
        std::thread::scope(|scope| {
            for rank in 0..self.ranks as u32 {
                let started = job.start_rank(rank, !self.multithreaded).and_then(|engine| {
                    engines.push(engine.clone());
                    let sender = sender.clone();
                    let to_end = ends_at_failure.then_some(&**job);
                    let run = move || run_rank(engine, rank_main, &sender, to_end);
                    let spawn = |builder: std::thread::Builder| builder.spawn_scoped(scope, run);
                    spawn_within_limit(&thread_name(rank), STACK_BYTES, spawn).map_err(|error| {
                        let message = format!("cannot start a thread for rank {rank}: {error}");
                        Error::new(ErrorKind::Startup, message)
                    })
                });
                if let Err(error) = started {
                    let _ = sender.send(Failure::Job(error.clone()));
                    job.end(&error);
                    // Only now, or a rank that waits for this one could report its death ahead of the cause.
                    if let Some(engine) = engines.get(rank as usize) {
                        engine.quit(Some(Departure::Lost));
                    }
                    break;
                }
            }
            drop(sender);
            let mut watcher = DeadlockWatcher::default();
            loop {
                failures.extend(match receiver.recv_timeout(DeadlockWatcher::PERIOD) {
                    Ok(failure) => Some(failure),
                    Err(RecvTimeoutError::Timeout) => watcher
                        .look(&engines, &job.departures())
                        .inspect(|deadlock| job.end(deadlock))
                        .map(Failure::Job),
                    // Every rank has dropped its sender.
                    Err(RecvTimeoutError::Disconnected) => return,
                });
            }
        });
        let ledgers =
            engines.iter().flat_map(|engine| engine.collectives.ledgers(engine.rank as usize));
        let mismatch = crate::protocol::history::audit(&ledgers.collect::<Vec<_>>());
        let leftovers = || failures.is_empty().then(|| self.leftovers(&engines)).flatten();
        Ok(Ending { verdict: mismatch.or_else(leftovers), failures })
    }

    fn leftovers(&self, engines: &[Arc<Engine>]) -> Option<Error> {
        let audited = engines.iter().filter(|_| self.settings.strict);
        let final_reports = audited.filter_map(|engine| {
            Some((engine.rank, engine.enter_from_any_thread().ok()?.final_report(true)))
        });
        never_received(&final_reports.collect())
            .map(|text| Error::new(ErrorKind::NeverReceived, text))
    }
}

/// A failure of the rank ends the job `to_end`, if there is one.
fn run_rank(
    engine: Arc<Engine>,
    rank_main: &dyn Fn(Comm) -> Result<()>,
    failures: &channel::Sender<Failure>,
    to_end: Option<&InProcessJob>,
) {
    let rank = engine.rank;
    let run = || {
        let world = Comm::world(engine.clone());
        let _rank = ThreadRank::begin(world.clone());
        rank_main(world)
    };
    let failure = match catch_unwind(AssertUnwindSafe(run)) {
        Ok(Ok(())) => return,
        Ok(Err(error)) => Failure::Error(rank, error),
        Err(panic) => match panic.downcast::<Aborted>() {
            Ok(aborted) => Failure::Job(aborted.0),
            Err(panic) => Failure::Panic(rank, panic),
        },
    };
    if let Some(job) = to_end {
        let message = format!("the job has ended, since rank {rank} failed: {}", failure.error());
        job.end(&Error::new(ErrorKind::Closed, message).blaming(rank as usize));
    }
    // Sent before the other ranks can learn of the death, so that a cause always comes before its effects.
    let _ = failures.send(failure);
    engine.quit(Some(Departure::Lost));
}
