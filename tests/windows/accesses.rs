//! What each call of the Rust API does, to parts near and far.

use std::sync::Arc;

use rankwire::{Comm, RequestSet, Result, op};

use crate::contents;
use crate::suite::{LARGE, assert_pattern, neighbours, pattern, suite};

suite!(
    accesses_do_what_they_say: parts_are_zeroed_and_differ_in_length,
    a_blocking_put_is_complete_on_return,
    each_operation_combines_and_fetches,
    single_items_are_swapped_and_compared,
    requests_give_their_buffers_back,
    fetches_from_one_origin_keep_their_order,
    a_flush_completes_dropped_requests,
    ranks_are_those_of_the_windows_communicator,
);

fn parts_are_zeroed_and_differ_in_length(world: &Comm) -> Result<()> {
    // The second window may get the memory of the first.
    for _ in 0..2 {
        let window = world.window::<u32>(world.rank() * 3000)?;
        for rank in 0..world.size() {
            assert_eq!(contents(&window, rank)?, vec![0; rank * 3000]);
        }
        window.fence()?;
        window.put(&vec![7; world.rank() * 3000], world.rank(), 0)?;
    }
    Ok(())
}

/// The rank that looks is a third one, so nothing but the put's return orders the two accesses.
fn a_blocking_put_is_complete_on_return(world: &Comm) -> Result<()> {
    let (window, (before, next)) = (world.window::<u8>(LARGE + 5)?, neighbours(world));
    for len in [0, 1, 16 << 10, (16 << 10) + 1, LARGE] {
        window.put(&pattern(len, len + next), next, 5)?;
        world.sendrecv::<u8, u8>(&[], before, 0, &mut [], next, 0)?;
        let mut seen = vec![0; len];
        window.get(&mut seen, before, 5)?;
        assert_pattern(&seen, len, len + before);
        window.fence()?;
    }
    Ok(())
}

fn each_operation_combines_and_fetches(world: &Comm) -> Result<()> {
    let (integers, floats) = (world.window::<i16>(3)?, world.window::<f64>(3)?);
    let (_, next) = neighbours(world);
    macro_rules! check {
        ($window:ident, $old:expr, $operands:expr; $($op:ident => $new:expr),+) => {$(
            $window.put(&$old, next, 1)?;
            let mut values = $operands;
            $window.fetch_accumulate(&mut values, next, 1, op::$op)?;
            assert_eq!(values, $old);
            assert_eq!(contents(&$window, next)?[1..], $new, stringify!($op));
        )+};
    }
    check!(integers, [6, 0], [-3, 5]; Sum => [3, 5], Product => [-18, 0], Min => [-3, 0], Max => [6, 5],
        BitAnd => [4, 0], BitOr => [-1, 5], BitXor => [-5, 5], And => [1, 0], Or => [1, 1], Xor => [0, 1],
        Replace => [-3, 5]);
    check!(floats, [1.5, -2.0], [0.5, 4.0]; Sum => [2.0, 2.0], Product => [0.75, -8.0],
        Min => [0.5, -2.0], Max => [1.5, 4.0], Replace => [0.5, 4.0]);
    integers.fence()
}

fn single_items_are_swapped_and_compared(world: &Comm) -> Result<()> {
    let (window, (_, next)) = (world.window::<[u8; 3]>(2)?, neighbours(world));
    assert_eq!(window.swap([1, 2, 3], next, 1)?, [0; 3]);
    assert_eq!(window.compare_and_swap([1, 2, 0], [9; 3], next, 1)?, [1, 2, 3]);
    assert_eq!(window.compare_and_swap([1, 2, 3], [4; 3], next, 1)?, [1, 2, 3]);
    assert_eq!(window.icompare_and_swap([4; 3], [5; 3], next, 1)?.wait()?, [4; 3]);
    assert_eq!([window.load(next, 0)?, window.load(next, 1)?], [[0; 3], [5; 3]]);
    window.fence()
}

fn requests_give_their_buffers_back(world: &Comm) -> Result<()> {
    let (rank, size) = (world.rank(), world.size());
    let window = world.window::<u8>(size * LARGE)?;
    let mine: Arc<[u8]> = pattern(LARGE, rank).into();
    let put = |target| window.iput(mine.clone(), target, rank * LARGE);
    let mut puts = (0..size).map(put).collect::<Result<Vec<_>>>()?;
    while let Some(index) = rankwire::waitany(&puts)? {
        assert!(Arc::ptr_eq(&puts.swap_remove(index).wait()?, &mine));
    }
    world.barrier()?;

    let mut gets = RequestSet::new();
    for (target, len) in (0..size).flat_map(|target| [(target, 3), (target, LARGE), (target, 0)]) {
        let writer = (target + 1) % size;
        gets.insert((len, writer), window.iget(vec![0; len], target, writer * LARGE)?);
    }
    for _ in 0..3 * size {
        let ((len, writer), bytes) = gets.wait_next().unwrap();
        assert_pattern(&bytes?, len, writer);
    }
    window.fence()
}

fn fetches_from_one_origin_keep_their_order(world: &Comm) -> Result<()> {
    let (window, (_, next)) = (world.window::<u64>(5000)?, neighbours(world));
    let mut tickets = Vec::new();
    for round in 0..4 {
        drop(window.iaccumulate(&[1000 * round; 5000], next, 0, op::Replace)?);
        for number in 0..100 {
            tickets.push((window.ifetch_add(1, next, 4999)?, 1000 * round + number));
        }
    }
    for (ticket, expected) in tickets.into_iter().rev() {
        assert_eq!(ticket.wait()?, expected);
    }
    window.fence()
}

fn a_flush_completes_dropped_requests(world: &Comm) -> Result<()> {
    let (window, (before, next)) = (world.window::<u8>(2 * LARGE)?, neighbours(world));
    drop(window.iget(vec![0; LARGE], before, 0)?);
    for (index, piece) in pattern(LARGE, next).chunks(1000).enumerate() {
        drop(window.iput(piece.to_vec(), next, index * 1000)?);
    }
    drop(window.iput(pattern(LARGE, next + 7), next, LARGE)?);
    window.flush()?;
    world.barrier()?;
    let own = contents(&window, world.rank())?;
    assert_pattern(&own[..LARGE], LARGE, world.rank());
    assert_pattern(&own[LARGE..], LARGE, world.rank() + 7);
    Ok(())
}

fn ranks_are_those_of_the_windows_communicator(world: &Comm) -> Result<()> {
    let color = (world.rank() > 0).then_some(0);
    let Some(reversed) = world.split(color, -(world.rank() as i64))? else { return Ok(()) };
    let (window, other) = (reversed.window::<usize>(1)?, 1 - reversed.rank());
    drop(reversed);
    let lock = window.lock(other)?;
    window.put(&[world.rank()], other, 0)?;
    drop(lock);
    window.fence()?;
    assert_eq!(window.load(1 - other, 0)?, 3 - world.rank());
    Ok(())
}
