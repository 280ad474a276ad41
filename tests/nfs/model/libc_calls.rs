//! Functions that the linker prefers to libc's. They pass calls on modelled files to the model, and others to the kernel.
//!
//! A modelled file's descriptor is a real one that allows nothing, and its path does not exist. So a call that is missing
//! here fails, and cannot pass the model by unnoticed.
//!
//! Each function is as unsafe as libc's, and relies on its caller for the same things. `open64` and `fcntl` name their
//! optional argument, which Linux passes like any other on x86-64 and AArch64.

#![allow(unsafe_op_in_unsafe_fn, reason = "every pointer is the caller's, with libc's contract")]

use std::ffi::{CStr, OsStr, c_char, c_int, c_long, c_uint, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use libc::{AT_FDCWD, syscall};

use super::{Answer, Call, MOUNTED, Outcome, ROOT, Target, ask};

const NOT_MODELLED: usize = usize::MAX;

/// The description that each descriptor stands for. It has no lock, since a forked child calls `close`.
static DESCRIPTIONS: [AtomicUsize; 1024] = [const { AtomicUsize::new(NOT_MODELLED) }; 1024];

fn description(fd: c_int) -> Option<usize> {
    Some(DESCRIPTIONS.get(fd as usize)?.load(SeqCst)).filter(|&open| open != NOT_MODELLED)
}

unsafe fn new_descriptor(open: usize) -> c_long {
    let fd = syscall(libc::SYS_openat, AT_FDCWD, c"/".as_ptr(), libc::O_PATH | libc::O_CLOEXEC);
    DESCRIPTIONS[fd as usize].store(open, SeqCst);
    fd
}

/// The part of a modelled path that follows the root. A real symbolic link may lead there.
unsafe fn modelled(path: *const c_char) -> Option<PathBuf> {
    MOUNTED.get().filter(|_| !path.is_null())?;
    let path = Path::new(OsStr::from_bytes(CStr::from_ptr(path).to_bytes()));
    let target = std::fs::read_link(path).unwrap_or_else(|_| path.to_owned());
    target.strip_prefix(ROOT).ok().map(Path::to_owned)
}

unsafe fn returned(outcome: Outcome<c_long>) -> c_long {
    outcome.unwrap_or_else(|errno| {
        *libc::__errno_location() = errno;
        -1
    })
}

/// Makes a call that returns zero or fails: on the model if there is a `call`, and else as `real` does.
unsafe fn status(call: Option<Call>, real: impl FnOnce() -> c_long) -> c_int {
    answered(call, drop, real)
}

unsafe fn answered(
    call: Option<Call>,
    store: impl FnOnce(Answer),
    real: impl FnOnce() -> c_long,
) -> c_int {
    call.map_or_else(real, |call| returned(ask(call, &[]).map(store).map(|()| 0))) as c_int
}

#[unsafe(no_mangle)]
unsafe extern "C" fn open64(path: *const c_char, flags: c_int, mode: c_uint) -> c_int {
    (match modelled(path) {
        Some(path) => {
            returned(ask(Call::Open { path, flags }, &[]).map(|it| new_descriptor(it.number)))
        }
        None => syscall(libc::SYS_openat, AT_FDCWD, path, flags, mode),
    }) as c_int
}

#[unsafe(no_mangle)]
unsafe extern "C" fn close(fd: c_int) -> c_int {
    let call = description(fd).map(Call::Close);
    if call.is_some() {
        DESCRIPTIONS[fd as usize].store(NOT_MODELLED, SeqCst);
        syscall(libc::SYS_close, fd);
    }
    status(call, || syscall(libc::SYS_close, fd))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fcntl(fd: c_int, command: c_int, argument: *mut c_void) -> c_int {
    let Some(open) = description(fd) else {
        return syscall(libc::SYS_fcntl, fd, command, argument) as c_int;
    };
    returned(match command {
        libc::F_GETFD => Ok(libc::FD_CLOEXEC.into()),
        libc::F_DUPFD_CLOEXEC => ask(Call::Duplicate(open), &[]).map(|_| new_descriptor(open)),
        libc::F_SETFL => ask(Call::SetFlags(open, argument.addr() as c_int), &[]).map(|_| 0),
        libc::F_OFD_GETLK | libc::F_OFD_SETLK | libc::F_OFD_SETLKW => {
            lock(open, command, &mut *argument.cast()).map(|()| 0)
        }
        _ => Err(libc::EINVAL),
    }) as c_int
}

fn lock(open: usize, command: c_int, lock: &mut libc::flock) -> Outcome<()> {
    let end = if lock.l_len == 0 { usize::MAX } else { (lock.l_start + lock.l_len) as usize };
    let span = lock.l_start as usize..end;
    if command == libc::F_OFD_GETLK {
        if ask(Call::TestLock(open, span), &[])?.number == 0 {
            lock.l_type = libc::F_UNLCK as i16;
        }
        return Ok(());
    }
    loop {
        match ask(Call::Lock(open, span.clone(), lock.l_type.into()), &[]) {
            Err(libc::EAGAIN) if command == libc::F_OFD_SETLKW => {
                std::thread::sleep(Duration::from_millis(1))
            }
            outcome => return outcome.map(drop),
        }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pread(fd: c_int, dst: *mut u8, len: usize, offset: i64) -> c_long {
    let Some(open) = description(fd) else {
        return syscall(libc::SYS_pread64, fd, dst, len, offset);
    };
    returned(ask(Call::Read(open, offset as usize..offset as usize + len), &[]).map(|answer| {
        dst.copy_from(answer.data.as_ptr(), answer.data.len());
        answer.data.len() as c_long
    }))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pwrite(fd: c_int, src: *const u8, len: usize, offset: i64) -> c_long {
    let Some(open) = description(fd) else {
        return syscall(libc::SYS_pwrite64, fd, src, len, offset);
    };
    let data = std::slice::from_raw_parts(src, len);
    returned(ask(Call::Write(open, offset as usize), data).map(|_| len as c_long))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pwrite64(fd: c_int, src: *const u8, len: usize, offset: i64) -> c_long {
    pwrite(fd, src, len, offset)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fsync(fd: c_int) -> c_int {
    status(description(fd).map(Call::Sync), || syscall(libc::SYS_fsync, fd))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fdatasync(fd: c_int) -> c_int {
    fsync(fd)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ftruncate64(fd: c_int, size: i64) -> c_int {
    let call = description(fd).map(|open| Call::Truncate(open, size as usize));
    status(call, || syscall(libc::SYS_ftruncate, fd, size))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fallocate(fd: c_int, mode: c_int, offset: i64, len: i64) -> c_int {
    let call = description(fd).map(|open| Call::Allocate(open, (offset + len) as usize));
    status(call, || syscall(libc::SYS_fallocate, fd, mode, offset, len))
}

/// Where the file system cannot allocate, glibc writes a zero into each block in which it reads one, or nothing.
#[unsafe(no_mangle)]
unsafe extern "C" fn posix_fallocate(fd: c_int, offset: i64, len: i64) -> c_int {
    const BLOCK_BYTES: i64 = 4096;
    let allocate_block = |at| {
        let mut byte = 0;
        pread(fd, &mut byte, 1, at) >= 0 && (byte != 0 || pwrite(fd, &byte, 1, at) == 1)
    };
    let mut blocks = (offset + (len - 1) % BLOCK_BYTES..offset + len).step_by(BLOCK_BYTES as usize);
    let is_done = fallocate(fd, 0, offset, len) == 0
        || (*libc::__errno_location() == libc::EOPNOTSUPP && blocks.all(allocate_block));
    if is_done { 0 } else { *libc::__errno_location() }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn statx(
    base: c_int,
    path: *const c_char,
    flags: c_int,
    mask: c_uint,
    found: *mut libc::statx,
) -> c_int {
    let target = description(base).map(Target::Open).or_else(|| modelled(path).map(Target::Path));
    let wants_times = mask & (libc::STATX_MTIME | libc::STATX_CTIME) != 0;
    let is_forced = flags & libc::AT_STATX_FORCE_SYNC != 0;
    let store = |Answer { number, size, is_folder, .. }| {
        found.write_bytes(0, 1);
        let mode = if is_folder { libc::S_IFDIR } else { libc::S_IFREG };
        ((*found).stx_ino, (*found).stx_size, (*found).stx_mode) =
            (number as _, size as _, mode as _);
    };
    let call = target.map(|target| Call::Stat { target, wants_times, is_forced });
    answered(call, store, || syscall(libc::SYS_statx, base, path, flags, mask, found))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn statfs(path: *const c_char, found: *mut libc::statfs) -> c_int {
    let call = modelled(path).map(Target::Path).map(Call::FileSystem);
    answered(call, |it| (*found).f_type = it.number as _, || syscall(libc::SYS_statfs, path, found))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fstatfs(fd: c_int, found: *mut libc::statfs) -> c_int {
    let call = description(fd).map(Target::Open).map(Call::FileSystem);
    answered(call, |it| (*found).f_type = it.number as _, || syscall(libc::SYS_fstatfs, fd, found))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn mkdir(path: *const c_char, mode: c_uint) -> c_int {
    status(modelled(path).map(Call::MakeFolder), || {
        syscall(libc::SYS_mkdirat, AT_FDCWD, path, mode)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn unlink(path: *const c_char) -> c_int {
    status(modelled(path).map(Call::Unlink), || syscall(libc::SYS_unlinkat, AT_FDCWD, path, 0))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rename(from: *const c_char, to: *const c_char) -> c_int {
    let call = modelled(from).zip(modelled(to)).map(|(from, to)| Call::Rename(from, to));
    status(call, || syscall(libc::SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, 0))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn utimensat(
    base: c_int,
    path: *const c_char,
    times: *const libc::timespec,
    flags: c_int,
) -> c_int {
    status(modelled(path).map(Call::Touch), || {
        syscall(libc::SYS_utimensat, base, path, times, flags)
    })
}
