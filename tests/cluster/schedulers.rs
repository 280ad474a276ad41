//! Jobs inside an allocation of PBS, Grid Engine or LSF, whose commands are scripts here.
//!
//! The first loopback address of an allocation counts as this node, and the others as other nodes.

use std::fs;
use std::process::Command;

use rustix::process::Signal;

use crate::fixtures::wait_until_gone;
use crate::scratch::{Scratch, WHERE};
use crate::slurm::in_allocation;
use crate::support::{Run, assert_mentions};

const PLACED: [&str; 4] = ["0 127.0.0.1", "1 127.0.0.1", "2 127.0.0.2", "3 127.0.0.3"];

const PBS: &str = "PBS_JOBID=7;PBS_NODEFILE=nodes";
const TORQUE: &str = "PBS_JOBID=7;PBS_NODEFILE=nodes;PBS_VERSION=TORQUE-6.1.3";
const GRID_ENGINE: &str = "JOB_ID=7;PE_HOSTFILE=queues";
const LSF: &str = "LSB_JOBID=7;LSB_MCPU_HOSTS=127.0.0.1 1 127.0.0.2 1 127.0.0.1 1 127.0.0.3 1 ";

/// Gives the task its node's environment and no input. PBS also keeps the task's output, and uses no shell.
const TASK_COMMAND: &str = r#"#!/bin/sh
name=${0##*/} options=
while case $1 in -*) ;; *) false ;; esac; do options="$options $1"; shift; done
host=$1; shift
echo "$name$options $host" >>"$SCRATCH/tasks.log"
echo "$@" >>"$SCRATCH/words.log"
cd / && exec </dev/null
case $name in
pbs*) exec >>"$SCRATCH/job.out" 2>&1 ;;
*) echo Welcome; set -- /bin/sh -c "$*" ;;
esac
exec env -i HOME="$HOME" TMPDIR="/tmp/of-$host" CUDA_VISIBLE_DEVICES="${host##*.}" "$@"
"#;

fn site() -> Scratch {
    let scratch = Scratch::new();
    for name in ["pbs_tmrsh", "pbsdsh", "qrsh", "blaunch"] {
        scratch.script(name, TASK_COMMAND);
    }
    scratch.write("nodes", "127.0.0.1\n127.0.0.2\n127.0.0.1\n127.0.0.3\n");
    let queues = "127.0.0.1 1 short.q@127.0.0.1 UNDEFINED\n127.0.0.2 1 all.q@127.0.0.2 0,0\n\
                  127.0.0.1 1 long.q@127.0.0.1 <NULL>\n127.0.0.3 1 all.q@127.0.0.3 0,0:0,1\n";
    scratch.write("queues", queues);
    scratch
}

/// `rankwire LINE`, with `variables` written as `A=1;B=2`.
fn under(scratch: &Scratch, variables: &str, line: &str) -> Command {
    let mut command = scratch.command(line);
    command.envs(variables.split(';').map(|pair| pair.split_once('=').unwrap()));
    command
}

/// The sorted lines of a log, which is then emptied.
fn take_log(scratch: &Scratch, name: &str) -> Vec<String> {
    let text = fs::read_to_string(scratch.path(name)).unwrap_or_default();
    let _ = fs::remove_file(scratch.path(name));
    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    lines.sort();
    lines
}

#[test]
fn each_scheduler_gives_the_nodes_and_starts_the_daemons_without_ssh() {
    let scratch = site();
    let home = scratch.path("it's a $home");
    fs::create_dir(&home).unwrap();
    for (variables, command) in [
        (PBS, "pbs_tmrsh"),
        (TORQUE, "pbsdsh -h"),
        (GRID_ENGINE, "qrsh -inherit -nostdin"),
        (LSF, "blaunch -n"),
    ] {
        let job = under(&scratch, variables, "run").env("HOME", &home).args(WHERE).succeeds();
        assert_eq!(job.sorted_lines(), PLACED, "{command}");
        let tasks = ["127.0.0.2", "127.0.0.3"].map(|host| format!("{command} {host}"));
        assert_eq!(take_log(&scratch, "tasks.log"), tasks);
        assert!(!scratch.path("ssh.log").exists(), "{job:?}");
        assert_eq!(fs::read_dir(&home).unwrap().count(), 0, "a key's file is left");
    }
    let is_key = |word: &str| word.len() == 64 && word.bytes().all(|it| it.is_ascii_hexdigit());
    assert!(!scratch.read("words.log").split_whitespace().any(is_key));
}

#[test]
fn what_a_scheduler_sets_for_a_node_comes_from_that_node() {
    let scratch = site();
    let show = ["sh", "-c", "echo $RANKWIRE_NODE $TMPDIR $CUDA_VISIBLE_DEVICES ${OWN:-none}"];
    for (variables, own) in
        [(PBS, "PBS_NODENUM"), (GRID_ENGINE, "SGE_BINDING"), (LSF, "CUDA_VISIBLE_DEVICES_ORIG")]
    {
        let variables = format!("{variables};TMPDIR=/tmp;CUDA_VISIBLE_DEVICES=1;{own}=0");
        let shown = |options: &str| {
            let mut command = under(&scratch, &variables, &format!("run -ppn 1 -n 2 {options}"));
            command
                .args(show.map(|word| word.replace("OWN", own)))
                .succeeds()
                .sorted_lines()
                .join("; ")
        };
        assert_eq!(shown(""), "127.0.0.1 /tmp 1 0; 127.0.0.2 /tmp/of-127.0.0.2 2 none");
        assert_eq!(shown("-x TMPDIR=/all"), "127.0.0.1 /all 1 0; 127.0.0.2 /all 2 none");
    }

    scratch.script(
        "login",
        "#!/bin/sh\nexec env -i HOME=\"$HOME\" CUDA_VISIBLE_DEVICES=5 /bin/sh -c \"$2\"",
    );
    let mut over_ssh = under(&scratch, PBS, "run --ssh login -H 127.0.0.2");
    let job = over_ssh.env("TMPDIR", "/tmp").env("CUDA_VISIBLE_DEVICES", "1").args(show).succeeds();
    assert_eq!(job.stdout, "127.0.0.2 5 none\n");
}

#[test]
fn a_scheduler_s_command_is_found_where_it_is_installed() {
    let scratch = site();
    let root = scratch.path("root");
    fs::create_dir_all(root.join("bin/lx")).unwrap();
    scratch.write("pbs.conf", &format!("PBS_SERVER=head\nPBS_EXEC={}\n", root.display()));
    let root = root.display();
    for (variables, command, folder) in [
        (format!("{PBS};PBS_CONF_FILE=pbs.conf"), "pbs_tmrsh", "root/bin"),
        (format!("{GRID_ENGINE};SGE_ROOT={root};ARC=lx"), "qrsh", "root/bin/lx"),
        (format!("{LSF};LSF_BINDIR={root}"), "blaunch", "root"),
    ] {
        fs::rename(scratch.path(command), scratch.path(folder).join(command)).unwrap();
        under(&scratch, &variables, "run true").succeeds();
        assert_eq!(take_log(&scratch, "tasks.log").len(), 2, "{command}");
    }
}

#[test]
fn every_form_of_an_allocation_places_ranks_alike() {
    let scratch = site();
    for variables in [
        PBS,
        GRID_ENGINE,
        LSF,
        "LSB_DJOB_HOSTFILE=nodes;LSB_MCPU_HOSTS=",
        "LSB_HOSTS=127.0.0.1 127.0.0.1 127.0.0.2 127.0.0.3",
    ] {
        for line in ["run --dry-run true", "mpiexec -rmk pbs --dry-run true"] {
            assert_eq!(under(&scratch, variables, line).succeeds().sorted_lines(), PLACED);
        }
    }
    // Elsewhere, a file like this one gives each host all its cores.
    scratch.write("nodes", "127.0.0.1\n127.0.0.2\n");
    let placed = under(&scratch, PBS, "run --dry-run true").succeeds();
    assert_eq!((&*placed.stdout, &*placed.stderr), ("0 127.0.0.1\n1 127.0.0.2\n", ""));
    assert!(!scratch.path("tasks.log").exists());
}

#[test]
fn an_allocation_of_this_node_alone_needs_no_command() {
    let scratch = site();
    let own = fs::read_to_string("/proc/sys/kernel/hostname").unwrap().trim().to_lowercase();
    let name = if own.contains('.') { own } else { own + ".example" };
    scratch.write("nodes", &format!("{0}\n{0}\n", name.to_uppercase()));
    let job = under(&scratch, PBS, "run").args(WHERE).succeeds();
    assert_eq!(job.sorted_lines(), [format!("0 {name}"), format!("1 {name}")]);
    assert!(!scratch.path("tasks.log").exists() && !scratch.path("ssh.log").exists());
}

#[test]
fn named_hosts_choose_within_the_allocation() {
    let scratch = site();
    scratch.write("part", "127.0.0.3\n127.0.0.1\n");
    let job = under(&scratch, GRID_ENGINE, "run --hostfile part").args(WHERE).succeeds();
    assert_eq!(job.sorted_lines(), ["0 127.0.0.3", "1 127.0.0.1", "2 127.0.0.1"]);
    assert_eq!(take_log(&scratch, "tasks.log"), ["qrsh -inherit -nostdin 127.0.0.3"]);

    let job = under(&scratch, LSF, "mpiexec -host 127.0.0.2:2").args(WHERE).succeeds();
    assert_eq!(job.sorted_lines(), ["0 127.0.0.2", "1 127.0.0.2"]);
    assert_eq!(take_log(&scratch, "tasks.log"), ["blaunch -n 127.0.0.2"]);

    let outside = under(&scratch, LSF, "run --host 127.0.0.2,127.0.0.9").args(WHERE).succeeds();
    assert_eq!(outside.sorted_lines(), ["0 127.0.0.2", "1 127.0.0.9"]);
    let here = under(&scratch, LSF, "run --local-nodes 1 -n 1").args(WHERE).succeeds();
    assert_eq!(here.stdout, "0 node0\n");
    assert!(!scratch.path("tasks.log").exists());

    let full_names = "LSB_MCPU_HOSTS=a.example 1 B.example 2";
    scratch.write("part", "b\n");
    let placed = under(&scratch, full_names, "run -f part --dry-run true").succeeds();
    assert_eq!((&*placed.stdout, &*placed.stderr), ("0 b\n1 b\n", ""));
    under(&scratch, full_names, "run -H b,b.example --dry-run true").fails_saying(&["short name"]);
}

#[test]
fn the_scheduler_gets_its_own_spelling_of_a_node() {
    let scratch = site();
    scratch.write("nodes", "127.0.0.2\nLocalHost\n");
    let job = under(&scratch, PBS, "run --host LOCALHOST").args(WHERE).succeeds();
    assert_eq!(job.stdout, "0 localhost\n");
    assert_eq!(take_log(&scratch, "tasks.log"), ["pbs_tmrsh LocalHost"]);
}

#[test]
fn ssh_is_used_when_asked_for_or_outside_a_real_job() {
    let scratch = site();
    scratch.script("ssh", "#!/bin/sh\necho 'this is ssh' >&2; exit 255");
    for (variables, line) in [
        (PBS, "run --ssh ssh true"),
        (LSF, "mpiexec -launcher ssh true"),
        (LSF, "mpiexec --mca plm_rsh_agent ssh true"),
        (GRID_ENGINE, "run --host me@127.0.0.2 true"),
        ("PBS_JOBID=7;PBS_NODEFILE=nodes;RANKWIRE_SSH=ssh", "run true"),
        ("PBS_NODEFILE=nodes", "run true"),
    ] {
        under(&scratch, variables, line).fails_saying(&["on 127.0.0.2", "this is ssh"]);
        assert!(!scratch.path("tasks.log").exists(), "{line}");
    }
}

#[test]
fn ssh_stands_in_with_a_warning_for_a_command_that_refuses() {
    let scratch = site();
    scratch.script("qrsh", "#!/bin/sh\necho 'did not accept task' >&2; exit 1");
    let job =
        under(&scratch, GRID_ENGINE, "run -n 3 -H 127.0.0.1:2,127.0.0.2").args(WHERE).succeeds();
    assert_eq!(job.sorted_lines(), PLACED[..3]);
    assert_mentions(&job.stderr, &["did not accept task", "warning: node 127.0.0.2", "over ssh"]);

    scratch.script("ssh", "#!/bin/sh\necho 'Connection refused' >&2; exit 255");
    let causes = ["on 127.0.0.2", "did not accept task", "qrsh ended", "Connection refused"];
    under(&scratch, GRID_ENGINE, "run true").fails_saying(&causes);
}

#[test]
fn a_task_that_cannot_listen_says_why_and_ssh_is_not_tried() {
    let scratch = site();
    let _taken = std::net::TcpListener::bind(("127.0.0.2", scratch.port)).unwrap();
    let line = format!("run --port {} true", scratch.port);
    under(&scratch, PBS, &line).fails_saying(&["daemon on 127.0.0.2", "in use"]);
    assert!(!scratch.path("ssh.log").exists());
}

#[test]
fn an_allocation_that_cannot_be_read_is_an_error_unless_hosts_are_named() {
    let scratch = site();
    scratch.write("empty", "\n");
    scratch.write("odd", "127.0.0.1 2 all.q@127.0.0.1 UNDEFINED\n127.0.0.2 two all.q@127.0.0.2\n");
    for (variables, says) in [
        ("PBS_NODEFILE=absent", ["PBS_NODEFILE", "absent: cannot read it"]),
        ("PBS_NODEFILE=empty", ["PBS_NODEFILE", "lists no host"]),
        ("PE_HOSTFILE=odd", ["PE_HOSTFILE", "odd, line 2"]),
        ("LSB_MCPU_HOSTS=127.0.0.1 2 127.0.0.2", ["LSB_MCPU_HOSTS", "127.0.0.2 has no number"]),
    ] {
        under(&scratch, variables, "run true").fails_saying(&says);
        under(&scratch, variables, "run --host 127.0.0.1 --dry-run true").succeeds();
    }
}

#[test]
fn of_several_allocations_the_one_that_holds_this_machine_counts() {
    let scratch = site();
    // A dry run only compares that address with this machine's.
    for inherited in ["PE_HOSTFILE=absent", "LSB_MCPU_HOSTS=203.0.113.7 1"] {
        let placed =
            under(&scratch, &format!("{PBS};{inherited}"), "run --dry-run true").succeeds();
        assert_eq!(placed.sorted_lines(), PLACED);
    }
    let slurm = in_allocation(&scratch, "1(x2)", "run --dry-run true")
        .env("PBS_NODEFILE", "nodes")
        .succeeds();
    assert_eq!(slurm.stdout, "0 127.0.0.1\n1 127.0.0.2\n");
}

#[test]
fn a_rank_that_launches_a_job_keeps_it_on_its_own_node() {
    let scratch = site();
    let inner = [env!("CARGO_BIN_EXE_rankwire"), "run", "-n", "3", "echo", "inner"];
    let job = under(&scratch, PBS, "run -H 127.0.0.2").args(inner).succeeds();
    assert_eq!(job.stdout, "inner\n".repeat(3));
    assert_eq!(take_log(&scratch, "tasks.log"), ["pbs_tmrsh 127.0.0.2"]);
}

#[test]
fn tasks_do_not_outlive_a_killed_launcher() {
    let scratch = site();
    let job = under(&scratch, PBS, "run sh -c").arg("echo $$ $PPID; exec sleep 600").start();
    let printed = job.stdout_until(|text| text.matches('\n').count() == 4);
    job.signal(Signal::KILL);
    let pids: Vec<u32> = printed.split_whitespace().map(|word| word.parse().unwrap()).collect();
    wait_until_gone(&pids);
}
