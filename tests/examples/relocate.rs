use crate::support::Run;
use crate::{JOBS, run_example};

const LARGEST_ENTRY: u64 = 8 << 10;

#[test]
fn loads_end_even_and_no_entry_is_lost() {
    for job in JOBS {
        let output = run_example("relocate", job).args(["--entries", "500"]).succeeds().stdout;
        let loads = |when: &str| -> Vec<u64> {
            let line = output.lines().find_map(|line| line.strip_prefix(when)).unwrap();
            line.split_whitespace().map(|load| load.parse().unwrap()).collect()
        };
        let (before, after) = (loads("before"), loads("after"));
        let total: u64 = before.iter().sum();
        assert_eq!((after.len(), after.iter().sum()), (job.0, total));
        let is_even = |loads: &[u64]| {
            loads.iter().all(|load| load.abs_diff(total / job.0 as u64) <= LARGEST_ENTRY)
        };
        assert!(is_even(&after) && is_even(&before) == (job.0 == 1), "{output}");
        assert!(output.ends_with("of 500 entries, none lost\n"), "{output}");
    }
}
