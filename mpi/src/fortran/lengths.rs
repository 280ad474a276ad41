//! The lengths of arrays that a call's communicator implies. A bad communicator gives 0, and is left
//! for the C function to refuse.

use crate::abi::STANDARD;
use crate::args::VoidPtr;
use crate::comm::{self, Communicator};
use crate::error::Result;
use crate::object::Handle;
use crate::topology::Neighborhood;

fn of(comm: Handle<Communicator>, len: impl Fn(&Communicator) -> Result<usize>) -> i32 {
    comm.get().and_then(|comm| len(&comm)).map_or(0, |len| len as i32)
}

pub fn peers(comm: Handle<Communicator>) -> i32 {
    of(comm, |comm| comm.raw().map(comm::peers))
}

/// With `MPI_IN_PLACE` the sending side's arrays are ignored, and may be of any length.
pub fn sent_blocks(comm: Handle<Communicator>, buffer: VoidPtr) -> i32 {
    if buffer.value() == STANDARD.in_place { 0 } else { peers(comm) }
}

pub fn indegree(comm: Handle<Communicator>) -> i32 {
    of(comm, |comm| Ok(Neighborhood::of(comm)?.sources.len()))
}

pub fn outdegree(comm: Handle<Communicator>) -> i32 {
    of(comm, |comm| Ok(Neighborhood::of(comm)?.destinations.len()))
}
