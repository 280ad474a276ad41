//! Writes the Fortran bindings: `mpif.h`, the source of the modules, and the library's side of both.

pub mod constants;
mod dummy;
pub mod modules;
pub mod shims;

use self::dummy::Dummy;
use crate::functions::Function;

/// One of the ways in which Fortran calls a function.
#[derive(Clone, Copy, PartialEq)]
enum ApiStyle {
    /// `mpif.h` and the module `mpi`.
    Integers,
    /// The module `mpi_f08`.
    F08,
    /// `mpi_f08` with buffers as C descriptors, which show the strides of an array section.
    Descriptors,
}

/// A function as one style of Fortran calls it.
struct Procedure<'a> {
    function: &'a Function,
    style: ApiStyle,
    /// One for each parameter that Fortran has. `ierror` is not among them.
    dummies: Vec<Dummy<'a>>,
}

impl<'a> Procedure<'a> {
    /// `None` if the style lacks the function.
    fn of(function: &'a Function, style: ApiStyle) -> Option<Self> {
        let exists = match style {
            ApiStyle::Integers => !function.name.ends_with("_c"),
            ApiStyle::F08 => !function.is("no_f08") && !repeats_plain_form(function),
            ApiStyle::Descriptors => {
                Self::of(function, ApiStyle::F08).is_some() && keeps_buffer(function)
            }
        };
        let exists = exists && !function.is("c_only");
        exists.then(|| Self { function, style, dummies: dummy::all(function, style) })
    }

    fn has_ierror(&self) -> bool {
        self.function.result.is_none() && !self.function.variadic
    }

    /// The name of the procedure, to which `P` is prefixed for profiling.
    fn name(&self) -> String {
        self.function.symbol() + if self.style == ApiStyle::Integers { "" } else { "_f08" }
    }

    /// The procedure's name for the linker.
    fn linker_name(&self) -> String {
        let suffix = if self.style == ApiStyle::Descriptors { "_cdesc" } else { "_" };
        self.name().to_lowercase() + suffix
    }
}

/// Whether a large-count form has the Fortran types of its plain form, since `MPI_Aint` and
/// `MPI_Count` are one kind. A generic interface could not tell the two apart.
fn repeats_plain_form(function: &Function) -> bool {
    let varying = function.parameters.iter().filter(|parameter| parameter.width_varies());
    let mut varying = varying.peekable();
    function.name.ends_with("_c")
        && varying.peek().is_some()
        && varying.all(|parameter| parameter.written == "aint_t")
}

/// Whether a buffer's address is still used after the call returns. The copy that a compiler makes
/// of an array section is gone by then.
fn keeps_buffer(function: &Function) -> bool {
    let has = |written: &str| function.parameters.iter().any(|it| it.written == written);
    let name = &function.name;
    let is_lasting = name == "Get_address" || name.contains("_begin") || name.contains("attach");
    has("void") && (has("Request") || has("Win") || is_lasting)
}
