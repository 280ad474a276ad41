//! Which cells of its array a rank sends to each peer in a halo exchange, and which it receives.
//!
//! The ranks' interiors tile one global array. Along each axis, a rank's array is cut into *segments*, each of which
//! mirrors cells of one owner. A box of cells is one segment of each axis, so it has one owner too. A border that is
//! wider than the next tile simply has more segments.

use std::collections::BTreeMap;

use crate::buffer::Layout;
use crate::topology::Geometry;
use crate::{Error, ErrorKind, Result};

/// Bounds the work of planning, which only a border that spans very many tiles can reach.
const MAX_BOXES: usize = 1 << 16;

/// How one axis of the global array is shared out.
pub(super) struct Axis {
    /// The length of the interior at each coordinate of the grid.
    pub lengths: Vec<usize>,
    pub width: usize,
    pub is_periodic: bool,
}

/// A run of cells along one axis, which the rank at coordinate `owner` has in its interior.
#[derive(Clone, Copy)]
struct Segment {
    owner: usize,
    /// The coordinate of the rank that mirrors the cells.
    holder: usize,
    owner_start: usize,
    holder_start: usize,
    len: usize,
    is_border: bool,
}

impl Axis {
    /// The segments of the array at coordinate `holder`, in an order that every rank works out alike.
    fn segments_of(&self, holder: usize) -> impl Iterator<Item = Segment> {
        let (start, len) = (self.width, self.lengths[holder]);
        let interior = Segment {
            owner: holder,
            holder,
            owner_start: start,
            holder_start: start,
            len,
            is_border: false,
        };
        let borders = self.border_of(holder, false).chain(self.border_of(holder, true));
        borders.chain((len > 0).then_some(interior))
    }

    /// The segments of one border, from the interior outwards.
    fn border_of(&self, holder: usize, is_upper: bool) -> impl Iterator<Item = Segment> {
        let (coords, width) = (self.lengths.len(), self.width);
        let reach = match (self.is_periodic, is_upper) {
            (true, _) if self.lengths.iter().any(|&len| len > 0) => usize::MAX,
            (_, true) => coords - 1 - holder,
            (_, false) => holder,
        };
        let owners = (1..=reach).map(move |distance| match is_upper {
            true => (holder + distance) % coords,
            false => (holder + coords - distance % coords) % coords,
        });
        let segments = owners.scan(0, move |covered, owner| {
            let (before, len) = (*covered, self.lengths[owner].min(width - *covered));
            *covered += len;
            let (owner_start, holder_start) = match is_upper {
                true => (width, width + self.lengths[holder] + before),
                false => (width + self.lengths[owner] - len, width - before - len),
            };
            let segment =
                Segment { owner, holder, owner_start, holder_start, len, is_border: true };
            (before < width).then_some(segment)
        });
        segments.filter(|segment| segment.len > 0)
    }
}

/// The cells that go to each peer, and those that come from each, in the order in which they travel.
pub(super) struct Plan {
    pub sends: BTreeMap<usize, Layout>,
    pub receives: BTreeMap<usize, Layout>,
}

/// What all ranks of a halo know.
pub(super) struct Tiling<'a> {
    pub geometry: &'a Geometry,
    pub axes: Vec<Axis>,
    pub has_corners: bool,
    pub item: Layout,
}

impl Tiling<'_> {
    pub fn plan(&self, rank: usize) -> Result<Plan> {
        let coords = self.geometry.coords_of(rank)?;
        let (mut shape, mut owned, mut held) = (Vec::new(), Vec::new(), Vec::new());
        for (axis, &own) in self.axes.iter().zip(&coords) {
            shape.push(axis.lengths[own] + 2 * axis.width);
            let mut segments = Vec::new();
            for holder in 0..axis.lengths.len() {
                let of_holder = bounded(axis.segments_of(holder))?;
                segments.extend(of_holder.into_iter().filter(|segment| segment.owner == own));
            }
            owned.push(segments);
            held.push(bounded(axis.segments_of(own))?);
        }
        Ok(Plan {
            sends: self.by_peer(&shape, &owned, |it| (it.holder, it.owner_start))?,
            receives: self.by_peer(&shape, &held, |it| (it.owner, it.holder_start))?,
        })
    }

    /// Joins the boxes that concern each peer. `side` gives a segment's peer, and its start in this rank's array.
    fn by_peer(
        &self,
        shape: &[usize],
        segments: &[Vec<Segment>],
        side: impl Fn(&Segment) -> (usize, usize),
    ) -> Result<BTreeMap<usize, Layout>> {
        let mut boxes = BTreeMap::<usize, Vec<Layout>>::new();
        for cells in self.border_boxes(segments)? {
            let (peer, start): (Vec<_>, Vec<_>) =
                cells.iter().map(&side).map(|(coord, start)| (coord as isize, start)).unzip();
            let part = Vec::from_iter(cells.iter().map(|segment| segment.len));
            let layout = Layout::subarray(shape, &part, &start, &self.item)?;
            boxes.entry(self.geometry.rank_at(&peer)?).or_default().push(layout);
        }
        let join = |boxes: Vec<Layout>| Layout::structure(boxes.iter().map(|cells| (0, 1, cells)));
        boxes.into_iter().map(|(peer, boxes)| Ok((peer, join(boxes)?))).collect()
    }

    /// Every choice of one segment an axis that is part of the halo, in lexicographic order. A sender's boxes for one
    /// peer therefore have the order that they have among that peer's own.
    fn border_boxes(&self, segments: &[Vec<Segment>]) -> Result<Vec<Vec<Segment>>> {
        let borders_in = |cells: &[Segment]| cells.iter().filter(|it| it.is_border).count();
        let mut boxes = vec![Vec::new()];
        for choices in segments {
            let longer = boxes.iter().flat_map(|cells: &Vec<Segment>| {
                choices.iter().map(|&segment| [&cells[..], &[segment]].concat())
            });
            boxes = bounded(longer.filter(|cells| self.has_corners || borders_in(cells) <= 1))?;
        }
        boxes.retain(|cells| borders_in(cells) > 0);
        Ok(boxes)
    }
}

fn bounded<T>(items: impl Iterator<Item = T>) -> Result<Vec<T>> {
    let items = Vec::from_iter(items.take(MAX_BOXES + 1));
    if items.len() > MAX_BOXES {
        let message = format!("halo: a border would be cut into more than {MAX_BOXES} boxes");
        return Err(Error::new(ErrorKind::LimitExceeded, message));
    }
    Ok(items)
}
