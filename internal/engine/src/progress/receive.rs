//! Receives: unmatched messages, what happens at a match, and where arriving data goes.

use rankwire_device::{Envelope, Header, Kind, Span, Violation, credit_cost};

use super::operation::{Operation, OperationId, Owner, Stage};
use super::{Mode, State};
use crate::buffer::HeldBuffer;
use crate::collective::Fingerprint;
use crate::matcher::{ANY_PEER, Pattern};
use crate::raw::Element;
use crate::{Error, ErrorKind, Group, Result, Status};

pub(crate) type MessageId = u32;

/// Where the data of a transfer goes.
#[derive(Clone, Copy)]
pub(crate) enum Target {
    Receive(OperationId),
    Unmatched(MessageId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Body {
    /// All the data is here.
    Whole,
    /// The rest of the data is the sender's next frames.
    Streaming,
    /// The data is at the sender, under this transfer number.
    Offered(u32),
    /// The device has asked for the data of this transfer.
    Fetching(u32),
    /// The data is in this send of the rank's own.
    OwnSend(OperationId),
}

/// A message that has arrived and that no receive has taken.
pub(crate) struct Unmatched {
    pub source: u32,
    pub envelope: Envelope,
    pub len: u64,
    pub body: Body,
    data: Vec<u8>,
}

impl Unmatched {
    /// The status's source is a world rank.
    pub fn status(&self) -> Status {
        let Envelope { tag, fingerprint, .. } = self.envelope;
        Status { source: self.source as usize, tag, bytes: self.len as usize, fingerprint }
    }
}

/// What a receive does with its message.
pub(crate) struct Sink {
    /// `None` to allocate for the message.
    pub buffer: Option<HeldBuffer>,
    pub element: Element,
    /// A message with another one is discarded.
    pub fingerprint: u64,
    /// Whether the sizes in the two fingerprints may differ.
    pub ignores_size: bool,
}

impl Sink {
    /// For a message that belongs to no collective.
    #[inline(always)]
    pub fn plain(buffer: Option<HeldBuffer>, element: Element) -> Self {
        Self { buffer, element, fingerprint: 0, ignores_size: false }
    }
}

impl State {
    /// Starts a receive. A wildcard one reports the death of each rank in `listeners`.
    #[inline(always)]
    pub fn receive(
        &mut self,
        pattern: Pattern,
        sink: Sink,
        listeners: Option<&Group>,
        owner: Owner,
    ) -> Result<OperationId> {
        self.check_open()?;
        let id = self.begin_receive(pattern, sink, owner);
        match self.matcher.take_arrival(pattern) {
            Some(message) => self.deliver(message, id),
            None => {
                self.operation_mut(id).stage = Stage::Posted;
                self.matcher.post(pattern, id);
                if pattern.source == ANY_PEER && self.survives_deaths {
                    self.listen_for_deaths(id, listeners);
                } else if self.departures > 0 {
                    self.check_peer(id);
                }
            }
        }
        Ok(id)
    }

    /// Starts the receive of a message that a matched probe took out of the matcher.
    pub fn receive_message(
        &mut self,
        message: MessageId,
        sink: Sink,
        owner: Owner,
    ) -> Result<OperationId> {
        self.check_open()?;
        let Unmatched { source, envelope, .. } = self.messages[message as usize];
        let id = self.begin_receive(Pattern::of(source, &envelope), sink, owner);
        self.deliver(message, id);
        Ok(id)
    }

    #[inline(always)]
    fn begin_receive(&mut self, pattern: Pattern, sink: Sink, owner: Owner) -> OperationId {
        let Pattern { context, source, tag } = pattern;
        let envelope = Envelope { context, tag, element: 0, fingerprint: sink.fingerprint };
        let (grows, buffer) =
            (sink.buffer.is_none(), sink.buffer.unwrap_or_else(HeldBuffer::nothing));
        let (id, operation) = self.begin(Stage::Receiving, owner, source, envelope, buffer);
        (operation.element, operation.grows) = (sink.element, grows);
        operation.ignores_size = sink.ignores_size;
        id
    }

    /// Throws away a message that is out of the matcher, and lets its sender go on.
    pub fn discard(&mut self, message: MessageId) {
        let sink = Sink::plain(Some(HeldBuffer::nothing()), Element::BYTES);
        // It fails only in a closed engine, where no sender is served any more.
        let _ = self.receive_message(message, sink, Owner::Nobody);
    }

    /// Records what a receive has matched. If the receive must not see the data, it loses its buffer.
    #[inline(always)]
    pub(super) fn bind(&mut self, id: OperationId, source: u32, envelope: Envelope, len: u64) {
        if let Some(tracer) = &self.observed.tracer {
            tracer.matched(source, &envelope, len);
        }
        let rank = self.rank;
        let operation = self.operation_mut(id);
        let wanted = std::mem::replace(&mut operation.envelope, envelope).fingerprint;
        (operation.stage, operation.peer, operation.len) = (Stage::Receiving, source, len);
        if wanted != envelope.fingerprint
            || !operation.element.accepts(envelope.element, len)
            || operation.grows
            || len > operation.buffer.len() as u64
        {
            bind_misfit(operation, rank, wanted);
        }
    }

    #[inline(never)]
    fn deliver(&mut self, message: MessageId, id: OperationId) {
        let Unmatched { source, envelope, len, body, mut data } =
            self.messages.remove(message as usize);
        if body == Body::Whole && self.operation(id).grows {
            self.operation_mut(id).buffer = HeldBuffer::owning(std::mem::take(&mut data));
        }
        self.bind(id, source, envelope, len);
        let operation = self.operation_mut(id);
        operation.buffer.copy_in_bytes(&data);
        operation.moved = data.len() as u64;
        self.recycle(data);
        if source != self.rank && !matches!(body, Body::Offered(_)) {
            self.release(source, credit_cost(len));
        }
        match body {
            Body::Whole => return self.complete(id),
            Body::OwnSend(send) => return self.deliver_own_send(send, id),
            Body::Streaming => self.route(source).arriving = Some(Target::Receive(id)),
            Body::Fetching(transfer) => {
                _ = self.transfers.insert((source, transfer), Target::Receive(id))
            }
            Body::Offered(transfer) => self.accept(id, source, transfer),
        }
        if self.departures > 0 {
            self.check_peer(id);
        }
    }

    fn accept(&mut self, id: OperationId, source: u32, transfer: u32) {
        self.overflow = None;
        self.transfers.insert((source, transfer), Target::Receive(id));
        let operation = self.operation(id);
        let wanted = operation.len.min(operation.buffer.len() as u64);
        self.command(
            self.is_neighbour(source),
            Header::new(Kind::Accept, source, transfer, wanted),
        );
    }

    /// Takes a whole eager message.
    #[inline(always)]
    pub(super) fn on_eager(&mut self, source: u32, envelope: Envelope, payload: Span<'_>) {
        let len = payload.len() as u64;
        match self.match_arrival(source, envelope, len) {
            Some(id) => {
                self.operation_mut(id).buffer.copy_in(0, payload);
                self.complete(id);
                self.release(source, credit_cost(len));
            }
            None => self.hold(
                Kind::Eager,
                &Header::message(Kind::Eager, source, &envelope, 0, len),
                payload,
            ),
        }
    }

    /// Takes the start of a message whose data is still to come: `EagerStart`, `Offer` or `SmallOffer`.
    pub(super) fn on_envelope(&mut self, kind: Kind, event: &Header) {
        let source = event.peer;
        let Some(id) = self.match_arrival(source, event.envelope(), event.len) else {
            return self.hold(kind, event, Span::EMPTY);
        };
        if kind != Kind::EagerStart {
            self.note_offer(kind, source);
            return self.accept(id, source, event.transfer);
        }
        match event.len {
            0 => self.complete(id),
            _ => self.route(source).arriving = Some(Target::Receive(id)),
        }
        self.release(source, credit_cost(event.len));
    }

    #[inline(always)]
    fn match_arrival(&mut self, source: u32, envelope: Envelope, len: u64) -> Option<OperationId> {
        self.route(source).received.count(len);
        let id = self.matcher.take_receive(Pattern::of(source, &envelope))?;
        self.bind(id, source, envelope, len);
        Some(id)
    }

    #[inline(never)]
    fn hold(&mut self, kind: Kind, event: &Header, payload: Span<'_>) {
        let (source, len) = (event.peer, event.len);
        let (body, mut data) = match kind {
            Kind::Offer | Kind::SmallOffer => (Body::Offered(event.transfer), Vec::new()),
            Kind::EagerStart if len > 0 => (Body::Streaming, self.allocate(len)),
            _ => (Body::Whole, self.allocate(len)),
        };
        payload.append_to(&mut data);
        let target = Target::Unmatched(self.queue_unmatched(Unmatched {
            source,
            envelope: event.envelope(),
            len,
            body,
            data,
        }));
        match body {
            Body::Streaming => self.route(source).arriving = Some(target),
            Body::Offered(transfer) => {
                self.transfers.insert((source, transfer), target);
                self.note_offer(kind, source);
            }
            _ => {}
        }
        let Envelope { context, tag, .. } = event.envelope();
        if self.tasks.spurns(context, tag) {
            self.discard_unmatched(context, tag);
        }
    }

    fn queue_unmatched(&mut self, message: Unmatched) -> MessageId {
        let pattern = Pattern::of(message.source, &message.envelope);
        let id = self.messages.insert(message) as MessageId;
        self.matcher.hold(pattern, id);
        self.news += 1;
        self.tasks.note_stray(pattern.context, pattern.tag);
        id
    }

    pub(super) fn on_more(&mut self, event: &Header, payload: Span<'_>) -> Result<(), Violation> {
        let target = self
            .route(event.peer)
            .arriving
            .ok_or(Violation("more of a message that was not begun"))?;
        if self.store(target, payload)? {
            self.route(event.peer).arriving = None;
            self.finish(target);
        }
        Ok(())
    }

    pub(super) fn on_data(&mut self, event: &Header, payload: Span<'_>) -> Result<(), Violation> {
        self.store(self.target_of(event)?, payload).map(drop)
    }

    pub(super) fn on_received(&mut self, event: &Header) -> Result<(), Violation> {
        let target = self.target_of(event)?;
        self.transfers.remove(&(event.peer, event.transfer));
        self.finish(target);
        Ok(())
    }

    pub(super) fn on_fetching(&mut self, event: &Header) -> Result<(), Violation> {
        match self.target_of(event)? {
            // Matched in the meantime, so the credit that the device set aside is not needed.
            Target::Receive(_) => self.release(event.peer, credit_cost(event.len)),
            Target::Unmatched(message) => {
                let data = self.allocate(event.len);
                let message = &mut self.messages[message as usize];
                (message.body, message.data) = (Body::Fetching(event.transfer), data);
            }
        }
        Ok(())
    }

    fn target_of(&self, event: &Header) -> Result<Target, Violation> {
        self.transfers
            .get(&(event.peer, event.transfer))
            .copied()
            .ok_or(Violation("data of an unknown transfer"))
    }

    /// Stores the next part of a message, and says whether it was the last.
    fn store(&mut self, target: Target, part: Span<'_>) -> Result<bool, Violation> {
        let (stored, len) = match target {
            Target::Receive(id) => {
                let operation = self.operation_mut(id);
                operation.buffer.copy_part_in(operation.moved, part, operation.len);
                operation.moved += part.len() as u64;
                (operation.moved, operation.len)
            }
            Target::Unmatched(message) => {
                let message = &mut self.messages[message as usize];
                part.append_to(&mut message.data);
                (message.data.len() as u64, message.len)
            }
        };
        if stored > len {
            Err(Violation("more data than its message has"))
        } else {
            Ok(stored == len)
        }
    }

    fn finish(&mut self, target: Target) {
        match target {
            Target::Receive(id) => self.complete(id),
            Target::Unmatched(message) => self.messages[message as usize].body = Body::Whole,
        }
    }

    pub(super) fn send_to_self(
        &mut self,
        envelope: Envelope,
        buffer: HeldBuffer,
        mode: Mode,
        owner: Owner,
    ) -> Result<Option<OperationId>> {
        let (source, len) = (self.rank, buffer.len() as u64);
        if let Some(id) = self.match_arrival(source, envelope, len) {
            self.operation_mut(id).buffer.copy_from(&buffer);
            self.complete(id);
            return Ok(None);
        }
        let (send, data) = if mode == Mode::Synchronous {
            let (id, operation) =
                self.begin(Stage::SelfSynchronous, owner, source, envelope, buffer);
            operation.synchronous = true;
            (Some(id), Vec::new())
        } else {
            (None, buffer.into_owned("a message to the rank itself")?.into_vec())
        };
        self.queue_unmatched(Unmatched {
            source,
            envelope,
            len,
            body: send.map_or(Body::Whole, Body::OwnSend),
            data,
        });
        Ok(send)
    }

    fn deliver_own_send(&mut self, send: OperationId, receive: OperationId) {
        let source = std::mem::replace(&mut self.operation_mut(send).buffer, HeldBuffer::nothing());
        self.operation_mut(receive).buffer.copy_from(&source);
        self.complete(send);
        self.complete(receive);
    }
}

/// The rare matches: another collective, another type, a buffer still to allocate, or one that is too short.
#[cold]
fn bind_misfit(operation: &mut Operation, rank: u32, fingerprint: u64) {
    let Operation { peer, envelope, len, .. } = *operation;
    let message = || {
        format!(
            "a message of {len} bytes from rank {peer} to rank {rank} with tag {}",
            envelope.tag
        )
    };
    let compared = |fingerprint| match Fingerprint(fingerprint) {
        call if operation.ignores_size => call.without_size(),
        call => call,
    };
    if compared(fingerprint) != compared(envelope.fingerprint) {
        operation.buffer = HeldBuffer::nothing();
    } else if !operation.element.accepts(envelope.element, len) {
        let objection = operation.element.objection(envelope.element);
        operation.buffer = HeldBuffer::nothing();
        operation.error =
            Some(Error::new(ErrorKind::TypeMismatch, format!("{} {objection}", message())));
    } else if !operation.grows && len > operation.buffer.len() as u64 {
        let room = operation.buffer.len();
        let text = format!("{} is too long for its receive buffer of {room} bytes", message());
        operation.error = Some(Error::new(ErrorKind::Truncated, text));
    } else if operation.grows && operation.buffer.len() as u64 != len {
        match bytemuck::allocation::try_zeroed_vec(len as usize) {
            Ok(bytes) => operation.buffer = HeldBuffer::owning(bytes),
            Err(()) => {
                operation.error =
                    Some(super::out_of_memory(&format!("a message from rank {peer}"), len))
            }
        }
    }
}
