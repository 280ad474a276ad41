use std::io::Cursor;

use crate::support::Run;
use crate::{JOBS, run_example};

const SIZE: usize = 37;

#[test]
fn the_picture_is_the_same_on_any_number_of_ranks() {
    let pictures = JOBS.map(|job| {
        let file = tempfile::NamedTempFile::new().unwrap();
        let flags = ["--size", &SIZE.to_string(), "--steps", "100", "-o"];
        run_example("heat", job).args(flags).arg(file.path()).succeeds();
        std::fs::read(file).unwrap()
    });
    assert!(pictures.iter().all(|picture| *picture == pictures[0]));

    let mut pixels = vec![0; 3 * SIZE * SIZE];
    let mut reader = png::Decoder::new(Cursor::new(&pictures[0])).read_info().unwrap();
    reader.next_frame(&mut pixels).unwrap();
    let red = |row: usize, column: usize| pixels[3 * (row * SIZE + column)];
    let (heater, middle, corner) = (red(12, 12), red(SIZE / 2, SIZE / 2), red(SIZE - 1, 0));
    assert!(heater > middle && middle > corner + 50, "{heater} {middle} {corner}");
}

#[test]
fn a_plate_too_small_for_its_ranks_is_refused() {
    run_example("heat", (3, 1)).args(["--size", "2"]).fails_saying(&["--size 2"]);
}
