//! Progress for futures, which no thread waits for.
//!
//! While a future is pending, any news wakes the helper, which does the work and runs the waker. What a blocked call
//! does besides its rounds is shared out:
//!
//! | a blocked call | for a future |
//! |---|---|
//! | runs the closures of reductions | The collective's future is woken, and its poll runs them. If no poll comes, the helper wakes every future. |
//! | ends its wait for a rank that has left | The future is woken, and its poll does that. |
//! | takes more envelopes from a sender that has run out | Whoever catches up with the rings does that. |
//! | sleeps on the bell, which shows that the rank waits | The rank's board shows that futures are pending. |

use std::task::{Poll, Waker};
use std::time::Instant;

use rankwire_device::BoardField;
use rankwire_device::join::RankMessage;
use rankwire_report::RestObserver;

use super::blocked::Awaited;
use super::driver::Driver;
use super::engine::{Engine, EngineGuard};
use super::report::collective_call;
use crate::call::Call;
use crate::error::Result;
use crate::protocol::{OperationId, Protocol, Subject};

impl Engine {
    /// Makes the progress that needs no waiting, and leaves `waker` with `subject` unless `ready` gives a value.
    pub fn poll_future<T>(
        &self,
        subject: Subject,
        waker: &Waker,
        call: Call,
        ready: impl FnMut(&mut Protocol) -> Option<T>,
    ) -> Poll<Result<T>> {
        // To clone or drop a waker is to run user code, so both happen outside the lock.
        let waker = waker.clone();
        let mut guard = self.enter()?;
        if let Some(value) = guard.look_for(subject, call, ready) {
            drop(guard);
            return Poll::Ready(Ok(value));
        }
        let replaced = guard.operations.set_waker(subject, waker, call, Instant::now());
        // As far as the lent connections go, a task that returns to its executor is a thread that falls asleep.
        guard.endpoint().note_sleep(false);
        guard.state.driver.serve_futures();
        drop(guard);
        drop(replaced);
        Poll::Pending
    }

    /// Whether a thread sleeps in the library, or futures have long been pending. This takes no lock.
    pub fn is_resting(&self, observer: &mut RestObserver, now: Instant) -> bool {
        let futures = self.board().get(BoardField::FuturesStamp);
        observer.look(self.bell.sleep_count(), futures, now).is_some()
    }
}

impl EngineGuard<'_> {
    /// If this gives nothing, the lock has been held since it last found no user step due and nothing stranded.
    fn look_for<T>(
        &mut self,
        subject: Subject,
        call: Call,
        mut ready: impl FnMut(&mut Protocol) -> Option<T>,
    ) -> Option<T> {
        self.state.callers.note_poll();
        loop {
            let value = ready(self).or_else(|| {
                self.catch_up();
                self.run_user_steps();
                ready(self)
            });
            if value.is_some() || !self.end_stranded(subject, call) {
                return value;
            }
        }
    }

    /// Ends what a departed rank keeps `subject` from completing, and says whether the caller must look again.
    fn end_stranded(&mut self, subject: Subject, call: Call) -> bool {
        if self.peers().departures() == 0 {
            return false;
        }
        let awaited = match subject {
            Subject::Operation(id) => vec![id],
            Subject::List(list) => self.operations.take_stranded(list),
        };
        let (mut has_ended_any, mut blame) = (false, None);
        for id in awaited {
            has_ended_any |= self.fail_if_interrupted(id);
            let Some(blocker) = self.stranded_part_of(id) else { continue };
            let (peer, envelope) =
                (self.operations[blocker].peer, self.operations[blocker].envelope);
            if self.is_gone(peer) {
                // The task may be racing the request against a timer, so the job is not ended as for a blocked call.
                self.fail_stranded(blocker);
                if let Subject::List(_) = subject {
                    // A collective may have more such steps.
                    self.operations.note_stranded(id);
                }
                has_ended_any = true;
            } else if !std::mem::replace(&mut self.state.callers.has_future_blamed, true) {
                let numbered = collective_call(envelope).map(|it| it.numbered(call.name));
                let call = numbered.unwrap_or_else(|| call.name.to_owned());
                blame = Some(RankMessage::Stranded { peer, call });
            }
        }
        // The launcher ends the job and names the rank that died. An error here might be taken for the cause.
        if let Some(message) = &blame {
            let engine = self.engine;
            self.outside(|| engine.tell_launcher(message));
        }
        has_ended_any || blame.is_some()
    }

    /// The operation itself, or a step of it, if that can never complete.
    fn stranded_part_of(&self, id: OperationId) -> Option<OperationId> {
        let find = || Awaited::One(id).blocker(self, |operation| self.is_stranded(operation));
        self.may_have_stranded().then(find).flatten()
    }
}

impl Driver {
    /// Follows each catching up while a future is pending.
    #[inline(never)]
    pub(super) fn serve_futures(&mut self) {
        let Protocol { receiver, operations, .. } = &mut self.endpoint.protocol;
        receiver.admit_awaited(operations, None);
        self.publish_futures();
    }

    /// Shows on the board whether a future is pending, by a number that changes with all that the rank does.
    pub(super) fn publish_futures(&self) {
        let protocol = &self.endpoint.protocol;
        let activity = 1 + self.endpoint.work() + protocol.wake_epoch();
        let stamp = if protocol.operations.has_futures() { activity } else { 0 };
        self.board.set(BoardField::FuturesStamp, stamp);
    }
}
