//! A [`LinkStream`] that encrypts another, in the records of the handshake's session.
//!
//! Each direction has one buffer, in which the cipher works in place, so each byte is copied once. That copy has to
//! stay: another process can write a [`Span`] while the cipher reads it, and a destination must get nothing from a
//! record whose tag has yet to be checked.

use std::io;
use std::ops::Range;
use std::time::Duration;

use rankwire_device::Span;

use crate::ReadBuffer;
use crate::secure::{
    MAX_RECORD_BYTES, Opener, RECORD_OVERHEAD_BYTES, Sealer, SessionKeys, starts_with_whole_record,
};
use crate::stream::{LinkStream, SendSlice, scatter};

/// The most that this side puts in a record. The longest record is a few bytes more than TCP passes down as one packet
/// (just under 64 KiB), so each write would end in a tiny packet of its own. This is also a multiple of the 256 bytes
/// that the cipher takes at a time.
const SENT_PLAIN_BYTES: usize = 255 * 256;
/// How many full records one call of the inner stream moves at most.
const BATCH_RECORDS: usize = 2;
const MAX_BUFFER_BYTES: usize = BATCH_RECORDS * MAX_RECORD_BYTES;
/// A stream that carries only a few short messages never reads into more than this.
const FIRST_READ_BYTES: usize = 4 << 10;

/// Encrypts the stream `S`.
///
/// `send` only seals: its bytes leave with the next `send` or `flush`. The buffers start empty, and grow with the
/// traffic to 128 KiB in each direction.
///
/// The stream's end is not authenticated. Someone on the path can make `receive` give zero after any record.
pub struct EncryptedStream<S> {
    inner: S,
    sealer: Sealer,
    opener: Opener,
    /// Sealed records, of which the inner stream has taken the first `written` bytes.
    outgoing: Vec<u8>,
    written: usize,
    incoming: ReadBuffer,
    /// The part of `incoming` that is authenticated plaintext, and that `receive` has yet to give.
    opened: Range<usize>,
    /// The part of `incoming`, behind `opened`, that is still encrypted. It starts where a record does.
    sealed: Range<usize>,
}

impl<S: LinkStream> EncryptedStream<S> {
    pub fn new(inner: S, keys: SessionKeys) -> Self {
        let (sealer, opener) = keys.into_ciphers();
        let (outgoing, incoming) = Default::default();
        Self { inner, sealer, opener, outgoing, written: 0, incoming, opened: 0..0, sealed: 0..0 }
    }

    /// Reads more, once all that is left in `incoming` is the start of one record. Returns the count.
    fn refill(&mut self) -> io::Result<usize> {
        let (capacity, kept) = (self.incoming.len(), self.sealed.len());
        let was_filled = self.sealed.end == capacity;
        if self.sealed.start > 0 {
            self.incoming.copy_within(self.sealed.clone(), 0);
        }
        (self.opened, self.sealed) = (0..0, 0..kept);
        if was_filled && capacity < MAX_BUFFER_BYTES {
            let wanted = (4 * capacity).clamp(FIRST_READ_BYTES, MAX_BUFFER_BYTES);
            let smaller = std::mem::replace(&mut self.incoming, ReadBuffer::new(wanted));
            self.incoming[..kept].copy_from_slice(&smaller[..kept]);
        }
        let count = self.inner.receive(Span::EMPTY, &mut self.incoming[kept..])?;
        self.sealed.end += count;
        Ok(count)
    }
}

impl<S: LinkStream> LinkStream for EncryptedStream<S> {
    fn send(&mut self, sources: &[SendSlice<'_>]) -> io::Result<usize> {
        self.flush()?;
        self.outgoing.clear();
        self.written = 0;
        let offered: usize = sources.iter().map(SendSlice::len).sum();
        let taken = offered.min(BATCH_RECORDS * SENT_PLAIN_BYTES);
        // Left to itself, a vector doubles, and so could end up at nearly twice the limit.
        let needed = taken + BATCH_RECORDS * RECORD_OVERHEAD_BYTES;
        self.outgoing.reserve_exact(needed.next_power_of_two().min(MAX_BUFFER_BYTES));
        for start in (0..taken).step_by(SENT_PLAIN_BYTES) {
            let range = start..taken.min(start + SENT_PLAIN_BYTES);
            self.sealer.seal_record(&mut self.outgoing, |record| gather(sources, range, record));
        }
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        while self.written < self.outgoing.len() {
            self.written +=
                self.inner.send(&[SendSlice::Private(&self.outgoing[self.written..])])?;
        }
        Ok(())
    }

    fn holds_input(&self) -> bool {
        !self.opened.is_empty() || starts_with_whole_record(&self.incoming[self.sealed.clone()])
    }

    fn round_trip(&self) -> Duration {
        self.inner.round_trip()
    }

    fn receive(&mut self, piece: Span<'_>, buffer: &mut [u8]) -> io::Result<usize> {
        let (mut filled, mut is_drained) = (0, false);
        loop {
            let taken = scatter(&self.incoming[self.opened.clone()], filled, piece, buffer);
            self.opened.start += taken;
            filled += taken;
            if filled == piece.len() + buffer.len() {
                return Ok(filled);
            }
            let start = self.sealed.start;
            if let Some(record) =
                self.opener.open_record(&mut self.incoming[self.sealed.clone()])?
            {
                self.opened = start + record.plain.start..start + record.plain.end;
                self.sealed.start += record.record_bytes;
            } else if is_drained && filled > 0 {
                return Ok(filled);
            } else {
                match self.refill() {
                    // A connection that has ended or broken says so again on the next call.
                    Ok(0) | Err(_) if filled > 0 => return Ok(filled),
                    Ok(0) if self.sealed.is_empty() => return Ok(0),
                    Ok(0) => return Err(io::ErrorKind::UnexpectedEof.into()),
                    Ok(_) => is_drained = self.sealed.end < self.incoming.len(),
                    Err(error) => return Err(error),
                }
            }
        }
    }
}

/// Appends `range` of the bytes that `sources` have when they are laid end to end.
fn gather(sources: &[SendSlice<'_>], range: Range<usize>, out: &mut Vec<u8>) {
    let mut offset = 0;
    for source in sources {
        let within = |position: usize| position.saturating_sub(offset).min(source.len());
        let (start, end) = (within(range.start), within(range.end));
        match source {
            SendSlice::Private(bytes) => out.extend_from_slice(&bytes[start..end]),
            SendSlice::Shared(span) => span.slice(start, end - start).append_to(out),
        }
        offset += source.len();
    }
}

#[cfg(test)]
mod tests;
