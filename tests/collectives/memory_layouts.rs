//! Collectives on parts of their buffers, and the types that layouts and windows must have.

use rankwire::ErrorKind::{InvalidCount, TypeMismatch};
use rankwire::{Comm, Layout, Result, op};

use crate::support::{Placement, assert_error, program};
use crate::threads;

const GAP: u32 = 99_999_999;

/// Puts `gaps` unused values after each one, and gives the layout that skips them.
fn spread(packed: &[u32], gaps: usize) -> Result<(Vec<u32>, Layout)> {
    let values = packed.iter().flat_map(|&value| [value, GAP, GAP].into_iter().take(gaps + 1));
    Ok((
        values.collect(),
        Layout::strided(packed.len(), 1, gaps as isize + 1, &Layout::of::<u32>())?,
    ))
}

/// Checks that each collective does to the selected values what it does to a slice of them, and leaves the gaps alone.
fn match_the_packed_calls(world: &Comm, block: usize) -> Result<()> {
    let (rank, size) = (world.rank(), world.size());
    let numbers = |len: usize| Vec::from_iter((0..len).map(|at| (at * size + rank) as u32));
    let (send_gaps, recv_gaps) = (rank % 3, (rank + 1) % 3);
    macro_rules! in_place {
        ($call:ident, $start:ident($($more:expr),*)) => {{
            let mut packed = numbers(block);
            let (mut values, layout) = spread(&packed, recv_gaps)?;
            let started = world.with_layout(&layout).$start(values.clone(), $($more),*)?.wait()?;
            world.with_layout(&layout).$call(&mut values, $($more),*)?;
            world.$call(&mut packed, $($more),*)?;
            assert!(values == spread(&packed, recv_gaps)?.0 && started == values, stringify!($call));
        }};
    }
    macro_rules! between {
        ($call:ident($sent:expr $(, $counts:expr)?; $received:expr $(, $more:expr)*)) => {{
            let (sent, mut packed) = (numbers($sent), vec![0; $received]);
            let (send, send_layout) = spread(&sent, send_gaps)?;
            let (mut recv, recv_layout) = spread(&packed, recv_gaps)?;
            world.with_layouts(&send_layout, &recv_layout).$call(&send, $($counts,)? &mut recv, $($more),*)?;
            world.$call(&sent, $($counts,)? &mut packed, $($more),*)?;
            assert!(recv == spread(&packed, recv_gaps)?.0, stringify!($call));
        }};
    }
    let (root, all) = (size - 1, block * size);
    let counts = Vec::from_iter((0..size).map(|rank| rank * block));
    let (mine, total, to_me) = (counts[rank], counts.iter().sum(), vec![counts[rank]; size]);
    in_place!(bcast, ibcast(root));
    in_place!(reduce, ireduce(op::Sum, root));
    in_place!(allreduce, iallreduce(op::Sum));
    in_place!(allreduce, iallreduce(|a: u32, b: u32| a.max(b)));
    in_place!(scan, iscan(op::Sum));
    in_place!(exscan, iexscan(op::Sum));
    between!(gather(block; all, root));
    between!(gatherv(mine; total, &counts, root));
    between!(scatter(all; block, root));
    between!(scatterv(total, &counts; mine, root));
    between!(allgather(block; all));
    between!(allgatherv(mine; total, &counts));
    between!(alltoall(all; all));
    between!(alltoallv(total, &counts; mine * size, &to_me));
    between!(reduce_into(block; block, op::Sum, root));
    between!(allreduce_into(block; block, op::Sum));
    between!(reduce_scatter(all; block, op::Sum));
    between!(reduce_scatterv(total; mine, &counts, op::Sum));
    Ok(())
}

#[test]
fn every_collective_takes_layouts_that_differ_by_rank() {
    let small =
        program(|world| [0, 3].into_iter().try_for_each(|len| match_the_packed_calls(&world, len)));
    let above_the_eager_limit = program(|world| match_the_packed_calls(&world, 33_000));
    small.passes_everywhere(3);
    above_the_eager_limit.passes(3, Placement::Dealt(2));
}

#[test]
fn the_roots_layout_orders_the_blocks_and_is_ignored_elsewhere() {
    let gathered = threads(3, |world| {
        let column = Layout::strided(2, 1, 3, &Layout::of::<usize>())?.resized(0, 8)?;
        let columns = Layout::contiguous(3, &column)?;
        let (mine, room) = (vec![world.rank(), 10 + world.rank()], [6, 0, 0][world.rank()]);
        let started = world.with_layouts(None, &columns).igather(mine.clone(), vec![0; room], 0)?;
        let (matrix, mut back) = (started.wait()?.1, [0; 2]);
        world.with_layouts(&columns, None).scatter(&matrix, &mut back, 0)?;
        assert_eq!(back[..], mine);
        Ok(matrix)
    });
    assert_eq!(gathered[0], [0, 1, 2, 10, 11, 12]);
}

#[test]
fn a_layout_of_one_primitive_type_fits_no_slice_of_another() {
    threads(1, |world| {
        let (float, mut doubles) = (Layout::of::<f32>(), [0f64; 4]);
        let layouts = [
            Layout::strided(2, 1, 2, &float)?.resized(0, 32)?,
            Layout::indexed([(1, 2)], &float)?,
            Layout::subarray(&[2, 2], &[1, 1], &[1, 1], &float)?,
            Layout::structure([(0, 1, &float), (8, 1, &float)])?,
        ];
        for layout in &layouts {
            let results = [
                world.send_layout(&doubles, layout, 0, 0),
                world.recv_layout(&mut doubles, layout, 0, 0).map(drop),
                world.isend_layout(doubles.to_vec(), layout, 0, 0).map(drop),
                world.irecv_layout(doubles.to_vec(), layout, 0, 0).map(drop),
                world.with_layout(layout).bcast(&mut doubles, 0),
                world.with_layout(layout).ibcast(doubles.to_vec(), 0).map(drop),
                world.with_layouts(layout, None).allgather(&doubles, &mut [0.0]),
            ];
            for result in results {
                assert_error(result, TypeMismatch, &["made of f32", "holds f64"]);
            }
            world.with_layout(layout).bcast(&mut [0u8; 32], 0)?;
            world.with_layout(layout).bcast(&mut [[0f64; 4]], 0)?;
        }
        let mixed = Layout::structure([(0, 1, &float), (4, 1, &Layout::of::<u32>())])?;
        for layout in [mixed, Layout::of::<u8>(), Layout::of::<[f32; 2]>()] {
            world.with_layout(&layout).bcast(&mut doubles, 0)?;
        }
        let beyond = world.with_layout(&layouts[0]).bcast(&mut [0f32; 2], 0);
        assert_error(beyond, InvalidCount, &["bytes 0 to 12", "has 8 bytes"]);
        Ok(())
    });
}

#[test]
fn ranks_that_give_a_window_different_primitive_types_all_fail() {
    threads(3, |world| {
        let made = match world.rank() {
            0 => world.window::<u8>(8).map(drop),
            1 => world.window::<f64>(1).map(drop),
            _ => world.window::<u64>(1).map(drop),
        };
        assert_error(made, TypeMismatch, &["rank 1 asks for items of f64", "rank 2 of u64"]);
        match world.rank() {
            0 => world.window::<[u32; 2]>(1)?.fence(),
            _ => world.window::<f64>(1)?.fence(),
        }
    });
}
