//! Runs of bytes whose lengths only their senders know.

use std::sync::Arc;

use parking_lot::Mutex;

pub(super) type Blob = Vec<u8>;
/// Where a non-blocking run leaves its blobs when it succeeds.
pub(super) type BlobOutput = Arc<Mutex<Vec<Blob>>>;

/// Joins blobs into one, each behind its length.
pub(super) fn bundle(blobs: &[Blob]) -> Vec<u8> {
    let mut bundle =
        Vec::with_capacity(blobs.iter().map(|blob| size_of::<u64>() + blob.len()).sum());
    for blob in blobs {
        bundle.extend((blob.len() as u64).to_le_bytes());
        bundle.extend(blob);
    }
    bundle
}

pub(super) fn unbundle(mut bundle: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (len, rest) = bundle.split_first_chunk()?;
        bundle = rest;
        bundle.split_off(..u64::from_le_bytes(*len) as usize)
    })
}

/// Whatever decodes must encode again.
#[cfg(fuzzing)]
pub fn fuzz_bundle(bytes: &[u8]) {
    let blobs: Vec<_> = unbundle(bytes).map(<[u8]>::to_vec).collect();
    assert!(bytes.starts_with(&bundle(&blobs)));
}
