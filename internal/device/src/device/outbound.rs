//! The sending half of a device, for one peer: it holds the rank to its credit, and follows each rendezvous.

use rustc_hash::FxHashMap;

use super::{Credit, Output, check_part};
use crate::header::credit_cost;
use crate::{Header, Kind, Violation};

struct Offered {
    /// Bytes that the receiver wants; the whole message until it has answered.
    wanted: u64,
    cleared: u64,
    sent: u64,
}

pub(super) struct Outbound {
    credit: Credit,
    /// Bytes of the current `EagerStart` that have yet to pass.
    eager_left: u64,
    offered: FxHashMap<u32, Offered>,
}

impl Outbound {
    pub fn new(credit: Credit) -> Self {
        Self { credit, eager_left: 0, offered: FxHashMap::default() }
    }

    #[inline(always)]
    pub fn eager(&mut self, len: u64, in_parts: bool) -> Result<(), Violation> {
        self.between_messages()?;
        let left = self.credit.bytes.checked_sub(credit_cost(len));
        self.credit.bytes = left.ok_or(Violation("an eager send without credit"))?;
        self.eager_left = if in_parts { len } else { 0 };
        Ok(())
    }

    pub fn more(&mut self, len: u64) -> Result<(), Violation> {
        check_part(len, self.eager_left)?;
        self.eager_left -= len;
        Ok(())
    }

    pub fn offer(&mut self, offer: &Header) -> Result<(), Violation> {
        self.between_messages()?;
        self.credit.envelopes =
            self.credit.envelopes.checked_sub(1).ok_or(Violation("an offer without credit"))?;
        match self
            .offered
            .insert(offer.transfer, Offered { wanted: offer.len, cleared: 0, sent: 0 })
        {
            None => Ok(()),
            Some(_) => Err(Violation("a transfer offered twice")),
        }
    }

    pub fn clear_to_send(&mut self, frame: &Header, output: &mut Output) -> Result<(), Violation> {
        let offered =
            self.offered.get_mut(&frame.transfer).ok_or(Violation("clear-to-send for no offer"))?;
        let (wanted, cleared) = (frame.context, offered.cleared.saturating_add(frame.len));
        if wanted > offered.wanted || cleared > wanted || (frame.len == 0 && wanted != 0) {
            return Err(Violation("clear-to-send for bytes that were not offered"));
        }
        (offered.wanted, offered.cleared) = (wanted, cleared);
        if wanted == 0 {
            self.complete(frame, output);
        } else {
            output.completions.push_back(*frame);
        }
        Ok(())
    }

    pub fn data(&mut self, command: &Header, output: &mut Output) -> Result<(), Violation> {
        let offered =
            self.offered.get_mut(&command.transfer).ok_or(Violation("data for no offer"))?;
        check_part(command.len, offered.cleared - offered.sent)?;
        offered.sent += command.len;
        if offered.sent == offered.wanted {
            self.complete(command, output);
        }
        Ok(())
    }

    pub fn credit(&mut self, frame: &Header, output: &mut Output) {
        self.credit.add(frame.len, frame.transfer);
        output.completions.push_back(*frame);
    }

    fn complete(&mut self, last: &Header, output: &mut Output) {
        self.offered.remove(&last.transfer);
        output.completions.push_back(Header::new(Kind::Sent, last.peer, last.transfer, 0));
    }

    #[inline]
    fn between_messages(&self) -> Result<(), Violation> {
        if self.eager_left == 0 {
            Ok(())
        } else {
            Err(Violation("a send in the middle of another"))
        }
    }
}
