//! What each rank says about its array when a halo is made, and the check that the arrays tile the grid.

use bytemuck::Pod;

use super::plan::{Axis, Tiling};
use crate::buffer::{Element, Layout, RecvBuf, SendBuf};
use crate::call::Call;
use crate::collective::{Blocks, Collective};
use crate::protocol::fingerprint::CallKind;
use crate::topology::Geometry;
use crate::{Comm, ErrorKind, Result};

/// One rank's array.
#[derive(Clone, Copy)]
pub struct Tile<'a> {
    /// With the borders.
    pub shape: &'a [usize],
    pub widths: &'a [usize],
    pub has_corners: bool,
}

/// A [`Tile`] and the type of its cells, as they travel.
#[derive(Clone, Copy)]
struct Record<'a> {
    tile: Tile<'a>,
    cell_bytes: usize,
    cell_code: u8,
}

impl<'a> Record<'a> {
    fn encode(self) -> Vec<usize> {
        let head = [self.tile.has_corners.into(), self.cell_bytes, self.cell_code.into()];
        [&head, self.tile.widths, self.tile.shape].concat()
    }

    fn decode(words: &'a [usize]) -> Self {
        let (widths, shape) = words[3..].split_at((words.len() - 3) / 2);
        let tile = Tile { shape, widths, has_corners: words[0] != 0 };
        Self { tile, cell_bytes: words[1], cell_code: words[2] as u8 }
    }

    fn cell_name(self) -> String {
        match self.cell_code {
            0 => format!("{}-byte values", self.cell_bytes),
            code => Element::from_code(code).name().to_owned(),
        }
    }
}

impl Tile<'_> {
    /// The size of the array in bytes, if the arguments make sense by themselves.
    pub(super) fn check<T>(self, geometry: &Geometry, call: Call) -> Result<usize> {
        let (Tile { shape, widths, .. }, axes) = (self, geometry.dims().len());
        let refuse = |problem: String| Err(call.error(ErrorKind::InvalidArgument, problem));
        if shape.len() != axes || widths.len() != axes {
            return refuse(format!(
                "the shape {shape:?} and the widths {widths:?} need an entry for each of the grid's {axes} dimensions"
            ));
        }
        if let Some(axis) = (0..axes).find(|&axis| widths[axis] > shape[axis] / 2) {
            return refuse(format!(
                "the shape {shape:?} includes the borders, but axis {axis} has no room for two of width {}",
                widths[axis]
            ));
        }
        let bytes = shape.iter().try_fold(size_of::<T>(), |bytes, &len| bytes.checked_mul(len));
        match bytes.filter(|&bytes| bytes <= isize::MAX as usize) {
            Some(bytes) => Ok(bytes),
            None => refuse(format!("no array can have the shape {shape:?}")),
        }
    }

    /// Learns the tiles of all ranks. If they do not fit together, every rank gets the same error.
    pub(super) fn agree<'g, T: Pod>(
        self,
        comm: &Comm,
        geometry: &'g Geometry,
        call: Call,
    ) -> Result<Tiling<'g>> {
        let mine =
            Record { tile: self, cell_bytes: size_of::<T>(), cell_code: Element::of::<T>().code() };
        let mine = mine.encode();
        let mut all = vec![0usize; mine.len() * comm.size()];
        let (send, recv) = (Some(SendBuf::of(&mine)), Blocks::Even(RecvBuf::of(&mut all)));
        comm.run_as(CallKind::Halo, &Collective::Allgather { send, recv }, call)?;
        let records = Vec::from_iter(all.chunks(mine.len()).map(Record::decode));

        let mut axes = Vec::from_iter((0..self.shape.len()).map(|axis| Axis {
            lengths: Vec::new(),
            width: self.widths[axis],
            is_periodic: geometry.periodic()[axis],
        }));
        for (rank, record) in records.iter().enumerate() {
            check_alike(records[0], *record, rank, call)?;
            let coords = geometry.coords_of(rank)?;
            for (index, axis) in axes.iter_mut().enumerate() {
                let (Tile { shape, widths, .. }, coord) = (record.tile, coords[index]);
                let len = shape[index].saturating_sub(widths[index].saturating_mul(2));
                // In row-major order, each coordinate of an axis first appears after all lower ones.
                if coord == axis.lengths.len() {
                    axis.lengths.push(len);
                } else if axis.lengths[coord] != len {
                    let first = coord * geometry.dims()[index + 1..].iter().product::<usize>();
                    let problem = format!(
                        "ranks {first} and {rank} have the same place along axis {index}, so their arrays must be \
                         equally long there, but have the shapes {:?} and {shape:?}",
                        records[first].tile.shape
                    );
                    return Err(call.error(ErrorKind::CollectiveMismatch, problem));
                }
            }
        }
        Ok(Tiling { geometry, axes, has_corners: self.has_corners, item: Layout::of::<T>() })
    }
}

fn check_alike(first: Record, other: Record, rank: usize, call: Call) -> Result<()> {
    let differ = |kind, describe: &dyn Fn(Record) -> String| {
        let problem =
            format!("rank 0 has {}, but rank {rank} has {}", describe(first), describe(other));
        Err(call.error(kind, problem))
    };
    let (ours, theirs) = (Element::from_code(first.cell_code), Element::from_code(other.cell_code));
    if first.cell_bytes != other.cell_bytes || ours.conflicts_with(theirs) {
        return differ(ErrorKind::TypeMismatch, &|it| format!("cells of {}", it.cell_name()));
    }
    if first.tile.widths != other.tile.widths {
        return differ(ErrorKind::CollectiveMismatch, &|it| {
            format!("the widths {:?}", it.tile.widths)
        });
    }
    if first.tile.has_corners != other.tile.has_corners {
        let stencil = |it: Record| {
            if it.tile.has_corners { "a box stencil" } else { "a star stencil" }.to_owned()
        };
        return differ(ErrorKind::CollectiveMismatch, &stencil);
    }
    Ok(())
}
