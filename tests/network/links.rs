//! What links are opened, and what can be seen on them.

use rankwire::{Comm, Result};
use rankwire_daemon::network::LinkState;

use crate::fixtures::TestCluster;
use crate::relayed::{RelayedCluster, assert_progresses, exchange_in_ring};
use crate::support::{Run, free_port, program, wait_for_the_test, wait_until};

const SECRET: &[u8] = b"the mass of the neutrino";

fn tell_secret(world: Comm) -> Result<()> {
    if world.rank() == 0 {
        return world.send(SECRET, 1, 0);
    }
    assert_eq!(world.recv_vec::<u8>(0, 0)?.0, SECRET);
    Ok(())
}

#[test]
fn data_is_readable_on_the_wire_only_without_encrypt() {
    let ranks = program(tell_secret);
    for encrypt in [false, true] {
        let relayed = RelayedCluster::new(2, &format!("encrypt = {encrypt}"));
        relayed.start_relayed(&ranks, 2).succeeds();
        let captured = relayed.faults.captured.lock();
        assert_eq!(captured.windows(SECRET.len()).any(|window| window == SECRET), !encrypt);
    }
}

#[test]
fn a_node_links_only_to_those_that_it_talks_to_or_watches() {
    let ranks = program(|world| {
        if world.rank() == 0 {
            world.ssend(&[0u8], 2, 1)?;
            println!("sent");
            wait_for_the_test();
            return (1..world.size()).try_for_each(|other| world.send(&[0u8], other, 0));
        }
        if world.rank() == 2 {
            world.recv(&mut [0u8], 0, 1)?;
        }
        world.recv(&mut [0u8], 0, 0).map(drop)
    });
    let relayed = RelayedCluster::new(5, "");
    let job = relayed.start(&ranks, 5);
    job.stdout_until(|text| text.contains("sent"));
    let links = relayed.cluster.status("a").links;
    assert!(links.iter().any(|link| link.node == "c" && link.state == LinkState::Up), "{links:?}");
    assert!(links.iter().all(|link| link.node != "d"), "{links:?}");
    job.succeeds();
}

#[test]
fn jobs_share_a_link_and_outlive_each_other() {
    let ranks = program(exchange_in_ring);
    let relayed = RelayedCluster::new(2, "");
    let (lasting, killed) = (relayed.start(&ranks, 2), relayed.start(&ranks, 4));
    assert_progresses(&lasting);
    assert_progresses(&killed);
    assert_eq!(relayed.cluster.status("a").links.len(), 1);
    drop(killed);
    wait_until("the killed job has gone", || relayed.cluster.status("a").jobs.len() == 1);
    assert_progresses(&lasting);
    lasting.succeeds();
}

#[test]
fn a_restarted_daemon_is_linked_to_afresh() {
    let ranks = program(exchange_in_ring);
    let mut relayed = RelayedCluster::new(2, "");
    relayed.start(&ranks, 2).succeeds();
    relayed.daemons.pop();
    relayed.daemons.push(relayed.cluster.start("b"));
    relayed.start(&ranks, 2).succeeds();
    wait_until("the old link is forgotten", || relayed.cluster.status("a").links.len() == 1);
}

#[test]
fn messages_cross_ipv6() {
    let ranks = program(exchange_in_ring);
    if std::net::TcpListener::bind("[::1]:0").is_err() {
        return eprintln!("skipped: this machine has no IPv6 loopback");
    }
    let cluster = TestCluster::at((0..2).map(|_| format!("[::1]:{}", free_port())).collect(), "");
    let _daemons = [cluster.start("a"), cluster.start("b")];
    ranks.run(&format!("-n 2 --map-by node --config '{}'", cluster.config)).succeeds();
}
