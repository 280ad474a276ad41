//! The thread that keeps transfers moving while the application is outside the library.

use std::io;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use rankwire_device::join::BINDING_VARIABLE;
use rankwire_sys::affinity::{CpuMask, parse_cpu_list};

use super::Engine;

/// The next part of a transfer is usually this close, and staying awake for it saves the peer a system call.
const LINGER: Duration = Duration::from_micros(100);
const STACK_BYTES: usize = 256 << 10;

pub(super) fn spawn(engine: Arc<Engine>) -> io::Result<JoinHandle<()>> {
    let builder =
        std::thread::Builder::new().name("rankwire-helper".to_owned()).stack_size(STACK_BYTES);
    let wider_mask = wider_mask();
    // The thread inherits the signal mask, so that it never takes the application's signals.
    rankwire_sys::thread::with_signals_blocked(|| {
        builder.spawn(move || {
            // If this fails, the thread keeps the mask that it inherited.
            let _ = wider_mask.as_ref().map(CpuMask::apply);
            rankwire_sys::thread::never_preempt();
            while engine.help() {}
        })
    })
}

/// The CPUs that the job may use on this node, if the launcher bound this rank to one CPU and nobody has changed that.
/// On that one CPU, the helper would have to wait for the application's computing to pause.
fn wider_mask() -> Option<CpuMask> {
    let binding = std::env::var(BINDING_VARIABLE).ok()?;
    let (of_rank, of_job) = binding.split_once('/')?;
    let mask = |list| parse_cpu_list(list).map(|cpus| CpuMask::of(&cpus));
    let own = CpuMask::of_this_thread().ok()?;
    mask(of_job).filter(|_| own.count() == 1 && mask(of_rank) == Some(own))
}

impl Engine {
    /// Works until there is nothing to do, then sleeps. False once the engine is closed.
    fn help(&self) -> bool {
        let mut idle_since = None;
        loop {
            let lingers = idle_since.is_none_or(|since: Instant| since.elapsed() < LINGER);
            let nap = (!lingers).then(|| self.bell.announce_helper_sleep());
            let mut state = self.lock_as_helper();
            state.end_grace_when_due();
            if state.attendants == 0 {
                state.begin_grace();
            }
            let unattended = state.attendants == 0 && !state.is_excused();
            let moved = unattended && !state.catch_up() | state.took_work();
            state.answer_observers();
            if state.failure.is_some() {
                return false;
            }
            let expects_more = unattended && state.unfinished > 0;
            let timeout = state.grace.time_left();
            drop(state);
            match nap {
                _ if moved => idle_since = None,
                Some(nap) => {
                    self.bell.helper_sleep(nap, timeout);
                    return true;
                }
                None if expects_more => {
                    idle_since.get_or_insert_with(Instant::now);
                    std::thread::yield_now();
                }
                None => idle_since = Instant::now().checked_sub(LINGER),
            }
        }
    }
}
