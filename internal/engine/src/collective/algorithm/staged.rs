//! A broadcast through the root's stage: shared memory that it writes once and everybody reads.
//!
//! For large data on one node. It takes `p` copies, where passing messages takes `2(p - 1)`, and
//! all readers copy at the same time. Empty messages say that a chunk is there, or has been read.

use crate::collective::placement::Team;
use crate::collective::schedule::{Action, Schedule, Span};

/// The stage holds this many chunks, so that the root can write one while others are being read.
pub const SLOTS: usize = 8;

/// `stage` is the root's. If another call of the root's is using it, the root passes `is_free` as
/// false, and its notices carry the chunks themselves.
pub fn bcast(
    s: &mut Schedule,
    team: Team,
    root: usize,
    data: Span,
    chunks: usize,
    stage: Span,
    is_free: bool,
) {
    // A reader answers where the root needs a slot again, and at the end.
    let is_answered = |index: usize| index + SLOTS < chunks || index + 1 == chunks;
    for index in 0..chunks {
        let chunk = data.part(index, chunks, 1);
        let slot = stage.part(index % SLOTS, SLOTS, 1).slice(0, chunk.len);
        if team.me != root {
            let notice = s.post(Action::RecvStaged { peer: team.peer(root), into: chunk, slot });
            s.wait(notice);
            if is_answered(index) {
                s.send(team.peer(root), Span::EMPTY);
            }
            continue;
        }
        if index >= SLOTS {
            await_answers(s, team);
        }
        if is_free {
            s.copy(chunk, slot);
        }
        for member in team.others() {
            s.send(team.peer(member), if is_free { Span::EMPTY } else { chunk });
        }
    }
    if team.me == root {
        await_answers(s, team);
    }
}

fn await_answers(s: &mut Schedule, team: Team) {
    for member in team.others() {
        s.recv(team.peer(member), Span::EMPTY);
    }
    s.wait_all();
}
