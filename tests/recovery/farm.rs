//! Task farms that lose ranks.

use rankwire::{Comm, Result};
use rustix::process::Signal;

use crate::support::{assert_lost, program, signal, wait_until};
use crate::{loses, lost, threads_losing};

const TASKS: usize = 3000;

fn die() {
    signal(std::process::id() as _, Signal::KILL);
}

/// Runs a farm whose tasks have `padding` bytes each, and which calls `before` before each of them.
fn farms(
    world: &Comm,
    count: usize,
    padding: usize,
    mut before: impl FnMut() + Send,
) -> Result<()> {
    let tasks = (0..count).map(|n| (n, "x".repeat(padding)));
    let results = world.farm(0, Some(tasks), |(n, text)| (before(), (n * n, text)).1)?;
    let expected = (0..count).map(|n| (n * n, "x".repeat(padding)));
    assert!(results.map_or(world.rank() != 0, |results| results.into_iter().eq(expected)));
    Ok(())
}

#[test]
fn ranks_that_were_lost_or_had_finished_before_are_left_out() {
    threads_losing(5, &[1, 3], |world| match world.rank() {
        1 | 3 => lost(),
        4 => Ok(()),
        _ => farms(&world, TASKS, 0, || ()).and_then(|()| farms(&world, 3, 0, || ())),
    });
}

#[test]
fn the_tasks_of_killed_workers_are_dealt_again() {
    let ranks = program(|world| {
        let (me, mut begun) = (world.rank(), 0);
        let padding = std::env::var("PADDING").unwrap().parse().unwrap();
        let (count, last_tasks) =
            if padding == 0 { (TASKS, [0, 1, 300, 20]) } else { (20, [0, 1, 3, 2]) };
        farms(&world, count, padding, || {
            begun += 1;
            if begun == last_tasks[me] {
                die();
            }
            // The root does nothing until it is alone, so that each worker gets as far as its last task.
            if me == 0 {
                wait_until("the workers are dead", || world.lost_ranks().len() == 3);
            }
        })?;
        farms(&world, 10, 0, || ())
    });
    for (nodes, padding) in [(1, "0"), (2, "0"), (2, "200000")] {
        let mut job = ranks.run(&format!("-n 4 --local-nodes {nodes} --keep-going"));
        job.env("PADDING", padding);
        loses(job, "ranks 1-3");
    }
}

#[test]
fn the_loss_of_the_root_fails_every_worker() {
    let ranks = program(|world| {
        let tasks = (0..).inspect(|&n: &u32| _ = (n == 2000).then(die));
        assert_lost(world.farm(0, Some(tasks), |n| n), 0);
        farms(&world.shrink()?, TASKS, 0, || ())
    });
    loses(ranks.run("-n 3 --local-nodes 2 --keep-going"), "rank 0");
}
