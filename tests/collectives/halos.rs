//! Halo exchanges, against the global array that the ranks' interiors tile.

use std::time::Duration;

use rankwire::{Comm, ErrorKind, Grid, Result, Stencil};

use crate::support::allocator::ALLOCATIONS;
use crate::support::{Run, assert_lost, die, program};
use crate::{assert_error, threads};

/// What a cell holds until an exchange writes it.
const UNTOUCHED: u64 = u64::MAX;

#[derive(Debug)]
struct Domain {
    /// The length of each tile along each axis.
    lengths: Vec<Vec<usize>>,
    periodic: Vec<bool>,
    widths: Vec<usize>,
    stencil: Stencil,
}

impl Domain {
    /// Has empty tiles, and borders that are wider than a tile or than the whole array.
    fn random(seed: u64, ranks: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut dims = vec![0; random.usize(1..=3)];
        rankwire::dims_create(ranks, &mut dims).unwrap();
        random.shuffle(&mut dims);
        Self {
            lengths: dims
                .iter()
                .map(|&dim| (0..dim).map(|_| random.usize(0..5)).collect())
                .collect(),
            periodic: dims.iter().map(|_| random.bool()).collect(),
            widths: dims.iter().map(|_| random.usize(0..5)).collect(),
            stencil: if random.bool() { Stencil::Box } else { Stencil::Star },
        }
    }

    fn shape(&self, grid: &Grid) -> Vec<usize> {
        let axes = self.lengths.iter().zip(grid.coords()).zip(&self.widths);
        axes.map(|((lengths, &coord), width)| lengths[coord] + 2 * width).collect()
    }

    /// This rank's array in a round, with the cells that lie in at most `borders` borders filled.
    fn array(&self, grid: &Grid, round: u64, borders: usize) -> Vec<u64> {
        let shape = self.shape(grid);
        let cell = |mut index: usize| {
            let (mut value, mut borders_met) = (round, 0);
            for axis in (0..shape.len()).rev() {
                let (lengths, coord) = (&self.lengths[axis], grid.coords()[axis]);
                let inside = (index % shape[axis]) as i64 - self.widths[axis] as i64;
                index /= shape[axis];
                borders_met += usize::from(!(0..lengths[coord] as i64).contains(&inside));
                let total = lengths.iter().sum::<usize>() as i64;
                let global = lengths[..coord].iter().sum::<usize>() as i64 + inside;
                let exists = (0..total).contains(&global) || self.periodic[axis];
                value = value * 1000 + global.checked_rem_euclid(total).filter(|_| exists)? as u64;
            }
            (borders_met <= borders).then_some(value)
        };
        (0..shape.iter().product()).map(|index| cell(index).unwrap_or(UNTOUCHED)).collect()
    }

    fn check(&self, world: &Comm) -> Result<()> {
        let grid =
            world.grid(&Vec::from_iter(self.lengths.iter().map(Vec::len)), &self.periodic)?;
        let mut halo = grid.halo(&self.shape(&grid), &self.widths, self.stencil)?;
        let borders = if self.stencil == Stencil::Box { usize::MAX } else { 1 };
        for round in 1..3 {
            let mut cells = self.array(&grid, round, 0);
            halo.start(&cells)?.finish(&mut cells)?;
            assert!(cells == self.array(&grid, round, borders), "{self:?}");
        }
        Ok(())
    }
}

#[test]
fn borders_mirror_the_global_array_for_any_tiling_and_width() {
    for ranks in [1, 2, 5, 6, 8] {
        threads(ranks, move |world| {
            (0..60).try_for_each(|seed| Domain::random(seed, ranks).check(&world))
        });
    }
}

#[test]
fn faces_above_the_eager_limit_arrive_in_every_placement() {
    let ranks = program(|world| {
        let (lengths, periodic) =
            (vec![vec![2, 3], vec![3, 2], vec![4000]], vec![true, false, true]);
        Domain { lengths, periodic, widths: vec![2, 1, 1], stencil: Stencil::Box }.check(&world)
    });
    ranks.passes_everywhere(4);
}

fn ring(world: &Comm) -> Result<Grid> {
    world.grid(&[world.size()], &[true])
}

#[test]
fn an_exchange_sends_the_cells_as_they_were_at_its_start_and_meets_no_other_message() {
    threads(2, |world| {
        let (grid, me, other) = (ring(&world)?, world.rank(), 1 - world.rank());
        let mut first = grid.halo(&[3], &[1], Stencil::Star)?;
        let mut second = grid.halo(&[3], &[1], Stencil::Star)?;
        let anything = grid.irecv(vec![0usize; 2], rankwire::ANY_SOURCE, rankwire::ANY_TAG)?;
        let (mut ones, mut tens) = ([0, me + 1, 0], [0, 10 * (me + 1), 0]);
        // One that is dropped leaves nothing behind, and ranks may start two halos in different orders.
        drop(first.start(&[7, 7, 7])?);
        let (of_ones, of_tens) = if me == 0 {
            (first.start(&ones)?, second.start(&tens)?)
        } else {
            let of_tens = second.start(&tens)?;
            (first.start(&ones)?, of_tens)
        };
        ones[1] = 99;
        of_tens.finish(&mut tens)?;
        of_ones.finish(&mut ones)?;
        assert_eq!((ones, tens[0]), ([other + 1, 99, other + 1], 10 * (other + 1)));
        grid.send(&[5usize, 6], other, 3)?;
        assert_eq!(anything.wait()?.0, [5, 6]);
        Ok(())
    });
}

#[test]
fn a_halo_that_only_one_rank_asked_for_does_not_spoil_the_next() {
    threads(2, |world| {
        let (grid, me) = (ring(&world)?, world.rank());
        let mismatched = match me {
            0 => grid.halo::<usize>(&[3], &[1], Stencil::Star).map(drop),
            _ => grid.allreduce(&mut [0], rankwire::op::Sum),
        };
        assert_error(mismatched, ErrorKind::CollectiveMismatch, &[]);
        let mut cells = [9, me, 9];
        grid.halo(&[3], &[1], Stencil::Star)?.start(&cells)?.finish(&mut cells)?;
        assert_eq!(cells, [1 - me, me, 1 - me]);
        Ok(())
    });
}

#[test]
fn a_halo_that_is_dropped_in_an_exchange_lets_its_peers_finish() {
    // A face this long is sent only once it is matched.
    const FACE: usize = 100_000;
    threads(2, |world| {
        let grid = world.grid(&[2, 1], &[false, false])?;
        let mut halo = grid.halo(&[3, FACE], &[1, 0], Stencil::Star)?;
        let mut cells = vec![world.rank(); 3 * FACE];
        if world.rank() == 0 {
            drop(halo.start(&cells)?);
            drop(halo);
            world.barrier()?;
        } else {
            world.barrier()?;
            halo.start(&cells)?.finish(&mut cells)?;
            assert!(cells[..FACE].iter().all(|&cell| cell == 0));
        }
        world.barrier()
    });
}

#[test]
fn exchanges_allocate_nothing_once_warm() {
    const ROUNDS: usize = 1000;
    let allocations = threads(2, |world| {
        let grid = world.grid(&[2, 1], &[true, true])?;
        let (mut halo, mut cells) = (grid.halo(&[6, 6], &[1, 1], Stencil::Box)?, [0.5; 36]);
        let before = ALLOCATIONS.get();
        // A wait that lasts is recorded for the deadlock report, which must not allocate either.
        let be_late = || std::thread::sleep(Duration::from_micros(100 * world.rank() as u64));
        for _ in 0..ROUNDS {
            be_late();
            halo.start(&cells)?.finish(&mut cells)?;
            be_late();
            grid.barrier()?;
        }
        Ok(ALLOCATIONS.get() - before)
    });
    assert!(allocations.iter().all(|&count| count < ROUNDS / 20), "{allocations:?}");
}

#[test]
fn bad_arguments_are_named_and_leave_the_grid_usable() {
    use ErrorKind::*;
    threads(4, |world| {
        let (grid, is_odd_one) = (world.grid(&[2, 2], &[true, true])?, world.rank() == 3);
        let halo =
            |shape: &[usize], widths: &[usize]| grid.halo::<f64>(shape, widths, Stencil::Star);
        assert_error(halo(&[4], &[1, 1]), InvalidArgument, &["[4]", "2 dimensions"]);
        assert_error(halo(&[4, 3], &[1, 2]), InvalidArgument, &["axis 1", "width 2"]);
        assert_error(halo(&[1 << 40, 1 << 40], &[1, 1]), InvalidArgument, &["no array"]);
        assert_error(halo(&[(1 << 30) + 1, 3], &[1 << 29, 1]), LimitExceeded, &["boxes"]);
        assert_error(halo(&[3, 1 << 55], &[1, 1]), LimitExceeded, &["out of memory"]);

        let extra = usize::from(is_odd_one);
        assert_error(
            halo(&[4, 4 + extra], &[1, 1]),
            CollectiveMismatch,
            &["ranks 1 and 3", "axis 1", "[4, 5]"],
        );
        assert_error(
            halo(&[4, 4], &[1, 1 + extra]),
            CollectiveMismatch,
            &["rank 3 has the widths [1, 2]"],
        );
        let stencil = if is_odd_one { Stencil::Box } else { Stencil::Star };
        assert_error(
            grid.halo::<u8>(&[4, 4], &[1, 1], stencil),
            CollectiveMismatch,
            &["rank 3 has a box"],
        );
        let typed = match is_odd_one {
            true => grid.halo::<u64>(&[4, 4], &[1, 1], Stencil::Star).map(drop),
            false => halo(&[4, 4], &[1, 1]).map(drop),
        };
        assert_error(typed, TypeMismatch, &["cells of f64", "rank 3 has cells of u64"]);

        let (mut halo, mut cells) = (halo(&[3, 3], &[1, 1])?, [world.rank() as f64; 9]);
        assert_error(halo.start(&cells[1..]), InvalidCount, &["8 cells", "[3, 3]"]);
        assert_error(halo.start(&cells)?.finish(&mut cells[1..]), InvalidCount, &["8 cells"]);
        halo.start(&cells)?.finish(&mut cells)?;
        assert_eq!(cells[3], (world.rank() ^ 1) as f64);
        Ok(())
    });
}

#[test]
fn a_dead_neighbour_fails_an_exchange_and_a_revocation_reaches_the_other_ranks() {
    let ranks = program(|world| {
        let grid = world.grid(&[4], &[false])?;
        let (mut halo, mut cells) = (grid.halo(&[3], &[1], Stencil::Star)?, [1u8; 3]);
        world.agree(true)?;
        if world.rank() == 0 {
            die();
        }
        let failure = loop {
            match halo.start(&cells).and_then(|exchange| exchange.finish(&mut cells)) {
                Ok(()) => {}
                failure => break failure,
            }
        };
        if world.rank() == 1 {
            assert_lost(failure, 0);
            assert_lost(halo.start(&cells), 0);
            grid.revoke()?;
        } else {
            assert_error(failure, ErrorKind::Revoked, &[]);
        }
        world.agree(true).map(drop)
    });
    for nodes in [1, 2] {
        let finished = ranks.run(&format!("-n 4 --local-nodes {nodes} --keep-going")).succeeds();
        assert!(finished.stderr.ends_with("the job lost rank 0\n"), "{finished:?}");
    }
}
