//! Standard input, output and error between the ranks and the user.

use std::io::{Read, Write};
use std::process::{Command, Stdio};

use rustix::process::Signal;

use crate::fixtures::{peak_kib, shell, wait_until_gone};
use crate::support::{RANKWIRE, Run, parent_of, signal, wait_until};

/// `sh -c SCRIPT`, where `run` stands for `rankwire run`.
fn pipeline(script: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("run() {{ \"$0\" run \"$@\"; }}\n{script}"), RANKWIRE]);
    command
}

#[test]
fn each_stream_goes_to_its_own_and_labels_name_the_rank() {
    let job = shell("-n 2 --label", "printf 'one\\n\\ntwo'; echo err $R >&2").succeeds();
    assert_eq!(job.sorted_lines(), ["[0] ", "[0] one", "[0] two", "[1] ", "[1] one", "[1] two"]);
    let either_order = ["[0] err 0\n[1] err 1\n", "[1] err 1\n[0] err 0\n"];
    assert!(either_order.contains(&job.stderr.as_str()), "{job:?}");
}

#[test]
fn binary_input_of_any_size_reaches_rank_0_and_comes_back_unchanged() {
    let noise = |index: u64| (index.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as u8;
    let data: Vec<u8> = (0..3_000_000).map(noise).collect();
    let mut job = shell("-n 3 --local-nodes 2", "exec cat").start();
    job.stdin().write_all(&data).unwrap();
    assert!(job.succeeds().stdout_bytes == data);
}

#[test]
fn endless_input_that_nobody_reads_holds_nothing_up() {
    assert_eq!(pipeline("yes | run -n 2 head -n 1").succeeds().stdout, "y\n");
    pipeline("run -n 2 true <&- >&- 2>&-").succeeds();
}

#[test]
fn lines_written_in_parts_never_tear() {
    let script = "for i in $(seq 300); do printf $R$R; printf $R$R; printf '%s\\n' $R; done";
    let job = shell("-n 4 --local-nodes 2", script).succeeds();
    let expected = ["00000", "11111", "22222", "33333"].map(|line| [line; 300]).concat();
    assert_eq!(job.sorted_lines(), expected);
}

#[test]
fn lines_longer_than_any_buffer_never_tear_even_where_both_streams_meet() {
    let line = "head -c 700000 /dev/zero | tr \"\\\\0\" $RANKWIRE_RANK; echo";
    let job = pipeline(&format!("run -n 3 sh -c 'l() {{ {line}; }}; l; l >&2' 2>&1")).succeeds();
    let expected = ["0", "0", "1", "1", "2", "2"].map(|digit| digit.repeat(700_000));
    assert!(job.sorted_lines() == expected);
}

#[test]
fn a_prompt_shows_before_its_answer_is_read() {
    let mut job = shell("-n 1", "printf 'name? '; read name; echo hello $name").start();
    job.stdout_until(|text| text == "name? ");
    job.stdin().write_all(b"world\n").unwrap();
    assert_eq!(job.succeeds().stdout, "name? hello world\n");
}

#[test]
fn what_a_rank_wrote_before_it_crashed_comes_before_the_blame() {
    let job = shell("-n 1", "seq 200000; printf 'last words' >&2; kill -SEGV $$").exits_with(139);
    assert!(job.stdout.ends_with("\n200000\n") && job.stdout.lines().count() == 200_000);
    assert!(job.stderr.starts_with("last words\nerror: rank 0 "), "{job:?}");
}

#[test]
fn a_filter_that_outlives_its_rank_for_a_moment_is_heard() {
    let job = shell("-n 1", "(while kill -0 $$ 2>/dev/null; do :; done; echo late) &").finish();
    assert_eq!(job.succeeds().stdout, "late\n");
}

#[test]
fn an_output_directory_takes_each_stream_of_each_rank() {
    let folder = tempfile::tempdir().unwrap();
    let directory = folder.path().join("new/logs");
    let flags = format!("-n 2 --output-dir '{}'", directory.display());
    let job = shell(&flags, "seq 200000; printf e$R >&2").succeeds();
    assert_eq!(job.stdout + &job.stderr, "");
    let read = |name| std::fs::read_to_string(directory.join(name)).unwrap();
    assert_eq!((read("rank-0.err"), read("rank-1.err")), ("e0".into(), "e1".into()));
    assert_eq!(read("rank-1.out").lines().count(), 200_000);
    shell("--output-dir /dev/null/logs", "true").fails_saying(&["/dev/null/logs"]);
}

#[test]
fn a_closed_reader_ends_the_job_without_a_word() {
    let job = pipeline("{ run -n 2 yes; echo $? >&2; } | head -n 1").finish();
    assert_eq!((job.stdout.as_str(), job.stderr.as_str()), ("y\n", "141\n"));
}

#[test]
fn a_full_disk_fails_the_job() {
    pipeline("run -n 1 echo lost >/dev/full").fails_saying(&["standard output: no space left"]);
}

#[test]
fn a_stalled_reader_stops_the_ranks_swells_nothing_and_leaves_the_launcher_responsive() {
    let mut command = shell("-n 1", "printf '%9d\\n' $$; exec yes");
    let mut launcher =
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut first_line = [0; 10];
    launcher.stdout.as_mut().unwrap().read_exact(&mut first_line).unwrap();
    let rank: u32 = String::from_utf8_lossy(&first_line).trim().parse().unwrap();

    let written = || {
        let counts = std::fs::read_to_string(format!("/proc/{rank}/io")).unwrap();
        counts.lines().find_map(|line| line.strip_prefix("wchar: ")?.parse::<u64>().ok()).unwrap()
    };
    let (mut last, mut unchanged) = (0, 0);
    wait_until("the rank is blocked", || {
        unchanged = if std::mem::replace(&mut last, written()) == last { unchanged + 1 } else { 0 };
        last > 2 << 20 || (unchanged > 40 && last > 256 << 10)
    });
    let daemon = parent_of(rank);
    let peak_kib = [launcher.id(), daemon].map(peak_kib);

    signal(launcher.id(), Signal::TERM);
    wait_until_gone(&[rank, daemon, launcher.id()]);
    assert_eq!(launcher.wait().unwrap().code(), Some(143));
    assert!(last < 2 << 20, "the rank wrote {last} bytes that nobody read");
    assert!(peak_kib.iter().all(|&kib| kib < 64 << 10), "{peak_kib:?}");
}

#[test]
fn input_that_cannot_be_read_is_reported() {
    let job = pipeline("run -n 1 cat </").succeeds();
    assert_eq!(job.stderr, "warning: cannot read standard input: is a directory\n");
}

#[test]
fn a_rank_that_is_stopped_for_using_the_terminal_is_reported() {
    let job = shell("-n 1", "kill -TTIN $$").start();
    job.stderr_until(|text| text.starts_with("warning: rank 0 is stopped"));
}
