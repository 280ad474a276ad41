//! What a link needs of a connection. TCP, encryption over TCP, and the simulator each provide it.

use std::io;

use rankwire_device::Span;

/// The most sources that one [`LinkStream::send`] is given.
pub const MAX_SOURCES: usize = 16;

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
}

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
