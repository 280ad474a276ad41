//! Graphs that every rank knows whole.

use rankwire_engine::Call;

use super::{Neighborhood, TopologyKind, first_ranks, write_up_to};
use crate::args::{self, Ptr};
use crate::comm::{Communicator, derive::New};
use crate::error::{Result, ensure, error};
use crate::group;
use crate::object::Handle;

pub struct Graph {
    /// For each node, where its edges end.
    ends: Vec<usize>,
    edges: Vec<usize>,
}

impl Graph {
    pub fn read(nodes: i32, ends: Ptr<i32>, edges: Ptr<i32>) -> Result<Self> {
        let nodes = args::natural("number of nodes", nodes)?;
        let ends = (0..nodes).map(|node| args::natural("index", ends.get_at(node)?));
        let ends = ends.collect::<Result<Vec<_>>>()?;
        ensure!(ends.is_sorted(), Arg, "the graph's index decreases");
        Ok(Self { edges: group::members(edges, ends.last().copied().unwrap_or(0), nodes)?, ends })
    }

    pub fn nodes(&self) -> usize {
        self.ends.len()
    }

    fn of(comm: &Communicator) -> Result<&Self> {
        match &Neighborhood::of(comm)?.kind {
            TopologyKind::Graph(graph) => Ok(graph),
            _ => Err(error!(Topology, "the communicator was not made by MPI_Graph_create")),
        }
    }

    fn neighbors(&self, rank: i32) -> Result<&[usize]> {
        let node = group::member(rank, self.ends.len())?;
        let start = node.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        Ok(&self.edges[start..self.ends[node]])
    }
}

pub fn create(call: Call, comm: Handle<Communicator>, graph: Graph, new: New) -> Result {
    let comm = comm.get()?;
    let Some(raw) = first_ranks(comm.intra()?, graph.nodes(), call)? else { return new.clear() };
    let sources = graph.neighbors(raw.rank() as i32)?.to_vec();
    let topology =
        Neighborhood { destinations: sources.clone(), sources, kind: TopologyKind::Graph(graph) };
    comm.publish_child(Some(raw), Some(topology), new)
}

pub fn dimensions(comm: Handle<Communicator>, nodes: Ptr<i32>, edges: Ptr<i32>) -> Result {
    let comm = comm.get()?;
    let graph = Graph::of(&comm)?;
    nodes.set_len(graph.nodes())?;
    edges.set_len(graph.edges.len())
}

pub fn get(
    comm: Handle<Communicator>,
    max_nodes: i32,
    max_edges: i32,
    ends: Ptr<i32>,
    edges: Ptr<i32>,
) -> Result {
    let comm = comm.get()?;
    let graph = Graph::of(&comm)?;
    write_up_to(ends, max_nodes, &graph.ends)?;
    write_up_to(edges, max_edges, &graph.edges)
}

pub fn neighbors_count(comm: Handle<Communicator>, rank: i32, count: Ptr<i32>) -> Result {
    count.set_len(Graph::of(&*comm.get()?)?.neighbors(rank)?.len())
}

pub fn neighbors(comm: Handle<Communicator>, rank: i32, capacity: i32, ranks: Ptr<i32>) -> Result {
    write_up_to(ranks, capacity, Graph::of(&*comm.get()?)?.neighbors(rank)?)
}
