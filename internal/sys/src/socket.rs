//! TCP that never blocks, and in which the kernel reads and writes a [`Span`] in place.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::sync::Arc;
use std::time::Duration;

use socket2::{SockRef, TcpKeepalive};

use crate::descriptor::CheckedFd;
use crate::memory::Span;

/// The most sources that one [`Socket::send`] is given.
pub const MAX_SOURCES: usize = 16;
/// On a short path the kernel queues about this many unsent bytes at most, so a small frame finds little in front of it.
const UNSENT_BYTES: u32 = 256 << 10;
/// A link that no job uses has no heartbeat. After this long the kernel probes it, and ends it if its peer is gone.
const IDLE_TIME: Duration = Duration::from_secs(120);
/// A path with a shorter round trip than this is taken to lie within one cluster.
pub const NEAR_ROUND_TRIP: Duration = Duration::from_micros(500);

/// Bytes to send.
#[derive(Clone, Copy)]
pub enum SendSlice<'a> {
    Private(&'a [u8]),
    Shared(Span<'a>),
}

#[expect(clippy::len_without_is_empty, reason = "a slice to send is never empty")]
impl SendSlice<'_> {
    #[inline]
    pub fn len(&self) -> usize {
        match self {
            SendSlice::Private(bytes) => bytes.len(),
            SendSlice::Shared(span) => span.len(),
        }
    }

    /// Copies the first `length` bytes.
    pub fn append_to(&self, length: usize, out: &mut Vec<u8>) {
        match self {
            SendSlice::Private(bytes) => out.extend_from_slice(&bytes[..length]),
            SendSlice::Shared(span) => span.slice(0, length).append_to(out),
        }
    }

    fn vector(&self) -> libc::iovec {
        match self {
            SendSlice::Private(bytes) => vector(bytes.as_ptr(), bytes.len()),
            SendSlice::Shared(span) => vector(span.as_ptr(), span.len()),
        }
    }
}

/// A connected socket, which closes with its last clone. Its calls fail on an ordinary file that has taken its number.
#[derive(Clone)]
pub struct Socket(Arc<CheckedFd>);

impl Socket {
    /// `connection` must not block.
    pub fn new(connection: OwnedFd) -> io::Result<Self> {
        let options = SockRef::from(&connection);
        options.set_tcp_nodelay(true)?;
        options.set_tcp_keepalive(&TcpKeepalive::new().with_time(IDLE_TIME))?;
        let socket = Self::from(connection);
        socket.suit_to_path().map(|()| socket)
    }

    fn suit_to_path(&self) -> io::Result<()> {
        let (options, round_trip) = (SockRef::from(self), self.round_trip());
        if round_trip >= NEAR_ROUND_TRIP {
            // The kernel must not run dry while the sender is off its core, so unsent bytes get no limit here. The
            // send buffer keeps them in proportion to what the path really carries.
            self.widen_receive_buffer();
            return Ok(());
        }
        // BBR spreads a burst out at the rate that it has seen so far, which halves the speed of long messages with
        // pauses between them. That suits a long path, but within a cluster it only delays.
        if options.tcp_congestion().is_ok_and(|it| it.starts_with(b"bbr")) {
            // Every kernel has Reno, and lets any user choose it. On a short path the usual CUBIC acts like it.
            let _ = options.set_tcp_congestion(b"reno");
        }
        // The kernel may queue what 1 GB/s sends in a round trip.
        options.set_tcp_notsent_lowat(UNSENT_BYTES.max(round_trip.as_nanos() as u32))
    }

    /// The kernel widens a receive window by what was read in the last round trip, which can stall for a second, and
    /// BBR takes the stall for the path's speed. `SO_RCVBUF` has a low limit and ends all tuning. But the kernel also
    /// makes room for a low-water mark, within `tcp_rmem`, and keeps that room once the mark is back at one byte.
    fn widen_receive_buffer(&self) {
        for mark in [libc::c_int::MAX, 1] {
            let (value, length) = ((&raw const mark).cast(), size_of_val(&mark) as libc::socklen_t);
            let fd = self.as_fd().as_raw_fd();
            // SAFETY: the kernel reads `length` bytes of `mark`. It accepts any value for a TCP socket.
            unsafe { libc::setsockopt(fd, libc::SOL_SOCKET, libc::SO_RCVLOWAT, value, length) };
        }
    }

    pub fn send(&self, sources: &[SendSlice<'_>]) -> io::Result<usize> {
        let (fd, flags) = (self.as_fd().as_raw_fd(), libc::MSG_NOSIGNAL);
        if let [only] = sources {
            let libc::iovec { iov_base, iov_len } = only.vector();
            // SAFETY: `only` borrows that memory, and the kernel only reads it.
            return counted(unsafe {
                libc::syscall(libc::SYS_sendto, fd, iov_base, iov_len, flags, 0usize, 0usize)
            });
        }
        let mut vectors = [vector(std::ptr::null(), 0); MAX_SOURCES];
        vectors.iter_mut().zip(sources).for_each(|(slot, source)| *slot = source.vector());
        let message = message(&mut vectors[..sources.len()]);
        // SAFETY: each vector describes memory that `sources` borrows, and the kernel only reads it.
        counted(unsafe { libc::syscall(libc::SYS_sendmsg, fd, &raw const message, flags) })
    }

    /// Fills `place` and then `buffer`.
    pub fn receive(&self, place: Span<'_>, buffer: &mut [u8]) -> io::Result<usize> {
        if place.is_empty() {
            return Ok(rustix::net::recv(self, buffer, rustix::net::RecvFlags::empty())?.0);
        }
        let mut vectors =
            [vector(place.as_ptr(), place.len()), vector(buffer.as_mut_ptr(), buffer.len())];
        let (fd, mut message) = (self.as_fd().as_raw_fd(), message(&mut vectors));
        // SAFETY: `buffer` is borrowed uniquely, and no reference points into the span, which is valid for writes.
        counted(unsafe { libc::syscall(libc::SYS_recvmsg, fd, &raw mut message, 0) })
    }

    /// The shortest round trip that the kernel has measured, or zero if it does not say.
    pub fn round_trip(&self) -> Duration {
        let (info, _) = tcp_info(self.as_fd());
        // Before its first measurement the kernel gives the highest number.
        Duration::from_micros(info.tcpi_min_rtt.min(info.tcpi_rtt).into())
    }
}

/// For a connection that [`Socket::new`] has set up in another process.
impl From<OwnedFd> for Socket {
    fn from(connection: OwnedFd) -> Self {
        Self(Arc::new(CheckedFd::new(connection)))
    }
}

impl AsFd for Socket {
    #[inline]
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.unchecked().as_fd()
    }
}

/// How long ago anything came from the kernel at the other end, which answers even for a process that is stopped.
///
/// It is zero while that end's window is closed, since TCP then asks for a sign of life only once in minutes.
pub fn machine_silence(socket: BorrowedFd<'_>) -> Duration {
    let (info, length) = tcp_info(socket);
    // Kernels before 5.4 leave the window zero.
    let tells_window = length > std::mem::offset_of!(libc::tcp_info, tcpi_snd_wnd);
    let is_held_up = match info.tcpi_unacked {
        0 => info.tcpi_notsent_bytes > 0,
        // A receiver that is out of memory drops segments and closes its window. Linux then repeats them as probes,
        // which it does not count as retransmissions.
        _ => tells_window || info.tcpi_retransmits == 0,
    };
    if is_held_up && info.tcpi_snd_wnd == 0 {
        return Duration::ZERO;
    }
    Duration::from_millis(info.tcpi_last_ack_recv.min(info.tcpi_last_data_recv).into())
}

/// Also gives how many bytes the kernel has filled in. The rest is zero.
fn tcp_info(socket: BorrowedFd<'_>) -> (libc::tcp_info, usize) {
    // SAFETY: a `tcp_info` is integers, for which zero is valid.
    let mut info: libc::tcp_info = unsafe { std::mem::zeroed() };
    let (fd, mut length) = (socket.as_raw_fd(), size_of_val(&info) as libc::socklen_t);
    // SAFETY: the kernel writes at most `length` bytes to `info`.
    unsafe {
        libc::getsockopt(fd, libc::SOL_TCP, libc::TCP_INFO, (&raw mut info).cast(), &mut length)
    };
    (info, length as usize)
}

fn vector(start: *const u8, length: usize) -> libc::iovec {
    libc::iovec { iov_base: start.cast_mut().cast(), iov_len: length }
}

fn message(vectors: &mut [libc::iovec]) -> libc::msghdr {
    // SAFETY: a `msghdr` is integers and raw pointers, for which zero is valid.
    let mut message: libc::msghdr = unsafe { std::mem::zeroed() };
    (message.msg_iov, message.msg_iovlen) = (vectors.as_mut_ptr(), vectors.len() as _);
    message
}

/// The calls are made directly, because glibc's wrappers let `pthread_cancel` end a thread that holds a rank's lock.
fn counted(result: libc::c_long) -> io::Result<usize> {
    usize::try_from(result).map_err(|_| io::Error::last_os_error())
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::net::{TcpListener, TcpStream};

    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    use super::*;

    #[test]
    fn a_socket_with_a_widened_buffer_is_still_ready_at_one_byte() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mut sender = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let socket = Socket::from(OwnedFd::from(listener.accept().unwrap().0));
        let buffer_bytes = || SockRef::from(&socket).recv_buffer_size().unwrap();
        let before = buffer_bytes();
        socket.widen_receive_buffer();
        assert!(buffer_bytes() > before);
        sender.write_all(&[1]).unwrap();
        let deadline = Timespec { tv_sec: 60, tv_nsec: 0 };
        assert_eq!(poll(&mut [PollFd::new(&socket, PollFlags::IN)], Some(&deadline)), Ok(1));
    }

    #[test]
    fn a_receiver_that_drops_segments_and_closes_its_window_is_not_silent() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mut sender = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let receiver = listener.accept().unwrap().0;
        // The window that it has offered is now more than it can hold.
        SockRef::from(&receiver).set_recv_buffer_size(1).unwrap();
        sender.set_nodelay(true).unwrap();
        sender.set_write_timeout(Some(Duration::from_secs(60))).unwrap();
        (0..12).for_each(|_| sender.write_all(&[0; 1000]).unwrap());
        let is_exempt = |_| {
            std::thread::sleep(Duration::from_millis(50));
            // A silence is also zero just after the answer to a probe.
            machine_silence(sender.as_fd()).is_zero()
                && tcp_info(sender.as_fd()).0.tcpi_last_ack_recv >= 20
        };
        assert!((0..200).any(is_exempt));
    }
}
