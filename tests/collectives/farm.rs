//! The task farm. The tests of lost ranks are with those of recovery.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Barrier, Mutex};
use std::time::Duration;

use rankwire::ErrorKind::{InvalidArgument, InvalidRank, Other, Revoked, Serialization};
use rankwire::{ANY_SOURCE, ANY_TAG, Comm, LocalJob, Result};

use crate::objects::Fragile;
use crate::support::{Placement, assert_mentions, program, wait_until, within_deadline};
use crate::{assert_error, threads};

fn farms_squares(world: &Comm, root: usize, count: u64) -> Result<()> {
    let is_root = world.rank() == root;
    let squares: Option<Vec<u64>> =
        world.farm(root, is_root.then_some(0..count), |n: u64| n * n)?;
    assert_eq!(squares, is_root.then(|| Vec::from_iter((0..count).map(|n| n * n))));
    Ok(())
}

fn farms_beside_other_messages(world: Comm) -> Result<()> {
    let (rank, size) = (world.rank(), world.size());
    let wildcard = world.irecv(vec![0usize], ANY_SOURCE, ANY_TAG)?;
    for (round, count) in [1000, 0, 1, 5, 3000].into_iter().enumerate() {
        farms_squares(&world, round % size, count)?;
    }
    // Tasks and results beyond the eager limit.
    let texts = || (0..7).map(|n| n.to_string().repeat(200_000));
    let doubled = world.farm(0, (rank == 0).then(texts), |text| text.repeat(2))?;
    assert!(doubled.is_none_or(|all| all.into_iter().eq(texts().map(|text| text.repeat(2)))));
    assert!(!wildcard.test());
    world.barrier()?;
    world.send(&[rank], (rank + 1) % size, 0)?;
    assert_eq!(wildcard.wait()?.0, [(rank + size - 1) % size]);
    Ok(())
}

#[test]
fn results_come_in_order_from_farm_after_farm() {
    let ranks = program(farms_beside_other_messages);
    for size in [1, 2, 5] {
        ranks.passes(size, Placement::Threads);
    }
    ranks.passes(4, Placement::Dealt(2));
    within_deadline(|| LocalJob::new(3).strict(true).run(farms_beside_other_messages)).unwrap();
}

#[test]
fn a_funneled_root_works_on_its_second_thread() {
    threads(2, |_| farms_squares(&rankwire::Init::new().funneled(true).join()?, 0, 500));
}

#[test]
fn every_rank_works_at_once_the_root_too() {
    static ALL: Barrier = Barrier::new(3);
    threads(3, |world| {
        let work = |()| (ALL.wait(), world.rank()).1;
        if let Some(mut ranks) = world.farm(1, Some([(); 3]), work)? {
            ranks.sort();
            assert_eq!(ranks, [0, 1, 2]);
        }
        Ok(())
    });
}

#[test]
fn a_long_task_holds_up_no_other_whichever_rank_has_it() {
    static DONE: [AtomicUsize; 3] = [const { AtomicUsize::new(0) }; 3];
    static ALL: Barrier = Barrier::new(3);
    threads(3, |world| {
        for (slow, done) in DONE.iter().enumerate() {
            let work = |task: usize| {
                if task < 3 && (ALL.wait(), world.rank() == slow).1 {
                    wait_until("all other tasks are done", || done.load(SeqCst) == 4999);
                }
                done.fetch_add(1, SeqCst);
                task
            };
            let tasks = world.farm(0, Some(0..5000), work)?;
            assert!(tasks.is_none_or(|tasks| tasks.into_iter().eq(0..5000)));
        }
        Ok(())
    });
}

#[test]
fn long_tasks_that_share_a_batch_are_handed_back_and_run_once() {
    static RUNS: Mutex<Vec<(usize, usize)>> = Mutex::new(Vec::new());
    static BOTH: Barrier = Barrier::new(2);
    const LONG: std::ops::Range<usize> = 3001..3021;
    threads(2, |world| {
        let work = |task: usize| {
            if task < 2 {
                BOTH.wait();
            } else if LONG.contains(&task) {
                std::thread::sleep(Duration::from_millis(10));
            }
            RUNS.lock().unwrap().push((task, world.rank()));
        };
        world.farm(0, Some(0..LONG.end), work).map(drop)
    });
    let mut runs = RUNS.lock().unwrap();
    runs.sort();
    assert!(runs.iter().map(|run| run.0).eq(0..LONG.end));
    assert!(runs[LONG].iter().any(|run| run.1 != runs[LONG.start].1));
}

#[test]
fn tasks_are_taken_only_as_they_are_dealt() {
    static BEGUN: AtomicUsize = AtomicUsize::new(0);
    threads(3, |world| {
        let endless = (0..).inspect(|&task: &usize| assert!(task < BEGUN.load(SeqCst) + 3 * 512));
        let work = |task| {
            BEGUN.fetch_add(1, SeqCst);
            assert!(task != 20_000, "that is enough");
        };
        assert_error(world.farm(0, Some(endless), work), Other, &["task 20000 panicked", "enough"]);
        Ok(())
    });
}

#[test]
fn a_failure_names_its_task_alike_on_every_rank() {
    for size in [1, 2, 4] {
        threads(size, move |world| {
            for bad in [0, 1, 777] {
                let result = world.farm(0, Some(0..2000), |n: u32| assert!(n != bad, "unlucky"));
                let error = result.clone().unwrap_err();
                let texts = world.allgather_object(&error.to_string())?;
                assert!(texts.iter().all(|text| *text == texts[0]));
                let place =
                    format!("task {bad} panicked on rank {}: unlucky", error.world_rank().unwrap());
                assert_error(result, Other, &[&place, file!()]);
                farms_squares(&world, size - 1, 50)?;
            }
            Ok(())
        });
    }
}

#[test]
fn what_cannot_be_carried_names_its_task() {
    static BOTH: Barrier = Barrier::new(2);
    threads(2, |world| {
        let result = world.farm(0, Some((0..900).map(|n| Fragile(n == 700))), drop);
        assert_error(
            result,
            Serialization,
            &["farm: task 700 could not be serialised on rank 0: broken"],
        );
        let result = world.farm(0, Some(0..900), |n: u32| Fragile(n == 700));
        assert_error(result, Serialization, &["the result of task 700 could not be serialised"]);
        let result = match world.rank() {
            0 => world.farm(0, Some([1, 2]), |n: u32| (BOTH.wait(), n).1).map(drop),
            _ => world.farm(0, None::<[u32; 0]>, |_| (BOTH.wait(), 0.5).1).map(drop),
        };
        assert_error(
            result,
            Serialization,
            &["the result of task 1 from rank 1", "as u32", "sent as f64"],
        );
        farms_squares(&world, 0, 50)
    });
}

#[test]
fn a_mistake_of_the_root_reaches_every_rank() {
    threads(3, |world| {
        assert_error(world.farm(3, Some(0..9), |n: u8| n), InvalidRank, &["root"]);
        assert_error(world.farm(0, None::<Vec<u8>>, |n| n), InvalidArgument, &["tasks is None"]);
        let tasks = (0..900).inspect(|&n| assert!(n != 700, "no more"));
        match catch_unwind(AssertUnwindSafe(|| world.farm(0, Some(tasks), |n: u32| n))) {
            Ok(result) => {
                assert_error(result, Other, &["dealing the tasks panicked on rank 0: no more"])
            }
            Err(_) => assert_eq!(world.rank(), 0),
        }
        farms_squares(&world, 0, 50)
    });
}

#[test]
fn two_roots_fail_the_job_and_are_named() {
    // A root that has heard of the other fails at once. If neither has, both wait, and the deadlock is proved.
    let job = crate::try_threads(2, |world| world.farm(world.rank(), Some(0..9), |n: u8| n));
    assert_mentions(
        &job.unwrap_err().to_string(),
        &["called farm (root 0)", "called farm (root 1)"],
    );
}

#[test]
fn a_task_can_end_the_farm_by_revoking_its_communicator() {
    threads(3, |world| {
        let work = |n: u64| (n == 999).then(|| world.revoke().unwrap());
        assert_error(world.farm(0, Some(0..), work), Revoked, &[]);
        farms_squares(&world.shrink()?, 0, 50)
    });
}
