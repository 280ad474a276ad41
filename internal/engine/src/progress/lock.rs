//! The engine's lock. It costs one thread no atomic instruction, for as long as no other thread wants it.
//!
//! That thread, the favourite, raises `inside` and then checks `bias`. A rival takes the mutex, clears `bias`, and
//! then checks `inside`. Each store must be visible before the load that follows it. The favourite pays nothing for that,
//! because the rival has the kernel run a barrier on every core of the process. From then on all threads use the mutex,
//! until the favourite has had it to itself for a while.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, compiler_fence};

use parking_lot::lock_api::{self, GuardNoSend, RawMutex, RawMutexFair};
use rankwire_sys::sync;

use crate::insight::ThreadMark;

/// Taking the bias away costs microseconds, which this many turns in a row pay for.
const TURNS_BEFORE_BIAS: u32 = 256;

pub(super) type Lock<T> = lock_api::Mutex<BiasedMutex, T>;
pub(crate) type Guard<'a, T> = lock_api::MutexGuard<'a, BiasedMutex, T>;

/// Best called while the process has one thread, since the kernel otherwise takes milliseconds to register it.
pub(super) fn new<T>(value: T) -> Lock<T> {
    let has_barrier = sync::register_process_barrier();
    Lock::from_raw(BiasedMutex { has_barrier, ..BiasedMutex::INIT }, value)
}

/// Only the first call counts. Where the kernel refuses the barrier, the lock stays a plain mutex.
pub(super) fn favour_this_thread<T>(lock: &Lock<T>) {
    // SAFETY: nothing is unlocked through the raw lock.
    let raw = unsafe { lock.raw() };
    if raw.has_barrier {
        raw.favourite.get_or_init(ThreadMark::current);
    }
}

pub(crate) struct BiasedMutex {
    has_barrier: bool,
    favourite: OnceLock<ThreadMark>,
    /// The favourite's mark while it need not take the mutex, and else 0. It changes only under the mutex.
    bias: AtomicUsize,
    /// 1 while the favourite holds the lock without the mutex, or is about to find that it cannot.
    inside: AtomicU32,
    mutex: parking_lot::RawMutex,
    /// Whether the lock's holder came through the mutex. Only the holder uses this and `turns`.
    holds_mutex: AtomicBool,
    /// How often the favourite has had the mutex since a rival had.
    turns: AtomicU32,
}

impl BiasedMutex {
    #[inline(always)]
    fn is_biased(&self) -> bool {
        self.bias.load(Acquire) != 0
    }

    #[inline(always)]
    fn slip_in(&self) -> bool {
        // The favourite finds itself inside only in a signal handler, which must wait like a rival.
        if self.bias.load(Relaxed) != ThreadMark::current().get() || self.inside.load(Relaxed) != 0
        {
            return false;
        }
        self.inside.store(1, Relaxed);
        compiler_fence(SeqCst);
        let is_still_biased = self.is_biased();
        if !is_still_biased {
            self.slip_out();
        }
        is_still_biased
    }

    #[inline(always)]
    fn slip_out(&self) {
        self.inside.store(0, Release);
        compiler_fence(SeqCst);
        if !self.is_biased() {
            sync::futex_wake(&self.inside);
        }
    }

    #[inline(never)]
    fn lock_mutex(&self) {
        self.mutex.lock();
        self.shut_out_favourite();
    }

    /// Makes the mutex, which this thread has just taken, the lock.
    fn shut_out_favourite(&self) {
        if self.is_biased() {
            self.bias.store(0, SeqCst);
            sync::process_barrier();
            while self.inside.load(Acquire) != 0 {
                sync::futex_wait(&self.inside, 1, None);
            }
        }
        let is_favourite = self.favourite.get() == Some(&ThreadMark::current());
        let turns = if is_favourite { self.turns.load(Relaxed).saturating_add(1) } else { 0 };
        self.turns.store(turns, Relaxed);
        self.holds_mutex.store(true, Relaxed);
    }

    /// # Safety
    /// This thread must hold the mutex.
    #[inline(never)]
    unsafe fn unlock_mutex(&self) {
        self.holds_mutex.store(false, Relaxed);
        if self.turns.load(Relaxed) >= TURNS_BEFORE_BIAS {
            self.bias.store(ThreadMark::current().get(), Relaxed);
        }
        // SAFETY: as the caller promises.
        unsafe { self.mutex.unlock() }
    }
}

// SAFETY: the mutex keeps rivals apart, and the module's comment shows that a rival and the favourite cannot both miss
// the other's store. A guard stays on its thread, so only the favourite writes `inside`.
unsafe impl RawMutex for BiasedMutex {
    const INIT: Self = Self {
        has_barrier: false,
        favourite: OnceLock::new(),
        bias: AtomicUsize::new(0),
        inside: AtomicU32::new(0),
        mutex: parking_lot::RawMutex::INIT,
        holds_mutex: AtomicBool::new(false),
        turns: AtomicU32::new(0),
    };

    type GuardMarker = GuardNoSend;

    #[inline(always)]
    fn lock(&self) {
        if !self.slip_in() {
            self.lock_mutex();
        }
    }

    /// A rival always fails, since it could not tell without waiting.
    fn try_lock(&self) -> bool {
        self.slip_in()
    }

    #[inline(always)]
    unsafe fn unlock(&self) {
        if self.holds_mutex.load(Relaxed) {
            // SAFETY: this thread holds the lock, and came through the mutex.
            unsafe { self.unlock_mutex() }
        } else {
            self.slip_out();
        }
    }
}

// SAFETY: both calls only unlock and lock as above.
unsafe impl RawMutexFair for BiasedMutex {
    unsafe fn unlock_fair(&self) {
        // SAFETY: this thread holds the lock.
        unsafe {
            self.bump();
            self.unlock();
        }
    }

    #[inline]
    unsafe fn bump(&self) {
        if self.holds_mutex.load(Relaxed) {
            // SAFETY: this thread holds the mutex.
            unsafe { self.mutex.bump() };
            self.shut_out_favourite();
        } else if !self.is_biased() {
            // The rival has the mutex already, so it goes first.
            self.slip_out();
            self.lock_mutex();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::hint::black_box;
    use std::sync::Arc;
    use std::thread;

    use super::*;

    fn favouring_this_thread<T>(value: T) -> Lock<T> {
        let lock = new(value);
        favour_this_thread(&lock);
        lock
    }

    fn is_biased<T>(lock: &Lock<T>) -> bool {
        // SAFETY: the raw lock is only looked at.
        unsafe { lock.raw() }.is_biased()
    }

    /// In two steps, so that two holders at once would lose a count.
    fn count(guard: &mut Guard<'_, usize>) {
        let before = *black_box(&mut **guard);
        (0..8).for_each(|step| _ = black_box(step));
        **guard = before + 1;
    }

    #[test]
    fn the_bias_goes_to_the_favourite_alone_and_is_lost_to_any_rival() {
        let lock = favouring_this_thread(());
        let take_turns = || (0..TURNS_BEFORE_BIAS).for_each(|_| drop(lock.lock()));
        take_turns();
        assert!(is_biased(&lock));
        thread::scope(|scope| _ = scope.spawn(take_turns));
        assert!(!is_biased(&lock));
        take_turns();
        assert!(is_biased(&lock));
    }

    #[test]
    fn rivals_that_keep_taking_the_bias_away_never_share_the_lock() {
        const RIVALS: usize = 2;
        const RAIDS: usize = 300;
        let (lock, raids) = (Arc::new(favouring_this_thread(0)), Arc::new(AtomicUsize::new(0)));
        let rivals: [_; RIVALS] = std::array::from_fn(|_| {
            let (lock, raids) = (lock.clone(), raids.clone());
            thread::spawn(move || {
                for _ in 0..RAIDS {
                    while !is_biased(&lock) {
                        thread::yield_now();
                    }
                    let mut guard = lock.lock();
                    count(&mut guard);
                    Guard::bump(&mut guard);
                    count(&mut guard);
                    raids.fetch_add(1, Relaxed);
                }
            })
        });
        let mut own = 0;
        while raids.load(Relaxed) < RIVALS * RAIDS {
            let mut guard = lock.lock();
            count(&mut guard);
            Guard::bump(&mut guard);
            count(&mut guard);
            own += 2;
            assert!(own < 1 << 32, "the rivals never get the lock");
        }
        rivals.into_iter().for_each(|rival| rival.join().unwrap());
        assert_eq!(*lock.lock(), own + 2 * RIVALS * RAIDS);
    }
}
