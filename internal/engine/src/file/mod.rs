//! Parallel files, after MPI-IO, on any POSIX file system that the ranks share.
//!
//! A transfer is first resolved against the view into a [`Footprint`](crate::buffer::Footprint) in the
//! file (`transfer`), and then carried out by the rank alone (`direct`) or with the others (`two_phase`),
//! on the calling thread or on a worker (`lane`). Every collective call ends in an agreement (`agree`).

mod agree;
mod direct;
mod disk;
mod hints;
mod lane;
mod open;
mod options;
mod transfer;
mod two_phase;
mod view;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use parking_lot::Mutex;

use crate::protocol::fingerprint::{Fingerprint, Kind};
use crate::raw::{Call, Counter};
use crate::{Comm, Error, ErrorKind, Result};
use agree::Team;
use disk::Disk;
use hints::Hints;
use lane::Lane;
pub use options::Access;
pub use transfer::At;
use transfer::Direction;
pub use view::Seek;
use view::View;

/// A file that the ranks of a communicator have opened together. Every method that takes a [`Call`] is collective, but
/// for transfers, where [`At`] says which are. `rankwire::File` describes the methods that it wraps.
pub struct File {
    shared: Arc<Shared>,
    opened_by: Comm,
    absolute_path: PathBuf,
    access: Access,
    state: Mutex<State>,
    /// Non-blocking calls. Those of one rank have their own lane, so that none waits for another rank.
    alone: Lane,
    together: Lane,
}

/// What a transfer needs, on whichever thread it runs.
struct Shared {
    team: Team,
    disk: Disk,
    /// The shared pointer, which lives with rank 0.
    pointer: Counter,
}

struct State {
    view: View,
    position: u64,
    hints: Hints,
    atomic: bool,
    closed: bool,
}

impl File {
    pub fn delete(path: &Path) -> Result<()> {
        disk::delete(path)
    }

    pub fn comm(&self) -> &Comm {
        &self.opened_by
    }

    pub fn path(&self) -> &Path {
        self.shared.disk.path()
    }

    pub fn size(&self) -> Result<u64> {
        self.shared.disk.size()
    }

    pub fn hints(&self) -> BTreeMap<String, String> {
        self.state.lock().hints.listed()
    }

    pub fn set_size(&self, bytes: u64, call: Call) -> Result<()> {
        self.resize(Kind::SetSize, bytes, Disk::set_size, call)
    }

    pub fn preallocate(&self, bytes: u64, call: Call) -> Result<()> {
        self.resize(Kind::Preallocate, bytes, Disk::preallocate, call)
    }

    pub fn sync(&self, call: Call) -> Result<()> {
        let team = self.settled(call)?;
        let synced = if self.access.write { self.shared.disk.sync() } else { Ok(()) };
        team.confirm(Kind::Sync, synced, call)
    }

    pub fn set_hints(&self, changes: &[(String, String)], call: Call) -> Result<()> {
        let team = self.in_turn(call)?;
        let wanted = self.state.lock().hints.changed(changes);
        let hints = team.exchange(Kind::SetHints, wanted, call)?[0];
        self.state.lock().hints = hints;
        Ok(())
    }

    /// In atomic mode, transfers that overlap take effect as if one came after the other.
    pub fn set_atomic(&self, atomic: bool, call: Call) -> Result<()> {
        let fingerprint = Fingerprint::of(Kind::SetAtomic).list([atomic.into()]);
        self.settled(call)?.confirm(fingerprint, Ok(()), call)?;
        self.state.lock().atomic = atomic;
        Ok(())
    }

    pub fn is_atomic(&self) -> bool {
        self.state.lock().atomic
    }

    fn resize(
        &self,
        step: Kind,
        bytes: u64,
        change: fn(&Disk, u64) -> Result<()>,
        call: Call,
    ) -> Result<()> {
        let team = self.settled(call)?;
        let allowed =
            self.check_permits(Direction::Write).and_then(|()| self.check_random_access());
        team.confirm(Fingerprint::of(step).bytes(bytes as usize), allowed, call)?;
        team.led(step, call, || change(&self.shared.disk, bytes))
    }

    /// The team, once the collective calls that were started earlier have finished.
    fn in_turn(&self, call: Call) -> Result<&Team> {
        self.check_open()?;
        self.together.drain(&self.shared.team.comm, call)?;
        Ok(&self.shared.team)
    }

    /// The team, once every call that was started earlier has finished.
    fn settled(&self, call: Call) -> Result<&Team> {
        self.alone.drain(&self.shared.team.comm, call)?;
        self.in_turn(call)
    }

    fn check_open(&self) -> Result<()> {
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
