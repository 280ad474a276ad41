//! Waits on windows in `why` and the deadlock proof, and accesses under `--stats`, `--trace` and `--strict`.

use rankwire::{Comm, ErrorKind, Result, op};
use rankwire_engine::{self as engine, Call, Group, WindowMemory, WindowOptions};
use serde_json::{Value, json};

use crate::support::{Run, rankwire, wait_until, within_deadline};
use crate::{assert_mentions, program, recv, send, wait_for_the_test};

/// Asserts that `body` on three ranks is proved to be a deadlock, in these words, wherever the ranks run.
fn is_proved(body: fn(Comm) -> Result<()>, phrases: &[&str]) {
    let ranks = program(body);
    let jobs = [1, 2, 3].map(|nodes| ranks.run(&format!("-n 3 --local-nodes {nodes}")).start());
    let error = within_deadline(move || rankwire::local(3, body)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Deadlock, "{error}");
    assert_mentions(&error.to_string(), phrases);
    for job in jobs {
        job.fails_saying(&["deadlock: no rank can ever continue"]).fails_saying(phrases);
    }
}

#[test]
fn locks_taken_in_opposite_orders_are_a_deadlock_that_names_the_holders() {
    let crossed = |world: Comm| {
        let window = world.window::<u8>(1)?;
        let _first = window.lock((world.rank() + 1) % 3)?;
        world.barrier()?;
        match world.rank() {
            0 => window.lock(2).map(drop),
            1 => window.lock_shared(1).map(drop),
            _ => window.fence(),
        }
    };
    let phrases = [
        "rank 0 waits in lock for the exclusive lock on rank 2 [tests/insight/windows.rs:",
        "rank 1 waits in lock_shared for a shared lock on ",
        "rank 1 holds the exclusive lock on rank 2's part",
        "rank 0 holds the exclusive lock on rank 1's part",
        "circle: 0 -> 1 -> 0",
    ];
    is_proved(crossed, &phrases);
}

#[test]
fn a_fence_that_one_rank_skips_is_a_deadlock() {
    let skipping = |world: Comm| {
        let window = world.window::<u8>(1)?;
        drop(window.iput(vec![1], 2, 0)?);
        if world.rank() == 2 { recv(&world, 0, 7) } else { window.fence() }
    };
    is_proved(skipping, &["ranks 0-1 wait in fence", "rank 2 waits in recv for tag 7"]);
}

#[test]
fn a_missing_post_or_complete_is_a_deadlock_that_names_the_call() {
    let ranks = program(|world| {
        let options = WindowOptions {
            memory: WindowMemory::Dynamic,
            displacement_unit: 1,
            has_epochs: true,
            resolver: engine::resolve_number,
        };
        let window = engine::Window::create(&engine::init(false)?, options, Call::named("create"))?;
        let other = Group::from_world_ranks([1 - world.rank()]);
        if world.rank() == 0 {
            window.start(&other, Call::named("start"))?;
            window.complete(Call::named("complete"))?;
            return Ok(window.start(&other, Call::named("start"))?);
        }
        window.post(&other, Call::named("post"))?;
        window.wait(Call::named("wait"))?;
        window.post(&Group::from_world_ranks([1]), Call::named("post"))?;
        Ok(window.wait(Call::named("wait"))?)
    });
    for nodes in [1, 2] {
        ranks.run(&format!("-n 2 --local-nodes {nodes}")).fails_saying(&[
            "deadlock",
            "rank 0 waits in start for rank 1 to call MPI_Win_post",
            "rank 1 waits in wait for ",
            " to call MPI_Win_complete",
        ]);
    }
}

#[test]
fn why_names_the_running_ranks_that_hold_a_lock() {
    let ranks = program(|world| {
        let window = world.window::<u8>(1)?;
        let shared = (world.rank() < 2).then(|| window.lock_shared(3)).transpose()?;
        world.barrier()?;
        match world.rank() {
            0 => {
                eprintln!("{}", std::env::var("RANKWIRE_JOB").unwrap());
                wait_for_the_test();
                send(&world, 1, 0)?;
            }
            1 => recv(&world, 0, 0)?,
            2 => drop(window.lock(3)?),
            _ => {}
        }
        drop(shared);
        window.fence()
    });
    let job = ranks.run("-n 4 --local-nodes 2").start();
    let id = job.stderr_until(|text| text.ends_with('\n'));
    let facts = [
        "rank 0 is running",
        "rank 2 waits in lock for the exclusive lock on rank 3",
        "rank 3 waits in fence",
        "ranks 0-1 hold a shared lock on rank 3's part",
    ];
    wait_until("`why` names the waiter and the holders", || {
        let text = rankwire(&["why", id.trim()]).succeeds().stdout;
        assert!(!text.contains("deadlock"), "{text}");
        facts.iter().all(|fact| text.contains(fact))
    });
    job.succeeds();
}

/// Rank 0 makes six accesses of 3 KiB in all, half to a neighbour and half to another node if there are two.
fn access_both_others(world: Comm) -> Result<()> {
    let window = world.window::<u64>(200)?;
    for target in (1..3).filter(|_| world.rank() == 0) {
        window.put(&[1; 128], target, 5)?;
        window.get(&mut [0; 63], target, 6)?;
        window.fetch_add(1, target, 7)?;
    }
    window.fence()
}

#[test]
fn stats_count_accesses_near_and_far_at_their_origin() {
    let ranks = program(access_both_others);
    let stderr = ranks.run("-n 3 --local-nodes 2 --stats").succeeds().stderr;
    let rows = Vec::from_iter(stderr.lines().map(|row| Vec::from_iter(row.split_whitespace())));
    let row = |name| rows.iter().find(|row| row.first() == Some(&name)).unwrap().join(" ");
    assert_mentions(&row("rank"), &["accesses bytes"]);
    assert_mentions(&row("0"), &[" 6 3 KiB "]);
    assert_mentions(&row("2"), &[" 0 0 B "]);
    assert_mentions(&row("all"), &[" 6 3 KiB "]);
}

#[test]
fn a_trace_has_each_access_with_its_call_and_its_place() {
    let ranks = program(access_both_others);
    let file = tempfile::NamedTempFile::new().unwrap();
    ranks.run(&format!("-n 3 --local-nodes 2 --trace '{}'", file.path().display())).succeeds();
    let trace: Value = serde_json::from_reader(file.reopen().unwrap()).unwrap();
    let details_of = |name: &str| {
        let events = trace["traceEvents"].as_array().unwrap().iter();
        Vec::from_iter(events.filter(|event| event["name"] == name).map(|it| it["args"].clone()))
    };
    let expected = [1, 2].map(|target| {
        [(5, 1024), (6, 504), (7, 8)]
            .map(|(offset, bytes)| json!({ "target": target, "offset": offset, "bytes": bytes }))
    });
    assert_eq!(details_of("accessed"), expected.concat());
    for (call, count) in [("put", 2), ("get", 2), ("fetch_add", 2), ("fence", 3)] {
        let calls = details_of(call);
        assert_eq!(calls.len(), count, "{call}");
        assert_mentions(calls[0]["location"].as_str().unwrap(), &["tests/insight/windows.rs:"]);
    }
}

#[test]
fn strict_is_silent_about_windows() {
    fn body(world: Comm) -> Result<()> {
        let (window, next) = (world.window::<u64>(50_000)?, (world.rank() + 1) % world.size());
        let lock = window.lock(0)?;
        window.accumulate(&[1], 0, 0, op::Sum)?;
        drop(lock);
        drop(window.iput(vec![1; 49_999], next, 1)?);
        window.fence()?;
        // The notices of this lock's release and of the window's end may reach ranks that have finished.
        let _lock = window.lock_shared(next)?;
        world.barrier()
    }
    let ranks = program(body);
    for nodes in [1, 2, 3] {
        let finished = ranks.run(&format!("-n 3 --strict --local-nodes {nodes}")).succeeds();
        assert_eq!(finished.stderr, "");
    }
    within_deadline(|| rankwire::LocalJob::new(3).strict(true).run(body)).unwrap();
}
