//! What becomes of a host as it is written: its letter case, and the address after `ifhn=`.

use std::fs;
use std::net::TcpStream;

use crate::scratch::{Scratch, WHERE};
use crate::slurm::{SRUN, in_allocation};
use crate::support::{Run, assert_mentions};

/// An `ssh` that says where it was sent, and goes nowhere.
const REFUSING_SSH: &str = r#"#!/bin/sh
while case $1 in -o) shift ;; -*) ;; *) false ;; esac; do shift; done
echo "$1" >>"$SCRATCH/destinations"
echo "sent to <$1>" >&2; exit 255
"#;

#[test]
fn letter_case_reaches_ssh_from_a_command_line_or_a_file() {
    let scratch = Scratch::new();
    scratch.script("ssh", REFUSING_SSH);
    scratch.write("hosts", "LocalHost user=Me\nlocalhost\n");
    scratch.write("ranks", "rank 0=Me@LocalHost slot=0\n");
    for line in [
        "run --host Me@LocalHost true",
        "run --hostfile hosts true",
        "run --hostfile hosts --host LOCALHOST true",
        "mpiexec -host Me@LocalHost true : -host localhost true",
        "mpiexec --rankfile ranks true",
    ] {
        scratch.run(line).fails_saying(&["daemon on localhost", "sent to <Me@LocalHost>"]);
    }
    let mut allocated = scratch.command("run true");
    allocated.env("LSB_MCPU_HOSTS", "127.0.0.2 1 LocalHost 1").fails_saying(&["<LocalHost>"]);
}

#[test]
fn letter_case_reaches_ssh_from_a_cluster_file() {
    let scratch = Scratch::with_cluster("Me@LocalHost");
    scratch.script("ssh", REFUSING_SSH);
    assert_mentions(&scratch.read("cluster.toml"), &["name = \"localhost\"", "\"localhost:"]);
    for line in ["up", "down", "doctor", "logs --node LOCALHOST"] {
        scratch.write("destinations", "");
        scratch.run(line);
        assert_eq!(scratch.read("destinations"), "Me@LocalHost\n", "{line}");
    }
}

#[test]
fn capitals_alone_do_not_send_this_machine_through_ssh() {
    let scratch = Scratch::new();
    let job = scratch.command("run --host LocalHost").args(WHERE).succeeds();
    assert_eq!(job.stdout, "0 localhost\n");

    let file = format!("[[node]]\naddress = \"LocalHost:{}\"\nslots = 1\n", scratch.port);
    scratch.write("cluster.toml", &file);
    scratch.run("up").succeeds();
    let job = scratch.command("run --config cluster.toml -H LOCALHOST").args(WHERE).succeeds();
    assert_eq!(job.stdout, "0 localhost\n");
    assert!(scratch.path(&format!(".local/state/rankwire/localhost-{}", scratch.port)).exists());
    assert!(!scratch.path("ssh.log").exists());
}

#[test]
fn ifhn_chooses_where_a_daemon_listens() {
    let scratch = Scratch::new();
    scratch.write("hosts", "127.0.0.1:1 ifhn=127.0.0.11\n127.0.0.2:1 ifhn=127.0.0.12\n");
    scratch.script("wait", "#!/bin/sh\necho $RANKWIRE_NODE; exec sleep 600");
    scratch.script("srun", SRUN);
    let listens_as_asked = |mut command: std::process::Command| {
        let job = command.start();
        let printed = job.stdout_until(|text| text.matches('\n').count() == 2);
        assert_mentions(&printed, &["127.0.0.1\n", "127.0.0.2\n"]);
        let listens = |last| TcpStream::connect((format!("127.0.0.{last}"), scratch.port)).is_ok();
        assert_eq!([1, 2, 11, 12].map(listens), [false, false, true, true], "{command:?}");
        job.signal(rustix::process::Signal::TERM);
        job.finish();
    };
    let options = format!("--port {} --interface lo -f hosts", scratch.port);
    listens_as_asked(scratch.command(&format!("run {options} ./wait")));
    listens_as_asked(scratch.command(&format!("mpiexec {options} --map-by seq ./wait")));
    listens_as_asked(in_allocation(&scratch, "1(x2)", &format!("run {options} ./wait")));
}

#[test]
fn init_takes_ifhn_for_the_address_and_the_host_for_the_login() {
    let scratch = Scratch::new();
    scratch.write("hosts", "a.example ifhn=127.0.0.11\nb.example ifhn=127.0.0.11\n");
    scratch.run("init -f hosts").fails_saying(&["b.example", "127.0.0.11", "earlier host"]);
    assert!(!fs::exists(scratch.path("cluster.toml")).unwrap());

    scratch.write("hosts", "A.example:2 ifhn=127.0.0.11\n");
    scratch.run("init -f hosts --port 9").succeeds();
    let node =
        "name = \"a.example\"\naddress = \"127.0.0.11:9\"\nslots = 2\nlogin = \"A.example\"\n";
    assert_mentions(&scratch.read("cluster.toml"), &[node]);
}
