//! Communicators whose ranks form a Cartesian grid.

mod geometry;

use std::ops::Deref;

pub use geometry::{Geometry, dims_create};

use crate::collective::{Fingerprint, Kind};
use crate::raw::Call;
use crate::{Comm, Error, ErrorKind, Result};

/// A communicator whose ranks are the cells of a grid, in row-major order.
///
/// It dereferences to its [`Comm`], so it sends and receives like any other.
///
/// ```
/// rankwire::local(6, |world| {
///     let grid = world.grid(&[2, 3], &[false, true])?;
///     let (left, right) = grid.shift(1, 1)?;
///     if grid.coords() == [1, 0] {
///         assert_eq!((grid.rank(), left, right), (3, 5, 4));
///     }
///     assert_eq!(grid.subgrid(&[false, true])?.size(), 3);
///     Ok(())
/// })?;
/// # Ok::<(), rankwire::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Grid {
    comm: Comm,
    geometry: Geometry,
    coords: Vec<usize>,
}

impl Comm {
    /// Arranges the ranks in a [`Grid`], where each keeps its rank. This call is collective.
    ///
    /// The product of `dims` is the communicator's size; [`dims_create`] finds such numbers.
    /// A dimension that is `periodic` wraps around.
    #[track_caller]
    pub fn grid(&self, dims: &[usize], periodic: &[bool]) -> Result<Grid> {
        let geometry = Geometry::new(dims, periodic)?;
        if geometry.size() != self.size() {
            let message = format!(
                "grid: dims {dims:?} make {} cells for {} ranks",
                geometry.size(),
                self.size()
            );
            return Err(Error::new(ErrorKind::InvalidArgument, message));
        }
        let shape = dims.iter().copied().chain(periodic.iter().map(|&wraps| wraps.into()));
        Grid::new(
            self.split_all(0, Fingerprint::of(Kind::Grid).list(shape), Call::here("grid"))?,
            geometry,
        )
    }
}

impl Grid {
    fn new(comm: Comm, geometry: Geometry) -> Result<Self> {
        Ok(Self { coords: geometry.coords_of(comm.rank())?, comm, geometry })
    }

    /// The number of cells along each dimension.
    pub fn dims(&self) -> &[usize] {
        self.geometry.dims()
    }

    /// Which dimensions wrap around.
    pub fn periodic(&self) -> &[bool] {
        self.geometry.periodic()
    }

    /// This rank's cell.
    pub fn coords(&self) -> &[usize] {
        &self.coords
    }

    /// The cell of `rank`.
    pub fn coords_of(&self, rank: usize) -> Result<Vec<usize>> {
        self.geometry.coords_of(rank)
    }

    /// The rank at `coords`, which may lie outside the grid only along periodic dimensions.
    pub fn rank_at(&self, coords: &[usize]) -> Result<usize> {
        self.geometry.rank_at(&coords.iter().map(|&coord| coord as isize).collect::<Vec<_>>())
    }

    /// The `(source, destination)` of this rank when data moves `by` cells along `dim`.
    ///
    /// Beyond an edge the rank is [`PROC_NULL`](crate::PROC_NULL), with which a send or a receive
    /// does nothing.
    pub fn shift(&self, dim: usize, by: isize) -> Result<(usize, usize)> {
        self.geometry.shift(self.rank(), dim, by)
    }

    /// The slice of the grid through this rank that has the dimensions to `keep`: of a matrix,
    /// `[false, true]` gives this rank's row. This call is collective.
    #[track_caller]
    pub fn subgrid(&self, keep: &[bool]) -> Result<Grid> {
        let (geometry, color) = self.geometry.sub(self.rank(), keep)?;
        let fingerprint = Fingerprint::of(Kind::Subgrid).list(keep.iter().map(|&kept| kept.into()));
        Grid::new(self.split_all(color, fingerprint, Call::here("subgrid"))?, geometry)
    }
}

impl Deref for Grid {
    type Target = Comm;

    fn deref(&self) -> &Comm {
        &self.comm
    }
}
