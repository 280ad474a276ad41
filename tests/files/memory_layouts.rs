//! Transfers of part of a buffer, exact reads, and the types of views.

use std::io::ErrorKind::UnexpectedEof;

use rankwire::ErrorKind::{InvalidCount, Io, TypeMismatch};
use rankwire::{Comm, File, Layout, Result};

use crate::support::assert_error;
use crate::{contents, deal, file_program, fill};

const ROWS: usize = 50;
const COLUMNS: usize = 12;
const GHOST: u32 = u32::MAX;

/// Gives each rank some columns of a matrix whose cells are numbered, and returns them inside a ring of ghost cells,
/// with the layout of the interior.
fn view_columns(comm: &Comm, file: &File) -> Result<(Vec<u32>, Layout)> {
    let (item, width) = (Layout::of::<u32>(), COLUMNS / comm.size());
    let first = comm.rank() * width;
    let in_file = Layout::subarray(&[ROWS, COLUMNS], &[ROWS, width], &[0, first], &item)?;
    file.set_view::<u32>(0, &in_file)?;
    let mut cells = vec![GHOST; (ROWS + 2) * (width + 2)];
    for (row, column) in (0..ROWS).flat_map(|row| (0..width).map(move |column| (row, column))) {
        cells[(row + 1) * (width + 2) + column + 1] = (row * COLUMNS + first + column) as u32;
    }
    Ok((cells, Layout::subarray(&[ROWS + 2, width + 2], &[ROWS, width], &[1, 1], &item)?))
}

#[test]
fn an_interior_is_saved_without_its_ghosts_and_restored_on_fewer_ranks() {
    file_program(|world, path| {
        let file = File::create(&world, path)?;
        let (cells, interior) = view_columns(&world, &file)?;
        file.with_layout(&interior).write_all(&cells)?;
        let numbers = Vec::from_iter((0..(ROWS * COLUMNS) as u32).flat_map(u32::to_ne_bytes));
        assert_eq!(contents(&world, path)?, numbers);
        file.set_size(0)?;
        file.with_layout(&interior).iwrite_at(cells, 0)?.wait()?;
        file.close()?;
        assert_eq!(contents(&world, path)?, numbers);

        let Some(fewer) = world.split((world.rank() > 0).then_some(0), 0)? else { return Ok(()) };
        let file = File::open(&fewer, path)?;
        let (expected, interior) = view_columns(&fewer, &file)?;
        let (access, count) = (file.exact().with_layout(&interior), ROWS * COLUMNS / fewer.size());
        let mut cells = vec![GHOST; expected.len()];
        assert_eq!(access.read_all(&mut cells)?, count);
        assert_eq!(cells, expected);
        assert_eq!(file.position(), count as u64);
        assert_eq!(access.iread_at(vec![GHOST; cells.len()], 0)?.wait()?, (expected, count));
        file.close()
    })
    .passes_everywhere(3);
}

#[test]
fn an_exact_read_of_a_cut_off_file_fails_on_every_rank() {
    file_program(|world, path| {
        fill(&world, path, &[7; 22])?;
        let (file, mut buffer) = (File::open(&world, path)?, [0u8; 8]);
        let name = path.to_str().unwrap();
        let phrases = [name, "ends after 22 bytes", "rank 2 got only 6 of the 8 bytes"];
        let assert_cut_off = |result: Result<usize>| {
            assert_eq!(result.as_ref().unwrap_err().world_rank(), Some(2));
            assert_error(result, Io(UnexpectedEof), &phrases);
        };
        assert_cut_off(file.exact().read_ordered(&mut buffer));
        // Blocks of 2 bytes are pooled, and blocks of 8 are not.
        for block in [2, 8] {
            deal(&file, 0, block)?;
            assert_eq!(file.read_at_all(&mut buffer, 0)?, [8, 8, 6][world.rank()]);
            assert_cut_off(file.exact().read_all(&mut buffer));
            let started = file.exact().iread_at_all(vec![0u8; 8], 0)?;
            assert_cut_off(started.wait().map(|(_, count)| count));
            assert_eq!(file.exact().read_at_all(&mut buffer[..6], 0)?, 6);
            match file.exact().read_at(&mut buffer, 0) {
                alone if world.rank() == 2 => assert_error(alone, Io(UnexpectedEof), &phrases),
                alone => assert_eq!(alone?, 8),
            }
        }
        file.close()
    })
    .passes_everywhere(3);
}

#[test]
fn a_short_read_through_a_layout_stores_whole_items_only() {
    file_program(|world, path| {
        fill(&world, path, &[1; 10])?;
        let (file, mut values) = (File::open(&world, path)?, [0u32; 5]);
        let every_other = Layout::strided(3, 1, 2, &Layout::of::<u32>())?;
        assert_eq!(file.with_layout(&every_other).read_all(&mut values)?, 2);
        assert_eq!(values, [0x0101_0101, 0, 0x0101_0101, 0, 0]);
        file.close()
    })
    .passes_everywhere(1);
}

#[test]
fn a_layout_or_a_view_that_does_not_fit_one_ranks_buffer_fails_on_every_rank() {
    file_program(|world, path| {
        let (file, is_wrong) = (File::create(&world, path)?, world.rank() == 1);
        let (float, double) = (Layout::of::<f32>(), Layout::of::<f64>());
        let item = if is_wrong { &float } else { &double };
        let written = file.with_layout(item).write_all(&[1.5f64]);
        assert_error(written, TypeMismatch, &["rank 1", "made of f32", "holds f64"]);
        let beyond = Layout::contiguous(1 + world.rank(), &double)?;
        let written = file.with_layout(&beyond).write_ordered(&[1.5f64]);
        assert_error(written, InvalidCount, &["rank 1", "the buffer has 8 bytes"]);
        let viewed = file.set_view::<f64>(0, &Layout::contiguous(2, item)?);
        assert_error(viewed, TypeMismatch, &["rank 1", "view of f64", "layout of f32"]);

        file.set_view::<f64>(0, &double)?;
        let written = if is_wrong { file.write_all(&[1u64]) } else { file.write_all(&[1f64]) };
        assert_error(written, TypeMismatch, &["rank 1", "view is of f64", "holds u64"]);
        file.set_view::<u8>(0, &float)?;
        assert_error(file.read(&mut [0i32]), TypeMismatch, &["view is of f32", "holds i32"]);
        assert_eq!(contents(&world, path)?, []);

        file.write_at_all(&[0u8; 4], 0)?;
        file.write_at_all(&[[0u32; 2]], 0)?;
        file.write_all::<i32>(&[])?;
        assert_eq!(file.size()?, 8);
        file.close()
    })
    .passes_everywhere(2);
}
