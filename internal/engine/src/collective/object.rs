//! Collectives on blobs: runs of bytes whose lengths only the senders know, such as serialised objects.
//!
//! Each blob is one message, so its length costs no step.

use super::Plan;
use super::blob::{Blob, unbundle};
use super::plan::Planner;
use super::schedule::{Action, Content};
use crate::call::Call;
use crate::protocol::fingerprint::{CallKind, Fingerprint};
use crate::{Comm, ErrorKind, Result};

/// Up to this many ranks, an allgather sends every value straight to every rank.
const DIRECT_RANKS: usize = 4;

impl Comm {
    /// Gives the root's blob.
    pub fn bcast_object(&self, blob: Blob, root: usize, call: Call) -> Result<Blob> {
        self.plan_bcast(root, CallKind::BcastObject, call)?.run_on_blob(blob)
    }

    /// Gives the root every rank's blob, and any other rank its own.
    pub fn gather_object(&self, mine: Blob, root: usize, call: Call) -> Result<Vec<Blob>> {
        let plan = self.plan(call, |planner| {
            planner.check_rank("root", root, self.size())?;
            planner.gather_blobs(root);
            Ok(Fingerprint::of(CallKind::GatherObject).root(root))
        })?;
        plan.run_on_blobs(self.blobs_to_gather(mine, root))
    }

    /// Gives the root its `blobs` back, and any other rank the one that the root had for it.
    pub fn scatter_object(&self, blobs: Vec<Blob>, root: usize, call: Call) -> Result<Vec<Blob>> {
        let plan = self.plan(call, |planner| {
            planner.check_rank("root", root, self.size())?;
            let team = planner.locality.everybody();
            if team.me == root {
                self.check_one_each("values", blobs.len(), call)?;
                for rank in team.others() {
                    planner.s.send(team.peer(rank), Content::Blob(rank));
                }
            } else {
                planner.s.recv(team.peer(root), Content::Blob(0));
            }
            Ok(Fingerprint::of(CallKind::ScatterObject).root(root))
        })?;
        plan.run_on_blobs(if self.rank() == root { blobs } else { vec![Blob::new()] })
    }

    /// Shows every rank's blob to `read`, in rank order.
    pub fn allgather_object<T>(
        &self,
        mine: Blob,
        call: Call,
        read: impl FnOnce(&mut dyn Iterator<Item = &[u8]>) -> T,
    ) -> Result<T> {
        let is_direct = self.size() <= DIRECT_RANKS;
        let plan = self.plan(call, |planner| {
            if is_direct {
                planner.exchange_blobs(|_| self.rank());
            } else {
                planner.gather_blobs(0);
                planner.s.wait_all();
                planner.s.push(Action::Bundle);
                planner.bcast(0, Content::Blob(0));
            }
            Ok(Fingerprint::of(CallKind::AllgatherObject))
        })?;
        Ok(if is_direct {
            read(&mut plan.run_on_blobs(self.among_empty(mine))?.iter().map(Vec::as_slice))
        } else {
            read(&mut unbundle(&plan.run_on_blobs(self.blobs_to_gather(mine, 0))?[0]))
        })
    }

    /// Sends `blobs[r]` to rank `r`, and gives what each rank sent to this one.
    pub fn alltoall_object(&self, blobs: Vec<Blob>, call: Call) -> Result<Vec<Blob>> {
        self.check_one_each("values", blobs.len(), call)?;
        self.alltoall_blobs(blobs, CallKind::AlltoallObject, call)
    }

    /// As [`Comm::alltoall_object`], with which it is a mismatch.
    pub fn alltoall_bytes(&self, blocks: Vec<Blob>, call: Call) -> Result<Vec<Blob>> {
        self.check_one_each("blocks", blocks.len(), call)?;
        self.alltoall_blobs(blocks, CallKind::AlltoallBytes, call)
    }

    /// The broadcast of one blob.
    pub(super) fn plan_bcast(&self, root: usize, kind: CallKind, call: Call) -> Result<Plan<'_>> {
        self.plan(call, |planner| {
            planner.check_rank("root", root, self.size())?;
            planner.bcast(root, Content::Blob(0));
            Ok(Fingerprint::of(kind).root(root))
        })
    }

    fn alltoall_blobs(&self, mut sent: Vec<Blob>, kind: CallKind, call: Call) -> Result<Vec<Blob>> {
        let plan = self.plan(call, |planner| {
            planner.exchange_blobs(|rank| self.size() + rank);
            Ok(Fingerprint::of(kind))
        })?;
        let mut blobs = self.among_empty(std::mem::take(&mut sent[self.rank()]));
        blobs.extend(sent);
        blobs = plan.run_on_blobs(blobs)?;
        blobs.truncate(self.size());
        Ok(blobs)
    }

    fn blobs_to_gather(&self, mine: Blob, root: usize) -> Vec<Blob> {
        if self.rank() == root { self.among_empty(mine) } else { vec![mine] }
    }

    /// This rank's blob in its place, and an empty blob for each other rank.
    fn among_empty(&self, mine: Blob) -> Vec<Blob> {
        let mut blobs = vec![Blob::new(); self.size()];
        blobs[self.rank()] = mine;
        blobs
    }

    pub(super) fn check_one_each(&self, name: &str, entries: usize, call: Call) -> Result<()> {
        if entries == self.size() {
            return Ok(());
        }
        let problem = format!("{name} has {entries} entries for {} ranks", self.size());
        Err(call.error(ErrorKind::InvalidCount, problem))
    }
}

impl Planner<'_> {
    /// The root receives blob `r` from each other rank `r`, which sends its only blob.
    fn gather_blobs(&mut self, root: usize) {
        let team = self.locality.everybody();
        if team.me == root {
            team.others().for_each(|rank| _ = self.s.recv(team.peer(rank), Content::Blob(rank)));
        } else {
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
