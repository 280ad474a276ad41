//! Decides why a job ended, who is to blame, and the exit code. No I/O and no clock.
//!
//! The first cause counts. A rank that needs a departed peer reports that and waits instead of failing, so the first
//! rank to fail is never one that only waited for another.

mod describe;

use std::ops::{Range, RangeInclusive};

use rankwire_daemon::protocol::RankExit;
use rankwire_device::join::RankMessage;
use rankwire_device::{JobShape, RankName, WorldNode};
use rankwire_report::text::ranks as rank_list;

use self::describe::{plain, signal_name};

/// The exit code of a Rust program whose main thread panicked.
const PANIC_CODE: i32 = 101;

/// Why a job is ended early.
enum Cause {
    /// This rank failed, or left while others needed it.
    Rank(u32),
    /// Anything else. With no message, the job ends in silence.
    Other(JobExit),
}

/// What `run` says last, and its exit code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JobExit {
    pub message: Option<String>,
    pub code: u8,
}

impl JobExit {
    fn error(message: &str, code: u8) -> JobExit {
        JobExit { message: Some(format!("error: {message}")), code }
    }
}

/// What a number stands for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Standing {
    #[default]
    Member,
    /// Its spawn failed.
    Withdrawn,
    OfAnotherJob(RankName),
}

#[derive(Clone, Default)]
struct RankHistory {
    standing: Standing,
    pid: Option<u32>,
    ending: Option<RankExit>,
    finalized: bool,
    /// It has called `MPI_Finalize`, but stays in the job for its sessions.
    finalizing: bool,
    vanished: bool,
    lost_with_node: bool,
    panic: Option<String>,
    /// The departed peer that it waits for, and the call.
    stranded: Option<(u32, String)>,
    awaited: bool,
    is_debugged: bool,
}

pub struct ExitTracker {
    shape: JobShape,
    ranks: Vec<RankHistory>,
    /// The ranks whose loss ends even a job that keeps going.
    required: Vec<RangeInclusive<u32>>,
    cause: Option<Cause>,
    /// Fixed before the launcher signals the ranks, so that their deaths by those signals are not reported.
    frozen: Option<JobExit>,
    has_scheduler_sigterm: bool,
    /// Whether `srun` started the first ranks, so that it sees how they end.
    watches_tasks: bool,
    /// For the user to see at once.
    pub warnings: Vec<String>,
}

impl RankHistory {
    fn is_gone(&self) -> bool {
        self.ending.is_some() || self.lost_with_node || self.standing != Standing::Member
    }

    fn has_called_finalize(&self) -> bool {
        self.finalized || self.finalizing
    }

    fn has_left(&self) -> bool {
        self.has_called_finalize() || self.vanished || self.is_gone()
    }

    fn is_lost(&self) -> bool {
        let died = matches!(self.ending, Some(RankExit::Signal(_) | RankExit::Unseen));
        died || self.lost_with_node || self.vanished || self.panic_that_ended_it().is_some()
    }

    /// A debugger exits with 0 whatever has become of its program.
    fn was_abandoned_in_debugger(&self) -> bool {
        self.is_debugged && !self.finalized && self.ending == Some(RankExit::Code(0))
    }

    fn panic_that_ended_it(&self) -> Option<&str> {
        let of_panic = [RankExit::Code(PANIC_CODE), RankExit::Signal(libc::SIGABRT)];
        let fits = self.ending.is_none_or(|ending| of_panic.contains(&ending));
        self.panic.as_deref().filter(|_| fits && !self.finalized)
    }

    fn exit_code(&self) -> u8 {
        match self.ending {
            Some(RankExit::Code(code)) => code as u8,
            Some(RankExit::Signal(signal)) => signal_code(signal),
            Some(RankExit::Unseen) | None => 1,
        }
    }
}

impl ExitTracker {
    pub fn new(
        shape: JobShape,
        required: Vec<RangeInclusive<u32>>,
        debugged: impl Iterator<Item = u32>,
        watches_tasks: bool,
    ) -> ExitTracker {
        let mut ranks = vec![RankHistory::default(); shape.node_of_rank.len()];
        debugged.for_each(|rank| ranks[rank as usize].is_debugged = true);
        ExitTracker {
            shape,
            ranks,
            required,
            cause: None,
            frozen: None,
            has_scheduler_sigterm: false,
            watches_tasks,
            warnings: Vec::new(),
        }
    }

    pub fn extend(&mut self, added: &JobShape) {
        self.shape.extend(added);
        self.ranks.resize(self.shape.node_of_rank.len(), RankHistory::default());
    }

    /// The ranks of a spawn that has failed count for nothing, even those that had started.
    pub fn withdraw(&mut self, ranks: Range<u32>) {
        let withdrawn = RankHistory { standing: Standing::Withdrawn, ..RankHistory::default() };
        self.ranks[ranks.start as usize..ranks.end as usize].fill(withdrawn);
    }

    pub fn note_other_job(&mut self, node: &WorldNode) {
        for (&rank, name) in node.ranks.iter().zip(node.names()) {
            self.ranks[rank as usize].standing = Standing::OfAnotherJob(name);
        }
    }

    pub fn has_run_here(&self, rank: u32) -> bool {
        self.ranks[rank as usize].standing == Standing::Member
    }

    /// Whether the rank takes up a slot.
    pub fn is_at_work(&self, rank: u32) -> bool {
        !self.ranks[rank as usize].has_left()
    }

    pub fn has_failed(&self, rank: u32) -> bool {
        let record = &self.ranks[rank as usize];
        self.has_run_here(rank)
            && !record.finalized
            && (record.is_lost() || record.exit_code() != 0)
    }

    /// Whether the job ends if this rank is lost.
    fn needs(&self, rank: u32) -> bool {
        !self.shape.settings.keep_going || self.required.iter().any(|ranks| ranks.contains(&rank))
    }

    /// Whether the job is being ended early.
    pub fn has_cause(&self) -> bool {
        self.cause.is_some()
    }

    pub fn fail(&mut self, message: impl AsRef<str>, code: u8) {
        self.cause.get_or_insert(Cause::Other(JobExit::error(message.as_ref(), code)));
    }

    /// The launcher got this signal.
    pub fn interrupted(&mut self, signal: i32) {
        let message = format!("the job was interrupted by {}", signal_name(signal));
        self.fail(message, signal_code(signal));
    }

    pub fn note_scheduler_sigterm(&mut self) {
        self.has_scheduler_sigterm = true;
    }

    pub fn is_rank_failure_after_sigterm(&self) -> bool {
        self.has_scheduler_sigterm && matches!(self.cause, Some(Cause::Rank(_)))
    }

    /// The reader has closed the pipe, as `head` does. The job then ends silently, like any writer.
    pub fn reader_left(&mut self) {
        let code = signal_code(libc::SIGPIPE);
        self.cause.get_or_insert(Cause::Other(JobExit { message: None, code }));
    }

    pub fn started(&mut self, rank: u32, pid: u32) {
        self.ranks[rank as usize].pid = Some(pid);
    }

    pub fn message_from(&mut self, rank: u32, message: RankMessage) {
        let record = &mut self.ranks[rank as usize];
        match message {
            RankMessage::Abort { code, reason } => {
                let what = reason.map_or(format!("called abort with code {code}"), |reason| {
                    format!("aborted: {reason}")
                });
                self.fail(format!("{} {}", self.name(rank), plain(&what)), (code as u8).max(1));
            }
            RankMessage::Panicked { message } => record.panic = Some(plain(&message)),
            RankMessage::Finalized => record.finalized = true,
            RankMessage::Finalizing => record.finalizing = true,
            RankMessage::Stranded { peer, call } => {
                record.stranded = Some((peer, plain(&call)));
                if let Some(awaited) = self.ranks.get_mut(peer as usize) {
                    awaited.awaited = true;
                    self.blame_if_awaited(peer);
                }
            }
            RankMessage::Warning(text) => self.warnings.push(plain(&text)),
            RankMessage::Insight(_) | RankMessage::Request { .. } | RankMessage::Exiting(_) => {}
        }
        self.blame_if_awaited(rank);
    }

    pub fn vanished(&mut self, rank: u32) {
        // After `MPI_Finalize`, a program may call `exec` or `_exit`, which run no exit handlers.
        if self.ranks[rank as usize].finalizing {
            return self.message_from(rank, RankMessage::Finalized);
        }
        self.ranks[rank as usize].vanished = true;
        self.ranks[rank as usize].awaited |= self.shape.settings.keep_going && self.needs(rank);
        self.blame_if_awaited(rank);
    }

    pub fn ended(&mut self, rank: u32, ending: RankExit) {
        if self.ranks[rank as usize].lost_with_node {
            return;
        }
        let record = &mut self.ranks[rank as usize];
        // A task that has finalized may call `exec` or `_exit`. If it has crashed instead, `srun` reports that.
        let is_unremarkable =
            self.watches_tasks && ending == RankExit::Unseen && record.has_called_finalize();
        let ending = if is_unremarkable { RankExit::Code(0) } else { ending };
        record.ending = Some(ending);
        if ending == RankExit::Code(0) && !(record.is_debugged && record.vanished) {
            self.blame_if_awaited(rank);
        } else if self.needs(rank) {
            self.cause.get_or_insert(Cause::Rank(rank));
        } else if self.cause.is_none() {
            self.warnings.push(self.describe_exit(rank) + self.hint(rank));
        }
    }

    /// Counts a node's running ranks as lost. `what` completes a sentence that starts with `node b`.
    pub fn node_lost(&mut self, node: u32, what: &str) {
        let mut lost: Vec<u32> = self.shape.ranks_on(node).collect();
        lost.retain(|&rank| !self.ranks[rank as usize].is_gone());
        // Slurm kills a node's daemon once its tasks have gone, and one that calls `_exit` does not wait for the job.
        if self.watches_tasks
            && self.shape.ranks_on(node).all(|rank| self.ranks[rank as usize].has_called_finalize())
        {
            return lost.into_iter().for_each(|rank| self.ended(rank, RankExit::Code(0)));
        }
        lost.iter().for_each(|&rank| self.ranks[rank as usize].lost_with_node = true);
        let mut message = format!("node {} {what}", self.shape.node_names[node as usize]);
        if !lost.is_empty() {
            message += &format!("\n  {} ran there", rank_list(&lost));
        }
        if !self.shape.settings.keep_going || lost.iter().any(|&rank| self.needs(rank)) {
            self.fail(message, 1);
        } else if self.cause.is_none() {
            self.warnings.push(message);
        }
    }

    pub fn is_running(&self, rank: u32) -> bool {
        !self.ranks[rank as usize].is_gone()
    }

    /// The ranks whose processes have not ended.
    pub fn running(&self) -> Vec<u32> {
        self.ranks_where(|record| !record.is_gone())
    }

    fn ranks_where(&self, holds: impl Fn(&RankHistory) -> bool) -> Vec<u32> {
        (0..).zip(&self.ranks).filter(|(_, record)| holds(record)).map(|(rank, _)| rank).collect()
    }

    fn members(&self) -> impl Iterator<Item = &RankHistory> {
        self.ranks.iter().filter(|record| record.standing == Standing::Member)
    }

    /// Each rank's exit code as a shell would give it, or `?` for a rank whose end was not seen.
    pub fn exit_codes(&self) -> String {
        let code = |record: &RankHistory| {
            record.ending.map_or("?".into(), |_| record.exit_code().to_string())
        };
        format!("exit codes by rank: {}", self.members().map(code).collect::<Vec<_>>().join(","))
    }

    /// Whether every rank has ended or waits for one that has, so that there is nothing more to learn.
    pub fn is_settled(&self) -> bool {
        self.ranks.iter().all(|record| record.is_gone() || record.stranded.is_some())
    }

    /// Whether those of a world's `ranks` that wait in `MPI_Finalize` may return. In a job that is ending they may at once, so that
    /// they can still flush their files and give their own exit codes.
    pub fn ends_finalize_wait(&self, mut ranks: Range<u32>) -> bool {
        self.cause.is_some() || ranks.all(|rank| self.ranks[rank as usize].has_left())
    }

    pub fn has_rank_in_finalize(&self, ranks: Range<u32>) -> bool {
        ranks.map(|rank| &self.ranks[rank as usize]).any(RankHistory::has_called_finalize)
    }

    pub fn has_finalized_rank_running(&self) -> bool {
        self.ranks.iter().any(|record| record.finalized && !record.is_gone())
    }

    pub fn has_finalizing_rank(&self) -> bool {
        self.ranks.iter().any(|record| record.finalizing && !record.is_gone())
    }

    /// The outcome, which later events no longer change.
    pub fn freeze(&mut self) -> JobExit {
        let outcome = self.frozen.take().unwrap_or_else(|| self.judge());
        self.frozen.insert(outcome).clone()
    }

    /// The outcome as it stands.
    pub fn judge(&self) -> JobExit {
        match &self.cause {
            &Some(Cause::Rank(rank)) => {
                let code = self.ranks[rank as usize].exit_code().max(1);
                JobExit::error(&self.describe_failure(rank), code)
            }
            Some(Cause::Other(exit)) => exit.clone(),
            None => self.count_survivors(),
        }
    }

    fn count_survivors(&self) -> JobExit {
        let lost = self.ranks_where(RankHistory::is_lost);
        if lost.len() == self.members().count() && self.shape.settings.keep_going {
            return JobExit::error("every rank was lost", self.ranks[0].exit_code().max(1));
        }
        let mut codes =
            self.members().filter(|record| !record.is_lost()).map(RankHistory::exit_code);
        let listed = self.shape.settings.keep_going && !lost.is_empty();
        JobExit {
            message: listed.then(|| format!("warning: the job lost {}", rank_list(&lost))),
            code: codes.find(|&code| code != 0).unwrap_or(0),
        }
    }

    /// A peer's `Stranded` message can arrive before or after the awaited rank's exit, so both events call this.
    fn blame_if_awaited(&mut self, rank: u32) {
        let record = &self.ranks[rank as usize];
        let has_ended = record.ending.is_some() || record.standing != Standing::Member;
        if record.awaited && (has_ended || record.finalized || record.vanished) {
            self.cause.get_or_insert(Cause::Rank(rank));
        }
    }
}

fn signal_code(signal: i32) -> u8 {
    128 | signal as u8
}
