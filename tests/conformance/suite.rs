//! What the checks share: how they are run, and data that shows any byte out of place.

use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;
use std::time::Instant;

use rankwire::{ANY_SOURCE, ANY_TAG, Comm, Result};
use rankwire_device::limits::DEFAULT_EAGER_LIMIT;

use crate::support::{DEADLINE, Lending, Placement, Ranks, Run};

/// In the mixed placement, rank 0 then has one peer on its own node and one on another.
pub const RANKS: usize = 3;
pub const EAGER: usize = DEFAULT_EAGER_LIMIT as usize;
/// A message that needs a rendezvous, and more than one piece.
pub const LARGE: usize = 2 * EAGER + 1;
pub const NO_FAST_PATH: &str = "RANKWIRE_NO_FAST_PATH";
/// The tag of messages that only say "your turn".
const TURN: i32 = 9999;

pub type Check = fn(&Comm) -> Result<()>;

/// Defines a test that runs the named functions on every rank, in order, in every placement and both ways.
macro_rules! suite {
    ($test:ident: $($check:ident),+ $(,)?) => {
        #[test]
        fn $test() {
            let ranks = $crate::support::program(|world| $crate::suite::run(&world, $crate::suite::named![$($check),+]));
            $crate::suite::passes_both_ways(&ranks);
        }
    };
}
macro_rules! named {
    ($($check:ident),+ $(,)?) => { &[$((stringify!($check), $check)),+] };
}
pub(crate) use {named, suite};

/// In every placement and with every way of lending, and in the mixed placement also without the fast path.
pub fn passes_both_ways(ranks: &Ranks) {
    ranks.passes_everywhere(RANKS);
    let mixed = format!("-n {RANKS} --local-nodes 2 --map-by node");
    ranks.run(&mixed).env(NO_FAST_PATH, "1").succeeds();
    passes_with_other_lending(ranks, RANKS);
}

fn passes_with_other_lending(ranks: &Ranks, size: usize) {
    for lending in [Lending::Off, Lending::Churning] {
        lending.apply(&mut ranks.run(&format!("-n {size} --local-nodes {size}"))).succeeds();
    }
}

pub fn passes_as_processes(ranks: &Ranks, size: usize) {
    for placement in [Placement::Nodes(1), Placement::Nodes(size), Placement::Dealt(2)] {
        ranks.passes(size, placement);
    }
    passes_with_other_lending(ranks, size);
}

/// A check must also leave no message behind, which would be one delivered twice.
pub fn run(world: &Comm, checks: &[(&str, Check)]) -> Result<()> {
    for (name, check) in checks {
        match catch_unwind(AssertUnwindSafe(|| check(world))) {
            Ok(Ok(())) => {}
            Ok(Err(error)) => panic!("{name} failed on rank {}: {error}", world.rank()),
            Err(_) => panic!("{name} failed on rank {}", world.rank()),
        }
        world.barrier()?;
        let stray = world.iprobe(ANY_SOURCE, ANY_TAG)?;
        assert!(stray.is_none(), "{name} left a message for rank {}: {stray:?}", world.rank());
        world.barrier()?;
    }
    Ok(())
}

/// Each other rank in turn plays `sender` to rank 0's `receiver`. Both are given their peer.
pub fn pairs(
    world: &Comm,
    sender: impl Fn(usize) -> Result<()>,
    receiver: impl Fn(usize) -> Result<()>,
) -> Result<()> {
    for peer in 1..world.size() {
        match world.rank() {
            0 => receiver(peer)?,
            rank if rank == peer => sender(0)?,
            _ => {}
        }
        world.barrier()?;
    }
    Ok(())
}

/// The ranks before and after this one in a ring.
pub fn neighbours(world: &Comm) -> (usize, usize) {
    ((world.rank() + world.size() - 1) % world.size(), (world.rank() + 1) % world.size())
}

/// Lets `peer` go on. It arrives behind everything that was sent to `peer` before.
pub fn give_turn(world: &Comm, peer: usize) -> Result<()> {
    world.send::<u8>(&[], peer, TURN)
}

pub fn await_turn(world: &Comm, peer: usize) -> Result<()> {
    world.recv::<u8>(&mut [], peer, TURN).map(drop)
}

/// Bytes that differ for each `salt`, and repeat at no power of two.
pub fn pattern(len: usize, salt: usize) -> Vec<u8> {
    const PERIOD: usize = 4099;
    static TWICE: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let mut period = vec![0; PERIOD];
        fastrand::Rng::with_seed(1).fill(&mut period);
        period.repeat(2)
    });
    let period = &TWICE[salt % PERIOD..][..PERIOD];
    let mut bytes = period[..len.min(PERIOD)].repeat(len.div_ceil(PERIOD));
    bytes.truncate(len);
    bytes
}

#[track_caller]
pub fn assert_pattern(bytes: &[u8], len: usize, salt: usize) {
    assert_eq!(bytes.len(), len);
    let expected = pattern(len, salt);
    if bytes != expected {
        let first = bytes.iter().zip(&expected).position(|(a, b)| a != b);
        panic!("a message of {len} bytes differs from pattern {salt}, first at {first:?}");
    }
}

/// Repeats a call that never blocks until it finds something.
#[track_caller]
pub fn poll<T, E: Debug>(mut call: impl FnMut() -> Result<Option<T>, E>) -> T {
    let deadline = Instant::now() + DEADLINE;
    loop {
        if let Some(found) = call().unwrap() {
            return found;
        }
        assert!(Instant::now() < deadline, "polling found nothing");
        std::thread::sleep(std::time::Duration::from_micros(100));
    }
}
