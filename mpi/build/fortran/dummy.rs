//! What each C parameter is in Fortran, and how the library turns the one into the other.

use super::ApiStyle;
use crate::exports::{is_handle, object_type, rust_type};
use crate::functions::{Function, Parameter};

/// A dummy argument, as Fortran calls a procedure's parameter.
pub struct Dummy<'a> {
    pub parameter: &'a Parameter,
    pub declaration: Declaration,
    /// The dimensions in brackets, or nothing for a scalar.
    pub shape: &'static str,
    /// The Rust type of what the compiler passes.
    pub passed_as: String,
    pub conversion: Conversion,
}

#[derive(PartialEq)]
pub enum Declaration {
    /// A type, or `external`, with its attributes.
    Typed(String),
    /// A variable of any type, kind and rank.
    Choice,
}

/// Rust that gives the C argument. Conversions are done in the order of these variants, since an
/// array's length may depend on a count, a communicator or a buffer.
pub enum Conversion {
    Value(String),
    /// A descriptor's address, which may also replace the count and the datatype that follow it.
    Section,
    /// A value with the method `for_c`, which lives until the call ends and then stores its results.
    Temporary(String),
    Unchanged,
}

impl Dummy<'_> {
    /// Whether the compiler adds the length of a string after all the other arguments.
    pub fn has_hidden_length(&self) -> bool {
        self.parameter.base == "char"
    }
}

pub fn all(function: &Function, style: ApiStyle) -> Vec<Dummy<'_>> {
    let parameters = function.parameters.iter();
    let parameters = parameters.filter(|parameter| !is_command_line(function, parameter));
    parameters.map(|parameter| dummy(function, parameter, style)).collect()
}

/// Fortran has no `argc`, nor the `argv` that goes with it.
pub fn is_command_line(function: &Function, parameter: &Parameter) -> bool {
    ["argc", "argv"].contains(&parameter.name.as_str())
        && function.parameters.iter().any(|other| other.name == "argc")
}

fn declaration(parameter: &Parameter, style: ApiStyle) -> Declaration {
    let is_f08 = style != ApiStyle::Integers;
    let kind = match (parameter.written.as_str(), parameter.base.as_str()) {
        ("void", _) => return Declaration::Choice,
        // In the module `mpi` it may be an address, a C_PTR or, where it is unused, anything.
        ("pointer_t", _) if !is_f08 => return Declaration::Choice,
        (_, callback) if callback.contains("_function") => {
            let interface = format!("procedure(MPI_{callback})");
            return Declaration::Typed(if is_f08 { interface } else { "external".to_owned() });
        }
        ("pointer_t", _) => "type(c_ptr)".to_owned(),
        ("logical_t", _) => "logical(4)".to_owned(),
        ("old_aint_t" | "old_value_t", _) | (_, "int" | "Fint") => "integer(4)".to_owned(),
        ("value_t", _) | (_, "Aint" | "Count" | "Offset") => "integer(8)".to_owned(),
        (_, "char") => "character(*)".to_owned(),
        (_, "F08_status") => "type(MPI_Status)".to_owned(),
        (_, base) if is_f08 && (base == "Status" || is_handle(base)) => format!("type(MPI_{base})"),
        (_, base) if base == "Status" || is_handle(base) => "integer(4)".to_owned(),
        (other, _) => panic!("Fortran has no type for {other} {}", parameter.declarator),
    };
    let is_string_list = parameter.base == "char" && parameter.is_array();
    let is_input = parameter.constant || parameter.indirection() == 0 || is_string_list;
    Declaration::Typed(kind + if is_input { ", intent(in)" } else { "" })
}

fn dummy<'a>(function: &Function, parameter: &'a Parameter, style: ApiStyle) -> Dummy<'a> {
    use Conversion::{Section, Temporary, Unchanged, Value};
    let Parameter { name, written, base, .. } = parameter;
    let (by_value, is_array) = (parameter.indirection() == 0, parameter.is_array());
    let length = match &parameter.length {
        Some(length) if function.parameters.iter().any(|it| it.name == *length) => length.clone(),
        Some(length) if length == "sent_blocks" => "lengths::sent_blocks(comm, sendbuf)".to_owned(),
        Some(length) => format!("lengths::{length}(comm)"),
        None if is_array => format!("compile_error!(\"{name} needs a length in the table\")"),
        None => "1".to_owned(),
    };
    let (integer, address) = ("Ptr<i32>", "VoidPtr");
    let number = rust_type(base, 1);
    let object = object_type(base).unwrap_or_default();
    let string = format!("{name}, {name}_len");

    let (passed_as, conversion) = match written.as_str() {
        "void" if style == ApiStyle::Descriptors => ("Descriptor", Section),
        "void" => (address, Value(format!("sentinels::buffer({name})"))),
        "pointer_t" if name == "buffer_addr" => {
            let is_stored = style != ApiStyle::Integers;
            (address, Temporary(format!("DetachedBuffer::new({name}, {is_stored})")))
        }
        "value_t" | "old_value_t" if function.fortran_expression.is_some() => {
            (if written == "value_t" { "Ptr<i64>" } else { integer }, Unchanged)
        }
        "value_t" | "old_value_t" => {
            assert!(function.expression.is_none(), "{} needs a Fortran form", function.name);
            (address, Unchanged)
        }
        "old_aint_t" if by_value => (integer, Value(format!("i64::from(numbers::read({name}))"))),
        "old_aint_t" => (integer, Temporary(format!("Widened::new({name}, {length})"))),
        "index_t" if is_array => (integer, Temporary(format!("Indices::new({name}, {length})"))),
        "index_t" => (integer, Temporary(format!("Renumbered::index({name})"))),
        "length_t" => (integer, Temporary(format!("Renumbered::string_length({name})"))),
        "weight_t" => (integer, Value(format!("sentinels::weights({name})"))),
        "int" if name == "array_of_errcodes" => {
            (integer, Value(format!("sentinels::error_codes({name})")))
        }
        "Status" | "F08_status" => (integer, Value(format!("sentinels::status({name})"))),
        "Fint" => (integer, Value(format!("sentinels::integer_status({name})"))),
        "verbatim_t" => (address, Temporary(format!("InString::verbatim({string})"))),
        "char" => {
            let converter = match (parameter.indirection(), &parameter.length) {
                (1, _) if parameter.constant => format!("InString::trimmed({string})"),
                (1, _) => format!("OutString::new({string})"),
                (2, None) => format!("Strings::arguments({string})"),
                (2, Some(_)) => format!("Strings::counted({string}, {length})"),
                _ => format!("ArgumentLists::new({string}, {length})"),
            };
            (address, Temporary(converter))
        }
        handle if is_handle(handle) && by_value => {
            (integer, Value(format!("numbers::handle::<{object}>({name})")))
        }
        handle if is_handle(handle) && !is_array => {
            // What a call acts on comes first, and may be predefined, as in `MPI_Wait(MPI_REQUEST_NULL)`.
            let may_be_constant =
                function.parameters[0].name == *name && !starts_with_result(function);
            (integer, Temporary(format!("OneHandle::<{object}>::new({name}, {may_be_constant})")))
        }
        handle if is_handle(handle) => {
            (integer, Temporary(format!("Handles::<{object}>::new({name}, {length})")))
        }
        _ if by_value => (number.as_str(), Value(format!("numbers::read({name})"))),
        _ => (number.as_str(), Unchanged),
    };
    let (declaration, shape) = (declaration(parameter, style), shape(parameter, style));
    Dummy { parameter, declaration, shape, passed_as: passed_as.to_owned(), conversion }
}

/// Whether the function's first parameter is a result.
fn starts_with_result(function: &Function) -> bool {
    function.name.split('_').any(|word| ["create", "get", "Get", "iflush"].contains(&word))
}

fn shape(parameter: &Parameter, style: ApiStyle) -> &'static str {
    let is_array = parameter.is_array();
    match parameter.written.as_str() {
        "Status" if style == ApiStyle::Integers && is_array => "(MPI_STATUS_SIZE, *)",
        "Status" if style == ApiStyle::Integers => "(MPI_STATUS_SIZE)",
        "Fint" => "(MPI_STATUS_SIZE)",
        "char" if parameter.indirection() == 3 => "(count, *)",
        _ if parameter.declarator.ends_with("[][3]") => "(3, *)",
        "weight_t" => "(*)",
        _ if is_array => "(*)",
        _ => "",
    }
}
