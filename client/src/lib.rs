//! MPI-style message passing in pure Rust.
//!
//! A job is several processes, its *ranks*, which `rankwire run -n 4 ./app` starts on one machine or on a cluster. Each
//! calls [`init`] for the [`Comm`] of all ranks, and then sends, receives and takes part in collectives.
//!
//! ```
//! use rankwire::ANY_SOURCE;
//!
//! fn main() -> rankwire::Result<()> {
//!     let world = rankwire::init()?;
//!     let (rank, size) = (world.rank(), world.size());
//!
//!     let send = world.isend(vec![rank as u64], (rank + 1) % size, 7)?;
//!     let (got, status) = world.irecv(vec![0u64; 1], ANY_SOURCE, 7)?.wait()?;
//!     send.wait()?;
//!     assert_eq!(got[0], status.source() as u64);
//!     Ok(())
//! }
//! ```
//!
//! - Names are MPI's, in lower case, and arguments go buffer, peer, tag.
//! - Blocking calls borrow slices of [`bytemuck::Pod`] values. Non-blocking calls own their buffer, and their [`Request`]
//!   gives it back; [`Comm::scope`] lends them slices.
//! - A [`Window`] is memory that other ranks read and write while its owner computes.
//! - No drop waits for another rank, and every failure is an [`Error`] that names the ranks concerned and the caller's line.
//! - [`local`] runs ranks as threads, for tests.
//!
//! To send a struct of your own, derive [`Pod`] through this crate:
//!
//! ```
//! #[derive(Clone, Copy, rankwire::Pod, rankwire::Zeroable)]
//! #[bytemuck(crate = "rankwire")]
//! #[repr(C)]
//! struct Particle {
//!     position: [f64; 3],
//!     id: u64,
//! }
//! ```
//!
//! | feature | adds |
//! |---|---|
//! | `ndarray` | that crate's arrays and views [as buffers](AsBuffer), through `with_arrays` on a [`Comm`] or a [`File`] |
//! | `num-complex` | that crate's numbers as items, with [`op::Sum`] and [`op::Product`] |

#![forbid(unsafe_code)]
#![warn(missing_docs)]

#[cfg(feature = "ndarray")]
mod arrays;
mod as_buffer;
mod collective;
mod comm;
mod error;
mod farm;
mod file;
mod grid;
mod group;
mod halo;
mod layout;
mod object;
pub mod op;
mod p2p;
mod probe;
mod recovery;
mod request;
mod spawn;
mod startup;
mod status;
mod vectors;
mod window;

#[cfg(feature = "ndarray")]
pub use arrays::WithArrays;
pub use as_buffer::{AsBuffer, AsBufferMut};
pub use bytemuck::{self, Pod, Zeroable};
pub use collective::{WithLayout, WithLayouts};
pub use comm::Comm;
pub use error::{Error, ErrorKind, Result};
pub use file::{File, FileAccess, OpenOptions, Seek};
pub use grid::{Grid, dims_create};
pub use group::{Comparison, Group};
pub use halo::{Halo, HaloExchange, Stencil};
pub use layout::Layout;
pub use object::MultiGather;
pub use probe::Message;
pub use request::{
    Pending, RecvBuffer, Request, RequestSet, Scope, SendBuffer, Waited, testall, testany,
    testsome, waitall, waitany, waitsome,
};
pub use spawn::parent;
pub use startup::{Init, LocalJob, init, local};
pub use status::{ANY_SOURCE, ANY_TAG, PROC_NULL, Status};
pub use window::{SharedSlice, Window, WindowLock};

/// Each of these types wraps the engine's type of the same name: it is made from that, and prints as that does.
macro_rules! wrappers {
    ($($name:ident),*) => {$(
        impl From<rankwire_engine::$name> for $name {
            #[inline]
            fn from(inner: rankwire_engine::$name) -> Self {
                Self(inner)
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Debug::fmt(&self.0, f)
            }
        }
    )*};
}

wrappers!(Comm, Group, Layout, LocalJob, Message, Status);
