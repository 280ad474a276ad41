//! The way out of a node: commands from the ranks' rings become frames.

use rankwire_device::limits::PIECES_PER_LINK;
use rankwire_device::{Checked, Kind};
use rankwire_link::{FrameBody, PieceRef};

use super::Job;
use crate::network::peer::PeerNodes;

/// Records taken from one rank before the next rank is read, and such turns before the next job is served.
const RECORDS_PER_TURN: usize = 128;
const TURNS_PER_ROUND: usize = 16;
/// Once a rank has lent this many send pieces, its peers are asked to acknowledge at once, which frees the pieces.
const PRESSING_PIECES: usize = PIECES_PER_LINK * 3 / 4;

impl Job {
    /// Takes a bounded number of commands, and says whether there were any.
    pub fn read_rings(&mut self, peers: &mut PeerNodes) -> bool {
        let mut records = 0;
        for _ in 0..TURNS_PER_ROUND {
            let Some(local) = self.inbox.next_ready() else { break };
            records += self.read_ring(local, RECORDS_PER_TURN, peers);
            if !self.ranks[local].borrower.wanted.is_empty() {
                self.request_loans(local, peers);
            }
        }
        records > 0
    }

    pub(super) fn read_ring(&mut self, local: usize, limit: usize, peers: &mut PeerNodes) -> usize {
        (0..limit).take_while(|_| self.read_command(local, peers)).count()
    }

    /// Says whether there was a command.
    #[inline(always)]
    pub(super) fn read_command(&mut self, local: usize, peers: &mut PeerNodes) -> bool {
        self.list(local);
        !self.ranks[local].closed
            && self.take_command(local, peers).unwrap_or_else(|violation| {
                self.ranks[local].close();
                self.blame(self.ranks[local].rank, violation);
                false
            })
    }

    #[inline(always)]
    fn take_command(&mut self, local: usize, peers: &mut PeerNodes) -> Checked<bool> {
        let (ring, served) = (self.inbox.reader(local), &mut self.ranks[local]);
        let placement = self.segment.placement();
        let Some(message) = ring.peek_eager() else { return self.take_other_command(local, peers) };
        if served.device.check_eager(message.peer, message.len)? {
            let (node, payload) = (placement.node_of(message.peer), ring.payload());
            self.routes.send_eager(node, served.rank, message, payload, peers);
            served.borrower.note_message(message.peer, message.len, peers.lending.churns);
        }
        ring.consume();
        Ok(true)
    }

    #[inline(never)]
    fn take_other_command(&mut self, local: usize, peers: &mut PeerNodes) -> Checked<bool> {
        let Some(command) = self.inbox.reader(local).peek()? else { return Ok(false) };
        match command.kind() {
            Some(Kind::LoanStarts | Kind::LoanEnds) => {
                self.inbox.reader(local).consume();
                self.take_loan_command(local, command, peers);
                return Ok(true);
            }
            // The device must know of credit that was spent before it hears what became of the messages.
            Some(Kind::Spent | Kind::Release | Kind::Adopt) => self.settle_loans_of(local, peers),
            _ => {}
        }
        if matches!(command.kind(), Some(Kind::Accept | Kind::Adopt)) {
            self.measure_path(local, command.peer, peers);
        }
        let (ring, served) = (self.inbox.reader(local), &mut self.ranks[local]);
        let placement = self.segment.placement();
        let mut piece = command.piece();
        if let Some(piece) = piece {
            served.borrow(piece, command.payload_len())?;
        }
        let frame = match command.kind() {
            Some(Kind::PieceFree) => {
                served.receive_holders.give_back(command.tag as usize).map(|()| None)?
            }
            Some(Kind::Spent) => None,
            _ => served.device.handle_command(&command)?,
        };
        if let Some(frame) = frame {
            if matches!(
                frame.kind(),
                Some(Kind::Eager | Kind::EagerStart | Kind::Offer | Kind::SmallOffer)
            ) {
                served.borrower.note_message(frame.peer, frame.len, peers.lending.churns);
            }
            let filled = piece.filter(|_| frame.len > 0);
            let piece_ref =
                filled.map(|piece| PieceRef::new(self.serial, local, piece, frame.len as usize));
            let payload = piece_ref.map_or(FrameBody::Inline(ring.payload()), FrameBody::Piece);
            let node = placement.node_of(frame.peer);
            let peer = self.routes.send(node, served.rank, frame, payload, peers);
            if let Some(peer) = peer.filter(|_| piece_ref.is_some()) {
                piece = None;
                self.pieces_out += 1;
                if served.lent_pieces() >= PRESSING_PIECES {
                    peers[peer].link.request_ack();
                }
            }
        }
        if let Some(unsent) = piece {
            served.give_back(unsent);
        }
        ring.consume();
        Ok(true)
    }
}
