//! The communicator: a group of ranks, and a context that keeps their messages apart from all others.

mod collectives;
mod launcher;
mod locality;

use std::any::Any;
use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

pub(crate) use collectives::CollectiveState;
pub(crate) use launcher::distant_deadline;
pub(crate) use locality::{Locality, Team, Tiers};

use crate::call::Call;
use crate::contexts::{self, ContextLease, Members};
use crate::progress::{Counter, Engine, Host, Task};
use crate::protocol::Outcome;
use crate::{ANY_SOURCE, Error, ErrorKind, Group, PROC_NULL, Result, Status};

/// A group of ranks that exchange messages. A clone is the same communicator, and any number of threads may use it.
#[derive(Clone)]
pub struct Comm(Arc<CommState>);

struct CommState {
    engine: Arc<Engine>,
    context: u64,
    _lease: Option<ContextLease>,
    rank: usize,
    group: Group,
    /// The ranks that point-to-point calls name: `group`, but for an intercommunicator.
    peers: Group,
    is_inter: bool,
    /// Every standard send is synchronous.
    strict: bool,
    /// The same communicator, if it lasts as long as the process.
    lasting: OnceLock<&'static Comm>,
    twin: OnceLock<Comm>,
    collectives: OnceLock<Arc<CollectiveState>>,
    cache: Mutex<Vec<Arc<dyn Any + Send + Sync>>>,
}

impl Comm {
    #[inline]
    pub fn rank(&self) -> usize {
        self.0.rank
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.0.group.size()
    }

    #[inline]
    pub fn group(&self) -> &Group {
        &self.0.group
    }

    /// The name of the node that this rank runs on.
    pub fn node(&self) -> &str {
        let nodes = self.engine().nodes();
        nodes.shape().node_name_of(self.engine().rank - nodes.ranks().start)
    }

    /// Waits until this rank's sends, collectives and file calls are complete, and leaves the job.
    pub fn finalize(&self, call: Call) -> Result<()> {
        self.engine().finalize(call)
    }

    /// Ends the whole job at once. The launcher prints `reason`, and exits with `code`.
    pub fn abort(&self, code: i32, reason: Option<String>) -> ! {
        self.engine().abort(code, reason)
    }

    /// Makes a trace show everything until the result is dropped as one call.
    pub fn trace(&self, call: Call) -> impl Sized {
        self.engine().slice(call)
    }

    pub(crate) fn world(engine: Arc<Engine>) -> Self {
        engine.adopt_main_thread();
        let (context, group) =
            (engine.placement().world_context(0), Group::of_world(engine.placement()));
        Self::assemble(engine, context, group, None)
    }

    fn assemble(engine: Arc<Engine>, context: u64, group: Group, remote: Option<Group>) -> Self {
        let members = Members::new(group.clone(), remote.clone(), engine.placement());
        // A twin is made once, and maybe by a thread whose call is about to be refused.
        let lease =
            engine.enter_from_any_thread().ok().map(|mut it| it.open_context(context, members));
        Self::with_lease(engine, context, lease, group, remote)
    }

    fn with_lease(
        engine: Arc<Engine>,
        context: u64,
        lease: Option<ContextLease>,
        group: Group,
        remote: Option<Group>,
    ) -> Self {
        let peers = remote.clone().unwrap_or_else(|| group.clone());
        let rank = group.rank_of(engine.rank as usize);
        Self(Arc::new(CommState {
            context,
            _lease: lease,
            rank: rank.expect("a communicator is made only by its members"),
            is_inter: remote.is_some(),
            peers,
            group,
            strict: engine.placement().settings().strict,
            lasting: OnceLock::new(),
            twin: OnceLock::new(),
            collectives: Default::default(),
            cache: Mutex::default(),
            engine,
        }))
    }

    /// Spares this communicator's requests the counting of references.
    pub(crate) fn note_lasting(&'static self) {
        self.0.lasting.get_or_init(|| self);
    }

    /// Keeps the communicator alive for a request.
    #[inline]
    pub(crate) fn retain(&self) -> Cow<'static, Comm> {
        self.0.lasting.get().map_or_else(|| Cow::Owned(self.clone()), |&comm| Cow::Borrowed(comm))
    }

    /// A communicator whose members have agreed on `context`. Panics if this rank is not in `group`.
    pub fn derive(&self, context: u64, group: Group) -> Comm {
        Self::assemble(self.0.engine.clone(), context, group, None)
    }

    /// As [`Comm::derive`], for a reserved context, whose members differ from call to call. The engine keeps nothing
    /// for it, so its wildcards report no death, and it can be neither revoked nor shrunk.
    pub(crate) fn derive_unlisted(&self, context: u64, group: Group) -> Comm {
        Self::with_lease(self.0.engine.clone(), context, None, group, None)
    }

    /// As [`Comm::derive`]. With a `remote` group, the ranks of point-to-point calls are that group's.
    pub(crate) fn derive_inter(&self, context: u64, local: Group, remote: Option<Group>) -> Comm {
        Self::assemble(self.0.engine.clone(), context, local, remote)
    }

    /// A communicator with the same ranks that is revoked with this one, and has its own sequence of collectives. Making it
    /// involves no other rank, and every call gives the same one.
    #[inline]
    pub fn twin(&self) -> &Comm {
        let make = || {
            let (group, remote) = (self.group().clone(), self.remote_group().cloned());
            self.derive_inter(contexts::for_twin(self.context()), group, remote)
        };
        self.0.twin.get_or_init(make)
    }

    /// A context that no other communicator of the job has.
    pub fn new_context(&self) -> u64 {
        let engine = self.engine();
        // A forked child can make no communicator, so its context is never used.
        engine.enter().map_or(0, |mut guard| guard.contexts.create(engine.rank))
    }

    #[inline]
    pub(crate) fn context(&self) -> u64 {
        self.0.context
    }

    #[inline]
    pub(crate) fn collective_context(&self) -> u64 {
        contexts::for_collectives(self.0.context)
    }

    /// The other group, if this is an intercommunicator.
    #[inline]
    pub fn remote_group(&self) -> Option<&Group> {
        self.0.is_inter.then_some(&self.0.peers)
    }

    pub fn world_rank(&self) -> usize {
        self.engine().rank as usize
    }

    /// The number of the node that a rank runs on.
    pub fn node_of(&self, world_rank: usize) -> u32 {
        self.engine().nodes().node_of(world_rank as u32)
    }

    pub(crate) fn node_name(&self, world_rank: usize) -> Cow<'_, str> {
        self.engine().nodes().node_name_of(world_rank as u32)
    }

    /// Which of the job's programs this rank runs.
    pub fn program_index(&self) -> u32 {
        let Host::Launcher { program_index, .. } = self.engine().host else { return 0 };
        program_index
    }

    /// Whether the job runs with `--strict`.
    #[inline]
    pub fn is_strict(&self) -> bool {
        self.0.strict
    }

    /// The second half of `MPI_Finalize`, for a rank that has finalized.
    pub fn wait_for_peers_to_leave(&self) {
        self.engine().wait_for_peers_to_leave();
    }

    /// Adds, and gives the value before.
    pub(crate) fn counter_add(&self, counter: Counter, amount: i64) -> Result<i64> {
        self.engine().counter_add(counter, amount, Call::named("a shared file pointer's update"))
    }

    #[inline]
    pub(crate) fn engine(&self) -> &Arc<Engine> {
        &self.0.engine
    }

    /// The communicator's one value of type `T`.
    pub(crate) fn cached<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        let mut cache = self.0.cache.lock();
        cache.iter().find_map(|value| value.clone().downcast().ok()).unwrap_or_else(|| {
            let value = Arc::new(make());
            cache.push(value.clone());
            value
        })
    }

    /// Runs a collective to its end.
    #[inline]
    pub(crate) fn run_task(&self, task: &mut impl Task, call: Call) -> Result<()> {
        let _slice = self.engine().slice(call);
        self.engine().enter()?.run_task(task, call)
    }

    /// The world rank of a destination or a source; `None` for [`PROC_NULL`].
    #[inline]
    pub(crate) fn peer(&self, rank: usize, role: &str) -> Result<Option<u32>> {
        match self.member(rank) {
            None if rank != PROC_NULL => Err(self.no_such_rank(rank, role)),
            member => Ok(member),
        }
    }

    /// The world rank of a peer, if there is one of that number.
    #[inline(always)]
    pub(crate) fn member(&self, rank: usize) -> Option<u32> {
        let peers = &self.0.peers;
        if rank < peers.size() { Some(peers.world_rank(rank) as u32) } else { None }
    }

    #[cold]
    fn no_such_rank(&self, rank: usize, role: &str) -> Error {
        let named = match rank {
            ANY_SOURCE => "ANY_SOURCE".to_owned(),
            _ => format!("rank {}", rank as isize),
        };
        let (own, size) = (self.rank(), self.0.peers.size());
        let message = format!(
            "rank {own} gave {named} as the {role}, but the communicator has {size} ranks (0 to {})",
            size.saturating_sub(1)
        );
        Error::new(ErrorKind::InvalidRank, message)
    }

    /// Turns the world rank in a status from the engine into a rank of this communicator.
    #[inline(always)]
    pub(crate) fn localise(&self, status: Status) -> Status {
        Status { source: self.0.peers.rank_of(status.source).unwrap_or(PROC_NULL), ..status }
    }

    #[inline(always)]
    pub(crate) fn localise_outcome(&self, outcome: Outcome) -> Outcome {
        Outcome { status: self.localise(outcome.status), ..outcome }
    }
}

impl fmt::Debug for Comm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rank, size) = (self.rank(), self.size());
        f.debug_struct("Comm").field("rank", &rank).field("size", &size).finish_non_exhaustive()
    }
}
