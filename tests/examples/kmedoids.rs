use std::process::Command;

use crate::support::{Finished, Run};
use crate::{JOBS, example, file_of, run_example};

const IRIS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/data/iris.csv");
const BEST_IRIS_TOTAL: f64 = 98.131;

fn cluster(table: &str, k: &str) -> Finished {
    run_example("kmedoids", (2, 1)).args(["--k", k]).arg(file_of(table).path()).finish()
}

#[test]
fn one_seed_gives_one_true_answer_on_any_number_of_ranks() {
    let flags = ["--k", "3", "--seed", "7", IRIS];
    let answers = JOBS.map(|job| run_example("kmedoids", job).args(flags).succeeds().stdout);
    assert!(answers.iter().all(|answer| *answer == answers[0]), "{answers:?}");

    let numbers = |text: &str| -> Vec<f64> {
        text.split([' ', ',', '\n']).filter_map(|word| word.parse().ok()).collect()
    };
    let rows: Vec<Vec<f64>> =
        std::fs::read_to_string(IRIS).unwrap().lines().skip(1).map(numbers).collect();
    let [a, b, c, total] = numbers(&answers[0])[..] else { panic!("{answers:?}") };
    let distance = |row: &[f64], medoid: f64| {
        row.iter().zip(&rows[medoid as usize - 1]).map(|(x, y)| (x - y).powi(2)).sum::<f64>().sqrt()
    };
    let true_total: f64 =
        rows.iter().map(|row| distance(row, a).min(distance(row, b)).min(distance(row, c))).sum();
    let error = (total - true_total).abs();
    assert!(error < 0.001, "{total} is printed, but these medoids give {true_total}");
}

/// Sampling makes any one seed's answer a matter of luck.
#[test]
fn most_seeds_come_close_to_the_best_medoids_and_some_find_them() {
    let alone = |seed: u32| {
        let arguments = ["--k", "3", "--seed", &seed.to_string(), IRIS];
        Command::new(example("kmedoids")).args(arguments).succeeds().stdout
    };
    let total = |answer: &String| answer.split_whitespace().last().unwrap().parse::<f64>().unwrap();
    let mut answers: Vec<String> = (1..=40).map(alone).collect();
    answers.sort_by(|a, b| total(a).total_cmp(&total(b)));
    assert_eq!(answers[0], format!("medoids 8 79 113\ntotal {BEST_IRIS_TOTAL}\n"));
    assert!(total(&answers[29]) < 1.03 * BEST_IRIS_TOTAL, "{answers:?}");
}

#[test]
fn a_table_gives_the_same_answer_however_it_was_saved() {
    for table in [
        "x,y\n0,0.5\n1,0.5\n2,0.5\n9,4\n9,5.5\n9,7\n",
        "0,0.5\n1,0.5\n2,0.5\n9,4\n9,5.5\n9,7",
        "\u{feff}Survey\r\n\r\nx;y\r\n0;0,5\r\n1;0,5\r\n2;0,5\r\n;\r\n9;4\r\n9;5,5\r\n9;7\r\n",
        "# notes\nx\ty\tkind\n0\t0.5\ta\n1\t0.5\ta\n2\t0.5\ta\n9\t4\tb\n9\t5.5\tb\n9\t7\tb\n",
        ",x,y\n0,\"0\", 0.5\n1,1,0.5\n2,2,0.5\n3,9,4\n4,9,5.5\n5,9,7e0\n",
    ] {
        let answer = cluster(table, "2").succeeds().stdout;
        assert_eq!(answer, "medoids 2 5\ntotal 5.000\n", "{table:?}");
    }
}

#[test]
fn a_table_that_cannot_be_used_gets_its_line_and_cause() {
    cluster("x,y\n1,2\n3,NA\n", "1").fails_saying(&["line 3, column 2", "NA"]);
    cluster("x,y\n1,2\n#N/A,4\n", "1").fails_saying(&["line 3, column 1", "#N/A"]);
    cluster("x,y\n1,2\n3\n", "1").fails_saying(&["line 3, column 2", "missing"]);
    cluster("x;y\n1,250;2\n", "1").fails_saying(&["line 2", "thousands"]);
    cluster("x,y\n", "1").fails_saying(&["no row"]);
    cluster("1\n2\n", "3").fails_saying(&["--k is 3", "2 rows"]);
}
