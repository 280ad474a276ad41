//! A job whose processes a batch scheduler may signal: each rank gets a signal once, and keeps the time that the
//! scheduler gives it after SIGTERM.

use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use rustix::process::Signal;

use super::{JobPhase, NodeJob};
use crate::control::NodeContext;
use crate::process::Caught;
use crate::protocol::{JobEvent, RELAY_DELAY};

/// A signal that the launcher relays this soon after the scheduler's own is taken for the same one.
const SAME_SIGNAL_WITHIN: Duration = Duration::from_secs(1);
/// A scheduler that cancels a job may kill the launcher before its SIGTERM has reached every node.
const SIGTERM_WAIT: Duration = Duration::from_secs(1);
/// With no launcher to say that every node has finished, this long is left for the last messages to be delivered.
const DELIVERY_TIME: Duration = Duration::from_secs(1);

/// Tells a signal that has come both from the scheduler and through the launcher from two signals.
#[derive(Default)]
pub(super) struct SignalLog {
    /// When the daemon itself last had each signal.
    direct: FxHashMap<i32, Instant>,
    /// The relayed signals that wait for the scheduler's own, and until when.
    held: FxHashMap<i32, Instant>,
}

impl SignalLog {
    fn note_direct(&mut self, signal: i32, now: Instant) {
        self.direct.insert(signal, now);
        self.held.remove(&signal);
    }

    fn hold_relayed(&mut self, signal: i32, now: Instant) {
        if self.direct.get(&signal).is_none_or(|&at| at + SAME_SIGNAL_WITHIN < now) {
            self.held.entry(signal).or_insert(now + RELAY_DELAY);
        }
    }

    fn take_due(&mut self, now: Instant) -> Vec<i32> {
        self.held.extract_if(|_, until| *until <= now).map(|(signal, _)| signal).collect()
    }
}

/// Where a job stands with its scheduler.
#[derive(Default)]
pub(super) struct SchedulerState {
    signals: SignalLog,
    has_had_sigterm: bool,
    launcher_lost_at: Option<Instant>,
    finished_alone_at: Option<Instant>,
}

impl NodeJob {
    /// The daemon has had this signal, which is meant for the ranks.
    pub fn take_daemons_signal(&mut self, caught: Caught, host: &NodeContext, now: Instant) {
        let (signal, is_from_scheduler) = (caught.number(), caught.is_from_scheduler());
        self.scheduler.signals.note_direct(signal, now);
        if signal == libc::SIGTERM && is_from_scheduler {
            self.scheduler.has_had_sigterm = true;
            self.connection.send(&JobEvent::SchedulerSigterm);
        }
        if !(is_from_scheduler && host.scheduler.is_some_and(|it| it.reaches_ranks)) {
            self.signal_by_number(signal);
        }
    }

    /// The launcher has had this signal.
    pub(super) fn relay(&mut self, signal: i32, host: &NodeContext) {
        match host.scheduler {
            Some(_) => self.scheduler.signals.hold_relayed(signal, Instant::now()),
            None => self.signal_by_number(signal),
        }
    }

    pub(super) fn signal_by_number(&mut self, signal: i32) {
        Signal::from_named_raw(signal).into_iter().for_each(|signal| self.signal(signal))
    }

    /// The launcher has gone for good. That ends the job, unless its ranks are using their time after a SIGTERM: a batch
    /// script that dies of that signal takes the launcher with it.
    pub fn lose_launcher(&mut self, host: &NodeContext, now: Instant) {
        match host.scheduler.is_some_and(|scheduler| scheduler.reaches_ranks) {
            true if self.phase != JobPhase::Preparing => {
                _ = self.scheduler.launcher_lost_at.get_or_insert(now)
            }
            _ => self.release(),
        }
    }

    pub(super) fn has_launcher(&self) -> bool {
        !self.released && !self.has_outlived_launcher()
    }

    pub fn has_outlived_launcher(&self) -> bool {
        self.scheduler.launcher_lost_at.is_some()
    }

    /// Does what has fallen due, and says when there is more.
    pub(super) fn advance_scheduler(&mut self, now: Instant) -> Option<Instant> {
        for signal in self.scheduler.signals.take_due(now) {
            self.signal_by_number(signal);
        }
        let next_signal = self.scheduler.signals.held.values().min().copied();
        let Some(lost_at) = self.scheduler.launcher_lost_at.filter(|_| !self.released) else {
            return next_signal;
        };
        let has_more_output = self.scheduler.has_had_sigterm && self.run_without_launcher();
        let release_at = match self.scheduler.has_had_sigterm {
            true if self.ranks.iter().any(|rank| rank.running) => None,
            true => Some(*self.scheduler.finished_alone_at.get_or_insert(now) + DELIVERY_TIME),
            false => Some(lost_at + SIGTERM_WAIT),
        };
        if release_at.is_some_and(|at| at <= now) {
            self.release();
        }
        [next_signal, release_at, has_more_output.then_some(now)].into_iter().flatten().min()
    }

    /// Keeps the ranks from waiting for the launcher. Says whether they may have more output to be discarded.
    fn run_without_launcher(&mut self) -> bool {
        self.end_finalize_wait();
        let mut has_more_output = false;
        for output in self.ranks.iter_mut().flat_map(|rank| &mut rank.outputs).flatten() {
            has_more_output |= output.discard_piece();
        }
        has_more_output
    }
}

#[cfg(test)]
mod tests {
    use libc::{SIGUSR1, SIGUSR2};

    use super::*;

    #[test]
    fn a_relayed_signal_is_dropped_only_beside_the_schedulers_own() {
        let (mut log, start) = (SignalLog::default(), Instant::now());
        log.hold_relayed(SIGUSR1, start);
        log.hold_relayed(SIGUSR2, start);
        assert_eq!(log.take_due(start), []);
        log.note_direct(SIGUSR1, start + RELAY_DELAY / 2);
        assert_eq!(log.take_due(start + RELAY_DELAY), [SIGUSR2]);

        log.hold_relayed(SIGUSR1, start + SAME_SIGNAL_WITHIN);
        let later = start + 3 * SAME_SIGNAL_WITHIN;
        assert_eq!(log.take_due(later), []);
        log.hold_relayed(SIGUSR1, later);
        assert_eq!(log.take_due(later + RELAY_DELAY), [SIGUSR1]);
    }
}
