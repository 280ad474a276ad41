//! The forms that only the C interface reaches: scattered and in-place buffers, callbacks,
//! neighbourhoods and intercommunicators.

use rankwire::ErrorKind::{CollectiveMismatch, InvalidRank};
use rankwire::{Result, op};
use rankwire_engine::Blocks::{Each, Even};
use rankwire_engine::Collective::{self, *};
use rankwire_engine::{
    Algorithm, Buffer, Call, Comm, Comparison, Layout, Number, Operator, PROC_NULL, ROOT, RecvBuf,
    Reduction, SendBuf, construct,
};

use crate::support::{Placement, engine_program};
use crate::{assert_error, engine_threads};

const CALL: Call = Call::named("test");
const GAP: i64 = -1;

fn run(comm: &Comm, collective: Collective) -> Result<()> {
    Ok(comm.run_collective(collective, CALL)?)
}

fn spaced_item() -> Layout {
    Layout::of::<i64>().resized(0, 16).unwrap()
}

/// The items with a gap behind each.
fn spaced(items: impl IntoIterator<Item = usize>) -> Vec<i64> {
    items.into_iter().flat_map(|item| [item as i64, GAP]).collect()
}

/// Leaves the gaps out of a buffer.
fn without_gaps<const RECEIVES: bool>(spaced: Buffer<RECEIVES>) -> Buffer<RECEIVES> {
    let items = Layout::contiguous(spaced.len() / 16, &spaced_item()).unwrap();
    spaced.select(Some(&items)).unwrap()
}

fn items_of(spaced: &mut [i64]) -> RecvBuf<'_> {
    without_gaps(RecvBuf::of(spaced))
}

/// The members' world ranks, as a collective on `comm` gathers them.
fn members(comm: Comm) -> Result<Vec<usize>> {
    rankwire::Comm::from(comm.clone()).allgather_object(&comm.world_rank())
}

fn sum() -> Reduction<'static> {
    Reduction::builtin(Operator::Sum, Number::I64).unwrap()
}

/// Joins decimal numbers, which shows the order of the operands.
fn concatenate() -> Reduction<'static> {
    Reduction::callback(&spaced_item(), false, |input, inout, count| {
        for at in 0..count {
            // SAFETY: a callback gets `count` items, laid out as its layout says.
            let (left, right) = unsafe {
                (*input.cast::<i64>().add(2 * at), &mut *inout.cast::<i64>().add(2 * at))
            };
            *right += left * 10i64.pow(right.ilog10() + 1);
        }
    })
}

#[test]
fn scattered_buffers_work_in_place_and_keep_their_gaps() {
    let ranks = engine_program(|_, world| {
        let (me, size) = (world.rank(), world.size());
        for algorithm in Algorithm::ALL {
            world.force(Some(algorithm));
            let mut data = spaced([me; 5]);
            run(&world, Bcast { buffer: items_of(&mut data), root: 3 })?;
            assert_eq!(data, spaced([3; 5]));

            let only_mine = || spaced((0..size).map(|rank| if rank == me { me + 1 } else { 0 }));
            let mut data = only_mine();
            run(&world, Allgather { send: None, recv: Even(items_of(&mut data)) })?;
            assert_eq!(data, spaced(1..=size));

            let (mut data, mine) = (only_mine(), spaced([me + 1]));
            let own = (me != 1).then(|| without_gaps(SendBuf::of(&mine)));
            run(&world, Gather { send: own, recv: Even(items_of(&mut data)), root: 1 })?;
            assert_eq!(data, if me == 1 { spaced(1..=size) } else { only_mine() });

            let mut data = spaced((0..size).map(|to| me * 10 + to));
            run(&world, Alltoall { send: None, recv: Even(items_of(&mut data)) })?;
            assert_eq!(data, spaced((0..size).map(|from| from * 10 + me)));
            let reversed = data.rchunks_mut(2).map(items_of).collect();
            run(&world, Alltoall { send: None, recv: Each(reversed) })?;
            assert_eq!(data, spaced((0..size).rev().map(|from| (size - 1 - me) * 10 + from)));

            let (input, mut output) = (spaced([me + 1; 3]), spaced([0; 3]));
            let (send, recv) = (Some(without_gaps(SendBuf::of(&input))), items_of(&mut output));
            run(&world, Allreduce { send, recv, op: concatenate() })?;
            assert_eq!(output, spaced([12345; 3]));
            let (send, recv) = (Some(without_gaps(SendBuf::of(&input))), items_of(&mut output));
            run(&world, Exscan { send, recv, op: concatenate() })?;
            assert_eq!(output, spaced([[12345, 1, 12, 123, 1234][me]; 3]));
            assert_eq!(input, spaced([me + 1; 3]));

            let mut data = spaced((0..size).map(|to| me + to));
            let recv = items_of(&mut data);
            run(&world, ReduceScatter { send: None, recv, counts: None, op: sum() })?;
            assert_eq!(data[..2], spaced([10 + size * me]));
        }
        Ok(())
    });
    ranks.passes(5, Placement::Threads);
    ranks.passes(5, Placement::Dealt(2));
}

#[test]
fn a_reduction_applies_locally_with_its_input_on_the_left() {
    let (input, mut inout) = (spaced([1, 2]), spaced([34, 5]));
    concatenate().apply(without_gaps(SendBuf::of(&input)), items_of(&mut inout)).unwrap();
    assert_eq!(inout, spaced([134, 25]));
}

#[test]
fn a_repeated_neighbours_blocks_match_in_order() {
    engine_threads(2, |_, world| {
        let (me, peer) = (world.rank(), 1 - world.rank());
        let (sent, mut got) = ([0, 1, 2, 3].map(|at| me * 10 + at), [99; 4]);
        let peers = [peer, PROC_NULL, me, peer];
        let sends: Vec<_> = peers.into_iter().zip(sent.chunks(1).map(SendBuf::of)).collect();
        let recvs: Vec<_> = peers.into_iter().zip(got.chunks_mut(1).map(RecvBuf::of)).collect();
        run(&world, Neighbors { sends, recvs })?;
        assert_eq!(got, [peer * 10, 99, me * 10 + 2, peer * 10 + 3]);
        Ok(())
    });
}

#[test]
fn only_members_take_part_in_create_group() {
    engine_threads(4, |_, world| {
        if world.rank() != 1 {
            let group = world.group().include(&[3, 0, 2])?;
            let comm = construct::create_group(&world, &group, 5, CALL)?.unwrap();
            assert_eq!(members(comm)?, [3, 0, 2]);
        }
        let (handle, pending) = construct::start_dup(&world, CALL)?;
        run(&world, Barrier)?;
        handle.wait(CALL)?;
        assert_eq!(members(pending.finish())?, [0, 1, 2, 3]);
        Ok(())
    });
}

const SIDES: [&[usize]; 2] = [&[1, 3], &[0, 2, 4]];

/// The intercommunicator between [`SIDES`], and this rank's side.
fn bridge(world: &Comm) -> Result<(Comm, usize)> {
    let side = 1 - world.rank() % 2;
    let local = construct::split(world, Some(side), 0, CALL)?.unwrap();
    Ok((construct::intercomm_create(&local, 1, Some(world), SIDES[1 - side][1], 9, CALL)?, side))
}

#[test]
fn collectives_on_an_intercommunicator_cross_to_the_other_group() {
    let ranks = engine_program(|_, world| {
        let (inter, side) = bridge(&world)?;
        let (me, remote) = (world.rank(), SIDES[1 - side]);
        let (mine, remote_sum) = ([me], remote.iter().sum::<usize>());
        let send = || Some(SendBuf::of(&mine));
        run(&inter, Barrier)?;

        let (mut all, mut one) = (vec![0usize; remote.len()], [0]);
        run(&inter, Allgather { send: send(), recv: Even(RecvBuf::of(&mut all)) })?;
        run(&inter, Allreduce { send: send(), recv: RecvBuf::of(&mut one), op: sum() })?;
        assert_eq!((&all[..], one), (remote, [remote_sum]));

        let outgoing: Vec<usize> = remote.iter().map(|to| me * 10 + to).collect();
        let blocks = Some(Even(SendBuf::of(&outgoing)));
        run(&inter, Alltoall { send: blocks, recv: Even(RecvBuf::of(&mut all)) })?;
        assert_eq!(all, remote.iter().map(|from| from * 10 + me).collect::<Vec<_>>());

        let (input, mut share) =
            ([0, 1, 2, 3, 4, 5].map(|at| me + 100 * at), vec![0usize; 6 / inter.group().size()]);
        let (shares, recv) = (Some(SendBuf::of(&input)), RecvBuf::of(&mut share));
        run(&inter, ReduceScatter { send: shares, recv, counts: None, op: sum() })?;
        assert_eq!(share[0], remote_sum + 100 * remote.len() * share.len() * inter.rank());

        for root_world in 0..world.size() {
            let facing = remote.iter().position(|&rank| rank == root_world);
            let root = facing.unwrap_or(if me == root_world { ROOT } else { PROC_NULL });
            let (mut copy, mut total, mut back, mut all) =
                ([me], [0], [99], vec![99; remote.len()]);
            run(&inter, Bcast { buffer: RecvBuf::of(&mut copy), root })?;
            run(&inter, Reduce { send: send(), recv: RecvBuf::of(&mut total), op: sum(), root })?;
            run(&inter, Gather { send: send(), recv: Even(RecvBuf::of(&mut all)), root })?;
            let recv = Some(RecvBuf::of(&mut back));
            run(&inter, Scatter { send: Even(SendBuf::of(&all)), recv, root })?;
            match root {
                ROOT => assert_eq!((total, &all[..]), ([remote_sum], remote)),
                PROC_NULL => assert_eq!((copy, total, back), ([me], [0], [99])),
                _ => assert_eq!((copy, back), ([root_world], [me])),
            }
        }
        Ok(())
    });
    ranks.passes(5, Placement::Threads);
    ranks.passes(5, Placement::Nodes(2));
}

#[test]
fn large_data_of_another_size_is_caught_within_a_group_of_an_intercommunicator() {
    for call in ["bcast", "reduce", "allreduce"] {
        let outcomes = engine_threads(5, move |_, world| {
            let ((inter, _), op) = (bridge(&world)?, sum());
            let mine = vec![1usize; 40_000 + usize::from(world.rank() == 4)];
            let mut result = mine.clone();
            let (send, recv) = (Some(SendBuf::of(&mine)), RecvBuf::of(&mut result));
            let root = [0, ROOT, 0, PROC_NULL, 0][world.rank()];
            let collective = match call {
                "bcast" => Bcast { buffer: recv, root },
                "reduce" => Reduce { send, recv, op, root },
                _ => Allreduce { send, recv, op },
            };
            let outcome = run(&inter, collective);
            run(&world, Barrier)?;
            Ok(outcome)
        });
        let victim = if call == "bcast" { 4 } else { 1 };
        assert_error(outcomes[victim].clone(), CollectiveMismatch, &[call, " bytes"]);
    }
}

#[test]
fn an_intercommunicator_duplicates_splits_and_merges() {
    engine_threads(5, |_, world| {
        let (inter, side) = bridge(&world)?;
        let twin = construct::dup(&inter, CALL)?;
        assert_eq!(inter.compare(&twin), Comparison::Congruent);
        assert_eq!(inter.compare(&world), Comparison::Unequal);
        let merged = construct::intercomm_merge(&twin, side == 1, CALL)?;
        assert_eq!(members(merged)?, [1, 3, 0, 2, 4]);
        rankwire::Comm::from(construct::intercomm_merge(&twin, false, CALL)?)
            .allreduce(&mut [1], op::Sum)?;

        let remote_of = |comm: Option<Comm>| {
            comm.map(|comm| comm.remote_group().unwrap().world_ranks().collect::<Vec<_>>())
        };
        let pair = construct::split(&inter, Some(inter.rank()), 0, CALL)?;
        pair.iter().try_for_each(|pair| run(pair, Barrier))?;
        let (remote, is_paired) = (SIDES[1 - side], inter.rank() < 2);
        assert_eq!(remote_of(pair), is_paired.then(|| vec![remote[inter.rank()]]));
        let reversed = construct::create(&inter, &inter.group().include(&[1, 0])?, CALL)?;
        assert_eq!(remote_of(reversed), is_paired.then(|| vec![remote[1], remote[0]]));
        Ok(())
    });
}

#[test]
fn two_groups_join_without_a_communicator_and_a_leaders_error_reaches_its_group() {
    engine_threads(5, |_, world| {
        let side = 1 - world.rank() % 2;
        let (local, leader) = (world.group().include(SIDES[side])?, SIDES[side][1]);
        let join =
            |remote| construct::intercomm_from_groups(&world, &local, (leader, remote), 9, CALL);
        let inter = join(SIDES[1 - side][1])?;
        assert_eq!(members(construct::intercomm_merge(&inter, side == 1, CALL)?)?, [1, 3, 0, 2, 4]);
        assert_error(join(77).map_err(Into::into), InvalidRank, &["rank 77"]);
        Ok(())
    });
}
