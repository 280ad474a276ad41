//! The memory that a rank exposes in a window, and the check that an access stays inside it.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::buffer::{Footprint, Layout, Region};
use crate::error::{Error, ErrorKind, Result};

/// Blocks of a window's memory, at displacements from the start of a rank's part.
pub(crate) struct Place<'a> {
    pub base: *mut u8,
    pub blocks: &'a Footprint,
}

impl Place<'_> {
    #[inline]
    pub fn region(&self) -> Region {
        match self.blocks.as_run() {
            Some(start) => Region::contiguous(self.base.wrapping_offset(start), self.blocks.size()),
            None => Region::with_layout(self.base, &Layout::from_footprint(self.blocks.clone()), 1),
        }
    }

    /// Calls `each(start, index of its first packed byte in the range, length)` for the blocks of a packed range.
    #[inline]
    pub fn for_each_block(
        &self,
        packed: Range<usize>,
        mut each: impl FnMut(*mut u8, usize, usize),
    ) {
        let mut done = 0;
        self.blocks.for_each_block(packed, |displacement, len| {
            each(self.base.wrapping_offset(displacement), done, len);
            done += len;
        });
    }
}

/// Whoever makes one vouches that its memory is valid until the window is retired, or the memory detached.
pub(crate) enum Exposed {
    Fixed(Region),
    Dynamic(Attached),
}

#[derive(Default)]
pub(crate) struct Attached {
    /// The end of each block of memory, by its address.
    ends: BTreeMap<usize, usize>,
    /// The addresses of the blocks with no bytes, such as empty vectors. They overlap nothing, and may be equal.
    empty: Vec<usize>,
}

impl Exposed {
    /// `None` unless every block is exposed.
    pub(super) fn place<'a>(&self, blocks: &'a Footprint) -> Option<Place<'a>> {
        let Range { start, end } = blocks.span();
        let (start, end) = (usize::try_from(start).ok()?, end as usize);
        match self {
            Self::Fixed(memory) => {
                let base = memory.as_contiguous().filter(|_| end <= memory.len())?;
                Some(Place { base, blocks })
            }
            Self::Dynamic(Attached { ends, .. }) => {
                let mut is_inside = covers(ends, start..end);
                if !is_inside {
                    is_inside = true;
                    blocks.for_each_block(0..blocks.size(), |at, len| {
                        is_inside &= covers(ends, at as usize..at as usize + len);
                    });
                }
                let base = std::ptr::with_exposed_provenance_mut(0);
                is_inside.then_some(Place { base, blocks })
            }
        }
    }

    pub fn attach(&mut self, base: *mut u8, bytes: usize) -> Result<()> {
        let (Attached { ends, empty }, start) = (self.attached()?, base.expose_provenance());
        let end = start.saturating_add(bytes);
        match ends.range(..end).next_back() {
            _ if bytes == 0 => empty.push(start),
            Some((other, &other_end)) if other_end > start => {
                return Err(invalid(format!(
                    "the {bytes} bytes at {start:#x} overlap the memory that is attached at {other:#x}"
                )));
            }
            _ => _ = ends.insert(start, end),
        }
        Ok(())
    }

    pub fn detach(&mut self, base: *mut u8) -> Result<()> {
        let Attached { ends, empty } = self.attached()?;
        let detached = match empty.iter().position(|&start| start == base.addr()) {
            Some(index) => Some(empty.swap_remove(index)),
            None => ends.remove(&base.addr()),
        };
        detached.map(drop).ok_or_else(|| invalid(format!("no memory is attached at {base:p}")))
    }

    fn attached(&mut self) -> Result<&mut Attached> {
        match self {
            Self::Dynamic(attached) => Ok(attached),
            Self::Fixed(_) => Err(invalid("the window is not dynamic".to_owned())),
        }
    }
}

/// Attached blocks that touch count as one.
fn covers(ends: &BTreeMap<usize, usize>, mut wanted: Range<usize>) -> bool {
    while !wanted.is_empty() {
        match ends.range(..=wanted.start).next_back() {
            Some((_, &end)) if end > wanted.start => wanted.start = end,
            _ => return false,
        }
    }
    true
}

fn invalid(message: String) -> Error {
    Error::new(ErrorKind::InvalidArgument, message)
}

#[cfg(test)]
mod tests {
    use std::ptr::without_provenance_mut as address;

    use super::*;

    #[test]
    fn a_fixed_part_refuses_whatever_an_origin_asks_beyond_it() {
        let exposed = Exposed::Fixed(Region::contiguous(address(4096), 100));
        let is_placed = |start, len| exposed.place(&Footprint::run(start, len)).is_some();
        assert!(is_placed(0, 100) && is_placed(99, 1));
        assert!(!is_placed(1, 100) && !is_placed(-1, 1) && !is_placed(100, 1));
    }

    #[test]
    fn an_empty_block_can_be_attached_anywhere_and_detached_again() {
        let mut exposed = Exposed::Dynamic(Attached::default());
        for (start, bytes) in [(105, 0), (100, 10), (100, 0), (0, 0), (0, 0)] {
            exposed.attach(address(start), bytes).unwrap();
        }
        [105, 100, 0, 0].into_iter().for_each(|start| exposed.detach(address(start)).unwrap());
        assert!(exposed.place(&Footprint::run(100, 10)).is_some());
        assert!(exposed.detach(address(100)).is_ok() && exposed.detach(address(100)).is_err());
    }

    #[test]
    fn each_block_of_an_access_must_be_attached() {
        let mut exposed = Exposed::Dynamic(Attached::default());
        for start in [100, 110, 130] {
            exposed.attach(address(start), 10).unwrap();
        }
        assert!(exposed.attach(address(125), 6).is_err() && exposed.detach(address(105)).is_err());
        let is_placed = |exposed: &Exposed, blocks: &[(isize, usize)]| {
            let layout =
                Layout::indexed_bytes(blocks.iter().copied(), &Layout::of::<u8>()).unwrap();
            exposed.place(&layout.footprint(0, layout.size()).unwrap()).is_some()
        };
        assert!(is_placed(&exposed, &[(100, 20)]) && is_placed(&exposed, &[(135, 5), (105, 10)]));
        assert!(!is_placed(&exposed, &[(100, 21)]) && !is_placed(&exposed, &[(100, 2), (129, 2)]));
        exposed.detach(address(110)).unwrap();
        assert!(!is_placed(&exposed, &[(100, 11)]));
    }
}
