//! Which node each rank runs on.

use rankwire_device::limits::{MAX_LOCAL_RANKS, MAX_NODES, MAX_RANKS};
use rankwire_report::text::counted;

use super::args::{Args, MapBy};
use crate::failure::{Result, bail, failure};

/// The node of each rank, given each node's slots. The nodes that get ranks are always the first ones.
///
/// With no `size`, every slot gets a rank. Ranks beyond the slots are spread evenly.
pub fn place(size: Option<u32>, slots: &[u32], map_by: MapBy) -> Result<Vec<u32>> {
    let all_slots: u64 = slots.iter().map(|&count| u64::from(count)).sum();
    let size = size.map_or(all_slots, u64::from);
    if size > MAX_RANKS as u64 {
        bail!("a job of {size} ranks is over the limit of {MAX_RANKS}");
    }
    let extra = even_shares(size.saturating_sub(all_slots) as u32, slots.len() as u32);
    let room: Vec<u32> = slots.iter().zip(extra).map(|(slots, extra)| slots + extra).collect();
    let nodes = || (0..).zip(&room);
    let fill = |(node, &room): (u32, &u32)| std::iter::repeat_n(node, room as usize);
    let deal = |round| nodes().filter(move |(_, room)| round < **room).map(|(node, _)| node);
    Ok(match map_by {
        MapBy::Slot => nodes().flat_map(fill).take(size as usize).collect(),
        MapBy::Node => (0..size as u32).flat_map(deal).take(size as usize).collect(),
    })
}

/// The node of each rank, given the slots of each node and what the command line says of the order.
pub(super) fn place_job(args: &Args, size: Option<u32>, slots: &[u32]) -> Result<Vec<u32>> {
    if let Some(fixed) = &args.extras.node_of_rank {
        let size = size.map_or(fixed.len(), |size| size as usize);
        return Ok(fixed.iter().copied().cycle().take(size).collect());
    }
    let node_of_rank = place(size, slots, args.map_by)?;
    match args.extras.rank_by {
        Some(order) => place(None, &ranks_per_node(&node_of_rank), order),
        None => Ok(node_of_rank),
    }
}

fn ranks_per_node(node_of_rank: &[u32]) -> Vec<u32> {
    let mut counts = vec![0; nodes_used(node_of_rank)];
    node_of_rank.iter().for_each(|&node| counts[node as usize] += 1);
    counts
}

/// `total` in `parts` shares that differ by at most one, the larger first.
pub fn even_shares(total: u32, parts: u32) -> impl Iterator<Item = u32> {
    (0..parts).map(move |part| total / parts + u32::from(part < total % parts))
}

/// How many nodes have ranks.
pub fn nodes_used(node_of_rank: &[u32]) -> usize {
    node_of_rank.iter().max().map_or(0, |&last| last as usize + 1)
}

/// Refuses a placement that is over a limit, or over a node's slots where the command line forbids that.
pub fn check(args: &Args, node_of_rank: &[u32], names: &[String], slots: &[u32]) -> Result<()> {
    let counts = ranks_per_node(node_of_rank);
    if counts.len() > MAX_NODES {
        bail!("a job on {} nodes is over the limit of {MAX_NODES}", counts.len());
    }
    if args.extras.forbids_oversubscription
        && let Some(node) = (0..counts.len()).find(|&node| counts[node] > slots[node])
    {
        let (count, name, slots) =
            (counts[node], &names[node], counted(slots[node].into(), "slot"));
        bail!(
            "{count} ranks on node {name} are more than its {slots}, and the command line forbids that"
        );
    }
    match names.iter().zip(counts).find(|(_, count)| *count > MAX_LOCAL_RANKS as u32) {
        Some((name, count)) => Err(failure!(
            "{count} ranks on node {name} are over the limit of {MAX_LOCAL_RANKS} a node"
        )
        .hint("run fewer ranks, or use more nodes")),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_fill_slots_in_order_and_extra_ranks_are_spread() {
        let by_slot = |size, slots: &[u32]| place(size, slots, MapBy::Slot).unwrap();
        assert_eq!(by_slot(None, &[2, 1]), [0, 0, 1]);
        assert_eq!(by_slot(Some(3), &[2, 4, 4]), [0, 0, 1]);
        assert_eq!(by_slot(Some(7), &[2, 2]), [0, 0, 0, 0, 1, 1, 1]);
        assert_eq!(by_slot(Some(1), &[u32::MAX, u32::MAX]), [0]);
    }

    #[test]
    fn dealing_passes_over_full_nodes() {
        let by_node = |size, slots: &[u32]| place(size, slots, MapBy::Node).unwrap();
        assert_eq!(by_node(None, &[3, 1, 2]), [0, 1, 2, 0, 2, 0]);
        assert_eq!(by_node(Some(5), &[1, 1]), [0, 1, 0, 1, 0]);
        assert_eq!(by_node(Some(2), &[8, 8, 8]), [0, 1]);
    }
}
