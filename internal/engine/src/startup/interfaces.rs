//! One rank with several users: the Rust API beside MPI's C interface, as in a Rust program that calls a C library,
//! and MPI's sessions and tools.

use std::sync::atomic::{AtomicU8, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};

use rankwire_device::join::RankMessage;
use rankwire_device::{MPI_WORLD_CONTEXT, SESSION_CONTEXT, Settings};

use super::{WORLD, init};
use crate::call::Call;
use crate::progress::Statistics;
use crate::{Comm, Group, Result};

/// A bit for each interface that the rank stays in its job for. None is set unless both share the rank.
static UNFINISHED: AtomicU8 = AtomicU8::new(0);
static BEFORE_RUST_FINISHES: OnceLock<fn()> = OnceLock::new();

#[derive(Clone, Copy)]
pub enum Interface {
    Rust = 1,
    Mpi = 2,
}

impl Interface {
    /// Records that this interface has finished with the rank of `comm`, and says whether the rank may now leave.
    pub fn finish(self, comm: &Comm) -> bool {
        // The ranks of `local` are never shared.
        if !comm.is_process_rank() {
            return true;
        }
        // The rank's `finalize` then says why this thread cannot.
        if matches!(self, Self::Rust) && comm.engine().check_caller().is_err() {
            return true;
        }
        if let (Self::Rust, Some(finalize_mpi)) = (self, BEFORE_RUST_FINISHES.get()) {
            finalize_mpi();
        }
        UNFINISHED.fetch_and(!(self as u8), SeqCst) & !(self as u8) == 0
    }

    /// Where the Rust program has started MPI, its `finalize` must end that too. Only the first call counts.
    pub fn before_rust_finishes(finalize_mpi: fn()) {
        BEFORE_RUST_FINISHES.get_or_init(|| finalize_mpi);
    }

    /// Whether the rank is shared, and this interface has not finished with it.
    pub fn keeps_rank_open(self) -> bool {
        UNFINISHED.load(SeqCst) & self as u8 != 0
    }
}

/// As [`init`], for `MPI_Init` in a Rust program. The communicator's messages are apart from those of [`init`]'s.
pub fn init_beside_rust() -> Result<Comm> {
    static MPI_WORLD: OnceLock<Comm> = OnceLock::new();
    // Whatever thread level MPI asks for, any thread may call the Rust API.
    let world = init(false)?;
    UNFINISHED.store(Interface::Rust as u8 | Interface::Mpi as u8, SeqCst);
    let context = world.engine().placement().world_context(MPI_WORLD_CONTEXT);
    let mpi_world = MPI_WORLD.get_or_init(|| world.derive(context, world.group().clone()));
    mpi_world.note_lasting();
    Ok(mpi_world.clone())
}

impl Comm {
    /// Whether the rank is the process's own, and not a thread of `local`.
    pub fn is_process_rank(&self) -> bool {
        matches!(WORLD.get(), Some(Ok(world)) if Arc::ptr_eq(world.engine(), self.engine()))
    }
}

/// What only MPI's sessions and tools interface ask of the whole rank.
impl Comm {
    /// The first half of [`Comm::finalize`]: the rank stays in the job.
    pub fn finish_outgoing(&self, call: Call) -> Result<()> {
        self.engine().finish_outgoing(call)
    }

    /// Lets the ranks that wait in `MPI_Finalize` count this one as arrived, although it stays in the job.
    pub fn announce_finalizing(&self) {
        self.engine().tell_launcher(&RankMessage::Finalizing);
        self.engine().allow_closing_descriptors();
    }

    /// After [`Comm::announce_finalizing`], waits until every other rank has done that too or has left, or until the
    /// job stands still or is ending.
    pub fn wait_for_peers_to_finalize(&self, call: Call) -> Result<()> {
        self.engine().wait_for_peers_to_finalize(call)
    }

    /// Makes or withdraws the promise that only the calling thread calls the library. A funneled rank keeps it.
    pub fn promise_single_caller(&self, is_promised: bool) -> Result<()> {
        self.engine().promise_single_caller(is_promised || self.is_funneled())
    }

    /// A communicator of the same ranks, on which they agree on new ones without meeting the program's messages.
    /// A rank makes it once.
    pub fn for_sessions(&self) -> Comm {
        self.derive(SESSION_CONTEXT, self.group().clone())
    }

    /// This communicator [for sessions](Self::for_sessions), or one like it that also has the ranks of `group`, some of
    /// which were started apart from these.
    pub fn including(&self, group: &Group) -> Comm {
        match group.difference(self.group()).size() {
            0 => self.clone(),
            _ => self.derive_unlisted(SESSION_CONTEXT, self.group().union(group)),
        }
    }

    pub fn settings(&self) -> Settings {
        *self.engine().placement().settings()
    }

    /// They can still be read after the rank has left.
    pub fn statistics(&self) -> Result<Statistics> {
        Ok(self.engine().enter()?.statistics())
    }
}
