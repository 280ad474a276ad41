//! Who may become a rank, and what a rank can do to others.

use std::io::{Read, Write};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixStream};

use rankwire::{ANY_SOURCE, Comm, Result};
use rankwire_device::join::{JoinReply, SOCKET_VARIABLE, decode_frame};
use rustix::process::{Resource, Uid};

use crate::fixtures::{TestCluster, limited, pids, shell};
use crate::support::{Placement, Run, program, raw_program};

fn ring(world: Comm) -> Result<()> {
    let (rank, size, mut got) = (world.rank(), world.size(), [0u64]);
    world.sendrecv(&[rank as u64], (rank + 1) % size, 0, &mut got, ANY_SOURCE, 0)?;
    assert_eq!(got[0] as usize, (rank + size - 1) % size);
    Ok(())
}

/// The reason that this rank's daemon gives for turning away a connection that says `speech`.
fn refusal(speech: &[u8]) -> String {
    let address = SocketAddr::from_abstract_name(std::env::var(SOCKET_VARIABLE).unwrap()).unwrap();
    let (mut socket, mut reply) = (UnixStream::connect_addr(&address).unwrap(), Vec::new());
    let _ = socket.write_all(speech);
    let _ = socket.read_to_end(&mut reply);
    match decode_frame(&reply).unwrap() {
        Some((JoinReply::Refused(reason), _)) => reason,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_node_takes_128_ranks_under_a_limit_of_1024_descriptors() {
    limited(&mut program(ring).run("-n 128"), Resource::Nofile, 1024).succeeds();
}

#[test]
fn messages_go_round_32_local_nodes() {
    program(ring).passes(32, Placement::Nodes(32));
}

#[test]
fn a_rank_joins_once_and_only_its_own_job() {
    let ranks = program(|_| Ok(()));
    let run = |script| shell("-n 1", script).args(ranks.words()).finish();
    run("\"$0\" \"$@\" && \"$0\" \"$@\"").fails_saying(&["has already joined as rank 0"]);
    run("RANKWIRE_RANK=9 \"$0\" \"$@\"").fails_saying(&["rank 9 does not run on node"]);
    run("RANKWIRE_JOB=00000000-0000-0000-0000-000000000000 \"$0\" \"$@\"")
        .fails_saying(&["has no job"]);
    run("RANKWIRE_RANK= \"$0\" \"$@\"").fails_saying(&["RANKWIRE_RANK"]);
}

#[test]
fn another_version_or_user_is_told_why_it_cannot_join() {
    let prober = raw_program(|| {
        assert!(refusal(&999u32.to_le_bytes()).contains("protocol version 999"));
        let oversized =
            [rankwire_device::PROTOCOL_VERSION, u32::MAX].map(u32::to_le_bytes).concat();
        assert!(refusal(&oversized).contains("over the limit"));
        // Only root can become another user.
        if rustix::process::geteuid().is_root() {
            rustix::thread::set_thread_uid(Uid::from_raw(65534)).unwrap();
            assert!(refusal(b"").contains("another user"));
        }
    });
    prober.run("-n 1").succeeds();
}

#[test]
fn jobs_on_the_same_daemons_see_only_their_own_messages_even_when_one_scribbles() {
    let talker = program(|world| {
        let mine: u64 = std::env::var("MARK").unwrap().parse().unwrap();
        for round in 0..200 {
            let (next, mut got) = ((world.rank() + 1) % world.size(), [0u64]);
            world.sendrecv(&[mine], next, 0, &mut got, ANY_SOURCE, 0)?;
            assert_eq!(got[0], mine);
            if round == 100 && world.rank() == 0 {
                println!("\npid {}", std::process::id());
                std::io::stdin().read_line(&mut String::new()).unwrap();
            }
        }
        Ok(())
    });
    let scribbler = raw_program(|| {
        let joined = rankwire_device::join::join().unwrap().unwrap();
        let size = rustix::fs::fstat(&joined.memory).unwrap().st_size as usize;
        let noise: Vec<u8> = (0..size.min(8 << 20)).map(|index| (index % 251) as u8 | 1).collect();
        rustix::io::pwrite(&joined.memory, &noise, 0).unwrap();
        assert!(rustix::fs::ftruncate(&joined.memory, 0).is_err());
        rustix::io::write(&joined.daemon_bell, &1u64.to_ne_bytes()).unwrap();
    });
    let (cluster, [_a, _b]) = TestCluster::running();
    let talkers = ["MARK=1", "MARK=2"]
        .map(|mark| talker.run(&format!("--config '{}' -x {mark}", cluster.config)).start());
    talkers.iter().for_each(|job| drop(pids(job, 1)));
    let scribbled = scribbler.run(&format!("--config '{}' -ppn 1", cluster.config)).finish();
    assert!(scribbled.code == 0 || scribbled.stderr.contains("broke the job"), "{scribbled:?}");
    for job in talkers {
        job.succeeds();
    }
}
