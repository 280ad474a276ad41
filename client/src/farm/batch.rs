//! A batch on its way to a worker and back. The root's own worker is a thread, and the others are ranks.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::Scope;

use rankwire_engine::{Completer, Error, ErrorKind, Handle, Result, Status};
use rankwire_sys::limits::spawn_within_limit;
use rankwire_sys::stack;

use super::message::{Channel, Kind};

/// The root's worker gets as much stack as the thread that calls, within these limits.
const LEAST_STACK_BYTES: usize = 8 << 20;
const MOST_STACK_BYTES: usize = 1 << 30;

/// An answer that the root waits for.
pub(super) struct Awaited {
    /// Complete when the answer is there, or the worker is lost.
    pub handle: Handle,
    way: Way,
}

enum Way {
    /// With the send of the tasks, if there are any.
    Message(Option<Handle>),
    Thread(Receiver<Vec<u8>>),
}

impl Awaited {
    /// The message with which a worker says that it has begun.
    pub fn readiness(channel: &Channel, rank: usize) -> Result<Self> {
        Ok(Self { handle: channel.start_recv(rank)?, way: Way::Message(None) })
    }

    pub fn from_rank(channel: &Channel, rank: usize, first: usize, tasks: Vec<u8>) -> Result<Self> {
        let handle = channel.start_recv(rank)?;
        let send = channel.start_send(Kind::Tasks.message(first as u64, tasks), rank)?;
        Ok(Self { handle, way: Way::Message(Some(send)) })
    }

    pub fn finish(self, channel: &Channel) -> Result<Vec<u8>> {
        match self.way {
            Way::Thread(answer) => {
                self.handle.wait(channel.call)?;
                Ok(answer
                    .recv()
                    .expect("the thread sends its answer before it completes the handle"))
            }
            Way::Message(send) => {
                let answer = channel.finish_recv(self.handle);
                // The answer tells what became of the tasks. A send that nobody waits for would report a loss again.
                _ = send.map(|send| send.wait(channel.call));
                answer
            }
        }
    }
}

struct Job {
    first: usize,
    tasks: Vec<u8>,
    answer: Sender<Vec<u8>>,
    completer: Completer,
}

/// The thread that works on the root. It ends when this is dropped.
pub(super) struct OwnWorker(Sender<Job>);

impl OwnWorker {
    /// `answer` gets the number of a batch's first task, and the tasks.
    pub fn spawn<'scope>(
        scope: &'scope Scope<'scope, '_>,
        mut answer: impl FnMut(usize, &[u8]) -> Vec<u8> + Send + 'scope,
    ) -> Result<Self> {
        let (sender, jobs) = channel::<Job>();
        let serve = move || {
            for job in jobs {
                _ = job.answer.send(answer(job.first, &job.tasks));
                job.completer.complete(Ok(Status::of_bytes(0)));
            }
        };
        let stack_bytes =
            stack::bounds().map_or(0, |it| it.len()).clamp(LEAST_STACK_BYTES, MOST_STACK_BYTES);
        let thread = spawn_within_limit("farm", stack_bytes, |it| it.spawn_scoped(scope, serve));
        thread.map(|_| Self(sender)).map_err(|cause| {
            Error::new(
                ErrorKind::LimitExceeded,
                format!("farm: the root cannot start a thread: {cause}"),
            )
        })
    }

    pub fn start(&self, farm: &Channel, first: usize, tasks: Vec<u8>) -> Result<Awaited> {
        let ((handle, completer), (answer, receiver)) = (farm.comm.start_external()?, channel());
        // Should the thread be gone, the dropped completer fails the handle.
        _ = self.0.send(Job { first, tasks, answer, completer });
        Ok(Awaited { handle, way: Way::Thread(receiver) })
    }
}
