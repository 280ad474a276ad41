//! Reads the launcher's standard input for the ranks that get it, a few pieces ahead of the slowest.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind, IsTerminal, Read};
use std::time::Duration;

use crossbeam::channel::{self, Receiver};
use rankwire_daemon::mailbox::Mailbox;
use rankwire_sys::limits::spawn_thread;
use rustix::event::{PollFd, PollFlags, poll};

use super::job::LauncherEvent;

const PIECE_BYTES: usize = 64 << 10;
const PIECES_AHEAD: usize = 8;
/// Nothing announces that a running job has been brought to the foreground.
const BACKGROUND_PAUSE: Duration = Duration::from_millis(200);

/// Stands among the nodes for the launcher itself, which takes each piece at once on behalf of the wrapped ranks.
pub const FOR_WRAPPERS: usize = usize::MAX;

/// The reading thread, and how far each node has come with its pieces.
pub struct StdinForwarder {
    /// One token for each piece that some node has not taken. The thread makes one more for each that is removed.
    tokens: Receiver<()>,
    /// How many of those pieces each node with readers has taken.
    taken: BTreeMap<usize, usize>,
}

impl StdinForwarder {
    /// Starts to read for these nodes. With none, the input is left for whoever reads it after the launcher.
    pub fn start(
        nodes: impl Iterator<Item = usize>,
        mailbox: Mailbox<LauncherEvent>,
    ) -> io::Result<StdinForwarder> {
        let taken: BTreeMap<_, _> = nodes.map(|node| (node, 0)).collect();
        let tokens = if taken.is_empty() { channel::never() } else { start_thread(mailbox)? };
        Ok(StdinForwarder { tokens, taken })
    }

    /// The nodes that get each piece.
    pub fn nodes(&self) -> impl Iterator<Item = usize> {
        self.taken.keys().copied()
    }

    pub fn note_taken(&mut self, node: usize) {
        self.taken.entry(node).and_modify(|taken| *taken += 1);
        self.release_tokens();
    }

    /// Waits no longer for a node that is dead.
    pub fn forget(&mut self, node: usize) {
        self.taken.remove(&node);
        self.release_tokens();
    }

    fn release_tokens(&mut self) {
        let by_all = self.taken.values().copied().min().unwrap_or(0);
        self.taken.values_mut().for_each(|taken| *taken -= by_all);
        self.tokens.try_iter().take(by_all).for_each(drop);
    }
}

fn start_thread(mailbox: Mailbox<LauncherEvent>) -> io::Result<Receiver<()>> {
    let (outstanding, tokens) = channel::bounded(PIECES_AHEAD);
    spawn_thread("input", move || {
        while outstanding.send(()).is_ok() {
            let piece = read_piece();
            let ended = !piece.as_ref().is_ok_and(|piece| !piece.is_empty());
            mailbox.send(LauncherEvent::Input(piece));
            if ended {
                return;
            }
        }
    })?;
    Ok(tokens)
}

/// The next piece, which is empty at the end of the input.
fn read_piece() -> io::Result<Vec<u8>> {
    let (mut input, mut piece) = (io::stdin(), vec![0; PIECE_BYTES]);
    loop {
        // Waiting here, and not in `read`, lets the foreground be checked when there is something to read.
        let _ = poll(&mut [PollFd::new(&input, PollFlags::IN)], None);
        if is_in_background(&input) {
            std::thread::sleep(BACKGROUND_PAUSE);
            continue;
        }
        match input.read(&mut piece) {
            Err(error)
                if matches!(error.kind(), ErrorKind::Interrupted | ErrorKind::WouldBlock) => {}
            read => {
                piece.truncate(read?);
                return Ok(piece);
            }
        }
    }
}

/// Whether reading would stop this process, although no rank may ever want the input.
pub fn is_in_background(input: &io::Stdin) -> bool {
    input.is_terminal()
        && rustix::termios::tcgetpgrp(input).is_ok_and(|group| group != rustix::process::getpgrp())
}
