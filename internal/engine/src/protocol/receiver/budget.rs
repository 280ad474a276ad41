//! The receiver's side of flow control: it returns the credit of messages that have met their receives.

use std::collections::VecDeque;

use rankwire_device::{Header, Kind, Lender, Placement, Reach};

use crate::peers::{Address, Peer};

pub(crate) struct Budget {
    /// Lends to the neighbours. The daemon has the lender for the other nodes.
    pub(super) lender: Lender,
    /// Credit that has come free, and that the daemon has yet to be told of.
    unreleased_bytes: u64,
    batch_bytes: u64,
    /// A sender on another node has run out of credit, so the daemon is told at once.
    is_urgent: bool,
    /// Senders that have run out of envelopes.
    crowded: Vec<Peer>,
    /// The neighbours whose messages receives have taken lately, by [`mark`].
    heard: u64,
    /// Frames for neighbours, and commands for the daemon.
    pub(in crate::protocol) output: VecDeque<Header>,
}

/// Ranks that share a mark are taken for one another.
#[inline(always)]
fn mark(peer: u32) -> u64 {
    1 << (peer % 64)
}

impl Budget {
    pub(super) fn new(placement: &Placement, rank: u32) -> Self {
        Self {
            lender: Lender::new(placement, rank, Reach::Local),
            unreleased_bytes: 0,
            batch_bytes: placement.settings().unmatched_budget / 16,
            is_urgent: false,
            crowded: Vec::new(),
            heard: 0,
            output: VecDeque::new(),
        }
    }

    /// Returns credit to its lender. `has_offers` says whether any offer is unanswered, whose sender may need it.
    #[inline(always)]
    pub(super) fn release(&mut self, source: Peer, cost: u64, has_offers: bool) {
        match source.address {
            Address::Own => {}
            Address::Neighbour => {
                self.heard |= mark(source.id);
                self.lender.release(cost).expect("only credit that was spent is released");
            }
            Address::Remote => {
                self.unreleased_bytes += cost;
                if self.unreleased_bytes >= self.batch_bytes || self.is_urgent {
                    self.tell_daemon(source, has_offers && self.is_urgent);
                }
            }
        }
    }

    /// Tells the daemon of all the credit that has come free, and from now on does so at once if `is_urgent`.
    #[inline(never)]
    pub(super) fn tell_daemon(&mut self, source: Peer, is_urgent: bool) {
        self.is_urgent = is_urgent;
        let bytes = std::mem::take(&mut self.unreleased_bytes);
        self.output.extend((bytes > 0).then(|| Header::new(Kind::Release, source.id, 0, bytes)));
    }

    /// Has the daemon look at what `source` has spent on a loan. One wake-up serves for the free credit too.
    pub fn report_spending(&mut self, source: Peer) {
        self.tell_daemon(source, self.is_urgent);
        self.output.push_back(Header::new(Kind::Spent, source.id, 0, 0));
    }

    pub(super) fn note_crowded(&mut self, peer: Peer) {
        if !self.crowded.contains(&peer) {
            self.crowded.push(peer);
        }
    }

    #[inline]
    pub fn is_any_crowded(&self) -> bool {
        !self.crowded.is_empty()
    }

    /// Takes more envelopes from those senders that ran out of them and are `awaited`.
    pub(super) fn admit(&mut self, awaited: impl Fn(u32) -> bool) {
        for peer in self.crowded.extract_if(.., |peer| awaited(peer.id)) {
            match peer.address {
                Address::Neighbour => self.lender.admit(peer.id),
                _ => self.output.push_back(Header::new(Kind::Admit, peer.id, 0, 0)),
            }
        }
    }

    pub(super) fn forget(&mut self, peer: Peer) {
        self.crowded.retain(|&crowded| crowded != peer);
        if peer.is_neighbour() {
            self.lender.forget(peer.id);
        }
    }

    /// Whether a receive has taken a message from this neighbour since [`Budget::forget_heard`].
    pub fn has_heard(&self, neighbour: u32) -> bool {
        self.heard & mark(neighbour) != 0
    }

    pub fn forget_heard(&mut self) {
        self.heard = 0;
    }
}
