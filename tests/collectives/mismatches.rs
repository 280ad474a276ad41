//! Ranks that disagree about a collective.

use rankwire::ErrorKind::{CollectiveMismatch, TypeMismatch};
use rankwire::{Comm, Result, op};

use crate::support::{Run, assert_mentions, program};
use crate::{assert_error, threads, try_threads};

/// Runs `call` with `true` on one rank and `false` on the others. Some rank must be told of both
/// calls, none may hang, and the communicator must work afterwards.
fn disagree(call: fn(&Comm, bool) -> Result<()>, phrases: &'static [&str]) {
    for (size, odd_one) in [(2, 0), (2, 1), (5, 0), (5, 3), (18, 7)] {
        let outcomes = threads(size, move |world| {
            let referee = world.dup()?;
            let outcomes = [call(&world, world.rank() == odd_one), world.barrier()];
            referee.barrier()?;
            let mut ranks = [1];
            world.allreduce(&mut ranks, op::Sum).or_else(|late| {
                if late.kind() == CollectiveMismatch { Ok(()) } else { Err(late) }
            })?;
            assert_eq!(ranks, [size]);
            Ok(outcomes)
        });
        let errors: Vec<_> = outcomes.into_iter().flatten().filter(Result::is_err).collect();
        assert!(!errors.is_empty(), "nobody of {size} noticed rank {odd_one}");
        let odd_call = format!("rank {odd_one} called");
        for error in errors {
            assert_error(error, CollectiveMismatch, &[phrases, &[&odd_call]].concat());
        }
    }
}

#[test]
fn different_collectives_are_both_named() {
    disagree(
        |world, odd| if odd { world.barrier() } else { world.allreduce(&mut [1.0], op::Sum) },
        &["called barrier", "called allreduce (Sum of f64, 8 bytes)"],
    );
}

#[test]
fn different_operations_give_nobody_a_result() {
    let call = |world: &Comm, odd: bool| {
        let outcome = if odd {
            world.allreduce(&mut [1], op::Max)
        } else {
            world.allreduce(&mut [1], op::Sum)
        };
        assert!(outcome.is_err());
        outcome
    };
    disagree(call, &["Max of i32", "Sum of i32"]);
}

#[test]
fn different_sizes_are_caught_even_where_they_choose_different_algorithms() {
    disagree(
        |world, odd| world.allreduce(&mut vec![0u8; if odd { 300_000 } else { 1 }], op::Sum),
        &["300000 bytes", "1 byte"],
    );
}

#[test]
fn a_broadcast_of_another_size_writes_nothing() {
    let call = |world: &Comm, odd: bool| {
        let mut data = vec![world.rank(); if odd { 2 } else { 3 }];
        let outcome = world.bcast(&mut data, 0);
        let expected = if outcome.is_ok() { 0 } else { world.rank() };
        assert!(data.iter().all(|&item| item == expected));
        outcome
    };
    disagree(call, &["16 bytes", "24 bytes"]);
}

#[test]
fn different_counts_are_caught_even_if_their_sum_agrees() {
    let call = |world: &Comm, odd: bool| {
        let mut counts = vec![1; world.size()];
        counts[usize::from(odd)] = 2;
        let mine = vec![0u8; counts[world.rank()]];
        world.allgatherv(&mine, &mut vec![0; world.size() + 1], &counts)
    };
    disagree(call, &["allgatherv (counts with checksum"]);
}

#[test]
fn different_grids_are_caught() {
    let call = |world: &Comm, odd| world.grid(&[world.size()], &[odd]).map(drop);
    disagree(call, &["grid (dimensions with checksum"]);
}

#[test]
fn a_block_of_another_length_than_its_receiver_expects_is_an_error() {
    for sent in [0, 3] {
        threads(2, move |world| match world.rank() {
            0 => {
                let outcome = world.gatherv(&[0u32], &mut [0; 3], &[1, 2], 0);
                let phrases = ["gatherv", "rank 0 expected 8 bytes", &format!("sent {}", 4 * sent)];
                assert_error(outcome, CollectiveMismatch, &phrases);
                Ok(())
            }
            _ => world.gatherv(&vec![0u32; sent], &mut [], &[], 0),
        });
    }
}

#[test]
fn a_broadcast_received_as_another_type_is_an_error() {
    threads(2, |world| {
        match world.rank() {
            0 => world.bcast(&mut [1.5f64], 0)?,
            _ => assert_error(world.bcast(&mut [0i64], 0), TypeMismatch, &["f64", "i64"]),
        }
        Ok(())
    });
}

const TWO_ROOTS: &[&str] =
    &["rank 0 called bcast (root 0, 4 bytes)", "rank 1 called bcast (root 1, 4 bytes)"];

#[test]
fn two_roots_are_told_by_the_next_collective() {
    threads(2, |world| {
        let outcome = world.bcast(&mut [0], world.rank()).and_then(|()| world.barrier());
        assert_error(outcome, CollectiveMismatch, TWO_ROOTS);
        Ok(())
    });
}

#[test]
fn two_roots_in_the_last_call_fail_the_job() {
    let ranks = program(|world| world.dup()?.bcast(&mut [0], world.rank()));
    for nodes in ["1", "2"] {
        ranks.run(&format!("-n 2 --local-nodes {nodes}")).fails_saying(TWO_ROOTS);
    }
    let outcome = try_threads(2, |world| world.bcast(&mut [0], world.rank()));
    assert_error(outcome, CollectiveMismatch, TWO_ROOTS);
}

#[test]
fn two_ranks_that_each_wait_for_the_other_as_root_see_both_calls() {
    let error = try_threads(2, |world| world.bcast(&mut [0], 1 - world.rank())).unwrap_err();
    assert_mentions(&error.to_string(), &["bcast (root 0, 4 bytes)", "bcast (root 1, 4 bytes)"]);
}

#[test]
fn non_blocking_collectives_are_checked_too() {
    let call = |world: &Comm, odd: bool| {
        if odd {
            world.ibarrier()?.wait()
        } else {
            world.iallreduce(vec![1u8], op::Or)?.wait().map(drop)
        }
    };
    disagree(call, &["barrier", "allreduce (Or of u8, 1 byte)"]);
}
