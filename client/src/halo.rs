//! The exchange of the borders of an array that is spread over a grid.

use std::fmt;
use std::marker::PhantomData;

use bytemuck::Pod;
use rankwire_engine::{self as engine, Call, Tile};

use crate::{AsBuffer, AsBufferMut, Grid, Result};

/// Which cells of its borders an array needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stencil {
    /// The faces, as a five-point or seven-point stencil does.
    Star,
    /// The edges and corners too, as a nine-point or 27-point stencil does.
    Box,
}

/// Fills the borders of each rank's array with copies of the cells that other ranks own. [`Grid::halo`] makes one.
///
/// It keeps its buffers from one exchange to the next, and serves any array of its shape.
///
/// ```
/// use rankwire::Stencil;
///
/// # rankwire::local(3, |world| {
/// let ring = world.grid(&[3], &[true])?;
/// let mut halo = ring.halo(&[4], &[1], Stencil::Star)?;
/// let mut cells = [0, ring.rank(), 10 + ring.rank(), 0];
///
/// let exchange = halo.start(&cells)?;
/// // Compute what needs no border here.
/// exchange.finish(&mut cells)?;
/// if ring.rank() == 0 {
///     assert_eq!(cells, [12, 0, 10, 1]);
/// }
/// # Ok(()) }).unwrap();
/// ```
pub struct Halo<T> {
    raw: engine::Halo,
    cells: PhantomData<fn(T) -> T>,
}

impl Grid {
    /// Plans the exchanges for a row-major array of this `shape`. This call is collective.
    ///
    /// Along each axis the shape includes a border of `widths[axis]` cells at both ends. The rest is this rank's
    /// *interior*, and the ranks' interiors tile one global array. A border may be wider than the next rank's interior,
    /// and an interior may be empty. Cells beyond the edge of an axis that is not periodic are never written.
    ///
    /// # Errors
    /// On every rank, if the ranks differ in their widths, stencil or type, or if their interiors do not line up.
    #[track_caller]
    pub fn halo<T: Pod>(
        &self,
        shape: &[usize],
        widths: &[usize],
        stencil: Stencil,
    ) -> Result<Halo<T>> {
        const { assert!(size_of::<T>() > 0, "a halo's cells must have a size") };
        let tile = Tile { shape, widths, has_corners: stencil == Stencil::Box };
        let raw = engine::Halo::new::<T>(&self.0, &self.geometry, tile, Call::here("halo"))?;
        Ok(Halo { raw, cells: PhantomData })
    }
}

impl<T: Pod> Halo<T> {
    /// Copies the cells that other ranks mirror, and starts to exchange them. The array may then be read and written.
    ///
    /// All ranks make the same number of exchanges with each halo, but several halos may be started in any order.
    #[track_caller]
    pub fn start(&mut self, array: &(impl AsBuffer<T> + ?Sized)) -> Result<HaloExchange<'_, T>> {
        let call = Call::here("the start of a halo exchange");
        self.raw.check_shape(array.known_shape(), call)?;
        self.raw.start(array.send_buf()?, call)?;
        Ok(HaloExchange(self))
    }
}

/// An exchange in flight, from [`Halo::start`].
///
/// Dropping it never waits. The halo's next exchange then waits for its data, and discards it. If the halo is dropped
/// too, the exchange goes on alone, so its peers can finish for as long as this rank stays in the job.
#[derive(Debug)]
#[must_use = "only `finish` fills the borders"]
pub struct HaloExchange<'a, T>(&'a mut Halo<T>);

impl<T: Pod> HaloExchange<'_, T> {
    /// Waits for the other ranks' cells, and stores them in the borders of `array`.
    ///
    /// # Errors
    /// If a rank is lost or the grid is revoked. The array is then unchanged, and the halo's later exchanges fail too.
    #[track_caller]
    pub fn finish(self, array: &mut (impl AsBufferMut<T> + ?Sized)) -> Result<()> {
        let call = Call::here("a halo exchange");
        self.0.raw.check_shape(array.known_shape(), call)?;
        Ok(self.0.raw.finish(array.recv_buf()?, call)?)
    }
}

impl<T> fmt::Debug for Halo<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Halo").field("shape", &self.raw.shape()).finish_non_exhaustive()
    }
}
