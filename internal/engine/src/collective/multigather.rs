//! Many gathers at once, each from some ranks to one.

use super::BlobOutput;
use super::schedule::Content;
use crate::call::Call;
use crate::protocol::fingerprint::{CallKind, Fingerprint};
use crate::protocol::tag::TagClass;
use crate::request::Handle;
use crate::{Comm, ErrorKind, Result};

/// This rank's part in one gather.
pub struct PendingGather {
    handle: Handle,
    blobs: BlobOutput,
}

impl PendingGather {
    /// Waits, and gives the root each source's blob, and any other rank its own.
    pub fn finish(self, call: Call) -> Result<Vec<Vec<u8>>> {
        self.handle.wait(call).map(|_| self.blobs.take())
    }
}

impl Comm {
    /// Starts to gather at `root` the blobs of `sources`, each of which passes `mine`. Other ranks have no part in that.
    pub fn start_gather(
        &self,
        mine: Option<Vec<u8>>,
        sources: &[usize],
        root: usize,
        call: Call,
    ) -> Result<Option<PendingGather>> {
        let (me, is_source) = (self.rank(), mine.is_some());
        let plan = self.plan(call, |planner| {
            let team = planner.locality.everybody();
            planner.check_rank("root", root, team.size())?;
            for &source in sources {
                planner.check_rank("source", source, team.size())?;
            }
            let mut sorted = sources.to_vec();
            sorted.sort_unstable();
            if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
                let problem = format_args!("source {} is listed twice", pair[0]);
                return Err(planner.refuse(ErrorKind::InvalidRank, problem));
            }
            if me == root {
                let mut mine = mine;
                for (index, &source) in sources.iter().enumerate() {
                    planner.blobs.push(mine.take_if(|_| source == me).unwrap_or_default());
                    if source != me {
                        planner.s.recv(team.peer(source), Content::Blob(index));
                    }
                }
            } else if let Some(mine) = mine {
                planner.blobs.push(mine);
                planner.s.send(team.peer(root), Content::Blob(0));
            }
            Ok(Fingerprint::of(CallKind::MultiGather).root(root).list(sources.iter().copied()))
        })?;
        if me != root && !is_source {
            return Ok(None);
        }
        let (handle, blobs) = plan.with_tags(TagClass::MultiGather).start_on_blobs()?;
        Ok(Some(PendingGather { handle, blobs }))
    }
}
