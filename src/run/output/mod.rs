//! The ranks' output on its way to the user, with the launcher's own messages set between its lines.
//!
//! A daemon sends at most a window of each stream, and is given credit for more only as that is written.

mod files;
mod lines;
mod routing;
mod screen;
mod template;
mod writer;

use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::ops::Range;
use std::time::Instant;

use rankwire_daemon::mailbox::Mailbox;
use rankwire_daemon::protocol::{JobCommand, StdStream};
use rankwire_device::JobShape;

use self::files::Files;
use self::lines::{LineStyle, Lines, OutputChunk, SourceId};
pub use self::routing::Routing;
use self::screen::Screen;
use self::template::StreamOrigin;
pub use self::template::{Template, TemplatePart, literal};
pub use self::writer::Written;
use self::writer::{Destination, WriterThread};
use super::job::LauncherEvent;
use crate::failure::Result;

/// The launcher's own messages. A rank's streams are twice its number, and one more.
const LAUNCHER: SourceId = SourceId::MAX;
/// The pseudo-terminals of wrapped ranks.
const SCREEN: SourceId = SourceId::MAX - 1;
/// Warnings beyond this much are dropped while nobody reads standard error.
const MAX_UNWRITTEN_WARNING_BYTES: usize = 4 << 20;

/// How much of each stream may be on its way, so that a job of any size holds a few megabytes.
pub fn window_bytes(size: usize) -> usize {
    ((4 << 20) / size).clamp(16 << 10, 512 << 10)
}

pub struct OutputRouter {
    /// One for each of standard output and error, or one for both where they are the same file.
    sinks: Vec<OutputSink>,
    files: Files,
    screen: Screen,
    /// The rank of each piece for the screen that is being written, oldest first.
    screen_writes: VecDeque<u32>,
    routing: Routing,
    shape: JobShape,
    pids: Vec<u32>,
    window_bytes: usize,
    streams: Vec<StreamState>,
    unwritten_bytes: usize,
    unwritten_warning_bytes: usize,
}

struct OutputSink {
    lines: Lines,
    writer: WriterThread,
    is_terminal: bool,
}

#[derive(Clone, Default)]
struct StreamState {
    closed: bool,
    /// How many of its bytes have been written to the launcher's own stream, and how many to a file.
    written: [u64; 2],
    credited: u64,
}

impl OutputRouter {
    pub fn new(
        shape: JobShape,
        routing: Routing,
        mailbox: &Mailbox<LauncherEvent>,
    ) -> Result<Self> {
        let size = shape.node_of_rank.len();
        let window_bytes = window_bytes(size);
        let has_labels = !routing.label.is_empty() && !routing.has_plain_files;
        let (writer, max_held_bytes) = (|| WriterThread::new(mailbox), window_bytes / 2);
        let files = Files::new(has_labels, max_held_bytes, writer());
        let sink = |is_terminal| OutputSink {
            lines: Lines::new(max_held_bytes),
            writer: writer(),
            is_terminal,
        };
        let identity =
            |descriptor| rustix::fs::fstat(descriptor).map(|file| (file.st_dev, file.st_ino));
        let mut sinks = vec![sink(io::stdout().is_terminal())];
        if identity(rustix::stdio::stdout()) != identity(rustix::stdio::stderr()) {
            sinks.push(sink(io::stderr().is_terminal()));
        }
        let mut router = OutputRouter {
            sinks,
            files,
            screen: Screen::default(),
            screen_writes: VecDeque::new(),
            routing,
            shape,
            pids: vec![0; size],
            window_bytes,
            streams: vec![StreamState::default(); 2 * size],
            unwritten_bytes: 0,
            unwritten_warning_bytes: 0,
        };
        router.open_files(0..size as u32).map(|()| router)
    }

    pub fn extend(&mut self, added: &JobShape) {
        self.shape.extend(added);
        self.pids.resize(self.shape.node_of_rank.len(), 0);
        self.streams.resize(2 * self.pids.len(), StreamState::default());
    }

    /// Creates, or empties, the files of the streams of these ranks that go to files.
    pub fn open_files(&mut self, ranks: Range<u32>) -> Result<()> {
        for source in 2 * ranks.start as usize..2 * ranks.end as usize {
            let named = if self.routing.merges_streams { source - source % 2 } else { source };
            if let Some(template) = &self.routing.files[named % 2] {
                self.files.add(source, template.fill(&origin(&self.shape, named, 0)).into())?;
            }
        }
        Ok(())
    }

    pub fn started(&mut self, rank: u32, pid: u32) {
        self.pids[rank as usize] = pid;
    }

    /// Takes what a rank wrote. An empty piece ends the stream.
    pub fn push(
        &mut self,
        rank: u32,
        stream: StdStream,
        bytes: Vec<u8>,
        now: Instant,
    ) -> io::Result<()> {
        if stream == StdStream::Terminal {
            let text = self.screen.show(rank, &bytes);
            return self.write_to_screen(rank, text, bytes.len());
        }
        let source = 2 * rank as usize + stream as usize;
        let Some(state) = self.streams.get_mut(source) else { return Ok(()) };
        if bytes.is_empty() {
            state.closed = true;
            return Ok(());
        }
        let origin = origin(&self.shape, source, self.pids[rank as usize]);
        let label = self.routing.label.fill(&origin).to_string_lossy().into_owned();
        if self.is_shown(source) {
            self.unwritten_bytes += bytes.len();
            let sink = self.sink_of(source);
            let fresh_line = sink.is_terminal || !label.is_empty();
            sink.lines.push(source, &bytes, LineStyle { fresh_line, label: label.clone() }, now);
        }
        if self.files.takes(source) {
            self.unwritten_bytes += bytes.len();
            let label = if self.routing.has_plain_files { String::new() } else { label };
            self.files.push(source, bytes, label, now)?;
        }
        Ok(())
    }

    /// Tells the screen which ranks get the keys.
    pub fn select(&mut self, ranks: &[u32]) -> io::Result<()> {
        let text = self.screen.select(ranks);
        self.write_to_screen(0, text, 0)
    }

    /// It shares a writer with the launcher's own streams, where those are the terminal, and so keeps its place among them.
    fn write_to_screen(&mut self, rank: u32, text: Vec<u8>, own_bytes: usize) -> io::Result<()> {
        let sink = self.sinks.iter().position(|sink| sink.is_terminal);
        let destination = match sink {
            Some(0) => Destination::Stdout,
            Some(_) => Destination::Stderr,
            None => Destination::File("/proc/self/fd/0".into()),
        };
        self.screen_writes.push_back(rank);
        self.unwritten_bytes += own_bytes;
        self.sinks[sink.unwrap_or(0)]
            .writer
            .write(destination, OutputChunk { source: SCREEN, text, own_bytes })
    }

    /// Prints a message of the launcher's own to standard error.
    pub fn say(&mut self, message: &str) {
        let text = format!("{}\n", message.trim_end());
        self.unwritten_bytes += text.len();
        self.unwritten_warning_bytes += text.len();
        let style = LineStyle { label: String::new(), fresh_line: true };
        self.sink_of(LAUNCHER).lines.push(LAUNCHER, text.as_bytes(), style, Instant::now());
    }

    pub fn warn(&mut self, message: impl std::fmt::Display) {
        if self.unwritten_warning_bytes < MAX_UNWRITTEN_WARNING_BYTES {
            self.say(&format!("warning: {message}"));
        }
    }

    /// Hands over what can be written, or with `flush_all` everything, and says when there may be more.
    pub fn advance(&mut self, now: Instant, flush_all: bool) -> io::Result<Option<Instant>> {
        let is_closed =
            |source: SourceId| self.streams.get(source).is_some_and(|state| state.closed);
        for sink in &mut self.sinks {
            while let Some(mut piece) = sink.lines.pop(now, flush_all, is_closed) {
                if sink.is_terminal {
                    piece.text = self.screen.interject(piece.text);
                }
                let is_out = stream_of(piece.source, &self.routing) == 0;
                let destination = if is_out { Destination::Stdout } else { Destination::Stderr };
                sink.writer.write(destination, piece)?;
            }
        }
        let files_due = self.files.advance(now, flush_all, is_closed)?;
        Ok(self.sinks.iter().filter_map(|sink| sink.lines.deadline()).chain(files_due).min())
    }

    /// Takes note of a finished write, and gives the credit that is now due to a rank.
    pub fn written(&mut self, written: &Written, now: Instant) -> Option<(u32, JobCommand)> {
        let Written { source, own_bytes, to_file, .. } = *written;
        self.unwritten_bytes -= own_bytes;
        if source == SCREEN {
            let (rank, bytes) = (self.screen_writes.pop_front()?, own_bytes as u32);
            return Some((rank, JobCommand::Credit { rank, stream: StdStream::Terminal, bytes }));
        }
        if source == LAUNCHER {
            self.unwritten_warning_bytes -= own_bytes;
            return None;
        }
        if to_file {
            self.files.written(source, own_bytes, now);
        } else {
            self.sink_of(source).lines.written(source, own_bytes, now);
        }
        let has_both = self.is_shown(source) && self.files.takes(source);
        let state = &mut self.streams[source];
        state.written[usize::from(to_file)] += own_bytes as u64;
        let [shown, filed] = state.written;
        // The slower of two destinations sets the pace, or its queue would grow without bound.
        let due = if has_both { shown.min(filed) } else { shown + filed } - state.credited;
        if due < self.window_bytes as u64 / 4 {
            return None;
        }
        state.credited += due;
        let (rank, stream) = ((source / 2) as u32, [StdStream::Out, StdStream::Err][source % 2]);
        Some((rank, JobCommand::Credit { rank, stream, bytes: due as u32 }))
    }

    pub fn is_all_written(&self) -> bool {
        self.unwritten_bytes == 0 && self.screen_writes.is_empty()
    }

    /// Whether a rank's stream goes to one of the launcher's own.
    fn is_shown(&self, source: SourceId) -> bool {
        self.routing.copies_files || !self.files.takes(source)
    }

    fn sink_of(&mut self, source: SourceId) -> &mut OutputSink {
        let index = stream_of(source, &self.routing) % self.sinks.len();
        &mut self.sinks[index]
    }
}

/// 0 for a source that goes to the launcher's standard output, and 1 for its standard error.
fn stream_of(source: SourceId, routing: &Routing) -> usize {
    if routing.merges_streams && source != LAUNCHER { 0 } else { source % 2 }
}

fn origin(shape: &JobShape, source: SourceId, pid: u32) -> StreamOrigin<'_> {
    let (rank, stream) = (source / 2, [StdStream::Out, StdStream::Err][source % 2]);
    let node = shape.node_of_rank[rank];
    StreamOrigin { rank, node, node_name: &shape.node_names[node as usize], pid, stream }
}
