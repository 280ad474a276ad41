//! Many gathers at once, each from some ranks to one.

use super::schedule::Content;
use super::{Blob, BlobOutput};
use crate::call::Call;
use crate::group::first_repeated;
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
    pub fn finish(self, call: Call) -> Result<Vec<Blob>> {
        self.handle.wait(call).map(|_| std::mem::take(&mut *self.blobs.lock()))
    }
}

impl Comm {
    /// Starts to gather at `root` the blobs of `sources`, each of which passes `mine`. Other ranks take no part.
    pub fn start_gather(
        &self,
        mut mine: Option<Blob>,
        sources: &[usize],
        root: usize,
        call: Call,
    ) -> Result<Option<PendingGather>> {
        let me = self.rank();
        let plan = self.plan(call, |planner| {
            let team = planner.locality.everybody();
            planner.check_rank("root", root, team.size())?;
            for &source in sources {
                planner.check_rank("source", source, team.size())?;
            }
            if let Some(source) = first_repeated(sources) {
                let problem = format_args!("source {source} is listed twice");
                return Err(call.error(ErrorKind::InvalidRank, problem));
            }
            if me == root {
                for (index, &source) in sources.iter().enumerate() {
                    if source != me {
                        planner.s.recv(team.peer(source), Content::Blob(index));
                    }
                }
            } else {
                planner.s.send(team.peer(root), Content::Blob(0));
            }
            Ok(Fingerprint::of(CallKind::MultiGather).root(root).list(sources.iter().copied()))
        })?;
        let blobs = if me == root {
            let blob_of = |&source: &usize| mine.take_if(|_| source == me).unwrap_or_default();
            sources.iter().map(blob_of).collect()
        } else {
            let Some(mine) = mine else { return Ok(None) };
            vec![mine]
        };
        let (handle, blobs) = plan.with_tags(TagClass::MultiGather).start_on_blobs(blobs)?;
        Ok(Some(PendingGather { handle, blobs }))
    }
}
