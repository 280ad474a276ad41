//! The way to one peer: straight into its ring if it is on this node, else through the daemon.

use std::collections::VecDeque;
use std::time::Duration;

use rankwire_device::limits::PIECE_BYTES;
use rankwire_device::{Credit, Departure, Header, Kind, Loans, Pool, RingWriter, Violation};

use super::State;
use super::copy_tuner::{CopyTuner, PACED_BYTES};
use super::operation::OperationId;
use super::receive::Target;
use crate::buffer::HeldBuffer;

/// A message to a neighbour that is longer than this goes in parts, so that both sides copy at once.
const WHOLE_BYTES: usize = 8 << 10;
const MAX_PART_BYTES: usize = 32 << 10;
/// A longer payload for the daemon goes in a pool piece, which the socket reads in place.
const DAEMON_INLINE_BYTES: usize = 16 << 10;

/// Messages and their bytes, in one direction.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub messages: u64,
    pub bytes: u64,
}

impl Tally {
    #[inline]
    pub fn count(&mut self, bytes: u64) {
        self.messages += 1;
        self.bytes = self.bytes.wrapping_add(bytes);
    }

    #[inline]
    pub fn add(&mut self, other: Tally) {
        self.messages += other.messages;
        self.bytes = self.bytes.wrapping_add(other.bytes);
    }

    pub fn uncount(&mut self, bytes: u64) {
        self.messages -= 1;
        self.bytes = self.bytes.wrapping_sub(bytes);
    }
}

pub(crate) struct Route {
    /// The ring to a neighbour; none for a peer on another node, or the rank itself.
    pub(super) ring: Option<RingWriter>,
    /// A standard send that is shorter than this is one record, with its data.
    pub(super) direct_bytes: usize,
    copy_tuner: CopyTuner,
    pub credit: Credit,
    /// Sends that have not begun, behind at most one eager send that is partly written.
    pub queue: VecDeque<OperationId>,
    /// Rendezvous sends with bytes that are cleared and not written. They take turns.
    pub cleared: VecDeque<OperationId>,
    /// Frames for a neighbour that found its ring full.
    control: VecDeque<Header>,
    pub in_backlog: bool,
    /// Where the rest of the peer's current eager message goes.
    pub arriving: Option<Target>,
    pub departure: Option<Departure>,
    pub sent: Tally,
    pub received: Tally,
    /// The waiting that this peer has ended.
    pub waited: Duration,
}

fn whole_bytes(ring: &RingWriter) -> usize {
    ring.max_inline().min(WHOLE_BYTES)
}

impl Route {
    /// The longest eager message that goes in one record.
    #[inline]
    pub fn whole_limit(&self) -> usize {
        self.ring.as_ref().map_or(PIECE_BYTES, whole_bytes)
    }

    /// How much of a message of `len` bytes goes in each record; a multiple of 64.
    pub fn part_bytes(&self, len: u64) -> usize {
        let Some(ring) = &self.ring else { return PIECE_BYTES };
        let eighth = (len / 8).clamp(1, MAX_PART_BYTES as u64) as usize;
        eighth.next_multiple_of(WHOLE_BYTES / 2).min(ring.max_inline())
    }

    pub fn unqueue(&mut self, id: OperationId) {
        if let Some(position) = self.queue.iter().position(|&queued| queued == id) {
            self.queue.remove(position);
        }
    }

    pub fn has_control(&self) -> bool {
        !self.control.is_empty()
    }

    pub fn drop_control(&mut self) {
        self.control.clear();
    }

    pub fn records(&self) -> u64 {
        self.ring.as_ref().map_or(0, RingWriter::records)
    }

    /// Writes the frames that were waiting, and says whether any was.
    pub fn flush_control(&mut self) -> bool {
        self.ring.as_mut().is_some_and(|ring| flush(ring, &mut self.control))
    }
}

/// The way to the daemon.
pub(crate) struct Uplink {
    pub(super) ring: RingWriter,
    /// Commands that found the ring full.
    control: VecDeque<Header>,
    pool: Pool,
    pub loans: Loans,
}

impl Uplink {
    pub fn new(ring: RingWriter, pool: Pool) -> Self {
        Self { ring, control: VecDeque::new(), pool, loans: Loans::default() }
    }

    /// Sends a command that has no payload, now or as soon as there is room.
    pub fn command(&mut self, command: Header) {
        self.control.push_back(command);
        self.flush_control();
    }

    #[inline]
    pub fn has_control(&self) -> bool {
        !self.control.is_empty()
    }

    pub fn flush_control(&mut self) -> bool {
        flush(&mut self.ring, &mut self.control)
    }

    pub fn records(&self) -> u64 {
        self.ring.records()
    }

    /// Writes a command with its payload from `buffer`. Gives the payload's length, or `None` if there is no room.
    #[inline(never)]
    fn write(
        &mut self,
        mut command: Header,
        kind: Kind,
        node: u32,
        buffer: &HeldBuffer,
        at: usize,
    ) -> Option<usize> {
        if command.payload_len() > DAEMON_INLINE_BYTES {
            self.ring.reserve(0)?;
            match self.loans.take(node) {
                Some(piece) => {
                    buffer.copy_out(at, self.pool.piece(piece, command.payload_len()).ok()?);
                    command = command.with_piece(Some(piece));
                }
                // Its own pieces come back as the link moves; those that other links hold may never.
                None if self.loans.held_for(node) > 0 || kind == Kind::Eager => return None,
                None => command.len = DAEMON_INLINE_BYTES as u64,
            }
        }
        buffer.copy_out(at, self.ring.reserve(command.inline_len())?);
        self.ring.commit(&command);
        self.ring.notify(rankwire_device::Urgency::Routine);
        Some(command.payload_len())
    }
}

fn flush(ring: &mut RingWriter, control: &mut VecDeque<Header>) -> bool {
    let waiting = control.len();
    while control.front().is_some_and(|header| ring.push(header, &[])) {
        control.pop_front();
    }
    let moved = control.len() < waiting;
    if moved {
        ring.notify(rankwire_device::Urgency::Answer);
    }
    moved
}

impl State {
    #[inline(always)]
    pub(super) fn route(&mut self, peer: u32) -> &mut Route {
        self.routes.get_or_insert_with(peer, || {
            let (placement, rank) = (self.segment.placement(), self.rank);
            let is_neighbour = peer != rank && placement.node_of(peer) == placement.node_of(rank);
            let ring = is_neighbour.then(|| {
                self.segment.writer(placement.local_index(rank), placement.local_index(peer))
            });
            let inline_bytes = ring.as_ref().map_or(DAEMON_INLINE_BYTES, whole_bytes);
            let longest = self.eager_limit.min(inline_bytes as u64) as usize;
            Route {
                ring,
                direct_bytes: if peer == rank { 0 } else { longest + 1 },
                copy_tuner: CopyTuner::default(),
                credit: Credit::initial(placement, rank, peer),
                queue: VecDeque::new(),
                cleared: VecDeque::new(),
                control: VecDeque::new(),
                in_backlog: false,
                arriving: None,
                departure: None,
                sent: Tally::default(),
                received: Tally::default(),
                waited: Duration::ZERO,
            }
        })
    }

    #[inline]
    pub(super) fn is_neighbour(&self, peer: u32) -> bool {
        self.segment.placement().node_of(peer) == self.segment.node()
    }

    /// Hands a command and its payload, from `at` in `buffer`, to the device that serves its peer.
    ///
    /// Gives the payload's length, which for `More` and `Data` may be less than was asked, or `None` if there is no room.
    #[inline(always)]
    pub(super) fn emit(
        &mut self,
        kind: Kind,
        command: Header,
        buffer: &HeldBuffer,
        at: usize,
    ) -> Option<usize> {
        let Route { ring: Some(ring), copy_tuner, .. } = self.routes.get_mut(command.peer)? else {
            return self.uplink.write(
                command,
                kind,
                self.segment.placement().node_of(command.peer),
                buffer,
                at,
            );
        };
        let place = ring.reserve(command.payload_len())?;
        if kind != Kind::Eager && place.len() >= PACED_BYTES {
            copy_tuner.copy_out(buffer, at, place)
        } else {
            buffer.copy_out(at, place)
        }
        match self.device.handle_command(&command) {
            Ok(Some(frame)) => {
                ring.commit(&frame);
                ring.notify(kind.urgency());
            }
            Ok(None) => {}
            Err(violation) => {
                self.break_down(violation);
                return None;
            }
        }
        Some(command.payload_len())
    }

    /// Gives a command that has no payload to this rank's own device, or to the daemon's.
    ///
    /// The events that follow from it are served by the next round of progress.
    pub(super) fn command(&mut self, to_own_device: bool, command: Header) {
        if !to_own_device {
            return self.uplink.command(command);
        }
        match self.device.handle_command(&command) {
            Ok(_) => self.send_device_frames(),
            Err(violation) => self.break_down(violation),
        }
        self.owes_look |= self.device.peek_event().is_some();
    }

    #[inline(always)]
    pub(super) fn send_device_frames(&mut self) {
        while let Some(frame) = self.device.poll_frame() {
            self.send_control(frame);
        }
    }

    #[inline(never)]
    fn send_control(&mut self, frame: Header) {
        let route = self.route(frame.peer);
        route.control.push_back(frame);
        route.flush_control();
        if route.has_control() {
            self.add_to_backlog(frame.peer);
        }
    }

    pub(super) fn add_to_backlog(&mut self, peer: u32) {
        if !std::mem::replace(&mut self.route(peer).in_backlog, true) {
            self.backlog.push(peer);
        }
    }

    #[cold]
    pub(super) fn break_down(&mut self, violation: Violation) {
        let message =
            format!("rank {} found its shared memory overwritten: {violation}", self.rank);
        self.close(crate::Error::new(crate::ErrorKind::Protocol, message));
    }
}
