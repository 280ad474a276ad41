//! Signals as events of a poll.

use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;

use mio::unix::SourceFd;
use mio::{Interest, Registry, Token};
use signal_hook::iterator::backend::SignalDelivery;
use signal_hook::iterator::exfiltrator::WithRawSiginfo;

/// Catches some signals, and makes a poll ready when one comes.
pub struct Signals(SignalDelivery<UnixStream, WithRawSiginfo>);

/// A signal that has come.
#[derive(Clone, Copy)]
pub struct Caught(libc::siginfo_t);

impl Caught {
    pub fn number(self) -> i32 {
        self.0.si_signo
    }

    /// Whether a scheduler's daemon sent it, and not a command of the user's. Such a daemon is another user's, unless
    /// root runs the job.
    pub fn is_from_scheduler(self) -> bool {
        if self.0.si_code != libc::SI_USER {
            return false;
        }
        // SAFETY: a signal with that code has these two fields.
        let (user, pid) = unsafe { (self.0.si_uid(), self.0.si_pid()) };
        user != rustix::process::getuid().as_raw()
            || std::fs::read(format!("/proc/{pid}/comm")).is_ok_and(|name| name == b"slurmstepd\n")
    }
}

impl Signals {
    /// Catches `signals`, except a SIGHUP that `nohup` has set to be ignored.
    pub fn new(signals: &[i32], registry: &Registry, token: Token) -> io::Result<Signals> {
        let (read, write) = UnixStream::pair()?;
        registry.register(&mut SourceFd(&read.as_raw_fd()), token, Interest::READABLE)?;
        let wanted =
            signals.iter().filter(|&&signal| signal != libc::SIGHUP || !is_ignored(signal));
        Ok(Signals(SignalDelivery::with_pipe(read, write, WithRawSiginfo, wanted)?))
    }

    /// The signals that have come since the last call.
    pub fn take(&mut self) -> Vec<Caught> {
        self.0.pending().map(Caught).collect()
    }
}

pub(super) fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeroes is a valid `sigaction`, and with no new action the call only writes to it.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
