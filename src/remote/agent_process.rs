//! The child process through which agents are spoken to, and the copying of this command to nodes that lack it.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, PipeReader, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{ChildStdin, Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, fs};

use crossbeam::channel::{Receiver, RecvTimeoutError, Sender, bounded, never};
use rankwire_report::text::printable;
use rankwire_sys::limits::spawn_thread;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::agent::{AgentTask, MARK};
use super::session_leader::SessionLeader;
use crate::failure::{ErrorContext, Failure, Result};

const ANSWER_TIMEOUT: Duration = Duration::from_secs(120);
const COPY_TIMEOUT: Duration = Duration::from_secs(900);
const MAX_LINE_BYTES: u64 = 1 << 20;
const KEPT_LINES: usize = 6;

/// This command's own file, and the name of its folder in a node's cache.
static IMAGE: LazyLock<Result<(Vec<u8>, String)>> = LazyLock::new(|| {
    let bytes = fs::read("/proc/self/exe").context("cannot read this command's own file")?;
    let digest = hex::encode(&Sha256::digest(&bytes)[..16]);
    Ok((bytes, digest))
});

/// `ssh`, `srun` or an agent itself. Its agents exit when it is dropped, or this process dies.
pub struct AgentProcess {
    /// Before `child`, so that it is closed before that is waited for.
    input: Option<ChildStdin>,
    child: SessionLeader,
    program: String,
    /// Whether the agents are behind another program, and not this process's own children.
    pub is_remote: bool,
    lines: Receiver<String>,
    /// The latest lines that were not an agent's: greetings of login scripts, or the reason for a failure.
    other_output: VecDeque<String>,
}

/// This command, under its own name even if it was started by an alias.
pub fn own_command(subcommand: &str) -> io::Result<Command> {
    let mut command = Command::new(env::current_exe()?);
    command.arg0("rankwire").arg(subcommand);
    Ok(command)
}

/// The `sh` script that becomes an agent, first asking for a copy of this command if the node has none.
///
/// With `shared_files`, a command at this one's path is taken for this one. A copy that cannot run on the node gives
/// way to the `rankwire` in its `PATH`. The script is one line with no `!`, so any login shell can pass it on.
pub fn bootstrap_script(shared_files: bool) -> Result<String> {
    let (_, digest) = IMAGE.as_ref().map_err(Failure::clone)?;
    let own_path =
        env::current_exe().ok().filter(|path| shared_files && path.ends_with("rankwire"));
    let own_path =
        shlex::try_quote(own_path.as_ref().and_then(|path| path.to_str()).unwrap_or(""))?;
    let draft = Uuid::new_v4().simple();
    Ok(format!(
        "d=\"${{XDG_CACHE_HOME:-$HOME/.cache}}/rankwire/command/{digest}\"; c={own_path}; \
         [ -x \"$c\" ] || c=\"$d/rankwire\"; s=have; [ -x \"$c\" ] || s=need; \
         echo \"{MARK}$s\"; read -r n || exit 1; \
         if [ $s = have ]; then head -c \"$n\" >/dev/null; else t=\"$d/{draft}.$(uname -n).$$\"; \
         l=$(ulimit -f); [ \"$l\" = unlimited ] || [ $((l * 512)) -ge \"$n\" ] || {{ echo \"it needs a file size of \
         at least $(((n + 1023) / 1024)) KiB, and the limit (ulimit -f) is $((l / 2)) KiB\"; echo \"{MARK}failed\"; exit 1; }}; \
         (umask 077; mkdir -p \"$d\") && head -c \"$n\" >\"$t\" && [ $(wc -c <\"$t\") -eq \"$n\" ] && \
         chmod 700 \"$t\" && mv -f \"$t\" \"$c\" || {{ rm -f \"$t\"; echo \"{MARK}failed\"; exit 1; }}; fi; \
         \"$c\" --version >/dev/null || c=rankwire; echo \"{MARK}ready\"; exec \"$c\" agent"
    ))
}

impl AgentProcess {
    /// An agent on this machine.
    pub fn local() -> Result<AgentProcess> {
        AgentProcess::spawn(own_command("agent")?)
    }

    /// Runs a command that starts [`bootstrap_script`] on `nodes` nodes, and gives each of them its standard input.
    pub fn bootstrap(command: Command, nodes: usize) -> Result<AgentProcess> {
        let mut agent = AgentProcess::spawn(command)?;
        agent.is_remote = true;
        let mut needed = false;
        for _ in 0..nodes {
            needed |= agent.next_marked(ANSWER_TIMEOUT)? == "need";
        }
        let image: &[u8] = if needed { &IMAGE.as_ref().map_err(Failure::clone)?.0 } else { &[] };
        let mut input = agent.input.take().expect("the process has just started");
        // A write that fails or blocks shows as a missing answer, and ends when the process is killed.
        let writer = spawn_thread("agent-input", move || {
            let _ = writeln!(input, "{}", image.len()).and_then(|()| input.write_all(image));
            input
        })?;
        for _ in 0..nodes {
            if agent.next_marked(COPY_TIMEOUT)? != "ready" {
                return Err(agent.give_up("cannot copy the command into ~/.cache/rankwire".into()));
            }
        }
        agent.input = writer.join().ok();
        Ok(agent)
    }

    fn spawn(mut command: Command) -> Result<AgentProcess> {
        let program = command.get_program().to_string_lossy().into_owned();
        let (output, output_end) = io::pipe()?;
        command.stdin(Stdio::piped()).stdout(output_end.try_clone()?).stderr(output_end);
        let mut child =
            SessionLeader::spawn(&mut command).context(format!("cannot run {program}"))?;
        let input = child.take_input();
        let (sender, lines) = bounded(64);
        spawn_thread("agent-output", move || read_lines(output, &sender))?;
        Ok(AgentProcess {
            child,
            program,
            is_remote: false,
            input,
            lines,
            other_output: VecDeque::new(),
        })
    }

    /// Gives the only agent its task, and waits for the answer.
    pub fn ask<T: DeserializeOwned>(&mut self, task: &AgentTask) -> Result<T> {
        self.assign(task)?;
        self.answer()
    }

    /// Gives every agent the same task.
    pub fn assign(&mut self, task: &AgentTask) -> Result<()> {
        let line = serde_json::to_string(task)? + "\n";
        // If nobody reads, the wait for the answer finds out why.
        let _ = self.input.as_mut().map(|input| input.write_all(line.as_bytes()));
        Ok(())
    }

    /// The next answer of any agent.
    pub fn answer<T: DeserializeOwned>(&mut self) -> Result<T> {
        let line = self.next_marked(ANSWER_TIMEOUT)?;
        let answer: Result<T, String> =
            serde_json::from_str(&line).context("the node runs another release of rankwire")?;
        answer.map_err(Failure::new)
    }

    /// From now on, what the process prints goes to standard error.
    pub fn pass_on_output(&mut self) {
        self.lines = never();
    }

    /// Tells the agents to exit.
    pub fn close_input(&mut self) {
        self.input = None;
        self.child.expect_exit();
    }

    fn next_marked(&mut self, timeout: Duration) -> Result<String> {
        let deadline = Instant::now() + timeout;
        let mut exited = None;
        while Instant::now() < deadline {
            // The output may outlive the process, since a shared `ssh` connection keeps it open.
            match self.lines.recv_timeout(Duration::from_millis(250)) {
                Ok(line) => match line.split_once(MARK) {
                    Some((_, marked)) => return Ok(marked.trim_end().into()),
                    None => self.remember(&line),
                },
                Err(RecvTimeoutError::Timeout) if exited.is_none() => {
                    exited = self.child.try_wait()?
                }
                Err(_) => {
                    let status = self.child.wait_for_exit().map(|status| status.to_string());
                    let status = status.as_deref().unwrap_or("it closed its output");
                    return Err(self.give_up(format!("{} failed ({status})", self.program)));
                }
            }
        }
        Err(self.give_up(format!("{} gave no answer in {} s", self.program, timeout.as_secs())))
    }

    fn remember(&mut self, line: &str) {
        if !line.trim().is_empty() {
            self.other_output.push_back(printable(line.trim()));
        }
        if self.other_output.len() > KEPT_LINES {
            self.other_output.pop_front();
        }
    }

    fn give_up(&mut self, what: String) -> Failure {
        self.child.kill();
        self.other_output.iter().fold(Failure::new(what), Failure::hint)
    }
}

fn read_lines(output: PipeReader, listener: &Sender<String>) {
    let mut output = BufReader::new(output);
    let mut line = Vec::new();
    while let Ok(1..) = output.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line) {
        if listener.send(String::from_utf8_lossy(&line).into_owned()).is_err() {
            let _ = io::stderr().write_all(&line);
        }
        line.clear();
    }
}
