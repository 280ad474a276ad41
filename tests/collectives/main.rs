//! Communicators and collectives, on threads and on processes spread over nodes.

#[path = "../support/mod.rs"]
mod support;

mod algorithms;
mod arrays;
mod communicators;
mod costs;
mod failures;
mod farm;
mod halos;
mod memory_layouts;
mod mismatches;
mod object_bytes;
mod object_choices;
mod object_lists;
mod object_reductions;
mod object_types;
mod objects;
mod operations;
mod requests;
#[expect(dead_code, reason = "the cluster tests use the rest")]
#[path = "../cluster/scratch.rs"]
mod scratch;
mod short_blocks;
mod stages;
mod untyped;
mod values;

use rankwire::{Comm, Result};
use support::{assert_error, within_deadline};

/// Runs `body` on `size` ranks that are threads, and returns what each returned.
#[track_caller]
fn try_threads<T: Send + 'static>(
    size: usize,
    body: impl Fn(Comm) -> Result<T> + Send + Sync + 'static,
) -> Result<Vec<T>> {
    within_deadline(move || rankwire::local(size, body))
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
