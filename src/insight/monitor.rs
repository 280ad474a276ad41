//! What `run` keeps beside a job: the deadlock monitor, the trace, and the checks at the job's end.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;

use crossbeam::channel::{self, Sender};
use parking_lot::Mutex;
use rankwire_device::JobShape;
use rankwire_engine::{Ledger, audit};
use rankwire_report::{FinalReport, Notice, Totals, never_received};
use rankwire_sys::limits::spawn_thread;

use super::deadlock::DeadlockMonitor;
use super::trace::Recording;
use super::{JobInfo, JobInspector, directory, stats};
use crate::failure::{ErrorContext, Failure, Result};

// The flags of `run` that concern the monitor. A doc comment would replace the help of `run`.
#[derive(Clone, Default, clap::Args)]
pub struct MonitorOptions {
    /// Print each rank's messages, bytes and waiting time when the job ends
    #[arg(long, help_heading = "Output")]
    stats: bool,
    /// Write the job's calls and messages to FILE, as Chrome trace JSON for Perfetto
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub trace: Option<PathBuf>,
    /// Let a deadlocked job hang, as for a debugger, instead of ending it
    #[arg(long, help_heading = "Failures")]
    no_deadlock_check: bool,
}

/// What the monitor has to say while the job runs.
pub enum Finding {
    /// No rank can ever continue, so the job should be ended.
    Deadlock(String),
    /// Every rank waits or has finished, but a thread outside the library might yet send.
    Stall,
    /// Text to print.
    Warning(String),
}

/// What the monitor has to say once the job has ended.
pub struct MonitorSummary {
    /// Any of these makes the job a failure.
    pub failures: Vec<Failure>,
    /// Text to print.
    pub remarks: Vec<String>,
}

/// Watches one job from its launch to its end.
pub struct Monitor {
    final_reports: BTreeMap<u32, FinalReport>,
    totals: Option<Arc<Mutex<Vec<Option<Totals>>>>>,
    recording: Option<Recording>,
    stop_watching: Sender<Infallible>,
    _listing: File,
}

impl Monitor {
    /// Starts once every daemon knows the job, and before any rank starts. A job that ends quickly,
    /// and is not traced, costs no connection.
    pub fn start(
        options: &MonitorOptions,
        target: JobInfo,
        notify: impl Fn(Finding) + Send + 'static,
    ) -> Result<Self> {
        let size = target.shape.node_of_rank.len();
        let recording = options.trace.as_ref().map(|path| Recording::start(path, &target));
        let totals = options.stats.then(|| Arc::new(Mutex::new(vec![None; size])));
        let (stop_watching, stop) = channel::bounded(0);
        let watch = DeadlockMonitor {
            inspector: JobInspector::new(target.clone()),
            seeks_deadlock: !options.no_deadlock_check,
            totals: totals.clone(),
        };
        // It is never joined, since it may be waiting for a dead node when the job ends.
        spawn_thread("watch", move || watch.run(&stop, notify))
            .context("cannot start the thread that looks for deadlocks")?;
        Ok(Self {
            final_reports: BTreeMap::new(),
            totals,
            recording: recording.transpose()?,
            stop_watching,
            _listing: directory::publish(&target).context("cannot list the job")?,
        })
    }

    /// Takes an encoded notice from a rank.
    pub fn received(&mut self, rank: u32, bytes: &[u8]) {
        if let Some(Notice::Final(final_report)) = Notice::decode(bytes) {
            self.final_reports.insert(rank, final_report);
        }
    }

    /// Completes the trace and the statistics, and runs the checks that only the job's end allows.
    ///
    /// `shape` has every rank that the job has numbered, of which `has_run` picks its own.
    pub fn finish(
        self,
        succeeded: bool,
        shape: &JobShape,
        has_run: impl Fn(u32) -> bool,
    ) -> MonitorSummary {
        drop(self.stop_watching);
        // A failed job has its cause already, which is often this same mismatch.
        let mismatch = succeeded.then(|| collective_mismatch(&self.final_reports)).flatten();
        let unreceived = || never_received(&self.final_reports).map(Failure::new);
        let failures = Vec::from_iter(mismatch.or_else(unreceived));
        let mut closing = MonitorSummary { failures, remarks: Vec::new() };
        match self.recording.map_or(Ok(Vec::new()), Recording::finish) {
            Ok(gaps) => closing.remarks.extend(gaps.iter().map(|gap| format!("warning: {gap}"))),
            Err(failure) => closing.failures.push(failure),
        }
        if let Some(totals) = self.totals {
            closing.remarks.push(stats::table(shape, has_run, &totals.lock(), &self.final_reports));
        }
        closing
    }
}

/// A disagreement that no call could see, such as two roots of a last broadcast.
fn collective_mismatch(final_reports: &BTreeMap<u32, FinalReport>) -> Option<Failure> {
    let decode = |report: &FinalReport| postcard::from_bytes::<Vec<Ledger>>(&report.ledgers).ok();
    let ledgers: Vec<Ledger> = final_reports.values().filter_map(decode).flatten().collect();
    audit(&ledgers).map(Failure::from)
}
