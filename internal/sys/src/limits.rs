//! Refusals under `ulimit -f` and `ulimit -v` that name the limit and the size needed.
//!
//! Both are checked beforehand. The kernel answers a file that is too long with SIGXFSZ, which ends the process. And a
//! mapping that only just fits leaves the next allocation to fail, which aborts it.

use std::alloc::{GlobalAlloc, Layout, System};
use std::fmt;
use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::os::fd::AsFd;
use std::path::Path;
use std::thread::{Builder, JoinHandle};

use rustix::fs::{Mode, OFlags};
use rustix::process::{Resource, getrlimit};

/// Left free by a mapping, for the heap and the library's threads.
const SPARE_AFTER_MAPPING: u64 = 4 << 20;
/// Left free by a thread's stack, for its guard, its signal stack and its first allocations.
const SPARE_AFTER_THREAD: u64 = 1 << 20;
/// The standard library's own default.
pub const DEFAULT_STACK_BYTES: usize = 2 << 20;

/// The soft limit on a file's size, in bytes.
pub fn file_limit() -> Option<u64> {
    getrlimit(Resource::Fsize).current
}

/// Sizes are in KiB, which is the unit of bash's `ulimit`.
fn file_refusal(needed: u64, limit: u64) -> io::Error {
    let (needed, limit) = (needed.div_ceil(1024), limit / 1024);
    let text = format!(
        "it needs a file size of at least {needed} KiB, and the limit (`ulimit -f`) is {limit} KiB"
    );
    io::Error::new(ErrorKind::FileTooLarge, text)
}

/// Refuses to write up to, or to grow a file to, a length that is over the limit. A file in memory counts too.
pub fn check_file_size(bytes: u64) -> io::Result<()> {
    match file_limit() {
        Some(limit) if bytes > limit => Err(file_refusal(bytes, limit)),
        _ => Ok(()),
    }
}

/// As `write_all`, for a file that is empty. Only for a process that has called [`prepare_command`].
pub fn fill_file(mut file: File, contents: &[u8]) -> io::Result<()> {
    file.write_all(contents).map_err(|error| match error.kind() {
        ErrorKind::FileTooLarge => check_file_size(contents.len() as u64).err().unwrap_or(error),
        _ => error,
    })
}

/// As `fs::write`. Only for a process that has called [`prepare_command`].
pub fn write_file(path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> io::Result<()> {
    fill_file(File::create(path)?, contents.as_ref())
}

/// Explains a write at the end of `file` that has failed with `unwritten` bytes left, if the limit was the cause.
pub fn explain_write(error: io::Error, file: impl AsFd, unwritten: usize) -> io::Error {
    let size = rustix::fs::fstat(file).ok().filter(|_| error.kind() == ErrorKind::FileTooLarge);
    size.and_then(|it| check_file_size(it.st_size as u64 + unwritten as u64).err()).unwrap_or(error)
}

/// A new file that is written from start to end, and whose length is not known beforehand. What is over the limit is
/// counted and dropped, so that the error from `flush` can give the whole length.
pub struct CountedFile {
    pub file: File,
    bytes: u64,
}

impl CountedFile {
    pub fn new(file: File) -> Self {
        Self { file, bytes: 0 }
    }

    /// The limit does not apply to a pipe or a device.
    fn check(&self, bytes: u64) -> io::Result<()> {
        check_file_size(bytes)
            .or_else(|refusal| if self.file.metadata()?.is_file() { Err(refusal) } else { Ok(()) })
    }
}

impl Write for CountedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let fits = self.check(self.bytes + bytes.len() as u64).is_ok();
        let taken = if fits { self.file.write(bytes)? } else { bytes.len() };
        self.bytes += taken as u64;
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.check(self.bytes)
    }
}

/// By how much a request goes over the limit on address space. Finding and showing it allocates nothing.
#[derive(Debug)]
pub struct AddressShortage {
    more: u64,
    total: u64,
    limit: u64,
}

impl AddressShortage {
    /// `None` unless `more` bytes, and `spare` after them, would be over the limit.
    fn of(more: u64, spare: u64) -> Option<Self> {
        let limit = getrlimit(Resource::As).current?;
        let total = mapped_bytes().unwrap_or(0).saturating_add(more).saturating_add(spare);
        (total > limit).then_some(Self { more, total, limit })
    }

    /// For an allocation that has failed: a clause to add to its error, which is empty unless the limit was the cause.
    pub fn clause(bytes: u64) -> String {
        Self::of(bytes, SPARE_AFTER_THREAD).map_or_else(String::new, |it| format!(": {it}"))
    }

    fn check(more: usize, spare: u64) -> io::Result<()> {
        let refusal = |it: Self| Err(io::Error::new(ErrorKind::OutOfMemory, it.to_string()));
        Self::of(more as u64, spare).map_or(Ok(()), refusal)
    }
}

impl fmt::Display for AddressShortage {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [more, total] = [self.more, self.total].map(|bytes| bytes.div_ceil(1024));
        let limit = self.limit / 1024;
        write!(
            out,
            "it needs {more} KiB more of address space, at least {total} KiB in all, and the limit (`ulimit -v`) is {limit} KiB"
        )
    }
}

fn mapped_bytes() -> Option<u64> {
    let flags = OFlags::RDONLY | OFlags::CLOEXEC;
    let (file, mut text) =
        (rustix::fs::open(c"/proc/self/statm", flags, Mode::empty()).ok()?, [0; 32]);
    let length = rustix::io::read(file, &mut text).ok()?;
    let pages: u64 = str::from_utf8(&text[..length]).ok()?.split(' ').next()?.parse().ok()?;
    Some(pages * crate::memory::page_size() as u64)
}

/// Calls `map`, which maps `bytes`, unless that would leave no room to go on.
pub fn map_within_limit<T>(bytes: usize, map: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    let check = || AddressShortage::check(bytes, SPARE_AFTER_MAPPING);
    // Another thread may take the room in between.
    check().and_then(|()| map()).or_else(|error| check().and(Err(error)))
}

/// Has `spawn` start a thread from a builder with this name and stack, unless that would leave no room to go on.
pub fn spawn_within_limit<T>(
    name: &str,
    stack_bytes: usize,
    spawn: impl FnOnce(Builder) -> io::Result<T>,
) -> io::Result<T> {
    let check = || AddressShortage::check(stack_bytes, SPARE_AFTER_THREAD);
    check()?;
    spawn(Builder::new().name(name.into()).stack_size(stack_bytes)).or_else(|error| {
        check()?;
        let text =
            "there are too many processes and threads (`ulimit -u`, or a cgroup's `pids.max`)";
        Err(if error.kind() == ErrorKind::WouldBlock { io::Error::other(text) } else { error })
    })
}

/// As [`spawn_within_limit`], for a thread with the usual stack that borrows nothing.
pub fn spawn_thread<T: Send + 'static>(
    name: &str,
    run: impl FnOnce() -> T + Send + 'static,
) -> io::Result<JoinHandle<T>> {
    spawn_within_limit(name, DEFAULT_STACK_BYTES, |builder| builder.spawn(run))
}

/// For the command's own processes, before they start a thread. The programs that they start are not affected.
pub fn prepare_command() {
    extern "C" fn ignore(_: libc::c_int, _: *mut libc::siginfo_t, _: *mut libc::c_void) {}
    // A write over the limit then fails like any other. Unlike `SIG_IGN`, a handler does not outlast `exec`.
    crate::crash::signal::catch(libc::SIGXFSZ, ignore, libc::SA_RESTART);
    if getrlimit(Resource::As).current.is_some() {
        // Each thread's own arena would take 64 MiB of the limit.
        // SAFETY: the call takes only numbers.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
}

/// The system's allocator, which says so when `ulimit -v` is why it has failed.
pub struct ExplainingAllocator;

impl ExplainingAllocator {
    #[inline]
    fn explained(memory: *mut u8, bytes: usize) -> *mut u8 {
        if memory.is_null() {
            Self::explain(bytes);
        }
        memory
    }

    #[cold]
    fn explain(bytes: usize) {
        let Some(shortage) = AddressShortage::of(bytes as u64, SPARE_AFTER_THREAD) else { return };
        let mut line = io::Cursor::new([0; 256]);
        let _ = writeln!(line, "error: rankwire is out of memory: {shortage}");
        let _ =
            rustix::io::write(rustix::stdio::stderr(), &line.get_ref()[..line.position() as usize]);
    }
}

// SAFETY: each call is passed to `System` as it came, and so is its result. Nothing here allocates or unwinds.
unsafe impl GlobalAlloc for ExplainingAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as the caller promises.
        Self::explained(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as the caller promises.
        Self::explained(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        // SAFETY: as the caller promises.
        Self::explained(unsafe { System.realloc(memory, layout, bytes) }, bytes)
    }

    #[inline]
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: as the caller promises.
        unsafe { System.dealloc(memory, layout) }
    }
}
