use rustix::process::Signal;

use crate::fixtures::wait_until_gone;
use crate::scratch::{Scratch, WHERE};
use crate::support::{Run, assert_mentions, is_alive, signal, wait_until};

fn daemon_pids(scratch: &Scratch) -> Vec<u32> {
    let pid = |node: &serde_json::Value| node["pid"].as_u64().unwrap() as u32;
    scratch.status()["nodes"].as_array().unwrap().iter().map(pid).collect()
}

#[test]
fn three_commands_lead_from_hosts_to_a_job() {
    let scratch = Scratch::with_cluster("127.0.0.1:1 me@127.0.0.2:2");
    let too_early = scratch.run("run --config cluster.toml true");
    too_early.fails_saying(&["connection refused", "rankwire up"]);
    assert_eq!(scratch.run("up").succeeds().stdout.matches("started").count(), 2);
    let job = scratch.command("run --config cluster.toml").args(WHERE).succeeds();
    assert_eq!(job.sorted_lines(), ["0 127.0.0.1", "1 127.0.0.2", "2 127.0.0.2"]);

    let key = scratch.read("cluster.key");
    let state = format!("home of 127.0.0.2/.local/state/rankwire/127.0.0.2-{}", scratch.port);
    assert_eq!(scratch.read(&format!("{state}/cluster.key")), key);
    let pids = daemon_pids(&scratch);
    let program = std::fs::read_link(format!("/proc/{}/exe", pids[1])).unwrap();
    assert!(program.to_str().unwrap().contains("home of 127.0.0.2/.cache/rankwire"), "{program:?}");

    assert_eq!(scratch.run("up").succeeds().stdout.matches("already running").count(), 2);
    assert_eq!(daemon_pids(&scratch), pids);
    let logins = scratch.read("ssh.log");
    assert_mentions(&logins, &["me@127.0.0.2"]);
    assert!(logins.lines().count() == 1 && !logins.contains(key.trim()), "{logins}");

    assert_eq!(scratch.run("down").succeeds().stdout.matches("stopped").count(), 2);
    wait_until_gone(&pids);
    assert_eq!(scratch.run("down").succeeds().stdout.matches("not running").count(), 2);
}

#[test]
fn two_ups_at_once_start_one_daemon() {
    let scratch = Scratch::with_cluster("127.0.0.1");
    let both = [scratch.command("up").start(), scratch.command("up").start()]
        .map(|up| up.succeeds().stdout);
    assert_eq!(both.concat().matches("started").count(), 1, "{both:?}");
}

#[test]
fn up_starts_what_it_can_and_passes_on_the_complaint_of_ssh() {
    let scratch = Scratch::with_cluster("127.0.0.1 locked@127.0.0.2");
    let complaint = ["cannot start node 127.0.0.2", "Permission denied", "without a prompt"];
    let up = scratch.run("up").fails_saying(&complaint);
    assert_mentions(&up.stdout, &["node 127.0.0.1: started"]);
    scratch.run("up --ssh no-such-ssh").fails_saying(&["cannot run no-such-ssh"]);
    let status = scratch.run("status").fails_saying(&["cannot reach node 127.0.0.2"]);
    assert_mentions(&status.stdout, &[" up ", " down\n", env!("CARGO_PKG_VERSION")]);
    assert_eq!(scratch.status()["nodes"][1]["state"], "down");
}

#[test]
fn bench_crosses_to_the_second_node_although_the_first_has_room() {
    let scratch = Scratch::with_cluster("127.0.0.1:2 locked@127.0.0.2:2");
    scratch.run("up").fails_saying(&["cannot start node 127.0.0.2"]);
    scratch.run("run --config cluster.toml -n 2 true").succeeds();
    scratch.run("bench --config cluster.toml -n 2 nothing").fails_saying(&["node 127.0.0.2"]);
}

#[test]
fn status_shows_a_job_and_kill_ends_it() {
    let scratch = Scratch::with_cluster("127.0.0.1:1 127.0.0.2:1");
    scratch.run("up").succeeds();
    let mut shell = scratch.command("run --config cluster.toml sh -c");
    let job = shell.args(["echo $$; exec sleep 600", "\x1b[2J"]).start();
    let printed = job.stdout_until(|text| text.lines().count() == 2);
    let status = scratch.status();
    let listed = &status["jobs"][0];
    assert_eq!((&listed["size"], &listed["ranks"][1]["node"]), (&2.into(), &"127.0.0.2".into()));
    assert_mentions(&printed, &[&listed["ranks"][1]["pid"].to_string()]);
    let id = &listed["id"].as_str().unwrap()[..8];
    let tables = scratch.run("status").succeeds().stdout;
    assert_mentions(&tables, &[id, "sleep 600"]);
    assert!(!tables.contains('\x1b'));

    scratch.run("kill nothing").fails_saying(&["no running job", id]);
    scratch.run(&format!("kill {id}")).succeeds();
    job.fails_saying(&["rankwire kill"]);
    wait_until("the ranks are gone", || !printed.lines().any(|pid| is_alive(pid.parse().unwrap())));
}

#[test]
fn kill_needs_no_cluster_file_for_a_job_launched_here() {
    let scratch = Scratch::new();
    let marker = format!("marker-{}", scratch.port);
    let job = scratch.command("run -n 1 sh -c").args(["echo up; exec sleep 600", &marker]).start();
    job.stdout_until(|text| text == "up\n");
    let listing = scratch.run("kill nothing").fails_saying(&[&marker]).stderr;
    let headline = listing.lines().find(|line| line.contains(&marker)).unwrap();
    scratch.run(&format!("kill {}", &headline.trim()["job ".len()..][..8])).succeeds();
    job.fails_saying(&["rankwire kill"]);
}

#[test]
fn logs_come_from_a_daemon_or_from_the_file_that_it_left() {
    let scratch = Scratch::with_cluster("127.0.0.1 127.0.0.2");
    scratch.run("up").succeeds();
    let all = scratch.run("logs").succeeds().stdout;
    assert_mentions(&all, &["127.0.0.1: ", "127.0.0.2: ", "listening"]);
    signal(daemon_pids(&scratch)[1], Signal::KILL);
    wait_until("the daemon is dead", || scratch.status()["nodes"][1]["state"] == "down");
    let logs = scratch.run("logs --node 127.0.0.2").succeeds();
    assert!(logs.stdout.contains("listening") && !logs.stdout.contains("127.0.0.1: "), "{logs:?}");
    scratch.run("logs --node c").fails_saying(&["no node is called \"c\"", "127.0.0.1, 127.0.0.2"]);
}
