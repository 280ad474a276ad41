//! Reading the small text files that users write.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use rankwire_link::describe;

/// The most that a cluster file holds.
pub const MAX_FILE_BYTES: u64 = 1 << 20;

/// What is wrong with a file, and where.
#[derive(Debug, thiserror::Error)]
pub struct FileError {
    pub path: PathBuf,
    /// The line, counted from 1, if the fault is on one.
    pub line: Option<usize>,
    /// The fault, and on further lines what to do about it.
    pub cause: String,
}

impl fmt::Display for FileError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (path, cause) = (self.path.display(), &self.cause);
        match self.line {
            Some(line) => write!(formatter, "{path}, line {line}: {cause}"),
            None => write!(formatter, "{path}: {cause}"),
        }
    }
}

/// Reads UTF-8 text of at most [`MAX_FILE_BYTES`], without its byte-order mark.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    read_text_up_to(path, MAX_FILE_BYTES)
}

pub(super) fn read_text_up_to(path: &Path, max_bytes: u64) -> Result<String, FileError> {
    let error = |line, cause| FileError { path: path.into(), line, cause };
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(max_bytes + 1).read_to_end(&mut bytes))
        .map_err(|cause| error(None, format!("cannot read it: {}", describe(&cause))))?;
    if bytes.len() as u64 > max_bytes {
        let limit = max_bytes >> 20;
        return Err(error(None, format!("the file is larger than the limit of {limit} MiB")));
    }
    match str::from_utf8(&bytes) {
        Ok(text) => Ok(text.trim_start_matches('\u{feff}').to_owned()),
        Err(invalid) => {
            let line = line_at(&bytes, invalid.valid_up_to());
            Err(error(Some(line), "this is not UTF-8 text\n  save the file as UTF-8".into()))
        }
    }
}

pub(super) fn line_at(text: &[u8], offset: usize) -> usize {
    1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}
