//! Bruck's algorithms: members pass bundles of blocks 1, 2, 4, ... places around a circle.
//!
//! For small blocks on large teams of any size. `log p` steps. An allgather moves each block once
//! to each member; an all-to-all forwards it up to `log p` times. With no data it is the
//! dissemination barrier.

use super::distances;
use crate::collective::schedule::{Area, Schedule, Slots};
use crate::comm::Team;

pub fn barrier(s: &mut Schedule, team: Team) {
    for distance in distances(team) {
        s.send(team.peer(team.after(distance)), Area::EMPTY);
        s.recv_now(team.peer(team.before(distance)), Area::EMPTY);
    }
    s.wait_all();
}

pub fn allgather(s: &mut Schedule, team: Team, mine: Area, blocks: Slots) {
    // The blocks collect in `circle`, starting with this member's own.
    let bytes_of_first = |s: &Schedule, count: usize| {
        (0..count).map(|place| s.slot(blocks, team.after(place)).len()).sum()
    };
    let circle = s.scratch(bytes_of_first(s, team.size()));
    s.copy(mine, circle);
    for distance in distances(team) {
        let count = distance.min(team.size() - distance);
        let (held, wanted) = (bytes_of_first(s, distance), bytes_of_first(s, distance + count));
        s.send(team.peer(team.before(distance)), circle.slice(0, bytes_of_first(s, count)));
        s.recv_now(team.peer(team.after(distance)), circle.slice(held, wanted - held));
    }
    s.unpack(circle, blocks, (0..team.size()).map(|place| team.after(place)));
    s.wait_all();
}

/// Blocks are equal. `outgoing` and `incoming` may be the same.
pub fn alltoall(s: &mut Schedule, team: Team, outgoing: Slots, incoming: Slots) {
    let (size, block_bytes) = (team.size(), s.slot(outgoing, 0).len());
    // A block's index is how many places it has to move in all. It moves once for each bit that is set there.
    let rotated = Slots::Even { whole: s.scratch(size * block_bytes), block_bytes };
    let (packed, received) = (s.scratch(size / 2 * block_bytes), s.scratch(size / 2 * block_bytes));
    for offset in 0..size {
        s.copy(s.slot(outgoing, team.after(offset)), s.slot(rotated, offset));
    }
    for distance in distances(team) {
        let moving = (0..size).filter(|offset| offset & distance != 0).enumerate();
        let bundle_bytes = moving.clone().count() * block_bytes;
        for (index, offset) in moving.clone() {
            s.copy(s.slot(rotated, offset), packed.slice(index * block_bytes, block_bytes));
        }
        s.send(team.peer(team.after(distance)), packed.slice(0, bundle_bytes));
        s.recv(team.peer(team.before(distance)), received.slice(0, bundle_bytes));
        s.wait_all();
        for (index, offset) in moving {
            s.copy(received.slice(index * block_bytes, block_bytes), s.slot(rotated, offset));
        }
    }
    for offset in 0..size {
        s.copy(s.slot(rotated, offset), s.slot(incoming, team.before(offset)));
    }
}
