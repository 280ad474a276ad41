//! The wait for the other ranks that `MPI_Finalize` adds to `finalize`.

use std::io::Write;

use rankwire::{ANY_SOURCE, Comm, Result};

use crate::support::{Run, raw_program, status_field, wait_until};
use crate::{assert_mentions, die, program, recv, wait_for_the_test};

fn finalize_as_c_does(world: &Comm) -> Result<()> {
    let raw = rankwire_engine::init(false)?;
    world.finalize()?;
    raw.wait_for_peers_to_leave();
    Ok(())
}

/// Rank 0 makes its report once the test lets it, and all ranks exit with an error.
fn report_and_fail(world: Comm) -> Result<()> {
    if world.rank() == 0 {
        wait_for_the_test();
        println!("the report");
    }
    let raw = rankwire_engine::init(false)?;
    world.finalize()?;
    println!("pid {}", std::process::id());
    raw.wait_for_peers_to_leave();
    std::process::exit(1)
}

fn sleeps(pid: &str) -> bool {
    status_field(pid.parse().unwrap(), "State").starts_with('S')
}

#[test]
fn finalized_ranks_sleep_until_the_last_has_made_its_report() {
    let ranks = program(report_and_fail);
    for nodes in ["1", "3"] {
        let job = ranks.run(&format!("-n 3 --local-nodes {nodes}")).start();
        let said = job.stdout_until(|said| said.matches("pid").count() == 2);
        for pid in said.lines().filter_map(|line| line.strip_prefix("pid ")) {
            wait_until("the rank sleeps", || sleeps(pid));
        }
        assert!(job.exits_with(1).stdout.contains("the report"));
    }
}

#[test]
fn a_waiting_rank_that_is_still_needed_is_blamed() {
    let ranks = program(|world| match world.rank() {
        0 => recv(&world, 1, 7),
        _ => finalize_as_c_does(&world),
    });
    for nodes in ["1", "2"] {
        let job = |flags| ranks.run(&format!("-n 2 --local-nodes {nodes} {flags}"));
        job("").fails_saying(&["error: rank 1 ", "while others still needed it"]);
        job("--keep-going").fails_saying(&["which has already finished"]);
    }
}

#[test]
fn a_waiting_rank_counts_as_finished_in_a_deadlock() {
    let ranks = program(|world| match world.rank() {
        2 => finalize_as_c_does(&world),
        _ => recv(&world, ANY_SOURCE, 7),
    });
    for nodes in ["1", "3"] {
        ranks
            .run(&format!("-n 3 --local-nodes {nodes}"))
            .fails_saying(&["deadlock: rank 2 ", "finished, and no other rank can ever continue"]);
    }
}

#[test]
fn a_waiting_rank_that_is_about_to_fail_is_the_cause_when_the_others_are_stuck() {
    let ranks = program(|world| {
        if world.rank() == 2 {
            finalize_as_c_does(&world)?;
            std::process::exit(3);
        }
        // With a second thread, the deadlock cannot be proved.
        if std::env::var_os("SECOND_THREAD").is_some() {
            std::thread::spawn(|| {
                loop {
                    std::thread::park();
                }
            });
        }
        recv(&world, ANY_SOURCE, 7)
    });
    for variable in ["ONE_THREAD", "SECOND_THREAD"] {
        let job = ranks.run("-n 3 --local-nodes 2").env(variable, "1").finish();
        assert_mentions(&job.exits_with(3).stderr, &["error: rank 2 ", "exited with code 3"]);
    }
}

#[test]
fn a_stall_before_any_rank_has_finalized_leaves_the_wait_as_it_is() {
    let ranks = program(|world| {
        if world.rank() == 0 {
            let sender = world.clone();
            std::thread::spawn(move || {
                std::io::stdin().read_line(&mut String::new()).unwrap();
                [0, 1].map(|rank| crate::send(&sender, rank, 7).unwrap())
            });
        }
        recv(&world, 0, 7)?;
        report_and_fail(world)
    });
    let mut job = ranks.run("-n 2").start();
    job.stderr_until(|said| said.contains("warning"));
    let mut stdin = job.stdin();
    stdin.write_all(b"\n").unwrap();
    let said = job.stdout_until(|said| said.contains("pid") && said.ends_with('\n'));
    let pid = said.lines().find_map(|line| line.strip_prefix("pid ")).unwrap();
    wait_until("the rank sleeps", || sleeps(pid));
    drop(stdin);
    assert!(job.exits_with(1).stdout.contains("the report"));
}

#[test]
fn ranks_that_exit_die_or_never_join_count_as_arrived() {
    let joiners = program(|world| match world.rank() {
        0 => finalize_as_c_does(&world).map(|()| println!("returned")),
        1 => Ok(()),
        2 => world.finalize(),
        _ => die(),
    });
    let outsider = raw_program(|| {});
    for nodes in ["1", "3"] {
        let mut job = joiners.run(&format!("--keep-going --local-nodes {nodes} -n 4"));
        let job = job.args([":", "-n", "1"]).args(outsider.words()).succeeds();
        assert!(job.stdout.contains("returned") && job.stderr.contains("lost rank 3"), "{job:?}");
    }
}

#[test]
fn a_rank_that_has_finalized_and_runs_on_holds_up_nobody() {
    let ranks = program(|world| match world.rank() {
        0 => world.finalize().map(|()| wait_for_the_test()),
        _ => finalize_as_c_does(&world).map(|()| println!("returned")),
    });
    let job = ranks.run("-n 2").start();
    job.stdout_until(|said| said.contains("returned"));
    job.succeeds();
}
