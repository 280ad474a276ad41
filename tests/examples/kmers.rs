use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::support::{Finished, Run};
use crate::{JOBS, file_of, run_example};

const SAMPLE: &str = include_str!("../../examples/data/synthetic.fasta");

/// The whole output for a tidy file, worked out from its text.
fn serial_count(fasta: &str, k: usize) -> String {
    let mut counts = BTreeMap::<String, usize>::new();
    for record in fasta.split('>').skip(1) {
        let letters = record.lines().skip(1).collect::<String>().to_uppercase();
        let kmers = (k..=letters.len()).map(|end| &letters[end - k..end]);
        for kmer in kmers.filter(|kmer| !kmer.contains('N')) {
            *counts.entry(kmer.to_owned()).or_default() += 1;
        }
    }
    let mut ranking = Vec::from_iter(&counts);
    ranking.sort_by_key(|&(_, count)| Reverse(count));
    let lines: String = ranking.iter().map(|(kmer, count)| format!("{count} {kmer}\n")).collect();
    format!("{} {k}-mers, {} distinct\n{lines}", counts.values().sum::<usize>(), counts.len())
}

fn count(job: (usize, usize), flags: &str, fasta: impl AsRef<[u8]>) -> Finished {
    run_example("kmers", job).args(flags.split(' ')).arg(file_of(fasta).path()).finish()
}

#[test]
fn every_count_matches_a_serial_count_on_any_number_of_ranks() {
    for (k, jobs) in [(6, &JOBS[..]), (1, &JOBS[2..3]), (31, &JOBS[2..3])] {
        let expected = serial_count(SAMPLE, k);
        for &job in jobs {
            let finished = count(job, &format!("--k {k} --top 100000"), SAMPLE).succeeds();
            assert!(finished.stdout == expected, "k = {k} on {job:?}: {finished:?}");
        }
    }
}

#[test]
fn the_ten_most_frequent_are_printed_by_default() {
    let expected: String = serial_count(SAMPLE, 12).split_inclusive('\n').take(11).collect();
    assert_eq!(count((4, 2), "--k 12", SAMPLE).succeeds().stdout, expected);
}

#[test]
fn untidy_files_give_the_counts_of_the_tidy_one() {
    let expected = serial_count(">a\nACGTTGCANNACGT\n>b\n>c\nGTAC\n", 3);
    let untidy: [&[u8]; 3] = [
        b"\xef\xbb\xbf>a first\r\nacgt\r\nTGcan \r\n\r\nnACGT\r\n>b\r\n>c\r\nGTAC",
        b"\n; a comment\n>a caf\xe9\nACGUU GCA\tR-\nACGU\n\n>b\n\n>c\nG\nU\nA\nC\n\n",
        b">a\rACGTTGCANNACGT\r>b\r>c\rGTAC\r",
    ];
    for fasta in untidy {
        assert_eq!(count((2, 1), "--k 3", fasta).succeeds().stdout, expected);
    }
    assert_eq!(count((2, 1), "--k 5", ">short\nACGT").succeeds().stdout, "0 5-mers, 0 distinct\n");
}

#[test]
fn a_table_can_be_filled_to_its_last_slot_and_no_further() {
    let fitting = count((3, 2), "--k 2 --top 16 --slots 16", SAMPLE);
    assert_eq!(fitting.succeeds().stdout, serial_count(SAMPLE, 2));
    let full = count((3, 2), "--k 2 --slots 15", SAMPLE);
    let full = full.fails_saying(&["the table of 15 slots is full", "--slots"]);
    assert_eq!(full.stdout, "");
}

#[test]
fn bad_input_is_explained() {
    count((2, 1), "--k 32", SAMPLE).fails_saying(&["--k", "1..=31"]);
    count((2, 1), "--k 0", SAMPLE).fails_saying(&["--k", "1..=31"]);
    count((2, 1), "--k 3", "@read\nACGT\n+\nIIII\n").fails_saying(&["line 1", "not FASTA"]);
    count((2, 1), "--k 3", "").fails_saying(&["not FASTA"]);
    count((2, 1), "--k 3", ">protein\r\nMKV\r\nLLE\r\n")
        .fails_saying(&["line 3: 'L' is not a base"]);
    run_example("kmers", (2, 1))
        .args(["--k", "3", "no-such-file"])
        .fails_saying(&["cannot use no-such-file", "No such file"]);
}
