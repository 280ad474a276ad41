//! Ranks that do not read, or that misbehave, harm nobody else and swell nothing.

use rankwire::{ANY_SOURCE, Comm, Result};
use rustix::process::Signal;

use crate::fixtures::{peak_kib, pids};
use crate::relayed::{RelayedCluster, assert_progresses, exchange_in_ring};
use crate::support::{
    Lending, Program, Run, is_stopped, program, signal, wait_for_the_test, wait_until,
};

const LIMIT_KIB: u64 = 125_000;
/// An unoptimised build sends fewer, which is still more than the limit would hold.
const FLOOD_MESSAGES: u32 = if cfg!(debug_assertions) { 150_000 } else { 2_000_000 };
/// So many fit in the default budget, so they can be sent while nobody receives.
const HEAD_START: u32 = 20_000;

#[track_caller]
fn assert_stayed_small(pid: u32) {
    let peak = peak_kib(pid);
    println!("peak of {pid}: {peak} kB");
    assert!(peak < LIMIT_KIB, "process {pid} grew to {peak} kB");
}

/// Every other rank sends blocking 1 KiB messages to rank 0, which is busy until the test closes its input.
fn flood(world: Comm) -> Result<()> {
    let (senders, mut message) = (world.size() as u32 - 1, [0u32; 256]);
    if world.rank() == 0 {
        println!("pid {}", std::process::id());
        wait_for_the_test();
        let mut next = vec![0; world.size()];
        for _ in 0..FLOOD_MESSAGES / senders * senders {
            let source = world.recv(&mut message, ANY_SOURCE, 0)?.source();
            assert_eq!([message[0], message[255]], [next[source]; 2]);
            next[source] += 1;
        }
    } else {
        for number in 0..FLOOD_MESSAGES / senders {
            (message[0], message[255]) = (number, number);
            world.send(&message, 0, 0)?;
            if number == HEAD_START / senders / senders {
                println!("flooding");
            }
        }
    }
    assert_stayed_small(std::process::id());
    Ok(())
}

fn floods_within_bounds(flood: &Program, bystander: &Program, ranks: usize, stops_receiver: bool) {
    for lending in Lending::ALL {
        let relayed = RelayedCluster::lending(ranks.min(3), "", lending);
        floods_cluster(&relayed, flood, bystander, ranks, stops_receiver);
    }
}

fn floods_cluster(
    relayed: &RelayedCluster,
    flood: &Program,
    bystander: &Program,
    ranks: usize,
    stops_receiver: bool,
) {
    let job = relayed.start(flood, ranks);
    let receiver = pids(&job, 1)[0];
    if stops_receiver {
        signal(receiver, Signal::STOP);
    }
    job.stdout_until(|text| text.contains("flooding"));
    let other_job = relayed.start(bystander, 2);
    assert_progresses(&other_job);
    other_job.succeeds();

    // The senders have stalled when the links no longer carry a message in the time between two looks.
    let mut received = 0;
    wait_until("the flood stalls", || {
        let now: u64 =
            relayed.cluster.status("a").links.iter().map(|link| link.bytes_received).sum();
        now - std::mem::replace(&mut received, now) < 1_000
    });
    signal(receiver, Signal::CONT);
    print!("{}", job.succeeds().stdout);
    relayed.daemons.iter().for_each(|daemon| assert_stayed_small(daemon.pid()));
}

#[test]
fn a_flood_at_a_busy_receiver_keeps_every_process_small() {
    floods_within_bounds(&program(flood), &program(exchange_in_ring), 2, false);
}

#[test]
fn a_flood_from_many_senders_at_a_stopped_receiver_keeps_every_process_small() {
    floods_within_bounds(&program(flood), &program(exchange_in_ring), 9, true);
}

#[test]
fn a_stopped_rank_is_not_dead_and_holds_up_no_other_pair_on_its_link() {
    let ranks = program(|world| {
        let (bulk, other) = (vec![7u8; 24 << 20], world.rank() ^ 1);
        match world.rank() {
            // Rank 2 stops with a transfer cleared, so its ring and its pool both fill.
            2 => {
                let receive = world.irecv(vec![0u8; bulk.len()], 1, 0)?;
                world.recv(&mut [0u8], 1, 1)?;
                println!("pid {}", std::process::id());
                world.send(&[0u8], 1, 1)?;
                signal(std::process::id(), Signal::STOP);
                assert!(receive.wait()?.0 == bulk);
                (0..100).try_for_each(|_| {
                    world.recv_vec::<u8>(1, 2).map(|(got, _)| assert!(got == bulk[..100_000]))
                })
            }
            1 => {
                let send = world.isend(bulk.clone(), 2, 0)?;
                world.sendrecv(&[0u8], 2, 1, &mut [0u8], 2, 1)?;
                (0..100).try_for_each(|_| world.send(&bulk[..100_000], 2, 2))?;
                world.send(&bulk, other, 3)?;
                send.wait().map(drop)
            }
            _ => {
                assert!(world.recv_vec::<u8>(other, 3)?.0 == bulk);
                println!("passed");
                Ok(())
            }
        }
    });
    let relayed = RelayedCluster::new(2, "warn_after = \"400ms\"");
    let job = relayed.start(&ranks, 3);
    let stopped = pids(&job, 1)[0];
    job.stdout_until(|text| text.contains("passed"));
    wait_until("the rank has stopped", || is_stopped(stopped));

    // Heartbeats go on for longer than a silence may last.
    let heard = || relayed.cluster.status("b").links[0].bytes_received;
    for _ in 0..6 {
        let before = heard();
        wait_until("its node is heard from", || heard() > before);
    }
    signal(stopped, Signal::CONT);
    job.succeeds();
}

#[test]
fn a_rank_that_scribbles_over_its_shared_memory_breaks_only_its_own_job() {
    let corrupter = program(|world| {
        if world.rank() == 0 {
            scribble();
            wait_for_the_test();
        }
        world.recv(&mut [0u8], 0, 0).map(drop)
    });
    let bystander = program(exchange_in_ring);
    let relayed = RelayedCluster::new(2, "");
    let other_job = relayed.start(&bystander, 2);
    assert_progresses(&other_job);
    let job = relayed.start(&corrupter, 2);
    job.stderr_until(|text| text.contains("error"));
    job.fails_saying(&["rank 0 broke the job on node a"]);
    assert_progresses(&other_job);
    other_job.succeeds();
}

/// Writes noise over the job's memory up to its pools, and then the word that makes a new ring look written to.
fn scribble() {
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    let line = maps.lines().find(|line| line.contains("memfd:rankwire")).unwrap();
    let start = usize::from_str_radix(line.split('-').next().unwrap(), 16).unwrap() as *mut u64;
    for noisy in [true, false] {
        for word in 0..(2 << 20) / 8 {
            // SAFETY: the mapping is longer than this, and is only ever used through atomics and copies.
            unsafe { start.add(word).write_volatile(if noisy { fastrand::u64(..) } else { 1 }) };
        }
    }
}
