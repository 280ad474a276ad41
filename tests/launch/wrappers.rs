//! `--wrap` and `--debug`. A script stands in for gdb here, and `.ci/debugging` runs the real one.

use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use rustix::process::Signal;
use tempfile::TempDir;

use crate::fixtures::shell;
use crate::support::{
    Program, Run, assert_mentions, die, is_stopped, raw_program, run, signal, wait_until,
};
use crate::terminal::Terminal;

/// Runs each line as a shell's command. `run` starts the program, and `quit` exits with 0.
const SCRIPTED_GDB: &str = r#"#!/bin/sh
shift 2
R=$RANKWIRE_RANK
trap 'echo "rank $R was interrupted"; interrupted=1' INT
while interrupted=; printf '(gdb) '; read -r line || [ -n "$interrupted" ]; do
    [ "$line" = quit ] && exit 0
    if [ "$line" = run ]; then "$@" </dev/null; echo "rank $R ran, with $?"; else eval "$line"; fi
done
"#;

struct ScriptedGdb(TempDir);

impl ScriptedGdb {
    fn new() -> ScriptedGdb {
        let folder = tempfile::tempdir().unwrap();
        // A file that this process had open for writing might be busy, in a child that another test is starting.
        fs::write(folder.path().join("text"), SCRIPTED_GDB).unwrap();
        fs::set_permissions(folder.path().join("text"), fs::Permissions::from_mode(0o755)).unwrap();
        Command::new("cp").args(["text", "gdb"]).current_dir(&folder).succeeds();
        ScriptedGdb(folder)
    }

    fn first_in_path(&self, mut command: Command) -> Command {
        command.env("PATH", format!("{}:/usr/bin:/bin", self.0.path().display()));
        command
    }

    /// Starts the command at a terminal, and waits for a prompt.
    fn prompt(&self, command: Command) -> Terminal {
        let mut terminal = Terminal::start(self.first_in_path(command));
        terminal.expect(&["(gdb) "]);
        terminal
    }
}

fn barrier() -> Program {
    raw_program(|| rankwire::init().unwrap().barrier().unwrap())
}

#[test]
fn only_the_named_ranks_are_wrapped_and_no_word_is_expanded() {
    let wrappers = r#"--wrap '1,3=env "WORD=$HOME; `id` *"' --wrap 2-2=env\ WORD=two"#;
    let mut job = shell(&format!("-n 4 --local-nodes 2 {wrappers}"), r#"echo "$R:$WORD:$1""#);
    let job = job.args(["sh", "$(a) 'b'"]).succeeds();
    let wrapped = "$HOME; `id` *:$(a) 'b'";
    assert_eq!(
        job.sorted_lines(),
        ["0::$(a) 'b'", &format!("1:{wrapped}"), "2:two:$(a) 'b'", &format!("3:{wrapped}")]
    );
}

#[test]
fn wrong_requests_are_named() {
    for (options, code, phrase) in [
        ("--debug 2", 1, "--debug names rank 2, but the job's last rank is 1"),
        ("--debug 0 --wrap all=env", 1, "rank 0 is named by --debug or --wrap more than once"),
        ("--debug 1-0", 2, "give ranks, as in"),
        ("--wrap valgrind", 2, "give ranks and a command"),
        ("--wrap 0=", 2, "give ranks and a command"),
        ("--wrap \"0=env 'A\"", 2, "quote that is not closed"),
    ] {
        run(&format!("-n 2 {options} true")).exits_with(code).fails_saying(&[phrase]);
    }
    run("-n 2 --wrap all=env no-such-program")
        .exits_with(127)
        .fails_saying(&["cannot start no-such-program as rank"]);
    let job = run("-n 2 --local-nodes 2 --debug 1 -x PATH=/nowhere /bin/true").exits_with(127);
    job.fails_saying(&["cannot start gdb for rank 1 on node node1", "install it on that node"]);
}

#[test]
fn piped_input_still_reaches_rank_0_whole_and_a_wrapped_rank_gets_its_start() {
    let script = "[ $R = 2 ] || echo $R $(wc -c)";
    let mut job = shell("-n 4 --local-nodes 2 --wrap 0,2-3=env", script).start();
    job.stdin().write_all(&vec![b'x'; 5 << 20]).unwrap();
    assert_eq!(job.succeeds().sorted_lines(), ["0 5242880", "1 0", "3 1048576"]);
}

#[test]
fn piped_commands_go_to_every_debugger_and_to_no_program() {
    let gdb = ScriptedGdb::new();
    let mut job = gdb
        .first_in_path(shell("-n 3 --local-nodes 2 --debug 1-2", "echo $R read $(wc -c)"))
        .start();
    job.stdin().write_all(b"run\n").unwrap();
    assert_mentions(
        &job.succeeds().stdout,
        &["0 read 0", "rank 1 ran, with 0", "rank 2 ran, with 0"],
    );
}

#[test]
fn a_wrapper_may_take_its_time_after_its_program_has_died() {
    let program = raw_program(|| {
        let world = rankwire::init().unwrap();
        if world.rank() == 1 { die() } else { world.barrier().unwrap() }
    });
    let mut job = program
        .run(r#"-n 2 --wrap "1=sh -c '\"\$@\"; read line; echo report; exit 7' sh""#)
        .start();
    job.stderr_until(|text| text.contains("the job waits for sh to end"));
    job.stdin().write_all(b"\n").unwrap();
    let job = job.exits_with(7).fails_saying(&["error: rank 1 ", "exited with code 7"]);
    assert_mentions(&job.stdout, &["report"]);
}

#[test]
fn a_wrapper_has_time_for_its_report_when_another_rank_fails() {
    let wrapper = r#"--wrap "1=sh -c 'trap \"sleep 0.5; echo report; exit\" TERM; \"\$@\"' sh""#;
    let script = "[ $R = 0 ] && read line && exit 3; echo up; exec sleep 600";
    let mut job = shell(&format!("-n 2 {wrapper}"), script).start();
    job.stdout_until(|text| text == "up\n");
    job.stdin().write_all(b"\n").unwrap();
    assert_eq!(job.exits_with(3).stdout, "up\nreport\n");
}

#[test]
fn a_debugger_on_any_node_has_the_keys_the_window_and_ctrl_c() {
    let (program, gdb) = (barrier(), ScriptedGdb::new());
    for nodes in [1, 2] {
        let mut terminal =
            gdb.prompt(program.run(&format!("-n 2 --local-nodes {nodes} --debug 1")));
        // Rank 0's own lines may come between an answer and the next prompt.
        terminal
            .press("test -t 1 -a -t 2 && stty sizx\x7fe </dev/tty\r")
            .expect(&["30 90\n"])
            .expect(&["(gdb) "]);
        terminal.resize(40, 100);
        terminal
            .press("until [ \"$(stty size)\" = '40 100' ]; do :; done; echo re''sized\r")
            .expect(&["resized\n"]);
        terminal.press("sh -c 'echo bu''sy; exec sleep 600'\r").expect(&["busy\n"]);
        terminal.press("\x03").expect(&["rank 1 was interrupted", "(gdb) "]);
        terminal.press("run\r").expect(&["rank 1 ran, with 0"]).press("\x04");
        let shown = terminal.exits_with(0);
        assert!(!shown.contains("warning") && !shown.contains("[1]"), "{shown}");
    }
}

#[test]
fn keys_go_to_all_debuggers_until_one_is_picked() {
    let gdb = ScriptedGdb::new();
    let mut terminal = gdb.prompt(run("-n 3 --local-nodes 2 --debug 0,2 true"));
    // Keys may come before a rank's prompt, which then stands in front of the answer. The bare `echo` ends that line.
    terminal.press("echo; echo both$R\r").expect(&["[0] both0\n", "[2] both2\n"]);
    terminal
        .press("\x1d2\r")
        .expect(&["keys go to rank 2"])
        .press("echo; echo picked$R\r")
        .expect(&["\npicked2\n"]);
    terminal.press("\x1d1\r").expect(&["can go to ranks 0, 2"]);
    terminal.press("\x1dnecho next$R\r").expect(&["next0\n"]);
    terminal.press("\x1daecho; echo again$R\r").expect(&["[0] again0\n", "[2] again2\n"]);
    terminal.press("\x1d0\rquit\r").expect(&["keys go to rank 2"]).press("quit\r");
    let shown = terminal.exits_with(0);
    assert!(!shown.contains("picked0") && !shown.contains("next2"), "{shown}");
}

#[test]
fn quitting_before_the_program_has_run_ends_the_job_and_says_why() {
    let (program, gdb) = (barrier(), ScriptedGdb::new());
    let shown =
        gdb.prompt(program.run("-n 2 --local-nodes 2 --debug 1")).press("quit\r").exits_with(1);
    assert_mentions(
        &shown,
        &["had not finalized when its debugger ended", "rank 0 was waiting for it in barrier"],
    );
}

#[test]
fn a_killed_program_leaves_its_debugger_open_and_cannot_join_again() {
    let program = raw_program(|| match rankwire::init() {
        Ok(world) if world.rank() == 1 => die(),
        Ok(_) => {}
        Err(error) => panic!("{error}"),
    });
    let gdb = ScriptedGdb::new();
    let mut terminal = gdb.prompt(program.run("-n 2 --debug 1"));
    terminal.press("run\r").expect(&["the program of rank 1 has ended without finalizing"]);
    terminal.press("run\r").expect(&["quit the debugger, and run the job again", "ran, with 101"]);
    assert_mentions(
        &terminal.press("quit\r").exits_with(1),
        &["error: rank 1 ", "had not finalized"],
    );
}

#[test]
fn another_ranks_failure_is_shown_at_once_and_ends_the_job_when_the_debugger_does() {
    let gdb = ScriptedGdb::new();
    let mut terminal = Terminal::start(gdb.first_in_path(shell("-n 2 --debug 1", "exit 3")));
    terminal.expect(&["exited with code 3\n  the job ends when you quit debugging rank 1"]);
    // Longer than a failed job is otherwise given.
    terminal.press("sleep 0.5; echo still'' here\r").expect(&["still here"]).press("quit\r");
    assert_mentions(&terminal.exits_with(3), &["error: rank 0 "]);
}

#[test]
fn a_deadlock_is_only_a_warning_while_somebody_debugs_it() {
    let program = raw_program(|| {
        let world = rankwire::Init::new().funneled(true).join().unwrap();
        world.recv(&mut [0u8], 1 - world.rank(), 0).unwrap();
    });
    let gdb = ScriptedGdb::new();
    let mut terminal = gdb.prompt(program.run("-n 2 --debug 1"));
    terminal.press("run\r").expect(&["warning: deadlock: ", "the job is kept for the debugger"]);
    assert_mentions(&terminal.press("\x1dq").exits_with(130), &["ended from the keyboard"]);
}

#[test]
fn the_terminal_is_restored_after_a_signal_a_timeout_and_a_failed_start_and_during_a_stop() {
    let gdb = ScriptedGdb::new();
    let mut terminal = gdb.prompt(run("-n 1 --debug 0 true"));
    assert!(terminal.is_raw());
    signal(terminal.pid(), Signal::TSTP);
    wait_until("the launcher has stopped", || is_stopped(terminal.pid()));
    assert!(!terminal.is_raw());
    signal(terminal.pid(), Signal::CONT);
    wait_until("it has the terminal again", || terminal.is_raw());
    signal(terminal.pid(), Signal::TERM);
    terminal.exits_with(143);
    Terminal::start(gdb.first_in_path(run("-n 1 --timeout 0.2 --debug 0 true"))).exits_with(124);
    Terminal::start(run("-n 1 --wrap 0=no-such-wrapper true")).exits_with(127);
}

#[test]
fn ctrl_c_ends_a_job_whose_wrapper_is_not_interactive_or_has_ended() {
    let mut terminal = Terminal::start(shell("-n 2 --wrap all=env", "echo up; exec sleep 600"));
    let shown = terminal.expect(&["[0] up\n", "[1] up\n"]).press("\x03").exits_with(130);
    assert_mentions(&shown, &["was killed by SIGINT"]);

    let mut terminal =
        Terminal::start(shell("-n 2 --wrap 1=env", "echo up$R; [ $R = 1 ] || exec sleep 600"));
    terminal.expect(&["up0", "up1"]);
    wait_until("the terminal is the launcher's again", || !terminal.is_raw());
    assert_mentions(&terminal.press("\x03").exits_with(130), &["interrupted by SIGINT"]);
}

#[test]
fn output_beyond_a_window_reaches_the_terminal_and_redirected_output_its_file() {
    let shown = Terminal::start(run("-n 1 --wrap 0=env seq 200000")).exits_with(0);
    assert!(shown.lines().map(|line| line.parse::<u32>().unwrap()).eq(1..=200_000));

    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new("sh");
    let job = r#""$0" run -n 1 --wrap 0=env sh -c 'echo out; echo err >&2; echo tty >/dev/tty' >out 2>err"#;
    command.args(["-c", job, crate::support::RANKWIRE]).current_dir(&folder);
    assert_eq!(Terminal::start(command).exits_with(0), "tty\n");
    let written = ["out", "err"].map(|name| fs::read_to_string(folder.path().join(name)).unwrap());
    assert_eq!(written, ["out\n", "err\n"]);
}
