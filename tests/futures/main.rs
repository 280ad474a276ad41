//! Requests as futures, on an executor that polls only when it is woken. `client/tests/executors` has tokio and streams.

mod buffers;
mod endings;
mod executor;
mod idle;
mod kinds;
mod races;
mod reports;
#[path = "../support/mod.rs"]
mod support;
mod vectors;
mod wakers;

use executor::Task;
use rankwire::{Comm, Request, Result};

/// Values of `u64` in a message above the eager limit.
const LARGE: usize = 100_000;
const TURN: i32 = 9000;

fn give_turn(world: &Comm, rank: usize) -> Result<()> {
    world.send(&[0u8], rank, TURN)
}

fn await_turn(world: &Comm, rank: usize) -> Result<()> {
    world.recv(&mut [0u8], rank, TURN).map(drop)
}

/// Awaits a request that cannot complete before `peer` has had its turn, so that only a wake-up ends the wait.
#[track_caller]
fn after_turn_of<T>(world: &Comm, peer: usize, mut request: Request<T>) -> Result<T> {
    let task = Task::pending(&mut request);
    give_turn(world, peer)?;
    task.finish(request)
}
