//! Mistakes that `--strict` exposes, and those that only the end of a job shows.

use crate::support::Run;
use crate::{program, recv, send};

#[test]
fn strict_exposes_an_exchange_that_relies_on_buffering() {
    let ranks = program(|world| {
        send(&world, 1 - world.rank(), 1).and_then(|()| recv(&world, 1 - world.rank(), 1))
    });
    ranks.run("-n 2").succeeds();
    ranks
        .run("-n 2 --strict")
        .fails_saying(&["deadlock", "with --strict, every standard send waits"]);
}

#[test]
fn strict_reports_messages_that_were_never_received() {
    let ranks = program(|world| {
        if world.rank() == 0 {
            (0..3).try_for_each(|_| world.bsend(&[0u64], 1, 8))?;
        }
        world.barrier()
    });
    assert_eq!(ranks.run("-n 2").succeeds().stderr, "");
    for nodes in ["1", "2"] {
        ranks.run(&format!("-n 2 --strict --local-nodes {nodes}"))
            .fails_saying(&["error: 3 messages were never received\n  rank 0 sent 3 messages with tag 8 (24 B) to rank 1"]);
    }
}

#[test]
fn strict_is_silent_about_a_correct_program() {
    let ranks = program(|world| {
        let (next, mut got) = ((world.rank() + 1) % world.size(), [0u64]);
        world.sendrecv(&[1u64], next, 0, &mut got, rankwire::ANY_SOURCE, 0)?;
        world.irecv(vec![0u8], next, 99)?.cancel();
        world.bsend(&got, world.rank(), 5)?;
        recv(&world, world.rank(), 5)?;
        world.allreduce(&mut got, rankwire::op::Sum)
    });
    assert_eq!(ranks.run("-n 5 --strict --local-nodes 2").succeeds().stderr, "");
}

#[test]
fn two_roots_of_a_last_broadcast_fail_the_job() {
    let ranks = program(|world| world.bcast(&mut [0u64], world.rank()));
    for nodes in ["1", "2"] {
        ranks.run(&format!("-n 2 --local-nodes {nodes}")).fails_saying(&[
            "rank 0 called bcast (root 0, 8 bytes)",
            "rank 1 called bcast (root 1, 8 bytes)",
        ]);
    }
}

#[test]
fn a_strict_job_of_threads_reports_messages_that_were_never_received() {
    let leaves_one = |world: rankwire::Comm| match world.rank() {
        0 => (7..9).try_for_each(|tag| world.bsend(&[0u8], 1, tag)),
        _ => world.recv(&mut [0u8], 0, 8).map(drop),
    };
    rankwire::local(2, leaves_one).unwrap();
    let strict = rankwire::LocalJob::new(2).strict(true);
    let (error, line) = (strict.run(leaves_one).unwrap_err(), line!());
    assert_eq!(error.kind(), rankwire::ErrorKind::NeverReceived);
    let expected =
        "1 message was never received\n  rank 0 sent 1 message with tag 7 (1 B) to rank 1";
    assert_eq!(error.to_string(), format!("{expected}\n(at {}:{line})", file!()));
}
