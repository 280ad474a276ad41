//! The reduction of blobs by user code: up a binomial tree to rank 0, and back down as a broadcast.
//!
//! Each subtree is a range of ranks, and its head adds the nearest first, so the fold keeps rank order.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::blob::Blob;
use super::execute::Executor;
use super::schedule::{Action, Content};
use crate::call::Call;
use crate::progress::{Step, Task, TaskPort};
use crate::protocol::fingerprint::{CallKind, Fingerprint};
use crate::{Comm, Error, Result};

/// This rank's partial result, and then the whole one.
const RESULT: usize = 0;
const INCOMING: usize = 1;

/// A rank's own value, to which others are added. An error fails the collective on every rank.
pub trait BlobFold {
    /// Adds, on the right, what the ranks from `sender` on have made.
    fn add(&mut self, sender: usize, blob: &[u8]) -> Result<()>;

    fn finish(&mut self) -> Result<Blob>;
}

impl Comm {
    /// Gives the blob with which rank 0 has finished.
    pub fn allreduce_object(&self, fold: &mut dyn BlobFold, call: Call) -> Result<Blob> {
        let mut plan = self.plan(call, |planner| {
            let team = planner.locality.everybody();
            let distances = (0..team.me.trailing_zeros()).map(|level| 1 << level);
            for child in distances.map(|it| team.me + it).take_while(|&child| child < team.size()) {
                planner.s.recv_now(team.peer(child), Content::Blob(INCOMING));
                planner.s.push(Action::FoldBlob { sender: Some(child) });
            }
            planner.s.push(Action::FoldBlob { sender: None });
            if team.me != 0 {
                planner.s.send(team.peer(team.me & (team.me - 1)), Content::Blob(RESULT));
            }
            planner.bcast(0, Content::Blob(RESULT));
            Ok(Fingerprint::of(CallKind::AllreduceObject))
        })?;
        let (schedule, run) = plan.prepared.parts();
        (run.blobs, run.envelope.element) = (vec![Blob::new(); 2], 0);
        let executor = Executor { schedule, run, state: self.collectives() };
        let result = self.run_task(&mut Folding { executor, fold, failure: None }, call);
        let mut blobs = std::mem::take(&mut plan.prepared.run.blobs);
        plan.end();
        result.map(|()| blobs.swap_remove(RESULT))
    }
}

struct Folding<'a> {
    executor: Executor<'a>,
    fold: &'a mut dyn BlobFold,
    failure: Option<Error>,
}

// SAFETY: only `run_user_step` touches the fold, and a blocking task's user steps run on the thread that made the call.
unsafe impl Send for Folding<'_> {}

impl Task for Folding<'_> {
    fn advance(&mut self, port: &mut TaskPort<'_>) -> Step {
        match self.failure.take() {
            Some(error) => self.executor.fail_locally(port, error),
            None => self.executor.advance(port),
        }
    }

    fn number(&self) -> Option<u32> {
        self.executor.number()
    }

    fn run_user_step(&mut self) {
        let Executor { schedule, run, .. } = &mut self.executor;
        let Action::FoldBlob { sender } = schedule.steps()[run.next_step] else { return };
        // Neither blob is in transit: the receive has been waited for, and the send comes later.
        let step = || match sender {
            Some(sender) => self.fold.add(sender, &std::mem::take(&mut run.blobs[INCOMING])),
            None => self.fold.finish().map(|blob| run.blobs[RESULT] = blob),
        };
        match catch_unwind(AssertUnwindSafe(step)) {
            Ok(Ok(())) => run.next_step += 1,
            Ok(Err(error)) => self.failure = Some(error),
            Err(panic) => run.panic = Some(panic),
        }
    }

    fn abandon(&mut self, port: &mut TaskPort<'_>) {
        self.executor.abandon(port);
    }
}
