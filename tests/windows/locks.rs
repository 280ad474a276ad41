//! Locks exclude, share, and come to all who wait.

use std::time::{Duration, Instant};

use rankwire::{Comm, LocalJob, Result, Window};

use crate::contents;
use crate::suite::{LARGE, passes_as_processes, poll, suite};
use crate::support::{program, within_deadline};

const TURNS: usize = 10;

suite!(
    locks_keep_their_promises: readers_never_see_half_of_a_write,
    a_lock_is_released_only_behind_a_dropped_get,
    all_ranks_hold_a_shared_lock_at_once,
    readers_that_always_overlap_do_not_starve_a_writer,
);

/// Adds one to every item of rank 0, in steps that only the lock makes safe. The guard drops with the put unfinished.
fn increment(window: &Window<usize>) -> Result<()> {
    let _lock = window.lock(0)?;
    let old = window.load(0, 0)?;
    std::thread::yield_now();
    window.iput(vec![old + 1; window.len_at(0)?], 0, 0).map(drop)
}

fn readers_never_see_half_of_a_write(world: &Comm) -> Result<()> {
    for len in [2, LARGE / 8] {
        let window = world.window::<usize>(len)?;
        for _ in 0..TURNS {
            increment(&window)?;
            let _lock = window.lock_shared(0)?;
            let (first, last) = (window.load(0, 0)?, window.load(0, len - 1)?);
            assert_eq!(first, last);
        }
        window.fence()?;
        assert!(contents(&window, 0)? == vec![world.size() * TURNS; len]);
        window.fence()?;
    }
    Ok(())
}

fn a_lock_is_released_only_behind_a_dropped_get(world: &Comm) -> Result<()> {
    let window = world.window::<usize>(LARGE / 4)?;
    for _ in 0..TURNS / 5 {
        increment(&window)?;
        let lock = window.lock_shared(0)?;
        let (first, get) = (window.load(0, 0)?, window.iget(vec![0; LARGE / 4], 0, 0)?);
        drop(lock);
        assert!(get.wait()? == vec![first; LARGE / 4]);
    }
    window.fence()
}

fn all_ranks_hold_a_shared_lock_at_once(world: &Comm) -> Result<()> {
    let window = world.window::<u8>(0)?;
    let locks: Result<Vec<_>> = (0..world.size()).map(|rank| window.lock_shared(rank)).collect();
    world.barrier()?;
    locks.map(drop)
}

/// Each reader holds on until the other has taken the lock anew, so the lock is free only if a reader is made to wait.
fn readers_that_always_overlap_do_not_starve_a_writer(world: &Comm) -> Result<()> {
    const PATIENCE: Duration = Duration::from_millis(50);
    let (grants, written) = (world.window::<u64>(1)?, world.window::<u8>(1)?);
    if world.rank() == 1 {
        poll(|| grants.load(0, 0).map(|count| (count > 10).then_some(())));
        let _lock = written.lock(0)?;
        written.put(&[1], 0, 0)?;
    }
    while written.load(0, 0)? == 0 {
        let _lock = written.lock_shared(0)?;
        let (mine, since) = (grants.fetch_add(1, 0, 0)? + 1, Instant::now());
        poll(|| {
            grants.load(0, 0).map(|now| (now > mine || since.elapsed() > PATIENCE).then_some(()))
        });
    }
    written.fence()
}

#[test]
fn the_threads_of_a_rank_take_turns_at_a_lock() {
    fn body(world: Comm) -> Result<()> {
        let window = world.window::<usize>(1)?;
        std::thread::scope(|scope| {
            for _ in 0..3 {
                scope.spawn(|| (0..TURNS).for_each(|_| increment(&window).unwrap()));
            }
        });
        window.fence()?;
        assert_eq!(window.load(0, 0)?, 3 * TURNS * world.size());
        window.fence()
    }
    passes_as_processes(&program(body), 3);
    within_deadline(|| LocalJob::new(2).multithreaded(true).run(body)).unwrap();
}
