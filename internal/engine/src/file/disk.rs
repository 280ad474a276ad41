//! The system calls on one rank's descriptor. Every error names the path.

use std::ops::Range;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{fmt, fs, io};

use parking_lot::{Mutex, MutexGuard};
use rankwire_sys::descriptor::CheckedFd;
use rankwire_sys::file::{self as sys, FileSystem, LockKind};
use rankwire_sys::limits::{check_file_size, file_limit};
use serde::{Deserialize, Serialize};

use super::Access;
use super::nfs::{self, CacheControl};
use crate::{Error, ErrorKind, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    Read,
    Write,
}

/// Below this size, reserving space before a write costs more than it saves.
const RESERVE_FROM_BYTES: usize = 1 << 20;
/// How many zeros are written at a time where only writing reserves space.
const ZEROS_BYTES: u64 = 1 << 20;

/// What ranks compare to see that they have opened the same file.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Identity {
    /// False on the node that serves the file, if it has the file on a disk of its own.
    pub is_on_nfs: bool,
    pub inode: u64,
}

pub(super) struct Disk {
    file: CheckedFd<fs::File>,
    pub path: PathBuf,
    pub identity: Identity,
    is_regular: bool,
    is_ext4: bool,
    is_writable: bool,
    /// The limit on its size when the latest write began. Asking for it takes a system call, and a write may have many runs.
    size_limit: AtomicU64,
    /// The first failure that may have lost data, which `close` reports again.
    lost_write: OnceLock<Error>,
    /// Threads share the descriptor, and so its locks: only the holder of this may take or release one.
    control: Mutex<CacheControl>,
}

/// A thread's turn with the descriptor, and the bytes that it has locked, if any.
pub(super) struct RangeLock<'a> {
    disk: &'a Disk,
    span: Option<Range<isize>>,
    control: MutexGuard<'a, CacheControl>,
}

pub(super) fn failure(action: &str, path: &Path, error: &io::Error) -> Error {
    let advice = match error.kind() {
        io::ErrorKind::StaleNetworkFileHandle => "; another node has deleted or replaced the file",
        _ => "",
    };
    let message = format!("cannot {action} {}: {error}{advice}", path.display());
    Error::new(ErrorKind::Io(error.kind()), message)
}

impl Disk {
    /// `options` say only whether to create or empty the file.
    pub fn open(path: &Path, access: Access, options: &mut fs::OpenOptions) -> Result<Self> {
        let mut attempt = || -> io::Result<Self> {
            let file = sys::open_seekable(path, options.read(access.read).write(access.write))?;
            let metadata = file.metadata()?;
            let system = FileSystem::of(&file)?;
            let is_on_nfs = system == FileSystem::Nfs && metadata.is_file();
            Ok(Self {
                file: CheckedFd::by_position(file),
                path: path.to_owned(),
                identity: Identity { is_on_nfs, inode: metadata.ino() },
                is_regular: metadata.is_file(),
                is_ext4: system == FileSystem::Ext4,
                is_writable: access.write,
                size_limit: AtomicU64::new(u64::MAX),
                lost_write: OnceLock::new(),
                control: Mutex::default(),
            })
        };
        let disk = attempt().map_err(|error| failure("open", path, &error))?;
        disk.refresh().map(|()| disk)
    }

    /// Makes later reads see what other nodes have synced.
    pub fn refresh(&self) -> Result<()> {
        if !self.identity.is_on_nfs {
            return Ok(());
        }
        if !self.is_writable {
            self.control
                .lock()
                .refresh(self.file()?)
                .map_err(|error| self.failed("read", error))?;
        }
        self.size().map(drop)
    }

    pub fn error(&self, kind: ErrorKind, cause: impl fmt::Display) -> Error {
        Error::new(kind, format!("{}: {cause}", self.path.display()))
    }

    pub fn size(&self) -> Result<u64> {
        self.find_size(self.identity.is_on_nfs)
    }

    /// Where reads end, unless this is a device, whose size says nothing.
    pub fn end(&self) -> Result<Option<isize>> {
        let size = || self.find_size(self.identity.is_on_nfs && self.is_writable);
        self.is_regular.then(|| size().map(|size| size as isize)).transpose()
    }

    fn find_size(&self, asks_server: bool) -> Result<u64> {
        let size = match asks_server {
            true => sys::size_on_server(self.file()?),
            false => self.file()?.metadata().map(|metadata| metadata.len()),
        };
        size.map_err(|error| self.failed("find the size of", error))
    }

    pub fn set_size(&self, bytes: u64) -> Result<()> {
        // An NFS client does nothing if it believes that the file has this size already.
        self.refresh()?;
        self.check_growth("resize", bytes)?;
        self.file()?.set_len(bytes).map_err(|error| self.failed("resize", error))
    }

    pub fn preallocate(&self, bytes: u64) -> Result<()> {
        if bytes == 0 {
            return Ok(());
        }
        self.check_growth("preallocate", bytes)?;
        let allocate =
            if self.identity.is_on_nfs { sys::preallocate_natively } else { sys::preallocate };
        match allocate(self.file()?, bytes) {
            // Before NFS 4.2. Here libc would write a zero into each block that looks empty in this node's cache.
            Err(error) if self.identity.is_on_nfs && error.kind() == io::ErrorKind::Unsupported => {
                self.extend_with_zeros(bytes)
            }
            outcome => outcome.map_err(|error| self.failed("preallocate", error)),
        }
    }

    fn extend_with_zeros(&self, bytes: u64) -> Result<()> {
        let (file, size) = (self.file()?, self.size()?);
        if size >= bytes {
            return Ok(());
        }
        let zeros = vec![0; ZEROS_BYTES.min(bytes - size) as usize];
        let lock = self.begin_nfs_access(size as isize, Direction::Write, None)?;
        let written = (size..bytes).step_by(zeros.len()).try_for_each(|at| {
            file.write_all_at(&zeros[..ZEROS_BYTES.min(bytes - at) as usize], at)
        });
        // No data of the user's is lost if this fails, so `close` need not hear of it.
        let flushed = file.sync_data();
        drop(lock);
        written.and(flushed).map_err(|error| self.failed("preallocate", error))
    }

    /// Says that all of `span` is about to be written. Allocating it at once spares ext4 its
    /// bookkeeping for each block, which is a quarter of the time of a write to the page cache.
    pub fn reserve(&self, span: Range<isize>) {
        if self.is_ext4
            && span.len() >= RESERVE_FROM_BYTES
            && let Ok(file) = self.file()
        {
            // If this fails, the write that follows finds the same cause, and reports it.
            let _ = sys::reserve(file, span);
        }
    }

    pub fn sync(&self) -> Result<()> {
        match self.file()?.sync_all() {
            // A device such as /dev/null has nothing to flush.
            Err(error) if self.is_regular || error.kind() != io::ErrorKind::InvalidInput => {
                Err(self.lost("sync", error))
            }
            _ => Ok(()),
        }
    }

    /// Reports writes that failed, including those that a network file system admits to only at `close`.
    pub fn flush(&self) -> Result<()> {
        if let Some(error) = self.lost_write.get() {
            return Err(Error::new(error.kind(), format!("an earlier write was lost: {error}")));
        }
        // Closing any copy of the descriptor flushes. With none to spare, only syncing does.
        let Ok(copy) = self.file()?.try_clone() else { return self.sync() };
        sys::close(copy).map_err(|error| self.failed("close", error))
    }

    /// Reads until `len` bytes have come or the file ends, and returns how many came.
    ///
    /// # Safety
    /// `dst` must be writable for `len` bytes.
    pub unsafe fn read(&self, offset: isize, dst: *mut u8, len: usize) -> Result<usize> {
        // SAFETY: as the caller promises.
        let read = unsafe { sys::read_at(self.file.unchecked(), offset, dst, len) };
        read.map_err(|error| self.failed("read", error))
    }

    /// # Safety
    /// `src` must be readable for `len` bytes.
    pub unsafe fn write(&self, offset: isize, src: *const u8, len: usize) -> Result<()> {
        let end = offset as u64 + len as u64;
        if len > 0 && end > self.size_limit.load(Relaxed) {
            check_file_size(end).map_err(|error| self.lost("write", error))?;
        }
        let file = self.file.unchecked();
        // SAFETY: as the caller promises.
        unsafe { sys::write_at(file, offset, src, len) }.map_err(|error| self.lost("write", error))
    }

    /// Runs `transfer`, which reads or writes within `span`, a range that is not empty. Every [`read`](Self::read) and
    /// [`write`](Self::write) happens inside one such call, and no two are nested.
    ///
    /// In atomic mode it first waits until no other rank holds a conflicting lock on `span`.
    pub fn access<T>(
        &self,
        span: Range<isize>,
        direction: Direction,
        is_atomic: bool,
        transfer: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if direction == Direction::Read {
            self.file()?;
        } else {
            self.file.get().map_err(|error| self.lost("write", error))?;
            let limit = file_limit().filter(|_| self.is_regular);
            self.size_limit.store(limit.unwrap_or(u64::MAX), Relaxed);
        }
        let offset = span.start;
        let lock = is_atomic.then(|| self.lock(span, direction)).transpose()?;
        if !(self.identity.is_on_nfs && self.is_writable) {
            return transfer();
        }
        let _lock = self.begin_nfs_access(offset, direction, lock)?;
        let moved = transfer();
        if direction == Direction::Read {
            return moved;
        }
        // Unlocking would send the data too, but would not say if the server refused it.
        let sent = self
            .file
            .get()
            .and_then(fs::File::sync_data)
            .map_err(|error| self.lost("write", error));
        moved.and_then(|moved| sent.map(|()| moved))
    }

    /// `held` is atomic mode's lock, which serves NFS too.
    fn begin_nfs_access<'a>(
        &'a self,
        offset: isize,
        direction: Direction,
        held: Option<RangeLock<'a>>,
    ) -> Result<RangeLock<'a>> {
        let mut lock = held.unwrap_or_else(|| self.take_turn());
        let begun = if direction == Direction::Write && lock.span.is_none() {
            lock.control.begin_write(self.file()?, offset).map(|span| lock.span = span)
        } else {
            lock.control.set_direct(self.file()?, direction == Direction::Read)
        };
        begun.map(|()| lock).map_err(|error| self.failed("bypass the NFS cache of", error))
    }

    /// Takes a lock for the other ranks to look for with [`check_sees_probe`](Self::check_sees_probe).
    pub fn lock_probe(&self) -> Result<RangeLock<'_>> {
        self.lock(nfs::PROBE_BYTE, Direction::Write)
    }

    pub fn check_sees_probe(&self) -> Result<()> {
        if sys::is_locked(self.file()?, &nfs::PROBE_BYTE)
            .map_err(|error| self.cannot_lock(error))?
        {
            return Ok(());
        }
        let cause = "atomic mode needs locks that hold between nodes, and this node does not see rank 0's; \
                     mount the file system without `nolock` and `local_lock` on both";
        Err(self.error(ErrorKind::Io(io::ErrorKind::Unsupported), cause))
    }

    fn lock(&self, span: Range<isize>, direction: Direction) -> Result<RangeLock<'_>> {
        let mut lock = self.take_turn();
        let kind = if direction == Direction::Read { LockKind::Read } else { LockKind::Write };
        sys::set_lock(self.file()?, &span, kind).map_err(|error| self.cannot_lock(error))?;
        lock.span = Some(span);
        Ok(lock)
    }

    fn take_turn(&self) -> RangeLock<'_> {
        RangeLock { disk: self, span: None, control: self.control.lock() }
    }

    fn cannot_lock(&self, error: io::Error) -> Error {
        self.failed("lock, as atomic mode must,", error)
    }

    /// A file that is already over the limit on sizes may still shrink.
    fn check_growth(&self, action: &str, bytes: u64) -> Result<()> {
        match check_file_size(bytes) {
            Err(error) if self.is_regular && bytes > self.size()? => {
                Err(self.failed(action, error))
            }
            _ => Ok(()),
        }
    }

    fn file(&self) -> Result<&fs::File> {
        self.file.get().map_err(|error| self.failed("use", error))
    }

    fn failed(&self, action: &str, error: io::Error) -> Error {
        failure(action, &self.path, &error)
    }

    fn lost(&self, action: &str, error: io::Error) -> Error {
        let error = self.failed(action, error);
        self.lost_write.get_or_init(|| error.clone());
        error
    }
}

impl Drop for RangeLock<'_> {
    fn drop(&mut self) {
        let Some(span) = &self.span else { return };
        let unlock = |file| sys::set_lock(file, span, LockKind::Unlock);
        if let Err(error) = self.disk.file.get().and_then(unlock) {
            log::warn!("{}", self.disk.failed("unlock", error));
        }
    }
}
