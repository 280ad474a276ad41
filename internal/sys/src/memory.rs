//! The only code that touches shared memory. Another process may write any byte at any time, so no plain reference to
//! it is ever made: there are atomics, and copies.

use std::io;
use std::marker::PhantomData;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64};

use memmap2::{MmapOptions, MmapRaw};
use rustix::fs::{
    FallocateFlags, MemfdFlags, SealFlags, fallocate, fcntl_add_seals, fstat, ftruncate,
    memfd_create,
};
use rustix::mm::{Advice, madvise};

use crate::copy::copy_block;
use crate::limits::{check_file_size, map_within_limit};
use crate::processor::LINE;

/// A sparse file in memory. It is sealed at its size, so that no process can turn another's access into a SIGBUS.
pub fn create_sealed_file(len: usize) -> io::Result<OwnedFd> {
    create_file(len, SealFlags::GROW)
}

/// As [`create_sealed_file`], but any process that holds it may [`grow_file`] it.
pub fn create_growable_file(len: usize) -> io::Result<OwnedFd> {
    create_file(len, SealFlags::empty())
}

fn create_file(len: usize, seals: SealFlags) -> io::Result<OwnedFd> {
    check_file_size(len as u64)?;
    let fd = memfd_create("rankwire", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?;
    ftruncate(&fd, len as u64)?;
    fcntl_add_seals(&fd, seals | SealFlags::SHRINK | SealFlags::SEAL)?;
    Ok(fd)
}

/// Makes a growable file at least `len` bytes long. Several processes may do so at once.
pub fn grow_file(fd: BorrowedFd<'_>, len: u64) -> io::Result<()> {
    check_file_size(len)?;
    match ftruncate(fd, len) {
        // The seal refuses the call if another process has made the file longer still.
        Err(error) if (fstat(fd)?.st_size as u64) < len => Err(error.into()),
        _ => Ok(()),
    }
}

/// Gives the memory of a part of a file back to the system. The part then reads as zeros.
pub fn discard_part(fd: BorrowedFd<'_>, offset: u64, len: usize) -> io::Result<()> {
    Ok(fallocate(fd, FallocateFlags::PUNCH_HOLE | FallocateFlags::KEEP_SIZE, offset, len as u64)?)
}

/// The call is glibc's, because rustix's reads the vDSO even where valgrind has unmapped it.
pub fn page_size() -> usize {
    // SAFETY: the call takes only a number, and cannot fail for this one.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

/// The machine's memory and swap space together, in bytes.
pub fn machine_bytes() -> u64 {
    let machine = rustix::system::sysinfo();
    (machine.totalram + machine.totalswap).saturating_mul(machine.mem_unit.into())
}

fn wrong_size() -> io::Error {
    io::Error::other("the job's shared memory does not have the size that its ranks need")
}

/// A window onto a mapping, which it keeps alive.
#[derive(Clone)]
pub struct SharedMemory {
    base: *mut u8,
    len: usize,
    mapping: Arc<MmapRaw>,
}

// SAFETY: the pointer is into a mapping that this value keeps alive, and that is only used through atomics and copies.
unsafe impl Send for SharedMemory {}
// SAFETY: as above.
unsafe impl Sync for SharedMemory {}

impl SharedMemory {
    /// Maps a file from [`create_sealed_file`], which must be `len` bytes long.
    pub fn map(fd: BorrowedFd<'_>, len: usize) -> io::Result<Self> {
        if fstat(fd)?.st_size != len as i64 {
            return Err(wrong_size());
        }
        Self::map_part(fd, 0, len)
    }

    /// Maps a part of a file that cannot shrink. The part must begin on a page.
    pub fn map_part(fd: BorrowedFd<'_>, offset: u64, len: usize) -> io::Result<Self> {
        if (fstat(fd)?.st_size as u64) < offset.saturating_add(len as u64) {
            return Err(wrong_size());
        }
        let map = || MmapOptions::new().offset(offset).len(len).map_raw(fd.as_raw_fd());
        let mapping = map_within_limit(len, map)?;
        // A core dump would fill in every hole of the sparse file.
        mapping.advise(memmap2::Advice::DontDump)?;
        Ok(Self { base: mapping.as_mut_ptr(), len, mapping: Arc::new(mapping) })
    }

    /// Every window starts on a word, so an offset's alignment is its address's.
    pub fn window(&self, offset: usize, len: usize) -> Self {
        assert!(offset.is_multiple_of(8));
        Self { base: self.at(offset, len), len, mapping: self.mapping.clone() }
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.len
    }

    #[inline]
    fn at(&self, offset: usize, len: usize) -> *mut u8 {
        assert!(
            offset <= self.len && len <= self.len - offset,
            "an access beyond a window of shared memory"
        );
        self.base.wrapping_add(offset)
    }

    /// The aligned block of `N` bytes that holds `offset`. One comparison checks it, where any range takes three.
    #[inline(always)]
    fn block<const N: usize>(&self, offset: usize) -> *mut u8 {
        debug_assert!(offset.is_multiple_of(N));
        assert!(offset | (N - 1) < self.len, "an access beyond a window of shared memory");
        self.base.wrapping_add(offset & !(N - 1))
    }

    #[inline(always)]
    pub fn word(&self, offset: usize) -> &AtomicU64 {
        // SAFETY: the word is aligned and inside the mapping, which outlives the borrow of `self`.
        unsafe { AtomicU64::from_ptr(self.block::<8>(offset).cast()) }
    }

    pub fn words(&self, offset: usize, count: usize) -> &[AtomicU64] {
        let words = self.at(offset, count * 8).cast::<AtomicU64>();
        assert!(offset.is_multiple_of(8));
        // SAFETY: the words are aligned and inside the mapping, which outlives the borrow of `self`.
        unsafe { std::slice::from_raw_parts(words, count) }
    }

    #[inline(always)]
    pub fn half_word(&self, offset: usize) -> &AtomicU32 {
        // SAFETY: the word is aligned and inside the mapping, which outlives the borrow of `self`.
        unsafe { AtomicU32::from_ptr(self.block::<4>(offset).cast()) }
    }

    /// The `N` words that follow the first word of the cache line at `line`.
    #[inline(always)]
    pub fn read_after_first_word<const N: usize>(&self, line: usize) -> [u64; N] {
        const { assert!(N < LINE / 8) };
        let words = self.block::<LINE>(line).cast::<u64>().wrapping_add(1);
        // SAFETY: the words are aligned and inside the mapping. The reads are volatile so that the compiler cannot
        // fetch a word again after the caller has checked it.
        std::array::from_fn(|index| unsafe { words.add(index).read_volatile() })
    }

    #[inline(always)]
    pub fn write_after_first_word<const N: usize>(&self, line: usize, values: [u64; N]) {
        const { assert!(N < LINE / 8) };
        let words = self.block::<LINE>(line).cast::<u64>().wrapping_add(1);
        for (index, value) in values.into_iter().enumerate() {
            // SAFETY: the words are aligned and inside the mapping.
            unsafe { words.add(index).write_volatile(value) };
        }
    }

    #[inline]
    pub fn span(&self, offset: usize, len: usize) -> Span<'_> {
        Span { start: self.at(offset, len), len, memory: PhantomData }
    }

    /// Faults the window in with one system call instead of one trap a page. If the call fails, pages fault singly.
    pub fn populate(&self) {
        // The call refuses a range that starts inside a page, as a ring may where pages are larger than 4 KiB.
        let before = self.base.addr() % page_size();
        let (start, len) = (self.base.wrapping_sub(before), before + self.len);
        // SAFETY: the range is inside the mapping, which starts on a page, and this advice changes no contents.
        let _ = unsafe { madvise(start.cast(), len, Advice::LinuxPopulateWrite) };
    }

    /// Memcheck knows only this process's writes. After a copy of uninitialised bytes, such as a struct's padding, it
    /// would take that place as uninitialised for good. This has it forget such copies.
    pub fn mark_initialised(&self, offset: usize, len: usize) {
        crate::checkers::mark_initialised(self.at(offset, len), len);
    }

    /// Clears the last byte of each cache line in a range of whole lines.
    #[inline]
    pub fn dirty_lines(&self, offset: usize, len: usize) {
        let start = self.at(offset, len);
        for line in 0..len / LINE {
            // SAFETY: the byte is inside the range that `at` checked.
            unsafe { start.add(line * LINE + LINE - 1).write_volatile(0) };
        }
    }

    #[inline]
    pub fn prefetch_for_write(&self, offset: usize) {
        crate::processor::prefetch_for_write(self.base.wrapping_add(offset));
    }
}

/// Bytes that hold a payload, and to which no reference is made. They are usually in shared memory.
#[derive(Clone, Copy)]
pub struct Span<'a> {
    start: *mut u8,
    len: usize,
    memory: PhantomData<&'a SharedMemory>,
}

impl<'a> Span<'a> {
    #[inline]
    pub fn of(bytes: &'a mut [u8]) -> Self {
        Self { start: bytes.as_mut_ptr(), len: bytes.len(), memory: PhantomData }
    }

    /// # Safety
    /// For `'a` the bytes must be valid for every access that is made through the span, and no reference to them may be
    /// used that such an access would break.
    #[inline]
    pub unsafe fn from_raw_parts(start: *mut u8, len: usize) -> Self {
        Self { start, len, memory: PhantomData }
    }

    /// No bytes, for a record without a payload.
    pub const EMPTY: Self = Self { start: ptr::dangling_mut(), len: 0, memory: PhantomData };

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Valid for reads and writes of [`Span::len`] bytes while the span's source is borrowed.
    #[inline]
    pub fn as_ptr(&self) -> *mut u8 {
        self.start
    }

    /// Panics if the range is beyond the span.
    #[inline]
    pub fn slice(&self, offset: usize, len: usize) -> Self {
        assert!(len <= self.len && offset <= self.len - len);
        Self { start: self.start.wrapping_add(offset), len, memory: PhantomData }
    }

    /// Copies `bytes` to the start of the span. Panics if they do not fit.
    #[inline]
    pub fn write(&self, bytes: &[u8]) {
        assert!(bytes.len() <= self.len);
        // SAFETY: both ranges are valid for this length, and no reference points into shared memory.
        unsafe { copy_block(bytes.as_ptr(), self.start, bytes.len()) }
    }

    /// Fills `bytes` from the start of the span. Panics if the span is shorter.
    #[inline]
    pub fn read(&self, bytes: &mut [u8]) {
        assert!(bytes.len() <= self.len);
        // SAFETY: both ranges are valid for this length, and no reference points into shared memory.
        unsafe { copy_block(self.start, bytes.as_mut_ptr(), bytes.len()) }
    }

    #[inline]
    pub fn append_to(&self, bytes: &mut Vec<u8>) {
        bytes.reserve(self.len);
        // SAFETY: `reserve` made room for `len` more bytes, and the copy initialises them all.
        unsafe {
            copy_block(self.start, bytes.as_mut_ptr().add(bytes.len()), self.len);
            bytes.set_len(bytes.len() + self.len);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::os::fd::AsFd;

    use super::*;

    #[test]
    fn a_window_that_starts_inside_a_page_is_populated_like_one_that_starts_on_it() {
        let page = page_size();
        // Before Linux 5.14 neither is.
        let blocks_after_populating_from = |offset| {
            let file = create_sealed_file(4 * page).unwrap();
            let memory = SharedMemory::map(file.as_fd(), 4 * page).unwrap();
            memory.window(offset, 3 * page - offset).populate();
            fstat(&file).unwrap().st_blocks
        };
        assert_eq!(blocks_after_populating_from(page + 128), blocks_after_populating_from(page));
    }
}
