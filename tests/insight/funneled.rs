//! Funneled ranks that are processes. `client/tests/funneled.rs` has those that are threads.

use std::thread;

use rankwire::{Comm, ErrorKind, Init};

use crate::support::{Run, assert_error, raw_program};
use crate::{recv, send};

fn funneled() -> Comm {
    Init::new().funneled(true).join().unwrap()
}

#[test]
fn a_deadlock_is_proved_beside_other_threads_which_cannot_end_it() {
    let ranks = raw_program(|| {
        let world = funneled();
        let other = 1 - world.rank();
        thread::spawn(move || {
            let sent = send(&rankwire::init().unwrap(), other, 7);
            assert_error(sent, ErrorKind::InvalidArgument, &["is funneled"]);
            let again = Init::new().funneled(true).join();
            assert_error(again, ErrorKind::InvalidArgument, &["another thread joined"]);
        })
        .join()
        .unwrap();
        // The test harness has a thread that stays.
        recv(&world, other, 7).unwrap();
    });
    for flags in ["-n 2", "-n 2 --local-nodes 2"] {
        ranks.run(flags).fails_saying(&["error: deadlock", "for tag 7 from rank 0"]);
    }
}

#[test]
fn any_thread_may_end_the_process() {
    let ranks = raw_program(|| {
        let world = funneled();
        let _unfinished = world.issend(vec![0u8], world.rank(), 0).unwrap();
        thread::spawn(|| std::process::exit(0)).join().unwrap()
    });
    let stderr = ranks.run("-n 1").succeeds().stderr;
    crate::assert_mentions(&stderr, &["rank 0 exited with 1 unfinished send"]);
}
