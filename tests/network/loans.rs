//! Connections that the daemons lend to pairs of ranks.

use std::sync::atomic::Ordering::SeqCst;

use rankwire::{Comm, Result};
use rustix::process::{Resource, Rlimit, Signal};

use crate::fixtures::{TestCluster, limited, listening};
use crate::relayed::{RelayedCluster, assert_progresses, exchange_in_ring, message};
use crate::support::{
    Lending, Run, assert_lost, borrow_connection, die, loan_count, program, rankwire, signal,
    wait_for_the_test, wait_until,
};

const PAIR: &str = "-n 2 --local-nodes 2";

fn loans_of(cluster: &TestCluster, node: &str) -> u64 {
    cluster.status(node).links.iter().map(|link| link.loans).sum()
}

/// Gives the other rank.
fn borrow(world: &Comm) -> Result<usize> {
    borrow_connection(world, 1 - world.rank()).map(|()| 1 - world.rank())
}

#[test]
fn a_pair_that_keeps_talking_is_lent_a_connection_until_its_job_ends() {
    let (ranks, relayed) = (program(exchange_in_ring), RelayedCluster::new(2, ""));
    let job = relayed.start(&ranks, 2);
    wait_until("status shows a loan", || {
        let status =
            rankwire(&["status", "--json", "--config", &relayed.cluster.config]).succeeds();
        status.stdout.matches("\"lent_connections\": 1").count() == 2
    });
    let sent = || relayed.cluster.status("a").links[0].bytes_sent;
    let before = sent();
    wait_until("its bytes count for the link", || sent() > before + (8 << 20));
    job.succeeds();
    wait_until("the loan has ended", || loans_of(&relayed.cluster, "a") == 0);
}

#[test]
fn the_cluster_file_or_the_environment_turns_lending_off() {
    let ranks = program(|world| {
        (0..3_000).try_for_each(|_| world.barrier())?;
        assert_eq!(loan_count(), 0);
        Ok(())
    });
    RelayedCluster::new(2, "lent_connections = 0").start(&ranks, 2).succeeds();
    Lending::Off.apply(&mut ranks.run(PAIR)).succeeds();
}

#[test]
fn a_burst_arrives_although_no_call_follows_it() {
    let ranks = program(|world| {
        if borrow(&world)? == 1 {
            (0..5_000u32).try_for_each(|number| world.send(&[number], 1, 0))?;
            wait_for_the_test();
            return Ok(());
        }
        for number in 0..5_000u32 {
            assert_eq!(world.recv_vec::<u32>(0, 0)?.0, [number]);
        }
        println!("all came");
        Ok(())
    });
    let job = ranks.run(PAIR).start();
    job.stdout_until(|text| text.contains("all came"));
    job.succeeds();
}

#[test]
fn transfers_of_every_protocol_finish_while_their_receiver_computes() {
    let ranks = program(|world| {
        let (large, eager) = (vec![7u8; 20 << 20], vec![9u8; 100_000]);
        if borrow(&world)? == 0 {
            world.send(&large, 0, 1)?;
            world.ssend(&[1u8], 0, 2)?;
            // These are several times what a loan's log holds.
            (0..200).try_for_each(|_| world.send(&eager, 0, 3))?;
            println!("all left");
            return Ok(());
        }
        let posted = [world.irecv(vec![0u8; large.len()], 1, 1)?, world.irecv(vec![0u8], 1, 2)?];
        wait_for_the_test();
        for (receive, expected) in posted.into_iter().zip([large, vec![1]]) {
            assert!(receive.wait()?.0 == expected);
        }
        (0..200).try_for_each(|_| world.recv_vec::<u8>(1, 3).map(|got| assert!(got.0 == eager)))
    });
    let job = ranks.run(PAIR).start();
    job.stdout_until(|text| text.contains("all left"));
    job.succeeds();
}

#[test]
fn what_a_rank_sent_on_a_loan_arrives_although_it_is_killed_and_the_connection_is_dead() {
    let ranks = program(|world| {
        let numbers = || (0..60).filter(|number| message(0, *number).len() <= 128 << 10);
        if borrow(&world)? == 1 {
            println!("lent");
            wait_for_the_test();
            numbers().try_for_each(|number| world.send(message(0, number), 1, 0))?;
            die();
        }
        for number in numbers() {
            assert!(world.recv_vec::<u8>(0, 0)?.0 == message(0, number));
        }
        assert_lost(world.recv_vec::<u8>(0, 0), 0);
        println!("all came");
        Ok(())
    });
    let relayed = RelayedCluster::new(2, "");
    let job = ranks.run(&format!("--keep-going {}", relayed.relayed_flags(2))).start();
    job.stdout_until(|text| text.contains("lent"));
    relayed.faults.swallow_newest();
    assert!(job.succeeds().stdout.contains("all came"));
}

#[test]
fn a_lent_connection_that_dies_without_a_reset_is_replaced_while_its_link_lives() {
    let (ranks, relayed) = (program(exchange_in_ring), RelayedCluster::new(2, ""));
    let job = relayed.start_relayed(&ranks, 2);
    wait_until("a connection is lent", || loans_of(&relayed.cluster, "a") == 1);
    let links = relayed.faults.swallow_newest();
    wait_until("another is dialled", || relayed.faults.links.load(SeqCst) > links);
    assert_progresses(&job);
    job.succeeds();
}

#[test]
fn sends_to_a_stopped_rank_complete_within_its_budget() {
    let ranks = program(|world| {
        let (peer, eager, mut pid) = (borrow(&world)?, vec![9u8; 100_000], [std::process::id()]);
        if peer == 0 {
            world.send(&pid, 0, 0)?;
            return (0..200)
                .try_for_each(|_| world.recv_vec::<u8>(0, 1).map(|got| assert!(got.0 == eager)));
        }
        world.recv(&mut pid, 1, 0)?;
        signal(pid[0], Signal::STOP);
        (0..200).try_for_each(|_| world.send(&eager, 1, 1))?;
        signal(pid[0], Signal::CONT);
        Ok(())
    });
    ranks.run(PAIR).succeeds();
}

#[test]
fn a_loan_that_is_no_longer_used_goes_to_a_pair_that_talks() {
    let ranks = program(|world| {
        match world.rank() {
            0 => (1..3).try_for_each(|peer| {
                // This rank has one loan throughout, so only its peer can tell when theirs has come.
                let mut has_loan = [0u8];
                while has_loan == [0] {
                    world.sendrecv(&[0u8], peer, 0, &mut has_loan, peer, 0)?;
                }
                assert!(loan_count() <= 2, "one loan, and one that is ending");
                Ok(())
            }),
            _ => loop {
                let has_loan = [u8::from(loan_count() > 0)];
                world.sendrecv(&has_loan, 0, 0, &mut [0u8], 0, 0)?;
                if has_loan == [1] {
                    break Ok(());
                }
            },
        }
        .and_then(|()| world.barrier())
    });
    ranks.run("-n 3 --local-nodes 3").env("RANKWIRE_LENT_CONNECTIONS", "1").succeeds();
}

#[test]
fn a_rank_with_no_descriptor_to_spare_stays_on_the_link() {
    let ranks = program(|world| {
        if world.rank() == 1 {
            let limit = rustix::process::getrlimit(Resource::Nofile);
            rustix::process::setrlimit(Resource::Nofile, Rlimit { current: Some(3), ..limit })
                .unwrap();
        }
        let peer = 1 - world.rank();
        (0..3_000u32).try_for_each(|number| {
            let mut got = [0];
            world.sendrecv(&[number], peer, 0, &mut got, peer, 0).map(|_| assert_eq!(got, [number]))
        })
    });
    Lending::Churning.apply(&mut ranks.run(PAIR)).succeeds();
}

#[test]
fn data_on_a_loan_is_readable_on_the_wire_only_without_encrypt() {
    const SECRET: &[u8] = b"the mass of the neutrino";
    let ranks = program(|world| {
        if borrow(&world)? == 0 {
            return world.recv_vec::<u8>(0, 0).map(|got| assert_eq!(got.0, SECRET));
        }
        println!("lent");
        wait_for_the_test();
        world.ssend(SECRET, 1, 0)
    });
    for encrypt in [false, true] {
        let relayed = RelayedCluster::new(2, &format!("encrypt = {encrypt}"));
        let job = relayed.start_relayed(&ranks, 2);
        job.stdout_until(|text| text.contains("lent"));
        relayed.faults.captured.lock().clear();
        job.succeeds();
        let captured = relayed.faults.captured.lock();
        assert_eq!(captured.windows(SECRET.len()).any(|window| window == SECRET), !encrypt);
    }
}

/// All-to-alls until the test closes the job's input.
fn exchange_with_all(world: Comm) -> Result<()> {
    let (rank, size) = (world.rank(), world.size());
    let input = (rank == 0).then(|| std::thread::spawn(wait_for_the_test));
    for round in 0.. {
        let is_last = input.as_ref().is_some_and(|thread| thread.is_finished());
        let block = |from: usize, to: usize| [round + from * size + to; 512];
        let sent: Vec<_> = (0..size).flat_map(|to| block(rank, to)).collect();
        let mut received = vec![0; sent.len()];
        world.alltoall(&sent, &mut received)?;
        assert!(received.into_iter().eq((0..size).flat_map(|from| block(from, rank))));
        let mut stops = [u8::from(is_last)];
        world.bcast(&mut stops, 0)?;
        if stops == [1] {
            break;
        }
    }
    Ok(())
}

#[test]
fn all_to_alls_of_128_ranks_on_four_nodes_use_loans_within_1024_descriptors() {
    let (ranks, cluster) = (program(exchange_with_all), TestCluster::new(4, ""));
    let start =
        |node| listening(limited(&mut cluster.daemon_command(node), Resource::Nofile, 1_024));
    let (nodes, flags) =
        (["a", "b", "c", "d"], format!("-n 128 --map-by node --config '{}'", cluster.config));
    let _daemons = nodes.map(start);
    let job = limited(&mut ranks.run(&flags), Resource::Nofile, 1_024).start();
    wait_until("each node has loans", || nodes.iter().all(|node| loans_of(&cluster, node) >= 8));
    assert!(nodes.iter().all(|node| loans_of(&cluster, node) <= 32 * 16));
    job.succeeds();
}

#[test]
fn a_limit_of_1024_descriptors_allows_285_ranks_on_a_node_beside_loans() {
    let ranks = program(|world| {
        if world.rank() < 2 {
            borrow(&world)?;
        }
        world.barrier()
    });
    let cluster = TestCluster::new(2, "");
    let start =
        |node| listening(limited(&mut cluster.daemon_command(node), Resource::Nofile, 1_024));
    let _daemons = ["a", "b"].map(start);
    let file = std::fs::read_to_string(&cluster.config).unwrap();
    let file = file.replacen("slots = 2", "slots = 1", 1).replacen("slots = 2", "slots = 285", 1);
    std::fs::write(cluster.path("crowded.toml"), file).unwrap();
    ranks.run(&format!("-n 286 --config '{}'", cluster.path("crowded.toml").display())).succeeds();
}
