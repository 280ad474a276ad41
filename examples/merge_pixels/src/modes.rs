//! The two ways of moving the rows. In both, the pieces are dealt to the readers in turn.

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use rankwire::{ANY_SOURCE, Comm};

use crate::input::Inputs;
use crate::order::Order;
use crate::output::Place;
use crate::{ROW_BYTES, Row, share};

const ROWS_TAG: i32 = 0;
const VERDICT_TAG: i32 = 1;

/// What stays the same while the rows move.
pub struct Transfer<'a> {
    pub world: &'a Comm,
    pub order: &'a Order,
    pub place: &'a Place,
    pub progress: &'a ProgressBar,
}

/// In each round every rank reads a piece, and all write together.
pub fn collective(transfer: Transfer, inputs: &mut Inputs) -> Result<()> {
    let Transfer { world, order, place, progress } = transfer;
    let file = place.open(world)?;
    let mut pieces = order.pieces().skip(world.rank()).step_by(world.size());
    let mut rows = Vec::new();
    loop {
        let piece = pieces.next();
        let read = match &piece {
            Some(piece) => inputs.read(order, piece, &mut rows).map(|()| rows.len()),
            None => Ok(0),
        };
        let counts = share(world, read)?;
        if counts.iter().all(|&count| count == 0) {
            return Ok(file.close()?);
        }
        place.write(&file, order, piece.as_ref(), &rows[..counts[world.rank()]])?;
        progress.inc(counts.iter().sum::<usize>() as u64 * ROW_BYTES);
    }
}

/// Workers read and send, and rank 0 writes what arrives.
///
/// After each piece a worker waits to be told to go on. That bounds what rank 0 holds however fast the
/// workers are, and lets it stop them after a failure.
pub fn funnel(transfer: Transfer, inputs: &mut Inputs) -> Result<()> {
    let Transfer { world, order, .. } = transfer;
    let writer = world.split((world.rank() == 0).then_some(0), 0)?;
    let outcome = match writer {
        Some(_) if world.size() == 1 => return collective(transfer, inputs),
        Some(writer) => collect(transfer, &writer),
        None => supply(world, order, inputs),
    };
    share(world, outcome).map(drop)
}

fn supply(world: &Comm, order: &Order, inputs: &mut Inputs) -> Result<()> {
    let mut rows = Vec::new();
    for piece in order.pieces().skip(world.rank() - 1).step_by(world.size() - 1) {
        let read = inputs.read(order, &piece, &mut rows);
        // No piece is empty, so an empty message means failure.
        world.send(if read.is_ok() { &rows[..] } else { &[] }, 0, ROWS_TAG)?;
        let mut go_on = [0u8];
        world.recv(&mut go_on, 0, VERDICT_TAG)?;
        if go_on == [0] {
            return read;
        }
    }
    Ok(())
}

fn collect(transfer: Transfer, writer: &Comm) -> Result<()> {
    let Transfer { world, order, place, progress } = transfer;
    let workers = world.size() - 1;
    let pieces_of = |worker| order.pieces().skip(worker).step_by(workers).peekable();
    let mut expected: Vec<_> = (0..workers).map(pieces_of).collect();
    let mut active = expected.iter_mut().filter_map(|pieces| pieces.peek()).count();
    let mut rows =
        vec![Row::default(); order.pieces().map(|piece| order.rows_in(&piece)).fold(0, usize::max)];
    let mut file = place.open(writer);
    let mut has_worker_failed = false;
    while active > 0 {
        let status = world.recv(&mut rows, ANY_SOURCE, ROWS_TAG)?;
        let rows = &rows[..status.bytes() / ROW_BYTES as usize];
        let pieces = &mut expected[status.source() - 1];
        let piece = pieces.next().context("a worker sent a piece too many")?;
        has_worker_failed |= rows.is_empty();
        let go_on = file.is_ok() && !has_worker_failed;
        // Answering first lets the worker read its next piece while this one is written.
        world.send(&[u8::from(go_on)], status.source(), VERDICT_TAG)?;
        if !go_on || pieces.peek().is_none() {
            active -= 1;
        }
        if go_on {
            file =
                file.and_then(|file| place.write(&file, order, Some(&piece), rows).map(|()| file));
            progress.inc(status.bytes() as u64);
        }
    }
    Ok(file?.close()?)
}
