//! Writes Fortran's constants, and `mpif.h`.
//!
//! Every line here is valid in both fixed and free form: it starts in column 7, and ends by column 72.

use super::{ApiStyle, Procedure};
use crate::constants::{Constant, ERROR_CLASSES};
use crate::each;
use crate::exports::is_handle;
use crate::functions::Function;

const FIXED_FORM_COLUMNS: usize = 72;

/// What only Fortran has.
const OWN_INTEGERS: [(&str, i64); 8] = [
    ("MPI_INTEGER_KIND", 4),
    ("MPI_ADDRESS_KIND", 8),
    ("MPI_COUNT_KIND", 8),
    ("MPI_OFFSET_KIND", 8),
    ("MPI_STATUS_SIZE", 8),
    ("MPI_SOURCE", 1),
    ("MPI_TAG", 2),
    ("MPI_ERROR", 3),
];

const SYNONYMS: [(&str, &str); 2] =
    [("MPI_LONG_LONG_INT", "MPI_LONG_LONG"), ("MPI_C_COMPLEX", "MPI_C_FLOAT_COMPLEX")];

pub fn include_file(constants: &[Constant], functions: &[Function]) -> String {
    let procedures = functions.iter().filter_map(|it| Procedure::of(it, ApiStyle::Integers));
    let results = procedures.filter_map(|it| Some((it.function.result?, it.name())));
    let functions = each(results, |(result, name)| {
        line(&format!("{}, EXTERNAL :: {name}, P{name}", result_type(result).to_uppercase()))
    });
    format!(
        "! Rankwire's mpif.h, for fixed and free form. Compile with mpifort.\n!\n\
         ! Generated from mpi/table/: edit that, then run the tests of mpi/ with\n\
         ! UPDATE_GENERATED=1.\n{}{}{functions}",
        shared(constants),
        of_integer_style(constants),
    )
}

pub fn result_type(result: &str) -> &'static str {
    if result == "double" { "real(8)" } else { "integer(8)" }
}

/// The constants that are the same in every style.
pub fn shared(constants: &[Constant]) -> String {
    let numbers = constants.iter().filter_map(|constant| {
        let (name, value) = (constant.name, value(constant)?);
        let is_c_only = name.starts_with("MPI_T_") || name.starts_with("MPI_F_");
        match constant.section {
            // Fortran's strings need no room for a terminator.
            "int" if name.starts_with("MPI_MAX_") => Some(parameter(name, value - 1)),
            "int" | ERROR_CLASSES if !is_c_only => Some(parameter(name, value)),
            "MPI_Offset" => Some(line(&format!("INTEGER(8), PARAMETER :: {name} = {value}"))),
            _ => None,
        }
    });
    let integers = [
        ("BOTTOM", ""),
        ("IN_PLACE", ""),
        ("BUFFER_AUTOMATIC", ""),
        ("UNWEIGHTED", "(1)"),
        ("WEIGHTS_EMPTY", "(1)"),
        ("ERRCODES_IGNORE", "(11)"),
    ];
    let strings = [("ARGV_NULL", "(32)"), ("ARGVS_NULL", "(32, 1)")];
    each(OWN_INTEGERS, |(name, value)| parameter(name, value))
        + &numbers.collect::<String>()
        + &line("LOGICAL, PARAMETER :: MPI_SUBARRAYS_SUPPORTED = .FALSE.")
        + &line("LOGICAL, PARAMETER :: MPI_ASYNC_PROTECTS_NONBLOCKING = .FALSE.")
        + &common_block("INTEGERS", "INTEGER(4)", &integers)
        + &common_block("STRINGS", "CHARACTER", &strings)
}

/// The other constants of `mpif.h` and the module `mpi`.
pub fn of_integer_style(constants: &[Constant]) -> String {
    let callbacks = callbacks(constants).filter(|(_, name)| !name.ends_with("_C"));
    each(handles(constants), |(_, name, value)| parameter(name, value))
        + &statuses("INTEGER(4)", "(MPI_STATUS_SIZE)", "(MPI_STATUS_SIZE, 1)")
        + &each(callbacks, |(_, name)| line(&format!("EXTERNAL {name}")))
}

/// The other constants of the module `mpi_f08`, whose source is in free form.
pub fn of_f08(constants: &[Constant]) -> String {
    let removed = ["MPI_Copy_function", "MPI_Delete_function"];
    let callbacks = callbacks(constants).filter(|(interface, _)| !removed.contains(interface));
    each(handles(constants), |(kind, name, value)| {
        format!("      TYPE({kind}), PARAMETER :: {name} = {kind}({value})\n")
    }) + &statuses("TYPE(MPI_Status)", "", "(1)")
        + &each(callbacks, |(interface, name)| format!("      PROCEDURE({interface}) :: {name}\n"))
}

/// The type, name and value of each predefined handle.
fn handles(constants: &[Constant]) -> impl Iterator<Item = (&'static str, &'static str, i64)> {
    let handles = constants.iter().filter(|it| is_handle(it.section.trim_start_matches("MPI_")));
    let handles = handles.filter_map(|it| Some((it.section, it.name, value(it)?)));
    handles.flat_map(|(kind, name, value)| {
        let synonyms = SYNONYMS.iter().filter(move |pair| pair.1 == name).map(|pair| pair.0);
        [name].into_iter().chain(synonyms).map(move |name| (kind, name, value))
    })
}

/// The type and name of each predefined callback.
fn callbacks(constants: &[Constant]) -> impl Iterator<Item = (&'static str, &'static str)> {
    let callbacks = constants.iter().filter(|constant| constant.section.contains("_function"));
    callbacks.map(|constant| (constant.section.trim_end_matches('*'), constant.name))
}

fn value(constant: &Constant) -> Option<i64> {
    let text = constant.standard?;
    let value = text.strip_prefix("0x").map_or(text.parse(), |hex| i64::from_str_radix(hex, 16));
    Some(value.unwrap_or_else(|_| panic!("{} is not a number", constant.name)))
}

fn parameter(name: &str, value: i64) -> String {
    line(&format!("INTEGER, PARAMETER :: {name} = {value}"))
}

fn statuses(kind: &str, one: &str, several: &str) -> String {
    common_block("STATUSES", kind, &[("STATUS_IGNORE", one), ("STATUSES_IGNORE", several)])
}

/// Variables that the library knows by their addresses. `src/fortran/sentinels.rs` defines the same
/// blocks, and the linker warns unless each has 64 bytes here too.
fn common_block(block: &str, kind: &str, members: &[(&str, &str)]) -> String {
    each(members, |(name, shape)| {
        line(&format!("{kind} MPI_{name}{shape}"))
            + &line(&format!("COMMON /RANKWIRE_{block}/ MPI_{name}"))
    })
}

fn line(statement: &str) -> String {
    let line = format!("      {statement}");
    assert!(line.len() <= FIXED_FORM_COLUMNS, "too long for fixed form: {statement}");
    line + "\n"
}
