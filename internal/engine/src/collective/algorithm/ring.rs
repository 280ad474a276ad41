//! Blocks travel around a ring, each member talking only to its two neighbours.
//!
//! For large data. An allgather takes `p - 1` steps of one block. An allreduce takes `2(p - 1)`
//! steps of `n / p` bytes, and needs a commutative operation, since each block starts elsewhere.

use crate::buffer::Side;
use crate::collective::schedule::{Area, Schedule, Slots};
use crate::comm::Team;

pub fn allgather(s: &mut Schedule, team: Team, mine: Area, blocks: Slots) {
    let (next, previous) = (team.peer(team.after(1)), team.peer(team.before(1)));
    s.copy(mine, s.slot(blocks, team.me));
    for age in 1..team.size() {
        s.send(next, s.slot(blocks, team.before(age - 1)));
        s.recv_now(previous, s.slot(blocks, team.before(age)));
    }
    s.wait_all();
}

pub fn allreduce(s: &mut Schedule, team: Team, input: Area, output: Area) {
    let (size, item_bytes) = (team.size(), s.reduction().item_bytes());
    let (next, previous) = (team.peer(team.after(1)), team.peer(team.before(1)));
    let mut partial = input.part(team.before(1), size, item_bytes);
    for age in 2..=size {
        s.send(next, partial);
        partial = output.part(team.before(age), size, item_bytes);
        s.fold_from(previous, Side::Left, input.part(team.before(age), size, item_bytes), partial);
    }
    s.wait_all();
    let blocks = s.cut(output, (0..size).map(|member| output.part(member, size, item_bytes).len()));
    allgather(s, team, partial, blocks);
}
