//! Communicators whose ranks form a Cartesian grid.

mod geometry;
mod halo;

pub use geometry::{Geometry, dims_create};
pub use halo::{Halo, Tile};

use crate::call::Call;
use crate::protocol::fingerprint::{CallKind, Fingerprint};
use crate::{Comm, Error, ErrorKind, Result};

impl Comm {
    /// A duplicate whose ranks have agreed on `geometry`.
    pub fn grid(&self, geometry: &Geometry, call: Call) -> Result<Comm> {
        let (dims, cells, ranks) = (geometry.dims(), geometry.size(), self.size());
        if cells != ranks {
            let message = format!("grid: dims {dims:?} make {cells} cells for {ranks} ranks");
            return Err(Error::new(ErrorKind::InvalidArgument, message));
        }
        let periodic = geometry.periodic().iter().map(|&wraps| wraps.into());
        let shape = dims.iter().copied().chain(periodic);
        self.split_all(0, Fingerprint::of(CallKind::Grid).list(shape), call)
    }

    /// The slice of the grid through this rank that has the dimensions to `keep`.
    pub fn subgrid(&self, grid: &Geometry, keep: &[bool], call: Call) -> Result<(Comm, Geometry)> {
        let (geometry, color) = grid.sub(self.rank(), keep)?;
        let fingerprint =
            Fingerprint::of(CallKind::Subgrid).list(keep.iter().map(|&kept| kept.into()));
        Ok((self.split_all(color, fingerprint, call)?, geometry))
    }
}
