//! Generalized requests, which the program completes itself.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use parking_lot::Mutex;
use rankwire_engine::Completer;

use super::{Request, RequestKind, RequestOutcome, storage};
use crate::args::VoidPtr;
use crate::environment;
use crate::errhandler::HandlerOwner;
use crate::error::{Error, Result, error};
use crate::object::{Handle, HandlePtr};
use crate::status::{Status, StatusPtr, StatusSpace};

/// The shape of a callback depends on the language: in C it returns its code, and in Fortran it takes
/// every argument by address and stores its code in one more.
pub struct Generalized {
    query: VoidPtr,
    free: VoidPtr,
    cancel: VoidPtr,
    state: VoidPtr,
    is_fortran: AtomicBool,
    /// `None` once the request is complete.
    incomplete: Mutex<Option<Incomplete>>,
}

struct Incomplete {
    completer: Completer,
    /// The program has freed the request, and kept a copy of the handle to complete it with.
    freed: bool,
}

impl Generalized {
    /// Calls `callback` with the extra state and the argument for the request's language. A null callback succeeds.
    ///
    /// # Safety
    /// The arguments must have the types that the standard gives `callback` in those languages.
    unsafe fn call<C, Fortran>(&self, callback: VoidPtr, in_c: C, in_fortran: Fortran) -> i32 {
        type InC<A> = unsafe extern "C-unwind" fn(VoidPtr, A) -> i32;
        type InFortran<A> = unsafe extern "C-unwind" fn(VoidPtr, A, &mut i32);
        let mut code = 0;
        // SAFETY: the caller vouches for the types, and the program gave the function to be called so.
        unsafe {
            if !self.is_fortran.load(Relaxed) {
                code = callback.callback::<InC<C>>().map_or(0, |call| call(self.state, in_c));
            } else if let Some(call) = callback.callback::<InFortran<Fortran>>() {
                call(self.state, in_fortran, &mut code);
            }
        }
        code
    }

    pub(super) fn query(&self) -> RequestOutcome {
        let mut space = StatusSpace::default();
        let status = StatusPtr::to(&mut space);
        let result = status.set_empty().and_then(|()| {
            // SAFETY: this callback takes a status in both languages.
            let code = unsafe { self.call(self.query, status, status) };
            Error::from_callback(code, "request's query")
        });
        RequestOutcome { status: status.get().unwrap_or(Status::empty()), result }
    }

    pub(super) fn free(&self) -> Result {
        type InC = unsafe extern "C-unwind" fn(VoidPtr) -> i32;
        type InFortran = unsafe extern "C-unwind" fn(VoidPtr, &mut i32);
        let mut code = 0;
        // SAFETY: the program gave a function of the standard's type, to be called so.
        unsafe {
            if !self.is_fortran.load(Relaxed) {
                code = self.free.callback::<InC>().map_or(0, |free| free(self.state));
            } else if let Some(free) = self.free.callback::<InFortran>() {
                free(self.state, &mut code);
            }
        }
        Error::from_callback(code, "request's free")
    }

    pub(super) fn cancel(&self) -> Result {
        let complete = i32::from(self.incomplete.lock().is_none());
        // SAFETY: this callback takes a flag, which Fortran passes by address.
        let code = unsafe { self.call(self.cancel, complete, &mut { complete }) };
        Error::from_callback(code, "request's cancel")
    }

    /// Has `MPI_Grequest_complete` free the request, unless that has been called already.
    pub(super) fn leave_to_completion(&self) -> bool {
        self.incomplete.lock().as_mut().map(|incomplete| incomplete.freed = true).is_some()
    }
}

pub fn start(
    query: VoidPtr,
    free: VoidPtr,
    cancel: VoidPtr,
    state: VoidPtr,
    request: HandlePtr<Request>,
) -> Result {
    request.require()?;
    let (operation, completer) = environment::running().world.start_external()?;
    let incomplete = Mutex::new(Some(Incomplete { completer, freed: false }));
    let generalized =
        Generalized { query, free, cancel, state, is_fortran: false.into(), incomplete };
    Request::new(operation, RequestKind::Generalized(generalized.into()), HandlerOwner::Default)
        .publish(request)
}

fn find(handle: Handle<Request>) -> Result<Arc<Generalized>> {
    let generalized = storage::visit(handle, Request::generalized)?.flatten();
    generalized.ok_or_else(|| error!(Request, "the request is not a generalized one"))
}

pub fn use_fortran_convention(handle: Handle<Request>) -> Result {
    find(handle)?.is_fortran.store(true, Relaxed);
    Ok(())
}

pub fn complete(mut handle: Handle<Request>) -> Result {
    let incomplete = find(handle)?.incomplete.lock().take();
    let Incomplete { completer, freed } =
        incomplete.ok_or_else(|| error!(Request, "the request is already complete"))?;
    // From here on, a waiting thread may retire the request.
    completer.complete(Ok(rankwire_engine::Status::of_bytes(0)));
    if freed { super::free(HandlePtr::to(&mut handle)) } else { Ok(()) }
}
