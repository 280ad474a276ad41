//! However a job ends, the cause is named and nothing of it is left.

use rustix::process::Signal;

use crate::fixtures::{pids, shell, wait_until_gone};
use crate::support::{Run, is_alive, is_stopped, parent_of, signal, wait_until};

/// A wrapper that ignores SIGTERM, its child, and a grandchild in a session of its own. Each prints its id.
const FAMILY: &str = "trap '' TERM; echo pid $$; sleep 600 & echo pid $!; setsid sh -c 'echo pid $$; exec sleep 600' & ";

#[test]
fn a_failing_rank_is_named_and_gives_its_code() {
    let flags = "-n 3 --local-nodes 2";
    let exited = shell(flags, "[ $R = 2 ] && echo $$ && exit 7; sleep 600").exits_with(7);
    let pid = exited.stdout.trim();
    let blame = format!("error: rank 2 (node node1, pid {pid}) exited with code 7\n");
    assert_eq!(exited.stderr, blame);
    let killed = shell(flags, "[ $R = 1 ] && kill -KILL $$; exec sleep 600").exits_with(137);
    assert!(
        killed.stderr.starts_with("error: rank 1 (node node0, pid ")
            && killed.stderr.ends_with("killed by SIGKILL\n  the usual cause is the kernel's out-of-memory killer; see `dmesg` on that node\n")
    );
}

#[test]
fn a_failure_leaves_no_process_even_one_that_ignores_sigterm() {
    let mut job =
        shell("-n 2", &format!("{FAMILY} [ $R = 0 ] && {{ read line; exit 3; }}; wait")).start();
    let family = pids(&job, 6);
    drop(job.stdin());
    job.exits_with(3);
    assert!(!family.into_iter().any(is_alive));
}

#[test]
fn a_success_leaves_no_process_even_one_that_hides_its_origin() {
    let script = "env -i setsid sh -c 'sleep 600 & echo pid $!; echo pid $$; exec >&- 2>&-; wait' & read line; true";
    let job = shell("-n 1", script).start();
    let family = pids(&job, 2);
    job.succeeds();
    assert!(!family.into_iter().any(is_alive));
}

#[test]
fn killing_the_launcher_leaves_no_process() {
    let job = shell("-n 2 --local-nodes 2", &format!("echo pid $PPID; {FAMILY} wait")).start();
    let family = pids(&job, 8);
    job.signal(Signal::KILL);
    wait_until_gone(&family);
}

#[test]
fn a_killed_daemon_is_blamed_and_leaves_no_process() {
    let script = format!("[ $R = 1 ] && echo $PPID >&2; {FAMILY} wait");
    let job = shell("-n 2 --local-nodes 2", &script).start();
    let family = pids(&job, 6);
    signal(job.stderr_until(|text| text.ends_with('\n')).trim().parse().unwrap(), Signal::KILL);
    let job = job.exits_with(1);
    let blame = "\nerror: node node1 is dead: its daemon died\n  rank 1 ran there\n";
    assert!(job.stderr.ends_with(blame), "{job:?}");
    assert!(!family.into_iter().any(is_alive));
}

#[test]
fn killing_launcher_and_daemon_together_still_kills_the_children_of_a_wrapper() {
    let job = shell("-n 1", "echo pid $$; sleep 600 & echo pid $!; wait").start();
    let family = pids(&job, 2);
    job.signal(Signal::STOP);
    signal(parent_of(family[0]), Signal::KILL);
    job.signal(Signal::KILL);
    wait_until_gone(&family);
}

#[test]
fn ctrl_c_reaches_every_rank_and_a_second_one_kills() {
    let script = "trap 'echo caught $R' INT; echo pid $$; while :; do sleep 600 & wait; done";
    let job = shell("-n 3 --local-nodes 2", script).start();
    let ranks = pids(&job, 3);
    job.signal(Signal::INT);
    job.stdout_until(|text| text.matches("caught").count() == 3);
    job.stderr_until(|text| text.contains("waiting for ranks 0-2 to end"));
    assert!(ranks.iter().all(|&rank| is_alive(rank)));
    job.signal(Signal::INT);
    job.exits_with(130).fails_saying(&["interrupted by SIGINT"]);
    assert!(!ranks.into_iter().any(is_alive));
}

#[test]
fn after_ctrl_c_a_rank_may_finish_its_clean_up_although_another_has_died() {
    let script = "[ $R = 0 ] && trap 'read line; echo saved; exit' INT; echo pid $$; sleep 600 >&- 2>&- & wait";
    let job = shell("-n 2", script).start();
    pids(&job, 2);
    job.signal(Signal::INT);
    job.stderr_until(|text| text.contains("waiting for rank 0 to end"));
    assert!(job.exits_with(130).stdout.ends_with("saved\n"));
}

#[test]
fn user_signals_and_sigterm_are_passed_on() {
    let script = "trap 'echo usr' USR1; trap 'echo term; exit' TERM; (trap '' USR1; echo pid $$; exec sleep 600) & wait; wait";
    let job = shell("-n 2", script).start();
    pids(&job, 2);
    job.signal(Signal::USR1);
    job.stdout_until(|text| text.matches("usr").count() == 2);
    job.signal(Signal::TERM);
    assert_eq!(job.exits_with(143).stdout.matches("term").count(), 2);
}

#[test]
fn grace_sets_the_time_from_sigterm_to_sigkill() {
    let script = "trap 'sleep 2; echo saved; exit' TERM; sleep 600 & echo pid $$; wait";
    let patient = shell("-n 1 --grace 600", script).start();
    pids(&patient, 1);
    patient.signal(Signal::TERM);
    assert!(patient.exits_with(143).stdout.ends_with("saved\n"));
    let stubborn = shell("-n 1 --grace 0.01", "trap '' TERM; echo pid $$; sleep 600").start();
    pids(&stubborn, 1);
    stubborn.signal(Signal::TERM);
    stubborn.exits_with(143);
}

#[test]
fn ctrl_z_stops_the_ranks_until_the_launcher_goes_on() {
    let job = shell("-n 1", "echo pid $$; read line; true").start();
    let rank = pids(&job, 1)[0];
    job.signal(Signal::TSTP);
    wait_until("both are stopped", || is_stopped(rank) && is_stopped(job.pid()));
    job.signal(Signal::CONT);
    job.succeeds();
}

#[test]
fn a_timeout_ends_the_job_with_124() {
    let late = shell("-n 2 --timeout 0.2", "sleep 600").exits_with(124);
    late.fails_saying(&["timed out after 0.2 s"]);
    shell("-n 2 --timeout 600", "true").succeeds();
}

#[test]
fn keep_going_lists_the_lost_and_exits_with_the_survivors_code() {
    for code in [0, 5] {
        let script = format!("[ $R = 0 ] || kill -KILL $$; read line; exit {code}");
        let job = shell("-n 3 --keep-going", &script).start();
        job.stderr_until(|text| text.matches("was killed by SIGKILL").count() == 2);
        assert!(job.exits_with(code).stderr.ends_with("warning: the job lost ranks 1-2\n"));
    }
    let all_lost = shell("-n 2 --keep-going", "kill -KILL $$").exits_with(137);
    all_lost.fails_saying(&["every rank was lost"]);
}

#[test]
fn a_job_that_keeps_going_still_fails_with_a_rank_that_it_requires() {
    let script = "[ $R = 2 ] && kill -SEGV $$; exec sleep 600";
    let job = shell("-n 4 --keep-going --require 0,2-3", script).exits_with(139);
    job.fails_saying(&["error: rank 2 ", "SIGSEGV"]);
    shell("-n 3 --keep-going --require 0-1", "[ $R != 2 ] || kill -SEGV $$").succeeds();
    shell("-n 2 --keep-going --require 2", "true").fails_saying(&["rank 2", "last rank is 1"]);
    shell("-n 2 --keep-going --require 1-0", "true").fails_saying(&["0,4-7"]);
}

#[test]
fn thirty_two_local_nodes_run_a_job() {
    let job = shell("-n 32 --local-nodes 32", "echo $RANKWIRE_NODE").succeeds();
    assert_eq!(job.sorted_lines().into_iter().collect::<std::collections::BTreeSet<_>>().len(), 32);
}

#[test]
fn a_rank_that_cannot_be_reaped_is_named_and_the_job_still_ends() {
    let script = "[ $R = 0 ] && { read line; exit 3; }; echo pid $$; exec sleep 600";
    let job = shell("-n 2 --local-nodes 2", script).start();
    // A parent cannot reap a traced child until the tracer has waited for it, and this one never does.
    let (rank, none) = (pids(&job, 1)[0], std::ptr::null_mut::<libc::c_void>());
    // SAFETY: this request touches no memory.
    if unsafe { libc::ptrace(libc::PTRACE_SEIZE, rank, none, none) } != 0 {
        return eprintln!("this machine does not allow tracing");
    }
    job.exits_with(3)
        .fails_saying(&["warning: rank 1 on node node1 did not end on SIGKILL", "error: rank 0 "]);
}
