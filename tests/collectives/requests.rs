//! The non-blocking collectives.

use std::sync::Barrier;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use rankwire::{Pending, op};

use crate::support::{program, wait_until};
use crate::threads;

#[test]
fn every_form_may_be_in_flight_at_once_and_finish_in_any_order() {
    let ranks = program(|world| {
        let (me, counts) = (world.rank(), [1, 0, 2]);
        let (one, three) = (|| vec![me + 1], || vec![me * 10, me * 10 + 1, me * 10 + 2]);
        let (mine, room) = (|| vec![me + 1; counts[me]], |len| vec![0; len]);
        let in_place = [
            (world.ibcast(one(), 2)?, vec![3]),
            (world.ireduce(one(), op::Sum, 1)?, vec![[1, 6, 3][me]]),
            (world.iallreduce(one(), |a: usize, b: usize| a.max(b))?, vec![3]),
            (world.iscan(one(), op::Product)?, vec![[1, 2, 6][me]]),
            (world.iexscan(one(), op::Sum)?, vec![[1, 1, 3][me]]),
        ];
        let at_root = |items: &[usize]| if me == 0 { items.to_vec() } else { room(3) };
        let scattered = [vec![10], vec![], vec![11, 12]];
        let summed = [vec![30], vec![], vec![33, 36]];
        let share = || room(counts[me]);
        let paired = [
            (world.igather(one(), room(3), 0)?, at_root(&[1, 2, 3])),
            (world.igatherv(mine(), room(3), &counts, 0)?, at_root(&[1, 3, 3])),
            (world.iscatter(three(), room(1), 1)?, vec![10 + me]),
            (world.iscatterv(three(), &counts, share(), 1)?, scattered[me].clone()),
            (world.iallgather(one(), room(3))?, vec![1, 2, 3]),
            (world.iallgatherv(mine(), room(3), &counts)?, vec![1, 3, 3]),
            (world.ialltoall(three(), room(3))?, vec![me, 10 + me, 20 + me]),
            (world.ialltoallv(three(), &[1; 3], room(3), &[1; 3])?, vec![me, 10 + me, 20 + me]),
            (world.ireduce_scatter(three(), room(1), op::Sum)?, vec![30 + 3 * me]),
            (world.ireduce_scatterv(three(), share(), &counts, op::Sum)?, summed[me].clone()),
        ];
        world.ibarrier()?.wait()?;
        for (request, expected) in paired.into_iter().rev() {
            assert_eq!(request.wait()?.1, expected);
        }
        for (request, expected) in in_place.into_iter().rev() {
            assert_eq!(request.wait()?, expected);
        }
        Ok(())
    });
    ranks.passes_everywhere(3);
}

#[test]
fn waitany_takes_a_collective_beside_a_receive() {
    threads(2, |world| {
        if world.rank() == 1 {
            world.iallreduce(vec![2], op::Sum)?.wait()?;
            world.recv(&mut [0u8], 0, 0)?;
            return world.send(&[7u8], 0, 0);
        }
        let (message, sum) = (world.irecv(vec![0u8], 1, 0)?, world.iallreduce(vec![1], op::Sum)?);
        assert_eq!(rankwire::waitany(&[&message as &dyn Pending, &sum])?, Some(1));
        world.send(&[0u8], 1, 0)?;
        assert_eq!((sum.wait()?, message.wait()?.0), (vec![3], vec![7]));
        Ok(())
    });
}

#[test]
fn a_collective_advances_while_the_application_stays_outside_the_library() {
    let done = AtomicBool::new(false);
    threads(4, move |world| {
        // Several dependent steps, each beyond the eager limit.
        let sum = world.iallreduce(vec![1u64; 100_000], op::Sum)?;
        if world.rank() != 3 {
            wait_until("rank 3 has its result", || done.load(SeqCst));
        }
        assert!(sum.wait()?.iter().all(|&item| item == 4));
        done.store(true, SeqCst);
        Ok(())
    });
}

#[test]
fn a_closure_runs_only_on_the_applications_thread() {
    let started = Barrier::new(3);
    threads(3, move |world| {
        let caller = std::thread::current().id();
        let request = world.iallreduce(vec![1], move |a: i32, b: i32| {
            assert_eq!(std::thread::current().id(), caller);
            a + b
        })?;
        started.wait();
        assert_eq!(request.wait()?, [3]);
        Ok(())
    });
}

#[test]
fn a_dropped_collective_goes_on() {
    threads(3, |world| {
        let request = world.iallreduce(vec![1u32; 50_000], op::Sum)?;
        if world.rank() == 1 {
            drop(request);
        } else {
            assert_eq!(request.wait()?, [3; 50_000]);
        }
        world.barrier()
    });
}

#[test]
fn more_collectives_than_a_rank_remembers_may_be_in_flight() {
    threads(3, |world| {
        let requests: Vec<_> =
            (0..200).map(|n| world.iallreduce(vec![n; n % 3 + 1], op::Sum)).collect();
        world.barrier()?;
        for (n, request) in requests.into_iter().enumerate().rev() {
            assert_eq!(request?.wait()?, vec![3 * n; n % 3 + 1]);
        }
        Ok(())
    });
}

#[test]
fn collectives_never_meet_a_wildcard_receive() {
    threads(2, |world| {
        let anything = world.irecv(vec![0u64], rankwire::ANY_SOURCE, rankwire::ANY_TAG)?;
        world.allreduce(&mut [1u64], op::Sum)?;
        world.send(&[77u64], 1 - world.rank(), 0)?;
        assert_eq!(anything.wait()?.0, [77]);
        Ok(())
    });
}

#[test]
fn large_broadcasts_from_one_root_may_overlap() {
    threads(3, |world| {
        let twin = world.dup()?;
        let data = |first: u64| (first..).take(150_000).collect::<Vec<_>>();
        let buffer = |first| if world.rank() == 0 { data(first) } else { vec![0; 150_000] };
        // The first holds the root's stage until the others have finished the second.
        let first = (world.rank() == 0).then(|| world.ibcast(buffer(1), 0));
        assert!(twin.ibcast(buffer(2), 0)?.wait()? == data(2));
        assert!(first.unwrap_or_else(|| world.ibcast(buffer(1), 0))?.wait()? == data(1));
        Ok(())
    });
}
