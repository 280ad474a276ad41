use std::io::Write;

use rustix::process::Signal;

use crate::support::{Run, run, signal};
use crate::{JOBS, example, file_of, run_example};

/// Its length divides no power of two, so a piece would end inside a word if it were not extended.
const LINE: &str =
    "Größe, gro\u{308}ße; GRÖßE! don't 42 日本語_x\tantidisestablishmentarianism\r\n";

fn counts(lines: usize) -> String {
    let once = ["42", "antidisestablishmentarianism", "don", "t", "x", "日本語"]
        .map(|word| format!("{lines} {word}\n"));
    format!("{} größe\n{}", 3 * lines, once.concat())
}

#[test]
fn the_counts_are_the_same_on_any_number_of_ranks() {
    let files = [file_of(LINE.repeat(9000).trim_end()), file_of(""), file_of(LINE.repeat(1000))];
    for job in JOBS {
        let paths = files.iter().map(|file| file.path());
        let finished = run_example("wordcount", job).args(paths).succeeds();
        assert_eq!(finished.stdout, counts(10_000), "{job:?}");
    }
}

#[test]
fn ten_words_are_printed_unless_top_says_otherwise() {
    let file = file_of("l k j i h g f e d c b a z Z");
    let top = |flags: &[&str]| {
        run_example("wordcount", (2, 1)).args(flags).arg(file.path()).succeeds().stdout
    };
    assert_eq!(top(&[]), "2 z\n1 a\n1 b\n1 c\n1 d\n1 e\n1 f\n1 g\n1 h\n1 i\n");
    assert_eq!(top(&["--top", "2"]), "2 z\n1 a\n");
}

#[test]
fn a_file_that_cannot_be_read_is_named() {
    let count = |ranks, path: &str| run_example("wordcount", (ranks, 1)).arg(path).finish();
    count(3, "no-such-file").fails_saying(&["no-such-file", "rank 0"]);
    let latin1 = file_of(b"gr\xf6\xdfe");
    let path = latin1.path().to_str().unwrap();
    count(2, path).fails_saying(&[path, "UTF-8"]);
}

/// The text comes through a pipe, so the kill falls between its halves, of two pieces each. The victims are stopped
/// first, so they cannot have answered what they were dealt.
#[test]
fn the_counts_are_right_when_workers_are_killed() {
    for victims in [&[2][..], &[1, 2]] {
        let announce = r#"echo "$RANKWIRE_RANK $$" >&2; exec "$0" /dev/stdin"#;
        let mut shell = run("-n 3 --local-nodes 2 --keep-going sh -c");
        let mut job = shell.args([announce, &example("wordcount")]).start();
        let announced = job.stderr_until(|text| text.matches('\n').count() >= 3);
        let signal_victims = |which| {
            for rank in victims {
                let prefix = format!("{rank} ");
                let pid = announced.lines().find_map(|line| line.strip_prefix(&prefix)).unwrap();
                signal(pid.parse().unwrap(), which);
            }
        };
        let mut input = job.stdin();
        signal_victims(Signal::STOP);
        input.write_all(LINE.repeat(6900).as_bytes()).unwrap();
        signal_victims(Signal::KILL);
        input.write_all(LINE.repeat(6900).as_bytes()).unwrap();
        drop(input);
        let finished = job.succeeds();
        assert_eq!(finished.stdout, counts(2 * 6900));
        assert!(finished.stderr.contains("rank 2"), "{finished:?}");
    }
}
