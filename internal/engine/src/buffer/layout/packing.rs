//! Copies between part of a buffer and packed bytes. A layout's displacements here count the buffer's own packed bytes,
//! so the buffer may itself be scattered.

use std::ptr;

use super::Layout;
use crate::buffer::{RecvBuf, Region, SendBuf};

impl SendBuf<'_> {
    /// Fills `packed` with the bytes that `layout` selects. Panics unless the sizes fit.
    pub(crate) fn pack(&self, layout: &Layout, packed: &mut [u8]) {
        check_fit(self, layout, packed);
        let (size, packed) = (packed.len(), packed.as_mut_ptr());
        // SAFETY: the buffer is readable, the layout fits both, and `packed` is borrowed exclusively.
        unsafe {
            match self.as_contiguous() {
                Some(base) => layout.pack(base, 0, packed, size),
                None => {
                    for_each_block(layout, |from, to, len| self.read(from, packed.add(to), len))
                }
            }
        }
    }
}

impl RecvBuf<'_> {
    /// Stores `packed` in the bytes that `layout` selects. Panics unless the sizes fit.
    pub(crate) fn unpack(&mut self, layout: &Layout, packed: &[u8]) {
        check_fit(self, layout, packed);
        let (size, packed) = (packed.len(), packed.as_ptr());
        // SAFETY: the buffer is writable and borrowed exclusively, and the layout fits both.
        unsafe {
            match self.as_contiguous() {
                Some(base) => layout.unpack(base, 0, packed, size),
                None => {
                    for_each_block(layout, |to, from, len| self.write(to, packed.add(from), len))
                }
            }
        }
    }
}

fn check_fit(buffer: &Region, layout: &Layout, packed: &[u8]) {
    let fits =
        layout.span(1).is_some_and(|span| span.start >= 0 && span.end as usize <= buffer.len());
    assert!(
        fits && layout.size() == packed.len(),
        "the layout fits the buffer and the packed bytes"
    );
}

/// Calls `each` with the displacement, the packed offset and the length of each block.
fn for_each_block(layout: &Layout, mut each: impl FnMut(usize, usize, usize)) {
    let mut packed_bytes = 0;
    Region::with_layout(ptr::null_mut(), layout, 1).for_each_block(|block| {
        each(block.start, packed_bytes, block.len());
        packed_bytes += block.len();
    });
}
