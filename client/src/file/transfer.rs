//! Reads and writes.

use bytemuck::Pod;
use rankwire_engine::{self as engine, At, Call, TransferOptions};

use crate::as_buffer::borrowed;
use crate::as_buffer::sealed::{Read, Write};
use crate::{File, Layout, RecvBuffer, Request, Result, SendBuffer, Status};

/// Defines the read, the write and their non-blocking forms for one way to name a place in the view.
macro_rules! transfers {
    (
        $buffers:ident: $read:ident, $write:ident, $iread:ident, $iwrite:ident($($offset:ident)?) => $at:expr,
        $place:literal
    ) => {
        #[doc = concat!("Reads ", $place)]
        #[track_caller]
        pub fn $read<T: Pod>(
            &self, buffer: borrowed!($buffers, &mut [T]), $($offset: u64)?
        ) -> Result<usize> {
            let (file, options) = self.access().at($at);
            let bytes = file.transfer(buffer.recv_buf()?, options, Call::here(stringify!($read)))?;
            Ok(bytes / self.access().item_bytes::<T>())
        }

        #[doc = concat!("Writes ", $place)]
        #[track_caller]
        pub fn $write<T: Pod>(&self, buffer: borrowed!($buffers, &[T]), $($offset: u64)?) -> Result<()> {
            let (file, options) = self.access().at($at);
            file.transfer(buffer.send_buf()?, options, Call::here(stringify!($write)))?;
            Ok(())
        }

        #[doc = concat!("Starts to read ", $place)]
        #[track_caller]
        pub fn $iread<B: RecvBuffer>(&self, buffer: B, $($offset: u64)?) -> Result<Request<(B, usize)>> {
            let (file, options) = self.access().at($at);
            let read = Request(file.iread(buffer, options, Call::here(stringify!($iread)))?);
            let item_bytes = self.access().item_bytes::<B::Item>();
            Ok(read.map(move |(buffer, status): (B, Status)| (buffer, status.bytes() / item_bytes)))
        }

        #[doc = concat!("Starts to write ", $place)]
        #[track_caller]
        pub fn $iwrite<B: SendBuffer>(&self, buffer: B, $($offset: u64)?) -> Result<Request<B>> {
            let (file, options) = self.access().at($at);
            Ok(Request(file.iwrite(buffer, options, Call::here(stringify!($iwrite)))?))
        }
    };
}

/// Every read and write, for a type with a method `access`.
macro_rules! all_transfers {
    ($buffers:ident) => {
        transfers! { $buffers:
            read_at, write_at, iread_at, iwrite_at(offset) => At::Offset(offset),
            "at element `offset` of the view."
        }

        transfers! { $buffers:
            read, write, iread, iwrite() => At::Own,
            "at this rank's own pointer, and moves it on."
        }

        transfers! { $buffers:
            read_shared, write_shared, iread_shared, iwrite_shared() => At::Shared,
            "at the shared pointer, and moves it on, in whatever order the ranks arrive."
        }

        transfers! { $buffers:
            read_at_all, write_at_all, iread_at_all, iwrite_at_all(offset) => At::OffsetAll(offset),
            "at element `offset` of the view, pooling the ranks' blocks into large accesses. Collective."
        }

        transfers! { $buffers:
            read_all, write_all, iread_all, iwrite_all() => At::OwnAll,
            "at this rank's own pointer, pooling the ranks' blocks into large accesses. Collective."
        }

        transfers! { $buffers:
            read_ordered, write_ordered, iread_ordered, iwrite_ordered() => At::Ordered,
            "at the shared pointer in rank order, and moves it past all the ranks' buffers. Collective."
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
    all_transfers!(slices);

    /// The reads and writes, for just the parts of the buffer that `layout` selects, so that the interior of an array
    /// needs no copy. A read then counts the items that the layout is made of, or bytes if those have several types.
    ///
    /// ```
    /// use rankwire::{File, Layout};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("row");
    /// # let world = rankwire::init()?;
    /// let interior = Layout::subarray(&[5], &[3], &[1], &Layout::of::<u8>())?;
    /// let file = File::create(&world, &path)?;
    /// file.with_layout(&interior).write_all(b"|abc|")?;
    ///
    /// let mut row = *b"[...]";
    /// file.with_layout(&interior).exact().read_at_all(&mut row, 0)?;
    /// assert_eq!(&row, b"[abc]");
    /// # Ok::<(), rankwire::Error>(())
    /// ```
    pub fn with_layout<'a>(&'a self, layout: &'a Layout) -> FileAccess<'a> {
        self.access().with_layout(layout)
    }

    /// The reads in a form that fails with [`UnexpectedEof`](std::io::ErrorKind::UnexpectedEof) unless it fills the
    /// buffer. A collective read then fails on every rank if the file is too short for any.
    ///
    /// As with any short read, the buffer has what was there, and a pointer has moved on.
    pub fn exact(&self) -> FileAccess<'_> {
        self.access().exact()
    }

    /// The reads and writes on any [`AsBuffer`](crate::AsBuffer), such as a view of an array's interior, which is not
    /// copied first. It needs the feature `ndarray`.
    #[cfg(feature = "ndarray")]
    pub fn with_arrays(&self) -> FileAccess<'_> {
        self.access()
    }

    fn access(&self) -> FileAccess<'_> {
        FileAccess { file: self, layout: None, is_exact: false }
    }
}

/// A file's reads and writes with options, from [`File::with_layout`] or [`File::exact`]. The blocking ones take any
/// [`AsBuffer`](crate::AsBuffer).
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct FileAccess<'a> {
    file: &'a File,
    layout: Option<&'a Layout>,
    is_exact: bool,
}

impl<'a> FileAccess<'a> {
    /// As [`File::with_layout`].
    pub fn with_layout(self, layout: &'a Layout) -> Self {
        Self { layout: Some(layout), ..self }
    }

    /// As [`File::exact`].
    pub fn exact(self) -> Self {
        Self { is_exact: true, ..self }
    }

    all_transfers!(any);

    fn access(&self) -> Self {
        *self
    }

    fn at(self, at: At) -> (&'a engine::File, TransferOptions<'a>) {
        let (layout, is_exact) = (self.layout.map(|layout| &layout.0), self.is_exact);
        (&self.file.inner, TransferOptions { at, layout, is_exact })
    }

    /// The size of the values that a read into a slice of `T` counts.
    fn item_bytes<T>(self) -> usize {
        self.layout.map_or(size_of::<T>().max(1), |layout| layout.0.item_bytes())
    }
}
