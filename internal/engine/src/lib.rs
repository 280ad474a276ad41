//! One rank's machinery. This crate is internal to Rankwire, and may change in any release.

mod buffer;
mod call;
mod codec;
mod collective;
mod comm;
mod error;
mod file;
mod group;
mod insight;
mod matcher;
pub mod op;
mod p2p;
mod progress;
mod protocol;
#[doc(hidden)]
pub mod raw;
mod request;
mod startup;
mod status;
mod topology;

pub use buffer::Layout;
pub use collective::MultiGather;
pub use comm::Comm;
pub use error::{Error, ErrorKind, Result};
pub use file::{File, OpenOptions, Seek};
pub use group::{Comparison, Group};
pub use p2p::Message;
pub use request::{
    Pending, RecvBuffer, Request, RequestSet, Scope, SendBuffer, Waited, testall, testany,
    testsome, waitall, waitany, waitsome,
};
pub use startup::{LocalJob, init, local};
pub use status::{ANY_SOURCE, ANY_TAG, PROC_NULL, Status};
pub use topology::{Grid, dims_create};
