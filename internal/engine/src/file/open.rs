//! Opening and closing.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::thread::JoinHandle;
use std::{fs, io};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::participants::Participants;
use super::{Access, CallQueue, Disk, File, FileState, FileView, Hints, OpenFile, disk, lookup};
use crate::call::Call;
use crate::progress::Counter;
use crate::protocol::fingerprint::{CallKind, Fingerprint};
use crate::{Comm, ErrorKind, Result};

/// The shared pointers of a communicator's files that were dropped and not closed.
///
/// A drop cannot wait to learn that the other ranks have finished with the pointer, so each rank
/// mentions one such file at every later open, and rank 0 frees a pointer once all have mentioned it.
#[derive(Default)]
struct Abandoned {
    /// Each with its file, which a non-blocking call may still be using.
    to_mention: Mutex<Vec<(Counter, Weak<OpenFile>)>>,
    mentions: Mutex<FxHashMap<u32, usize>>,
}

/// What rank 0 makes before the others look for the file. Dropping it undoes that.
struct Provisional<'a> {
    comm: &'a Comm,
    pointer: Option<Counter>,
    created: Option<PathBuf>,
}

impl File {
    /// Waits for unfinished transfers, and closes the file. This fails on every rank if any write has failed on any.
    pub fn close(&self, call: Call) -> Result<()> {
        let ranks = self.after_all_calls(call)?;
        for queue in [&self.independent_calls, &self.collective_calls] {
            queue.close().map(JoinHandle::join);
        }
        let flushed =
            ranks.confirm(Fingerprint::of(CallKind::Close), self.shared.disk.flush(), call);
        if flushed.as_ref().is_err_and(|error| !matches!(error.kind(), ErrorKind::Io(_))) {
            // The other ranks may not be closing, so this is no more than a drop.
            return flushed;
        }
        self.state.lock().closed = true;
        if ranks.leads() {
            ranks.comm.engine().counter_close(self.shared.pointer);
        }
        if self.access.delete_on_close {
            ranks.on_leader(CallKind::Close, call, || self.remove())?;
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
        let ranks = Participants::new(comm.dup_for_library(call)?);
        let hints = agree_on_arguments(comm, &ranks, path, access, hints, call)?;

        // Rank 0 goes first, so that only one rank creates or empties the file, and so that a rank that
        // does not share its file system finds nothing instead of making a file of its own.
        let mut provisional = Provisional { comm, pointer: None, created: None };
        let mut disk = None;
        let (pointer, position, identity) = ranks.on_leader(CallKind::Open, call, || {
            let opened =
                disk.insert(lookup::with_current_names(path, || provisional.open(path, access))?);
            let start = if access.append { opened.size()? } else { 0 };
            let pointer = *provisional.pointer.insert(comm.engine().counter_open()?);
            comm.counter_add(pointer, start as i64)?;
            Ok((pointer.index(), start, opened.identity))
        })?;

        let open = || Disk::open(path, access, &mut fs::OpenOptions::new());
        let (disk, involves_nfs) =
            lookup::open_everywhere(&ranks, path, identity, disk, open, call)?;
        let pointer = leaders_counter(comm, pointer);
        (provisional.pointer, provisional.created) = (None, None);
        let view = FileView::of_bytes();
        Ok(Self {
            shared: Arc::new(OpenFile { ranks, disk, pointer, involves_nfs }),
            opened_by: comm.clone(),
            // The working directory may have changed by the time the file is closed.
            absolute_path: std::path::absolute(path).unwrap_or_else(|_| path.to_owned()),
            access,
            state: Mutex::new(FileState { view, position, hints, atomic: false, closed: false }),
            independent_calls: CallQueue::default(),
            collective_calls: CallQueue::default(),
        })
    }

    pub fn delete(path: &Path) -> Result<()> {
        let remove =
            || fs::remove_file(path).map_err(|error| disk::failure("delete", path, &error));
        lookup::with_current_names(path, remove)
    }

    /// Deletes the file, unless someone has done so already.
    fn remove(&self) -> Result<()> {
        match Self::delete(&self.absolute_path) {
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
        self.independent_calls.close().map(JoinHandle::join);
        self.collective_calls.close();
        let abandoned = (self.shared.pointer, Arc::downgrade(&self.shared));
        self.opened_by.cached(Abandoned::default).to_mention.lock().push(abandoned);
        if self.access.delete_on_close
            && self.shared.ranks.leads()
            && let Err(error) = self.remove()
        {
            log::warn!("{error}");
        }
    }
}

fn agree_on_arguments(
    comm: &Comm,
    ranks: &Participants,
    path: &Path,
    access: Access,
    hints: &[(String, String)],
    call: Call,
) -> Result<Hints> {
    let abandoned = comm.cached(Abandoned::default);
    let mine = access.check(path).and_then(|()| {
        let hints = Hints::new(ranks.default_aggregators).changed(hints)?;
        let unused = abandoned.to_mention.lock().pop_if(|(_, file)| file.strong_count() == 0);
        Ok((hints, unused.map(|(pointer, _)| pointer.index())))
    });
    let all = ranks.exchange(Fingerprint::of(CallKind::Open).list(access.flags()), mine, call)?;
    for pointer in all.iter().filter_map(|&(_, pointer)| pointer).filter(|_| ranks.leads()) {
        let mut mentions = abandoned.mentions.lock();
        *mentions.entry(pointer).or_default() += 1;
        if mentions[&pointer] == comm.size() {
            mentions.remove(&pointer);
            comm.engine().counter_close(leaders_counter(comm, pointer));
        }
    }
    Ok(all[0].0)
}

impl Provisional<'_> {
    fn open(&mut self, path: &Path, access: Access) -> Result<Disk> {
        let exists = ErrorKind::Io(io::ErrorKind::AlreadyExists);
        if access.create {
            match Disk::open(path, access, fs::OpenOptions::new().create_new(true)) {
                Err(error) if error.kind() == exists && !access.exclusive => {}
                outcome => return outcome.inspect(|_| self.created = Some(path.to_owned())),
            }
        }
        let mut options = fs::OpenOptions::new();
        let disk =
            Disk::open(path, access, options.create(access.create).truncate(access.truncate))?;
        // An NFS client does not empty a file that it believes to be empty.
        if access.truncate && disk.identity.is_on_nfs && disk.size()? > 0 {
            disk.set_size(0)?;
        }
        Ok(disk)
    }
}

impl Drop for Provisional<'_> {
    fn drop(&mut self) {
        if let Some(pointer) = self.pointer {
            self.comm.engine().counter_close(pointer);
        }
        if let Some(Err(error)) = self.created.as_deref().map(File::delete) {
            log::warn!("{error}");
        }
    }
}

fn leaders_counter(comm: &Comm, index: u32) -> Counter {
    Counter::at(comm.group().world_rank(0) as u32, index)
}
