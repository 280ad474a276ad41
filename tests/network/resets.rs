//! Links that break or fall silent.

use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use crate::fixtures::shell;
use crate::relayed::{RelayedCluster, assert_progresses, exchange_in_ring};
use crate::support::{Lending, Program, Run, Running, program, wait_for_the_test, wait_until};

/// Two nodes, and a job that is exchanging messages between them through the relays.
fn relayed_pair(settings: &str) -> (RelayedCluster, Running) {
    let (ranks, relayed) = (program(exchange_in_ring), RelayedCluster::new(2, settings));
    let job = relayed.start_relayed(&ranks, 2);
    assert_progresses(&job);
    (relayed, job)
}

fn survives_resets(ranks: &Program, settings: &str, resets: u64, lending: Lending) {
    let relayed = RelayedCluster::lending(2, settings, lending);
    relayed.faults.longest_life_bytes.store(400_000, SeqCst);
    let job = relayed.start_relayed(ranks, 4);
    // The deadline is on each step, so that a slow machine passes and a link that stops does not.
    for step in (20..=resets).step_by(20) {
        wait_until("more links have been reset", || relayed.faults.resets.load(SeqCst) >= step);
    }
    assert_progresses(&job);
    job.succeeds();
}

#[test]
fn one_job_survives_a_thousand_resets_with_every_byte_intact() {
    let ranks = program(exchange_in_ring);
    Lending::ALL.into_iter().for_each(|lending| survives_resets(&ranks, "", 1_000, lending));
}

#[test]
fn an_encrypted_link_survives_resets() {
    let ranks = program(exchange_in_ring);
    Lending::ALL
        .into_iter()
        .for_each(|lending| survives_resets(&ranks, "encrypt = true", 20, lending));
}

#[test]
fn a_silent_link_is_reported_and_recovers() {
    let (relayed, job) = relayed_pair("warn_after = \"300ms\"");
    relayed.faults.silent.store(true, SeqCst);
    job.stderr_until(|text| text.contains("has been silent") && text.contains("to node"));
    relayed.faults.silent.store(false, SeqCst);
    job.stderr_until(|text| text.contains("is back"));
    assert_progresses(&job);
    job.succeeds();
}

#[test]
#[ignore = "it takes over 20 s"]
fn twenty_seconds_of_silence_are_survived_with_the_default_settings() {
    let (relayed, job) = relayed_pair("");
    relayed.faults.silent.store(true, SeqCst);
    std::thread::sleep(Duration::from_secs(20));
    relayed.faults.silent.store(false, SeqCst);
    assert_progresses(&job);
    assert!(job.succeeds().stderr.contains("has been silent for 5"));
}

#[test]
fn a_connection_that_dies_without_a_reset_is_replaced() {
    let (relayed, job) = relayed_pair("warn_after = \"300ms\"");
    let links = relayed.faults.links.load(SeqCst);
    relayed.faults.swallowing_below.store(links, SeqCst);
    wait_until("a new link is dialled", || relayed.faults.links.load(SeqCst) > links);
    assert_progresses(&job);
    job.succeeds();
}

#[test]
fn a_peer_that_cannot_be_reached_at_first_is_dialled_again() {
    let ranks = program(exchange_in_ring);
    let relayed = RelayedCluster::new(2, "");
    relayed.faults.refusing.store(true, SeqCst);
    let job = relayed.start_relayed(&ranks, 2);
    wait_until("several dials have failed", || relayed.faults.links.load(SeqCst) >= 8);
    relayed.faults.refusing.store(false, SeqCst);
    assert_progresses(&job);
    job.succeeds();
}

#[test]
fn a_node_is_found_dead_although_no_message_was_ever_sent() {
    let ranks = program(|world| {
        if world.rank() == 0 {
            wait_for_the_test();
        }
        world.recv(&mut [0u8], 0, 0).map(drop)
    });
    let relayed = RelayedCluster::new(2, "warn_after = \"500ms\"\ndead_after = \"2s\"");
    relayed.faults.refusing.store(true, SeqCst);
    let job = relayed.start_relayed(&ranks, 2);
    job.stderr_until(|text| text.contains("is dead"));
    job.fails_saying(&["has been silent", "is dead to node", "nothing has come from it"]);
}

/// Starts a job of one rank whose launcher's connection has faults, and has that connection die without a reset.
fn with_swallowed_launcher(relayed: &RelayedCluster, script: &str) -> Running {
    relayed.faults.includes_launcher.store(true, SeqCst);
    let job = shell(&relayed.relayed_flags(1), &format!("echo up; read line; {script}")).start();
    job.stdout_until(|text| text == "up\n");
    relayed.faults.swallowing_below.store(relayed.faults.links.load(SeqCst), SeqCst);
    job
}

#[test]
fn a_launcher_replaces_a_silent_connection_before_it_has_cause_to_warn() {
    let relayed = RelayedCluster::new(1, "warn_after = \"30s\"");
    let job = with_swallowed_launcher(&relayed, "echo down").succeeds();
    assert_eq!((&*job.stdout, &*job.stderr), ("up\ndown\n", ""));
}

#[test]
fn output_arrives_once_and_in_order_through_resets_of_the_launchers_connection() {
    let relayed = RelayedCluster::new(1, "");
    let job = with_swallowed_launcher(&relayed, "seq 500000");
    relayed.faults.longest_life_bytes.store(400_000, SeqCst);
    let job = job.succeeds();
    assert!(job.stdout.lines().skip(1).map(str::parse).eq((1..=500_000).map(Ok)));
    assert!(relayed.faults.resets.load(SeqCst) >= 8);
}
