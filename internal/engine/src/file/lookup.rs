//! Finding the file that a path names now, and the same one on every rank.
//!
//! An NFS client remembers what each name in a folder stood for, or that it stood for nothing, until it notices that the
//! folder's time has changed, which can take a minute. So a node may miss a new file, or open the one that had its name
//! before a rename.

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use rankwire_sys::file::{self as sys, FileSystem};

use super::disk::{Disk, Identity};
use super::participants::Participants;
use crate::call::Call;
use crate::protocol::fingerprint::{CallKind, Fingerprint};
use crate::{Error, ErrorKind, Result};

/// As many as the kernel follows in one path.
const MAX_LINKS: usize = 40;
/// The pauses before the ranks look again. They outlast a tick of the coarsest clock that a server stamps folders with.
const PAUSES: [Duration; 4] = [
    Duration::from_millis(10),
    Duration::from_millis(100),
    Duration::from_secs(1),
    Duration::from_secs(1),
];

const NOT_FOUND: ErrorKind = ErrorKind::Io(io::ErrorKind::NotFound);
const STALE: ErrorKind = ErrorKind::Io(io::ErrorKind::StaleNetworkFileHandle);

/// Runs `act`, which uses `path` and must not reach a file that no longer has that name.
pub(super) fn with_current_names<T>(path: &Path, act: impl FnMut() -> Result<T>) -> Result<T> {
    if is_on_nfs(path) {
        refresh_names(path, &mut { MAX_LINKS });
    }
    retry_if_outdated(path, act)
}

/// Opens the file that rank 0 has open as `leaders`, on every rank that has no `disk` yet. Also says whether any rank
/// reaches it over NFS.
pub(super) fn open_everywhere(
    ranks: &Participants,
    path: &Path,
    leaders: Identity,
    mut disk: Option<Disk>,
    open: impl Fn() -> Result<Disk>,
    call: Call,
) -> Result<(Disk, bool)> {
    let mut pauses = PAUSES.into_iter();
    loop {
        let pause = pauses.next();
        let opened = match disk.take() {
            Some(disk) => Ok(disk),
            None => retry_if_outdated(path, || check_same_file(open()?, leaders)),
        };
        let mine = match opened {
            Ok(opened) => Ok(Some(disk.insert(opened).identity.is_on_nfs)),
            Err(error) if pause.is_some() && may_be_outdated(&error) && is_on_nfs(path) => Ok(None),
            Err(error) => Err(with_advice(error)),
        };
        let all = ranks.exchange(Fingerprint::of(CallKind::Open), mine, call)?;
        if let Some(disk) = disk.take_if(|_| !all.contains(&None)) {
            return Ok((disk, all.contains(&Some(true))));
        }
        // The folder may have changed twice within one tick, with a node looking in between. That node keeps its
        // answer until another node gives the folder a later time.
        ranks.on_leader(CallKind::Open, call, || {
            std::thread::sleep(pause.unwrap_or_default());
            let resolved = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
            if let Err(error) = sys::touch(folder_of(&resolved)) {
                log::debug!("cannot touch the folder of {}: {error}", path.display());
            }
            Ok(())
        })?;
    }
}

fn check_same_file(disk: Disk, leaders: Identity) -> Result<Disk> {
    // Other file systems may number a file differently on each node.
    let is_comparable = disk.identity.is_on_nfs || leaders.is_on_nfs;
    let (mine, theirs) = (disk.identity.inode, leaders.inode);
    if is_comparable && mine != theirs {
        let cause = format!(
            "it is another file (inode {mine}) than the one that rank 0 has opened (inode {theirs}); \
             every node must mount the same folder, and nothing may replace the file meanwhile"
        );
        return Err(disk.error(STALE, cause));
    }
    Ok(disk)
}

fn with_advice(error: Error) -> Error {
    if error.kind() != NOT_FOUND {
        return error;
    }
    let advice = "rank 0 can see it, so use a file system that all the nodes share";
    Error::new(error.kind(), format!("{error}; {advice}"))
}

fn may_be_outdated(error: &Error) -> bool {
    [NOT_FOUND, STALE].contains(&error.kind())
}

fn retry_if_outdated<T>(path: &Path, mut act: impl FnMut() -> Result<T>) -> Result<T> {
    match act() {
        Err(error) if may_be_outdated(&error) => {
            refresh_names(path, &mut { MAX_LINKS });
            act()
        }
        outcome => outcome,
    }
}

/// Has this node ask the server for the time of each folder on the way to `path`, from the top down. Failures are left
/// for the call that uses the path to report.
fn refresh_names(path: &Path, links_left: &mut usize) {
    let steps: Vec<&Path> = path.ancestors().filter(|step| step.parent().is_some()).collect();
    for step in steps.into_iter().rev() {
        let _ = sys::revalidate(folder_of(step));
        if *links_left > 0
            && let Ok(target) = fs::read_link(step)
        {
            *links_left -= 1;
            refresh_names(&folder_of(step).join(target), links_left);
        }
    }
}

/// Judges a path that does not exist by the nearest folder that does.
fn is_on_nfs(path: &Path) -> bool {
    let nearest = path.ancestors().find_map(|step| FileSystem::at(or_here(step)).ok());
    nearest == Some(FileSystem::Nfs)
}

fn folder_of(path: &Path) -> &Path {
    or_here(path.parent().unwrap_or(path))
}

fn or_here(path: &Path) -> &Path {
    if path.as_os_str().is_empty() { Path::new(".") } else { path }
}
