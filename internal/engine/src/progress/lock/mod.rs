//! The engine's lock, which is biased towards the rank's main thread.

mod biased;

// The loom model compiles `biased` with its own forms of these imports and of the constant.
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, compiler_fence};

use biased::BiasedMutex;
use parking_lot::{RawMutex as PlainMutex, lock_api};
use rankwire_sys::sync;
use rankwire_sys::thread::thread_pointer;

/// Revoking the bias costs microseconds, which this many uncontended locks pay for.
const LOCKS_BEFORE_BIAS: u32 = 256;

pub(super) type Lock<T> = lock_api::Mutex<BiasedMutex, T>;
pub(crate) type Guard<'a, T> = lock_api::MutexGuard<'a, BiasedMutex, T>;

/// Best called while the process has one thread, since the kernel otherwise takes milliseconds to allow the barrier.
pub(super) fn new<T>(value: T) -> Lock<T> {
    Lock::from_raw(BiasedMutex::new(), value)
}

/// As dropping the guard. Behind many checks the compiler takes a drop for rare, and would make it a call.
#[inline(always)]
pub(super) fn unlock_inline<T>(guard: Guard<'_, T>) {
    let guard = std::mem::ManuallyDrop::new(guard);
    // SAFETY: this thread holds the lock, and its guard is never used again.
    unsafe { lock_api::RawMutex::unlock(Guard::mutex(&guard).raw()) }
}

/// Biases the lock towards the calling thread. Only the first call counts.
pub(super) fn favour_this_thread<T>(lock: &Lock<T>) {
    // SAFETY: nothing is unlocked through the raw lock.
    unsafe { lock.raw() }.make_this_thread_owner();
}

#[cfg(test)]
mod tests {
    use std::hint::black_box;
    use std::sync::Arc;
    use std::sync::atomic::Ordering::Relaxed;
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
    fn the_bias_goes_to_the_owner_alone_and_any_other_thread_revokes_it() {
        let lock = favouring_this_thread(());
        let take_turns = || (0..LOCKS_BEFORE_BIAS).for_each(|_| drop(lock.lock()));
        take_turns();
        assert!(is_biased(&lock));
        thread::scope(|scope| _ = scope.spawn(take_turns));
        assert!(!is_biased(&lock));
        take_turns();
        assert!(is_biased(&lock));
    }

    #[test]
    fn threads_that_keep_revoking_the_bias_never_share_the_lock() {
        const OTHERS: usize = 2;
        const REVOCATIONS: usize = 300;
        let (lock, revocations) =
            (Arc::new(favouring_this_thread(0)), Arc::new(AtomicUsize::new(0)));
        let others: [_; OTHERS] = std::array::from_fn(|_| {
            let (lock, revocations) = (lock.clone(), revocations.clone());
            thread::spawn(move || {
                for _ in 0..REVOCATIONS {
                    while !is_biased(&lock) {
                        thread::yield_now();
                    }
                    let mut guard = lock.lock();
                    count(&mut guard);
                    Guard::bump(&mut guard);
                    count(&mut guard);
                    revocations.fetch_add(1, Relaxed);
                }
            })
        });
        let mut own = 0;
        while revocations.load(Relaxed) < OTHERS * REVOCATIONS {
            let mut guard = lock.lock();
            count(&mut guard);
            Guard::bump(&mut guard);
            count(&mut guard);
            own += 2;
            assert!(own < 1 << 32, "the other threads never get the lock");
        }
        others.into_iter().for_each(|other| other.join().unwrap());
        assert_eq!(*lock.lock(), own + 2 * OTHERS * REVOCATIONS);
    }
}
