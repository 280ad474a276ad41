//! One rank's transfers: eager and rendezvous, credit, the arrival queue and the completed list.
//!
//! A [`Device`] has no socket, thread or clock, and sees only headers. Its host moves the payloads:
//!
//! - The frame that [`Device::handle_command`] returns takes the command's payload.
//! - Frames with a payload that [`Device::handle_frame`] keeps come out as events in the same order.
//! - After either call, and after [`Device::poll_event`], the host drains [`Device::poll_frame`].
//!
//! The device checks everything against the credit that was lent, so neither its rank nor a peer can make its host hold
//! more than the job's settings allow.

mod credit;
mod inbound;
mod outbound;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::sync::Arc;

use credit::Terms;
pub use credit::{Credit, Reach};
use inbound::Inbound;
use outbound::Outbound;

use crate::header::credit_cost;
use crate::limits::{MAX_ENVELOPES, MESSAGE_OVERHEAD_BYTES, MIN_PART_BYTES};
use crate::{Departure, Header, Kind, PeerTable, Placement, Violation};

#[derive(Default)]
struct Output {
    /// What peers sent, in order, each with whether taking it reopens the bulk window.
    arrivals: VecDeque<(Header, bool)>,
    /// Completed sends, and what lets others go on. They need not wait behind arrivals.
    completions: VecDeque<Header>,
    /// Clear-to-send and credit.
    frames: VecDeque<Header>,
}

impl Output {
    #[inline]
    fn arrive(&mut self, event: Header) {
        self.arrivals.push_back((event, false));
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    Served,
    Departed,
    /// The rank itself, or a peer that its other device serves.
    Foreign,
}

pub struct Device {
    placement: Arc<Placement>,
    rank: u32,
    standing: Vec<Standing>,
    outbound: PeerTable<Outbound>,
    inbound: Inbound,
    output: Output,
    /// More events than credit can explain: the rank sends without reading.
    max_events: usize,
}

impl Device {
    pub fn new(placement: Arc<Placement>, rank: u32, reach: Reach) -> Self {
        let ranks = placement.size() as usize;
        let terms = Terms::of(&placement, rank, reach);
        let served = |peer| peer != rank && Reach::between(&placement, rank, peer) == reach;
        let standing = (0..placement.size())
            .map(|peer| if served(peer) { Standing::Served } else { Standing::Foreign });
        Self {
            rank,
            standing: standing.collect(),
            outbound: PeerTable::new(ranks),
            // Between neighbours the ring itself paces bulk data.
            inbound: Inbound::new(terms, ranks, reach == Reach::Remote),
            output: Output::default(),
            max_events: (terms.budget / MESSAGE_OVERHEAD_BYTES) as usize * 4
                + MAX_ENVELOPES as usize * 8,
            placement,
        }
    }

    /// Takes a command from the rank, and gives the frame that carries it to `command.peer`, if there is one.
    ///
    /// A command for a peer that has left gives none, and its payload is dropped.
    #[inline(always)]
    pub fn handle_command(&mut self, command: &Header) -> Result<Option<Header>, Violation> {
        let kind = command.check()?;
        if kind == Kind::Release {
            return self.inbound.release(command.len, &mut self.output).map(|()| None);
        }
        if !self.takes_command_for(command.peer)? {
            return Ok(None);
        }
        let (outbound, output) = self.outbound(command.peer);
        match kind {
            Kind::Eager | Kind::EagerStart => {
                outbound.eager(command.len, kind == Kind::EagerStart)?
            }
            Kind::More => outbound.more(command.len)?,
            Kind::Offer | Kind::SmallOffer => outbound.offer(command)?,
            Kind::Data => outbound.data(command, output)?,
            Kind::Accept | Kind::Admit => return self.answer(kind, command).map(|()| None),
            _ => return Err(Violation("a record that is no command")),
        }
        Ok(Some(command.with_piece(None)))
    }

    /// As [`Device::handle_command`], for an `Eager` command that is well formed. Says whether to send it.
    #[inline(always)]
    pub fn check_eager(&mut self, peer: u32, len: u64) -> Result<bool, Violation> {
        if !self.takes_command_for(peer)? {
            return Ok(false);
        }
        self.outbound(peer).0.eager(len, false).map(|()| true)
    }

    #[inline(always)]
    fn takes_command_for(&self, peer: u32) -> Result<bool, Violation> {
        let is_present = self.is_present(peer)?;
        if is_present && self.output.completions.len() > self.max_events {
            return Err(Violation("commands from a rank that reads no events"));
        }
        Ok(is_present)
    }

    fn answer(&mut self, kind: Kind, command: &Header) -> Result<(), Violation> {
        if self.output.arrivals.len() > self.max_events {
            return Err(Violation("commands from a rank that reads no events"));
        }
        if kind == Kind::Admit {
            self.inbound.admit(command.peer, &mut self.output);
            return Ok(());
        }
        self.inbound.accept(command, &mut self.output)
    }

    /// Takes a frame that `frame.peer` sent. Says whether it was kept: one from a peer that has left is not.
    #[inline]
    pub fn handle_frame(&mut self, frame: &Header) -> Result<bool, Violation> {
        let kind = frame.check()?;
        if !self.is_present(frame.peer)? {
            return Ok(false);
        }
        match kind {
            Kind::Eager | Kind::EagerStart => {
                let to_come = if kind == Kind::EagerStart { frame.len } else { 0 };
                self.inbound.eager(
                    frame.peer,
                    credit_cost(frame.len),
                    to_come,
                    &mut self.output,
                )?;
                self.output.arrive(*frame);
            }
            _ => self.handle_other_frame(kind, frame)?,
        }
        Ok(true)
    }

    /// Whether the host may serve `Eager` frames from `peer` itself, and then tell [`Device::passed_eager`].
    ///
    /// If events are queued ahead of them or `peer` has left, they must go to [`Device::handle_frame`].
    #[inline(always)]
    pub fn may_pass_eager(&self, peer: u32) -> bool {
        self.output.arrivals.is_empty() && self.is_present(peer) == Ok(true)
    }

    /// Takes the credit that such frames cost together.
    #[inline(always)]
    pub fn passed_eager(&mut self, peer: u32, cost: u64) -> Result<(), Violation> {
        self.inbound.eager(peer, cost, 0, &mut self.output)
    }

    fn handle_other_frame(&mut self, kind: Kind, frame: &Header) -> Result<(), Violation> {
        match kind {
            Kind::More => self.inbound.more(frame).map(|()| self.output.arrive(*frame)),
            Kind::Offer | Kind::SmallOffer => {
                self.inbound.offer(frame, kind == Kind::SmallOffer, &mut self.output)
            }
            Kind::Data => self.inbound.data(frame, &mut self.output),
            Kind::ClearToSend => {
                let (outbound, output) = self.outbound(frame.peer);
                outbound.clear_to_send(frame, output)
            }
            Kind::Credit => {
                let (outbound, output) = self.outbound(frame.peer);
                outbound.credit(frame, output);
                Ok(())
            }
            _ => Err(Violation("a record that is no frame")),
        }
    }

    /// Ends every transfer with `peer`, and tells the rank behind all that `peer` sent. Only the first call counts.
    ///
    /// The peer may be one that the rank's other device serves: the event is then only passed on.
    pub fn handle_departure(&mut self, peer: u32, departure: Departure) {
        let Some(standing) = self.standing.get_mut(peer as usize) else { return };
        match std::mem::replace(standing, Standing::Departed) {
            Standing::Departed => return,
            Standing::Foreign => {}
            Standing::Served => {
                *self.outbound(peer).0 = Outbound::new(Credit::default());
                self.inbound.forget(peer, &mut self.output);
            }
        }
        self.output.arrive(Header::departed(peer, departure));
    }

    /// The next control frame, to be sent to its `peer`. It has no payload.
    #[inline]
    pub fn poll_frame(&mut self) -> Option<Header> {
        self.output.frames.pop_front()
    }

    /// The event that [`Device::poll_event`] would give, for a host that must find room for it first.
    #[inline]
    pub fn peek_event(&self) -> Option<&Header> {
        self.output.completions.front().or(self.output.arrivals.front().map(|(event, _)| event))
    }

    /// Hands over the next event. Its payload must now leave the host's own memory, since more may be cleared.
    #[inline]
    pub fn poll_event(&mut self) -> Option<Header> {
        if let Some(event) = self.output.completions.pop_front() {
            return Some(event);
        }
        let (event, metered) = self.output.arrivals.pop_front()?;
        if metered {
            self.inbound.taken(event.peer, event.len, &mut self.output);
        }
        Some(event)
    }

    /// Events and control frames that wait for the host.
    pub fn queued(&self) -> usize {
        self.output.arrivals.len() + self.output.completions.len() + self.output.frames.len()
    }

    /// The part of the budget that unmatched messages take.
    pub fn held_bytes(&self) -> u64 {
        self.inbound.held_bytes()
    }

    /// Unmatched messages of which only the envelope has come.
    pub fn held_envelopes(&self) -> u32 {
        self.inbound.held_envelopes()
    }

    #[inline]
    fn is_present(&self, peer: u32) -> Result<bool, Violation> {
        match self.standing.get(peer as usize) {
            Some(Standing::Served) => Ok(true),
            Some(Standing::Departed) => Ok(false),
            _ => Err(Violation("a peer that this device does not serve")),
        }
    }

    #[inline(always)]
    fn outbound(&mut self, peer: u32) -> (&mut Outbound, &mut Output) {
        let make = || Outbound::new(Credit::initial(&self.placement, self.rank, peer));
        (self.outbound.get_or_insert_with(peer, make), &mut self.output)
    }
}

/// A part must fit what is `due`, and be either large enough to bound the number of frames or all of it.
fn check_part(len: u64, due: u64) -> Result<(), Violation> {
    if len == 0 || len > due {
        return Err(Violation("more data than was announced or cleared"));
    }
    if len < MIN_PART_BYTES as u64 && len != due {
        return Err(Violation("data in needlessly small parts"));
    }
    Ok(())
}
