//! Which CPUs ranks are kept on. Machines with several sockets or threads a core are left to the unit tests.

use std::collections::HashSet;
use std::process::Command;

use rankwire_daemon::process::{Topology, Unit, core_count};
use rankwire_sys::affinity::{CpuMask, parse_cpu_list};

use crate::fixtures::{mpiexec, shell};
use crate::support::{Run, raw_program, wait_until};

const OWN_CPUS: &str = "echo $R $(grep Cpus_allowed_list /proc/self/status | cut -f2)";

/// Each rank's CPUs, from a job of at most ten ranks that runs [`OWN_CPUS`].
#[track_caller]
fn cpus(mut job: Command) -> Vec<Vec<u32>> {
    let list = |line: &&str| parse_cpu_list(line.split_once(' ').unwrap().1).unwrap();
    job.succeeds().sorted_lines().iter().map(list).collect()
}

/// The CPUs of the `count` units from number `first` on. After the last unit comes the first.
fn units(unit: Unit, first: usize, count: usize) -> Vec<u32> {
    let all = Topology::of_this_process().unwrap().units(unit);
    let mut cpus: Vec<u32> =
        all.iter().cycle().skip(first).take(count).flatten().copied().collect();
    cpus.sort_unstable();
    cpus
}

#[test]
fn ranks_are_bound_to_the_units_of_this_machine_in_turn() {
    let names = [
        ("hwthread", Unit::HwThread),
        ("L2cache", Unit::L2Cache),
        ("numa", Unit::Numa),
        ("socket", Unit::Socket),
    ];
    for (name, unit) in names {
        let expected = [units(unit, 0, 1), units(unit, 1, 1)];
        assert_eq!(cpus(mpiexec(&format!("-n 2 --bind-to {name}"), OWN_CPUS)), expected, "{name}");
    }
}

#[test]
fn a_rank_gets_as_many_cores_and_threads_as_it_asks_for() {
    let count = core_count().min(2);
    let expected = [units(Unit::Core, 0, count as usize)];
    let flags = format!("-n 1 --cores-per-rank {count}");
    assert_eq!(cpus(shell(&flags, OWN_CPUS)), expected);
    assert_eq!(cpus(mpiexec(&format!("-n 1 --map-by slot:PE={count}"), OWN_CPUS)), expected);

    let mut threads = shell(&flags, "echo $OMP_NUM_THREADS $RAYON_NUM_THREADS");
    threads.env_remove("OMP_NUM_THREADS").env("RAYON_NUM_THREADS", "7");
    assert_eq!(threads.succeeds().stdout, format!("{count} 7\n"));
}

#[test]
fn cores_per_rank_divides_the_slots_and_says_when_cores_are_short() {
    let all = Topology::of_this_process().unwrap().units(Unit::Core).len();
    let beyond = all + 1;
    let alone = shell(&format!("--cores-per-rank {all}"), "echo $RANKWIRE_SIZE").succeeds();
    assert_eq!((&*alone.stdout, &*alone.stderr), ("1\n", ""));
    let shared = shell(&format!("-n 2 --cores-per-rank {all}"), "true").succeeds();
    assert_eq!(shared.stderr.contains("ranks share them"), all > 1, "{shared:?}");
    shell(&format!("--cores-per-rank {beyond}"), "true")
        .fails_saying(&[&format!("has only {all} core")]);
}

#[test]
fn a_bound_rank_is_told_how_many_cpus_its_node_shares() {
    let told = |options: &str| {
        let mut job = mpiexec(options, "[ $R = 0 ] || exit 0; echo ${RANKWIRE_SHARED_CPUS-none}");
        job.env("RANKWIRE_SHARED_CPUS", "99").succeeds().stdout
    };
    let machine = units(Unit::Machine, 0, 1);
    assert_eq!(told("-n 1 --bind-to core"), format!("{}\n", machine.len()));
    assert_eq!(told(&format!("-n 2 -bind-to user:{}", machine[0])), "1\n");
    assert_eq!(told("-n 1"), "none\n");
}

/// The `/proc` status of the helper thread, once it has gone to sleep.
fn helper_status() -> Option<String> {
    let threads = std::fs::read_dir("/proc/self/task").unwrap().flatten();
    let mut statuses =
        threads.flat_map(|thread| std::fs::read_to_string(thread.path().join("status")));
    statuses.find(|status| status.contains("rankwire-helper") && status.contains("(sleeping)"))
}

#[test]
fn the_helper_thread_leaves_only_a_mask_that_the_launcher_gave() {
    let rank = raw_program(|| {
        let world = rankwire::init().unwrap();
        world.barrier().unwrap();
        wait_until("the helper sleeps", || helper_status().is_some());
        println!("{}\nmain: {}", helper_status().unwrap(), CpuMask::of_this_thread().unwrap());
    });
    let all = units(Unit::Machine, 0, 1);
    let (first, last) = (all[0], all[all.len() - 1]);
    let only = |cpu| CpuMask::of(&[cpu]);
    for (options, wrapper, main, helper) in [
        (format!("-bind-to user:{first}"), String::new(), first, CpuMask::of(&all)),
        (format!("-bind-to user:{first}"), format!("taskset -c {last}"), last, only(last)),
        (String::new(), format!("taskset -c {first}"), first, only(first)),
        ("--use-hwthread-cpus --cpu-set 0".into(), String::new(), first, only(first)),
    ] {
        let script = format!("exec {wrapper} \"$0\" \"$@\"");
        let job = mpiexec(&format!("-n 1 {options}"), &script).args(rank.words()).succeeds();
        let expected = [format!("Cpus_allowed_list:\t{helper}\n"), format!("main: {main}\n")];
        let is_as_expected = expected.iter().all(|line| job.stdout.contains(line));
        assert!(is_as_expected, "{options} {wrapper}: {job:?}");
    }
}

#[test]
fn listed_cores_are_used_and_missing_ones_are_named() {
    let last = Topology::of_this_process().unwrap().units(Unit::Core).len() - 1;
    assert_eq!(cpus(mpiexec(&format!("--cpu-set {last}"), OWN_CPUS)), [units(Unit::Core, last, 1)]);
    let ordered = cpus(mpiexec(&format!("-n 2 --map-by pe-list={last},0:ordered"), OWN_CPUS));
    assert_eq!(ordered, [units(Unit::Core, last, 1), units(Unit::Core, 0, 1)]);
    mpiexec("-n 1 --cpu-set 1023", "true").fails_saying(&["has no core 1023"]);
    mpiexec("-n 1 -bind-to user:1023", "true").fails_saying(&["has no CPU 1023"]);
}

#[test]
fn a_rank_file_gives_each_rank_its_cores() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("ranks"), "rank 1=+n0 slot=0\nrank 0=+n0 slot=0:*\n")
        .unwrap();
    let mut job = mpiexec("--map-by rankfile:file=ranks", OWN_CPUS);
    job.current_dir(&folder);
    assert_eq!(cpus(job), [units(Unit::Socket, 0, 1), units(Unit::Core, 0, 1)]);
}

#[test]
fn the_reported_bindings_are_those_that_the_ranks_have() {
    let job = mpiexec("-n 2 --local-nodes 2 --bind-to core --report-bindings", OWN_CPUS).succeeds();
    let report = |line: &&str| {
        let (rank, cpus) = line.split_once(' ').unwrap();
        format!("rank {rank} on node node{rank}: bound to CPUs {cpus}\n")
    };
    assert_eq!(job.stderr, job.sorted_lines().iter().map(report).collect::<String>());
    let unbound = mpiexec("-n 1 --local-nodes 1 --display map,alloc", "true").succeeds().stderr;
    assert!(unbound.starts_with("node node0: 1 slot, "), "{unbound}");
    assert!(unbound.ends_with("node0: not bound\n"), "{unbound}");
}

#[test]
fn slots_can_be_counted_by_the_socket_or_by_the_hardware_thread() {
    let topology = Topology::of_this_process().unwrap();
    let size = |options| mpiexec(options, "echo").succeeds().stdout.len() as u32;
    assert_eq!(size("--map-by ppr:3:socket"), 3 * topology.count(Unit::Socket));
    assert_eq!(size("-H 127.0.0.1:1 -npersocket 3"), 3 * topology.count(Unit::Socket));
    assert_eq!(size("--use-hwthread-cpus"), topology.count(Unit::HwThread));
}

#[test]
fn only_a_local_node_with_cores_of_its_own_has_a_session_of_its_own() {
    let sessions = |nodes: usize| {
        let flags = format!("-n {nodes} --local-nodes {nodes}");
        let job = shell(&flags, "cut -d' ' -f6 /proc/self/stat").succeeds();
        job.stdout.lines().collect::<HashSet<_>>().len()
    };
    let cores = Topology::of_this_process().unwrap().units(Unit::Core).len();
    let is_nice = rustix::process::getpriority_process(None) != Ok(0);
    assert_eq!(sessions(cores), if is_nice { 1 } else { cores });
    assert_eq!(sessions(cores + 1), 1);
}
