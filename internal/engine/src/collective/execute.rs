//! Runs a schedule, for blocking and non-blocking calls alike.

use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use rankwire_sys::copy::copy_claiming;
use rankwire_sys::processor::favours_claiming_copies;

use super::area::Backing;
use super::blob::{BlobOutput, bundle};
use super::repeat::Prepared;
use super::run::Run;
use super::schedule::{Action, Area, Content, Posted, Schedule};
use crate::buffer::{Region, Side};
use crate::comm::CollectiveState;
use crate::progress::{Step, Task, TaskPort};
use crate::protocol::history::CallState;
use crate::protocol::tag;
use crate::{Error, ErrorKind, Result};

/// While a schedule waits for one transfer, it looks for failures in this many more.
const WATCHED_TRANSFERS: usize = 8;
/// Copies that overflow a core's own cache, and fit the shared one. `memcpy` is not the quickest for them.
const CLAIMING_COPY_BYTES: RangeInclusive<usize> = 512 << 10..=2 << 20;

/// A run of a schedule whose buffers are valid, as the engine's task.
pub(super) struct Executor<'a> {
    pub schedule: &'a Schedule,
    pub run: &'a mut Run,
    pub state: &'a CollectiveState,
}

impl Task for Executor<'_> {
    #[inline]
    fn advance(&mut self, port: &mut TaskPort<'_>) -> Step {
        if !self.run.has_begun {
            if let Err(error) = port.check_not_revoked(self.run.envelope.context) {
                return Step::Done(Err(error));
            }
            self.begin(port);
        }
        let stopped =
            if self.run.alarm.is_some() { Ok(Step::Waiting) } else { self.run_steps(port) };
        match stopped {
            Ok(Step::Waiting) => self.wait_or_abort(port),
            Ok(Step::Done(result)) => Step::Done(self.conclude(port, result)),
            Ok(Step::NeedsCaller) => Step::NeedsCaller,
            Err(error) => self.fail_locally(port, error),
        }
    }

    fn number(&self) -> Option<u32> {
        self.sequence()
    }

    fn run_user_step(&mut self) {
        let Action::Fold { dst, left, right } = self.schedule.steps()[self.run.next_step] else {
            return;
        };
        match catch_unwind(AssertUnwindSafe(|| self.fold(dst, left, right))) {
            Ok(()) => self.run.next_step += 1,
            Err(panic) => self.run.panic = Some(panic),
        }
    }

    fn abandon(&mut self, port: &mut TaskPort<'_>) {
        if self.give_up_stage() {
            let message = format!("rank {} gave up a collective", self.state.world_rank);
            let error = Error::new(ErrorKind::RankLost, message).blaming(self.state.world_rank);
            self.state.send_alarms(port, self.state.members(), self.run.envelope, &error);
        }
        if let Some(sequence) = self.sequence() {
            self.state.history.end(sequence, CallState::Failed);
        }
    }
}

impl Executor<'_> {
    #[inline]
    pub(super) fn sequence(&self) -> Option<u32> {
        tag::sequence(self.run.envelope.tag)
    }

    #[inline]
    fn begin(&mut self, port: &mut TaskPort<'_>) {
        let run = &mut self.run;
        run.has_begun = true;
        run.envelope.tag = run.tag_class.tag(|| self.state.history.begin(run.envelope.fingerprint));
        // Sequence numbers wrap, so those of failed calls must be usable before they come round.
        let (context, distant) = (run.envelope.context, tag::opposite(run.envelope.tag));
        port.keep_tag(context, distant);
        port.keep_tag(context, tag::alarm(distant));
    }

    /// An error means that the schedule cannot go on.
    #[inline(always)]
    fn run_steps(&mut self, port: &mut TaskPort<'_>) -> Result<Step> {
        let steps = self.schedule.steps();
        while let Some(action) = steps.get(self.run.next_step) {
            let envelope = self.run.envelope;
            match *action {
                Action::Send { peer, ref data } => {
                    let region = match *data {
                        Content::Bytes(area) => self.region(area),
                        Content::Blob(blob) => Region::of(&self.run.blobs[blob]),
                    };
                    // SAFETY: the schedule's memory is valid until the task ends, and no step
                    // writes to an area before it has waited for the sends from it.
                    self.run.open(unsafe { port.send(peer, envelope, region) });
                }
                Action::Recv { peer, into: Content::Blob(_) } => {
                    self.run.open(port.recv_vec(peer, envelope, false))
                }
                Action::RecvSubtree { peer, .. } => {
                    self.run.open(port.recv_vec(peer, envelope, true))
                }
                Action::Recv { peer, into: Content::Bytes(into) }
                | Action::RecvStaged { peer, into, .. } => {
                    let mut region = self.region(into);
                    if self.schedule.bypasses_cache {
                        region.bypass_cache();
                    }
                    self.receive(port, peer, region);
                }
                Action::RecvFold { peer, dst, other, kernel } => {
                    let region =
                        Region::folding(self.address(dst), self.address(other), dst.len(), kernel);
                    self.receive(port, peer, region);
                }
                Action::RecvFoldStaged { peer, dst, other, .. } => {
                    let kernel = self.schedule.reduction().streaming(Side::Left);
                    let kernel = kernel.expect("only an operation that streams is staged");
                    let region =
                        Region::folding(self.address(dst), self.address(other), dst.len(), kernel);
                    self.run.is_staged = false;
                    self.receive(port, peer, region);
                }
                Action::Forward { peer, data } => {
                    let region = self.region(if self.run.is_staged { Area::EMPTY } else { data });
                    // SAFETY: as for `Send`.
                    self.run.open(unsafe { port.send(peer, envelope, region) });
                }
                Action::CopyToStage { from, slot } => {
                    self.run.is_staged = self.copy_to_stage(port, from, slot)
                }
                Action::Unstage { slot, to } if self.run.is_staged => {
                    self.copy_from_stage(port, slot, to)?
                }
                Action::Unstage { .. } => {}
                Action::Fold { .. } if self.schedule.reduction().is_user_code() => {
                    return self.closure_failure().map_or(Ok(Step::NeedsCaller), Err);
                }
                Action::FoldBlob { .. } => {
                    return self.closure_failure().map_or(Ok(Step::NeedsCaller), Err);
                }
                Action::Fold { dst, left, right } => self.fold(dst, left, right),
                Action::Copy { from, to } => self.copy(from, to),
                Action::ReleaseStage => self.release_stage(),
                Action::Bundle => self.run.blobs = vec![bundle(&self.run.blobs)],
                Action::Wait(transfer) => {
                    if !self.is_complete(port, transfer.0)? {
                        return self.pause(port, transfer.0);
                    }
                }
                Action::WaitAll => {
                    while self.run.oldest_open < self.run.posted.len() {
                        let transfer = self.run.oldest_open;
                        if !self.is_complete(port, transfer)? {
                            return self.pause(port, transfer);
                        }
                        self.run.oldest_open += 1;
                    }
                }
            }
            self.run.next_step += 1;
        }
        Ok(Step::Done(self.run.deferred.take().map_or(Ok(()), Err)))
    }

    #[inline(always)]
    fn receive(&mut self, port: &mut TaskPort<'_>, peer: usize, region: Region) {
        let ignores_size = self.schedule.direct_from_bytes.is_some();
        let run = &mut self.run;
        let is_awaited = match self.schedule.steps().get(run.next_step + 1) {
            Some(&Action::Wait(Posted(transfer))) => transfer == run.posted.len(),
            next => matches!(next, Some(Action::WaitAll)),
        };
        // SAFETY: the schedule's memory is valid until the task ends, and no step uses an area
        // before it has waited for the receive into it.
        run.open(unsafe { port.recv(peer, run.envelope, region, ignores_size, is_awaited) });
    }

    #[inline(always)]
    pub(super) fn region(&mut self, area: Area) -> Region {
        match area.start() {
            (Backing::Scattered { index, .. }, at) => {
                self.schedule.scattered(index).slice(at, area.len())
            }
            _ => Region::contiguous(self.address(area), area.len()),
        }
    }

    /// The start of a contiguous area.
    #[inline(always)]
    pub(super) fn address(&mut self, area: Area) -> *mut u8 {
        match area.start() {
            (Backing::Memory { base, .. }, at) => std::ptr::with_exposed_provenance_mut(base + at),
            (Backing::Scratch, at) => self.run.scratch().wrapping_add(at),
            (Backing::Scattered { .. }, _) => unreachable!("reductions pack scattered data first"),
        }
    }

    #[inline]
    fn copy(&mut self, from: Area, to: Area) {
        if CLAIMING_COPY_BYTES.contains(&from.len())
            && from.is_contiguous()
            && to.is_contiguous()
            && favours_claiming_copies()
        {
            // SAFETY: as below, and both areas have this length.
            return unsafe {
                copy_claiming(self.address(from), self.address(to), from.len().min(to.len()))
            };
        }
        // SAFETY: the run's memory is valid, and the step was checked: `to` is writable, and apart from `from`.
        unsafe { self.region(from).copy_to(&self.region(to)) }
    }

    fn fold(&mut self, dst: Area, left: Area, right: Area) {
        let [to, left, right] = [dst, left, right].map(|area| self.address(area));
        // SAFETY: the run's memory is valid, and the step was checked: `dst` is writable, and each operand is as
        // long, and is the same area or apart from it.
        unsafe { self.schedule.reduction().fold(to, left, right, dst.len()) }
    }

    #[inline]
    fn pause(&mut self, port: &mut TaskPort<'_>, awaited: usize) -> Result<Step> {
        let end = self.run.posted.len().min(awaited + 1 + WATCHED_TRANSFERS);
        for transfer in awaited + 1..end {
            self.is_complete(port, transfer)?;
        }
        Ok(Step::Waiting)
    }

    #[inline(always)]
    fn is_complete(&mut self, port: &mut TaskPort<'_>, transfer: usize) -> Result<bool> {
        match &self.run.posted[transfer] {
            None => Ok(true),
            Some((_, ticket)) if !port.is_complete(ticket) => Ok(false),
            Some(_) => self.close(port, transfer).map(|()| true),
        }
    }

    /// Takes the result of a transfer that is complete.
    #[inline]
    fn close(&mut self, port: &mut TaskPort<'_>, transfer: usize) -> Result<()> {
        let Some((step, ticket)) = self.run.posted[transfer].take() else { return Ok(()) };
        let action = &self.schedule.steps()[step];
        let expected = match *action {
            Action::Recv { into: Content::Bytes(into), .. }
            | Action::RecvStaged { into, .. }
            | Action::RecvFold { dst: into, .. }
            | Action::RecvFoldStaged { dst: into, .. } => Some(into.len()),
            Action::Recv { into: Content::Blob(blob), .. } => {
                let old = std::mem::replace(&mut self.run.blobs[blob], port.take_bytes(&ticket));
                self.run.replaced_blobs.extend((!old.is_empty()).then_some(old));
                None
            }
            Action::RecvSubtree { slots, head, members, .. } => {
                let (data, outcome) = (port.take_bytes(&ticket), port.finish(ticket));
                let store = |status| self.store_subtree(status, &data, slots, head..head + members);
                match outcome.as_ref().ok().and_then(store) {
                    Some(blocks) => self.run.next_step += blocks - 1,
                    None => return self.transfer_failed(action, None, outcome),
                }
                return Ok(());
            }
            _ => None,
        };
        let outcome = port.finish(ticket);
        let Ok(status) = outcome else { return self.transfer_failed(action, expected, outcome) };
        let is_ours = status.fingerprint == self.run.envelope.fingerprint;
        match *action {
            _ if is_ours && expected.is_none_or(|len| len == status.bytes) => {}
            Action::RecvStaged { into, slot, .. } if is_ours && status.bytes == 0 => {
                self.copy_from_stage(port, slot, into)?;
            }
            Action::RecvFoldStaged { other, slot, .. } if is_ours && status.bytes == 0 => {
                self.fold_into_stage(port, slot, other)?;
                self.run.is_staged = true;
            }
            _ if action.is_send() => {}
            _ if expected.is_some_and(|room| self.is_short_block(status, room)) => {}
            _ => return self.transfer_failed(action, expected, Ok(status)),
        }
        Ok(())
    }

    fn closure_failure(&self) -> Option<Error> {
        let text = crate::panic_text(&**self.run.panic.as_ref()?);
        let rank = self.state.world_rank;
        let message = format!("the closure of a reduction panicked on rank {rank}: {text}");
        Some(Error::new(ErrorKind::InvalidArgument, message).blaming(rank))
    }
}

/// The run of a non-blocking call, which the engine owns.
pub(super) struct SpawnedRun {
    /// `None` only while this is being dropped.
    pub prepared: Option<Box<Prepared>>,
    pub state: Arc<CollectiveState>,
    pub output: Option<BlobOutput>,
}

impl SpawnedRun {
    fn executor(&mut self) -> Executor<'_> {
        let (schedule, run) = self.prepared.as_mut().expect("a task keeps its run").parts();
        Executor { schedule, run, state: &self.state }
    }
}

/// The engine drops finished tasks on an application thread, whose next call can use the memory.
impl Drop for SpawnedRun {
    fn drop(&mut self) {
        self.prepared.take().into_iter().for_each(Prepared::recycle);
    }
}

impl Task for SpawnedRun {
    fn advance(&mut self, port: &mut TaskPort<'_>) -> Step {
        let step = self.executor().advance(port);
        if matches!(step, Step::Done(Ok(())))
            && let Some(output) = self.output.take()
        {
            *output.lock() = std::mem::take(&mut self.executor().run.blobs);
        }
        step
    }

    fn number(&self) -> Option<u32> {
        tag::sequence(self.prepared.as_ref()?.run.envelope.tag)
    }

    fn run_user_step(&mut self) {
        self.executor().run_user_step();
    }

    fn abandon(&mut self, port: &mut TaskPort<'_>) {
        self.executor().abandon(port);
    }
}
