//! The part of a file that a rank sees.

use crate::Layout;
use crate::buffer::{Element, Footprint};

/// The bytes of the file that a rank sees: the blocks of `layout`, repeated from `displacement` on.
#[derive(Clone)]
pub(super) struct FileView {
    pub displacement: u64,
    pub element_bytes: usize,
    pub layout: Layout,
    /// The primitive type of the elements or else of the layout, if either has one.
    pub primitive: Element,
}

impl FileView {
    pub fn of_bytes() -> Self {
        let layout = Layout::of::<u8>();
        Self { displacement: 0, element_bytes: 1, layout, primitive: Element::BYTES }
    }

    /// Where `bytes` from element `offset` on lie in the file, or why they cannot.
    pub fn locate(&self, offset: u64, bytes: usize) -> Result<Footprint, String> {
        if bytes == 0 {
            return Ok(Footprint::EMPTY);
        }
        if self.layout.size() == 0 {
            return Err(format!("this rank's view is empty, so it has no place for {bytes} bytes"));
        }
        let located = || {
            let at = usize::try_from(offset).ok()?.checked_mul(self.element_bytes)?;
            self.layout.footprint(at, bytes)?.shifted(self.displacement.try_into().ok()?)
        };
        located().filter(|footprint| footprint.span().start >= 0).ok_or_else(|| {
            format!("{bytes} bytes at offset {offset} of the view lie outside any possible file")
        })
    }

    /// The first element that begins at or past byte `size`.
    pub fn end(&self, size: u64) -> u64 {
        let (mut low, mut high) = (0, i64::MAX as u64);
        while low < high {
            let middle = low.midpoint(high);
            if self.locate(middle, 1).is_ok_and(|byte| (byte.span().start as u64) < size) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low
    }
}
