//! The options that say how a running job is treated: its input, its signals and its failures.

use std::ffi::{OsStr, OsString};

use rankwire_daemon::protocol::InputReaders;
use signal_hook::low_level::signal_name;

use super::command_line::CommandLine;
use super::options::{DEBUGGER, NO_RESTARTS};
use super::parse::apply_form;
use super::values::{assignment, keyword, refusal, text};
use crate::failure::{Result, failure};

const FORWARDED_SIGNALS: [&str; 8] = ["INT", "TERM", "HUP", "QUIT", "TSTP", "CONT", "USR1", "USR2"];

#[derive(Clone, Copy, PartialEq)]
enum RuntimeDirective {
    /// Where it is true, it means this option.
    IfTrue(&'static str),
    IfFalse(&'static str),
    Timeout,
    /// With what to do instead, unless it is false.
    Refused(&'static str),
    Ignored,
}

const DIRECTIVES: [(&str, RuntimeDirective); 22] = [
    ("error-nonzero-status", RuntimeDirective::IfFalse("--keep-going")),
    ("abort-nonzero-status", RuntimeDirective::IfFalse("--keep-going")),
    ("recoverable", RuntimeDirective::IfTrue("--keep-going")),
    ("donotlaunch", RuntimeDirective::IfTrue("--dry-run")),
    ("timeout", RuntimeDirective::Timeout),
    ("autorestart", RuntimeDirective::Refused(NO_RESTARTS)),
    ("continuous", RuntimeDirective::Refused(NO_RESTARTS)),
    ("max-restarts", RuntimeDirective::Refused(NO_RESTARTS)),
    ("exec-agent", RuntimeDirective::IfTrue("--exec-agent")),
    ("output-proctable", RuntimeDirective::IfTrue("--output-proctable")),
    ("get-stack-traces", RuntimeDirective::Refused(DEBUGGER)),
    ("stop-on-exec", RuntimeDirective::Refused(DEBUGGER)),
    ("stop-in-init", RuntimeDirective::Refused(DEBUGGER)),
    ("stop-in-app", RuntimeDirective::Refused(DEBUGGER)),
    ("show-progress", RuntimeDirective::Ignored),
    ("notifyerrors", RuntimeDirective::Ignored),
    ("default-exec-agent", RuntimeDirective::Ignored),
    ("spawn-timeout", RuntimeDirective::Ignored),
    ("report-state-on-timeout", RuntimeDirective::Ignored),
    ("report-child-jobs-separately", RuntimeDirective::Ignored),
    ("aggregate-help-messages", RuntimeDirective::Ignored),
    ("fwd-environment", RuntimeDirective::Ignored),
];

/// Open MPI's `--runtime-options`.
pub fn directives(request: &mut CommandLine, values: &[OsString]) -> Result<()> {
    for directive in text(&values[0])?.split(',') {
        let (name, value) = assignment(directive);
        let is_false = keyword(value, &[("false", ()), ("no", ()), ("0", ())]).is_ok();
        match (keyword(name, &DIRECTIVES)?, is_false) {
            (RuntimeDirective::IfTrue(option), false)
            | (RuntimeDirective::IfFalse(option), true) => {
                apply_form(request, option, "".as_ref())?
            }
            (RuntimeDirective::Timeout, false) => {
                apply_form(request, "--timeout {}", seconds(value)?.to_string().as_ref())?
            }
            (RuntimeDirective::Refused(instead), false) => return Err(refusal(instead)),
            _ => {}
        }
    }
    Ok(())
}

/// Reads `[[[DAYS:]HOURS:]MINUTES:]SECONDS`.
fn seconds(text: &str) -> Result<u64> {
    let mut units = [1, 60, 3_600, 86_400].into_iter();
    let parts =
        text.rsplit(':').map(|part| Some(u64::from(part.parse::<u32>().ok()?) * units.next()?));
    parts
        .sum::<Option<u64>>()
        .ok_or_else(|| failure!("write the time as SECONDS or HOURS:MINUTES:SECONDS"))
}

pub fn stdin(request: &mut CommandLine, values: &[OsString]) -> Result<()> {
    request.extras.readers = match text(&values[0])?.to_ascii_lowercase().as_str() {
        "all" => InputReaders::All,
        "none" => InputReaders::None,
        rank => {
            InputReaders::One(rank.parse().map_err(|_| failure!("give one rank, `all` or `none`"))?)
        }
    };
    Ok(())
}

/// Accepts the signals that are forwarded in any case, by name or by number.
pub fn forward_signals(_: &mut CommandLine, values: &[OsString]) -> Result<()> {
    let instead =
        format!("these are always forwarded, and no others: {}", FORWARDED_SIGNALS.join(", "));
    text(&values[0])?.split(',').try_for_each(|signal| {
        let name = signal.parse().ok().and_then(signal_name).unwrap_or(signal).to_ascii_uppercase();
        only(name.trim_start_matches("SIG").as_ref(), &FORWARDED_SIGNALS, &instead)
    })
}

/// Accepts those values of an option that ask for what Rankwire does anyway.
pub fn only(value: &OsStr, accepted: &[&str], instead: &str) -> Result<()> {
    if accepted.iter().any(|accepted| value.eq_ignore_ascii_case(accepted)) {
        Ok(())
    } else {
        Err(refusal(instead))
    }
}
