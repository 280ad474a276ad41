//! Sends and receives of small contiguous messages with valid arguments, which go straight to the engine's fast path.
//!
//! `None` means that nothing was done. The call then goes through `entry` and `p2p`, which raise any error.

use rankwire_engine::{Mode, Region};

use crate::comm::Communicator;
use crate::datatype::{Items, lend};
use crate::environment::{self, InitPhase};
use crate::errhandler::HandlerOwner;
use crate::object::{Handle, HandlePtr, Ref};
use crate::request::storage::Vacancy;
use crate::request::{Request, RequestKind};

/// The length in bytes, the peer and the communicator. Wildcards and `MPI_PROC_NULL` are negative in both ABIs, and so are left out.
#[inline(always)]
fn plain_arguments(
    Items(buffer, count, datatype): Items,
    (peer, tag): (i32, i32),
    comm: Handle<Communicator>,
) -> Option<(usize, usize, Ref<Communicator>)> {
    if environment::phase() != InitPhase::Running || tag < 0 {
        return None;
    }
    let (peer, count) = (usize::try_from(peer).ok()?, usize::try_from(count).ok()?);
    let len = datatype.find()?.plain_bytes(buffer, count)?;
    Some((len, peer, comm.find()?))
}

#[inline(always)]
pub fn send(items: Items, dest: i32, tag: i32, comm: Handle<Communicator>) -> Option<()> {
    let (len, dest, comm) = plain_arguments(items, (dest, tag), comm)?;
    let buffer = lend(Region::contiguous(items.0.pointer(), len));
    comm.raw.get()?.send_directly(&buffer, dest, tag, Mode::Standard).map(drop)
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
    let (len, source, comm) = plain_arguments(items, (source, tag), comm)?;
    // The slot comes first, since a receive that is posted cannot be taken back.
    let (request, vacancy) = (request.non_null()?, Vacancy::reserve().ok()?);
    let buffer = lend(Region::contiguous(items.0.pointer(), len));
    let receive = match comm.raw.get() {
        Some(raw) => raw.start_recv_directly(buffer, source, tag),
        None => None,
    };
    let Some(receive) = receive else {
        vacancy.release();
        return None;
    };
    request
        .write(vacancy.fill(Request::new(receive, RequestKind::Receive, HandlerOwner::Comm(comm))))
        .ok()
}
