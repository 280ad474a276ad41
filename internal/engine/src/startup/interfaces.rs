//! One rank that the Rust API and MPI's C interface both use, as in a Rust program that calls a C library.

use std::sync::atomic::{AtomicU8, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};

use rankwire_device::MPI_WORLD_CONTEXT;

use super::{WORLD, init};
use crate::{Comm, Result};

/// A bit for each interface that the rank stays in its job for. None is set unless both share the rank.
static UNFINISHED: AtomicU8 = AtomicU8::new(0);

#[derive(Clone, Copy)]
pub enum Interface {
    Rust = 1,
    Mpi = 2,
}

impl Interface {
    /// Records that this interface has finished with the rank of `comm`, and says whether the rank may now leave.
    pub fn finish(self, comm: &Comm) -> bool {
        // The ranks of `local` are never shared.
        let is_process_rank =
            matches!(WORLD.get(), Some(Ok(world)) if Arc::ptr_eq(world.engine(), comm.engine()));
        !is_process_rank || UNFINISHED.fetch_and(!(self as u8), SeqCst) & !(self as u8) == 0
    }

    pub(super) fn keeps_rank_open(self) -> bool {
        UNFINISHED.load(SeqCst) & self as u8 != 0
    }
}

/// As [`init`], for `MPI_Init` in a Rust program. The communicator's messages are apart from those of [`init`]'s.
pub fn init_beside_rust() -> Result<Comm> {
    static MPI_WORLD: OnceLock<Comm> = OnceLock::new();
    // Whatever thread level MPI asks for, any thread may call the Rust API.
    let world = init(false)?;
    UNFINISHED.store(Interface::Rust as u8 | Interface::Mpi as u8, SeqCst);
    let mpi_world =
        MPI_WORLD.get_or_init(|| world.derive(MPI_WORLD_CONTEXT, world.group().clone()));
    mpi_world.note_lasting();
    Ok(mpi_world.clone())
}
