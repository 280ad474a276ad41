//! Writes the procedures that Fortran calls: each converts its arguments, and calls the C function.

use super::dummy::{self, Conversion, Dummy};
use super::{ApiStyle, Procedure};
use crate::each;
use crate::exports::{self, EXPORT, rust_type};
use crate::functions::Function;

pub fn rust(functions: &[Function]) -> String {
    let (mut shims, mut exports) = (String::new(), String::new());
    for function in functions {
        // Most functions convert alike in all styles, which then share one shim.
        let mut bodies: Vec<String> = Vec::new();
        for style in [ApiStyle::Integers, ApiStyle::F08, ApiStyle::Descriptors] {
            let Some(procedure) = Procedure::of(function, style) else { continue };
            let body = shim(&procedure);
            let index = bodies.iter().position(|known| *known == body).unwrap_or(bodies.len());
            let name = format!("{}_{index}", function.name);
            if index == bodies.len() {
                shims += &format!("pub unsafe fn {name}{body}\n");
                bodies.push(body);
            }
            exports += &each(["", "P"], |profiling| export(&procedure, profiling, &name));
        }
    }
    format!(
        "{shims}
        /// Exports the Fortran procedures. MPICH's ABI must not have them: they would take the place
        /// of those in MPICH's own Fortran library.
        #[macro_export]
        macro_rules! export_fortran_procedures {{
            () => {{
                #[allow(clippy::undocumented_unsafe_blocks)]
                mod procedures {{ use $crate::fortran::shims::*; {exports} }}
            }};
        }}"
    )
}

/// Whether the shim calls an exported C function, in front of which a profiler may stand.
fn calls_export(function: &Function) -> bool {
    function.fortran_expression.is_none()
}

/// The names and types of the arguments, in the order in which compilers pass them.
fn arguments(procedure: &Procedure<'_>) -> Vec<(String, String)> {
    let dummies = procedure.dummies.iter();
    let visible = dummies.clone().map(|it| (it.parameter.name.clone(), it.passed_as.clone()));
    let ierror = procedure.has_ierror().then(|| ("ierror".to_owned(), "Ptr<i32>".to_owned()));
    let hidden = dummies.filter(|dummy| dummy.has_hidden_length());
    let hidden = hidden.map(|it| (format!("{}_len", it.parameter.name), "HiddenLength".to_owned()));
    visible.chain(ierror).chain(hidden).collect()
}

fn signature(procedure: &Procedure<'_>, first: &str) -> String {
    let list = each(arguments(procedure), |(name, kind)| format!("{name}: {kind}, "));
    let result = procedure.function.result.map(|result| format!(" -> {}", rust_type(result, 0)));
    format!("({first}{list}){}", result.unwrap_or_default())
}

fn export(procedure: &Procedure<'_>, profiling: &str, shim: &str) -> String {
    let mut arguments = each(arguments(procedure), |(name, _)| name + ", ");
    if calls_export(procedure.function) {
        // `black_box` stops the call from being inlined, which would bypass a profiler.
        let function = format!("$crate::exports::{profiling}{}", procedure.function.symbol());
        arguments.insert_str(0, &format!("std::hint::black_box({function} as _), "));
    }
    let (symbol, signature) =
        (profiling.to_lowercase() + &procedure.linker_name(), signature(procedure, ""));
    format!("{EXPORT} {symbol}{signature} {{ unsafe {{ {shim}({arguments}) }} }}\n")
}

/// The signature and the body.
fn shim(procedure: &Procedure<'_>) -> String {
    let function = procedure.function;
    let callee = format!("callee: unsafe extern \"C-unwind\" fn{}, ", exports::signature(function));
    let signature = signature(procedure, if calls_export(function) { &callee } else { "" });

    let arguments = each(&function.parameters, |parameter| {
        match (dummy::is_command_line(function, parameter), parameter.indirection()) {
            (false, _) => format!("{}, ", parameter.name),
            (true, 0) => "0, ".to_owned(),
            (true, 1) => "Ptr::NULL, ".to_owned(),
            (true, _) => "VoidPtr::NULL, ".to_owned(),
        }
    });
    let call = match &function.fortran_expression {
        Some(expression) => exports::entered(function, expression),
        None => format!("unsafe {{ callee({arguments}) }}"),
    };
    let ending = match function.result {
        Some(_) => call,
        None if procedure.has_ierror() => format!("let code = {call}; report(ierror, code);"),
        None => call + ";",
    };
    format!("{signature} {{ {} {ending} }}", conversions(procedure))
}

fn conversions(procedure: &Procedure<'_>) -> String {
    let mut steps: Vec<(u8, String)> = Vec::new();
    for (index, dummy) in procedure.dummies.iter().enumerate() {
        let name = &dummy.parameter.name;
        steps.push(match &dummy.conversion {
            Conversion::Value(value) => (0, format!("let {name} = {value};")),
            Conversion::Section => (1, section(procedure.function, &procedure.dummies[index..])),
            Conversion::Temporary(value) => {
                (2, format!("let mut {name} = {value}; let {name} = {name}.for_c();"))
            }
            Conversion::Unchanged => continue,
        });
    }
    steps.sort_by_key(|step| step.0);
    each(steps, |step| step.1)
}

/// Converts the buffer that is the first of `dummies`.
fn section(function: &Function, dummies: &[Dummy<'_>]) -> String {
    let name = &dummies[0].parameter.name;
    if function.name == "Get_address" {
        return format!("let {name} = {name}.first_element();");
    }
    // In a collective, a count is that of one block of the buffer, or serves two buffers.
    let is_one_block =
        !["sendbuf", "recvbuf"].contains(&name.as_str()) || function.name.starts_with("Isendrecv");
    let (results, conversion) = match dummies {
        [_, count, datatype, ..]
            if is_one_block
                && count.parameter.written == "count_t"
                && datatype.parameter.written == "Datatype" =>
        {
            let (count, datatype) = (&count.parameter.name, &datatype.parameter.name);
            let results = format!("({name}, {count}, {datatype}, _{name}_type)");
            (results, format!("{name}.message({count}, {datatype})"))
        }
        _ => (name.clone(), format!("{name}.contiguous()")),
    };
    let (call, handler_source) = (exports::name(function), exports::handler_source(function));
    format!(
        "let {results} = match {conversion} {{
            Ok(converted) => converted,
            Err(error) => return report(ierror, errhandler::raise({call:?}, {handler_source}, error)),
        }};"
    )
}
