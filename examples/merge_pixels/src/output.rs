//! The output: HDF5's metadata is written by one rank, and the dataset's bytes then by plain file calls.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rankwire::{Comm, File, Layout, OpenOptions};
use rust_hdf5::{FillTime, H5File};
use serde::{Deserialize, Serialize};

use crate::order::{Order, Piece};
use crate::{COLUMNS, DATASET, Row};

/// A file under a temporary name, which is removed unless it is kept.
pub struct Output {
    path: PathBuf,
    partial: PathBuf,
    offset: Option<u64>,
}

/// Where the dataset's bytes go.
#[derive(Serialize, Deserialize)]
pub struct Place {
    path: PathBuf,
    offset: u64,
}

impl Output {
    pub fn create(path: &Path, inputs: &[PathBuf], rows: u64) -> Result<Self> {
        if let Ok(old) = path.metadata() {
            let is_old = |input: &PathBuf| {
                input.metadata().is_ok_and(|it| (it.dev(), it.ino()) == (old.dev(), old.ino()))
            };
            ensure!(!inputs.iter().any(is_old), "the output {} is also an input", path.display());
            ensure!(old.is_file(), "the output {} is not a regular file", path.display());
        }
        let partial = path.with_added_extension("partial");
        if inputs.contains(&partial) {
            bail!("the input {} is where the output is put together", partial.display());
        }
        let mut output = Self { path: path.to_owned(), partial, offset: None };
        output.offset = lay_out(&output.partial, rows)
            .with_context(|| format!("cannot create {}", path.display()))?;
        Ok(output)
    }

    pub fn place(&self) -> Option<Place> {
        self.offset.map(|offset| Place { path: self.partial.clone(), offset })
    }

    pub fn keep(self) -> Result<()> {
        fs::rename(&self.partial, &self.path)
            .with_context(|| format!("cannot create {}", self.path.display()))
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        // There is nothing to remove once it has been kept.
        let _ = fs::remove_file(&self.partial);
    }
}

/// Creates the file with room for the rows, and returns the offset of that room.
fn lay_out(path: &Path, rows: u64) -> Result<Option<u64>> {
    let file = H5File::options().best_effort_locking().create(path)?;
    let dataset = file.create_group("pixels")?.new_dataset::<f32>().shape([rows, COLUMNS as u64]);
    dataset.early_allocation().fill_time(FillTime::Never).create("pixels")?;
    file.close_no_sync()?;
    match hdf5_pure::File::open_streaming(path)?.dataset(DATASET)?.layout()? {
        _ if rows == 0 => Ok(None),
        hdf5_pure::Layout::Contiguous { address: Some(address), .. } => Ok(Some(address)),
        other => bail!("its dataset has no single place in the file: {other:?}"),
    }
}

impl Place {
    pub fn open(&self, comm: &Comm) -> Result<File> {
        Ok(OpenOptions::new().write(true).open(comm, &self.path)?)
    }

    /// Writes this rank's piece, if it has one. Every rank that opened the file must call this.
    pub fn write(
        &self,
        file: &File,
        order: &Order,
        piece: Option<&Piece>,
        rows: &[Row],
    ) -> Result<()> {
        let blocks = piece.into_iter().flat_map(|piece| order.blocks(piece));
        let blocks = blocks.map(|block| (block.output_row as isize, block.rows.count()));
        file.set_view::<Row>(self.offset, &Layout::indexed(blocks, &Layout::of::<Row>())?)?;
        Ok(file.write_all(rows)?)
    }
}
