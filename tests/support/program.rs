//! Turns a closure in a test into a program that `rankwire run` can start.
//!
//! Each rank is the test binary again, told to run only the calling test. There the closure runs and the process
//! exits, so a test defines its programs first, before it starts or asserts anything. The test harness in each rank
//! prints an empty line and `running 1 test` to standard output.

use std::cell::Cell;
use std::process::Command;

use super::run;

/// Marks a process as a rank, and says which of the test's programs it is. To the harness it is a filter that matches
/// no test.
const MARK: &str = "rank-program=";

thread_local! {
    static DEFINED: Cell<u32> = const { Cell::new(0) };
}

/// A command line that runs a closure of the current test.
pub struct Program {
    words: Vec<String>,
}

/// Defines a program that does everything itself, joining included. It exits with 0 if `body` returns.
pub fn raw_program(body: impl FnOnce()) -> Program {
    let mark = format!("{MARK}{}", DEFINED.replace(DEFINED.get() + 1));
    if std::env::args().any(|argument| argument == mark) {
        let panicked = std::panic::catch_unwind(std::panic::AssertUnwindSafe(body)).is_err();
        std::process::exit(if panicked { 101 } else { 0 });
    }
    let binary = std::env::current_exe().unwrap();
    let thread = std::thread::current();
    let test = thread.name().expect("programs are defined on the test's own thread");
    let options = ["--exact", "--nocapture", "--include-ignored", "--quiet"];
    let words = [binary.to_str().unwrap(), test, &mark].into_iter().chain(options);
    Program { words: words.map(String::from).collect() }
}

impl Program {
    /// The program and its arguments.
    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// `rankwire run FLAGS PROGRAM`.
    pub fn run(&self, flags: &str) -> Command {
        let mut command = run(flags);
        command.args(&self.words);
        command
    }

    /// The program with no launcher.
    pub fn alone(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]);
        command
    }
}
