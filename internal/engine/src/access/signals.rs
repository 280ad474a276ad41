//! The notices for which a call waits. A peer sends no second one of a kind before the first has been taken.

use rankwire_report::WindowWait;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Windows;
use super::batch::Sequel;
use super::wire::{self, Notice};
use crate::error::{Error, ErrorKind, Result};
use crate::protocol::{OperationId, Protocol};
use crate::transport::Endpoint;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Signal {
    LockAnswer,
    /// The sender exposes its part to the receiver.
    Post,
    /// The sender's accesses to the receiver's part are complete.
    Complete,
}

impl Signal {
    const ALL: [Self; 3] = [Self::LockAnswer, Self::Post, Self::Complete];

    fn lost(self, protocol: &Protocol, peer: u32) -> Error {
        let action = match self {
            Self::LockAnswer => "lock the window of",
            Self::Post => "start an epoch with",
            Self::Complete => "end an epoch with",
        };
        protocol.peers().lost(action, peer)
    }
}

/// By the kind of signal and its sender.
#[derive(Default)]
pub(super) struct Signals {
    arrived: FxHashMap<(Signal, u32), bool>,
    pub awaited: FxHashMap<(Signal, u32), OperationId>,
}

impl Windows {
    pub fn post(&mut self, endpoint: &mut Endpoint, (window, origin): (u64, u32)) -> Result<()> {
        wire::notify(endpoint, origin, window, Notice::Signal { signal: Signal::Post, value: true })
    }

    /// Tells the target once this rank's accesses to it are complete.
    pub fn complete(
        &mut self,
        endpoint: &mut Endpoint,
        (window, target): (u64, u32),
    ) -> Result<()> {
        self.after_accesses(endpoint, target, Sequel::Complete(window), true)
    }

    /// Whether a wait for the signal would end at once.
    pub fn has_signal(
        &self,
        protocol: &Protocol,
        (window, peer): (u64, u32),
        signal: Signal,
    ) -> bool {
        let state = self.table.get(&window);
        protocol.is_gone(peer)
            || state.is_none_or(|it| it.signals.arrived.contains_key(&(signal, peer)))
    }

    /// The operation completes with the signal's value as its count of bytes.
    pub fn await_signal(
        &mut self,
        endpoint: &mut Endpoint,
        (window, peer): (u64, u32),
        signal: Signal,
        wait: WindowWait,
    ) -> Result<OperationId> {
        let (signals, protocol) = (&mut self.state(window)?.signals, &mut endpoint.protocol);
        let id = protocol.operations.begin_window_wait(window, peer, wait);
        if let Some(value) = signals.arrived.remove(&(signal, peer)) {
            protocol.operations.conclude(id, Ok(value.into()));
        } else if protocol.is_gone(peer) {
            let error = signal.lost(protocol, peer);
            protocol.operations.conclude(id, Err(error));
        } else {
            signals.awaited.insert((signal, peer), id);
        }
        Ok(id)
    }

    pub(super) fn handle_signal(
        &mut self,
        endpoint: &mut Endpoint,
        (window, peer): (u64, u32),
        signal: Signal,
        value: bool,
    ) {
        let Some(state) = self.table.get_mut(&window) else { return };
        match state.signals.awaited.remove(&(signal, peer)) {
            Some(id) => endpoint.protocol.operations.conclude(id, Ok(value.into())),
            None => _ = state.signals.arrived.insert((signal, peer), value),
        }
    }

    pub(super) fn fail_lock_request(
        &mut self,
        endpoint: &mut Endpoint,
        (window, owner): (u64, u32),
    ) {
        let state = self.table.get_mut(&window);
        if let Some(id) =
            state.and_then(|it| it.signals.awaited.remove(&(Signal::LockAnswer, owner)))
        {
            let message = format!("cannot lock the window of rank {owner}, which has freed it");
            let error = Error::new(ErrorKind::Closed, message).blaming(owner as usize);
            endpoint.protocol.operations.conclude(id, Err(error));
        }
    }

    /// Ends the waits that need a rank that is gone.
    pub(super) fn fail_waits_for(&mut self, endpoint: &mut Endpoint, window: u64, peer: u32) {
        let (Some(state), protocol) = (self.table.get_mut(&window), &mut endpoint.protocol) else {
            return;
        };
        for signal in Signal::ALL {
            if let Some(id) = state.signals.awaited.remove(&(signal, peer)) {
                let error = signal.lost(protocol, peer);
                protocol.operations.conclude(id, Err(error));
            }
        }
    }
}
