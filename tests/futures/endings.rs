//! A task is woken when its request can no longer succeed.

use rankwire::ErrorKind::{Cancelled, Closed, Revoked};
use rankwire::{ANY_SOURCE, Comm, Error, LocalJob, Result, op};

use crate::executor::{Task, block_on};
use crate::support::{Lending, Run, assert_error, assert_lost, die, program, run, within_deadline};
use crate::{LARGE, after_turn_of, await_turn, give_turn};

/// Awaits one of each kind of request with rank 1, which leaves at its turn, and more of them afterwards.
fn outlive_rank_1(world: &Comm) -> Result<()> {
    let start = || -> Result<_> {
        Ok([
            world.irecv(vec![0u8], 1, 1)?.map(drop),
            world.isend(vec![0u64; LARGE], 1, 2)?.map(drop),
            world.iallreduce(vec![1], op::Sum)?.map(drop),
        ])
    };
    let pending = start()?.map(|mut request| (Task::pending(&mut request), request));
    give_turn(world, 1)?;
    for (task, request) in pending {
        assert_lost(task.finish(request), 1);
    }
    start()?.into_iter().for_each(|request| assert_lost(block_on(request), 1));
    Ok(())
}

#[test]
fn a_death_fails_the_futures_that_need_the_rank() {
    let ranks = program(|world| {
        if world.rank() == 1 {
            await_turn(&world, 0)?;
            die();
        }
        let mut wildcard = world.irecv_vec::<u8>(ANY_SOURCE, 3)?;
        let task = Task::pending(&mut wildcard);
        outlive_rank_1(&world)?;
        assert_lost(task.finish(wildcard), 1);
        Ok(())
    });
    for flags in ["--keep-going", "--keep-going --local-nodes 2", "--with-ft ulfm"] {
        let mut job = ranks.run(&format!("-n 2 {flags}"));
        let finished = Lending::Churning.apply(&mut job).succeeds();
        assert!(finished.stderr.ends_with("the job lost rank 1\n"), "{finished:?}");
    }
}

#[test]
fn a_rank_that_finishes_fails_the_futures_that_need_it() {
    let ranks = program(|world| match world.rank() {
        0 => outlive_rank_1(&world),
        _ => await_turn(&world, 0),
    });
    ranks.passes_everywhere(2);
}

#[test]
fn a_request_whose_peer_has_finished_can_be_cancelled_until_it_is_polled() {
    let ranks = program(|world| {
        if world.rank() == 1 {
            return await_turn(&world, 0);
        }
        let mut request = world.irecv(vec![0u8], 1, 1)?;
        let task = Task::pending(&mut request);
        give_turn(&world, 1)?;
        task.sleep();
        request.cancel();
        assert_error(block_on(request), Cancelled, &[]);
        Ok(())
    });
    ranks.passes_everywhere(2);
}

#[test]
fn a_rank_that_dies_inside_a_script_is_blamed_by_the_future_that_needs_it() {
    let ranks = program(|world| {
        if world.rank() == 1 {
            await_turn(&world, 0)?;
            die();
        }
        after_turn_of(&world, 1, world.irecv(vec![0u8], 1, 1)?).map(drop)
    });
    // The script runs on, so only the future gives the launcher a reason to end the job.
    let mut job = run(r#"-n 2 sh -c '"$@" 2>/dev/null; exec sleep 1000' sh"#);
    job.args(ranks.words())
        .fails_saying(&["error: rank 1 ", "rank 0 was waiting for it in a future"]);
}

#[test]
fn a_revocation_wakes_the_futures_of_its_communicator() {
    let ranks = program(|world| {
        let comm = world.dup()?;
        if world.rank() == 1 {
            await_turn(&world, 0).and(comm.revoke())?;
            return await_turn(&world, 0);
        }
        let mut barrier = comm.ibarrier()?;
        let task = Task::pending(&mut barrier);
        assert_error(after_turn_of(&world, 1, comm.irecv_vec::<u8>(1, 1)?), Revoked, &[]);
        assert_error(task.finish(barrier), Revoked, &[]);
        give_turn(&world, 1)
    });
    ranks.passes_everywhere(2);
}

#[test]
fn finalizing_wakes_the_futures_that_are_left() {
    let ranks = program(|world| {
        let mut request = world.irecv(vec![0u8], 0, 1)?;
        let task = Task::pending(&mut request);
        world.finalize()?;
        assert_error(task.finish(request), Closed, &["finalized"]);
        Ok(())
    });
    ranks.passes_everywhere(1);
}

#[test]
fn the_end_of_a_job_of_threads_wakes_its_futures() {
    let body = |world: Comm| match world.rank() {
        0 => after_turn_of(&world, 1, world.irecv(vec![0u8], 0, 1)?).map(drop),
        _ => await_turn(&world, 0).and(Err(Error::other("on purpose"))),
    };
    let results = within_deadline(move || LocalJob::new(2).run_each(body)).unwrap();
    assert_error(results[0].clone(), Closed, &["rank 1 failed"]);
}
