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

impl OpenOptions {
    /// Options with every mode off.
    pub fn new() -> Self {
        Self::default()
    }

    /// Allows reading.
    pub fn read(&mut self, on: bool) -> &mut Self {
        self.access.read = on;
        self
    }

    /// Allows writing.
    pub fn write(&mut self, on: bool) -> &mut Self {
        self.access.write = on;
        self
    }

    /// Creates the file if it is missing. Needs `write`.
    pub fn create(&mut self, on: bool) -> &mut Self {
        self.access.create = on;
        self
    }

    /// Creates the file, and fails if it exists: MPI's exclusive mode. Needs `write`.
    pub fn create_new(&mut self, on: bool) -> &mut Self {
        self.access.exclusive = on;
        self
    }

    /// Empties a file that exists. Needs `write`.
    pub fn truncate(&mut self, on: bool) -> &mut Self {
        self.access.truncate = on;
        self
    }

    /// Starts both file pointers at the end of the file. Unlike `O_APPEND`, it does not keep them there.
    pub fn append(&mut self, on: bool) -> &mut Self {
        self.access.append = on;
        self
    }

    /// Removes the file when it is closed.
    pub fn delete_on_close(&mut self, on: bool) -> &mut Self {
        self.access.delete_on_close = on;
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
    ///
    /// Other keys are ignored. A value that makes no sense for one of these is an error.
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

    /// Whether [`read`](Self::read) is on.
    pub fn reads(&self) -> bool {
        self.access.read
    }

    /// Whether [`write`](Self::write) is on.
    pub fn writes(&self) -> bool {
        self.access.write
    }

    /// Whether a missing file is created.
    pub fn creates(&self) -> bool {
        self.access.create || self.access.exclusive
    }

    /// Whether [`create_new`](Self::create_new) is on.
    pub fn creates_new(&self) -> bool {
        self.access.exclusive
    }

    /// Whether [`truncate`](Self::truncate) is on.
    pub fn truncates(&self) -> bool {
        self.access.truncate
    }

    /// Whether [`append`](Self::append) is on.
    pub fn appends(&self) -> bool {
        self.access.append
    }

    /// Whether [`delete_on_close`](Self::delete_on_close) is on.
    pub fn deletes_on_close(&self) -> bool {
        self.access.delete_on_close
    }
}
