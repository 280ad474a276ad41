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
    /// The modes as a number for ranks to compare, if they make sense together.
    pub(super) fn checked_modes(self, path: &Path) -> Result<u64> {
        let Access {
            read,
            write,
            create,
            exclusive,
            append,
            delete_on_close,
            sequential,
            unique_open,
            truncate,
        } = self;
        let cause = if !read && !write {
            "neither reading nor writing was asked for"
        } else if !write && (create || exclusive || truncate) {
            "creating or truncating it needs write access"
        } else if read && write && sequential {
            "sequential mode allows reading or writing, not both"
        } else {
            let modes = [
                read,
                write,
                create,
                exclusive,
                append,
                delete_on_close,
                sequential,
                unique_open,
                truncate,
            ];
            return Ok(modes.into_iter().fold(0, |bits, on| bits << 1 | u64::from(on)));
        };
        Err(Error::new(
            ErrorKind::Io(io::ErrorKind::InvalidInput),
            format!("cannot open {}: {cause}", path.display()),
        ))
    }
}
