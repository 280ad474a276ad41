//! Which rank a thread gets when it joins.

use std::thread;

use rankwire::{Comm, Comparison, ErrorKind, Result};

use crate::support::{assert_error, program, within_deadline};

fn assert_init_gives(world: &Comm) -> Result<()> {
    let joined = rankwire::init()?;
    assert_eq!((joined.rank(), joined.size()), (world.rank(), world.size()));
    assert_eq!(joined.compare(world), Comparison::Identical);
    assert!(rankwire::parent()?.is_none());
    joined.barrier()
}

#[test]
fn init_gives_the_innermost_rank_that_the_thread_is() {
    program(|outer| {
        assert_init_gives(&outer)?;
        rankwire::local(3, |inner| assert_init_gives(&inner))?;
        assert_init_gives(&outer)
    })
    .passes_everywhere(2);
}

#[test]
fn init_fails_on_a_thread_that_a_local_rank_started_and_after_that_rank_has_finalized() {
    let job = |world: Comm| {
        let joined = thread::spawn(rankwire::init).join().unwrap();
        assert_error(joined, ErrorKind::Startup, &["a rank of `local` started", "a clone"]);
        world.finalize()?;
        assert_error(rankwire::init(), ErrorKind::Closed, &["has already finalized"]);
        Ok(())
    };
    within_deadline(move || rankwire::local(2, job)).unwrap();
}
