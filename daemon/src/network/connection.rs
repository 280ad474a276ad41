//! Moves a link's bytes over one connection: whole batches in each call, and long payloads to and from their pieces.

use std::io;

use rankwire_device::Span;
use rankwire_link::stream::{LinkStream, MAX_SOURCES, SendSlice};
use rankwire_link::wire::{FrameHead, HEAD_BYTES, LinkViolation, PREAMBLE_BYTES};
use rankwire_link::{Decoded, Link, PieceRef, ReadBuffer, SecureError, Time, WritePart};
use uuid::Uuid;

use super::job::{Jobs, Payload};
use super::peer::{PeerKey, PeerNodes};

/// The size of the buffer that all connections of a daemon read into.
const READ_BUFFER_BYTES: usize = 128 << 10;
/// A read that does not know what comes is short, since a long payload in it would have to be copied once more.
const BLIND_READ_BYTES: usize = 16 << 10;
/// What a connection reads or writes before the ranks and the other connections have their turn.
const TURN_BYTES: usize = 1 << 20;

/// Scratch memory that all connections share.
pub struct ReadScratch {
    buffer: ReadBuffer,
    repaid: Vec<PieceRef>,
}

impl Default for ReadScratch {
    fn default() -> Self {
        Self { buffer: ReadBuffer::new(READ_BUFFER_BYTES), repaid: Vec::new() }
    }
}

/// A long payload of which only a part has come.
struct PartialPayload {
    head: FrameHead,
    length: usize,
    filled: usize,
    /// The pool piece that the payload is read into. If no piece was free, the payload collects in `spare`.
    reserved: Option<PieceRef>,
    spare: Vec<u8>,
}

impl PartialPayload {
    /// What is left of the piece. Empty if there is none, or its job is gone.
    fn vacancy<'a>(&self, jobs: &'a Jobs) -> Span<'a> {
        let piece = self.reserved.and_then(|piece_ref| jobs.reserved_memory(piece_ref));
        piece.map_or(Span::EMPTY, |piece| piece.slice(self.filled, self.length - self.filled))
    }

    /// Takes the missing bytes from the front of `input`.
    fn fill(&mut self, input: &mut &[u8], jobs: &Jobs) {
        let (bytes, rest) = input.split_at(input.len().min(self.length - self.filled));
        match self.vacancy(jobs) {
            _ if self.reserved.is_none() => self.spare.extend_from_slice(bytes),
            vacancy if vacancy.is_empty() => {}
            vacancy => vacancy.write(bytes),
        }
        self.filled += bytes.len();
        *input = rest;
    }
}

/// What a turn at reading or writing came to.
#[derive(Clone, Copy, Default)]
pub struct IoProgress {
    pub bytes: usize,
    /// The turn ended while there was more to read or write.
    pub unfinished: bool,
    /// More than a resume record came.
    pub heard: bool,
}

pub struct Connection {
    stream: Box<dyn LinkStream>,
    /// The start of a record whose end has not come.
    remainder: Vec<u8>,
    partial: Option<PartialPayload>,
    /// The stream has refused bytes, and has not been reported writable since.
    pub blocked: bool,
    /// The peer has closed its side, so a short read no longer means that the next would find nothing.
    pub closing: bool,
}

impl Connection {
    pub fn new(stream: Box<dyn LinkStream>) -> Box<Self> {
        let remainder = Vec::new();
        Box::new(Self { stream, remainder, partial: None, blocked: false, closing: false })
    }

    /// A payload that was cut short comes again in full on the next connection.
    pub fn close(self, jobs: &mut Jobs) {
        if let Some(piece_ref) = self.partial.and_then(|partial| partial.reserved)
            && let Some(job) = jobs.owner_mut(piece_ref)
        {
            job.abandon(piece_ref);
        }
    }

    pub fn write(&mut self, link: &mut Link, jobs: &Jobs, now: Time) -> io::Result<IoProgress> {
        let mut turn = IoProgress::default();
        let outcome = loop {
            turn.unfinished = link.prepare(now);
            if !turn.unfinished || turn.bytes >= TURN_BYTES {
                break self.stream.flush();
            }
            match self.send_gathered(link, jobs) {
                Ok(sent) => turn.bytes += sent,
                Err(error) => break Err(error),
            }
        };
        match outcome {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                (self.blocked, turn.unfinished) = (true, false)
            }
            other => other?,
        }
        Ok(turn)
    }

    /// Offers the link's unwritten bytes to the stream in one call.
    #[inline]
    fn send_gathered(&mut self, link: &mut Link, jobs: &Jobs) -> io::Result<usize> {
        let (mut sources, mut count) = ([SendSlice::Private(&[]); MAX_SOURCES], 0);
        link.gather(|part| {
            sources[count] = match part {
                WritePart::Bytes(bytes) => SendSlice::Private(bytes),
                WritePart::Piece(piece_ref, offset) => {
                    let piece = jobs.lent_memory(piece_ref);
                    SendSlice::Shared(piece.slice(offset, piece.len() - offset))
                }
            };
            count += 1;
            count < MAX_SOURCES
        });
        self.stream.send(&sources[..count]).inspect(|&sent| link.wrote(sent))
    }

    /// Reads what has come, and hands each frame to its job. The connection is out of its peer meanwhile.
    ///
    /// `turn` counts what came even if an error follows it.
    pub fn read(
        &mut self,
        key: PeerKey,
        peers: &mut PeerNodes,
        jobs: &mut Jobs,
        scratch: &mut ReadScratch,
        turn: &mut IoProgress,
    ) -> io::Result<()> {
        let mut blind_bytes = BLIND_READ_BYTES;
        while turn.bytes < TURN_BYTES {
            let vacancy =
                self.partial.as_ref().map_or(Span::EMPTY, |partial| partial.vacancy(jobs));
            let kept = self.remainder.len();
            // Behind a long payload, stop at the next one, so that it too goes straight to its piece.
            let end = if vacancy.is_empty() { blind_bytes } else { PREAMBLE_BYTES + HEAD_BYTES };
            let count = match self.stream.receive(vacancy, &mut scratch.buffer[kept..end]) {
                Ok(0) => return Err(SecureError::Closed.into()),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => return Ok(()),
                other => other?,
            };
            turn.bytes += count;
            let in_piece = count.min(vacancy.len());
            let is_drained = count < vacancy.len() + end - kept;
            blind_bytes = if vacancy.is_empty() { READ_BUFFER_BYTES } else { BLIND_READ_BYTES };
            if let Some(partial) = &mut self.partial {
                partial.filled += in_piece;
                turn.heard = true;
            }

            scratch.buffer[..kept].copy_from_slice(&self.remainder);
            let mut input = &scratch.buffer[..kept + count - in_piece];
            let outcome = self.take_records(&mut input, key, peers, jobs, &mut scratch.repaid);
            jobs.repay(scratch.repaid.drain(..));
            turn.heard |= outcome?;
            self.remainder.clear();
            self.remainder.extend_from_slice(input);
            if is_drained && !self.closing {
                return Ok(());
            }
        }
        turn.unfinished = true;
        Ok(())
    }

    /// Says whether there was more than a resume record.
    fn take_records(
        &mut self,
        input: &mut &[u8],
        key: PeerKey,
        peers: &mut PeerNodes,
        jobs: &mut Jobs,
        repaid: &mut Vec<PieceRef>,
    ) -> io::Result<bool> {
        let (mut heard, now) = (false, peers.now);
        loop {
            if let Some(partial) = &mut self.partial {
                partial.fill(input, jobs);
                let is_whole = |partial: &mut PartialPayload| partial.filled == partial.length;
                let Some(whole) = self.partial.take_if(is_whole) else { break };
                peers[key].link.frame_received(whole.length, now);
                hand_over(&whole, key, peers, jobs);
            }
            let decoded = peers[key].link.decode(input, now, repaid).map_err(io::Error::other)?;
            let Some(incoming) = decoded else { break };
            heard |= !matches!(incoming, Decoded::Resumed);
            match incoming {
                Decoded::Resumed => peers[key].resumed(),
                Decoded::Heartbeat => {}
                Decoded::Part(_) => return Err(io::Error::other(LinkViolation::Misplaced)),
                Decoded::Frame(mut head, payload) => {
                    if let Some(job) = jobs.addressee(&mut head) {
                        job.take_frame(&head, Payload::Bytes(payload), key, peers);
                    }
                }
                Decoded::Begun(mut head, length) => {
                    let job = jobs.addressee(&mut head);
                    let reserved = job.and_then(|job| job.reserve(&head, length, key, peers));
                    let spare = Vec::with_capacity(if reserved.is_some() { 0 } else { length });
                    self.partial =
                        Some(PartialPayload { head, length, filled: 0, reserved, spare });
                }
            }
        }
        Ok(heard)
    }
}

fn hand_over(whole: &PartialPayload, key: PeerKey, peers: &mut PeerNodes, jobs: &mut Jobs) {
    let (job, payload) = match whole.reserved {
        Some(piece_ref) => {
            (jobs.owner_mut(piece_ref), Payload::Piece(piece_ref.piece as u16, piece_ref.length))
        }
        None => (jobs.by_id(Uuid::from_bytes(whole.head.job)), Payload::Bytes(&whole.spare)),
    };
    if let Some(job) = job
        && !job.take_frame(&whole.head, payload, key, peers)
        && let Some(piece_ref) = whole.reserved
    {
        job.abandon(piece_ref);
    }
}
