//! Ranks as processes: joining, leaving, stopping and forking.

use std::sync::{Arc, mpsc};
use std::task::Wake;

use rankwire::{ErrorKind, Result};
use rankwire_engine::{Call, SendBuf};
use rustix::process::{Pid, Signal, WaitOptions, waitpid};

use crate::suite::*;
use crate::support::{
    Placement, Run, assert_error, assert_mentions, engine_program, is_alive, is_stopped, program,
    raw_program, signal, wait_until,
};

#[test]
fn a_program_with_no_launcher_is_one_rank() {
    let rank = program(|world| {
        assert_eq!((world.rank(), world.size()), (0, 1));
        world.send(&pattern(LARGE, 1), 0, 1)?;
        assert_pattern(&world.recv_vec(0, 1)?.0, LARGE, 1);
        world.finalize()
    });
    rank.alone().succeeds();
}

#[test]
fn one_of_several_started_by_another_launcher_refuses_to_run() {
    let ranks = program(|world| world.barrier());
    for variable in ["SLURM_STEP_NUM_TASKS", "PMI_SIZE", "OMPI_COMM_WORLD_SIZE"] {
        ranks.alone().env(variable, "4").fails_saying(&[variable, "rankwire run"]);
        ranks.alone().env(variable, "1").succeeds();
    }
    let from_own_mpiexec = [("PMI_SIZE", "4"), ("OMPI_COMM_WORLD_SIZE", "4")];
    ranks.alone().envs(from_own_mpiexec).succeeds();
    ranks.run("-n 2").env("PMI_SIZE", "4").succeeds();
}

#[test]
fn local_gives_each_ranks_result_or_the_first_error() {
    let places = rankwire::local(3, |world| Ok((world.rank(), world.size()))).unwrap();
    assert_eq!(places, [(0, 3), (1, 3), (2, 3)]);
    let failed = rankwire::local(3, |world| match world.rank() {
        2 => world.send(&[0u8], 99, 1),
        _ => world.recv(&mut [0u8], 2, 1).map(drop),
    });
    assert_error(failed, ErrorKind::InvalidRank, &["99"]);
    assert!(rankwire::local(0, |_| Ok(())).is_err());
}

#[test]
fn messages_sent_just_before_an_exit_arrive() {
    let lens = [0, 8, 5000, EAGER];
    let ranks = raw_program(|| {
        let world = rankwire::init().unwrap();
        if world.rank() != 0 {
            world.send(&[std::process::id()], 0, 2).unwrap();
            lens.into_iter().for_each(|len| world.send(&pattern(len, 1), 0, 1).unwrap());
            // SAFETY: ending the process has no preconditions. No destructor or exit handler runs.
            unsafe { libc::_exit(0) }
        }
        for peer in 1..world.size() {
            let pid = world.recv_vec::<u32>(peer, 2).unwrap().0[0];
            wait_until("the sender has gone", || !is_alive(pid));
            for len in lens {
                assert_pattern(&world.recv_vec(peer, 1).unwrap().0, len, 1);
            }
        }
    });
    ranks.run("-n 3 --local-nodes 2").succeeds();
}

#[test]
fn finalize_waits_for_unfinished_sends_and_ends_the_calls() {
    program(|world| {
        if world.rank() == 0 {
            for peer in 1..world.size() {
                await_turn(&world, peer)?;
                assert_pattern(&world.recv_vec(peer, 1)?.0, LARGE, 1);
                assert_pattern(&world.recv_vec(peer, 1)?.0, LARGE, 2);
            }
            return Ok(());
        }
        drop(world.isend(pattern(LARGE, 1), 0, 1)?);
        world.bsend(&pattern(LARGE, 2), 0, 1)?;
        give_turn(&world, 0)?;
        world.clone().finalize()?;
        assert_error(world.send(&[0u8], 0, 1), ErrorKind::Closed, &["finalize"]);
        Ok(())
    })
    .passes_everywhere(RANKS);
}

#[test]
fn an_exit_with_unfinished_sends_is_reported() {
    let ranks = program(|world| {
        if world.rank() == 1 {
            drop(world.isend(pattern(LARGE, 1), 0, 1)?);
            return world.send(&[std::process::id()], 0, 2);
        }
        let pid = world.recv_vec::<u32>(1, 2)?.0[0];
        wait_until("the sender has gone", || !is_alive(pid));
        Ok(())
    });
    assert_mentions(&ranks.run("-n 2").finish().stderr, &["rank 1", "unfinished"]);
}

#[test]
fn abort_ends_the_job_with_its_code() {
    let ranks = program(|world| match world.rank() {
        2 => world.abort(42),
        _ => world.recv(&mut [0u8], 2, 1).map(drop),
    });
    ranks.run("-n 3 --local-nodes 2").exits_with(42).fails_saying(&["rank 2"]);
}

/// Ranks 0 and 1 fill every queue toward rank 2, which is stopped with receives posted, and then talk to each other.
#[test]
fn a_stopped_rank_holds_up_no_other_pair() {
    let ranks = program(|world| {
        let lens = || [12 << 20].into_iter().chain([60_000; 100]);
        if world.rank() == 2 {
            let expected = |peer| lens().map(move |len| (peer, len));
            let post = |(peer, len)| Ok((len, world.irecv(vec![0u8; len], peer, 1)?));
            let receives = (0..2).flat_map(expected).map(post).collect::<Result<Vec<_>>>()?;
            (0..2).try_for_each(|peer| world.send(&[std::process::id()], peer, 2))?;
            for (len, receive) in receives {
                assert_pattern(&receive.wait()?.0, len, 1);
            }
            return Ok(());
        }
        let (peer, pid) = (1 - world.rank(), world.recv_vec::<u32>(2, 2)?.0[0]);
        world.sendrecv::<u8, u8>(&[], peer, 3, &mut [], peer, 3)?;
        signal(pid, Signal::STOP);
        wait_until("rank 2 stops", || is_stopped(pid));
        let stuck =
            lens().map(|len| world.isend(pattern(len, 1), 2, 1)).collect::<Result<Vec<_>>>()?;
        for len in [8, LARGE, 12 << 20, 8] {
            let mut bytes = vec![0u8; len];
            world.sendrecv(&pattern(len, 2), peer, 1, &mut bytes, peer, 1)?;
            assert_pattern(&bytes, len, 2);
        }
        if world.rank() == 0 {
            signal(pid, Signal::CONT);
        }
        stuck.into_iter().try_for_each(|send| send.wait().map(drop))
    });
    passes_as_processes(&ranks, 3);
}

#[test]
fn a_forked_child_gets_errors_and_disturbs_nothing() {
    let ranks = program(|world| {
        let (before, after) = neighbours(&world);
        let (receive, send) =
            (world.irecv(vec![0u8; LARGE], before, 1)?, world.isend(pattern(LARGE, 2), after, 2)?);
        // SAFETY: the child makes only the calls under test and allocates, which the C library allows after a fork.
        let Some(child) = Pid::from_raw(unsafe { libc::fork() }) else {
            let refusals = [world.send(&[0u8], after, 1), world.barrier(), send.wait().map(drop)];
            let kinds = refusals.map(|result| result.map_err(|error| error.kind()));
            drop((receive, world));
            std::process::exit(i32::from(kinds != [Err(ErrorKind::Closed); 3]));
        };
        let (_, status) = waitpid(Some(child), WaitOptions::empty()).unwrap().unwrap();
        assert_eq!(status.exit_status(), Some(0));
        world.barrier()?;
        world.send(&pattern(LARGE, 1), after, 1)?;
        assert_pattern(&receive.wait()?.0, LARGE, 1);
        assert_pattern(&world.recv_vec(before, 2)?.0, LARGE, 2);
        send.wait().map(drop)
    });
    ranks.passes(3, Placement::Dealt(2));
}

#[test]
fn a_waker_hears_of_a_small_message_while_no_thread_is_in_the_library() {
    struct Woken(mpsc::Sender<()>);
    impl Wake for Woken {
        fn wake(self: Arc<Self>) {
            self.0.send(()).unwrap();
        }
    }
    let ranks = engine_program(|world, raw| {
        if world.rank() == 1 {
            return await_turn(&world, 0).and(world.send(&[7u8], 0, 1));
        }
        let (mut receive, (woken, wakes)) = (raw.start_recv_bytes(1, 1)?, mpsc::channel());
        assert!(!receive.poll(&Arc::new(Woken(woken)).into(), Call::named("poll")));
        give_turn(&world, 1)?;
        wakes.recv().unwrap();
        assert_eq!(receive.finish_vec(Call::named("wait"))?.1, [7]);
        Ok(())
    });
    ranks.passes_everywhere(2);
}

#[test]
fn the_fast_path_can_be_turned_off() {
    let ranks = engine_program(|world, raw| {
        let peer = 1 - world.rank();
        world.send(&[0u8], peer, 1)?;
        println!("{}", raw.try_send(&SendBuf::of(&[0u8]), peer, 1).is_some());
        world.barrier()
    });
    let job = || ranks.run("-n 2");
    assert_eq!(job().env_remove(NO_FAST_PATH).finish().stdout.matches("true").count(), 2);
    assert_eq!(job().env(NO_FAST_PATH, "1").finish().stdout.matches("false").count(), 2);
}
