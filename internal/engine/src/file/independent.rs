//! A transfer that one rank makes by itself.
//!
//! Small blocks that lie close together are read as one piece and picked apart in memory. They are never
//! written that way: writing back the holes would undo what another process puts there meanwhile.

use std::ops::Range;

use rankwire_sys::limits::AddressShortage;

use super::shared::FileTransfer;
use super::{Direction, Disk, Hints};
use crate::buffer::Footprint;
use crate::{Error, ErrorKind, Result};

/// Reading this many unwanted bytes costs about as much as one more system call.
const BYTES_PER_CALL: usize = 4096;
/// On Zen 3 the kernel's copy into a file is slow from some unaligned addresses, which costs a collective write a third.
const BUFFER_ALIGNMENT: usize = 4096;

/// Memory for bytes on their way, which is never read before it is written.
pub(super) struct BounceBuffer(Vec<u8>);

impl BounceBuffer {
    pub fn new(bytes: usize) -> Result<Self> {
        let mut buffer = Vec::new();
        buffer.try_reserve_exact(bytes.saturating_add(BUFFER_ALIGNMENT)).map_err(|_| {
            let limit = AddressShortage::clause(bytes as u64);
            let message = format!("no memory for a file buffer of {bytes} bytes{limit}");
            Error::new(ErrorKind::LimitExceeded, message)
        })?;
        Ok(Self(buffer))
    }

    pub fn start(&mut self) -> *mut u8 {
        self.0.as_mut_ptr().map_addr(|address| address.next_multiple_of(BUFFER_ALIGNMENT))
    }
}

/// Whether `blocks` blocks spread over `span` are better read as one.
pub(super) fn is_dense(blocks: usize, span: &Range<isize>) -> bool {
    blocks > 1 && span.len() / blocks <= BYTES_PER_CALL
}

/// Moves the footprint's bytes to or from the start of the transfer's memory, and returns how many moved.
///
/// # Safety
/// The memory must be valid for the direction, and at least as large as the footprint.
pub(super) unsafe fn transfer(
    disk: &Disk,
    transfer: &FileTransfer,
    footprint: &Footprint,
) -> Result<usize> {
    if footprint.size() == 0 {
        return Ok(0);
    }
    // SAFETY: the caller vouches for the memory.
    let move_all = || unsafe { move_bytes(disk, transfer, footprint) };
    disk.access(footprint.span(), transfer.direction, transfer.atomic, move_all)
}

/// As [`transfer`], of a footprint that is not empty, for a caller that is inside [`Disk::access`].
///
/// # Safety
/// As for [`transfer`].
pub(super) unsafe fn move_bytes(
    disk: &Disk,
    transfer: &FileTransfer,
    footprint: &Footprint,
) -> Result<usize> {
    let size = footprint.size();
    if transfer.direction == Direction::Write && footprint.as_run().is_some() {
        disk.reserve(footprint.span());
    }
    let limit = transfer.hints.bounce_bytes();
    let move_packed = |packed: Range<usize>, memory: *mut u8| match transfer.direction {
        // SAFETY: both callers below pass memory that is valid for `packed.len()` bytes.
        Direction::Read => unsafe { read(disk, footprint, packed, memory, transfer.hints) },
        // SAFETY: as above, and the runs divide the packed bytes among them.
        Direction::Write => for_each_run(footprint, packed, |offset, done, len| unsafe {
            disk.write(offset, memory.add(done), len).map(|()| len)
        }),
    };
    if let Some(memory) = transfer.memory.as_contiguous() {
        return move_packed(0..size, memory);
    }
    let mut bounce = BounceBuffer::new(limit.min(size))?;
    for at in (0..size).step_by(limit) {
        let len = limit.min(size - at);
        if transfer.direction == Direction::Write {
            // SAFETY: the caller vouches for the memory, and the bounce buffer holds `len` bytes.
            unsafe { transfer.memory.read(at, bounce.start(), len) };
        }
        let moved = move_packed(at..at + len, bounce.start())?;
        if transfer.direction == Direction::Read {
            // SAFETY: the caller vouches for the memory, and `moved` bytes have just been staged.
            unsafe { transfer.memory.write(at, bounce.start(), moved) };
        }
        if moved < len {
            return Ok(at + moved);
        }
    }
    Ok(size)
}

/// Reads up to the first byte that the file lacks, and leaves the rest of `dst` alone.
///
/// # Safety
/// `dst` must be writable for `packed.len()` bytes.
unsafe fn read(
    disk: &Disk,
    footprint: &Footprint,
    packed: Range<usize>,
    dst: *mut u8,
    hints: Hints,
) -> Result<usize> {
    let (limit, sieving) = (hints.bounce_bytes(), hints.read_sieving);
    let one_by_one = |part: Range<usize>| {
        let dst = dst.wrapping_add(part.start - packed.start);
        // SAFETY: the runs divide `part` among them, which lies within `packed`.
        for_each_run(footprint, part, |offset, done, len| unsafe {
            disk.read(offset, dst.add(done), len)
        })
    };
    let are_small = footprint.size() / footprint.block_count() <= BYTES_PER_CALL;
    if !footprint.is_ascending() || !sieving.decide(are_small) {
        return one_by_one(packed.clone());
    }
    let mut buffer = BounceBuffer::new(limit.min(footprint.span().len()))?;
    let mut at = packed.start;
    while at < packed.end {
        let reach = footprint.displacement_of(at).saturating_add_unsigned(limit);
        let end = footprint.bytes_below(reach).min(packed.end);
        let part = footprint.clip(at..end);
        let span = part.span();
        at += if sieving.decide(is_dense(part.block_count(), &span)) {
            // SAFETY: the span is no longer than the buffer. The bytes gathered are those that were
            // read, and go to their place within `packed`.
            unsafe {
                let read = disk.read(span.start, buffer.start(), span.len())?;
                let present = part.bytes_below(span.start + read as isize);
                part.gather(0..present, buffer.start(), span.start, dst.add(at - packed.start));
                present
            }
        } else {
            one_by_one(at..end)?
        };
        if at < end {
            break;
        }
    }
    Ok(at - packed.start)
}

/// Calls `each(offset in the file, bytes before, len)` for every stretch of touching blocks, until one
/// fails or moves fewer bytes than it should. Returns the number moved.
pub(super) fn for_each_run(
    footprint: &Footprint,
    packed: Range<usize>,
    mut each: impl FnMut(isize, usize, usize) -> Result<usize>,
) -> Result<usize> {
    let (mut run, mut done) = (0..0, 0);
    let mut stopped: Option<Result<()>> = None;
    let mut flush = |run: Range<isize>| {
        if stopped.is_none() && !run.is_empty() {
            match each(run.start, done, run.len()) {
                Ok(moved) => {
                    (done, stopped) = (done + moved, (moved < run.len()).then_some(Ok(())))
                }
                Err(error) => stopped = Some(Err(error)),
            }
        }
    };
    footprint.for_each_block(packed, |offset, len| {
        if offset != run.end {
            flush(std::mem::replace(&mut run, offset..offset));
        }
        run.end += len as isize;
    });
    flush(run);
    stopped.transpose().map(|_| done)
}

#[cfg(test)]
mod tests {
    use super::{BUFFER_ALIGNMENT, BounceBuffer};

    #[test]
    fn a_bounce_buffer_is_aligned_and_holds_its_bytes() {
        for bytes in [0, 1, 4096, 100_000, 4 << 20] {
            let mut buffer = BounceBuffer::new(bytes).unwrap();
            let start = buffer.start().addr();
            assert_eq!(start % BUFFER_ALIGNMENT, 0);
            assert!(start + bytes <= buffer.0.as_ptr().addr() + buffer.0.capacity());
        }
        assert!(BounceBuffer::new(usize::MAX).is_err());
    }
}
