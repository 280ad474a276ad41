//! Generalized requests and data representations, whose callbacks are Fortran procedures.
//!
//! Those of reductions and error handlers need nothing here: C passes them every argument by address too.

use crate::args::{Ptr, Text, VoidPtr};
use crate::datatype::Datatype;
use crate::error::Result;
use crate::file::representation;
use crate::object::{Handle, HandlePtr};
use crate::request::{Request, generalized};

/// The callbacks get the program's own variable for `state`, since programs count their calls in it.
pub fn start_request(
    query: VoidPtr,
    free: VoidPtr,
    cancel: VoidPtr,
    state: Ptr<i64>,
    request: HandlePtr<Request>,
) -> Result {
    generalized::start(query, free, cancel, VoidPtr::new(state.require()?), request)?;
    generalized::use_fortran_convention(request.read()?)
}

/// A procedure that gives a datatype's extent in a file, and its extra state.
struct ExtentProcedure(VoidPtr, i64);

pub fn register_representation(
    name: Text,
    read: VoidPtr,
    write: VoidPtr,
    extent: VoidPtr,
    state: Ptr<i64>,
) -> Result {
    let procedure = Box::into_raw(Box::new(ExtentProcedure(extent, state.get()?)));
    let (proxy, state) = (VoidPtr::new(call_extent as *mut u8), VoidPtr::new(procedure));
    // A representation cannot be removed, so only a refusal frees the procedure.
    representation::register(name, conversion(read), conversion(write), proxy, state)
        // SAFETY: this is the box from above, which nothing has kept.
        .inspect_err(|_| drop(unsafe { Box::from_raw(procedure) }))
}

/// Null for `MPI_CONVERSION_FN_NULL`. The loader knows the address that the program has for that
/// name, which may be a stub in the program itself.
fn conversion(procedure: VoidPtr) -> VoidPtr {
    let is_null = [c"mpi_conversion_fn_null_", c"mpi_conversion_fn_null_c_"].iter().any(|name| {
        // SAFETY: the name is a C string.
        unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) }.addr() == procedure.value()
    });
    if is_null { VoidPtr::NULL } else { procedure }
}

unsafe extern "C" fn call_extent(
    datatype: Handle<Datatype>,
    extent: &mut i64,
    procedure: &ExtentProcedure,
) -> i32 {
    type ExtentSubroutine = unsafe extern "C-unwind" fn(&mut u32, &mut i64, &mut i64, &mut i32);
    let (mut state, mut code) = (procedure.1, 0);
    // SAFETY: the program registered a procedure with these arguments, to be called so.
    unsafe {
        if let Some(function) = procedure.0.callback::<ExtentSubroutine>() {
            function(&mut datatype.value(), extent, &mut state, &mut code);
        }
    }
    code
}
