//! One rank's machinery, untyped. This crate is internal to Rankwire, and may change in any release.
//!
//! `rankwire` and `rankwire-mpi` are its two faces. Both get a [`Comm`] from [`init`], and pass memory as a [`SendBuf`]
//! or a [`RecvBuf`]. An operation comes in up to three forms, all of them safe:
//!
//! | form | memory | for example |
//! |---|---|---|
//! | blocking | borrowed during the call | [`Comm::send`], [`Comm::run_collective`], [`File::transfer`] |
//! | gives a [`Handle`] | borrowed for `'static`, as C promises | [`Comm::start_send`], [`Comm::start_collective`] |
//! | gives a [`Request`] | [`Owned`] by the request, or lent to a [`Scope`] | [`Comm::isend`], [`Comm::icollective`] |
//!
//! A call that may block takes a [`Call`], which names it in traces and in the report of a deadlock.

mod access;
mod buffer;
mod call;
mod collective;
mod comm;
mod contexts;
mod error;
mod file;
mod group;
mod growth;
mod p2p;
mod peers;
mod progress;
mod protocol;
mod request;
mod startup;
mod status;
mod topology;
mod trace;
mod transport;
mod window;

pub use access::{Action, LockKind, Resolver, Update, resolve_number};
pub use buffer::{
    Buffer, Kernel, Layout, Number, Operator, Owned, OwnedMut, RecvBuf, Reduction, Region, SendBuf,
    kernel,
};
pub use call::Call;
pub use collective::{Agreed, BlobFold, PendingAgreement, decode_error, encode_error};
pub use collective::{
    Algorithm, Blocks, Collective, MemoryLayouts, PendingGather, PersistentCollective, ROOT,
    construct,
};
pub use comm::Comm;
pub use error::{Error, ErrorKind, Result, out_of_memory, panic_text};
pub use file::{Access, At, Conversion, File, Seek, TransferOptions};
pub use group::{Comparison, Group};
pub use growth::{Family, PortName, SpawnedProgram};
pub use p2p::{Message, PartitionedRecv, PartitionedSend};
pub use progress::Statistics;
pub use protocol::history::{Ledger, audit};
pub use protocol::{Decision, Mode, Outcome, Purpose, Votes};
pub use rankwire_device::Settings;
pub use request::{
    CompletedList, Completer, Handle, Request, Scope, all_succeeded, wait_all, wait_any,
    wait_first, wait_some,
};
pub use startup::{Interface, LocalJob, init, init_beside_rust, leave_at_exit, size_and_node};
pub use status::{ANY_SOURCE, ANY_TAG, PROC_NULL, Status};
pub use topology::{Geometry, Halo, Tile, dims_create};
pub use transport::{Started, SteppedRank};
pub use window::{Part, SharedBytes, Target, Window, WindowMemory, WindowOptions};
#[cfg(fuzzing)]
pub use {
    buffer::fuzz_footprint,
    collective::{fuzz_alarm, fuzz_bundle},
};
