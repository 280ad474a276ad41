//! `allreduce_object`.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use rankwire::ErrorKind::{CollectiveMismatch, InvalidArgument, Serialization};
use rankwire::{Comm, Error, LocalJob, Result};

use crate::objects::Fragile;
use crate::support::{Placement, assert_lost, program, within_deadline};
use crate::{assert_error, threads};

fn keeps_rank_order(world: &Comm) -> Result<()> {
    let rank = world.rank();
    let merged: Vec<usize> = world.allreduce_object(vec![rank], |mut a: Vec<usize>, b| {
        a.extend(b);
        a
    })?;
    assert_eq!(merged, Vec::from_iter(0..world.size()));
    Ok(())
}

#[test]
fn every_rank_gets_the_same_result_in_rank_order() {
    let ranks = program(|world| {
        keeps_rank_order(&world)?;
        // Beyond the eager limit, and neither the value nor the closure is `Send`.
        let text = |rank: usize| rank.to_string().repeat(70_000);
        let comma = Rc::new(",");
        let join = |a: Rc<str>, b: Rc<str>| format!("{a}{comma}{b}").into();
        let joined = world.allreduce_object(text(world.rank()).into(), join)?;
        assert!(*joined == Vec::from_iter((0..world.size()).map(text)).join(","));
        // Each call of this closure has an order of its own.
        let shuffle = |a: Vec<usize>, b| Vec::from_iter(HashSet::<_>::from_iter([a, b].concat()));
        let shuffled = world.allreduce_object(vec![world.rank()], shuffle)?;
        assert!(world.allgather_object(&shuffled)?.iter().all(|other| *other == shuffled));
        Ok(())
    });
    for size in [1, 2, 3, 6, 8] {
        ranks.passes(size, Placement::Threads);
    }
    ranks.passes(5, Placement::Dealt(3));
}

#[test]
fn a_failure_on_any_rank_reaches_all_and_leaves_the_communicator_usable() {
    threads(6, |world| {
        let me = world.rank();
        for culprit in 0..6 {
            let blamed = format!("from rank {culprit} could not be serialised: broken");
            let result = world.allreduce_object(Fragile(me == culprit), |left, _| left);
            assert_eq!(result.as_ref().unwrap_err().world_rank(), Some(culprit));
            assert_error(result, Serialization, &[&blamed]);
            keeps_rank_order(&world)?;
        }
        let result = match me {
            5 => world.allreduce_object(1.5, f64::max).map(drop),
            _ => world.allreduce_object(1, u32::max).map(drop),
        };
        assert_error(result, Serialization, &["from rank 5", "deserialised as u32", "sent as f64"]);
        for culprit in [0, 2, 4] {
            let combine = |_, _| assert!(me != culprit, "on purpose");
            match catch_unwind(AssertUnwindSafe(|| world.allreduce_object((), combine))) {
                Ok(result) => assert_error(
                    result,
                    InvalidArgument,
                    &[&format!("panicked on rank {culprit}: on purpose")],
                ),
                Err(_) => assert_eq!(me, culprit),
            }
            keeps_rank_order(&world)?;
        }
        Ok(())
    });
}

#[test]
fn another_collective_in_its_place_is_a_mismatch() {
    threads(4, |world| {
        let result = match world.rank() {
            3 => world.allgather_object(&1).map(drop),
            _ => world.allreduce_object(1, u32::max).map(drop),
        };
        assert_error(result, CollectiveMismatch, &["allreduce_object", "allgather_object"]);
        keeps_rank_order(&world)
    });
}

#[test]
fn a_lost_rank_fails_it_on_all_the_others() {
    for victim in 0..5 {
        let survivors = within_deadline(move || {
            LocalJob::new(5).keep_going(true).run(|world| {
                if world.rank() == victim {
                    return Err(Error::other("lost on purpose"));
                }
                assert_lost(keeps_rank_order(&world), victim);
                keeps_rank_order(&world.shrink()?)
            })
        });
        assert_eq!(survivors.unwrap().len(), 4);
    }
}
