//! Where the options of other launchers send input and output.

use std::io::Write;

use crate::fixtures::mpiexec;
use crate::support::{Finished, RANKWIRE, Run};

const BOTH: &str = "echo out $R; echo err $R >&2";

/// Runs a job in an empty folder, and gives a way to read the files that it left there.
fn in_folder(options: &str, script: &str) -> (Finished, impl Fn(&str) -> String) {
    let folder = tempfile::tempdir().unwrap();
    let job = mpiexec(options, script).current_dir(&folder).succeeds();
    (job, move |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap())
}

/// Runs a job with an input that is many times what the launcher reads ahead.
fn with_large_input(options: &str, script: &str) -> Finished {
    let mut job = mpiexec(options, script).start();
    let mut input = job.stdin();
    let writer = std::thread::spawn(move || input.write_all(&vec![b'x'; 3_000_000]));
    let finished = job.succeeds();
    writer.join().unwrap().unwrap();
    finished
}

#[test]
fn input_goes_to_the_chosen_rank_or_to_all() {
    let count = "echo $R $(wc -c)";
    let one = with_large_input("-n 3 --local-nodes 2 --stdin 2", count);
    assert_eq!(one.sorted_lines(), ["0 0", "1 0", "2 3000000"]);
    let all = with_large_input("-n 3 --local-nodes 2 -s all", count);
    assert_eq!(all.sorted_lines(), ["0 3000000", "1 3000000", "2 3000000"]);
}

#[test]
fn readers_that_have_left_do_not_hold_up_the_others() {
    let job = with_large_input("-n 3 --local-nodes 2 --stdin all", "[ $R = 0 ] || exit 0; wc -c");
    assert_eq!(job.stdout, "3000000\n");
}

#[test]
fn with_no_reader_the_input_is_left_for_the_script() {
    let script = format!("echo kept | {{ '{RANKWIRE}' mpiexec -n 2 --stdin none wc -c; cat; }}");
    let job = std::process::Command::new("sh").args(["-c", &script]).succeeds();
    assert_eq!(job.stdout, "0\n0\nkept\n");
}

#[test]
fn lines_are_labelled_in_each_launchers_form() {
    let job = |options: &str| mpiexec(&format!("-n 1 --local-nodes 1 {options}"), BOTH).succeeds();
    let tagged = job("--tag-output");
    assert_eq!(tagged.stdout, "[1,0]<stdout>: out 0\n");
    assert_eq!(tagged.stderr, "[1,0]<stderr>: err 0\n");
    assert_eq!(job("-prepend-pattern %h/%p/%r/%g/%%/%q:").stdout, "node0/0/0/0/%/%q:out 0\n");
    let merged = job("-l --merge-stderr-to-stdout");
    assert_eq!((merged.sorted_lines(), &*merged.stderr), (vec!["[0] err 0", "[0] out 0"], ""));

    let stamped = job("--timestamp-output").stdout;
    let (time, rest) = stamped.strip_prefix('[').unwrap().split_once(']').unwrap();
    assert_eq!((time.len(), rest), ("Thu Jan  1 00:00:00 1970".len(), "<stdout>: out 0\n"));
    let detailed = mpiexec("-n 1 --local-nodes 1 --output TAG-D", "echo $$").succeeds().stdout;
    let pid = detailed.split_whitespace().last().unwrap();
    assert_eq!(detailed, format!("[1,0][node0:{pid}]<stdout>: {pid}\n"));
}

#[test]
fn a_pattern_sends_one_stream_to_files_and_leaves_the_other() {
    let (job, read) = in_folder("-n 2 -l -outfile-pattern logs/out.%r", BOTH);
    assert_eq!([read("logs/out.0"), read("logs/out.1")], ["[0] out 0\n", "[1] out 1\n"]);
    assert_eq!((&*job.stdout, job.stderr.lines().count()), ("", 2));
}

#[test]
fn lines_stay_whole_in_a_file_that_ranks_share() {
    let script = "for _ in 1 2 3; do head -c 700000 /dev/zero | tr '\\0' $R; echo; done";
    let (_, read) = in_folder("-n 3 -outfile all", script);
    let mut lines: Vec<String> = read("all").lines().map(String::from).collect();
    lines.sort();
    let expected = ["0", "0", "0", "1", "1", "1", "2", "2", "2"].map(|rank| rank.repeat(700_000));
    assert!(lines == expected);
}

#[test]
fn open_mpis_files_are_copies_unless_told_otherwise() {
    let (job, read) = in_folder("-n 1 --output-filename logs", "seq 400000");
    assert_eq!(job.stdout.lines().count(), 400_000);
    assert!(read("logs.1.0.out") == job.stdout);

    let (job, read) = in_folder("-n 2 --output dir=logs:nocopy", BOTH);
    let files = [read("logs/1/rank.0/stdout"), read("logs/1/rank.1/stderr")];
    assert_eq!(files, ["out 0\n", "err 1\n"]);
    assert_eq!((&*job.stdout, &*job.stderr), ("", ""));
}

#[test]
fn the_launcher_reports_its_own_process_id() {
    let job = mpiexec("-n 1 --report-pid -", "true").start();
    let pid = job.pid();
    assert_eq!(job.succeeds().stdout, format!("{pid}\n"));
}
