//! The sending half of a device, for one peer: it holds the rank to its credit, and follows each rendezvous.

use rustc_hash::FxHashMap;

use super::credit::{Credit, check_part};
use crate::limits::{MAX_ENVELOPE_WINDOW, MAX_OPEN_REQUESTS};
use crate::{Checked, Header, Kind, Violation, credit_cost};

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
    open_requests: u32,
    /// Whether the pair has ever had a loan, on which the rank may have made offers and requests unseen.
    pub has_borrowed: bool,
}

impl Outbound {
    pub fn new(credit: Credit) -> Self {
        Self {
            credit,
            eager_left: 0,
            offered: FxHashMap::default(),
            open_requests: 0,
            has_borrowed: false,
        }
    }

    /// The peer has left. Its daemon may still answer requests.
    pub fn close(&mut self) {
        self.offered = FxHashMap::default();
    }

    /// `to_come` is the data that follows in `More` commands.
    #[inline(always)]
    pub fn eager(&mut self, len: u64, to_come: u64) -> Checked {
        self.between_messages()?;
        let left = self.credit.bytes.checked_sub(credit_cost(len));
        self.credit.bytes = left.ok_or(Violation("an eager send without credit"))?;
        self.eager_left = to_come;
        Ok(())
    }

    pub fn more(&mut self, len: u64) -> Checked {
        check_part(len, self.eager_left)?;
        self.eager_left -= len;
        Ok(())
    }

    pub fn offer(&mut self, offer: &Header) -> Checked {
        self.between_messages()?;
        self.credit.envelopes =
            self.credit.envelopes.checked_sub(1).ok_or(Violation("an offer without credit"))?;
        let offered = Offered { wanted: offer.len, cleared: 0, sent: 0 };
        let is_new = self.offered.insert(offer.transfer, offered).is_none();
        is_new.then_some(()).ok_or(Violation("a transfer offered twice"))
    }

    pub fn request(&mut self) -> Checked {
        self.open_requests += 1;
        let is_within_limit = self.open_requests <= MAX_OPEN_REQUESTS;
        is_within_limit.then_some(()).ok_or(Violation("too many open requests"))
    }

    /// Takes the peer's answer to what the rank sent.
    pub fn answer(&mut self, kind: Kind, frame: &Header, widest_window: u64) -> Checked {
        match kind {
            Kind::ClearToSend => self.clear_to_send(frame)?,
            Kind::Credit => {
                // What the rank spends on a loan is not seen here, but it never holds more than a window.
                self.credit.add(frame.len, frame.transfer);
                self.credit.bytes = self.credit.bytes.min(widest_window);
                self.credit.envelopes = self.credit.envelopes.min(MAX_ENVELOPE_WINDOW);
            }
            Kind::Reply if self.open_requests > 0 => self.open_requests -= 1,
            Kind::Reply if self.has_borrowed => {}
            _ => return Err(Violation("a record that is no frame, or a reply to no request")),
        }
        Ok(())
    }

    fn clear_to_send(&mut self, frame: &Header) -> Checked {
        if self.has_borrowed {
            let unseen = Offered { wanted: frame.context, cleared: 0, sent: 0 };
            self.offered.entry(frame.transfer).or_insert(unseen);
        }
        let offered =
            self.offered.get_mut(&frame.transfer).ok_or(Violation("clear-to-send for no offer"))?;
        let (wanted, cleared) = (frame.context, offered.cleared.saturating_add(frame.len));
        if wanted > offered.wanted || cleared > wanted || (frame.len == 0 && wanted != 0) {
            return Err(Violation("clear-to-send for bytes that were not offered"));
        }
        (offered.wanted, offered.cleared) = (wanted, cleared);
        if wanted == 0 {
            self.offered.remove(&frame.transfer);
        }
        Ok(())
    }

    pub fn data(&mut self, command: &Header) -> Checked {
        let offered =
            self.offered.get_mut(&command.transfer).ok_or(Violation("data for no offer"))?;
        check_part(command.len, offered.cleared - offered.sent)?;
        offered.sent += command.len;
        if offered.sent == offered.wanted {
            self.offered.remove(&command.transfer);
        }
        Ok(())
    }

    #[inline]
    fn between_messages(&self) -> Checked {
        (self.eager_left == 0).then_some(()).ok_or(Violation("a send in the middle of another"))
    }
}
