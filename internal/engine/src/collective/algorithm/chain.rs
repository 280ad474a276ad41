//! A pipeline: the data passes from member to member in segments.
//!
//! For large data. With `k` segments it takes `p + k - 2` steps of `n / k` bytes, so every member
//! sends and receives the data only once, and all links work at the same time.

use super::side_of;
use crate::buffer::Side;
use crate::collective::schedule::{Area, Schedule};
use crate::comm::Team;

pub fn bcast(s: &mut Schedule, team: Team, root: usize, data: Area, segments: usize) {
    let segments = (0..segments).map(|index| data.part(index, segments, 1));
    let previous = (team.me != root).then(|| team.peer(team.before(1)));
    let arrivals: Vec<_> =
        segments.clone().map(|segment| previous.map(|peer| s.recv(peer, segment))).collect();
    for (segment, arrival) in segments.zip(arrivals) {
        if let Some(arrival) = arrival {
            s.wait(arrival);
        }
        if team.after(1) != root {
            s.send(team.peer(team.after(1)), segment);
        }
    }
}

/// Two chains, from the lowest member and from the highest, meet at the root.
pub fn reduce(
    s: &mut Schedule,
    team: Team,
    root: usize,
    input: Area,
    output: Area,
    segments: usize,
) {
    let (me, item_bytes) = (team.me, s.reduction().item_bytes());
    let below = (me <= root && me > 0).then(|| me - 1);
    let above = (me >= root && me + 1 < team.size()).then(|| me + 1);
    let work = match below.or(above) {
        _ if me == root => output,
        Some(_) => s.scratch(input.len()),
        None => input,
    };
    for index in 0..segments {
        let [mut partial, result] = [input, work].map(|all| all.part(index, segments, item_bytes));
        for member in below.into_iter().chain(above) {
            s.fold_from(team.peer(member), side_of(member, me), partial, result);
            partial = result;
        }
        s.copy(partial, result);
        if me != root {
            s.send(team.peer(if me < root { me + 1 } else { me - 1 }), result);
        }
    }
    s.wait_all();
}

pub fn scan(s: &mut Schedule, team: Team, input: Area, output: Area, segments: usize) {
    let item_bytes = s.reduction().item_bytes();
    for index in 0..segments {
        let [mine, result] = [input, output].map(|all| all.part(index, segments, item_bytes));
        match team.me {
            0 => s.copy(mine, result),
            me => s.fold_from(team.peer(me - 1), Side::Left, mine, result),
        }
        if team.me + 1 < team.size() {
            s.send(team.peer(team.me + 1), result);
        }
    }
    s.wait_all();
}

pub fn exscan(s: &mut Schedule, team: Team, input: Area, output: Area, segments: usize) {
    let (me, item_bytes) = (team.me, s.reduction().item_bytes());
    let has_next = me + 1 < team.size();
    let onward = if me > 0 && has_next { s.duplicate(input) } else { input };
    for index in 0..segments {
        let [onward, result] = [onward, output].map(|all| all.part(index, segments, item_bytes));
        if me > 0 {
            s.recv_now(team.peer(me - 1), result);
        }
        if me > 0 && has_next {
            s.fold(result, Side::Left, onward, onward);
        }
        if has_next {
            s.send(team.peer(me + 1), onward);
        }
    }
    s.wait_all();
}
