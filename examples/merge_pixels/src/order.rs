//! Where each row goes, and how the work is cut into pieces of a convenient size whatever `--chunk` is.

use std::ops::Range;

use anyhow::{Context, Result};

use crate::ROW_BYTES;
use crate::input::Shape;

/// About 1 MB, which stays in the processor's cache between being read and being written.
const BAND_ROWS: u64 = 32768;
/// About 19 MB.
const MAX_PIECE_ROWS: u64 = 1 << 19;
/// Chunks of neighbouring inputs are joined in memory until they make a write of this many rows.
const ROWS_PER_WRITE: u64 = 1024;

pub struct Order {
    rows_of_input: Vec<u64>,
    chunk: u64,
    band_rows: u64,
    inputs_per_piece: usize,
}

/// The same band of rows of some neighbouring inputs. An input may end inside it, or before it.
pub struct Piece {
    pub inputs: Range<usize>,
    rows: Range<u64>,
}

/// What a piece holds of one chunk.
pub struct Block {
    pub input: usize,
    pub rows: Range<u64>,
    pub output_row: u64,
}

impl Order {
    pub fn new(shapes: &[Shape], chunk: u64) -> Result<Self> {
        let add = |bytes: i64, shape: &Shape| {
            bytes.checked_add_unsigned(shape.rows.checked_mul(ROW_BYTES)?)
        };
        shapes.iter().try_fold(0, add).context("the inputs have more rows than a file can hold")?;
        // A stored chunk that straddled two bands would be unpacked twice.
        let stored = shapes.iter().map(|shape| shape.stored_chunk_rows).fold(1, u64::max);
        let band_rows = BAND_ROWS.next_multiple_of(stored.min(MAX_PIECE_ROWS));
        let inputs_per_piece =
            ROWS_PER_WRITE.div_ceil(chunk).min(MAX_PIECE_ROWS / band_rows) as usize;
        let rows_of_input = shapes.iter().map(|shape| shape.rows).collect();
        Ok(Self { rows_of_input, chunk, band_rows, inputs_per_piece })
    }

    pub fn rows(&self) -> u64 {
        self.rows_of_input.iter().sum()
    }

    /// The pieces that have rows, roughly in the order of the output.
    pub fn pieces(&self) -> impl Iterator<Item = Piece> {
        let (inputs, longest) =
            (self.rows_of_input.len(), self.rows_of_input.iter().copied().fold(0, u64::max));
        let pieces = (0..longest).step_by(self.band_rows as usize).flat_map(move |row| {
            (0..inputs).step_by(self.inputs_per_piece).map(move |input| Piece {
                inputs: input..inputs.min(input + self.inputs_per_piece),
                rows: row..row + self.band_rows,
            })
        });
        pieces.filter(|piece| self.rows_in(piece) > 0)
    }

    pub fn rows_in(&self, piece: &Piece) -> usize {
        piece.inputs.clone().map(|input| self.slice(piece, input).count()).sum()
    }

    /// The rows of one input that lie in a piece.
    pub fn slice(&self, piece: &Piece, input: usize) -> Range<u64> {
        self.rows_of(input, &piece.rows)
    }

    /// The blocks of a piece, in the order of the output.
    pub fn blocks(&self, piece: &Piece) -> impl Iterator<Item = Block> {
        let chunks = piece.rows.start / self.chunk..piece.rows.end.div_ceil(self.chunk);
        chunks.flat_map(move |index| {
            let chunk = index * self.chunk..(index * self.chunk).saturating_add(self.chunk);
            let (earlier, later) = self.rows_of_input.split_at(piece.inputs.start);
            let mut next: u64 = earlier.iter().map(|&rows| rows.min(chunk.end)).sum();
            next += later.iter().map(|&rows| rows.min(chunk.start)).sum::<u64>();
            piece.inputs.clone().filter_map(move |input| {
                let whole = self.rows_of(input, &chunk);
                let rows = whole.start.max(piece.rows.start)..whole.end.min(piece.rows.end);
                let output_row = next + (rows.start - whole.start);
                next += whole.end - whole.start;
                (!rows.is_empty()).then_some(Block { input, rows, output_row })
            })
        })
    }

    fn rows_of(&self, input: usize, wanted: &Range<u64>) -> Range<u64> {
        wanted.start.min(self.rows_of_input[input])..wanted.end.min(self.rows_of_input[input])
    }
}
