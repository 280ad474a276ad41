//! The options of other launchers: programs, variables, hosts and refusals.

use crate::fixtures::{TestCluster, launcher, mpiexec, shell};
use crate::support::{RANKWIRE, Run};

const PLACE: &str = "echo $PMI_RANK $PMI_SIZE $MPI_LOCALRANKID $MPI_LOCALNRANKS, $OMPI_COMM_WORLD_RANK \
    $OMPI_COMM_WORLD_SIZE $OMPI_COMM_WORLD_LOCAL_RANK $OMPI_COMM_WORLD_LOCAL_SIZE, $RANKWIRE_LOCAL_SIZE";

/// The first letter of each rank's node, from a dry run.
#[track_caller]
fn nodes(words: &str) -> String {
    let printed = launcher(&format!("--dry-run {words}")).succeeds().stdout;
    printed.lines().map(|line| &line.split_once(' ').unwrap().1[..1]).collect()
}

#[test]
fn ranks_are_told_their_place_in_the_variables_of_both_libraries() {
    let job = mpiexec("-n 3 --local-nodes 2", PLACE).succeeds();
    let places = ["0 3 0 2, 0 3 0 2, 2", "1 3 1 2, 1 3 1 2, 2", "2 3 0 1, 2 3 0 1, 1"];
    assert_eq!(job.sorted_lines(), places);
    assert_eq!(shell("-n 1", PLACE).succeeds().stdout, ", , 1\n");
}

#[test]
fn a_rank_does_not_hand_its_place_to_a_job_that_it_launches() {
    let nested = |command: &str| {
        let script = format!("'{RANKWIRE}' {command} -n 1 sh -c '{PLACE}'");
        mpiexec("-n 2", &script).succeeds().stdout
    };
    assert_eq!(nested("run"), ", , 1\n".repeat(2));
    assert_eq!(nested("mpirun"), "0 1 0 1, 0 1 0 1, 1\n".repeat(2));
}

#[test]
fn the_spellings_of_run_keep_their_meaning() {
    let script = "echo $RANKWIRE_SIZE $A $PWD";
    for options in [
        "-n1 -xA=1 -wd /",
        "--np=1 -x=A=1 --wdir=/ -timeout=60 -keep-going",
        "-n 5 -np 1 -x A=0 -x A=1 -wdir / -H127.0.0.1",
    ] {
        assert_eq!(mpiexec(options, script).succeeds().stdout, "1 1 /\n", "{options}");
    }
    assert_eq!(launcher("-n 1 -- echo -l : -n").succeeds().stdout, "-l : -n\n");
    launcher("-n 1 cut -d : -f 1").exits_with(2).fails_saying(&["unless `--`"]);
}

#[test]
fn env_stays_with_its_program_and_genv_and_the_first_x_reach_all() {
    let words = "-l -genv G 1 -env E=2 -x X=3 -env G own printenv G E X : -genv H=4 -n 1 sh -c";
    let job = launcher(words).arg("echo $G ${E-none} $X $H").succeeds();
    assert_eq!(job.sorted_lines(), ["[0] 2", "[0] 3", "[0] own", "[1] 1 none 3 4"]);
}

#[test]
fn variables_can_be_withheld_and_added_to() {
    for (options, expected) in [
        ("-genvall", "a b c"),
        ("-genvnone", "- - -"),
        ("-genvlist ONE,TWO -envlist OTHER", "a b c"),
        ("-envlist ONE -env TWO new", "a new -"),
        ("-genvnone -envall", "a b c"),
        ("--unset-env O*", "- b -"),
        ("-genvexcl TWO,OTHER", "a - -"),
        (
            "--prepend-env ONE[:] z --append-env TWO[,] z --unset-env OTHER --append-env OTHER[:] z",
            "z:a b,z z",
        ),
        ("--mca mca_base_env_list ONE=x;TWO", "x b c"),
    ] {
        let mut job = mpiexec(&format!("-n 1 {options}"), "echo ${ONE--} ${TWO--} ${OTHER--}");
        job.envs([("ONE", "a"), ("TWO", "b"), ("OTHER", "c")]);
        assert_eq!(job.succeeds().stdout.trim_end(), expected, "{options}");
    }
}

#[test]
fn path_is_searched_for_the_program() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("bin")).unwrap();
    std::os::unix::fs::symlink("/bin/sh", folder.path().join("bin/own-shell")).unwrap();
    let mut job = launcher("-path absent:bin -wdir / -n 1 own-shell -c pwd : -n 1 pwd");
    assert_eq!(job.current_dir(&folder).succeeds().stdout, "/\n/\n");
}

#[test]
fn mapping_options_place_ranks_as_their_launchers_do() {
    for (options, expected) in [
        ("-N 2", "aabb"),
        ("--pernode", "ab"),
        ("--map-by ppr:1:node", "ab"),
        ("-n 4 -rr", "abab"),
        ("-n 4 --map-by socket", "aaab"),
        ("-n 4 --map-by socket:span", "aabb"),
        ("-n 4 --rank-by node", "abaa"),
        ("-n 4 --map-by node --rank-by slot", "aabb"),
        ("-n 5 -rankmap 1,0,0", "baaba"),
        ("-rankmap 1,1", "bb"),
    ] {
        let placed = nodes(&format!("-H a.example:3,b.example:3 {options} app"));
        assert_eq!(placed, expected, "{options}");
    }
}

#[test]
fn each_program_runs_on_its_own_hosts() {
    assert_eq!(nodes("-host b.example -n 1 x : -host a.example:2,b.example y : -n 1 z"), "baabb");
    assert_eq!(nodes("-H a.example,b.example -n 1 x : -H a.example,b.example -n 1 y"), "ab");
    assert_eq!(nodes("-H a.example,b.example -n 1 x : -n 2 y"), "aab");

    let words = "-l -host 127.0.0.1,127.0.0.3 -n 1 printenv RANKWIRE_NODE : -host 127.0.0.2 printenv RANKWIRE_NODE";
    assert_eq!(launcher(words).succeeds().sorted_lines(), ["[0] 127.0.0.1", "[1] 127.0.0.2"]);
}

#[test]
fn a_node_that_a_rank_map_passes_over_may_be_down() {
    let cluster = TestCluster::new(2, "");
    let _b = cluster.start("b");
    let mut job =
        mpiexec(&format!("--config {} -rankmap 1", cluster.config), "echo $RANKWIRE_NODE");
    assert_eq!(job.succeeds().stdout, "b\n");
}

#[test]
fn host_picks_among_a_host_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "a.example slots=2\nb.example slots=3\nc.example slots=4\n").unwrap();
    let hostfile = format!("--hostfile {}", file.path().display());
    assert_eq!(nodes(&format!("{hostfile} --host c.example:1,a.example app")), "caa");
    launcher(&format!("--dry-run {hostfile} --host d.example app"))
        .fails_saying(&["d.example, which is not in"]);
}

#[test]
fn with_the_fork_launcher_hosts_are_nodes_of_this_machine() {
    let options = "-launcher fork -hosts 127.0.0.2,127.0.0.3:2 -iface absent0";
    let job = mpiexec(options, "echo $RANKWIRE_NODE").succeeds();
    assert_eq!(job.sorted_lines(), ["127.0.0.2", "127.0.0.3", "127.0.0.3"]);
}

#[test]
fn an_interface_that_is_named_anywhere_is_used() {
    let job = |options: &str| mpiexec(&format!("-H 127.0.0.1 {options}"), "true").finish();
    for naming in ["-iface", "--mca btl_tcp_if_include", "--prtemca oob_tcp_if_include"] {
        job(&format!("{naming} absent0")).fails_saying(&["no network interface \"absent0\""]);
        job(&format!("{naming} absent0,127.0.0.0/8")).succeeds();
    }
    job("-iface lo --mca btl_tcp_if_include absent0").succeeds();
    job("--mca btl_openib_if_include mlx5_0:1 --mca btl_tcp_if_exclude lo,docker0").succeeds();
}

#[test]
fn the_ssh_command_and_its_arguments_can_come_from_parameters() {
    let options = "-H somebody-else@127.0.0.1 --mca plm_rsh_args -q --mca plm_rsh_agent false";
    mpiexec(options, "true").fails_saying(&["`false somebody-else@127.0.0.1 true` must work"]);
}

#[test]
fn a_placement_that_the_options_forbid_is_refused() {
    for (options, cause) in [
        ("-H 127.0.0.1:2 -n 3 --nooversubscribe", "more than its 2 slots"),
        ("-H 127.0.0.1,127.0.0.2 -nolocal", "no node is left"),
        ("-rankmap 0,1", "rank 1 is to run on node number 1"),
        ("-n 2 --stdin 2", "cannot go to rank 2"),
    ] {
        assert_eq!(mpiexec(options, "echo ran").fails_saying(&[cause]).stdout, "");
    }
}

#[test]
fn what_cannot_be_done_is_refused_in_one_line_that_says_why() {
    for (words, says) in [
        ("--xterm 1 true", "--output-dir"),
        ("-rmk cobalt true", "--hostfile"),
        ("--with-ft restart true", "ulfm"),
        ("--runtime-options max-restarts=3 true", "--keep-going"),
        ("-bind-to gpu true", "numa"),
        ("-membind interleave:0 true", "numactl"),
        ("--forward-signals USR1,ALRM true", "USR2"),
        ("--map-by ppr:0:node true", "`0` is not a number"),
        ("--map-by ppr true", "ppr:N:UNIT"),
        ("--map-by slot:PE=99999999999 true", "not a number"),
        ("--bind-to elephant true", "not one of hwthread"),
        ("--bind-to core true : --bind-to numa true", "bound alike"),
        ("-nolokal true", "unknown option `-nolokal`"),
        ("--tag-output=1 true", "takes no value"),
        ("-genv A", "takes NAME VALUE"),
    ] {
        let refused = launcher(words).exits_with(2).fails_saying(&[says]);
        assert_eq!(refused.stderr.lines().count(), 1, "{refused:?}");
    }
}

#[test]
fn options_that_tune_another_library_change_nothing() {
    let options = "-n 1 -mca pml ob1 --prefix /opt -v -demux poll -membind none --with-ft no --forward-signals SIGUSR1,15";
    let job = mpiexec(options, "echo ran").succeeds();
    assert_eq!((&*job.stdout, &*job.stderr), ("ran\n", ""));
}

#[test]
fn survivors_go_on_without_automatic_cleanup_and_every_exit_code_is_printed() {
    let script = "[ $R = 1 ] && kill -9 $$; exit $((R * 2))";
    let job = mpiexec("-n 3 -disable-auto-cleanup -print-all-exitcodes", script).finish();
    job.exits_with(4).fails_saying(&["exit codes by rank: 0,137,4\n"]);
    mpiexec("-n 1 --runtime-options timeout=0:01", "sleep 600").exits_with(124);
}

#[test]
fn only_the_help_of_mpiexec_lists_the_other_launchers_options() {
    assert!(launcher("--help").succeeds().stdout.contains("-genv NAME VALUE"));
    assert!(!shell("--help", "").succeeds().stdout.contains("genv"));
    shell("-genv A 1", "true").exits_with(2);
}
