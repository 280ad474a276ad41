//! What the two ends of a launcher's connection make of a close, a stop and a dial that was given up.

use std::net::TcpListener;
use std::sync::atomic::Ordering::SeqCst;
use std::thread;
use std::time::Duration;

use mio::{Poll, Token};
use rankwire_daemon::channel::SecureChannel;
use rankwire_daemon::protocol::{DaemonReply, DaemonRequest, JobConnection, is_ordinary_close};
use rankwire_link::{Hello, Purpose};
use rustix::process::Signal;

use crate::fixtures::{TestCluster, shell};
use crate::relayed::RelayedCluster;
use crate::support::{Run, Running, is_stopped, wait_until};

const TIMEOUT: Duration = Duration::from_secs(60);

/// Whether the peer sees an ordinary close when `close` is given a channel with a message unread.
fn closes_in_the_ordinary_way(close: impl FnOnce(SecureChannel)) -> bool {
    let key = TestCluster::new(1, "").load().key().unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (near, mut far) = thread::scope(|scope| {
        let near =
            scope.spawn(|| SecureChannel::connect(listener.local_addr().unwrap(), &key, TIMEOUT));
        let hello = Hello::anonymous(Purpose::Command);
        let far = SecureChannel::accept(listener.accept().unwrap().0, &key, hello, TIMEOUT);
        (near.join().unwrap().unwrap(), far.unwrap())
    });
    [&near, &far].iter().for_each(|end| end.set_timeout(Some(TIMEOUT)).unwrap());
    far.send(&1u8).unwrap();
    near.stream().peek(&mut [0]).unwrap();
    close(near);
    is_ordinary_close(&far.recv::<u8>().unwrap_err())
}

#[test]
fn unread_data_does_not_turn_a_deliberate_close_into_a_reset() {
    assert!(closes_in_the_ordinary_way(drop));
    assert!(closes_in_the_ordinary_way(|channel| {
        let (stream, session) =
            channel.register(Poll::new().unwrap().registry(), Token(0)).unwrap();
        JobConnection::default().attach(stream, session);
    }));
    assert!(!closes_in_the_ordinary_way(SecureChannel::reset));
}

/// Starts a job whose launcher's connections the relay counts. It runs until its input closes.
fn counted_job(relayed: &RelayedCluster) -> Running {
    relayed.faults.includes_launcher.store(true, SeqCst);
    // The deadlock check would dial too.
    let flags = format!("--no-deadlock-check {}", relayed.relayed_flags(1));
    let job = shell(&flags, "echo up; exec cat").start();
    job.stdout_until(|text| text == "up\n");
    job
}

#[test]
fn a_dial_that_was_given_up_does_not_replace_the_launchers_socket() {
    let relayed = RelayedCluster::new(1, "");
    let (job, daemon) = (counted_job(&relayed), &relayed.daemons[0]);
    let (address, key) =
        (relayed.cluster.addresses[0].parse().unwrap(), relayed.cluster.load().key().unwrap());
    let dial = || SecureChannel::connect(address, &key, TIMEOUT).unwrap();
    let mut stale = dial();
    let Ok(DaemonReply::Status(status)) = stale.request(&DaemonRequest::Status) else {
        panic!("the daemon gave no status")
    };
    let links = relayed.faults.links.load(SeqCst);
    daemon.signal(Signal::STOP);
    wait_until("the daemon has stopped", || is_stopped(daemon.pid()));
    stale.send(&DaemonRequest::Resume { job: status.jobs[0].id }).unwrap();
    stale.reset();
    daemon.signal(Signal::CONT);
    // The daemon has dealt with the stale request by the time that it has answered a later dial.
    dial();
    job.succeeds();
    assert_eq!(relayed.faults.links.load(SeqCst), links);
}

#[test]
fn an_answer_that_came_while_the_launcher_was_stopped_is_no_silence() {
    let relayed = RelayedCluster::new(1, "");
    let job = counted_job(&relayed);
    // The launcher asks for a heartbeat each second, so it stops with a request unanswered.
    relayed.faults.silent.store(true, SeqCst);
    thread::sleep(Duration::from_millis(1300));
    job.signal(Signal::TSTP);
    wait_until("the launcher has stopped", || is_stopped(job.pid()));
    relayed.faults.silent.store(false, SeqCst);
    // A connection that has been silent for 2 s is replaced.
    thread::sleep(Duration::from_secs(2));
    let links = relayed.faults.links.load(SeqCst);
    job.signal(Signal::CONT);
    job.succeeds();
    assert_eq!(relayed.faults.links.load(SeqCst), links);
}
