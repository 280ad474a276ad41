//! Connections that should not be there, and connections that break.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rustix::process::{Resource, Signal};

use crate::fixtures::{TestCluster, limited, listening, shell, stop};
use crate::support::{DEADLINE, Run};

/// What each connection sent, in the order that they were made.
type Recordings = Arc<Mutex<Vec<Vec<u8>>>>;

/// Forwards each connection to `target`, and resets it once `lifetime_bytes` have come back.
fn relay(target: String, lifetime_bytes: u64) -> (String, Recordings) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, recordings) = (listener.local_addr().unwrap().to_string(), Recordings::default());
    let shared = recordings.clone();
    std::thread::spawn(move || {
        for (index, near) in listener.incoming().flatten().enumerate() {
            let (far, recordings) = (TcpStream::connect(&target).unwrap(), shared.clone());
            recordings.lock().push(Vec::new());
            std::thread::spawn(move || {
                forward(&near, &far, lifetime_bytes, |sent| recordings.lock()[index].extend(sent));
            });
        }
    });
    (address, recordings)
}

fn forward(mut near: &TcpStream, mut far: &TcpStream, lifetime_bytes: u64, record: impl Fn(&[u8])) {
    for socket in [near, far] {
        socket.set_nodelay(true).unwrap();
        socket2::SockRef::from(socket).set_linger(Some(Duration::ZERO)).unwrap();
    }
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let _ = std::io::copy(&mut far.take(lifetime_bytes), &mut near);
            let _ = near.shutdown(Shutdown::Read);
        });
        let mut piece = vec![0; 1 << 16];
        while let Ok(bytes @ 1..) = near.read(&mut piece) {
            record(&piece[..bytes]);
            let _ = far.write_all(&piece[..bytes]);
        }
        let _ = far.shutdown(Shutdown::Read);
    });
}

/// Whether the daemon hangs up on a connection that says this.
fn is_dropped(address: &str, speech: &[u8]) -> bool {
    let mut stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(DEADLINE)).unwrap();
    let _ = stream.write_all(speech);
    let error = stream.read_to_end(&mut Vec::new()).err();
    error.is_none_or(|error| error.kind() == std::io::ErrorKind::ConnectionReset)
}

#[test]
fn a_thousand_strays_are_dropped_with_a_few_log_lines_while_jobs_go_on() {
    rankwire_daemon::process::raise_descriptor_limit();
    let cluster = TestCluster::new(1, "");
    let address = &cluster.addresses[0];
    let daemon = listening(limited(&mut cluster.daemon_command("a"), Resource::Nofile, 256));
    let bystander = cluster.start_idle_job();

    assert!(is_dropped(address, b"GET / HTTP/1.1\r\nHost: a.example\r\n\r\n"));
    assert!(is_dropped(address, &[0xa7; 5000]));
    let silent: Vec<TcpStream> = (0..1000).map(|_| TcpStream::connect(address).unwrap()).collect();
    cluster.shell("", "true").succeeds();
    silent[0].set_read_timeout(Some(DEADLINE)).unwrap();
    assert_eq!((&silent[0]).read(&mut [0]).unwrap(), 0);

    assert_eq!(bystander.succeeds().stderr, "");
    daemon.signal(Signal::TERM);
    let log = daemon.succeeds().stderr;
    assert!(log.contains("does not speak the Rankwire protocol"), "{log}");
    assert!(log.matches("dropped").count() < 60, "{log}");
}

#[test]
fn a_connection_is_listened_to_before_it_can_give_way() {
    let cluster = TestCluster::new(1, "");
    let daemon = listening(limited(&mut cluster.daemon_command("a"), Resource::Nofile, 256));
    let say = |speech: &[u8]| {
        let mut stream = TcpStream::connect(&cluster.addresses[0]).unwrap();
        stream.write_all(speech).unwrap();
        stream
    };
    // Handshakes that have begun take all but one of the 32 places.
    let _stalled = [(); 31].map(|()| say(b"R"));
    cluster.status("a");
    stop(&daemon);
    let _batch = [say(&[0xa7; 100]), say(b""), say(b"")];
    daemon.signal(Signal::CONT);
    daemon.stderr_until(|log| log.contains("does not speak the Rankwire protocol"));
    assert_eq!(daemon.stderr_until(|_| true).matches("too many handshakes").count(), 2);
}

#[test]
fn a_replayed_launch_starts_nothing() {
    let (cluster, [_daemon]) = TestCluster::running();
    let (address, recordings) = relay(cluster.addresses[0].clone(), u64::MAX);
    let relayed = cluster.write("relayed.toml", &[address], "");
    let flags = format!("--config '{relayed}' -n 1");
    shell(&flags, "echo ran >>runs").current_dir(&cluster.folder).succeeds();
    let recording = recordings.lock()[0].clone();
    assert!(!recording.windows(8).any(|window| window == b"echo ran"), "the launch went in clear");
    assert!(is_dropped(&cluster.addresses[0], &recording));
    assert_eq!(std::fs::read_to_string(cluster.path("runs")).unwrap(), "ran\n");
}

#[test]
fn resets_between_launcher_and_daemon_lose_and_repeat_nothing() {
    let (cluster, [_daemon]) = TestCluster::running();
    let (address, recordings) = relay(cluster.addresses[0].clone(), 200_000);
    let relayed = cluster.write("relayed.toml", &[address], "");
    let text: String = (0..300_000).map(|number| format!("{number}\n")).collect();
    let mut job = shell(&format!("--config '{relayed}'"), "exec cat").start();
    job.stdin().write_all(text.as_bytes()).unwrap();
    let job = job.succeeds();
    assert!(job.stdout == text && job.stderr.is_empty());
    assert!(recordings.lock().len() >= 10);
}
