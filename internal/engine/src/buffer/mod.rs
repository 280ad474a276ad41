//! The application's memory: buffers, their layouts, and the kernels that copy and reduce them.

mod element;
pub(crate) mod kernel;
mod layout;
mod reduction;
mod region;

pub use element::Element;
pub(crate) use layout::Footprint;
pub use layout::Layout;
pub(crate) use rankwire_sys::copy::Stores;
pub(crate) use reduction::Side;
pub use reduction::{Kernel, Number, Operator, Reduction};
pub(crate) use region::HeldBuffer;
pub use region::{FoldKernel, Region};
