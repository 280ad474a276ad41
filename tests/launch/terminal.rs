//! A pseudo-terminal for a command to run in, with the test as its user.

use std::fs::File;
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};
use rustix::termios::{LocalModes, Winsize, tcgetattr, tcsetwinsize};

use crate::support::DEADLINE;

pub struct Terminal {
    master: File,
    child: Child,
    first_modes: String,
    shown: String,
    /// How much of `shown` has been matched.
    seen: usize,
}

impl Terminal {
    /// The window has 30 rows of 90 columns.
    pub fn start(mut command: Command) -> Terminal {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let master = File::from(openpt(flags).unwrap());
        unlockpt(&master).unwrap();
        resize(&master, 30, 90);
        let slave = || ioctl_tiocgptpeer(&master, flags).unwrap();
        let take_terminal = || {
            rustix::process::setsid()?;
            Ok(rustix::process::ioctl_tiocsctty(rustix::stdio::stdin())?)
        };
        // SAFETY: the closure only makes system calls.
        unsafe { command.pre_exec(take_terminal) };
        let first_modes = modes(&master);
        let child = command.stdin(slave()).stdout(slave()).stderr(slave()).spawn().unwrap();
        Terminal { master, child, first_modes, shown: String::new(), seen: 0 }
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    pub fn press(&mut self, keys: &str) -> &mut Terminal {
        self.master.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn resize(&self, rows: u16, columns: u16) {
        resize(&self.master, rows, columns);
    }

    pub fn is_raw(&self) -> bool {
        !tcgetattr(&self.master).unwrap().local_modes.contains(LocalModes::ICANON)
    }

    /// Waits for each text, in any order, to be shown after those of the last call.
    #[track_caller]
    pub fn expect(&mut self, texts: &[&str]) -> &mut Terminal {
        let (deadline, start) = (Instant::now() + DEADLINE, self.seen);
        for text in texts {
            while !self.shown[start..].contains(text) {
                assert!(self.read(deadline), "expected {text:?} in:\n{}", self.shown);
            }
            self.seen = self.seen.max(start + self.shown[start..].find(text).unwrap() + text.len());
        }
        self
    }

    /// Waits for the command's end, asserts that it has restored the terminal, and gives all that it showed.
    #[track_caller]
    pub fn exits_with(&mut self, code: i32) -> String {
        let deadline = Instant::now() + DEADLINE;
        while self.read(deadline) {}
        assert_eq!(self.child.wait().unwrap().code(), Some(code), "{}", self.shown);
        assert_eq!(modes(&self.master), self.first_modes);
        self.shown.clone()
    }

    /// False once no process has the terminal open.
    #[track_caller]
    fn read(&mut self, deadline: Instant) -> bool {
        let limit = Timespec::try_from(deadline.saturating_duration_since(Instant::now())).unwrap();
        let ready = poll(&mut [PollFd::new(&self.master, PollFlags::IN)], Some(&limit)).unwrap();
        assert!(ready > 0, "the command missed its deadline:\n{}", self.shown);
        let mut piece = [0; 4096];
        let bytes = rustix::io::read(&self.master, &mut piece).unwrap_or(0);
        self.shown += &String::from_utf8_lossy(&piece[..bytes]).replace('\r', "");
        bytes > 0
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn resize(master: &File, ws_row: u16, ws_col: u16) {
    tcsetwinsize(master, Winsize { ws_row, ws_col, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
}

fn modes(master: &File) -> String {
    format!("{:?}", tcgetattr(master).unwrap())
}
