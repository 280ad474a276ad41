//! Child processes that lead a session of their own, such as `ssh` and `srun`.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdin, Command, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal};

const EXIT_TIMEOUT: Duration = Duration::from_secs(5);
const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// Takes a command away from the terminal, so that it gets no Ctrl-C and can stop at no prompt.
pub fn in_own_session(command: &mut Command) -> &mut Command {
    // SAFETY: `setsid` is one system call, which is safe to make between fork and exec.
    unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) }
}

/// When this is dropped, the process has some seconds to exit. It is then killed with its group.
pub struct SessionLeader {
    child: Child,
    exit_deadline: Option<Instant>,
}

impl SessionLeader {
    pub fn spawn(command: &mut Command) -> io::Result<SessionLeader> {
        Ok(SessionLeader { child: in_own_session(command).spawn()?, exit_deadline: None })
    }

    pub fn take_input(&mut self) -> Option<ChildStdin> {
        self.child.stdin.take()
    }

    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.child.try_wait()
    }

    /// Counts its time to exit from now, so that the waits for several processes do not add up.
    pub fn expect_exit(&mut self) {
        self.exit_deadline.get_or_insert_with(|| Instant::now() + EXIT_TIMEOUT);
    }

    /// Gives `None` if its time to exit runs out.
    pub fn wait_for_exit(&mut self) -> Option<ExitStatus> {
        self.expect_exit();
        while self.exit_deadline > Some(Instant::now()) && matches!(self.try_wait(), Ok(None)) {
            thread::sleep(POLL_INTERVAL);
        }
        self.try_wait().ok().flatten()
    }

    pub fn kill(&mut self) {
        // Until the child is reaped, its id cannot have passed to another group.
        if let Ok(None) = self.try_wait() {
            let _ = rustix::process::kill_process_group(Pid::from_child(&self.child), Signal::KILL);
            let _ = self.child.wait();
        }
    }
}

impl Drop for SessionLeader {
    fn drop(&mut self) {
        self.wait_for_exit();
        self.kill();
    }
}
