//! The buffers that programs attach for `MPI_Bsend`.
//!
//! The engine copies a buffered message into memory of its own, so an attached buffer is never
//! written: its size only limits each message. For the same reason, there is nothing to flush.

use parking_lot::Mutex;

use crate::abi::abi;
use crate::args::{self, Counts, VoidPtr};
use crate::comm::Communicator;
use crate::error::{Result, ensure, error};
use crate::object::{Handle, HandlePtr};
use crate::request::Request;

/// An address and a size.
pub type Attached = Mutex<Option<(VoidPtr, usize)>>;

static PROCESS_BUFFER: Attached = Mutex::new(None);

/// Checks that a buffered message of `len` bytes has room.
pub fn check_room(comm: &Communicator, len: usize) -> Result {
    let attached = comm.buffer.lock().or_else(|| *PROCESS_BUFFER.lock());
    let (address, size) = attached.ok_or_else(|| error!(Buffer, "no buffer is attached"))?;
    let fits = len <= size || address.value() == abi().buffer_automatic;
    ensure!(fits, Buffer, "a message of {len} bytes does not fit the attached buffer of {size}");
    Ok(())
}

pub fn attach(comm: Option<Handle<Communicator>>, address: VoidPtr, size: i64) -> Result {
    let comm = comm.map(Handle::get).transpose()?;
    let automatic = address.value() == abi().buffer_automatic;
    let size = if automatic { 0 } else { args::natural("size", size)? };
    let mut attached = comm.as_ref().map_or(&PROCESS_BUFFER, |comm| &comm.buffer).lock();
    ensure!(attached.is_none(), Buffer, "a buffer is already attached");
    *attached = Some((address, size));
    Ok(())
}

pub fn detach(comm: Option<Handle<Communicator>>, address: VoidPtr, size: Counts) -> Result {
    let comm = comm.map(Handle::get).transpose()?;
    let attached = comm.as_ref().map_or(&PROCESS_BUFFER, |comm| &comm.buffer).lock().take();
    let (buffer, len) = attached.unwrap_or((VoidPtr::NULL, 0));
    address.pointee().set(buffer)?;
    size.set_or_undefined(Some(len))
}

pub fn flush(comm: Option<Handle<Communicator>>, request: Option<HandlePtr<Request>>) -> Result {
    comm.map(Handle::get).transpose()?;
    request.map_or(Ok(()), |request| request.write(Request::done()))
}
