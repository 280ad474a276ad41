//! Heat spreading through a square plate: a five-point stencil on a Cartesian grid of ranks.
//!
//!     rankwire run -n 4 --example heat -- -o heat.png
//!
//! Each rank owns a tile, with a border of cells that mirror its neighbours' edges. While the edges travel, it
//! computes the cells that do not need them. Every cell sees the same arithmetic however the plate is cut, so the
//! picture is the same on any number of ranks.

use std::fs::File;
use std::io::BufWriter;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use rankwire::{Grid, PROC_NULL};
use serde::{Deserialize, Serialize};

/// Discs held at temperature 1, as centre and radius in fractions of the plate. Its rim is held at 0.
const HEATERS: [([f64; 2], f64); 3] =
    [([0.35, 0.33], 0.11), ([0.66, 0.62], 0.08), ([0.27, 0.72], 0.04)];
/// From cold to hot.
const COLOURS: [[f64; 3]; 5] = [
    [8.0, 6.0, 30.0],
    [90.0, 20.0, 110.0],
    [190.0, 55.0, 80.0],
    [248.0, 145.0, 15.0],
    [252.0, 250.0, 180.0],
];

/// Simulates a plate with three heaters, and draws its temperature.
#[derive(Parser)]
struct Args {
    /// The plate's side, in cells
    #[arg(long, default_value_t = 384, value_parser = clap::value_parser!(u16).range(1..))]
    size: u16,
    /// The number of time steps
    #[arg(long, default_value_t = 3000)]
    steps: u64,
    /// The PNG file to write
    #[arg(short, long, default_value = "heat.png")]
    output: PathBuf,
}

#[derive(Clone, Serialize, Deserialize)]
struct Tile {
    /// The plate's rows and columns that the tile covers.
    part: [Range<usize>; 2],
    /// Row by row, with the border: the tile's own cells count from 1.
    cells: Vec<f64>,
}

impl Tile {
    fn len(&self, axis: usize) -> usize {
        self.part[axis].len()
    }

    fn index(&self, row: usize, column: usize) -> usize {
        row * (self.len(1) + 2) + column
    }

    /// The index of each of the tile's own cells, with its row and column on the plate.
    fn places(&self) -> impl Iterator<Item = (usize, [usize; 2])> {
        (1..).zip(self.part[0].clone()).flat_map(move |(row, y)| {
            let columns = (1..).zip(self.part[1].clone());
            columns.map(move |(column, x)| (self.index(row, column), [y, x]))
        })
    }

    /// The indices of row `at` (on axis 0) or of column `at` (on axis 1).
    fn line(&self, axis: usize, at: usize) -> impl Iterator<Item = usize> + use<> {
        let (first, stride) =
            if axis == 0 { (self.index(at, 1), 1) } else { (self.index(1, at), self.len(1) + 2) };
        (first..).step_by(stride).take(self.len(1 - axis))
    }

    /// The temperature of a cell one step later.
    fn next(&self, at: usize) -> f64 {
        let (cells, width) = (&self.cells, self.len(1) + 2);
        0.2 * (cells[at] + cells[at - 1] + cells[at + 1] + cells[at - width] + cells[at + width])
    }
}

/// One side of a tile: the rank beyond it, the tile's outermost line there, and the line of border beside that.
struct Side {
    axis: usize,
    neighbour: usize,
    edge: usize,
    border: usize,
}

fn main() {
    if let Err(error) = run() {
        eprintln!("error: {error:#}");
        std::process::exit(1);
    }
}

fn run() -> Result<()> {
    let args = Args::parse();
    let world = rankwire::init()?;
    let (size, mut dims) = (usize::from(args.size), [0; 2]);
    rankwire::dims_create(world.size(), &mut dims)?;
    let ranks = format!("{} by {} ranks", dims[0], dims[1]);
    ensure!(dims[0].max(dims[1]) <= size, "--size {size} is too small for {ranks}");
    let grid = world.grid(&dims, &[false; 2])?;

    let part = [0, 1].map(|axis| {
        size * grid.coords()[axis] / dims[axis]..size * (grid.coords()[axis] + 1) / dims[axis]
    });
    let mut tile = Tile { cells: vec![0.0; (part[0].len() + 2) * (part[1].len() + 2)], part };
    let heated: Vec<_> = tile.places().filter(|(_, place)| is_heated(*place, size)).collect();
    let mut sides = Vec::new();
    for axis in 0..2 {
        let (before, after) = grid.shift(axis, 1)?;
        let last = tile.len(axis);
        sides.push(Side { axis, neighbour: before, edge: 1, border: 0 });
        sides.push(Side { axis, neighbour: after, edge: last, border: last + 1 });
    }

    let mut later = tile.clone();
    for _ in 0..args.steps {
        step(&grid, &sides, &mut tile, &mut later)?;
        std::mem::swap(&mut tile, &mut later);
        heated.iter().for_each(|&(index, _)| tile.cells[index] = 1.0);
    }

    if let Some(tiles) = grid.gather_object(&tile, 0)? {
        let output = args.output.display();
        draw(&tiles, size, &args.output).with_context(|| format!("cannot write {output}"))?;
        println!("wrote {output} after {} steps on {ranks}", args.steps);
    }
    Ok(())
}

fn is_heated(place: [usize; 2], size: usize) -> bool {
    let [y, x] = place.map(|cell| (cell as f64 + 0.5) / size as f64);
    HEATERS.iter().any(|&(centre, radius)| (y - centre[0]).hypot(x - centre[1]) <= radius)
}

fn step(grid: &Grid, sides: &[Side], now: &mut Tile, later: &mut Tile) -> Result<()> {
    let mut exchanges = Vec::new();
    for side in sides.iter().filter(|side| side.neighbour != PROC_NULL) {
        let edge: Vec<f64> = now.line(side.axis, side.edge).map(|index| now.cells[index]).collect();
        let receive = grid.irecv(vec![0.0; edge.len()], side.neighbour, 0)?;
        exchanges.push((side, receive, grid.isend(edge, side.neighbour, 0)?));
    }

    for row in 2..now.len(0) {
        for index in now.index(row, 2)..now.index(row, now.len(1)) {
            later.cells[index] = now.next(index);
        }
    }

    for (side, receive, send) in exchanges {
        for (index, value) in now.line(side.axis, side.border).zip(receive.wait()?.0) {
            now.cells[index] = value;
        }
        send.wait()?;
    }
    for index in sides.iter().flat_map(|side| now.line(side.axis, side.edge)) {
        later.cells[index] = now.next(index);
    }
    Ok(())
}

fn draw(tiles: &[Tile], size: usize, path: &Path) -> Result<()> {
    let mut pixels = vec![[0; 3]; size * size];
    for tile in tiles {
        tile.places().for_each(|(index, [y, x])| pixels[y * size + x] = colour(tile.cells[index]));
    }
    let mut encoder =
        png::Encoder::new(BufWriter::new(File::create(path)?), size as u32, size as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.as_flattened())?;
    Ok(writer.finish()?)
}

fn colour(temperature: f64) -> [u8; 3] {
    let scaled = temperature * (COLOURS.len() - 1) as f64;
    let below = (scaled as usize).min(COLOURS.len() - 2);
    let (cold, hot, weight) = (COLOURS[below], COLOURS[below + 1], scaled - below as f64);
    [0, 1, 2].map(|channel| (cold[channel] + (hot[channel] - cold[channel]) * weight) as u8)
}
