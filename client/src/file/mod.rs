//! Parallel files, after MPI-IO, on any POSIX file system that the ranks share.

mod options;
mod transfer;

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use bytemuck::Pod;
pub use options::OpenOptions;
use rankwire_engine::{self as engine, Call};
pub use transfer::FileAccess;

use crate::{Comm, Layout, Result};

/// A file that the ranks of a communicator have opened together.
///
/// Each rank sees the file through a *view* ([`set_view`](Self::set_view)), at first all its bytes.
/// Offsets and both file pointers count elements of that view.
///
/// Every rank must make the calls marked *collective*, in the same order. If such a call fails on one
/// rank, it fails on all, with the same error.
///
/// ```
/// use rankwire::{File, Layout};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("ranks");
/// rankwire::local(3, |world| {
///     let file = File::create(&world, &path)?;
///     let every_third = Layout::of::<u8>().resized(0, 3)?;
///     file.set_view::<u8>(world.rank() as u64, &every_third)?;
///     file.write_all(&[b'a' + world.rank() as u8; 2])?;
///     file.close()
/// })?;
/// assert_eq!(std::fs::read(&path)?, b"abcabc");
/// # Ok::<(), rankwire::Error>(())
/// ```
pub struct File {
    inner: engine::File,
    comm: Comm,
    options: OpenOptions,
}

impl File {
    /// Opens a file for reading. Collective.
    #[track_caller]
    pub fn open(comm: &Comm, path: impl AsRef<Path>) -> Result<Self> {
        OpenOptions::new().read(true).open(comm, path)
    }

    /// Opens a file for reading and writing, creating it or emptying it. Collective.
    #[track_caller]
    pub fn create(comm: &Comm, path: impl AsRef<Path>) -> Result<Self> {
        OpenOptions::new().read(true).write(true).create(true).truncate(true).open(comm, path)
    }

    /// Waits for unfinished transfers, and closes the file. Collective.
    ///
    /// It fails on every rank if any write to the file has failed on any rank. Dropping a file also
    /// closes it, but waits for no other rank and reports nothing. Neither does a [`sync`](Self::sync).
    #[track_caller]
    pub fn close(self) -> Result<()> {
        Ok(self.inner.close(Call::here("close"))?)
    }

    /// Removes a file. One rank calls this, not all.
    #[track_caller]
    pub fn delete(path: impl AsRef<Path>) -> Result<()> {
        Ok(engine::File::delete(path.as_ref())?)
    }

    /// The communicator that opened the file.
    pub fn comm(&self) -> &Comm {
        &self.comm
    }

    /// The options that it was opened with.
    pub fn options(&self) -> &OpenOptions {
        &self.options
    }

    /// The path that this rank gave.
    pub fn path(&self) -> &Path {
        self.inner.path()
    }

    /// The size in bytes, whatever the view.
    #[track_caller]
    pub fn size(&self) -> Result<u64> {
        Ok(self.inner.size()?)
    }

    /// Cuts the file to `bytes`, or extends it with zeros. No pointer moves. Collective.
    #[track_caller]
    pub fn set_size(&self, bytes: u64) -> Result<()> {
        Ok(self.inner.set_size(bytes, Call::here("set_size"))?)
    }

    /// Reserves disk space for the first `bytes`, and extends a shorter file to that size. Collective.
    #[track_caller]
    pub fn preallocate(&self, bytes: u64) -> Result<()> {
        Ok(self.inner.preallocate(bytes, Call::here("preallocate"))?)
    }

    /// Returns once what every rank has written is on the storage device. On NFS, a read-only file then shows what other
    /// nodes have synced. Collective.
    #[track_caller]
    pub fn sync(&self) -> Result<()> {
        Ok(self.inner.sync(Call::here("sync"))?)
    }

    /// The hints in force, defaults included.
    pub fn hints(&self) -> BTreeMap<String, String> {
        self.inner.hints()
    }

    /// Changes some hints; see [`OpenOptions::hint`]. Collective.
    #[track_caller]
    pub fn set_hints(
        &self,
        hints: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Result<()> {
        let hints: Vec<_> =
            hints.into_iter().map(|(key, value)| (key.into(), value.into())).collect();
        Ok(self.inner.set_hints(&hints, Call::here("set_hints"))?)
    }

    /// Makes this rank see only the blocks of `layout`, repeated without end from byte `displacement` on.
    /// Offsets then count in values of `T`, and both pointers return to zero. Collective.
    ///
    /// Each rank has its own displacement and layout, which may be empty, but `T` has one size on all.
    /// Blocks may come in any order, though only ascending ones are pooled with other ranks'.
    ///
    /// If `T`, the layout's items and a later call's buffer are of two different primitive types, that is
    /// [`ErrorKind::TypeMismatch`](crate::ErrorKind::TypeMismatch). `u8` and compound types match anything.
    #[track_caller]
    pub fn set_view<T: Pod>(&self, displacement: u64, layout: &Layout) -> Result<()> {
        let (element, call) = (engine::Layout::of::<T>(), Call::here("set_view"));
        Ok(self.inner.set_view(Some(displacement), &element, &layout.0, 0, false, call)?)
    }

    /// This rank's own pointer.
    pub fn position(&self) -> u64 {
        self.inner.position()
    }

    /// Moves this rank's own pointer, and returns where it now is.
    #[track_caller]
    pub fn seek(&self, to: Seek) -> Result<u64> {
        Ok(self.inner.seek(to.untyped())?)
    }

    /// The pointer that all ranks share.
    #[track_caller]
    pub fn shared_position(&self) -> Result<u64> {
        Ok(self.inner.shared_position()?)
    }

    /// Moves the shared pointer, and returns where it now is. Collective, with the same argument on all ranks.
    #[track_caller]
    pub fn seek_shared(&self, to: Seek) -> Result<u64> {
        Ok(self.inner.seek_shared(to.untyped(), Call::here("seek_shared"))?)
    }
}

impl fmt::Debug for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("File")
            .field("path", &self.path())
            .field("options", &self.options)
            .finish_non_exhaustive()
    }
}

/// Where to move a file pointer, in elements of the view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Seek {
    /// From the start of the view.
    Start(u64),
    /// From where the pointer is.
    Current(i64),
    /// From the first element of the view that begins past the file's last byte.
    End(i64),
}

impl Seek {
    fn untyped(self) -> engine::Seek {
        match self {
            Self::Start(offset) => engine::Seek::Start(offset),
            Self::Current(by) => engine::Seek::Current(by),
            Self::End(by) => engine::Seek::End(by),
        }
    }
}
