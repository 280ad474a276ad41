//! What ranks ask of their launcher. It keeps the job's published names itself, and has a thread do whatever blocks.

use std::collections::btree_map::Entry;

use rankwire_daemon::protocol::JobCommand;
use rankwire_device::growth::{JobAnswer, JobRequest, News};
use rankwire_device::limits::{MAX_NAME_BYTES, MAX_PUBLISHED_NAMES};

use super::Launcher;
use crate::failure::{IoContext, Result, bail, failure};
use crate::run::growth::{self, RankRequest};

/// Keeps an answer short enough for a rank's ring, whatever paths it quotes.
const MAX_FAILURE_CHARS: usize = 4_096;

impl Launcher {
    pub(super) fn take_request(&mut self, asked: RankRequest) {
        let (rank, ticket) = (asked.rank, asked.ticket);
        let node = self.shape.node_of_rank[rank as usize] as usize;
        let answer = match asked.request {
            JobRequest::CatchUp => Ok(JobAnswer::Done),
            JobRequest::Connect { job, .. } if self.is_connected_to(job) => Ok(JobAnswer::Done),
            JobRequest::Publish { service, port } => self.publish(node, service, port),
            JobRequest::Unpublish { service, port } => self.unpublish(service, &port),
            JobRequest::Lookup { service } if self.published.contains_key(&service) => {
                Ok(JobAnswer::Port(self.published[&service].0.clone()))
            }
            _ => match self.queue(asked) {
                Ok(()) => return,
                Err(failure) => Err(failure),
            },
        };
        self.answer(rank, ticket, answer);
    }

    fn queue(&mut self, request: RankRequest) -> Result<()> {
        if let Some(site) = self.growth_site.take() {
            let started = growth::start(site, self.mailbox.clone());
            self.growth_requests = Some(started.io_context("the launcher cannot start a thread")?);
        }
        let queued = self.growth_requests.as_ref().and_then(|queue| queue.try_send(request).ok());
        queued.ok_or_else(|| failure!("the launcher can take no more requests"))
    }

    pub fn answer(&mut self, rank: u32, ticket: u32, answer: Result<JobAnswer>) {
        let answer =
            answer.map_err(|failure| format!("{:.MAX_FAILURE_CHARS$}", failure.to_string()));
        let command = JobCommand::Tell { rank, news: News::Answer { ticket, answer } };
        self.send_to(self.shape.node_of_rank[rank as usize] as usize, &command);
    }

    /// Says whether the job may grow yet, as it may once its first ranks have been started.
    pub fn begin_growth(&mut self) -> bool {
        self.release_ended_worlds();
        self.is_growing = self.input.is_some();
        self.is_growing
    }

    pub fn end_growth(&mut self) {
        self.is_growing = false;
    }

    pub(super) fn take_steps(&mut self) {
        let mut steps = std::mem::take(&mut self.steps);
        steps.retain_mut(|step| !self.concluding && !step(self));
        self.steps.append(&mut steps);
    }

    /// The publisher's daemon gets a copy, for other jobs to find.
    fn publish(&mut self, node: usize, service: String, port: String) -> Result<JobAnswer> {
        if service.len().max(port.len()) > MAX_NAME_BYTES {
            bail!("the name of a service or of a port may have {MAX_NAME_BYTES} bytes at most");
        } else if self.published.len() == MAX_PUBLISHED_NAMES {
            bail!("the job has published {MAX_PUBLISHED_NAMES} names, which is the limit");
        }
        let Entry::Vacant(entry) = self.published.entry(service.clone()) else {
            bail!("a port is already published under the name {service:?}");
        };
        entry.insert((port.clone(), node));
        self.send_to(node, &JobCommand::Publish { service, port: Some(port) });
        Ok(JobAnswer::Done)
    }

    fn unpublish(&mut self, service: String, port: &str) -> Result<JobAnswer> {
        let Some(&(_, node)) = self.published.get(&service).filter(|(known, _)| known == port)
        else {
            bail!("this job has not published that port under the name {service:?}");
        };
        self.published.remove(&service);
        self.send_to(node, &JobCommand::Publish { service, port: None });
        Ok(JobAnswer::Done)
    }
}
