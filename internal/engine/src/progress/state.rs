//! Everything that the engine's lock guards.

use std::collections::VecDeque;

use rankwire_device::{Board, Device, PeerTable, Reach, Segment, Urgency};
use rustc_hash::{FxHashMap, FxHashSet};
use slab::Slab;

use super::budget::Unreleased;
use super::drain_delay::DrainDelay;
use super::operation::{DeferredDrop, OperationId, ScopeTally};
use super::receive::{Target, Unmatched};
use super::round::Intake;
use super::route::{Route, Uplink};
use super::table::Table;
use super::task::Tasks;
use super::wait::Blocked;
use super::wait_policy::WaitPolicy;
use crate::insight::Observed;
use crate::matcher::Matcher;
use crate::{Error, Result};

pub(crate) struct State {
    pub rank: u32,
    pub(super) world_size: u32,
    pub segment: Segment,
    /// The world ranks of this node, by participant.
    pub(super) neighbours: Box<[u32]>,
    pub board: Board,
    pub(super) eager_limit: u64,
    /// Whether a call that needs a departed rank fails, rather than waits for the launcher to end the job.
    pub survives_deaths: bool,
    /// Why nothing moves any more, once the engine is closed.
    pub failure: Option<Error>,

    /// Serves the peers on this node.
    pub device: Device,
    /// Away while a record is being served.
    pub intake: Option<Box<Intake>>,
    pub uplink: Uplink,
    pub routes: PeerTable<Route>,
    /// Peers whose routes have something to write.
    pub(super) backlog: Vec<u32>,

    pub operations: Table,
    pub unfinished: usize,
    pub unfinished_sends: usize,
    pub externals: usize,
    pub(super) completions: u64,
    /// Completed lists: the order of completion, and the owner's key.
    pub lists: Slab<VecDeque<(u64, usize)>>,
    pub scopes: Slab<ScopeTally>,
    pub tasks: Tasks,
    pub(super) counters: Slab<()>,
    pub(super) litter: Vec<DeferredDrop>,

    /// This rank's rendezvous sends, by transfer number.
    pub(super) offers: FxHashMap<u32, OperationId>,
    pub(super) next_transfer: u32,

    pub matcher: Matcher,
    pub messages: Slab<Unmatched>,
    /// Peers' rendezvous sends, by peer and transfer number.
    pub(super) transfers: FxHashMap<(u32, u32), Target>,
    pub(super) spare_buffers: [Vec<Vec<u8>>; 2],
    pub(super) spare_bytes: usize,
    /// For the daemon's device, then for this rank's own.
    pub(super) unreleased: [Unreleased; 2],
    pub(super) release_batch_bytes: u64,
    /// Senders that have run out of envelopes.
    pub crowded: Vec<u32>,
    /// A sender whose envelopes were refused, for the next probe that it concerns.
    pub(super) overflow: Option<(u32, Error)>,

    pub departures: usize,
    /// Whether an operation has ever been left waiting for a peer that had gone.
    pub(super) may_be_stranded: bool,
    pub(super) dead: Vec<u32>,
    /// Context and rank of the deaths that a wildcard call has reported.
    pub(super) reported_deaths: FxHashSet<(u64, u32)>,

    /// Counts everything that may end a wait.
    pub news: u64,
    /// The value of `news` that the sleeping threads have seen, or have been woken for.
    pub(super) news_told: u64,
    /// A rough count of bytes moved, by which turns are measured. It changes with every record.
    pub work: u64,
    pub(super) work_noted: u64,
    /// Blocked calls that have returned.
    pub returns: u64,
    /// Work may be waiting that nobody will be woken for.
    pub(super) owes_look: bool,
    /// Application threads that wait in the library, and so make progress.
    pub attendants: usize,
    pub sleepers: usize,
    pub blocked: Slab<Blocked>,
    pub(super) spare_ids: Vec<OperationId>,
    /// The least urgency that the bell wakes the helper for, and whether a stall does; none while attended.
    pub(super) announced: Option<(Urgency, bool)>,
    pub(super) grace: DrainDelay,
    pub(super) wait_policy: WaitPolicy,
    pub(super) fruitless_polls: u32,

    pub observed: Observed,
}

impl State {
    pub(super) fn new(segment: Segment, rank: u32, survives_deaths: bool) -> Self {
        let placement = segment.placement().clone();
        let (local, settings) = (placement.local_index(rank), *placement.settings());
        let wait_policy = WaitPolicy::new(&segment, rank);
        let mut inbox = segment.inbox(local);
        if !wait_policy.is_crowded() {
            inbox.expect_other_cores(segment.ranks().len());
        }
        Self {
            rank,
            world_size: placement.size(),
            wait_policy,
            observed: Observed::new(&segment, rank),
            neighbours: segment.ranks().into(),
            board: segment.board(local),
            eager_limit: settings.eager_limit,
            survives_deaths,
            failure: None,
            intake: Some(Box::new(Intake { inbox, pool: segment.receive_pool(local) })),
            uplink: Uplink::new(segment.writer(local, segment.daemon()), segment.send_pool(local)),
            routes: PeerTable::new(placement.size() as usize),
            device: Device::new(placement, rank, Reach::Local),
            segment,
            backlog: Vec::new(),
            operations: Table::default(),
            unfinished: 0,
            unfinished_sends: 0,
            externals: 0,
            completions: 0,
            lists: Slab::new(),
            scopes: Slab::new(),
            tasks: Tasks::default(),
            counters: Slab::new(),
            litter: Vec::new(),
            offers: FxHashMap::default(),
            next_transfer: 0,
            matcher: Matcher::default(),
            messages: Slab::new(),
            transfers: FxHashMap::default(),
            spare_buffers: Default::default(),
            spare_bytes: 0,
            unreleased: Default::default(),
            release_batch_bytes: settings.unmatched_budget / 256,
            crowded: Vec::new(),
            overflow: None,
            departures: 0,
            may_be_stranded: false,
            dead: Vec::new(),
            reported_deaths: FxHashSet::default(),
            news: 0,
            news_told: 0,
            work: 0,
            work_noted: 0,
            returns: 0,
            // Peers may have written before this rank joined.
            owes_look: true,
            attendants: 0,
            sleepers: 0,
            blocked: Slab::new(),
            spare_ids: Vec::new(),
            announced: None,
            grace: DrainDelay::default(),
            fruitless_polls: 0,
        }
    }

    #[inline]
    pub fn check_open(&self) -> Result<()> {
        self.failure.as_ref().map_or(Ok(()), |error| Err(error.clone()))
    }

    /// Stops all movement for good. Every blocked call, and every later one, returns the first such `error`.
    #[cold]
    pub fn close(&mut self, error: Error) {
        self.failure.get_or_insert(error);
        self.news += 1;
    }

    /// The least urgent news that the helper must be woken for while no thread waits in the library.
    #[inline]
    pub(super) fn helper_threshold(&self) -> Urgency {
        if self.tasks.running() > 0 {
            Urgency::Routine
        } else if self.unfinished > 0 || self.owes_answers() {
            Urgency::Answer
        } else {
            Urgency::Stalled
        }
    }

    /// Whether something waits for room in a ring.
    #[inline]
    pub(super) fn owes_answers(&self) -> bool {
        !self.backlog.is_empty() || self.uplink.has_control()
    }

    /// Whether any record has moved since this was last asked.
    pub(super) fn took_work(&mut self) -> bool {
        std::mem::replace(&mut self.work_noted, self.work) != self.work
    }

    /// Whether a round of progress might do anything. This does none of it.
    pub fn has_work_left(&mut self) -> bool {
        self.intake.as_mut().is_none_or(|intake| intake.inbox.next_ready().is_some())
            || self.owes_answers()
            || self.owes_look
            || self.tasks.any_ready()
            || self.tasks.needs_caller()
            || self.device.queued() > 0
    }
}
