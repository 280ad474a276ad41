//! What `run` makes of its command line: ranks, places, arguments and environment.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use rustix::process::Resource;

use crate::fixtures::{TestCluster, limited, shell};
use crate::support::{RANKWIRE, Run, run};

#[test]
fn ranks_are_told_their_place() {
    let script = "echo $R $RANKWIRE_SIZE $RANKWIRE_LOCAL_RANK $RANKWIRE_NODE";
    let blocks = shell("-n 5 --local-nodes 2", script).succeeds();
    let places = ["0 5 0 node0", "1 5 1 node0", "2 5 2 node0", "3 5 0 node1", "4 5 1 node1"];
    assert_eq!(blocks.sorted_lines(), places);
    assert_eq!(blocks.stderr, "");
    let dealt = shell("-n 3 --local-nodes 2 --map-by node", script).succeeds();
    assert_eq!(dealt.sorted_lines(), ["0 3 0 node0", "1 3 0 node1", "2 3 1 node0"]);
}

#[test]
fn the_size_defaults_to_the_core_count() {
    let cores = rankwire_daemon::process::core_count() as usize;
    assert_eq!(shell("", "echo $R").succeeds().sorted_lines().len(), cores);
}

#[test]
fn more_local_nodes_than_ranks_leaves_some_unused() {
    let job = shell("-n 2 --local-nodes 5", "echo $RANKWIRE_NODE").succeeds();
    assert_eq!(job.sorted_lines(), ["node0", "node1"]);
}

#[test]
fn mpiexec_spellings_are_read_up_to_the_program_and_no_further() {
    let flags = "-np 2 --oversubscribe --allow-run-as-root -bind-to none -wdir / -x A=-np";
    let job = run(&format!("{flags} sh -c 'echo $PWD $A $0 $*' -np --label --")).succeeds();
    assert_eq!(job.sorted_lines(), ["/ -np -np --label --"; 2]);
    assert_eq!(shell("-ppn 3", "echo").succeeds().stdout, "\n\n\n");
    assert_eq!(shell("-n3", "echo").succeeds().stdout, "\n\n\n");
    shell("-mca btl tcp", "true").fails_saying(&["--mca"]);
}

#[test]
fn arguments_arrive_unchanged() {
    let arguments: [&[u8]; 7] =
        [b"two words", b"'single' \"double\"", b"$HOME `id`", b"", b"*\n", b"\xff\xfe", b":"];
    let mut command = run("-n 1 -- printf '<%s>'");
    let job = command.args(arguments.map(OsStr::from_bytes)).succeeds();
    let expected = arguments.map(|argument| [b"<", argument, b">"].concat()).concat();
    assert_eq!(job.stdout_bytes, expected);
}

#[test]
fn colons_separate_the_programs_of_one_job() {
    let report = "echo $0 $RANKWIRE_RANK/$RANKWIRE_SIZE $ALL $OWN";
    let first = format!("--local-nodes 2 -x ALL=all -n 1 sh -c '{report}' first");
    let job = run(&format!("{first} : -np 2 -x OWN=own sh -c '{report}' second")).succeeds();
    assert_eq!(job.sorted_lines(), ["first 0/3 all", "second 1/3 all own", "second 2/3 all own"]);
    run("cut -d : -f 1").exits_with(2).fails_saying(&["unless `--`"]);
    run("-n 1 true : true").fails_saying(&["needs its own -n"]);
    run("-n 1 true : -n 1").fails_saying(&["no program"]);
}

#[test]
fn ranks_get_the_launchers_environment_and_directory() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = shell("-n 1 -x KEPT -x 'SET=a=b c'", "echo $KEPT $PLAIN $SET; pwd -P");
    let job = command.env("KEPT", "kept").env("PLAIN", "plain").current_dir(&folder).succeeds();
    let directory = folder.path().canonicalize().unwrap();
    assert_eq!(job.stdout, format!("kept plain a=b c\n{}\n", directory.display()));
}

#[test]
fn a_program_in_the_current_directory_is_found_by_name_and_from_another_wdir() {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink("/bin/sh", folder.path().join("local-shell")).unwrap();
    let printed = |words| run(words).current_dir(&folder).succeeds().stdout;
    assert_eq!(printed("-n 1 local-shell -c 'echo found'"), "found\n");
    assert_eq!(printed("-n 1 --wdir / ./local-shell -c pwd"), "/\n");
}

#[test]
fn a_program_that_cannot_start_is_named_once_with_the_shells_code() {
    let missing = run("-n 4 --local-nodes 2 ./absent").exits_with(127);
    assert!(missing.stderr.starts_with("error: cannot start ./absent"));
    assert!(missing.stderr.contains("no such file"));
    assert_eq!(missing.stderr.matches("error:").count(), 1);
    run("-n 1 /dev/null").exits_with(126).fails_saying(&["permission denied"]);
    shell("--wdir /absent", "true").fails_saying(&["working directory /absent does not exist"]);
    run("-n 1").fails_saying(&["no program"]);
}

#[test]
fn sizes_past_a_limit_are_refused_with_the_limit() {
    shell("-n 0", "true").fails_saying(&["1..=65536"]);
    shell("-n 4000000000", "true").fails_saying(&["65536"]);
    shell("-n 1025", "true").fails_saying(&["limit of 1024"]);
    shell("--local-nodes 100000", "true").fails_saying(&["--local-nodes"]);
    shell("--timeout NaN", "true").fails_saying(&["seconds"]);
}

#[test]
fn a_dry_run_prints_the_placement_and_needs_no_daemon() {
    let cluster = TestCluster::new(2, "");
    fs::remove_file(cluster.path("cluster.key")).unwrap();
    let dry = |flags| run(&format!("--dry-run --config '{}' {flags}", cluster.config)).succeeds();
    assert_eq!(dry("./absent").stdout, "0 a\n1 a\n2 b\n3 b\n");
    assert_eq!(dry("-n 3 --map-by node").stdout, "0 a\n1 b\n2 a\n");
    assert_eq!(dry("-n 6").stdout, "0 a\n1 a\n2 a\n3 b\n4 b\n5 b\n");
    assert_eq!(dry("-ppn 1").stdout, "0 a\n1 b\n");
}

#[test]
fn bound_ranks_share_no_core_while_there_are_enough() {
    let script = "grep Cpus_allowed_list /proc/self/status";
    let free = shell("-n 1", script).succeeds().stdout;
    assert!(fs::read_to_string("/proc/self/status").unwrap().contains(&free));
    for nodes in ["1", "2"] {
        let bound = shell(&format!("-n 2 --local-nodes {nodes} --bind-to core"), script).succeeds();
        let [first, second] = bound.sorted_lines()[..] else { panic!("{bound:?}") };
        let machine_has_one_core = first == free.trim_end();
        assert_eq!(first == second, machine_has_one_core, "{bound:?}");
    }
}

#[test]
fn ranks_keep_the_soft_descriptor_limit_that_the_daemon_raises() {
    let script = format!("ulimit -Sn 200; exec '{RANKWIRE}' run -n 100 sh -c 'ulimit -Sn'");
    let job = std::process::Command::new("sh").args(["-c", &script]).succeeds();
    assert_eq!(job.sorted_lines(), ["200"; 100]);
}

#[test]
fn a_job_with_too_few_descriptors_is_refused_before_any_rank_starts() {
    let job = limited(&mut shell("-n 64", "echo started"), Resource::Nofile, 128).finish();
    let refused = job.fails_saying(&["too few file descriptors for 64 ranks", "limit is 128"]);
    assert_eq!(refused.stdout, "");
}

#[test]
fn cargo_builds_the_named_binary_or_example() {
    let package = tempfile::tempdir().unwrap();
    let write = |path: &str, text: &str| {
        fs::create_dir_all(package.path().join(path).parent().unwrap()).unwrap();
        fs::write(package.path().join(path), text).unwrap();
    };
    write("Cargo.toml", "[package]\nname = 'twin'\nedition = '2021'\n[workspace]\n");
    write("src/main.rs", r#"fn main() { println!("bin") }"#);
    let example = r#"fn main() { println!("example {}", std::env::args().nth(1).unwrap()) }"#;
    write("examples/twin.rs", example);
    let run = |words| run(words).current_dir(&package).env_remove("CARGO_TARGET_DIR").finish();
    assert_eq!(run("-n 1 --example twin -- --top").succeeds().stdout, "example --top\n");
    assert_eq!(run("-n 1 --bin twin").succeeds().stdout, "bin\n");
    run("-n 1 --example absent").fails_saying(&["cargo could not build the example absent"]);
}

#[test]
fn cargo_gets_the_package_the_features_and_the_profile() {
    let workspace = tempfile::tempdir().unwrap();
    let write = |path: &str, text: &str| fs::write(workspace.path().join(path), text).unwrap();
    let package = |name| {
        format!(
            "[package]\nname = '{name}'\nedition = '2021'\n[[bin]]\nname = '{name}'\npath = 'main.rs'\n"
        )
    };
    fs::create_dir(workspace.path().join("inner")).unwrap();
    let profile = "[profile.quick]\ninherits = 'dev'\n";
    write("Cargo.toml", &(package("outer") + "[workspace]\nmembers = ['inner']\n" + profile));
    write("inner/Cargo.toml", &(package("inner") + "[features]\na = []\nb = []\nc = []\n"));
    let source = r#"#[cfg(all(feature = "a", feature = "b", feature = "c"))]
        fn main() { println!("{}", std::env::args().next().unwrap()) }"#;
    write("inner/main.rs", source);
    let mut job =
        run("-n 1 -ppn 1 -p inner --features a,b --features c --profile quick --bin inner");
    let job = job.current_dir(&workspace).env_remove("CARGO_TARGET_DIR").succeeds();
    assert!(job.stdout.ends_with("/quick/inner\n"), "{job:?}");
    run("--features a true").exits_with(2).fails_saying(&["--example <NAME>|--bin <NAME>"]);
    run("-pernode true").exits_with(2).fails_saying(&["'--pernode'"]);
}

#[test]
fn ranks_start_with_no_signal_blocked_or_ignored_and_no_stray_descriptor() {
    let job = run("-n 1 grep -E ^Sig(Blk|Ign) /proc/self/status").succeeds();
    let mask = |line: &str| u64::from_str_radix(line.split('\t').nth(1).unwrap(), 16).unwrap();
    // SIGHUP stays ignored under `nohup`, and the C library keeps signals from 32 up for itself.
    assert_eq!(job.stdout.lines().map(|line| mask(line) & 0x7fff_fffe).collect::<Vec<_>>(), [0, 0]);

    let descriptors =
        |mut command: std::process::Command| command.succeeds().stdout.lines().count();
    let mut bare = std::process::Command::new("ls");
    bare.arg("/proc/self/fd");
    // Each rank has two more: the socket that kills it if its daemon dies, and the one through which it can join.
    assert_eq!(descriptors(run("-n 3 ls /proc/self/fd")), 3 * (descriptors(bare) + 2));
}

#[test]
fn the_variable_for_lent_connections_takes_only_a_count_within_the_limit() {
    let with = |value| {
        let mut job = shell("-n 2 --local-nodes 2", "echo $R");
        job.env("RANKWIRE_LENT_CONNECTIONS", value).finish()
    };
    for value in ["0", " 64", ""] {
        assert_eq!(with(value).succeeds().sorted_lines(), ["0", "1"]);
    }
    for value in ["65", "-1", "off"] {
        let refused = with(value).fails_saying(&["RANKWIRE_LENT_CONNECTIONS", value, "0 to 64"]);
        assert_eq!(refused.stdout, "");
    }
}
