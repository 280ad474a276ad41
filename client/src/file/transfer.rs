//! Reads and writes.

use bytemuck::Pod;
use rankwire_engine::{At, Call, RecvBuf, SendBuf};

use crate::{File, RecvBuffer, Request, Result, SendBuffer, Status};

/// Defines the read, the write and their non-blocking forms for one way to name a place in the view.
macro_rules! transfers {
    ($read:ident, $write:ident, $iread:ident, $iwrite:ident($($offset:ident)?) => $at:expr, $place:literal) => {
        #[doc = concat!("Reads ", $place)]
        #[track_caller]
        pub fn $read<T: Pod>(&self, buffer: &mut [T], $($offset: u64)?) -> Result<usize> {
            let bytes = self.inner.transfer(RecvBuf::of(buffer), $at, Call::here(stringify!($read)))?;
            Ok(bytes / size_of::<T>().max(1))
        }

        #[doc = concat!("Writes ", $place)]
        #[track_caller]
        pub fn $write<T: Pod>(&self, buffer: &[T], $($offset: u64)?) -> Result<()> {
            self.inner.transfer(SendBuf::of(buffer), $at, Call::here(stringify!($write)))?;
            Ok(())
        }

        #[doc = concat!("Starts to read ", $place)]
        #[track_caller]
        pub fn $iread<B: RecvBuffer>(&self, buffer: B, $($offset: u64)?) -> Result<Request<(B, usize)>> {
            let read = Request(self.inner.iread(buffer, $at, Call::here(stringify!($iread)))?);
            Ok(read.map(|(buffer, status): (B, Status)| (buffer, status.count::<B::Item>())))
        }

        #[doc = concat!("Starts to write ", $place)]
        #[track_caller]
        pub fn $iwrite<B: SendBuffer>(&self, buffer: B, $($offset: u64)?) -> Result<Request<B>> {
            Ok(Request(self.inner.iwrite(buffer, $at, Call::here(stringify!($iwrite)))?))
        }
    };
}

/// # Reading and writing
///
/// A read returns the number of values that it stored. That is less than the buffer holds only at the end
/// of the file, and the rest of the buffer is then left alone. A pointer moves on by the whole buffer.
///
/// A write stores the whole buffer or fails. It changes no byte of the file outside its blocks.
///
/// The non-blocking forms own their buffer and give it back, a read with its count. They advance on a thread of their
/// own, cannot be cancelled, and continue if the request is dropped. A pointer moves when the call starts; for the
/// ordered calls, once all ranks have started theirs.
impl File {
    transfers! {
        read_at, write_at, iread_at, iwrite_at(offset) => At::Offset(offset),
        "at element `offset` of the view."
    }

    transfers! {
        read, write, iread, iwrite() => At::Own,
        "at this rank's own pointer, and moves it on."
    }

    transfers! {
        read_shared, write_shared, iread_shared, iwrite_shared() => At::Shared,
        "at the shared pointer, and moves it on, in whatever order the ranks arrive."
    }

    transfers! {
        read_at_all, write_at_all, iread_at_all, iwrite_at_all(offset) => At::OffsetAll(offset),
        "at element `offset` of the view, pooling the ranks' blocks into large accesses. Collective."
    }

    transfers! {
        read_all, write_all, iread_all, iwrite_all() => At::OwnAll,
        "at this rank's own pointer, pooling the ranks' blocks into large accesses. Collective."
    }

    transfers! {
        read_ordered, write_ordered, iread_ordered, iwrite_ordered() => At::Ordered,
        "at the shared pointer in rank order, and moves it past all the ranks' buffers. Collective."
    }
}
