//! The rule for when a thread must be woken.
//!
//! **Whenever the engine's lock is free, all work that is due has a thread that is awake or has been woken for it.**
//!
//! | work | while a thread waits in the library | while none does |
//! |---|---|---|
//! | a record comes, or room in a ring | the writer wakes the threads that sleep | the writer wakes the helper, if the news is as urgent as [`Work::interest`] |
//! | something is [runnable](Work::is_runnable), or news came before the bell was armed for it | whoever lets go of the lock does the work, or wakes those threads | whoever lets go of the lock does the work, or wakes the helper |
//! | the [epoch](Work::wake_epoch) has changed | whoever lets go of the lock wakes the threads that sleep | nobody needs to know |
//!
//! The rest of the engine sets no flag for this: [`Wakeups::hand_over`] asks it what it needs. `tests/loom` runs this
//! file in every interleaving.

use std::time::Duration;

use rankwire_device::{Bell, SleepTicket, Urgency};

/// What the rule needs to know of the rest of the engine.
pub trait Work {
    /// Does a bounded amount of work, and says whether there was any. If not, every ring was seen empty.
    fn round(&mut self) -> bool;
    /// Runs rounds for a bounded time, and says whether the last found no work.
    fn catch_up(&mut self) -> bool;
    /// Whether there is work that no ring of the bell will announce.
    fn is_runnable(&self) -> bool;
    /// The least urgent news that must be answered while no thread waits.
    fn interest(&self) -> Urgency;
    /// Changes whenever something happens that may end a wait.
    fn wake_epoch(&self) -> u64;
    /// Whether writers with full rings are being left to wait, until a time at which the helper looks again.
    fn delays_draining(&self) -> bool;
    /// Begins such a delay if that is wise, and says whether it did.
    fn begin_drain_delay(&mut self) -> bool;
    /// Ends the delay if its time is up, and says whether it did.
    fn end_drain_delay(&mut self) -> bool;
}

/// A sleep on the bell. It is announced before the last look for work, so any news from then on ends it.
pub struct Sleep(SleepTicket);

impl Sleep {
    /// For a waiting thread, without the lock. It may return early, and says whether there is still no news.
    pub fn wait(&self, bell: &Bell, timeout: Option<Duration>) -> bool {
        bell.sleep(self.0, timeout);
        bell.is_unbroken(self.0)
    }

    /// The helper announces its sleep before it takes the lock for [`Wakeups::help`].
    pub fn announce_for_helper(bell: &Bell) -> Self {
        Self(bell.announce_helper_sleep())
    }

    pub fn wait_as_helper(&self, bell: &Bell, timeout: Option<Duration>) {
        bell.helper_sleep(self.0, timeout);
    }
}

pub struct Wakeups {
    bell: Bell,
    /// Application threads that wait in the library, and so make progress.
    waiting_threads: usize,
    /// Those of them that sleep.
    sleepers: usize,
    /// The epoch that the sleepers have seen, or have been woken for.
    told_epoch: u64,
    /// The least urgency that the bell wakes the helper for, and whether a stalled writer does. `None` while a thread
    /// waits.
    armed: Option<(Urgency, bool)>,
    /// The rings may hold news that nobody will be woken for.
    needs_poll: bool,
}

impl Wakeups {
    pub fn new(bell: Bell) -> Self {
        // Peers may have written before this rank joined.
        Self { bell, waiting_threads: 0, sleepers: 0, told_epoch: 0, armed: None, needs_poll: true }
    }

    #[inline(always)]
    pub fn waiting_threads(&self) -> usize {
        self.waiting_threads
    }

    /// Whether a receive may be posted with no [`Wakeups::hand_over`], since an offer for it would wake the helper.
    #[inline(always)]
    pub fn hears_offers(&self) -> bool {
        self.armed.is_some_and(|(urgency, _)| urgency != Urgency::Stalled)
    }

    #[inline(always)]
    pub fn needs_poll(&self) -> bool {
        self.needs_poll
    }

    /// This thread makes progress from now on, until [`Wakeups::end_wait`].
    #[inline]
    pub fn begin_wait(&mut self) {
        self.waiting_threads += 1;
        if self.armed.take().is_some() {
            self.bell.disarm_helper();
        }
    }

    #[inline]
    pub fn end_wait(&mut self) {
        self.waiting_threads -= 1;
    }

    #[inline(always)]
    pub fn round(&mut self, work: &mut impl Work) -> bool {
        let moved = work.round();
        self.needs_poll &= moved;
        moved
    }

    pub fn catch_up(&mut self, work: &mut impl Work) -> bool {
        self.needs_poll = !work.catch_up();
        !self.needs_poll
    }

    /// Lets a waiting thread sleep, unless one more look finds work, or an epoch other than the one that it has `seen`.
    pub fn begin_sleep(&mut self, work: &mut impl Work, seen: u64) -> Option<Sleep> {
        self.wake_sleepers(work);
        let ticket = self.bell.announce_sleep();
        let may_sleep = !self.round(work) && work.wake_epoch() == seen;
        self.sleepers += 1;
        if !may_sleep {
            self.end_sleep(Sleep(ticket));
            return None;
        }
        self.told_epoch = seen;
        Some(Sleep(ticket))
    }

    pub fn end_sleep(&mut self, sleep: Sleep) {
        self.sleepers -= 1;
        if self.sleepers == 0 {
            self.bell.cancel_sleep(sleep.0);
        }
    }

    /// The helper's turn: it works unless a thread waits or draining is delayed. It gives whether it has caught up.
    pub fn help(&mut self, work: &mut impl Work) -> Option<bool> {
        // Only the delay has remembered the records that it left, and a waiting thread may return before it reads them.
        self.needs_poll |= work.end_drain_delay();
        if self.waiting_threads > 0 {
            return None;
        }
        work.begin_drain_delay();
        (!may_leave_rings(work)).then(|| self.catch_up(work))
    }

    /// Restores the rule. Every thread calls this before it lets go of the lock for longer than a yield.
    #[inline(always)]
    pub fn hand_over(&mut self, work: &mut impl Work, is_helper: bool) {
        if self.is_work_due(work, is_helper) {
            self.pass_on_work(work, is_helper);
        }
        self.wake_sleepers(work);
    }

    /// Arms the bell if no thread waits, and says whether [`Wakeups::hand_over`] has work to do or to pass on.
    #[inline(always)]
    fn is_work_due(&mut self, work: &impl Work, is_helper: bool) -> bool {
        if self.waiting_threads == 0 {
            let interest = match (work.interest(), self.armed) {
                // A program that tests its requests soon starts the next. If it does not, one offer wakes the helper in
                // vain, and the helper lowers the interest.
                (Urgency::Stalled, Some((Urgency::Answer, _))) if !is_helper => Urgency::Answer,
                (interest, _) => interest,
            };
            let wanted = (interest, interest == Urgency::Routine || !work.delays_draining());
            if self.armed != Some(wanted) {
                self.armed = Some(wanted);
                self.needs_poll |= self.bell.arm_helper(wanted.0, wanted.1);
            }
        }
        self.needs_poll || work.is_runnable()
    }

    #[inline(never)]
    fn pass_on_work(&mut self, work: &mut impl Work, is_helper: bool) {
        if !is_helper
            && !self.catch_up(work)
            && self.waiting_threads == 0
            && work.begin_drain_delay()
        {
            // The helper must learn when the delay ends.
            self.bell.wake_helper();
        }
        if !self.is_work_due(work, is_helper) {
            return;
        }
        match self.waiting_threads {
            0 if may_leave_rings(work) => self.needs_poll = false,
            0 => self.bell.wake_helper(),
            _ => self.bell.wake(Urgency::Routine),
        }
    }

    /// The part of [`Wakeups::hand_over`] for a waiting thread that is about to yield.
    #[inline(always)]
    pub fn wake_sleepers(&mut self, work: &impl Work) {
        if self.sleepers > 0 && self.told_epoch != work.wake_epoch() {
            self.told_epoch = work.wake_epoch();
            self.bell.wake(Urgency::Routine);
        }
    }

    /// For a rank that has left, whose helper must see that and end.
    pub fn dismiss_helper(&self) {
        self.bell.wake_helper();
    }
}

/// Whether the records in the rings may wait for the application's next receives.
fn may_leave_rings(work: &impl Work) -> bool {
    work.delays_draining() && work.interest() == Urgency::Stalled && !work.is_runnable()
}
