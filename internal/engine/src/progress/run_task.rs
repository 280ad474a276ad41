//! Starts collectives, and runs their user code outside the lock.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::blocked::{Awaited, Describe, Wait};
use super::engine::{EngineGuard, State};
use super::task_port::TaskPort;
use super::tasks::{Step, Task};
use crate::call::Call;
use crate::error::{Error, ErrorKind, Result};
use crate::protocol::{OperationId, Turn};

impl EngineGuard<'_> {
    /// Starts a task, which goes on whether or not a thread waits for it.
    pub fn spawn_task(&mut self, task: Box<dyn Task>, context: u64) -> Result<OperationId> {
        if let Err(error) = self.operations.check_open() {
            self.operations.defer_drop(task);
            return Err(error);
        }
        let driver = &mut self.state.driver;
        Ok(driver.tasks.spawn(&mut driver.endpoint, task, context))
    }

    /// Gives a turn to a task for which the application has made work.
    pub fn advance_task(&mut self, id: OperationId) -> Result<()> {
        self.operations.check_open()?;
        let driver = &mut self.state.driver;
        driver.tasks.advance_running(&mut driver.endpoint, id);
        Ok(())
    }

    /// Runs a task to its end.
    #[inline]
    pub fn run_task(&mut self, task: &mut impl Task, call: Call) -> Result<()> {
        self.operations.check_open()?;
        let id = self.operations.begin_task(Turn::WithCaller);
        let awaited: Describe = &|_| Awaited::One(id);
        let wait = Wait::new(call, awaited);
        let result = loop {
            let State { driver, wakeups, wait_policy, .. } = &mut *self.state;
            let may_spin = (wakeups.waiting_threads() == 0).then_some(wait_policy);
            let port = &mut TaskPort::new(&mut driver.endpoint, id).spinning(may_spin);
            let mut step = task.advance(port);
            if matches!(step, Step::Waiting)
                && let Err(error) = self.block_until(wait, &mut |endpoint| {
                    step = task.advance(&mut TaskPort::new(endpoint, id));
                    !matches!(step, Step::Waiting)
                })
            {
                task.abandon(&mut TaskPort::new(&mut self.state.driver.endpoint, id));
                break Err(error);
            }
            if let Step::Done(result) = step {
                break result;
            }
            if let Err(panic) = self.run_user_step(task) {
                self.abandon_steps(id);
                self.operations.end_blocking_task(id);
                self.resume_user_panic(panic);
            }
        };
        if result.is_err() {
            self.abandon_steps(id);
        }
        self.operations.end_blocking_task(id);
        result
    }

    fn run_user_step(&mut self, task: &mut (impl Task + ?Sized)) -> std::thread::Result<()> {
        self.outside(|| catch_unwind(AssertUnwindSafe(|| task.run_user_step())))
    }

    /// Runs the user steps that non-blocking tasks wait for. A panic in a step fails its task.
    pub(super) fn run_user_steps(&mut self) {
        while self.operations.failure().is_none()
            && let Some((id, mut task)) = self.state.driver.tasks.take_for_caller()
        {
            let has_panicked = self.run_user_step(&mut *task).is_err();
            let driver = &mut self.state.driver;
            if has_panicked {
                task.abandon(&mut TaskPort::new(&mut driver.endpoint, id));
                let error =
                    Error::new(ErrorKind::InvalidArgument, "the closure of a reduction panicked");
                driver.tasks.follow(&mut driver.endpoint, id, task, Step::Done(Err(error)));
            } else {
                driver.tasks.advance(&mut driver.endpoint, id, task);
            }
        }
    }
}
