//! Blocking work on many nodes at once.

use rankwire_sys::limits::{DEFAULT_STACK_BYTES, spawn_within_limit};

const MAX_THREADS: usize = 64;

/// Maps `items` in order, several at a time. The first takes this thread, so that one node needs no other.
pub fn parallel_map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let items: Vec<T> = items.into_iter().collect();
    let count = items.len();
    let queue = parking_lot::Mutex::new(items.into_iter().enumerate());
    let done = parking_lot::Mutex::new(Vec::new());
    let next = || queue.lock().next();
    let drain = || {
        while let Some((index, item)) = next() {
            let result = work(item);
            done.lock().push((index, result));
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..count.min(MAX_THREADS) {
            // Where no more threads can be had, those there are do the work.
            let _ = spawn_within_limit("parallel", DEFAULT_STACK_BYTES, |it| {
                it.spawn_scoped(scope, drain)
            });
        }
        drain();
    });
    let mut done = done.into_inner();
    done.sort_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}
