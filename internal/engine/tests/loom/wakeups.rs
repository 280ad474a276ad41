//! The rule for waking threads, with the real bell. Work that nobody is woken for leaves the model in a deadlock.

#[allow(dead_code)]
#[path = "../../src/progress/wakeups.rs"]
mod rule;

use std::rc::Rc;
use std::sync::atomic::Ordering::{Acquire, Release};

use loom::sync::atomic::AtomicU64;
use loom::sync::{Mutex, MutexGuard};
use loom::thread;
use rule::{Sleep, Wakeups, Work};

use crate::{Bell, SharedMemory, Urgency, bell, check};

/// An engine whose pieces of work are records that a peer counts up, and steps of its own. Each record changes the
/// epoch, and so does the last step.
struct Model {
    written: Rc<AtomicU64>,
    read: u64,
    steps: u64,
    done: u64,
    interest: Urgency,
    may_delay: bool,
    is_delaying: bool,
}

impl Work for Model {
    fn round(&mut self) -> bool {
        let has_record = self.written.load(Acquire) > self.read;
        let moved = has_record || self.steps > 0;
        (self.read, self.done) = (self.read + u64::from(has_record), self.done + u64::from(moved));
        self.steps -= u64::from(moved && !has_record);
        moved
    }

    fn catch_up(&mut self) -> bool {
        !self.round()
    }

    fn is_runnable(&self) -> bool {
        self.steps > 0
    }

    fn interest(&self) -> Urgency {
        self.interest
    }

    fn wake_epoch(&self) -> u64 {
        if self.steps > 0 { self.read } else { self.done }
    }

    fn delays_draining(&self) -> bool {
        self.is_delaying
    }

    fn begin_drain_delay(&mut self) -> bool {
        let begins = std::mem::take(&mut self.may_delay);
        self.is_delaying |= begins;
        begins
    }

    /// A sleep during a delay has a timeout, so the helper's next turn finds the delay over.
    fn end_drain_delay(&mut self) -> bool {
        std::mem::take(&mut self.is_delaying)
    }
}

#[derive(Clone)]
struct Rank {
    state: Rc<Mutex<(Wakeups, Model)>>,
    bell: Bell,
    /// The helper ends once this much work is done.
    total: u64,
}

impl Rank {
    /// Starts a peer that writes `records` of this urgency, which the rank is interested in.
    fn new(urgency: Urgency, records: u64, steps: u64) -> Self {
        let (bell, written) = (Bell::new(SharedMemory::new(bell::BELL_BYTES), None), Rc::default());
        let model = Model {
            written: Rc::clone(&written),
            read: 0,
            steps: 0,
            done: 0,
            interest: urgency,
            may_delay: urgency == Urgency::Stalled,
            is_delaying: false,
        };
        let state = Rc::new(Mutex::new((Wakeups::new(bell.clone()), model)));
        let rank = Self { state, bell: bell.clone(), total: records + steps };
        thread::spawn(move || {
            written.store(records, Release);
            bell.ring(0, urgency);
        });
        rank
    }

    fn unlock(&self, mut guard: MutexGuard<'_, (Wakeups, Model)>, is_helper: bool) {
        let (wakeups, model) = &mut *guard;
        wakeups.hand_over(model, is_helper);
        if model.done == self.total {
            wakeups.dismiss_helper();
        }
    }

    /// A call that does not wait.
    fn call(&self, change: fn(&mut Model)) {
        let mut guard = self.state.lock().unwrap();
        change(&mut guard.1);
        self.unlock(guard, false);
    }

    fn wait_for(&self, done: u64) {
        let mut guard = self.state.lock().unwrap();
        guard.0.begin_wait();
        // A waiting thread lets others have the lock now and then.
        drop(guard);
        guard = self.state.lock().unwrap();
        while let (wakeups, model) = &mut *guard
            && model.done < done
        {
            if let Some(sleep) = wakeups.begin_sleep(model, model.wake_epoch()) {
                drop(guard);
                sleep.wait(&self.bell, None);
                guard = self.state.lock().unwrap();
                guard.0.end_sleep(sleep);
            }
        }
        guard.0.end_wait();
        self.unlock(guard, false);
    }

    fn help(&self) {
        loop {
            let sleep = Sleep::announce_for_helper(&self.bell);
            let mut guard = self.state.lock().unwrap();
            let (wakeups, model) = &mut *guard;
            if model.done == self.total {
                return;
            }
            let may_sleep = wakeups.help(model) != Some(false) && !model.is_delaying;
            self.unlock(guard, true);
            if may_sleep {
                sleep.wait_as_helper(&self.bell, None);
            }
        }
    }

    fn spawn(&self, thread: fn(&Rank)) {
        let rank = self.clone();
        thread::spawn(move || thread(&rank));
    }
}

fn work_outlasts_a_wait(urgency: Urgency) {
    let rank = Rank::new(urgency, 3, 0);
    rank.spawn(Rank::help);
    rank.call(|_| {});
    rank.wait_for(0);
}

#[test]
fn news_that_comes_around_the_end_of_a_wait_is_served() {
    check(2, || work_outlasts_a_wait(Urgency::Routine));
    check(2, || work_outlasts_a_wait(Urgency::Answer));
    check(2, || work_outlasts_a_wait(Urgency::Stalled));
}

#[test]
fn work_that_a_call_leaves_behind_goes_to_the_helper() {
    check(2, || {
        let rank = Rank::new(Urgency::Answer, 0, 2);
        rank.spawn(Rank::help);
        rank.call(|model| model.steps = 2);
    });
}

#[test]
fn an_offer_is_heard_for_a_receive_that_is_posted_with_no_hand_over() {
    check(2, || {
        let rank = Rank::new(Urgency::Answer, 1, 0);
        rank.spawn(Rank::help);
        rank.call(|_| {});
        rank.call(|model| model.interest = Urgency::Stalled);
        let mut guard = rank.state.lock().unwrap();
        guard.1.interest = Urgency::Answer;
        if !guard.0.hears_offers() {
            rank.unlock(guard, false);
        }
    });
}

#[test]
fn a_sleeper_hears_of_what_another_thread_does_or_leaves_behind() {
    fn run(steps: u64, change: fn(&mut Model)) {
        let rank = Rank::new(Urgency::Routine, 1, steps);
        rank.spawn(|rank| rank.wait_for(rank.total));
        rank.call(change);
    }
    check(3, || run(1, |model| model.done += 1));
    check(3, || run(2, |model| model.steps = 2));
}

#[test]
fn one_waiting_thread_wakes_another() {
    check(3, || {
        let rank = Rank::new(Urgency::Routine, 2, 0);
        rank.spawn(|rank| rank.wait_for(1));
        rank.wait_for(2);
    });
}
