//! Writes `mpi.h` for the standard ABI.

use crate::constants::{Constant, ERROR_CLASSES};
use crate::each;
use crate::functions::{Function, Parameter};

pub fn text(constants: &[Constant], functions: &[Function]) -> String {
    let functions: Vec<&Function> =
        functions.iter().filter(|function| !function.is("mpich")).collect();
    let prototypes = each(functions.chunk_by(|a, b| a.section == b.section), |section| {
        let note = if section[0].expression.is_none() { ": not supported" } else { "" };
        format!("\n/* {}{note} */\n", section[0].section)
            + &each(section, |function| prototype(function, ""))
    });
    let (enums, macros): (Vec<_>, Vec<_>) = constants
        .chunk_by(|a, b| a.section == b.section)
        .partition(|section| section[0].section.starts_with("enum "));
    include_str!("mpi.h.in")
        .replace("@ENUMS@\n", &each(enums, enumeration))
        .replace("@CONSTANTS@\n", &each(macros, |section| "\n".to_owned() + &each(section, define)))
        .replace("@FUNCTIONS@\n", &prototypes)
        .replace("@PROFILING@\n", &each(&functions, |function| prototype(function, "P")))
}

fn define(constant: &Constant) -> String {
    let Constant { section, name, standard: Some(value), .. } = constant else {
        return String::new();
    };
    match *section {
        "int" | ERROR_CLASSES if value.starts_with('-') => format!("#define {name} ({value})\n"),
        "int" | ERROR_CLASSES => format!("#define {name} {value}\n"),
        _ => format!("#define {name} (({section}){value})\n"),
    }
}

fn enumeration(members: &[Constant]) -> String {
    let name = members[0].section.trim_start_matches("enum ");
    let assign = |it: &Constant| format!("    {} = {}", it.name, it.standard.unwrap_or_default());
    let members: Vec<String> = members.iter().map(assign).collect();
    format!("typedef enum {name} {{\n{}\n}} {name};\n", members.join(",\n"))
}

fn prototype(function: &Function, prefix: &str) -> String {
    let declare = |parameter: &Parameter| {
        let qualifier = if parameter.constant { "const " } else { "" };
        format!("{qualifier}{} {}", c_type(&parameter.base), parameter.declarator)
    };
    let mut parameters: Vec<String> = function.parameters.iter().map(declare).collect();
    if function.variadic {
        parameters.push("...".to_owned());
    }
    let list = if parameters.is_empty() { "void".to_owned() } else { parameters.join(", ") };
    let note = if function.is("extra") { " /* beside the standard ABI */" } else { "" };
    let result = c_type(function.result.unwrap_or("int"));
    let name = format!("{prefix}{}", function.symbol());
    let prototype = format!("{result} {name}({list});{note}\n");
    // A program may already have a macro in place of a call that the standard ABI lacks.
    if function.is("extra") { format!("#ifndef {name}\n{prototype}#endif\n") } else { prototype }
}

fn c_type(base: &str) -> String {
    if base.starts_with(char::is_uppercase) { format!("MPI_{base}") } else { base.to_owned() }
}
