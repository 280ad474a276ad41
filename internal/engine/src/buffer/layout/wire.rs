//! A footprint as bytes, so that a rank can tell another where its data belongs without listing blocks.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Footprint;
use super::tree::BlockTree;

/// A block of some length, or an earlier entry of the table by its index.
#[derive(Clone, Copy, Serialize, Deserialize)]
enum Reference {
    Run(usize),
    Node(usize),
}

#[derive(Serialize, Deserialize)]
enum WireNode {
    /// Copies of `item`, `stride` bytes apart.
    Repeat { count: usize, stride: isize, item: Reference },
    /// Each part with the distance from the part before, which is short in a variable-length encoding.
    List(Vec<(isize, Reference)>),
}

/// A node that several others share is entered once.
#[derive(Default)]
struct Table {
    nodes: Vec<WireNode>,
    index_by_address: FxHashMap<usize, usize>,
}

impl Table {
    fn enter(&mut self, tree: &BlockTree) -> Reference {
        let address = match tree {
            &BlockTree::Run(len) => return Reference::Run(len),
            BlockTree::Repeat(repeat) => Arc::as_ptr(repeat).addr(),
            BlockTree::List(list) => Arc::as_ptr(list).addr(),
        };
        if let Some(&index) = self.index_by_address.get(&address) {
            return Reference::Node(index);
        }
        let node = match tree {
            BlockTree::Run(_) => unreachable!("a run is its own reference"),
            BlockTree::Repeat(repeat) => {
                let item = self.enter(&repeat.item);
                WireNode::Repeat { count: repeat.count, stride: repeat.stride, item }
            }
            BlockTree::List(list) => {
                let mut previous = 0;
                let mut steps = Vec::with_capacity(list.parts.len());
                for part in &list.parts {
                    steps.push((part.displacement - previous, self.enter(&part.tree)));
                    previous = part.displacement;
                }
                WireNode::List(steps)
            }
        };
        self.index_by_address.insert(address, self.nodes.len());
        self.nodes.push(node);
        Reference::Node(self.nodes.len() - 1)
    }
}

impl Footprint {
    pub fn encode(&self) -> Vec<u8> {
        let mut table = Table::default();
        let root = table.enter(&self.tree);
        postcard::to_stdvec(&(self.start, root, table.nodes))
            .expect("integers and vectors always serialise")
    }

    /// Rebuilds through the checked constructors, so that any bytes give a sound footprint or `None`.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let (start, root, nodes): (isize, Reference, Vec<WireNode>) =
            postcard::from_bytes(bytes).ok()?;
        let mut built = Vec::with_capacity(nodes.len());
        for node in nodes {
            let footprint = match node {
                WireNode::Repeat { count, stride, item } => {
                    resolve(item, 0, &built)?.repeated(count, stride)?
                }
                WireNode::List(steps) => {
                    let mut at = 0isize;
                    let parts = steps.into_iter().map(|(step, part)| {
                        at = at.checked_add(step)?;
                        resolve(part, at, &built)
                    });
                    Self::joined(parts.collect::<Option<_>>()?)?
                }
            };
            built.push(footprint);
        }
        resolve(root, start, &built)
    }
}

fn resolve(reference: Reference, at: isize, built: &[Footprint]) -> Option<Footprint> {
    match reference {
        Reference::Run(len) => Footprint::placed(at, BlockTree::Run(len)),
        Reference::Node(index) => built.get(index)?.clone().shifted(at),
    }
}
