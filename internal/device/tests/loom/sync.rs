//! `rankwire_sys::sync` as loom sees it.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use loom::sync::atomic::AtomicU32;
use loom::sync::{Condvar, Mutex};
pub use rankwire_sys::sync::signal_eventfd;

/// A word that threads can sleep on.
#[derive(Default)]
pub struct Futex {
    word: AtomicU32,
    queue: Mutex<()>,
    woken: Condvar,
}

impl std::ops::Deref for Futex {
    type Target = AtomicU32;

    fn deref(&self) -> &AtomicU32 {
        &self.word
    }
}

pub fn futex_wait(futex: &Futex, expected: u32, _timeout: Option<Duration>) {
    let queue = futex.queue.lock().unwrap();
    if futex.load(Relaxed) == expected {
        drop(futex.woken.wait(queue));
    }
}

pub fn futex_wake(futex: &Futex) {
    let _queue = futex.queue.lock().unwrap();
    futex.woken.notify_all();
}

pub fn register_process_barrier() -> bool {
    true
}

pub fn process_barrier() {
    loom::sync::atomic::fence(std::sync::atomic::Ordering::SeqCst);
}
