//! The end of a window. A rank that drops one goes on serving its part until every rank has dropped it or left.
//!
//! Each rank tells the first rank of the window that is still there, which tells them all once it has heard from all.

use rankwire_report::WindowWait;
use rustc_hash::FxHashSet;

use super::wire::{self, Notice};
use super::{Windows, freed};
use crate::error::Result;
use crate::protocol::{ANY_PEER, OperationId};
use crate::transport::Endpoint;

#[derive(Default)]
pub(super) struct Lifetime {
    is_dropped: bool,
    /// The rank that has been told so. If it leaves, the next is told.
    told: Option<u32>,
    dropped_by: FxHashSet<u32>,
    /// The calls that wait for the window to be retired.
    waits: Vec<OperationId>,
}

impl Windows {
    pub fn drop_window(&mut self, endpoint: &mut Endpoint, window: u64) -> Result<()> {
        self.state(window)?.lifetime.is_dropped = true;
        self.review_lifetime(endpoint, window)
    }

    /// Drops the windows that have epochs, and gives the waits for their ends.
    pub fn drop_unfreed(&mut self, endpoint: &mut Endpoint) -> Result<Vec<OperationId>> {
        let unfreed = self.table.iter().filter(|(_, state)| state.registration.has_epochs);
        let mut waits = Vec::new();
        for window in Vec::from_iter(unfreed.map(|(&window, _)| window)) {
            let operations = &mut endpoint.protocol.operations;
            let id = operations.begin_window_wait(window, ANY_PEER, WindowWait::Release);
            self.state(window)?.lifetime.waits.push(id);
            waits.push(id);
            self.drop_window(endpoint, window)?;
        }
        Ok(waits)
    }

    pub(super) fn handle_dropped(
        &mut self,
        endpoint: &mut Endpoint,
        (window, peer): (u64, u32),
    ) -> Result<()> {
        let Some(state) = self.table.get_mut(&window) else {
            // The rank that retired the window has left before it told the sender.
            return wire::notify(endpoint, peer, window, Notice::Retire);
        };
        state.lifetime.dropped_by.insert(peer);
        self.review_lifetime(endpoint, window)
    }

    /// Takes the next step towards a window's end, if one is due.
    pub(super) fn review_lifetime(&mut self, endpoint: &mut Endpoint, window: u64) -> Result<()> {
        let state = self.table.get_mut(&window);
        let Some(state) = state.filter(|it| it.lifetime.is_dropped && it.open_batches == 0) else {
            return Ok(());
        };
        let (lifetime, group, protocol) =
            (&mut state.lifetime, &state.registration.group, &endpoint.protocol);
        let members = group.world_ranks().map(|rank| rank as u32);
        let mut present = members.filter(|&rank| !protocol.is_gone(rank));
        if lifetime.dropped_by.len() + protocol.peers().departures() >= group.size()
            && present.clone().all(|rank| lifetime.dropped_by.contains(&rank))
        {
            let own = protocol.peers().own();
            for rank in Vec::from_iter(present.filter(|&rank| rank != own)) {
                wire::notify(endpoint, rank, window, Notice::Retire)?;
            }
            self.retire(endpoint, window);
        } else if let Some(first) = present.next()
            && lifetime.told.replace(first) != Some(first)
        {
            wire::notify(endpoint, first, window, Notice::Dropped)?;
        }
        Ok(())
    }

    /// For a rank that has left. Its neighbours can then give the windows' memory back when they are done.
    pub fn forget_all(&mut self) {
        self.table.clear();
        self.contended.clear();
    }

    /// Forgets a window. From here on the engine touches none of its memory, and refuses accesses to it.
    pub fn retire(&mut self, endpoint: &mut Endpoint, window: u64) {
        let Some(state) = self.table.remove(&window) else { return };
        self.let_go_of_withdrawn(&mut endpoint.protocol, window, &state.registration.group);
        for (taker, _) in state.locks.queue {
            // This fails only in an engine that is closed, for which no rank waits.
            _ = wire::notify(endpoint, taker, window, Notice::NoSuchLock);
        }
        self.contended.remove(&window);
        self.served_windows -= usize::from(state.registration.is_served);
        endpoint.serves_windows = self.served_windows > 0;
        let operations = &mut endpoint.protocol.operations;
        state.lifetime.waits.into_iter().for_each(|id| operations.conclude(id, Ok(0)));
        let in_vain =
            state.signals.awaited.into_values().chain(state.locks.turns.into_values().flatten());
        in_vain.for_each(|id| operations.conclude(id, Err(freed())));
    }
}
