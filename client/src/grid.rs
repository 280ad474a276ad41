//! Communicators whose ranks form a Cartesian grid.

use std::ops::Deref;

use rankwire_engine::{self as engine, Call, Geometry};

use crate::{Comm, Result};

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
    pub(crate) geometry: Geometry,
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
        Grid::new(self.0.grid(&geometry, Call::here("grid"))?, geometry)
    }
}

impl Grid {
    #[track_caller]
    fn new(comm: engine::Comm, geometry: Geometry) -> Result<Self> {
        Ok(Self { coords: geometry.coords_of(comm.rank())?, comm: Comm(comm), geometry })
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
    #[track_caller]
    pub fn coords_of(&self, rank: usize) -> Result<Vec<usize>> {
        Ok(self.geometry.coords_of(rank)?)
    }

    /// The rank at `coords`, which may lie outside the grid only along periodic dimensions.
    #[track_caller]
    pub fn rank_at(&self, coords: &[usize]) -> Result<usize> {
        let coords: Vec<_> = coords.iter().map(|&coord| coord as isize).collect();
        Ok(self.geometry.rank_at(&coords)?)
    }

    /// The `(source, destination)` of this rank when data moves `by` cells along `dim`.
    ///
    /// Beyond an edge the rank is [`PROC_NULL`](crate::PROC_NULL), with which a send or a receive
    /// does nothing.
    #[track_caller]
    pub fn shift(&self, dim: usize, by: isize) -> Result<(usize, usize)> {
        Ok(self.geometry.shift(self.rank(), dim, by)?)
    }

    /// The slice of the grid through this rank that has the dimensions to `keep`: of a matrix,
    /// `[false, true]` gives this rank's row. This call is collective.
    #[track_caller]
    pub fn subgrid(&self, keep: &[bool]) -> Result<Grid> {
        let (comm, geometry) = self.comm.0.subgrid(&self.geometry, keep, Call::here("subgrid"))?;
        Grid::new(comm, geometry)
    }
}

impl Deref for Grid {
    type Target = Comm;

    fn deref(&self) -> &Comm {
        &self.comm
    }
}

/// Replaces the zeros in `dims` so that their product is `size`.
///
/// The new entries are as close to each other as they can be, and the largest comes first.
///
/// ```
/// let mut dims = [0, 2, 0];
/// rankwire::dims_create(24, &mut dims)?;
/// assert_eq!(dims, [4, 2, 3]);
/// # Ok::<(), rankwire::Error>(())
/// ```
#[track_caller]
pub fn dims_create(size: usize, dims: &mut [usize]) -> Result<()> {
    Ok(engine::dims_create(size, dims)?)
}
