//! Answers the commands that have proved the key: launchers, `status`, `kill`, `logs`, `down` and `doctor`.

use std::time::{Duration, Instant};

use mio::net::TcpStream;
use rankwire_link::{RELEASE, SecureError, Session, describe};
use rankwire_sys::limits::spawn_thread;
use socket2::{SockRef, TcpKeepalive};
use uuid::Uuid;

use super::job::NodeJob;
use super::source::{PollSource, READ_WRITE};
use super::{Daemon, WorkerEvent, admission};
use crate::channel::probe;
use crate::cluster::NodeAddress;
use crate::process::{Topology, core_count};
use crate::protocol::{DaemonReply, DaemonRequest, JobEvent, JobStatus, Launch, NodeStatus};

/// What a shell reports for a process that SIGKILL ended.
const KILLED_CODE: u8 = 137;
/// After this long the kernel probes a command's connection, and ends it if the other end is gone.
const IDLE_TIME: Duration = Duration::from_secs(120);

/// A command's connection. Its next request is read only after the last reply is written, which bounds memory.
pub(super) struct CommandConnection {
    stream: TcpStream,
    session: Session,
    /// The ticket of the request that a thread or a launcher is working on for it.
    awaited: Option<Uuid>,
}

enum RequestAction {
    Reply(DaemonReply),
    /// The connection now belongs to the job with this key.
    Attach(usize),
    /// The same, as its idle connection.
    AttachIdle(usize),
    Await(Uuid),
}

impl Daemon {
    pub(super) fn add_command(&mut self, mut stream: TcpStream, session: Session) {
        // A command that gave up on this connection in an outage closes it, but this end may never hear of that.
        let _ = SockRef::from(&stream).set_tcp_keepalive(&TcpKeepalive::new().with_time(IDLE_TIME));
        let entry = self.commands.vacant_entry();
        let token = PollSource::Command(entry.key()).into();
        if self.host.registry.register(&mut stream, token, READ_WRITE).is_ok() {
            entry.insert(CommandConnection { stream, session, awaited: None });
        }
    }

    pub(super) fn serve(&mut self, key: usize, now: Instant) {
        if let Err(error) = self.serve_requests(key, now) {
            log::debug!("a command left: {error}");
            self.commands.remove(key);
        }
    }

    pub(super) fn finish_request(&mut self, ticket: Uuid, reply: &DaemonReply, now: Instant) {
        let asker = self.commands.iter_mut().find(|(_, command)| command.awaited == Some(ticket));
        let Some((key, command)) = asker else { return };
        command.awaited = None;
        match command.session.push(reply) {
            Ok(()) => self.serve(key, now),
            Err(_) => drop(self.commands.remove(key)),
        }
    }

    fn serve_requests(&mut self, key: usize, now: Instant) -> Result<(), SecureError> {
        while let Some(command) = self.commands.get_mut(key) {
            if !command.session.flush(&mut command.stream)? || command.awaited.is_some() {
                break;
            }
            let Some(request) = command.session.receive(&mut command.stream)? else { break };
            let refusal = |reason| RequestAction::Reply(DaemonReply::Refused(reason));
            match self.answer(request, now).unwrap_or_else(refusal) {
                RequestAction::Reply(reply) => self.commands[key].session.push(&reply)?,
                RequestAction::Await(ticket) => self.commands[key].awaited = Some(ticket),
                RequestAction::Attach(job) => {
                    let CommandConnection { stream, session, .. } = self.take_for_job(key)?;
                    self.jobs[job].attach(stream, session, &self.host);
                }
                RequestAction::AttachIdle(job) => {
                    let stream = self.take_for_job(key)?.stream;
                    self.jobs[job].attach_idle(stream, &self.host);
                }
            }
        }
        Ok(())
    }

    /// The reply goes before the job's old socket is reset. It fails on a dial that the launcher has given up
    /// meanwhile, which must not replace a socket that works.
    fn take_for_job(&mut self, key: usize) -> Result<CommandConnection, SecureError> {
        let command = &mut self.commands[key];
        command.session.push(&DaemonReply::Attached)?;
        command.session.flush(&mut command.stream)?;
        Ok(self.commands.remove(key))
    }

    fn answer(&mut self, request: DaemonRequest, now: Instant) -> Result<RequestAction, String> {
        Ok(RequestAction::Reply(match request {
            DaemonRequest::Launch(launch) => {
                return self.launch(*launch, now).map(RequestAction::Attach);
            }
            DaemonRequest::Resume { job } => return self.job_key(job).map(RequestAction::Attach),
            DaemonRequest::StayIdle { job } => {
                return self.job_key(job).map(RequestAction::AttachIdle);
            }
            DaemonRequest::Probe(address) => return self.probe(address).map(RequestAction::Await),
            DaemonRequest::Status => DaemonReply::Status(self.status(now)),
            DaemonRequest::Kill { job } => {
                let key = self.job_key(job)?;
                log::info!("job {job}: killed on request");
                let message = "the job was killed by `rankwire kill`".into();
                self.jobs[key].fail_with(JobEvent::Failed { message, code: KILLED_CODE });
                DaemonReply::Done
            }
            DaemonRequest::Inspect { job, query } => {
                let key = self.job_key(job)?;
                DaemonReply::Inspect(self.jobs[key].inspect(query, &self.host))
            }
            DaemonRequest::Topology => Topology::of_this_process()
                .map(DaemonReply::Topology)
                .map_err(|error| format!("it cannot list its CPUs: {error}"))?,
            DaemonRequest::Introduce { job, introduction } => {
                let worlds = self.jobs.iter_mut().map(|(_, world)| world);
                let worlds =
                    worlds.filter(|world| world.launch.origin.job == job && !world.released);
                // The first world lasts as long as its job.
                let world = worlds.min_by_key(|world| world.launch.origin.first_rank);
                let world = world.ok_or("that job has ended, or runs on other daemons")?;
                return Ok(RequestAction::Await(world.introduce(introduction)));
            }
            DaemonRequest::Lookup { service } => {
                let mut current = self.jobs.iter().filter(|(_, job)| !job.released);
                DaemonReply::Port(
                    current.find_map(|(_, job)| job.acquaintance.ports.get(&service).cloned()),
                )
            }
            DaemonRequest::Logs => DaemonReply::Logs(self.journal.text()),
            DaemonRequest::Shutdown => {
                self.stop("on request", now);
                DaemonReply::Done
            }
        }))
    }

    fn launch(&mut self, launch: Launch, now: Instant) -> Result<usize, String> {
        let id = launch.shape.id;
        // The launcher asks again if its connection broke before the answer came.
        if let Ok(key) = self.job_key(id) {
            if self.jobs[key].launch.node != launch.node {
                return Err(format!("node {} is named twice", self.host.node_name));
            }
            return Ok(key);
        }
        if self.stopping.is_some() {
            return Err(format!("the daemon of node {} is shutting down", self.host.node_name));
        }
        if launch.encrypt != self.host.tuning.encrypt {
            return Err(format!(
                "the cluster file says `encrypt = {}`, but the daemon of node {} was started with `encrypt = {}`\n  \
                 restart it with `rankwire up --restart`",
                launch.encrypt, self.host.node_name, self.host.tuning.encrypt
            ));
        }
        let promised =
            self.jobs.iter().map(|(_, job)| admission::descriptors_needed(&job.launch)).sum();
        let key = self.jobs.vacant_key();
        let job = admission::check(&launch, promised, self.descriptor_limit)
            .and_then(|()| NodeJob::prepare(key, launch, &self.host))
            .inspect_err(|reason| {
                log::warn!("job {id}: refused: {}", reason.lines().next().unwrap_or_default())
            })?;
        let (status, level) = (job.status(now), job.log_level());
        log::log!(
            level,
            "job {id}: {} of {} ranks: {}",
            status.ranks.len(),
            status.size,
            status.command
        );
        Ok(self.jobs.insert(job))
    }

    pub(super) fn job_key(&self, id: Uuid) -> Result<usize, String> {
        let found = self.jobs.iter().find(|(_, job)| job.id() == id && !job.released);
        let missing = || format!("node {} has no job {id}", self.host.node_name);
        found.map(|(key, _)| key).ok_or_else(missing)
    }

    fn status(&self, now: Instant) -> NodeStatus {
        let current = self.jobs.iter().filter(|(_, job)| !job.released);
        let mut worlds: Vec<_> = current.map(|(_, job)| job.status(now)).collect();
        worlds.sort_by_key(|world| std::cmp::Reverse(world.age));
        let mut jobs: Vec<JobStatus> = Vec::new();
        for world in worlds {
            match jobs.iter_mut().find(|job| job.id == world.id) {
                Some(job) => job.ranks.extend(world.ranks),
                None => jobs.push(world),
            }
        }
        NodeStatus {
            name: self.host.node_name.clone(),
            release: RELEASE.into(),
            pid: std::process::id(),
            address: self.address,
            uptime: now - self.started,
            cores: core_count(),
            descriptor_limit: self.descriptor_limit,
            tuning: self.host.tuning,
            jobs,
            links: self.host.network.sockets(),
        }
    }

    /// Resolving and dialling block, so they get a thread.
    fn probe(&self, address: NodeAddress) -> Result<Uuid, String> {
        let (id, key, mailbox) = (Uuid::new_v4(), self.key.clone(), self.host.mailbox.clone());
        let run = move || {
            let resolved = address.resolve().unwrap_or_default();
            let reply = DaemonReply::Probed { resolved, outcome: probe(&address, &key) };
            mailbox.send(WorkerEvent::Probed(id, Box::new(reply)));
        };
        spawn_thread("probe", run)
            .map_err(|error| format!("cannot start a probe: {}", describe(&error)))?;
        Ok(id)
    }
}
