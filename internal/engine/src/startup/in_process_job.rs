//! What stands in for the daemon when all of a job's ranks are in one process.

use std::collections::BTreeSet;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use rankwire_device::{
    Departure, Header, JobShape, Placement, RingWriter, Segment, Settings, Urgency,
};

use crate::progress::{Engine, Host, Supervisor};
use crate::{Error, ErrorKind, Result};

pub(crate) struct InProcessJob {
    segment: Segment,
    nodes: Option<Placement>,
    is_threads: bool,
    members: Mutex<Vec<Member>>,
}

struct Member {
    engine: Weak<Engine>,
    /// The ring that a daemon would write to. It has room for a notice about every rank.
    notices: RingWriter,
    departure: Option<Departure>,
}

/// Unwinds the thread of a rank that called `abort`.
pub(super) struct Aborted(pub Error);

impl InProcessJob {
    /// `nodes` has a number for each rank, if they are to behave as if on several nodes.
    pub fn new(
        ranks: usize,
        nodes: Option<&[usize]>,
        settings: Settings,
        is_threads: bool,
    ) -> Result<Arc<Self>> {
        rankwire_sys::checkers::load_memcheck_suppressions();
        let node_names = vec![rankwire_sys::process::host_name()];
        let (id, node_of_rank) = (uuid::Uuid::new_v4(), vec![0; ranks]);
        let shape = JobShape { id, node_of_rank, node_names, settings };
        let segment = Segment::create(&shape, 0).map_err(|error| {
            Error::new(ErrorKind::Startup, format!("cannot start a job of {ranks} ranks: {error}"))
        })?;
        let nodes = nodes.map(|nodes| split_into_nodes(shape, nodes)).transpose()?;
        let member = |rank| Member {
            engine: Weak::new(),
            notices: segment.writer(ranks, rank),
            departure: None,
        };
        let members = Mutex::new((0..ranks).map(member).collect());
        Ok(Arc::new(Self { segment, nodes, is_threads, members }))
    }

    pub fn start_rank(self: &Arc<Self>, rank: u32, single_caller: bool) -> Result<Arc<Engine>> {
        let engine =
            Engine::start(self.segment.clone(), rank, Host::Process(self.clone()), single_caller)?;
        self.members.lock()[rank as usize].engine = Arc::downgrade(&engine);
        Ok(engine)
    }

    /// How each rank has left, if it has.
    pub fn departures(&self) -> Vec<Option<Departure>> {
        self.members.lock().iter().map(|member| member.departure).collect()
    }

    /// Makes every call of every rank return `error`.
    pub fn end(&self, error: &Error) {
        let engines: Vec<_> =
            self.members.lock().iter().filter_map(|member| member.engine.upgrade()).collect();
        for engine in engines {
            if let Ok(mut state) = engine.enter_from_any_thread() {
                state.operations.close(error.clone());
            }
        }
    }
}

fn split_into_nodes(shape: JobShape, nodes: &[usize]) -> Result<Placement> {
    let invalid = |problem: String| Error::new(ErrorKind::InvalidArgument, problem);
    let (ranks, listed) = (shape.node_of_rank.len(), nodes.len());
    if listed != ranks {
        let problem = format!("a local job of {ranks} ranks needs a node for each, not {listed}");
        return Err(invalid(problem));
    }
    let numbers = Vec::from_iter(BTreeSet::from_iter(nodes));
    let index_of = |node| numbers.partition_point(|&other| other < node) as u32;
    let node_of_rank = nodes.iter().map(index_of).collect();
    let node_names = numbers.iter().map(|number| format!("node{number}")).collect();
    Placement::new(JobShape { node_of_rank, node_names, ..shape })
        .map_err(|error| invalid(error.to_string()))
}

impl Supervisor for InProcessJob {
    fn nodes(&self) -> Option<&Placement> {
        self.nodes.as_ref()
    }

    fn is_threads(&self) -> bool {
        self.is_threads
    }

    fn announce_departure(&self, rank: u32, departure: Departure) {
        let mut members = self.members.lock();
        if members[rank as usize].departure.is_some() {
            return;
        }
        members[rank as usize].departure = Some(departure);
        for member in members.iter_mut().filter(|member| member.departure.is_none()) {
            if member.notices.push(&Header::departed(rank, departure), &[]) {
                member.notices.notify(Urgency::Answer);
            }
        }
    }

    fn abort(&self, rank: u32, code: i32, reason: Option<String>) {
        let reason = reason.map(|reason| format!(": {reason}")).unwrap_or_default();
        let message = format!("rank {rank} aborted the job with code {code}{reason}");
        if self.is_threads {
            let error = Error::new(ErrorKind::RankLost, message).blaming(rank as usize);
            self.end(&error);
            std::panic::resume_unwind(Box::new(Aborted(error)));
        }
        eprintln!("error: {message}");
    }
}
