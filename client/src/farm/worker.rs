//! The part of a rank that runs tasks.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use rankwire_engine::{self as engine, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::message::{Channel, Failure, Kind, Listed};
use super::pace::BATCH_TIME_LIMIT;

/// Answers the root until it ends the farm.
pub(super) fn serve<T: DeserializeOwned, R: Serialize>(
    channel: &Channel,
    root: usize,
    work: &mut impl FnMut(T) -> R,
) -> Result<()> {
    channel.send(&Kind::Ready.message(0, Vec::new()), root)?;
    loop {
        let message = channel.finish_recv(channel.start_recv(root)?)?;
        match Kind::split(&message) {
            Some((Kind::Tasks, first, tasks)) => {
                channel.send(&answer(channel, root, work, first as usize, tasks), root)?
            }
            Some((Kind::End, ..)) => return Ok(()),
            Some((Kind::Failure, _, error)) => return Err(engine::decode_error(error)),
            _ => return Err(channel.unexpected(root)),
        }
    }
}

/// Runs a batch, and gives the message for the root. This neither panics nor communicates.
pub(super) fn answer<T: DeserializeOwned, R: Serialize>(
    channel: &Channel,
    root: usize,
    work: &mut impl FnMut(T) -> R,
    first: usize,
    tasks: &[u8],
) -> Vec<u8> {
    let run_batch = || {
        let tasks = channel.decode(Listed::Tasks, first, tasks, root)?;
        let (mut results, start) = (Vec::with_capacity(tasks.len()), Instant::now());
        for (number, task) in (first..).zip(tasks) {
            let result = run_task(channel, work, number, task);
            results.push(result.map_err(|error| Failure { task: number, error })?);
            if start.elapsed() > BATCH_TIME_LIMIT {
                break;
            }
        }
        let nanos = start.elapsed().as_nanos() as u64;
        Ok(Kind::Results.message(nanos, channel.encode(Listed::Results, first, &results)?))
    };
    let outcome = catch_unwind(AssertUnwindSafe(run_batch)).unwrap_or_else(|panic| {
        let culprit = format!("carrying the batch that starts with task {first}");
        Err(Failure { task: first, error: channel.panicked(&culprit, &*panic) })
    });
    outcome.unwrap_or_else(|failure: Failure| failure.message())
}

#[inline]
pub(super) fn run_task<T, R>(
    channel: &Channel,
    work: &mut impl FnMut(T) -> R,
    number: usize,
    task: T,
) -> Result<R> {
    catch_unwind(AssertUnwindSafe(|| work(task)))
        .map_err(|panic| channel.panicked(&format!("task {number}"), &*panic))
}
