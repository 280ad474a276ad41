//! Which links between a job's nodes are silent. A node that is cut off finds all its peers silent, so one node's
//! report does not say which end of a link is at fault.

use std::collections::BTreeSet;

/// Pairs of a silent node and the node that reported it.
#[derive(Default)]
pub struct SilentLinks(BTreeSet<(u32, u32)>);

impl SilentLinks {
    pub fn insert(&mut self, subject: u32, reporter: u32) {
        self.0.insert((subject, reporter));
    }

    /// Says whether there was such a report.
    pub fn remove(&mut self, subject: u32, reporter: u32) -> bool {
        self.0.remove(&(subject, reporter))
    }

    /// Drops the links of a dead node, which say nothing of their other ends.
    pub fn forget(&mut self, node: u32) {
        self.0.retain(|&(subject, reporter)| subject != node && reporter != node);
    }

    pub fn contains(&self, subject: u32, reporter: u32) -> bool {
        self.0.contains(&(subject, reporter))
    }

    /// Whether any node finds this one silent.
    pub fn is_reported(&self, subject: u32) -> bool {
        self.0.range((subject, 0)..=(subject, u32::MAX)).next().is_some()
    }

    /// How many of a node's links are silent, whichever end said so.
    pub fn count(&self, node: u32) -> usize {
        let both_ways = self.0.iter().flat_map(|&(one, other)| [(one, other), (other, one)]);
        both_ways.filter(|&(near, _)| near == node).collect::<BTreeSet<_>>().len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_off_node_has_the_most_silent_links_until_it_is_forgotten() {
        let mut links = SilentLinks::default();
        for (subject, reporter) in [(0, 2), (1, 2), (2, 0)] {
            links.insert(subject, reporter);
        }
        assert_eq!([0, 1, 2].map(|node| links.count(node)), [1, 1, 2]);
        assert!(links.remove(1, 2) && !links.is_reported(1) && links.is_reported(2));
        links.forget(2);
        assert_eq!([0, 1, 2].map(|node| links.count(node)), [0, 0, 0]);
    }
}
