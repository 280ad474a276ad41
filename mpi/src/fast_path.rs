//! Sends and receives of small contiguous messages with valid arguments, which go straight to the engine's fast path.
//!
//! `None` means that nothing was done. The call then goes through `entry` and `p2p`, which raise any error.
//!
//! Predefined datatypes and communicators have code of their own, since a reference that may be counted costs a test
//! at each use, and must be kept in memory for unwinding to drop.

use rankwire_engine::{ANY_SOURCE, ANY_TAG, Region};
use rankwire_sys::processor::cold_path;

use crate::abi::abi;
use crate::args::VoidPtr;
use crate::comm::Communicator;
use crate::datatype::{Datatype, Items, lend, predefined};
use crate::environment::{self, InitPhase};
use crate::errhandler::HandlerOwner;
use crate::object::{Handle, HandlePtr, Object, Ref};
use crate::request::storage::Vacancy;
use crate::request::{Request, RequestKind};

pub use self::{isend as irsend, send as rsend};
pub use crate::window::fast_path::*;

/// The length in bytes. The engine declines a peer or a tag that is out of range.
#[inline(always)]
fn plain_bytes(Items(buffer, count, datatype): Items) -> Option<usize> {
    #[inline(never)]
    fn of_any(datatype: Handle<Datatype>, buffer: VoidPtr, count: usize) -> Option<usize> {
        datatype.find()?.plain_bytes(buffer, count)
    }
    if environment::phase() != InitPhase::Running {
        return None;
    }
    let count = usize::try_from(count).ok()?;
    match predefined::dense_size(datatype.value()) {
        size @ 1.. if buffer.is_address() && count <= i32::MAX as usize => {
            Some(count * size as usize)
        }
        _ => {
            cold_path();
            of_any(datatype, buffer, count)
        }
    }
}

#[inline(always)]
pub fn send(items: Items, dest: i32, tag: i32, comm: Handle<Communicator>) -> Option<()> {
    #[inline(always)]
    fn on(comm: &Communicator, base: *mut u8, len: usize, dest: usize, tag: i32) -> Option<()> {
        comm.raw.get()?.try_send(&lend(Region::contiguous(base, len)), dest, tag).map(drop)
    }
    #[inline(never)]
    fn on_counted(
        comm: Handle<Communicator>,
        base: *mut u8,
        len: usize,
        dest: usize,
        tag: i32,
    ) -> Option<()> {
        let comm = comm.find()?;
        on(&comm, base, len, dest, tag)
    }
    let (dest, len) = (usize::try_from(dest).ok()?, plain_bytes(items)?);
    match Communicator::predefined(comm.value()) {
        Some(comm) => on(comm, items.0.pointer(), len, dest, tag),
        None => on_counted(comm, items.0.pointer(), len, dest, tag),
    }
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
    let (base, len, request) = (items.0.pointer(), plain_bytes(items)?, request.non_null()?);
    let handle = match Communicator::predefined(comm.value()) {
        Some(comm) => post(Ref::Predefined(comm), base, len, source, tag),
        None => post_on_counted(comm, base, len, source, tag),
    };
    request.write(handle?).ok()
}

#[inline(always)]
fn post(
    comm: Ref<Communicator>,
    base: *mut u8,
    len: usize,
    source: usize,
    tag: i32,
) -> Option<Handle<Request>> {
    // The slot comes first, since a receive that is posted cannot be taken back.
    let (raw, vacancy) = (comm.raw.get()?, Vacancy::reserve().ok()?);
    let Some(receive) = raw.try_start_recv(lend(Region::contiguous(base, len)), source, tag) else {
        vacancy.release();
        return None;
    };
    Some(vacancy.fill(Request::new(receive, RequestKind::Receive, HandlerOwner::Comm(comm))))
}

#[inline(never)]
fn post_on_counted(
    comm: Handle<Communicator>,
    base: *mut u8,
    len: usize,
    source: usize,
    tag: i32,
) -> Option<Handle<Request>> {
    post(comm.find()?, base, len, source, tag)
}

#[cold]
fn wildcards(source: i32, tag: i32) -> Option<(usize, i32)> {
    let source = if source == abi().any_source { ANY_SOURCE } else { source.try_into().ok()? };
    Some((source, if tag == abi().any_tag { ANY_TAG } else { (tag >= 0).then_some(tag)? }))
}
