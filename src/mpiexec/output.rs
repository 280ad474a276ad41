//! The options that label the ranks' output, send it to files, or ask for a report.

use std::ffi::OsString;
use std::path::Path;

use super::command_line::CommandLine;
use super::values::{assignment, full_name, refusal};
use crate::failure::{Result, bail};
use crate::run::output::TemplatePart::{
    LocalTime, NodeIndex, NodeName, Pid, Rank, Stream, UnixTime,
};
use crate::run::output::{Routing, Template, literal};

/// Open MPI's labels, which can be combined.
#[derive(Default)]
pub struct Tags {
    time: bool,
    rank: bool,
    process: bool,
}

const DIRECTIVES: &str = "tag tag-fullname tag-detailed rank timestamp merge-stderr-to-stdout \
    directory filename copy nocopy raw nojobid xml";

impl Tags {
    pub fn apply(&self, routing: &mut Routing) {
        let mut parts = Vec::new();
        if self.time {
            parts.extend([literal("["), LocalTime, literal("]")]);
        }
        if self.rank {
            // Open MPI numbers the job that it launches 1.
            parts.extend([literal("[1,"), Rank, literal("]")]);
        }
        if self.process {
            parts.extend([literal("["), NodeName, literal(":"), Pid, literal("]")]);
        }
        if !parts.is_empty() {
            parts.extend([literal("<std"), Stream, literal(">: ")]);
            routing.label.0.splice(..0, parts);
        }
    }
}

/// Open MPI's `--output`.
pub fn directives(request: &mut CommandLine, value: &str) -> Result<()> {
    let mut copies = None;
    for directive in value.split([',', ':']) {
        let (name, path) = assignment(directive);
        match full_name(name, DIRECTIVES)? {
            "tag" | "tag-fullname" | "rank" => request.tags.rank = true,
            "tag-detailed" => (request.tags.rank, request.tags.process) = (true, true),
            "timestamp" => request.tags.time = true,
            "merge-stderr-to-stdout" => request.extras.routing.merges_streams = true,
            "directory" => files(request, path, true)?,
            "filename" => files(request, path, false)?,
            "copy" => copies = Some(true),
            "nocopy" => copies = Some(false),
            "xml" => return Err(refusal("--tag-output marks each line with its rank and stream")),
            // `raw` and `nojobid` have no effect: the start of a line is shown after a moment in any case.
            _ => {}
        }
    }
    let routing = &mut request.extras.routing;
    routing.copies_files = copies.unwrap_or(routing.copies_files);
    Ok(())
}

/// Open MPI's files for each rank, from `PATH[:nocopy]`: below a directory, or else with names that start with `PATH`.
pub fn files(request: &mut CommandLine, value: &str, is_directory: bool) -> Result<()> {
    let split =
        value.rsplit_once(':').filter(|(_, qualifier)| qualifier.eq_ignore_ascii_case("nocopy"));
    let path = split.map_or(value, |(path, _)| path);
    if path.is_empty() {
        bail!("it names no path");
    }
    // Open MPI 4 took the value of --output-filename for a directory.
    let parts = if is_directory || path.ends_with('/') || Path::new(path).is_dir() {
        [literal(Path::new(path).join("1/rank.")), Rank, literal("/std"), Stream]
    } else {
        [literal(format!("{path}.1.")), Rank, literal("."), Stream]
    };
    let (routing, pattern) = (&mut request.extras.routing, Some(Template(parts.into())));
    (routing.files, routing.copies_files) = ([pattern.clone(), pattern], split.is_none());
    Ok(())
}

pub fn prepend_pattern(request: &mut CommandLine, value: &str) -> Result<()> {
    request.extras.routing.label = hydra_pattern(value);
    Ok(())
}

/// Hydra's file for standard output (0) or standard error (1).
pub fn file_pattern(request: &mut CommandLine, stream: usize, value: &str) -> Result<()> {
    let mut pattern = hydra_pattern(value);
    // Ranks that are to share a file must all use the same time in its name.
    let now = literal(jiff::Timestamp::now().as_second().to_string());
    for part in pattern.0.iter_mut().filter(|part| **part == UnixTime) {
        *part = now.clone();
    }
    request.extras.routing.files[stream] = Some(pattern);
    Ok(())
}

fn hydra_pattern(mut text: &str) -> Template {
    let mut parts = Vec::new();
    while let Some((before, after)) = text.split_once('%') {
        let (part, letters) = match after.as_bytes().first() {
            Some(b'r') => (Rank, 1),
            // The process group, of which a job has one.
            Some(b'g') => (literal("0"), 1),
            Some(b'p') => (NodeIndex, 1),
            Some(b'h') => (NodeName, 1),
            Some(b't') => (UnixTime, 1),
            next => (literal("%"), usize::from(next == Some(&b'%'))),
        };
        parts.extend([literal(before), part]);
        text = &after[letters..];
    }
    parts.extend((!text.is_empty()).then(|| literal(text)));
    Template(parts)
}

/// Open MPI's `--display`.
pub fn display(request: &mut CommandLine, value: &str) -> Result<()> {
    if value.contains(':') {
        return Err(refusal("--dry-run prints `RANK NODE` for each rank"));
    }
    for subject in value.split(',') {
        match full_name(assignment(subject).0, "map map-devel bindings allocation topo cpus")? {
            "map" | "map-devel" | "bindings" => request.extras.reports_ranks = true,
            _ => request.extras.reports_nodes = true,
        }
    }
    Ok(())
}

pub fn exit_codes(request: &mut CommandLine, _: &[OsString]) -> Result<()> {
    request.extras.reports_exit_codes = true;
    Ok(())
}
