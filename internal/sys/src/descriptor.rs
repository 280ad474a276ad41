//! Descriptors that the library holds inside a program, which may close them and reuse their numbers.
//!
//! Two things keep the library out of the program's files. Its descriptors get high numbers, which the kernel gives out
//! last. And it compares a descriptor's file with the one that it opened, before it writes to it or closes it.

use std::io;
use std::mem::ManuallyDrop;
use std::os::fd::{AsFd, AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rustix::fs::{AtFlags, SeekFrom, StatxFlags, seek, statx, tell};
use rustix::io::Errno;
use rustix::process::{Resource, getrlimit};

/// The first number that `select` cannot take, and so the first that no program has a special need of.
const HIGH_NUMBER: u64 = 1024;
/// Offsets at which a file of the program is unlikely to stand, and which every file system allows.
const FIRST_POSITION: u64 = 0x7261_6e6b;
const POSITIONS: u32 = 1 << 24;

/// What went wrong and what to do about it, after the name of a rank or a program.
pub const CLOSED_BY_PROGRAM: &str = "closed a file descriptor that belongs to the library\n  \
    close descriptors before joining the job or after leaving it, or only mark them close-on-exec";

static ON_LOSS: OnceLock<Box<dyn Fn() + Send + Sync>> = OnceLock::new();

/// Has `report` called, on any thread and under any lock, whenever a [`CheckedFd`] is found closed. The first call counts.
pub fn on_loss(report: impl Fn() + Send + Sync + 'static) {
    ON_LOSS.get_or_init(|| Box::new(report));
}

/// How many descriptors this process may have open.
pub fn soft_limit() -> u64 {
    getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX)
}

/// Moves a descriptor to a high number, if one is free.
pub fn move_high(fd: OwnedFd) -> OwnedFd {
    let limit = soft_limit();
    duplicate(fd.as_raw_fd(), HIGH_NUMBER.min(limit / 4 * 3) as RawFd).unwrap_or(fd)
}

/// A new descriptor for whatever has this number, which the caller must check before using it.
pub fn duplicate_inherited(number: RawFd) -> io::Result<OwnedFd> {
    duplicate(number, 3)
}

/// For a command that a rank starts: a pipe or a lock of the program's must not be held open by it.
///
/// # Safety
/// The process has one thread, and nothing in it owns a descriptor above the three standard ones.
pub unsafe fn close_inherited() -> io::Result<()> {
    let number = |entry: std::fs::DirEntry| entry.file_name().to_str()?.parse::<RawFd>().ok();
    let numbers = Vec::from_iter(std::fs::read_dir("/proc/self/fd")?.flatten().filter_map(number));
    for number in numbers.into_iter().filter(|&number| number > 2) {
        // SAFETY: the caller vouches that nothing owns it. The call just fails for that of the finished listing.
        unsafe { libc::close(number) };
    }
    Ok(())
}

fn duplicate(number: RawFd, lowest: RawFd) -> io::Result<OwnedFd> {
    // SAFETY: the call takes any number and leaves its file as it is. Nothing else owns the descriptor that it gives.
    match unsafe { libc::fcntl(number, libc::F_DUPFD_CLOEXEC, lowest) } {
        ..0 => Err(io::Error::last_os_error()),
        // SAFETY: as above.
        copy => Ok(unsafe { OwnedFd::from_raw_fd(copy) }),
    }
}

/// What tells an open file from a later one with the same number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Identity {
    /// The device and the inode.
    Inode(u32, u32, u64),
    /// An offset that the file was given for this purpose.
    Position(u64),
}

impl Identity {
    /// Unlike `fstat`, this asks nothing of an NFS server.
    fn inode_of(fd: impl AsFd) -> rustix::io::Result<Identity> {
        let flags = AtFlags::EMPTY_PATH | AtFlags::STATX_DONT_SYNC;
        let found = statx(fd, c"", flags, StatxFlags::INO)?;
        Ok(Identity::Inode(found.stx_dev_major, found.stx_dev_minor, found.stx_ino))
    }

    fn is_of(self, fd: impl AsFd) -> bool {
        let found = match self {
            Identity::Inode(..) => Identity::inode_of(fd),
            Identity::Position(_) => tell(fd).map(Identity::Position),
        };
        // Any other error is the file system's, and the call that follows reports it.
        found.map_or_else(|error| !matches!(error, Errno::BADF | Errno::SPIPE), |it| it == self)
    }
}

/// A descriptor that knows its file. It is left open when it is dropped if its number has passed to another file.
#[derive(Debug)]
pub struct CheckedFd<T: AsFd = OwnedFd> {
    inner: ManuallyDrop<T>,
    /// `None` where the kernel does not say, and nothing can be checked.
    identity: Option<Identity>,
}

impl<T: AsFd> CheckedFd<T> {
    pub fn new(inner: T) -> Self {
        Self { identity: Identity::inode_of(&inner).ok(), inner: ManuallyDrop::new(inner) }
    }

    /// For a file on a disk that is only read and written at stated offsets. Its check never reaches the file system, of
    /// which some would ask their servers.
    pub fn by_position(inner: T) -> Self {
        static FILES: AtomicU32 = AtomicU32::new(0);
        let position = FIRST_POSITION + u64::from(FILES.fetch_add(1, Relaxed) % POSITIONS);
        match seek(&inner, SeekFrom::Start(position)) == Ok(position) {
            true => Self {
                identity: Some(Identity::Position(position)),
                inner: ManuallyDrop::new(inner),
            },
            false => Self::new(inner),
        }
    }

    /// As [`CheckedFd::new`], after [`move_high`].
    pub fn high(inner: T) -> Self
    where
        T: From<OwnedFd> + Into<OwnedFd>,
    {
        Self::new(move_high(inner.into()).into())
    }

    pub fn is_intact(&self) -> bool {
        self.identity.is_none_or(|identity| identity.is_of(&*self.inner))
    }

    /// Takes a system call. A loss is first given to the function of [`on_loss`].
    pub fn get(&self) -> io::Result<&T> {
        if self.is_intact() {
            return Ok(&self.inner);
        }
        ON_LOSS.get().into_iter().for_each(|report| report());
        Err(io::Error::other(format!("the program has {CLOSED_BY_PROGRAM}")))
    }

    /// For calls that cannot harm an ordinary file.
    #[inline]
    pub fn unchecked(&self) -> &T {
        &self.inner
    }
}

impl<T: AsFd> Drop for CheckedFd<T> {
    fn drop(&mut self) {
        if self.is_intact() {
            // SAFETY: the value is not used again.
            unsafe { ManuallyDrop::drop(&mut self.inner) }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};

    use super::*;

    #[test]
    fn a_number_that_has_passed_to_another_file_is_neither_used_nor_closed() {
        let checked = CheckedFd::new(io::pipe().unwrap().1);
        let (number, (mut reader, writer)) =
            (checked.get().unwrap().as_raw_fd(), io::pipe().unwrap());
        // SAFETY: `checked` will not close the number, so the new file is its only owner.
        let mut other =
            unsafe { std::fs::File::from_raw_fd(libc::dup2(writer.as_raw_fd(), number)) };
        assert!(checked.get().unwrap_err().to_string().contains("closed a file descriptor"));
        drop(checked);
        other.write_all(b"x").unwrap();
        reader.read_exact(&mut [0]).unwrap();
    }

    #[test]
    fn a_file_is_told_from_the_same_file_opened_again_and_from_a_pipe() {
        let open = || std::fs::File::open("/proc/self/exe").unwrap();
        for other in [OwnedFd::from(open()), io::pipe().unwrap().0.into()] {
            let checked = CheckedFd::by_position(open());
            let number = checked.get().unwrap().as_raw_fd();
            // SAFETY: `checked` will not close the number, so the new file is its only owner.
            let _other = unsafe { OwnedFd::from_raw_fd(libc::dup2(other.as_raw_fd(), number)) };
            assert!(!checked.is_intact());
            drop(checked);
        }
    }
}
