//! The engine's real synchronisation code, in every interleaving that loom finds. A lost wake-up is a deadlock there.

mod lock;
#[allow(dead_code, unused_imports)]
#[path = "../../../device/tests/loom/sync.rs"]
mod sync;

fn check(preemptions: usize, model: fn()) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound = Some(preemptions);
    builder.check(model);
}
