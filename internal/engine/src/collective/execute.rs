//! Runs a schedule, for blocking and non-blocking calls alike.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering;

use rankwire_device::Envelope;

use super::history::{History, Outcome};
use super::schedule::{Action, Payload, Schedule, Span, Transfer};
use super::{Outbox, object};
use crate::buffer::Side;
use crate::progress::{Step, Task, TaskPort, Ticket};
use crate::protocol::tag::{self, Lane};
use crate::raw::Region;
use crate::{Error, ErrorKind, Result, Status};

/// While a schedule waits for one transfer, it looks for failures in this many more.
const WATCHED_TRANSFERS: usize = 8;

/// How far a schedule has come.
#[derive(Default)]
pub(crate) struct Progress {
    /// The tag is set when the schedule begins.
    pub(super) envelope: Envelope,
    pub(super) lane: Lane,
    has_begun: bool,
    pub(super) next_step: usize,
    /// For each transfer posted, its step and its ticket; `None` once it is complete.
    pub(super) posted: Vec<Option<(usize, Ticket)>>,
    /// Every transfer before this one is complete.
    oldest_open: usize,
    /// Whether the result of the last `RecvFoldStaged` is in a stage.
    is_staged: bool,
    /// A failure that the rest of the schedule does not depend on.
    pub(super) deferred: Option<Error>,
    /// The receive of another rank's alarm.
    pub(super) alarm: Option<Ticket>,
    pub(super) panic: Option<Box<dyn Any + Send>>,
}

impl Progress {
    /// Records the transfer that the next step has posted.
    #[inline(always)]
    fn open(&mut self, ticket: Ticket) {
        self.posted.push((!matches!(ticket, Ticket::Done)).then_some((self.next_step, ticket)));
    }

    /// Enough to run a schedule again that has succeeded.
    #[inline(always)]
    pub(super) fn rewind(&mut self) {
        self.posted.clear();
        (self.has_begun, self.next_step, self.oldest_open) = (false, 0, 0);
    }

    pub(super) fn reset(&mut self) {
        self.rewind();
        (self.deferred, self.alarm, self.panic) = (None, None, None);
    }
}

/// A sealed schedule, whose memory is valid, as the engine's task.
pub(super) struct Run<'a> {
    /// Taken out of `s`, so that a step can be read while `s` changes.
    pub steps: &'a [Action],
    pub s: &'a mut Schedule,
    pub state: &'a super::Shared,
}

impl Task for Run<'_> {
    #[inline]
    fn advance(&mut self, port: &mut TaskPort<'_>) -> Step {
        if !self.s.progress.has_begun {
            self.begin(port);
        }
        let stopped =
            if self.s.progress.alarm.is_some() { Ok(Step::Waiting) } else { self.run_steps(port) };
        match stopped {
            Ok(Step::Waiting) => self.listen(port),
            Ok(Step::Done(result)) => Step::Done(self.conclude(port, result)),
            Ok(Step::NeedsCaller) => Step::NeedsCaller,
            Err(error) => self.stumble(port, error),
        }
    }

    fn number(&self) -> Option<u32> {
        self.sequence()
    }

    fn run_user_step(&mut self) {
        let Action::Fold { dst, left, right } = self.steps[self.s.progress.next_step] else {
            return;
        };
        match catch_unwind(AssertUnwindSafe(|| self.fold(dst, left, right))) {
            Ok(()) => self.s.progress.next_step += 1,
            Err(panic) => self.s.progress.panic = Some(panic),
        }
    }

    fn abandon(&mut self, _: &mut TaskPort<'_>) {
        if let Some(sequence) = self.sequence() {
            self.history().end(sequence, Outcome::Failed);
        }
    }
}

impl Run<'_> {
    #[inline]
    pub(super) fn history(&self) -> &History {
        &self.state.history
    }

    #[inline]
    pub(super) fn sequence(&self) -> Option<u32> {
        tag::sequence(self.s.progress.envelope.tag)
    }

    #[inline]
    fn begin(&mut self, port: &mut TaskPort<'_>) {
        let progress = &mut self.s.progress;
        progress.has_begun = true;
        progress.envelope.tag =
            progress.lane.tag(|| self.state.history.begin(progress.envelope.fingerprint));
        // Sequence numbers wrap, so those of failed calls must be usable before they come round.
        let (context, distant) = (progress.envelope.context, tag::opposite(progress.envelope.tag));
        port.keep_tag(context, distant);
        port.keep_tag(context, tag::alarm(distant));
    }

    /// An error means that the schedule cannot go on.
    #[inline(always)]
    fn run_steps(&mut self, port: &mut TaskPort<'_>) -> Result<Step> {
        let steps = self.steps;
        while let Some(action) = steps.get(self.s.progress.next_step) {
            let (envelope, s) = (self.s.progress.envelope, &mut *self.s);
            match *action {
                Action::Send { peer, ref data } => {
                    let region = match *data {
                        Payload::Bytes(span) => s.region(span),
                        Payload::Blob(blob) => Region::of(&s.blobs[blob]),
                    };
                    // SAFETY: the schedule's memory is valid until the task ends, and no step
                    // writes to a span before it has waited for the sends from it.
                    s.progress.open(unsafe { port.send(peer, envelope, region) });
                }
                Action::Recv { peer, into: Payload::Blob(_) } => {
                    s.progress.open(port.recv_vec(peer, envelope, false))
                }
                Action::RecvSubtree { peer, .. } => {
                    s.progress.open(port.recv_vec(peer, envelope, true))
                }
                Action::Recv { peer, into: Payload::Bytes(into) }
                | Action::RecvStaged { peer, into, .. } => {
                    let region = s.region(into);
                    self.receive(port, peer, region);
                }
                Action::RecvFold { peer, dst, other, kernel } => {
                    let region = Region::folding(s.address(dst), s.address(other), dst.len, kernel);
                    self.receive(port, peer, region);
                }
                Action::RecvFoldStaged { peer, dst, other, .. } => {
                    let kernel = s.reduction().streaming(Side::Left);
                    let kernel = kernel.expect("only an operation that streams is staged");
                    let region = Region::folding(s.address(dst), s.address(other), dst.len, kernel);
                    s.progress.is_staged = false;
                    self.receive(port, peer, region);
                }
                Action::Forward { peer, data } => {
                    let region = s.region(if s.progress.is_staged { Span::EMPTY } else { data });
                    // SAFETY: as for `Send`.
                    s.progress.open(unsafe { port.send(peer, envelope, region) });
                }
                Action::Unstage { slot, to } if s.progress.is_staged => self.copy(slot, to),
                Action::Unstage { .. } => {}
                Action::Fold { .. } if s.reduction().is_user_code() => {
                    return self.closure_failure().map_or(Ok(Step::NeedsCaller), Err);
                }
                Action::Fold { dst, left, right } => self.fold(dst, left, right),
                Action::Copy { from, to } => self.copy(from, to),
                Action::ReleaseStage => {
                    _ = s.stage.take().inspect(|is_taken| is_taken.store(false, Ordering::Release))
                }
                Action::Bundle => s.blobs = vec![object::bundle(&s.blobs)],
                Action::Wait(transfer) => {
                    if !self.is_complete(port, transfer.0)? {
                        return self.pause(port, transfer.0);
                    }
                }
                Action::WaitAll => {
                    while self.s.progress.oldest_open < self.s.progress.posted.len() {
                        let transfer = self.s.progress.oldest_open;
                        if !self.is_complete(port, transfer)? {
                            return self.pause(port, transfer);
                        }
                        self.s.progress.oldest_open += 1;
                    }
                }
            }
            self.s.progress.next_step += 1;
        }
        Ok(Step::Done(self.s.progress.deferred.take().map_or(Ok(()), Err)))
    }

    #[inline(always)]
    fn receive(&mut self, port: &mut TaskPort<'_>, peer: usize, region: Region) {
        let ignores_size = self.s.direct_from_bytes.is_some();
        let progress = &mut self.s.progress;
        let is_awaited = match self.steps.get(progress.next_step + 1) {
            Some(&Action::Wait(Transfer(transfer))) => transfer == progress.posted.len(),
            next => matches!(next, Some(Action::WaitAll)),
        };
        // SAFETY: the schedule's memory is valid until the task ends, and no step uses a span
        // before it has waited for the receive into it.
        progress.open(unsafe {
            match is_awaited {
                true => port.recv_awaited(peer, progress.envelope, region, ignores_size),
                false => port.recv(peer, progress.envelope, region, ignores_size),
            }
        });
    }

    #[inline]
    fn is_ours(&self, status: Status) -> bool {
        status.fingerprint == self.s.progress.envelope.fingerprint
    }

    #[inline]
    fn copy(&mut self, from: Span, to: Span) {
        // SAFETY: the schedule's memory is valid, and its steps copy only between distinct spans.
        unsafe { self.s.region(from).copy_to(&self.s.region(to)) }
    }

    fn fold(&mut self, dst: Span, left: Span, right: Span) {
        let [to, left, right] = [dst, left, right].map(|span| self.s.address(span));
        // SAFETY: the schedule's memory is valid, and a fold's spans are equal or apart.
        unsafe { self.s.reduction().fold(to, left, right, dst.len) }
    }

    #[inline]
    fn pause(&mut self, port: &mut TaskPort<'_>, awaited: usize) -> Result<Step> {
        let end = self.s.progress.posted.len().min(awaited + 1 + WATCHED_TRANSFERS);
        for transfer in awaited + 1..end {
            self.is_complete(port, transfer)?;
        }
        Ok(Step::Waiting)
    }

    #[inline(always)]
    fn is_complete(&mut self, port: &mut TaskPort<'_>, transfer: usize) -> Result<bool> {
        match &self.s.progress.posted[transfer] {
            None => Ok(true),
            Some((_, ticket)) if !port.is_complete(ticket) => Ok(false),
            Some(_) => self.close(port, transfer).map(|()| true),
        }
    }

    /// Takes the result of a transfer that is complete.
    #[inline]
    fn close(&mut self, port: &mut TaskPort<'_>, transfer: usize) -> Result<()> {
        let Some((step, ticket)) = self.s.progress.posted[transfer].take() else { return Ok(()) };
        let action = &self.steps[step];
        let expected = match *action {
            Action::Recv { into: Payload::Bytes(Span { len, .. }), .. }
            | Action::RecvStaged { into: Span { len, .. }, .. }
            | Action::RecvFold { dst: Span { len, .. }, .. }
            | Action::RecvFoldStaged { dst: Span { len, .. }, .. } => Some(len),
            Action::Recv { into: Payload::Blob(blob), .. } => {
                self.s.blobs[blob] = port.take_bytes(&ticket);
                None
            }
            Action::RecvSubtree { slots, head, members, .. } => {
                let (data, outcome) = (port.take_bytes(&ticket), port.finish(ticket));
                let message = outcome.as_ref().ok().map(|status| (status.fingerprint, &data[..]));
                match message
                    .and_then(|message| self.store_subtree(message, slots, (head, members)))
                {
                    Some(blocks) => self.s.progress.next_step += blocks - 1,
                    None => return self.transfer_failed(action, None, outcome),
                }
                return Ok(());
            }
            _ => None,
        };
        match (port.finish(ticket), action) {
            (Ok(status), _)
                if self.is_ours(status) && expected.is_none_or(|len| len == status.bytes) => {}
            (Ok(status), &Action::RecvStaged { into, slot, .. })
                if self.is_ours(status) && status.bytes == 0 =>
            {
                self.copy(slot, into);
            }
            (Ok(status), &Action::RecvFoldStaged { other, slot, .. })
                if self.is_ours(status) && status.bytes == 0 =>
            {
                self.fold(slot, slot, other);
                self.s.progress.is_staged = true;
            }
            (Ok(_), _) if action.is_send() => {}
            (Ok(status), _) if expected.is_some_and(|room| self.is_short_block(status, room)) => {}
            (outcome, _) => return self.transfer_failed(action, expected, outcome),
        }
        Ok(())
    }

    fn closure_failure(&self) -> Option<Error> {
        let panic = self.s.progress.panic.as_ref()?;
        let text = panic
            .downcast_ref::<&str>()
            .copied()
            .or(panic.downcast_ref::<String>().map(String::as_str));
        let (rank, text) = (self.state.world_rank, text.unwrap_or("no message"));
        let message = format!("the closure of a reduction panicked on rank {rank}: {text}");
        Some(Error::new(ErrorKind::InvalidArgument, message).blaming(rank))
    }
}

/// A schedule that the engine owns.
pub(super) struct Spawned {
    pub steps: Vec<Action>,
    /// Gone only while this is being dropped.
    pub s: Option<Box<Schedule>>,
    pub state: std::sync::Arc<super::Shared>,
    pub outbox: Option<Outbox>,
}

impl Spawned {
    fn run(&mut self) -> Run<'_> {
        let s = self.s.as_mut().expect("a task keeps its schedule");
        Run { steps: &self.steps, s, state: &self.state }
    }
}

/// The engine drops finished tasks on an application thread, whose next call can use the memory.
impl Drop for Spawned {
    fn drop(&mut self) {
        if let Some(mut s) = self.s.take() {
            s.steps = std::mem::take(&mut self.steps);
            s.recycle();
        }
    }
}

impl Task for Spawned {
    fn advance(&mut self, port: &mut TaskPort<'_>) -> Step {
        let step = self.run().advance(port);
        if matches!(step, Step::Done(Ok(())))
            && let Some(outbox) = self.outbox.take()
        {
            outbox.put(std::mem::take(&mut self.run().s.blobs));
        }
        step
    }

    fn number(&self) -> Option<u32> {
        tag::sequence(self.s.as_ref()?.progress.envelope.tag)
    }

    fn run_user_step(&mut self) {
        self.run().run_user_step();
    }

    fn abandon(&mut self, port: &mut TaskPort<'_>) {
        self.run().abandon(port);
    }
}
