//! `--survive`: every so many steps each rank saves its tile, and gives a copy to another rank. After a death, the
//! survivors cut the plate anew, and go on from the tiles that they have saved.

use std::str::FromStr;

use anyhow::{Context, Result};
use rankwire::{Comm, ErrorKind, Grid, op};
use rustix::process::{Signal, getpid, kill_process};

use crate::plate::{Plate, Tile, part_at};
use crate::{Args, make_grid, write_picture};

const STEPS_BETWEEN_SAVES: u64 = 100;

/// A world rank, and the step at which it dies.
#[derive(Clone, PartialEq)]
pub struct Kill(usize, u64);

impl FromStr for Kill {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (rank, step) = text.split_once('@').context("it has no `@`")?;
        Ok(Self(rank.parse()?, step.parse()?))
    }
}

/// The last state that all ranks agree to have saved.
#[derive(Default)]
struct Saved {
    step: u64,
    /// This rank's own, and the copy that it keeps for another.
    tiles: Vec<Tile>,
}

pub fn run(world: &Comm, args: &Args) -> Result<()> {
    let (mut comm, mut saved) = (world.clone(), Saved::default());
    loop {
        match attempt(&comm, world.rank(), &mut saved, args) {
            Ok(Some(())) => return Ok(()),
            Ok(None) => comm = comm.shrink()?,
            // To exit would only be one more death, after which the others would fail in the same way.
            Err(error) => {
                eprintln!("error: {error:#}");
                world.abort(1)
            }
        }
    }
}

/// Gives the result of `work` if that succeeded on every rank that is left, and else `None` on all of them.
fn together<T>(comm: &Comm, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    let result = match work() {
        Ok(result) => Some(result),
        Err(error) => match error.downcast_ref().map(rankwire::Error::kind) {
            // Other ranks may be waiting for this one.
            Some(ErrorKind::RankLost | ErrorKind::Revoked) => comm.revoke().map(|()| None)?,
            _ => return Err(error),
        },
    };
    Ok(if comm.agree(result.is_some())? { result } else { None })
}

/// Goes on from what is saved, on the ranks of `comm`. `None` if a death has stopped that.
fn attempt(comm: &Comm, world_rank: usize, saved: &mut Saved, args: &Args) -> Result<Option<()>> {
    let Some(grid) = together(comm, || make_grid(comm, args))? else { return Ok(None) };
    let Some((mut plate, mut step)) = together(&grid, || restore(&grid, saved, args))? else {
        return Ok(None);
    };
    if grid.rank() == 0 {
        println!("going on from step {step} on {} ranks", grid.size());
    }
    // The first save comes at once, since a death has left some tile with no copy.
    let mut next_save = step;
    loop {
        let compute_and_save = || {
            for step in step..next_save {
                if args.kill.contains(&Kill(world_rank, step)) {
                    kill_process(getpid(), Signal::KILL)?;
                }
                plate.step()?;
            }
            exchange_copies(&grid, &plate.tile)
        };
        let Some(tiles) = together(&grid, compute_and_save)? else { return Ok(None) };
        step = next_save;
        *saved = Saved { step, tiles };
        if step == args.steps {
            break;
        }
        next_save = args.steps.min(step + STEPS_BETWEEN_SAVES);
    }
    together(&grid, || {
        write_picture(&grid, &plate, args)?;
        // This fails if rank 0 dies while it writes.
        Ok(grid.barrier()?)
    })
}

/// The copy goes half way round the ranks, which is usually to another node.
fn exchange_copies(grid: &Grid, tile: &Tile) -> Result<Vec<Tile>> {
    let (rank, size) = (grid.rank(), grid.size());
    let send = grid.isend_object(tile, (rank + size / 2) % size, 1)?;
    let (copy, _) = grid.recv_object((rank + size - size / 2) % size, 1)?;
    send.wait()?;
    Ok(vec![tile.clone(), copy])
}

/// Gives this rank's part of the saved plate, and its step. If a tile has died with its copy, all begin again.
fn restore(grid: &Grid, saved: &Saved, args: &Args) -> Result<(Plate, u64)> {
    let size = usize::from(args.size);
    let mut outgoing = Vec::new();
    for rank in 0..grid.size() {
        let part = part_at(&grid.coords_of(rank)?, grid.dims(), size);
        let overlaps = |tile: &&Tile| {
            part.iter().zip(&tile.part).all(|(new, old)| new.start < old.end && old.start < new.end)
        };
        outgoing.push(Vec::from_iter(saved.tiles.iter().filter(overlaps).cloned()));
    }
    let mut tiles = grid.alltoall_object(&outgoing)?.concat();
    tiles.sort_by_key(|tile| (tile.part[0].start, tile.part[1].start));
    tiles.dedup_by_key(|tile| tile.part.clone());

    let mut plate = Plate::cold(grid, size)?;
    let restored_cells: usize = tiles.iter().map(|tile| plate.tile.copy_from(tile)).sum();
    Ok(if grid.allreduce_value(restored_cells, op::Sum)? == size * size {
        (plate, saved.step)
    } else {
        (Plate::cold(grid, size)?, 0)
    })
}
