//! Blocks that are shorter than their room, which the C interface allows.

use rankwire::ErrorKind::CollectiveMismatch;
use rankwire::Result;
use rankwire_engine::{Algorithm, Blocks, Call, Collective, Comm, RecvBuf, SendBuf, construct};

use crate::support::{Placement, engine_program};
use crate::{assert_error, engine_threads};

const UNWRITTEN: u32 = u32::MAX;
const ROOT: usize = 1;
/// More ranks than a gather, a scatter or an all-to-all of small blocks serves directly.
const MANY: usize = 35;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Gather,
    Scatter,
    Allgather,
    Alltoall,
}

use Kind::{Allgather, Alltoall, Gather, Scatter};

fn block(from: usize, to: usize, items: usize) -> impl Iterator<Item = u32> {
    (0..items).map(move |item| (from << 24 | to << 16 | item) as u32)
}

/// Makes the call with `sent(rank)` items in each block from a rank and `room` items for each, and checks the result.
fn exchange(world: &Comm, kind: Kind, sent: impl Fn(usize) -> usize, room: usize) -> Result<()> {
    let (me, size) = (world.rank(), world.size());
    let is_personal = matches!(kind, Scatter | Alltoall);
    let receivers = if is_personal { 0..size } else { 0..1 };
    let senders = match kind {
        Scatter => ROOT..ROOT + 1,
        Gather if me != ROOT => 0..0,
        _ => 0..size,
    };
    let outgoing: Vec<u32> = receivers.flat_map(|to| block(me, to, sent(me))).collect();
    let mut incoming = vec![UNWRITTEN; senders.len() * room];
    let (send, recv) = (SendBuf::of(&outgoing), RecvBuf::of(&mut incoming));
    let collective = match kind {
        Gather => Collective::Gather { send: Some(send), recv: Blocks::Even(recv), root: ROOT },
        Scatter => Collective::Scatter { send: Blocks::Even(send), recv: Some(recv), root: ROOT },
        Allgather => Collective::Allgather { send: Some(send), recv: Blocks::Even(recv) },
        Alltoall => {
            Collective::Alltoall { send: Some(Blocks::Even(send)), recv: Blocks::Even(recv) }
        }
    };
    world.run_collective(collective, Call::named("test"))?;

    let to = if is_personal { me } else { 0 };
    let filled = |from| block(from, to, sent(from)).chain(std::iter::repeat(UNWRITTEN)).take(room);
    assert!(incoming.into_iter().eq(senders.flat_map(filled)), "{kind:?} on rank {me}");
    Ok(())
}

#[test]
fn blocks_of_any_length_arrive_and_the_job_ends_with_no_complaint() {
    let ranks = engine_program(|_, world| {
        world.allow_short_blocks();
        for kind in [Gather, Scatter, Allgather, Alltoall] {
            // The longest blocks are above the eager limit, and the shortest are empty.
            for step in [1, 15_000] {
                exchange(&world, kind, |rank| rank * step, world.size() * step)?;
            }
        }
        Ok(())
    });
    ranks.passes_everywhere(3);
    ranks.passes(5, Placement::Nodes(2));
}

#[test]
fn algorithms_that_forward_deliver_short_blocks_of_one_length() {
    engine_threads(7, |_, world| {
        world.allow_short_blocks();
        for algorithm in Algorithm::ALL {
            world.force(Some(algorithm));
            exchange(&world, Gather, |_| 3, 1_000)?;
            exchange(&world, Alltoall, |_| 3, 4 + world.rank())?;
            exchange(&world, Allgather, |rank| rank, 9)?;
        }
        Ok(())
    });
}

#[test]
fn many_ranks_exchange_large_blocks_of_any_length() {
    engine_threads(MANY, |_, world| {
        world.allow_short_blocks();
        let mut kinds = [Gather, Scatter, Allgather, Alltoall].into_iter();
        kinds.try_for_each(|kind| exchange(&world, kind, |rank| 513 + rank, 600))
    });
}

#[test]
fn a_root_with_a_short_block_gathers_whatever_size_the_others_agree_on() {
    engine_threads(MANY, |_, world| {
        world.allow_short_blocks();
        for (own, others) in [(0, 2), (2, 0), (2, 2), (2, 600), (0, 1_000)] {
            exchange(&world, Gather, |rank| if rank == ROOT { own } else { others }, 1_000)?;
        }
        Ok(())
    });
}

#[test]
fn the_last_of_many_ranks_may_differ_in_a_tree() {
    engine_threads(MANY, |typed, world| {
        world.allow_short_blocks();
        let is_last = world.rank() == MANY - 1;
        exchange(&world, Scatter, |_| 2, if is_last { 9 } else { 2 })?;
        // The rest of the last block's room is not defined, so `exchange` cannot check this.
        let (mine, mut all) = ([world.rank() as u32; 2], [UNWRITTEN; 2 * MANY]);
        typed.gather(&mine[usize::from(is_last)..], &mut all, ROOT)?;
        let expected = (0..2 * MANY as u32 - 1).map(|index| index / 2);
        let defined = all[..2 * MANY - 1].iter().copied();
        assert!(world.rank() != ROOT || defined.eq(expected), "{all:?}");
        Ok(())
    });
}

/// Asserts that the ranks for which `fails` holds are told of a mismatch.
fn assert_refused(call: fn(&Comm) -> Result<()>, fails: fn(usize) -> bool) {
    engine_threads(MANY, move |typed, world| {
        world.allow_short_blocks();
        let outcome = call(&construct::dup(&world, Call::named("dup"))?);
        if fails(world.rank()) {
            assert_error(outcome, CollectiveMismatch, &["mismatch in collective #1"]);
        }
        // A rank that left early would be blamed for that instead.
        typed.barrier()
    });
}

#[test]
fn a_bundle_of_forwarded_blocks_is_never_taken_for_a_short_block() {
    assert_refused(
        |comm| exchange(comm, Gather, |rank| if rank == ROOT { 1_000 } else { 2 }, 1_000),
        |rank| rank == ROOT,
    );
    assert_refused(|comm| exchange(comm, Gather, |rank| rank, 99), |rank| rank == ROOT);
    assert_refused(|comm| exchange(comm, Scatter, |_| 2, 1_000), |rank| rank != ROOT);
    assert_refused(|comm| exchange(comm, Alltoall, |rank| 20 + rank, 1_000), |_| true);
}

#[test]
fn a_block_that_is_longer_than_its_room_is_still_refused() {
    engine_threads(2, |_, world| {
        world.allow_short_blocks();
        let gathered = exchange(&world, Gather, |rank| if rank == ROOT { 2 } else { 5 }, 4);
        if world.rank() == ROOT {
            assert_error(gathered, CollectiveMismatch, &["20 bytes"]);
        }
        Ok(())
    });
}

#[test]
fn a_rank_that_has_not_allowed_short_blocks_refuses_them() {
    engine_threads(2, |_, world| {
        if world.rank() == ROOT {
            world.allow_short_blocks();
            return exchange(&world, Scatter, |_| 2, 4);
        }
        let scattered = exchange(&world, Scatter, |_| 2, 4);
        assert_error(scattered, CollectiveMismatch, &["8 bytes", "16 bytes"]);
        Ok(())
    });
}
