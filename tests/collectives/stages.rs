//! Large reductions, which go through the ranks' stages in shared memory where those are free.

use rankwire::{Comm, Result, op};
use rankwire_engine::{Algorithm, Call, construct};

use crate::engine_threads;
use crate::failures::VICTIM;
use crate::support::{Run, assert_lost, die, program};

/// Numbers whose sum depends on the order in which they are added.
fn share(rank: usize, len: usize) -> Vec<f64> {
    (0..len).map(|at| 1.0 / (3 + rank + 7 * at) as f64).collect()
}

fn sums(world: &Comm, len: usize) -> Result<Vec<Vec<f64>>> {
    let mine = share(world.rank(), len);
    let mut sums = vec![mine.clone(), vec![0.0; len]];
    world.allreduce(&mut sums[0], op::Sum)?;
    world.allreduce_into(&mine, &mut sums[1], op::Sum)?;
    for root in 0..world.size() {
        let mut sum = mine.clone();
        world.reduce(&mut sum, op::Sum, root)?;
        sums.extend((root == world.rank()).then_some(sum));
    }
    Ok(sums)
}

#[test]
fn a_sum_has_the_same_bits_whichever_stages_are_busy() {
    const RANKS: usize = 3;
    engine_threads(RANKS, |world, raw| {
        let staged = |_| {
            let comm = construct::dup(&raw, Call::here("dup"))?;
            comm.force(Some(Algorithm::Staged));
            Ok(Comm::from(comm))
        };
        let comms = (0..RANKS).map(staged).collect::<Result<Vec<_>>>()?;
        for (forced, len) in [(Some(Algorithm::StagedRing), 29), (None, 100_003)] {
            raw.force(forced);
            let expected = sums(&world, len)?;
            let last: f64 = (0..RANKS).map(|rank| share(rank, len)[len - 1]).sum();
            assert!(expected.iter().all(|sum| (sum[len - 1] / last - 1.0).abs() < 1e-12));
            for busy in 1..1 << RANKS {
                // A root holds its stage until the others have joined its broadcast.
                let roots = (0..RANKS).filter(|root| busy >> root & 1 == 1);
                let start = |root: usize| comms[root].ibcast(vec![world.rank(); 100], root);
                let mut own = roots.clone().find(|&root| root == world.rank()).map(start);
                assert!(sums(&world, len)? == expected, "busy stages {busy:b}, {len} items");
                for root in roots {
                    let request = own.take_if(|_| root == world.rank());
                    assert_eq!(request.unwrap_or_else(|| start(root))?.wait()?, [root; 100]);
                }
            }
        }
        Ok(())
    });
}

#[test]
fn threads_that_compete_for_the_stages_get_their_own_sums() {
    let ranks = program(|world| {
        let comms = [world.dup()?, world.dup()?, world.dup()?];
        std::thread::scope(|scope| {
            for (thread, comm) in comms.iter().enumerate() {
                scope.spawn(move || {
                    for round in 0..20 {
                        let mut data = vec![comm.rank() + thread * 100 + round; 20_000];
                        comm.allreduce(&mut data, op::Sum).unwrap();
                        assert!(data.iter().all(|&sum| sum == 6 + 4 * (thread * 100 + round)));
                    }
                });
            }
        });
        Ok(())
    });
    ranks.run("-n 4").succeeds();
}

#[test]
fn call_after_call_sends_no_data_in_messages() {
    let ranks = program(|world| {
        for _ in 0..2 {
            sums(&world, 100_003)?;
            world.bcast(&mut vec![0u8; 200_000], 1)?;
        }
        Ok(())
    });
    let table = ranks.run("-n 3 --stats").succeeds().stderr;
    assert_eq!(bytes_sent(&table), ["0", "B"], "{table}");
}

#[test]
fn a_failed_broadcast_frees_its_stage_and_a_late_reader_never_gets_the_next_ones_data() {
    const BYTES: usize = 600_000;
    let ranks = program(|world| {
        let Some(survivors) = world.split((world.rank() != VICTIM).then_some(0), 0)? else {
            world.recv::<u8>(&mut [], 0, 0)?;
            die();
        };
        survivors.barrier()?;
        if world.rank() == 0 {
            let failing = world.ibcast(vec![1u8; BYTES], 0)?;
            world.send::<u8>(&[], VICTIM, 0)?;
            assert_lost(failing.wait(), VICTIM);
            let next = survivors.ibcast(vec![2u8; BYTES], 0)?;
            survivors.barrier()?;
            return next.wait().map(drop);
        }
        let next = survivors.ibcast(vec![0u8; BYTES], 0)?;
        survivors.barrier()?;
        // The root's notices are here, but its stage now holds other data.
        assert_lost(world.bcast(&mut vec![0u8; BYTES], 0), VICTIM);
        assert!(next.wait()? == [2; BYTES]);
        Ok(())
    });
    let table = ranks.run("-n 4 --stats --keep-going").succeeds().stderr;
    assert!(!table.contains("panicked"), "{table}");
    // The alarms are the only data in messages.
    assert_eq!(bytes_sent(&table)[1], "B", "{table}");
}

/// The number and the unit in the last row of the table that `--stats` prints.
fn bytes_sent(table: &str) -> Vec<&str> {
    let totals = table.lines().find(|line| line.trim_start().starts_with("all ")).unwrap();
    totals.split_whitespace().skip(2).take(2).collect()
}
