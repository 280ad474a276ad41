//! Communicators that pass between a Rust program and its C libraries.
//!
//! Each direction makes a duplicate, so the two sides never match each other's messages or collectives, and each frees
//! its own communicator whenever it likes.

use std::ffi::c_int;
use std::fmt;
use std::marker::PhantomData;

use rankwire_engine::{self as engine, Call, ErrorKind, construct};

use super::Communicator;
use crate::errhandler::HandlerSource;
use crate::membership::{self, InitPhase};
use crate::object::{Handle, HandlePtr, Ref};
use crate::{attribute, entry, rust_program};

/// The type that a library's bindings give to `MPI_Comm`: a `*mut` pointer in the standard ABI, and `c_int` in MPICH's.
pub trait RawComm: sealed::Sealed {}

impl<H: sealed::Sealed> RawComm for H {}

mod sealed {
    pub trait Sealed: Copy {
        fn from_value(value: u32) -> Self;
        fn value(self) -> u32;
    }
}

impl sealed::Sealed for c_int {
    fn from_value(value: u32) -> Self {
        value as Self
    }

    fn value(self) -> u32 {
        self as u32
    }
}

impl<T> sealed::Sealed for *mut T {
    fn from_value(value: u32) -> Self {
        std::ptr::without_provenance_mut(value as usize)
    }

    fn value(self) -> u32 {
        self.addr() as u32
    }
}

/// An `MPI_Comm` for a C library, which has the ranks of a Rust communicator and messages of its own.
///
/// Dropping it is `MPI_Comm_free`, unless the library has freed the handle or MPI has been finalized. So keep it for as
/// long as the library uses the handle.
pub struct MpiComm<H: RawComm> {
    /// This keeps the handle from being given to another communicator, even if the library frees it.
    object: Ref<Communicator>,
    handle: PhantomData<H>,
}

impl<H: RawComm> MpiComm<H> {
    /// Duplicates `comm` for C. Collective.
    ///
    /// If MPI has not been initialised, this does it, and [`rankwire::Comm::finalize`] then finalizes it.
    ///
    /// # Errors
    /// Those of [`share_process`](crate::share_process); if `H` is not the type of the ABI in use; if MPI has been
    /// finalized; or if `comm` is of [`rankwire::local`].
    #[track_caller]
    pub fn new(comm: &rankwire::Comm) -> rankwire::Result<Self> {
        let comm = engine::Comm::from(comm.clone());
        if !comm.is_process_rank() {
            let cause = "a rank of `local` cannot be handed to C, where a process is one rank";
            Err(engine::Error::new(ErrorKind::InvalidArgument, cause))?;
        }
        rust_program::start(size_of::<H>())?;
        let raw = construct::dup(&comm, Call::here("MpiComm::new"))?;
        let object = Ref::new(Communicator { raw: raw.into(), ..Communicator::default() })
            .map_err(as_kind(ErrorKind::LimitExceeded))?;
        object.clone().publish();
        Ok(Self { object, handle: PhantomData })
    }

    /// The handle to pass to the library.
    pub fn as_raw(&self) -> H {
        H::from_value(self.object.handle().value())
    }
}

impl<H: RawComm> Drop for MpiComm<H> {
    fn drop(&mut self) {
        if membership::phase() == InitPhase::Running && self.object.holders().is_ok() {
            let mut handle = self.object.handle();
            // A library's delete callbacks run here, and their failure goes to the handler that it has set.
            entry::running("MPI_Comm_free", HandlerSource::Default, &mut || {
                attribute::free_owner(HandlePtr::to(&mut handle))
            });
        }
    }
}

impl<H: RawComm> fmt::Debug for MpiComm<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("MpiComm")
            .field(&format_args!("{:#x}", self.object.handle().value()))
            .finish()
    }
}

/// Duplicates a C library's communicator for Rust. Collective. The handle stays the library's to free.
///
/// # Errors
/// If `handle` is null, freed or an intercommunicator, or is not of the type of the ABI in use.
///
/// # Safety
/// No other thread may free the handle during the call.
#[track_caller]
pub unsafe fn comm_from_raw<H: RawComm>(handle: H) -> rankwire::Result<rankwire::Comm> {
    // A library that has only sessions has no use for the world model.
    if membership::phase() != InitPhase::Running {
        rust_program::start(size_of::<H>())?;
    }
    rust_program::check_abi(size_of::<H>())?;
    let object = Handle::<Communicator>::new(handle.value()).get();
    let raw = object.and_then(|object| object.intra().cloned());
    let raw = raw.map_err(as_kind(ErrorKind::InvalidArgument))?;
    Ok(construct::dup(&raw, Call::here("comm_from_raw"))?.into())
}

fn as_kind(kind: ErrorKind) -> impl Fn(crate::error::Error) -> engine::Error {
    move |error| engine::Error::new(kind, error.failure().message)
}
