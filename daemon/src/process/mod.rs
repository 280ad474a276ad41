//! Unix processes, as the daemon and the launcher both need them: starting, signalling and finding them.

mod affinity;
mod kill_sockets;
mod limits;
pub mod orphans;
mod signals;
mod spawn;
mod streams;
mod topology;

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Access, access};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

pub use self::affinity::on_share_of_cores;
pub(crate) use self::affinity::shared_cpu_count;
pub(crate) use self::kill_sockets::KillSockets;
pub use self::limits::RankLimits;
pub use self::signals::{Caught, Signals};
pub(crate) use self::spawn::{RankCommand, spawn_rank};
pub(crate) use self::streams::{RankInput, resize_terminal};
pub use self::topology::{Topology, Unit, core_count};

/// Raises the soft limit on descriptors to the hard one, and returns the limit as it was.
pub fn raise_descriptor_limit() -> Rlimit {
    let before = getrlimit(Resource::Nofile);
    // Where this is refused, the lower limit shows in `status` and in the refusal of a large job.
    let _ = setrlimit(Resource::Nofile, Rlimit { current: before.maximum, ..before });
    before
}

/// The file that `name` stands for in `directory`. A name with no `/` is looked for along `search`, a value of `PATH`,
/// and then in the directory itself, as `mpiexec` does.
pub fn find_program(name: &Path, search: &OsStr, directory: &Path) -> PathBuf {
    if name.as_os_str().as_bytes().contains(&b'/') {
        return name.into();
    }
    let mut candidates =
        std::env::split_paths(search).map(|folder| directory.join(folder).join(name));
    let found = candidates.find(|file| access(file, Access::EXEC_OK).is_ok() && file.is_file());
    found.unwrap_or_else(|| Path::new(".").join(name))
}

/// The folders of `first` and then those of `path`, all written as in `PATH`.
pub fn search_before(first: &OsStr, path: &OsStr) -> OsString {
    if first.is_empty() { path.into() } else { [first, path].join(OsStr::new(":")) }
}
