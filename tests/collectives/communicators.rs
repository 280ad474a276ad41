//! Making and comparing communicators, and grids.

use rankwire::Comparison::{Congruent, Identical, Similar, Unequal};
use rankwire::ErrorKind::{CollectiveMismatch, InvalidArgument};
use rankwire::{Comm, Group, PROC_NULL, Result, op};

use crate::support::{Placement, program};
use crate::{assert_error, engine_threads, threads};

/// The members' world ranks, as they themselves report them over `comm`.
fn roll_call(comm: &Comm, world: &Comm) -> Result<Vec<usize>> {
    let members = comm.allgather_object(&world.rank())?;
    assert!(comm.group().world_ranks().eq(members.iter().copied()));
    Ok(members)
}

#[test]
fn messages_on_a_duplicate_never_match_the_originals() {
    threads(2, |world| {
        let twin = world.dup()?;
        let peer = 1 - world.rank();
        let sent = [world.isend(vec![1], peer, 0)?, twin.isend(vec![2], peer, 0)?];
        let got = (twin.recv_vec::<i32>(peer, 0)?.0, world.recv_vec::<i32>(peer, 0)?.0);
        assert_eq!(got, (vec![2], vec![1]));
        sent.into_iter().try_for_each(|request| request.wait().map(drop))
    });
}

#[test]
fn a_split_orders_by_key_and_then_by_rank() {
    let ranks = program(|world| {
        let me = world.rank();
        let color = [Some(7), Some(usize::MAX), None, Some(7), Some(7), Some(usize::MAX)][me];
        let part = world.split(color, [0, 5, 0, -1, 0, 4][me])?;
        let members = part.map(|part| roll_call(&part, &world)).transpose()?;
        assert_eq!(members, [Some(vec![3, 0, 4]), Some(vec![5, 1]), None][[0, 1, 2, 0, 0, 1][me]]);
        Ok(())
    });
    ranks.passes(6, Placement::Threads);
    ranks.passes(6, Placement::Dealt(4));
}

#[test]
fn a_split_by_node_joins_the_ranks_that_share_one() {
    let ranks = program(|world| {
        let expected: Vec<usize> = (world.rank() % 2..5).step_by(2).collect();
        assert_eq!(roll_call(&world.split_by_node()?, &world)?, expected);
        Ok(())
    });
    ranks.passes(5, Placement::Dealt(2));
}

#[test]
fn disjoint_groups_become_communicators_in_one_call() {
    threads(5, |world| {
        let members: &[usize] = [&[3, 0][..], &[1, 4], &[]][[0, 1, 2, 0, 1][world.rank()]];
        match world.create(&world.group().include(members)?)? {
            Some(comm) => {
                assert_eq!(roll_call(&comm, &world)?, members);
                let wider = comm.create(world.group());
                assert_error(wider, InvalidArgument, &["not in the communicator"]);
            }
            None => assert_eq!(world.rank(), 2),
        }
        Ok(())
    });
}

#[test]
fn members_that_pass_different_groups_are_told() {
    threads(2, |world| {
        match world.rank() {
            0 => assert_error(world.create(world.group()), CollectiveMismatch, &["Group[0, 1]"]),
            _ => assert!(world.create(&Group::empty())?.is_none()),
        }
        Ok(())
    });
}

#[test]
fn comparison_tells_identity_from_order_from_membership() {
    threads(3, |world| {
        let reversed = world.split(Some(0), -(world.rank() as i64))?.unwrap();
        let alone = world.split(Some(world.rank()), 0)?.unwrap();
        let verdicts =
            [world.clone(), world.dup()?, reversed, alone].map(|other| world.compare(&other));
        assert_eq!(verdicts, [Identical, Congruent, Similar, Unequal]);
        Ok(())
    });
}

#[test]
fn ten_thousand_communicators_may_be_alive_at_once() {
    threads(2, |world| {
        let comms: Vec<Comm> = (0..10_000).map(|_| world.dup()).collect::<Result<_>>()?;
        if world.rank() == 0 {
            return comms.iter().enumerate().try_for_each(|(n, comm)| comm.send(&[n], 1, 0));
        }
        for (n, comm) in comms.iter().enumerate().rev() {
            assert_eq!(comm.recv_vec::<usize>(0, 0)?.0, [n]);
        }
        Ok(())
    });
}

#[test]
fn threads_make_communicators_at_the_same_time() {
    let ranks = program(|world| {
        let parents: Vec<Comm> = (0..4).map(|_| world.dup()).collect::<Result<_>>()?;
        std::thread::scope(|scope| {
            for (thread, mut comm) in parents.into_iter().enumerate() {
                scope.spawn(move || {
                    for round in 0..20 {
                        comm = if round % 2 == 0 {
                            comm.dup().unwrap()
                        } else {
                            comm.split(Some(0), 0).unwrap().unwrap()
                        };
                        let mut sum = [thread * 100 + round];
                        comm.allreduce(&mut sum, op::Sum).unwrap();
                        assert_eq!(sum, [3 * (thread * 100 + round)]);
                    }
                });
            }
        });
        Ok(())
    });
    ranks.passes(3, Placement::Nodes(2));
}

#[test]
fn a_grid_shifts_and_slices() {
    threads(12, |world| {
        let mut dims = [0; 3];
        rankwire::dims_create(world.size(), &mut dims)?;
        let grid = world.grid(&dims, &[true, false, false])?;
        let me = grid.rank();
        assert_eq!(grid.dims(), [3, 2, 2]);
        assert_eq!(grid.coords(), [me / 4, me / 2 % 2, me % 2]);

        let (source, dest) = grid.shift(0, 1)?;
        let mut got = [0];
        grid.sendrecv(&[me], dest, 0, &mut got, source, 0)?;
        assert_eq!(got, [(me + 8) % 12]);
        let expected = if me % 2 == 0 { (PROC_NULL, me + 1) } else { (me - 1, PROC_NULL) };
        assert_eq!(grid.shift(2, 1)?, expected);

        let plane = grid.subgrid(&[true, false, true])?;
        assert_eq!((plane.dims(), plane.periodic()), (&[3, 2][..], &[true, false][..]));
        assert_eq!(roll_call(&plane, &world)?, [0, 1, 4, 5, 8, 9].map(|rank| rank + (me & 2)));
        assert_eq!(plane.coords(), [me / 4, me % 2]);
        assert_eq!(grid.subgrid(&[false; 3])?.size(), 1);
        Ok(())
    });
}

#[test]
fn no_rank_has_a_new_communicator_before_the_last_has_asked_for_it() {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use rankwire_engine::{Call, construct};

    const RANKS: usize = 5;
    let arrivals = AtomicUsize::new(0);
    engine_threads(RANKS, move |world, raw| {
        for round in 1..=2 * RANKS {
            if world.rank() == round % RANKS {
                // A rank that did not wait would be done meanwhile.
                std::thread::sleep(std::time::Duration::from_millis(10));
            }
            arrivals.fetch_add(1, SeqCst);
            if round <= RANKS {
                world.dup()?;
            } else {
                construct::create_group(&raw, raw.group(), 0, Call::here("create_group"))?;
            }
            assert!(arrivals.load(SeqCst) >= round * RANKS, "round {round}");
        }
        Ok(())
    });
}
