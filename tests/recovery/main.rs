//! Going on after ranks have died: revoke, agree and shrink, and the `LocalJob` that tests them.

#[path = "../support/mod.rs"]
mod support;

mod agreeing;
mod farm;
mod kills;
mod local_job;
mod revoking;
mod speed;

use rankwire::{Comm, Error, LocalJob, Result, op};
use support::{Run, within_deadline};

/// What a rank that is a thread returns in order to die.
fn lost<T>() -> Result<T> {
    Err(Error::other("lost on purpose"))
}

/// Runs `body` as threads, and asserts that exactly the `victims` are lost.
#[track_caller]
fn threads_losing(
    size: usize,
    victims: &[usize],
    body: impl Fn(Comm) -> Result<()> + Send + Sync + 'static,
) {
    let results = within_deadline(move || LocalJob::new(size).keep_going(true).run_each(body));
    for (rank, result) in results.unwrap().into_iter().enumerate() {
        let expected = victims.contains(&rank).then(|| "lost on purpose".to_owned());
        assert_eq!(result.err().map(|error| error.to_string()), expected, "rank {rank}");
    }
}

/// Asserts that a job of processes loses exactly the ranks that `losses` names.
#[track_caller]
fn loses(mut job: std::process::Command, losses: &str) {
    let finished = job.succeeds();
    assert!(finished.stderr.ends_with(&format!("the job lost {losses}\n")), "{finished:?}");
}

fn adds_up(comm: &Comm) -> Result<()> {
    for len in [1, 40_000] {
        let mut counts = vec![1; len];
        comm.allreduce(&mut counts, op::Sum)?;
        assert!(counts.iter().all(|&count| count == comm.size()));
    }
    Ok(())
}

fn world_ranks(comm: &Comm) -> Vec<usize> {
    comm.group().world_ranks().collect()
}
