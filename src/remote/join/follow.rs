//! A node other than 0: it runs a daemon for the job, and exits with the job's code.

use std::thread;
use std::time::{Duration, Instant};

use mio::{Events, Poll, Token};
use rankwire_daemon::channel::{ConnectError, SecureChannel};
use rankwire_daemon::mailbox::poll_until;
use rankwire_daemon::protocol::{DiallingEnd, JobConnection, ResumeTarget};
use rankwire_link::ClusterKey;
use socket2::{SockRef, TcpKeepalive};

use super::{
    HANDSHAKE_TIMEOUT, JobCode, JobCodeTaken, JoinGroup, LeaderMessage, NOTICE_DELAY, NodeHello,
    host_name, serve_here, silence_limits,
};
use crate::failure::{ErrorContext, Failure, Result, failure};
use crate::remote::listen::Listen;

const MAX_PAUSE: Duration = Duration::from_millis(500);
const KEEPALIVE: Duration = Duration::from_secs(1);

impl JoinGroup {
    pub(super) fn follow(
        &self,
        key: &ClusterKey,
        listen: &Listen,
        needs_encryption: bool,
        on_start: impl FnOnce() -> Result<()>,
    ) -> Result<u8> {
        let mut leader = self.find_leader(key)?;
        // Node 0 says nothing while it waits for the others, so only the kernel can notice that its machine has gone.
        let socket = SockRef::from(leader.stream());
        let keepalive = TcpKeepalive::new().with_time(KEEPALIVE).with_interval(KEEPALIVE);
        socket.set_tcp_keepalive(&keepalive)?;
        socket.set_tcp_user_timeout(Some(silence_limits().dead_after))?;
        let mut address = leader.stream().peer_addr()?;
        let own_ip = leader.stream().local_addr()?.ip();
        let lost = format!("lost node 0 at {} before the job's end", self.address);
        let JoinGroup { nodes, node_rank, .. } = *self;
        leader.send(&NodeHello { nodes, node_rank, host_name: host_name() }).context(&lost)?;
        let mut _daemon = None;
        loop {
            match leader.recv().context(&lost)? {
                LeaderMessage::Serve { name, encrypt } => {
                    // Node 0's flags count, but whoever asked for encryption must not silently go without.
                    let started = if needs_encryption && !encrypt {
                        Err(failure!("node {node_rank} has --encrypt, but node 0 does not")
                            .hint("give --encrypt to node 0 too"))
                    } else {
                        serve_here(name, key, own_ip, listen, encrypt)
                    };
                    let reply = started.as_ref().map(|(_, serving)| serving);
                    leader.send(&reply.map_err(Failure::to_string)).context(&lost)?;
                    _daemon = Some(started?);
                }
                LeaderMessage::Abandon { reason } => return Err(Failure::new(reason)),
                LeaderMessage::Started { incarnation, name: job, port } => {
                    on_start()?;
                    port.into_iter().for_each(|port| address.set_port(port));
                    let (key, limits) = (key.clone(), silence_limits());
                    let target = ResumeTarget {
                        address,
                        key,
                        incarnation,
                        job,
                        limits,
                        may_be_stopped: true,
                    };
                    let code = wait_for_code(leader, target).context(&lost)?;
                    if code != 0 {
                        let failure = failure!("the job failed with exit code {code}");
                        failure.hint("node 0 has its output").report();
                    }
                    return Ok(code);
                }
            }
        }
    }

    /// Dials until node 0 is there. Even its name may not exist before it starts.
    fn find_leader(&self, key: &ClusterKey) -> Result<SecureChannel> {
        let (since, address) = (Instant::now(), &self.address);
        let (mut pause, mut said) = (Duration::from_millis(10), false);
        loop {
            let cause = match SecureChannel::dial(address, key, HANDSHAKE_TIMEOUT) {
                Ok(channel) if channel.peer().incarnation.is_nil() => return Ok(channel),
                // This command may have been restarted, and node 0 will be too once it has noticed.
                Ok(channel) if channel.peer().node_name.is_empty() => {
                    ConnectError::Network("its job has started without this command".into())
                }
                Ok(channel) => ConnectError::OtherNode(channel.peer().node_name.clone()),
                Err(cause) => cause,
            };
            let hint = match cause {
                ConnectError::WrongKey => "give every node the same --key-file",
                ConnectError::Version { .. } => "run the same release of rankwire on every node",
                ConnectError::NotRankwire | ConnectError::OtherNode(_) => {
                    "give --join a port that is free"
                }
                _ if since.elapsed() >= self.timeout => {
                    let seconds = self.timeout.as_secs();
                    &format!("it did not appear in {seconds} s; --join-timeout allows longer")
                }
                _ => {
                    if since.elapsed() >= NOTICE_DELAY && !std::mem::replace(&mut said, true) {
                        eprintln!("rankwire: still waiting for node 0 at {address} ({cause})");
                    }
                    thread::sleep(pause);
                    pause = MAX_PAUSE.min(pause * 2);
                    continue;
                }
            };
            return Err(failure!("cannot join node 0 at {address}: {cause}").hint(hint));
        }
    }
}

/// Stays connected to node 0 until it gives the job's exit code.
fn wait_for_code(leader: SecureChannel, target: ResumeTarget) -> Result<u8> {
    SockRef::from(leader.stream()).set_tcp_user_timeout(None)?;
    let (mut poll, mut events) = (Poll::new()?, Events::with_capacity(4));
    let (stream, session) = leader.register(poll.registry(), Token(0))?;
    let mut connection = JobConnection::default();
    connection.attach(stream, session);
    let mut end = DiallingEnd::new(target, Token(0), Instant::now());
    loop {
        let now = Instant::now();
        if let Some(JobCode(code)) = connection.receive(now) {
            connection.send(&JobCodeTaken);
            connection.flush();
            return Ok(code);
        }
        let advanced = end.advance(&mut connection, poll.registry(), now);
        advanced.map_err(|loss| failure!("its command {loss}"))?;
        connection.flush();
        poll_until(&mut poll, &mut events, end.deadline(&connection))?;
        connection.wake();
        end.wake();
    }
}
