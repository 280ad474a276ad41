//! Splits a command line into options and programs.

use std::collections::VecDeque;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

use clap::CommandFactory;

use super::command_line::CommandLine;
use super::options::{self, Effect, Known};
use super::values::{quoted, refusal, text};
use super::{config_file, runtime};
use crate::failure::{ErrorContext, Result, bail, failure};
use crate::run;

type Words = VecDeque<OsString>;

/// Reads the words after the command's name, and the file of programs that they may name.
pub fn command_line(words: Vec<OsString>) -> Result<CommandLine> {
    let (mut request, mut words) = (CommandLine::default(), Words::from(words));
    let mut has_more = section(&mut request, &mut words)?;
    request.share_section();
    if let Some(path) = request.config_file.clone().filter(|_| request.question.is_none()) {
        if has_more || request.section.has_program() {
            let path = path.display();
            bail!("the programs are in {path}, so the command line cannot name one too");
        }
        config_file::read(&mut request, &path)?;
        return Ok(request);
    }
    request.end_section();
    while has_more {
        has_more = section(&mut request, &mut words)?;
        if !request.section.has_program() && request.question.is_none() {
            return Err(failure!("no program follows the `:`").hint(run::COLON_HINT));
        }
        request.end_section();
    }
    Ok(request)
}

/// Reads options, and then a program with its arguments. Says whether a `:` ended them.
pub fn section(request: &mut CommandLine, words: &mut Words) -> Result<bool> {
    while let Some(word) = words.pop_front_if(|word| word.len() > 1 && word.as_bytes()[0] == b'-') {
        if word == "--" {
            request.section.words.extend(words.drain(..));
        } else {
            option(request, &word, words)?;
        }
        if request.question.is_some() {
            return Ok(false);
        }
    }
    let end = words.iter().position(|word| word == ":").unwrap_or(words.len());
    request.section.words.extend(words.drain(..end));
    Ok(words.pop_front().is_some())
}

/// Applies the option `word`, which takes its values from `rest`.
pub fn option(request: &mut CommandLine, word: &OsStr, rest: &mut Words) -> Result<()> {
    let (name, attached) = name_and_value(word, rest.front());
    let mut as_typed = word.to_string_lossy().into_owned();
    let Some(found) = find(&name) else {
        let word = quoted(&as_typed);
        bail!("unknown option {word}; `mpiexec --help` lists the options");
    };
    let mut values = Vec::from_iter(attached);
    let first = values.first().or(rest.front());
    let is_env = name == "env" || name == "genv";
    let is_assignment = is_env && first.is_some_and(|first| first.as_bytes().contains(&b'='));
    let wanted = match &found {
        // What to do instead matters more than a missing value.
        Found::Foreign(Known { effect: Effect::Refused(instead), .. }) => {
            return Err(refusal(instead)).context(quoted(&as_typed));
        }
        Found::Foreign(_) if is_assignment => vec!["NAME=VALUE"],
        Found::Foreign(known) => known.values(),
        Found::Own(own) => Vec::from_iter(own.takes_value.then_some("a value")),
    };
    while let Some(value) = rest.pop_front_if(|_| values.len() < wanted.len()) {
        as_typed += &format!(" {}", value.display());
        values.push(value);
    }
    if values.len() != wanted.len() {
        let wanted = if wanted.is_empty() { "no value".into() } else { wanted.join(" ") };
        bail!("{} takes {wanted}", quoted(&format!("-{name}")));
    }
    apply(request, found, &values).context(quoted(&as_typed))
}

/// The option that `word` names, and the value within it, as in `--np=4` or `-n4`.
fn name_and_value(word: &OsStr, next: Option<&OsString>) -> (String, Option<OsString>) {
    let after_dash = word.as_bytes().get(1..).unwrap_or_default();
    let mut parts =
        after_dash.strip_prefix(b"-").unwrap_or(after_dash).splitn(2, |&byte| byte == b'=');
    let name = String::from_utf8_lossy(parts.next().unwrap_or_default());
    let starts_with_digit = |text: &[u8]| text.first().is_some_and(u8::is_ascii_digit);
    let names_readers =
        |next: &OsString| next == "all" || next == "none" || starts_with_digit(next.as_bytes());
    let (name, value) = match after_dash {
        // Intel MPI's `-s` names the readers of standard input. Open MPI's takes no value.
        b"s" if next.is_some_and(names_readers) => ("stdin".into(), None),
        b"s" => ("preload-binary".into(), None),
        _ if find(&name).is_some() => (name.into(), parts.next()),
        [letter @ (b'x' | b'f' | b'H'), value @ ..] => (char::from(*letter).into(), Some(value)),
        // A misspelt `-nolocal` is no number of ranks.
        [b'n', value @ ..] if starts_with_digit(value) => ("n".into(), Some(value)),
        _ => (name.into(), None),
    };
    (name, value.map(|value| OsStr::from_bytes(value).into()))
}

enum Found {
    Foreign(&'static Known),
    Own(RunOption),
}

/// An option of `run`, which clap reads later.
struct RunOption {
    long: String,
    takes_value: bool,
    is_per_program: bool,
}

fn find(name: &str) -> Option<Found> {
    let own = |command: clap::Command, is_per_program| {
        let option = run::long_option(&command, name)?;
        let (long, takes_value) = (option.get_long()?.into(), option.get_action().takes_values());
        Some(Found::Own(RunOption { long, takes_value, is_per_program }))
    };
    (options::find(name).map(Found::Foreign))
        .or_else(|| own(run::ProgramArgs::command(), true))
        .or_else(|| own(run::Args::command(), false))
}

fn apply(request: &mut CommandLine, found: Found, values: &[OsString]) -> Result<()> {
    let first = values.first().map_or(OsStr::new(""), |value| value);
    match found {
        Found::Foreign(known) => match known.effect {
            Effect::Apply(apply) => apply(request, values),
            Effect::ApplyText(apply) => apply(request, text(first)?),
            Effect::Means(form) => apply_form(request, form, first),
            Effect::Only(accepted, instead) => runtime::only(first, accepted, instead),
            Effect::Ignored => Ok(()),
            Effect::Refused(instead) => Err(refusal(instead)),
        },
        Found::Own(RunOption { long, is_per_program, .. }) => {
            let CommandLine { section, run_words, .. } = request;
            let words = if is_per_program { &mut section.run_words } else { run_words };
            let mut word = OsString::from(format!("--{long}"));
            values.iter().for_each(|value| word.extend([OsStr::new("="), value]));
            words.push(word);
            Ok(())
        }
    }
}

/// Applies the one option in `form`, with `value` in place of `{}`.
pub fn apply_form(request: &mut CommandLine, form: &str, value: impl AsRef<OsStr>) -> Result<()> {
    let (name, values) = form.split_once(' ').unwrap_or((form, ""));
    let fill =
        |word: &str| word.split("{}").map(OsStr::new).collect::<Vec<_>>().join(value.as_ref());
    let values: Vec<OsString> = values.split_whitespace().map(fill).collect();
    let found =
        find(name.trim_start_matches('-')).ok_or_else(|| failure!("there is no option {name}"))?;
    apply(request, found, &values)
}
