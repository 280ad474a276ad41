//! One-sided communication, through the Rust API and through the engine's calls that only C and Fortran reach.

#[allow(dead_code, reason = "these tests need only a part of the launch tests' fixtures")]
#[path = "../launch/fixtures.rs"]
mod fixtures;
#[allow(dead_code, reason = "these tests need only a part of the conformance suite's helpers")]
#[path = "../conformance/suite.rs"]
mod suite;
#[path = "../support/mod.rs"]
mod support;

mod accesses;
mod atomicity;
mod errors;
mod lifetimes;
mod locks;
mod losses;
mod model;
mod passive;
mod plan;
mod raw;
mod shared_slice;

use rankwire::{Result, Window};

#[global_allocator]
static ALLOCATOR: support::allocator::Counting = support::allocator::Counting;

/// All the items of a rank's part.
fn contents<T: bytemuck::Pod>(window: &Window<T>, rank: usize) -> Result<Vec<T>> {
    let mut items = vec![T::zeroed(); window.len_at(rank)?];
    window.get(&mut items, rank, 0).map(|()| items)
}
