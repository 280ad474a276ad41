//! Access modes.

use std::path::Path;

use rankwire_engine::{self as engine, Access, Call};

use crate::{Comm, File, Result};

/// How to open a [`File`]. Everything is off at first, and every rank must choose the same modes.
#[derive(Clone, Debug, Default)]
pub struct OpenOptions {
    access: Access,
    hints: Vec<(String, String)>,
}

/// Defines the method that sets a field of [`Access`], and the method that reads it.
macro_rules! modes {
    ($($(#[$doc:meta])* $set:ident, $get:ident => $field:ident;)*) => {$(
        $(#[$doc])*
        pub fn $set(&mut self, on: bool) -> &mut Self {
            self.access.$field = on;
            self
        }

        #[doc = concat!("Whether [`", stringify!($set), "`](Self::", stringify!($set), ") is on.")]
        pub fn $get(&self) -> bool {
            self.access.$field
        }
    )*};
}

impl OpenOptions {
    /// Options with every mode off.
    pub fn new() -> Self {
        Self::default()
    }

    modes! {
        /// Allows reading.
        read, reads => read;
        /// Allows writing.
        write, writes => write;
        /// Empties a file that exists. Needs `write`.
        truncate, truncates => truncate;
        /// Starts both file pointers at the end of the file. Unlike `O_APPEND`, it does not keep them there.
        append, appends => append;
        /// Creates the file, and fails if it exists: MPI's exclusive mode. Needs `write`.
        create_new, creates_new => exclusive;
        /// Removes the file when it is closed.
        delete_on_close, deletes_on_close => delete_on_close;
    }

    /// Creates the file if it is missing. Needs `write`.
    pub fn create(&mut self, on: bool) -> &mut Self {
        self.access.create = on;
        self
    }

    /// Sets a hint, which changes speed and memory use but never a result. Rank 0's hints hold for all.
    ///
    /// | key | default | |
    /// |---|---|---|
    /// | `cb_buffer_size` | 16777216 | the most extra memory that a collective transfer takes on a rank |
    /// | `striping_unit` | 1048576 | the bytes that a rank reads or writes at a time for the others |
    /// | `cb_nodes` | up to 2 a node | how many ranks do so |
    /// | `collective_buffering` | `true` | with `false`, every rank goes straight to the file |
    /// | `romio_cb_read`, `romio_cb_write` | `automatic` | `enable` or `disable` decides that for all reads or writes |
    /// | `romio_ds_read` | `automatic` | `enable` or `disable`: whether a rank reads scattered blocks as one piece |
    ///
    /// Other keys are ignored. A value that makes no sense is an error, except that ROMIO's keys ignore it, as ROMIO does.
    pub fn hint(&mut self, key: impl Into<String>, value: impl Into<String>) -> &mut Self {
        self.hints.push((key.into(), value.into()));
        self
    }

    /// Opens the file on every rank of `comm`. Collective.
    #[track_caller]
    pub fn open(&self, comm: &Comm, path: impl AsRef<Path>) -> Result<File> {
        let access = Access { create: self.creates(), ..self.access };
        let inner =
            engine::File::open(&comm.0, path.as_ref(), access, &self.hints, Call::here("open"))?;
        Ok(File { inner, comm: comm.clone(), options: self.clone() })
    }

    /// Whether a missing file is created.
    pub fn creates(&self) -> bool {
        self.access.create || self.access.exclusive
    }
}
