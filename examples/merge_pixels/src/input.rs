//! Checking and reading the inputs. Every error names the file.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rust_hdf5::DatatypeMessage::FloatingPoint;
use rust_hdf5::{H5Dataset, H5File};
use serde::{Deserialize, Serialize};

use crate::order::{Order, Piece};
use crate::{COLUMNS, DATASET, Row};

/// Well below the usual limit on descriptors.
const MAX_OPEN_FILES: usize = 64;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Shape {
    pub rows: u64,
    /// The height of the chunks in which HDF5 keeps the rows; 1 if they are contiguous.
    pub stored_chunk_rows: u64,
}

pub struct Inputs<'a> {
    paths: &'a [PathBuf],
    open: HashMap<usize, H5Dataset>,
}

impl<'a> Inputs<'a> {
    pub fn new(paths: &'a [PathBuf]) -> Self {
        Self { paths, open: HashMap::new() }
    }

    pub fn shape(&mut self, input: usize) -> Result<Shape> {
        self.with_dataset(input, |dataset| {
            // The reader would take any four bytes for an `f32`.
            match dataset.datatype()? {
                FloatingPoint { size: 4, exponent_size: 8, mantissa_size: 23, .. } => {}
                other => bail!("{DATASET} holds {other}, not 32-bit floats"),
            }
            let shape = dataset.shape()?;
            ensure!(
                shape.len() == 2 && shape[1] == COLUMNS as u64,
                "{DATASET} has shape {shape:?}, not N x {COLUMNS}"
            );
            let stored_chunk_rows =
                dataset.chunk_dims().and_then(|chunk| chunk.first().copied()).unwrap_or(1);
            Ok(Shape { rows: shape[0], stored_chunk_rows })
        })
    }

    /// Fills `rows` with the piece, in the order of the output.
    pub fn read(&mut self, order: &Order, piece: &Piece, rows: &mut Vec<Row>) -> Result<()> {
        if piece.inputs.len() == 1 {
            let input = piece.inputs.start;
            return self.read_rows(input, order.slice(piece, input), rows);
        }
        let mut slices = vec![Vec::new(); piece.inputs.len()];
        for (input, slice) in piece.inputs.clone().zip(&mut slices) {
            self.read_rows(input, order.slice(piece, input), slice)?;
        }
        let mut unread: Vec<_> = slices.iter().map(|slice| slice.iter()).collect();
        rows.clear();
        for block in order.blocks(piece) {
            rows.extend(unread[block.input - piece.inputs.start].by_ref().take(block.rows.count()));
        }
        Ok(())
    }

    fn read_rows(&mut self, input: usize, wanted: Range<u64>, rows: &mut Vec<Row>) -> Result<()> {
        rows.resize(wanted.clone().count(), Row::default());
        if rows.is_empty() {
            return Ok(());
        }
        let counts = [rows.len() as u64, COLUMNS as u64];
        self.with_dataset(input, |dataset| {
            Ok(dataset.read_slice_into(rows.as_flattened_mut(), &[wanted.start, 0], &counts)?)
        })
    }

    fn with_dataset<T>(
        &mut self,
        input: usize,
        act: impl FnOnce(&H5Dataset) -> Result<T>,
    ) -> Result<T> {
        if self.open.len() >= MAX_OPEN_FILES && !self.open.contains_key(&input) {
            self.open.clear();
        }
        let path = &self.paths[input];
        let outcome = match self.open.entry(input) {
            Entry::Occupied(entry) => act(entry.get()),
            Entry::Vacant(entry) => open(path).and_then(|dataset| act(entry.insert(dataset))),
        };
        outcome.with_context(|| format!("cannot read {}", path.display()))
    }
}

fn open(path: &Path) -> Result<H5Dataset> {
    ensure!(path.metadata()?.is_file(), "it is not a regular file");
    // Many cluster file systems have no locks.
    let file = H5File::options().best_effort_locking().open(path);
    let file = file.context("it is not a readable HDF5 file")?;
    file.dataset(DATASET).with_context(|| format!("cannot open its dataset {DATASET}"))
}
