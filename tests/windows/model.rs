//! Random epochs against a serial model, byte for byte.

use std::hash::{DefaultHasher, Hash, Hasher};

use fastrand::Rng;
use rankwire::{Comm, Result};
use rankwire_engine::{self as engine, Action, Group, Layout, LockKind, Target};

use crate::fixtures::TestCluster;
use crate::plan::{Access, PART_BYTES, Verb, draw_epoch, pick};
use crate::raw::{CALL, Memory, RawWindow, lend};
use crate::suite::{neighbours, passes_both_ways, pattern};
use crate::support::{Placement, Run, engine_program};

#[derive(Clone, Copy, Debug)]
enum Epoch {
    Fence,
    PostAndStart,
    Lock(LockKind),
    LockAll,
}

const EPOCHS: [Epoch; 5] = [
    Epoch::Fence,
    Epoch::PostAndStart,
    Epoch::Lock(LockKind::Shared),
    Epoch::Lock(LockKind::Exclusive),
    Epoch::LockAll,
];

fn begin(window: &RawWindow, access: &mut Access) -> engine::Result<()> {
    let Access { target, start, bytes, verb, at_target, at_origin, operand, result, .. } = access;
    let layout = at_target.instances().map(|(layout, _)| layout);
    let (target, instances) =
        (Target { layout, ..window.at(*target, *start, *bytes) }, at_origin.instances());
    // SAFETY: the access is kept, untouched, until its epoch is over.
    let (operand, result) = unsafe { (lend(operand, instances), lend(result, instances)) };
    match *verb {
        Verb::Put => window.put(operand, target, CALL),
        Verb::Get => window.get(result, target, CALL),
        Verb::Accumulate { update, fetches } => {
            let has_operand = update.action != Action::Fetch;
            let operand = if has_operand { operand } else { engine::SendBuf::of::<u8>(&[]) };
            window.accumulate(update, operand, fetches.then_some(result), target, CALL)
        }
    }
}

/// Makes this rank's accesses. When it returns, they are complete, and so are all those to this rank's part.
fn run_epoch(world: &Comm, window: &RawWindow, epoch: Epoch, all: &mut [Access]) -> Result<()> {
    let (rank, ranks) = (world.rank(), 0..world.size());
    let pairs = Vec::from_iter(all.iter().map(|access| (access.origin, access.target)));
    let targets = Vec::from_iter(ranks.clone().filter(|&other| pairs.contains(&(rank, other))));
    let mut begin_to = |targets: &[usize]| {
        let mine = all.iter_mut().filter(|it| it.origin == rank && targets.contains(&it.target));
        mine.into_iter().try_for_each(|access| begin(window, access))
    };
    match epoch {
        Epoch::Fence => {
            window.fence(true, CALL)?;
            begin_to(&targets)?;
            Ok(window.fence(false, CALL)?)
        }
        Epoch::PostAndStart => {
            let origins = ranks.filter(|&other| pairs.contains(&(other, rank)));
            window.post(&Group::from_world_ranks(origins), CALL)?;
            window.start(&Group::from_world_ranks(targets.clone()), CALL)?;
            begin_to(&targets)?;
            window.complete(CALL)?;
            Ok(window.wait(CALL)?)
        }
        Epoch::Lock(kind) => {
            for target in targets {
                window.lock(target, kind, false, CALL)?;
                begin_to(&[target])?;
                window.unlock(target, CALL)?;
            }
            world.barrier()
        }
        Epoch::LockAll => {
            window.lock_all(false, CALL)?;
            begin_to(&targets)?;
            window.flush_all(CALL)?;
            world.barrier()?;
            Ok(window.unlock_all(CALL)?)
        }
    }
}

#[track_caller]
fn assert_same(actual: &[u8], expected: &[u8], what: std::fmt::Arguments) {
    if actual != expected {
        let first = actual.iter().zip(expected).position(|(a, b)| a != b);
        panic!("{what} differs from the model, first at byte {first:?}");
    }
}

fn check_seed(world: &Comm, raw: &engine::Comm, memory: Memory, seed: u64) -> Result<()> {
    let (rank, ranks, rng) = (world.rank(), 0..world.size(), &mut Rng::with_seed(seed));
    // With odd sizes, the parts that follow one another in a node's memory begin at odd addresses.
    let mut parts = Vec::from_iter(ranks.clone().map(|rank| pattern(PART_BYTES + rank, rank)));
    let units = Vec::from_iter(ranks.map(|_| pick(rng, &[1, 1, 2, 8])));
    let window = RawWindow::new(raw, memory, &parts[rank], units[rank])?;
    let mut epochs = EPOCHS;
    rng.shuffle(&mut epochs);
    for epoch in epochs {
        let case = format!("seed {seed}, {memory:?}, {epoch:?}, rank {rank}");
        let mut accesses = draw_epoch(rng, &mut parts, &units)?;
        run_epoch(world, &window, epoch, &mut accesses)?;
        assert_same(&window.own_part(), &parts[rank], format_args!("{case}: the part"));
        for Access { origin, verb, result, expected, .. } in &accesses {
            if *origin == rank && matches!(verb, Verb::Get | Verb::Accumulate { fetches: true, .. })
            {
                assert_same(result, expected, format_args!("{case}: the result of {verb:?}"));
            }
        }
        world.barrier()?;
    }
    Ok(window.free(CALL)?)
}

/// `WINDOW_SEEDS` sets the number of seeds, for a longer search.
fn random_epochs(world: Comm, raw: engine::Comm) -> Result<()> {
    let seeds = std::env::var("WINDOW_SEEDS").map_or(3, |seeds| seeds.parse().unwrap());
    // Each placement has seeds of its own.
    let mut layout = DefaultHasher::new();
    world.allgather_object(&world.split_by_node()?.rank())?.hash(&mut layout);
    let first = layout.finish() >> 40;
    let mut cases = (first..first + seeds).zip(Memory::ALL.into_iter().cycle());
    cases.try_for_each(|(seed, memory)| check_seed(&world, &raw, memory, seed))
}

#[test]
fn random_epochs_match_the_model_in_every_placement() {
    passes_both_ways(&engine_program(random_epochs));
}

#[test]
fn random_epochs_match_the_model_on_one_rank_and_on_five() {
    let ranks = engine_program(random_epochs);
    ranks.passes(1, Placement::Threads);
    ranks.passes(5, Placement::Nodes(2));
}

#[test]
fn random_epochs_match_the_model_when_no_message_is_eager() {
    let ranks = engine_program(random_epochs);
    let cluster = TestCluster::new(2, "eager_limit = 0");
    let _daemons = ["a", "b"].map(|node| cluster.start(node));
    ranks.run(&format!("-n 4 --config '{}'", cluster.config)).succeeds();
}

/// A bulk message cannot describe so many irregular blocks.
#[test]
fn a_layout_of_twenty_thousand_shuffled_bytes_is_written_and_read() {
    const BYTES: usize = 20_000;
    let ranks = engine_program(|world, raw| {
        let mut places = Vec::from_iter((0..2 * BYTES).step_by(2));
        Rng::with_seed(1).shuffle(&mut places);
        let layout =
            Layout::indexed(places.iter().map(|&at| (at as isize, 1)), &Layout::of::<u8>())?;
        let (mut data, mut back, mut expected) =
            (pattern(BYTES, 1), vec![0u8; BYTES], vec![0; 2 * BYTES]);
        let window = RawWindow::new(&raw, Memory::Existing, &expected, 1)?;
        let target = Target { layout: Some(&layout), ..window.at(neighbours(&world).1, 0, BYTES) };
        window.fence(true, CALL)?;
        // SAFETY: the buffers are left alone until the next fence.
        window.put(unsafe { lend(&mut data, None) }, target, CALL)?;
        window.fence(true, CALL)?;
        // SAFETY: as above.
        window.get(unsafe { lend(&mut back, None) }, target, CALL)?;
        window.fence(false, CALL)?;
        places.iter().zip(&data).for_each(|(&at, &byte)| expected[at] = byte);
        assert_same(&window.own_part(), &expected, format_args!("the part"));
        assert_same(&back, &data, format_args!("the result"));
        Ok(window.free(CALL)?)
    });
    ranks.passes(2, Placement::Nodes(2));
}
