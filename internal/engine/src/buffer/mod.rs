//! The application's memory: buffers, their layouts, and the kernels that copy and reduce them.

mod borrowed;
mod element;
pub mod kernel;
mod layout;
mod reduction;
mod region;
mod storage;

pub use borrowed::{Buffer, Owned, OwnedMut, RecvBuf, SendBuf};
pub(crate) use element::Element;
pub use kernel::Operator;
pub(crate) use layout::Footprint;
pub use layout::Layout;
pub(crate) use rankwire_sys::copy::Stores;
pub(crate) use reduction::Side;
pub use reduction::{Kernel, Number, Reduction};
pub use region::Region;
pub(crate) use region::{HeldBuffer, UNCACHED_BYTES};
pub(crate) use storage::Storage;

/// Decodes any bytes as a footprint, and walks what it got.
#[cfg(fuzzing)]
pub fn fuzz_footprint(bytes: &[u8]) {
    let Some(footprint) = Footprint::decode(bytes) else { return };
    let (span, front) = (footprint.span(), 0..footprint.size().min(1 << 10));
    footprint.for_each_block(front.clone(), |start, len| {
        assert!(span.start <= start && len <= span.end.abs_diff(start));
    });
    assert_eq!(footprint.clip(front.clone()).size(), front.len());
}
