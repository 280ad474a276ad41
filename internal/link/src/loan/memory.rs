//! The memory that a rank shares with its daemon for one loan.
//!
//! ```text
//! 0        8        16      24           32               64       128
//! | logged | oldest | taken | bytes sent | bytes received | window | log ...
//! ```
//!
//! A frame is sent once it is counted in `logged`, and received once it is counted in `taken`. The rank changes those
//! two words only by compare-and-swap, and the daemon seals them by setting their top bits. So each frame falls on one
//! side of the seal, and both processes agree on which.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use bytemuck::{Pod, Zeroable};
use rankwire_device::{Checked, Credit, Header, Span, Violation};
use rankwire_sys::memory::{SharedMemory, create_sealed_file};

use super::{HEAD_BYTES, RecordHead, WRAP};

const LOGGED: usize = 0;
/// The number of the oldest frame in the log, and below it that frame's offset.
const OLDEST: usize = 8;
const TAKEN: usize = 16;
const BYTES_SENT: usize = 24;
const BYTES_RECEIVED: usize = 32;
const WINDOW: usize = 64;
const LOG: usize = 128;
const SEALED: u64 = 1 << 63;

const FRAME_BITS: u32 = 22;
const ENVELOPE_BITS: u32 = 10;
const BYTE_BITS: u32 = 31;

fn low_bits(value: u64, bits: u32) -> u64 {
    value & ((1 << bits) - 1)
}

/// A count of frames, which wraps. A log holds fewer than half of its range, so any two in use can be compared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct FrameCount(u32);

impl FrameCount {
    #[inline]
    pub fn new(count: u64) -> Self {
        Self(low_bits(count, FRAME_BITS) as u32)
    }

    #[inline]
    pub fn get(self) -> u64 {
        self.0.into()
    }

    #[inline]
    pub fn plus(self, frames: usize) -> Self {
        Self::new(self.get() + frames as u64)
    }

    /// How far this count is ahead of `earlier`. `None` if it is behind.
    #[inline]
    pub fn since(self, earlier: Self) -> Option<usize> {
        let ahead = low_bits(self.get().wrapping_sub(earlier.get()), FRAME_BITS);
        (ahead < 1 << (FRAME_BITS - 1)).then_some(ahead as usize)
    }
}

/// The frames that a rank has taken from the connection, and the credit that they cost. They share one word, so that a
/// seal finds them in step. Each count wraps, and has room for more than a sender can hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Taken(u64);

impl Taken {
    #[inline]
    pub fn frames(self) -> FrameCount {
        FrameCount::new(self.0)
    }

    #[inline]
    fn credit(self) -> (u64, u64) {
        (self.0 >> (FRAME_BITS + ENVELOPE_BITS), self.0 >> FRAME_BITS)
    }

    #[inline]
    pub(super) fn with_frame(self, cost: Credit) -> Self {
        let (bytes, envelopes) = self.credit();
        let bytes = low_bits(bytes + cost.bytes, BYTE_BITS) << (FRAME_BITS + ENVELOPE_BITS);
        let envelopes = low_bits(envelopes + u64::from(cost.envelopes), ENVELOPE_BITS);
        Self(bytes | envelopes << FRAME_BITS | self.frames().plus(1).get())
    }

    #[inline]
    pub fn spent_since(self, earlier: Self) -> Credit {
        let (now, then) = (self.credit(), earlier.credit());
        Credit {
            bytes: low_bits(now.0.wrapping_sub(then.0), BYTE_BITS),
            envelopes: low_bits(now.1.wrapping_sub(then.1), ENVELOPE_BITS) as u32,
        }
    }
}

pub struct LoanMemory(SharedMemory);

/// The calls that the daemon makes. It trusts nothing that it reads.
impl LoanMemory {
    /// Gives the descriptor for the rank too.
    pub fn create(log_bytes: usize) -> io::Result<(Self, OwnedFd)> {
        let file = create_sealed_file(LOG + log_bytes)?;
        Ok((Self::open(file.as_fd(), log_bytes)?, file))
    }

    pub fn logged(&self) -> FrameCount {
        FrameCount::new(self.0.word(LOGGED).load(SeqCst))
    }

    pub fn taken(&self) -> Taken {
        Taken(self.0.word(TAKEN).load(SeqCst) & !SEALED)
    }

    /// The bytes that the rank has written to the connection, and read from it.
    pub fn bytes(&self) -> [u64; 2] {
        [BYTES_SENT, BYTES_RECEIVED].map(|word| self.0.word(word).load(Relaxed))
    }

    /// Tells the rank how much credit its peer is kept topped up to.
    pub fn set_window(&self, window: Credit) {
        self.0.word(WINDOW).store(window.bytes << 32 | u64::from(window.envelopes), Relaxed);
    }

    /// From now on the rank can neither log nor take a frame.
    pub fn seal(&self) {
        self.0.word(LOGGED).fetch_or(SEALED, SeqCst);
        self.0.word(TAKEN).fetch_or(SEALED, SeqCst);
    }

    /// After the seal, calls `each` with every frame that the peer may lack.
    pub fn replay(&self, mut each: impl FnMut(FrameCount, Header, Span<'_>)) -> Checked {
        let damaged = Violation("a damaged log of a lent connection");
        let oldest = self.0.word(OLDEST).load(SeqCst);
        let (first, mut offset) = (FrameCount::new(oldest >> 32), oldest as u32 as usize);
        let mut room = self.log_bytes();
        for number in (0..self.logged().since(first).ok_or(damaged)?).map(|it| first.plus(it)) {
            if self.head_at(offset).ok_or(damaged)?.flags == WRAP {
                offset = 0;
            }
            let head = self.head_at(offset).filter(|it| it.number == number && it.is_well_formed());
            let header = head.ok_or(damaged)?.header;
            let (start, length) = (offset + HEAD_BYTES, header.payload_len());
            offset = start + length;
            room = room.checked_sub(HEAD_BYTES + length).ok_or(damaged)?;
            if offset > self.log_bytes() {
                return Err(damaged);
            }
            each(number, header, self.log(start, length));
        }
        Ok(())
    }

    fn head_at(&self, offset: usize) -> Option<RecordHead> {
        (offset + HEAD_BYTES <= self.log_bytes()).then(|| {
            let mut head = RecordHead::zeroed();
            self.log(offset, HEAD_BYTES).read(bytemuck::bytes_of_mut(&mut head));
            head
        })
    }
}

/// The calls that the rank makes.
impl LoanMemory {
    pub fn open(file: BorrowedFd<'_>, log_bytes: usize) -> io::Result<Self> {
        SharedMemory::map(file, LOG + log_bytes).map(Self)
    }

    #[inline]
    pub fn is_sealed(&self) -> bool {
        self.0.word(LOGGED).load(SeqCst) & SEALED != 0
    }

    #[inline]
    pub fn log_bytes(&self) -> usize {
        self.0.size() - LOG
    }

    #[inline]
    pub(super) fn log(&self, offset: usize, len: usize) -> Span<'_> {
        self.0.span(LOG + offset, len)
    }

    /// Memcheck would object to sending a struct's padding.
    #[inline]
    pub(super) fn mark_initialised(&self, offset: usize, len: usize) {
        self.0.mark_initialised(LOG + offset, len);
    }

    /// The rank must find the memory unsealed after this, before it overwrites what it has freed. The daemon seals
    /// first and reads this word second, so it then never reads a record that is being overwritten.
    #[inline]
    pub(super) fn set_oldest(&self, number: FrameCount, offset: usize) {
        self.0.word(OLDEST).store(number.get() << 32 | offset as u64, SeqCst);
    }

    /// Counts the frame with this number as sent, unless the memory is sealed.
    #[inline]
    pub(super) fn commit_logged(&self, number: FrameCount) -> bool {
        let (before, after) = (number.get(), number.plus(1).get());
        self.0.word(LOGGED).compare_exchange(before, after, SeqCst, Relaxed).is_ok()
    }

    #[inline]
    pub(super) fn commit_taken(&self, before: Taken, after: Taken) -> bool {
        self.0.word(TAKEN).compare_exchange(before.0, after.0, SeqCst, Relaxed).is_ok()
    }

    #[inline]
    pub(super) fn add_sent(&self, bytes: usize) {
        self.add(BYTES_SENT, bytes);
    }

    #[inline]
    pub(super) fn add_received(&self, bytes: usize) {
        self.add(BYTES_RECEIVED, bytes);
    }

    #[inline]
    fn add(&self, offset: usize, bytes: usize) {
        let word = self.0.word(offset);
        word.store(word.load(Relaxed).wrapping_add(bytes as u64), Relaxed);
    }

    #[inline]
    pub(super) fn window(&self) -> Credit {
        let word = self.0.word(WINDOW).load(Relaxed);
        Credit { bytes: word >> 32, envelopes: word as u32 }
    }
}
