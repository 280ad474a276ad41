//! Futures that are pending cost nothing.

use std::time::Duration;

use crate::executor::Task;
use crate::support::{Placement, borrow_connection, program, wait_until};
use crate::{await_turn, give_turn};

const FUTURES: i32 = 10_000;

/// For each of the library's threads: whether it sleeps, and how often it has left a core.
fn library_threads() -> Vec<(bool, u64)> {
    let tasks = std::fs::read_dir("/proc/self/task").unwrap();
    let statuses = tasks.map(|it| std::fs::read_to_string(it.unwrap().path().join("status")));
    let describe = |status: String| {
        let switches = status.lines().filter_map(|line| line.split_once("ctxt_switches:"));
        let switches = switches.map(|(_, count)| count.trim().parse::<u64>().unwrap()).sum();
        status.starts_with("Name:\trankwire-").then_some((status.contains("(sleeping)"), switches))
    };
    statuses.flatten().filter_map(describe).collect()
}

#[test]
fn ten_thousand_pending_futures_wake_no_thread_and_each_is_woken_once() {
    let ranks = program(|world| {
        let nodes = world.allgather_object(&world.node().to_owned())?;
        if nodes[0] != nodes[1] {
            borrow_connection(&world, 1 - world.rank())?;
        }
        if world.rank() == 1 {
            await_turn(&world, 0).and(world.send(&[0], 0, 0))?;
            await_turn(&world, 0)?;
            return (1..FUTURES).try_for_each(|tag| world.send(&[tag], 0, tag));
        }
        let count_threads = || std::fs::read_dir("/proc/self/task").unwrap().count();
        let threads = count_threads();
        let mut futures = Vec::new();
        for tag in 0..FUTURES {
            let mut request = world.irecv(vec![0i32], 1, tag)?;
            futures.push((Task::pending(&mut request), request));
        }
        assert_eq!(count_threads(), threads);
        // The watcher's last timer may still be due. A thread that polled would spoil every one of these looks.
        wait_until("the library's threads stay asleep", || {
            let before = library_threads();
            std::thread::sleep(Duration::from_millis(500));
            let all_sleep = !before.is_empty() && before.iter().all(|&(sleeps, _)| sleeps);
            all_sleep && library_threads() == before
        });
        give_turn(&world, 1)?;
        futures[0].0.sleep();
        assert_eq!(futures.iter().map(|(task, _)| task.wakes()).sum::<usize>(), 1);
        give_turn(&world, 1)?;
        for (tag, (task, mut request)) in (0..).zip(futures) {
            task.sleep();
            assert_eq!(task.wakes(), 1);
            assert_eq!(task.poll(&mut request)?.map(|(values, _)| values), vec![tag].into());
        }
        Ok(())
    });
    ranks.passes(2, Placement::Nodes(1));
    ranks.passes(2, Placement::Nodes(2));
}
