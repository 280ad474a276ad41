//! Sends: the choice between eager and rendezvous, and the writing of data as credit and room allow.

use rankwire_device::{Departure, Envelope, Header, Kind, Violation, credit_cost};

use super::State;
use super::operation::{Operation, OperationId, Owner, Stage};
use crate::Result;
use crate::buffer::HeldBuffer;

/// One turn of a route writes at most this much, so that receiving and other threads get theirs.
const TURN_BYTES: usize = 128 << 10;

/// When a send is complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Mode {
    /// When its buffer may be reused.
    Standard,
    /// When a receive has matched it.
    Synchronous,
    /// At once: what cannot leave is copied.
    Buffered,
}

/// What stopped a route from writing more.
#[derive(PartialEq, Eq)]
enum Pause {
    /// An event will say when there is more to do.
    Idle,
    NoRoom,
    EndOfTurn,
}

impl State {
    /// Starts a send, and gives its operation unless it is already complete.
    #[inline(always)]
    pub fn send(
        &mut self,
        to: u32,
        envelope: &Envelope,
        buffer: HeldBuffer,
        mode: Mode,
        owner: Owner,
    ) -> Result<Option<OperationId>> {
        self.check_open()?;
        if let Some(tracer) = &self.observed.tracer {
            tracer.sent(to, envelope, buffer.len() as u64);
        }
        if mode != Mode::Synchronous && self.send_directly(to, envelope, &buffer) {
            return Ok(None);
        }
        self.send_in_steps(to, *envelope, buffer, mode, owner)
    }

    #[inline(never)]
    fn send_in_steps(
        &mut self,
        to: u32,
        envelope: Envelope,
        buffer: HeldBuffer,
        mode: Mode,
        owner: Owner,
    ) -> Result<Option<OperationId>> {
        self.route(to).sent.count(buffer.len() as u64);
        if to == self.rank {
            return self.send_to_self(envelope, buffer, mode, owner);
        }
        let buffer =
            if mode == Mode::Buffered { buffer.into_owned("a buffered send")? } else { buffer };
        let (id, operation) = self.begin(Stage::Queued, owner, to, envelope, buffer);
        operation.synchronous = mode == Mode::Synchronous;
        self.route(to).queue.push_back(id);
        match self.route(to).departure {
            Some(departure) => {
                self.give_up_on_peer(id, departure);
            }
            None => {
                self.write_route(to);
            }
        }
        if mode == Mode::Buffered && self.operation(id).error.is_none() {
            self.detach(id, None);
            return Ok(None);
        }
        Ok(Some(id))
    }

    /// Gives each route that has something to write a turn, and says whether any wrote.
    pub(super) fn write_backlog(&mut self) -> bool {
        let mut moved = false;
        let mut index = 0;
        while let Some(&peer) = self.backlog.get(index) {
            let (wrote, unfinished) = self.take_turn(peer);
            moved |= wrote;
            if unfinished {
                index += 1;
            } else {
                self.route(peer).in_backlog = false;
                self.backlog.swap_remove(index);
            }
        }
        moved
    }

    fn write_route(&mut self, peer: u32) {
        if self.take_turn(peer).1 {
            self.add_to_backlog(peer);
        }
    }

    /// Says whether anything was written, and whether the route needs another turn.
    fn take_turn(&mut self, peer: u32) -> (bool, bool) {
        if self.route(peer).departure.is_some() {
            return (false, false);
        }
        let flushed = self.route(peer).flush_control();
        // Messages come first, so that a small one never waits for a large one to finish.
        let (mut for_messages, mut for_bulk) = (TURN_BYTES, TURN_BYTES);
        let pauses =
            [self.write_queue(peer, &mut for_messages), self.write_cleared(peer, &mut for_bulk)];
        let spent = 2 * TURN_BYTES - for_messages - for_bulk;
        self.work += spent as u64;
        self.owes_look |= pauses.contains(&Pause::EndOfTurn) || self.device.peek_event().is_some();
        (
            flushed || spent > 0,
            pauses != [Pause::Idle, Pause::Idle] || self.route(peer).has_control(),
        )
    }

    fn write_queue(&mut self, peer: u32, turn: &mut usize) -> Pause {
        while let Some(&id) = self.route(peer).queue.front() {
            if *turn == 0 {
                return Pause::EndOfTurn;
            }
            let step = match self.operation(id).stage {
                Stage::Queued => self.write_envelope(id, peer),
                _ => self.write_part(id, Kind::More, 0).ok_or(Pause::NoRoom),
            };
            match step {
                Ok(bytes) => *turn = turn.saturating_sub(bytes.max(64)),
                Err(pause) => return pause,
            }
            let operation = self.operation(id);
            let offered = operation.stage != Stage::Streaming;
            if offered || operation.moved == operation.len {
                self.route(peer).queue.pop_front();
                if !offered {
                    self.complete(id);
                }
            }
        }
        Pause::Idle
    }

    /// Begins a message, in the best form that the route's credit allows. Gives the bytes of data written.
    fn write_envelope(&mut self, id: OperationId, peer: u32) -> Result<usize, Pause> {
        let &Operation { envelope, len, synchronous, .. } = self.operation(id);
        let small = !synchronous && len <= self.eager_limit;
        let route = self.route(peer);
        if small && route.credit.bytes >= credit_cost(len) {
            let whole = len <= route.whole_limit() as u64;
            let mut begin =
                |kind| self.emit_from(id, kind, Header::message(kind, peer, &envelope, 0, len));
            let written =
                whole.then(|| begin(Kind::Eager)).flatten().or_else(|| begin(Kind::EagerStart));
            let written = written.ok_or(Pause::NoRoom)?;
            self.route(peer).credit.bytes -= credit_cost(len);
            self.operation_mut(id).stage = Stage::Streaming;
            return Ok(written);
        }
        if route.credit.envelopes == 0 {
            return Err(Pause::Idle);
        }
        let kind = if small { Kind::SmallOffer } else { Kind::Offer };
        // Numbers are not reused soon, since an answer to an old offer may still be on its way.
        while self.offers.contains_key(&self.next_transfer) {
            self.next_transfer = self.next_transfer.wrapping_add(1);
        }
        let transfer = self.next_transfer;
        self.emit_from(id, kind, Header::message(kind, peer, &envelope, transfer, len))
            .ok_or(Pause::NoRoom)?;
        self.next_transfer = transfer.wrapping_add(1);
        self.route(peer).credit.envelopes -= 1;
        self.offers.insert(transfer, id);
        self.operation_mut(id).stage = Stage::Offered(transfer);
        Ok(0)
    }

    fn write_cleared(&mut self, peer: u32, turn: &mut usize) -> Pause {
        while let Some(&id) = self.route(peer).cleared.front()
            && let Stage::Offered(transfer) = self.operation(id).stage
        {
            if *turn == 0 {
                self.route(peer).cleared.rotate_left(1);
                return Pause::EndOfTurn;
            }
            let Some(bytes) = self.write_part(id, Kind::Data, transfer) else {
                return Pause::NoRoom;
            };
            *turn = turn.saturating_sub(bytes);
            if self.operation(id).moved == self.operation(id).cleared {
                self.route(peer).cleared.pop_front();
            }
        }
        Pause::Idle
    }

    fn write_part(&mut self, id: OperationId, kind: Kind, transfer: u32) -> Option<usize> {
        let &Operation { peer, len, moved, cleared, .. } = self.operation(id);
        let due = if kind == Kind::Data { cleared } else { len } - moved;
        let part = due.min(self.route(peer).part_bytes(len) as u64);
        self.emit_from(id, kind, Header::new(kind, peer, transfer, part))
    }

    /// Emits a command whose payload, if it has one, is the operation's next bytes.
    fn emit_from(&mut self, id: OperationId, kind: Kind, command: Header) -> Option<usize> {
        let operation = self.operation_mut(id);
        let (buffer, at) = (
            std::mem::replace(&mut operation.buffer, HeldBuffer::nothing()),
            operation.moved as usize,
        );
        let written = self.emit(kind, command, &buffer, at);
        let operation = self.operation_mut(id);
        operation.buffer = buffer;
        operation.moved += written? as u64;
        written
    }

    pub(super) fn on_clear_to_send(&mut self, event: &Header) -> Result<(), Violation> {
        let id = self.offer(event)?;
        let operation = self.operation_mut(id);
        let was_waiting = operation.moved == operation.cleared;
        if event.len == 0 || event.len > operation.len - operation.cleared {
            return Err(Violation("clear-to-send beyond the end of a message"));
        }
        operation.cleared += event.len;
        if was_waiting {
            self.route(event.peer).cleared.push_back(id);
        }
        self.add_to_backlog(event.peer);
        Ok(())
    }

    pub(super) fn on_sent(&mut self, event: &Header) -> Result<(), Violation> {
        let id = self.offer(event)?;
        if self.operation(id).moved != self.operation(id).cleared {
            return Err(Violation("the end of a send that still has data to write"));
        }
        self.offers.remove(&event.transfer);
        self.complete(id);
        Ok(())
    }

    pub(super) fn on_credit(&mut self, event: &Header) {
        let route = self.route(event.peer);
        route.credit.add(event.len, event.transfer);
        if !route.queue.is_empty() {
            self.add_to_backlog(event.peer);
        }
    }

    fn offer(&self, event: &Header) -> Result<OperationId, Violation> {
        let id = self
            .offers
            .get(&event.transfer)
            .copied()
            .filter(|&id| self.operation(id).peer == event.peer);
        id.ok_or(Violation("an answer to an offer that was not made"))
    }

    /// Whether a send to a peer that left this way counts as complete, as it would have if sent a moment earlier.
    pub(super) fn may_vanish(&self, operation: &Operation, departure: Departure) -> bool {
        let small = operation.stage.is_sending()
            && !operation.synchronous
            && operation.len <= self.eager_limit;
        // What is left of a collective that failed is of no use to anybody.
        let forsaken = operation.owner == Owner::Nobody
            && crate::comm::is_collective_context(operation.envelope.context);
        (small || forsaken) && departure == Departure::Finished
    }
}
