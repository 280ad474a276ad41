//! Shared memory between the ranks of a node and their daemon.

mod bell;
mod board;
mod inbox;
mod memory;
mod pool;
mod processor;
mod ring;
mod segment;

pub use bell::{Bell, Nap};
pub use board::{Board, Gauge};
pub use inbox::Inbox;
pub use memory::Span;
pub use pool::{Loans, Pool};
pub use ring::{RingReader, RingWriter};
pub use segment::Segment;
