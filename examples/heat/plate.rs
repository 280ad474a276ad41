//! One rank's tile of the plate, and the step that takes it forward in time.

use std::ops::Range;

use rankwire::{Grid, Halo, Result, Stencil};
use serde::{Deserialize, Serialize};

/// Discs held at temperature 1, as centre and radius in fractions of the plate. Its rim is held at 0.
const HEATERS: [([f64; 2], f64); 3] =
    [([0.35, 0.33], 0.11), ([0.66, 0.62], 0.08), ([0.27, 0.72], 0.04)];

#[derive(Clone, Serialize, Deserialize)]
pub struct Tile {
    /// The plate's rows and columns that the tile covers.
    pub part: [Range<usize>; 2],
    /// Row by row, with the border: the tile's own cells count from 1.
    pub cells: Vec<f64>,
}

impl Tile {
    fn len(&self, axis: usize) -> usize {
        self.part[axis].len()
    }

    fn index(&self, row: usize, column: usize) -> usize {
        row * (self.len(1) + 2) + column
    }

    /// The index of each of the tile's own cells, with its row and column on the plate.
    pub fn places(&self) -> impl Iterator<Item = (usize, [usize; 2])> {
        (1..).zip(self.part[0].clone()).flat_map(move |(row, y)| {
            let columns = (1..).zip(self.part[1].clone());
            columns.map(move |(column, x)| (self.index(row, column), [y, x]))
        })
    }

    /// Takes the temperatures of the cells that `other` covers too, and says how many those are.
    pub fn copy_from(&mut self, other: &Tile) -> usize {
        let mut copied = 0;
        for (index, [y, x]) in other.places() {
            if self.part[0].contains(&y) && self.part[1].contains(&x) {
                let own = self.index(y - self.part[0].start + 1, x - self.part[1].start + 1);
                self.cells[own] = other.cells[index];
                copied += 1;
            }
        }
        copied
    }

    /// Gives these cells the temperatures that they have one step after `now`.
    fn advance(&mut self, now: &Tile, rows: Range<usize>, columns: Range<usize>) {
        let (cells, width) = (&now.cells, now.len(1) + 2);
        for row in rows {
            for at in now.index(row, columns.start)..now.index(row, columns.end) {
                let around = cells[at] + cells[at - 1] + cells[at + 1] + cells[at - width];
                self.cells[at] = 0.2 * (around + cells[at + width]);
            }
        }
    }
}

/// The plate, as one rank of a grid sees it.
pub struct Plate {
    pub tile: Tile,
    later: Tile,
    halo: Halo<f64>,
    /// The indices of the tile's cells that lie in heaters.
    heated: Vec<usize>,
}

/// The rows and columns that the rank at `coords` owns, of a plate with `size` cells a side.
pub fn part_at(coords: &[usize], dims: &[usize], size: usize) -> [Range<usize>; 2] {
    [0, 1].map(|axis| size * coords[axis] / dims[axis]..size * (coords[axis] + 1) / dims[axis])
}

impl Plate {
    pub fn cold(grid: &Grid, size: usize) -> Result<Self> {
        let part = part_at(grid.coords(), grid.dims(), size);
        let shape = [part[0].len() + 2, part[1].len() + 2];
        let halo = grid.halo(&shape, &[1, 1], Stencil::Star)?;
        let tile = Tile { cells: vec![0.0; shape[0] * shape[1]], part };
        let heated = tile.places().filter(|(_, place)| is_heated(*place, size));
        let heated = heated.map(|(index, _)| index).collect();
        Ok(Self { later: tile.clone(), tile, halo, heated })
    }

    pub fn step(&mut self) -> Result<()> {
        let (now, later) = (&mut self.tile, &mut self.later);
        let (rows, columns) = (now.len(0), now.len(1));
        let exchange = self.halo.start(&now.cells)?;
        later.advance(now, 2..rows, 2..columns);
        exchange.finish(&mut now.cells)?;
        for (row, column) in [(1, 1), (rows, columns)] {
            later.advance(now, row..row + 1, 1..columns + 1);
            later.advance(now, 2..rows, column..column + 1);
        }
        std::mem::swap(&mut self.tile, &mut self.later);
        self.heated.iter().for_each(|&index| self.tile.cells[index] = 1.0);
        Ok(())
    }
}

fn is_heated(place: [usize; 2], size: usize) -> bool {
    let [y, x] = place.map(|cell| (cell as f64 + 0.5) / size as f64);
    HEATERS.iter().any(|&(centre, radius)| (y - centre[0]).hypot(x - centre[1]) <= radius)
}
