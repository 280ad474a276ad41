//! How a participant is notified: which of its rings to poll, and which of its threads to wake.
//!
//! ```text
//! 0       4                 8                     256       260      264
//! | sleep | wake on routine | doorbell bitmap ... | urgency | helper |
//! ```
//!
//! A writer reads the first cache line after every record, so the bell's owner writes there as seldom as it can.
//! The owner writes `urgency` on every wait, and only urgent notifications read that word.
//!
//! `sleep` and `helper` count events: each is odd while a thread sleeps or is about to, and the waker increments it.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release, SeqCst};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use rankwire_sys::descriptor::CheckedFd;

use super::{AtomicU64, SharedMemory, fence, sync};
use crate::Urgency;

pub(super) const BELL_BYTES: usize = 384;
const SLEEP: usize = 0;
/// Non-zero while even a routine notification should wake the helper.
const WAKE_ON_ROUTINE: usize = 4;
const DOORBELL: usize = 8;
/// Two bits for the urgencies that have arrived, and above them two for the urgencies that wake the helper.
const URGENCY: usize = 256;
const HELPER: usize = 260;
const ARRIVED: u32 = 0b11;
const WANTED_SHIFT: u32 = 2;

const _: () = assert!(DOORBELL + (crate::limits::MAX_LOCAL_RANKS + 1).div_ceil(64) * 8 <= URGENCY);

/// A sleep that was announced. Any later notification ends the sleep, even before it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SleepTicket(u32);

#[derive(Clone)]
pub struct Bell {
    memory: SharedMemory,
    /// The daemon sleeps in `epoll`, not on a futex.
    eventfd: Option<Arc<OnceLock<CheckedFd>>>,
}

/// The calls that other participants make.
impl Bell {
    pub(super) fn new(memory: SharedMemory, eventfd: Option<Arc<OnceLock<CheckedFd>>>) -> Self {
        Self { memory, eventfd }
    }

    /// Tells the owner that participant `from` has written to its ring. No system call is made if the owner is awake.
    #[inline(always)]
    pub fn ring(&self, from: usize, urgency: Urgency) {
        // Pairs with the fences in `announce`, `unwatch` and `arm_helper`: the record or the owner's flag is seen.
        fence(SeqCst);
        let (word, bit) = self.doorbell_bit(from);
        if word.load(Relaxed) & bit == 0 {
            word.fetch_or(bit, Relaxed);
            fence(SeqCst);
        }
        self.alert(urgency);
    }

    /// Tells the owner of an event that is not a record, such as room in a ring.
    pub fn wake(&self, urgency: Urgency) {
        fence(SeqCst);
        self.alert(urgency);
    }

    /// Wakes the owner's helper thread, whatever the owner is doing, and leaves its other threads asleep.
    pub fn wake_helper(&self) {
        fence(SeqCst);
        self.end_sleep(HELPER);
    }

    #[inline(always)]
    fn alert(&self, urgency: Urgency) {
        let wanted = match urgency {
            Urgency::Routine => self.memory.half_word(WAKE_ON_ROUTINE).load(Relaxed) != 0,
            _ => {
                let bit = urgency as u32;
                self.memory.half_word(URGENCY).fetch_or(bit, AcqRel) & (bit << WANTED_SHIFT) != 0
            }
        };
        if wanted {
            self.wake_helper();
        }
        self.end_sleep(SLEEP);
    }

    #[inline(always)]
    fn end_sleep(&self, offset: usize) {
        let count = self.memory.half_word(offset).load(Relaxed);
        if count & 1 == 1 {
            self.wake_sleepers(offset, count);
        }
    }

    #[cold]
    fn wake_sleepers(&self, offset: usize, count: u32) {
        let word = self.memory.half_word(offset);
        if word.compare_exchange(count, count.wrapping_add(1), Release, Relaxed).is_err() {
            return;
        }
        match self.eventfd.as_deref().and_then(OnceLock::get) {
            Some(eventfd) => sync::signal_eventfd(eventfd),
            None => sync::futex_wake(word),
        }
    }

    /// Odd while the owner sleeps, and different after every wake-up.
    pub fn sleep_count(&self) -> u32 {
        self.memory.half_word(SLEEP).load(Acquire)
    }
}

/// The calls that the owner makes.
impl Bell {
    /// The 64 participants from `index * 64` on whose rings are to be polled.
    #[inline]
    pub(super) fn watched(&self, index: usize) -> u64 {
        self.memory.word(DOORBELL + index * 8).load(Relaxed)
    }

    /// The caller must look at the ring once more, and `rewatch` it if it holds a record.
    pub(super) fn unwatch(&self, from: usize) {
        let (word, bit) = self.doorbell_bit(from);
        word.fetch_and(!bit, Relaxed);
        fence(SeqCst);
    }

    pub(super) fn rewatch(&self, from: usize) {
        let (word, bit) = self.doorbell_bit(from);
        word.fetch_or(bit, Relaxed);
    }

    #[inline(always)]
    fn doorbell_bit(&self, from: usize) -> (&AtomicU64, u64) {
        (self.memory.word(DOORBELL + from / 64 * 8), 1 << (from % 64))
    }

    /// The caller must poll once more before it sleeps.
    pub fn announce_sleep(&self) -> SleepTicket {
        self.announce(SLEEP)
    }

    /// As [`Bell::announce_sleep`], for the helper thread.
    pub fn announce_helper_sleep(&self) -> SleepTicket {
        self.announce(HELPER)
    }

    fn announce(&self, offset: usize) -> SleepTicket {
        let count = self.memory.half_word(offset).fetch_or(1, Acquire) | 1;
        fence(SeqCst);
        SleepTicket(count)
    }

    /// Whether no news has ended this sleep.
    pub fn is_unbroken(&self, ticket: SleepTicket) -> bool {
        self.sleep_count() == ticket.0
    }

    /// Spares writers the system call. Only for an owner with no other thread asleep.
    pub fn cancel_sleep(&self, ticket: SleepTicket) {
        let word = self.memory.half_word(SLEEP);
        let _ = word.compare_exchange(ticket.0, ticket.0.wrapping_add(1), Relaxed, Relaxed);
    }

    /// May return early.
    pub fn sleep(&self, ticket: SleepTicket, timeout: Option<Duration>) {
        sync::futex_wait(self.memory.half_word(SLEEP), ticket.0, timeout);
    }

    /// May return early.
    pub fn helper_sleep(&self, ticket: SleepTicket, timeout: Option<Duration>) {
        sync::futex_wait(self.memory.half_word(HELPER), ticket.0, timeout);
    }

    /// An application thread now waits in the library, so the helper need not be woken.
    #[inline]
    pub fn disarm_helper(&self) {
        self.memory.half_word(URGENCY).fetch_and(ARRIVED, Relaxed);
        let wake_on_routine = self.memory.half_word(WAKE_ON_ROUTINE);
        if wake_on_routine.load(Relaxed) != 0 {
            wake_on_routine.store(0, Relaxed);
        }
    }

    /// Makes a notification of at least `threshold` wake the helper. A stalled writer does only if `wakes_for_stalls`.
    ///
    /// Returns true if such a notification may have come since the last call, and the caller must then poll every ring.
    #[inline]
    pub fn arm_helper(&self, threshold: Urgency, wakes_for_stalls: bool) -> bool {
        let answers = if threshold == Urgency::Stalled { 0 } else { Urgency::Answer as u32 };
        let wanted = answers | if wakes_for_stalls { Urgency::Stalled as u32 } else { 0 };
        let urgency = self.memory.half_word(URGENCY);
        // An urgency that is not wanted now keeps its bit, for a later call that wants it.
        let replace = |old: u32| Some((wanted << WANTED_SHIFT) | (old & ARRIVED & !wanted));
        let arrived =
            urgency.fetch_update(AcqRel, Relaxed, replace).is_ok_and(|old| old & wanted != 0);
        let (wake_on_routine, routine) =
            (self.memory.half_word(WAKE_ON_ROUTINE), threshold == Urgency::Routine);
        if wake_on_routine.load(Relaxed) != u32::from(routine) {
            wake_on_routine.store(u32::from(routine), Relaxed);
            fence(SeqCst);
        }
        arrived || routine
    }
}
