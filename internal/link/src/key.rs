//! The cluster key: the one secret that launchers and daemons share.

use std::{fmt, io};

use rustix::rand::{GetRandomFlags, getrandom};
use serde::{Deserialize, Serialize};

/// 256 random bits. Whoever has them can start programs as the daemons' user.
#[derive(Clone, Serialize, Deserialize)]
pub struct ClusterKey(pub(crate) [u8; 32]);

impl ClusterKey {
    /// A fresh key from the kernel's generator.
    pub fn generate() -> io::Result<Self> {
        let mut key = Self(Default::default());
        // A request of at most 256 bytes is never cut short.
        getrandom(&mut key.0, GetRandomFlags::empty())?;
        Ok(key)
    }

    /// Reads the text that [`ClusterKey::to_hex`] gives, ignoring white space around it.
    pub fn from_hex(text: &str) -> Option<Self> {
        hex::FromHex::from_hex(text.trim_start_matches('\u{feff}').trim()).ok().map(Self)
    }

    /// The key as 64 hexadecimal digits.
    pub fn to_hex(&self) -> String {
        hex::encode(self.0)
    }
}

impl fmt::Debug for ClusterKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("ClusterKey(..)")
    }
}
