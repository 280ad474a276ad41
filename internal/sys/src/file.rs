//! The calls on a file that `std` lacks.

use std::fs::{File, OpenOptions};
use std::io;
use std::ops::Range;
use std::os::fd::{AsRawFd, IntoRawFd};
use std::os::unix::fs::{FileTypeExt, OpenOptionsExt};
use std::path::Path;

use rustix::fs::{FallocateFlags, OFlags, fallocate, fcntl_setfl, fstatfs};

/// The highest value of `errno`.
pub const MAX_ERRNO: i32 = libc::EHWPOISON;

#[derive(Clone, Copy)]
pub enum LockKind {
    Read = libc::F_RDLCK as isize,
    Write = libc::F_WRLCK as isize,
    Unlock = libc::F_UNLCK as isize,
}

/// Opens a file, and refuses a directory or a named pipe.
pub fn open_seekable(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    // Without the flag, opening a named pipe would wait for its other end.
    let file = options.custom_flags(libc::O_NONBLOCK).open(path)?;
    fcntl_setfl(&file, OFlags::empty())?;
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

pub fn is_on_ext4(file: &File) -> bool {
    fstatfs(file).is_ok_and(|system| system.f_type == 0xef53)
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
    let (l_type, l_start, l_len) = (kind as i16, span.start as i64, span.len() as i64);
    let lock = libc::flock { l_type, l_whence: libc::SEEK_SET as i16, l_start, l_len, l_pid: 0 };
    // SAFETY: the command takes a pointer to a `flock`, which outlives the call.
    let call = || unsafe { libc::fcntl(file.as_raw_fd(), libc::F_OFD_SETLKW, &lock) } as isize;
    uninterrupted(call).map(drop)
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
