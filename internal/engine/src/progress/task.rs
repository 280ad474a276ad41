//! Collectives as the engine sees them: tasks that start sends and receives, and are stepped when those complete.

use rankwire_device::Envelope;
use rustc_hash::{FxHashMap, FxHashSet};

use super::operation::{OperationId, Owner, Stage};
use super::port::TaskPort;
use super::wait::{Awaited, Wait};
use super::{EngineGuard, State};
use crate::buffer::HeldBuffer;
use crate::matcher::{ANY_PEER, Pattern};
use crate::raw::Call;
use crate::{Error, ErrorKind, Result};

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

    /// Runs outside the lock, on an application thread.
    fn run_user_step(&mut self) {}

    /// The task will not be advanced again. The engine itself abandons the tickets that are left.
    fn abandon(&mut self, _port: &mut TaskPort<'_>) {}
}

struct Spawned {
    /// Away while it is being stepped.
    task: Option<Box<dyn Task>>,
    /// Its context and its number there, if it has one.
    sequence: Option<(u64, u32)>,
    turn: Turn,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Turn {
    Waiting,
    /// It is in `ready`, where any other entry for it is stale.
    Ready,
    /// It is in `for_caller` or in a user step, and is advanced after that.
    WithCaller,
}

#[derive(Default)]
pub(crate) struct Tasks {
    /// The non-blocking ones. A blocking task stays on its caller's stack.
    spawned: FxHashMap<OperationId, Spawned>,
    ready: std::collections::VecDeque<OperationId>,
    for_caller: Vec<OperationId>,
    by_sequence: FxHashMap<(u64, u32), OperationId>,
    /// The contexts and tags of collectives that failed, whose messages nobody will receive.
    pub(super) spurned: FxHashSet<(u64, i32)>,
    /// The operation of the last blocking task, kept complete for the next one.
    spare: Option<OperationId>,
    running: usize,
}

impl Tasks {
    #[inline]
    pub fn spurns(&self, context: u64, tag: i32) -> bool {
        !self.spurned.is_empty() && self.spurned.contains(&(context, tag))
    }

    #[inline]
    pub fn any_spawned(&self) -> bool {
        !self.spawned.is_empty()
    }

    #[inline]
    pub fn any_ready(&self) -> bool {
        !self.ready.is_empty()
    }

    #[inline]
    pub fn needs_caller(&self) -> bool {
        !self.for_caller.is_empty()
    }

    /// Blocking and non-blocking.
    #[inline]
    pub fn running(&self) -> usize {
        self.running
    }

    #[inline]
    pub fn mark_ready(&mut self, id: OperationId) {
        if self.any_spawned()
            && let Some(spawned) = self.spawned.get_mut(&id)
            && spawned.turn == Turn::Waiting
        {
            spawned.turn = Turn::Ready;
            self.ready.push_back(id);
        }
    }

    pub fn mark_all_ready(&mut self) {
        for id in self.spawned.keys().copied().collect::<Vec<_>>() {
            self.mark_ready(id);
        }
    }

    /// An unmatched message with a collective's number may be an alarm for it, or show a mismatch.
    #[inline]
    pub fn note_stray(&mut self, context: u64, tag: i32) {
        if self.any_spawned()
            && let Some(sequence) = crate::collective::sequence(tag)
            && let Some(&id) = self.by_sequence.get(&(context, sequence))
        {
            self.mark_ready(id);
        }
    }

    fn remove(&mut self, id: OperationId) {
        if let Some(sequence) = self.spawned.remove(&id).and_then(|spawned| spawned.sequence) {
            self.by_sequence.remove(&sequence);
        }
    }
}

impl State {
    #[inline]
    fn begin_task(&mut self, context: u64) -> OperationId {
        self.tasks.running += 1;
        let envelope = Envelope { context, ..Envelope::default() };
        self.begin(Stage::Task, Owner::Caller, ANY_PEER, envelope, HeldBuffer::nothing()).0
    }

    #[inline]
    fn begin_blocking_task(&mut self, context: u64) -> OperationId {
        let Some(id) = self.tasks.spare.take() else { return self.begin_task(context) };
        self.tasks.running += 1;
        self.unfinished += 1;
        let operation = self.operation_mut(id);
        (operation.stage, operation.envelope.context) = (Stage::Task, context);
        id
    }

    #[inline]
    fn end_blocking_task(&mut self, id: OperationId, has_failed: bool) {
        self.tasks.running -= 1;
        if has_failed {
            self.abandon_steps(id);
        }
        self.unfinished -= 1;
        self.news += 1;
        self.operation_mut(id).stage = Stage::Complete(0);
        if let Some(surplus) = self.tasks.spare.replace(id) {
            self.take(surplus);
        }
    }

    /// The sends and receives that a task waits for.
    pub fn steps_of(&self, task: OperationId) -> Vec<OperationId> {
        self.unfinished_where(|operation| operation.owner == Owner::Task(task))
    }

    #[cold]
    pub(super) fn discard_unmatched(&mut self, context: u64, tag: i32) {
        let pattern = Pattern { context, source: ANY_PEER, tag };
        while let Some(message) = self.matcher.take_arrival(pattern) {
            self.discard(message);
        }
    }

    fn abandon_steps(&mut self, task: OperationId) {
        let steps =
            self.operations.iter().filter(|(_, operation)| operation.owner == Owner::Task(task));
        for id in steps.map(|(id, _)| id as OperationId).collect::<Vec<_>>() {
            self.abandon(id);
        }
    }

    #[inline]
    fn end_task(&mut self, id: OperationId, result: Result<()>) {
        self.tasks.running -= 1;
        if result.is_err() {
            self.abandon_steps(id);
        }
        self.conclude(id, result.map(|()| 0));
    }

    pub fn spawn_task(&mut self, task: Box<dyn Task>, context: u64) -> Result<OperationId> {
        if let Err(error) = self.check_open() {
            self.litter.push(Box::new(task));
            return Err(error);
        }
        let id = self.begin_task(context);
        self.tasks
            .spawned
            .insert(id, Spawned { task: Some(task), sequence: None, turn: Turn::Waiting });
        self.advance_task(id);
        if let Some(spawned) = self.tasks.spawned.get_mut(&id)
            && let Some(sequence) = spawned.task.as_ref().and_then(|task| task.number())
        {
            spawned.sequence = Some((context, sequence));
            self.tasks.by_sequence.insert((context, sequence), id);
        }
        Ok(id)
    }

    /// Steps the non-blocking tasks that have news, and says whether there were any.
    pub(super) fn advance_tasks(&mut self) -> bool {
        let due = self.tasks.ready.len();
        for _ in 0..due {
            if let Some(id) = self.tasks.ready.pop_front()
                && self.tasks.spawned.get(&id).is_some_and(|spawned| spawned.turn == Turn::Ready)
            {
                self.advance_task(id);
            }
        }
        due > 0
    }

    fn advance_task(&mut self, id: OperationId) {
        let Some(spawned) = self.tasks.spawned.get_mut(&id) else { return };
        let Some(mut task) = spawned.task.take() else { return };
        spawned.turn = Turn::Waiting;
        let step = task.advance(&mut TaskPort { state: self, task: id, is_blocking: false });
        if let Step::Done(result) = step {
            self.tasks.remove(id);
            self.end_task(id, result);
            self.litter.push(Box::new(task));
        } else if let Some(spawned) = self.tasks.spawned.get_mut(&id) {
            spawned.task = Some(task);
            if matches!(step, Step::NeedsCaller) {
                spawned.turn = Turn::WithCaller;
                self.tasks.for_caller.push(id);
                self.news += 1;
            }
        }
    }
}

impl EngineGuard<'_> {
    /// Runs a task to its end.
    #[inline]
    pub fn run_task(&mut self, task: &mut impl Task, context: u64, call: Call) -> Result<()> {
        self.check_open()?;
        let id = self.begin_blocking_task(context);
        let result = loop {
            let mut seen = None;
            let step = self.block(Wait::new(call, &|_| Awaited::One(id)), |state| {
                // A step that the task starts may complete at once, and the task sees that for itself.
                if seen == Some(state.news) {
                    return None;
                }
                let step = task.advance(&mut TaskPort { state, task: id, is_blocking: true });
                seen = Some(state.news);
                Some(step).filter(|step| !matches!(step, Step::Waiting))
            });
            match step {
                Ok(Step::Done(result)) => break result,
                Ok(_) => {
                    if let Err(panic) = self.run_user_step(task) {
                        self.end_blocking_task(id, true);
                        std::panic::resume_unwind(panic);
                    }
                }
                Err(error) => {
                    task.abandon(&mut TaskPort { state: self, task: id, is_blocking: false });
                    break Err(error);
                }
            }
        };
        self.end_blocking_task(id, result.is_err());
        result
    }

    fn run_user_step(&mut self, task: &mut (impl Task + ?Sized)) -> std::thread::Result<()> {
        self.outside(|| {
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| task.run_user_step()))
        })
    }

    /// Runs the user steps that non-blocking tasks wait for. A panic in one fails that task.
    #[inline(never)]
    pub(super) fn serve_tasks(&mut self) {
        while self.failure.is_none()
            && let Some(id) = self.tasks.for_caller.pop()
        {
            let Some(mut task) =
                self.tasks.spawned.get_mut(&id).and_then(|spawned| spawned.task.take())
            else {
                continue;
            };
            if self.run_user_step(&mut *task).is_err() {
                task.abandon(&mut TaskPort { state: self, task: id, is_blocking: false });
                self.tasks.remove(id);
                self.end_task(id, Err(user_step_panicked()));
                self.litter.push(Box::new(task));
            } else if let Some(spawned) = self.tasks.spawned.get_mut(&id) {
                spawned.task = Some(task);
                self.advance_task(id);
            }
        }
    }
}

fn user_step_panicked() -> Error {
    Error::new(ErrorKind::InvalidArgument, "the closure of a reduction panicked")
}
