//! A new rank's standard streams: pipes, or a pseudo-terminal.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};

use mio::unix::pipe;
use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};
use rustix::termios::{InputModes, OptionalActions, Winsize, tcgetattr, tcsetattr, tcsetwinsize};

use crate::protocol::{TerminalSize, TerminalSpec};

/// Where a rank's standard input comes from.
#[derive(Clone, Copy)]
pub(crate) enum RankInput {
    Nothing,
    Pipe,
    Terminal(TerminalSpec),
}

/// The daemon's ends of a rank's streams.
pub(crate) struct DaemonEnds {
    pub(crate) input: Option<pipe::Sender>,
    /// By [`StdStream`](crate::protocol::StdStream). A stream that is the terminal has no pipe of its own.
    pub(crate) outputs: [Option<pipe::Receiver>; 3],
}

/// Gives the daemon's ends, and the rank's descriptors 0 to 2.
pub(super) fn open(input: RankInput) -> io::Result<(DaemonEnds, [OwnedFd; 3])> {
    let mut ours = DaemonEnds { input: None, outputs: [None, None, None] };
    let their_input: OwnedFd = match input {
        RankInput::Nothing => File::open("/dev/null")?.into(),
        RankInput::Pipe => {
            let (reader, writer) = io::pipe()?;
            ours.input = Some(OwnedFd::from(writer).into());
            reader.into()
        }
        RankInput::Terminal(TerminalSpec { size, .. }) => {
            let (master, slave) = open_terminal(size).map_err(|error| {
                let cause = rankwire_link::describe(&error);
                io::Error::other(format!("cannot open a pseudo-terminal: {cause}"))
            })?;
            (ours.input, ours.outputs[2]) = (Some(master.try_clone()?.into()), Some(master.into()));
            slave
        }
    };
    let mut output = |stream: usize| match input {
        RankInput::Terminal(terminal) if terminal.takes_output[stream] => their_input.try_clone(),
        _ => io::pipe().map(|(reader, writer)| {
            ours.outputs[stream] = Some(OwnedFd::from(reader).into());
            writer.into()
        }),
    };
    let (out, err) = (output(0)?, output(1)?);
    Ok((ours, [their_input, out, err]))
}

/// Gives the master and the slave. Neither becomes the daemon's controlling terminal.
fn open_terminal(size: TerminalSize) -> io::Result<(OwnedFd, OwnedFd)> {
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let master = openpt(flags)?;
    unlockpt(&master)?;
    let slave = ioctl_tiocgptpeer(&master, flags)?;
    let mut modes = tcgetattr(&slave)?;
    modes.input_modes |= InputModes::IUTF8;
    tcsetattr(&slave, OptionalActions::Now, &modes)?;
    resize_terminal(&master, size);
    Ok((master, slave))
}

/// The kernel tells the terminal's foreground processes with SIGWINCH.
pub(crate) fn resize_terminal(master: impl AsFd, TerminalSize { rows, columns }: TerminalSize) {
    let _ =
        tcsetwinsize(master, Winsize { ws_row: rows, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 });
}
