//! Serde messages over encrypted records, for blocking and non-blocking streams alike.
//!
//! ```text
//! | length: u32, big-endian | postcard |      cut into records wherever they are full
//! ```

use std::io::{Read, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::record::{Opener, Sealer, SessionKeys};
use super::{Result, SecureError, transfer};

/// The longest message that a session carries.
pub const MAX_MESSAGE_BYTES: usize = 16 << 20;

const LENGTH_BYTES: usize = 4;
const READ_BYTES: usize = 64 << 10;

/// Both directions of a connection whose handshake is done.
pub struct Session {
    sealer: Sealer,
    opener: Opener,
    /// Encrypted records, of which the stream has taken the first `written` bytes.
    outgoing: Vec<u8>,
    written: usize,
    /// The start of an encrypted record whose end has not been read.
    incoming: Vec<u8>,
    /// Decrypted bytes, of which the first `taken` have been returned as messages.
    plain: Vec<u8>,
    taken: usize,
}

impl Session {
    pub(super) fn new(sealer: Sealer, opener: Opener) -> Session {
        let (outgoing, incoming, plain) = Default::default();
        Session { sealer, opener, outgoing, written: 0, incoming, plain, taken: 0 }
    }

    /// The keys for an [`EncryptedStream`](crate::EncryptedStream), in this process or another. Whatever is
    /// buffered is dropped, so call this when all is flushed, and nothing has been read beyond the last message.
    pub fn into_keys(self) -> SessionKeys {
        SessionKeys::from_ciphers(self.sealer, self.opener)
    }

    /// The bare ciphers, with which tests seal what no session would. Whatever is buffered is dropped.
    pub fn into_ciphers(self) -> (Sealer, Opener) {
        (self.sealer, self.opener)
    }

    /// Queues a message for [`Session::flush`]. The caller bounds the queue.
    pub fn push(&mut self, message: &impl Serialize) -> Result<()> {
        let mut plain = postcard::to_extend(message, vec![0; LENGTH_BYTES])?;
        let bytes = checked_length(plain.len() - LENGTH_BYTES)?;
        plain[..LENGTH_BYTES].copy_from_slice(&(bytes as u32).to_be_bytes());
        if 2 * self.written >= self.outgoing.len() {
            self.outgoing.drain(..std::mem::take(&mut self.written));
        }
        self.sealer.seal(&plain, &mut self.outgoing);
        Ok(())
    }

    /// Writes until the queue is empty (`true`) or the stream would block (`false`).
    pub fn flush(&mut self, stream: &mut impl Write) -> Result<bool> {
        while self.written < self.outgoing.len() {
            match transfer(|| stream.write(&self.outgoing[self.written..]))? {
                Some(bytes) => self.written += bytes,
                None => return Ok(false),
            }
        }
        Ok(true)
    }

    pub fn is_flushed(&self) -> bool {
        self.written == self.outgoing.len()
    }

    /// The next message, reading as needed. `None` means that the stream would block, and the
    /// stream's end is [`SecureError::Closed`].
    pub fn receive<T: DeserializeOwned>(&mut self, stream: &mut impl Read) -> Result<Option<T>> {
        loop {
            let message = self.pop()?;
            if message.is_some() || !self.fill(stream)? {
                return Ok(message);
            }
        }
    }

    /// Reads once, and decrypts the whole records. `false` means that the stream would block.
    fn fill(&mut self, stream: &mut impl Read) -> Result<bool> {
        let mut buffer = [0; READ_BYTES];
        let Some(bytes) = transfer(|| stream.read(&mut buffer))? else { return Ok(false) };
        self.incoming.extend_from_slice(&buffer[..bytes]);
        self.plain.drain(..std::mem::take(&mut self.taken));
        let used = self.opener.open(&mut self.incoming, &mut self.plain)?;
        self.incoming.drain(..used);
        Ok(true)
    }

    /// The next message, if all of it has been read.
    fn pop<T: DeserializeOwned>(&mut self) -> Result<Option<T>> {
        let Some((prefix, rest)) = self.plain[self.taken..].split_first_chunk() else {
            return Ok(None);
        };
        let bytes = checked_length(u32::from_be_bytes(*prefix) as usize)?;
        let Some(body) = rest.get(..bytes) else { return Ok(None) };
        self.taken += LENGTH_BYTES + bytes;
        Ok(Some(postcard::from_bytes(body)?))
    }
}

fn checked_length(bytes: usize) -> Result<usize> {
    if bytes > MAX_MESSAGE_BYTES { Err(SecureError::TooLong { bytes }) } else { Ok(bytes) }
}
