//! The root talks to every member itself.
//!
//! For small teams, where it has the fewest dependent steps, and for gathering or scattering large
//! or uneven blocks, which it moves only once. One step; the root handles `p - 1` messages.

use super::{outwards, side_of};
use crate::collective::schedule::{Area, Content, Schedule, Slots};
use crate::comm::Team;

/// Up to this size, the root receives all contributions at once before it folds them. That is
/// cheaper than having the engine keep those that come out of turn.
const COLLECTED_BYTES: usize = 4096;

pub fn bcast(s: &mut Schedule, team: Team, root: usize, data: Content) {
    if team.me != root {
        return s.recv_now(team.peer(root), data);
    }
    for member in team.others() {
        s.send(team.peer(member), data);
    }
}

pub fn reduce(s: &mut Schedule, team: Team, root: usize, input: Area, output: Area) {
    if team.me != root {
        s.send(team.peer(root), input);
        return s.wait_all();
    }
    let mut partial = input;
    if input.len() <= COLLECTED_BYTES && team.size() > 2 {
        let slots =
            Slots::Even { whole: s.scratch(input.len() * team.size()), block_bytes: input.len() };
        gather(s, team, root, s.slot(slots, root), slots);
        for member in outwards(root, team.size()) {
            s.fold(s.slot(slots, member), side_of(member, root), partial, output);
            partial = output;
        }
    } else {
        for member in outwards(root, team.size()) {
            s.fold_from(team.peer(member), side_of(member, root), partial, output);
            partial = output;
        }
    }
    s.copy(partial, output);
}

/// Only the root uses `blocks`.
pub fn gather(s: &mut Schedule, team: Team, root: usize, mine: Area, blocks: Slots) {
    if team.me == root {
        for member in team.others() {
            s.recv(team.peer(member), s.slot(blocks, member));
        }
        s.copy(mine, s.slot(blocks, root));
    } else {
        s.send(team.peer(root), mine);
    }
    s.wait_all();
}

/// Only the root uses `blocks`.
pub fn scatter(s: &mut Schedule, team: Team, root: usize, blocks: Slots, mine: Area) {
    if team.me == root {
        for member in team.others() {
            s.send(team.peer(member), s.slot(blocks, member));
        }
        s.copy(s.slot(blocks, root), mine);
    } else {
        s.recv(team.peer(root), mine);
    }
    s.wait_all();
}
