//! Writes on a thread of its own, so that a reader who has stopped holds up neither signals nor failures.

use std::fs::OpenOptions;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::path::PathBuf;

use crossbeam::channel::{self, Sender};
use rankwire_daemon::mailbox::Mailbox;
use rankwire_sys::limits::{explain_write, spawn_thread};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;

use super::lines::{OutputChunk, SourceId};
use crate::run::job::LauncherEvent;

pub enum Destination {
    Stdout,
    Stderr,
    /// Opened for each piece, since a large job has more files than the launcher has descriptors.
    File(PathBuf),
}

/// What became of a piece.
pub struct Written {
    pub source: SourceId,
    pub own_bytes: usize,
    pub to_file: bool,
    pub failure: Option<(Destination, io::Error)>,
}

/// A thread that starts with its first piece. The ranks' credit bounds its queue.
pub struct WriterThread {
    queue: Option<Sender<(Destination, OutputChunk)>>,
    mailbox: Mailbox<LauncherEvent>,
}

impl WriterThread {
    pub fn new(mailbox: &Mailbox<LauncherEvent>) -> WriterThread {
        WriterThread { queue: None, mailbox: mailbox.clone() }
    }

    pub fn write(&mut self, destination: Destination, piece: OutputChunk) -> io::Result<()> {
        let queue = match &self.queue {
            Some(queue) => queue,
            None => self.queue.insert(start(self.mailbox.clone())?),
        };
        queue.send((destination, piece)).map_err(io::Error::other)
    }
}

fn start(mailbox: Mailbox<LauncherEvent>) -> io::Result<Sender<(Destination, OutputChunk)>> {
    let (queue, pieces) = channel::unbounded::<(Destination, OutputChunk)>();
    spawn_thread("output", move || {
        for (destination, OutputChunk { source, text, own_bytes }) in pieces {
            let to_file = matches!(destination, Destination::File(_));
            let failure = destination.write(&text).err().map(|error| (destination, error));
            mailbox.send(LauncherEvent::Written(Written { source, own_bytes, to_file, failure }));
        }
    })?;
    Ok(queue)
}

impl Destination {
    fn write(&self, text: &[u8]) -> io::Result<()> {
        match self {
            Destination::Stdout => write_all(rustix::stdio::stdout(), text),
            Destination::Stderr => write_all(rustix::stdio::stderr(), text),
            Destination::File(path) => {
                write_all(OpenOptions::new().append(true).open(path)?.as_fd(), text)
            }
        }
    }
}

impl std::fmt::Display for Destination {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Destination::Stdout => formatter.write_str("standard output"),
            Destination::Stderr => formatter.write_str("standard error"),
            Destination::File(path) => path.display().fmt(formatter),
        }
    }
}

/// Unbuffered, and waits on a descriptor that another process has made non-blocking.
fn write_all(descriptor: BorrowedFd, mut text: &[u8]) -> io::Result<()> {
    while !text.is_empty() {
        match rustix::io::write(descriptor, text) {
            Ok(bytes) => text = &text[bytes..],
            Err(Errno::AGAIN | Errno::INTR) => {
                let _ = poll(&mut [PollFd::new(&descriptor, PollFlags::OUT)], None);
            }
            Err(error) => return Err(explain_write(error.into(), descriptor, text.len())),
        }
    }
    Ok(())
}
