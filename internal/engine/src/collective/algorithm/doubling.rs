//! Recursive doubling: members exchange everything they have with a partner 1, 2, 4, ... places away.
//!
//! For small data. `log p` steps of `n` bytes, and two more for an allreduce if `p` is not a power
//! of two. Partners combine the same operands in the same order, so they get the same bits.

use super::{distances, side_of};
use crate::buffer::Side;
use crate::collective::schedule::{Area, Schedule};
use crate::comm::Team;

/// A team reduced to a power of two: among its first members, each odd one acts for the one before.
pub(super) struct Hypercube<'a> {
    team: Team<'a>,
    pairs: usize,
    pub rounds: u32,
    /// This rank's number in the hypercube.
    pub corner: usize,
    /// The world rank that this rank acts for.
    pub represented: Option<usize>,
}

impl<'a> Hypercube<'a> {
    /// `None` if another rank acts for this one, whose steps are then complete.
    #[inline]
    pub fn enter(s: &mut Schedule, team: Team<'a>, input: Area, output: Area) -> Option<Self> {
        let (me, rounds) = (team.me, team.size().ilog2());
        let pairs = team.size() - (1 << rounds);
        if me >= 2 * pairs {
            return Some(Self { team, pairs, rounds, corner: me - pairs, represented: None });
        }
        if me % 2 == 1 {
            let represented = Some(team.peer(me - 1));
            return Some(Self { team, pairs, rounds, corner: me / 2, represented });
        }
        s.send(team.peer(me + 1), input);
        s.wait_all();
        s.recv_now(team.peer(me + 1), output);
        None
    }

    /// The world rank of this round's partner, and the side on which its data stands.
    #[inline]
    pub fn partner(&self, round: u32) -> (usize, Side) {
        let corner = self.corner ^ (1 << round);
        let member = if corner < self.pairs { 2 * corner + 1 } else { corner + self.pairs };
        (self.team.peer(member), side_of(corner, self.corner))
    }

    #[inline]
    pub fn leave(self, s: &mut Schedule, output: Area) {
        if let Some(represented) = self.represented {
            s.send(represented, output);
            s.wait_all();
        }
    }
}

#[inline]
pub fn allreduce(s: &mut Schedule, team: Team, input: Area, output: Area) {
    let Some(cube) = Hypercube::enter(s, team, input, output) else { return };
    // A partial result is being sent while the next is written, so they alternate between two
    // places, starting so that the last lands in `output`.
    let starts_in_spare = cube.rounds % 2 == 1;
    let needs_spare =
        cube.rounds > 1 || (starts_in_spare && (input == output || cube.represented.is_some()));
    let spare = if needs_spare { s.scratch(input.len()) } else { input };
    let (start, mut next) = if starts_in_spare { (spare, output) } else { (output, spare) };
    let mut partial = input;
    if let Some(represented) = cube.represented {
        s.fold_from(represented, Side::Left, input, start);
        partial = start;
    } else if input == next || cube.rounds == 0 {
        s.copy(input, start);
        partial = start;
    }
    for round in 0..cube.rounds {
        let (partner, side) = cube.partner(round);
        s.send(partner, partial);
        s.fold_from(partner, side, partial, next);
        s.wait_all();
        (partial, next) = (next, if next == output { spare } else { output });
    }
    cube.leave(s, output);
}

/// After the round at distance `d`, `window` combines the `2d` members that end with this one.
pub fn scan(s: &mut Schedule, team: Team, input: Area, output: Area, inclusive: bool) {
    let window = if inclusive { output } else { s.scratch(input.len()) };
    let incoming = s.scratch(input.len());
    s.copy(input, window);
    for distance in distances(team) {
        if team.me + distance < team.size() {
            s.send(team.peer(team.me + distance), window);
        }
        if team.me < distance {
            continue;
        }
        s.recv(team.peer(team.me - distance), incoming);
        s.wait_all();
        s.fold(incoming, Side::Left, window, window);
        match (inclusive, distance) {
            (true, _) => {}
            (false, 1) => s.copy(incoming, output),
            (false, _) => s.fold(incoming, Side::Left, output, output),
        }
    }
    s.wait_all();
}
