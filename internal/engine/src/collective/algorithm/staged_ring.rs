//! A reduction around a ring, in which each block stays in one member's stage and the members take turns at it.
//!
//! For large data on one node, and a built-in operation. A member passes over the data once to add its share, and once
//! more if it gets the result, where an allreduce through messages takes up to four passes. Empty messages hand on the
//! turn, and say that a block is finished.
//!
//! A member whose stage is busy with another call sends its block itself, and so does each member after it. The order
//! of the operands is the same either way.

use crate::collective::area::StageSlot;
use crate::collective::schedule::{Action, Area, Schedule};
use crate::comm::Team;

/// Rounds use the halves of a stage in turn. A member finishes a round only when all have begun it, and so are done
/// with the other half.
const HALVES: usize = 2;

/// Who gets the result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Recipients {
    Everybody,
    Root(usize),
}

impl Recipients {
    fn includes(self, member: usize) -> bool {
        self == Recipients::Everybody || self == Recipients::Root(member)
    }
}

/// The caller must have the recipients confirm that they have read the stages, and then release them.
pub fn reduce(
    s: &mut Schedule,
    team: Team,
    recipients: Recipients,
    (input, output): (Area, Area),
    rounds: usize,
) {
    let (size, item_bytes) = (team.size(), s.reduction().item_bytes());
    let (next, previous) = (team.peer(team.after(1)), team.peer(team.before(1)));
    let gets_result = recipients.includes(team.me);
    // Only blocks that come in messages touch this scratch memory.
    let spare = (!gets_result).then(|| s.scratch(input.part(0, rounds, item_bytes).len()));
    for round in 0..rounds {
        let input = input.part(round, rounds, item_bytes);
        let output = match spare {
            Some(spare) => spare.slice(0, input.len()),
            None => output.part(round, rounds, item_bytes),
        };
        // The block that starts at `owner`: this member's share, its private place, and its shared one.
        let block = |owner: usize| {
            let [share, private] = [input, output].map(|whole| whole.part(owner, size, item_bytes));
            (share, private, StageSlot::new(team.peer(owner), round, HALVES, share.len()))
        };

        let (share, _, slot) = block(team.me);
        s.push(Action::CopyToStage { from: share, slot });
        s.post(Action::Forward { peer: next, data: share });
        for age in 1..size {
            let (other, dst, slot) = block(team.before(age));
            let turn = s.post(Action::RecvFoldStaged { peer: previous, dst, other, slot });
            s.wait(turn);
            if age + 1 < size {
                s.post(Action::Forward { peer: next, data: dst });
            }
        }
        // What is received below overwrites what was sent above.
        s.wait_all();

        let (_, finished, slot) = block(team.after(1));
        for member in team.others().filter(|&member| recipients.includes(member)) {
            s.post(Action::Forward { peer: team.peer(member), data: finished });
        }
        if gets_result {
            s.push(Action::Unstage { slot, to: finished });
            for distance in 1..size {
                let (_, into, slot) = block(team.before(distance - 1));
                s.post(Action::RecvStaged { peer: team.peer(team.before(distance)), into, slot });
            }
        }
        s.wait_all();
    }
}
