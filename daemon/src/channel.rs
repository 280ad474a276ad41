//! Blocking connections to daemons, as commands use them, and the reasons why connecting fails.

use std::io::{self, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::{Duration, Instant};

use mio::{Interest, Registry, Token};
use rankwire_link::{ClusterKey, Handshake, Hello, Purpose, SecureError, Session};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::closing::{ShutdownOnDrop, reset_on_close};
use crate::cluster::{NodeAddress, NodeConfig};

type Result<T, E = SecureError> = std::result::Result<T, E>;

const PROBE_TIMEOUT: Duration = Duration::from_secs(5);

/// A blocking connection whose handshake is done.
pub struct SecureChannel {
    stream: ShutdownOnDrop<TcpStream>,
    session: Session,
    peer: Hello,
}

/// Why an address gave no [`SecureChannel`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum ConnectError {
    #[error("the name does not resolve ({0})")]
    Unresolved(String),
    #[error("connection refused")]
    Refused,
    #[error("it did not answer in time")]
    Silent,
    #[error("{}", SecureError::NotRankwire)]
    NotRankwire,
    #[error("{}", SecureError::Version { theirs: *theirs })]
    Version { theirs: u32 },
    #[error("{}", SecureError::WrongKey)]
    WrongKey,
    #[error("the daemon there is node {0}")]
    OtherNode(String),
    #[error("{0}")]
    Network(String),
}

/// A node that could not be reached. [`Unreachable::remedy`] says what to do.
#[derive(Clone, Debug, thiserror::Error)]
#[error("cannot reach node {node} at {address}: {cause}")]
pub struct Unreachable {
    pub node: String,
    pub address: NodeAddress,
    pub cause: ConnectError,
}

impl From<SecureError> for ConnectError {
    fn from(error: SecureError) -> ConnectError {
        match error {
            SecureError::NotRankwire => ConnectError::NotRankwire,
            SecureError::Version { theirs } => ConnectError::Version { theirs },
            SecureError::WrongKey => ConnectError::WrongKey,
            SecureError::TimedOut => ConnectError::Silent,
            SecureError::Io(error) if error.kind() == io::ErrorKind::ConnectionRefused => {
                ConnectError::Refused
            }
            other => ConnectError::Network(other.to_string()),
        }
    }
}

impl ConnectError {
    /// Whether nothing answered, as when no daemon runs there or a firewall is in the way.
    pub fn is_unanswered(&self) -> bool {
        matches!(self, Self::Refused | Self::Silent | Self::Network(_))
    }
}

impl Unreachable {
    /// What to do about it, for the cluster file at `config`.
    pub fn remedy(&self, config: &std::path::Path) -> String {
        let (NodeAddress { host, port }, config) = (&self.address, config.display());
        match self.cause {
            ConnectError::Unresolved(_) => {
                format!("add {host} to DNS or /etc/hosts, or put its IP address in {config}")
            }
            ConnectError::Refused => {
                format!("start its daemon with `rankwire up --config {config}`")
            }
            ConnectError::Silent | ConnectError::Network(_) => {
                format!("check that {host} is on, and that no firewall closes TCP port {port}")
            }
            ConnectError::NotRankwire => {
                format!("another program has port {port}; choose a free one in {config}")
            }
            ConnectError::Version { .. } | ConnectError::WrongKey | ConnectError::OtherNode(_) => {
                format!(
                    "if that daemon is yours, replace it with `rankwire up --restart --config {config}`"
                )
            }
        }
    }
}

/// Who answers at `address`, as this machine resolves it.
pub fn probe(address: &NodeAddress, key: &ClusterKey) -> Result<Hello, ConnectError> {
    SecureChannel::dial(address, key, PROBE_TIMEOUT).map(|channel| channel.peer)
}

impl SecureChannel {
    /// Connects to the daemon of `node`, and checks that it is that node's.
    pub fn reach(
        node: &NodeConfig,
        key: &ClusterKey,
        timeout: Duration,
    ) -> Result<Self, Unreachable> {
        let cause = match SecureChannel::dial(&node.address, key, timeout) {
            Ok(channel) if node.is_named(&channel.peer.node_name) => return Ok(channel),
            Ok(channel) => ConnectError::OtherNode(channel.peer.node_name),
            Err(cause) => cause,
        };
        Err(Unreachable { node: node.name.clone(), address: node.address.clone(), cause })
    }

    /// Connects to the first of the addresses behind a name that accepts, allowing each `timeout`.
    pub fn dial(
        address: &NodeAddress,
        key: &ClusterKey,
        timeout: Duration,
    ) -> Result<Self, ConnectError> {
        let candidates =
            address.resolve().map_err(|error| ConnectError::Unresolved(error.to_string()))?;
        let mut first_error = None;
        for candidate in candidates {
            match SecureChannel::connect(candidate, key, timeout) {
                Ok(channel) => return Ok(channel),
                Err(error @ (SecureError::Io(_) | SecureError::TimedOut)) => {
                    first_error.get_or_insert(error);
                }
                Err(error) => return Err(error.into()),
            }
        }
        Err(first_error.map_or(ConnectError::Refused, ConnectError::from))
    }

    /// Connects and shakes hands, all within `timeout`. Later calls have no time limit.
    pub fn connect(address: SocketAddr, key: &ClusterKey, timeout: Duration) -> Result<Self> {
        let deadline = Instant::now() + timeout;
        let stream = TcpStream::connect_timeout(&address, timeout)?;
        let hello = Hello::anonymous(Purpose::Command);
        SecureChannel::handshake(stream, Handshake::initiate(key, hello), deadline)
    }

    /// Shakes hands on a connection that was accepted.
    pub fn accept(
        stream: TcpStream,
        key: &ClusterKey,
        hello: Hello,
        timeout: Duration,
    ) -> Result<Self> {
        SecureChannel::handshake(stream, Handshake::respond(key, hello), Instant::now() + timeout)
    }

    fn handshake(stream: TcpStream, mut handshake: Handshake, deadline: Instant) -> Result<Self> {
        stream.set_nodelay(true)?;
        let done = handshake.drive(&mut DeadlineStream { stream: &stream, deadline })?;
        let (session, peer) = done.ok_or(SecureError::TimedOut)?;
        stream.set_read_timeout(None)?;
        Ok(SecureChannel { stream: ShutdownOnDrop::new(stream), session, peer })
    }

    /// What the other side said of itself.
    pub fn peer(&self) -> &Hello {
        &self.peer
    }

    /// The socket, for its addresses and options.
    pub fn stream(&self) -> &TcpStream {
        &self.stream
    }

    /// Limits how long each later read or write may wait.
    pub fn set_timeout(&self, timeout: Option<Duration>) -> io::Result<()> {
        self.stream.set_read_timeout(timeout)?;
        self.stream.set_write_timeout(timeout)
    }

    /// Writes one message.
    pub fn send(&mut self, message: &impl Serialize) -> Result<()> {
        self.session.push(message)?;
        self.session.flush(&mut *self.stream)?.then_some(()).ok_or(SecureError::TimedOut)
    }

    /// Writes one message, and waits for the reply.
    pub fn request<T: DeserializeOwned>(&mut self, message: &impl Serialize) -> Result<T> {
        self.send(message).and_then(|()| self.recv())
    }

    /// Waits for one message. After [`SecureError::TimedOut`] the channel can still be used.
    pub fn recv<T: DeserializeOwned>(&mut self) -> Result<T> {
        self.session.receive(&mut *self.stream)?.ok_or(SecureError::TimedOut)
    }

    /// Closes with a reset, so that nothing more is delivered and the peer does not take this end to have gone.
    pub fn reset(self) {
        reset_on_close(self.stream(), true);
    }

    /// Hands the socket and its session to an event loop.
    pub fn register(
        self,
        registry: &Registry,
        token: Token,
    ) -> io::Result<(mio::net::TcpStream, Session)> {
        self.stream.set_nonblocking(true)?;
        let mut stream = mio::net::TcpStream::from_std(self.stream.into_inner());
        registry.register(&mut stream, token, Interest::READABLE | Interest::WRITABLE)?;
        Ok((stream, self.session))
    }
}

/// A stream whose reads share one deadline, so that a peer cannot extend it by sending one byte at a time.
struct DeadlineStream<'a> {
    stream: &'a TcpStream,
    deadline: Instant,
}

impl Read for DeadlineStream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        if left.is_zero() {
            return Err(io::ErrorKind::TimedOut.into());
        }
        self.stream.set_read_timeout(Some(left))?;
        self.stream.read(buffer)
    }
}

impl Write for DeadlineStream<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
