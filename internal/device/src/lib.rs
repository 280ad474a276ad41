//! What the daemon and the client share: headers, the eager and rendezvous protocols, and shared memory.
//!
//! This crate is internal to Rankwire, and may change in any release.

mod device;
pub mod growth;
mod header;
pub mod join;
pub mod limits;
mod peers;
mod placement;
mod reserved_contexts;
mod shape;
mod shm;
pub mod tasks;
mod worlds;

pub use device::{Credit, Device, FetchOrder, Lender, Reach};
pub use header::{
    Checked, Envelope, HEADER_BYTES, Handler, Header, Kind, Urgency, Violation, credit_cost,
};
pub use peers::PeerTable;
pub use placement::{Placement, ShapeError};
pub use reserved_contexts::{
    AGREEMENT_CONTEXT, CREATOR_SHIFT, MPI_WORLD_CONTEXT, PORT_CONTEXT, SESSION_CONTEXT,
    WINDOW_REPLY_CONTEXT, WINDOW_REQUEST_CONTEXT, is_served_on_arrival, is_window_context,
};
pub use shape::{DEFAULT_LENT_CONNECTIONS, Departure, JobShape, MAX_LENT_CONNECTIONS, Settings};
pub use shm::{
    Bell, Board, BoardField, Inbox, PairPool, PieceHolders, Pool, RingReader, RingWriter, Segment,
    Skew, SleepTicket, Span,
};
pub use worlds::{RankName, WorldNode, WorldOrigin};

/// Changes whenever a rank, a daemon and a launcher of different builds could misunderstand each other.
pub const PROTOCOL_VERSION: u32 = 10;
