//! Sends and receives of small contiguous messages with valid arguments, which go straight to the engine's fast path.
//!
//! `None` means that nothing was done. The call then goes through `entry` and `p2p`, which raise any error.

use rankwire_engine::{ANY_SOURCE, ANY_TAG, Region};

use crate::abi::abi;
use crate::comm::Communicator;
use crate::datatype::{Items, lend};
use crate::environment::{self, InitPhase};
use crate::errhandler::HandlerOwner;
use crate::object::{Handle, HandlePtr, Ref};
use crate::request::storage::Vacancy;
use crate::request::{Request, RequestKind};

pub use self::{isend as irsend, send as rsend};

/// The length in bytes, and the communicator. The engine declines a peer or a tag that is out of range.
#[inline(always)]
fn plain_arguments(
    Items(buffer, count, datatype): Items,
    comm: Handle<Communicator>,
) -> Option<(usize, Ref<Communicator>)> {
    if environment::phase() != InitPhase::Running {
        return None;
    }
    let len = datatype.find()?.plain_bytes(buffer, usize::try_from(count).ok()?)?;
    Some((len, comm.find()?))
}

#[inline(always)]
pub fn send(items: Items, dest: i32, tag: i32, comm: Handle<Communicator>) -> Option<()> {
    let (dest, (len, comm)) = (usize::try_from(dest).ok()?, plain_arguments(items, comm)?);
    comm.raw.get()?.try_send(&lend(Region::contiguous(items.0.pointer(), len)), dest, tag).map(drop)
}

#[inline(always)]
pub fn isend(
    items: Items,
    dest: i32,
    tag: i32,
    comm: Handle<Communicator>,
    request: HandlePtr<Request>,
) -> Option<()> {
    request.non_null()?;
    send(items, dest, tag, comm)?;
    request.write(Request::done()).ok()
}

#[inline(always)]
pub fn irecv(
    items: Items,
    source: i32,
    tag: i32,
    comm: Handle<Communicator>,
    request: HandlePtr<Request>,
) -> Option<()> {
    // Wildcards and `MPI_PROC_NULL` are negative in both ABIs.
    let (source, tag) =
        if source | tag >= 0 { (source as usize, tag) } else { wildcards(source, tag)? };
    let (len, comm) = plain_arguments(items, comm)?;
    // The slot comes first, since a receive that is posted cannot be taken back.
    let (raw, request, vacancy) = (comm.raw.get()?, request.non_null()?, Vacancy::reserve().ok()?);
    let buffer = lend(Region::contiguous(items.0.pointer(), len));
    let Some(receive) = raw.try_start_recv(buffer, source, tag) else {
        vacancy.release();
        return None;
    };
    request
        .write(vacancy.fill(Request::new(receive, RequestKind::Receive, HandlerOwner::Comm(comm))))
        .ok()
}

#[cold]
fn wildcards(source: i32, tag: i32) -> Option<(usize, i32)> {
    let source = if source == abi().any_source { ANY_SOURCE } else { source.try_into().ok()? };
    Some((source, if tag == abi().any_tag { ANY_TAG } else { (tag >= 0).then_some(tag)? }))
}
