//! The system calls on one rank's descriptor. Every error names the path.

use std::ops::Range;
use std::os::fd::{AsRawFd, IntoRawFd};
use std::os::unix::fs::{FileTypeExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{fmt, fs, io};

use parking_lot::{Mutex, MutexGuard};
use rustix::fs::FallocateFlags;

use super::Direction;
use crate::{Error, ErrorKind, Result};

/// Below this size, reserving space before a write costs more than it saves.
const RESERVE_FROM_BYTES: usize = 1 << 20;

pub(super) struct Disk {
    file: fs::File,
    path: PathBuf,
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

pub(super) fn delete(path: &Path) -> Result<()> {
    fs::remove_file(path).map_err(|error| failure("delete", path, &error))
}

fn failure(action: &str, path: &Path, error: &io::Error) -> Error {
    Error::new(ErrorKind::Io(error.kind()), format!("cannot {action} {}: {error}", path.display()))
}

impl Disk {
    pub fn open(path: &Path, options: &mut fs::OpenOptions) -> Result<Self> {
        let mut attempt = || -> io::Result<Self> {
            // Without the flag, opening a named pipe would wait for its other end.
            let file = options.custom_flags(libc::O_NONBLOCK).open(path)?;
            let kind = file.metadata()?.file_type();
            if kind.is_dir() || kind.is_fifo() {
                return Err(io::Error::from_raw_os_error(if kind.is_dir() {
                    libc::EISDIR
                } else {
                    libc::ESPIPE
                }));
            }
            rustix::fs::fcntl_setfl(&file, rustix::fs::OFlags::empty())?;
            Ok(Self {
                is_regular: kind.is_file(),
                is_ext4: rustix::fs::fstatfs(&file).is_ok_and(|system| system.f_type == 0xef53),
                file,
                path: path.to_owned(),
                lost_write: OnceLock::new(),
                lock_holder: Mutex::new(()),
            })
        };
        attempt().map_err(|error| failure("open", path, &error))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn error(&self, kind: ErrorKind, cause: impl fmt::Display) -> Error {
        Error::new(kind, format!("{}: {cause}", self.path.display()))
    }

    pub fn size(&self) -> Result<u64> {
        self.file
            .metadata()
            .map(|metadata| metadata.len())
            .map_err(|error| self.failed("find the size of", error))
    }

    /// Where reads end, unless this is a device, whose size says nothing.
    pub fn end(&self) -> Result<Option<isize>> {
        self.is_regular.then(|| self.size().map(|size| size as isize)).transpose()
    }

    pub fn set_size(&self, bytes: u64) -> Result<()> {
        self.file.set_len(bytes).map_err(|error| self.failed("resize", error))
    }

    pub fn preallocate(&self, bytes: u64) -> Result<()> {
        if bytes == 0 {
            return Ok(());
        }
        // SAFETY: the call takes no pointers. Unlike `fallocate`, it works on every file system.
        match unsafe {
            libc::posix_fallocate(self.file.as_raw_fd(), 0, bytes.min(i64::MAX as u64) as i64)
        } {
            0 => Ok(()),
            code => Err(self.failed("preallocate", io::Error::from_raw_os_error(code))),
        }
    }

    /// Says that all of `span` is about to be written. Allocating it at once spares ext4 its
    /// bookkeeping for each block, which is a quarter of the time of a write to the page cache.
    pub fn reserve(&self, span: Range<isize>) {
        if self.is_ext4 && span.len() >= RESERVE_FROM_BYTES {
            // If this fails, the write that follows finds the same cause, and reports it.
            let _ = rustix::fs::fallocate(
                &self.file,
                FallocateFlags::KEEP_SIZE,
                span.start as u64,
                span.len() as u64,
            );
        }
    }

    pub fn sync(&self) -> Result<()> {
        match self.file.sync_all() {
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
        let Ok(copy) = self.file.try_clone() else { return self.sync() };
        // SAFETY: the descriptor was just taken from its only owner.
        match unsafe { libc::close(copy.into_raw_fd()) } {
            0 => Ok(()),
            _ => Err(self.failed("close", io::Error::last_os_error())),
        }
    }

    /// Reads until `len` bytes have come or the file ends, and returns how many came.
    ///
    /// # Safety
    /// `dst` must be writable for `len` bytes.
    pub unsafe fn read(&self, offset: isize, dst: *mut u8, len: usize) -> Result<usize> {
        repeat(len, |done| {
            // SAFETY: `done` is below `len`, so this is the rest of the caller's buffer.
            unsafe {
                libc::pread(
                    self.file.as_raw_fd(),
                    dst.add(done).cast(),
                    len - done,
                    offset as i64 + done as i64,
                )
            }
        })
        .map_err(|error| self.failed("read", error))
    }

    /// # Safety
    /// `src` must be readable for `len` bytes.
    pub unsafe fn write(&self, offset: isize, src: *const u8, len: usize) -> Result<()> {
        let written = repeat(len, |done| {
            // SAFETY: `done` is below `len`, so this is the rest of the caller's buffer.
            unsafe {
                libc::pwrite(
                    self.file.as_raw_fd(),
                    src.add(done).cast(),
                    len - done,
                    offset as i64 + done as i64,
                )
            }
        });
        match written {
            Ok(written) if written == len => Ok(()),
            Ok(_) => Err(self.lost("write", io::ErrorKind::WriteZero.into())),
            Err(error) => Err(self.lost("write", error)),
        }
    }

    /// Waits until no other rank holds a conflicting lock on `span`, which must not be empty.
    pub fn lock(&self, span: Range<isize>, direction: Direction) -> Result<RangeLock<'_>> {
        let holder = self.lock_holder.lock();
        let kind = if direction == Direction::Read { libc::F_RDLCK } else { libc::F_WRLCK };
        self.set_lock(&span, kind)
            .map_err(|error| self.failed("lock, as atomic mode must,", error))?;
        Ok(RangeLock { disk: self, span, _holder: holder })
    }

    fn set_lock(&self, span: &Range<isize>, kind: libc::c_int) -> io::Result<()> {
        let (l_start, l_len) = (span.start as i64, span.len() as i64);
        let lock = libc::flock {
            l_type: kind as i16,
            l_whence: libc::SEEK_SET as i16,
            l_start,
            l_len,
            l_pid: 0,
        };
        // SAFETY: the command takes a pointer to a `flock`, which outlives the call.
        uninterrupted(
            || unsafe { libc::fcntl(self.file.as_raw_fd(), libc::F_OFD_SETLKW, &lock) } as isize
        )
        .map(drop)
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
        if let Err(error) = self.disk.set_lock(&self.span, libc::F_UNLCK) {
            log::warn!("{}", self.disk.failed("unlock", error));
        }
    }
}

/// Repeats a call until it has moved `len` bytes or moves none. Linux moves under 2 GiB at a time.
fn repeat(len: usize, mut call: impl FnMut(usize) -> isize) -> io::Result<usize> {
    let mut done = 0;
    while done < len {
        match uninterrupted(|| call(done))? {
            0 => break,
            moved => done += moved,
        }
    }
    Ok(done)
}

fn uninterrupted(mut call: impl FnMut() -> isize) -> io::Result<usize> {
    loop {
        match usize::try_from(call()).map_err(|_| io::Error::last_os_error()) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            outcome => return outcome,
        }
    }
}
