//! Writes the source of the modules `mpi` and `mpi_f08`, around the fixed parts in `modules.F90.in`.

use super::dummy::{Declaration, Dummy};
use super::{ApiStyle, Procedure, constants};
use crate::constants::Constant;
use crate::each;
use crate::exports::HANDLES;
use crate::functions::Function;

/// Free form allows 132 columns. The rest is left for what follows a list.
const LIST_COLUMNS: usize = 100;

pub fn source(constants: &[Constant], functions: &[Function]) -> String {
    let procedures = |style| functions.iter().filter_map(move |it| Procedure::of(it, style));
    let integer_style = each(procedures(ApiStyle::Integers), |procedure| {
        format!("interface\n{}end interface\n{}", interface_body(&procedure), profiling(&procedure))
    });
    let f08: Vec<Procedure<'_>> = procedures(ApiStyle::F08).collect();
    let f08 = each(f08.chunk_by(|a, b| generic_name(a) == generic_name(b)), generic_interface);

    let types = each(HANDLES.split(' '), |handle| {
        format!("type, bind(C) :: MPI_{handle}\n  integer(4) :: MPI_VAL\nend type\n")
    });
    let operators = [("==", "equal"), ("/=", "unequal")];
    let operator_interfaces = each(operators, |(operator, name)| {
        let names = list(HANDLES.split(' ').map(|handle| format!("{name}_{handle}")));
        format!("interface operator({operator})\n  module procedure {names}\nend interface\n")
            + &format!("private :: {names}\n")
    });
    let operator_functions = each(operators, |(operator, name)| {
        each(HANDLES.split(' '), |handle| {
            format!(
                "elemental logical function {name}_{handle}(a, b)\n  \
                 type(MPI_{handle}), intent(in) :: a, b\n  \
                 {name}_{handle} = a%MPI_VAL {operator} b%MPI_VAL\nend function\n"
            )
        })
    });

    include_str!("modules.F90.in")
        .replace("@SHARED_CONSTANTS@\n", &constants::shared(constants))
        .replace("@HANDLE_TYPES@\n", &(types + &operator_interfaces))
        .replace("@OPERATORS@\n", &operator_functions)
        .replace("@INTEGER_CONSTANTS@\n", &constants::of_integer_style(constants))
        .replace("@INTEGER_INTERFACES@\n", &integer_style)
        .replace("@F08_CONSTANTS@\n", &constants::of_f08(constants))
        .replace("@F08_INTERFACES@\n", &f08)
}

/// A large-count form shares the plain form's name, unless only a callback tells them apart.
fn generic_name(procedure: &Procedure<'_>) -> String {
    let (function, symbol) = (procedure.function, procedure.function.symbol());
    let has_callback = function.parameters.iter().any(|it| it.base.ends_with("_function_c"));
    symbol.strip_suffix("_c").filter(|_| !has_callback).unwrap_or(&symbol).to_owned()
}

fn generic_interface(forms: &[Procedure<'_>]) -> String {
    let name = generic_name(&forms[0]);
    let profiled = list(forms.iter().map(|form| format!("P{}", form.name())));
    format!(
        "interface {name}\n{}end interface\n{}interface P{name}\n  procedure {profiled}\nend interface\n",
        each(forms, interface_body),
        each(forms, profiling),
    )
}

/// The form that takes descriptors, which replaces `procedure` where the compiler can pass them.
fn with_descriptors<'a>(procedure: &Procedure<'a>) -> Option<Procedure<'a>> {
    Procedure::of(procedure.function, ApiStyle::Descriptors)
        .filter(|_| procedure.style == ApiStyle::F08)
}

fn profiling(procedure: &Procedure<'_>) -> String {
    let name = procedure.name();
    match with_descriptors(procedure).map(|it| it.linker_name()) {
        Some(label) => format!("procedure({name}) BIND_ATTRIBUTE('p{label}') :: &\n  P{name}\n"),
        None => format!("procedure({name}) :: P{name}\n"),
    }
}

fn interface_body(procedure: &Procedure<'_>) -> String {
    let names = procedure.dummies.iter().map(|dummy| dummy.parameter.name.clone());
    let names = list(names.chain(procedure.has_ierror().then(|| "ierror".to_owned())));
    let head = match procedure.function.result {
        Some(result) => format!("{} function", constants::result_type(result)),
        None => "subroutine".to_owned(),
    };
    let label = with_descriptors(procedure).map(|it| it.linker_name());
    let end =
        label.as_ref().map_or(")".to_owned(), |it| format!(" &\n      ) BIND_SUFFIX('{it}')"));
    let ierror = match procedure.style {
        _ if !procedure.has_ierror() => "",
        ApiStyle::Integers => "    integer(4) :: ierror\n",
        _ => "    integer(4), optional :: ierror\n",
    };
    format!(
        "  {head} {}({names}{end}\n    import\n{}{ierror}  end\n",
        procedure.name(),
        declarations(&procedure.dummies, label.is_some()),
    )
}

/// One statement for each type, in the order of first use, since a shape may name an earlier dummy.
fn declarations(dummies: &[Dummy<'_>], takes_descriptors: bool) -> String {
    let mut text = String::new();
    for (index, first) in dummies.iter().enumerate() {
        let is_alike = |other: &&Dummy<'_>| other.declaration == first.declaration;
        if dummies[..index].iter().any(|other| is_alike(&other)) {
            continue;
        }
        let alike: Vec<&Dummy<'_>> = dummies.iter().filter(is_alike).collect();
        text += &match &first.declaration {
            Declaration::Choice => choice_buffers(&alike, takes_descriptors),
            Declaration::Typed(kind) => {
                let names = alike.iter().map(|it| format!("{}{}", it.parameter.name, it.shape));
                format!("    {kind} :: {}\n", list(names))
            }
        };
    }
    text
}

/// `target` tells the optimiser that the library may keep a buffer's address for a later call.
fn choice_buffers(buffers: &[&Dummy<'_>], takes_descriptors: bool) -> String {
    let declare = |attributes: &str| {
        each(buffers, |buffer| {
            let intent = if buffer.parameter.constant { ", intent(in)" } else { "" };
            format!("    type(*), {attributes}, target{intent} :: {}\n", buffer.parameter.name)
        })
    };
    // Each family of compilers has its own way to turn off the checks of type, kind and rank.
    let names = list(buffers.iter().map(|buffer| buffer.parameter.name.clone()));
    let unchecked = format!(
        "{}!GCC$ ATTRIBUTES NO_ARG_CHECK :: {names}\n\
         !DEC$ ATTRIBUTES NO_ARG_CHECK :: {names}\n\
         !DIR$ IGNORE_TKR {names}\n",
        declare("dimension(*)")
    );
    if !takes_descriptors {
        return unchecked;
    }
    let described = declare("dimension(..), asynchronous");
    format!("#ifdef HAS_DESCRIPTORS\n{described}#else\n{unchecked}#endif\n")
}

/// The items with commas between them, over as many lines as they need.
fn list(items: impl IntoIterator<Item = String>) -> String {
    let mut lines = vec![String::new()];
    for item in items {
        // The first line follows a procedure's name or a type.
        let room = if lines.len() == 1 { LIST_COLUMNS - 30 } else { LIST_COLUMNS };
        match lines.last_mut().expect("there is always a line") {
            line if line.is_empty() => *line = item,
            line if line.len() + item.len() < room => *line += &format!(", {item}"),
            _ => lines.push(item),
        }
    }
    lines.join(", &\n      ")
}
