//! The frames of one direction of a link, from their queueing to their acknowledgement.
//!
//! A frame gets its number when it enters the log. Ordinary frames enter at once. Bulk frames wait unnumbered until the
//! socket has taken everything before them, so that an ordinary frame never finds much in front of it.

use std::collections::VecDeque;

use rankwire_device::{Kind, Span};

use crate::wire::{
    ACK_REQUESTED, FRAME, FrameHead, HEAD_BYTES, LinkResult, LinkViolation, PART, PREAMBLE_BYTES,
    Preamble,
};

/// How much bulk data enters the log at a time.
const BULK_BURST_BYTES: usize = 512 << 10;
/// How much one write offers. More would only be gathered again when the socket takes less.
const WRITE_BYTES: usize = 512 << 10;
/// What an empty log keeps of the memory that a burst made it take.
const IDLE_CAPACITY_BYTES: usize = 256 << 10;

/// A payload that stays in a rank's shared memory until the peer has acknowledged it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PieceRef {
    /// The job's serial number in this daemon.
    pub job: u64,
    /// Its rank's index among the node's ranks.
    pub local_rank: u32,
    pub piece: u32,
    pub length: u32,
}

impl PieceRef {
    #[inline]
    pub fn new(job: u64, local_rank: usize, piece: usize, length: usize) -> Self {
        Self { job, local_rank: local_rank as u32, piece: piece as u32, length: length as u32 }
    }
}

/// A run of bytes to write.
#[derive(Debug)]
pub enum WritePart<'a> {
    Bytes(&'a [u8]),
    /// A piece from this offset to its end.
    Piece(PieceRef, usize),
}

/// What follows the head of a frame.
pub enum FrameBody<'a> {
    /// Bytes that the link copies.
    Inline(Span<'a>),
    Piece(PieceRef),
}

impl FrameBody<'_> {
    pub const NONE: Self = FrameBody::Inline(Span::EMPTY);
}

/// A bulk frame that has no number yet.
struct BulkFrame {
    head: FrameHead,
    inline: Vec<u8>,
    piece_ref: Option<PieceRef>,
}

struct LogEntry {
    logged_bytes: u32,
    payload: Option<HeldPayload>,
}

/// A payload that lies outside the log.
enum HeldPayload {
    Piece(PieceRef),
    /// What a piece held before it was given back.
    Copy(Box<[u8]>),
}

impl LogEntry {
    #[inline]
    fn piece(&self) -> Option<PieceRef> {
        if let Some(HeldPayload::Piece(piece)) = self.payload { Some(piece) } else { None }
    }

    #[inline]
    fn wire_bytes(&self) -> usize {
        self.logged_bytes as usize
            + match &self.payload {
                None => 0,
                Some(HeldPayload::Piece(piece)) => piece.length as usize,
                Some(HeldPayload::Copy(bytes)) => bytes.len(),
            }
    }
}

/// How far the current connection has taken the log.
#[derive(Clone, Copy, Default)]
struct WriteCursor {
    entry: usize,
    /// Where that entry starts in the log.
    start: usize,
    /// How much of that entry is written.
    written: usize,
}

#[derive(Default)]
pub struct FrameQueue {
    /// Every numbered frame, without the payloads in pieces. The bytes before `acknowledged_bytes` are acknowledged.
    log: Vec<u8>,
    acknowledged_bytes: usize,
    entries: VecDeque<LogEntry>,
    /// The number of the oldest entry.
    first: u64,
    /// No frame below this number has its payload in a piece.
    copied_until: u64,
    copied_bytes: usize,
    cursor: WriteCursor,
    bulk: VecDeque<BulkFrame>,
}

impl FrameQueue {
    #[cfg(test)]
    pub fn starting_at(first: u64) -> Self {
        Self { first, ..Self::default() }
    }

    #[inline]
    pub fn first(&self) -> u64 {
        self.first
    }

    /// The number that the next frame gets.
    #[inline]
    pub fn next(&self) -> u64 {
        self.first + self.entries.len() as u64
    }

    /// How many frames are not yet acknowledged.
    #[inline]
    pub fn frames(&self) -> usize {
        self.entries.len() + self.bulk.len()
    }

    /// A number above that of every departure in the queue. `None` while one of them has no number yet.
    pub fn end_of_departures(&self) -> Option<u64> {
        let is_departure = |frame: &BulkFrame| frame.head.header.kind() == Some(Kind::Departed);
        (!self.bulk.iter().any(is_departure)).then(|| self.next())
    }

    /// The private memory that unacknowledged frames take.
    pub fn held_bytes(&self) -> usize {
        let bulk = self.bulk.iter().map(|frame| size_of::<BulkFrame>() + frame.inline.len());
        self.log.len() - self.acknowledged_bytes + self.copied_bytes + bulk.sum::<usize>()
    }

    #[inline]
    pub fn has_unwritten(&self) -> bool {
        self.cursor.entry < self.entries.len() || !self.bulk.is_empty()
    }

    /// Queues a frame. Later frames may overtake rendezvous data and departures, but a transfer's data stays in order.
    #[inline]
    pub fn push(&mut self, head: &FrameHead, payload: FrameBody<'_>) {
        let (inline, piece_ref) = match payload {
            FrameBody::Inline(span) => (span, None),
            FrameBody::Piece(piece_ref) => (Span::EMPTY, Some(piece_ref)),
        };
        let is_bulk = match head.header.kind() {
            Some(Kind::Data) => {
                piece_ref.is_some()
                    || self.bulk.iter().rev().any(|frame| frame.head.shares_transfer(head))
            }
            kind => kind == Some(Kind::Departed),
        };
        if is_bulk {
            let mut frame = BulkFrame { head: *head, inline: Vec::new(), piece_ref };
            inline.append_to(&mut frame.inline);
            self.bulk.push_back(frame);
        } else {
            self.number(head, inline.len(), piece_ref);
            inline.append_to(&mut self.log);
        }
    }

    /// Queues a frame that the caller knows to be neither rendezvous data nor a departure.
    #[inline(always)]
    pub fn push_ordinary(&mut self, head: FrameHead, payload: Span<'_>) {
        self.number(&head, payload.len(), None);
        payload.append_to(&mut self.log);
    }

    /// Queues a part of a message, which is numbered and kept as a frame is.
    pub(crate) fn push_part(&mut self, part: &[u8]) {
        let preamble = Preamble::new(PART, part.len(), self.next());
        self.log.extend_from_slice(bytemuck::bytes_of(&preamble));
        self.log.extend_from_slice(part);
        let logged_bytes = (PREAMBLE_BYTES + part.len()) as u32;
        self.entries.push_back(LogEntry { logged_bytes, payload: None });
    }

    /// Logs a frame up to its inline payload, which the caller appends.
    #[inline(always)]
    fn number(
        &mut self,
        head: &FrameHead,
        inline_bytes: usize,
        piece_ref: Option<PieceRef>,
    ) -> usize {
        let entry = LogEntry {
            logged_bytes: (PREAMBLE_BYTES + HEAD_BYTES + inline_bytes) as u32,
            payload: piece_ref.map(HeldPayload::Piece),
        };
        let wire_bytes = entry.wire_bytes();
        let preamble = Preamble::new(FRAME, wire_bytes - PREAMBLE_BYTES, self.next());
        self.log.extend_from_slice(bytemuck::bytes_of(&preamble));
        self.log.extend_from_slice(bytemuck::bytes_of(head));
        self.entries.push_back(entry);
        wire_bytes
    }

    /// Moves the next burst of bulk frames into the log, if the log is all written.
    #[inline]
    pub fn admit_bulk(&mut self) {
        if self.cursor.entry < self.entries.len() {
            return;
        }
        let mut admitted_bytes = 0;
        while admitted_bytes < BULK_BURST_BYTES
            && let Some(frame) = self.bulk.pop_front()
        {
            admitted_bytes += self.number(&frame.head, frame.inline.len(), frame.piece_ref);
            self.log.extend_from_slice(&frame.inline);
        }
    }

    /// Puts an acknowledgement on the first frame of which nothing is written, and says whether there was one.
    #[inline]
    pub fn piggyback(&mut self, received: u64, request_ack: bool) -> bool {
        let WriteCursor { entry, mut start, written } = self.cursor;
        if entry + usize::from(written > 0) >= self.entries.len() {
            return false;
        }
        if written > 0 {
            start += self.entries[entry].logged_bytes as usize;
        }
        self.edit_preamble(start, |preamble| {
            preamble.acknowledge(received, request_ack || preamble.flags & ACK_REQUESTED != 0)
        });
        true
    }

    fn edit_preamble(&mut self, start: usize, edit: impl FnOnce(&mut Preamble)) {
        let bytes = &mut self.log[start..start + PREAMBLE_BYTES];
        let mut preamble = bytemuck::pod_read_unaligned(bytes);
        edit(&mut preamble);
        bytes.copy_from_slice(bytemuck::bytes_of(&preamble));
    }

    /// Offers what is unwritten to `take`, in order, until it declines more.
    pub fn gather<'a>(&'a self, mut take: impl FnMut(WritePart<'a>) -> bool) {
        let WriteCursor { entry, start, mut written } = self.cursor;
        let (mut run, mut gathered_bytes) = (start..start, 0);
        for entry in self.entries.range(entry..) {
            let logged_bytes = entry.logged_bytes as usize;
            run.start += written.min(logged_bytes);
            run.end += logged_bytes;
            if let Some(payload) = &entry.payload {
                if !run.is_empty() && !take(WritePart::Bytes(&self.log[run.clone()])) {
                    return;
                }
                let offset = written.saturating_sub(logged_bytes);
                if !take(match payload {
                    HeldPayload::Piece(piece) => WritePart::Piece(*piece, offset),
                    HeldPayload::Copy(bytes) => WritePart::Bytes(&bytes[offset..]),
                }) {
                    return;
                }
                run.start = run.end;
            }
            written = 0;
            gathered_bytes += entry.wire_bytes();
            if gathered_bytes >= WRITE_BYTES {
                break;
            }
        }
        if !run.is_empty() {
            take(WritePart::Bytes(&self.log[run]));
        }
    }

    /// The socket has taken `bytes` of what was gathered.
    #[inline]
    pub fn wrote(&mut self, bytes: usize) {
        let cursor = &mut self.cursor;
        cursor.written += bytes;
        while let Some(entry) = self.entries.get(cursor.entry)
            && cursor.written >= entry.wire_bytes()
        {
            cursor.written -= entry.wire_bytes();
            cursor.start += entry.logged_bytes as usize;
            cursor.entry += 1;
        }
    }

    /// Replaces each piece that has been written with a copy, and gives those pieces. On a path with delay, far more is
    /// in flight than a pool holds. The copies take no more memory than the connection has taken unacknowledged.
    pub fn copy_written<'a>(&mut self, memory: impl Fn(PieceRef) -> Span<'a>) -> Vec<PieceRef> {
        let start = (self.copied_until.saturating_sub(self.first) as usize).min(self.cursor.entry);
        self.copied_until = self.first + self.cursor.entry as u64;
        let copy = |entry: &mut LogEntry| {
            let (piece, mut bytes) = (entry.piece()?, Vec::new());
            memory(piece).append_to(&mut bytes);
            self.copied_bytes += bytes.len();
            entry.payload = Some(HeldPayload::Copy(bytes.into()));
            Some(piece)
        };
        self.entries.range_mut(start..self.cursor.entry).filter_map(copy).collect()
    }

    /// Takes an acknowledgement from a preamble. A stale acknowledgement is ignored.
    #[inline]
    pub fn acknowledge(&mut self, low_half: u32, returned: &mut Vec<PieceRef>) -> LinkResult {
        match usize::try_from(low_half.wrapping_sub(self.first as u32) as i32) {
            Ok(0) | Err(_) => Ok(()),
            Ok(frames) if frames > self.cursor.entry => Err(LinkViolation::Acknowledgement),
            Ok(frames) => {
                self.discard(frames, returned);
                Ok(())
            }
        }
    }

    /// Starts a new connection at the first frame that the peer lacks, given how many it has.
    pub fn rewind(
        &mut self,
        peer_has: u64,
        received: u64,
        returned: &mut Vec<PieceRef>,
    ) -> LinkResult {
        if peer_has > self.next() {
            return Err(LinkViolation::Acknowledgement);
        }
        self.cursor = WriteCursor { entry: self.entries.len(), start: self.log.len(), written: 0 };
        self.discard(peer_has.saturating_sub(self.first) as usize, returned);
        self.cursor = WriteCursor { entry: 0, start: self.acknowledged_bytes, written: 0 };
        // Rewrite the acknowledgement in every kept frame, since the peer's numbering may have restarted.
        let mut start = self.acknowledged_bytes;
        for index in 0..self.entries.len() {
            self.edit_preamble(start, |preamble| preamble.acknowledge(received, false));
            start += self.entries[index].logged_bytes as usize;
        }
        Ok(())
    }

    fn discard(&mut self, frames: usize, returned: &mut Vec<PieceRef>) {
        for entry in self.entries.drain(..frames) {
            self.acknowledged_bytes += entry.logged_bytes as usize;
            match entry.payload {
                Some(HeldPayload::Copy(bytes)) => self.copied_bytes -= bytes.len(),
                _ => returned.extend(entry.piece()),
            }
        }
        self.first += frames as u64;
        self.cursor.entry -= frames;
        // Compacting only when half is acknowledged keeps the cost for each byte constant.
        if self.acknowledged_bytes >= self.log.len() / 2 {
            self.log.drain(..self.acknowledged_bytes);
            self.cursor.start -= self.acknowledged_bytes;
            self.acknowledged_bytes = 0;
        }
    }

    /// Gives back the memory of a burst that is over.
    #[inline]
    pub fn shrink(&mut self) {
        if self.frames() == 0 {
            self.log.shrink_to(IDLE_CAPACITY_BYTES);
            self.entries.shrink_to(IDLE_CAPACITY_BYTES / (PREAMBLE_BYTES + HEAD_BYTES));
        }
    }

    /// Every piece that is still out.
    #[inline]
    pub fn pieces(&self) -> impl Iterator<Item = PieceRef> {
        let numbered = self.entries.iter().filter_map(LogEntry::piece);
        numbered.chain(self.bulk.iter().filter_map(|frame| frame.piece_ref))
    }
}
