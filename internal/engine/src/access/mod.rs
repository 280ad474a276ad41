//! Accesses to windows: how they are applied to memory, and how they reach memory that the origin has not mapped.
//!
//! Such an access travels in ordinary messages, on whichever transport leads to its target. It therefore arrives once
//! and in order, whatever happens to a connection. The target's engine serves it in a round of progress.
//!
//! | part | job |
//! |---|---|
//! | `origin` | gathers accesses into batches, and completes them when the answers come |
//! | `target` | serves batches and notices, in the order in which each peer sent them |
//! | `locks`, `signals`, `lifetime` | what the notices mean |
//! | `atomic`, `word` | what an accumulate does to memory, whoever applies it |

mod atomic;
mod batch;
mod exposed;
mod lifetime;
mod lock_words;
mod locks;
mod node_memory;
mod origin;
mod signals;
mod target;
mod update;
mod wire;
mod word;

use std::sync::Arc;

pub(crate) use atomic::Accumulator;
pub(crate) use batch::Piece;
pub(crate) use exposed::{Exposed, Place};
pub use lock_words::LockKind;
pub(crate) use lock_words::LockWords;
pub(crate) use node_memory::NodeMemory;
use rankwire_device::PeerTable;
use rankwire_report::Volume;
use rustc_hash::{FxHashMap, FxHashSet};
pub(crate) use signals::Signal;
pub use update::{Action, Resolver, Update, resolve_number};
pub(crate) use word::update_item;

use crate::error::{Error, ErrorKind, Result};
use crate::group::Group;
use crate::transport::Endpoint;

/// A rank that only touches mapped memory makes progress after this many accesses, so that it learns of departures, and
/// serves its peers while it waits in a loop for a value to change.
const ACCESSES_PER_POLL: u64 = 256;

/// What the engine must know of a window.
pub(crate) struct Registration {
    pub group: Group,
    pub exposed: Exposed,
    pub resolver: Resolver,
    /// The locks on the parts of this node's ranks, by world rank.
    pub lock_words: FxHashMap<u32, LockWords>,
    /// Whether some rank reaches this rank's part only through messages.
    pub is_served: bool,
    /// Whether `MPI_Finalize` lets go of the window, if the program has not.
    pub has_epochs: bool,
    /// Holds the locks, and the part itself if the library allocated that.
    pub _memory: Arc<NodeMemory>,
}

/// One window, for as long as any of its ranks may use it.
struct WindowState {
    registration: Registration,
    /// This rank's batches that hold accesses to the window, and are not answered.
    open_batches: usize,
    /// For each target, the first failure that no call has reported.
    failures: FxHashMap<u32, Error>,
    locks: locks::Locks,
    signals: signals::Signals,
    lifetime: lifetime::Lifetime,
}

#[derive(Default)]
struct PeerState {
    outbound: origin::Outbound,
    inbound: target::Inbound,
}

/// All of a rank's windows, by number. A window's number is the context of its communicator, and ranks are world ranks.
#[derive(Default)]
pub(crate) struct Windows {
    table: FxHashMap<u64, WindowState>,
    peers: PeerTable<PeerState>,
    /// The targets of unfinished accesses.
    busy_targets: FxHashSet<u32>,
    /// The peers whose next record must be acted on at once, however routine it is.
    watched_peers: FxHashSet<u32>,
    /// The windows in which some rank waits for the lock on this rank's part.
    contended: FxHashSet<u64>,
    served_windows: usize,
    accessed: Volume,
}

impl Windows {
    pub fn register(&mut self, endpoint: &mut Endpoint, window: u64, registration: Registration) {
        self.served_windows += usize::from(registration.is_served);
        endpoint.serves_windows = self.served_windows > 0;
        let (open_batches, failures, locks, signals, lifetime) = Default::default();
        let state = WindowState { registration, open_batches, failures, locks, signals, lifetime };
        self.table.insert(window, state);
    }

    fn state(&mut self, window: u64) -> Result<&mut WindowState> {
        self.table.get_mut(&window).ok_or_else(freed)
    }

    pub fn exposed(&mut self, window: u64) -> Result<&mut Exposed> {
        Ok(&mut self.state(window)?.registration.exposed)
    }

    fn peer(&mut self, peer: u32) -> &mut PeerState {
        self.peers.get_or_insert_with(peer, PeerState::default)
    }

    /// Acts on all that the protocol has noted for the windows.
    #[inline(never)]
    pub fn advance(&mut self, endpoint: &mut Endpoint) {
        while let Some(peer) = endpoint.protocol.operations.pop_window_news() {
            // Without a batch, a peer would wait for ever, so any failure here closes the engine.
            if let Err(error) = self.advance_peer(endpoint, peer) {
                return endpoint.protocol.operations.close(error);
            }
        }
    }

    fn advance_peer(&mut self, endpoint: &mut Endpoint, peer: u32) -> Result<()> {
        self.serve(endpoint, peer)?;
        self.take_answers(endpoint, peer)?;
        if endpoint.protocol.is_gone(peer) {
            for window in Vec::from_iter(self.table.keys().copied()) {
                self.forget_locks_of(endpoint, window, peer)?;
                self.fail_waits_for(endpoint, window, peer);
                self.review_lifetime(endpoint, window)?;
            }
        }
        self.review_peer(peer);
        Ok(())
    }

    /// Brings the sets of peers up to date.
    fn review_peer(&mut self, peer: u32) {
        let PeerState { outbound, inbound } = self.peer(peer);
        let (is_busy, is_watched) =
            (outbound.is_busy(), outbound.holds_work_back() || inbound.is_receiving());
        for (set, is_member) in
            [(&mut self.busy_targets, is_busy), (&mut self.watched_peers, is_watched)]
        {
            _ = if is_member { set.insert(peer) } else { set.remove(&peer) };
        }
    }

    #[inline(always)]
    pub fn are_watched(&self) -> bool {
        !self.watched_peers.is_empty()
    }

    /// If so, the departure of the lock's holder must be acted on at once.
    #[inline(always)]
    pub fn has_lock_waiters(&self) -> bool {
        !self.contended.is_empty()
    }

    #[inline(always)]
    pub fn has_accesses(&self) -> bool {
        !self.busy_targets.is_empty()
    }

    pub fn accessed(&self) -> Volume {
        self.accessed
    }

    #[inline(always)]
    pub fn count_access(&mut self, bytes: usize) {
        self.accessed.messages += 1;
        self.accessed.bytes = self.accessed.bytes.wrapping_add(bytes as u64);
    }

    /// Whether the next access must make progress first.
    #[inline(always)]
    pub fn is_poll_due(&self) -> bool {
        self.accessed.messages % ACCESSES_PER_POLL == ACCESSES_PER_POLL - 1
    }
}

fn freed() -> Error {
    Error::new(ErrorKind::Closed, "the window has been freed")
}
