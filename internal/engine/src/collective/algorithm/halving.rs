//! Rabenseifner's allreduce: partners halve the data that each reduces, then retrace their steps to
//! share the results.
//!
//! For large data on a team whose size is a power of two, and for middling data on any. `2 log p`
//! steps that move `2n` bytes in all; other sizes add two steps of `n` bytes.

use super::doubling::Hypercube;
use crate::buffer::Side;
use crate::collective::schedule::{Area, Schedule};
use crate::comm::Team;

pub fn allreduce(s: &mut Schedule, team: Team, mut input: Area, output: Area) {
    let Some(cube) = Hypercube::enter(s, team, input, output) else { return };
    if let Some(represented) = cube.represented {
        s.fold_from(represented, Side::Left, input, output);
        input = output;
    }
    halve(s, &cube, 0, input, output);
    cube.leave(s, output);
}

fn halve(s: &mut Schedule, cube: &Hypercube, round: u32, input: Area, output: Area) {
    if round == cube.rounds {
        return s.copy(input, output);
    }
    let (partner, side) = cube.partner(round);
    let (kept, item_bytes) = (usize::from(side == Side::Left), s.reduction().item_bytes());
    let mine = output.part(kept, 2, item_bytes);
    s.send(partner, input.part(1 - kept, 2, item_bytes));
    s.fold_from(partner, side, input.part(kept, 2, item_bytes), mine);
    halve(s, cube, round + 1, mine, mine);
    s.wait_all();
    s.send(partner, mine);
    s.recv(partner, output.part(1 - kept, 2, item_bytes));
    s.wait_all();
}
