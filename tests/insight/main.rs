//! Explaining hangs, and seeing into jobs: the deadlock proof, `why`, `top`, `--strict`, `--stats` and `--trace`.

mod correct;
mod deadlocks;
mod endings;
mod finalize_wait;
mod funneled;
mod looking;
mod recording;
mod spawned;
#[path = "../support/mod.rs"]
mod support;
mod windows;

use rankwire::{Comm, Result};
use rustix::process::{Pid, WaitOptions, waitpid};
use support::{Program, assert_mentions, die, raw_program, wait_for_the_test};

/// A program whose ranks have only the threads that `body` starts. The test harness has one of its own, which might
/// still send for all that the launcher can know, so each rank runs in a fork that leaves that thread behind.
fn program(body: fn(Comm) -> Result<()>) -> Program {
    raw_program(|| {
        // SAFETY: the only other thread is the harness's, which waits for this one and holds no lock meanwhile.
        let Some(child) = Pid::from_raw(unsafe { libc::fork() }) else {
            let outcome =
                rankwire::init().and_then(body).inspect_err(|error| eprintln!("Error: {error}"));
            std::process::exit(outcome.is_err().into());
        };
        let (_, status) = waitpid(Some(child), WaitOptions::empty()).unwrap().unwrap();
        match status.exit_status() {
            Some(code) => std::process::exit(code),
            None => die(),
        }
    })
}

#[track_caller]
fn recv(world: &Comm, source: usize, tag: i32) -> Result<()> {
    world.recv(&mut [0u64], source, tag).map(drop)
}

#[track_caller]
fn send(world: &Comm, dest: usize, tag: i32) -> Result<()> {
    world.send(&[0u64], dest, tag)
}
