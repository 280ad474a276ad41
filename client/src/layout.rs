//! Descriptions of data that is not contiguous, for messages, collectives and files.

use std::ops::Range;

use bytemuck::Pod;
use rankwire_engine as engine;

use crate::Result;

/// An ordered list of blocks of bytes, each at a displacement from some base: MPI's derived datatype.
///
/// The blocks' bytes, in the order listed, are the layout's *packed* form, which is what travels.
/// Where a layout repeats, each instance lies one [`extent`](Self::extent) after the one before.
///
/// A layout that is made of one primitive type fits no slice of another: that is
/// [`ErrorKind::TypeMismatch`](crate::ErrorKind::TypeMismatch). `u8`, compound types and mixtures fit anything.
///
/// Layouts nest freely and are cheap to clone. A regular one takes constant memory, however many
/// blocks it has. A constructor fails if a size or a displacement would not fit an `isize`.
///
/// ```
/// use rankwire::Layout;
///
/// // A column of a matrix of 3 rows and 4 columns.
/// let column = Layout::strided(3, 1, 4, &Layout::of::<f64>())?;
/// assert_eq!((column.size(), column.extent()), (24, 72));
/// // Resized, its second instance is the next column.
/// let columns = column.resized(0, 8)?;
/// assert_eq!(columns.span(4), Some(0..96));
/// # Ok::<(), rankwire::Error>(())
/// ```
#[derive(Clone)]
pub struct Layout(pub(crate) engine::Layout);

impl Layout {
    /// One value of type `T`.
    pub fn of<T: Pod>() -> Self {
        Self(engine::Layout::of::<T>())
    }

    /// `count` items, one after another.
    #[track_caller]
    pub fn contiguous(count: usize, item: &Self) -> Result<Self> {
        Ok(Self(engine::Layout::contiguous(count, &item.0)?))
    }

    /// `count` blocks of `block_len` items each, which start `stride` items apart.
    #[track_caller]
    pub fn strided(count: usize, block_len: usize, stride: isize, item: &Self) -> Result<Self> {
        Ok(Self(engine::Layout::strided(count, block_len, stride, &item.0)?))
    }

    /// Like [`strided`](Self::strided), with the stride in bytes.
    #[track_caller]
    pub fn strided_bytes(
        count: usize,
        block_len: usize,
        stride: isize,
        item: &Self,
    ) -> Result<Self> {
        Ok(Self(engine::Layout::strided_bytes(count, block_len, stride, &item.0)?))
    }

    /// Blocks given as `(displacement, length)`, both counted in items. They may be empty, and in any order.
    #[track_caller]
    pub fn indexed(blocks: impl IntoIterator<Item = (isize, usize)>, item: &Self) -> Result<Self> {
        Ok(Self(engine::Layout::indexed(blocks, &item.0)?))
    }

    /// Like [`indexed`](Self::indexed), with the displacements in bytes.
    #[track_caller]
    pub fn indexed_bytes(
        blocks: impl IntoIterator<Item = (isize, usize)>,
        item: &Self,
    ) -> Result<Self> {
        Ok(Self(engine::Layout::indexed_bytes(blocks, &item.0)?))
    }

    /// Fields given as `(displacement in bytes, count, item)`.
    ///
    /// As in C, the extent is padded to the strictest alignment among the fields. If any field has been
    /// [`resized`](Self::resized), such fields alone decide the bounds, and nothing is padded.
    #[track_caller]
    pub fn structure<'a>(
        fields: impl IntoIterator<Item = (isize, usize, &'a Self)>,
    ) -> Result<Self> {
        let fields = fields.into_iter().map(|(at, count, item)| (at, count, &item.0));
        Ok(Self(engine::Layout::structure(fields)?))
    }

    /// The box of shape `part` that begins at `start` in a row-major array of shape `whole`.
    ///
    /// Its extent is the whole array's. For a column-major array, reverse the three lists.
    #[track_caller]
    pub fn subarray(whole: &[usize], part: &[usize], start: &[usize], item: &Self) -> Result<Self> {
        Ok(Self(engine::Layout::subarray(whole, part, start, &item.0)?))
    }

    /// The same blocks with another lower bound and extent, which layouts built from this one keep to.
    #[track_caller]
    pub fn resized(&self, lower_bound: isize, extent: isize) -> Result<Self> {
        Ok(Self(self.0.resized(lower_bound, extent)?))
    }

    /// The number of bytes in the blocks of one instance.
    #[inline]
    pub fn size(&self) -> usize {
        self.0.size()
    }

    /// The distance in bytes from one instance to the next.
    #[inline]
    pub fn extent(&self) -> isize {
        self.0.extent()
    }

    /// The displacement at which an instance counts as beginning.
    pub fn lower_bound(&self) -> isize {
        self.0.lower_bound()
    }

    /// The displacements from the lowest to just past the highest byte of `count` instances, whatever
    /// the bounds say. It is `0..0` if they have no bytes, and `None` if it or their size overflows.
    ///
    /// `span(1)` is MPI's true lower bound and true extent.
    pub fn span(&self, count: usize) -> Option<Range<isize>> {
        self.0.span(count)
    }
}
