//! What each rank of a benchmark does around the workloads: buffers, rounds, medians and the report.

use std::io::{self, Write};

use rankwire::{Comm, op};

use super::case::{Case, MIB};
use crate::failure::{ErrorContext, Result, failure};

const TIMED_ROUNDS: usize = 5;
const PAGE_BYTES: usize = 4096;

/// One rank's share of a benchmark. The buffers start on a page, and have been written before anything is timed.
pub struct Bench<'a> {
    pub world: &'a Comm,
    pub outgoing: &'a mut [u8],
    pub incoming: &'a mut [u8],
}

pub fn measure_all(cases: &[Case], plain: bool) -> Result<()> {
    let world = rankwire::init()?;
    if let Some(needed) = cases.iter().map(|case| case.buffer_bytes(world.size())).max() {
        let bytes = needed.max(32 * MIB).next_multiple_of(PAGE_BYTES);
        let (mut outgoing, mut incoming) = (Vec::new(), Vec::new());
        let (outgoing, incoming) =
            (pages(&mut outgoing, bytes, 1)?, pages(&mut incoming, bytes, 2)?);
        let mut bench = Bench { world: &world, outgoing, incoming };
        let width = cases.iter().map(|case| case.name.len()).max().unwrap_or(0);
        let print = |name: &str, value: &str, unit: &str, meaning: &str| match (world.rank(), plain)
        {
            (0, true) => writeln!(io::stdout(), "{name} {value} {unit}"),
            (0, false) => writeln!(io::stdout(), "{name:width$} {value:>10} {unit:5} {meaning}"),
            _ => Ok(()),
        };
        if !plain {
            print("case", "median", "unit", "what it measures")?;
        }
        for case in cases {
            let value = four_digits(median(&mut bench, case)?).to_string();
            print(&case.name, &value, case.workload.unit, case.workload.meaning)?;
        }
    }
    Ok(world.finalize()?)
}

fn pages(memory: &mut Vec<u8>, bytes: usize, fill: u8) -> Result<&mut [u8]> {
    memory
        .try_reserve_exact(bytes + PAGE_BYTES)
        .context(format!("cannot make a buffer of {bytes} bytes"))?;
    (0..=bytes / PAGE_BYTES).for_each(|_| memory.extend_from_slice(&[fill; PAGE_BYTES]));
    let start = memory.as_ptr().align_offset(PAGE_BYTES);
    Ok(&mut memory[start..][..bytes])
}

/// A throughput is this rank's own. A time is the slowest rank's.
fn median(bench: &mut Bench, case: &Case) -> Result<f64> {
    let mut figures = [0.0; 1 + TIMED_ROUNDS];
    for figure in &mut figures {
        bench.world.barrier()?;
        *figure = (case.workload.round)(bench, case.size, case.repetitions)?;
        if !case.workload.unit.contains('/') {
            bench.world.allreduce(std::slice::from_mut(figure), op::Max)?;
        }
    }
    let timed = &mut figures[1..];
    timed.sort_unstable_by(f64::total_cmp);
    Ok(timed[TIMED_ROUNDS / 2])
}

fn four_digits(value: f64) -> f64 {
    format!("{value:.3e}").parse().unwrap_or(value)
}

/// Fails the benchmark unless the data that arrived was right.
#[inline]
pub fn check(right: bool, workload: &str) -> Result<()> {
    if right { Ok(()) } else { Err(failure!("wrong data arrived in {workload}")) }
}

/// Microseconds for each of `count` things that were done in `elapsed`.
pub fn micros_each(elapsed: std::time::Duration, count: usize) -> f64 {
    elapsed.as_secs_f64() * 1e6 / count as f64
}
