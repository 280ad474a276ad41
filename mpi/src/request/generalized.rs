//! Generalized requests, which the program completes itself.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use parking_lot::Mutex;
use rankwire::raw::Completer;

use super::{Outcome, Purpose, Request, table};
use crate::args::Address;
use crate::environment;
use crate::errhandler::Owner;
use crate::error::{Error, Result, error};
use crate::object::{Handle, HandlePtr};
use crate::status::{Status, StatusPtr, StatusSpace};

/// The shape of a callback depends on the language: in C it returns its code, and in Fortran it takes
/// every argument by address and stores its code in one more.
pub struct Generalized {
    query: Address,
    free: Address,
    cancel: Address,
    state: Address,
    is_fortran: AtomicBool,
    /// `None` once the request is complete.
    waiting: Mutex<Option<Waiting>>,
}

struct Waiting {
    completer: Completer,
    /// The program has freed the request, and kept a copy of the handle to complete it with.
    freed: bool,
}

impl Generalized {
    /// Calls whichever of the two forms fits the request's language. A null callback succeeds.
    ///
    /// # Safety
    /// `C` and `Fortran` must be the types that the standard gives `callback` in those languages.
    unsafe fn call<C: Copy, Fortran: Copy>(
        &self,
        callback: Address,
        in_c: impl FnOnce(C) -> i32,
        in_fortran: impl FnOnce(Fortran, &mut i32),
    ) -> i32 {
        if !self.is_fortran.load(Relaxed) {
            // SAFETY: the caller vouches for the type.
            return unsafe { callback.callback() }.map_or(0, in_c);
        }
        let mut code = 0;
        // SAFETY: as above.
        if let Some(procedure) = unsafe { callback.callback() } {
            in_fortran(procedure, &mut code);
        }
        code
    }

    pub(super) fn query(&self) -> Outcome {
        type InC = unsafe extern "C-unwind" fn(Address, StatusPtr) -> i32;
        type InFortran = unsafe extern "C-unwind" fn(Address, StatusPtr, &mut i32);
        let mut space = StatusSpace::default();
        let status = StatusPtr::to(&mut space);
        let result = status.set_empty().and_then(|()| {
            // SAFETY: the program gave a function of the standard's type, to be called so.
            let code = unsafe {
                self.call(
                    self.query,
                    |query: InC| query(self.state, status),
                    |query: InFortran, code| query(self.state, status, code),
                )
            };
            Error::from_callback(code, "request's query")
        });
        Outcome { status: status.get().unwrap_or(Status::empty()), result }
    }

    pub(super) fn free(&self) -> Result {
        type InC = unsafe extern "C-unwind" fn(Address) -> i32;
        type InFortran = unsafe extern "C-unwind" fn(Address, &mut i32);
        // SAFETY: the program gave a function of the standard's type, to be called so.
        let code = unsafe {
            self.call(
                self.free,
                |free: InC| free(self.state),
                |free: InFortran, code| free(self.state, code),
            )
        };
        Error::from_callback(code, "request's free")
    }

    pub(super) fn cancel(&self) -> Result {
        type InC = unsafe extern "C-unwind" fn(Address, i32) -> i32;
        type InFortran = unsafe extern "C-unwind" fn(Address, &mut i32, &mut i32);
        let complete = i32::from(self.waiting.lock().is_none());
        // SAFETY: the program gave a function of the standard's type, to be called so.
        let code = unsafe {
            self.call(
                self.cancel,
                |cancel: InC| cancel(self.state, complete),
                |cancel: InFortran, code| cancel(self.state, &mut { complete }, code),
            )
        };
        Error::from_callback(code, "request's cancel")
    }

    /// Has `MPI_Grequest_complete` free the request, unless that has been called already.
    pub(super) fn leave_to_completion(&self) -> bool {
        self.waiting.lock().as_mut().map(|waiting| waiting.freed = true).is_some()
    }
}

pub fn start(
    query: Address,
    free: Address,
    cancel: Address,
    state: Address,
    request: HandlePtr<Request>,
) -> Result {
    request.require()?;
    let (operation, completer) = environment::running().world.start_external()?;
    let waiting = Mutex::new(Some(Waiting { completer, freed: false }));
    let generalized = Generalized { query, free, cancel, state, is_fortran: false.into(), waiting };
    Request::new(operation, Purpose::Generalized(generalized.into()), Owner::Default)
        .publish(request)
}

fn find(handle: Handle<Request>) -> Result<Arc<Generalized>> {
    let generalized = table::visit(handle, Request::generalized)?.flatten();
    generalized.ok_or_else(|| error!(Request, "the request is not a generalized one"))
}

pub fn use_fortran_convention(handle: Handle<Request>) -> Result {
    find(handle)?.is_fortran.store(true, Relaxed);
    Ok(())
}

pub fn complete(mut handle: Handle<Request>) -> Result {
    let waiting = find(handle)?.waiting.lock().take();
    let Waiting { completer, freed } =
        waiting.ok_or_else(|| error!(Request, "the request is already complete"))?;
    // From here on, a waiting thread may retire the request.
    completer.complete(Ok(rankwire::Status::of_bytes(0)));
    if freed { super::free(HandlePtr::to(&mut handle)) } else { Ok(()) }
}
