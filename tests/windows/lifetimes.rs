//! How long a window's parts last, and what windows cost in memory and descriptors.

use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use rankwire::{Comm, Result, op};
use rustix::process::{Resource, Signal};

use crate::contents;
use crate::fixtures::limited;
use crate::suite::{
    LARGE, assert_pattern, await_turn, give_turn, passes_both_ways, pattern, poll, suite,
};
use crate::support::allocator::{HELD, PEAK};
use crate::support::{Placement, Run, assert_lost, is_stopped, program, signal, wait_until};

suite!(
    dropping_a_window_waits_for_nobody: a_dropped_part_is_still_served,
    requests_outlive_their_window,
);

fn a_dropped_part_is_still_served(world: &Comm) -> Result<()> {
    for last in 0..world.size() {
        let window = world.window::<u8>(LARGE)?;
        window.put(&pattern(LARGE, world.rank()), world.rank(), 0)?;
        if world.rank() != last {
            drop(window);
            give_turn(world, last)?;
            continue;
        }
        for rank in (0..world.size()).filter(|&rank| rank != last) {
            await_turn(world, rank)?;
            let _lock = window.lock(rank)?;
            assert_pattern(&contents(&window, rank)?, LARGE, rank);
        }
    }
    Ok(())
}

fn requests_outlive_their_window(world: &Comm) -> Result<()> {
    let window = world.window::<u8>(LARGE)?;
    window.put(&pattern(LARGE, world.rank()), world.rank(), 0)?;
    window.fence()?;
    let gets = Vec::from_iter((0..world.size()).map(|rank| window.iget(vec![0; LARGE], rank, 0)));
    drop(window);
    for (rank, get) in gets.into_iter().enumerate() {
        assert_pattern(&get?.wait()?, LARGE, rank);
    }
    Ok(())
}

#[test]
fn the_part_of_a_rank_that_has_finished_is_lost() {
    let ranks = program(|world| {
        let window = world.window::<u64>(1)?;
        if world.rank() < 2 {
            assert_lost(Err::<(), _>(poll(|| Ok::<_, ()>(window.load(2, 0).err()))), 2);
            println!("refused");
        }
        Ok(())
    });
    let finished = ranks.run("-n 3 --local-nodes 2 --map-by node --keep-going").succeeds();
    assert_eq!(finished.stdout.matches("refused").count(), 2, "{finished:?}");
}

#[test]
fn finalize_completes_dropped_requests_and_gives_up_a_lock() {
    let ranks = program(|world| {
        let (rank, window) = (world.rank(), world.window::<u8>(2 * LARGE + 1)?);
        if rank > 0 {
            std::mem::forget(window.lock_shared(0)?);
            give_turn(&world, 0)?;
            drop(window.iput(pattern(LARGE, rank), 0, 1 + (rank - 1) * LARGE)?);
            (0..100).try_for_each(|_| window.iaccumulate(&[1], 0, 0, op::Sum).map(drop))?;
            return world.finalize();
        }
        (1..3).try_for_each(|origin| await_turn(&world, origin))?;
        let _lock = window.lock(0)?;
        let own = contents(&window, 0)?;
        assert_eq!(own[0], 200);
        (1..).zip(own[1..].chunks(LARGE)).for_each(|(rank, put)| assert_pattern(put, LARGE, rank));
        Ok(())
    });
    passes_both_ways(&ranks);
}

#[test]
fn a_rank_that_exits_with_unfinished_accesses_is_warned() {
    let ranks = program(|world| {
        let window = world.window::<u8>(1)?;
        let target = world.allgather_object(&std::process::id())?[0];
        if world.rank() == 0 {
            return await_turn(&world, 1);
        }
        signal(target, Signal::STOP);
        wait_until("the target has stopped", || is_stopped(target));
        window.iput(vec![1], 0, 0).map(drop)
    });
    let job = ranks.run("-n 2 --local-nodes 2").start();
    job.stderr_until(|text| text.contains("rank 1 exited with unfinished accesses to a window"));
}

/// This process's descriptors, and what each leads to.
fn descriptors() -> impl Iterator<Item = (PathBuf, String)> {
    std::fs::read_dir("/proc/self/fd").unwrap().flatten().filter_map(|entry| {
        let target = std::fs::read_link(entry.path()).ok()?;
        Some((entry.path(), target.to_string_lossy().into_owned()))
    })
}

/// The memory that the kernel has allocated to this rank's largest memory file, which is the job's.
pub fn shared_bytes() -> usize {
    let files = descriptors().filter(|(_, target)| target.contains("memfd:"));
    let blocks = files.filter_map(|(path, _)| Some(path.metadata().ok()?.blocks()));
    blocks.max().unwrap() as usize * 512
}

/// Keeps the library going until the job's shared memory on this node is below a size.
pub fn await_shared_bytes_below(world: &Comm, bytes: usize) {
    poll(|| world.iprobe(world.rank(), 0).map(|_| (shared_bytes() < bytes).then_some(())));
}

#[test]
fn memory_goes_back_once_every_rank_has_dropped_the_window() {
    const BYTES: usize = 16 << 20;
    let ranks = program(|world| {
        let before = shared_bytes();
        let window = world.window::<u8>(BYTES)?;
        window.put(&vec![1; BYTES], world.rank(), 0)?;
        assert!(shared_bytes() >= BYTES);
        drop(window);
        await_shared_bytes_below(&world, before + BYTES / 2);
        world.barrier()
    });
    ranks.passes(3, Placement::Dealt(2));
}

#[test]
fn two_thousand_windows_need_no_descriptors_and_no_named_memory() {
    let ranks = program(|world| {
        let windows = (0..2000).map(|_| world.window::<usize>(1)).collect::<Result<Vec<_>>>()?;
        for (number, window) in windows.iter().enumerate() {
            drop(window.iaccumulate(&[number], number % world.size(), 0, op::Sum)?);
        }
        windows.iter().try_for_each(|window| window.flush())?;
        world.barrier()?;
        for (number, window) in windows.iter().enumerate().skip(world.rank()).step_by(world.size())
        {
            assert_eq!(window.load(world.rank(), 0)?, number * world.size());
        }
        assert!(!std::fs::read_to_string("/proc/self/maps")?.contains("/dev/shm"));
        assert_eq!(descriptors().find(|(_, target)| target.contains("/dev/shm")), None);
        Ok(())
    });
    limited(&mut ranks.run("-n 3 --local-nodes 2"), Resource::Nofile, 1024).succeeds();
}

#[test]
fn a_million_puts_with_no_flush_keep_memory_bounded() {
    /// An unoptimised build makes fewer, whose data alone is still twice the limit.
    const PUTS: usize = if cfg!(debug_assertions) { 250_000 } else { 1_000_000 };
    const LIMIT_BYTES: usize = 8 << 20;
    let ranks = program(|world| {
        let (window, values) = (world.window::<u8>(64 * 100)?, Arc::<[u8]>::from([7; 64]));
        let before = HELD.load(Relaxed);
        for number in (0..PUTS).take_while(|_| world.rank() == 0) {
            drop(window.iput(values.clone(), 1, number % 100 * 64)?);
        }
        window.fence()?;
        let growth = PEAK.load(Relaxed) - before;
        assert!(growth < LIMIT_BYTES, "rank {} grew by {growth} bytes", world.rank());
        assert_eq!(contents(&window, 1)?, [7; 64 * 100]);
        window.fence()
    });
    ranks.passes(2, Placement::Nodes(2));
}
