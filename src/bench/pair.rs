//! The point-to-point workloads, between ranks 0 and 1. Other ranks only join the barriers.

use std::thread::sleep;
use std::time::{Duration, Instant};

use rankwire::RequestSet;

use super::case::MIB;
use super::harness::{Bench, check, micros_each};
use crate::failure::Result;

pub const RATE_WINDOW: usize = 64;
const TIME_OUTSIDE: Duration = Duration::from_millis(50);

/// Eight messages, or fewer where their buffers would be very large.
pub fn bandwidth_window(bytes: usize) -> usize {
    (256 * MIB / bytes).clamp(1, 8)
}

pub fn latency(bench: &mut Bench, bytes: usize, repetitions: usize) -> Result<f64> {
    let (world, rank) = (bench.world, bench.world.rank());
    if rank > 1 {
        return Ok(0.0);
    }
    let (outgoing, incoming) = (&mut bench.outgoing[..bytes], &mut bench.incoming[..bytes]);
    let start = Instant::now();
    for i in 0..repetitions {
        outgoing[bytes - 1] = i as u8;
        if rank == 0 {
            world.send(outgoing, 1, 0)?;
        }
        world.recv(incoming, 1 - rank, 0)?;
        if rank == 1 {
            world.send(outgoing, 0, 0)?;
        }
        check(incoming[bytes - 1] == i as u8, "latency")?;
    }
    Ok(micros_each(start.elapsed(), 2 * repetitions))
}

pub fn rate(bench: &mut Bench, bytes: usize, repetitions: usize) -> Result<f64> {
    Ok(stream(bench, bytes, RATE_WINDOW, repetitions)? / 1e6)
}

pub fn bandwidth(bench: &mut Bench, bytes: usize, repetitions: usize) -> Result<f64> {
    Ok(stream(bench, bytes, bandwidth_window(bytes), repetitions)? * bytes as f64 / 1e9)
}

/// Messages a second, sent in acknowledged windows from distinct buffers.
fn stream(bench: &mut Bench, bytes: usize, window: usize, repetitions: usize) -> Result<f64> {
    let (world, rank) = (bench.world, bench.world.rank());
    if rank > 1 {
        return Ok(0.0);
    }
    let (outgoing, incoming) =
        (&mut bench.outgoing[..window * bytes], &mut bench.incoming[..window * bytes]);
    let start = Instant::now();
    for i in 0..repetitions {
        world.scope(|scope| {
            let buffers = outgoing.chunks_exact_mut(bytes).zip(incoming.chunks_exact_mut(bytes));
            for (w, (outgoing, incoming)) in buffers.enumerate() {
                outgoing[0] = (i + w) as u8;
                if rank == 0 {
                    _ = scope.isend(outgoing, 1, 0)?;
                } else {
                    _ = scope.irecv(incoming, 0, 0)?;
                }
            }
            Ok(())
        })?;
        if rank == 0 {
            world.recv::<u8>(&mut [], 1, 1)?;
        } else {
            world.send::<u8>(&[], 0, 1)?;
            check((0..window).all(|w| incoming[w * bytes] == (i + w) as u8), "a stream")?;
        }
    }
    Ok((repetitions * window) as f64 / start.elapsed().as_secs_f64())
}

/// The ranks sleep rather than compute, which stands for a node with a core to spare.
pub fn overlap(bench: &mut Bench, bytes: usize, repetitions: usize) -> Result<f64> {
    let (world, rank) = (bench.world, bench.world.rank());
    let (outgoing, incoming) = (&mut bench.outgoing[..bytes], &mut bench.incoming[..bytes]);
    let mut waited = Duration::ZERO;
    for i in 1..=repetitions {
        outgoing[bytes - 1] = i as u8;
        world.barrier()?;
        let start = Instant::now();
        let back = world.scope(|scope| {
            if rank == 0 {
                _ = scope.isend(outgoing, 1, 0)?;
            } else if rank == 1 {
                _ = scope.irecv(incoming, 0, 0)?;
            }
            waited += start.elapsed();
            sleep(TIME_OUTSIDE);
            Ok(Instant::now())
        })?;
        waited += back.elapsed();
        check(rank != 1 || incoming[bytes - 1] == i as u8, "overlap")?;
    }
    Ok(micros_each(waited, repetitions))
}

pub fn matching(bench: &mut Bench, depth: usize, _: usize) -> Result<f64> {
    let world = bench.world;
    match world.rank() {
        0 => {
            let tags: &mut [i32] = &mut bytemuck::cast_slice_mut(bench.outgoing)[..depth];
            world.scope(|scope| {
                for (tag, message) in (0..).zip(tags.chunks_exact_mut(1)) {
                    message[0] = tag;
                    _ = scope.isend(message, 1, tag)?;
                }
                Ok(())
            })?;
            Ok(0.0)
        }
        1 => {
            let (last, mut got) = (depth as i32 - 1, [0]);
            world.probe(0, last)?;
            let start = Instant::now();
            for tag in (0..=last).rev() {
                world.recv(&mut got, 0, tag)?;
                check(got == [tag], "match")?;
            }
            Ok(micros_each(start.elapsed(), depth))
        }
        _ => Ok(0.0),
    }
}

pub fn waitany(bench: &mut Bench, count: usize, _: usize) -> Result<f64> {
    let (world, rank) = (bench.world, bench.world.rank());
    let mut receives = RequestSet::new();
    if rank == 1 {
        for tag in 0..count as i32 {
            receives.insert(tag, world.irecv(vec![-1], 0, tag)?);
        }
    }
    world.barrier()?;
    let start = Instant::now();
    if rank == 0 {
        for tag in 0..count as i32 {
            world.send(&[tag], 1, tag)?;
        }
    }
    while let Some((tag, received)) = receives.wait_next() {
        check(received?.0 == [tag], "waitany")?;
    }
    Ok(micros_each(start.elapsed(), count))
}

pub fn idle(bench: &mut Bench, millis: usize, _: usize) -> Result<f64> {
    let cpu_seconds = || rankwire_sys::clock::process_cpu_time().as_secs_f64();
    let (wait, start) = (Duration::from_millis(millis as u64), cpu_seconds());
    match bench.world.rank() {
        0 => {
            sleep(wait);
            bench.world.send(&bench.outgoing[..1], 1, 0)?;
            Ok(0.0)
        }
        1 => {
            bench.world.recv(&mut bench.incoming[..1], 0, 0)?;
            Ok(100.0 * (cpu_seconds() - start) / wait.as_secs_f64())
        }
        _ => Ok(0.0),
    }
}
