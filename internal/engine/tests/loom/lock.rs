//! The biased lock. A compiler fence and the `membarrier` that it pairs with are both modelled as full fences.

#[path = "../../src/progress/lock/biased.rs"]
mod biased;

use std::rc::Rc;
use std::sync::OnceLock;

use biased::BiasedMutex;
use loom::cell::Cell;
use loom::sync::atomic::{self, fence as compiler_fence};
use loom::sync::{Condvar, Mutex};
use parking_lot::lock_api::{self, MutexGuard};

use crate::{check, sync};

const LOCKS_BEFORE_BIAS: u32 = 1;

type AtomicBool = Lazy<atomic::AtomicBool>;
type AtomicU32 = Lazy<sync::Futex>;
type AtomicUsize = Lazy<atomic::AtomicUsize>;
type PlainMutex = Lazy<(Mutex<bool>, Condvar)>;

/// Made on first use, because the lock's initial value is a constant and loom's types have none.
struct Lazy<T>(OnceLock<T>);

impl<T> Lazy<T> {
    const fn new(_zero: impl Copy) -> Self {
        Self(OnceLock::new())
    }
}

impl<T: Default> std::ops::Deref for Lazy<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.get_or_init(T::default)
    }
}

impl PlainMutex {
    #[expect(clippy::declare_interior_mutable_const)]
    const INIT: Self = Self::new(false);

    fn lock(&self) {
        let (is_locked, unlocked) = &**self;
        let mut is_locked = is_locked.lock().unwrap();
        while std::mem::replace(&mut *is_locked, true) {
            is_locked = unlocked.wait(is_locked).unwrap();
        }
    }

    unsafe fn unlock(&self) {
        let (is_locked, unlocked) = &**self;
        *is_locked.lock().unwrap() = false;
        unlocked.notify_one();
    }

    unsafe fn bump(&self) {
        // SAFETY: the model's mutex has no precondition.
        unsafe { self.unlock() };
        self.lock();
    }
}

fn thread_pointer() -> usize {
    loom::thread_local!(static BLOCK: u8 = 0);
    BLOCK.with(|block| std::ptr::from_ref(block).addr())
}

/// Loom fails the test if two accesses to the cell are not ordered.
type Counter = lock_api::Mutex<BiasedMutex, Cell<usize>>;

/// Runs `turn`, which adds `added` to the counter, `owner_turns` times on the owner and once on each other thread.
fn contend(owner_turns: usize, others: usize, turn: fn(&Counter), added: usize) {
    let mutex = BiasedMutex::new();
    mutex.make_this_thread_owner();
    let counter = Rc::new(Counter::from_raw(mutex, Cell::new(0)));
    drop(counter.lock());
    assert!(counter.try_lock().is_some(), "the owner has the bias");
    let spawn = |counter: Rc<Counter>| loom::thread::spawn(move || turn(&counter));
    let threads: Vec<_> = std::iter::repeat_n(counter.clone(), others).map(spawn).collect();
    (0..owner_turns).for_each(|_| turn(&counter));
    threads.into_iter().for_each(|thread| thread.join().unwrap());
    assert_eq!(counter.lock().get(), (owner_turns + others) * added);
}

fn add_one(count: &Cell<usize>) {
    count.set(count.get() + 1);
}

#[test]
fn the_bias_is_revoked_and_regained_with_one_holder_at_a_time() {
    check(3, || contend(3, 1, |counter| add_one(&counter.lock()), 1));
    check(2, || contend(2, 2, |counter| add_one(&counter.lock()), 1));
}

#[test]
fn a_holder_that_lets_others_go_first_gets_the_lock_back_alone() {
    fn turn(counter: &Counter) {
        let mut count = counter.lock();
        add_one(&count);
        MutexGuard::bump(&mut count);
        add_one(&count);
    }
    check(3, || contend(2, 1, turn, 2));
}
