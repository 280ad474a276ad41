//! Daemons that `run` starts for one job, over `ssh`.

use rustix::process::Signal;

use crate::fixtures::wait_until_gone;
use crate::scratch::{Scratch, WHERE};
use crate::support::Run;

#[test]
fn a_dry_run_places_ranks_and_contacts_nobody() {
    let scratch = Scratch::new();
    scratch.write("hosts", "\u{feff}# two\r\nme@A.example slots=1\r\nb.example\r\nb.example\r\n");
    for hosts in [
        "--host a.example,b.example:2",
        "-H a.example -H b.example,b.example",
        "--hostfile hosts",
        "-f hosts",
    ] {
        let placed = scratch.run(&format!("run {hosts} --dry-run true")).succeeds().stdout;
        assert_eq!(placed, "0 a.example\n1 b.example\n2 b.example\n");
    }
    assert!(!scratch.path("ssh.log").exists());
}

#[test]
fn daemons_over_ssh_serve_one_job_and_do_not_outlive_a_killed_launcher() {
    let scratch = Scratch::new();
    let hosts = "run --host me@127.0.0.2:2,127.0.0.1";
    let placed = scratch.command(hosts).args(WHERE).succeeds();
    assert_eq!(placed.sorted_lines(), ["0 127.0.0.2", "1 127.0.0.2", "2 127.0.0.1"]);

    let awkward = "two  words '\"$HOME\" `id`";
    let mut job = scratch.command(&format!("{hosts} --port {} sh -c", scratch.port));
    let job = job.args(["echo $$ $PPID \"$0\"; exec sleep 600", awkward]).start();
    let printed = job.stdout_until(|text| text.matches(awkward).count() == 3);
    std::net::TcpStream::connect(("127.0.0.2", scratch.port)).unwrap();
    job.signal(Signal::KILL);
    let pids: Vec<u32> = printed.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    assert_eq!(pids.len(), 6);
    wait_until_gone(&pids);
}

#[test]
fn a_host_whose_limit_on_file_sizes_is_below_the_commands_length_says_so() {
    let scratch = Scratch::new();
    scratch.script("ssh", &scratch.read("ssh").replace("mkdir -p", "ulimit -f 200; mkdir -p"));
    let length = std::fs::metadata(env!("CARGO_BIN_EXE_rankwire")).unwrap().len().div_ceil(1024);
    let refusal = format!("at least {length} KiB, and the limit (ulimit -f) is 100 KiB");
    scratch
        .run("run --host me@127.0.0.2 true")
        .fails_saying(&["cannot copy the command", &refusal]);
}

#[test]
fn a_host_that_gets_no_daemon_is_named_with_the_cause() {
    let scratch = Scratch::new();
    let run = |flags: &str| scratch.run(&format!("run --host {flags} true"));
    run("127.0.0.1,locked@127.0.0.2").fails_saying(&["daemon on 127.0.0.2", "Permission denied"]);
    run("127.0.0.1 --interface nothing0").fails_saying(&["\"nothing0\"", "lo (127.0.0.1)"]);
    let _taken = std::net::TcpListener::bind(("127.0.0.1", scratch.port)).unwrap();
    run(&format!("127.0.0.1 --port {}", scratch.port)).fails_saying(&["in use"]);
}
