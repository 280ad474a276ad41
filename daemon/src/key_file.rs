//! The file that holds the cluster key.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rankwire_link::{ClusterKey, describe};
use rankwire_sys::limits::fill_file;
use uuid::Uuid;

const MAX_FILE_BYTES: u64 = 1024;

/// Why a key file could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum KeyError {
    #[error("cannot read the key file {}: {}", path.display(), describe(cause))]
    Read { path: PathBuf, cause: io::Error },
    #[error("cannot write the key file {}: {}", path.display(), describe(cause))]
    Write { path: PathBuf, cause: io::Error },
    #[error(
        "{} is not a key file: a key is 64 hexadecimal digits\n  \
         `rankwire init` writes one, and `openssl rand -hex 32` prints one",
        path.display()
    )]
    Malformed { path: PathBuf },
}

/// Reads a key file.
pub fn load(path: &Path) -> Result<ClusterKey, KeyError> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES).read_to_end(&mut bytes))
        .map_err(|cause| KeyError::Read { path: path.into(), cause })?;
    ClusterKey::from_hex(&String::from_utf8_lossy(&bytes))
        .ok_or_else(|| KeyError::Malformed { path: path.into() })
}

/// Writes a new key file with mode 0600, and fails if one exists.
pub fn save(key: &ClusterKey, path: &Path) -> Result<(), KeyError> {
    // Linking a finished file into place means that a daemon which starts at the same moment
    // never reads half a key.
    let draft = path.with_extension(Uuid::new_v4().simple().to_string());
    let written = (OpenOptions::new().write(true).create_new(true).mode(0o600).open(&draft))
        .and_then(|file| fill_file(file, format!("{}\n", key.to_hex()).as_bytes()))
        .and_then(|()| fs::hard_link(&draft, path));
    let _ = fs::remove_file(&draft);
    written.map_err(|cause| KeyError::Write { path: path.into(), cause })
}

/// Whether users other than its owner may read or replace the key file at `path`.
pub fn is_exposed(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.permissions().mode() & 0o066 != 0)
}
