//! AES-256-GCM as Noise uses it for records: no associated data, and a counter as the nonce.
//!
//! Two libraries give the same bytes. Graviola hashes while it encrypts, which is several times as fast on long
//! records, but needs instructions that old processors and Valgrind lack. RustCrypto runs anywhere.

use aes_gcm::{AeadInOut, Aes256Gcm, KeyInit};

use super::{Result, SecureError};

pub(super) const TAG_BYTES: usize = 16;

pub(super) type Key = [u8; 32];
type Tag = [u8; TAG_BYTES];

/// A key, expanded once for all its records.
pub(super) enum Cipher {
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    Graviola(Box<graviola::aead::AesGcm>),
    RustCrypto(Box<Aes256Gcm>),
}

impl Cipher {
    /// The fastest that this processor runs.
    pub fn new(key: &Key) -> Cipher {
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        if graviola::util::is_cpu_supported() {
            return Cipher::Graviola(Box::new(graviola::aead::AesGcm::new(key)));
        }
        Cipher::portable(key)
    }

    pub fn portable(key: &Key) -> Cipher {
        Cipher::RustCrypto(Box::new(Aes256Gcm::new(key.into())))
    }

    pub fn encrypt(&self, counter: u64, text: &mut [u8]) -> Tag {
        let nonce = nonce(counter);
        match self {
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            Cipher::Graviola(cipher) => {
                let mut tag = Tag::default();
                cipher.encrypt(&nonce, &[], text, &mut tag);
                tag
            }
            Cipher::RustCrypto(cipher) => {
                let tag = cipher.encrypt_inout_detached(&nonce.into(), &[], text.into());
                tag.expect("a record is far below the cipher's limit").into()
            }
        }
    }

    /// After an error, `text` holds nothing of use.
    pub fn decrypt(&self, counter: u64, text: &mut [u8], tag: &Tag) -> Result<()> {
        let nonce = nonce(counter);
        let is_genuine = match self {
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            Cipher::Graviola(cipher) => cipher.decrypt(&nonce, &[], text, tag).is_ok(),
            Cipher::RustCrypto(cipher) => {
                cipher.decrypt_inout_detached(&nonce.into(), &[], text.into(), tag.into()).is_ok()
            }
        };
        if is_genuine { Ok(()) } else { Err(SecureError::Forged) }
    }
}

/// Four zero bytes, and the counter in big-endian order.
fn nonce(counter: u64) -> [u8; 12] {
    let mut nonce = [0; 12];
    nonce[4..].copy_from_slice(&counter.to_be_bytes());
    nonce
}
