//! ndarray's arrays and views as buffers.

#![expect(clippy::reversed_empty_ranges, reason = "in `s!`, -1 counts from the end")]

use ndarray::{
    ArcArray1, Array, Array2, Array3, ArrayViewMut3, Axis, ShapeBuilder, Slice, arr1, s,
};
use rankwire::{ErrorKind, File, Layout, Stencil, op};

use crate::support::program;
use crate::{assert_error, threads};

fn numbered(rank: usize, side: usize) -> Array3<u32> {
    Array::from_shape_fn([side; 3], |(i, j, k)| (((rank * side + i) * side + j) * side + k) as u32)
}

/// A view that may be empty, reversed, stepped and transposed.
fn random_view(array: &mut Array3<u32>, seed: u64) -> ArrayViewMut3<'_, u32> {
    let (mut random, mut view) = (fastrand::Rng::with_seed(seed), array.view_mut());
    for axis in 0..3 {
        let len = view.len_of(Axis(axis)) as isize;
        let (start, end) = (random.isize(0..3), len - random.isize(0..3));
        view.slice_axis_inplace(
            Axis(axis),
            Slice::new(start, Some(end), [1, 1, -1, 2, -3][random.usize(..5)]),
        );
    }
    let mut axes = [0, 1, 2];
    random.shuffle(&mut axes);
    view.permuted_axes(axes)
}

#[test]
fn any_view_stands_for_its_items_in_row_major_order_and_the_rest_is_left_alone() {
    let ranks = program(|world| {
        let (me, other) = (world.rank(), 1 - world.rank());
        for seed in 0..60 {
            // The larger views are above the eager limit.
            let side = if seed < 4 { 48 } else { 4 };
            let (mut mine, mut theirs) = (numbered(me, side), numbered(other, side));
            let items = Vec::from_iter(random_view(&mut theirs, seed).iter().copied());
            let mut received = vec![0; items.len()];
            world.with_arrays().sendrecv(
                &random_view(&mut mine, seed),
                other,
                0,
                &mut received,
                other,
                0,
            )?;
            assert!(received == items, "seed {seed}");

            let mut expected = mine.clone();
            random_view(&mut expected, seed).scaled_add(1, &random_view(&mut theirs, seed));
            world.with_arrays().allreduce(&mut random_view(&mut mine, seed), op::Sum)?;
            assert!(mine == expected, "seed {seed}");

            let send = world.isend(items, me, 1)?;
            world.with_arrays().recv(&mut random_view(&mut mine, seed), me, 1)?;
            send.wait()?;
            random_view(&mut expected, seed).assign(&random_view(&mut theirs, seed));
            assert!(mine == expected, "seed {seed}");
        }
        Ok(())
    });
    ranks.passes_everywhere(2);
}

#[test]
fn blocks_and_counts_are_in_items_and_types_are_checked() {
    threads(3, |world| {
        let (arrays, me) = (world.with_arrays(), world.rank());
        let mut columns = Array2::zeros([2, 3]);
        arrays.allgather(
            &arr1(&[me]).broadcast(2).unwrap(),
            &mut columns.view_mut().reversed_axes(),
        )?;
        assert_eq!(columns, ndarray::arr2(&[[0, 1, 2]; 2]));

        let mut spaced = Array2::zeros([3, 2]);
        arrays.gatherv(&columns.slice(s![..me, me]), &mut spaced.column_mut(1), &[0, 1, 2], 0)?;
        assert!(me > 0 || spaced == ndarray::arr2(&[[0, 1], [0, 2], [0, 2]]), "{spaced}");

        let shared = ArcArray1::from_elem(4, me);
        let mut copy = shared.clone().slice_move(s![..;2]);
        arrays.bcast(&mut copy, 2)?;
        assert_eq!((shared[0], copy[0]), (me, 2));

        let send = world.isend(vec![1.5f64; 3], me, 0)?;
        assert_error(
            arrays.recv(&mut spaced.column_mut(0), me, 0),
            ErrorKind::TypeMismatch,
            &["f64", "usize"],
        );
        send.wait()?;
        let endless = arr1(&[1u64]);
        assert_error(
            arrays.send(&endless.broadcast(1usize << 62).unwrap(), me, 0),
            ErrorKind::InvalidCount,
            &[],
        );
        Ok(())
    });
}

#[test]
fn a_file_takes_views() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cube");
    threads(2, move |world| {
        let (file, mut cube) = (File::create(&world, &path)?, numbered(world.rank(), 4));
        let interior = s![1..-1, 1..-1, 1..-1];
        file.set_view::<u32>(0, &Layout::of::<u32>())?;
        file.with_arrays().write_at_all(&cube.slice(interior), 8 * world.rank() as u64)?;
        file.sync()?;
        file.with_arrays().exact().read_at_all(&mut cube.slice_mut(interior), 0)?;
        let mut expected = numbered(world.rank(), 4);
        expected.slice_mut(interior).assign(&numbered(0, 4).slice(interior));
        assert_eq!(cube, expected);

        let both = file.with_layout(&Layout::of::<u32>()).write_at(&cube.t(), 0);
        assert_error(both, ErrorKind::InvalidArgument, &["strided view"]);
        file.close()
    });
}

#[test]
fn a_halo_takes_an_array_in_any_order_but_only_of_its_shape() {
    threads(2, |world| {
        let grid = world.grid(&[2, 1, 1], &[true; 3])?;
        let mut halo = grid.halo(&[4, 4, 4], &[1, 1, 1], Stencil::Box)?;
        let (mut by_rows, mut by_columns) =
            (numbered(world.rank(), 4), Array3::zeros([4, 4, 4].f()));
        by_columns.assign(&by_rows);
        halo.start(&by_rows)?.finish(&mut by_rows)?;
        halo.start(&by_columns)?.finish(&mut by_columns)?;
        assert_eq!(by_rows[[0, 0, 0]], numbered(1 - world.rank(), 4)[[2, 2, 2]]);
        assert_eq!(by_rows, by_columns);
        assert_error(
            halo.start(&Array3::zeros([2, 4, 8])),
            ErrorKind::InvalidCount,
            &["[2, 4, 8]", "[4, 4, 4]"],
        );
        Ok(())
    });
}

#[test]
fn a_scope_lends_columns_while_the_ones_between_them_are_written() {
    let ranks = program(|world| {
        let (me, other) = (world.rank(), 1 - world.rank());
        let mut matrix = Array2::from_elem([40_000, 3], me);
        let (sent, mut busy, received) = matrix.multi_slice_mut((s![.., 0], s![.., 1], s![.., 2]));
        let status = world.scope(|scope| {
            _ = scope.isend_view(sent.view(), other, 0)?;
            let request = scope.irecv_view(received, other, 0)?;
            busy.fill(7);
            request.wait()
        })?;
        assert_eq!(status.count::<usize>(), 40_000);
        assert!(matrix.rows().into_iter().all(|row| row == arr1(&[me, 7, other])));
        Ok(())
    });
    ranks.passes_everywhere(2);
}

#[test]
fn a_scope_waits_for_a_receive_into_a_view_that_was_mapped_and_dropped() {
    threads(1, |world| {
        let mut matrix = Array2::<i32>::zeros([2, 2]);
        world.scope(|scope| {
            drop(scope.irecv_view(matrix.column_mut(1), 0, 0)?.map(|_| ()));
            world.send(&[5, 6], 0, 0)
        })?;
        assert_eq!(matrix.column(1), arr1(&[5, 6]));
        Ok(())
    });
}
