//! Graphs of which each rank knows only its own edges.

use rankwire_engine::{Call, construct};

use super::{Neighborhood, TopologyKind, write_up_to};
use crate::abi::abi;
use crate::args::{self, Ptr};
use crate::comm::{Communicator, derive::New};
use crate::error::{Result, ensure, error};
use crate::group;
use crate::object::Handle;

/// The weights of the incoming edges, and of the outgoing ones.
pub type Weights = [Vec<usize>; 2];

/// The incoming or the outgoing edges as C gives them: a length, ranks, and weights.
type Edges = (i32, Ptr<i32>, Ptr<i32>);

fn read_weights(weights: Ptr<i32>, len: usize) -> Result<Option<Vec<usize>>> {
    if weights.address() == abi().unweighted {
        return Ok(None);
    }
    let is_missing = len > 0 && weights.address() == abi().weights_empty;
    ensure!(!is_missing, Arg, "the weights of {len} edges are MPI_WEIGHTS_EMPTY");
    (0..len).map(|edge| args::natural("weight", weights.get_at(edge)?).map(Some)).collect()
}

fn publish(
    call: Call,
    comm: &Communicator,
    [sources, destinations]: [Vec<usize>; 2],
    weights: Option<Weights>,
    new: New,
) -> Result {
    let topology = Neighborhood { sources, destinations, kind: TopologyKind::Distributed(weights) };
    comm.publish_child(Some(construct::dup(comm.intra()?, call)?), Some(topology), new)
}

fn weights(topology: &Neighborhood) -> Result<Option<&Weights>> {
    match &topology.kind {
        TopologyKind::Distributed(weights) => Ok(weights.as_ref()),
        _ => Err(error!(Topology, "the communicator's topology is not a distributed graph")),
    }
}

pub fn create_adjacent(
    call: Call,
    comm: Handle<Communicator>,
    incoming: Edges,
    outgoing: Edges,
    new: New,
) -> Result {
    let comm = comm.get()?;
    let read = |(degree, ranks, weights): Edges| -> Result<_> {
        let degree = args::natural("degree", degree)?;
        Ok((group::members(ranks, degree, comm.intra()?.size())?, read_weights(weights, degree)?))
    };
    let ((sources, in_weights), (destinations, out_weights)) = (read(incoming)?, read(outgoing)?);
    let weights = in_weights.zip(out_weights).map(Weights::from);
    publish(call, &comm, [sources, destinations], weights, new)
}

/// Any rank may name any edge, so each edge is first sent to its two ends.
pub fn create(
    call: Call,
    comm: Handle<Communicator>,
    n: i32,
    sources: Ptr<i32>,
    degrees: Ptr<i32>,
    destinations: Ptr<i32>,
    weights: Ptr<i32>,
    new: New,
) -> Result {
    let comm = comm.get()?;
    let raw = comm.intra()?;
    let mut origins = Vec::new();
    let sources = group::members(sources, args::natural("number of sources", n)?, raw.size())?;
    for (index, source) in sources.into_iter().enumerate() {
        let degree = args::natural("degree", degrees.get_at(index)?)?;
        origins.extend(std::iter::repeat_n(source, degree));
    }
    let destinations = group::members(destinations, origins.len(), raw.size())?;
    let weights = read_weights(weights, origins.len())?;

    // For each rank: which of its lists the edge joins, the rank at the other end, and the weight.
    let mut notices: Vec<Vec<u8>> = vec![Vec::new(); raw.size()];
    for (edge, (from, to)) in origins.into_iter().zip(destinations).enumerate() {
        let weight = weights.as_ref().map_or(1, |weights| weights[edge]);
        notices[to].extend([0, from, weight].map(usize::to_le_bytes).as_flattened());
        notices[from].extend([1, to, weight].map(usize::to_le_bytes).as_flattened());
    }
    let (mut ranks, mut own_weights): ([Vec<usize>; 2], Weights) = Default::default();
    let received = raw.or_give_up_next(raw.alltoall_object(notices, call))?.concat();
    for notice in received.as_chunks().0.as_chunks().0 {
        let [list, rank, weight] = notice.map(usize::from_le_bytes);
        ranks[list].push(rank);
        own_weights[list].push(weight);
    }
    publish(call, &comm, ranks, weights.map(|_| own_weights), new)
}

pub fn neighbors_count(
    comm: Handle<Communicator>,
    incoming: Ptr<i32>,
    outgoing: Ptr<i32>,
    weighted: Ptr<i32>,
) -> Result {
    let comm = comm.get()?;
    let topology = Neighborhood::of(&comm)?;
    weighted.set_flag(weights(topology)?.is_some())?;
    incoming.set_len(topology.sources.len())?;
    outgoing.set_len(topology.destinations.len())
}

pub fn neighbors(comm: Handle<Communicator>, incoming: Edges, outgoing: Edges) -> Result {
    let comm = comm.get()?;
    let topology = Neighborhood::of(&comm)?;
    let known_weights = weights(topology)?;
    let lists = [(incoming, &topology.sources), (outgoing, &topology.destinations)];
    for (list, ((capacity, ranks, weights), neighbors)) in lists.into_iter().enumerate() {
        write_up_to(ranks, capacity, neighbors)?;
        let is_wanted = ![abi().unweighted, abi().weights_empty].contains(&weights.address());
        if let Some(known) = known_weights.filter(|_| is_wanted) {
            write_up_to(weights, capacity, &known[list])?;
        }
    }
    Ok(())
}
