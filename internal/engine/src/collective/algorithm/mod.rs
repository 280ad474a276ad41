//! The algorithms, one a file. Each appends one member's steps to a schedule.
//!
//! In the costs, `p` is the team's size and `n` the bytes of the data, or of one block.
//!
//! An `input` and an `output` are the same area or do not overlap. A broadcast returns with its
//! sends still open, so that the next level can start; everything else waits for all it posted.
//! Reductions combine in rank order, but for the two rings, and in an order that timing never changes.

pub(super) mod bruck;
pub(super) mod chain;
pub(super) mod doubling;
pub(super) mod halving;
pub(super) mod pairwise;
pub(super) mod ring;
pub(super) mod staged;
pub(super) mod staged_ring;
pub(super) mod star;
pub(super) mod tree;

use crate::buffer::Side;
use crate::comm::Team;

/// The powers of two below the team's size.
fn distances(team: Team) -> impl Iterator<Item = usize> {
    (0..usize::BITS).map(|round| 1 << round).take_while(move |&distance| distance < team.size())
}

/// The side on which `member`'s data stands, seen from `me`.
#[inline]
fn side_of(member: usize, me: usize) -> Side {
    if member < me { Side::Left } else { Side::Right }
}

/// Everybody but `me`, in an order that lets a result grow outwards from `me` in rank order.
#[inline]
fn outwards(me: usize, size: usize) -> impl Iterator<Item = usize> {
    (0..me).rev().chain(me + 1..size)
}
