//! Constant data of which each node has one copy.

use rankwire::{Comm, ErrorKind, Result};

use crate::lifetimes::{await_shared_bytes_below, shared_bytes};
use crate::suite::{LARGE, assert_pattern, await_turn, give_turn, pattern, suite};
use crate::support::{Placement, assert_error, program};

suite!(
    shared_slices_keep_their_promises: the_first_rank_of_each_node_fills_it,
    it_outlasts_the_copy_of_the_rank_that_filled_it,
    an_error_in_filling_reaches_every_rank,
    lengths_that_differ_are_refused,
);

fn the_first_rank_of_each_node_fills_it(world: &Comm) -> Result<()> {
    let first = world.split_by_node()?.allgather_object(&world.rank())?[0];
    for len in [0, 1, LARGE] {
        let mut has_filled = false;
        let slice = world.shared_slice::<u8>(len, |fill| {
            assert!(fill == vec![0; len]);
            fill.copy_from_slice(&pattern(len, world.rank()));
            has_filled = true;
        })?;
        assert_eq!(has_filled, world.rank() == first);
        assert_pattern(&slice, len, first);
    }
    Ok(())
}

fn it_outlasts_the_copy_of_the_rank_that_filled_it(world: &Comm) -> Result<()> {
    let slice = world.shared_slice::<u128>(1000, |fill| fill.fill(7))?;
    if world.rank() < 2 {
        drop(slice);
        return give_turn(world, 2);
    }
    (0..2).try_for_each(|rank| await_turn(world, rank))?;
    assert_eq!(*slice, [7; 1000]);
    Ok(())
}

fn an_error_in_filling_reaches_every_rank(world: &Comm) -> Result<()> {
    let fill = |_: &mut [u8]| match world.rank() {
        0 => Err(std::io::Error::other("the table is unreadable").into()),
        _ => Ok(()),
    };
    let kind = ErrorKind::Io(std::io::ErrorKind::Other);
    assert_error(world.try_shared_slice(10, fill), kind, &["the table is unreadable"]);
    Ok(())
}

fn lengths_that_differ_are_refused(world: &Comm) -> Result<()> {
    let slice = world.shared_slice::<u32>(if world.rank() == 2 { 11 } else { 10 }, |_| {});
    assert_error(slice, ErrorKind::CollectiveMismatch, &["40 bytes", "rank 2 for 44"]);
    Ok(())
}

#[test]
fn a_node_holds_one_copy_until_its_last_rank_drops_it() {
    const BYTES: usize = 16 << 20;
    let ranks = program(|world| {
        let before = shared_bytes();
        let slice = world.shared_slice::<u8>(BYTES, |fill| fill.fill(1))?;
        assert!(slice.iter().step_by(4096).all(|&byte| byte == 1));
        world.barrier()?;
        assert!((BYTES..before + BYTES * 3 / 2).contains(&shared_bytes()));
        drop(slice);
        await_shared_bytes_below(&world, before + BYTES / 2);
        Ok(())
    });
    ranks.passes(3, Placement::Nodes(1));
}
