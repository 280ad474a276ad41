//! The system calls on one rank's descriptor. Every error names the path.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{fmt, fs, io};

use parking_lot::{Mutex, MutexGuard};
use rankwire_sys::descriptor::CheckedFd;
use rankwire_sys::file::{self as sys, LockKind};
use rankwire_sys::limits::check_file_size;

use crate::{Error, ErrorKind, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    Read,
    Write,
}

/// Below this size, reserving space before a write costs more than it saves.
const RESERVE_FROM_BYTES: usize = 1 << 20;

pub(super) struct Disk {
    file: CheckedFd<fs::File>,
    pub path: PathBuf,
    is_regular: bool,
    is_ext4: bool,
    /// The first failure that may have lost data, which `close` reports again.
    lost_write: OnceLock<Error>,
    /// Threads share the descriptor, and so its locks.
    lock_holder: Mutex<()>,
}

/// Keeps other ranks in atomic mode out of some bytes.
pub(super) struct RangeLock<'a> {
    disk: &'a Disk,
    span: Range<isize>,
    _holder: MutexGuard<'a, ()>,
}

pub(super) fn failure(action: &str, path: &Path, error: &io::Error) -> Error {
    Error::new(ErrorKind::Io(error.kind()), format!("cannot {action} {}: {error}", path.display()))
}

impl Disk {
    pub fn open(path: &Path, options: &mut fs::OpenOptions) -> Result<Self> {
        let mut attempt = || -> io::Result<Self> {
            let file = sys::open_seekable(path, options)?;
            Ok(Self {
                is_regular: file.metadata()?.is_file(),
                is_ext4: sys::is_on_ext4(&file),
                file: CheckedFd::new(file),
                path: path.to_owned(),
                lost_write: OnceLock::new(),
                lock_holder: Mutex::new(()),
            })
        };
        attempt().map_err(|error| failure("open", path, &error))
    }

    pub fn error(&self, kind: ErrorKind, cause: impl fmt::Display) -> Error {
        Error::new(kind, format!("{}: {cause}", self.path.display()))
    }

    pub fn size(&self) -> Result<u64> {
        Ok(self.file()?.metadata().map_err(|error| self.failed("find the size of", error))?.len())
    }

    /// Where reads end, unless this is a device, whose size says nothing.
    pub fn end(&self) -> Result<Option<isize>> {
        self.is_regular.then(|| self.size().map(|size| size as isize)).transpose()
    }

    pub fn set_size(&self, bytes: u64) -> Result<()> {
        self.check_growth("resize", bytes)?;
        self.file()?.set_len(bytes).map_err(|error| self.failed("resize", error))
    }

    pub fn preallocate(&self, bytes: u64) -> Result<()> {
        if bytes == 0 {
            return Ok(());
        }
        self.check_growth("preallocate", bytes)?;
        sys::preallocate(self.file()?, bytes).map_err(|error| self.failed("preallocate", error))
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
        let file = self.file()?;
        // SAFETY: as the caller promises.
        unsafe { sys::read_at(file, offset, dst, len) }.map_err(|error| self.failed("read", error))
    }

    /// # Safety
    /// `src` must be readable for `len` bytes.
    pub unsafe fn write(&self, offset: isize, src: *const u8, len: usize) -> Result<()> {
        let end = if self.is_regular && len > 0 { offset as u64 + len as u64 } else { 0 };
        let file = check_file_size(end).and_then(|()| self.file.get());
        let file = file.map_err(|error| self.lost("write", error))?;
        // SAFETY: as the caller promises.
        unsafe { sys::write_at(file, offset, src, len) }.map_err(|error| self.lost("write", error))
    }

    /// Waits until no other rank holds a conflicting lock on `span`, which must not be empty.
    pub fn lock(&self, span: Range<isize>, direction: Direction) -> Result<RangeLock<'_>> {
        let holder = self.lock_holder.lock();
        let kind = if direction == Direction::Read { LockKind::Read } else { LockKind::Write };
        sys::set_lock(self.file()?, &span, kind)
            .map_err(|error| self.failed("lock, as atomic mode must,", error))?;
        Ok(RangeLock { disk: self, span, _holder: holder })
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
        let unlock = |file| sys::set_lock(file, &self.span, LockKind::Unlock);
        if let Err(error) = self.disk.file.get().and_then(unlock) {
            log::warn!("{}", self.disk.failed("unlock", error));
        }
    }
}
