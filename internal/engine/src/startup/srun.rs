//! How the tasks of `srun --mpi=pmi2` become a job. They meet twice through PMI-2: to share where their daemons listen,
//! and to hear the job's id. [`rankwire_device::tasks`] has the other side.
//!
//! A task that fails publishes its error and still comes to the next meeting, so that all fail with that one message.

use std::io::{self, ErrorKind, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Command, Stdio};
use std::time::Duration;

use rankwire_device::PROTOCOL_VERSION;
use rankwire_device::join::{COMMAND_VARIABLE, JoinRequest, Joined, join_through};
use rankwire_device::tasks::{self, Answer, DaemonOrder, LaunchOrder, TaskNode};
use rankwire_link::ClusterKey;
use rankwire_sys::affinity::CpuMask;
use rankwire_sys::descriptor::duplicate_inherited;
use rankwire_sys::process::host_name;
use serde::Serialize;
use serde::de::DeserializeOwned;
use uuid::Uuid;

use super::pmi::{Pmi, Store};
use crate::growth::find_command;
use crate::progress::note_cpus_of_tasks;

const TIMEOUT_VARIABLE: &str = "RANKWIRE_JOIN_TIMEOUT";
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(600);
/// How long the tasks wait for each other before they say so.
const NOTICE_DELAY: Duration = Duration::from_secs(30);
/// The variables that would make the ranks of a spawn take themselves for tasks.
const PMI_VARIABLES: [&str; 4] = ["PMI_FD", "PMI_JOBID", "PMI_RANK", "PMI_SIZE"];

/// This process's place in a Slurm step that offers PMI-2.
pub(super) struct SrunTask {
    descriptor: i32,
    step: String,
    rank: u32,
    pub size: u32,
    /// Those of this node, in ascending order.
    local_ranks: Vec<u32>,
}

impl SrunTask {
    /// `None` for a step of one task, which runs as a program on its own.
    pub fn of_this_process() -> Option<Self> {
        let task = Self {
            descriptor: number("PMI_FD")?,
            // MPICH's launcher, which may itself run under `srun`, sets the other variables but not this one.
            step: std::env::var("PMI_JOBID").ok().filter(|id| !id.contains(';'))?,
            rank: number("PMI_RANK")?,
            size: number("PMI_SIZE")?,
            local_ranks: tasks::ranks_on_this_node()?,
        };
        (task.size > 1 && task.local_ranks.contains(&task.rank) && !describes_shell("PMI_SIZE"))
            .then_some(task)
    }

    pub fn join(&self) -> Answer<Joined> {
        let pmi = self.open_pmi()?;
        let (job, socket_name, cpus) = self.meet(&pmi)?;
        pmi.close().map_err(lost_slurm)?;
        note_cpus_of_tasks(&cpus);
        join_through(&socket_name, JoinRequest { job, rank: self.rank })
            .map_err(|error| error.to_string())
    }

    fn open_pmi(&self) -> Answer<Pmi> {
        let socket = duplicate_inherited(self.descriptor);
        socket.and_then(|it| Pmi::open(it.into(), &self.step, self.rank)).map_err(|error| {
            format!(
                "task {} cannot use the PMI-2 connection that srun gave it (PMI_FD={}): {error}\n  \
                 each srun starts one MPI program, and whatever wraps that must leave the descriptor open",
                self.rank, self.descriptor
            )
        })
    }

    /// Gives the job's id, the name of the daemon's socket, and the CPUs of this node's tasks.
    fn meet(&self, pmi: &Pmi) -> Answer<(Uuid, String, Vec<u32>)> {
        let own_cpus = CpuMask::of_this_thread().map(|mask| mask.cpus()).unwrap_or_default();
        publish(pmi, Store::Node, &format!("cpus-{}", self.rank), &Ok(own_cpus))?;
        if self.rank == 0 {
            let key = ClusterKey::generate().map(|key| key.to_hex());
            let key = key.map_err(|error| format!("cannot make the job's key: {error}"));
            publish(pmi, Store::Job, "key", &key)?;
        }
        let daemon = (self.rank == self.local_ranks[0]).then(|| Helper::start("daemon"));
        if let Some(daemon) = &daemon {
            let node = daemon.as_ref().map_err(String::clone).and_then(Helper::answer::<TaskNode>);
            publish(pmi, Store::Job, &format!("node-{}", self.rank), &node)?;
        }
        self.fence(pmi)?;

        if let Some(daemon) = &daemon {
            let served = daemon.as_ref().map_err(String::clone).and_then(|it| self.serve(pmi, it));
            publish(pmi, Store::Node, "daemon", &served)?;
            if self.rank == 0 {
                publish(pmi, Store::Job, "job", &self.launch(pmi, served.map(|(_, cpus)| cpus)))?;
            }
        }
        self.fence(pmi)?;
        let (job, served) = (look_up(pmi, Store::Job, "job"), look_up(pmi, Store::Node, "daemon"));
        // Where this node's daemon has failed, the launcher can only say that it is missing.
        let (socket_name, cpus) = served?;
        Ok((job?, socket_name, cpus))
    }

    /// Has the daemon serve, and gives the name of its socket and the CPUs of this node's tasks.
    fn serve(&self, pmi: &Pmi, daemon: &Helper) -> Answer<(String, Vec<u32>)> {
        look_up::<TaskNode>(pmi, Store::Job, &format!("node-{}", self.rank))?;
        let mut cpus = Vec::new();
        for rank in &self.local_ranks {
            cpus.extend(look_up::<Vec<u32>>(pmi, Store::Node, &format!("cpus-{rank}"))?);
        }
        let cpus = CpuMask::of(&cpus).cpus();
        let order = DaemonOrder { key: look_up(pmi, Store::Job, "key")?, cpus: cpus.clone() };
        Ok((daemon.ask(&order)?, cpus))
    }

    fn launch(&self, pmi: &Pmi, cpus: Answer<Vec<u32>>) -> Answer<Uuid> {
        let (mut nodes, mut is_placed) = (Vec::new(), vec![false; self.size as usize]);
        // The lowest rank that is on none of the nodes so far is the first of another node.
        for rank in 0..is_placed.len() {
            if !is_placed[rank] {
                let node: TaskNode = look_up(pmi, Store::Job, &format!("node-{rank}"))?;
                for &rank in &node.ranks {
                    *is_placed
                        .get_mut(rank as usize)
                        .ok_or("SLURM_GTIDS contradicts PMI_SIZE")? = true;
                }
                nodes.push(node);
            }
        }
        let order = LaunchOrder { key: look_up(pmi, Store::Job, "key")?, cpus: cpus?, nodes };
        Helper::start("launcher")?.ask(&order)
    }

    /// Slurm does not tell the tasks when one of them ends without coming here, so the wait has a limit.
    fn fence(&self, pmi: &Pmi) -> Answer<()> {
        let limit = number(TIMEOUT_VARIABLE)
            .map_or(DEFAULT_TIMEOUT, |it: u32| Duration::from_secs(it.into()));
        let (size, cause) = (self.size, "one may have ended, or may not be an MPI program");
        pmi.begin_fence().map_err(lost_slurm)?;
        if pmi.end_fence(limit.min(NOTICE_DELAY)).map_err(lost_slurm)? {
            return Ok(());
        }
        // Two ranks speak, since either may be the one that is missing.
        if limit > NOTICE_DELAY && (self.rank == 0 || self.rank == size - 1) {
            let notice = format!(
                "warning: task {} still waits for all {size} tasks to join; {cause}\n",
                self.rank
            );
            let _ = io::stderr().write_all(notice.as_bytes());
        }
        match pmi.end_fence(limit.saturating_sub(NOTICE_DELAY)).map_err(lost_slurm)? {
            true => Ok(()),
            false => Err(format!(
                "not all of the {size} tasks of srun have joined in {} s; {cause}\n  {TIMEOUT_VARIABLE} allows more seconds",
                limit.as_secs()
            )),
        }
    }
}

/// Whether this count of processes is that of `srun --pty`, at whose shell the program was typed. The step's other tasks
/// then do not run it.
pub(super) fn describes_shell(variable: &str) -> bool {
    tasks::is_at_terminal_of_step()
        && number("SLURM_TASK_PID") != Some(std::process::id())
        && (variable.starts_with("SLURM_")
            || variable == "PMI_SIZE" && std::env::var_os("PMI_JOBID").is_some())
}

/// The connection to a `rankwire tasks` process. That stays a child, because Slurm may know a step's processes only by
/// their parents, and ends by itself.
struct Helper(UnixStream);

impl Helper {
    fn start(role: &str) -> Answer<Self> {
        let file = find_command();
        let start = || {
            let (ours, theirs) = UnixStream::pair()?;
            let mut command = Command::new(&file);
            command.args(["tasks", role, &PROTOCOL_VERSION.to_string(), "--"]);
            command.arg(std::env::current_exe()?).args(std::env::args_os().skip(1));
            if role == "launcher" {
                PMI_VARIABLES.iter().for_each(|name| _ = command.env_remove(name));
            } else {
                command.stdout(Stdio::null());
            }
            command.stdin(OwnedFd::from(theirs)).spawn().map(|_| Self(ours))
        };
        start().map_err(|error| {
            format!(
                "under srun, a job needs the command `rankwire` on each node, and {} cannot run {}: {error}\n  \
                 put it in PATH, or name it in {COMMAND_VARIABLE}, or start the job with `rankwire run`, which copies it",
                host_name(),
                file.display()
            )
        })
    }

    fn ask<T: DeserializeOwned>(&self, order: &impl Serialize) -> Answer<T> {
        // If the process has ended, its answer or its silence says why.
        let _ = tasks::send(&self.0, order);
        self.answer()
    }

    fn answer<T: DeserializeOwned>(&self) -> Answer<T> {
        tasks::receive(&self.0).unwrap_or_else(|error| {
            let cause = match error.kind() {
                ErrorKind::UnexpectedEof => "it ended at once".into(),
                _ => error.to_string(),
            };
            Err(format!(
                "{} on {} did not start the job: {cause}\n  it must be of the same release of Rankwire as this program",
                find_command().display(),
                host_name()
            ))
        })
    }
}

fn publish<T: Serialize>(pmi: &Pmi, store: Store, key: &str, value: &Answer<T>) -> Answer<()> {
    let bytes = postcard::to_stdvec(value).map_err(|error| error.to_string())?;
    pmi.put(store, key, &hex::encode(bytes)).map_err(lost_slurm)
}

fn look_up<T: DeserializeOwned>(pmi: &Pmi, store: Store, key: &str) -> Answer<T> {
    let bytes = hex::decode(pmi.get(store, key).map_err(lost_slurm)?).unwrap_or_default();
    postcard::from_bytes(&bytes)
        .map_err(|_| "the tasks of srun were built with different releases of Rankwire")?
}

fn lost_slurm(error: io::Error) -> String {
    format!("cannot meet the other tasks through Slurm's PMI-2: {error}")
}

fn number<T: std::str::FromStr>(variable: &str) -> Option<T> {
    std::env::var(variable).ok()?.trim().parse().ok()
}
