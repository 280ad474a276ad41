//! Messages from one rank to another. Arguments go buffer, peer, tag.

mod contiguous;
mod probe;
mod request;
mod transfer;

pub use probe::Message;
