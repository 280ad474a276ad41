//! The virtual topologies of communicators. Ranks are never reordered.

pub mod cartesian;
pub mod distributed;
pub mod graph;

use rankwire_engine::{Call, Comm, PROC_NULL, construct};

use crate::abi::abi;
use crate::args::{self, Ptr};
use crate::comm::Communicator;
use crate::error::{Result, ensure, error};
use crate::group;
use crate::object::Handle;

/// A rank's neighbours, in the order of the blocks of a neighbourhood collective.
pub struct Neighborhood {
    pub sources: Vec<usize>,
    pub destinations: Vec<usize>,
    kind: TopologyKind,
}

enum TopologyKind {
    Cartesian(rankwire_engine::Geometry),
    Graph(graph::Graph),
    Distributed(Option<distributed::Weights>),
}

impl Neighborhood {
    pub fn of(comm: &Communicator) -> Result<&Self> {
        comm.topology.as_deref().ok_or_else(|| error!(Topology, "the communicator has no topology"))
    }

    pub fn is_cartesian(&self) -> bool {
        matches!(self.kind, TopologyKind::Cartesian(_))
    }
}

/// The caller's rank in a topology of the first `size` ranks.
fn place(comm: &Comm, size: usize) -> Result<Option<usize>> {
    let ranks = comm.size();
    ensure!(size <= ranks, Arg, "the topology has {size} ranks, and the communicator only {ranks}");
    Ok((comm.rank() < size).then_some(comm.rank()))
}

/// A communicator of the first `size` ranks.
fn first_ranks(comm: &Comm, size: usize, call: Call) -> Result<Option<Comm>> {
    Ok(construct::split(comm, place(comm, size)?.map(|_| 0), 0, call)?)
}

fn c_rank(rank: usize) -> i32 {
    if rank == PROC_NULL { abi().proc_null } else { rank as i32 }
}

/// Writes as many of `values` as the array has room for.
fn write_up_to(array: Ptr<i32>, capacity: i32, values: &[usize]) -> Result {
    array.fill(values.iter().map(|&value| value as i32).take(args::natural("length", capacity)?))
}

pub fn map(comm: Handle<Communicator>, size: usize, rank: Ptr<i32>) -> Result {
    rank.set(group::rank_or_undefined(place(comm.get()?.intra()?, size)?))
}

pub fn test(comm: Handle<Communicator>, kind: Ptr<i32>) -> Result {
    kind.set(match comm.get()?.topology.as_ref().map(|topology| &topology.kind) {
        Some(TopologyKind::Cartesian(_)) => abi().cart,
        Some(TopologyKind::Graph(_)) => abi().graph,
        Some(TopologyKind::Distributed(_)) => abi().dist_graph,
        None => abi().undefined,
    })
}
