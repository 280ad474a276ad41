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
use super::deadlock_watcher::DeadlockWatcher;
use super::in_process_job::Aborted;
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

enum RankFailure {
    Error(Error),
    Panic(Box<dyn Any + Send>),
}

impl LocalJob {
    pub fn new(ranks: usize) -> Self {
        Self { ranks, settings: Settings::default(), multithreaded: false }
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
                let started = job.start_rank(rank, !self.multithreaded).and_then(|engine| {
                    engines.push(engine.clone());
                    let (own, sender) = (engine.clone(), failures.clone());
                    let run = move || run_rank(own, rank_main, &sender);
                    let thread = std::thread::Builder::new().name(format!("rank {rank}"));
                    thread.stack_size(STACK_BYTES).spawn_scoped(scope, run).map_err(|error| {
                        engine.quit(Some(Departure::Lost));
                        let message = format!("cannot start a thread for rank {rank}: {error}");
                        Error::new(ErrorKind::Startup, message)
                    })
                });
                if let Err(error) = started {
                    let _ = failures.send(RankFailure::Error(error.clone()));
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
                        .map(RankFailure::Error),
                    // Every rank has dropped its sender.
                    Err(RecvTimeoutError::Disconnected) => return first,
                };
                first = first.or(failure);
            }
        });
        let ledgers =
            engines.iter().flat_map(|engine| engine.collectives.ledgers(engine.rank as usize));
        let mismatch = crate::protocol::history::audit(&ledgers.collect::<Vec<_>>());
        match first {
            None => mismatch.or_else(|| self.leftovers(&engines)).map_or(Ok(()), Err),
            // A rank that finished while another needed it had probably made a different call.
            Some(RankFailure::Error(error)) if error.kind() == ErrorKind::RankLost => {
                Err(mismatch.unwrap_or(error))
            }
            Some(RankFailure::Error(error)) => Err(error),
            Some(RankFailure::Panic(panic)) => {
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
    failures: &channel::Sender<RankFailure>,
) {
    let run = || {
        rank_main(Comm::world(engine.clone()))
            .and_then(|()| engine.finalize(Call::named("finalize")))
    };
    let failure = match catch_unwind(AssertUnwindSafe(run)) {
        Ok(Ok(())) => return,
        Ok(Err(error)) => RankFailure::Error(error),
        Err(panic) => RankFailure::Panic(panic),
    };
    // Sent before the other ranks can learn of the failure, so that a cause always comes before its effects.
    let _ = failures.send(failure);
    engine.quit(Some(Departure::Lost));
}
