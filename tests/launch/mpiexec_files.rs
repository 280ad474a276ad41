//! The files that other launchers' options name: of programs, of ranks and of parameters.

use crate::fixtures::launcher;
use crate::support::{Finished, Run};

/// Runs `mpiexec WORDS` beside a file called `file`.
fn beside(text: &str, words: &str) -> Finished {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("file"), text).unwrap();
    launcher(words).current_dir(&folder).finish()
}

/// The text as it is, and as Windows and old Macs save it.
fn as_saved(text: &str) -> [String; 3] {
    [text.into(), format!("\u{feff}{}", text.replace('\n', " \r\n")), text.replace('\n', "\r")]
}

#[test]
fn each_line_of_a_file_of_programs_has_its_own_options() {
    let text = "# Don't run this twice\n-genv ALL all\n\n-n 1 -x OWN=own \\\n  sh -c 'echo $ALL $OWN $OUTER' # first\n\
        // the rest\n\tsh -c \"echo $ALL $OWN\" : -np 1 echo $HOME *\n";
    for (text, option) in as_saved(text).iter().zip(["-configfile", "--app", "-configfile"]) {
        let job = beside(text, &format!("-l {option} file -x OUTER=outer")).succeeds();
        assert_eq!(job.sorted_lines(), ["[0] all own outer", "[1] all", "[2] $HOME *"]);
    }
}

#[test]
fn lines_may_name_their_own_hosts() {
    let job = beside("-host b.example -n 1 x\n-host a.example -n 2 y\n", "--dry-run --app file");
    assert_eq!(job.succeeds().stdout, "0 b.example\n1 a.example\n2 a.example\n");
}

#[test]
fn a_rank_file_or_a_sequential_one_names_each_ranks_host() {
    let expected = "0 b.example\n1 a.example\n2 b.example\n";
    for text in as_saved(
        "# ranks\nRANK 1 = A.example Slot = 0\n\nrank 0=b.example slot=0:0-1 # two\nrank 2=+n0\n",
    ) {
        for options in ["-rf file", "-rf file --map-by slot"] {
            let job = beside(&text, &format!("--dry-run -H b.example,c.example {options} app"));
            assert_eq!(job.succeeds().stdout, expected);
        }
    }
    for text in as_saved("b.example\na.example slots=4\nb.example\n") {
        let job = beside(&text, "--dry-run --hostfile file --map-by seq app");
        assert_eq!(job.succeeds().stdout, expected);
    }
}

#[test]
fn a_file_of_parameters_may_set_variables_and_name_an_interface() {
    let text = "pml = ob1\n-x A=1 --mca btl self,tcp\nbtl_tcp_if_include = absent0\n";
    assert_eq!(beside(text, "--tune file -n 1 printenv A").succeeds().stdout, "1\n");
    beside(text, "--tune file -H 127.0.0.1 true")
        .fails_saying(&["no network interface \"absent0\""]);
}

#[test]
fn a_wrong_file_is_refused_with_its_line_and_the_cause() {
    for (text, words, says) in [
        ("\n-n 1 echo it's\n", "--app file", "file, line 2: a quote is not closed"),
        ("--bogus true\n", "--app file", "file, line 1: unknown option `--bogus`"),
        ("--app file\n", "--app file", "at most one file of programs"),
        ("# nothing\n", "--app file", "names no program"),
        ("true\n", "--app file true", "cannot name one too"),
        ("", "--app absent", "absent: cannot read it"),
        ("", "--app \x1b[2J", "\\u{1b}[2J: cannot read it"),
        ("", "--app /dev/zero", "larger than the limit"),
        ("rank 0=+n0\nrank 0=+n0\n", "-rf file true", "line 2: rank 0 is placed a second time"),
        ("rank 1=+n0\n", "-rf file true", "rank 0 has no line"),
        ("rank 0=+n0\n", "-n 2 -rf file true", "places only 1"),
        ("rank 0=+n0 slot=3-1\n", "-rf file true", "line 1: `3-1` is not a list"),
        ("--tune file\n", "--tune file true", "line 1: `--tune` is not"),
    ] {
        beside(text, words).exits_with(2).fails_saying(&[says]);
    }
}
