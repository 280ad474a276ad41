//! When a rank that has joined fails, the launcher blames it and never those that waited for it.

use rankwire::{Comm, ErrorKind, Result};
use rustix::process::Signal;

use crate::fixtures::{pids, shell};
use crate::support::{Finished, Ranks, Run, die, program, raw_program, signal};

/// Rank 2 hears from the others, then does `fail`, while they wait for a message from it.
fn fail_while_awaited(world: Comm, fail: fn(&Comm)) -> Result<()> {
    if world.rank() == 2 {
        (0..2).try_for_each(|peer| world.recv(&mut [0u8], peer, 0).map(drop))?;
        fail(&world);
        return Ok(());
    }
    world.send(&[0u8], 2, 0)?;
    world.recv(&mut [0u8], 2, 0).map(drop)
}

/// The launcher's one error, from its first line on.
#[track_caller]
fn error_of(job: &Finished) -> &str {
    assert_eq!(job.stderr.to_lowercase().matches("error:").count(), 1, "{job:?}");
    &job.stderr[job.stderr.find("error: ").unwrap()..]
}

#[track_caller]
fn assert_blames_rank_2(ranks: &Ranks, code: i32, cause: &str) {
    for (nodes, node) in [("1", "node0"), ("3", "node2")] {
        let job = ranks.run(&format!("-n 3 --local-nodes {nodes}")).exits_with(code);
        let first_line = error_of(&job).lines().next().unwrap();
        assert!(first_line.starts_with(&format!("error: rank 2 (node {node}, pid ")), "{job:?}");
        assert!(first_line.contains(cause), "{job:?}");
    }
}

#[test]
fn a_killed_rank_is_blamed() {
    let ranks = program(|world| fail_while_awaited(world, |_| die()));
    assert_blames_rank_2(&ranks, 137, "was killed by SIGKILL");
}

#[test]
fn a_panic_is_blamed_with_its_place_and_text() {
    let ranks = program(|world| fail_while_awaited(world, |_| panic!("the mesh is inside out")));
    assert_blames_rank_2(&ranks, 101, "the mesh is inside out");
}

#[test]
fn a_panic_is_blamed_under_a_hook_that_the_program_sets_after_joining() {
    let ranks = program(|world| {
        let _ = std::panic::catch_unwind(|| panic!("harmless"));
        std::panic::set_hook(Box::new(|_| eprintln!("the first hook")));
        std::panic::set_hook(Box::new(|_| eprintln!("the second hook")));
        fail_while_awaited(world, |_| panic!("the mesh is inside out"))
    });
    assert_blames_rank_2(&ranks, 101, "the mesh is inside out");
    let job = ranks.run("-n 3").finish();
    assert!(job.stderr.contains("second hook") && !job.stderr.contains("first hook"), "{job:?}");
}

#[test]
fn a_panic_that_cannot_unwind_is_blamed() {
    extern "C" fn callback() {
        panic!("the mesh is inside out");
    }
    let ranks = program(|world| fail_while_awaited(world, |_| callback()));
    assert_blames_rank_2(&ranks, 134, "panicked");
}

#[test]
fn an_abort_gives_its_code_but_never_zero() {
    let [three, zero] = [
        program(|world| fail_while_awaited(world, |world| world.abort(3))),
        program(|world| fail_while_awaited(world, |world| world.abort(256))),
    ];
    assert_blames_rank_2(&three, 3, "called abort with code 3");
    assert_blames_rank_2(&zero, 1, "called abort with code 256");
    three.run("-n 3 --keep-going").exits_with(3);
}

#[test]
fn a_rank_that_leaves_while_awaited_is_blamed_and_the_call_is_named() {
    let ranks = program(|world| fail_while_awaited(world, |_| ()));
    assert_blames_rank_2(&ranks, 1, "while others still needed it");
    ranks.run("-n 3").fails_saying(&["waiting for it in recv"]);
}

#[test]
fn a_rank_that_finalizes_and_lingers_is_blamed_without_waiting_for_its_exit() {
    let ranks = program(|world| {
        fail_while_awaited(world, |world| {
            world.finalize().unwrap();
            std::thread::sleep(std::time::Duration::from_secs(600));
        })
    });
    assert_blames_rank_2(&ranks, 1, "finalized while others still needed it");
}

#[test]
fn a_rank_that_never_joins_is_blamed_by_those_that_wait_for_it() {
    let waiter = program(|world| world.recv(&mut [0u8], 1, 0).map(drop));
    let job = waiter.run("-n 1").args([":", "-n", "1", "true"]).exits_with(1);
    job.fails_saying(&[
        "error: rank 1 ",
        "exited with code 0",
        "rank 0 was waiting for it in recv",
    ]);
}

#[test]
fn a_program_that_dies_inside_a_lingering_wrapper_is_blamed() {
    let ranks = program(|world| fail_while_awaited(world, |_| die()));
    let job = shell("-n 3", "\"$0\" \"$@\"; sleep 600").args(ranks.words()).exits_with(1);
    assert!(error_of(&job).starts_with("error: rank 2 "), "{job:?}");
    assert!(job.stderr.contains("had not finalized"), "{job:?}");
}

#[test]
fn a_caught_panic_explains_no_later_failure() {
    let [exits, aborts] =
        [|| std::process::exit(4), || std::process::abort()].map(|fail: fn()| {
            raw_program(|| {
                rankwire::init().unwrap();
                let _ = std::panic::catch_unwind(|| panic!("harmless"));
                fail();
            })
        });
    for (rank, code, cause) in [(exits, 4, "exited with code 4\n"), (aborts, 134, "by SIGABRT\n")] {
        let job = rank.run("-n 1").exits_with(code);
        assert!(error_of(&job).ends_with(cause), "{job:?}");
    }
}

#[test]
fn with_keep_going_the_survivors_outlive_a_rank_or_its_whole_node() {
    let ranks = program(|world| {
        if world.rank() == 2 {
            world.send(&[0u8], 0, 0)?;
            return world.recv(&mut [0u8], 0, 0).map(drop);
        }
        if world.rank() == 0 {
            world.recv(&mut [0u8], 2, 0)?;
            println!("\nlinked");
        }
        assert_eq!(world.recv(&mut [0u8], 2, 0).unwrap_err().kind(), ErrorKind::RankLost);
        world.sendrecv(&[0u8], 1 - world.rank(), 1, &mut [0u8], 1 - world.rank(), 1).map(drop)
    });
    for victim in ["$$", "$PPID"] {
        let script = format!("[ $R = 2 ] && echo pid {victim}; exec \"$0\" \"$@\"");
        let job = shell("-n 3 --local-nodes 3 --keep-going", &script).args(ranks.words()).start();
        job.stdout_until(|text| text.contains("linked"));
        signal(pids(&job, 1)[0], Signal::KILL);
        let job = job.succeeds();
        assert!(job.stderr.ends_with("warning: the job lost rank 2\n"), "{job:?}");
    }
}
