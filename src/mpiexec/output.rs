//! The options that label the ranks' output, send it to files, or ask for a report.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use super::command_line::CommandLine;
use super::values::{assignment, keyword, refusal, text};
use crate::failure::{Result, bail};
use crate::run::output::TemplatePart::{
    self, LocalTime, NodeIndex, NodeName, Pid, Rank, Stream, UnixTime,
};
use crate::run::output::{Routing, Template};

/// Open MPI's labels, which can be combined.
#[derive(Default)]
pub struct Tags {
    time: bool,
    rank: bool,
    process: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum OutputDirective {
    Tag,
    DetailedTag,
    Timestamp,
    Merge,
    Directory,
    File,
    Copy(bool),
    Raw,
    Xml,
}

const DIRECTIVES: [(&str, OutputDirective); 13] = [
    ("tag", OutputDirective::Tag),
    ("tag-fullname", OutputDirective::Tag),
    ("tag-detailed", OutputDirective::DetailedTag),
    ("rank", OutputDirective::Tag),
    ("timestamp", OutputDirective::Timestamp),
    ("merge-stderr-to-stdout", OutputDirective::Merge),
    ("directory", OutputDirective::Directory),
    ("filename", OutputDirective::File),
    ("copy", OutputDirective::Copy(true)),
    ("nocopy", OutputDirective::Copy(false)),
    ("raw", OutputDirective::Raw),
    ("nojobid", OutputDirective::Raw),
    ("xml", OutputDirective::Xml),
];

impl Tags {
    pub fn apply(&self, routing: &mut Routing) {
        let mut parts = Vec::new();
        if self.time {
            parts.extend([TemplatePart::text("["), LocalTime, TemplatePart::text("]")]);
        }
        if self.rank {
            // Open MPI numbers the job that it launches 1.
            parts.extend([TemplatePart::text("[1,"), Rank, TemplatePart::text("]")]);
        }
        if self.process {
            parts.extend([
                TemplatePart::text("["),
                NodeName,
                TemplatePart::text(":"),
                Pid,
                TemplatePart::text("]"),
            ]);
        }
        if !parts.is_empty() {
            parts.extend([TemplatePart::text("<std"), Stream, TemplatePart::text(">: ")]);
            routing.label.0.splice(..0, parts);
        }
    }
}

/// Open MPI's `--output`.
pub fn directives(request: &mut CommandLine, values: &[OsString]) -> Result<()> {
    let mut copies = None;
    for directive in text(&values[0])?.split([',', ':']) {
        let (name, path) = assignment(directive);
        match keyword(name, &DIRECTIVES)? {
            OutputDirective::Tag => request.tags.rank = true,
            OutputDirective::DetailedTag => {
                (request.tags.rank, request.tags.process) = (true, true)
            }
            OutputDirective::Timestamp => request.tags.time = true,
            OutputDirective::Merge => request.extras.routing.merges_streams = true,
            OutputDirective::Directory => files(request, path, true)?,
            OutputDirective::File => files(request, path, false)?,
            OutputDirective::Copy(wanted) => copies = Some(wanted),
            // The start of a line is shown after a moment in any case.
            OutputDirective::Raw => {}
            OutputDirective::Xml => {
                return Err(refusal("--tag-output marks each line with its rank and stream"));
            }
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
        [
            TemplatePart::text(Path::new(path).join("1/rank.")),
            Rank,
            TemplatePart::text("/std"),
            Stream,
        ]
    } else {
        [TemplatePart::text(format!("{path}.1.")), Rank, TemplatePart::text("."), Stream]
    };
    let (routing, pattern) = (&mut request.extras.routing, Some(Template(parts.into())));
    (routing.files, routing.copies_files) = ([pattern.clone(), pattern], split.is_none());
    Ok(())
}

pub fn prepend_pattern(request: &mut CommandLine, values: &[OsString]) -> Result<()> {
    request.extras.routing.label = hydra_pattern(text(&values[0])?);
    Ok(())
}

/// Hydra's file for standard output (0) or standard error (1).
pub fn file_pattern(request: &mut CommandLine, stream: usize, value: &OsStr) -> Result<()> {
    let mut pattern = hydra_pattern(text(value)?);
    // Ranks that are to share a file must all use the same time in its name.
    let now = TemplatePart::text(jiff::Timestamp::now().as_second().to_string());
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
            Some(b'g') => (TemplatePart::text("0"), 1),
            Some(b'p') => (NodeIndex, 1),
            Some(b'h') => (NodeName, 1),
            Some(b't') => (UnixTime, 1),
            next => (TemplatePart::text("%"), usize::from(next == Some(&b'%'))),
        };
        parts.extend([TemplatePart::text(before), part]);
        text = &after[letters..];
    }
    parts.extend((!text.is_empty()).then(|| TemplatePart::text(text)));
    Template(parts)
}

/// Open MPI's `--display`.
pub fn display(request: &mut CommandLine, values: &[OsString]) -> Result<()> {
    let is_about_ranks = [
        ("map", true),
        ("map-devel", true),
        ("bindings", true),
        ("allocation", false),
        ("topo", false),
        ("cpus", false),
    ];
    if text(&values[0])?.contains(':') {
        return Err(refusal("--dry-run prints `RANK NODE` for each rank"));
    }
    for subject in text(&values[0])?.split(',') {
        if keyword(assignment(subject).0, &is_about_ranks)? {
            request.extras.reports_ranks = true;
        } else {
            request.extras.reports_nodes = true;
        }
    }
    Ok(())
}

pub fn exit_codes(request: &mut CommandLine, _: &[OsString]) -> Result<()> {
    request.extras.reports_exit_codes = true;
    Ok(())
}
