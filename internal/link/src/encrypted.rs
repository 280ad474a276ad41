//! A [`LinkStream`] that encrypts another, in the records of the handshake's session.

use std::io;
use std::ops::Range;

use rankwire_device::Span;

use crate::secure::{MAX_RECORD_PLAIN_BYTES, Opener, RECORD_OVERHEAD_BYTES, Sealer, Session};
use crate::stream::{LinkStream, SendSlice, scatter};

const RECORD_BYTES: usize = MAX_RECORD_PLAIN_BYTES + RECORD_OVERHEAD_BYTES;

/// A fixed buffer, and the range of it that has yet to be passed on.
struct RecordBuffer {
    bytes: Vec<u8>,
    pending: Range<usize>,
}

impl RecordBuffer {
    fn new(capacity: usize) -> Self {
        Self { bytes: vec![0; capacity], pending: 0..0 }
    }

    fn pending(&self) -> &[u8] {
        &self.bytes[self.pending.clone()]
    }
}

pub struct EncryptedStream {
    inner: Box<dyn LinkStream>,
    sealer: Sealer,
    opener: Opener,
    gathered: Vec<u8>,
    outgoing: RecordBuffer,
    incoming: RecordBuffer,
    opened: RecordBuffer,
}

impl EncryptedStream {
    pub fn new(inner: Box<dyn LinkStream>, session: Session) -> Self {
        let (sealer, opener) = session.into_ciphers();
        Self {
            inner,
            sealer,
            opener,
            gathered: Vec::new(),
            outgoing: RecordBuffer::new(RECORD_BYTES),
            incoming: RecordBuffer::new(2 * RECORD_BYTES),
            opened: RecordBuffer::new(RECORD_BYTES),
        }
    }

    /// Reads more records, and says whether that emptied the connection.
    fn refill(&mut self) -> io::Result<bool> {
        let RecordBuffer { bytes, pending } = &mut self.incoming;
        bytes.copy_within(pending.clone(), 0);
        *pending = 0..pending.len();
        match self.inner.receive(Span::EMPTY, &mut bytes[pending.end..])? {
            0 => Err(io::ErrorKind::UnexpectedEof.into()),
            count => {
                pending.end += count;
                Ok(pending.end < bytes.len())
            }
        }
    }
}

impl LinkStream for EncryptedStream {
    fn send(&mut self, sources: &[SendSlice<'_>]) -> io::Result<usize> {
        self.flush()?;
        self.gathered.clear();
        for source in sources {
            let room = MAX_RECORD_PLAIN_BYTES - self.gathered.len();
            source.append_to(source.len().min(room), &mut self.gathered);
        }
        self.outgoing.pending =
            0..self.sealer.seal_record(&self.gathered, &mut self.outgoing.bytes);
        Ok(self.gathered.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        while !self.outgoing.pending.is_empty() {
            self.outgoing.pending.start +=
                self.inner.send(&[SendSlice::Private(self.outgoing.pending())])?;
        }
        Ok(())
    }

    fn receive(&mut self, piece: Span<'_>, buffer: &mut [u8]) -> io::Result<usize> {
        let (mut filled, mut drained) = (0, false);
        loop {
            let taken = scatter(self.opened.pending(), filled, piece, buffer);
            self.opened.pending.start += taken;
            filled += taken;
            if filled == piece.len() + buffer.len() {
                return Ok(filled);
            }
            if let Some((used, plain)) =
                self.opener.open_record(self.incoming.pending(), &mut self.opened.bytes)?
            {
                self.incoming.pending.start += used;
                self.opened.pending = 0..plain;
            } else if drained && filled > 0 {
                return Ok(filled);
            } else {
                match self.refill() {
                    Ok(emptied) => drained = emptied,
                    // A broken connection fails again on the next call.
                    Err(_) if filled > 0 => return Ok(filled),
                    Err(error) => return Err(error),
                }
            }
        }
    }
}
