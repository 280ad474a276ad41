//! A node's cache of programs that launchers have sent, keyed by their content.

use std::ffi::OsStr;
use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use rankwire_sys::limits::CountedFile;
use sha2::{Digest as _, Sha256};
use uuid::Uuid;

use crate::protocol::Digest;

/// The key under which a program is cached.
pub fn digest(mut program: impl Read) -> io::Result<Digest> {
    let (mut hasher, mut piece) = (Sha256::new(), vec![0; 1 << 16]);
    loop {
        match program.read(&mut piece)? {
            0 => return Ok(hasher.finalize().into()),
            bytes => hasher.update(&piece[..bytes]),
        }
    }
}

/// Rankwire's folder in the user's cache. `None` without a home folder.
pub fn cache_folder() -> Option<PathBuf> {
    let chosen =
        std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
    Some(chosen.or_else(|| Some(std::env::home_dir()?.join(".cache")))?.join("rankwire"))
}

/// Where the copy of the program at `original` belongs. It keeps its name, which some programs look at.
pub(crate) fn cached_path(digest: &Digest, original: &OsStr) -> io::Result<PathBuf> {
    let cache = cache_folder()
        .ok_or_else(|| io::Error::other("the daemon has neither HOME nor XDG_CACHE_HOME"))?;
    let name = Path::new(original).file_name().ok_or(io::ErrorKind::InvalidFilename)?;
    Ok(cache.join("staged").join(hex::encode(digest)).join(name))
}

/// A program on its way into the cache. It gets its name only once it is whole, and leaves nothing if dropped before.
pub(crate) struct StagingFile {
    file: CountedFile,
    draft: PathBuf,
    destination: PathBuf,
    hasher: Sha256,
    expected: Digest,
}

impl StagingFile {
    pub(crate) fn begin(destination: &Path, expected: Digest) -> io::Result<StagingFile> {
        let draft = destination.with_file_name(format!(".{}", Uuid::new_v4()));
        DirBuilder::new().recursive(true).mode(0o700).create(draft.parent().unwrap_or(&draft))?;
        let file = OpenOptions::new().write(true).create_new(true).mode(0o700).open(&draft)?;
        let (destination, hasher) = (destination.into(), Sha256::new());
        Ok(StagingFile { file: CountedFile::new(file), draft, destination, hasher, expected })
    }

    pub(crate) fn append(&mut self, piece: &[u8]) -> io::Result<()> {
        self.hasher.update(piece);
        self.file.write_all(piece)
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        if Digest::from(self.hasher.finalize_reset()) != self.expected {
            return Err(io::Error::other("the file changed while it was being copied"));
        }
        self.file.flush()?;
        // A file with the final name must have the whole content, also after a power cut.
        self.file.file.sync_data()?;
        // Another job may run it as soon as it has its name, which fails while it is open for writing.
        self.file.file = File::open(&self.draft)?;
        fs::rename(&self.draft, &self.destination)
    }
}

impl Drop for StagingFile {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.draft);
    }
}
