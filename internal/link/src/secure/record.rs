//! Encrypted records.
//!
//! ```text
//! | length: u16, big-endian | ciphertext | tag: 16 bytes |      length covers ciphertext and tag
//! ```
//!
//! The nonce is the record's place in its direction of the stream, so a record that is dropped,
//! repeated or moved fails to open.

use std::sync::Arc;

use snow::StatelessTransportState;

use super::{Result, SecureError};

pub(super) const LENGTH_BYTES: usize = 2;
const TAG_BYTES: usize = 16;

/// What sealing adds to each record.
pub const RECORD_OVERHEAD_BYTES: usize = LENGTH_BYTES + TAG_BYTES;
/// The most that one record holds.
pub const MAX_RECORD_PLAIN_BYTES: usize = u16::MAX as usize - TAG_BYTES;

/// The sending half of a session's cipher.
pub struct Sealer {
    keys: Arc<StatelessTransportState>,
    nonce: u64,
}

/// The receiving half of a session's cipher.
pub struct Opener {
    keys: Arc<StatelessTransportState>,
    nonce: u64,
}

pub(super) fn ciphers(keys: StatelessTransportState) -> (Sealer, Opener) {
    let keys = Arc::new(keys);
    (Sealer { keys: keys.clone(), nonce: 0 }, Opener { keys, nonce: 0 })
}

/// The length of the record that `sealed` starts with, its prefix included.
pub(super) fn record_bytes(sealed: &[u8]) -> Option<usize> {
    sealed.first_chunk().map(|prefix| LENGTH_BYTES + usize::from(u16::from_be_bytes(*prefix)))
}

impl Sealer {
    /// Appends `plain` to `sealed`, as however many records it takes.
    pub fn seal(&mut self, plain: &[u8], sealed: &mut Vec<u8>) {
        for piece in plain.chunks(MAX_RECORD_PLAIN_BYTES) {
            let start = sealed.len();
            sealed.resize(start + piece.len() + RECORD_OVERHEAD_BYTES, 0);
            self.seal_record(piece, &mut sealed[start..]);
        }
    }

    /// Writes one record at the start of `sealed`, and returns its length.
    ///
    /// # Panics
    ///
    /// If `plain` is longer than [`MAX_RECORD_PLAIN_BYTES`], or `sealed` is not at least
    /// [`RECORD_OVERHEAD_BYTES`] longer than `plain`.
    pub fn seal_record(&mut self, plain: &[u8], sealed: &mut [u8]) -> usize {
        let (prefix, body) = sealed.split_at_mut(LENGTH_BYTES);
        let length = self.keys.write_message(self.nonce, plain, body).expect("the record fits");
        prefix.copy_from_slice(&(length as u16).to_be_bytes());
        self.nonce += 1;
        LENGTH_BYTES + length
    }
}

impl Opener {
    /// Appends the contents of every whole record in `sealed` to `plain`, and returns how many
    /// bytes of `sealed` that used.
    pub fn open(&mut self, sealed: &[u8], plain: &mut Vec<u8>) -> Result<usize> {
        let mut used = 0;
        while let Some(record) = whole_record(&sealed[used..]) {
            let start = plain.len();
            plain.resize(start + record.len().saturating_sub(RECORD_OVERHEAD_BYTES), 0);
            self.open_record(record, &mut plain[start..]).inspect_err(|_| plain.truncate(start))?;
            used += record.len();
        }
        Ok(used)
    }

    /// Opens the record at the start of `sealed` into `plain`, which must have room for it, and
    /// returns the bytes used of each. `None` means that the record is not all there yet.
    pub fn open_record(
        &mut self,
        sealed: &[u8],
        plain: &mut [u8],
    ) -> Result<Option<(usize, usize)>> {
        let Some(record) = whole_record(sealed) else { return Ok(None) };
        let opened = (self.keys.read_message(self.nonce, &record[LENGTH_BYTES..], plain))
            .map_err(|_| SecureError::Forged)?;
        self.nonce += 1;
        Ok(Some((record.len(), opened)))
    }
}

fn whole_record(sealed: &[u8]) -> Option<&[u8]> {
    sealed.get(..record_bytes(sealed)?)
}
