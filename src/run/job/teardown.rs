//! When the launcher sends SIGTERM and SIGKILL to a job that must end, and when it stops waiting.

use std::time::{Duration, Instant};

use rankwire_daemon::protocol::RELAY_DELAY;

use self::TeardownStep::{Kill, Leave, Remind, Terminate};

/// After a rank fails, the others get this long to say that they waited for it, or to print an error of their own.
const ERROR_REPORT_TIME: Duration = Duration::from_millis(100);
/// From SIGTERM to SIGKILL after a failure. Both steps together stay well within half a second.
const TERMINATE_TIME: Duration = Duration::from_millis(150);
/// The same in a job with wrappers, since valgrind and perf write their reports once their program has been terminated.
const WRAPPER_REPORT_TIME: Duration = Duration::from_secs(10);
/// From SIGTERM to SIGKILL when the launcher got a signal, or `--timeout` ran out, unless `--grace` says otherwise.
const SHUTDOWN_TIME: Duration = Duration::from_millis(1500);
/// The same for a user's SIGTERM inside a scheduler's job, where a script may be passing on the scheduler's own.
/// This is Slurm's usual `KillWait`.
const BATCH_SHUTDOWN_TIME: Duration = Duration::from_secs(30);
/// How long a launcher that must stop waits for its killed ranks and their output.
const DRAIN_TIME: Duration = Duration::from_secs(1);
const REMINDER_TIME: Duration = Duration::from_secs(1);

/// Something that the launcher must do now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TeardownStep {
    /// Tell the user which ranks still run after a signal that has no time limit.
    Remind,
    Terminate,
    Kill,
    /// Wait no longer for daemons or for a reader.
    Leave,
}

#[derive(Default)]
pub struct Teardown {
    /// When each [`TeardownStep`] is due. A step is only ever brought forward, and is taken once.
    due: [Option<Instant>; 4],
    taken: [bool; 4],
    /// Whether the ranks are ended as soon as none of them can do anything more.
    ends_when_settled: bool,
    has_wrappers: bool,
    grace: Option<Duration>,
    is_under_scheduler: bool,
    awaits_scheduler: bool,
}

impl Teardown {
    pub fn new(has_wrappers: bool, grace: Option<Duration>, is_under_scheduler: bool) -> Teardown {
        Teardown { has_wrappers, grace, is_under_scheduler, ..Teardown::default() }
    }

    pub fn has_begun(&self) -> bool {
        self.due.iter().any(Option::is_some)
    }

    /// Whether killing the ranks is left to the scheduler.
    pub fn awaits_scheduler(&self) -> bool {
        self.awaits_scheduler
    }

    pub fn has_taken(&self, step: TeardownStep) -> bool {
        self.taken[step as usize]
    }

    /// A rank or a node failed. All output is still delivered, however slow its reader.
    pub fn after_failure(&mut self, now: Instant) {
        self.ends_when_settled = true;
        self.schedule(Terminate, now + ERROR_REPORT_TIME);
    }

    /// The ranks have had Ctrl-C, and may take as long as they like over it.
    pub fn after_interrupt(&mut self, now: Instant) {
        self.ends_when_settled = true;
        self.schedule(Remind, now + REMINDER_TIME);
    }

    /// The ranks have had a signal that asks them to end soon.
    pub fn after_shutdown_signal(&mut self, now: Instant) {
        self.kill_after_grace(now, SHUTDOWN_TIME)
    }

    pub fn after_users_sigterm(&mut self, now: Instant) {
        self.kill_after_grace(
            now,
            if self.is_under_scheduler { BATCH_SHUTDOWN_TIME } else { SHUTDOWN_TIME },
        )
    }

    fn kill_after_grace(&mut self, now: Instant, by_default: Duration) {
        self.ends_when_settled = true;
        let relayed_at = if self.is_under_scheduler { now + RELAY_DELAY } else { now };
        let kill_at = relayed_at + self.grace.unwrap_or(by_default);
        self.schedule(Kill, kill_at);
        self.schedule(Leave, kill_at + DRAIN_TIME);
    }

    /// A scheduler follows its SIGTERM with a SIGKILL of its own, at a time that only it knows.
    pub fn after_scheduler_sigterm(&mut self, now: Instant) {
        match self.grace {
            None if self.is_under_scheduler => {
                self.awaits_scheduler = true;
                self.after_interrupt(now);
            }
            _ => self.after_shutdown_signal(now),
        }
    }

    /// The failure that is ending the job has turned out to follow a scheduler's SIGTERM.
    pub fn spare_ranks(&mut self, now: Instant) {
        if !self.has_taken(Terminate) {
            self.due[Terminate as usize] = None;
            self.after_scheduler_sigterm(now);
        }
    }

    pub fn kill_now(&mut self, now: Instant) {
        self.schedule(Kill, now);
        self.schedule(Leave, now + DRAIN_TIME);
    }

    /// The next step that is due. `settled` says that every rank has ended or waits for one that has.
    pub fn next_step(&mut self, now: Instant, settled: impl Fn() -> bool) -> Option<TeardownStep> {
        if self.ends_when_settled && settled() {
            self.schedule(Terminate, now);
        }
        let is_due = |step: &TeardownStep| self.pending(*step as usize).is_some_and(|at| at <= now);
        let step = [Terminate, Kill, Remind, Leave].into_iter().find(is_due)?;
        self.taken[step as usize] = true;
        if step == Terminate {
            self.schedule(
                Kill,
                now + if self.has_wrappers { WRAPPER_REPORT_TIME } else { TERMINATE_TIME },
            );
        }
        Some(step)
    }

    pub fn deadline(&self) -> Option<Instant> {
        (0..self.due.len()).filter_map(|step| self.pending(step)).min()
    }

    fn pending(&self, step: usize) -> Option<Instant> {
        self.due[step].filter(|_| !self.taken[step])
    }

    fn schedule(&mut self, step: TeardownStep, at: Instant) {
        let due = &mut self.due[step as usize];
        *due = Some(due.map_or(at, |earlier| earlier.min(at)));
    }
}
