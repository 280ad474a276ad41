//! Carries the protocol's records through shared memory: into a neighbour's ring, or to and from the daemon.

mod copy_tuner;
mod daemon;
mod endpoint;
mod fast_path;
mod neighbour;
mod outlet;
mod stepped;
mod transports;

pub(crate) use endpoint::{Endpoint, RECORD_WORK, TURN_BYTES};
pub(crate) use fast_path::Expected;
pub use stepped::{Started, SteppedRank};
