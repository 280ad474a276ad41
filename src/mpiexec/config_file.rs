//! A file of programs, as `-configfile` and `--app` name it: a command line with a line's end in place of each `:`.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::path::Path;

use rankwire_daemon::cluster::{FileError, read_text};
use rankwire_device::limits::MAX_RANKS;

use super::command_line::CommandLine;
use super::parse;
use crate::failure::{Result, bail, failure};

/// Adds the file's programs to `request`. A line with options alone holds for all programs.
pub fn read(request: &mut CommandLine, path: &Path) -> Result<()> {
    request.share_options();
    let mut defaults = std::mem::take(&mut request.section.run_words);
    for_each_line(path, |line| {
        let mut words = split(line)?;
        while !words.is_empty() {
            request.section.run_words.clone_from(&defaults);
            parse::section(request, &mut words)?;
            if request.sections.len() == MAX_RANKS {
                bail!("more programs than the limit of {MAX_RANKS} ranks");
            } else if request.section.has_program() {
                request.end_section();
            } else {
                request.share_options();
                defaults = std::mem::take(&mut request.section.run_words);
            }
        }
        Ok(())
    })?;
    if request.sections.is_empty() {
        return Err(failure!("{}: it names no program", path.display())
            .hint("a line is OPTIONS PROGRAM ARGUMENTS, as in `-n 4 ./app input.dat`"));
    }
    Ok(())
}

/// Splits as a shell would, with quotes and comments, but expands nothing.
pub fn split(line: &str) -> Result<VecDeque<OsString>> {
    let words = shlex::split(line).ok_or_else(|| failure!("a quote is not closed"))?;
    Ok(words.into_iter().map(OsString::from).collect())
}

/// Calls `take` with each line that is neither blank nor a comment, and adds the file and the line to its error.
///
/// A `\` at the end of a line joins the next one to it.
pub fn for_each_line(path: &Path, mut take: impl FnMut(&str) -> Result<()>) -> Result<()> {
    // Text that was copied from a web page has no-break spaces, which look like any other.
    let text = read_text(path)?.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
    let is_comment = |line: &str| line.starts_with('#') || line.starts_with("//");
    let mut lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !is_comment(line));
    while let Some((number, first)) = lines.next() {
        let mut line = first.to_owned();
        while line.ends_with('\\') {
            line.pop();
            line.extend([" ", lines.next().map_or("", |(_, next)| next)]);
        }
        let taken = match line.trim() {
            "" => Ok(()),
            line if line.contains('\0') => {
                Err(failure!("this is not text\n  save the file as UTF-8"))
            }
            line => take(line),
        };
        let located = |cause| FileError { path: path.into(), line: Some(number), cause };
        taken.map_err(|failure| located(failure.to_string()))?;
    }
    Ok(())
}
