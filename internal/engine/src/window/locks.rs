//! The calls that lock a window's parts, with MPI's epochs and without.

use super::epochs::{AccessEpoch, refusal};
use super::{Window, finish, first_error};
use crate::Result;
use crate::access::LockKind;
use crate::call::Call;
use crate::progress::EngineGuard;
use crate::protocol::OperationId;

impl Window {
    /// Waits for the lock on a rank's part, and opens no epoch.
    pub fn acquire(&self, rank: usize, kind: LockKind, call: Call) -> Result<()> {
        let _slice = self.comm.trace(call);
        let Some(peer) = self.peer(rank)? else { return Ok(()) };
        self.take(&mut self.enter_for(peer)?, rank, kind, call)
    }

    /// Gives back a lock from [`Window::acquire`] once this rank's accesses to the part are complete. It does not wait.
    pub fn release(&self, rank: usize) -> Result<()> {
        let Some(peer) = self.peer(rank)? else { return Ok(()) };
        let mut guard = self.enter()?;
        let (windows, endpoint) = guard.windows();
        windows.unlock(endpoint, (self.number(), peer))
    }

    /// If the caller promises that the lock `is_uncontended`, only the epoch is opened.
    pub fn lock(
        &self,
        rank: usize,
        kind: LockKind,
        is_uncontended: bool,
        call: Call,
    ) -> Result<()> {
        let _slice = self.comm.trace(call);
        let Some(_) = self.peer(rank)? else { return Ok(()) };
        self.epochs.begin_lock(rank, !is_uncontended)?;
        if is_uncontended {
            return Ok(());
        }
        self.acquire(rank, kind, call).inspect_err(|_| _ = self.epochs.end_lock(rank))
    }

    pub fn unlock(&self, rank: usize, call: Call) -> Result<()> {
        let _slice = self.comm.trace(call);
        let Some(peer) = self.peer(rank)? else { return Ok(()) };
        let (holds_lock, mut guard) = (self.epochs.end_lock(rank)?, self.enter()?);
        if holds_lock {
            let (windows, endpoint) = guard.windows();
            windows.unlock(endpoint, (self.number(), peer))?;
        }
        self.complete_at(&mut guard, rank, call)
    }

    /// Takes a shared lock on every rank that is still there.
    pub fn lock_all(&self, is_uncontended: bool, call: Call) -> Result<()> {
        let _slice = self.comm.trace(call);
        let mut open = self.epochs.open();
        open.check_no_access("lock all ranks")?;
        self.epochs.enter(&mut open, AccessEpoch::LockAll { holds_locks: !is_uncontended });
        drop(open);
        if is_uncontended { Ok(()) } else { self.take_all(&mut self.enter()?, call) }
    }

    pub fn unlock_all(&self, call: Call) -> Result<()> {
        let _slice = self.comm.trace(call);
        let mut open = self.epochs.open();
        let AccessEpoch::LockAll { holds_locks } = open.access else {
            return Err(refusal("unlock all ranks", "MPI_Win_lock_all has not locked them"));
        };
        self.epochs.enter(&mut open, AccessEpoch::None);
        drop(open);
        let held = 0..if holds_locks { self.comm.size() } else { 0 };
        first_error(held.map(|rank| self.release(rank))).and(self.complete_all(call))
    }

    fn take(
        &self,
        guard: &mut EngineGuard<'_>,
        rank: usize,
        kind: LockKind,
        call: Call,
    ) -> Result<()> {
        let answer = self.ask(guard, rank, kind, true, call)?;
        self.is_granted(guard, rank, answer, call).map(drop)
    }

    /// Waits for this thread's turn, and gives the wait for the owner's answer unless the lock is taken already.
    fn ask(
        &self,
        guard: &mut EngineGuard<'_>,
        rank: usize,
        kind: LockKind,
        waits: bool,
        call: Call,
    ) -> Result<Option<OperationId>> {
        let (windows, endpoint) = guard.windows();
        if let Some(turn) = windows.take_turn(endpoint, self.address_of(rank), kind)? {
            finish(guard, turn, call)?;
        }
        let (windows, endpoint) = guard.windows();
        windows.ask_for_lock(endpoint, self.address_of(rank), kind, waits)
    }

    /// Waits for what [`Window::ask`] gave. Without the lock, the thread's turn is over.
    fn is_granted(
        &self,
        guard: &mut EngineGuard<'_>,
        rank: usize,
        answer: Option<OperationId>,
        call: Call,
    ) -> Result<bool> {
        let is_granted =
            answer.map_or(Ok(true), |id| finish(guard, id, call).map(|value| value == 1));
        if !matches!(is_granted, Ok(true)) {
            let (windows, endpoint) = guard.windows();
            windows.pass_turn(endpoint, self.address_of(rank));
        }
        is_granted
    }

    /// Asks all ranks at once, which is enough unless a lock is held exclusively or has a queue. From the first such
    /// rank on, the locks are taken in rank order. Two callers that each held a lock while they queued for an earlier
    /// one could wait for each other for ever, behind two ranks that want those locks exclusively.
    fn take_all(&self, guard: &mut EngineGuard<'_>, call: Call) -> Result<()> {
        let ranks = 0..self.comm.size();
        let ask = |rank| self.ask(guard, rank, LockKind::Shared, false, call);
        let answers = ranks.map(ask).collect::<Result<Vec<_>>>()?;
        let mut missing = Vec::new();
        for (rank, answer) in answers.into_iter().enumerate() {
            // A rank that is gone has no lock to take, and each access to it will fail.
            match self.is_granted(guard, rank, answer, call) {
                Ok(true) if !missing.is_empty() => {
                    let (windows, endpoint) = guard.windows();
                    windows.unlock(endpoint, self.address_of(rank))?;
                    missing.push(rank);
                }
                Ok(false) => missing.push(rank),
                Ok(true) | Err(_) => {}
            }
        }
        missing.into_iter().for_each(|rank| _ = self.take(guard, rank, LockKind::Shared, call));
        guard.operations.check_open()
    }
}
