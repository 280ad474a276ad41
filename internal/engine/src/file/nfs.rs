//! Keeping a node's page cache from losing or hiding what other nodes write to a file on NFS.
//!
//! Linux's client widens a write to the whole of a cached page, and so sends the server old bytes that another node may
//! have changed since. It does not while the node holds any lock on a part of the file (`nfs_can_extend_write`). Taking
//! a lock also empties the cache. Direct I/O passes the cache by, and on NFS needs no alignment.
//!
//! | access | way |
//! |---|---|
//! | a write | under a lock, and on the server before the lock is released |
//! | a read of a file that is open for writing | direct, since a lock would empty the cache at each read anyway |
//! | a read of a read-only file | from the cache, which opening and syncing empty |
//!
//! None of this needs a lock to keep anyone out, so locks that hold on one node only (`nolock`) serve as well, and no
//! lock is waited for. Where none can be had, the access is direct. Only atomic mode needs more.

use std::fs::File;
use std::io;
use std::ops::Range;

use rankwire_sys::file::{self as sys, LockKind};

/// A multiple of the page size of every node, whatever its processor.
pub(super) const LARGEST_PAGE_BYTES: usize = 64 << 10;

/// Locked only to empty the cache. It lies past any data, so that no transfer is in the way.
const REFRESH_BYTE: Range<isize> = 1 << 62..(1 << 62) + 1;
/// Locked only to find out whether other nodes see the lock.
pub(super) const PROBE_BYTE: Range<isize> = REFRESH_BYTE.end..REFRESH_BYTE.end + 1;

/// How one descriptor uses the cache. Its threads share its flags and locks, and so take turns with this.
#[derive(Default)]
pub(super) struct CacheControl {
    is_direct: bool,
    /// A lock service that is down can take long to refuse, so it is asked only once.
    has_no_locks: bool,
}

impl CacheControl {
    pub fn set_direct(&mut self, file: &File, is_direct: bool) -> io::Result<()> {
        if self.is_direct != is_direct {
            sys::set_direct(file, is_direct)?;
            self.is_direct = is_direct;
        }
        Ok(())
    }

    /// Makes a write that begins at `offset` change no byte but its own. Returns what it has locked, if anything.
    ///
    /// One byte is enough, and with more, ranks whose blocks interleave would be in each other's way.
    pub fn begin_write(&mut self, file: &File, offset: isize) -> io::Result<Option<Range<isize>>> {
        let first_byte = offset..offset + 1;
        self.set_direct(file, self.has_no_locks)?;
        if self.try_lock(file, &first_byte, LockKind::Write) {
            return Ok(Some(first_byte));
        }
        self.set_direct(file, true).map(|()| None)
    }

    /// Makes later reads of a read-only file see all that has reached the server. Comparing times, as `open` does, is
    /// not enough, since writes within one tick of the server's clock leave the same time.
    pub fn refresh(&mut self, file: &File) -> io::Result<()> {
        let is_emptied = self.try_lock(file, &REFRESH_BYTE, LockKind::Read);
        if is_emptied {
            sys::set_lock(file, &REFRESH_BYTE, LockKind::Unlock)?;
        }
        self.set_direct(file, !is_emptied)
    }

    fn try_lock(&mut self, file: &File, span: &Range<isize>, kind: LockKind) -> bool {
        if self.has_no_locks {
            return false;
        }
        sys::try_lock(file, span, kind).unwrap_or_else(|error| {
            log::debug!("using direct I/O on a file on NFS that cannot be locked: {error}");
            self.has_no_locks = true;
            false
        })
    }
}
