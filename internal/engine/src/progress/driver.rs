//! One round of progress: the endpoint reads and writes, and the collectives, windows and agreements with news take a step.

use rankwire_device::{Board, Urgency};

use super::drain_delay::DrainDelay;
use super::tasks::Tasks;
use super::wakeups::Work;
use crate::access::Windows;
use crate::transport::{Endpoint, RECORD_WORK, TURN_BYTES};

pub(super) struct Driver {
    pub endpoint: Endpoint,
    pub tasks: Tasks,
    pub windows: Windows,
    pub drain_delay: DrainDelay,
    pub board: Board,
}

impl Driver {
    #[inline(always)]
    fn has_ready_tasks(&self) -> bool {
        self.endpoint.protocol.operations.ready_task_count() > 0
    }

    #[inline(always)]
    fn has_window_news(&self) -> bool {
        self.endpoint.protocol.operations.has_window_news()
    }

    #[inline(always)]
    fn has_recovery_news(&self) -> bool {
        self.endpoint.protocol.operations.has_recovery_news()
    }

    #[inline(always)]
    fn is_open(&self) -> bool {
        self.endpoint.protocol.operations.failure().is_none()
    }
}

impl Work for Driver {
    #[inline(always)]
    fn round(&mut self) -> bool {
        let moved = self.endpoint.round();
        let has_tasks = self.has_ready_tasks() && self.is_open();
        if has_tasks {
            self.tasks.advance_ready(&mut self.endpoint);
        }
        let has_window_news = self.has_window_news() && self.is_open();
        if has_window_news {
            self.windows.advance(&mut self.endpoint);
        }
        let has_recovery_news = self.has_recovery_news() && self.is_open();
        if has_recovery_news {
            self.endpoint.advance_recovery();
        }
        moved || has_tasks || has_window_news || has_recovery_news
    }

    fn catch_up(&mut self) -> bool {
        let mut limit = self.endpoint.work() + TURN_BYTES;
        let has_caught_up = loop {
            if self.endpoint.work() >= limit {
                break false;
            }
            if !self.round() {
                break true;
            }
            // A round that only advances collectives takes time too.
            limit -= RECORD_WORK;
        };
        if self.endpoint.protocol.operations.has_futures() {
            self.serve_futures();
        }
        has_caught_up
    }

    #[inline(always)]
    fn is_runnable(&self) -> bool {
        (self.endpoint.is_runnable()
            || self.has_ready_tasks()
            || self.has_window_news()
            || self.has_recovery_news())
            && self.is_open()
    }

    #[inline(always)]
    fn interest(&self) -> Urgency {
        let operations = &self.endpoint.protocol.operations;
        let of_recovery = self.endpoint.protocol.recovery_interest();
        if operations.are_watched() || self.windows.are_watched() {
            Urgency::Routine
        } else if operations.unfinished() > 0
            || self.endpoint.is_backed_up()
            || self.windows.has_lock_waiters()
        {
            of_recovery.min(Urgency::Answer)
        } else {
            of_recovery
        }
    }

    #[inline(always)]
    fn wake_epoch(&self) -> u64 {
        self.endpoint.protocol.wake_epoch()
    }

    #[inline(always)]
    fn delays_draining(&self) -> bool {
        self.drain_delay.is_running()
    }

    fn begin_drain_delay(&mut self) -> bool {
        let has_only_stalls = self.interest() == Urgency::Stalled && !self.is_runnable();
        // A request to a window must not wait behind the delay.
        let may_delay = has_only_stalls && !self.endpoint.serves_windows;
        may_delay && !self.delays_draining() && self.drain_delay.begin(&mut self.endpoint)
    }

    fn end_drain_delay(&mut self) -> bool {
        self.drain_delay.end_when_due()
    }
}
