//! The files that ranks' streams go to, on the launcher's machine.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::lines::{LineStyle, Lines, OutputChunk, SourceId};
use super::writer::{Destination, WriterThread};
use crate::failure::{IoContext, Result};

pub struct Files {
    files: Vec<OutputFile>,
    /// For each source, an index into `files`.
    file_of_source: Vec<Option<usize>>,
    /// The files whose `lines` hold something back. A large job has too many files to look at each in every turn.
    holding: BTreeSet<usize>,
    writer: WriterThread,
}

struct OutputFile {
    path: PathBuf,
    /// `None` for a file that takes one source's bytes as they come.
    lines: Option<Lines>,
}

impl Files {
    /// Creates, or empties, the file of each source that has one. Sources may share a file.
    pub fn create(
        paths: impl Iterator<Item = Option<PathBuf>>,
        has_labels: bool,
        max_held_bytes: usize,
        writer: WriterThread,
    ) -> Result<Files> {
        let (mut files, mut index_of) = (Vec::<OutputFile>::new(), HashMap::new());
        let mut add = |path: PathBuf| -> Result<usize> {
            let index = *index_of.entry(path.clone()).or_insert(files.len());
            let is_shared = index < files.len();
            if !is_shared {
                create(&path).io_context(format!("cannot write output to {}", path.display()))?;
                files.push(OutputFile { path, lines: None });
            }
            files[index].lines = (is_shared || has_labels).then(|| Lines::new(max_held_bytes));
            Ok(index)
        };
        let file_of_source =
            paths.map(|path| path.map(&mut add).transpose()).collect::<Result<_>>()?;
        Ok(Files { files, file_of_source, holding: BTreeSet::new(), writer })
    }

    pub fn takes(&self, source: SourceId) -> bool {
        self.file_of_source[source].is_some()
    }

    pub fn push(
        &mut self,
        source: SourceId,
        bytes: Vec<u8>,
        label: String,
        now: Instant,
    ) -> io::Result<()> {
        let Some(index) = self.file_of_source[source] else { return Ok(()) };
        let file = &mut self.files[index];
        let Some(lines) = &mut file.lines else {
            let piece = OutputChunk { source, own_bytes: bytes.len(), text: bytes };
            return self.writer.write(Destination::File(file.path.clone()), piece);
        };
        lines.push(source, &bytes, LineStyle { fresh_line: !label.is_empty(), label }, now);
        self.holding.insert(index);
        Ok(())
    }

    /// Hands over what can be written, and says when there may be more. See [`Lines::pop`].
    pub fn advance(
        &mut self,
        now: Instant,
        flush_all: bool,
        is_closed: impl Fn(SourceId) -> bool,
    ) -> io::Result<Option<Instant>> {
        let mut deadline = None;
        for index in std::mem::take(&mut self.holding) {
            let OutputFile { path, lines: Some(lines) } = &mut self.files[index] else { continue };
            while let Some(piece) = lines.pop(now, flush_all, &is_closed) {
                self.writer.write(Destination::File(path.clone()), piece)?;
            }
            deadline = lines.deadline().into_iter().chain(deadline).min();
            self.holding.extend((!lines.is_empty()).then_some(index));
        }
        Ok(deadline)
    }

    pub fn written(&mut self, source: SourceId, own_bytes: usize, now: Instant) {
        let Some(index) = self.file_of_source[source] else { return };
        self.files[index].lines.iter_mut().for_each(|lines| lines.written(source, own_bytes, now));
    }
}

fn create(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create(path).map(drop)
}
