//! Parallel files, after MPI-IO, on any POSIX file system that the ranks share.
//!
//! A transfer is first resolved against the view into a [`Footprint`](crate::buffer::Footprint) in the
//! file (`transfer`), and then carried out by the rank alone (`independent`) or with the others (`two_phase`),
//! on the calling thread or on a worker (`queue`), and in pieces if it needs a `conversion`. Every collective call ends
//! in an agreement of its `participants`. `nfs` and `lookup` make up for what an NFS client caches.

mod conversion;
mod disk;
mod hints;
mod independent;
mod lookup;
mod nfs;
mod open;
mod options;
mod participants;
mod queue;
mod seek;
mod shared;
mod transfer;
mod two_phase;
mod view;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use parking_lot::Mutex;

use crate::call::Call;
use crate::protocol::fingerprint::{CallKind, Fingerprint};
use crate::{Comm, Error, ErrorKind, Result};
pub use conversion::Conversion;
use disk::{Direction, Disk};
use hints::Hints;
pub use options::Access;
use participants::Participants;
use queue::CallQueue;
pub use seek::Seek;
use shared::OpenFile;
pub use transfer::{At, TransferOptions};
use view::FileView;

/// A file that the ranks of a communicator have opened together. Every method that takes a [`Call`] is collective, but
/// for transfers, where [`At`] says which are. `rankwire::File` describes the methods that it wraps.
pub struct File {
    shared: Arc<OpenFile>,
    opened_by: Comm,
    absolute_path: PathBuf,
    access: Access,
    state: Mutex<FileState>,
    /// Non-blocking calls. Independent ones have their own queue, so that none waits for another rank.
    independent_calls: CallQueue,
    collective_calls: CallQueue,
}

struct FileState {
    view: FileView,
    position: u64,
    hints: Hints,
    atomic: bool,
    closed: bool,
}

type Resize = fn(&Disk, u64) -> Result<()>;

impl File {
    pub fn comm(&self) -> &Comm {
        &self.opened_by
    }

    pub fn path(&self) -> &Path {
        &self.shared.disk.path
    }

    pub fn size(&self) -> Result<u64> {
        self.shared.disk.size()
    }

    pub fn hints(&self) -> BTreeMap<String, String> {
        self.state.lock().hints.listed(self.shared.involves_nfs)
    }

    pub fn set_size(&self, bytes: u64, call: Call) -> Result<()> {
        self.resize(CallKind::SetSize, bytes, Disk::set_size, call)
    }

    pub fn preallocate(&self, bytes: u64, call: Call) -> Result<()> {
        self.resize(CallKind::Preallocate, bytes, Disk::preallocate, call)
    }

    pub fn sync(&self, call: Call) -> Result<()> {
        let ranks = self.after_all_calls(call)?;
        let disk = &self.shared.disk;
        let synced = if self.access.write { disk.sync() } else { disk.refresh() };
        ranks.confirm(Fingerprint::of(CallKind::Sync), synced, call)
    }

    pub fn set_hints(&self, changes: &[(String, String)], call: Call) -> Result<()> {
        let ranks = self.after_collective_calls(call)?;
        let wanted = self.state.lock().hints.changed(changes);
        let hints = ranks.exchange(Fingerprint::of(CallKind::SetHints), wanted, call)?[0];
        self.state.lock().hints = hints;
        Ok(())
    }

    /// In atomic mode, transfers that overlap take effect as if one came after the other.
    pub fn set_atomic(&self, atomic: bool, call: Call) -> Result<()> {
        let fingerprint = Fingerprint::of(CallKind::SetAtomic).list([atomic.into()]);
        let ranks = self.after_all_calls(call)?;
        ranks.confirm(fingerprint, Ok(()), call)?;
        if atomic && self.shared.involves_nfs && self.access.write {
            self.check_locks_are_shared(ranks, call)?;
        }
        self.state.lock().atomic = atomic;
        Ok(())
    }

    pub fn is_atomic(&self) -> bool {
        self.state.lock().atomic
    }

    /// An NFS mount may grant locks that no other node hears of, and says nothing about it.
    fn check_locks_are_shared(&self, ranks: &Participants, call: Call) -> Result<()> {
        let (disk, step) = (&self.shared.disk, Fingerprint::of(CallKind::SetAtomic));
        let held = ranks.leads().then(|| disk.lock_probe()).transpose();
        let held = ranks.confirm(step, held, call)?;
        ranks.confirm(step, if held.is_some() { Ok(()) } else { disk.check_sees_probe() }, call)
    }

    fn resize(&self, step: CallKind, bytes: u64, change: Resize, call: Call) -> Result<()> {
        let ranks = self.after_all_calls(call)?;
        let allowed =
            self.check_permits(Direction::Write).and_then(|()| self.check_random_access());
        ranks.confirm(Fingerprint::of(step).bytes(bytes as usize), allowed, call)?;
        ranks.on_leader(step, call, || change(&self.shared.disk, bytes))
    }

    /// The ranks, once the collective calls that were started earlier have finished.
    fn after_collective_calls(&self, call: Call) -> Result<&Participants> {
        self.check_open()?;
        self.collective_calls.drain(&self.shared.ranks.comm, call)?;
        Ok(&self.shared.ranks)
    }

    /// The ranks, once every call that was started earlier has finished.
    fn after_all_calls(&self, call: Call) -> Result<&Participants> {
        self.independent_calls.drain(&self.shared.ranks.comm, call)?;
        self.after_collective_calls(call)
    }

    fn check_open(&self) -> Result<()> {
        self.opened_by.engine().check_caller()?;
        if self.state.lock().closed {
            return Err(self.error(ErrorKind::Closed, "it is closed"));
        }
        Ok(())
    }

    fn check_permits(&self, direction: Direction) -> Result<()> {
        let (kind, cause) = match direction {
            Direction::Read if !self.access.read => {
                (io::ErrorKind::PermissionDenied, "it is not open for reading")
            }
            Direction::Write if !self.access.write => {
                (io::ErrorKind::ReadOnlyFilesystem, "it is not open for writing")
            }
            _ => return Ok(()),
        };
        Err(self.error(ErrorKind::Io(kind), cause))
    }

    fn check_random_access(&self) -> Result<()> {
        if self.access.sequential {
            let cause =
                "it is open in sequential mode, which allows only transfers at the shared pointer";
            return Err(self.error(ErrorKind::Io(io::ErrorKind::Unsupported), cause));
        }
        Ok(())
    }

    fn error(&self, kind: ErrorKind, cause: impl fmt::Display) -> Error {
        self.shared.disk.error(kind, cause)
    }
}
