//! The thread that makes a job grow: it spawns worlds, and connects the job to others.
//!
//! Each request is several steps, some of which dial daemons and block. So requests are served here, one at a time, and
//! the launcher's loop is asked to take the steps that change the job.

mod connect;
mod hosts;
mod outages;
mod spawn;

use std::io;
use std::path::PathBuf;

use crossbeam::channel::{self, Sender};
use rankwire_daemon::cluster::NodeConfig;
use rankwire_daemon::mailbox::Mailbox;
use rankwire_device::growth::{JobAnswer, JobRequest};
use rankwire_device::limits::MAX_RANKS;
use rankwire_link::ClusterKey;
use rankwire_sys::limits::spawn_thread;

use super::args::ProgramArgs;
use super::job::{Launcher, LauncherEvent};
use super::launch::JobTerms;
use super::programs::Preparation;
use crate::failure::{Result, failure};

/// Where and how a job can grow.
pub struct GrowthSite {
    pub key: ClusterKey,
    /// The daemons that are up, with the slots of each.
    pub nodes: Vec<(NodeConfig, u32)>,
    /// The cluster file, if the daemons are standing ones.
    pub config: Option<PathBuf>,
    pub terms: JobTerms,
    pub preparation: Preparation,
    /// Spawned programs get the variables of this one.
    pub first_program: ProgramArgs,
}

/// A rank's request, and where the answer goes.
pub struct RankRequest {
    pub rank: u32,
    pub ticket: u32,
    pub request: JobRequest,
}

/// Something for the launcher's loop to try in each of its turns, until it says that it is done.
pub type Step = Box<dyn FnMut(&mut Launcher) -> bool + Send>;

struct Grower {
    site: GrowthSite,
    mailbox: Mailbox<LauncherEvent>,
}

/// Starts the thread. It is never joined, since it may be dialling a dead node when the job ends.
pub fn start(site: GrowthSite, mailbox: Mailbox<LauncherEvent>) -> io::Result<Sender<RankRequest>> {
    let (sender, requests) = channel::bounded(MAX_RANKS);
    let grower = Grower { site, mailbox };
    let serve = move || requests.into_iter().try_for_each(|request| grower.serve(request));
    spawn_thread("growth", serve).map(|_| sender)
}

impl Grower {
    fn serve(&self, RankRequest { rank, ticket, request }: RankRequest) -> Result<()> {
        self.wait_for(|job| job.begin_growth().then_some(Ok(())))?;
        let answer = match request {
            JobRequest::Spawn { programs, parent } => {
                self.spawn(rank, &programs, parent).map(JobAnswer::Spawned)
            }
            JobRequest::Connect { job, node } => {
                self.connect(job, node.as_deref()).map(|_| JobAnswer::Done)
            }
            JobRequest::Lookup { service } => self.look_up(&service).map(JobAnswer::Port),
            _ => Ok(JobAnswer::Done),
        };
        self.step(move |job| {
            job.end_growth();
            job.answer(rank, ticket, answer);
            Ok(())
        })
    }

    /// Has the launcher's loop make a call.
    fn step<T: Send + 'static>(
        &self,
        call: impl FnOnce(&mut Launcher) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let mut call = Some(call);
        self.wait_for(move |job| call.take().map(|call| call(job)))
    }

    /// Has the launcher's loop make a call in each turn, until it gives something.
    fn wait_for<T: Send + 'static>(
        &self,
        mut call: impl FnMut(&mut Launcher) -> Option<Result<T>> + Send + 'static,
    ) -> Result<T> {
        let (sender, outcome) = channel::bounded(1);
        let step = move |job: &mut Launcher| call(job).map(|it| sender.send(it)).is_some();
        self.mailbox.send(LauncherEvent::Step(Box::new(step)));
        outcome.recv().unwrap_or_else(|_| Err(failure!("the job has ended")))
    }

    fn wait_until_all_have_met(&self) -> Result<()> {
        self.wait_for(|job| job.have_all_met().then_some(Ok(())))
    }
}
