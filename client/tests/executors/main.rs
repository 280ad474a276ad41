//! Requests and sets of them on tokio. `tests/futures` has what needs no executor's help.

mod one_program;
mod streams;
mod tasks;

use std::sync::mpsc;
use std::time::Duration;

use rankwire::{Comm, LocalJob, Result};
use tokio::runtime::Builder;

const DEADLINE: Duration = Duration::from_secs(240);

/// Runs one rank's `body` on a runtime of one thread, and then on one of several.
fn on_both_runtimes(world: &Comm, body: impl AsyncFn(&Comm) -> Result<()>) -> Result<()> {
    for mut builder in [Builder::new_current_thread(), Builder::new_multi_thread()] {
        builder.worker_threads(2).enable_time().build()?.block_on(body(world))?;
        world.barrier()?;
    }
    Ok(())
}

/// Runs a job of threads, and gives each rank's result.
fn run_each(
    job: LocalJob,
    rank_main: impl Fn(Comm) -> Result<()> + Send + Sync + 'static,
) -> Vec<Result<()>> {
    let (done, results) = mpsc::channel();
    std::thread::spawn(move || done.send(job.multithreaded(true).run_each(rank_main)));
    results.recv_timeout(DEADLINE).expect("the ranks do not hang").unwrap()
}

#[track_caller]
fn passes(ranks: usize, body: impl AsyncFn(&Comm) -> Result<()> + Copy + Send + Sync + 'static) {
    let results = run_each(LocalJob::new(ranks), move |world| on_both_runtimes(&world, body));
    assert!(results.iter().all(Result::is_ok), "{results:?}");
}
