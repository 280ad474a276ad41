//! The engine's real synchronisation code, in every interleaving that loom finds. A lost wake-up is a deadlock there.

// The rule for waking threads must get the bell that is built below on loom's atomics.
extern crate rankwire_device as device;
extern crate self as rankwire_device;

#[allow(dead_code)]
#[path = "../../../device/src/shm/bell.rs"]
mod bell;
mod lock;
#[allow(dead_code)]
#[path = "../../../device/tests/loom/memory.rs"]
mod memory;
#[allow(dead_code, unused_imports)]
#[path = "../../../device/tests/loom/sync.rs"]
mod sync;
mod wakeups;

use bell::{Bell, SleepTicket};
use device::{Urgency, limits};
use loom::sync::atomic::{AtomicU64, fence};
use memory::SharedMemory;

fn check(preemptions: usize, model: fn()) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound = Some(preemptions);
    builder.check(model);
}
