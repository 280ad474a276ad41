//! A keyed collection spread over the ranks, which moves entries between them to balance the load.
//!
//!     rankwire run -n 4 --example relocate
//!
//! Imagine all entries in one line, rank after rank, cut into equal lengths. A prefix sum tells each rank where its
//! own lie on that line, and one all-to-all takes them to their new owners. Afterwards every entry is accounted for.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use clap::Parser;
use rankwire::{Comm, op};

/// Balances entries of uneven size over the ranks, and checks that none is lost.
#[derive(Parser)]
struct Args {
    /// The number of entries
    #[arg(long, default_value_t = 2000)]
    entries: u64,
}

/// This rank's part of the collection.
struct Spread {
    world: Comm,
    entries: BTreeMap<u64, Vec<u8>>,
}

impl Spread {
    fn load(&self) -> u64 {
        self.entries.values().map(|value| value.len() as u64).sum()
    }

    /// Leaves each rank within one entry of an equal share. Returns how many entries left this rank.
    fn balance(&mut self) -> Result<u64> {
        let (rank, size) = (self.world.rank(), self.world.size());
        let (mut through_mine, mut total) = ([self.load()], [self.load()]);
        self.world.scan(&mut through_mine, op::Sum)?;
        self.world.allreduce(&mut total, op::Sum)?;
        let share = total[0] / size as u64 + 1;

        let mut position = through_mine[0] - self.load();
        let mut leaving = vec![BTreeMap::new(); size];
        for (key, value) in std::mem::take(&mut self.entries) {
            let owner = (position / share) as usize;
            position += value.len() as u64;
            if owner == rank { &mut self.entries } else { &mut leaving[owner] }.insert(key, value);
        }
        self.entries.extend(self.world.alltoall_object(&leaving)?.into_iter().flatten());
        Ok(leaving.iter().map(|entries| entries.len() as u64).sum())
    }

    fn print_loads(&self, when: &str) -> Result<()> {
        if let Some(loads) = self.world.gather_object(&self.load().to_string(), 0)? {
            println!("{when} {}", loads.join(" "));
        }
        Ok(())
    }
}

/// Most values are small, and a few are a thousand times larger.
fn value_of(key: u64) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(key);
    let mut value = vec![0; 8 << random.usize(..=10)];
    random.fill(&mut value);
    value
}

fn main() {
    if let Err(error) = run() {
        eprintln!("error: {error:#}");
        std::process::exit(1);
    }
}

fn run() -> Result<()> {
    let args = Args::parse();
    let world = rankwire::init()?;
    let (rank, size) = (world.rank(), world.size());
    // A lopsided start: each rank holds half as many entries as the one before it.
    let mine = (0..args.entries).filter(|key| key.trailing_ones() as usize % size == rank);
    let entries = mine.map(|key| (key, value_of(key))).collect();
    let mut spread = Spread { world: world.clone(), entries };

    spread.print_loads("before")?;
    let mut moved = [spread.balance()?];
    spread.print_loads("after")?;

    for (key, value) in &spread.entries {
        ensure!(*value == value_of(*key), "entry {key} was damaged on its way to rank {rank}");
    }
    world.reduce(&mut moved, op::Sum, 0)?;
    if let Some(keys) = world.gather_object(&Vec::from_iter(spread.entries.into_keys()), 0)? {
        let mut keys = keys.concat();
        keys.sort_unstable();
        ensure!(keys.into_iter().eq(0..args.entries), "an entry was lost or doubled");
        println!("moved {} of {} entries, none lost", moved[0], args.entries);
    }
    Ok(())
}
