use std::path::Path;
use std::process::Command;

use crate::support::Run;
use crate::{JOBS, run_example};

fn cg(job: (usize, usize), size: usize, checkpoint: &Path) -> Command {
    let mut command = run_example("cg", job);
    command.args(["--size", &size.to_string(), "--checkpoint"]).arg(checkpoint);
    command
}

/// The step and the residual as they are printed, and the error.
fn outcome(command: &mut Command) -> (String, f64) {
    let output = command.succeeds().stdout;
    let (progress, rest) = output.split_once(", error ").unwrap();
    (progress.to_owned(), rest.split(',').next().unwrap().parse().unwrap())
}

#[test]
fn it_finds_the_known_solution_even_where_ranks_have_no_cells() {
    for (job, size) in JOBS.into_iter().zip([9, 9, 2, 4]) {
        let folder = tempfile::tempdir().unwrap();
        let (progress, error) = outcome(&mut cg(job, size, &folder.path().join("state")));
        assert!(error < 1e-10, "{job:?}: {progress}, error {error}");
    }
}

#[test]
fn a_checkpoint_goes_on_with_another_number_of_ranks() {
    let folder = tempfile::tempdir().unwrap();
    let (whole, parts) = (folder.path().join("whole"), folder.path().join("parts"));
    let expected = outcome(cg((1, 1), 11, &whole).args(["--steps", "12"]));
    assert!(expected.0.starts_with("step 12:") && expected.1 > 1e-8, "{expected:?}");
    let outcomes = JOBS.map(|job| outcome(cg(job, 11, &parts).args(["--steps", "3"])));
    assert_eq!(outcomes[3], expected);

    cg((2, 1), 10, &parts).fails_saying(&["was saved with --size 11"]);
    let file = std::fs::File::options().write(true).open(&parts).unwrap();
    file.set_len(file.metadata().unwrap().len() - 8).unwrap();
    cg((3, 2), 11, &parts).fails_saying(&["the file ends", "rank 2", "cg.rs:"]);
}
