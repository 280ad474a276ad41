use crate::support::{Run, rankwire};

#[test]
fn every_workload_prints_a_plain_line() {
    let cases = [
        ("latency-1m", "us"),
        ("rate-64k", "M/s"),
        ("bandwidth-1m", "GB/s"),
        ("overlap-1m", "us"),
        ("match-100", "us"),
        ("waitany-100", "us"),
        ("idle-cpu", "%"),
        ("allreduce-8", "us"),
        ("bcast-1m", "us"),
        ("alltoall-4k", "us"),
        ("write-all-36-64k", "GB/s"),
    ];
    let folder = tempfile::tempdir().unwrap();
    let mut command = rankwire(&["bench", "-n", "3", "--plain"]);
    let output = command.args(cases.map(|(name, _)| name)).current_dir(&folder).succeeds().stdout;
    assert_eq!(output.lines().count(), cases.len(), "{output}");
    for (line, case) in output.lines().zip(cases) {
        let [name, value, unit] = line.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        assert!((name, unit) == case && value.parse::<f64>().unwrap().is_normal(), "{line}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn the_table_has_a_heading_and_nothing_prints_nothing() {
    let table = rankwire(&["bench", "--local-nodes", "2", "match-10"]).succeeds().stdout;
    let first_column = Vec::from_iter(table.lines().filter_map(|line| line.split(' ').next()));
    assert_eq!(first_column, ["case", "match-10"]);
    assert_eq!(rankwire(&["bench", "nothing"]).succeeds().stdout, "");
}

#[test]
fn a_case_that_cannot_run_is_named() {
    rankwire(&["bench", "latency-8", "latncy-8"]).fails_saying(&["latncy-8", "--help"]);
    rankwire(&["bench", "-n", "1", "rate-8"]).fails_saying(&["rate-8 needs 2 ranks"]);
}
