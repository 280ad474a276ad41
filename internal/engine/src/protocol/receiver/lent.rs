//! What the receiver does with the frames of a loan, and with its transfers when the loan ends.
//!
//! The daemon still lends the credit, and reads in the loan's memory what has been spent. It hears of an offer only if
//! it must adopt it.

use rankwire_device::{Checked, Header, Kind, Span, Violation};

use super::unmatched::Arrival;
use super::{Receiver, Target};
use crate::peers::Peer;
use crate::protocol::operations::Operations;

/// Past this many open transfers, the daemon adopts each new one, since it is the daemon that bounds their number.
const MAX_DIRECT_TRANSFERS: usize = 1 << 10;

impl Receiver {
    #[inline]
    pub(in crate::protocol) fn handle_lent(
        &mut self,
        ops: &mut Operations,
        source: Peer,
        frame: &Header,
        payload: Option<Span<'_>>,
    ) -> Checked {
        match (frame.kind(), payload) {
            (Some(Kind::Eager), Some(data)) => {
                self.handle_eager(ops, Arrival::of(source, frame), data)
            }
            (Some(Kind::Data | Kind::Borrowed), _) => self.handle_data(ops, source, frame, payload),
            (Some(kind @ (Kind::Offer | Kind::SmallOffer)), _) => {
                // Only the daemon knows when there is budget to fetch a small message.
                let is_small = kind == Kind::SmallOffer;
                let is_direct = !is_small && self.transfers.len() < MAX_DIRECT_TRANSFERS;
                let adoption = Header::adopt(source.id, frame.transfer, frame.len, is_small);
                self.budget.output.extend((!is_direct).then_some(adoption));
                self.handle_offer(ops, source, frame, is_direct)
            }
            _ => Err(Violation("a record that is no frame of a loan")),
        }
    }

    /// Where the next part of a transfer belongs, if a socket can write it there. That may be done again and again, and
    /// counts only once the part is handled.
    #[inline]
    pub fn place<'a>(&self, ops: &'a Operations, peer: u32, part: &Header) -> Option<Span<'a>> {
        let transfer = self.transfers.get(&(peer, part.transfer))?;
        let Target::Receive(id) = transfer.target else { return None };
        let is_due = transfer.is_direct && part.len <= transfer.due_bytes;
        ops[id].buffer.span(ops[id].moved as usize, part.len as usize).filter(|_| is_due)
    }

    /// Has the daemon adopt the transfers from `peer`, and ask for what those that are matched still lack.
    pub(in crate::protocol) fn end_loan(&mut self, peer: u32) {
        for (&(source, number), transfer) in &mut self.transfers {
            if source != peer || !std::mem::take(&mut transfer.is_direct) {
                continue;
            }
            let (output, due) = (&mut self.budget.output, transfer.due_bytes);
            match transfer.target {
                Target::Unmatched(message) => {
                    let len = self.messages[message as usize].arrival.len;
                    output.push_back(Header::adopt(peer, number, len, false));
                }
                Target::Receive(_) => output.extend([
                    Header::adopt(peer, number, due, false),
                    Header::new(Kind::Accept, peer, number, due),
                ]),
            }
        }
    }
}
