//! What `ulimit -f` and `ulimit -v` refuse is refused with the limit and the size needed.

use std::fs;
use std::process::Command;

use rankwire::ErrorKind::{LimitExceeded, Startup};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::fixtures::{TestCluster, limited, listening, shell};
use crate::support::{
    Finished, Run, assert_error, assert_mentions, grown_by, loan_count, program, rankwire,
    raw_program, run, status_field,
};

const MIB: u64 = 1 << 20;
const LIMITS: [(Resource, &str); 2] =
    [(Resource::Fsize, "the limit (`ulimit -f`) is"), (Resource::As, "the limit (`ulimit -v`) is")];

/// The size that a refusal asks for, in bytes.
fn needed(refusal: &str) -> u64 {
    let (_, rest) = refusal.split_once("at least ").unwrap_or_else(|| panic!("{refusal}"));
    rest.split(' ').next().unwrap().parse::<u64>().unwrap() << 10
}

#[track_caller]
fn refused(job: Finished, phrases: &[&str]) -> u64 {
    needed(&job.exits_with(1).fails_saying(phrases).stderr)
}

fn set_soft_limit(resource: Resource, bytes: Option<u64>) {
    let maximum = getrlimit(resource).maximum;
    setrlimit(resource, Rlimit { current: bytes.or(maximum), maximum }).unwrap();
}

/// Lets this process make files of `bytes`, or map that much more.
fn leave_room(resource: Resource, bytes: u64) {
    let mapped = status_field(std::process::id(), "VmSize");
    let mapped = mapped.split(' ').next().unwrap().parse::<u64>().unwrap() << 10;
    set_soft_limit(resource, Some(bytes + if resource == Resource::As { mapped } else { 0 }));
}

/// The limit is lifted afterwards, since a failed assertion needs memory for its backtrace.
fn barrier_of_threads(ranks: usize, room: u64) -> rankwire::Result<Vec<()>> {
    leave_room(Resource::As, room);
    let outcome = rankwire::local(ranks, |world| world.barrier());
    set_soft_limit(Resource::As, None);
    outcome
}

/// With one arena, a process's threads take no address space at moments of their own.
fn with_one_arena(command: &mut Command) -> &mut Command {
    command.env("MALLOC_ARENA_MAX", "1")
}

#[test]
fn a_job_runs_under_exactly_the_file_size_that_its_refusal_gives() {
    let ranks = program(|world| world.barrier());
    let job = |bytes| limited(&mut ranks.run("-n 4"), Resource::Fsize, bytes).finish();
    let bytes = refused(job(MIB), &["shared memory", "the limit (`ulimit -f`) is 1024 KiB"]);
    assert_eq!(refused(job(bytes - 1024), &[]), bytes);
    job(bytes).succeeds();
}

#[test]
fn a_job_runs_once_it_has_the_address_space_that_its_refusals_give() {
    let job = |bytes| limited(&mut shell("-n 8", "echo"), Resource::As, bytes).finish();
    let bytes = refused(job(100 * MIB), &["shared memory", "(`ulimit -v`) is 102400 KiB"]);
    // The daemon may have been starting a thread.
    job(bytes + 4 * MIB).succeeds();
}

#[test]
fn a_rank_with_too_little_address_space_is_told_how_much_it_needs() {
    let ranks = raw_program(|| {
        leave_room(Resource::As, 8 * MIB);
        assert_error(rankwire::init(), Startup, &["rank 0 cannot map", "in all", LIMITS[1].1]);
    });
    ranks.run("-n 1").succeeds();
}

#[test]
fn a_program_on_its_own_and_ranks_that_are_threads_are_refused() {
    let alone = raw_program(|| {
        let (resource, phrase) = LIMITS[std::env::var("LIMIT").unwrap().parse::<usize>().unwrap()];
        leave_room(resource, 8 * MIB);
        assert_error(rankwire::init(), Startup, &["at least", phrase]);
        assert_error(rankwire::local(4, |_| Ok(())), Startup, &["4 ranks", "at least", phrase]);
    });
    for index in ["0", "1"] {
        with_one_arena(alone.alone().env("LIMIT", index)).succeeds();
    }
}

#[test]
fn ranks_that_are_threads_run_or_are_refused_under_any_limit_on_address_space() {
    let alone = raw_program(|| {
        let mut refusals = String::new();
        for quarters in 4 * 30.. {
            let Err(error) = barrier_of_threads(2, quarters * MIB / 4) else { break };
            assert_mentions(&error.to_string(), &["at least", LIMITS[1].1]);
            refusals += &error.to_string();
        }
        assert_mentions(&refusals, &["cannot start a job", "cannot start a thread for rank"]);
    });
    with_one_arena(&mut alone.alone()).succeeds();
}

#[test]
fn the_refusal_of_a_ranks_thread_is_reported_and_not_its_effect_on_ranks_that_wait() {
    let alone = raw_program(|| {
        let refusal = |room| barrier_of_threads(16, room).unwrap_err().to_string();
        let fits_one_rank = |&room: &u64| refusal(room).contains("thread for rank 1");
        let room = (8..).map(|it| it * 4 * MIB).find(fits_one_rank).unwrap();
        for _ in 0..500 {
            assert_mentions(&refusal(room + 4 * MIB), &["cannot start a thread", LIMITS[1].1]);
        }
    });
    with_one_arena(&mut alone.alone()).succeeds();
}

#[test]
fn a_window_over_a_limit_fails_on_every_rank_and_a_smaller_one_then_fits() {
    let ranks = program(|world| {
        for (resource, phrase) in LIMITS {
            leave_room(resource, 100 * MIB);
            let error = world.window::<u8>(100 << 20).map(drop).unwrap_err();
            assert!(needed(&error.to_string()) > 200 * MIB);
            assert_error::<()>(Err(error), LimitExceeded, &[phrase]);
            world.window::<u8>(1 << 20)?.fence()?;
            set_soft_limit(resource, None);
        }
        Ok(())
    });
    with_one_arena(&mut ranks.run("-n 2")).succeeds();
}

#[test]
fn a_message_or_a_thread_that_has_no_room_is_an_error() {
    let ranks = program(|world| {
        let alone = world.split(Some(world.rank()), 0)?.unwrap();
        if world.rank() == 0 {
            return world.send(&vec![0u8; 64 << 20], 1, 0);
        }
        let folder = tempfile::tempdir().unwrap();
        let file = rankwire::File::create(&alone, folder.path().join("file"))?;
        leave_room(Resource::As, 2 * MIB);
        assert_error(file.iwrite_at(vec![1u8], 0), LimitExceeded, &["thread", LIMITS[1].1]);
        assert_error(world.recv_vec::<u8>(0, 0), LimitExceeded, &["at least", LIMITS[1].1]);
        set_soft_limit(Resource::As, None);
        Ok(())
    });
    with_one_arena(&mut ranks.run("-n 2")).succeeds();
}

#[test]
fn ranks_with_no_room_for_a_loan_talk_through_their_daemons() {
    let ranks = program(|world| {
        leave_room(Resource::As, 3 * MIB);
        let other = 1 - world.rank();
        for round in 0..300u32 {
            let mut got = [0];
            world.sendrecv(&[round], other, 0, &mut got, other, 0)?;
            assert_eq!((got, loan_count()), ([round], 0));
        }
        Ok(())
    });
    with_one_arena(&mut ranks.run("-n 2 --local-nodes 2")).succeeds();
}

#[test]
fn a_spawn_over_the_limit_fails_and_the_job_goes_on() {
    let ranks = raw_program(|| {
        let world = rankwire::init().unwrap();
        let refusal = grown_by(&world, 4).map(drop).unwrap_err().to_string();
        assert_mentions(&refusal, &["at least", "(`ulimit -f`) is 30720 KiB"]);
    });
    limited(&mut ranks.run("-n 1"), Resource::Fsize, 30 * MIB).succeeds();
    limited(&mut ranks.alone(), Resource::Fsize, 30 * MIB).succeeds();
}

#[test]
fn output_and_traces_over_the_launchers_limit_are_errors() {
    let ranks = program(|world| (0..2_000).try_for_each(|_| world.barrier()));
    let (cluster, [_a]) = TestCluster::running();
    let launch = |command: &mut Command| {
        limited(command.current_dir(&cluster.folder), Resource::Fsize, 16 << 10).finish()
    };
    let (limit, script) = ("(`ulimit -f`) is 16 KiB", "head -c 30000 /dev/zero");
    let to_folder = launch(&mut cluster.shell("-n 1 --output-dir out", script));
    assert!(refused(to_folder, &["rank-0.out", limit]) > 16 << 10);

    let job = cluster.shell("-n 1", script);
    let mut redirected = Command::new("sh");
    redirected.args(["-c", "exec \"$0\" \"$@\" >all"]).arg(job.get_program()).args(job.get_args());
    assert!(refused(launch(&mut redirected), &["standard output", limit]) > 16 << 10);

    let traced = |file| ranks.run(&format!("-n 2 --config '{}' --trace {file}", cluster.config));
    assert!(refused(launch(&mut traced("trace.json")), &["trace.json", limit]) > 100 << 10);
    launch(&mut traced("/dev/null")).succeeds();
}

#[test]
fn a_program_that_is_too_long_to_stage_is_refused_with_its_length() {
    let cluster = TestCluster::new(1, "");
    let _a = listening(limited(&mut cluster.daemon_command("a"), Resource::Fsize, 20 * MIB));
    fs::File::create(cluster.path("tool")).unwrap().set_len(23 * MIB).unwrap();
    let mut job = run(&format!("--config '{}' -n 1 --stage ./tool", cluster.config));
    let job = job.current_dir(&cluster.folder).finish();
    assert_eq!(refused(job, &["node a", "(`ulimit -f`) is 20480 KiB"]), 23 * MIB);
    cluster.shell("-n 1", "true").succeeds();
}

#[test]
fn init_leaves_nothing_behind_when_it_may_write_nothing() {
    let (folder, mut init) = (tempfile::tempdir().unwrap(), rankwire(&["init", "127.0.0.1"]));
    let init = limited(init.current_dir(&folder), Resource::Fsize, 0).finish();
    refused(init, &["cluster.toml", "(`ulimit -f`) is 0 KiB"]);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn a_ranks_own_write_over_the_limit_still_gets_the_signal() {
    let folder = tempfile::tempdir().unwrap();
    let mut job = shell("-n 1", "ulimit -c 0; ulimit -f 1; exec head -c 5000 /dev/zero >file");
    job.current_dir(&folder).fails_saying(&["killed by SIGXFSZ", "`ulimit -f`"]);
}
