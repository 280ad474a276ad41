//! How a process becomes a rank: it calls its daemon's Unix socket and gets the job's shared memory.
//!
//! ```text
//! rank -> daemon   protocol version (u32, little-endian), then a frame holding a `JoinRequest`
//! daemon -> rank   a frame holding a `JoinReply`; a welcome carries the memory and the bell as descriptors
//! rank -> daemon   frames holding `RankMessage`s, for as long as the rank lives
//! daemon -> rank   a frame for each loan, which carries its connection and its memory as descriptors
//!
//! frame            length (u32, little-endian), then that many bytes of postcard
//! ```

mod socket;

use std::io::{self, IoSliceMut, Read};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::sync::{Mutex, PoisonError};

use rankwire_sys::descriptor::{CheckedFd, move_high};
use rankwire_sys::namespace::PeerProcess;
use rustix::event::epoll;
use rustix::io::{Errno, retry_on_intr};
use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendFlags};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

pub use self::socket::{INHERITED_SOCKET_VARIABLE, InheritedSocket};
use crate::growth::{JobRequest, Parent};
use crate::{JobShape, PROTOCOL_VERSION, WorldNode, WorldOrigin};

/// The variable that holds the abstract name of the daemon's socket.
pub const SOCKET_VARIABLE: &str = "RANKWIRE_SOCKET";
/// The variable that holds the id of the process's world, which for the first is the job's.
pub const JOB_VARIABLE: &str = "RANKWIRE_JOB";
/// The variable that holds the process's rank in its world.
pub const RANK_VARIABLE: &str = "RANKWIRE_RANK";
/// The variable that tells a bound rank how many CPUs its node's ranks have between them. Its own mask cannot.
pub const SHARED_CPUS_VARIABLE: &str = "RANKWIRE_SHARED_CPUS";
/// The variable that holds a bound rank's CPUs and, after a `/`, those that the job may use on its node: `3/0-7`.
pub const BINDING_VARIABLE: &str = "RANKWIRE_BINDING";
/// The variable that names the `rankwire` command. A daemon sets it to its own file.
pub const COMMAND_VARIABLE: &str = "RANKWIRE_COMMAND";
/// The variable that, set to `1`, has a rank leave the signals of a crash alone.
pub const NO_BACKTRACE_VARIABLE: &str = "RANKWIRE_NO_BACKTRACE";
/// The longest frame that either side accepts.
pub const MAX_FRAME_BYTES: usize = 2 << 20;

/// What a rank holds once it has joined.
#[derive(Debug)]
pub struct Joined {
    pub welcome: Welcome,
    /// This process's rank in the job.
    pub rank: u32,
    /// The job's shared memory on this node.
    pub memory: OwnedFd,
    /// The eventfd that wakes the daemon's data loop.
    pub daemon_bell: OwnedFd,
    /// Carries messages for the launcher. When it closes, the daemon counts the rank as gone.
    pub control_socket: ControlSocket,
    /// Whether the daemon is outside this process's PID namespace.
    pub is_contained: bool,
}

/// What a daemon tells a process that has become a rank.
#[derive(Debug, Serialize, Deserialize)]
pub struct Welcome {
    pub shape: JobShape,
    pub origin: WorldOrigin,
    pub traits: WorldTraits,
    /// Which of the world's programs, separated by `:` on the command line, this rank runs.
    pub program_index: u32,
    /// As they were when the world started. An earlier rank that is on none of them had left.
    pub other_nodes: Vec<WorldNode>,
}

/// What all ranks of a world are told, and its daemons need not know.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct WorldTraits {
    /// `None` for the job's first world.
    pub parent: Option<Parent>,
    /// How many ranks the job has room for.
    pub universe_size: u32,
    /// Whether the job runs on standing daemons, through which another job can connect to it.
    pub is_connectable: bool,
}

/// What a rank tells its launcher.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RankMessage {
    /// End the job.
    Abort {
        /// The launcher's exit code.
        code: i32,
        /// Why, where the library and not the program decided it.
        reason: Option<String>,
    },
    /// A thread panicked. This only explains the exit, if the rank goes on to fail.
    Panicked {
        /// The panic's place and text.
        message: String,
    },
    /// The rank has left in good order, and sends no more messages to its peers.
    Finalized,
    /// The rank waits for a peer that has left, and that peer is to blame.
    Stranded {
        /// The peer's rank in the job.
        peer: u32,
        /// The call that waits, such as `allreduce #18`.
        call: String,
    },
    /// Text for the launcher to print, which names the rank itself.
    Warning(String),
    /// A report for the launcher's monitor, opaque on the way.
    Insight(Vec<u8>),
    /// The rank has called `MPI_Finalize`, but stays in the job, since it may still use a session.
    Finalizing,
    /// The answer comes as [`News`](crate::growth::News) with the same ticket.
    Request { ticket: u32, request: JobRequest },
    /// The process exits with this code. Only a rank that the daemon did not start says so.
    Exiting(i32),
}

/// A process's claim to be a rank.
#[derive(Debug, Serialize, Deserialize)]
pub struct JoinRequest {
    /// The id of its world.
    pub job: Uuid,
    /// Its rank in that world.
    pub rank: u32,
}

/// The daemon's reply to a [`JoinRequest`].
#[derive(Debug, Serialize, Deserialize)]
pub enum JoinReply {
    /// First, so that a library of any version can read why it was turned away.
    Refused(String),
    /// The process is now the rank that it claimed to be.
    Welcome(Box<Welcome>),
}

/// Why a process that a launcher started could not join its job.
#[derive(Debug, thiserror::Error)]
pub enum JoinError {
    /// A variable that the launcher sets is missing or was changed.
    #[error("cannot join the job: {0} does not hold what `rankwire run` put there")]
    Environment(&'static str),
    /// The daemon is gone, or the socket failed.
    #[error("cannot join the job through its daemon: {0}")]
    Io(#[from] io::Error),
    /// Neither the daemon's name nor the socket that it left to the rank leads to it.
    #[error(
        "cannot join the job: its daemon has ended, or this process is in another network namespace\n  \
         a rank there joins through the descriptor that {INHERITED_SOCKET_VARIABLE} names, but {0}\n  \
         have the container keep that variable and descriptor, or use the host's network"
    )]
    Unreachable(String),
    /// The daemon refused, for this reason.
    #[error("cannot join the job: {0}")]
    Refused(String),
}

/// A rank's open connection to its daemon.
#[derive(Debug)]
pub struct ControlSocket {
    socket: CheckedFd<UnixStream>,
    /// Keeps the frames of several threads apart.
    sending: Mutex<()>,
}

impl ControlSocket {
    /// Sends one message, and blocks until the kernel has all of it.
    pub fn send(&self, message: &RankMessage) -> io::Result<()> {
        let frame = encode_frame(message)?;
        let _sending = self.sending.lock().unwrap_or_else(PoisonError::into_inner);
        send_all(self.socket.get()?, &frame)
    }

    /// Fails if the program has closed the socket.
    pub fn check(&self) -> io::Result<()> {
        self.socket.get().map(drop)
    }

    /// Takes a frame that the daemon has already sent, with its two descriptors.
    pub fn receive<T: DeserializeOwned>(&self) -> io::Result<(T, [OwnedFd; 2])> {
        let (value, descriptors) = receive_frame(self.socket.get()?, RecvFlags::DONTWAIT)?;
        Ok((value, both(descriptors)?))
    }

    /// Gives a function that blocks until the daemon has closed its end, and says whether it saw that.
    ///
    /// `poll` would not do: it would keep the socket open, and so hide from the daemon that the program has closed it.
    pub fn hang_up_waiter(&self) -> io::Result<impl FnOnce() -> bool + use<>> {
        let poller = CheckedFd::high(epoll::create(epoll::CreateFlags::CLOEXEC)?);
        epoll::add(
            poller.get()?,
            self.socket.get()?,
            epoll::EventData::new_u64(0),
            epoll::EventFlags::RDHUP,
        )?;
        Ok(move || {
            let mut event = [MaybeUninit::uninit()];
            retry_on_intr(|| epoll::wait(poller.unchecked(), &mut event, None).map(drop)).is_ok()
        })
    }
}

/// Joins the job that the environment names. Gives `None` if no launcher started this process.
pub fn join() -> Result<Option<Joined>, JoinError> {
    let Ok(socket_name) = std::env::var(SOCKET_VARIABLE) else { return Ok(None) };
    let request = JoinRequest { job: variable(JOB_VARIABLE)?, rank: variable(RANK_VARIABLE)? };
    join_through(&socket_name, request).map(Some)
}

/// Joins through the daemon that listens on this abstract name.
pub fn join_through(socket_name: &str, request: JoinRequest) -> Result<Joined, JoinError> {
    let (socket, daemon) = socket::connect(socket_name)?;
    // An abstract name has no owner, so anybody can take it once the daemon has gone.
    if let Some(reason) = user_refusal(daemon, "its daemon") {
        return Err(JoinError::Refused(reason));
    }
    send_all(&socket, &[&PROTOCOL_VERSION.to_le_bytes()[..], &encode_frame(&request)?].concat())?;

    let (answer, descriptors) = receive_frame(&socket, RecvFlags::WAITALL)?;
    let welcome = match answer {
        JoinReply::Refused(reason) => return Err(JoinError::Refused(reason)),
        JoinReply::Welcome(welcome) => *welcome,
    };
    let [memory, daemon_bell] = both(descriptors)?;
    let rank = welcome.origin.first_rank + request.rank;
    let memory = move_high(memory);
    let control_socket = ControlSocket { socket: CheckedFd::high(socket), sending: Mutex::new(()) };
    Ok(Joined {
        welcome,
        rank,
        memory,
        daemon_bell,
        control_socket,
        is_contained: daemon.pid.is_none(),
    })
}

/// Why a process and a daemon may not work together, if `peer`, which is called `who`, belongs to another user.
pub fn user_refusal(peer: PeerProcess, who: &str) -> Option<String> {
    (peer.user != rustix::process::geteuid()).then(|| {
        format!(
            "{who} belongs to another user (id {})\n  \
             in a container, the rank's user must stand for the one who started the daemon",
            peer.user.as_raw()
        )
    })
}

/// Encodes `value` with its length in front.
pub fn encode_frame(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut frame = postcard::to_extend(value, vec![0; 4]).map_err(io::Error::other)?;
    let length = checked_length(frame.len() - 4)? as u32;
    frame[..4].copy_from_slice(&length.to_le_bytes());
    Ok(frame)
}

/// Decodes the frame at the start of `bytes` and says how long it was, or gives `None` if it is not all there yet.
pub fn decode_frame<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> io::Result<Option<(T, usize)>> {
    let Some((prefix, rest)) = bytes.split_first_chunk() else { return Ok(None) };
    let length = checked_length(u32::from_le_bytes(*prefix) as usize)?;
    let Some(body) = rest.get(..length) else { return Ok(None) };
    Ok(Some((postcard::from_bytes(body).map_err(io::Error::other)?, 4 + length)))
}

fn checked_length(length: usize) -> io::Result<usize> {
    if length > MAX_FRAME_BYTES {
        let reason = format!("a message of {length} bytes is over the limit of {MAX_FRAME_BYTES}");
        return Err(io::Error::other(reason));
    }
    Ok(length)
}

fn variable<T: std::str::FromStr>(name: &'static str) -> Result<T, JoinError> {
    std::env::var(name).ok().and_then(|text| text.parse().ok()).ok_or(JoinError::Environment(name))
}

/// Unlike `write_all`, raises no SIGPIPE, which a C program does not ignore.
pub fn send_all(socket: impl AsFd, mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        bytes = &bytes[retry_on_intr(|| rustix::net::send(&socket, bytes, SendFlags::NOSIGNAL))?..];
    }
    Ok(())
}

/// The kernel drops the descriptors that a process has no room for.
fn both(descriptors: Vec<OwnedFd>) -> io::Result<[OwnedFd; 2]> {
    descriptors.try_into().map_err(|_| Errno::MFILE.into())
}

fn receive_frame<T: DeserializeOwned>(
    socket: &UnixStream,
    flags: RecvFlags,
) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut prefix = [0; 4];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
    let mut ancillary = RecvAncillaryBuffer::new(&mut space);
    let flags = flags | RecvFlags::CMSG_CLOEXEC;
    let got = retry_on_intr(|| {
        rustix::net::recvmsg(socket, &mut [IoSliceMut::new(&mut prefix)], &mut ancillary, flags)
    })?;
    if got.bytes < prefix.len() {
        return Err(io::Error::other("the daemon hung up"));
    }
    let mut descriptors = Vec::new();
    for message in ancillary.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            descriptors.extend(rights);
        }
    }
    Ok((read_body(socket, prefix)?, descriptors))
}

/// Reads the rest of the frame that began with `prefix`.
pub(crate) fn read_body<T: DeserializeOwned>(
    mut socket: impl Read,
    prefix: [u8; 4],
) -> io::Result<T> {
    let mut body = vec![0; checked_length(u32::from_le_bytes(prefix) as usize)?];
    socket.read_exact(&mut body)?;
    postcard::from_bytes(&body).map_err(io::Error::other)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_decodes_only_once_it_is_whole() {
        let message = RankMessage::Stranded { peer: 3, call: "recv".into() };
        let frame = encode_frame(&message).unwrap();
        for cut in 0..frame.len() {
            assert!(decode_frame::<RankMessage>(&frame[..cut]).unwrap().is_none());
        }
        assert_eq!(decode_frame(&frame).unwrap(), Some((message, frame.len())));
    }

    #[test]
    fn an_oversized_frame_is_refused_from_its_length_alone() {
        assert!(decode_frame::<RankMessage>(&u32::MAX.to_le_bytes()).is_err());
        assert!(encode_frame(&RankMessage::Insight(vec![0; MAX_FRAME_BYTES])).is_err());
    }
}
