//! Collectives whose ranks die, or whose closures panic.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rankwire::{Comm, ErrorKind, Result, op};
use rankwire_engine::Algorithm;

use crate::support::{Run, assert_lost, die, engine_program, program};
use crate::{assert_error, threads};

pub const VICTIM: usize = 2;

fn survivors_add_up(survivors: &Comm) -> Result<()> {
    let mut count = [1];
    survivors.allreduce(&mut count, op::Sum)?;
    assert_eq!(count, [survivors.size()]);
    Ok(())
}

#[test]
fn with_keep_going_every_survivor_that_needs_a_dead_rank_is_told_its_name() {
    let ranks = engine_program(|world, raw| {
        let Some(survivors) = world.split((world.rank() != VICTIM).then_some(0), 0)? else {
            world.barrier()?;
            die();
        };
        // The victim may die before its last message is needed, or after.
        let _ = world.barrier();
        for algorithm in Algorithm::ALL {
            raw.force(Some(algorithm));
            assert_lost(world.barrier(), VICTIM);
            for len in [1, 40_000] {
                let mut data = vec![world.rank(); len];
                assert_lost(world.bcast(&mut data, VICTIM), VICTIM);
                assert_lost(world.allreduce(&mut data, op::Sum), VICTIM);
                assert_lost(world.allgather(&data, &mut vec![0; len * world.size()]), VICTIM);
                let reduced = world.reduce(&mut data, op::Sum, 0);
                if world.rank() == 0 || reduced.is_err() {
                    assert_lost(reduced, VICTIM);
                }
                data.fill(world.rank());
                match world.bcast(&mut data, 0) {
                    Ok(()) => assert!(data.iter().all(|&item| item == 0)),
                    failed => assert_lost(failed, VICTIM),
                }
            }
        }
        assert_lost(world.iallreduce(vec![1], op::Sum).and_then(|request| request.wait()), VICTIM);
        assert_lost(world.alltoall_object(&vec![1; world.size()]), VICTIM);
        assert_lost(world.allgather_object(&1), VICTIM);
        assert_lost(world.split(Some(0), 0), VICTIM);
        survivors_add_up(&survivors)
    });
    for nodes in ["1", "3"] {
        let finished = ranks.run(&format!("-n 6 --local-nodes {nodes} --keep-going")).succeeds();
        assert!(!finished.stderr.contains("panicked"), "{finished:?}");
    }
}

#[test]
fn with_keep_going_a_multi_gather_loses_only_the_gathers_of_a_dead_rank() {
    let ranks = program(|world| {
        if world.rank() == VICTIM {
            die();
        }
        let mut gathers = world.multi_gather();
        gathers.start(&[1], &[VICTIM, 1], 0)?;
        if world.rank() == 0 {
            assert_lost(gathers.finish(), VICTIM);
        }
        gathers.start(&[2], &[1], 0)?;
        assert_eq!(gathers.finish()?.concat(), if world.rank() == 0 { vec![2] } else { vec![] });
        Ok(())
    });
    let finished = ranks.run("-n 3 --keep-going").succeeds();
    assert!(!finished.stderr.contains("panicked"), "{finished:?}");
}

#[test]
fn a_closure_that_panics_unwinds_its_caller_and_fails_the_other_ranks() {
    threads(3, |world| {
        let is_faulty = world.rank() == 0;
        let add = move |a: i32, b: i32| {
            if is_faulty { std::panic::resume_unwind(Box::new("boom")) } else { a + b }
        };
        match catch_unwind(AssertUnwindSafe(|| world.allreduce(&mut [1], add))) {
            Ok(outcome) => {
                assert_error(outcome, ErrorKind::InvalidArgument, &["panicked on rank 0: boom"])
            }
            Err(panic) => assert_eq!((is_faulty, panic.downcast_ref()), (true, Some(&"boom"))),
        }
        let outcome = world.iallreduce(vec![1], add)?.wait();
        assert_error(outcome, ErrorKind::InvalidArgument, &["panicked on rank 0"]);
        survivors_add_up(&world)
    });
}
