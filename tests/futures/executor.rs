//! The least that an executor can be. It has no timer, so a wake-up that is lost is a hang.

use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};

use parking_lot::{Condvar, Mutex};

use crate::support::DEADLINE;

#[derive(Default)]
pub struct Task {
    /// Since the last poll.
    wakes: Mutex<usize>,
    woken: Condvar,
}

impl Wake for Task {
    fn wake(self: Arc<Self>) {
        *self.wakes.lock() += 1;
        self.woken.notify_one();
    }
}

impl Task {
    /// A new task, which has polled `future` in vain.
    #[track_caller]
    pub fn pending(future: &mut (impl Future + Unpin)) -> Arc<Self> {
        let task = Arc::new(Self::default());
        assert!(task.poll(future).is_pending(), "the future is ready too early");
        task
    }

    pub fn poll<F: Future + Unpin>(self: &Arc<Self>, future: &mut F) -> Poll<F::Output> {
        *self.wakes.lock() = 0;
        poll_with(&self.clone().into(), future)
    }

    pub fn wakes(&self) -> usize {
        *self.wakes.lock()
    }

    #[track_caller]
    pub fn sleep(&self) {
        let waited = self.woken.wait_while_for(&mut self.wakes.lock(), |it| *it == 0, DEADLINE / 2);
        assert!(!waited.timed_out(), "the task was never woken");
    }

    /// Runs a future that this task has polled already.
    #[track_caller]
    pub fn finish<F: Future + Unpin>(self: &Arc<Self>, mut future: F) -> F::Output {
        loop {
            self.sleep();
            if let Poll::Ready(output) = self.poll(&mut future) {
                return output;
            }
        }
    }
}

pub fn poll_with<F: Future + Unpin>(waker: &Waker, future: &mut F) -> Poll<F::Output> {
    Pin::new(future).poll(&mut Context::from_waker(waker))
}

#[track_caller]
pub fn block_on<F: Future>(future: F) -> F::Output {
    let task = Arc::new(Task::default());
    task.clone().wake();
    task.finish(pin!(future))
}
