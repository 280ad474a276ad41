//! Correct programs that look stuck for a while. None may be called deadlocked.
//!
//! The sleeps here are what is tested: they outlast the time between two looks at the job.

use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::{self, sleep};
use std::time::Duration;

use rankwire::{Comm, LocalJob, Result, op};
use rustix::process::Signal;

use crate::support::{Program, Run, parent_of, signal};
use crate::{program, recv, send};

const SEED_VARIABLE: &str = "CORRECT_PROGRAM_SEED";
const KINDS: u64 = 7;
const WITH_THREAD: u64 = 1;

/// In each kind but the last, all ranks but one wait for that one, which is slow in its own way.
fn look_stuck(world: &Comm, seed: u64, pause: Duration) -> Result<()> {
    let (rank, size) = (world.rank(), world.size());
    let (slow, next, previous) =
        (seed as usize / 3 % size, (rank + 1) % size, (rank + size - 1) % size);
    let pause = if rank == slow { pause } else { Duration::ZERO };
    match seed % KINDS {
        0 => sleep(pause),
        WITH_THREAD => thread::scope(|scope| {
            let sender = scope.spawn(|| {
                sleep(pause);
                send(world, rank, 1)
            });
            recv(world, rank, 1).and(sender.join().unwrap())
        })?,
        2 => drop(world.irecv(vec![0u8], next, 2)?.wait_timeout(pause)),
        3 => {
            let slowly = |left: u64, right: u64| {
                sleep(pause / size as u32);
                left + right
            };
            world.allreduce(&mut [1u64], op::Commutative(slowly))?;
        }
        4 => {
            let large = world.isend(vec![0u8; 1 << 20], next, 4)?;
            sleep(pause);
            world.recv(&mut vec![0u8; 1 << 20], previous, 4)?;
            large.wait()?;
        }
        // Every rank sleeps in the library while a message sits in a daemon that does not run.
        5 if rank == slow && std::env::var_os(SEED_VARIABLE).is_some() => {
            // This rank is a fork of the process that the daemon started.
            let daemon = parent_of(parent_of(std::process::id()));
            let script = format!("sleep {}; kill -CONT {daemon}", pause.as_secs_f64());
            signal(daemon, Signal::STOP);
            let mut waker = std::process::Command::new("sh").args(["-c", &script]).spawn()?;
            world.barrier()?;
            waker.wait()?;
        }
        5 => world.barrier()?,
        // A token goes round, so that sweeps catch ranks on their way in and out of sleep.
        _ => (0..40).try_for_each(|_| {
            if rank != slow {
                recv(world, previous, 6)?;
            }
            send(world, next, 6)?;
            if rank == slow {
                recv(world, previous, 6)?;
                drop(world.irecv(vec![0u8], next, 2)?.wait_timeout(pause / 80));
            }
            Ok::<(), rankwire::Error>(())
        })?,
    }
    world.barrier()
}

fn seeded_program() -> Program {
    program(|world| {
        let seed = std::env::var(SEED_VARIABLE).unwrap().parse().unwrap();
        look_stuck(&world, seed, Duration::from_millis(300 + seed * 37 % 300))
    })
}

/// Runs each seed as processes and as threads, several at a time so that the machine is loaded.
fn run_seeds(ranks: &Program, seeds: u64) {
    let next = AtomicU64::new(0);
    let take_turns = || {
        while let seed = next.fetch_add(1, Ordering::Relaxed)
            && seed < seeds
        {
            let size = 2 + seed % 3;
            let flags = format!("-n {size} --local-nodes {}", 1 + seed / 2 % size);
            let job = ranks.run(&flags).env(SEED_VARIABLE, seed.to_string()).start();
            let threads = LocalJob::new(size as usize).multithreaded(seed % KINDS == WITH_THREAD);
            let outcome = threads.run(|world| look_stuck(&world, seed, Duration::from_millis(200)));
            assert!(outcome.is_ok(), "seed {seed} failed as threads: {outcome:?}");
            let finished = job.finish();
            assert!(finished.code == 0, "seed {seed} failed with {finished:?}");
        }
    };
    thread::scope(|scope| (0..KINDS).for_each(|_| drop(scope.spawn(take_turns))));
}

#[test]
fn a_few_correct_programs_raise_no_false_deadlock() {
    run_seeds(&seeded_program(), 3 * KINDS);
}

#[test]
#[ignore = "takes minutes"]
fn a_thousand_correct_programs_raise_no_false_deadlock() {
    run_seeds(&seeded_program(), 1000);
}
