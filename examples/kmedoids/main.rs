//! Parallel k-medoids clustering by the CAPEK method (Gamblin and others, ICS 2010).
//!
//!     rankwire run -n 4 --example kmedoids -- --k 3 examples/data/iris.csv
//!
//! The rows are spread over the ranks. Each trial draws a small sample, which a multi-gather brings to that trial's
//! worker. The workers cluster their samples, and then all ranks score every trial's medoids on their own rows.

mod pam;
mod table;

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use rankwire::{Comm, op};

use table::Row;

const TRIALS: usize = 5;

/// Prints the K rows of a CSV file that stand best for all of them, and the total distance of all rows from these.
#[derive(Parser)]
struct Args {
    /// The number of clusters
    #[arg(long)]
    k: NonZeroUsize,
    /// Decides the samples; one seed gives one answer on any number of ranks
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Rows of numbers, with or without a heading
    file: PathBuf,
}

fn main() {
    if let Err(error) = run() {
        eprintln!("error: {error:#}");
        std::process::exit(1);
    }
}

fn run() -> Result<()> {
    let world = rankwire::init()?;
    let (mut settings, mut shares) = (None, None);
    if world.rank() == 0 {
        let Args { k, seed, file } = Args::parse();
        let rows = table::read(&file).with_context(|| format!("cannot use {}", file.display()))?;
        let (k, row_count) = (k.get(), rows.len());
        ensure!(k <= row_count, "--k is {k}, but {} has only {row_count} rows", file.display());
        settings = Some((k, seed, row_count));
        let mut dealt = vec![Vec::new(); world.size()];
        rows.into_iter().for_each(|row| dealt[row.index % world.size()].push(row));
        shares = Some(dealt);
    }
    let (k, seed, row_count) = world.bcast_object(settings.as_ref(), 0)?;
    let mine: Vec<Row> = world.scatter_object(shares.as_deref(), 0)?;
    drop(shares);

    let mut best: Option<(f64, Vec<Row>)> = None;
    for medoids in run_trials(&world, &mine, row_count, k, seed)? {
        let total = total_distance(&world, &mine, &medoids)?;
        if best.as_ref().is_none_or(|(least, _)| total < *least) {
            best = Some((total, medoids));
        }
    }
    if let (0, Some((total, medoids))) = (world.rank(), best) {
        let numbers: Vec<String> = medoids.iter().map(|row| (row.index + 1).to_string()).collect();
        println!("medoids {}\ntotal {total:.3}", numbers.join(" "));
    }
    Ok(())
}

/// Every trial's medoids, on every rank. Row `i` lies on rank `i % size`, and trial `t` runs on rank `t % size`.
fn run_trials(
    world: &Comm,
    mine: &[Row],
    row_count: usize,
    k: usize,
    seed: u64,
) -> Result<Vec<Vec<Row>>> {
    let (rank, size) = (world.rank(), world.size());
    // All ranks draw the same samples, so they know the sources without asking.
    let mut random = fastrand::Rng::with_seed(seed);
    let mut gathers = world.multi_gather::<Row>();
    for trial in 0..TRIALS {
        let mut sample = BTreeSet::new();
        while sample.len() < row_count.min(40 + 2 * k) {
            sample.insert(random.usize(..row_count));
        }
        let sources = Vec::from_iter(BTreeSet::from_iter(sample.iter().map(|index| index % size)));
        sample.retain(|index| index % size == rank);
        let drawn: Vec<Row> = sample.iter().map(|index| mine[index / size].clone()).collect();
        gathers.start(&drawn, &sources, trial % size)?;
    }

    let mut found = Vec::new();
    for mut sample in gathers.finish()? {
        sample.sort_unstable_by_key(|row| row.index);
        found.push(pam::medoids(&sample, k));
    }
    let by_worker = world.allgather_object(&found)?;
    Ok((0..TRIALS).map(|trial| by_worker[trial % size][trial / size].clone()).collect())
}

/// The sum is made in fixed point, because a floating-point sum would depend on how the rows are spread.
fn total_distance(world: &Comm, mine: &[Row], medoids: &[Row]) -> Result<f64> {
    let nearest =
        |row: &Row| medoids.iter().map(|medoid| row.distance(medoid)).fold(f64::INFINITY, f64::min);
    let distances: Vec<f64> = mine.iter().map(nearest).collect();
    let mut longest = [distances.iter().copied().fold(0.0, f64::max)];
    world.allreduce(&mut longest, op::Max)?;
    let tick = (longest[0] / 2f64.powi(64)).max(f64::MIN_POSITIVE);
    let mut ticks = [distances.iter().map(|distance| (distance / tick) as u128).sum::<u128>()];
    world.allreduce(&mut ticks, op::Sum)?;
    Ok(ticks[0] as f64 * tick)
}
