//! Non-blocking file calls: a queue, and a thread that lasts a little longer than the queue has work.
//!
//! File calls may block for long, so they run neither under the engine's lock nor on its helper.

use std::collections::VecDeque;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use parking_lot::{Condvar, Mutex, MutexGuard};
use rankwire_sys::limits::spawn_thread;

use crate::call::Call;
use crate::progress::Worker;
use crate::request::{Completer, Handle};
use crate::{Comm, Error, ErrorKind, Result, Status};

/// The most calls that may wait in one queue.
const MAX_QUEUED: usize = 1 << 20;
/// How long the thread waits for more, so that a loop of small calls does not start one for each.
const LINGER: Duration = Duration::from_millis(100);

/// Returns the number of bytes that it moved.
type QueuedCall = Box<dyn FnOnce() -> Result<usize> + Send>;

/// Runs calls one at a time, in the order given.
#[derive(Default)]
pub(super) struct CallQueue(Arc<GuardedQueue>);

#[derive(Default)]
struct GuardedQueue {
    queue: Mutex<QueueState>,
    changed: Condvar,
}

#[derive(Default)]
struct QueueState {
    calls: VecDeque<(QueuedCall, Completer)>,
    thread: Option<JoinHandle<()>>,
    /// The thread ends as soon as it is idle, without waiting for more work.
    is_closed: bool,
    /// From the start of a call in an idle queue until the last call is done.
    is_busy: bool,
    /// Tells the deadlock proof that the thread is busy. It is kept here until the thread takes it.
    worker: Option<Worker>,
}

impl CallQueue {
    pub fn start(&self, comm: &Comm, work: QueuedCall) -> Result<Handle> {
        // A call on the engine may run wakers, which may start calls on this file. So these two are made before the queue
        // is locked, and dropped after it is unlocked.
        let (handle, completer) = comm.start_background_work()?;
        let worker = Worker::expect(comm.engine())?;
        let mut queue = self.0.queue.lock();
        if queue.calls.len() >= MAX_QUEUED {
            let message = format!(
                "{MAX_QUEUED} non-blocking calls on one file are unfinished; wait for some of them"
            );
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        }
        if queue.thread.is_none() {
            let inner = Arc::clone(&self.0);
            let thread = spawn_thread("rankwire-file", move || inner.work()).map_err(|error| {
                let message = format!("cannot start a thread for a file call: {error}");
                Error::new(ErrorKind::LimitExceeded, message)
            })?;
            queue.thread = Some(thread);
        }
        if !queue.is_busy {
            (queue.worker, queue.is_busy) = (Some(worker), true);
            self.0.changed.notify_all();
        }
        queue.calls.push_back((work, completer));
        Ok(handle)
    }

    /// Waits for the calls started so far. It waits in the library, where a deadlock can be seen.
    pub fn drain(&self, comm: &Comm, call: Call) -> Result<()> {
        if !self.0.queue.lock().is_busy {
            return Ok(());
        }
        self.start(comm, Box::new(|| Ok(0)))?.wait(call).map(drop)
    }

    /// Has the thread end after the calls started so far, and returns it for joining, unless it is this thread: a waker
    /// that it runs may drop the file.
    pub fn close(&self) -> Option<JoinHandle<()>> {
        let mut queue = self.0.queue.lock();
        queue.is_closed = true;
        self.0.changed.notify_all();
        queue.thread.take().filter(|it| it.thread().id() != std::thread::current().id())
    }
}

impl GuardedQueue {
    fn work(&self) {
        let mut queue = self.queue.lock();
        loop {
            let is_idle = |queue: &mut QueueState| !queue.is_busy && !queue.is_closed;
            self.changed.wait_while_for(&mut queue, is_idle, LINGER);
            let Some(worker) = queue.worker.take() else {
                queue.thread = None;
                return;
            };
            MutexGuard::unlocked(&mut queue, || worker.arrive());
            while let Some((work, completer)) = queue.calls.pop_front() {
                MutexGuard::unlocked(&mut queue, || {
                    // After a panic the dropped completer fails the request, and the calls behind it still run.
                    if let Ok(moved) = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work))
                    {
                        completer.complete(moved.map(Status::of_bytes));
                    }
                });
            }
            queue.is_busy = false;
            MutexGuard::unlocked(&mut queue, || drop(worker));
        }
    }
}
