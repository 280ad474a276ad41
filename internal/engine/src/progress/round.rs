//! One round of progress: read a ring, serve the events, write what was waiting, step the collectives.

use rankwire_device::limits::MAX_ENVELOPES;
use rankwire_device::{Header, Inbox, Kind, Pool, Span, Violation, credit_cost};

use super::State;
use super::operation::Stage;
use crate::matcher::Pattern;
use crate::{Error, ErrorKind};

/// One ring's turn ends after about this many bytes, so that writing and the other rings get theirs.
const TURN_BYTES: u64 = 128 << 10;
/// What a record counts for besides its payload.
pub(super) const RECORD_WORK: u64 = 512;

/// Where records come from. It is apart from the rest of the state, which its payloads are borrowed across.
pub(crate) struct Intake {
    pub inbox: Inbox,
    pub pool: Pool,
}

impl State {
    /// Does a bounded amount of work, and says whether there was any.
    #[inline]
    pub fn progress(&mut self) -> bool {
        if self.failure.is_some() {
            return false;
        }
        let mut moved = false;
        if let Some(from) = self.intake.as_mut().and_then(|intake| intake.inbox.next_ready())
            && let Some(mut intake) = self.intake.take()
        {
            moved = true;
            let read = self.read_turn(&mut intake, from);
            self.intake = Some(intake);
            if let Err(violation) = read {
                self.break_down(violation);
                return true;
            }
        }
        if !self.backlog.is_empty()
            || self.owes_look
            || self.uplink.has_control()
            || self.tasks.any_ready()
        {
            moved |= self.work_off();
            self.owes_look &= moved;
        }
        moved
    }

    #[inline(never)]
    fn work_off(&mut self) -> bool {
        let mut moved = self.uplink.flush_control() | self.write_backlog();
        if self.device.peek_event().is_some() {
            moved = true;
            if let Err(violation) = self.serve_device(Span::EMPTY) {
                self.break_down(violation);
            }
        }
        moved | self.advance_tasks()
    }

    /// Makes progress until nothing is left or about one turn's bytes have moved. Says whether nothing is left.
    pub fn catch_up(&mut self) -> bool {
        let limit = self.work + TURN_BYTES;
        while self.work < limit {
            if !self.progress() {
                return true;
            }
            self.work += RECORD_WORK;
        }
        false
    }

    #[inline(always)]
    fn read_turn(&mut self, intake: &mut Intake, from: usize) -> Result<(), Violation> {
        let limit = self.work + TURN_BYTES;
        // With nothing unfinished, looking at the next record would only delay the caller whose wait has just ended.
        while (self.fill_posted(intake.inbox.reader(from), from, limit - self.work)?
            || self.read_record(intake, from)?)
            && self.failure.is_none()
            && self.unfinished > self.tasks.running()
            && self.work < limit
        {}
        Ok(())
    }

    /// Serves the next record from participant `from`, if there is one.
    #[inline(never)]
    fn read_record(&mut self, intake: &mut Intake, from: usize) -> Result<bool, Violation> {
        let reader = intake.inbox.reader(from);
        let Some(header) = reader.peek()? else { return Ok(false) };
        self.work += RECORD_WORK + header.payload_len() as u64;
        // An eager message skips the device's queue, where it would be alone.
        if header.is_inline_eager()
            && let Some(&peer) = self.neighbours.get(from)
            && self.device.may_pass_eager(peer)
        {
            self.device.passed_eager(peer, credit_cost(header.len))?;
            self.on_eager(peer, header.envelope(), reader.payload());
            reader.consume();
            self.send_device_frames();
        } else {
            self.read_other(intake, from, header)?;
        }
        Ok(true)
    }

    #[inline(never)]
    fn read_other(
        &mut self,
        intake: &mut Intake,
        from: usize,
        header: Header,
    ) -> Result<(), Violation> {
        let Some(&peer) = self.neighbours.get(from) else {
            return self.read_event(intake, from, &header);
        };
        if header.piece().is_some() {
            return Err(Violation("a pool piece from a neighbour"));
        }
        self.device.handle_frame(&header.with_peer(peer))?;
        let reader = intake.inbox.reader(from);
        self.serve_device(reader.payload())?;
        reader.consume();
        Ok(())
    }

    /// Serves the events of this rank's own device. At most one has a payload: the frame that was just handled.
    pub(super) fn serve_device(&mut self, payload: Span<'_>) -> Result<(), Violation> {
        while let Some(event) = self.device.poll_event() {
            self.serve(&event, payload.slice(0, event.payload_len()))?;
        }
        self.send_device_frames();
        Ok(())
    }

    /// Serves an event from the daemon.
    #[inline(never)]
    fn read_event(
        &mut self,
        intake: &mut Intake,
        daemon: usize,
        event: &Header,
    ) -> Result<(), Violation> {
        if event.peer >= self.world_size {
            return Err(Violation("an event about a rank that the job does not have"));
        }
        if event.kind() == Some(Kind::Departed) && self.is_neighbour(event.peer) {
            // What a neighbour wrote before it left is still to be delivered.
            let neighbour = self.segment.placement().local_index(event.peer);
            while let Some(header) = intake.inbox.reader(neighbour).peek()? {
                self.read_other(intake, neighbour, header)?;
            }
            self.device.handle_departure(event.peer, event.departure());
            self.serve_device(Span::EMPTY)?;
        } else if let Some(piece) = event.piece() {
            self.serve(event, intake.pool.piece(piece, event.payload_len())?)?;
            self.uplink.command(Header::piece_free(piece));
        } else {
            self.serve(event, intake.inbox.reader(daemon).payload())?;
        }
        intake.inbox.reader(daemon).consume();
        Ok(())
    }

    fn serve(&mut self, event: &Header, payload: Span<'_>) -> Result<(), Violation> {
        match event.kind() {
            Some(Kind::Eager) => self.on_eager(event.peer, event.envelope(), payload),
            Some(kind @ (Kind::EagerStart | Kind::Offer | Kind::SmallOffer)) => {
                self.on_envelope(kind, event)
            }
            Some(Kind::More) => self.on_more(event, payload)?,
            Some(Kind::Data) => self.on_data(event, payload)?,
            Some(Kind::Received) => self.on_received(event)?,
            Some(Kind::Fetching) => self.on_fetching(event)?,
            Some(Kind::ClearToSend) => self.on_clear_to_send(event)?,
            Some(Kind::Sent) => self.on_sent(event)?,
            Some(Kind::Credit) => self.on_credit(event),
            Some(Kind::PieceFree) => self.uplink.loans.give_back(event.tag as usize)?,
            Some(Kind::CounterValue) => self.on_counter_value(event),
            Some(Kind::Departed) => self.on_departure(event.peer, event.departure()),
            Some(Kind::Crowded) => self.on_crowded(event.peer),
            Some(Kind::Full) => self.on_full(event.peer),
            _ => return Err(Violation("a record that is no event")),
        }
        Ok(())
    }

    fn on_crowded(&mut self, peer: u32) {
        self.news += 1;
        if !self.crowded.contains(&peer) {
            self.crowded.push(peer);
        }
    }

    /// Takes more envelopes from senders that ran out of them, if the message waited for may be behind the others.
    #[inline]
    pub(super) fn admit_awaited(&mut self, probe: Option<Pattern>) {
        let mut index = 0;
        while let Some(&peer) = self.crowded.get(index) {
            if self
                .matcher
                .receives()
                .map(|(pattern, _)| pattern)
                .chain(probe)
                .any(|pattern| pattern.hears(peer))
            {
                self.crowded.swap_remove(index);
                self.command(self.is_neighbour(peer), Header::new(Kind::Admit, peer, 0, 0));
            } else {
                index += 1;
            }
        }
    }

    fn on_full(&mut self, peer: u32) {
        let message = format!(
            "rank {} holds {MAX_ENVELOPES} unmatched messages, which is the limit, and the one that it waits for may be \
             behind still more from rank {peer}",
            self.rank
        );
        let error = Error::new(ErrorKind::LimitExceeded, message).blaming(peer as usize);
        for id in self.unfinished_where(|operation| operation.pattern().hears(peer)) {
            if self.operation(id).stage == Stage::Posted {
                self.matcher.unpost(id);
                self.fail(id, error.clone());
            }
        }
        self.overflow = Some((peer, error));
        self.on_crowded(peer);
    }
}
