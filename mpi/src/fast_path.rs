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

/// The memory and the communicator. The engine declines a peer or a tag that is out of range.
#[inline(always)]
fn plain_arguments(
    Items(buffer, count, datatype): Items,
    comm: Handle<Communicator>,
) -> Option<(Region, Ref<Communicator>)> {
    if environment::phase() != InitPhase::Running {
        return None;
    }
    let len = datatype.find()?.plain_bytes(buffer, usize::try_from(count).ok()?)?;
    Some((Region::contiguous(buffer.pointer(), len), comm.find()?))
}

#[inline(always)]
pub fn send(items: Items, dest: i32, tag: i32, comm: Handle<Communicator>) -> Option<()> {
    let (region, comm) = plain_arguments(items, comm)?;
    comm.raw.get()?.try_send(&lend(region), usize::try_from(dest).ok()?, tag).map(drop)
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
    let (region, comm) = plain_arguments(items, comm)?;
    // Wildcards and `MPI_PROC_NULL` are negative in both ABIs.
    let source = usize::try_from(source)
        .ok()
        .or_else(|| (source == abi().any_source).then_some(ANY_SOURCE))?;
    let tag = if tag >= 0 { tag } else { (tag == abi().any_tag).then_some(ANY_TAG)? };
    // The slot comes first, since a receive that is posted cannot be taken back.
    let (request, vacancy) = (request.non_null()?, Vacancy::reserve().ok()?);
    let receive = comm.raw.get().and_then(|raw| raw.try_start_recv(lend(region), source, tag));
    let Some(receive) = receive else {
        vacancy.release();
        return None;
    };
    request
        .write(vacancy.fill(Request::new(receive, RequestKind::Receive, HandlerOwner::Comm(comm))))
        .ok()
}
