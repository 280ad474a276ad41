//! Messages from one rank to another. Arguments go buffer, peer, tag.

mod contiguous;
mod object;
mod partitioned;
mod probe;
mod request;
mod transfer;

pub use partitioned::{PartitionedRecv, PartitionedSend};
pub use probe::Message;
