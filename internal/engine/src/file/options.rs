//! Access modes.

use std::io;
use std::path::Path;

use crate::error::{Error, ErrorKind, Result};

/// MPI's access modes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Access {
    pub read: bool,
    pub write: bool,
    pub create: bool,
    /// With `create`: the file must not exist yet.
    pub exclusive: bool,
    pub truncate: bool,
    pub append: bool,
    pub delete_on_close: bool,
    pub sequential: bool,
    /// A promise that nobody else has the file open. Nothing relies on it.
    pub unique_open: bool,
}

impl Access {
    /// The modes as numbers, for the ranks to compare.
    pub(super) fn flags(self) -> impl Iterator<Item = usize> {
        let at_open =
            [self.read, self.write, self.create, self.exclusive, self.truncate, self.append];
        let later = [self.delete_on_close, self.sequential, self.unique_open];
        at_open.into_iter().chain(later).map(usize::from)
    }

    /// Fails unless the modes make sense together.
    pub(super) fn check(self, path: &Path) -> Result<()> {
        let Access { read, write, create, exclusive, truncate, sequential, .. } = self;
        let cause = if !read && !write {
            "neither reading nor writing was asked for"
        } else if !write && (create || exclusive || truncate) {
            "creating or truncating it needs write access"
        } else if read && write && sequential {
            "sequential mode allows reading or writing, not both"
        } else {
            return Ok(());
        };
        let message = format!("cannot open {}: {cause}", path.display());
        Err(Error::new(ErrorKind::Io(io::ErrorKind::InvalidInput), message))
    }
}
