//! The launcher's side of a daemon that a scheduler starts. [`super::task_daemon`] has the steps.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::net::{Shutdown, TcpListener};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use rankwire_daemon::channel::SecureChannel;
use rankwire_daemon::key_file;
use rankwire_link::{ClusterKey, Hello, Purpose};
use rankwire_sys::process::host_name;
use uuid::Uuid;

use super::task_daemon::{HANDSHAKE_TIMEOUT, Machine};
use super::{Scheduler, TaskCommand};
use crate::failure::{ErrorContext, Failure, IoContext, Result, bail, failure};
use crate::remote::agent::{Serve, Serving};
use crate::remote::listen::{Listen, source_toward};
use crate::remote::session_leader::SessionLeader;

const NO_ANSWER: &str = "the scheduler's task gave no answer";
const START_TIMEOUT: Duration = Duration::from_secs(120);
const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// Starts tasks with a scheduler's own command.
pub struct TaskStarter(TaskCommand);

/// A task that has called back. Its daemon exits when this is dropped, or this process dies.
pub struct Task {
    /// Before `command`, so that it is closed before that is waited for.
    channel: SecureChannel,
    /// `qrsh` or its like, which lasts as long as its task.
    command: SessionLeader,
}

/// A key that serves for one call, in a file that is removed when this is dropped.
struct CallbackKey {
    key: ClusterKey,
    path: PathBuf,
}

impl TaskStarter {
    pub fn find(scheduler: Scheduler) -> Option<TaskStarter> {
        scheduler.task_command().map(TaskStarter)
    }

    /// Starts a task on the node that the scheduler calls `host`, and whose daemon will listen as `listen` says.
    pub fn start(&self, host: &str, listen: &Listen) -> Result<Task> {
        let program = self.0.program.file_name().unwrap_or_default().display();
        let (key, listener) = (CallbackKey::create()?, listen_for_callback(listen)?);
        let address = listener.local_addr()?;
        let words = [
            env::current_exe()?.into(),
            "task-daemon".into(),
            address.to_string().into(),
            key.path.clone().into(),
        ];
        let mut command = self.spawn(host, words)?;
        let deadline = Instant::now() + START_TIMEOUT;
        while Instant::now() < deadline {
            match listener.accept() {
                Ok((stream, _)) => {
                    let hello = Hello::anonymous(Purpose::Command);
                    // A caller that lacks the key must not be able to end the job.
                    if let Ok(channel) =
                        SecureChannel::accept(stream, &key.key, hello, HANDSHAKE_TIMEOUT)
                    {
                        return Task { channel, command }.confirm_node(host, listen);
                    }
                }
                Err(error) if error.kind() == ErrorKind::ConnectionAborted => {}
                Err(error) if error.kind() == ErrorKind::WouldBlock => thread::sleep(POLL_INTERVAL),
                Err(error) => {
                    return Err(error).io_context(format!("cannot accept a call at {address}"));
                }
            }
            if let Some(status) = command.try_wait()? {
                return Err(failure!("{program} ended before its task had started ({status})"));
            }
        }
        Err(failure!(
            "the task of {program} did not call {address} in {} s",
            START_TIMEOUT.as_secs()
        ))
    }

    fn spawn(&self, host: &str, words: [OsString; 4]) -> Result<SessionLeader> {
        let TaskCommand { program, options, uses_shell } = &self.0;
        let mut command = Command::new(program);
        command.args(*options).arg(host);
        for word in words {
            command.arg(match uses_shell {
                true => OsString::from_vec(shlex::bytes::try_quote(word.as_bytes())?.into()),
                false => word,
            });
        }
        // What a login script prints must not mix with the job's standard output.
        command.stdin(Stdio::null()).stdout(io::stderr());
        SessionLeader::spawn(&mut command).io_context(format!("cannot run {}", program.display()))
    }
}

/// Opens a port at this machine's address on the way to the node that will listen as `node` says.
fn listen_for_callback(node: &Listen) -> Result<TcpListener> {
    let known_as = node.known_as.iter().copied().filter_map(source_toward).collect();
    let listener = Listen { known_as, port: 0, ..node.clone() }.bind(&host_name())?;
    listener.set_nonblocking(true)?;
    Ok(listener)
}

impl Task {
    /// `pbs_tmrsh` finds a node by its line in `PBS_NODEFILE`, so it goes astray where a script has replaced that file.
    fn confirm_node(mut self, host: &str, listen: &Listen) -> Result<Task> {
        self.channel.set_timeout(Some(START_TIMEOUT))?;
        let machine: Machine = self.channel.recv().context(NO_ANSWER)?;
        if !machine.may_be(host, &listen.known_as) {
            bail!("the scheduler started the task for {host} on {}", machine.host_name);
        }
        Ok(self)
    }

    /// Makes the task its node's daemon.
    pub fn serve(&mut self, settings: &Serve) -> Result<Serving> {
        let answer: Result<Serving, String> = self.channel.request(settings).context(NO_ANSWER)?;
        answer.map_err(Failure::new)
    }

    /// Tells the daemon to exit.
    pub fn disconnect(&mut self) {
        // This fails only if the daemon has gone already.
        let _ = self.channel.stream().shutdown(Shutdown::Both);
        self.command.expect_exit();
    }
}

impl CallbackKey {
    /// In the home folder, or else in the working directory: the two that a cluster's nodes usually share.
    fn create() -> Result<CallbackKey> {
        let (key, name) =
            (ClusterKey::generate()?, format!(".rankwire-{}.key", Uuid::new_v4().simple()));
        let save_in = |folder: PathBuf| {
            let path = std::path::absolute(folder.join(&name))?;
            key_file::save(&key, &path)?;
            Ok::<_, Failure>(path)
        };
        let at_home = env::home_dir().and_then(|home| save_in(home).ok());
        let path = at_home.map_or_else(|| save_in(PathBuf::new()), Ok)?;
        Ok(CallbackKey { key, path })
    }
}

impl Drop for CallbackKey {
    fn drop(&mut self) {
        // A file that stays behind opens nothing.
        let _ = fs::remove_file(&self.path);
    }
}
