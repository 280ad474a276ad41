//! The origin's side of the accesses that travel as messages.
//!
//! An access leaves at once if its target has answered all earlier ones. Otherwise it joins a batch, which leaves when
//! that answer comes, when it is full, or when a call waits for it. So one access costs one round trip, and a stream
//! of them few messages.

use std::collections::VecDeque;

use rankwire_device::limits::{BATCH_BYTES, MAX_OPEN_BATCH_BYTES, MAX_OPEN_BATCHES};
use rankwire_report::WindowWait;

use super::Windows;
use super::batch::{Batch, Piece, SentBatch, Sequel};
use super::signals::Signal;
use super::wire::{self, Notice};
use crate::buffer::{Element, Footprint};
use crate::error::{Error, Result};
use crate::protocol::{Mode, OperationId, Owner, Pattern, Sink};
use crate::transport::Endpoint;

/// This rank's unfinished accesses to one target, in all windows.
#[derive(Default)]
pub(super) struct Outbound {
    /// It holds accesses only while some batch is unanswered.
    open: Batch,
    sent: VecDeque<SentBatch>,
    sent_bytes: usize,
    /// The sequels for which another rank may be waiting.
    owed_notices: usize,
    /// Why accesses were lost, once the target has left with some unanswered.
    loss: Option<Error>,
}

impl Outbound {
    pub fn is_busy(&self) -> bool {
        !self.sent.is_empty()
    }

    /// Whether something is to be sent when an answer comes.
    pub fn holds_work_back(&self) -> bool {
        !self.open.records.is_empty() || self.owed_notices > 0
    }

    fn newest(&mut self) -> Option<&mut Batch> {
        if self.open.records.is_empty() {
            return self.sent.back_mut().map(|sent| &mut sent.batch);
        }
        Some(&mut self.open)
    }

    /// Sends the open batch, and any bulk data that its last access has.
    fn send(&mut self, endpoint: &mut Endpoint, target: u32, bulk: Option<Piece>) -> Result<()> {
        if self.open.records.is_empty() {
            return Ok(());
        }
        let mut batch = std::mem::take(&mut self.open);
        let bytes = batch.records.len() + batch.result_bytes;
        wire::send_bytes(endpoint, target, wire::BATCH, std::mem::take(&mut batch.records))?;
        // Unlike the endpoint's, this receive does not hurry the watcher, which looks out for window traffic anyway.
        let mut receive = |envelope, sink| {
            endpoint.protocol.receive(Pattern::of(target, &envelope), sink, Owner::Windows(target))
        };
        let answer = receive(wire::ANSWER, Sink::growing())?;
        let bulk = match bulk {
            Some(Piece::BulkGet(result)) => {
                Some((receive(wire::GET_DATA, Sink::plain(result, Element::BYTES))?, true))
            }
            Some(Piece::BulkPut(data)) => {
                wire::send(endpoint, target, wire::PUT_DATA, data, Mode::Standard)?.zip(Some(false))
            }
            _ => None,
        };
        self.sent_bytes += bytes;
        self.sent.push_back(SentBatch { batch, bytes, bulk, answer });
        Ok(())
    }
}

/// What calls do.
impl Windows {
    /// The wait that must come before one more access to `target`, if too many are unfinished.
    pub fn wait_for_room(
        &mut self,
        endpoint: &mut Endpoint,
        (window, target): (u64, u32),
    ) -> Option<OperationId> {
        let Outbound { sent, sent_bytes, .. } = &mut self.peer(target).outbound;
        let is_full = sent.len() >= MAX_OPEN_BATCHES || *sent_bytes >= MAX_OPEN_BATCH_BYTES;
        let oldest = sent.front_mut().filter(|_| is_full)?;
        let id =
            endpoint.protocol.operations.begin_window_wait(window, target, WindowWait::Accesses);
        oldest.batch.add_sequel(Sequel::Wake(id));
        Some(id)
    }

    /// This fails only if the engine is closed, or the window freed. Any other failure is for a wait to report.
    pub fn access(
        &mut self,
        endpoint: &mut Endpoint,
        (window, target): (u64, u32),
        blocks: &Footprint,
        piece: Piece,
    ) -> Result<()> {
        let state = self.table.get_mut(&window).ok_or_else(super::freed)?;
        let outbound = &mut self.peers.get_or_insert_with(target, Default::default).outbound;
        let batch = &mut outbound.open;
        if !batch.windows.contains(&window) {
            batch.windows.push(window);
            state.open_batches += 1;
        }
        let bulk = batch.add(window, blocks, piece);
        let is_full = batch.records.len() + batch.result_bytes >= BATCH_BYTES;
        if bulk.is_some() || is_full || outbound.sent.is_empty() {
            outbound.send(endpoint, target, bulk)?;
        }
        self.review_peer(target);
        Ok(())
    }

    /// An operation that completes with this rank's accesses to `target` so far, and fails if one in the window did.
    /// If the caller `blocks`, they all leave at once.
    pub fn await_accesses(
        &mut self,
        endpoint: &mut Endpoint,
        (window, target): (u64, u32),
        blocks: bool,
    ) -> Result<OperationId> {
        if blocks {
            self.send_open_batch(endpoint, target)?;
        }
        let id =
            endpoint.protocol.operations.begin_window_wait(window, target, WindowWait::Accesses);
        let report = Sequel::Report { window, id, is_request: !blocks };
        match self.peer(target).outbound.newest() {
            Some(batch) => batch.add_sequel(report),
            None => self.follow(endpoint, target, report)?,
        }
        Ok(id)
    }

    /// The targets with which a window has unfinished accesses, or a failure to report.
    pub fn targets_to_await(&self, window: u64) -> Vec<u32> {
        let Some(state) = self.table.get(&window) else { return Vec::new() };
        let busy = self.busy_targets.iter().filter(|_| state.open_batches > 0).filter(|&&target| {
            self.batches_to(target).any(|batch| batch.windows.contains(&window))
        });
        let mut targets = Vec::from_iter(busy.chain(state.failures.keys()).copied());
        targets.sort_unstable();
        targets.dedup();
        targets
    }

    /// Whether some unfinished access to `target` still uses the application's memory.
    pub fn holds_buffers(&self, target: u32) -> bool {
        let sent = self.peers.get(target).into_iter().flat_map(|peer| &peer.outbound.sent);
        sent.into_iter().any(|sent| sent.bulk.is_some())
            || self.batches_to(target).any(|batch| !batch.results.is_empty())
    }

    fn batches_to(&self, target: u32) -> impl Iterator<Item = &Batch> {
        self.peers.get(target).into_iter().flat_map(|peer| {
            peer.outbound.sent.iter().map(|sent| &sent.batch).chain([&peer.outbound.open])
        })
    }

    fn send_open_batch(&mut self, endpoint: &mut Endpoint, target: u32) -> Result<()> {
        self.peer(target).outbound.send(endpoint, target, None)?;
        self.review_peer(target);
        Ok(())
    }

    /// Has `sequel` take effect after this rank's accesses to `target` so far. One that `is_notice` to the target can
    /// follow them at once, since the target serves all in order. Only a bulk get reads its memory later than that.
    pub(super) fn after_accesses(
        &mut self,
        endpoint: &mut Endpoint,
        target: u32,
        sequel: Sequel,
        is_notice: bool,
    ) -> Result<()> {
        if !self.busy_targets.contains(&target) {
            return self.follow(endpoint, target, sequel);
        }
        self.send_open_batch(endpoint, target)?;
        let outbound = &mut self.peer(target).outbound;
        let has_bulk_get = outbound.sent.iter().any(|sent| matches!(sent.bulk, Some((_, true))));
        match outbound.sent.back_mut().filter(|_| has_bulk_get || !is_notice) {
            Some(sent) => sent.batch.add_sequel(sequel),
            None => return self.follow(endpoint, target, sequel),
        }
        outbound.owed_notices += 1;
        self.review_peer(target);
        Ok(())
    }
}

/// What answers do.
impl Windows {
    pub(super) fn take_answers(&mut self, endpoint: &mut Endpoint, target: u32) -> Result<()> {
        loop {
            let (outbound, protocol) = (&mut self.peer(target).outbound, &mut endpoint.protocol);
            let Some(mut sent) = outbound.sent.pop_front_if(|sent| sent.is_answered(protocol))
            else {
                break;
            };
            let is_notice =
                |it: &&(_, Sequel)| matches!(it.1, Sequel::Unlock(_) | Sequel::Complete(_));
            outbound.owed_notices -= sent.batch.sequels.iter().filter(is_notice).count();
            outbound.sent_bytes -= sent.bytes;
            let mut refusals = VecDeque::new();
            match sent.finish(protocol, target) {
                Ok(answer) => {
                    refusals = sent.batch.deliver(answer).ok_or_else(|| wire::malformed(target))?
                }
                Err(error) => {
                    outbound.loss = Some(error.clone());
                    sent.batch
                        .windows
                        .iter()
                        .for_each(|&window| self.note_failure(window, target, || error.clone()));
                }
            }
            // Each wait hears only of the refusals before it, so that the request at fault is the one that fails.
            let sequels =
                sent.batch.sequels.into_iter().map(|(before, sequel)| (before, Some(sequel)));
            for (before, sequel) in sequels.chain([(usize::MAX, None)]) {
                while let Some(refusal) = refusals.pop_front_if(|refusal| refusal.index < before) {
                    let own = endpoint.protocol.peers().own();
                    self.note_failure(refusal.window, target, || refusal.error(own, target));
                }
                sequel.map_or(Ok(()), |sequel| self.follow(endpoint, target, sequel))?;
            }
            for window in sent.batch.windows {
                self.table.entry(window).and_modify(|state| state.open_batches -= 1);
                self.review_lifetime(endpoint, window)?;
            }
        }
        let outbound = &mut self.peer(target).outbound;
        if outbound.is_busy() { Ok(()) } else { outbound.send(endpoint, target, None) }
    }

    fn note_failure(&mut self, window: u64, target: u32, error: impl FnOnce() -> Error) {
        if let Some(state) = self.table.get_mut(&window) {
            state.failures.entry(target).or_insert_with(error);
        }
    }

    fn follow(&mut self, endpoint: &mut Endpoint, target: u32, sequel: Sequel) -> Result<()> {
        let operations = &mut endpoint.protocol.operations;
        match sequel {
            Sequel::Report { window, id, is_request } => {
                // What a dropped request would have reported is left for the next flush. So is a loss, which may also
                // have hit accesses that have no request.
                let loss = self.peer(target).outbound.loss.clone();
                let is_left = operations[id].owner == Owner::Nobody || is_request && loss.is_some();
                let state = self.table.get_mut(&window).filter(|_| !is_left);
                let failure = state.and_then(|state| state.failures.remove(&target));
                operations.conclude(id, failure.or(loss).map_or(Ok(0), Err));
            }
            Sequel::Wake(id) => operations.conclude(id, Ok(0)),
            Sequel::Unlock(window) => self.unlock_now(endpoint, (window, target))?,
            Sequel::Complete(window) => {
                let notice = Notice::Signal { signal: Signal::Complete, value: true };
                wire::notify(endpoint, target, window, notice)?;
            }
        }
        Ok(())
    }
}
