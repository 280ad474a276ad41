//! What a farm's root and its workers say to each other.
//!
//! ```text
//! | body | number: u64 | kind: u8 |
//! ```

use std::any::{Any, type_name};
use std::slice;

use rankwire_engine::{self as engine, Call, Error, ErrorKind, Handle, Mode, Result, SendBuf};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::object::format;

/// Of all a farm's messages, on the communicator's twin.
const TAG: i32 = 0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// A worker has begun the farm.
    Ready,
    /// The body is a list of tasks, and the number is that of the first.
    Tasks,
    /// The results of the first tasks of a batch, or of all, and how many nanoseconds they took.
    Results,
    /// An error, and the number of the task that caused it. From the root, it ends the farm.
    Failure,
    /// The farm has succeeded.
    End,
}

impl Kind {
    pub fn message(self, number: u64, mut body: Vec<u8>) -> Vec<u8> {
        body.extend(number.to_le_bytes());
        body.push(self as u8);
        body
    }

    /// The kind, the number and the body of a message.
    pub fn split(message: &[u8]) -> Option<(Self, u64, &[u8])> {
        const KINDS: [Kind; 5] =
            [Kind::Ready, Kind::Tasks, Kind::Results, Kind::Failure, Kind::End];
        let (&kind, rest) = message.split_last()?;
        let (body, &number) = rest.split_last_chunk()?;
        Some((*KINDS.get(usize::from(kind))?, u64::from_le_bytes(number), body))
    }
}

/// An error, and the task with which it began.
pub(super) struct Failure {
    pub task: usize,
    pub error: Error,
}

impl Failure {
    pub fn message(&self) -> Vec<u8> {
        Kind::Failure.message(self.task as u64, engine::encode_error(&self.error))
    }
}

/// A failure of no task in particular.
impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { task: usize::MAX, error }
    }
}

/// What a list holds, for errors.
#[derive(Clone, Copy)]
pub(super) enum Listed {
    Tasks,
    Results,
}

impl Listed {
    fn prefix(self) -> &'static str {
        match self {
            Self::Tasks => "",
            Self::Results => "the result of ",
        }
    }
}

/// A rank's way to the others.
pub(super) struct Channel {
    pub comm: engine::Comm,
    pub call: Call,
}

impl Channel {
    pub fn send(&self, message: &[u8], dest: usize) -> Result<()> {
        self.comm.send(SendBuf::of(message), dest, TAG, Mode::Standard, self.call)
    }

    pub fn start_send(&self, message: Vec<u8>, dest: usize) -> Result<Handle> {
        self.comm.start_send_bytes(message, dest, TAG)
    }

    pub fn start_recv(&self, source: usize) -> Result<Handle> {
        self.comm.start_recv_bytes(source, TAG)
    }

    pub fn finish_recv(&self, mut receive: Handle) -> Result<Vec<u8>> {
        let (outcome, message) = receive.finish_vec(self.call)?;
        outcome.into_result().map(|_| message)
    }

    /// The tasks from number `first` on, or their results.
    pub fn encode<T: Serialize>(
        &self,
        listed: Listed,
        first: usize,
        items: &[T],
    ) -> Result<Vec<u8>, Failure> {
        format::encode_list(items).map_err(|reason| {
            let fails = |item| format::encode_list(slice::from_ref(item)).is_err();
            let task = first + items.iter().position(fails).unwrap_or(0);
            let (prefix, rank) = (listed.prefix(), self.comm.rank());
            let problem =
                format!("{prefix}task {task} could not be serialised on rank {rank}: {reason}");
            Failure { task, error: self.blame(rank, ErrorKind::Serialization, problem) }
        })
    }

    pub fn decode<T: DeserializeOwned>(
        &self,
        listed: Listed,
        first: usize,
        bytes: &[u8],
        sender: usize,
    ) -> Result<Vec<T>, Failure> {
        let mut list = Vec::new();
        let Err(reason) = format::decode_list(bytes, &mut list) else { return Ok(list) };
        let (prefix, task, name) = (listed.prefix(), first + list.len(), type_name::<T>());
        let problem = format!(
            "{prefix}task {task} from rank {sender} could not be deserialised as {name}: {reason}"
        );
        Err(Failure { task, error: self.blame(sender, ErrorKind::Serialization, problem) })
    }

    /// The error for a panic of `culprit` on this rank.
    pub fn panicked(&self, culprit: &str, panic: &(dyn Any + Send)) -> Error {
        let (rank, text) = (self.comm.rank(), engine::panic_text(panic));
        self.blame(rank, ErrorKind::Other, format!("{culprit} panicked on rank {rank}: {text}"))
    }

    /// The error for a message that its sender's role does not allow.
    pub fn unexpected(&self, sender: usize) -> Error {
        let problem = format!("rank {} and rank {sender} gave different roots", self.comm.rank());
        self.blame(sender, ErrorKind::CollectiveMismatch, problem)
    }

    fn blame(&self, rank: usize, kind: ErrorKind, problem: String) -> Error {
        Error::new(kind, format!("farm: {problem}")).blaming(self.comm.group().world_rank(rank))
    }
}
