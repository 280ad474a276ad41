//! The faults that need another machine's names or routes are planted by `.ci/ssh-cluster`.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;

use rankwire_daemon::channel::SecureChannel;
use rankwire_daemon::key_file;
use rankwire_daemon::protocol::{DaemonReply, DaemonRequest};
use rankwire_link::ClusterKey;
use rustix::process::Resource;

use crate::fixtures::{limited, listening};
use crate::scratch::Scratch;
use crate::support::{DEADLINE, assert_mentions};

#[track_caller]
fn assert_finds(scratch: &Scratch, phrases: &[&str]) {
    assert_mentions(&scratch.run("doctor").fails_saying(&["found 1 fault"]).stdout, phrases);
}

/// Has `serve` answer the next `callers` at the first node's address.
fn stand_in(
    scratch: &Scratch,
    callers: usize,
    serve: impl FnMut(TcpStream) + Send + 'static,
) -> thread::JoinHandle<()> {
    let listener = TcpListener::bind(("127.0.0.1", scratch.port)).unwrap();
    thread::spawn(move || listener.incoming().flatten().take(callers).for_each(serve))
}

fn replying(bytes: &'static [u8]) -> impl FnMut(TcpStream) {
    move |mut caller| {
        caller.write_all(bytes).unwrap();
        let _ = caller.read_to_end(&mut Vec::new());
    }
}

#[test]
fn doctor_follows_a_cluster_from_fault_to_health() {
    let scratch = Scratch::with_cluster("127.0.0.1 127.0.0.2");
    let stopped = scratch.run("doctor").fails_saying(&["found 2 faults"]);
    assert_mentions(&stopped.stdout, &["is closed", "no daemon is running", "rankwire up"]);
    scratch.run("up").succeeds();
    let healthy = scratch.run("doctor").succeeds().stdout;
    assert_mentions(&healthy, &["ok     links among 2 nodes", "healthy"]);
    scratch.set_mode("cluster.key", 0o640);
    assert_finds(&scratch, &["chmod 600 cluster.key"]);
}

#[test]
fn a_wrong_key_is_named_everywhere_and_mended_by_a_restart() {
    let scratch = Scratch::with_cluster("127.0.0.1");
    scratch.run("up").succeeds();
    scratch.write("cluster.key", &ClusterKey::generate().unwrap().to_hex());
    assert_finds(&scratch, &["wrong key", "up --restart"]);
    for command in ["run --config cluster.toml true", "status", "up"] {
        scratch.run(command).fails_saying(&["node 127.0.0.1", "wrong key"]);
    }
    scratch.run("up --restart").succeeds();
    scratch.run("doctor").succeeds();
}

#[test]
fn a_daemon_older_than_its_settings_is_reported() {
    let scratch = Scratch::with_cluster("127.0.0.1");
    scratch.run("up").succeeds();
    scratch.write("cluster.toml", &format!("encrypt = true\n{}", scratch.read("cluster.toml")));
    assert_finds(&scratch, &["encrypt = false", "up --restart"]);
    assert_mentions(&scratch.run("up").succeeds().stderr, &["warning", "encrypt = false"]);
    scratch.run("run --config cluster.toml true").fails_saying(&["encrypt"]);
}

#[test]
fn another_protocol_version_and_another_program_are_told_apart() {
    let scratch = Scratch::with_cluster("127.0.0.1");
    let other_version = stand_in(&scratch, 2, replying(b"RANKWIRE\0\0\x03\xe7"));
    assert_finds(&scratch, &["mixed versions", "protocol version 999"]);
    scratch.run("run --config cluster.toml true").fails_saying(&["protocol version 999"]);
    other_version.join().unwrap();

    let scratch = Scratch::with_cluster("127.0.0.1");
    stand_in(&scratch, 2, replying(b"HTTP/1.1 400 Bad Request\r\n\r\n"));
    assert_finds(&scratch, &["another program has port"]);
    scratch.run("up").fails_saying(&["another program has port"]);
}

#[test]
fn another_release_is_found() {
    let real = Scratch::with_cluster("127.0.0.1");
    real.run("up").succeeds();
    let key = key_file::load(&real.path("cluster.key")).unwrap();
    let mut daemon =
        SecureChannel::connect(([127, 0, 0, 1], real.port).into(), &key, DEADLINE).unwrap();
    let hello = daemon.peer().clone();
    let DaemonReply::Status(mut status) = daemon.request(&DaemonRequest::Status).unwrap() else {
        panic!("no status")
    };
    status.release = "0.0.1".into();

    let scratch = Scratch::with_cluster("127.0.0.1");
    scratch.write("cluster.key", &key.to_hex());
    stand_in(&scratch, 1, move |caller| {
        let mut channel = SecureChannel::accept(caller, &key, hello.clone(), DEADLINE).unwrap();
        channel.recv::<DaemonRequest>().unwrap();
        channel.send(&DaemonReply::Status(status.clone())).unwrap();
    });
    assert_finds(&scratch, &["mixed versions", "0.0.1", env!("CARGO_PKG_VERSION")]);
}

#[test]
fn a_low_limit_on_descriptors_is_found() {
    let scratch = Scratch::with_cluster("127.0.0.1");
    let mut command = scratch.command("daemon --config cluster.toml");
    let _daemon = listening(limited(&mut command, Resource::Nofile, 200));
    assert_finds(&scratch, &["descriptors is low: 200", "ulimit"]);
}
