//! The calls that complete accesses: flushes, fences, and MPI's post, start, complete and wait.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::fence;

use rankwire_report::WindowWait;

use super::epochs::{AccessEpoch, refusal};
use super::{Window, finish, finish_all, first_error};
use crate::access::Signal;
use crate::call::Call;
use crate::progress::EngineGuard;
use crate::protocol::fingerprint::CallKind;
use crate::request::{Handle, HandleState};
use crate::{Error, ErrorKind, Group, Result};

const NOT_LOCKED: &str = "a flush needs the epoch of MPI_Win_lock or MPI_Win_lock_all";

/// Flushes.
impl Window {
    /// Waits until this rank's accesses to `rank` have taken effect.
    pub fn flush(&self, rank: usize, call: Call) -> Result<()> {
        self.flush_if(rank, |_, _| true, call)
    }

    /// Waits until this rank's accesses to `rank` no longer use its buffers.
    pub fn flush_local(&self, rank: usize, call: Call) -> Result<()> {
        self.flush_if(rank, |guard, peer| guard.windows().0.holds_buffers(peer), call)
    }

    fn flush_if(
        &self,
        rank: usize,
        must_wait: impl FnOnce(&mut EngineGuard<'_>, u32) -> bool,
        call: Call,
    ) -> Result<()> {
        let _slice = self.comm.trace(call);
        let Some(peer) = self.peer(rank)? else { return Ok(()) };
        if !self.epochs.allows_flush(rank) {
            return Err(refusal(format_args!("flush rank {rank}"), NOT_LOCKED));
        }
        // Accesses to mapped memory are complete already, so the flush needs nothing of their target.
        if !self.parts[rank].base.is_null() {
            fence(SeqCst);
            return Ok(());
        }
        let (mut guard, refused) = match self.enter_for(peer) {
            Ok(guard) => (guard, Ok(())),
            // The engine may not yet have let go of the buffers of the accesses that the departure has failed.
            Err(error) => (self.enter()?, Err(error)),
        };
        if must_wait(&mut guard, peer) {
            self.complete_at(&mut guard, rank, call)?;
        }
        refused
    }

    pub fn flush_all(&self, call: Call) -> Result<()> {
        let _slice = self.comm.trace(call);
        self.check_flush_of_all()?;
        self.complete_all(call)
    }

    pub fn flush_local_all(&self, call: Call) -> Result<()> {
        let _slice = self.comm.trace(call);
        self.check_flush_of_all()?;
        let mut guard = self.enter()?;
        let (windows, _) = guard.windows();
        let mut targets = windows.targets_to_await(self.number());
        targets.retain(|&peer| windows.holds_buffers(peer));
        self.complete_with(&mut guard, targets, call)
    }

    fn check_flush_of_all(&self) -> Result<()> {
        if self.epochs.allows_flush_of_all() { Ok(()) } else { Err(refusal("flush", NOT_LOCKED)) }
    }

    /// Orders this rank's loads and stores with the accesses of others. Programs call it in loops that wait for a value.
    pub fn sync(&self, call: Call) -> Result<()> {
        let _slice = self.comm.trace(call);
        self.enter()?.poll(None);
        fence(SeqCst);
        Ok(())
    }

    /// A handle that completes with this rank's accesses to `rank` so far.
    pub fn start_completion(&self, rank: usize) -> Result<Handle> {
        let (peer, mut guard) = (self.peer(rank)?, self.enter()?);
        let state = match peer.filter(|_| self.parts[rank].base.is_null()) {
            Some(peer) => {
                let (windows, endpoint) = guard.windows();
                HandleState::Live(windows.await_accesses(endpoint, (self.number(), peer), false)?)
            }
            None => {
                fence(SeqCst);
                HandleState::Done(guard.operations.next_order())
            }
        };
        Ok(Handle::new(&self.comm, state))
    }

    /// Once this returns, the engine uses no buffer of an earlier access to `rank`, whatever the result.
    pub(super) fn complete_at(
        &self,
        guard: &mut EngineGuard<'_>,
        rank: usize,
        call: Call,
    ) -> Result<()> {
        if !self.parts[rank].base.is_null() {
            fence(SeqCst);
            return Ok(());
        }
        let (windows, endpoint) = guard.windows();
        let id = windows.await_accesses(endpoint, self.address_of(rank), true)?;
        finish(guard, id, call).map(drop)
    }

    pub(super) fn complete_all(&self, call: Call) -> Result<()> {
        let mut guard = self.enter()?;
        let targets = guard.windows().0.targets_to_await(self.number());
        self.complete_with(&mut guard, targets, call)
    }

    fn complete_with(
        &self,
        guard: &mut EngineGuard<'_>,
        peers: Vec<u32>,
        call: Call,
    ) -> Result<()> {
        fence(SeqCst);
        let (windows, endpoint) = guard.windows();
        let waits = peers
            .into_iter()
            .map(|peer| windows.await_accesses(endpoint, (self.number(), peer), true));
        let waits = waits.collect::<Result<_>>()?;
        finish_all(guard, waits, call)
    }
}

/// Epochs in which the target takes part.
impl Window {
    /// Collective. Every rank's earlier accesses are complete when it returns.
    pub fn fence(&self, opens_epoch: bool, call: Call) -> Result<()> {
        let _slice = self.comm.trace(call);
        self.epochs.check_closed("make a fence")?;
        let completed = self.complete_all(call);
        let met = self.comm.barrier_as(CallKind::Fence, call);
        let epoch = if opens_epoch { AccessEpoch::Fence } else { AccessEpoch::None };
        self.epochs.enter(&mut self.epochs.open(), epoch);
        completed.and(met)
    }

    pub fn post(&self, origins: &Group, call: Call) -> Result<()> {
        let _slice = self.comm.trace(call);
        let (origins, mut open) = (self.ranks_of(origins)?, self.epochs.open());
        open.check_no_exposure("post")?;
        open.exposure = Some(origins.clone());
        drop(open);
        let mut guard = self.enter()?;
        let (windows, endpoint) = guard.windows();
        origins.into_iter().try_for_each(|rank| windows.post(endpoint, self.address_of(rank)))
    }

    /// Waits until every target has posted.
    pub fn start(&self, targets: &Group, call: Call) -> Result<()> {
        let _slice = self.comm.trace(call);
        let (targets, mut open) = (self.ranks_of(targets)?, self.epochs.open());
        open.check_no_access("start an epoch")?;
        self.epochs.enter(&mut open, AccessEpoch::Start(targets.clone()));
        drop(open);
        self.wait_for_each(&targets, Signal::Post, WindowWait::Post, call)
    }

    pub fn complete(&self, call: Call) -> Result<()> {
        let _slice = self.comm.trace(call);
        let mut open = self.epochs.open();
        let AccessEpoch::Start(targets) = &open.access else {
            return Err(refusal("complete an epoch", "MPI_Win_start has opened none"));
        };
        let targets = targets.clone();
        self.epochs.enter(&mut open, AccessEpoch::None);
        drop(open);
        fence(SeqCst);
        let mut guard = self.enter()?;
        let (windows, endpoint) = guard.windows();
        targets
            .into_iter()
            .try_for_each(|rank| windows.complete(endpoint, self.address_of(rank)))?;
        drop(guard);
        self.complete_all(call)
    }

    /// Waits until every origin has completed its epoch.
    pub fn wait(&self, call: Call) -> Result<()> {
        let _slice = self.comm.trace(call);
        let origins = self.epochs.open().exposure.take().ok_or_else(not_posted)?;
        self.wait_for_each(&origins, Signal::Complete, WindowWait::Complete, call)
    }

    /// As [`Window::wait`] if that would return at once, and says whether it would.
    pub fn test(&self, call: Call) -> Result<bool> {
        let origins = self.epochs.open().exposure.clone().ok_or_else(not_posted)?;
        let mut guard = self.enter()?;
        guard.poll(None);
        let (windows, endpoint) = guard.windows();
        let has_completed = |&rank: &usize| {
            windows.has_signal(&endpoint.protocol, self.address_of(rank), Signal::Complete)
        };
        let is_over = origins.iter().all(has_completed);
        drop(guard);
        if is_over { self.wait(call).map(|()| true) } else { Ok(false) }
    }

    fn wait_for_each(
        &self,
        ranks: &[usize],
        signal: Signal,
        wait: WindowWait,
        call: Call,
    ) -> Result<()> {
        let mut guard = self.enter()?;
        first_error(ranks.iter().map(|&rank| {
            let (windows, endpoint) = guard.windows();
            let id = windows.await_signal(endpoint, self.address_of(rank), signal, wait)?;
            finish(&mut guard, id, call).map(drop)
        }))
    }

    /// The window's number and the world rank of a rank that the window has, by which the engine knows that rank's part.
    pub(super) fn address_of(&self, rank: usize) -> (u64, u32) {
        (self.number(), self.comm.group().world_rank(rank) as u32)
    }

    fn ranks_of(&self, group: &Group) -> Result<Vec<usize>> {
        let rank_of = |world_rank| {
            self.comm.group().rank_of(world_rank).ok_or_else(|| {
                let message =
                    format!("the group has world rank {world_rank}, which the window has not");
                Error::new(ErrorKind::InvalidRank, message)
            })
        };
        group.world_ranks().map(rank_of).collect()
    }
}

fn not_posted() -> Error {
    refusal("end an epoch", "MPI_Win_post has opened none")
}
