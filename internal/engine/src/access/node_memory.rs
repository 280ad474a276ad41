//! The memory that a window's ranks on one node share. It is a part of the job's memory file, so it needs no
//! descriptor and no name, and cannot outlive the job.

use std::sync::atomic::Ordering::SeqCst;

use rankwire_device::Segment;
use rankwire_sys::memory::{SharedMemory, discard_part, machine_bytes};
use rankwire_sys::process::fork_generation;

use crate::error::{Error, ErrorKind, Result};

/// Memory up to this size is faulted in as it is mapped. One fault takes as long as a hundred accesses to a counter.
const POPULATED_BYTES: usize = 128 << 10;

pub(crate) struct NodeMemory {
    segment: Segment,
    offset: u64,
    /// Its first word counts the ranks that have it mapped.
    pub mapping: SharedMemory,
    fork_generation: u32,
}

impl NodeMemory {
    /// The bytes at the start that are not the caller's to use.
    pub const HEADER_BYTES: usize = 128;

    /// One of the ranks calls this, and tells the others the offset that it gives.
    pub fn reserve(segment: &Segment, bytes: usize) -> Result<u64> {
        // The pages are allocated only as they are touched, and by then the kernel could only kill a rank.
        if bytes as u64 > machine_bytes() {
            return Err(refusal(bytes, format_args!("the node has only {}", machine_bytes())));
        }
        segment.reserve_window(bytes).map_err(|error| refusal(bytes, error))
    }

    pub fn map(segment: &Segment, offset: u64, bytes: usize) -> Result<Self> {
        let mapping =
            (segment.checked_fd().and_then(|fd| SharedMemory::map_part(fd, offset, bytes)))
                .map_err(|error| refusal(bytes, error))?;
        if bytes <= POPULATED_BYTES {
            mapping.populate();
        }
        mapping.word(0).fetch_add(1, SeqCst);
        Ok(Self { segment: segment.clone(), offset, mapping, fork_generation: fork_generation() })
    }
}

impl Drop for NodeMemory {
    fn drop(&mut self) {
        // The last page is given back only if the range covers all of it.
        let bytes = self.mapping.size().next_multiple_of(rankwire_sys::memory::page_size());
        if fork_generation() == self.fork_generation
            && self.mapping.word(0).fetch_sub(1, SeqCst) == 1
            && let Err(error) =
                self.segment.checked_fd().and_then(|fd| discard_part(fd, self.offset, bytes))
        {
            log::warn!("cannot give back the memory of a window: {error}");
        }
    }
}

fn refusal(bytes: usize, cause: impl std::fmt::Display) -> Error {
    let message = format!("cannot allocate {bytes} bytes of shared memory: {cause}");
    Error::new(ErrorKind::LimitExceeded, message)
}
