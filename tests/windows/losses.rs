//! Under `run --keep-going`, calls that need a dead rank fail, and its locks go to the survivors.

use std::time::Duration;

use rankwire::{Comm, Result, Window, op};
use rankwire_engine::Group;
use rustix::process::Signal;

use crate::raw::{CALL, Memory, RawWindow};
use crate::suite::{LARGE, await_turn, give_turn, poll};
use crate::support::{
    Lending, Ranks, Run, assert_lost, die, engine_program, is_stopped, parent_of, program,
    raw_program, run, signal, wait_until,
};

/// It shares a node with rank 0, and not with rank 1.
const VICTIM: usize = 2;

/// The launcher takes a survivor's panic for one more loss, so each must get as far as [`part_as_survivors`].
fn both_survive(ranks: &Ranks) {
    for lending in Lending::ALL {
        let mut job = ranks.run("-n 3 --local-nodes 2 --map-by node --keep-going");
        let finished = lending.apply(&mut job).succeeds();
        assert_eq!(finished.stdout.matches("survived").count(), 2, "{lending:?}: {finished:?}");
    }
}

/// Shows that the survivors can still lock and update each other's parts.
fn part_as_survivors(world: &Comm, window: &Window<u64>) -> Result<()> {
    let other = 1 - world.rank();
    for rank in 0..2 {
        let _lock = window.lock(rank)?;
        window.put(&[window.load(rank, 0)? + 1], rank, 0)?;
    }
    world.sendrecv::<u8, u8>(&[], other, 0, &mut [], other, 0)?;
    assert_eq!(window.load(world.rank(), 0)?, 2);
    println!("survived");
    Ok(())
}

/// No outcome depends on the delay, which only lets requests for locks reach their queues.
fn die_soon() -> ! {
    std::thread::sleep(Duration::from_millis(50));
    die()
}

#[test]
fn calls_that_need_a_dead_target_name_it() {
    both_survive(&program(|world| {
        let window = world.window::<u64>(LARGE)?;
        if world.rank() == VICTIM {
            poll(|| window.load(VICTIM, 0).map(|count| (count > 100).then_some(())));
            die();
        }
        // A neighbour's accesses are instructions, and a loop of nothing else must learn of the death too.
        let error = std::iter::repeat_with(|| window.fetch_add(1, VICTIM, 0)).find(Result::is_err);
        assert_lost(error.unwrap(), VICTIM);
        assert_lost(window.put(&[1], VICTIM, 0), VICTIM);
        assert_lost(window.get(&mut vec![0; LARGE], VICTIM, 0), VICTIM);
        assert_lost(window.ifetch_add(1, VICTIM, 0).and_then(|it| it.wait()), VICTIM);
        assert_lost(window.lock(VICTIM), VICTIM);
        assert_lost(window.fence(), VICTIM);
        part_as_survivors(&world, &window)
    }));
}

#[test]
fn accesses_in_flight_to_a_rank_that_dies_fail() {
    both_survive(&program(|world| {
        let window = world.window::<u64>(LARGE)?;
        let pid = world.allgather_object(&std::process::id())?[VICTIM];
        if world.rank() == 0 {
            give_turn(&world, 1)?;
        } else if world.rank() == VICTIM {
            return await_turn(&world, 1);
        } else {
            await_turn(&world, 0)?;
            signal(pid, Signal::STOP);
            wait_until("the target has stopped", || is_stopped(pid));
            let put = window.iput(vec![1; LARGE], VICTIM, 0)?;
            let get = window.iget(vec![0; LARGE], VICTIM, 0)?;
            let ticket = window.ifetch_add(1, VICTIM, 0)?;
            drop(window.iaccumulate(&[1], VICTIM, 0, op::Sum)?);
            signal(pid, Signal::KILL);
            assert_lost(put.wait(), VICTIM);
            assert_lost(get.wait(), VICTIM);
            assert_lost(ticket.wait(), VICTIM);
            // Only the flush can report the dropped accumulate, which shared a message with the ticket.
            assert_lost(window.flush(), VICTIM);
        }
        part_as_survivors(&world, &window)
    }));
}

#[test]
fn the_locks_of_a_dead_holder_go_to_those_who_wait() {
    both_survive(&program(|world| {
        let window = world.window::<u64>(1)?;
        if world.rank() == VICTIM {
            let _locks = (window.lock(0)?, window.lock_shared(1)?, window.lock(VICTIM)?);
            (0..2).try_for_each(|survivor| give_turn(&world, survivor))?;
            die_soon();
        }
        await_turn(&world, VICTIM)?;
        match world.rank() {
            0 => assert_lost(window.lock(VICTIM), VICTIM),
            _ => drop(window.lock(0)?),
        }
        part_as_survivors(&world, &window)
    }));
}

#[test]
fn a_rank_that_dies_within_an_accumulate_does_not_keep_others_out() {
    both_survive(&program(|world| {
        let (window, sums) = (world.window::<u64>(1)?, world.window::<f64>(1 << 16)?);
        let ones = vec![1.0; 1 << 16];
        if world.rank() == VICTIM {
            // Nearly all of this loop's time is spent under rank 0's lock.
            std::thread::spawn(|| die_soon());
            loop {
                sums.accumulate(&ones, 0, 0, op::Sum)?;
            }
        }
        assert_lost(await_turn(&world, VICTIM), VICTIM);
        sums.accumulate(&ones, 0, 0, op::Sum)?;
        assert!(sums.load(0, 0)? >= 1.0);
        part_as_survivors(&world, &window)
    }));
}

#[test]
fn a_program_keeps_its_accumulate_lock_until_it_ends_whatever_its_wrapper_does() {
    let ranks = raw_program(|| {
        let world = rankwire::init().unwrap();
        let sums = world.window::<f64>(1 << 16).unwrap();
        let ones = vec![1.0; 1 << 16];
        world.barrier().unwrap();
        if world.rank() == 1 {
            signal(parent_of(std::process::id()), Signal::KILL);
        }
        if world.rank() == 0 {
            assert_lost(world.recv(&mut [0u8], 1, 0), 1);
        }
        let done = std::path::PathBuf::from(std::env::var_os("FOLDER").unwrap());
        let arrive = |step: &str| {
            std::fs::write(done.join(format!("{step}{}", world.rank())), "").unwrap();
            wait_until("both are there", || {
                done.join(format!("{step}{}", 1 - world.rank())).exists()
            });
        };
        arrive("start");
        (0..100).for_each(|_| sums.accumulate(&ones, 0, 0, op::Sum).unwrap());
        arrive("end");
        if world.rank() == 0 {
            assert!((0..1 << 16).all(|index| sums.load(0, index).unwrap() == 200.0));
        }
        std::process::exit(0)
    });
    let folder = tempfile::tempdir().unwrap();
    let mut job = run("-n 2 --keep-going sh -c '\"$@\"; exit' sh");
    job.args(ranks.words()).env("FOLDER", folder.path()).succeeds();
}

#[test]
fn a_dead_waiter_leaves_the_queue() {
    both_survive(&program(|world| {
        let window = world.window::<u64>(1)?;
        let lock = window.lock(world.rank())?;
        if world.rank() == VICTIM {
            (0..2).try_for_each(|survivor| await_turn(&world, survivor))?;
            std::thread::scope(|scope| {
                scope.spawn(|| drop(window.lock(0)));
                scope.spawn(|| drop(window.lock(1)));
                die_soon()
            })
        }
        give_turn(&world, VICTIM)?;
        assert_lost(world.probe(VICTIM, 0), VICTIM);
        drop(lock);
        part_as_survivors(&world, &window)
    }));
}

#[test]
fn epochs_that_wait_for_a_dead_rank_fail() {
    both_survive(&engine_program(|world, raw| {
        let (window, spare) = (RawWindow::new(&raw, Memory::Existing, &[0], 1)?, world.window(1)?);
        if world.rank() == VICTIM {
            (0..2).try_for_each(|survivor| await_turn(&world, survivor))?;
            die();
        }
        let victim = Group::from_world_ranks([VICTIM]);
        window.post(&victim, CALL)?;
        give_turn(&world, VICTIM)?;
        assert_lost(window.wait(CALL).map_err(Into::into), VICTIM);
        assert_lost(window.start(&victim, CALL).map_err(Into::into), VICTIM);
        part_as_survivors(&world, &spare)
    }));
}
