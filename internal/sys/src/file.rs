//! The calls on a file that `std` lacks.
//!
//! Those that a file on NFS meets go through libc, where the tests' model of NFS can take their place.

use std::ffi::{CStr, CString, c_int};
use std::fs::{File, OpenOptions};
use std::io;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::os::fd::{AsRawFd, IntoRawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileTypeExt, OpenOptionsExt};
use std::path::Path;

use rustix::fs::{FallocateFlags, fallocate};

/// The highest value of `errno`.
pub const MAX_ERRNO: i32 = libc::EHWPOISON;

#[derive(Clone, Copy)]
pub enum LockKind {
    Read = libc::F_RDLCK as isize,
    Write = libc::F_WRLCK as isize,
    Unlock = libc::F_UNLCK as isize,
}

/// The kinds of file system that are treated differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileSystem {
    Ext4,
    Nfs,
    Other,
}

impl FileSystem {
    /// Some file systems do not answer. That is an error only if it is how NFS fails, which must not pass for another.
    pub fn of(file: &File) -> io::Result<Self> {
        // SAFETY: `found` has room for the answer.
        let answer = Self::ask(|found| unsafe { libc::fstatfs(file.as_raw_fd(), found) });
        answer.or_else(|error| match error.raw_os_error() {
            Some(libc::ESTALE | libc::EIO | libc::ETIMEDOUT) => Err(error),
            _ => Ok(Self::Other),
        })
    }

    pub fn at(path: &Path) -> io::Result<Self> {
        let path = c_path(path)?;
        // SAFETY: the path ends in a zero, and `found` has room for the answer.
        Self::ask(|found| unsafe { libc::statfs(path.as_ptr(), found) })
    }

    fn ask(call: impl Fn(*mut libc::statfs) -> c_int) -> io::Result<Self> {
        let mut found = MaybeUninit::zeroed();
        succeeds(|| call(found.as_mut_ptr()))?;
        // SAFETY: the struct has only integers, which began as zeros.
        Ok(match unsafe { found.assume_init() }.f_type {
            libc::EXT4_SUPER_MAGIC => Self::Ext4,
            libc::NFS_SUPER_MAGIC => Self::Nfs,
            _ => Self::Other,
        })
    }
}

/// Opens a file, and refuses a directory or a named pipe.
pub fn open_seekable(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    // Without the flag, opening a named pipe would wait for its other end.
    let file = options.custom_flags(libc::O_NONBLOCK).open(path)?;
    set_status_flags(&file, 0)?;
    match file.metadata()?.file_type() {
        kind if kind.is_dir() => Err(io::Error::from_raw_os_error(libc::EISDIR)),
        kind if kind.is_fifo() => Err(io::Error::from_raw_os_error(libc::ESPIPE)),
        _ => Ok(file),
    }
}

/// Unlike dropping the file, reports an error.
pub fn close(file: File) -> io::Result<()> {
    // SAFETY: the descriptor was just taken from its only owner.
    let status = unsafe { libc::close(file.into_raw_fd()) };
    if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// Makes reads and writes pass the page cache by, or use it again.
pub fn set_direct(file: &File, is_direct: bool) -> io::Result<()> {
    set_status_flags(file, if is_direct { libc::O_DIRECT } else { 0 })
}

fn set_status_flags(file: &File, flags: c_int) -> io::Result<()> {
    // SAFETY: the command takes an integer.
    succeeds(|| unsafe { libc::fcntl(file.as_raw_fd(), libc::F_SETFL, flags) })
}

/// The file's size as its server has it now, whatever this node has cached.
pub fn size_on_server(file: &File) -> io::Result<u64> {
    ask_server(file.as_raw_fd(), c"", libc::AT_EMPTY_PATH)
}

/// Has this node compare what it has cached of a file or a folder with what the server has.
pub fn revalidate(path: &Path) -> io::Result<()> {
    ask_server(libc::AT_FDCWD, &c_path(path)?, 0).map(drop)
}

fn ask_server(base: c_int, path: &CStr, flags: c_int) -> io::Result<u64> {
    let (mut found, flags) = (MaybeUninit::zeroed(), flags | libc::AT_STATX_FORCE_SYNC);
    // SAFETY: the path ends in a zero, and `found` has room for the answer.
    succeeds(|| unsafe {
        libc::statx(base, path.as_ptr(), flags, libc::STATX_SIZE, found.as_mut_ptr())
    })?;
    // SAFETY: the struct has only integers, which began as zeros.
    Ok(unsafe { found.assume_init() }.stx_size)
}

/// Sets the times of a file or a folder to now. Unlike setting a given time, this needs only the right to write.
pub fn touch(path: &Path) -> io::Result<()> {
    let path = c_path(path)?;
    // SAFETY: the path ends in a zero, and the times may be null.
    succeeds(|| unsafe { libc::utimensat(libc::AT_FDCWD, path.as_ptr(), std::ptr::null(), 0) })
}

/// As [`preallocate`], but fails with `Unsupported` where the file system has no call for it.
pub fn preallocate_natively(file: &File, bytes: u64) -> io::Result<()> {
    // SAFETY: the call takes no pointers.
    succeeds(|| unsafe {
        libc::fallocate(file.as_raw_fd(), 0, 0, bytes.min(i64::MAX as u64) as i64)
    })
}

/// Allocates the first `bytes` of the file, on any file system, and grows the file if it is shorter.
pub fn preallocate(file: &File, bytes: u64) -> io::Result<()> {
    // SAFETY: the call takes no pointers.
    match unsafe { libc::posix_fallocate(file.as_raw_fd(), 0, bytes.min(i64::MAX as u64) as i64) } {
        0 => Ok(()),
        code => Err(io::Error::from_raw_os_error(code)),
    }
}

/// Allocates `span` and leaves the file's size as it is.
pub fn reserve(file: &File, span: Range<isize>) -> io::Result<()> {
    Ok(fallocate(file, FallocateFlags::KEEP_SIZE, span.start as u64, span.len() as u64)?)
}

/// Reads until `len` bytes have come or the file ends, and returns how many came.
///
/// # Safety
/// `dst` must be writable for `len` bytes.
pub unsafe fn read_at(file: &File, offset: isize, dst: *mut u8, len: usize) -> io::Result<usize> {
    let (fd, offset) = (file.as_raw_fd(), offset as i64);
    // SAFETY: `done` is below `len`, so this is the rest of the caller's buffer.
    repeat(len, |done| unsafe {
        libc::pread(fd, dst.add(done).cast(), len - done, offset + done as i64)
    })
}

/// Writes all `len` bytes.
///
/// # Safety
/// `src` must be readable for `len` bytes.
pub unsafe fn write_at(file: &File, offset: isize, src: *const u8, len: usize) -> io::Result<()> {
    let (fd, offset) = (file.as_raw_fd(), offset as i64);
    // SAFETY: `done` is below `len`, so this is the rest of the caller's buffer.
    let write =
        |done| unsafe { libc::pwrite(fd, src.add(done).cast(), len - done, offset + done as i64) };
    if repeat(len, write)? == len { Ok(()) } else { Err(io::ErrorKind::WriteZero.into()) }
}

/// Waits until no other open file description holds a conflicting lock on `span`, and then sets this one's.
pub fn set_lock(file: &File, span: &Range<isize>, kind: LockKind) -> io::Result<()> {
    lock_command(file, libc::F_OFD_SETLKW, span, kind).map(drop)
}

/// As [`set_lock`], but returns `false` instead of waiting.
pub fn try_lock(file: &File, span: &Range<isize>, kind: LockKind) -> io::Result<bool> {
    match lock_command(file, libc::F_OFD_SETLK, span, kind) {
        Err(error) if matches!(error.raw_os_error(), Some(libc::EAGAIN | libc::EACCES)) => {
            Ok(false)
        }
        outcome => outcome.map(|_| true),
    }
}

/// Whether another open file description holds any lock on `span`.
pub fn is_locked(file: &File, span: &Range<isize>) -> io::Result<bool> {
    let found = lock_command(file, libc::F_OFD_GETLK, span, LockKind::Write)?;
    Ok(found.l_type != LockKind::Unlock as i16)
}

fn lock_command(
    file: &File,
    command: c_int,
    span: &Range<isize>,
    kind: LockKind,
) -> io::Result<libc::flock> {
    let (l_type, l_start, l_len) = (kind as i16, span.start as i64, span.len() as i64);
    let mut lock =
        libc::flock { l_type, l_whence: libc::SEEK_SET as i16, l_start, l_len, l_pid: 0 };
    // SAFETY: each lock command takes a pointer to a `flock`, which outlives the call.
    succeeds(|| unsafe { libc::fcntl(file.as_raw_fd(), command, &raw mut lock) })?;
    Ok(lock)
}

fn c_path(path: &Path) -> io::Result<CString> {
    Ok(CString::new(path.as_os_str().as_bytes())?)
}

fn succeeds(mut call: impl FnMut() -> c_int) -> io::Result<()> {
    uninterrupted(|| call() as isize).map(drop)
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
