//! Ranks that are the tasks of a Slurm step. Their daemon is not their parent, so it neither sees how they end nor kills
//! them: each exits when its control socket closes, with the code that it finds on its board.

use std::time::{Duration, Instant};

use rankwire_device::BoardField;
use rustix::io::Errno;

use super::{JobPhase, NodeJob};
use crate::control::NodeContext;
use crate::control::pipes::RankSocket;
use crate::control::rank::RankProcess;
use crate::protocol::{Adopted, RankExit};

/// A task's closed socket shows its end at once, unless a child of its has the socket too.
const CHECK_PERIOD: Duration = Duration::from_secs(1);
/// A task joins as soon as it has heard of the job, so one that has not in this time has died.
const JOIN_WITHIN: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(super) struct TaskState {
    /// The sockets of the tasks that are exiting, and wait for the job's end.
    pub exiting: Vec<RankSocket>,
    pub exit_code: Option<u8>,
    check_at: Option<Instant>,
}

impl NodeJob {
    pub fn has_tasks(&self) -> bool {
        self.launch.adopted == Some(Adopted::Tasks)
    }

    /// Looks for tasks that have gone without closing a socket, and says when to look again.
    pub(super) fn check_tasks(&mut self, host: &NodeContext, now: Instant) -> Option<Instant> {
        if !self.has_tasks() || self.phase != JobPhase::Running {
            return None;
        }
        if self.tasks.check_at.take_if(|at| *at <= now).is_some() {
            for index in 0..self.ranks.len() {
                let rank = &self.ranks[index];
                let is_gone = match rank.joined {
                    Some(pid) => rustix::process::test_kill_process(pid) == Err(Errno::SRCH),
                    None => !rank.has_joined && self.launched + JOIN_WITHIN <= now,
                };
                if rank.running && is_gone {
                    self.end_rank(index, RankExit::Unseen, host, now);
                }
            }
        }
        Some(*self.tasks.check_at.get_or_insert(now + CHECK_PERIOD))
    }

    /// Has every task exit.
    pub(super) fn dismiss_tasks(&mut self) {
        let code = self.tasks.exit_code.unwrap_or_else(|| self.code_without_launcher());
        self.tasks.exit_code = Some(code);
        for index in 0..self.ranks.len() {
            self.segment.board(index).set(BoardField::TaskExit, 1 + u64::from(code));
            self.ranks[index].socket = None;
        }
        self.tasks.exiting.clear();
    }

    fn code_without_launcher(&self) -> u8 {
        let is_done =
            |rank: &RankProcess| rank.socket.is_none() || rank.has_finalized || rank.is_finalizing;
        if self.ranks.iter().all(is_done) {
            return 0;
        }
        let [own, first] =
            [self.launch.node as usize, 0].map(|it| &self.launch.shape.node_names[it]);
        eprintln!(
            "error: node {own} ends its ranks, because it has lost the job's launcher\n  \
             that runs beside rank 0 on node {first}, where Slurm kills it if all tasks have died"
        );
        1
    }
}
