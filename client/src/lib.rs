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
//! - No drop waits for another rank, and every failure is an [`Error`] that names the ranks concerned.
//! - [`local`] runs ranks as threads, for tests.

pub use rankwire_engine::*;
