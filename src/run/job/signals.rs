//! What the launcher does about its own signals, and about a scheduler's.

use std::io;
use std::time::Instant;

use libc::{
    SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGSTOP, SIGTERM, SIGTSTP, SIGUSR1, SIGUSR2, SIGWINCH,
};
use rankwire_daemon::SCHEDULER_SIGNALS;
use rankwire_daemon::process::Caught;
use rankwire_daemon::protocol::JobCommand;

use super::Launcher;

const FORWARDED_SIGNALS: [i32; 7] = [SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGUSR1, SIGUSR2];
/// Caught for the sake of the terminal that wrapped ranks have.
const TERMINAL_SIGNALS: [i32; 2] = [SIGWINCH, SIGCONT];

/// The signals that a launcher catches.
pub(super) fn caught(has_terminal: bool, watches_tasks: bool) -> Vec<i32> {
    match (watches_tasks, has_terminal) {
        (true, _) => SCHEDULER_SIGNALS.into(),
        (_, true) => [&FORWARDED_SIGNALS[..], &TERMINAL_SIGNALS].concat(),
        _ => FORWARDED_SIGNALS.into(),
    }
}

impl Launcher {
    pub(super) fn take_signal(&mut self, caught: Caught) -> io::Result<()> {
        let signal = caught.number();
        // The launcher is then in the ranks' job step, so they have had the signal too.
        if self.watches_tasks {
            return Ok(());
        }
        if TERMINAL_SIGNALS.contains(&signal) {
            self.refresh_terminal();
            return Ok(());
        }
        let now = Instant::now();
        let insists = self.teardown.has_begun() && signal == SIGINT;
        self.send_to_all(&match signal {
            SIGTERM | SIGUSR1 | SIGUSR2 => JobCommand::Relay(signal),
            _ => JobCommand::Signal(signal),
        });
        match signal {
            SIGUSR1 | SIGUSR2 => return Ok(()),
            SIGTSTP => {
                self.flush_nodes();
                self.wrapping.restore_terminal();
                signal_hook::low_level::raise(SIGSTOP)?;
                self.send_to_all(&JobCommand::Signal(SIGCONT));
                return Ok(());
            }
            _ if insists || self.input.is_none() || self.concluding => self.teardown.kill_now(now),
            SIGINT => self.teardown.after_interrupt(now),
            SIGTERM if caught.is_from_scheduler() => self.teardown.after_scheduler_sigterm(now),
            SIGTERM => self.teardown.after_users_sigterm(now),
            _ => self.teardown.after_shutdown_signal(now),
        }
        self.exit.interrupted(signal);
        self.exit.freeze();
        Ok(())
    }

    /// A scheduler has sent SIGTERM to a node's ranks. That alone does not end the job, since they may save their state
    /// and exit well. But a rank that dies of it must not cost the others their time.
    pub(super) fn take_scheduler_sigterm(&mut self, now: Instant) {
        self.exit.note_scheduler_sigterm();
        if self.exit.is_rank_failure_after_sigterm() {
            self.teardown.spare_ranks(now);
        }
    }
}
