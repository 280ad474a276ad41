//! A world's shared memory on one node: one sparse memfd, which cannot shrink.
//!
//! ```text
//! | bells | boards | counters | locks | rings rank to rank | pair pools | rings to and from the daemon | pools | stages | traces | windows ...
//! ```
//!
//! The participants are the node's ranks, by local index, and then the daemon. The file grows by a part for each
//! window, which only that window's ranks map.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use rankwire_sys::descriptor::CheckedFd;
use rankwire_sys::limits::check_file_size;
use rankwire_sys::memory::{create_growable_file, grow_file};

use super::accumulate_lock::{ACCUMULATE_LOCK_BYTES, AccumulateLock};
use super::bell::{BELL_BYTES, Bell};
use super::board::{BOARD_BYTES, Board};
use super::inbox::Inbox;
use super::pair_pool::PairPool;
use super::pool::{POOL_BYTES, Pool};
use super::ring::{RingReader, RingWriter};
use super::{SharedMemory, Span};
use crate::limits::{COUNTERS_PER_RANK, PAIR_PIECE_BYTES, STAGE_BYTES, TRACE_RING_BYTES};
use crate::{Handler, Header, JobShape, Placement, Violation};

/// The largest page size in use, so that every ring starts on a page.
const ALIGNMENT: usize = 64 << 10;
/// Polling this many idle rings costs less than one ring of the doorbell.
const WATCHED_RINGS: u32 = 8;
/// Keeps the words that guard the stages in cache lines of their own.
const STAGE_WORD_STRIDE: usize = 128;
const DAEMON_RING_BYTES: usize = 256 << 10;

#[derive(Clone, Copy)]
struct Offsets {
    ranks: usize,
    boards: usize,
    counters: usize,
    accumulate_locks: usize,
    /// The word that counts the bytes that have been reserved for windows.
    window_bytes: usize,
    rings: usize,
    pair_pools: usize,
    daemon_rings: usize,
    pools: usize,
    stage_words: usize,
    stages: usize,
    traces: usize,
}

/// A rank's rings take at most 2 MiB, unless that makes them too short to use. Even so they are no longer than they
/// need be, since they would push the buffers that they carry out of a core's cache.
fn ring_bytes(ranks: usize) -> usize {
    let neighbours = ranks.saturating_sub(1).max(1);
    let enough = ((512 << 10) / neighbours).clamp(64 << 10, 256 << 10);
    enough.min((2 << 20) / neighbours).next_multiple_of(4 << 10).max(16 << 10)
}

fn pairs(ranks: usize) -> usize {
    ranks * ranks.saturating_sub(1) / 2
}

/// No more than the pair's two rings.
fn pair_pool_bytes(ranks: usize) -> usize {
    ring_bytes(ranks) / PAIR_PIECE_BYTES * 2 * PAIR_PIECE_BYTES
}

impl Offsets {
    fn new(ranks: usize) -> Self {
        let boards = (ranks + 1) * BELL_BYTES;
        let counters = boards + ranks * BOARD_BYTES;
        let accumulate_locks = counters + ranks * COUNTERS_PER_RANK * 8;
        let window_bytes = accumulate_locks + ranks * ACCUMULATE_LOCK_BYTES;
        let rings = (window_bytes + 8).next_multiple_of(ALIGNMENT);
        let pair_pools = (rings + ranks * ranks * ring_bytes(ranks)).next_multiple_of(ALIGNMENT);
        let daemon_rings = pair_pools + pairs(ranks) * pair_pool_bytes(ranks);
        let pools = daemon_rings + ranks * 2 * DAEMON_RING_BYTES;
        let stage_words = pools + ranks * 2 * POOL_BYTES;
        let stages = (stage_words + ranks * 2 * STAGE_WORD_STRIDE).next_multiple_of(ALIGNMENT);
        let traces = stages + ranks * STAGE_BYTES;
        Self {
            ranks,
            boards,
            counters,
            accumulate_locks,
            window_bytes,
            rings,
            pair_pools,
            daemon_rings,
            pools,
            stage_words,
            stages,
            traces,
        }
    }

    fn end(&self) -> usize {
        self.traces + self.ranks * TRACE_RING_BYTES
    }
}

#[derive(Clone)]
pub struct Segment {
    fd: Arc<CheckedFd>,
    memory: SharedMemory,
    offsets: Offsets,
    placement: Arc<Placement>,
    node: u32,
    /// Whose process this is. Ranks that are threads cannot end on their own, and count as the daemon.
    participant: usize,
    daemon_bell: Arc<OnceLock<CheckedFd>>,
}

impl Segment {
    /// For a job's first world.
    pub fn create(shape: &JobShape, node: u32) -> io::Result<Self> {
        Self::for_world(Placement::new(shape.clone()).map_err(io::Error::other)?, node)
    }

    pub fn for_world(placement: Placement, node: u32) -> io::Result<Self> {
        let fd = create_growable_file(Offsets::new(placement.ranks_on(node).len()).end())?;
        Self::open(fd, placement, node)
    }

    pub fn open(fd: OwnedFd, placement: Placement, node: u32) -> io::Result<Self> {
        let offsets = Offsets::new(placement.ranks_on(node).len());
        let memory = SharedMemory::map_part(fd.as_fd(), 0, offsets.end())?;
        let (fd, placement) = (Arc::new(CheckedFd::new(fd)), Arc::new(placement));
        let participant = offsets.ranks;
        Ok(Self { fd, memory, offsets, placement, node, participant, daemon_bell: Arc::default() })
    }

    /// For a rank that has a process to itself, in whose name locks are then held.
    pub fn for_process_of(self, rank: u32) -> Self {
        Self { participant: self.placement.local_index(rank), ..self }
    }

    #[inline]
    pub(super) fn participant(&self) -> usize {
        self.participant
    }

    /// Gives the eventfd that wakes the daemon. A rank needs it; the daemon itself does not.
    pub fn set_daemon_bell(&self, eventfd: OwnedFd) {
        self.daemon_bell.get_or_init(|| CheckedFd::high(eventfd));
    }

    /// For a daemon.
    pub fn fd(&self) -> BorrowedFd<'_> {
        self.fd.unchecked().as_fd()
    }

    /// For a rank, whose program may have closed the descriptor.
    pub fn checked_fd(&self) -> io::Result<BorrowedFd<'_>> {
        self.fd.get().map(AsFd::as_fd)
    }

    pub fn placement(&self) -> &Arc<Placement> {
        &self.placement
    }

    pub fn node(&self) -> u32 {
        self.node
    }

    /// The world ranks of this node, by local index.
    #[inline]
    pub fn ranks(&self) -> &[u32] {
        self.placement.ranks_on(self.node)
    }

    /// The daemon's number as a participant.
    #[inline]
    pub fn daemon(&self) -> usize {
        self.offsets.ranks
    }

    pub fn bell(&self, participant: usize) -> Bell {
        assert!(participant <= self.daemon());
        let eventfd = (participant == self.daemon()).then(|| self.daemon_bell.clone());
        Bell::new(self.memory.window(participant * BELL_BYTES, BELL_BYTES), eventfd)
    }

    pub fn board(&self, local: usize) -> Board {
        let offset = self.offsets.boards + self.checked(local) * BOARD_BYTES;
        Board(self.memory.window(offset, BOARD_BYTES))
    }

    /// `None` if a rank has no counter with that index.
    pub fn counter(&self, local: usize, index: usize) -> Option<&AtomicU64> {
        let first = self.offsets.counters + self.checked(local) * COUNTERS_PER_RANK * 8;
        (index < COUNTERS_PER_RANK).then(|| self.memory.word(first + index * 8))
    }

    #[inline]
    pub fn accumulate_lock(&self, local: usize) -> AccumulateLock<'_> {
        let offset = self.offsets.accumulate_locks + self.checked(local) * ACCUMULATE_LOCK_BYTES;
        AccumulateLock { word: self.memory.half_word(offset), segment: self }
    }

    /// Adds `bytes` of zeros to the file, and gives their offset. No offset is given twice, so a late access to one
    /// window never reaches another.
    pub fn reserve_window(&self, bytes: usize) -> io::Result<u64> {
        let bytes = bytes.next_multiple_of(ALIGNMENT) as u64;
        let (reserved, first) =
            (self.memory.word(self.offsets.window_bytes), self.offsets.end() as u64);
        // A window that is refused must not use up the room that the limit leaves for smaller ones.
        check_file_size(
            reserved.load(Ordering::Relaxed).saturating_add(first).saturating_add(bytes),
        )?;
        let offset = reserved.fetch_add(bytes, Ordering::Relaxed).saturating_add(first);
        grow_file(self.checked_fd()?, offset.saturating_add(bytes)).map(|()| offset)
    }

    /// Serves a request for rank `local` whose handler needs only shared memory. Any other gives `None`.
    pub fn serve(&self, local: usize, request: &Header) -> Result<Option<u64>, Violation> {
        match request.handler()? {
            Handler::CounterAdd => {
                let counter = self.counter(local, request.context as usize);
                let counter = counter.ok_or(Violation("an unknown counter"))?;
                Ok(Some(counter.fetch_add(request.len, Ordering::SeqCst)))
            }
            Handler::CancelSend | Handler::Revoke => Ok(None),
        }
    }

    /// The writing end of a ring. Each may be taken once in the life of the job.
    pub fn writer(&self, from: usize, to: usize) -> RingWriter {
        RingWriter::new(self.ring(from, to), self.bell(to), from)
    }

    /// The reading ends of the rings to `participant`. They may be taken once in the life of the job.
    pub fn inbox(&self, participant: usize) -> Inbox {
        let writers = if participant == self.daemon() { self.daemon() } else { self.daemon() + 1 };
        let readers =
            (0..writers).map(|from| RingReader::new(self.ring(from, participant), self.bell(from)));
        Inbox::new(self.bell(participant), readers.collect(), WATCHED_RINGS)
    }

    /// Rank `local`'s view of the pieces that it shares with a neighbour. It may be taken once in the life of the job.
    pub fn pair_pool(&self, local: usize, neighbour: usize) -> PairPool {
        assert_ne!(local, neighbour);
        let index = pairs(self.checked(local.max(neighbour))) + local.min(neighbour);
        let bytes = pair_pool_bytes(self.offsets.ranks);
        let memory = self.memory.window(self.offsets.pair_pools + index * bytes, bytes);
        PairPool::new(memory, local < neighbour)
    }

    /// Pieces that the rank fills and the daemon gives back.
    pub fn send_pool(&self, local: usize) -> Pool {
        Pool::new(&self.memory, self.offsets.pools + self.checked(local) * 2 * POOL_BYTES)
    }

    /// Pieces that the daemon fills and the rank gives back.
    pub fn receive_pool(&self, local: usize) -> Pool {
        Pool::new(&self.memory, self.offsets.pools + (self.checked(local) * 2 + 1) * POOL_BYTES)
    }

    /// The memory of a rank's trace ring, if the job is traced.
    pub fn trace_words(&self, local: usize) -> Option<&[AtomicU64]> {
        let offset = self.offsets.traces + self.checked(local) * TRACE_RING_BYTES;
        self.placement.settings().trace.then(|| self.memory.words(offset, TRACE_RING_BYTES / 8))
    }

    /// Where a rank writes the data of a collective once, for all its neighbours to use.
    pub fn stage(&self, local: usize) -> Span<'_> {
        let offset = self.offsets.stages + self.checked(local) * STAGE_BYTES;
        self.memory.mark_initialised(offset, STAGE_BYTES);
        self.memory.span(offset, STAGE_BYTES)
    }

    /// The words that guard the stages: which collective holds this rank's, and whose this rank is touching.
    pub fn stage_words(&self, local: usize) -> (&AtomicU64, &AtomicU64) {
        let first = self.offsets.stage_words + self.checked(local) * 2 * STAGE_WORD_STRIDE;
        (self.memory.word(first), self.memory.word(first + STAGE_WORD_STRIDE))
    }

    fn ring(&self, from: usize, to: usize) -> SharedMemory {
        let Offsets { ranks, rings, daemon_rings, .. } = self.offsets;
        let daemon_ring = |index: usize| {
            self.memory.window(daemon_rings + index * DAEMON_RING_BYTES, DAEMON_RING_BYTES)
        };
        if to == self.daemon() {
            daemon_ring(self.checked(from) * 2)
        } else if from == self.daemon() {
            daemon_ring(self.checked(to) * 2 + 1)
        } else {
            let index = self.checked(to) * ranks + self.checked(from);
            self.memory.window(rings + index * ring_bytes(ranks), ring_bytes(ranks))
        }
    }

    #[inline]
    fn checked(&self, local: usize) -> usize {
        assert!(local < self.offsets.ranks, "a rank that is not on this node");
        local
    }
}
