//! Each kind of request wakes its task, over each transport.

use std::sync::Arc;
use std::task::Waker;

use rankwire::{ANY_SOURCE, Comm, File, OpenOptions, PROC_NULL, Result, op};

use crate::executor::{Task, block_on, poll_with};
use crate::support::{Lending, Placement, Run, borrow_connection, program};
use crate::{LARGE, after_turn_of, await_turn, give_turn};

/// Rank 0 awaits, and rank 1 answers each turn with blocking calls.
fn messages(world: &Comm) -> Result<()> {
    for len in [1, LARGE] {
        let values = vec![len as u64; len];
        if world.rank() == 1 {
            await_turn(world, 0).and(world.send(&values, 0, 1))?;
            await_turn(world, 0).and(world.send(&values, 0, 2))?;
            await_turn(world, 0).and(world.send_object(&values, 0, 3))?;
            await_turn(world, 0).and(world.send(&values, 0, 4))?;
            await_turn(world, 0)?;
            assert_eq!(world.recv_vec::<u64>(0, 5)?.0, values);
            await_turn(world, 0).and(world.send(&values, 0, 6))?;
            continue;
        }
        let (got, status) = after_turn_of(world, 1, world.irecv(vec![0u64; len], 1, 1)?)?;
        assert!(got == values && (status.source(), status.tag()) == (1, 1));
        assert!(after_turn_of(world, 1, world.irecv_vec::<u64>(ANY_SOURCE, 2)?)?.0 == values);
        assert!(after_turn_of(world, 1, world.irecv_object::<Vec<u64>>(1, 3)?)?.0 == values);
        let mapped = world.irecv(vec![0u64; len], 1, 4)?.map(|(got, _)| got[0]);
        assert_eq!(after_turn_of(world, 1, mapped)?, len as u64);
        let shared = Arc::<[u64]>::from(values.clone());
        let back = after_turn_of(world, 1, world.issend(shared.clone(), 1, 5)?)?;
        assert!(Arc::ptr_eq(&back, &shared));
        let mut lent = vec![0u64; len];
        world.scope(|scope| {
            let (filled, _) = after_turn_of(world, 1, scope.irecv(&mut lent, 1, 6)?)?;
            assert!(filled == values);
            Ok(())
        })?;
    }
    Ok(())
}

async fn collectives(world: &Comm) -> Result<()> {
    let (rank, size) = (world.rank(), world.size());
    world.ibarrier()?.await?;
    for len in [1, LARGE] {
        assert!(world.iallreduce(vec![1usize; len], op::Sum)?.await? == vec![size; len]);
        assert!(world.ibcast(vec![rank; len], 1)?.await? == vec![1; len]);
    }
    let (_, all) = world.iallgather(vec![rank], vec![0; size])?.await?;
    assert_eq!(all, Vec::from_iter(0..size));
    Ok(())
}

async fn files(world: &Comm) -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = world.bcast_object(Some(&folder.path().join("file")), 0)?;
    let file: File = OpenOptions::new().read(true).write(true).create(true).open(world, path)?;
    let (rank, next) = (world.rank() as u8, ((world.rank() + 1) % world.size()) as u8);
    file.iwrite_at_all(vec![rank; 8], 8 * u64::from(rank))?.await?;
    assert_eq!(file.iread_at(vec![9u8; 8], 8 * u64::from(next))?.await?, (vec![next; 8], 8));
    assert_eq!(file.iread_shared(vec![9u8; 8])?.await?.1, 8);
    file.close()
}

async fn windows(world: &Comm) -> Result<()> {
    let (window, next) = (world.window::<u64>(LARGE)?, (world.rank() + 1) % world.size());
    for len in [1, LARGE] {
        window.iput(vec![7; len], next, 0)?.await?;
        window.iaccumulate(&[1], next, 0, op::Sum)?.await?;
        assert_eq!(window.ifetch_add(1, next, 0)?.await?, 8);
        let got = window.iget(vec![0; len], next, 0)?.await?;
        assert!(got[0] == 9 && got[1..].iter().all(|&value| value == 7));
    }
    window.fence()
}

fn all_kinds(world: &Comm) -> Result<()> {
    if world.rank() < 2 {
        messages(world)?;
    }
    block_on(async {
        assert_eq!(world.isend(vec![1u8], PROC_NULL, 0)?.await?, [1]);
        collectives(world).await?;
        files(world).await?;
        windows(world).await
    })
}

#[test]
fn every_kind_of_request_wakes_its_task() {
    let ranks = program(|world| all_kinds(&world));
    ranks.passes(3, Placement::Threads);
    for lending in [Lending::Off, Lending::Churning] {
        lending.apply(&mut ranks.run("-n 3 --local-nodes 2 --map-by node")).succeeds();
    }
}

#[test]
fn a_lent_connection_wakes_a_task() {
    let ranks = program(|world| {
        let peer = 1 - world.rank();
        borrow_connection(&world, peer)?;
        all_kinds(&world)?;
        // Of a burst, the last messages are held back until the sender next makes progress.
        block_on(async {
            for round in 0..50u32 {
                for _ in 0..5 {
                    world.isend(vec![round], peer, 0)?.await?;
                }
                for _ in 0..5 {
                    assert_eq!(world.irecv(vec![0u32], peer, 0)?.await?.0, [round]);
                }
            }
            Ok(())
        })
    });
    ranks.passes(2, Placement::Nodes(2));
}

#[test]
fn a_closures_reduction_runs_in_the_polls_of_its_task() {
    let ranks = program(|world| {
        let own_thread = std::thread::current().id();
        let append = move |left: [u64; 2], right: [u64; 2]| {
            assert_eq!(std::thread::current().id(), own_thread);
            [left[0] * right[1] + right[0], left[1] * right[1]]
        };
        for _ in 0..10 {
            let digits = world.iallreduce(vec![[world.rank() as u64 + 1, 10]], append)?;
            assert_eq!(block_on(digits)?[0][0], 12345);
        }
        Ok(())
    });
    ranks.passes(5, Placement::Threads);
    ranks.passes(5, Placement::Dealt(2));
}

#[test]
fn a_reduction_that_nobody_polls_goes_on_while_another_request_is_awaited() {
    let ranks = program(|world| {
        let add = |left: u64, right: u64| left + right;
        for has_stale_waker in [false, true] {
            // Rank 1 needs the result of rank 0's closure before it answers.
            if world.rank() == 1 {
                await_turn(&world, 0)?;
                world.reduce(&mut [1], add, 0)?;
                await_turn(&world, 0)?;
                world.send(&[0u8], 0, 1)?;
                continue;
            }
            let own = world.clone();
            let tell = move |left, right| {
                give_turn(&own, 1).unwrap();
                add(left, right)
            };
            let mut sum = world.ireduce(vec![1], tell, 0)?;
            assert!(!has_stale_waker || poll_with(Waker::noop(), &mut sum).is_pending());
            let mut answer = world.irecv(vec![0u8], 1, 1)?;
            let task = Task::pending(&mut answer);
            give_turn(&world, 1)?;
            task.finish(answer)?;
            assert_eq!(sum.wait()?, [2]);
        }
        Ok(())
    });
    ranks.passes_everywhere(2);
}

#[test]
fn a_message_behind_a_flood_of_offers_is_reached() {
    let ranks = program(|world| {
        if world.rank() == 0 {
            after_turn_of(&world, 1, world.irecv(vec![0u8], 1, 2)?)?;
            return world.revoke();
        }
        await_turn(&world, 0)?;
        // More than a rank takes while it waits for none of them.
        (0..70_000).try_for_each(|_| world.issend(vec![1u8], 0, 1).map(drop))?;
        world.send(&[1u8], 0, 2)
    });
    ranks.passes(2, Placement::Threads);
}
