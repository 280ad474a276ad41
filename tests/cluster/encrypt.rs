//! `--encrypt`, with each way in which a job comes by its daemons.

use std::process::Command;

use rankwire::{Comm, Result};

use crate::join::node;
use crate::scratch::Scratch;
use crate::slurm::{SRUN, in_allocation};
use crate::support::{Run, free_port, program, wait_for_the_test};

/// Rank 0 sends rank 1 many records' worth, and rank 1 sends it back.
fn echo(world: &Comm) -> Result<()> {
    let data: Vec<u32> = (0..300_000).collect();
    if world.rank() == 0 {
        world.send(&data, 1, 0)?;
    }
    assert!(world.recv_vec::<u32>(1 - world.rank(), 0)?.0 == data);
    if world.rank() == 1 {
        world.send(&data, 0, 0)?;
    }
    Ok(())
}

/// Runs a job to its successful end, and counts the daemons that say that they encrypt.
#[track_caller]
fn encrypting_daemons(command: &mut Command) -> usize {
    command.env("RANKWIRE_LOG", "info").succeeds().stderr.matches("encrypts message data").count()
}

#[test]
fn local_nodes_encrypt_only_when_asked() {
    let ranks = program(|world| echo(&world));
    let scratch = Scratch::new();
    for (mut command, expected) in [
        (scratch.command("run -n 2 --local-nodes 2"), 0),
        (scratch.command("run -n 2 --local-nodes 2 --encrypt"), 2),
        (scratch.command("mpiexec -n 2 --local-nodes 2 --encrypt"), 2),
    ] {
        assert_eq!(encrypting_daemons(command.args(ranks.words())), expected, "{command:?}");
    }
    let mut bench = scratch.command("bench --local-nodes 2 --encrypt match-10");
    assert_eq!(encrypting_daemons(&mut bench), 2);
}

/// A daemon that the flag did not reach would refuse the job, since the launch asks for encryption.
#[test]
fn daemons_over_ssh_and_under_slurm_accept_and_carry_an_encrypted_job() {
    let ranks = program(|world| echo(&world));
    let scratch = Scratch::new();
    scratch.command("run --host me@127.0.0.2,127.0.0.1 --encrypt").args(ranks.words()).succeeds();
    scratch.script("srun", SRUN);
    in_allocation(&scratch, "1,1", "run --interface lo --encrypt").args(ranks.words()).succeeds();
}

#[test]
fn node_0_turns_encryption_on_for_the_nodes_that_join() {
    let ranks = program(|world| {
        echo(&world)?;
        if world.rank() == 0 {
            println!("echoed");
            wait_for_the_test();
        }
        world.barrier()
    });
    let scratch = Scratch::with_cluster("127.0.0.1");
    let ports = [free_port(), free_port()];
    let follower = node(&scratch, 1, 2, &format!("--port {} true", ports[1])).start();
    let mut leader = node(&scratch, 0, 2, &format!("--port {} -ppn 1 --encrypt", ports[0]));
    let mut leader = leader.args(ranks.words()).start();
    leader.stdout_until(|text| text.contains("echoed"));

    // These daemons have the key in the file, so `status` can ask them.
    let host = rankwire_sys::process::host_name();
    let table = |index: usize| {
        format!("[[node]]\nname = '{host}-{index}'\naddress = '127.0.0.1:{}'\n", ports[index])
    };
    scratch.write("cluster.toml", &(table(0) + &table(1)));
    let status = scratch.status();
    for index in 0..2 {
        assert_eq!(status["nodes"][index]["links"][0]["encrypted"], true, "{status:#}");
    }
    drop(leader.stdin());
    leader.succeeds();
    follower.succeeds();
}

#[test]
fn a_node_that_asks_for_encryption_does_not_join_a_job_without() {
    let scratch = Scratch::with_cluster("127.0.0.1");
    let nodes = [node(&scratch, 0, 2, "true"), node(&scratch, 1, 2, "--encrypt true")];
    for command in nodes.map(|mut command| command.start()) {
        command.fails_saying(&["node 1 has --encrypt, but node 0 does not"]);
    }
}

#[test]
fn standing_daemons_run_the_job_only_if_they_encrypt() {
    let scratch = Scratch::with_cluster("127.0.0.1");
    let run = || scratch.run("run --config cluster.toml --encrypt -n 1 echo ran");
    scratch.run("up").succeeds();
    let advice = ["--encrypt", "`encrypt = true`", "up --restart --config cluster.toml"];
    assert_eq!(run().fails_saying(&advice).stdout, "");
    scratch.run("bench --config cluster.toml --encrypt nothing").fails_saying(&advice);
    scratch.write("cluster.toml", &format!("encrypt = true\n{}", scratch.read("cluster.toml")));
    assert_eq!(run().fails_saying(&["started with `encrypt = false`"]).stdout, "");
    scratch.run("up --restart").succeeds();
    assert_eq!(run().succeeds().stdout, "ran\n");
}
