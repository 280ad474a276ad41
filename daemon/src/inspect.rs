//! The daemon's part in looking into a job: it asks ranks for reports, and hands on their traces.
//!
//! No query waits for a rank, so one that is stopped holds up nobody.

use std::collections::BTreeSet;
use std::time::Instant;

use rankwire_device::{BoardField, Departure, JobShape, Segment};
use rankwire_report::trace::{TraceRing, clock_nanos};
use rankwire_report::{Notice, RankReport, RankState, RestObserver, Totals, Traffic};
use serde::{Deserialize, Serialize};

use crate::protocol::OtherWorlds;

/// A batch of trace records is closed once it is this long. It can be one ring longer.
const TRACE_BATCH_BYTES: usize = 2 << 20;
/// The library limits its lists so that every report is shorter than this.
const MAX_REPORT_BYTES: usize = 32 << 10;

/// A question about one job.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum InspectQuery {
    /// Answered by [`InspectReply::Shape`].
    Shape,
    /// Answered by [`InspectReply::OtherWorlds`].
    OtherWorlds,
    /// Reads the ranks' bells, and wakes nobody. Answered by [`InspectReply::SleepStamp`].
    SleepStamp,
    /// Asks every rank for a report. Answered by [`InspectReply::Requested`].
    RequestReports,
    /// Answered by [`InspectReply::Collected`] or [`InspectReply::Pending`].
    Collect {
        /// From [`InspectReply::Requested`]. Only reports begun since then count.
        ticket: u64,
        /// Whether to go on without the ranks that have not answered.
        is_final: bool,
    },
    /// Answered by [`InspectReply::Trace`].
    Trace {
        /// Counts up from 0. A batch whose answer was lost can be had again.
        batch: u64,
    },
}

/// What a [`InspectQuery`] gives.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum InspectReply {
    Shape(JobShape),
    /// Empty for a job that has never grown.
    OtherWorlds(OtherWorlds),
    /// If each rank here sleeps in the library, has long awaited futures or has ended, a number that changes when one
    /// wakes.
    SleepStamp(Option<u64>),
    /// The ranks have been asked. The ticket is for [`InspectQuery::Collect`].
    Requested {
        ticket: u64,
    },
    /// A rank that is able to report has not yet.
    Pending,
    /// The node's part of a snapshot.
    Collected {
        /// The ranks of this node.
        ranks: Vec<RankSnapshot>,
        /// The ranks of nodes that have died, and the lost ranks of worlds that have ended.
        lost: Vec<u32>,
        /// `None` if the data loop did not answer.
        traffic: Option<Traffic>,
    },
    /// Some of the job's trace.
    Trace {
        /// The node's clock.
        now_nanos: u64,
        batch: TraceBatch,
    },
}

/// One rank, as its daemon sees it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RankSnapshot {
    pub rank: u32,
    /// Its process, while that runs.
    pub pid: Option<u32>,
    pub state: RankState,
    /// The totals in its latest report, however old.
    pub totals: Option<Totals>,
}

/// What was taken from a node's trace rings at one time.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TraceBatch {
    /// Ranks, each with bytes for [`records`](rankwire_report::trace::records).
    pub records: Vec<(u32, Vec<u8>)>,
    /// Ranks that have given up tracing.
    pub abandoned: Vec<u32>,
}

/// What the control loop knows of a rank's process.
#[derive(Clone, Copy)]
pub(crate) struct RankPid {
    /// The process that joined, or else the one that was started. `None` unless the rank runs.
    pub pid: Option<u32>,
    pub joined: bool,
}

#[derive(Clone, Default)]
struct RankRecord {
    report: Option<(u64, RankReport)>,
    totals: Option<Totals>,
    departure: Option<Departure>,
    rest: RestObserver,
}

/// Looks into one job on this node.
pub(crate) struct Inspector {
    segment: Segment,
    /// By local index.
    received: Vec<RankRecord>,
    lost_elsewhere: BTreeSet<u32>,
    last_ticket: u64,
    last_batch: Option<(u64, TraceBatch)>,
    /// Whose ring is emptied first, so that a busy rank cannot fill every batch.
    next_ring: usize,
}

impl Inspector {
    pub fn new(segment: Segment) -> Self {
        let received = vec![RankRecord::default(); segment.ranks().len()];
        let lost_elsewhere = BTreeSet::new();
        Self { segment, received, lost_elsewhere, last_ticket: 0, last_batch: None, next_ring: 0 }
    }

    /// Notes that a rank, of this node or of one that can be asked no more, has left.
    pub fn departed(&mut self, rank: u32, departure: Departure) {
        match self.segment.ranks().binary_search(&rank) {
            Ok(local) => self.received[local].departure = Some(departure),
            Err(_) => _ = self.lost_elsewhere.insert(rank),
        }
    }

    /// Takes a notice from the rank with this local index. Returns false if the notice is for the launcher.
    pub fn take_notice(&mut self, local: usize, bytes: &[u8]) -> bool {
        let received = &mut self.received[local];
        match Notice::decode(bytes) {
            Some(Notice::Report { ask, report }) if bytes.len() <= MAX_REPORT_BYTES => {
                received.totals = Some(report.totals.clone());
                received.report = Some((ask, report));
                true
            }
            Some(Notice::Final(_)) => false,
            _ => true,
        }
    }

    /// `processes` go by local index.
    pub fn answer(
        &mut self,
        query: InspectQuery,
        processes: &[RankPid],
        traffic: impl FnOnce() -> Option<Traffic>,
        other_worlds: impl FnOnce() -> OtherWorlds,
    ) -> InspectReply {
        match query {
            InspectQuery::Shape => InspectReply::Shape(self.segment.placement().shape().clone()),
            InspectQuery::OtherWorlds => InspectReply::OtherWorlds(other_worlds()),
            InspectQuery::SleepStamp => InspectReply::SleepStamp(self.sleep_stamp()),
            InspectQuery::RequestReports => {
                self.last_ticket += 1;
                for local in self.present() {
                    self.segment.board(local).set(BoardField::ReportWanted, self.last_ticket);
                    self.segment.bell(local).wake_helper();
                }
                InspectReply::Requested { ticket: self.last_ticket }
            }
            InspectQuery::Collect { ticket, is_final } => {
                let snapshot_of = |(local, &process)| self.snapshot(local, process, ticket);
                let ranks: Vec<_> = processes.iter().enumerate().map(snapshot_of).collect();
                if !is_final && ranks.iter().any(|rank| rank.state == RankState::Silent) {
                    return InspectReply::Pending;
                }
                let lost = self.lost_elsewhere.iter().copied().collect();
                InspectReply::Collected { ranks, lost, traffic: traffic() }
            }
            InspectQuery::Trace { batch: number } => {
                let now_nanos = clock_nanos();
                let again = self.last_batch.take().filter(|(last, _)| *last == number);
                let batch = again.map_or_else(|| self.take_trace(), |(_, batch)| batch);
                self.last_batch = Some((number, batch.clone()));
                InspectReply::Trace { now_nanos, batch }
            }
        }
    }

    /// The local indexes of the ranks that have not left.
    fn present(&self) -> impl Iterator<Item = usize> {
        (0..self.received.len()).filter(|&local| self.received[local].departure.is_none())
    }

    fn sleep_stamp(&mut self) -> Option<u64> {
        let (mut sum, now) = (Some(0u64), Instant::now());
        let ranks = self.received.iter_mut().enumerate();
        // Every rank is looked at, so that their quiet times run side by side.
        for (local, record) in ranks.filter(|(_, record)| record.departure.is_none()) {
            let futures = self.segment.board(local).get(BoardField::FuturesStamp);
            let stamp = record.rest.look(self.segment.bell(local).sleep_count(), futures, now);
            sum = sum.zip(stamp).map(|(sum, stamp)| sum.wrapping_add(stamp));
        }
        sum
    }

    fn snapshot(&self, local: usize, process: RankPid, ticket: u64) -> RankSnapshot {
        let received = &self.received[local];
        // A rank that waits in `MPI_Finalize` does nothing more before all others have left, so to them it has ended.
        let runs_on =
            process.pid.is_some() && self.segment.board(local).get(BoardField::AwaitsPeers) == 0;
        let state = match (received.departure, &received.report) {
            (Some(Departure::Lost), _) => RankState::Lost,
            (Some(Departure::Finished), _) if runs_on => RankState::Finalized,
            (Some(Departure::Finished), _) => RankState::Finished,
            (None, Some((ask, report))) if *ask >= ticket => {
                RankState::Reported(report.clone().into())
            }
            _ if process.pid.is_some_and(is_stopped) => RankState::Stopped,
            // The ranks of a killed job end with no departure.
            _ if process.joined && process.pid.is_none() => RankState::Lost,
            _ if process.joined => RankState::Silent,
            _ => RankState::NotJoined,
        };
        let (rank, totals) = (self.segment.ranks()[local], received.totals.clone());
        RankSnapshot { rank, pid: process.pid, state, totals }
    }

    fn take_trace(&mut self) -> TraceBatch {
        let (mut batch, mut bytes) = (TraceBatch::default(), 0);
        for _ in 0..self.received.len() {
            let (local, rank) = (self.next_ring, self.segment.ranks()[self.next_ring]);
            let Some(ring) = self.segment.trace_words(local).map(TraceRing::new) else { break };
            self.next_ring = (local + 1) % self.received.len();
            batch.abandoned.extend(ring.is_abandoned().then_some(rank));
            let records = ring.take();
            bytes += records.len();
            batch.records.extend((!records.is_empty()).then_some((rank, records)));
            if bytes >= TRACE_BATCH_BYTES {
                break;
            }
        }
        batch
    }
}

/// Whether a signal or a debugger has stopped the process.
fn is_stopped(pid: u32) -> bool {
    let listed = rankwire_sys::namespace::listed_id_of(pid);
    listed.and_then(rankwire_sys::process::ProcessStat::read).is_some_and(|stat| stat.is_stopped)
}
