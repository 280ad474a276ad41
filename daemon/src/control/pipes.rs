//! The daemon's ends of a rank's standard streams and of its control socket. None of them ever blocks.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, IoSlice, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::BorrowedFd;

use mio::net::UnixStream;
use mio::unix::pipe;
use rankwire_device::join::{RankMessage, decode_frame};
use rustix::buffer::spare_capacity;
use rustix::io::Errno;
use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags};

use crate::process::resize_terminal;
use crate::protocol::{MAX_WRAPPER_INPUT_BYTES, TerminalSize};

const PIECE_BYTES: usize = 64 << 10;

/// A rank's standard output, error or terminal. It is read only against credit, so a slow reader slows the rank.
pub(super) struct OutputPipe {
    pipe: pipe::Receiver,
    pub credit: usize,
    pub readable: bool,
}

impl OutputPipe {
    pub fn new(pipe: pipe::Receiver, credit: usize) -> OutputPipe {
        OutputPipe { pipe, credit, readable: false }
    }

    /// For the stream that is a terminal.
    pub fn resize(&self, size: TerminalSize) {
        resize_terminal(&self.pipe, size);
    }

    /// The next piece, which is empty at the end of the stream. With `is_final`, an empty pipe is the end.
    pub fn read(&mut self, is_final: bool) -> Option<Vec<u8>> {
        if self.credit == 0 || !(self.readable || is_final) {
            return None;
        }
        let mut piece = Vec::with_capacity(self.credit.min(PIECE_BYTES));
        let read = rustix::io::read(&self.pipe, spare_capacity(&mut piece));
        if read == Err(Errno::AGAIN) && !is_final {
            self.readable = false;
            return None;
        }
        self.credit = self.credit.saturating_sub(piece.len());
        Some(piece)
    }

    /// Reads a piece that nobody is left to take, and says whether there was one.
    pub fn discard_piece(&mut self) -> bool {
        self.credit = PIECE_BYTES;
        let piece = self.read(false);
        self.credit = 0;
        piece.is_some_and(|piece| !piece.is_empty())
    }
}

/// The standard input of this node's ranks that read it. The launcher sends only a few pieces ahead.
pub(super) struct StdinPipes {
    pub pieces: VecDeque<Vec<u8>>,
    /// The readers that have started, and have not closed their input.
    readers: Vec<StdinReader>,
    unstarted: usize,
    /// Whether other nodes or wrappers get the input too, who must not wait for those that have closed their input here.
    is_shared: bool,
}

struct StdinReader {
    pipe: pipe::Sender,
    /// The index of the piece that it takes next, and how much of that it has.
    piece: usize,
    offset: usize,
}

impl StdinPipes {
    pub fn new(readers: usize, is_shared: bool) -> StdinPipes {
        StdinPipes { pieces: VecDeque::new(), readers: Vec::new(), unstarted: readers, is_shared }
    }

    pub fn add_reader(&mut self, pipe: pipe::Sender) {
        self.readers.push(StdinReader { pipe, piece: 0, offset: 0 });
        self.unstarted -= 1;
    }

    /// Queues input whose sender waits for nobody, or drops it if too much is waiting.
    pub fn push_unpaced(&mut self, piece: &[u8]) {
        match self.pieces.back_mut() {
            Some(last) if last.is_empty() => {}
            Some(last) if last.len() + piece.len() > MAX_WRAPPER_INPUT_BYTES => {}
            Some(last) if !piece.is_empty() => last.extend(piece),
            _ => self.pieces.push_back(piece.into()),
        }
    }

    /// Writes what the pipes will take, and says how many pieces that finished for all of them.
    pub fn write(&mut self) -> usize {
        self.readers.retain_mut(|reader| reader.write(&self.pieces));
        let finished = match self.readers.iter().map(|reader| reader.piece).min() {
            _ if self.unstarted > 0 => 0,
            Some(slowest) => slowest,
            None if self.is_shared => self.pieces.len(),
            None => 0,
        };
        self.pieces.drain(..finished);
        self.readers.iter_mut().for_each(|reader| reader.piece -= finished);
        finished
    }
}

impl StdinReader {
    /// Writes what the pipe will take, and says whether it is still open.
    fn write(&mut self, pieces: &VecDeque<Vec<u8>>) -> bool {
        while let Some(piece) = pieces.get(self.piece) {
            match self.pipe.write(&piece[self.offset..]) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                // The input has ended, or the rank has closed it.
                Ok(0) | Err(_) => return false,
                Ok(bytes) if self.offset + bytes < piece.len() => self.offset += bytes,
                Ok(_) => (self.piece, self.offset) = (self.piece + 1, 0),
            }
        }
        true
    }
}

/// The socket over which a rank joined.
pub(super) struct RankSocket {
    stream: UnixStream,
    unsent: Vec<u8>,
    received: Vec<u8>,
    pub ready: bool,
}

impl RankSocket {
    /// Starts to send `welcome`, with `descriptors` on its first byte.
    pub fn open(
        stream: UnixStream,
        mut welcome: Vec<u8>,
        descriptors: [BorrowedFd; 2],
    ) -> io::Result<RankSocket> {
        let unsent = welcome.split_off(send_descriptors(&stream, &welcome, descriptors)?);
        Ok(RankSocket { stream, unsent, received: Vec::new(), ready: true })
    }

    /// Sends a frame so short that the kernel takes all of it or none, and says whether it did.
    pub fn pass(&self, frame: &[u8], descriptors: [BorrowedFd; 2]) -> bool {
        self.unsent.is_empty() && send_descriptors(&self.stream, frame, descriptors).is_ok()
    }

    /// The next message, or `None` once the socket would block. The end of the stream is an error.
    pub fn receive(&mut self) -> io::Result<Option<RankMessage>> {
        while self.ready {
            if let Some((message, bytes)) = decode_frame(&self.received)? {
                self.received.drain(..bytes);
                return Ok(Some(message));
            }
            match self.exchange() {
                Err(error) if error.kind() == ErrorKind::WouldBlock => self.ready = false,
                other => other?,
            }
        }
        Ok(None)
    }

    fn exchange(&mut self) -> io::Result<()> {
        // A rank sends nothing before it has read its whole welcome.
        while !self.unsent.is_empty() {
            let sent = self.stream.write(&self.unsent)?;
            self.unsent.drain(..sent);
        }
        let mut piece = [0; 16 << 10];
        match self.stream.read(&mut piece)? {
            0 => Err(ErrorKind::UnexpectedEof.into()),
            bytes => self.received.write_all(&piece[..bytes]),
        }
    }
}

fn send_descriptors(
    stream: &UnixStream,
    bytes: &[u8],
    descriptors: [BorrowedFd; 2],
) -> io::Result<usize> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
    let mut ancillary = SendAncillaryBuffer::new(&mut space);
    ancillary.push(SendAncillaryMessage::ScmRights(&descriptors));
    Ok(rustix::net::sendmsg(stream, &[IoSlice::new(bytes)], &mut ancillary, SendFlags::NOSIGNAL)?)
}
