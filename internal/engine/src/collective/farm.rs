//! The collective part of a task farm. The rest is messages between its root and each worker.

use super::schedule::Area;
use crate::call::Call;
use crate::protocol::fingerprint::{CallKind, Fingerprint};
use crate::{Comm, ErrorKind, Result};

impl Comm {
    /// Checks that the ranks all make this call with one root, and gives the communicator for the farm's messages.
    pub fn begin_farm(&self, root: usize, call: Call) -> Result<Comm> {
        // No rank passes the root's word on, so the death of a worker concerns no other worker.
        let plan = self.plan(call, |planner| {
            planner.check_rank("root", root, self.size())?;
            let team = planner.locality.everybody();
            if team.me == root {
                team.others().for_each(|rank| _ = planner.s.send(team.peer(rank), Area::EMPTY));
            } else {
                planner.s.recv(team.peer(root), Area::EMPTY);
            }
            Ok(Fingerprint::of(CallKind::Farm).root(root))
        })?;
        match plan.run_on_blobs(Vec::new()) {
            // The farm's own messages find the same loss, and it decides what that means.
            Err(error) if error.kind() != ErrorKind::RankLost => Err(error),
            _ => Ok(self.twin().clone()),
        }
    }
}
