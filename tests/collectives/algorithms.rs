//! Every algorithm, forced in turn, against a serial result.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rankwire::{Comm, Result, op};
use rankwire_engine::Algorithm::{self, *};
use rankwire_engine::{self as engine, Call, construct};

use crate::support::{Placement, engine_program, program};
use crate::{engine_threads, threads};

const SIZES: [usize; 6] = [1, 2, 3, 5, 8, 13];
/// Empty, fewer items than ranks, and a length that no rank count divides.
const LENGTHS: [usize; 3] = [0, 1, 29];

fn block(from: usize, to: usize, len: usize) -> Vec<u64> {
    let first = (from * 1000 + to) as u64 * 1000 + 1;
    (first..).take(len).map(|number| number.wrapping_mul(0x9E37_79B9_7F4A_7C15)).collect()
}

/// Uneven, and empty for some pairs.
fn uneven(from: usize, to: usize, len: usize) -> usize {
    (from * 5 + to * 3 + 1) % 4 * len
}

/// Composes two maps `x * high + low`, which is associative but not commutative.
fn compose(f: u64, g: u64) -> u64 {
    let [a, b, c, d] = [f >> 32 | 1, f, g >> 32 | 1, g].map(|half| half as u32);
    u64::from(a.wrapping_mul(c)) << 32 | u64::from(b.wrapping_mul(c).wrapping_add(d))
}

fn folded(ranks: std::ops::Range<usize>, len: usize, op: fn(u64, u64) -> u64) -> Option<Vec<u64>> {
    let blocks = ranks.map(|rank| block(rank, 0, len));
    blocks.reduce(|a, b| a.into_iter().zip(b).map(|(a, b)| op(a, b)).collect())
}

fn bcast(comm: &Comm, len: usize) -> Result<()> {
    for root in 0..comm.size() {
        let mut data = block(comm.rank(), 0, len);
        comm.bcast(&mut data, root)?;
        assert_eq!(data, block(root, 0, len));
    }
    Ok(())
}

fn reduce(comm: &Comm, len: usize) -> Result<()> {
    let (me, size) = (comm.rank(), comm.size());
    let mine = block(me, 0, len);
    for root in 0..size {
        let (mut ordered, mut sum) = (mine.clone(), vec![0; if me == root { len } else { 0 }]);
        comm.reduce(&mut ordered, compose, root)?;
        comm.reduce_into(&mine, &mut sum, op::Sum, root)?;
        if me == root {
            assert_eq!(Some(ordered), folded(0..size, len, compose));
            assert_eq!(Some(sum), folded(0..size, len, u64::wrapping_add));
        } else {
            assert_eq!(ordered, mine);
        }
    }
    Ok(())
}

fn allreduce(comm: &Comm, len: usize) -> Result<()> {
    let mine = block(comm.rank(), 0, len);
    let mut results = [mine.clone(), vec![0; len], mine.clone(), mine.clone(), vec![0; len]];
    comm.allreduce(&mut results[0], op::Sum)?;
    comm.allreduce_into(&mine, &mut results[1], op::Sum)?;
    comm.allreduce(&mut results[2], op::Commutative(u64::wrapping_add))?;
    comm.allreduce(&mut results[3], compose)?;
    comm.allreduce_into(&mine, &mut results[4], compose)?;
    let [sum, ordered] =
        [u64::wrapping_add, compose].map(|op| folded(0..comm.size(), len, op).unwrap());
    assert_eq!(results.each_ref(), [&sum, &sum, &sum, &ordered, &ordered]);
    Ok(())
}

fn reduce_scatter(comm: &Comm, len: usize) -> Result<()> {
    let (me, size) = (comm.rank(), comm.size());
    let mut share = vec![0; len];
    comm.reduce_scatter(&block(me, 0, len * size), &mut share, op::Sum)?;
    assert_eq!(share, folded(0..size, len * size, u64::wrapping_add).unwrap()[me * len..][..len]);

    let counts: Vec<usize> = (0..size).map(|rank| uneven(0, rank, len)).collect();
    let (total, before): (usize, usize) = (counts.iter().sum(), counts[..me].iter().sum());
    let mut share = vec![0; counts[me]];
    comm.reduce_scatterv(&block(me, 0, total), &mut share, &counts, compose)?;
    assert_eq!(share, folded(0..size, total, compose).unwrap()[before..][..counts[me]]);
    Ok(())
}

fn scan(comm: &Comm, len: usize) -> Result<()> {
    let me = comm.rank();
    let mine = block(me, 0, len);
    let mut results = [(); 4].map(|()| mine.clone());
    comm.scan(&mut results[0], op::Sum)?;
    comm.scan(&mut results[1], compose)?;
    comm.exscan(&mut results[2], op::Sum)?;
    comm.exscan(&mut results[3], compose)?;
    let sum: fn(u64, u64) -> u64 = u64::wrapping_add;
    let calls = [(me + 1, sum), (me + 1, compose), (me, sum), (me, compose)];
    assert_eq!(results, calls.map(|(end, op)| folded(0..end, len, op).unwrap_or(mine.clone())));
    Ok(())
}

fn gather_and_scatter(comm: &Comm, len: usize) -> Result<()> {
    let (me, size) = (comm.rank(), comm.size());
    for root in 0..size {
        for is_even in [true, false] {
            let counts: Vec<usize> =
                (0..size).map(|rank| if is_even { len } else { uneven(rank, root, len) }).collect();
            let mine = block(me, root, counts[me]);
            let at_root = if me == root { &counts[..] } else { &[] };
            let expected: Vec<u64> =
                (0..at_root.len()).flat_map(|rank| block(rank, root, at_root[rank])).collect();
            let (mut all, mut back) = (vec![0; expected.len()], vec![0; mine.len()]);
            if is_even {
                comm.gather(&mine, &mut all, root)?;
                comm.scatter(&expected, &mut back, root)?;
            } else {
                comm.gatherv(&mine, &mut all, at_root, root)?;
                comm.scatterv(&expected, at_root, &mut back, root)?;
            }
            assert_eq!((all, back), (expected, mine));
        }
    }
    Ok(())
}

fn allgather(comm: &Comm, len: usize) -> Result<()> {
    let (me, size) = (comm.rank(), comm.size());
    let mut all = vec![0; len * size];
    comm.allgather(&block(me, 0, len), &mut all)?;
    assert_eq!(all, (0..size).flat_map(|rank| block(rank, 0, len)).collect::<Vec<_>>());

    let counts: Vec<usize> = (0..size).map(|rank| uneven(rank, 0, len)).collect();
    let mut all = vec![0; counts.iter().sum()];
    comm.allgatherv(&block(me, 0, counts[me]), &mut all, &counts)?;
    assert_eq!(all, (0..size).flat_map(|rank| block(rank, 0, counts[rank])).collect::<Vec<_>>());
    Ok(())
}

fn alltoall(comm: &Comm, len: usize) -> Result<()> {
    let (me, ranks) = (comm.rank(), 0..comm.size());
    let sent: Vec<u64> = ranks.clone().flat_map(|to| block(me, to, len)).collect();
    let mut received = vec![0; sent.len()];
    comm.alltoall(&sent, &mut received)?;
    assert_eq!(received, ranks.clone().flat_map(|from| block(from, me, len)).collect::<Vec<_>>());

    let (sends, recvs): (Vec<_>, Vec<_>) =
        ranks.clone().map(|rank| (uneven(me, rank, len), uneven(rank, me, len))).unzip();
    let sent: Vec<u64> = ranks.clone().flat_map(|to| block(me, to, sends[to])).collect();
    let mut received = vec![0; recvs.iter().sum()];
    comm.alltoallv(&sent, &sends, &mut received, &recvs)?;
    assert_eq!(received, ranks.flat_map(|from| block(from, me, recvs[from])).collect::<Vec<_>>());
    Ok(())
}

type Check = fn(&Comm, usize) -> Result<()>;

const CHECKS: [(&str, Check, &[Algorithm]); 8] = [
    ("bcast", bcast, &[Star, Tree, Chain, Staged]),
    ("reduce", reduce, &[Star, Tree, Chain, StagedRing]),
    ("allreduce", allreduce, &[Star, Tree, Chain, Doubling, Halving, Ring, Pairwise, StagedRing]),
    ("reduce_scatter", reduce_scatter, &[Doubling, Pairwise]),
    ("scan", scan, &[Doubling, Chain]),
    ("gather and scatter", gather_and_scatter, &[Star, Tree]),
    ("allgather", allgather, &[Pairwise, Bruck, Ring]),
    ("alltoall", alltoall, &[Pairwise, Bruck]),
];

fn check_every_algorithm(raw: &engine::Comm, lengths: &[usize]) -> Result<()> {
    let comm = &Comm::from(raw.clone());
    for (name, check, algorithms) in CHECKS {
        for &algorithm in algorithms {
            raw.force(Some(algorithm));
            for &len in lengths {
                catch_unwind(AssertUnwindSafe(|| check(comm, len))).unwrap_or_else(|_| {
                    panic!("{name} by {algorithm:?} of {len} items on {:?}", comm.group())
                })?;
            }
        }
    }
    Ok(())
}

#[test]
fn every_algorithm_agrees_with_a_serial_result() {
    for size in SIZES {
        engine_threads(size, |_, raw| check_every_algorithm(&raw, &LENGTHS));
    }
}

#[test]
fn every_algorithm_agrees_with_ranks_spread_unevenly_over_nodes() {
    let ranks = engine_program(|_, raw| {
        // The nodes hold 5, 4 and 4 ranks. These lists take unequal shares of them, in order or not.
        let members: [&[usize]; 6] = [
            &[9, 0],
            &[4, 5, 6],
            &[5, 0, 6, 9, 7],
            &[0, 1, 2, 3, 4, 8, 9, 10],
            &[12, 3, 5, 11, 2, 10, 1, 9],
            &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12],
        ];
        for members in members {
            let group = raw.group().include(members)?;
            if let Some(comm) = construct::create(&raw, &group, Call::here("create"))? {
                check_every_algorithm(&comm, if members.len() < 8 { &LENGTHS } else { &[29] })?;
            }
        }
        Ok(())
    });
    ranks.passes(13, Placement::Nodes(3));
}

#[test]
fn data_beyond_the_eager_limit_takes_the_large_algorithms() {
    let ranks = program(|world| {
        for check in [bcast, allreduce, scan] {
            check(&world, 40_001)?;
        }
        for check in [reduce_scatter, allgather, alltoall] {
            check(&world, 17_001 / world.size())?;
        }
        Ok(())
    });
    ranks.passes(2, Placement::Threads);
    ranks.passes(3, Placement::Nodes(1));
    ranks.passes(5, Placement::Nodes(3));
}

#[test]
fn an_alltoall_that_is_stored_past_the_cache_arrives_whole() {
    // Each rank receives just over 2 MiB, in blocks that start anywhere in a cache line.
    let ranks = program(|world| alltoall(&world, 90_001));
    ranks.passes(4, Placement::Nodes(1));
    ranks.passes(4, Placement::Nodes(2));
}

#[test]
fn more_ranks_than_a_window_holds_take_the_logarithmic_algorithms() {
    threads(35, |world| {
        allgather(&world, 1)?;
        allreduce(&world, 1)?;
        alltoall(&world, 1)
    });
}

#[test]
fn no_rank_leaves_a_barrier_before_the_last_has_come() {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
    for size in SIZES {
        let arrivals = AtomicUsize::new(0);
        engine_threads(size, move |world, raw| {
            for (round, algorithm) in [Star, Tree, Bruck].repeat(10).into_iter().enumerate() {
                raw.force(Some(algorithm));
                arrivals.fetch_add(1, SeqCst);
                world.barrier()?;
                assert!(arrivals.load(SeqCst) >= (round + 1) * size, "{algorithm:?} on {size}");
            }
            Ok(())
        });
    }
}

#[test]
fn a_barrier_across_nodes_waits_for_each_rank() {
    let ranks = program(|world| {
        for late in 0..world.size() {
            // The late rank joins only once every other has seen that the barrier is still open.
            if world.rank() == late {
                (1..world.size())
                    .try_for_each(|_| world.recv(&mut [0u8], rankwire::ANY_SOURCE, 0).map(drop))?;
                world.barrier()?;
            } else {
                let barrier = world.ibarrier()?;
                for peer in (0..world.size()).filter(|&peer| peer != late) {
                    world.sendrecv(&[0u8], peer, 1, &mut [0u8], peer, 1)?;
                }
                assert!(!barrier.test());
                world.send(&[0u8], late, 0)?;
                barrier.wait()?;
            }
        }
        Ok(())
    });
    ranks.passes(5, Placement::Dealt(3));
}

#[test]
fn a_float_allreduce_has_the_same_bits_on_every_rank_and_in_every_run() {
    fn results(world: Comm, raw: engine::Comm) -> Result<Vec<u64>> {
        let mut bits = Vec::new();
        for algorithm in Algorithm::ALL {
            raw.force(Some(algorithm));
            // Sums whose rounding depends on the order, NaNs that differ, and zeros of both signs.
            let mut sum: Vec<f64> =
                block(world.rank(), 0, 43).iter().map(|&x| 1.0 / x as i32 as f64).collect();
            sum[3] = f64::from_bits(f64::NAN.to_bits() + world.rank() as u64);
            sum[42] = sum[3];
            let mut least = vec![[0.0, -0.0][world.rank() % 2]; 43];
            world.allreduce(&mut sum, op::Sum)?;
            world.allreduce(&mut least, op::Min)?;
            bits.extend(sum.into_iter().chain(least).map(f64::to_bits));
        }
        Ok(bits)
    }
    for size in [2, 5, 8] {
        let runs = [engine_threads(size, results), engine_threads(size, results)].concat();
        assert!(runs.iter().all(|bits| *bits == runs[0]), "on {size} ranks");
    }
}
