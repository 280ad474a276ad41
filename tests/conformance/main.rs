//! One suite of point-to-point behaviour, run in every placement: as threads, on one node, on a node a rank, and mixed.
//!
//! Starting a job costs more than most checks do, so each module runs its checks one after another in one job.

#[path = "../support/mod.rs"]
mod support;

mod bad_input;
mod joining;
mod lifetimes;
mod losses;
mod matching;
mod objects;
mod processes;
mod races;
mod requests;
mod suite;
mod transfers;
