//! Object collectives and the multi-gather.

use std::collections::BTreeMap;

use rankwire::ErrorKind::{CollectiveMismatch, Serialization};
use rankwire::{Comm, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::support::{Placement, program};
use crate::{assert_error, threads};

/// Of very uneven size: empty for some pairs, and beyond the eager limit from rank 1 to rank 0.
fn text(from: usize, to: usize) -> String {
    format!("{from}>{to};").repeat(if (from, to) == (1, 0) { 40_000 } else { (from + to) % 3 })
}

fn check_objects(world: Comm) -> Result<()> {
    let (me, size) = (world.rank(), world.size());
    let incoming: Vec<String> = (0..size).map(|from| text(from, me)).collect();
    let outgoing: Vec<String> = (0..size).map(|to| text(me, to)).collect();
    for root in 0..size {
        let map = BTreeMap::from([(root, Some(text(root, 0)))]);
        assert_eq!(world.bcast_object((me == root).then_some(&map), root)?, map);
        let gathered = world.gather_object(&outgoing[root], root)?;
        assert_eq!(gathered.as_ref(), (me == root).then_some(&incoming));
        let scattered = world.scatter_object((me == root).then_some(&outgoing[..]), root)?;
        assert_eq!(scattered, incoming[root]);
    }
    let for_rank_0 = (0..size).map(|from| text(from, 0)).collect::<Vec<_>>();
    assert_eq!(world.allgather_object(&outgoing[0])?, for_rank_0);
    assert_eq!(world.allgather_object(&())?.len(), size);
    assert_eq!(world.alltoall_object(&outgoing)?, incoming);
    let bytes = |texts: Vec<String>| texts.into_iter().map(String::into_bytes).collect::<Vec<_>>();
    assert_eq!(world.alltoall_bytes(bytes(outgoing))?, bytes(incoming));
    Ok(())
}

#[test]
fn objects_arrive_indexed_by_rank() {
    let ranks = program(check_objects);
    for size in [1, 2, 3, 8] {
        ranks.passes(size, Placement::Threads);
    }
    ranks.passes(5, Placement::Dealt(3));
}

/// Fails to serialise if it holds `true`.
#[derive(Debug, Deserialize, PartialEq)]
pub struct Fragile(pub bool);

impl Serialize for Fragile {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0 {
            Err(serde::ser::Error::custom("broken"))
        } else {
            serializer.serialize_bool(false)
        }
    }
}

#[test]
fn a_value_that_cannot_be_serialised_fails_exactly_the_ranks_that_needed_it() {
    for size in [3, 6] {
        threads(size, move |world| {
            let me = world.rank();
            let fails_on = |ranks: &[usize], result: Result<()>| {
                if ranks.contains(&me) {
                    assert_eq!(result.as_ref().unwrap_err().world_rank(), Some(1));
                    assert_error(result, Serialization, &["from rank 1 could not be serialised"]);
                } else {
                    result.unwrap();
                }
            };
            let (all, mine) = (Vec::from_iter(0..size), Fragile(me == 1));
            let each: Vec<_> = (0..size).map(|to| Fragile((me, to) == (1, 2))).collect();
            fails_on(&all, world.bcast_object(Some(&mine), 1).map(drop));
            fails_on(&[0, 1], world.gather_object(&mine, 0).map(drop));
            fails_on(&[1, 2], world.scatter_object(Some(&each[..]), 1).map(drop));
            fails_on(&all, world.allgather_object(&mine).map(drop));
            fails_on(&[1, 2], world.alltoall_object(&each).map(drop));
            let mut gathers = world.multi_gather();
            gathers.start(&[mine], &[2, 1], 0)?;
            fails_on(&[0, 1], gathers.finish().map(drop));
            assert_eq!(world.allgather_object(&me)?, all);
            Ok(())
        });
    }
}

#[test]
fn a_value_of_another_type_fails_the_ranks_that_read_it_and_names_both_types() {
    /// Makes each object collective, with rank 3 as the root of those that spread values.
    fn calls<T: Serialize + DeserializeOwned + Clone>(world: &Comm, mine: T) -> [Result<()>; 6] {
        let (each, mut gathers) = (vec![mine.clone(); world.size()], world.multi_gather());
        [
            world.bcast_object(Some(&mine), 3).map(drop),
            world.scatter_object(Some(&each), 3).map(drop),
            world.allgather_object(&mine).map(drop),
            world.alltoall_object(&each).map(drop),
            world.gather_object(&mine, 0).map(drop),
            gathers.start(&each, &[3], 0).and_then(|()| gathers.finish()).map(drop),
        ]
    }
    threads(5, |world| {
        let me = world.rank();
        let results = if me == 3 { calls(&world, 7u8) } else { calls(&world, true) };
        for (call, result) in results.into_iter().enumerate() {
            match (call, me) {
                (_, 3) | (4 | 5, 1..) => result?,
                (5, _) => assert_error(
                    result,
                    Serialization,
                    &["from rank 3", "Vec<bool>", "sent as [u8]"],
                ),
                _ => assert_error(
                    result,
                    Serialization,
                    &["from rank 3", "deserialised as bool", "sent as u8"],
                ),
            }
        }
        if me == 3 {
            assert_eq!(world.allgather_object(&7u8)?, [1, 1, 1, 7, 1]);
            assert_eq!(world.bcast_object(Some(&(1u8, 2u8)), 3)?, (1, 2));
        } else {
            assert_error(world.allgather_object(&true), Serialization, &["from rank 3"]);
            assert_error(
                world.bcast_object::<u8>(None, 3),
                Serialization,
                &["from rank 3", "found a tuple"],
            );
        }
        world.barrier()
    });
}

#[test]
fn a_multi_gather_keeps_the_order_of_its_sources_and_of_its_starts() {
    let ranks = program(|world| {
        let me = world.rank();
        let tags = [0, 1, 1 << 29, 1 << 30, 3 << 29, i32::MAX];
        let notes: Vec<_> =
            tags.iter().map(|&tag| world.isend(vec![tag], (me + 1) % 4, tag)).collect();
        let mut gathers = world.multi_gather();
        for round in 0..3 {
            // Rank 2 has no items, and rank 1 has more than fit an eager message.
            let items = |rank: usize, gather: usize| {
                vec![(round, gather, rank); [1, if round == 1 { 45_000 } else { 2 }, 0, 3][rank]]
            };
            let plans: [(&[usize], usize); 5] =
                [(&[3, 1, 2], 0), (&[3, 1, 2], 0), (&[1, 0, 3], 3), (&[], 1), (&[2], 2)];
            let mut expected = Vec::new();
            for (gather, (sources, root)) in plans.into_iter().enumerate() {
                gathers.start(&items(me, gather), sources, root)?;
                if root == me {
                    let all = sources.iter().flat_map(|&source| items(source, gather));
                    expected.push(all.collect::<Vec<_>>());
                }
            }
            assert!(gathers.finish()? == expected);
        }
        for (tag, note) in tags.into_iter().zip(notes) {
            assert_eq!(world.recv_vec::<i32>((me + 3) % 4, rankwire::ANY_TAG)?.0, [tag]);
            note?.wait()?;
        }
        Ok(())
    });
    ranks.passes(4, Placement::Threads);
    ranks.passes(4, Placement::Dealt(2));
}

#[test]
fn a_multi_gather_waits_for_no_bystander_and_takes_items_in_any_order() {
    threads(4, |world| {
        let (me, mut gathers) = (world.rank(), world.multi_gather());
        // Each rank acts only once the one before it in this chain has finished: 2, 1, 0, 3.
        let wait_for = |rank| world.recv(&mut [0u8], rank, 0).map(drop);
        match me {
            1 => wait_for(2)?,
            3 => return wait_for(0).and_then(|()| world.barrier()),
            _ => {}
        }
        gathers.start(&[me], &[1, 2], 0)?;
        assert_eq!(gathers.finish()?, if me == 0 { vec![vec![1, 2]] } else { vec![] });
        if me != 1 {
            world.send(&[0u8], if me == 2 { 1 } else { 3 }, 0)?;
        }
        world.barrier()
    });
}

#[test]
fn a_multi_gather_whose_ranks_list_different_sources_fails_at_the_root() {
    threads(2, |world| {
        let mut gathers = world.multi_gather();
        gathers.start(&[1], if world.rank() == 0 { &[0, 1] } else { &[1, 0] }, 0)?;
        let both_calls = ["rank 0 called a multi-gather", "rank 1 called"];
        match world.rank() {
            0 => assert_error(gathers.finish(), CollectiveMismatch, &both_calls),
            _ => assert!(gathers.finish()?.is_empty()),
        }
        Ok(())
    });
}
