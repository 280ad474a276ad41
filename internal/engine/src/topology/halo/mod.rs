//! The exchange of the borders of an array that is spread over a grid.
//!
//! Cells travel through buffers that the halo owns, so the application's array is free between the two calls. All that
//! goes to one peer is one message, on the grid's twin: it cannot meet the application's, and is revoked with the grid.

mod plan;
mod tiles;

use std::mem;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bytemuck::Pod;
use bytemuck::allocation::try_zeroed_vec;
use plan::Plan;
pub use tiles::Tile;

use super::Geometry;
use crate::buffer::{Layout, RecvBuf, SendBuf};
use crate::call::Call;
use crate::collective::Collective;
use crate::protocol::Mode;
use crate::request::{Request, all_succeeded};
use crate::{Comm, Error, ErrorKind, Result, Status, out_of_memory};

/// Halos take their tags in turn from here up. The twin's lower tags have other uses.
const FIRST_TAG: u32 = 1 << 20;

/// How many halos have been made on a grid, which all its ranks count alike.
#[derive(Default)]
struct HalosMade(AtomicU32);

/// One message of each exchange.
struct Transfer {
    peer: usize,
    is_receive: bool,
    cells: Layout,
    /// Empty while the request has it.
    buffer: Vec<u8>,
    request: Option<Started>,
}

enum Started {
    Send(Request<Vec<u8>>),
    Receive(Request<(Vec<u8>, Status)>),
}

/// The messages of a halo's exchanges.
struct Transfers {
    tag: i32,
    /// The receives, and then the sends.
    all: Vec<Transfer>,
    /// After a failure the ranks may disagree on how many exchanges there have been, so all later ones fail too.
    failure: Option<Error>,
}

pub struct Halo {
    twin: Comm,
    shape: Vec<usize>,
    array_bytes: usize,
    cell_bytes: usize,
    transfers: Transfers,
    /// What periodic axes take from this rank's own interior, and where in its borders that goes.
    wrapped: Option<(Transfer, Layout)>,
}

impl Halo {
    /// Collective. `grid` has the ranks of `geometry`.
    pub fn new<T: Pod>(grid: &Comm, geometry: &Geometry, tile: Tile, call: Call) -> Result<Self> {
        let array_bytes = tile.check::<T>(geometry, call)?;
        let made = grid.cached(HalosMade::default);
        let tag = (FIRST_TAG + made.0.load(Relaxed) % (i32::MAX as u32 - FIRST_TAG)) as i32;
        let (twin, rank) = (grid.twin().clone(), grid.rank());
        let halo = tile.agree::<T>(grid, geometry, call).and_then(|tiling| {
            let Plan { mut sends, mut receives } = tiling.plan(rank)?;
            let wrapped = match sends.remove(&rank).zip(receives.remove(&rank)) {
                Some((from, to)) => Some((Transfer::new(rank, false, from)?, to)),
                None => None,
            };
            let receives =
                receives.into_iter().map(|(peer, cells)| Transfer::new(peer, true, cells));
            let sends = sends.into_iter().map(|(peer, cells)| Transfer::new(peer, false, cells));
            let all = receives.chain(sends).collect::<Result<_>>()?;
            let (shape, transfers) = (tile.shape.to_vec(), Transfers { tag, all, failure: None });
            Ok(Self { twin, shape, array_bytes, cell_bytes: size_of::<T>(), transfers, wrapped })
        });
        // A rank may lack the memory for its buffers, and then no other must wait for it in an exchange.
        let halo = grid.or_give_up_next(halo)?;
        grid.run_collective(Collective::Barrier, call)?;
        // A call that fails is not counted, since the other ranks may not have made it.
        made.0.fetch_add(1, Relaxed);
        Ok(halo)
    }

    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// Copies the cells that peers mirror, and starts every transfer.
    pub fn start(&mut self, array: SendBuf, call: Call) -> Result<()> {
        let _slice = self.twin.trace(call);
        self.twin.engine().check_caller()?;
        self.check_length(array.len(), call)?;
        self.transfers.unless_failed(|transfers| {
            // An exchange that was not finished has messages that must not be taken for the new ones.
            transfers.complete(call)?;
            transfers.post(&self.twin, &array)
        })?;
        if let Some((source, _)) = &mut self.wrapped {
            array.pack(&source.cells, &mut source.buffer);
        }
        Ok(())
    }

    /// Waits for what [`start`](Self::start) began, and fills the borders. After a failure they are unchanged.
    pub fn finish(&mut self, mut array: RecvBuf, call: Call) -> Result<()> {
        let _slice = self.twin.trace(call);
        self.twin.engine().check_caller()?;
        self.check_length(array.len(), call)?;
        self.transfers.unless_failed(|transfers| transfers.complete(call))?;
        for transfer in self.transfers.all.iter().filter(|transfer| transfer.is_receive) {
            array.unpack(&transfer.cells, &transfer.buffer);
        }
        if let Some((source, border)) = &self.wrapped {
            array.unpack(border, &source.buffer);
        }
        Ok(())
    }

    /// For an array that may know its own shape.
    pub fn check_shape(&self, shape: Option<&[usize]>, call: Call) -> Result<()> {
        let Some(shape) = shape.filter(|&shape| shape != self.shape) else { return Ok(()) };
        let problem =
            format!("the array has the shape {shape:?}, but the halo has {:?}", self.shape);
        Err(call.error(ErrorKind::InvalidCount, problem))
    }

    fn check_length(&self, bytes: usize, call: Call) -> Result<()> {
        if bytes == self.array_bytes {
            return Ok(());
        }
        let (cells, needed) = (bytes / self.cell_bytes, self.array_bytes / self.cell_bytes);
        let problem = format!(
            "the array has {cells} cells, but the halo's shape {:?} has {needed}",
            self.shape
        );
        Err(call.error(ErrorKind::InvalidCount, problem))
    }
}

impl Transfers {
    fn unless_failed(&mut self, step: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if self.failure.is_none() {
            self.failure = step(self).err();
        }
        self.failure.clone().map_or(Ok(()), Err)
    }

    fn post(&mut self, twin: &Comm, array: &SendBuf) -> Result<()> {
        for transfer in &mut self.all {
            let (mut buffer, peer) = (mem::take(&mut transfer.buffer), transfer.peer);
            transfer.request = Some(if transfer.is_receive {
                Started::Receive(twin.irecv(buffer, None, peer, self.tag)?)
            } else {
                array.pack(&transfer.cells, &mut buffer);
                Started::Send(twin.isend(buffer, None, peer, self.tag, Mode::Standard)?)
            });
        }
        Ok(())
    }

    /// Takes back the buffers of all requests.
    fn complete(&mut self, call: Call) -> Result<()> {
        let started = self.all.iter().filter_map(|transfer| transfer.request.as_ref());
        let handles = started.map(|request| match request {
            Started::Send(request) => request.handle(),
            Started::Receive(request) => request.handle(),
        });
        if handles.clone().next().is_none() {
            return Ok(());
        }
        all_succeeded(handles.enumerate(), Some(call))?;
        for transfer in &mut self.all {
            match transfer.request.take() {
                Some(Started::Send(request)) => transfer.buffer = request.wait(call)?,
                Some(Started::Receive(request)) => transfer.buffer = request.wait(call)?.0,
                None => {}
            }
        }
        Ok(())
    }
}

/// A peer's long send ends only once it is received, so the receives of an unfinished exchange are not cancelled.
impl Drop for Transfer {
    fn drop(&mut self) {
        if let Some(Started::Receive(request)) = self.request.take() {
            request.detach();
        }
    }
}

impl Transfer {
    fn new(peer: usize, is_receive: bool, cells: Layout) -> Result<Self> {
        let bytes = cells.size();
        let buffer =
            try_zeroed_vec(bytes).map_err(|()| out_of_memory("a halo's buffer", bytes as u64))?;
        Ok(Self { peer, is_receive, cells, buffer, request: None })
    }
}
