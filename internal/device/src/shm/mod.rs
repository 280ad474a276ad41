//! Shared memory between the ranks of a node and their daemon.

mod accumulate_lock;
mod bell;
mod board;
mod inbox;
mod pair_pool;
mod pool;
mod ring;
mod segment;

// The loom model compiles the bell, the inbox and the ring with its own forms of these.
use std::sync::atomic::{AtomicU64, fence};

use rankwire_sys::memory::SharedMemory;
pub use rankwire_sys::memory::Span;
use rankwire_sys::{processor, sync};

pub use bell::{Bell, SleepTicket};
pub use board::{Board, BoardField};
pub use inbox::Inbox;
pub use pair_pool::PairPool;
pub use pool::{PieceHolders, Pool};
pub use ring::{RingReader, RingWriter, Skew};
pub use segment::Segment;
