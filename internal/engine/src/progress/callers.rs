//! Which threads might still call the library. A rank is stuck only if none might.

use rankwire_sys::process::ProcessStat;
use rankwire_sys::thread::ThreadMark;
use slab::Slab;

use super::blocked::BlockedCalls;
use super::engine::Engine;
use crate::error::Result;

impl Engine {
    pub fn promise_single_caller(&self, is_promised: bool) -> Result<()> {
        self.enter()?.state.callers.only_caller = is_promised.then(ThreadMark::current);
        Ok(())
    }
}

pub(super) struct Callers {
    /// The one thread that calls the library, if the application has promised that.
    only_caller: Option<ThreadMark>,
    /// Whether the rank is a thread among others, so that the process's count of threads says nothing of it.
    shares_process: bool,
    /// The library's own threads that make calls, as the application's do. Each is entered before it is spawned, and
    /// marked once it runs.
    pub workers: Slab<Option<ThreadMark>>,
    /// The helper, and the watcher if there is one. They are the only threads that can start nothing.
    pub passive_threads: u32,
    /// The threads that are running wakers. A waker may call the library, even on a thread that is passive otherwise.
    pub waking_threads: u32,
    /// The launcher has been told that a rank that died holds a future up.
    pub has_future_blamed: bool,
}

impl Callers {
    pub fn new(single_caller: bool, shares_process: bool) -> Self {
        let only_caller = single_caller.then(ThreadMark::current);
        Self {
            only_caller,
            shares_process,
            workers: Slab::new(),
            passive_threads: 1,
            waking_threads: 0,
            has_future_blamed: false,
        }
    }

    /// An executor moves tasks between threads unseen, so a poll on another thread ends the promise of a single caller.
    pub fn note_poll(&mut self) {
        self.only_caller.take_if(|caller| *caller != ThreadMark::current());
    }

    pub fn adopt_main_thread(&mut self) {
        self.only_caller = self.only_caller.map(|_| ThreadMark::current());
    }

    /// Whether a thread of the library's own is at work outside the engine.
    pub fn is_any_worker_busy(&self, blocked: &BlockedCalls) -> bool {
        let is_blocked = |worker| blocked.iter().any(|call| Some(call.thread) == worker);
        !self.workers.iter().all(|(_, &worker)| is_blocked(worker))
    }

    /// How many threads are not blocked in the library, and may yet call it.
    pub fn free_threads(&self, blocked: &BlockedCalls) -> u32 {
        let is_worker = |thread| self.workers.iter().any(|(_, &worker)| worker == Some(thread));
        let callers = blocked.iter().map(|call| call.thread).filter(|&thread| !is_worker(thread));
        if self.only_caller.is_some() && callers.eq(self.only_caller) {
            return 0;
        }
        let process = (!self.shares_process).then(|| ProcessStat::read("self")).flatten();
        let unable = self.passive_threads + blocked.iter().len() as u32;
        process.map_or(1, |process| process.threads.saturating_sub(unable))
    }
}
