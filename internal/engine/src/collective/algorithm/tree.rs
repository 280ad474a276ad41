//! A binomial tree, made by halving the range of members again and again.
//!
//! For small data on large teams. `log p` steps, each moving `n` bytes, or a subtree's blocks.
//!
//! Every subtree is a range of members, whatever the root. So reductions keep rank order, and
//! gathered blocks need no rotation.

use std::ops::Range;

use super::side_of;
use crate::collective::schedule::{Action, Area, Content, Schedule, Slots};
use crate::comm::Team;

/// A member and the range of members under it, itself included.
#[derive(Clone)]
struct Subtree {
    head: usize,
    members: Range<usize>,
}

impl Subtree {
    /// Gives away the half that the head is not in.
    fn split_off(&mut self) -> Option<Subtree> {
        let Range { start, end } = self.members;
        let middle = start + (end - start) / 2;
        if middle == start {
            return None;
        }
        let (low, high) = (start..middle, middle..end);
        let (kept, given) = if self.head < middle { (low, high) } else { (high, low) };
        self.members = kept;
        Some(Subtree { head: given.start, members: given })
    }

    /// The subtrees of the head's children, largest first.
    fn children(&self) -> impl Iterator<Item = Subtree> + use<> {
        let mut rest = self.clone();
        std::iter::from_fn(move || rest.split_off())
    }

    /// The part of `blocks`, which holds this subtree's, that belongs to `members`.
    fn blocks_of(&self, members: Range<usize>, blocks: Area) -> Area {
        let block_bytes = blocks.len() / self.members.len();
        blocks
            .slice((members.start - self.members.start) * block_bytes, members.len() * block_bytes)
    }
}

/// This rank's parent, as a world rank, and its subtree.
fn position(team: Team, root: usize) -> (Option<usize>, Subtree) {
    let (mut parent, mut tree) = (None, Subtree { head: root, members: 0..team.size() });
    while tree.head != team.me {
        parent = Some(team.peer(tree.head));
        let child = tree.children().find(|child| child.members.contains(&team.me));
        tree = child.expect("subtrees cover the team");
    }
    (parent, tree)
}

pub fn bcast(s: &mut Schedule, team: Team, root: usize, data: Content) {
    let (parent, tree) = position(team, root);
    if let Some(parent) = parent {
        s.recv_now(parent, data);
    }
    for child in tree.children() {
        s.send(team.peer(child.head), data);
    }
}

pub fn reduce(s: &mut Schedule, team: Team, root: usize, input: Area, output: Area) {
    /// Folds in the children of `tree`, nearest first, and returns where the result is.
    fn fold(s: &mut Schedule, team: Team, mut tree: Subtree, input: Area, work: Area) -> Area {
        let Some(child) = tree.split_off() else { return input };
        let partial = fold(s, team, tree, input, work);
        s.fold_from(team.peer(child.head), side_of(child.head, team.me), partial, work);
        work
    }

    let (parent, tree) = position(team, root);
    let work =
        if parent.is_some() && tree.members.len() > 1 { s.scratch(input.len()) } else { output };
    let result = fold(s, team, tree, input, work);
    match parent {
        Some(parent) => _ = s.send(parent, result),
        None => s.copy(result, output),
    }
    s.wait_all();
}

/// Blocks are equal. Only the root uses `whole`.
pub fn gather(s: &mut Schedule, team: Team, root: usize, mine: Area, whole: Area) {
    let (parent, tree) = position(team, root);
    let blocks = room(s, &tree, parent.is_none(), mine, whole);
    for child in tree.children() {
        s.recv(team.peer(child.head), tree.blocks_of(child.members, blocks));
    }
    s.copy(mine, tree.blocks_of(team.me..team.me + 1, blocks));
    s.wait_all();
    if let Some(parent) = parent {
        s.send(parent, blocks);
        s.wait_all();
    }
}

/// The root's part in a gather whose size it does not know. The others may use this algorithm or a star, and its
/// children's messages show which.
pub fn gather_unsized(s: &mut Schedule, team: Team, mine: Area, slots: Slots) {
    for Subtree { head, members } in position(team, team.me).1.children() {
        s.post(Action::RecvSubtree { peer: team.peer(head), slots, head, members: members.len() });
        s.wait_all();
        for member in members.skip(1) {
            s.recv(team.peer(member), s.slot(slots, member));
        }
        s.wait_all();
    }
    s.copy(mine, s.slot(slots, team.me));
    // No message of this call is a sign of a mismatch just for its size.
    s.direct_from_bytes = Some(0);
}

/// Blocks are equal. Only the root uses `whole`.
pub fn scatter(s: &mut Schedule, team: Team, root: usize, whole: Area, mine: Area) {
    let (parent, tree) = position(team, root);
    let blocks = room(s, &tree, parent.is_none(), mine, whole);
    if let Some(parent) = parent {
        s.recv_now(parent, blocks);
    }
    for child in tree.children() {
        s.send(team.peer(child.head), tree.blocks_of(child.members, blocks));
    }
    s.copy(tree.blocks_of(team.me..team.me + 1, blocks), mine);
    s.wait_all();
}

/// Where the blocks of this rank's subtree lie.
fn room(s: &mut Schedule, tree: &Subtree, is_root: bool, mine: Area, whole: Area) -> Area {
    match tree.members.len() {
        _ if is_root => whole,
        1 => mine,
        members => s.scratch(members * mine.len()),
    }
}
