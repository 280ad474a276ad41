//! Communicators and collectives, on threads and on processes spread over nodes.

#[path = "../support/mod.rs"]
mod support;

mod algorithms;
mod communicators;
mod costs;
mod failures;
mod mismatches;
mod objects;
mod operations;
mod requests;
mod short_blocks;
mod stages;
mod untyped;

use std::fmt::Debug;

use rankwire::{Comm, ErrorKind, Result};
use support::DEADLINE;

/// Runs `body` on `size` ranks that are threads, and returns what each returned.
#[track_caller]
fn try_threads<T: Send + 'static>(
    size: usize,
    body: impl Fn(Comm) -> Result<T> + Send + Sync + 'static,
) -> Result<Vec<T>> {
    within_deadline(move || rankwire::local(size, body))
}

#[track_caller]
fn within_deadline<T: Send + 'static>(job: impl FnOnce() -> T + Send + 'static) -> T {
    let (done, outcome) = std::sync::mpsc::channel();
    std::thread::spawn(move || done.send(job()));
    outcome.recv_timeout(DEADLINE).expect("the ranks neither panic nor hang")
}

/// As [`threads`], with the engine's side of the world communicator too.
#[track_caller]
fn engine_threads<T: Send + 'static>(
    size: usize,
    body: impl Fn(Comm, rankwire_engine::Comm) -> Result<T> + Send + Sync + 'static,
) -> Vec<T> {
    within_deadline(move || support::engine_local(size, body)).unwrap()
}

#[track_caller]
fn threads<T: Send + 'static>(
    size: usize,
    body: impl Fn(Comm) -> Result<T> + Send + Sync + 'static,
) -> Vec<T> {
    try_threads(size, body).unwrap()
}

#[track_caller]
fn assert_error<T: Debug>(result: Result<T>, kind: ErrorKind, phrases: &[&str]) {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    for phrase in phrases {
        assert!(error.to_string().contains(phrase), "`{phrase}` is missing from: {error}");
    }
}
