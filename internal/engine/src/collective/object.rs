//! Collectives on blobs: runs of bytes whose lengths only the senders know, such as serialised objects.
//!
//! Each blob is one message, so its length costs no step.

use super::plan::Planner;
use super::schedule::{Action, Content};
use crate::call::Call;
use crate::protocol::fingerprint::{CallKind, Fingerprint};
use crate::{Comm, Error, ErrorKind, Result};

/// Up to this many ranks, an allgather sends every value straight to every rank.
const DIRECT_RANKS: usize = 4;

impl Comm {
    /// Gives the root's blob.
    pub fn bcast_object(&self, blob: Vec<u8>, root: usize, call: Call) -> Result<Vec<u8>> {
        self.bcast_blob(blob, root, CallKind::BcastObject, call)
    }

    /// Gives the root every rank's blob, and any other rank its own.
    pub fn gather_object(&self, mine: Vec<u8>, root: usize, call: Call) -> Result<Vec<Vec<u8>>> {
        self.run_on_blobs(call, |planner| {
            planner.check_rank("root", root, self.size())?;
            planner.gather_blobs(mine, root);
            Ok(Fingerprint::of(CallKind::GatherObject).root(root))
        })
    }

    /// Gives the root its `blobs` back, and any other rank the one that the root had for it.
    pub fn scatter_object(
        &self,
        blobs: Vec<Vec<u8>>,
        root: usize,
        call: Call,
    ) -> Result<Vec<Vec<u8>>> {
        self.run_on_blobs(call, |planner| {
            planner.check_rank("root", root, self.size())?;
            let team = planner.locality.everybody();
            if team.me == root {
                self.check_one_each("values", blobs.len(), call)?;
                *planner.blobs = blobs;
                team.others()
                    .for_each(|rank| _ = planner.s.send(team.peer(rank), Content::Blob(rank)));
            } else {
                *planner.blobs = vec![Vec::new()];
                planner.s.recv(team.peer(root), Content::Blob(0));
            }
            Ok(Fingerprint::of(CallKind::ScatterObject).root(root))
        })
    }

    /// Shows every rank's blob to `read`, in rank order.
    pub fn allgather_object<T>(
        &self,
        mine: Vec<u8>,
        call: Call,
        read: impl FnOnce(&mut dyn Iterator<Item = &[u8]>) -> T,
    ) -> Result<T> {
        let is_direct = self.size() <= DIRECT_RANKS;
        let blobs = self.run_on_blobs(call, |planner| {
            if is_direct {
                *planner.blobs = vec![Vec::new(); self.size()];
                planner.blobs[self.rank()] = mine;
                planner.exchange_blobs(|_| self.rank());
            } else {
                planner.gather_blobs(mine, 0);
                planner.s.wait_all();
                planner.s.push(Action::Bundle);
                planner.bcast(0, Content::Blob(0));
            }
            Ok(Fingerprint::of(CallKind::AllgatherObject))
        })?;
        Ok(if is_direct {
            read(&mut blobs.iter().map(Vec::as_slice))
        } else {
            read(&mut unbundle(&blobs[0]))
        })
    }

    /// Sends `blobs[r]` to rank `r`, and gives what each rank sent to this one.
    pub fn alltoall_object(&self, blobs: Vec<Vec<u8>>, call: Call) -> Result<Vec<Vec<u8>>> {
        self.check_one_each("values", blobs.len(), call)?;
        self.alltoall_blobs(blobs, CallKind::AlltoallObject, call)
    }

    /// As [`Comm::alltoall_object`], with which it is a mismatch.
    pub fn alltoall_bytes(&self, blocks: Vec<Vec<u8>>, call: Call) -> Result<Vec<Vec<u8>>> {
        self.check_one_each("blocks", blocks.len(), call)?;
        self.alltoall_blobs(blocks, CallKind::AlltoallBytes, call)
    }

    pub(super) fn bcast_blob(
        &self,
        blob: Vec<u8>,
        root: usize,
        kind: CallKind,
        call: Call,
    ) -> Result<Vec<u8>> {
        let mut blobs = self.run_on_blobs(call, |planner| {
            planner.check_rank("root", root, self.size())?;
            *planner.blobs = vec![blob];
            planner.bcast(root, Content::Blob(0));
            Ok(Fingerprint::of(kind).root(root))
        })?;
        Ok(blobs.swap_remove(0))
    }

    fn alltoall_blobs(
        &self,
        outgoing: Vec<Vec<u8>>,
        kind: CallKind,
        call: Call,
    ) -> Result<Vec<Vec<u8>>> {
        let (me, size) = (self.rank(), self.size());
        let mut blobs = self.run_on_blobs(call, |planner| {
            *planner.blobs = vec![Vec::new(); size];
            planner.blobs.extend(outgoing);
            planner.blobs.swap(me, size + me);
            planner.exchange_blobs(|rank| size + rank);
            Ok(Fingerprint::of(kind))
        })?;
        blobs.truncate(size);
        Ok(blobs)
    }

    fn check_one_each(&self, name: &str, entries: usize, call: Call) -> Result<()> {
        if entries == self.size() {
            return Ok(());
        }
        let message =
            format!("{}: {name} has {entries} entries for {} ranks", call.name, self.size());
        Err(Error::new(ErrorKind::InvalidCount, message))
    }
}

impl Planner<'_> {
    /// Leaves the root with one blob for each rank.
    fn gather_blobs(&mut self, mine: Vec<u8>, root: usize) {
        let team = self.locality.everybody();
        if team.me == root {
            *self.blobs = vec![Vec::new(); team.size()];
            self.blobs[root] = mine;
            team.others().for_each(|rank| _ = self.s.recv(team.peer(rank), Content::Blob(rank)));
        } else {
            *self.blobs = vec![mine];
            self.s.send(team.peer(root), Content::Blob(0));
        }
    }

    /// Sends each other rank `r` the blob `outgoing(r)`, and receives blob `r` from it.
    fn exchange_blobs(&mut self, outgoing: impl Fn(usize) -> usize) {
        let team = self.locality.everybody();
        for rank in team.others() {
            self.s.send(team.peer(rank), Content::Blob(outgoing(rank)));
            self.s.recv(team.peer(rank), Content::Blob(rank));
        }
    }
}

/// Joins blobs into one, each behind its length.
pub(super) fn bundle(blobs: &[Vec<u8>]) -> Vec<u8> {
    let mut bundle =
        Vec::with_capacity(blobs.iter().map(|blob| size_of::<u64>() + blob.len()).sum());
    for blob in blobs {
        bundle.extend((blob.len() as u64).to_le_bytes());
        bundle.extend(blob);
    }
    bundle
}

fn unbundle(mut bundle: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (len, rest) = bundle.split_first_chunk()?;
        bundle = rest;
        bundle.split_off(..u64::from_le_bytes(*len) as usize)
    })
}

/// Whatever decodes must encode again.
#[cfg(fuzzing)]
pub fn fuzz_bundle(bytes: &[u8]) {
    let blobs: Vec<_> = unbundle(bytes).map(<[u8]>::to_vec).collect();
    assert!(bytes.starts_with(&bundle(&blobs)));
}
