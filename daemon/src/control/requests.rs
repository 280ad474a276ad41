//! Answers the commands that have proved the key: launchers, `status`, `kill`, `logs`, `down` and `doctor`.

use std::time::Instant;

use mio::Interest;
use mio::net::TcpStream;
use rankwire_link::{RELEASE, SecureError, Session, describe};
use uuid::Uuid;

use super::job::Job;
use super::source::Source;
use super::{Daemon, Note, admission};
use crate::channel::probe;
use crate::cluster::Address;
use crate::process::{Topology, core_count};
use crate::protocol::{Event, Launch, NodeStatus, Reply, Request};

/// What a shell reports for a process that SIGKILL ended.
const KILLED_CODE: u8 = 137;

/// A command's connection. It gets one answer at a time, so it can make the daemon hold no more than one.
pub(super) struct Caller {
    stream: TcpStream,
    session: Session,
    /// Names the probe that a thread is running for it.
    awaited_probe: Option<Uuid>,
}

enum Outcome {
    Reply(Reply),
    /// The connection now belongs to the job with this key.
    Attach(usize),
    Await(Uuid),
}

impl Daemon {
    pub(super) fn add_caller(&mut self, mut stream: TcpStream, session: Session) {
        let entry = self.callers.vacant_entry();
        let token = Source::Caller(entry.key()).into();
        if self
            .host
            .registry
            .register(&mut stream, token, Interest::READABLE | Interest::WRITABLE)
            .is_ok()
        {
            entry.insert(Caller { stream, session, awaited_probe: None });
        }
    }

    pub(super) fn serve(&mut self, key: usize, now: Instant) {
        if let Err(error) = self.converse(key, now) {
            log::debug!("a command left: {error}");
            self.callers.remove(key);
        }
    }

    pub(super) fn finish_probe(&mut self, probe: Uuid, reply: &Reply, now: Instant) {
        let Some((key, caller)) =
            self.callers.iter_mut().find(|(_, caller)| caller.awaited_probe == Some(probe))
        else {
            return;
        };
        caller.awaited_probe = None;
        match caller.session.push(reply) {
            Ok(()) => self.serve(key, now),
            Err(_) => drop(self.callers.remove(key)),
        }
    }

    fn converse(&mut self, key: usize, now: Instant) -> Result<(), SecureError> {
        while let Some(caller) = self.callers.get_mut(key) {
            if !caller.session.flush(&mut caller.stream)? || caller.awaited_probe.is_some() {
                break;
            }
            let Some(request) = caller.session.receive(&mut caller.stream)? else { break };
            match self.answer(request, now) {
                Outcome::Reply(reply) => self.callers[key].session.push(&reply)?,
                Outcome::Await(probe) => self.callers[key].awaited_probe = Some(probe),
                Outcome::Attach(job) => {
                    self.callers[key].session.push(&Reply::Attached)?;
                    let Caller { stream, session, .. } = self.callers.remove(key);
                    self.jobs[job].attach(stream, session, &self.host, now);
                }
            }
        }
        Ok(())
    }

    fn answer(&mut self, request: Request, now: Instant) -> Outcome {
        let outcome = match request {
            Request::Launch(launch) => self.launch(*launch, now).map(Outcome::Attach),
            Request::Resume { job } => self.job_key(job).map(Outcome::Attach),
            Request::Status => Ok(Outcome::Reply(Reply::Status(self.status(now)))),
            Request::Kill { job } => self.job_key(job).map(|key| {
                log::info!("job {job}: killed on request");
                let message = "the job was killed by `rankwire kill`".into();
                self.jobs[key].fail_with(Event::Failed { message, code: KILLED_CODE });
                Outcome::Reply(Reply::Done)
            }),
            Request::Inspect { job, query } => self.job_key(job).map(|key| {
                Outcome::Reply(Reply::Inspect(self.jobs[key].inspect(query, &self.host)))
            }),
            Request::Topology => Topology::of_this_process()
                .map(|topology| Outcome::Reply(Reply::Topology(topology)))
                .map_err(|error| format!("it cannot list its CPUs: {error}")),
            Request::Logs => Ok(Outcome::Reply(Reply::Logs(self.journal.text()))),
            Request::Shutdown => {
                self.stop("on request", now);
                Ok(Outcome::Reply(Reply::Done))
            }
            Request::Probe(address) => self.probe(address).map(Outcome::Await),
        };
        outcome.unwrap_or_else(|reason| Outcome::Reply(Reply::Refused(reason)))
    }

    fn launch(&mut self, launch: Launch, now: Instant) -> Result<usize, String> {
        let id = launch.shape.id;
        // The launcher asks again if its connection broke before the answer came.
        if let Ok(key) = self.job_key(id) {
            let same_place = self.jobs[key].launch.node == launch.node;
            return same_place
                .then_some(key)
                .ok_or_else(|| format!("node {} is named twice", self.host.node_name));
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
            .and_then(|()| Job::prepare(key, launch, &self.host, now))
            .inspect_err(|reason| {
                log::warn!("job {id}: refused: {}", reason.lines().next().unwrap_or_default())
            })?;
        let status = job.status(now);
        log::info!("job {id}: {} of {} ranks: {}", status.ranks.len(), status.size, status.command);
        Ok(self.jobs.insert(job))
    }

    pub(super) fn job_key(&self, id: Uuid) -> Result<usize, String> {
        let found = self.jobs.iter().find(|(_, job)| job.id() == id && !job.is_released());
        found
            .map(|(key, _)| key)
            .ok_or_else(|| format!("node {} has no job {id}", self.host.node_name))
    }

    fn status(&self, now: Instant) -> NodeStatus {
        let mut jobs: Vec<_> = self
            .jobs
            .iter()
            .filter(|(_, job)| !job.is_released())
            .map(|(_, job)| job.status(now))
            .collect();
        jobs.sort_by_key(|job| std::cmp::Reverse(job.age));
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
    fn probe(&self, address: Address) -> Result<Uuid, String> {
        let (id, key, notes) = (Uuid::new_v4(), self.key.clone(), self.host.notes.clone());
        let run = move || {
            let resolved = address.resolve().unwrap_or_default();
            notes.send(Note::Probed(
                id,
                Box::new(Reply::Probed { resolved, outcome: probe(&address, &key) }),
            ));
        };
        std::thread::Builder::new()
            .spawn(run)
            .map_err(|error| format!("cannot start a probe: {}", describe(&error)))?;
        Ok(id)
    }
}
