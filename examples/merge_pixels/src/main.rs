//! Merges the `pixels/pixels` datasets of HDF5 files, as neutron-scattering codes do with their workers' output.
//!
//! ```text
//! cargo build --release -p merge_pixels
//! rankwire run -n 4 target/release/merge_pixels -o all.h5 worker*.h5
//! ```

mod input;
mod modes;
mod order;
mod output;
#[cfg(test)]
mod tests;

use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use rankwire::Comm;
use serde::Serialize;
use serde::de::DeserializeOwned;

use input::{Inputs, Shape};
use order::Order;
use output::Output;

const DATASET: &str = "pixels/pixels";
const COLUMNS: usize = 9;
const ROW_BYTES: u64 = size_of::<Row>() as u64;

type Row = [f32; COLUMNS];

/// Merges the N x 9 f32 datasets `pixels/pixels` of HDF5 files: chunk 0 of every input in the order
/// given, then chunk 1 of every input, and so on.
#[derive(Parser)]
struct Args {
    /// Rows in a chunk
    #[arg(long, default_value_t = 32768, value_name = "ROWS", value_parser = clap::value_parser!(u64).range(1..))]
    chunk: u64,
    #[arg(long, value_enum, default_value_t = Mode::Collective)]
    mode: Mode,
    /// The file to write; it is replaced only once the merge has succeeded
    #[arg(short, long, value_name = "OUT.h5")]
    output: PathBuf,
    #[arg(required = true, value_name = "IN.h5")]
    inputs: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Mode {
    /// Workers read, and rank 0 writes
    Funnel,
    /// Every rank reads and writes
    Collective,
}

fn main() -> Result<ExitCode> {
    let world = rankwire::init()?;
    // Every rank meets the same error, so rank 0 speaks for all, and its exit code is the job's.
    let args = match Args::try_parse() {
        Ok(args) => args,
        Err(error) if world.rank() == 0 => error.exit(),
        Err(_) => return Ok(ExitCode::SUCCESS),
    };
    let began = Instant::now();
    let progress = if world.rank() == 0 { progress_bar()? } else { ProgressBar::hidden() };
    let outcome = merge(&world, &args, &progress);
    progress.finish_and_clear();
    match outcome {
        _ if world.rank() != 0 => {}
        Ok(rows) => {
            let (megabytes, seconds) =
                ((rows * ROW_BYTES) as f64 / 1e6, began.elapsed().as_secs_f64());
            let (files, rate) = (args.inputs.len(), megabytes / seconds);
            println!(
                "merged {rows} rows from {files} files: {megabytes:.1} MB in {seconds:.3} s, {rate:.0} MB/s"
            );
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            return Ok(ExitCode::FAILURE);
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Returns the number of rows written.
fn merge(world: &Comm, args: &Args, progress: &ProgressBar) -> Result<u64> {
    let mut inputs = Inputs::new(&args.inputs);
    let order = Order::new(&survey(world, &mut inputs, args.inputs.len())?, args.chunk)?;
    progress.set_length(order.rows() * ROW_BYTES);

    let mut output = None;
    let created = if world.rank() == 0 {
        Output::create(&args.output, &args.inputs, order.rows())
            .map(|made| Some(output.insert(made).place()))
    } else {
        Ok(None)
    };
    // An empty dataset has no place in the file.
    if let Some(Some(place)) = share(world, created)?.swap_remove(0) {
        let transfer = modes::Transfer { world, order: &order, place: &place, progress };
        match args.mode {
            Mode::Funnel => modes::funnel(transfer, &mut inputs)?,
            Mode::Collective => modes::collective(transfer, &mut inputs)?,
        }
    }
    share(world, output.map_or(Ok(()), Output::keep))?;
    Ok(order.rows())
}

/// Checks every input, each on one rank, before anything is written.
fn survey(world: &Comm, inputs: &mut Inputs, count: usize) -> Result<Vec<Shape>> {
    let edge = |rank: usize| rank * count / world.size();
    let mine: Result<Vec<Shape>> =
        (edge(world.rank())..edge(world.rank() + 1)).map(|input| inputs.shape(input)).collect();
    Ok(share(world, mine)?.concat())
}

/// Gives every rank the values of all, or else the first error, so that the ranks stop together.
fn share<T: Serialize + DeserializeOwned>(world: &Comm, mine: Result<T>) -> Result<Vec<T>> {
    let all = world.allgather_object(&mine.map_err(|error| format!("{error:#}")))?;
    all.into_iter().collect::<Result<_, String>>().map_err(anyhow::Error::msg)
}

fn progress_bar() -> Result<ProgressBar> {
    // A rank writes to a pipe. The launcher says whether a terminal is at the other end.
    if !std::io::stderr().is_terminal() && std::env::var_os("RANKWIRE_TERMINAL").is_none() {
        return Ok(ProgressBar::hidden());
    }
    let style = ProgressStyle::with_template(
        "{bar:30} {decimal_bytes} of {decimal_total_bytes}, {eta} left",
    )?;
    let screen = ProgressDrawTarget::term_like_with_hz(Box::new(console::Term::stderr()), 10);
    Ok(ProgressBar::with_draw_target(None, screen).with_style(style))
}
