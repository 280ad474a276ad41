//! Jobs that can never continue, under `run` and as threads.

use rankwire::{ANY_SOURCE, Comm, ErrorKind, File, LocalJob, Result};

use crate::support::{Run, borrow_connection, raw_program, within_deadline};
use crate::{assert_mentions, die, program, recv, send, wait_for_the_test};

const PROVED: &str = "error: deadlock: no rank can ever continue\n";

fn wrong_tag(world: Comm) -> Result<()> {
    match world.rank() {
        0 => send(&world, 1, 8).and_then(|()| recv(&world, 1, 9)),
        1 => recv(&world, 0, 7),
        _ => world.barrier(),
    }
}

const WRONG_TAG: [&str; 5] = [
    "rank 0 waits in recv for tag 9 from rank 1 [tests/insight/deadlocks.rs:",
    "rank 1 waits in recv for tag 7 from rank 0 [tests/insight/deadlocks.rs:",
    "ranks 2-4 wait in barrier #",
    "rank 1 waits for tag 7 from rank 0, which sent tag 8",
    "circle: 0 -> 1 -> 0",
];

fn deadlock_of(job: LocalJob, body: fn(Comm) -> Result<()>) -> String {
    let error = within_deadline(move || job.run(body)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Deadlock, "{error}");
    error.to_string()
}

#[test]
fn a_wrong_tag_is_proved_and_explained_in_every_placement() {
    let ranks = program(wrong_tag);
    let jobs =
        ["1", "2", "5"].map(|nodes| ranks.run(&format!("-n 5 --local-nodes {nodes}")).start());
    assert_mentions(&deadlock_of(LocalJob::new(5), wrong_tag), &WRONG_TAG);
    for job in jobs {
        let finished = job.exits_with(1).fails_saying(&WRONG_TAG);
        assert!(finished.stderr.starts_with(PROVED), "{finished:?}");
    }
}

#[test]
fn a_deadlock_on_a_lent_connection_is_proved_and_explained() {
    let ranks = program(|world| {
        let peer = 1 - world.rank();
        borrow_connection(&world, peer)?;
        send(&world, peer, 8)?;
        if peer == 1 { recv(&world, 1, 7) } else { world.send(&vec![0u8; 1 << 20], 0, 3) }
    });
    ranks.run("-n 2 --local-nodes 2").fails_saying(&[
        PROVED,
        "rank 0 waits in recv for tag 7 from rank 1",
        "receive tag 3 of 1 MiB",
    ]);
}

#[test]
fn large_sends_head_to_head_name_the_eager_limit() {
    let ranks = program(|world| world.send(&vec![0u8; 1 << 20], (world.rank() + 1) % 4, 3));
    ranks.run("-n 4 --local-nodes 2").fails_saying(&[
        "ranks 0-3 wait in send for the next rank to receive tag 3 of 1 MiB",
        "a send above the eager limit (128 KiB) waits for its receive",
    ]);
}

fn flood(world: Comm) -> Result<()> {
    loop {
        world.send(&[0u8; 100 << 10], 1 - world.rank(), 1)?;
    }
}

#[test]
fn an_exhausted_budget_is_named() {
    let ranks = program(flood);
    let job = ranks.run("-n 2 --local-nodes 2").start();
    let report =
        deadlock_of(rankwire_engine::LocalJob::new(2).limits(128 << 10, 1 << 20).into(), flood);
    let exhausted =
        |size| format!("the budget for unmatched data ({size}) is exhausted at ranks 0-1");
    assert_mentions(&report, &[&exhausted("1 MiB")]);
    job.fails_saying(&[PROVED, &exhausted("64 MiB")]);
}

#[test]
fn collectives_that_wait_for_each_other_show_both_calls() {
    let report = deadlock_of(LocalJob::new(2), |world| world.bcast(&mut [0u64], 1 - world.rank()));
    let calls = &["rank 0 called bcast (root 1, 8 bytes)", "rank 1 called bcast (root 0, 8 bytes)"];
    assert_mentions(&report, calls);
}

#[test]
fn a_wait_for_several_requests_lists_them() {
    let report = deadlock_of(LocalJob::new(1), |world| {
        let requests: Vec<_> =
            (0..20).map(|tag| world.irecv(vec![0u8], ANY_SOURCE, tag)).collect::<Result<_>>()?;
        rankwire::waitall(&requests)
    });
    let waits = &["waits in waitall for tag 0 from any rank, and for tag 1 from", "and 17 more"];
    assert_mentions(&report, waits);
}

#[test]
fn a_wildcard_receive_blames_the_rank_that_left() {
    let ranks =
        program(|world| if world.rank() == 0 { recv(&world, ANY_SOURCE, 7) } else { Ok(()) });
    let finished = ranks.run("-n 2").exits_with(1);
    assert!(finished.stderr.starts_with("error: deadlock: rank 1 (node "), "{finished:?}");
}

#[test]
fn survivors_of_a_lost_rank_can_still_deadlock() {
    let ranks = program(|world| match world.rank() {
        2 => die(),
        rank => recv(&world, 1 - rank, 7),
    });
    ranks.run("-n 3 --local-nodes 3 --keep-going").fails_saying(&[PROVED, "rank 2 is lost"]);
}

#[test]
fn a_program_on_its_own_gets_an_error_instead_of_hanging() {
    let ranks = program(|world| recv(&world, 0, 7));
    let with_set = program(|world| {
        // The proof must wait for this thread to end.
        std::thread::spawn(|| std::thread::sleep(std::time::Duration::from_millis(200)));
        let mut set = rankwire::RequestSet::new();
        (0..3).try_for_each(|key| world.irecv(vec![0u8], 0, 7).map(|it| set.insert(key, it)))?;
        assert_eq!(std::iter::from_fn(|| set.wait_next()?.1.err()).count(), 3);
        Ok(())
    });
    ranks.alone().fails_saying(&["deadlock", "rank 0 waits for itself", "rankwire run -n"]);
    with_set.alone().succeeds();
}

#[test]
fn two_blocked_threads_of_a_rank_are_a_deadlock() {
    let ranks = program(|world| {
        let other = world.clone();
        std::thread::spawn(move || recv(&other, 1 - other.rank(), 5));
        recv(&world, 1 - world.rank(), 6)
    });
    ranks.run("-n 2").fails_saying(&[PROVED, "for tag 5 from rank 0", "for tag 6 from rank 0"]);
}

#[test]
fn a_thread_that_might_still_send_earns_one_warning_and_the_job_goes_on() {
    let ranks = program(|world| {
        if world.rank() == 0 {
            let late = world.clone();
            std::thread::spawn(move || {
                wait_for_the_test();
                send(&late, 1, 7)
            });
        }
        recv(&world, 1 - world.rank(), 7)?;
        if world.rank() == 1 { send(&world, 0, 7) } else { Ok(()) }
    });
    let job = ranks.run("-n 2").start();
    job.stderr_until(|text| text.contains("another thread of rank 0 might still send"));
    // Long enough for the next sweep, which must keep quiet.
    std::thread::sleep(std::time::Duration::from_millis(1200));
    let stderr = job.succeeds().stderr;
    assert_eq!(stderr.matches("warning:").count(), 1, "{stderr}");
    assert_mentions(&stderr, &["rank 1 waits in recv for tag 7 from rank 0"]);
}

#[test]
fn a_job_of_threads_that_might_still_send_is_warned_and_goes_on() {
    let process = raw_program(|| {
        let job = LocalJob::new(2).multithreaded(true).run(|world| {
            std::thread::scope(|scope| {
                if world.rank() == 0 {
                    scope.spawn(|| {
                        wait_for_the_test();
                        send(&world, 1, 7)
                    });
                }
                recv(&world, 1 - world.rank(), 7)
            })?;
            if world.rank() == 1 { send(&world, 0, 7) } else { Ok(()) }
        });
        job.unwrap();
    });
    let job = process.alone().start();
    job.stderr_until(|text| text.contains("rank 1 waits in recv for tag 7 from rank 0"));
    let stderr = job.succeeds().stderr;
    assert_eq!(stderr.matches("warning:").count(), 1, "{stderr}");
}

#[test]
fn a_file_worker_that_waits_for_a_rank_is_part_of_the_deadlock() {
    let report = deadlock_of(LocalJob::new(2), |world| {
        let folder = tempfile::tempdir()?;
        let path = world.allgather_object(&folder.path().join("file"))?.swap_remove(0);
        let file = File::create(&world, path)?;
        if world.rank() == 1 {
            return recv(&world, 0, 7);
        }
        file.iwrite_at_all(vec![1u8], 0)?.wait().map(drop)
    });
    let of_rank_0 = ["rank 0 waits in wait for file I/O", "rank 0 waits in iwrite_at_all"];
    assert_mentions(&report, &of_rank_0);
    assert_mentions(&report, &["rank 1 waits in recv"]);
}

#[test]
fn a_wait_for_a_finished_rank_lasts_while_another_thread_may_cancel_it() {
    fn body(world: Comm) -> Result<()> {
        for cancels in [true, false].into_iter().filter(|_| world.rank() == 0) {
            let send = [world.issend(vec![0u8], 1, 1)?];
            let waited = std::thread::scope(|threads| {
                threads.spawn(|| {
                    // A waiting thread gives up on a finished rank within milliseconds, if it ever does.
                    std::thread::sleep(std::time::Duration::from_millis(300));
                    cancels.then(|| send[0].cancel());
                });
                rankwire::waitall(&send)
            });
            println!("{:?}", waited.unwrap_err().kind());
        }
        Ok(())
    }
    let (ranks, beside_harness) = (program(body), crate::support::program(body));
    let blamed = ranks.run("-n 2").fails_saying(&["others still needed it"]);
    assert!(blamed.stdout.ends_with("Cancelled\n"), "{blamed:?}");
    let survived = ranks.run("-n 2 --keep-going").finish();
    assert!(survived.stdout.ends_with("Cancelled\nRankLost\n"), "{survived:?}");
    let job = beside_harness.run("-n 2").start();
    job.stderr_until(|text| text.contains("another thread of rank 0 might still send"));
}
