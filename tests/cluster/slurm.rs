//! `rankwire run` in a Slurm allocation, with scripts in place of `srun` and `scontrol`. `.ci/slurm` has the real ones.

use std::process::Command;

use rustix::process::Signal;

use crate::fixtures::{pids, wait_until_gone};
use crate::scratch::{Scratch, WHERE};
use crate::support::{
    Run, Running, assert_mentions, is_alive, is_stopped, parent_of, raw_program, signal,
    status_field, wait_until,
};

const SCONTROL: &str = r#"#!/bin/sh
case $* in
"show hostnames 127.0.0.[1-2]") printf '127.0.0.1\n127.0.0.2\n' ;;
"show hostnames 127.0.0."?) echo "$3" ;;
"show config") echo "ProctrackType           = proctrack/${TRACKING:-cgroup}" ;;
"--details show job 7") echo "  Nodes=127.0.0.[1-2] CPU_IDs=0-2 Mem=0 GRES=gpu:3(IDX:0-2)" ;;
*) exit 1 ;;
esac
"#;

/// Starts the command once for each node, and gives all its standard input. Only the first node has a GPU.
pub const SRUN: &str = r#"#!/bin/sh
echo "$@" >>"$SCRATCH/srun.log"
env >"$SCRATCH/srun.env"
nodes=$2 group=0
while case $1 in -[Nn]) shift ;; --het-group=*) group=${1#*=} ;; -*) ;; *) false ;; esac; do shift; done
on() {
    export SLURMD_NODENAME=127.0.0.$(($1 + 1)) SLURM_NODEID=$1 SLURM_PROCID=$1 SLURM_NTASKS=$nodes FROM_PROLOG=/local/$1
    if [ "$1" = 0 ]; then export CUDA_VISIBLE_DEVICES=3; else unset CUDA_VISIBLE_DEVICES; fi
    shift
    exec "$@"
}
[ "$nodes" = 1 ] && on "$group" "$@"
mkfifo "$SCRATCH/input$$"
on 1 "$@" <"$SCRATCH/input$$" &
tee "$SCRATCH/input$$" | on 0 "$@"
wait
"#;

/// Ranks that print each signal they get.
const LISTENER: &str = "for s in USR1 USR2 TERM; do trap \"echo $RANKWIRE_RANK got $s\" $s; done; \
                        echo pid $$; while :; do sleep 0.02; done 2>/dev/null";

pub fn in_allocation(scratch: &Scratch, tasks: &str, line: &str) -> Command {
    scratch.script("scontrol", SCONTROL);
    let mut command = scratch.command(line);
    command.env("SLURM_JOB_ID", "7").env("SLURM_JOB_NODELIST", "127.0.0.[1-2]");
    command.env("SLURM_TASKS_PER_NODE", tasks).env("RANKWIRE_INTERFACE", "lo");
    command
}

fn with_srun() -> Scratch {
    let scratch = Scratch::new();
    scratch.script("srun", SRUN);
    scratch
}

fn on_one_node(scratch: &Scratch, line: &str) -> Command {
    let mut command = in_allocation(scratch, "2", line);
    command.env("SLURM_JOB_NODELIST", "127.0.0.1").env("SLURMD_NODENAME", "127.0.0.1");
    command
}

/// Sends a signal from a process with the name of Slurm's daemon, which lasts until the result is dropped.
fn signal_as_slurm(scratch: &Scratch, name: &str, processes: &[u32]) -> Running {
    scratch.script("slurmstepd", "#!/bin/sh\nkill -s \"$@\" && echo sent && read -r _");
    let mut command = Command::new(scratch.path("slurmstepd"));
    let sender = command.arg(name).args(processes.iter().map(u32::to_string)).start();
    sender.stdout_until(|text| text.contains("sent"));
    sender
}

/// The processes of the ranks' step: their daemons, and then they themselves.
fn step_of(ranks: &[u32]) -> Vec<u32> {
    ranks.iter().map(|&rank| parent_of(rank)).chain(ranks.iter().copied()).collect()
}

fn wait_for_lines(job: &Running, ending: &str, count: usize) -> String {
    job.stdout_until(|text| text.lines().filter(|line| line.ends_with(ending)).count() >= count)
}

#[test]
fn an_allocation_gives_the_nodes_and_their_slots() {
    let scratch = with_srun();
    let placed = in_allocation(&scratch, "2(x2)", "run --dry-run true").succeeds();
    assert_eq!(placed.stdout, "0 127.0.0.1\n1 127.0.0.1\n2 127.0.0.2\n3 127.0.0.2\n");
    in_allocation(&scratch, "2(x3)", "run true").fails_saying(&["SLURM_TASKS_PER_NODE", "3 nodes"]);

    let job = in_allocation(&scratch, "2,1", "run").args(WHERE).succeeds();
    assert_eq!(job.sorted_lines(), ["0 127.0.0.1", "1 127.0.0.1", "2 127.0.0.2"]);
    let srun_flags = scratch.read("srun.log");
    assert_mentions(
        &srun_flags,
        &["-N 2 -n 2 --ntasks-per-node=1 --overlap --mpi=none", "--no-kill"],
    );
    assert!(!scratch.path("ssh.log").exists());

    scratch.script("srun", "#!/bin/sh\necho 'srun: error: Job has expired' >&2; exit 1");
    in_allocation(&scratch, "2,1", "run true").fails_saying(&["Slurm", "Job has expired"]);
}

#[test]
fn ranks_get_their_own_nodes_variables_and_srun_none_that_would_shrink_its_step() {
    let scratch = with_srun();
    let names = "$SLURM_PROCID $SLURM_LOCALID $SLURM_NODEID $SLURMD_NODENAME ${CUDA_VISIBLE_DEVICES-none} \
                 $FROM_PROLOG $SLURM_NTASKS $SLURM_CPUS_PER_GPU ${SLURM_GTIDS-none}";
    let of_first_node = [
        ("SLURM_PROCID", "0"),
        ("SLURM_LOCALID", "0"),
        ("SLURM_NODEID", "0"),
        ("SLURM_GTIDS", "0"),
        ("SLURMD_NODENAME", "127.0.0.1"),
        ("CUDA_VISIBLE_DEVICES", "3"),
        ("SLURM_NTASKS", "3"),
        ("SLURM_CPUS_PER_GPU", "4"),
    ];
    let job = |flags: &str, names: &str| {
        let mut command = in_allocation(&scratch, "1,2", &format!("run {flags} sh -c"));
        command.arg(format!("echo {names}")).envs(of_first_node).succeeds()
    };
    let expected = [
        "0 0 0 127.0.0.1 3 /local/0 3 4 none",
        "1 0 1 127.0.0.2 none /local/1 3 4 none",
        "2 1 1 127.0.0.2 none /local/1 3 4 none",
    ];
    assert_eq!(job("", names).sorted_lines(), expected);
    assert!(!scratch.read("srun.env").contains("SLURM_CPUS_PER_GPU"));
    assert_eq!(job("-x CUDA_VISIBLE_DEVICES=9", "$CUDA_VISIBLE_DEVICES").stdout, "9\n9\n9\n");
}

#[test]
fn a_daemon_gets_the_gpus_of_all_its_nodes_tasks() {
    let scratch = with_srun();
    in_allocation(&scratch, "3(x2)", "run true").env("SLURM_GPUS_PER_TASK", "1").succeeds();
    assert_mentions(&scratch.read("srun.log"), &["-N 2 ", "--gpus-per-node=3 "]);
}

#[test]
fn one_node_gets_a_step_unless_it_is_in_one_or_srun_fails() {
    let scratch = with_srun();
    let steps = |variables: &[(&str, &str)]| {
        scratch.write("srun.log", "");
        let job = on_one_node(&scratch, "run").envs(variables.to_vec()).args(WHERE).succeeds();
        assert_eq!((job.sorted_lines(), &*job.stderr), (vec!["0 127.0.0.1", "1 127.0.0.1"], ""));
        scratch.read("srun.log").lines().count()
    };
    assert_eq!(steps(&[]), 1);
    assert_eq!(steps(&[("SLURM_STEP_ID", "0")]), 0);
    assert_eq!(steps(&[("APPTAINER_CONTAINER", "image.sif")]), 0);
    let mut with_gpu = on_one_node(&scratch, "run printenv CUDA_VISIBLE_DEVICES");
    assert_eq!(with_gpu.env("CUDA_VISIBLE_DEVICES", "5").succeeds().stdout, "5\n5\n");
    scratch.script("srun", "#!/bin/sh\necho 'srun: error: Step limit reached' >&2; exit 1");
    let job = on_one_node(&scratch, "run true").succeeds();
    assert_mentions(&job.stderr, &["warning: ", "Step limit reached", "outside a job step"]);
}

#[test]
fn a_heterogeneous_job_runs_on_all_its_components() {
    let scratch = with_srun();
    let job = |second_node| {
        let mut command = in_allocation(&scratch, "1", "run");
        command.env("SLURM_JOB_NODELIST", "127.0.0.1").env("SLURM_HET_SIZE", "2");
        for (group, node, tasks) in [(0, "127.0.0.1", "1"), (1, second_node, "2")] {
            command.env(format!("SLURM_JOB_NODELIST_HET_GROUP_{group}"), node);
            command.env(format!("SLURM_TASKS_PER_NODE_HET_GROUP_{group}"), tasks);
        }
        command.args(WHERE).finish()
    };
    let placed = job("127.0.0.2").succeeds();
    assert_eq!(placed.sorted_lines(), ["0 127.0.0.1", "1 127.0.0.2", "2 127.0.0.2"]);
    job("127.0.0.1").fails_saying(&["node 127.0.0.1 is in two components"]);
}

#[test]
fn a_launcher_in_each_task_of_a_step_is_refused() {
    let scratch = with_srun();
    let in_task = |task: &str, line: &str| {
        let mut command = on_one_node(&scratch, "");
        let script = format!("export SLURM_TASK_PID=$$; {line}");
        let variables = command.get_envs().map(|(name, value)| (name, value.unwrap()));
        let mut shell = Command::new("sh");
        shell.env_clear().envs(variables).args(["-c", &script]).arg(command.get_program());
        command = shell;
        command.env("SLURM_STEP_ID", "0").env("SLURM_STEP_NUM_TASKS", "2");
        command.env("SLURM_PROCID", task).finish()
    };
    let refusal = ["each of 2 tasks", "srun --mpi=pmi2"];
    in_task("0", "exec $0 run -n 2 true").fails_saying(&refusal);
    in_task("1", "$0 run true; exit").fails_saying(&refusal);
    in_task("0", "$0 run true; exit").succeeds();
    in_task("1", "$0 run -n 2 true; exit").succeeds();
    in_task("1", "exec $0 run --local-nodes 1 true").succeeds();
}

#[test]
fn each_rank_gets_a_signal_once_whoever_else_gets_it() {
    let scratch = with_srun();
    for tracking in ["cgroup", "pgid", "linuxproc"] {
        let mut command = in_allocation(&scratch, "1(x2)", "run sh -c");
        let job = command.arg(LISTENER).env("TRACKING", tracking).start();
        let ranks = pids(&job, 2);
        let daemons = Vec::from_iter(ranks.iter().map(|&rank| parent_of(rank)));
        // Stopped daemons find both signals at once, however slow this machine is.
        daemons.iter().for_each(|&daemon| signal(daemon, Signal::STOP));
        wait_until("the daemons stop", || daemons.iter().all(|&daemon| is_stopped(daemon)));
        let _slurm = match tracking {
            "cgroup" => Some(signal_as_slurm(&scratch, "USR1", &step_of(&ranks))),
            "pgid" => Some(signal_as_slurm(&scratch, "USR1", &daemons)),
            // As `pkill rankwire` does.
            _ => {
                daemons.iter().for_each(|&daemon| signal(daemon, Signal::USR1));
                None
            }
        };
        job.signal(Signal::USR1);
        wait_until("the launcher has passed it on", || {
            status_field(job.pid(), "ShdPnd").trim_matches('0').is_empty()
                && status_field(job.pid(), "State").starts_with('S')
        });
        daemons.iter().for_each(|&daemon| signal(daemon, Signal::CONT));
        wait_for_lines(&job, "USR1", 2);
        // A second SIGUSR1 would come before these.
        for round in 1..=2 {
            job.signal(Signal::USR2);
            let printed = wait_for_lines(&job, "USR2", 2 * round);
            assert_eq!(printed.matches("USR1").count(), 2, "{printed}");
        }
        drop(job);
        wait_until_gone(&ranks);
    }
}

#[test]
fn after_sigterm_only_the_scheduler_or_the_grace_option_kills() {
    let scratch = with_srun();
    let job = in_allocation(&scratch, "1(x2)", "run sh -c").arg(LISTENER).start();
    let ranks = pids(&job, 2);
    let _slurm = signal_as_slurm(&scratch, "TERM", &[job.pid()]);
    job.stderr_until(|text| text.contains("the scheduler decides when they are killed"));
    // Each of these takes half a second to be passed on, so together they outlast the time that holds elsewhere.
    for round in 1..=4 {
        job.signal(Signal::USR1);
        wait_for_lines(&job, "USR1", 2 * round);
    }
    ranks.iter().for_each(|&rank| signal(rank, Signal::KILL));
    assert_eq!(job.exits_with(143).stdout.matches("got TERM").count(), 2);

    let job = in_allocation(&scratch, "1(x2)", "run --grace 0.1 sh -c").arg(LISTENER).start();
    pids(&job, 2);
    let _slurm = signal_as_slurm(&scratch, "TERM", &[job.pid()]);
    job.exits_with(143);
}

#[test]
fn ranks_do_not_outlive_a_launcher_that_its_user_has_terminated_and_killed() {
    let scratch = with_srun();
    let job = in_allocation(&scratch, "1(x2)", "run sh -c").arg(LISTENER).start();
    let ranks = pids(&job, 2);
    job.signal(Signal::TERM);
    wait_for_lines(&job, "got TERM", 2);
    job.signal(Signal::KILL);
    wait_until_gone(&ranks);
}

#[test]
fn a_rank_that_dies_of_the_steps_sigterm_leaves_the_others_their_time() {
    let scratch = with_srun();
    let script =
        format!("[ $RANKWIRE_RANK = 0 ] || {{ echo pid $$; exec sleep 600; }}; {LISTENER}");
    let job = in_allocation(&scratch, "1(x2)", "run sh -c").arg(script).start();
    let ranks = pids(&job, 2);
    let _slurm = signal_as_slurm(&scratch, "TERM", &step_of(&ranks));
    job.stderr_until(|text| text.contains("waiting for rank 0 to end"));
    job.signal(Signal::USR1);
    assert_eq!(wait_for_lines(&job, "USR1", 1).matches("got TERM").count(), 1);
    ranks.iter().filter(|&&rank| is_alive(rank)).for_each(|&rank| signal(rank, Signal::KILL));
    job.exits_with(143).fails_saying(&["rank 1", "killed by SIGTERM", "the scheduler had sent"]);
}

#[test]
fn ranks_finish_a_checkpoint_together_even_if_the_launcher_dies_after_sigterm() {
    let ranks = raw_program(|| {
        let mut signals =
            signal_hook::iterator::Signals::new([libc::SIGTERM, libc::SIGUSR2]).unwrap();
        let world = rankwire::init().unwrap();
        println!("pid {}", std::process::id());
        signals.forever().next();
        println!("saving");
        signals.forever().next();
        // More than the launcher has given credit for.
        print!("{}", "x".repeat(8 << 20));
        let parts = world.allgather_object(&world.rank()).unwrap();
        std::fs::write(format!("saved-{}", world.rank()), format!("{parts:?}")).unwrap();
    });
    let scratch = with_srun();
    for kills_launcher in [false, true] {
        let job = in_allocation(&scratch, "1(x2)", "run").args(ranks.words()).start();
        let processes = pids(&job, 2);
        let daemons = Vec::from_iter(processes.iter().map(|&rank| parent_of(rank)));
        let _slurm = signal_as_slurm(&scratch, "TERM", &step_of(&processes));
        wait_for_lines(&job, "saving", 2);
        if kills_launcher {
            job.signal(Signal::KILL);
            wait_until_gone(&[job.pid()]);
        }
        processes.iter().for_each(|&rank| signal(rank, Signal::USR2));
        wait_until_gone(&daemons);
        assert_eq!(job.finish().code, if kills_launcher { -9 } else { 0 });
        for file in ["saved-0", "saved-1"] {
            assert_eq!(scratch.read(file), "[0, 1]");
            scratch.write(file, "");
        }
    }
}
