//! The calls that are blocked, what each waits for, and to which peer the time goes.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use rankwire_device::PeerTable;
use rankwire_report::WindowWait;
use rankwire_sys::thread::ThreadMark;
use slab::Slab;

use crate::call::Call;
use crate::protocol::{Operation, OperationId, Pattern, Protocol, Stage};

/// What a blocked call waits for.
#[derive(Clone, Debug)]
pub(crate) enum Awaited {
    /// An operation that no other thread can reach.
    One(OperationId),
    /// The handles of these two are shared, so another thread may cancel the operations.
    All(Vec<OperationId>),
    Any(Vec<OperationId>),
    /// Any operation that reports to this completed list.
    List(u32),
    /// Every operation of this scope.
    Scope(u32),
    /// Whatever `finalize` waits for.
    Outgoing,
    /// The other ranks' calls of `MPI_Finalize`. The launcher also ends this wait when the job stands still.
    Launcher,
    Probe(Pattern),
}

impl Awaited {
    /// The operations among those waited for that are still in flight.
    pub(super) fn operations(&self, protocol: &Protocol) -> Vec<OperationId> {
        let operations = &protocol.operations;
        let in_flight = |ids: &[OperationId]| {
            ids.iter().copied().filter(|&id| operations.in_flight(id).is_some()).collect()
        };
        match *self {
            Awaited::One(id) => in_flight(&[id]),
            Awaited::All(ref ids) | Awaited::Any(ref ids) => in_flight(ids),
            Awaited::List(list) => operations.members_of_list(list),
            Awaited::Scope(scope) => operations.in_flight_where(|it| it.scope == Some(scope)),
            Awaited::Outgoing => operations.in_flight_where(|it| holds_up_finalize(protocol, it)),
            Awaited::Probe(_) | Awaited::Launcher => Vec::new(),
        }
    }

    /// An operation that is `hopeless` and keeps the call from ever returning.
    pub(super) fn blocker(
        &self,
        protocol: &Protocol,
        hopeless: impl Fn(&Operation) -> bool,
    ) -> Option<OperationId> {
        let operations = &protocol.operations;
        let is_hopeless = |&id: &OperationId| operations.in_flight(id).is_some_and(&hopeless);
        let blocker_of = |&id: &OperationId| match operations[id].stage {
            Stage::Task(_) => operations.steps_of(id).into_iter().find(is_hopeless),
            _ => Some(id).filter(is_hopeless),
        };
        let (ids, needs_one) =
            (self.operations(protocol), matches!(self, Self::Any(_) | Self::List(_)));
        let has_hope = needs_one && ids.iter().any(|id| blocker_of(id).is_none());
        if has_hope { None } else { ids.iter().find_map(blocker_of) }
    }

    #[inline]
    pub(super) fn probe(&self) -> Option<Pattern> {
        if let Awaited::Probe(pattern) = *self { Some(pattern) } else { None }
    }
}

/// Whether leaving now would lose data, or strand a peer that has done nothing wrong.
fn holds_up_finalize(protocol: &Protocol, operation: &Operation) -> bool {
    match operation.stage {
        Stage::Task(_)
        | Stage::Agreement
        | Stage::Background
        | Stage::Window(WindowWait::Accesses) => true,
        Stage::Receiving => !protocol.is_stranded(operation),
        stage => stage.is_sending(),
    }
}

/// Says what a wait is for, and is asked only of one that lasts. It may take the empty list, to save an allocation.
pub(crate) type Describe<'a> = &'a dyn Fn(&mut Vec<OperationId>) -> Awaited;

#[derive(Clone, Copy)]
pub(crate) struct Wait<'a> {
    pub(super) call: Call,
    pub(super) deadline: Option<Instant>,
    /// For a call that has been polling before this wait.
    pub(super) idle_since: Option<Instant>,
    pub(super) awaited: Describe<'a>,
}

impl<'a> Wait<'a> {
    #[inline]
    pub fn new(call: Call, awaited: Describe<'a>) -> Self {
        Self { call, deadline: None, idle_since: None, awaited }
    }
}

/// A call that has waited for longer than a spin.
pub(super) struct BlockedCall {
    pub call: Call,
    pub thread: ThreadMark,
    pub since: Instant,
    pub deadline: Option<Instant>,
    pub awaited: Awaited,
    /// The wake epoch at which the call last found that it must wait, while it sleeps.
    pub asleep_at: Option<u64>,
    /// Only a cancel can complete it, and it ends by itself once no thread is left to cancel.
    pub awaits_cancel: bool,
}

/// Waiting is timed from the end of a call's spin, so a quick answer costs no look at the clock.
#[derive(Default)]
pub(super) struct BlockedCalls {
    calls: Slab<BlockedCall>,
    spare_ids: Vec<OperationId>,
    returns: u64,
    /// While any call is blocked: up to when that time has been charged.
    charged_until: Option<Instant>,
    waited: Duration,
    /// The waiting that each peer has ended.
    waited_for: PeerTable<Duration>,
}

impl BlockedCalls {
    pub fn insert(&mut self, wait: Wait<'_>, since: Instant) -> usize {
        let (Wait { call, deadline, awaited, .. }, thread) = (wait, ThreadMark::current());
        let awaited = awaited(&mut self.spare_ids);
        let (asleep_at, awaits_cancel) = (None, false);
        self.calls.insert(BlockedCall {
            call,
            thread,
            since,
            deadline,
            awaited,
            asleep_at,
            awaits_cancel,
        })
    }

    pub fn get(&self, entry: usize) -> &BlockedCall {
        &self.calls[entry]
    }

    pub fn get_mut(&mut self, entry: usize) -> &mut BlockedCall {
        &mut self.calls[entry]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &BlockedCall> {
        self.calls.iter().map(|(_, call)| call)
    }

    /// A blocked call is about to yield or sleep. `heard` is the peer of what has completed since the last time.
    pub fn note_waiting(&mut self, now: Instant, heard: Option<u32>) {
        match self.charged_until {
            None => self.charged_until = Some(now),
            Some(_) if heard.is_some() => self.charge(now, heard),
            Some(_) => {}
        }
    }

    pub fn remove(&mut self, entry: usize, heard: Option<u32>) {
        let probed = self.calls[entry].awaited.probe().and_then(Pattern::sole_source);
        self.charge(Instant::now(), heard.or(probed));
        self.remove_charged(entry);
    }

    /// For a call that names its peer in every [`BlockedCalls::note_waiting`]. Its last spin goes uncounted.
    #[inline]
    pub fn remove_charged(&mut self, entry: usize) {
        let awaited = self.calls.remove(entry).awaited;
        self.returns += 1;
        self.charged_until.take_if(|_| self.calls.is_empty());
        if let Awaited::All(mut ids) | Awaited::Any(mut ids) = awaited {
            ids.clear();
            self.spare_ids = ids;
        }
    }

    fn charge(&mut self, now: Instant, peer: Option<u32>) {
        let Some(since) = self.charged_until.replace(now) else { return };
        self.waited += now - since;
        if let Some(peer) = peer {
            *self.waited_for.get_or_insert_with(peer, Duration::default) += now - since;
        }
    }

    /// How many blocked calls have returned.
    pub fn returns(&self) -> u64 {
        self.returns
    }

    /// All the waiting so far, and its parts by peer. A wait that has not ended is put down to `awaited`.
    pub fn waited(&self, awaited: Option<u32>) -> (Duration, Vec<(u32, Duration)>) {
        let uncharged = self.charged_until.map(|since| since.elapsed()).unwrap_or_default();
        let mut by_peer: BTreeMap<_, _> =
            self.waited_for.iter().map(|(peer, &time)| (peer, time)).collect();
        if let Some(peer) = awaited {
            *by_peer.entry(peer).or_default() += uncharged;
        }
        (self.waited + uncharged, by_peer.into_iter().collect())
    }
}
