//! What a collective may do while the engine steps it: start transfers, take their results, and look at strays.

use rankwire_device::Envelope;

use super::State;
use super::direct::Expected;
use super::operation::{OperationId, Outcome, Owner};
use super::receive::Sink;
use super::send::Mode;
use crate::buffer::HeldBuffer;
use crate::matcher::{ANY_PEER, Pattern};
use crate::raw::{Element, Region};
use crate::{ANY_TAG, Error, ErrorKind, Result, Status};

/// Past this many spurned tags all are forgotten, and a later collective clears up what they miss.
const MAX_SPURNED: usize = 1 << 16;

/// A send or a receive that a task has started.
#[derive(Debug)]
pub(crate) enum Ticket {
    /// It was complete as it began, and all was well.
    Done,
    Refused(Error),
    Started(OperationId),
}

/// What a task may do. Ranks are world ranks, in statuses too.
pub(crate) struct TaskPort<'a> {
    pub(super) state: &'a mut State,
    pub(super) task: OperationId,
    /// Whether the task's caller waits for it.
    pub(super) is_blocking: bool,
}

impl TaskPort<'_> {
    /// # Safety
    /// The region must stay valid and unchanged until the ticket is finished, or the task ends.
    #[inline]
    pub unsafe fn send(&mut self, to: usize, envelope: Envelope, region: Region) -> Ticket {
        // SAFETY: the engine lets go of the region in each of those cases.
        let buffer = unsafe { HeldBuffer::new(region) };
        match self.state.send(to as u32, &envelope, buffer, Mode::Standard, Owner::Task(self.task))
        {
            Ok(None) => Ticket::Done,
            Ok(Some(id)) => Ticket::Started(id),
            Err(error) => Ticket::Refused(error),
        }
    }

    /// A message with another fingerprint is discarded: the receive succeeds, writes nothing, and its status has that
    /// fingerprint. With `ignores_size`, a fingerprint that differs only in its size counts as the same.
    ///
    /// # Safety
    /// The region must stay valid and unused until the ticket is finished, or the task ends.
    #[inline]
    pub unsafe fn recv(
        &mut self,
        from: usize,
        envelope: Envelope,
        region: Region,
        ignores_size: bool,
    ) -> Ticket {
        // SAFETY: the engine lets go of the region in each of those cases.
        self.receive(from, envelope, Some(unsafe { HeldBuffer::new(region) }), ignores_size)
    }

    /// As [`TaskPort::recv`], for a task that has nothing else to do until a message of just this size has come.
    ///
    /// # Safety
    /// As for [`TaskPort::recv`].
    #[inline(always)]
    pub unsafe fn recv_awaited(
        &mut self,
        from: usize,
        envelope: Envelope,
        region: Region,
        ignores_size: bool,
    ) -> Ticket {
        // SAFETY: the engine lets go of the region in each of those cases.
        let mut buffer = unsafe { HeldBuffer::new(region) };
        let expected = Expected {
            pattern: Pattern::of(from as u32, &envelope),
            element: Element::from_code(envelope.element),
            fingerprint: envelope.fingerprint,
            least_bytes: buffer.len(),
        };
        if self.is_blocking && self.state.receive_directly(expected, &mut buffer, 1).is_some() {
            return Ticket::Done;
        }
        self.receive(from, envelope, Some(buffer), ignores_size)
    }

    /// Receives a message of any size, which [`TaskPort::take_bytes`] gives.
    pub fn recv_vec(&mut self, from: usize, envelope: Envelope, ignores_size: bool) -> Ticket {
        self.receive(from, envelope, None, ignores_size)
    }

    #[inline]
    fn receive(
        &mut self,
        from: usize,
        envelope: Envelope,
        buffer: Option<HeldBuffer>,
        ignores_size: bool,
    ) -> Ticket {
        let pattern = Pattern::of(from as u32, &envelope);
        let sink = Sink {
            buffer,
            element: Element::from_code(envelope.element),
            fingerprint: envelope.fingerprint,
            ignores_size,
        };
        self.state
            .receive(pattern, sink, None, Owner::Task(self.task))
            .map_or_else(Ticket::Refused, Ticket::Started)
    }

    #[inline]
    pub fn is_complete(&self, ticket: &Ticket) -> bool {
        !matches!(*ticket, Ticket::Started(id) if !self.state.is_complete(id))
    }

    /// The message of a complete ticket from [`TaskPort::recv_vec`].
    pub fn take_bytes(&mut self, ticket: &Ticket) -> Vec<u8> {
        if let Ticket::Started(id) = *ticket { self.state.take_bytes(id) } else { Vec::new() }
    }

    /// The result of a complete ticket. A message that was too long gives its full length rather than an error.
    #[inline]
    pub fn finish(&mut self, ticket: Ticket) -> Result<Status> {
        match ticket {
            Ticket::Done => Ok(Status::of_bytes(0)),
            Ticket::Refused(error) => Err(error),
            Ticket::Started(id) => match self.state.take(id) {
                Outcome { error: Some(error), .. } if error.kind() != ErrorKind::Truncated => {
                    Err(error)
                }
                outcome => Ok(outcome.status),
            },
        }
    }

    /// Sends and forgets. A peer that has left is not told.
    pub fn notify(&mut self, to: usize, envelope: Envelope, bytes: Vec<u8>) {
        if self.state.departure_of(to as u32).is_none()
            && let Ok(Some(id)) = self.state.send(
                to as u32,
                &envelope,
                HeldBuffer::owning(bytes),
                Mode::Standard,
                Owner::Caller,
            )
        {
            self.state.detach(id, None);
        }
    }

    /// The source and envelope of the oldest unmatched message with this tag.
    #[inline]
    pub fn probe(&mut self, context: u64, tag: i32) -> Option<(usize, Envelope)> {
        let message =
            self.state.matcher.find_arrival(Pattern { context, source: ANY_PEER, tag })?;
        let message = &self.state.messages[message as usize];
        Some((message.source as usize, message.envelope))
    }

    /// The source and envelope of each unmatched message in a context, oldest first.
    #[inline]
    pub fn unmatched(&mut self, context: u64) -> impl Iterator<Item = (usize, Envelope)> {
        let State { matcher, messages, .. } = &mut *self.state;
        let messages = &*messages;
        let found = matcher.arrivals_fitting(Pattern { context, source: ANY_PEER, tag: ANY_TAG });
        found.map(move |id| (messages[id as usize].source as usize, messages[id as usize].envelope))
    }

    /// Whether a rank has finished or died.
    pub fn has_left(&self, rank: usize) -> bool {
        self.state.departure_of(rank as u32).is_some()
    }

    /// Whether any message at all is unmatched.
    #[inline]
    pub fn has_unmatched(&self) -> bool {
        self.state.matcher.arrival_count() > 0
    }

    /// Throws away every unmatched message with this tag, now and until [`TaskPort::keep_tag`].
    pub fn discard_tag(&mut self, context: u64, tag: i32) {
        let spurned = &mut self.state.tasks.spurned;
        if spurned.len() == MAX_SPURNED {
            spurned.clear();
        }
        spurned.insert((context, tag));
        self.state.discard_unmatched(context, tag);
    }

    #[inline]
    pub fn keep_tag(&mut self, context: u64, tag: i32) {
        if self.state.tasks.spurns(context, tag) {
            self.state.tasks.spurned.remove(&(context, tag));
        }
    }

    /// Throws away the oldest such unmatched message, and lets its sender go on.
    pub fn discard(&mut self, from: usize, context: u64, tag: i32) {
        if let Some(message) =
            self.state.matcher.take_arrival(Pattern { context, source: from as u32, tag })
        {
            self.state.discard(message);
        }
    }
}
