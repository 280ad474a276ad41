//! A broadcast through the root's stage: shared memory that it writes once and everybody reads.
//!
//! For large data on one node. It takes `p` copies, where passing messages takes `2(p - 1)`, and
//! all readers copy at the same time. Empty messages say that a chunk is there, or has been read.

use crate::collective::area::StageSlot;
use crate::collective::schedule::{Action, Area, Schedule};
use crate::comm::Team;

/// The stage holds this many chunks, so that the root can write one while others are being read.
pub const SLOTS: usize = 8;

/// If another run holds the root's stage, the root's notices carry the chunks themselves.
pub fn bcast(s: &mut Schedule, team: Team, root: usize, data: Area, chunks: usize) {
    // A reader answers where the root needs a slot again, and at the end.
    let is_answered = |index: usize| index + SLOTS < chunks || index + 1 == chunks;
    for index in 0..chunks {
        let chunk = data.part(index, chunks, 1);
        let slot = StageSlot::new(team.peer(root), index, SLOTS, chunk.len());
        if team.me != root {
            let notice = s.post(Action::RecvStaged { peer: team.peer(root), into: chunk, slot });
            s.wait(notice);
            if is_answered(index) {
                s.send(team.peer(root), Area::EMPTY);
            }
            continue;
        }
        if index >= SLOTS {
            await_answers(s, team);
        }
        s.push(Action::CopyToStage { from: chunk, slot });
        for member in team.others() {
            s.post(Action::Forward { peer: team.peer(member), data: chunk });
        }
    }
    if team.me == root {
        await_answers(s, team);
        s.push(Action::ReleaseStage);
    }
}

fn await_answers(s: &mut Schedule, team: Team) {
    for member in team.others() {
        s.recv(team.peer(member), Area::EMPTY);
    }
    s.wait_all();
}
