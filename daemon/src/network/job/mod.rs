//! One job on this node: commands from its ranks become frames, and frames from other nodes become events.
//!
//! Nothing here ever refuses input for lack of room. Credit bounds what can come, so rings and sockets are always
//! drained, and a rank that does not read holds up only the ranks that send to it.

mod loans;
mod routes;
mod served_rank;
mod spill;
mod table;

use std::net::SocketAddr;

pub use loans::Lending;
use rankwire_device::limits::PIECES_PER_LINK;
use rankwire_device::{Bell, Checked, Departure, Header, Inbox, Kind, Segment, Violation};
use rankwire_link::loan::{FrameCount, LoanId};
use rankwire_link::wire::FrameHead;
use rankwire_link::{FrameBody, PieceRef, Time};
use rankwire_report::Traffic;
pub use routes::Routes;
pub use served_rank::Payload;
use served_rank::ServedRank;
pub use table::Jobs;
use uuid::Uuid;

use super::NetworkEvent;
use super::peer::{PeerKey, PeerNodes};

/// Records taken from one rank before the next rank is read, and such turns before the next job is served.
const RECORDS_PER_TURN: usize = 128;
const TURNS_PER_ROUND: usize = 16;
/// More than a ring holds. Without it, a process that still writes to a departed rank's ring could occupy the loop.
const RING_RECORDS: usize = 1 << 16;
/// Once a rank has lent this many send pieces, its peers are asked to acknowledge at once, which frees the pieces.
const PRESSING_PIECES: usize = PIECES_PER_LINK * 3 / 4;

pub struct Job {
    pub id: Uuid,
    pub serial: u64,
    pub bell: Bell,
    pub routes: Routes,
    /// Events that the router has yet to pass to the control loop.
    pub reports: Vec<NetworkEvent>,
    /// The connections that the router's caller has yet to be asked to dial.
    pub loan_dials: Vec<(LoanId, SocketAddr)>,
    /// `None` while the job has no loan.
    pub loan_check_at: Option<Time>,
    last_loan: u32,
    segment: Segment,
    inbox: Inbox,
    ranks: Vec<ServedRank>,
    /// The local indexes of the ranks that have events waiting, or that have yet to be notified of written events.
    listed: Vec<usize>,
    departed: Vec<bool>,
    /// How many send pieces links still hold, because the peer has not acknowledged them.
    pieces_out: usize,
}

impl Job {
    pub fn new(serial: u64, segment: Segment, routes: Routes) -> Self {
        let ranks = (0..segment.ranks().len()).map(|local| ServedRank::new(&segment, local));
        Self {
            id: segment.placement().shape().id,
            serial,
            bell: segment.bell(segment.daemon()),
            routes,
            reports: Vec::new(),
            loan_dials: Vec::new(),
            loan_check_at: None,
            last_loan: 0,
            inbox: segment.inbox(segment.daemon()),
            ranks: ranks.collect(),
            listed: Vec::new(),
            departed: vec![false; segment.placement().size() as usize],
            pieces_out: 0,
            segment,
        }
    }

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

    pub fn has_commands(&mut self) -> bool {
        self.inbox.next_ready().inspect(|&local| self.inbox.return_to(local)).is_some()
    }

    fn read_ring(&mut self, local: usize, limit: usize, peers: &mut PeerNodes) -> usize {
        (0..limit).take_while(|_| self.read_command(local, peers)).count()
    }

    /// Says whether there was a command.
    #[inline(always)]
    fn read_command(&mut self, local: usize, peers: &mut PeerNodes) -> bool {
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

    /// Lets the rank's windows for `peer` grow to fill the path to that peer's node.
    fn measure_path(&mut self, local: usize, peer: u32, peers: &PeerNodes) {
        if self.ranks[local].device.serves(peer) {
            let round_trip = self.routes.round_trip(self.segment.placement().node_of(peer), peers);
            self.ranks[local].device.set_round_trip(peer, round_trip);
        }
    }

    /// Writes events to the ranks and queues the devices' own frames. Says whether any rank was notified.
    pub fn serve_ranks(&mut self, peers: &mut PeerNodes) -> bool {
        let mut moved = false;
        self.listed.retain(|&local| {
            let served = &mut self.ranks[local];
            moved |= served.serve();
            while let Some(frame) = served.device.poll_frame().filter(|_| !served.closed) {
                let node = self.segment.placement().node_of(frame.peer);
                self.routes.send(node, served.rank, frame, FrameBody::NONE, peers);
            }
            served.listed = served.is_backed_up();
            served.listed
        });
        moved
    }

    #[inline(always)]
    fn list(&mut self, local: usize) {
        if !std::mem::replace(&mut self.ranks[local].listed, true) {
            self.listed.push(local);
        }
    }

    /// The node of the frame's source rank, if `peer` is that node's daemon and the job still listens to the node.
    #[inline(always)]
    fn origin(&mut self, head: &FrameHead, peer: PeerKey, peers: &mut PeerNodes) -> Option<u32> {
        let node = *self.segment.placement().shape().node_of_rank.get(head.source as usize)?;
        self.routes.admits(node, peer, peers).then_some(node)
    }

    #[inline(always)]
    fn local_index(&self, rank: u32) -> Option<usize> {
        let placement = self.segment.placement();
        (rank < placement.size() && placement.node_of(rank) == self.segment.node())
            .then(|| placement.local_index(rank))
    }

    /// Reserves a piece of the destination's pool for the socket to fill. `take_frame` or `abandon` must get the piece.
    pub fn reserve(
        &mut self,
        head: &FrameHead,
        length: usize,
        peer: PeerKey,
        peers: &mut PeerNodes,
    ) -> Option<PieceRef> {
        let (node, local) = (self.origin(head, peer, peers)?, self.local_index(head.header.peer)?);
        let piece = self.ranks[local].receive_holders.take(node)?;
        Some(PieceRef::new(self.serial, local, piece, length))
    }

    pub fn abandon(&mut self, reserved: PieceRef) {
        self.ranks[reserved.local_rank as usize].abandon(reserved.piece as usize);
    }

    /// Takes a frame from `peer`. False means that the job does not accept this frame from that peer, or has it already.
    #[inline(always)]
    pub fn take_frame(
        &mut self,
        head: &FrameHead,
        payload: Payload,
        peer: PeerKey,
        peers: &mut PeerNodes,
    ) -> bool {
        let Some(node) = self.origin(head, peer, peers) else { return false };
        self.routes.count_received(node);
        let taken = match self.pass_eager(head, payload) {
            Some(taken) => taken.map(|()| true),
            None => self.dispatch(head, payload, peers),
        };
        taken.unwrap_or_else(|violation| {
            self.close_route(node, peers);
            self.blame(head.source, violation);
            true
        })
    }

    /// Writes a small eager message straight to the rank's ring. `None` if the frame must go to `dispatch` instead.
    #[inline(always)]
    fn pass_eager(&mut self, head: &FrameHead, payload: Payload) -> Option<Checked> {
        let (Payload::Bytes(bytes), header) = (payload, &head.header) else { return None };
        if !header.is_inline_eager() || header.len != bytes.len() as u64 || head.replayed != 0 {
            return None;
        }
        let local = self.local_index(header.peer)?;
        self.list(local);
        self.ranks[local].pass_eager(&header.with_peer(head.source), bytes)
    }

    #[inline(never)]
    fn dispatch(
        &mut self,
        head: &FrameHead,
        payload: Payload,
        peers: &mut PeerNodes,
    ) -> Checked<bool> {
        let length = match payload {
            Payload::Bytes(bytes) => bytes.len(),
            Payload::Piece(_, length) => length as usize,
        };
        let (kind, header) = (head.header.check()?, head.header);
        if header.piece().is_some() || header.payload_len() != length {
            return Err(Violation("a payload that its header does not describe"));
        }
        if kind == Kind::Departed {
            self.announce_here(head.source, header.departure());
            return Ok(true);
        }
        let local =
            self.local_index(header.peer).ok_or(Violation("a frame for a rank on another node"))?;
        self.list(local);
        let frame = header.with_peer(head.source);
        let node = self.segment.placement().node_of(head.source);
        match kind {
            Kind::LoanRequest | Kind::LoanStarts | Kind::LoanCheck | Kind::LoanEnds => {
                return self.take_loan_frame(local, frame, peers).map(|()| true);
            }
            Kind::SmallOffer => self.measure_path(local, head.source, peers),
            _ => {}
        }
        let replayed = head.replayed.checked_sub(1).map(|number| FrameCount::new(number.into()));
        if let Some(number) = replayed
            && !self.admits_replayed(local, number, &frame, peers)?
        {
            return Ok(false);
        }
        if kind == Kind::Request
            && let Some(value) = self.segment.serve(local, &frame)?
        {
            self.routes.send(node, header.peer, frame.reply(value), FrameBody::NONE, peers);
            return Ok(true);
        }
        self.ranks[local].arrive(&frame, payload, node, replayed.is_some()).map(|()| true)
    }

    /// A local rank's departure is announced to the whole job. For a remote rank the call means that the rank's node
    /// is dead, and only the local ranks are told.
    pub fn rank_departed(&mut self, rank: u32, departure: Departure, peers: &mut PeerNodes) {
        let Some(&known) = self.departed.get(rank as usize) else { return };
        match self.local_index(rank) {
            Some(_) if known => {}
            Some(local) => {
                self.read_ring(local, RING_RECORDS, peers);
                self.end_loans_of(local, peers);
                self.ranks[local].close();
                let departed = Header::departed(rank, departure);
                for node in 0..self.routes.len() {
                    self.routes.send(node, rank, departed, FrameBody::NONE, peers);
                }
            }
            None => self.close_route(self.segment.placement().node_of(rank), peers),
        }
        self.announce_here(rank, departure);
    }

    fn announce_here(&mut self, rank: u32, departure: Departure) {
        if std::mem::replace(&mut self.departed[rank as usize], true) {
            return;
        }
        for local in 0..self.ranks.len() {
            if !self.ranks[local].closed {
                self.ranks[local].device.handle_departure(rank, departure);
                self.list(local);
            }
        }
    }

    /// Stops all traffic with `node`, and watches the next open node in its place.
    pub fn close_route(&mut self, node: u32, peers: &mut PeerNodes) {
        self.routes.close(node, peers);
        self.drop_loans_to(node, peers);
        self.routes.watch_after(self.segment.node(), peers);
    }

    #[cold]
    fn blame(&mut self, rank: u32, violation: Violation) {
        self.reports.push(NetworkEvent::JobBroken { rank, cause: violation.to_string() });
    }

    pub fn rank_count(&self) -> usize {
        self.ranks.len()
    }

    pub fn traffic(&mut self, peers: &PeerNodes) -> Traffic {
        let (mut idle, mut records) = (self.listed.is_empty(), self.inbox.records());
        let mut held_bytes = self.routes.held_bytes(peers);
        for (local, served) in self.ranks.iter().enumerate() {
            idle = idle && (served.closed || !self.inbox.reader(local).has_record());
            records += served.records_written();
            held_bytes += served.held_bytes();
        }
        let (frames_to, frames_from) = self.routes.counts();
        let mut traffic =
            Traffic { records, frames_to, frames_from, idle, held_bytes: held_bytes as u64 };
        self.add_loan_traffic(&mut traffic);
        traffic
    }
}
