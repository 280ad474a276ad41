//! Untyped forms of the library's calls, for the C ABI. They are internal to Rankwire, and may change in any release.

pub use crate::buffer::Element;
pub use crate::buffer::{FoldKernel, Region};
pub use crate::call::Call;
pub use crate::collective::{raw as collective, raw_construct as construct};
pub use crate::progress::{Counter, Mode, Outcome};
pub use crate::request::{
    CompletedList, Completer, Handle, wait_all_as, wait_any_as, wait_first_as, wait_some_as,
};
pub use crate::startup::{init_with as init, leave_at_exit, size_and_node};

/// The arguments of the hidden methods of [`File`](crate::File).
pub mod file {
    pub use crate::file::{Access, At, Direction};
}

/// Decodes any bytes as a footprint, and walks what it got.
#[cfg(fuzzing)]
pub fn fuzz_footprint(bytes: &[u8]) {
    let Some(footprint) = crate::buffer::Footprint::decode(bytes) else { return };
    let (span, front) = (footprint.span(), 0..footprint.size().min(1 << 10));
    footprint.for_each_block(front.clone(), |start, len| {
        assert!(span.start <= start && len <= span.end.abs_diff(start));
    });
    assert_eq!(footprint.clip(front.clone()).size(), front.len());
}
