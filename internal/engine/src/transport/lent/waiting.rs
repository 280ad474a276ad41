//! What the threads that make progress tell the loans when they idle, sleep or leave the library.

use std::time::{Duration, Instant};

use super::watch::{SOON, SOON_FOR_WINDOWS};
use crate::transport::endpoint::Endpoint;

impl Endpoint {
    #[inline(always)]
    pub fn has_loans(&self) -> bool {
        !self.transports.loans.is_empty()
    }

    /// Whether a frame may come on a loan that must be answered although no thread waits.
    fn needs_watcher(&mut self) -> bool {
        let (loans, operations) = (&mut self.transports.loans, &self.protocol.operations);
        loans.expects_rendezvous &= operations.unfinished() > 0;
        loans.expects_rendezvous
            || loans.is_backed_up()
            || loans.is_blocked()
            || operations.are_watched()
            || self.protocol.sender.has_backlog()
    }

    /// The last thread has left the library.
    #[inline(never)]
    pub fn note_unattended(&mut self) {
        let delay = self
            .needs_watcher()
            .then_some(SOON)
            .or(self.serves_windows.then_some(SOON_FOR_WINDOWS));
        if let Some((watcher, delay)) = self.transports.loans.watcher().zip(delay) {
            watcher.watch_within(delay);
        }
    }

    /// A thread has announced its sleep. The helper's matters only if an answer may be needed.
    pub fn note_sleep(&mut self, is_helper: bool) {
        if (!is_helper || self.needs_watcher() || self.serves_windows)
            && let Some(watcher) = self.transports.loans.watcher()
        {
            watcher.watch_now();
        }
    }

    /// Whether the rank has loans, and each is only receiving a long transfer, which spinning would slow.
    #[inline(always)]
    pub fn only_receives_bulk(&self) -> bool {
        let mut loans = self.transports.loans.table.iter();
        self.has_loans() && loans.all(|(_, loan)| loan.only_receives_bulk())
    }

    /// How long a wait may leave the sockets alone, if the rank's loans all stream. To poll them sooner would take a
    /// core, and gain nothing.
    pub fn slack(&self, now: Instant) -> Option<Duration> {
        self.transports.loans.table.iter().map(|(_, loan)| loan.slack(now)).min()?
    }

    /// A thread waits, and has found nothing to do.
    pub fn note_idle(&mut self, now: Instant) {
        // A rank that serves windows would only ask again as soon as its call returned.
        if let Some(watcher) = self.transports.loans.watcher().filter(|_| !self.serves_windows) {
            watcher.withdraw(now);
        }
    }
}
