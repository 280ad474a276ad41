//! TCP as a [`LinkStream`]. The kernel reads and writes shared memory in place.

use std::io;
use std::os::fd::AsRawFd;
use std::time::Duration;

use mio::net::TcpStream;
use rankwire_device::Span;
use rankwire_link::stream::{LinkStream, MAX_SOURCES, SendSlice};
use rustix::net::{RecvFlags, SendFlags};
use socket2::{SockRef, TcpKeepalive};

/// The kernel queues no more unsent bytes than this, so a small frame finds little bulk data in front of it.
const UNSENT_BYTES: u32 = 256 << 10;
/// A link that no job uses has no heartbeat. After this long the kernel probes it, and ends it if its peer is gone.
const IDLE_TIME: Duration = Duration::from_secs(120);

pub struct Socket(TcpStream);

impl Socket {
    pub fn new(stream: TcpStream) -> io::Result<Self> {
        stream.set_nodelay(true)?;
        let options = SockRef::from(&stream);
        options.set_tcp_notsent_lowat(UNSENT_BYTES)?;
        options.set_tcp_keepalive(&TcpKeepalive::new().with_time(IDLE_TIME))?;
        Ok(Self(stream))
    }
}

impl LinkStream for Socket {
    fn send(&mut self, sources: &[SendSlice<'_>]) -> io::Result<usize> {
        let flags = SendFlags::NOSIGNAL;
        if let [SendSlice::Private(bytes)] = sources {
            return Ok(rustix::net::send(&self.0, bytes, flags)?);
        }
        let mut vectors = [vector(std::ptr::null(), 0); MAX_SOURCES];
        for (slot, source) in vectors.iter_mut().zip(sources) {
            *slot = match source {
                SendSlice::Private(bytes) => vector(bytes.as_ptr(), bytes.len()),
                SendSlice::Shared(span) => vector(span.as_ptr(), span.len()),
            };
        }
        let message = message(&mut vectors[..sources.len()]);
        // SAFETY: each vector describes memory that `sources` borrows, and the kernel only reads it.
        counted(unsafe { libc::sendmsg(self.0.as_raw_fd(), &message, flags.bits() as i32) })
    }

    fn receive(&mut self, piece: Span<'_>, buffer: &mut [u8]) -> io::Result<usize> {
        if piece.is_empty() {
            return Ok(rustix::net::recv(&self.0, buffer, RecvFlags::empty())?.0);
        }
        let mut vectors =
            [vector(piece.as_ptr(), piece.len()), vector(buffer.as_mut_ptr(), buffer.len())];
        let mut message = message(&mut vectors);
        // SAFETY: `buffer` is borrowed uniquely, and no reference points into the span, which is valid for writes.
        counted(unsafe { libc::recvmsg(self.0.as_raw_fd(), &mut message, 0) })
    }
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

fn counted(result: isize) -> io::Result<usize> {
    usize::try_from(result).map_err(|_| io::Error::last_os_error())
}
