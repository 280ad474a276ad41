//! Conjugate gradients for Poisson's equation in the unit cube, with a seven-point stencil on a grid of ranks.
//!
//!     rankwire run -n 4 --example cg -- --checkpoint cg.state --steps 30
//!     rankwire run -n 3 --example cg -- --checkpoint cg.state
//!
//! Each rank's arrays have a border of one cell. While the borders travel, it computes the cells that do not need them.
//! The checkpoint holds whole arrays in their natural order, so any number of ranks can go on from it.

#![expect(clippy::reversed_empty_ranges, reason = "in `s!`, -1 counts from the end")]

use std::array::from_fn;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Parser;
use ndarray::{Array3, aview1, azip, s};
use rankwire::{File, Grid, Layout, PROC_NULL, Stencil, op};

/// Solves a Poisson problem whose solution is known, and prints the largest error.
#[derive(Parser)]
struct Args {
    /// The cube's side, in cells
    #[arg(long, default_value_t = 64, value_parser = clap::value_parser!(u16).range(1..=4096))]
    size: u16,
    /// Stop after this many more steps
    #[arg(long, default_value_t = 10_000)]
    steps: u64,
    /// Go on from this file if it exists, and save to it at the end
    #[arg(long)]
    checkpoint: Option<PathBuf>,
}

/// A box of cells.
type Cells = [Range<usize>; 3];

/// The solution so far, the residual and the search direction.
type State = [Array3<f64>; 3];

/// One rank's part of the cube.
struct Tile {
    grid: Grid,
    size: usize,
    start: [usize; 3],
    len: [usize; 3],
}

impl Tile {
    /// An array with `value(x, y, z)` in its interior, and zero in its border.
    fn sample(&self, value: impl Fn([f64; 3]) -> f64) -> Array3<f64> {
        Array3::from_shape_fn(self.len.map(|len| len + 2), |(i, j, k)| {
            let is_inside = (0..3).all(|axis| (1..=self.len[axis]).contains(&[i, j, k][axis]));
            let place = |axis| (self.start[axis] + [i, j, k][axis]) as f64 / (self.size + 1) as f64;
            if is_inside { value(from_fn(place)) } else { 0.0 }
        })
    }

    /// The cells that need no other rank's, and the faces that do.
    fn core_and_faces(&self) -> Result<(Cells, Vec<Cells>)> {
        let (mut core, mut faces) = (self.len.map(|len| 1..len + 1), Vec::new());
        for axis in 0..3 {
            let (lower, upper) = self.grid.shift(axis, 1)?;
            let first = if lower == PROC_NULL { None } else { core[axis].next() };
            let last = if upper == PROC_NULL { None } else { core[axis].next_back() };
            for at in first.into_iter().chain(last) {
                faces.push(from_fn(|it| if it == axis { at..at + 1 } else { core[it].clone() }));
            }
        }
        Ok((core, faces))
    }

    /// Shows this rank its part of each array in a checkpoint, behind the cube's size and the step.
    fn set_view(&self, file: &File) -> Result<()> {
        let part = Layout::subarray(&[self.size; 3], &self.len, &self.start, &Layout::of::<f64>())?;
        Ok(file.set_view::<f64>(16, &part)?)
    }

    /// Writes under another name first, so that a crash leaves the old checkpoint whole.
    fn save(&self, path: &Path, step: u64, state: &State) -> Result<()> {
        let (draft, is_root) = (path.with_added_extension("new"), self.grid.rank() == 0);
        let file = File::create(&self.grid, &draft)?;
        file.write_all(&[self.size as u64, step][..if is_root { 2 } else { 0 }])?;
        self.set_view(&file)?;
        for array in state {
            file.with_arrays().write_all(&array.slice(s![1..-1, 1..-1, 1..-1]))?;
        }
        file.sync()?;
        file.close()?;
        if is_root {
            std::fs::rename(draft, path)?;
        }
        Ok(())
    }

    fn restore(&self, path: &Path, state: &mut State) -> Result<u64> {
        let (file, mut header) = (File::open(&self.grid, path)?, [0u64; 2]);
        file.exact().read_all(&mut header)?;
        let [size, step] = header;
        ensure!(size == self.size as u64, "{} was saved with --size {size}", path.display());
        self.set_view(&file)?;
        for array in state {
            file.exact().read_all(&mut array.slice_mut(s![1..-1, 1..-1, 1..-1]))?;
        }
        file.close()?;
        Ok(step)
    }
}

/// Sets `q = A p` in the cells, and gives their share of `p · q`.
fn apply(p: &Array3<f64>, q: &mut Array3<f64>, [planes, rows, columns]: &Cells) -> f64 {
    let (plane, row, len) = (p.strides()[0] as usize, p.strides()[1] as usize, columns.len());
    let (p, q, mut share) = (p.as_slice().unwrap(), q.as_slice_mut().unwrap(), 0.0);
    for i in planes.clone() {
        for at in rows.clone().map(|j| i * plane + j * row + columns.start) {
            // Slices of one known length let the compiler vectorise the loop.
            let from = |first: usize| &p[first..first + len];
            let around = [plane, row, 1].map(|step| (from(at - step), from(at + step)));
            let ([(a, b), (c, d), (e, f)], own, out) = (around, from(at), &mut q[at..at + len]);
            for k in 0..len {
                out[k] = 6.0 * own[k] - (a[k] + b[k] + c[k] + d[k] + e[k] + f[k]);
            }
            share += aview1(own).dot(&aview1(out));
        }
    }
    share
}

/// Takes a step of `alpha` along `p`, and gives this rank's share of the new `r · r`.
fn advance(state: &mut State, q: &Array3<f64>, alpha: f64) -> f64 {
    // The borders of `q` and `r` stay zero, so whole planes may be updated. A piece of `r` stays in the cache.
    let (planes, piece) = (q.strides()[0] as usize..q.len() - q.strides()[0] as usize, 256);
    let [x, r, p] = state.each_mut().map(|it| &mut it.as_slice_mut().unwrap()[planes.clone()]);
    let inputs = p.chunks(piece).zip(q.as_slice().unwrap()[planes].chunks(piece));
    let pieces = x.chunks_mut(piece).zip(r.chunks_mut(piece)).zip(inputs);
    pieces.fold(0.0, |share, ((x, r), (p, q))| {
        azip!((x in x, r in &mut *r, p in p, q in q) (*x, *r) = (*x + alpha * p, *r - alpha * q));
        share + aview1(r).dot(&aview1(r))
    })
}

fn main() -> Result<()> {
    let (args, world) = (Args::parse(), rankwire::init()?);
    let (size, mut dims) = (usize::from(args.size), [0; 3]);
    rankwire::dims_create(world.size(), &mut dims)?;
    let grid = world.grid(&dims, &[false; 3])?;
    let cut = |axis: usize, after| size * (grid.coords()[axis] + after) / dims[axis];
    let (start, len) = (from_fn(|it| cut(it, 0)), from_fn(|it| cut(it, 1) - cut(it, 0)));
    let mut halo = grid.halo(&len.map(|len| len + 2), &[1; 3], Stencil::Star)?;
    let tile = Tile { grid, size, start, len };
    let (core, faces) = tile.core_and_faces()?;

    // The solution is a product of parabolas, for which the stencil is exact.
    let (parabola, spacing) = (|x: f64| x * (1.0 - x), 1.0 / (size + 1) as f64);
    let source = tile.sample(|place| {
        let [a, b, c] = place.map(parabola);
        2.0 * spacing * spacing * (b * c + a * c + a * b)
    });
    let norm_squared = |r: &Array3<f64>| world.allreduce_value((r * r).sum(), op::Sum);
    let (first_rr, mut q) = (norm_squared(&source)?, tile.sample(|_| 0.0));
    let (mut state, mut first_step) = ([q.clone(), source.clone(), source], 0);
    if let Some(path) = &args.checkpoint
        && world.allreduce_value(path.exists(), op::Or)?
    {
        first_step = tile.restore(path, &mut state)?;
    }

    let (mut rr, mut steps, began) = (norm_squared(&state[1])?, 0, Instant::now());
    while steps < args.steps && rr > 1e-20 * first_rr {
        let [_, _, p] = &mut state;
        let exchange = halo.start(p)?;
        let mut pq = apply(p, &mut q, &core);
        exchange.finish(p)?;
        pq += faces.iter().map(|face| apply(p, &mut q, face)).sum::<f64>();

        let alpha = rr / world.allreduce_value(pq, op::Sum)?;
        let next_rr = world.allreduce_value(advance(&mut state, &q, alpha), op::Sum)?;
        let ([_, r, p], beta, planes) = (&mut state, next_rr / rr, s![1..-1, .., ..]);
        azip!((p in p.slice_mut(planes), r in r.slice(planes)) *p = r + beta * *p);
        (rr, steps) = (next_rr, steps + 1);
    }
    let micros = began.elapsed().as_secs_f64() * 1e6 / steps.max(1) as f64;

    let errors = &state[0] - tile.sample(|place| place.map(parabola).iter().product());
    let error = errors.slice(s![1..-1, 1..-1, 1..-1]).fold(0.0, |most, it| it.abs().max(most));
    let (error, step) = (world.allreduce_value(error, op::Max)?, first_step + steps);
    if world.rank() == 0 {
        let residual = (rr / first_rr).sqrt();
        println!("step {step}: residual {residual:.3e}, error {error:.3e}, {micros:.1} us a step");
    }
    args.checkpoint.map_or(Ok(()), |path| tile.save(&path, step, &state))
}
