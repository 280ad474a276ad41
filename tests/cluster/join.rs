//! Jobs whose nodes each run `rankwire run --join`.

use std::net::TcpStream;
use std::process::Command;

use rustix::process::Signal;

use crate::fixtures::pids;
use crate::scratch::Scratch;
use crate::support::{Run, is_stopped, wait_until};

pub fn node(scratch: &Scratch, rank: u32, nodes: u32, rest: &str) -> Command {
    let join = format!("--join 127.0.0.1:{} --key-file cluster.key", scratch.port);
    scratch.command(&format!("run --nodes {nodes} --node-rank {rank} {join} {rest}"))
}

fn wait_for_node_0(scratch: &Scratch) {
    wait_until("node 0 listens", || TcpStream::connect(("127.0.0.1", scratch.port)).is_ok());
}

#[test]
fn nodes_start_in_any_order_and_take_their_settings_from_flags_or_the_environment() {
    let scratch = Scratch::with_cluster("127.0.0.1");
    let program = "-ppn 1 printenv RANKWIRE_NODE";
    let early = node(&scratch, 2, 3, program).start();
    let leader = node(&scratch, 0, 3, program).start();
    wait_for_node_0(&scratch);
    let mut late = scratch.command(&format!("run {program}"));
    late.env("RANKWIRE_NODES", "3").env("RANKWIRE_NODE_RANK", "1");
    late.env("RANKWIRE_KEY_FILE", "cluster.key");
    late.env("RANKWIRE_JOIN", format!("127.0.0.1:{}", scratch.port)).succeeds();
    early.succeeds();
    let job = leader.succeeds();
    let suffixes: Vec<_> =
        job.sorted_lines().iter().map(|name| name.rsplit('-').next().unwrap()).collect();
    assert_eq!(suffixes, ["0", "1", "2"]);
}

#[test]
fn with_grace_every_node_outlasts_a_sigterm() {
    let scratch = Scratch::with_cluster("127.0.0.1");
    let script = "trap 'sleep 2; echo saved; exit' TERM; sleep 600 & echo pid $$; wait";
    let start = |rank| node(&scratch, rank, 2, "--grace 600 -ppn 1 sh -c").arg(script).start();
    let [leader, follower] = [0, 1].map(start);
    pids(&leader, 2);
    wait_until("the follower has heard of the start", || {
        let threads = std::fs::read_dir(format!("/proc/{}/task", follower.pid())).unwrap();
        threads
            .flatten()
            .any(|it| std::fs::read(it.path().join("comm")).is_ok_and(|name| name == b"grace\n"))
    });
    follower.signal(Signal::TERM);
    leader.signal(Signal::TERM);
    assert_eq!(leader.exits_with(143).stdout.matches("saved").count(), 2);
    follower.exits_with(143);
}

#[test]
fn a_wrong_key_is_turned_away_and_every_node_exits_with_the_code_of_the_job() {
    let scratch = Scratch::with_cluster("127.0.0.1");
    let leader = node(&scratch, 0, 2, "sh -c").arg("exit 7").start();
    let mut stranger = Scratch::with_cluster("127.0.0.1");
    stranger.port = scratch.port;
    node(&stranger, 1, 2, "true").fails_saying(&["wrong key", "--key-file"]);
    node(&scratch, 1, 2, "true").exits_with(7);
    leader.exits_with(7);
}

#[test]
fn nodes_that_disagree_all_say_so() {
    let scratch = Scratch::with_cluster("127.0.0.1");
    for command in [node(&scratch, 0, 2, "true").start(), node(&scratch, 1, 3, "true").start()] {
        command.fails_saying(&["has --nodes 3, but node 0 has --nodes 2"]);
    }
    for command in [0, 1, 1].map(|rank| node(&scratch, rank, 3, "true").start()) {
        command.fails_saying(&["two commands have --node-rank 1"]);
    }
    node(&scratch, 2, 2, "true").fails_saying(&["out of range"]);
    scratch.run("run --nodes 2 --node-rank 0 true").fails_saying(&["--join", "--key-file"]);
}

#[test]
fn a_node_that_never_comes_is_named() {
    let scratch = Scratch::with_cluster("127.0.0.1");
    node(&scratch, 0, 3, "--join-timeout 0 true").fails_saying(&["nodes 1, 2 did not join"]);
    node(&scratch, 1, 3, "--join-timeout 0 true")
        .fails_saying(&["cannot join node 0", "connection refused"]);
}

#[test]
fn the_loss_of_either_command_ends_the_other() {
    for (victim, phrase) in [(0, "lost node 0"), (1, "-1")] {
        let scratch = Scratch::with_cluster("127.0.0.1");
        let start =
            |rank| node(&scratch, rank, 2, "-ppn 1 sh -c").arg("echo up; exec sleep 600").start();
        let mut commands = vec![start(0), start(1)];
        commands[0].stdout_until(|text| text.lines().count() == 2);
        commands.remove(victim).signal(Signal::KILL);
        commands.remove(0).fails_saying(&[phrase]);
    }
}

#[test]
fn a_signal_ends_node_0s_wait_for_a_stopped_command() {
    let scratch = Scratch::with_cluster("127.0.0.1");
    let script = "echo up; read line; true";
    let mut leader = node(&scratch, 0, 2, "-ppn 1 sh -c").arg(script).start();
    let follower = node(&scratch, 1, 2, "true").start();
    leader.stdout_until(|text| text.lines().count() == 2);
    follower.signal(Signal::STOP);
    wait_until("the follower has stopped", || is_stopped(follower.pid()));
    drop(leader.stdin());
    leader.stderr_until(|text| text.contains("still waiting for node 1 to take"));
    leader.signal(Signal::TERM);
    leader.exits_with(143);
    follower.signal(Signal::CONT);
    follower.succeeds();
}

#[test]
fn node_0s_daemon_may_have_the_port_at_which_the_nodes_met() {
    let scratch = Scratch::with_cluster("127.0.0.1");
    let leader = node(&scratch, 0, 2, &format!("--port {} -ppn 1 true", scratch.port)).start();
    node(&scratch, 1, 2, "true").succeeds();
    leader.succeeds();
}

#[test]
fn a_command_that_comes_during_the_job_waits_for_the_next() {
    let scratch = Scratch::with_cluster("127.0.0.1");
    let leader = node(&scratch, 0, 2, "-ppn 1 sh -c").arg("echo up; read line; true").start();
    let follower = node(&scratch, 1, 2, "true").start();
    leader.stdout_until(|text| text.lines().count() == 2);
    node(&scratch, 1, 2, "--join-timeout 0 true")
        .fails_saying(&["its job has started without this command", "--join-timeout"]);
    leader.succeeds();
    follower.succeeds();
}
