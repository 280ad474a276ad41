//! Collectives as the engine sees them: tasks that start sends and receives, and are advanced when those complete.

use std::time::{Duration, Instant};

use rankwire_device::Bell;
use rankwire_report::PendingOperation;
use rustc_hash::FxHashMap;

use super::task_port::TaskPort;
use crate::error::Result;
use crate::protocol::{OperationId, Operations, Turn};
use crate::transport::Endpoint;

/// How long a user step waits for a poll of its own collective, before every pending future is woken to run it.
const STEP_PATIENCE: Duration = Duration::from_millis(5);

pub(crate) enum Step {
    /// Until a ticket completes, an unmatched message with the task's number arrives, or a rank leaves.
    Waiting,
    /// [`Task::run_user_step`] is next.
    NeedsCaller,
    /// The task holds no more tickets.
    Done(Result<()>),
}

pub(crate) trait Task: Send {
    /// Runs under the engine's lock, on any thread, so it must run no user code.
    fn advance(&mut self, port: &mut TaskPort<'_>) -> Step;

    /// Its sequence number, which it gets when it is first advanced, unless it has none.
    fn number(&self) -> Option<u32>;

    /// What it waits for, unless its steps show that.
    fn describe(&self) -> Option<PendingOperation> {
        None
    }

    /// Runs outside the lock, on an application thread.
    fn run_user_step(&mut self) {}

    /// The task will not be advanced again. The engine itself abandons the tickets that are left.
    fn abandon(&mut self, _port: &mut TaskPort<'_>) {}
}

/// The non-blocking tasks. A blocking task stays on its caller's stack.
pub(super) struct Tasks {
    running: FxHashMap<OperationId, Box<dyn Task>>,
    /// Those whose next step is user code.
    for_caller: Vec<(OperationId, Box<dyn Task>)>,
    /// When the helper wakes every future, unless some thread has taken those by then.
    overdue_at: Option<Instant>,
    bell: Bell,
}

impl Tasks {
    pub fn new(bell: Bell) -> Self {
        Self { running: FxHashMap::default(), for_caller: Vec::new(), overdue_at: None, bell }
    }

    pub fn spawn(
        &mut self,
        endpoint: &mut Endpoint,
        mut task: Box<dyn Task>,
        context: u64,
    ) -> OperationId {
        let id = endpoint.protocol.operations.begin_task(Turn::Waiting);
        let step = task.advance(&mut TaskPort::new(endpoint, id));
        if let Some(sequence) = task.number() {
            endpoint.protocol.operations.number_task(id, context, sequence);
        }
        self.follow(endpoint, id, task, step);
        id
    }

    /// Gives each task that is ready one turn.
    #[inline(never)]
    pub fn advance_ready(&mut self, endpoint: &mut Endpoint) {
        for _ in 0..endpoint.protocol.operations.ready_task_count() {
            if let Some(id) = endpoint.protocol.operations.pop_ready_task() {
                self.advance_running(endpoint, id);
            }
        }
    }

    /// Does nothing to a task that has ended, or that needs a caller.
    #[inline]
    pub fn advance_running(&mut self, endpoint: &mut Endpoint, id: OperationId) {
        if let Some(task) = self.running.remove(&id) {
            self.advance(endpoint, id, task);
        }
    }

    pub fn describe(&self, id: OperationId) -> Option<PendingOperation> {
        self.running.get(&id)?.describe()
    }

    pub fn advance(&mut self, endpoint: &mut Endpoint, id: OperationId, mut task: Box<dyn Task>) {
        endpoint.protocol.operations.set_turn(id, Turn::Waiting);
        let step = task.advance(&mut TaskPort::new(endpoint, id));
        self.follow(endpoint, id, task, step);
    }

    /// Puts a task where its last step says.
    pub fn follow(
        &mut self,
        endpoint: &mut Endpoint,
        id: OperationId,
        task: Box<dyn Task>,
        step: Step,
    ) {
        let protocol = &mut endpoint.protocol;
        match step {
            Step::Waiting => _ = self.running.insert(id, task),
            Step::NeedsCaller => {
                protocol.operations.set_turn(id, Turn::WithCaller);
                self.for_caller.push((id, task));
                if protocol.operations.has_futures() {
                    self.ask_for_poll(&mut protocol.operations, id);
                }
            }
            Step::Done(result) => {
                if result.is_err() {
                    protocol.abandon_steps(id);
                }
                protocol.operations.end_task(id, result);
                protocol.operations.defer_drop(task);
            }
        }
    }

    #[inline(always)]
    pub fn needs_caller(&self) -> bool {
        !self.for_caller.is_empty()
    }

    /// The caller runs the task's user step, and then gives it to [`Tasks::advance`].
    pub fn take_for_caller(&mut self) -> Option<(OperationId, Box<dyn Task>)> {
        self.overdue_at.take_if(|_| self.for_caller.len() <= 1);
        self.for_caller.pop()
    }

    /// Any poll runs a user step. The collective's own future may never be polled, or never again, and yet another
    /// may depend on the step by way of other ranks. To wake them all at once would cost each step a poll of each.
    fn ask_for_poll(&mut self, operations: &mut Operations, id: OperationId) {
        operations.wake_future_of(id);
        if operations.has_futures() && self.overdue_at.is_none() {
            self.overdue_at = Some(Instant::now() + STEP_PATIENCE);
            self.bell.wake_helper();
        }
    }

    /// For the helper: wakes every future if a user step is overdue, and else gives the time until one will be.
    pub fn chase_user_steps(&mut self, operations: &mut Operations) -> Option<Duration> {
        let time_left = self.overdue_at?.checked_duration_since(Instant::now());
        if time_left.is_none() {
            self.overdue_at = None;
            operations.wake_all_futures();
        }
        time_left
    }
}
