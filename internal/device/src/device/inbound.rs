//! The receiving half of a device: it lends the rank's budget to senders, and paces each rendezvous.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;

use super::credit::Terms;
use super::{Credit, Output, check_part};
use crate::header::credit_cost;
use crate::limits::{
    BULK_BUDGET_BYTES, BULK_WINDOW_BYTES, IDLE_ENVELOPES, MAX_CREDIT_WINDOW_BYTES, MAX_ENVELOPES,
    MIN_BULK_WINDOW_BYTES,
};
use crate::{Header, Kind, PeerTable, Violation};

/// One clear-to-send covers at most this much, so that a sender's transfers take turns.
const GRANT_BYTES: u64 = BULK_WINDOW_BYTES / 4;

enum Transfer {
    /// Only the envelope is here. `turn` is its key in the queue of small offers.
    Offered { len: u64, turn: Option<u64> },
    /// `metered` data counts against the bulk window; other data is paid for with credit, or bounded by a ring.
    Flowing { wanted: u64, cleared: u64, received: u64, metered: bool },
}

struct Sender {
    /// Lent, and not yet seen spent.
    unspent: Credit,
    /// The data credit that `unspent` is topped up to.
    window_bytes: u64,
    eager_left: u64,
    transfers: FxHashMap<u32, Transfer>,
    /// Accepted transfers that are not yet cleared in full.
    uncleared: VecDeque<u32>,
    /// Cleared, and not yet taken by the rank.
    bulk_bytes: u64,
    /// Whether it is on the list of those refused envelopes.
    refused: bool,
}

pub(super) struct Inbound {
    terms: Terms,
    metered: bool,
    senders: PeerTable<Sender>,
    /// Budget that is neither lent nor held.
    free_bytes: u64,
    /// Credit spent on messages that the rank has not released.
    held_bytes: u64,
    /// The sum of all senders' windows: the most that can lie unspent.
    window_bytes: u64,
    held_envelopes: u32,
    bulk_bytes: u64,
    /// Small offers that wait for budget, oldest first, as sender and transfer.
    small_offers: BTreeMap<u64, (u32, u32)>,
    next_turn: u64,
    refused: VecDeque<u32>,
}

impl Inbound {
    pub fn new(terms: Terms, ranks: usize, metered: bool) -> Self {
        let lent = terms.window.bytes * terms.senders;
        Self {
            terms,
            metered,
            senders: PeerTable::new(ranks),
            free_bytes: terms.budget - lent,
            held_bytes: 0,
            window_bytes: lent,
            held_envelopes: 0,
            bulk_bytes: 0,
            small_offers: BTreeMap::new(),
            next_turn: 0,
            refused: VecDeque::new(),
        }
    }

    pub fn held_bytes(&self) -> u64 {
        self.held_bytes
    }

    pub fn held_envelopes(&self) -> u32 {
        self.held_envelopes
    }

    #[inline(always)]
    fn sender(&mut self, peer: u32) -> &mut Sender {
        let window = self.terms.window;
        self.senders.get_or_insert_with(peer, || Sender {
            unspent: window,
            window_bytes: window.bytes,
            eager_left: 0,
            transfers: FxHashMap::default(),
            uncleared: VecDeque::new(),
            bulk_bytes: 0,
            refused: false,
        })
    }

    /// `to_come` is the data that follows in `More` frames.
    #[inline(always)]
    pub fn eager(
        &mut self,
        peer: u32,
        cost: u64,
        to_come: u64,
        output: &mut Output,
    ) -> Result<(), Violation> {
        let sender = self.sender(peer);
        if sender.eager_left != 0 || sender.unspent.bytes < cost {
            return Err(Violation("an eager message without credit, or inside another"));
        }
        sender.unspent.bytes -= cost;
        sender.eager_left = to_come;
        if sender.unspent.bytes < sender.window_bytes / 2 {
            self.lend_bytes(peer, output);
        }
        self.held_bytes += cost;
        Ok(())
    }

    pub fn more(&mut self, frame: &Header) -> Result<(), Violation> {
        let sender = self.sender(frame.peer);
        check_part(frame.len, sender.eager_left)?;
        sender.eager_left -= frame.len;
        Ok(())
    }

    pub fn offer(
        &mut self,
        frame: &Header,
        small: bool,
        output: &mut Output,
    ) -> Result<(), Violation> {
        let (peer, cost) = (frame.peer, credit_cost(frame.len));
        // Half the budget may lie unspent with other senders, so a larger message might never get its turn.
        let turn = (small && cost <= self.terms.budget / 2).then_some(self.next_turn);
        let sender = self.sender(peer);
        if sender.eager_left != 0
            || sender.unspent.envelopes == 0
            || sender.transfers.contains_key(&frame.transfer)
        {
            return Err(Violation("an offer without credit, repeated, or inside a message"));
        }
        sender.unspent.envelopes -= 1;
        sender.transfers.insert(frame.transfer, Transfer::Offered { len: frame.len, turn });
        self.held_envelopes += 1;
        output.arrive(*frame);
        if let Some(turn) = turn {
            self.next_turn += 1;
            self.small_offers.insert(turn, (peer, frame.transfer));
            self.widen_window(peer, cost);
            self.fetch_small_offers(output);
        }
        self.lend_envelopes(peer, output);
        Ok(())
    }

    pub fn accept(&mut self, command: &Header, output: &mut Output) -> Result<(), Violation> {
        let (peer, id, wanted) = (command.peer, command.transfer, command.len);
        let metered = self.metered && wanted > 0;
        let sender = self.sender(peer);
        // The rank may accept a small offer before it hears that the offer was fetched.
        let Some(&Transfer::Offered { len, turn }) = sender.transfers.get(&id) else {
            return Ok(());
        };
        if wanted > len {
            return Err(Violation("an accept for more than was offered"));
        }
        if metered {
            sender
                .transfers
                .insert(id, Transfer::Flowing { wanted, cleared: 0, received: 0, metered });
            sender.uncleared.push_back(id);
            self.clear_bulk(peer, output);
        } else {
            self.clear_whole(peer, id, wanted, output);
        }
        self.held_envelopes -= 1;
        if let Some(turn) = turn {
            self.small_offers.remove(&turn);
            self.fetch_small_offers(output);
            self.lend_bytes(peer, output);
        }
        self.serve_refused(output);
        Ok(())
    }

    pub fn data(&mut self, frame: &Header, output: &mut Output) -> Result<(), Violation> {
        let sender = self.sender(frame.peer);
        let Some(Transfer::Flowing { wanted, cleared, received, metered }) =
            sender.transfers.get_mut(&frame.transfer)
        else {
            return Err(Violation("data that was not asked for"));
        };
        check_part(frame.len, *cleared - *received)?;
        *received += frame.len;
        output.arrivals.push_back((*frame, *metered));
        if received == wanted {
            sender.transfers.remove(&frame.transfer);
            output.arrive(Header::new(Kind::Received, frame.peer, frame.transfer, 0));
        }
        Ok(())
    }

    /// The rank has taken `len` metered bytes from `peer`, so more may come.
    pub fn taken(&mut self, peer: u32, len: u64, output: &mut Output) {
        let sender = self.sender(peer);
        // A departed sender's window was returned when it left.
        let len = len.min(sender.bulk_bytes);
        sender.bulk_bytes -= len;
        self.bulk_bytes -= len;
        self.clear_bulk(peer, output);
    }

    pub fn release(&mut self, bytes: u64, output: &mut Output) -> Result<(), Violation> {
        self.held_bytes = self
            .held_bytes
            .checked_sub(bytes)
            .ok_or(Violation("a release of more than was held"))?;
        self.free_bytes += bytes;
        self.fetch_small_offers(output);
        self.serve_refused(output);
        Ok(())
    }

    pub fn admit(&mut self, peer: u32, output: &mut Output) {
        if self.sender(peer).unspent.envelopes > 0 {
            return;
        }
        if self.held_envelopes < MAX_ENVELOPES {
            self.grant_envelopes(peer, output);
        } else {
            output.arrive(Header::new(Kind::Full, peer, 0, 0));
        }
    }

    /// Takes back all that was lent to a sender that has left.
    pub fn forget(&mut self, peer: u32, output: &mut Output) {
        let sender = self.sender(peer);
        let transfers = std::mem::take(&mut sender.transfers);
        sender.uncleared.clear();
        sender.refused = false;
        let unspent = std::mem::take(&mut sender.unspent.bytes);
        let (window, bulk) =
            (std::mem::take(&mut sender.window_bytes), std::mem::take(&mut sender.bulk_bytes));
        self.free_bytes += unspent;
        self.window_bytes -= window;
        self.bulk_bytes -= bulk;
        self.refused.retain(|&refused| refused != peer);
        for transfer in transfers.into_values() {
            if let Transfer::Offered { turn, .. } = transfer {
                self.held_envelopes -= 1;
                turn.map(|turn| self.small_offers.remove(&turn));
            }
        }
        self.fetch_small_offers(output);
        self.serve_refused(output);
    }

    fn clear_whole(&mut self, peer: u32, id: u32, wanted: u64, output: &mut Output) {
        output
            .frames
            .push_back(Header::new(Kind::ClearToSend, peer, id, wanted).with_context(wanted));
        let transfers = &mut self.sender(peer).transfers;
        if wanted == 0 {
            transfers.remove(&id);
            output.arrive(Header::new(Kind::Received, peer, id, 0));
        } else {
            transfers.insert(
                id,
                Transfer::Flowing { wanted, cleared: wanted, received: 0, metered: false },
            );
        }
    }

    fn clear_bulk(&mut self, peer: u32, output: &mut Output) {
        let Some(sender) = self.senders.get_mut(peer) else { return };
        while let Some(&id) = sender.uncleared.front()
            && let Some(Transfer::Flowing { wanted, cleared, .. }) = sender.transfers.get_mut(&id)
        {
            let window = if self.bulk_bytes < BULK_BUDGET_BYTES {
                BULK_WINDOW_BYTES
            } else {
                MIN_BULK_WINDOW_BYTES
            };
            let grant = (*wanted - *cleared).min(GRANT_BYTES).min(window);
            if sender.bulk_bytes + grant > window {
                return;
            }
            *cleared += grant;
            sender.bulk_bytes += grant;
            self.bulk_bytes += grant;
            output
                .frames
                .push_back(Header::new(Kind::ClearToSend, peer, id, grant).with_context(*wanted));
            sender.uncleared.pop_front();
            if cleared < wanted {
                sender.uncleared.push_back(id);
            }
        }
    }

    /// A sender that ran out of credit gets a wider window, while all windows together stay within half the budget.
    fn widen_window(&mut self, peer: u32, cost: u64) {
        let spare = (self.terms.budget / 2).saturating_sub(self.window_bytes);
        let sender = self.sender(peer);
        let wished = (sender.window_bytes.max(cost) * 2).min(MAX_CREDIT_WINDOW_BYTES);
        let growth = wished.saturating_sub(sender.window_bytes).min(spare);
        sender.window_bytes += growth;
        self.window_bytes += growth;
    }

    fn fetch_small_offers(&mut self, output: &mut Output) {
        while let Some((&turn, &(peer, id))) = self.small_offers.first_key_value()
            && let Some(&Transfer::Offered { len, .. }) = self.sender(peer).transfers.get(&id)
            && credit_cost(len) <= self.free_bytes
        {
            self.small_offers.remove(&turn);
            self.free_bytes -= credit_cost(len);
            self.held_bytes += credit_cost(len);
            self.held_envelopes -= 1;
            output.arrive(Header::new(Kind::Fetching, peer, id, len));
            self.clear_whole(peer, id, len, output);
            self.lend_bytes(peer, output);
        }
    }

    #[inline(never)]
    fn lend_bytes(&mut self, peer: u32, output: &mut Output) {
        // Messages that already wait come before new ones.
        let free = if self.small_offers.is_empty() { self.free_bytes } else { 0 };
        let sender = self.sender(peer);
        let loan = (sender.window_bytes - sender.unspent.bytes).min(free);
        // Crumbs would cost a frame for each message.
        if loan > 0 && loan >= sender.window_bytes / 4 {
            sender.unspent.bytes += loan;
            self.free_bytes -= loan;
            output.frames.push_back(Header::new(Kind::Credit, peer, 0, loan));
        }
    }

    fn lend_envelopes(&mut self, peer: u32, output: &mut Output) {
        let (window, has_room) =
            (self.terms.window.envelopes, self.held_envelopes < IDLE_ENVELOPES);
        let sender = self.sender(peer);
        if has_room && sender.unspent.envelopes <= window / 2 {
            self.grant_envelopes(peer, output);
        } else if sender.unspent.envelopes == 0 {
            output.arrive(Header::new(Kind::Crowded, peer, 0, 0));
            if !std::mem::replace(&mut sender.refused, true) {
                self.refused.push_back(peer);
            }
        }
    }

    fn grant_envelopes(&mut self, peer: u32, output: &mut Output) {
        let window = self.terms.window.envelopes;
        let loan = window - std::mem::replace(&mut self.sender(peer).unspent.envelopes, window);
        output.frames.push_back(Header::new(Kind::Credit, peer, loan, 0));
    }

    fn serve_refused(&mut self, output: &mut Output) {
        while self.held_envelopes < IDLE_ENVELOPES
            && let Some(peer) = self.refused.pop_front()
        {
            self.sender(peer).refused = false;
            self.lend_envelopes(peer, output);
        }
    }
}
