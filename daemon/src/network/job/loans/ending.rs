//! The end of a loan, which needs nothing of either rank: each daemon seals its rank's side, and sends what is left in
//! the log over the link. The other daemon drops what its rank had taken already.

use rankwire_device::limits::MAX_WINDOW_BYTES;
use rankwire_device::{Checked, Header, Kind, Violation};
use rankwire_link::loan::FrameCount;

use super::borrower::Phase;
use crate::network::job::{Job, RING_RECORDS};
use crate::network::peer::PeerNodes;

impl Job {
    /// Ends this daemon's side of a loan, unless that is done. No loan's index changes.
    pub(super) fn end_loan(&mut self, local: usize, index: usize, peers: &mut PeerNodes) {
        let loan = &mut self.ranks[local].borrower.loans[index];
        if loan.phase == Phase::Ending {
            return;
        }
        loan.memory.iter().for_each(|memory| memory.seal());
        self.settle_loan(local, index, peers);
        let loan = &mut self.ranks[local].borrower.loans[index];
        (loan.phase, loan.setup) = (Phase::Ending, None);
        self.replay_log(local, index, peers);
        let loan = &self.ranks[local].borrower.loans[index];
        let ends = Header::new(Kind::LoanEnds, loan.peer, loan.serial, loan.settled.frames().get());
        self.tell_peer(local, ends, peers);
    }

    fn replay_log(&mut self, local: usize, index: usize, peers: &mut PeerNodes) {
        // What the rank sent before it logged anything may still be in its ring. What it sent after the seal is behind
        // its `LoanStarts`, and must stay there until the log has gone.
        for _ in 0..RING_RECORDS {
            let loan = &self.ranks[local].borrower.loans[index];
            let has_logged = loan.memory.as_ref().is_some_and(|it| it.logged().get() > 0);
            if loan.is_started || !has_logged || !self.read_command(local, peers) {
                break;
            }
        }
        let (rank, loan) = (self.ranks[local].rank, &self.ranks[local].borrower.loans[index]);
        let Some(memory) = &loan.memory else { return };
        let node = self.segment.placement().node_of(loan.peer);
        let replayed = memory.replay(|number, header, payload| match header.kind() {
            Some(Kind::Acknowledgement) => {}
            // The rank has its daemon clear that transfer afresh.
            Some(Kind::ClearToSend) if header.len > 0 => {}
            _ => {
                self.routes.replay(node, rank, number, header.with_peer(loan.peer), payload, peers)
            }
        });
        if let Err(violation) = replayed {
            self.blame(rank, violation);
        }
    }

    /// Says whether a frame from the peer's log is news to the rank.
    pub(in crate::network::job) fn admits_replayed(
        &mut self,
        local: usize,
        number: FrameCount,
        frame: &Header,
        peers: &mut PeerNodes,
    ) -> Checked<bool> {
        let index = self.ranks[local].borrower.index_of(frame.peer);
        let index = index.ok_or(Violation("a replay of no loan"))?;
        self.end_loan(local, index, peers);
        let loan = &mut self.ranks[local].borrower.loans[index];
        loan.replayed_bytes += size_of::<Header>() + frame.payload_len();
        if loan.replayed_bytes as u64 > MAX_WINDOW_BYTES {
            return Err(Violation("a replay longer than any log"));
        }
        let is_news = number.since(loan.settled.frames()).is_some();
        Ok(match frame.kind() {
            Some(Kind::Borrowed) => {
                loan.broken_transfers.extend(is_news.then_some(frame.transfer));
                false
            }
            Some(Kind::Data) => is_news && !loan.broken_transfers.contains(&frame.transfer),
            _ => is_news,
        })
    }

    /// Forgets a loan after the other daemon's `LoanEnds`, which the rank is given. A dead daemon sends none.
    pub(super) fn forget_loan(
        &mut self,
        local: usize,
        index: usize,
        ends: Option<Header>,
        peers: &mut PeerNodes,
    ) {
        self.end_loan(local, index, peers);
        let served = &mut self.ranks[local];
        if served.borrower.remove(index).memory.is_some()
            && let Some(event) = ends.filter(|_| !served.closed)
        {
            served.device.pass_on(event);
        }
    }

    /// Sends on all that a rank which has left had logged.
    pub(in crate::network::job) fn end_loans_of(&mut self, local: usize, peers: &mut PeerNodes) {
        for index in 0..self.ranks[local].borrower.loans.len() {
            self.end_loan(local, index, peers);
        }
    }

    /// The route to `node` has been closed.
    pub(in crate::network::job) fn drop_loans_to(&mut self, node: u32, peers: &mut PeerNodes) {
        for local in 0..self.ranks.len() {
            for index in (0..self.ranks[local].borrower.loans.len()).rev() {
                let peer = self.ranks[local].borrower.loans[index].peer;
                if self.segment.placement().node_of(peer) == node {
                    self.forget_loan(local, index, None, peers);
                }
            }
        }
    }
}
