//! What a link needs of a connection. TCP, encryption over TCP, and the simulator each provide it.

use std::io;
use std::time::Duration;

use rankwire_device::Span;
use rankwire_sys::socket::Socket;
pub use rankwire_sys::socket::{MAX_SOURCES, SendSlice};

/// A connection that never blocks, and that closes when it is dropped.
pub trait LinkStream {
    /// Takes some of `sources`, which are not empty, or fails with `WouldBlock`.
    fn send(&mut self, sources: &[SendSlice<'_>]) -> io::Result<usize>;

    /// Passes on what `send` took and still holds, or fails with `WouldBlock`.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }

    /// Fills `piece` and then `buffer`. The count is short only if no more has arrived, and zero at the stream's end.
    fn receive(&mut self, piece: Span<'_>, buffer: &mut [u8]) -> io::Result<usize>;

    /// Whether `receive` would give bytes that have left the socket already, so that polling does not show them.
    fn holds_input(&self) -> bool {
        false
    }

    /// The shortest round trip that has been measured, or zero.
    fn round_trip(&self) -> Duration {
        Duration::ZERO
    }
}

impl LinkStream for Socket {
    #[inline]
    fn send(&mut self, sources: &[SendSlice<'_>]) -> io::Result<usize> {
        Socket::send(self, sources)
    }

    #[inline]
    fn receive(&mut self, piece: Span<'_>, buffer: &mut [u8]) -> io::Result<usize> {
        Socket::receive(self, piece, buffer)
    }

    fn round_trip(&self) -> Duration {
        Socket::round_trip(self)
    }
}

/// Copies the front of `bytes` into `piece` and then `buffer`, skipping their first `filled` bytes. Returns the count.
pub fn scatter(bytes: &[u8], filled: usize, piece: Span<'_>, buffer: &mut [u8]) -> usize {
    let (start, buffer) =
        (filled.min(piece.len()), &mut buffer[filled.saturating_sub(piece.len())..]);
    let (for_piece, rest) = bytes.split_at(bytes.len().min(piece.len() - start));
    piece.slice(start, for_piece.len()).write(for_piece);
    let for_buffer = rest.len().min(buffer.len());
    buffer[..for_buffer].copy_from_slice(&rest[..for_buffer]);
    for_piece.len() + for_buffer
}
