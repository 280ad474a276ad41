//! Writes the exported functions: shims that give each C argument its type from `args`, and pass
//! them to the one implementation that serves both ABIs and both widths of counts.

use crate::each;
use crate::functions::{Function, Parameter};

pub fn rust(functions: &[Function]) -> String {
    let (mpich, common): (Vec<_>, Vec<_>) =
        functions.iter().partition(|function| function.is("mpich"));
    let names = each(&common, |function| function.symbol() + " ");
    let common = each(common, |function| {
        let profiling = format!("P{}", function.symbol());
        // Forwarding is an indirect jump, which would show in a fast path's time.
        let plain =
            if function.is("fast_path") { body(function) } else { forward(function, &profiling) };
        export(function, &profiling, &body(function))
            + &export(function, &function.symbol(), &plain)
    });
    // An `rlib`'s exports reach every library that links it, so these are left to `libmpi.so.12`.
    let unexported = each(&mpich, |function| {
        let (symbol, signature) = (function.symbol(), signature(function));
        format!("pub unsafe fn {symbol}{signature} {{ {} }}\n", body(function))
    });
    let mpich = each(&mpich, |function| {
        let symbol = function.symbol();
        let body = forward(function, &format!("$crate::exports::{symbol}"));
        let profiling = function.is_public().then(|| format!("P{symbol}"));
        each([symbol].into_iter().chain(profiling), |symbol| export(function, &symbol, &body))
    });
    format!(
        "{common}{unexported}
        /// The functions that both ABIs have, without their profiling names, separated by spaces.
        pub(crate) const NAMES: &str = {names:?};
        /// Exports the functions that only MPICH's ABI has.
        #[macro_export]
        macro_rules! export_mpich_functions {{
            () => {{
                #[allow(clippy::undocumented_unsafe_blocks)]
                mod functions {{ use $crate::exports::types::*; {mpich} }}
            }};
        }}"
    )
}

/// The ABI lets a C++ error handler throw through the call.
pub const EXPORT: &str = "#[unsafe(no_mangle)] pub unsafe extern \"C-unwind\" fn";

fn export(function: &Function, symbol: &str, body: &str) -> String {
    format!("{EXPORT} {symbol}{} {{ {body} }}\n", signature(function))
}

fn forward(function: &Function, to: &str) -> String {
    let arguments = each(&function.parameters, |parameter| format!("{}, ", parameter.name));
    format!("unsafe {{ {to}({arguments}) }}")
}

pub fn signature(function: &Function) -> String {
    let parameters = each(&function.parameters, |parameter| {
        format!("{}: {}, ", parameter.name, rust_type(&parameter.base, parameter.indirection()))
    });
    format!("({parameters}) -> {}", rust_type(function.result.unwrap_or("int"), 0))
}

/// The C types of handle, separated by spaces.
pub const HANDLES: &str = "Comm Datatype Errhandler File Group Info Message Op Request Session Win";

pub fn is_handle(base: &str) -> bool {
    HANDLES.split(' ').any(|handle| handle == base)
}

/// The Rust type that a handle of this C type stands for.
pub fn object_type(base: &str) -> Option<&str> {
    match base {
        "Comm" => Some("Communicator"),
        "Win" => Some("Window"),
        _ => is_handle(base).then_some(base),
    }
}

pub fn rust_type(base: &str, indirection: usize) -> String {
    match (object_type(base), base, indirection) {
        (Some(object), _, 0) => return format!("Handle<{object}>"),
        (Some(object), _, 1) => return format!("HandlePtr<{object}>"),
        (_, "int" | "Fint" | "T_cb_safety", 0) => "i32",
        (_, "int" | "Fint", 1) => "Ptr<i32>",
        (_, "Aint" | "Count" | "Offset", 0) => "i64",
        (_, "Aint" | "Count" | "Offset", 1) => "Ptr<i64>",
        (_, "double", 0) => "f64",
        (_, "char", 1) => "Text",
        (_, "Status" | "F08_status", 1) => "StatusPtr",
        _ => "VoidPtr",
    }
    .to_owned()
}

fn body(function: &Function) -> String {
    let Some(expression) = &function.expression else {
        let refusal =
            format!("entry::unsupported({:?}, {})", name(function), handler_source(function));
        return refusal + if function.result.is_some() { "; 0" } else { "" };
    };
    if function.result.is_some() {
        return expression.clone();
    }
    let widened = function.parameters.iter().filter_map(widening).collect::<String>();
    let ordinary = entered(function, expression);
    if !function.is("fast_path") {
        return format!("{widened} {ordinary}");
    }
    let fast_form = function.name.trim_end_matches("_c").to_lowercase();
    let arguments = grouped(&function.parameters);
    // Without the hint, the compiler takes the end of so many checks for rare, and stops inlining there.
    let declined = format!("rankwire_sys::processor::cold_path(); {ordinary}");
    format!(
        "{widened} if fast_path::{fast_form}({arguments}).is_some() {{ 0 }} else {{ {declined} }}"
    )
}

/// The parameters as arguments, with each buffer's three as `Items`, and the four of a window's target as `TargetArgs`.
fn grouped(parameters: &[Parameter]) -> String {
    let types: Vec<&str> = parameters.iter().map(|parameter| parameter.written.as_str()).collect();
    let (group, len) = match types[..] {
        [] => return String::new(),
        ["void", "count_t", "Datatype", ..] => ("Items", 3),
        ["int", "Aint", "count_t", "Datatype", ..] => ("TargetArgs", 4),
        _ => return format!("{}, {}", parameters[0].name, grouped(&parameters[1..])),
    };
    let fields = each(&parameters[..len], |parameter| format!("{}, ", parameter.name));
    format!("{group}({fields}), {}", grouped(&parameters[len..]))
}

/// What diagnoses call the function. A program knows MPICH's internal ones by the standard's names.
pub fn name(function: &Function) -> String {
    function.symbol().replace("MPII_", "MPI_")
}

/// Code that evaluates `expression` as a call of the function, and gives the code to return.
pub fn entered(function: &Function, expression: &str) -> String {
    let enter = if function.is("anytime") { "anytime" } else { "running" };
    let (name, handler_source) = (name(function), handler_source(function));
    format!(
        "entry::{enter}({name:?}, {handler_source}, &mut move || {{
            let call = Call::named({name:?}); {expression} }})"
    )
}

/// Counts become `i64`, and arrays of them `Counts`, whichever width the caller uses.
fn widening(parameter: &Parameter) -> Option<String> {
    let name = &parameter.name;
    let wide = matches!(parameter.base.as_str(), "Aint" | "Count" | "Offset");
    match parameter.indirection() {
        0 if parameter.width_varies() && !wide => Some(format!("let {name} = i64::from({name});")),
        1 if parameter.width_varies() || wide => {
            Some(format!("let {name} = Counts::from({name});"))
        }
        _ => None,
    }
}

/// Code for the `HandlerSource` whose error handler is called when the function fails.
pub fn handler_source(function: &Function) -> String {
    let handle = |base: &str| {
        let by_value =
            |parameter: &&Parameter| parameter.base == base && parameter.indirection() == 0;
        let name = &function.parameters.iter().find(by_value)?.name;
        Some(format!("HandlerSource::{base}({name})"))
    };
    if function.name.starts_with("T_") {
        "HandlerSource::Caller".to_owned()
    } else if function.name.starts_with("File_") || function.name.starts_with("Register_datarep") {
        handle("File").unwrap_or_else(|| "HandlerSource::NoFile".to_owned())
    } else {
        let given = || handle("Errhandler").filter(|_| !function.name.ends_with("set_errhandler"));
        let source =
            handle("Comm").or_else(|| handle("Win")).or_else(|| handle("Session")).or_else(given);
        source.unwrap_or_else(|| "HandlerSource::Default".to_owned())
    }
}
