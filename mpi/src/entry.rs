//! What a call passes through unless `direct` has dealt with it: the check that the library is
//! running, the barrier that keeps panics out of C, and the way to the error handler.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::environment::{self, Phase};
use crate::errhandler::{self, Route};
use crate::error::{Error, Result, error};

/// A trait object, so that the hundreds of exports share one copy of the code that unwinds.
type Body<'a> = &'a mut dyn FnMut() -> Result;

/// Runs a call that is allowed only between `MPI_Init` and `MPI_Finalize`.
pub fn running(name: &'static str, route: Route, body: Body<'_>) -> i32 {
    let refusal = match environment::phase() {
        Phase::Running => return guarded(name, route, body),
        Phase::Before => "MPI_Init was not called",
        Phase::After => "MPI_Finalize was called",
    };
    anytime(name, route, &mut || Err(error!(Other, "{refusal}")))
}

pub fn anytime(name: &'static str, route: Route, body: Body<'_>) -> i32 {
    if environment::phase() == Phase::Before {
        crate::abi::detect();
    }
    guarded(name, route, body)
}

pub fn unsupported(name: &'static str, route: Route) -> i32 {
    anytime(name, route, &mut || Err(Error::unsupported(name)))
}

/// The handler is called outside `catch_unwind`, since a C++ one may throw through the call.
#[inline(always)]
fn guarded(name: &'static str, route: Route, body: Body<'_>) -> i32 {
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => 0,
        Ok(Err(error)) => errhandler::raise(name, route, error),
        Err(panic) => errhandler::raise(name, route, describe(&*panic)),
    }
}

#[cold]
fn describe(panic: &(dyn Any + Send)) -> Error {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    let message = formatted.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or_default();
    error!(Intern, "the library panicked: {message}")
}
