//! What the deadlock proof, its warning and `why` make of ranks that await.

use std::sync::mpsc;
use std::time::Duration;

use rankwire::{Comm, ErrorKind, Init, Result};

use crate::executor::{Task, block_on, poll_with};
use crate::support::{
    Placement, Run, assert_error, assert_mentions, program, rankwire, wait_for_the_test,
    within_deadline,
};
use crate::wakers::on_wake;
use crate::{after_turn_of, await_turn, give_turn};

/// Several of the looks that `local` takes for a deadlock.
const LOOKS: Duration = Duration::from_millis(400);

#[test]
fn ranks_that_await_each_other_get_a_warning_and_go_on() {
    let ranks = program(|world| {
        let (mut request, line) = (world.irecv(vec![0u8], 1 - world.rank(), 7)?, line!());
        let task = Task::pending(&mut request);
        world.barrier()?;
        if world.rank() == 0 {
            println!("job={} line={line}.", std::env::var("RANKWIRE_JOB").unwrap());
            wait_for_the_test();
            world.send(&[0u8], 1, 7)?;
        }
        task.finish(request)?;
        if world.rank() == 1 { world.send(&[0u8], 0, 7) } else { Ok(()) }
    });
    let job = ranks.run("-n 2 --local-nodes 2").start();
    // Rank 1's test harness may print its own lines before or after this one.
    let stdout = job.stdout_until(|text| text.contains(".\n"));
    let (id, rest) = stdout.split_once("job=").unwrap().1.split_once(" line=").unwrap();
    let place = format!("[{}:{},", file!(), rest.split_once(".\n").unwrap().0);
    let waits = &format!("rank 1 waits in a future for tag 7 from rank 0 {place}");
    let warning = job.stderr_until(|text| text.contains("the job goes on"));
    assert_mentions(&warning, &["warning: every rank waits", waits, "in a circle: 0 -> 1 -> 0"]);
    let why = rankwire(&["why", id]).succeeds().stdout;
    assert!(why.contains(waits) && !why.contains("deadlock"), "{why}");
    job.succeeds();
}

#[test]
fn a_rank_whose_tasks_run_on_other_threads_is_not_proved_stuck() {
    let ranks = program(|world| {
        let (polled, has_polled) = mpsc::channel();
        std::thread::scope(|threads| {
            let worker = threads.spawn(|| {
                let mut request = world.irecv(vec![0u8], 0, 1)?;
                Task::pending(&mut request);
                polled.send(()).unwrap();
                std::thread::sleep(LOOKS);
                give_turn(&world, 0)
            });
            has_polled.recv().unwrap();
            await_turn(&world, 0).and(worker.join().unwrap())
        })
    });
    ranks.passes(1, Placement::Threads);
}

#[test]
fn a_rank_whose_waker_is_still_running_is_not_proved_stuck() {
    let ranks = program(|world| {
        if world.rank() == 1 {
            await_turn(&world, 0).and(world.send(&[0u8], 0, 1))?;
            return await_turn(&world, 0).and(give_turn(&world, 0));
        }
        let (own, (woken, is_woken)) = (world.clone(), mpsc::channel());
        let slow = on_wake(move || {
            woken.send(()).unwrap();
            std::thread::sleep(LOOKS);
            give_turn(&own, 1).unwrap();
        });
        let mut request = world.irecv(vec![0u8], 1, 1)?;
        assert!(poll_with(&slow, &mut request).is_pending());
        give_turn(&world, 1)?;
        is_woken.recv().unwrap();
        await_turn(&world, 1)
    });
    ranks.passes(2, Placement::Threads);
}

#[test]
fn a_blocking_call_inside_a_task_is_still_proved_stuck() {
    async fn stuck(world: Comm) -> Result<()> {
        let mut request = world.irecv(vec![0u8], 0, 7)?;
        Task::pending(&mut request);
        await_turn(&world, 0)
    }
    let outcome = within_deadline(|| rankwire::local(1, |world| block_on(stuck(world))));
    let phrases = ["waits in recv", "waits in a future for tag 7"];
    assert_error(outcome, ErrorKind::Deadlock, &phrases);
}

#[test]
fn a_funneled_rank_awaits_on_its_own_thread_and_on_no_other() {
    let ranks = program(|_| {
        let world = Init::new().funneled(true).join()?;
        if world.rank() == 1 {
            return await_turn(&world, 0).and(world.send(&[7u8], 0, 1));
        }
        let moved = world.irecv(vec![3u8], 1, 1)?;
        let refused = std::thread::spawn(move || block_on(moved)).join().unwrap();
        assert_eq!(refused.clone().unwrap_err().take_buffer(), Some(vec![3u8]));
        assert_error(refused, ErrorKind::InvalidArgument, &["funneled"]);
        assert_eq!(after_turn_of(&world, 1, world.irecv(vec![0u8], 1, 1)?)?.0, [7]);
        Ok(())
    });
    ranks.passes_everywhere(2);
}
