//! Reaps ranks, and kills what they leave behind.
//!
//! The daemon is a subreaper, so a process whose parent has gone becomes its child. Killing such an orphan hands its
//! own children to the daemon in turn, until none is left.

use std::time::Instant;

use rankwire_device::join::RankMessage;
use rustc_hash::{FxHashMap, FxHashSet};
use rustix::process::{Pid, Signal, WaitOptions};
use slab::Slab;
use uuid::Uuid;

use super::NodeContext;
use super::job::{JobPhase, NodeJob};
use crate::process::orphans::{self, Child};
use crate::protocol::{JobEvent, RankExit};

#[derive(Default)]
pub(super) struct Reaper {
    /// Children that the daemon's process had before any job, such as a `tee` on its log.
    inherited: FxHashSet<Pid>,
    /// Orphans that were killed and are not yet reaped, with their job where it is known.
    killed: FxHashMap<Pid, Option<Uuid>>,
    /// Jobs whose orphans have been looked for.
    searched: FxHashSet<Uuid>,
    generation_reaped: bool,
}

impl Reaper {
    pub fn new() -> std::io::Result<Reaper> {
        orphans::adopt()?;
        let inherited = orphans::children().iter().map(|child| child.pid).collect();
        Ok(Reaper { inherited, ..Reaper::default() })
    }

    /// Reaps every child that has ended.
    pub fn reap(&mut self, jobs: &mut Slab<NodeJob>, host: &NodeContext, now: Instant) {
        while let Ok(Some((pid, status))) =
            rustix::process::wait(WaitOptions::NOHANG | WaitOptions::UNTRACED)
        {
            if let Some(signal) = status.stopping_signal() {
                if matches!(signal, libc::SIGTTIN | libc::SIGTTOU) {
                    report_use_of_terminal(pid, jobs);
                }
                continue;
            }
            let ending = status
                .terminating_signal()
                .map_or(RankExit::Code(status.exit_status().unwrap_or(1)), RankExit::Signal);
            if !jobs.iter_mut().any(|(_, job)| job.reaped(pid, ending, host, now)) {
                self.inherited.remove(&pid);
                self.generation_reaped |= self.killed.remove(&pid).is_some();
            }
        }
    }

    /// Kills the orphans of jobs that have ended. Says whether that let a job move on.
    pub fn clear(&mut self, jobs: &mut Slab<NodeJob>, now: Instant) -> bool {
        let mut due = std::mem::take(&mut self.generation_reaped);
        for (_, job) in jobs.iter() {
            due |= matches!(job.phase, JobPhase::Clearing { .. }) && self.searched.insert(job.id());
        }
        if due {
            self.kill_orphans(jobs);
        }
        let mut moved = false;
        for (_, job) in jobs {
            let JobPhase::Clearing { until } = job.phase else { continue };
            let has_orphans =
                self.killed.values().any(|owner| owner.is_none_or(|id| id == job.id()));
            if until <= now || !has_orphans {
                self.searched.remove(&job.id());
                (job.phase, moved) = (JobPhase::Draining, true);
            }
        }
        moved
    }

    fn kill_orphans(&mut self, jobs: &Slab<NodeJob>) {
        let live = || jobs.iter().map(|(_, job)| job).filter(|job| job.is_live());
        let is_rank = |pid| live().any(|job| job.index_of_process(pid).is_some());
        for child in orphans::children() {
            if self.inherited.contains(&child.pid) || is_rank(child.pid) {
                continue;
            }
            let owner = owner(&child, jobs);
            // An orphan of unknown origin could belong to any running job, so it is spared while any job runs.
            let spared = live().any(|job| owner.is_none_or(|id| id == job.id()));
            if !spared && rustix::process::kill_process(child.pid, Signal::KILL).is_ok() {
                self.killed.entry(child.pid).or_insert(owner);
            }
        }
    }
}

/// A rank that opens the terminal, as a password prompt does, is stopped by the kernel and would hang in silence.
fn report_use_of_terminal(pid: Pid, jobs: &mut Slab<NodeJob>) {
    for (_, job) in jobs {
        if let Some(index) = job.index_of_process(pid) {
            let rank = job.ranks[index].number;
            let text = format!(
                "rank {rank} is stopped, because it tried to use the terminal directly\n\
                 ranks have only their standard streams, and only rank 0 gets input"
            );
            job.connection.send(&JobEvent::Message { rank, message: RankMessage::Warning(text) });
        }
    }
}

fn owner(child: &Child, jobs: &Slab<NodeJob>) -> Option<Uuid> {
    let by_group =
        jobs.iter().find(|(_, job)| job.ranks.iter().any(|rank| rank.group == Some(child.group)));
    by_group.map(|(_, job)| job.id()).or_else(|| child.job())
}
