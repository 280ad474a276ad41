//! Every member sends straight to every other.
//!
//! For small teams and for large blocks: nothing is forwarded, so each byte moves once. One step
//! of `p - 1` messages each way, or two for an allreduce.

use super::{outwards, side_of};
use crate::buffer::UNCACHED_BYTES;
use crate::collective::schedule::{Area, Schedule, Slots};
use crate::comm::Team;

/// How many peers a member deals with at once, which bounds what piles up at a slow one.
const WINDOW: usize = 32;

/// What a root can write in the time that its offer of the rest takes to be answered.
const HEAD_BYTES: usize = 16 << 10;

/// For large data between two members, which would otherwise both be idle during the rendezvous.
pub fn bcast_between_two(s: &mut Schedule, team: Team, root: usize, data: Area) {
    let (peer, head) = (team.peer(team.after(1)), HEAD_BYTES.min(data.len()));
    let pieces = [data.slice(head, data.len() - head), data.slice(0, head)];
    if team.me == root {
        pieces.into_iter().for_each(|piece| _ = s.send(peer, piece));
    } else {
        let arrivals = pieces.map(|piece| s.recv(peer, piece));
        arrivals.into_iter().for_each(|arrival| s.wait(arrival));
    }
}

pub fn alltoall(s: &mut Schedule, team: Team, outgoing: Slots, incoming: Slots) {
    let received: usize = team.others().map(|member| s.slot(incoming, member).len()).sum();
    s.bypasses_cache = received as u64 >= UNCACHED_BYTES;
    exchange(s, team, |s, member| s.slot(outgoing, member), incoming);
}

pub fn allgather(s: &mut Schedule, team: Team, mine: Area, blocks: Slots) {
    exchange(s, team, |_, _| mine, blocks);
}

#[inline]
fn exchange(
    s: &mut Schedule,
    team: Team,
    outgoing: impl Fn(&Schedule, usize) -> Area,
    incoming: Slots,
) {
    let mut first = 1;
    loop {
        let distances = first..team.size().min(first + WINDOW);
        for member in distances.clone().map(|distance| team.after(distance)) {
            s.send(team.peer(member), outgoing(s, member));
        }
        for member in distances.map(|distance| team.before(distance)) {
            s.recv(team.peer(member), s.slot(incoming, member));
        }
        if first == 1 {
            // While the first messages are on their way.
            s.copy(outgoing(s, team.me), s.slot(incoming, team.me));
        }
        s.wait_all();
        first += WINDOW;
        if first >= team.size() {
            return;
        }
    }
}

/// Swaps blocks with one partner at a time, so it needs room for only one of them.
pub fn alltoall_in_place(s: &mut Schedule, team: Team, blocks: Slots) {
    let longest = team.others().map(|member| s.slot(blocks, member).len()).max();
    let room = s.scratch(longest.unwrap_or(0));
    // In each round, the members whose numbers add up to it are partners.
    for member in (0..team.size()).map(|round| (round + team.size() - team.me) % team.size()) {
        if member != team.me {
            let block = s.slot(blocks, member);
            s.copy(block, room.slice(0, block.len()));
            s.send(team.peer(member), room.slice(0, block.len()));
            s.recv(team.peer(member), block);
            s.wait_all();
        }
    }
}

/// `output` is this member's own block of `blocks`, or overlaps none of them.
pub fn reduce_scatter(s: &mut Schedule, team: Team, blocks: Slots, output: Area) {
    for member in team.others() {
        s.send(team.peer(member), s.slot(blocks, member));
    }
    let mut partial = s.slot(blocks, team.me);
    for member in outwards(team.me, team.size()) {
        s.fold_from(team.peer(member), side_of(member, team.me), partial, output);
        partial = output;
    }
    s.copy(partial, output);
    s.wait_all();
}

pub fn allreduce(s: &mut Schedule, team: Team, input: Area, output: Area) {
    let (size, item_bytes) = (team.size(), s.reduction().item_bytes());
    let lengths = (0..size).map(|member| input.part(member, size, item_bytes).len());
    let (inputs, outputs) = (s.cut(input, lengths.clone()), s.cut(output, lengths));
    let mine = s.slot(outputs, team.me);
    reduce_scatter(s, team, inputs, mine);
    allgather(s, team, mine, outputs);
}
