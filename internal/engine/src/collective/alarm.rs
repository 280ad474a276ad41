//! Alarms: the messages with which a rank that gives a collective up passes its error to the other ranks.

use std::io;

use rankwire_device::Envelope;

use crate::call::Call;
use crate::comm::CollectiveState;
use crate::progress::{Step, Task, TaskPort};
use crate::protocol::fingerprint::{CallKind, Fingerprint};
use crate::protocol::history::CallState;
use crate::protocol::tag;
use crate::{Comm, Error, ErrorKind, Result};

/// The kinds of error that can be passed to another rank, in an order that every process agrees on.
fn portable_kinds() -> impl Iterator<Item = ErrorKind> {
    use ErrorKind::*;
    let of_arguments = [InvalidRank, InvalidTag, InvalidCount, InvalidArgument, Serialization];
    let others = [
        CollectiveMismatch,
        TypeMismatch,
        RankLost,
        Revoked,
        LimitExceeded,
        Startup,
        Closed,
        Other,
    ];
    let of_the_system =
        (1..=rankwire_sys::file::MAX_ERRNO).map(|code| io::Error::from_raw_os_error(code).kind());
    let of_no_errno =
        [io::ErrorKind::WriteZero, io::ErrorKind::Other, io::ErrorKind::UnexpectedEof];
    let of_files = of_the_system.chain(of_no_errno).map(Io);
    of_arguments.into_iter().chain(others).chain(of_files)
}

/// The bytes with which an error is passed to another rank.
pub fn encode_error(error: &Error) -> Vec<u8> {
    let kind = portable_kinds().position(|kind| kind == error.kind());
    postcard::to_stdvec(&(kind, error.world_rank(), error.to_string())).unwrap_or_default()
}

pub fn decode_error(bytes: &[u8]) -> Error {
    let (kind, rank, message): (Option<usize>, Option<usize>, &str) = postcard::from_bytes(bytes)
        .unwrap_or((None, None, "another rank gave up a collective, and its reason is unreadable"));
    let kind = kind.and_then(|index| portable_kinds().nth(index)).unwrap_or(ErrorKind::Protocol);
    rank.into_iter().fold(Error::new(kind, message), Error::blaming)
}

/// Whatever decodes must encode again.
#[cfg(fuzzing)]
pub fn fuzz_alarm(bytes: &[u8]) {
    let error = decode_error(bytes);
    assert_eq!(decode_error(&encode_error(&error)).world_rank(), error.world_rank());
}

/// Whether ranks made different calls. They all fail the same collective then, and may go on with the next.
pub(crate) fn is_disagreement(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::CollectiveMismatch | ErrorKind::TypeMismatch)
}

impl CollectiveState {
    /// Tells `peers` that this rank has given up the collective whose messages have this envelope.
    pub(super) fn send_alarms(
        &self,
        port: &mut TaskPort<'_>,
        peers: impl Iterator<Item = usize>,
        envelope: Envelope,
        error: &Error,
    ) {
        let envelope = Envelope { tag: tag::alarm(envelope.tag), element: 0, ..envelope };
        let alarm = encode_error(error);
        for peer in peers.filter(|&peer| peer != self.world_rank) {
            port.notify(peer, envelope, alarm.clone());
        }
    }
}

/// Has the engine throw away whatever else comes for a collective, so that no sender waits.
pub(super) fn discard_messages(port: &mut TaskPort<'_>, context: u64, sequence: u32) {
    for tag in [sequence as i32, tag::alarm(sequence as i32)] {
        port.discard_tag(context, tag);
    }
}

/// # Calls that are made of several collectives
///
/// When a rank dies, a collective may fail on some survivors and succeed on the others, which go on to the next. A rank
/// that returns early must therefore give up that next collective too. One is enough, provided that it is a collective
/// which no rank can finish before all have begun it.
impl Comm {
    /// Passes on the result of a collective that is not its call's last, and gives up the next one after a failure.
    pub fn or_give_up_next<T>(&self, result: Result<T>) -> Result<T> {
        result.inspect_err(|error| {
            if !is_disagreement(error) {
                self.give_up_next_collective(error, &[]);
            }
        })
    }

    /// Fails the next collective with `error` on every rank that makes it, in place of making it here. From now on,
    /// point-to-point messages with one of `tags` are thrown away unless a receive is waiting for them.
    #[cold]
    pub(crate) fn give_up_next_collective(&self, error: &Error, tags: &[i32]) {
        // This fails only in an engine that is closed, for which no rank waits.
        let _ = self.run_task(&mut GiveUp { comm: self, error, tags }, Call::named("an alarm"));
    }
}

struct GiveUp<'a> {
    comm: &'a Comm,
    error: &'a Error,
    tags: &'a [i32],
}

impl Task for GiveUp<'_> {
    fn advance(&mut self, port: &mut TaskPort<'_>) -> Step {
        let (state, context) = (self.comm.collectives(), self.comm.collective_context());
        let fingerprint = Fingerprint::of(CallKind::Barrier).0;
        let sequence = state.history.begin(fingerprint);
        // The other ranks' call has another fingerprint, which the audit must not take for a mismatch.
        state.history.end(sequence, CallState::Disputed);
        let envelope = Envelope { context, tag: sequence as i32, element: 0, fingerprint };
        state.send_alarms(port, state.members(), envelope, self.error);
        discard_messages(port, context, sequence);
        self.tags.iter().for_each(|&tag| port.discard_tag(self.comm.context(), tag));
        Step::Done(Ok(()))
    }

    fn number(&self) -> Option<u32> {
        None
    }
}
