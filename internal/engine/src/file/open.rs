//! Opening and closing.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::thread::JoinHandle;
use std::{fs, io};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::agree::Team;
use super::{Access, Disk, File, Hints, Lane, Shared, State, View, disk};
use crate::protocol::fingerprint::{Fingerprint, Kind};
use crate::raw::{Call, Counter};
use crate::{Comm, Error, ErrorKind, Result};

/// The shared pointers of a communicator's files that were dropped and not closed.
///
/// A drop cannot wait to learn that the other ranks have finished with the pointer, so each rank
/// mentions one such file at every later open, and rank 0 frees a pointer once all have mentioned it.
#[derive(Default)]
struct Abandoned {
    /// Each with its file, which a non-blocking call may still be using.
    to_mention: Mutex<Vec<(Counter, Weak<Shared>)>>,
    mentions: Mutex<FxHashMap<u64, usize>>,
}

/// What rank 0 makes before the others look for the file. Dropping it undoes that.
struct Prepared<'a> {
    comm: &'a Comm,
    pointer: Option<Counter>,
    created: Option<PathBuf>,
}

impl File {
    /// Waits for unfinished transfers, and closes the file. This fails on every rank if any write has failed on any.
    pub fn close(&self, call: Call) -> Result<()> {
        let team = self.settled(call)?;
        for lane in [&self.alone, &self.together] {
            lane.close().map(JoinHandle::join);
        }
        let flushed = team.confirm(Kind::Close, self.shared.disk.flush(), call);
        if flushed.as_ref().is_err_and(|error| !matches!(error.kind(), ErrorKind::Io(_))) {
            // The other ranks may not be closing, so this is no more than a drop.
            return flushed;
        }
        self.state.lock().closed = true;
        if team.leads() {
            team.comm.counter_close(self.shared.pointer);
        }
        if self.access.delete_on_close {
            team.led(Kind::Close, call, || self.remove())?;
        }
        flushed
    }

    pub fn open(
        comm: &Comm,
        path: &Path,
        access: Access,
        hints: &[(String, String)],
        call: Call,
    ) -> Result<Self> {
        let team = Team::new(comm.dup_for_library(call)?);
        let hints = agree_on_arguments(comm, &team, path, access, hints, call)?;

        // Rank 0 goes first, so that only one rank creates or empties the file, and so that a rank that
        // does not share its file system finds nothing instead of making a file of its own.
        let mut prepared = Prepared { comm, pointer: None, created: None };
        let mut disk = None;
        let (pointer, position) = team.led(Kind::Open, call, || {
            let opened = disk.insert(prepared.open(path, access)?);
            let start = if access.append { opened.size()? } else { 0 };
            let pointer = *prepared.pointer.insert(comm.counter_open()?);
            comm.counter_add(pointer, start as i64)?;
            Ok((pointer.to_word(), start))
        })?;

        let disk = disk
            .map_or_else(|| Disk::open(path, &mut system_options(access)).map_err(unshared), Ok);
        let disk = team.confirm(Kind::Open, disk, call)?;
        (prepared.pointer, prepared.created) = (None, None);
        let view = View::of_bytes();
        Ok(Self {
            shared: Arc::new(Shared { team, disk, pointer: Counter::from_word(pointer) }),
            opened_by: comm.clone(),
            // The working directory may have changed by the time the file is closed.
            absolute_path: std::path::absolute(path).unwrap_or_else(|_| path.to_owned()),
            access,
            state: Mutex::new(State { view, position, hints, atomic: false, closed: false }),
            alone: Lane::default(),
            together: Lane::default(),
        })
    }

    /// Deletes the file, unless someone has done so already.
    fn remove(&self) -> Result<()> {
        match disk::delete(&self.absolute_path) {
            Err(error) if error.kind() == ErrorKind::Io(io::ErrorKind::NotFound) => Ok(()),
            outcome => outcome,
        }
    }
}

impl Drop for File {
    fn drop(&mut self) {
        if self.state.get_mut().closed || self.opened_by.engine().is_forked() {
            return;
        }
        // Independent transfers would be lost if the process now ended. Collective ones may wait for other ranks.
        self.alone.close().map(JoinHandle::join);
        self.together.close();
        let abandoned = (self.shared.pointer, Arc::downgrade(&self.shared));
        self.opened_by.cached(Abandoned::default).to_mention.lock().push(abandoned);
        if self.access.delete_on_close
            && self.shared.team.leads()
            && let Err(error) = self.remove()
        {
            log::warn!("{error}");
        }
    }
}

fn agree_on_arguments(
    comm: &Comm,
    team: &Team,
    path: &Path,
    access: Access,
    hints: &[(String, String)],
    call: Call,
) -> Result<Hints> {
    let abandoned = comm.cached(Abandoned::default);
    let mine = access.check(path).and_then(|()| {
        let hints = Hints::new(team.default_aggregators).changed(hints)?;
        let unused = abandoned.to_mention.lock().pop_if(|(_, file)| file.strong_count() == 0);
        Ok((hints, unused.map(|(pointer, _)| pointer.to_word())))
    });
    let all = team.exchange(Fingerprint::of(Kind::Open).list(access.flags()), mine, call)?;
    for pointer in all.iter().filter_map(|&(_, pointer)| pointer).filter(|_| team.leads()) {
        let mut mentions = abandoned.mentions.lock();
        *mentions.entry(pointer).or_default() += 1;
        if mentions[&pointer] == comm.size() {
            mentions.remove(&pointer);
            comm.counter_close(Counter::from_word(pointer));
        }
    }
    Ok(all[0].0)
}

impl Prepared<'_> {
    fn open(&mut self, path: &Path, access: Access) -> Result<Disk> {
        if access.create {
            match Disk::open(path, system_options(access).create_new(true)) {
                Err(error)
                    if error.kind() == ErrorKind::Io(io::ErrorKind::AlreadyExists)
                        && !access.exclusive => {}
                outcome => return outcome.inspect(|_| self.created = Some(path.to_owned())),
            }
        }
        Disk::open(path, system_options(access).create(access.create).truncate(access.truncate))
    }
}

impl Drop for Prepared<'_> {
    fn drop(&mut self) {
        if let Some(pointer) = self.pointer {
            self.comm.counter_close(pointer);
        }
        if let Some(Err(error)) = self.created.as_deref().map(disk::delete) {
            log::warn!("{error}");
        }
    }
}

fn system_options(access: Access) -> fs::OpenOptions {
    let mut options = fs::OpenOptions::new();
    options.read(access.read).write(access.write);
    options
}

fn unshared(error: Error) -> Error {
    if error.kind() != ErrorKind::Io(io::ErrorKind::NotFound) {
        return error;
    }
    let advice = "rank 0 can see it, so use a file system that all the nodes share";
    Error::new(error.kind(), format!("{error}; {advice}"))
}
