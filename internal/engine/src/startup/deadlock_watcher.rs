//! Looks for deadlocks in jobs whose ranks are threads of one process.

use std::io::Write;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rankwire_device::Departure;
use rankwire_report::{
    RankState, RestObserver, Snapshot, Verdict, explain_deadlock, explain_stall, judge,
};

use crate::progress::Engine;
use crate::{Error, ErrorKind};

/// How many looks in a row must find a stall before it is worth a warning.
const STALLED_LOOKS: u32 = 20;

/// Watches a job of threads, from the thread that waits for them.
#[derive(Default)]
pub(crate) struct DeadlockWatcher {
    /// By rank.
    observers: Vec<RestObserver>,
    previous: Option<Snapshot>,
    stalled_looks: u32,
    warned: bool,
}

impl DeadlockWatcher {
    /// The time between looks.
    pub const PERIOD: Duration = Duration::from_millis(50);

    /// Gives the error to end the job with, if this look and the one before prove a deadlock.
    pub fn look(
        &mut self,
        engines: &[Arc<Engine>],
        departures: &[Option<Departure>],
    ) -> Option<Error> {
        let shape = engines.first()?.nodes().shape();
        // While some rank is awake, no rank's lock is taken.
        let latest = self.do_all_rest(engines, departures).then(|| snapshot(engines, departures));
        let previous = std::mem::replace(&mut self.previous, latest.flatten());
        let (first, second) = previous.as_ref().zip(self.previous.as_ref()).unzip();
        let verdict =
            first.zip(second).map_or(Verdict::Undecided, |(first, second)| judge(first, second));
        self.stalled_looks = if verdict == Verdict::Stalled { self.stalled_looks + 1 } else { 0 };
        if self.stalled_looks == STALLED_LOOKS && !std::mem::replace(&mut self.warned, true) {
            // Not `eprintln`, whose output a test harness holds back until the test has ended.
            let warning = format!("warning: {}\n", explain_stall(second?, &shape.settings));
            let _ = std::io::stderr().write_all(warning.as_bytes());
        }
        let second = second.filter(|_| verdict == Verdict::Deadlock)?;
        let hint = "if other threads of a rank call the library too, use `LocalJob::multithreaded`";
        let report = explain_deadlock(second, shape);
        Some(Error::new(ErrorKind::Deadlock, format!("{report}\n  {hint}")))
    }

    fn do_all_rest(&mut self, engines: &[Arc<Engine>], departures: &[Option<Departure>]) -> bool {
        self.observers.resize_with(engines.len(), RestObserver::default);
        let (mut all_rest, now) = (true, Instant::now());
        for ((engine, departure), observer) in
            engines.iter().zip(departures).zip(&mut self.observers)
        {
            all_rest &= departure.is_some() || engine.is_resting(observer, now);
        }
        all_rest
    }
}

fn snapshot(engines: &[Arc<Engine>], departures: &[Option<Departure>]) -> Option<Snapshot> {
    let ranks = engines.iter().zip(departures).map(|(engine, departure)| match departure {
        None => Some(RankState::Reported(engine.enter_from_any_thread().ok()?.report().into())),
        Some(Departure::Finished) => Some(RankState::Finished),
        Some(Departure::Lost) => Some(RankState::Lost),
    });
    Some(Snapshot { ranks: ranks.collect::<Option<_>>()?, traffic: Vec::new() })
}
