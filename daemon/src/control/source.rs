//! What a poll token stands for.
//!
//! ```text
//! | 24 bits: rank on this node | 32 bits: job or connection | 8 bits: kind |
//! ```
//!
//! Keys are reused, so an event may be meant for a predecessor. That costs one read that would block.

use mio::{Interest, Token};

use crate::protocol::StdStream;

pub(super) const READ_WRITE: Interest = Interest::READABLE.add(Interest::WRITABLE);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PollSource {
    Waker,
    Signals,
    TcpAcceptor,
    JoinSocket,
    Handshake(usize),
    Command(usize),
    Join(usize),
    Job(usize, JobSource),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum JobSource {
    Launcher,
    Input,
    RankSocket(usize),
    Output(usize, StdStream),
}

impl From<PollSource> for Token {
    fn from(source: PollSource) -> Token {
        let (kind, key, rank) = match source {
            PollSource::Waker => (0, 0, 0),
            PollSource::Signals => (1, 0, 0),
            PollSource::TcpAcceptor => (2, 0, 0),
            PollSource::JoinSocket => (3, 0, 0),
            PollSource::Handshake(key) => (4, key, 0),
            PollSource::Command(key) => (5, key, 0),
            PollSource::Join(key) => (6, key, 0),
            PollSource::Job(key, JobSource::Launcher) => (7, key, 0),
            PollSource::Job(key, JobSource::Input) => (8, key, 0),
            PollSource::Job(key, JobSource::RankSocket(rank)) => (9, key, rank),
            PollSource::Job(key, JobSource::Output(rank, StdStream::Out)) => (10, key, rank),
            PollSource::Job(key, JobSource::Output(rank, StdStream::Err)) => (11, key, rank),
            PollSource::Job(key, JobSource::Output(rank, StdStream::Terminal)) => (12, key, rank),
        };
        Token(kind | key << 8 | rank << 40)
    }
}

impl From<Token> for PollSource {
    fn from(Token(token): Token) -> PollSource {
        let (key, rank) = ((token >> 8) as u32 as usize, token >> 40);
        match token as u8 {
            0 => PollSource::Waker,
            1 => PollSource::Signals,
            2 => PollSource::TcpAcceptor,
            3 => PollSource::JoinSocket,
            4 => PollSource::Handshake(key),
            5 => PollSource::Command(key),
            6 => PollSource::Join(key),
            7 => PollSource::Job(key, JobSource::Launcher),
            8 => PollSource::Job(key, JobSource::Input),
            9 => PollSource::Job(key, JobSource::RankSocket(rank)),
            10 => PollSource::Job(key, JobSource::Output(rank, StdStream::Out)),
            11 => PollSource::Job(key, JobSource::Output(rank, StdStream::Err)),
            _ => PollSource::Job(key, JobSource::Output(rank, StdStream::Terminal)),
        }
    }
}
