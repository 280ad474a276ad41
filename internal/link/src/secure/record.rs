//! Encrypted records.
//!
//! ```text
//! | length: u16, big-endian | ciphertext | tag: 16 bytes |      length covers ciphertext and tag
//! ```
//!
//! The nonce is the record's place in its direction of the stream, so a record that is dropped,
//! repeated or moved fails to open. No record is empty. Both directions work in place.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use snow::HandshakeState;

use super::cipher::{Cipher, Key, TAG_BYTES};
use super::{Result, SecureError};

pub(super) const LENGTH_BYTES: usize = 2;

/// What sealing adds to each record.
pub const RECORD_OVERHEAD_BYTES: usize = LENGTH_BYTES + TAG_BYTES;
/// The most that one record holds.
pub const MAX_RECORD_PLAIN_BYTES: usize = u16::MAX as usize - TAG_BYTES;
/// The length of a full record on the wire.
pub const MAX_RECORD_BYTES: usize = LENGTH_BYTES + u16::MAX as usize;

/// The keys and next nonces of one side of a session, in a form that can pass to another process.
///
/// Make at most one stream from a value and its serialized copies. Two would seal different records under one nonce,
/// which lets an eavesdropper read and forge records. That is why this type is not `Clone`.
#[derive(Serialize, Deserialize)]
pub struct SessionKeys {
    sending: DirectionKey,
    receiving: DirectionKey,
}

#[derive(Serialize, Deserialize)]
struct DirectionKey {
    key: Key,
    next_nonce: u64,
}

impl DirectionKey {
    fn advance(&mut self) {
        self.next_nonce = self.next_nonce.checked_add(1).expect("no session has 2^64 records");
    }
}

impl SessionKeys {
    pub(super) fn from_handshake(noise: &mut HandshakeState) -> SessionKeys {
        assert!(noise.is_handshake_finished(), "keys from half a handshake prove nothing");
        let (initiator, responder) = noise.dangerously_get_raw_split();
        let keys =
            if noise.is_initiator() { [initiator, responder] } else { [responder, initiator] };
        let [sending, receiving] = keys.map(|key| DirectionKey { key, next_nonce: 0 });
        SessionKeys { sending, receiving }
    }

    pub(super) fn from_ciphers(sealer: Sealer, opener: Opener) -> SessionKeys {
        SessionKeys { sending: sealer.direction, receiving: opener.direction }
    }

    pub(crate) fn into_ciphers(self) -> (Sealer, Opener) {
        let SessionKeys { sending, receiving } = self;
        (
            Sealer { cipher: Cipher::new(&sending.key), direction: sending },
            Opener { cipher: Cipher::new(&receiving.key), direction: receiving, has_failed: false },
        )
    }
}

impl fmt::Debug for SessionKeys {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("SessionKeys").finish_non_exhaustive()
    }
}

/// The sending half of a session's cipher.
pub struct Sealer {
    cipher: Cipher,
    direction: DirectionKey,
}

/// The receiving half of a session's cipher.
pub struct Opener {
    cipher: Cipher,
    direction: DirectionKey,
    /// A failure may have overwritten its record, so a second try would not judge the bytes that came.
    has_failed: bool,
}

/// A record that was opened where it lay.
pub struct OpenedRecord {
    /// Where its contents are, from the record's start.
    pub plain: Range<usize>,
    pub record_bytes: usize,
}

/// The length of the record that `sealed` starts with, its prefix included.
pub(super) fn record_bytes(sealed: &[u8]) -> Option<usize> {
    sealed.first_chunk().map(|prefix| LENGTH_BYTES + usize::from(u16::from_be_bytes(*prefix)))
}

pub fn starts_with_whole_record(sealed: &[u8]) -> bool {
    record_bytes(sealed).is_some_and(|bytes| bytes <= sealed.len())
}

impl Sealer {
    /// Appends `plain` to `sealed`, as however many records it takes.
    pub fn seal(&mut self, plain: &[u8], sealed: &mut Vec<u8>) {
        for piece in plain.chunks(MAX_RECORD_PLAIN_BYTES) {
            self.seal_record(sealed, |record| record.extend_from_slice(piece));
        }
    }

    /// Appends one record to `sealed`, whose contents are what `fill` appends.
    ///
    /// # Panics
    ///
    /// If `fill` appends nothing, or more than [`MAX_RECORD_PLAIN_BYTES`].
    pub fn seal_record(&mut self, sealed: &mut Vec<u8>, fill: impl FnOnce(&mut Vec<u8>)) {
        let start = sealed.len();
        sealed.extend_from_slice(&[0; LENGTH_BYTES]);
        fill(sealed);
        let (prefix, text) = sealed[start..].split_at_mut(LENGTH_BYTES);
        assert!((1..=MAX_RECORD_PLAIN_BYTES).contains(&text.len()));
        prefix.copy_from_slice(&((text.len() + TAG_BYTES) as u16).to_be_bytes());
        let tag = self.cipher.encrypt(self.direction.next_nonce, text);
        self.direction.advance();
        sealed.extend_from_slice(&tag);
    }
}

impl Opener {
    /// Appends the contents of every whole record in `sealed` to `plain`, and returns how many
    /// bytes of `sealed` that used up.
    pub fn open(&mut self, sealed: &mut [u8], plain: &mut Vec<u8>) -> Result<usize> {
        let mut used = 0;
        while let Some(record) = self.open_record(&mut sealed[used..])? {
            plain.extend_from_slice(&sealed[used..][record.plain]);
            used += record.record_bytes;
        }
        Ok(used)
    }

    /// Opens the record at the start of `sealed`. `None` means that the record is not all there yet.
    /// Once this has failed, it always does.
    pub fn open_record(&mut self, sealed: &mut [u8]) -> Result<Option<OpenedRecord>> {
        if self.has_failed {
            return Err(SecureError::Forged);
        }
        let Some(record) = record_bytes(sealed).and_then(|bytes| sealed.get_mut(..bytes)) else {
            return Ok(None);
        };
        let record_bytes = record.len();
        let outcome = match record[LENGTH_BYTES..].split_last_chunk_mut() {
            None | Some(([], _)) => Err(SecureError::Forged),
            Some((text, tag)) => self.cipher.decrypt(self.direction.next_nonce, text, tag),
        };
        outcome.inspect_err(|_| self.has_failed = true)?;
        self.direction.advance();
        Ok(Some(OpenedRecord { plain: LENGTH_BYTES..record_bytes - TAG_BYTES, record_bytes }))
    }
}
