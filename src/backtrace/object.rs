//! The symbols and the debug information of one program or library.

use std::ffi::{CStr, OsStr};
use std::fs::File;
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use addr2line::gimli::{Dwarf, EndianSlice, NativeEndian};
use elf::ElfBytes;
use elf::abi::{ELFCOMPRESS_ZLIB, PT_LOAD, STT_FUNC};
use elf::endian::AnyEndian;
use elf::note::{Note, NoteGnuBuildId};

/// Where distributions install the debug information that they have split off.
const DEBUG_FOLDER: &str = "/usr/lib/debug";

/// The process ends as soon as it has printed, so what it maps and inflates is never freed.
type Elf = ElfBytes<'static, AnyEndian>;
type Context = addr2line::Context<EndianSlice<'static, NativeEndian>>;

#[derive(Default)]
pub struct Function {
    pub name: Option<String>,
    /// `FILE:LINE`.
    pub source: Option<String>,
}

pub struct ObjectFile {
    elf: Elf,
    /// The addresses and the mangled name of each function.
    symbols: Vec<(Range<u64>, &'static str)>,
    debug_information: Option<Context>,
}

impl ObjectFile {
    pub fn open(path: &Path) -> Option<ObjectFile> {
        let elf = map(path)?;
        let separate = match section(&elf, ".debug_line") {
            None => separate_debug_files(&elf, path)
                .find_map(|path| map(&path).filter(|it| build_id(it) == build_id(&elf))),
            Some(_) => None,
        };
        let symbols = separate.iter().chain([&elf]).flat_map(functions).collect();
        let with_dwarf = separate.as_ref().unwrap_or(&elf);
        let dwarf = Dwarf::load(|id| {
            Ok::<_, ()>(EndianSlice::new(
                section(with_dwarf, id.name()).unwrap_or_default(),
                NativeEndian,
            ))
        });
        let debug_information = dwarf.ok().and_then(|dwarf| Context::from_dwarf(dwarf).ok());
        Some(ObjectFile { elf, symbols, debug_information })
    }

    /// The address that the symbols give to this byte of the file.
    pub fn address_of(&self, file_offset: u64) -> Option<u64> {
        let mut loaded = self.elf.segments()?.iter().filter(|segment| segment.p_type == PT_LOAD);
        loaded.find_map(|segment| {
            let within =
                file_offset.checked_sub(segment.p_offset).filter(|&at| at < segment.p_filesz)?;
            segment.p_vaddr.checked_add(within)
        })
    }

    /// The function at `address`, behind those that were inlined into it there. Never empty.
    pub fn functions_at(&self, address: u64) -> Vec<Function> {
        let mut functions = Vec::new();
        let frames =
            self.debug_information.as_ref().map(|it| it.find_frames(address).skip_all_loads());
        if let Some(Ok(mut frames)) = frames {
            while let Ok(Some(frame)) = frames.next() {
                let name = frame.function.and_then(|name| Some(name.demangle().ok()?.into_owned()));
                let source =
                    frame.location.and_then(|at| Some(format!("{}:{}", at.file?, at.line?)));
                functions.push(Function { name, source });
            }
        }
        let mut outermost = functions.pop().unwrap_or_default();
        let symbol = self.symbols.iter().find(|(range, _)| range.contains(&address));
        let symbol =
            symbol.map(|(_, name)| addr2line::demangle_auto((*name).into(), None).into_owned());
        outermost.name = outermost.name.or(symbol);
        functions.push(outermost);
        functions
    }
}

fn map(path: &Path) -> Option<Elf> {
    // Opening a named pipe would wait for its writer.
    let file = path.is_file().then(|| File::open(path).ok())??;
    // SAFETY: the rank runs this file, so nobody changes it in place. If somebody does, only this backtrace is lost.
    let image = unsafe { memmap2::Mmap::map(&file) }.ok()?;
    Elf::minimal_parse(Box::leak(Box::new(image))).ok()
}

fn section(elf: &Elf, name: &str) -> Option<&'static [u8]> {
    match elf.section_data(&elf.section_header_by_name(name).ok()??).ok()? {
        (bytes, None) => Some(bytes),
        (bytes, Some(compression)) if compression.ch_type == ELFCOMPRESS_ZLIB => {
            let size = compression.ch_size as usize;
            Some(miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(bytes, size).ok()?.leak())
        }
        _ => None,
    }
}

fn functions(elf: &Elf) -> impl Iterator<Item = (Range<u64>, &'static str)> {
    let tables = [elf.symbol_table(), elf.dynamic_symbol_table()].into_iter().flatten().flatten();
    tables.flat_map(|(symbols, names)| {
        symbols.into_iter().filter(|symbol| symbol.st_symtype() == STT_FUNC).filter_map(
            move |symbol| {
                let range = symbol.st_value..symbol.st_value.checked_add(symbol.st_size)?;
                Some((range, names.get(symbol.st_name as usize).ok()?))
            },
        )
    })
}

fn build_id(elf: &Elf) -> Option<&'static [u8]> {
    let header = elf.section_header_by_name(".note.gnu.build-id").ok()??;
    match elf.section_data_as_notes(&header).ok()?.next()? {
        Note::GnuBuildId(NoteGnuBuildId(id)) => Some(id),
        _ => None,
    }
}

/// The usual places of the debug information that was split off a file: by its build id, and by the name that it gives.
fn separate_debug_files(elf: &Elf, path: &Path) -> impl Iterator<Item = PathBuf> {
    let by_id = build_id(elf).and_then(<[u8]>::split_first).map(|(first, rest)| {
        format!("{DEBUG_FOLDER}/.build-id/{first:02x}/{}.debug", hex::encode(rest)).into()
    });
    let name =
        section(elf, ".gnu_debuglink").and_then(|link| CStr::from_bytes_until_nul(link).ok());
    let beside = name.zip(path.canonicalize().ok());
    by_id
        .into_iter()
        .chain(beside.map(|(name, path)| path.with_file_name(OsStr::from_bytes(name.to_bytes()))))
}
