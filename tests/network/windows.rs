//! Accesses to windows over links that are reset.

use std::sync::atomic::Ordering::SeqCst;

use rankwire::{Comm, Result, op};

use crate::relayed::{RelayedCluster, assert_progresses, message};
use crate::support::{Lending, Run, program, wait_for_the_test};

/// An accumulate of so many travels in several pieces.
const ITEMS: usize = 5000;
const TICKETS: usize = 20;

/// Each rank is the only one to touch the next rank's parts, which are on the other node. So it knows every value that
/// it must fetch, and an accumulate that is lost or repeated shows at once.
fn accumulate_in_ring(world: Comm) -> Result<()> {
    let (rank, next) = (world.rank(), (world.rank() + 1) % world.size());
    let (sums, bytes) = (world.window::<usize>(ITEMS)?, world.window::<u8>(1 << 20)?);
    let test = (rank == 0).then(|| std::thread::spawn(wait_for_the_test));
    for round in 0.. {
        let lock = sums.lock(next)?;
        drop(sums.iaccumulate(&[1; ITEMS], next, 0, op::Sum)?);
        let tickets = Vec::from_iter((0..TICKETS).map(|_| sums.ifetch_add(1, next, 0)));
        for (expected, ticket) in (round * (TICKETS + 1) + 1..).zip(tickets) {
            assert_eq!(ticket?.wait()?, expected);
        }
        let mut seen = vec![0; ITEMS - 1];
        sums.get(&mut seen, next, 1)?;
        assert!(seen == [round + 1; ITEMS - 1], "the sums of round {round} are wrong");
        drop(lock);

        let sent = message(rank, round);
        bytes.put(sent, next, 0)?;
        let got = bytes.iget(vec![0; sent.len()], next, 0)?.wait()?;
        assert!(got == sent, "the put of round {round} is damaged");

        let mut stop = [u8::from(test.as_ref().is_some_and(|test| test.is_finished()))];
        world.allreduce(&mut stop, op::Max)?;
        if stop == [1] {
            break;
        }
        if rank == 0 {
            println!("round {round}");
        }
    }
    Ok(())
}

#[test]
fn resets_neither_lose_nor_repeat_an_accumulate() {
    let ranks = program(accumulate_in_ring);
    for lending in Lending::ALL {
        let relayed = RelayedCluster::lending(2, "", lending);
        let faults = &relayed.faults;
        faults.longest_life_bytes.store(300_000, SeqCst);
        let job = relayed.start_relayed(&ranks, 4);
        // A rank that finds a wrong value ends the job, and then no more resets would come.
        while faults.resets.load(SeqCst) < 100 {
            assert_progresses(&job);
        }
        job.succeeds();
    }
}
