//! Jobs on the standing daemons of a cluster file.

use std::fs;
use std::io::Write;
use std::net::TcpListener;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use rankwire_daemon::channel::ConnectError;
use rankwire_daemon::protocol::{DaemonReply, DaemonRequest};
use rankwire_link::SecureError;
use rustix::process::{Resource, Signal};

use crate::fixtures::{TestCluster, limited, listening, pids, shell, stop, wait_until_gone};
use crate::support::{Run, is_alive, rankwire, status_field, wait_until};

const WAIT: &str = "echo pid $$; exec sleep 600";

#[test]
fn ranks_fill_the_slots_in_order_and_a_node_that_is_not_needed_may_be_down() {
    let cluster = TestCluster::new(2, "");
    let _a = cluster.start("a");
    let run = |size| cluster.shell(&format!("-n {size}"), "echo $R $RANKWIRE_NODE").finish();
    assert_eq!(run("2").succeeds().sorted_lines(), ["0 a", "1 a"]);
    let refused =
        run("3").fails_saying(&["cannot reach node b", "connection refused", "rankwire up"]);
    assert_eq!(refused.stdout, "");
    let _b = cluster.start("b");
    assert_eq!(run("3").succeeds().sorted_lines(), ["0 a", "1 a", "2 b"]);
}

#[test]
fn a_node_without_slots_has_its_core_count() {
    let cluster = TestCluster::new(1, "");
    let text = fs::read_to_string(&cluster.config).unwrap();
    fs::write(&cluster.config, text.replace("slots = 2", "")).unwrap();
    let _a = cluster.start("a");
    let job = cluster.shell("", "echo").succeeds();
    assert_eq!(job.stdout.len(), rankwire_daemon::process::core_count() as usize);
}

#[test]
fn ipv6_addresses_work() {
    if TcpListener::bind("[::1]:0").is_err() {
        return eprintln!("this machine has no IPv6 loopback");
    }
    let cluster = TestCluster::at(vec![format!("[::1]:{}", crate::support::free_port())], "");
    let _a = cluster.start("a");
    assert_eq!(cluster.shell("", "echo six").succeeds().stdout, "six\nsix\n");
}

#[test]
fn a_port_in_use_a_wrong_key_and_changed_encryption_are_named() {
    let (cluster, [_a]) = TestCluster::running();
    cluster.daemon_command("a").fails_saying(&[&cluster.addresses[0], "address already in use"]);
    let other = TestCluster::at(cluster.addresses.clone(), "");
    other.shell("", "true").fails_saying(&["node a", "wrong key"]);
    let encrypted = cluster.write("encrypted.toml", &cluster.addresses, "encrypt = true");
    shell(&format!("--config '{encrypted}'"), "true")
        .fails_saying(&["started with `encrypt = false`"]);
    rankwire(&["daemon", "--config", &cluster.config, "--node", "z"]).fails_saying(&["\"z\""]);
}

#[test]
fn ending_one_job_spares_another_and_its_orphans() {
    let (cluster, [_a]) = TestCluster::running();
    let script = "(setsid sh -c 'echo pid $$; exec sleep 600' &); echo pid $$; read line; true";
    let [doomed, spared] = [(); 2].map(|()| cluster.shell("-n 1", script).start());
    let (doomed_family, spared_family) = (pids(&doomed, 2), pids(&spared, 2));
    doomed.signal(Signal::KILL);
    wait_until_gone(&doomed_family);
    assert_eq!(cluster.status("a").jobs.len(), 1);
    assert!(spared_family.iter().all(|&pid| is_alive(pid)));
    spared.succeeds();
    assert!(!spared_family.into_iter().any(is_alive));
}

#[test]
fn status_lists_a_job_and_kill_ends_it_on_every_node() {
    let (cluster, [_a, _b]) = TestCluster::running();
    let job = cluster.shell("-n 3 --keep-going", WAIT).start();
    let ranks = pids(&job, 3);
    let listed = cluster.status("b").jobs.remove(0);
    assert_eq!((listed.size, listed.ranks.len(), listed.ranks[0].rank), (3, 1, 2));
    assert!(listed.command.starts_with("sh -c") && !listed.command.contains('\n'));
    assert!(ranks.contains(&listed.ranks[0].pid.unwrap()));

    let kill = || cluster.ask("b", &DaemonRequest::Kill { job: listed.id });
    assert!(matches!(kill(), DaemonReply::Done));
    assert_eq!(job.exits_with(137).stderr, "error: the job was killed by `rankwire kill`\n");
    assert!(!ranks.into_iter().any(is_alive));
    wait_until("the job is forgotten", || cluster.status("b").jobs.is_empty());
    assert!(matches!(kill(), DaemonReply::Refused(_)));
    let logs = cluster.ask("b", &DaemonRequest::Logs);
    assert!(matches!(logs, DaemonReply::Logs(log) if log.contains("killed on request")));
}

#[test]
fn a_probe_says_who_answers_and_a_shutdown_ends_the_daemon() {
    let (cluster, [_a, b]) = TestCluster::running();
    let probe =
        || match cluster.ask("a", &DaemonRequest::Probe(cluster.addresses[1].parse().unwrap())) {
            DaemonReply::Probed { outcome, .. } => outcome.map(|hello| hello.node_name),
            other => panic!("{other:?}"),
        };
    assert_eq!(probe(), Ok("b".into()));
    let mut channel = cluster.connect("b");
    assert!(matches!(channel.request(&DaemonRequest::Shutdown), Ok(DaemonReply::Done)));
    assert!(matches!(channel.recv::<DaemonReply>(), Err(SecureError::Closed)));
    b.succeeds();
    assert_eq!(probe(), Err(ConnectError::Refused));
}

#[test]
fn sigterm_of_a_daemon_ends_its_jobs_and_blames_no_rank() {
    let (cluster, [_a, b]) = TestCluster::running();
    let job = cluster.shell("", WAIT).start();
    let ranks = pids(&job, 4);
    b.signal(Signal::TERM);
    let blame = "error: node b was shut down: its daemon was told to stop\n  ranks 2-3 ran there\n";
    assert_eq!(job.exits_with(1).stderr, blame);
    b.succeeds();
    assert!(!ranks.into_iter().any(is_alive));
}

#[test]
fn a_silent_node_is_reported_then_forgiven_or_declared_dead() {
    let (cluster, [_a, b]) = TestCluster::running();
    let patient = cluster.write("patient.toml", &cluster.addresses, "warn_after = \"1s\"");
    let short_limits = "warn_after = \"1s\"\ndead_after = \"3s\"";
    let impatient = cluster.write("impatient.toml", &cluster.addresses, short_limits);
    let script = "echo pid $$; [ $R = 0 ] && read line; true";
    let [forgiving, strict] =
        [&patient, &impatient].map(|config| shell(&format!("--config '{config}'"), script).start());
    let _ = (pids(&forgiving, 4), pids(&strict, 4));
    b.signal(Signal::STOP);
    forgiving.stderr_until(|text| text.contains("warning: node b has been silent"));
    strict.stderr_until(|text| text.contains("error: node b is dead: its daemon has been silent"));
    b.signal(Signal::CONT);
    forgiving.stderr_until(|text| text.contains("node b is back"));
    forgiving.succeeds();
    strict.exits_with(1);
}

#[test]
fn an_answer_that_came_while_the_launcher_was_stopped_counts() {
    let cluster = TestCluster::new(1, "warn_after = \"1s\"\ndead_after = \"4s\"");
    let daemon = cluster.start("a");
    let job = cluster.start_idle_job();
    stop(&daemon);
    job.stderr_until(|text| text.contains("node a has been silent"));
    stop(&job);
    daemon.signal(Signal::CONT);
    // With the second that the warning took, the ping is then older than `dead_after`.
    std::thread::sleep(Duration::from_secs(3));
    cluster.status("a");
    job.signal(Signal::CONT);
    job.succeeds();
}

#[test]
fn a_staged_program_is_cached_by_content_and_starts_beside_its_copy() {
    let (cluster, [_a, _b]) = TestCluster::running();
    let program = cluster.path("tool");
    let run = |word: &str| {
        let mut file = fs::File::create(&program).unwrap();
        write!(file, "#!/bin/sh\necho {word} $0; pwd -P; exit\n{}", "#".repeat(1_500_000)).unwrap();
        let flags = format!("--config '{}' -ppn 1 --stage --wdir /absent ./tool", cluster.config);
        let job = crate::support::run(&flags).current_dir(&cluster.folder).succeeds();
        let lines = job.sorted_lines();
        let copies: Vec<String> =
            lines.iter().filter_map(|line| Some(line.strip_prefix(word)?.trim().into())).collect();
        for (copy, node) in copies.iter().zip(["a", "b"]) {
            assert!(copy.contains(&format!("cache-{node}/rankwire/staged/")), "{job:?}");
            assert!(lines.contains(&copy.strip_suffix("/tool").unwrap()), "{job:?}");
        }
        let [_, copy] = &copies[..] else { panic!("{job:?}") };
        (copy.clone(), fs::metadata(copy).unwrap().ino())
    };
    let first = run("one");
    assert_eq!(run("one"), first);
    assert_ne!(run("two").0, first.0);
    rankwire(&["run", "--stage", "./absent"])
        .fails_saying(&["cannot stage ./absent: no such file"]);
}

#[test]
fn running_short_of_descriptors_or_memory_fails_one_job_only() {
    let cluster = TestCluster::new(1, "");
    let mut command = cluster.daemon_command("a");
    let _a =
        listening(limited(limited(&mut command, Resource::Nofile, 1024), Resource::As, 1 << 30));
    let bystander = cluster.start_idle_job();
    let run = |size| cluster.shell(&format!("-n {size}"), "true").finish();
    run("400").fails_saying(&["too few file descriptors for 400 ranks beside its other jobs"]);
    run("250").fails_saying(&[
        "node a cannot make the job's shared memory: it needs",
        "(`ulimit -v`) is 1048576 KiB",
    ]);
    run("2").succeeds();
    bystander.succeeds();
}

#[test]
fn an_idle_daemon_never_wakes_and_holds_nothing_of_past_jobs() {
    let (cluster, [daemon]) = TestCluster::running();
    let entries =
        |folder| fs::read_dir(format!("/proc/{}/{folder}", daemon.pid())).unwrap().flatten();
    let run = || cluster.shell("", "echo").succeeds();
    let wakings = || {
        let ids = entries("task").map(|task| task.file_name().to_str().unwrap().parse().unwrap());
        let state = |id| status_field(id, "voluntary_ctxt_switches") + &status_field(id, "State");
        ids.map(state).collect::<String>()
    };
    cluster.status("a");
    let descriptors = entries("fd").count();
    run();
    run();
    wait_until("the jobs' descriptors are closed", || entries("fd").count() <= descriptors);
    let (mut last, mut unchanged) = (String::new(), 0);
    wait_until("the daemon sleeps undisturbed", || {
        unchanged = if std::mem::replace(&mut last, wakings()) == last { unchanged + 1 } else { 0 };
        unchanged > 250 && !last.contains("running")
    });
}
