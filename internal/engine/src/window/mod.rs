//! Windows: memory that a rank exposes, and that the others put into, get from and accumulate in.
//!
//! A rank touches its own part directly, and its neighbours' if the library allocated them. All other accesses go
//! through [`access`](crate::access). `rankwire::Window` describes the calls for Rust, and MPI those with epochs.

mod create;
mod epochs;
mod locks;
mod owned;
mod shared_bytes;
mod short_cuts;
mod synchronise;
mod transfer;

use std::sync::Arc;

pub use create::{WindowMemory, WindowOptions};
use epochs::Epochs;
pub use shared_bytes::SharedBytes;
pub use transfer::Target;

use crate::access::{NodeMemory, Resolver};
use crate::buffer::RecvBuf;
use crate::call::Call;
use crate::progress::{Engine, EngineGuard};
use crate::protocol::OperationId;
use crate::protocol::fingerprint::CallKind;
use crate::{Comm, Error, ErrorKind, Result};

/// One rank's part of a window.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    /// Null unless this rank can load and store there.
    pub base: *mut u8,
    pub bytes: usize,
    pub displacement_unit: usize,
}

// SAFETY: a part only describes memory. Every access to that is unsafe.
unsafe impl Send for Part {}
// SAFETY: as above.
unsafe impl Sync for Part {}

/// Dropping a window waits for nobody. The rank's part stays reachable until all ranks have dropped the window.
pub struct Window {
    /// A duplicate, so that fences never meet the user's collectives.
    comm: Comm,
    /// The communicator's, which the short cuts reach with one load less from here.
    engine: Arc<Engine>,
    parts: Box<[Part]>,
    /// Whether this rank can load and store in every part.
    is_all_mapped: bool,
    has_short_cuts: bool,
    is_dynamic: bool,
    resolver: Resolver,
    epochs: Epochs,
    /// Keeps the neighbours' parts mapped.
    _memory: Arc<NodeMemory>,
}

impl Window {
    #[inline]
    pub fn comm(&self) -> &Comm {
        &self.comm
    }

    pub fn part(&self, rank: usize) -> Result<Part> {
        let null = || Error::new(ErrorKind::InvalidRank, "PROC_NULL has no part in a window");
        self.peer(rank)?.map(|_| self.parts[rank]).ok_or_else(null)
    }

    /// Exposes more memory in a dynamic window, until [`Window::detach`] or [`Window::free`].
    pub fn attach(&self, memory: RecvBuf<'static>) -> Result<()> {
        let base = create::contiguous_base(&memory)?;
        self.enter()?.windows().0.exposed(self.number())?.attach(base, memory.len())
    }

    pub fn detach(&self, base: *mut u8) -> Result<()> {
        let mut guard = self.enter()?;
        let (windows, endpoint) = guard.windows();
        windows.exposed(self.number())?.detach(base)?;
        windows.let_go_of_withdrawn(&mut endpoint.protocol, self.number(), self.comm.group());
        Ok(())
    }

    /// Waits for all ranks and their accesses. Unless the error is [`ErrorKind::Epoch`], the window is then gone.
    pub fn free(&self, call: Call) -> Result<()> {
        let _slice = self.comm.trace(call);
        self.epochs.check_closed("free the window")?;
        let completed = self.complete_all(call);
        let met = self.comm.barrier_as(CallKind::FreeWindow, call);
        self.epochs.close_for_good();
        self.retire();
        completed.and(met)
    }

    fn retire(&self) {
        if let Ok(mut guard) = self.engine.enter() {
            let (windows, endpoint) = guard.windows();
            windows.retire(endpoint, self.number());
        }
    }

    /// What all its ranks know the window by.
    #[inline]
    fn number(&self) -> u64 {
        self.comm.context()
    }

    /// The world rank of a target; `None` for `PROC_NULL`.
    #[inline]
    fn peer(&self, rank: usize) -> Result<Option<u32>> {
        self.comm.peer(rank, "target")
    }

    /// Takes the engine's lock, unless the engine is closed.
    #[inline]
    fn enter(&self) -> Result<EngineGuard<'_>> {
        let guard = self.engine.enter()?;
        guard.operations.check_open().map(|()| guard)
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        if let Ok(mut guard) = self.enter() {
            let (windows, endpoint) = guard.windows();
            // This fails only for a window that is gone already.
            _ = windows.drop_window(endpoint, self.number());
        }
    }
}

impl Comm {
    /// Lets go of the windows with epochs that were never freed, and waits until their other ranks have too.
    pub fn release_windows(&self, call: Call) -> Result<()> {
        let mut guard = self.engine().enter()?;
        let (windows, endpoint) = guard.windows();
        let waits = windows.drop_unfreed(endpoint)?;
        finish_all(&mut guard, waits, call)
    }
}

/// Waits for one of a window's operations, and gives its value.
fn finish(guard: &mut EngineGuard<'_>, id: OperationId, call: Call) -> Result<usize> {
    Ok(guard.finish_blocking(id, call, None)?.into_result()?.bytes)
}

/// Waits for them all, whatever happens, and gives the first error.
fn finish_all(guard: &mut EngineGuard<'_>, ids: Vec<OperationId>, call: Call) -> Result<()> {
    first_error(ids.into_iter().map(|id| finish(guard, id, call).map(drop)))
}

/// Unlike `try_for_each`, this goes on after an error.
fn first_error(results: impl Iterator<Item = Result<()>>) -> Result<()> {
    results.reduce(Result::and).unwrap_or(Ok(()))
}
