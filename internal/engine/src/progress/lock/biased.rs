//! A mutex that costs one thread, its owner, no atomic instruction for as long as no other thread wants it.
//!
//! The owner sets `owner_holds` and then checks `bias`. Another thread takes the mutex, clears `bias`, and then checks
//! `owner_holds`. Each store must be visible before the load that follows it. The owner pays nothing for that, because
//! the other thread has the kernel run a barrier on every core of the process. From then on all threads use the mutex,
//! until the owner has taken it `LOCKS_BEFORE_BIAS` times in a row.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};

use parking_lot::lock_api::{GuardNoSend, RawMutex, RawMutexFair};
use rankwire_sys::checkers::ThreadSanitizer;
use rankwire_sys::processor::cold_path;

use super::{
    AtomicBool, AtomicU32, AtomicUsize, LOCKS_BEFORE_BIAS, PlainMutex, compiler_fence, sync,
    thread_pointer,
};

pub(crate) struct BiasedMutex {
    may_bias: bool,
    sanitizer: Option<ThreadSanitizer>,
    /// The owner's thread pointer.
    owner: OnceLock<usize>,
    /// The owner's thread pointer while the owner need not take the mutex, and else 0. It changes only under the mutex.
    bias: AtomicUsize,
    /// 1 while the owner holds the lock without the mutex, or is about to find that the bias is gone.
    owner_holds: AtomicU32,
    mutex: PlainMutex,
    /// Whether the lock's holder took the mutex. Only the holder uses this and `locks_in_a_row`.
    holds_mutex: AtomicBool,
    /// How often the owner has taken the mutex since another thread did.
    locks_in_a_row: AtomicU32,
}

impl BiasedMutex {
    /// Where the kernel refuses the barrier, or ThreadSanitizer must see every handover, the lock stays a plain mutex.
    pub fn new() -> Self {
        let sanitizer = ThreadSanitizer::find();
        let may_bias = sanitizer.is_none() && sync::register_process_barrier();
        Self { may_bias, sanitizer, ..Self::INIT }
    }

    /// Only the first call counts.
    pub fn make_this_thread_owner(&self) {
        if self.may_bias {
            self.owner.get_or_init(thread_pointer);
        }
    }

    #[inline(always)]
    pub fn is_biased(&self) -> bool {
        self.bias.load(Acquire) != 0
    }

    #[inline(always)]
    fn try_lock_biased(&self) -> bool {
        // The owner finds the lock held only in a signal handler, which must wait like another thread.
        if self.bias.load(Relaxed) != thread_pointer() || self.owner_holds.load(Relaxed) != 0 {
            return false;
        }
        self.owner_holds.store(1, Relaxed);
        compiler_fence(SeqCst);
        let is_still_biased = self.is_biased();
        if !is_still_biased {
            self.unlock_biased();
        }
        is_still_biased
    }

    #[inline(always)]
    fn unlock_biased(&self) {
        self.owner_holds.store(0, Release);
        compiler_fence(SeqCst);
        if !self.is_biased() {
            cold_path();
            sync::futex_wake(&self.owner_holds);
        }
    }

    #[inline(never)]
    fn lock_mutex(&self) {
        self.mutex.lock();
        self.revoke_bias();
    }

    /// Makes this thread, which has just taken the mutex, the lock's only holder.
    fn revoke_bias(&self) {
        if self.is_biased() {
            self.bias.store(0, SeqCst);
            sync::process_barrier();
            while self.owner_holds.load(Acquire) != 0 {
                sync::futex_wait(&self.owner_holds, 1, None);
            }
        }
        let is_owner = self.owner.get() == Some(&thread_pointer());
        let count = if is_owner { self.locks_in_a_row.load(Relaxed).saturating_add(1) } else { 0 };
        self.locks_in_a_row.store(count, Relaxed);
        self.holds_mutex.store(true, Relaxed);
        self.sanitizer.inspect(|sanitizer| (sanitizer.acquire)(std::ptr::from_ref(self).addr()));
    }

    fn tell_sanitizer_of_unlock(&self) {
        self.sanitizer.inspect(|sanitizer| (sanitizer.release)(std::ptr::from_ref(self).addr()));
    }

    /// # Safety
    /// This thread must hold the mutex.
    #[inline(never)]
    unsafe fn unlock_mutex(&self) {
        self.tell_sanitizer_of_unlock();
        self.holds_mutex.store(false, Relaxed);
        if self.locks_in_a_row.load(Relaxed) >= LOCKS_BEFORE_BIAS {
            self.bias.store(thread_pointer(), Relaxed);
        }
        // SAFETY: as the caller promises.
        unsafe { self.mutex.unlock() }
    }
}

// SAFETY: the mutex keeps other threads apart, and the module's comment shows that such a thread and the owner cannot
// both miss the other's store. A guard stays on its thread, so only the owner writes `owner_holds`.
unsafe impl RawMutex for BiasedMutex {
    const INIT: Self = Self {
        may_bias: false,
        sanitizer: None,
        owner: OnceLock::new(),
        bias: AtomicUsize::new(0),
        owner_holds: AtomicU32::new(0),
        mutex: PlainMutex::INIT,
        holds_mutex: AtomicBool::new(false),
        locks_in_a_row: AtomicU32::new(0),
    };

    type GuardMarker = GuardNoSend;

    #[inline(always)]
    fn lock(&self) {
        if !self.try_lock_biased() {
            cold_path();
            self.lock_mutex();
        }
    }

    /// Fails on every thread but the owner, since revoking the bias would mean waiting.
    #[inline(always)]
    fn try_lock(&self) -> bool {
        self.try_lock_biased()
    }

    #[inline(always)]
    unsafe fn unlock(&self) {
        if self.holds_mutex.load(Relaxed) {
            cold_path();
            // SAFETY: this thread holds the lock, and took the mutex for it.
            unsafe { self.unlock_mutex() }
        } else {
            self.unlock_biased();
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
            self.tell_sanitizer_of_unlock();
            // SAFETY: this thread holds the mutex.
            unsafe { self.mutex.bump() };
            self.revoke_bias();
        } else if !self.is_biased() {
            // The thread that revoked the bias has the mutex already, so that thread goes first.
            self.unlock_biased();
            self.lock_mutex();
        }
    }
}
