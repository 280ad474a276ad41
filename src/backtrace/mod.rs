//! `rankwire backtrace`: what a rank that has crashed runs to have its frames printed with names and lines.
//!
//! The rank waits meanwhile, so its list of mappings is still there. Its memory is never read.

mod object;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use rankwire_report::text::printable;

use self::object::{Function, ObjectFile};
use crate::failure::{IoContext, Result};

#[derive(clap::Args)]
pub struct Args {
    pid: u32,
    heading: String,
    /// From the innermost frame on
    addresses: Vec<u64>,
}

/// A line of `/proc/PID/maps`.
struct Mapping<'a> {
    start: u64,
    end: u64,
    file_offset: u64,
    path: &'a Path,
}

impl<'a> Mapping<'a> {
    fn parse(line: &'a [u8]) -> Option<Self> {
        let fields = Vec::from_iter(line.splitn(6, |&byte| byte == b' '));
        let [range, _, offset, _, _, path] = fields[..] else { return None };
        let (start, end) = str::from_utf8(range).ok()?.split_once('-')?;
        let number = |text| u64::from_str_radix(text, 16).ok();
        Some(Mapping {
            start: number(start)?,
            end: number(end)?,
            file_offset: number(str::from_utf8(offset).ok()?)?,
            path: OsStr::from_bytes(path.trim_ascii_start()).as_ref(),
        })
    }
}

pub fn main(Args { pid, heading, addresses }: Args) -> Result<()> {
    let maps = std::fs::read(format!("/proc/{pid}/maps"))
        .io_context(format!("cannot list the mappings of process {pid}"))?;
    let mappings = Vec::from_iter(maps.split(|&byte| byte == b'\n').filter_map(Mapping::parse));
    // This link still leads to a program that has been rebuilt since it started.
    let program = format!("/proc/{pid}/exe");
    let program_path = std::fs::read_link(&program).unwrap_or_default();
    let open =
        |path: &Path| ObjectFile::open(if path == program_path { program.as_ref() } else { path });

    let (mut objects, mut lines, mut number) = (BTreeMap::new(), vec![heading], 0);
    for repeats in addresses.chunk_by(|inner, outer| inner == outer) {
        let address = repeats[0];
        let mapping =
            mappings.iter().find(|mapping| (mapping.start..mapping.end).contains(&address));
        let frames = match mapping.filter(|mapping| !mapping.path.as_os_str().is_empty()) {
            None => vec![format!("{address:#x}")],
            Some(Mapping { start, file_offset, path, .. }) => {
                let object = objects.entry(*path).or_insert_with(|| open(path));
                describe(object.as_ref(), path, address - start + file_offset)
            }
        };
        for frame in &frames {
            lines.push(format!("  {:<4}{frame}", format!("#{number}")));
            number += 1;
        }
        if repeats.len() > 1 {
            lines.push(format!("      the same call, {} deep", repeats.len()));
            number += frames.len() * (repeats.len() - 1);
        }
    }
    if addresses.len() == rankwire_sys::crash::MAX_FRAMES {
        lines.push("      any outer frames are left out".into());
    }
    // One write, so that the backtraces of several ranks do not mix.
    let text = String::from_iter(lines.iter().map(|line| printable(line) + "\n"));
    Ok(std::io::stderr().write_all(text.as_bytes())?)
}

/// A line for each function at this offset in the file, from the innermost inlined one outwards.
fn describe(object: Option<&ObjectFile>, path: &Path, file_offset: u64) -> Vec<String> {
    let address = object.and_then(|object| object.address_of(file_offset));
    let functions = object.zip(address).map(|(object, address)| object.functions_at(address));
    // As `addr2line -e FILE ADDRESS` takes them.
    let place = format!("in {}+{:#x}", path.display(), address.unwrap_or(file_offset));
    let line = |Function { name, source }| {
        let name = name.unwrap_or_else(|| "??".into());
        source.map_or_else(|| format!("{name} {place}"), |source| format!("{name} at {source}"))
    };
    functions.unwrap_or_else(|| vec![Function::default()]).into_iter().map(line).collect()
}
