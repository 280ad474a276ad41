//! Runs a command so that a hang fails the test, and a failed test leaves no process behind. Signals and inspects
//! processes.

use std::io::Read;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use rustix::process::{Pid, Signal};

/// The command under test.
pub const RANKWIRE: &str = env!("CARGO_BIN_EXE_rankwire");

/// How long any one wait may take. It is generous because it only matters to a test that fails.
pub const DEADLINE: Duration = Duration::from_secs(240);

/// The command with these arguments, to be finished with [`Run`].
pub fn rankwire(arguments: &[&str]) -> Command {
    let mut command = Command::new(RANKWIRE);
    command.args(arguments);
    command
}

/// `rankwire run WORDS`, split as a shell would.
pub fn run(words: &str) -> Command {
    let mut command = rankwire(&["run"]);
    command.args(shlex::split(words).unwrap());
    command
}

/// Starts a command with its output captured and its standard input on a pipe.
pub trait Run: Sized {
    fn start(self) -> Running;

    /// Runs it to its end, with no more input.
    #[track_caller]
    fn finish(self) -> Finished {
        self.start().finish()
    }

    /// Runs it to its end, and asserts as [`Finished::succeeds`] does.
    #[track_caller]
    fn succeeds(self) -> Finished {
        self.finish().succeeds()
    }

    #[track_caller]
    fn exits_with(self, code: i32) -> Finished {
        self.finish().exits_with(code)
    }

    #[track_caller]
    fn fails_saying(self, phrases: &[&str]) -> Finished {
        self.finish().fails_saying(phrases)
    }
}

impl Run for Running {
    fn start(self) -> Running {
        self
    }
}

impl Run for &mut Command {
    fn start(self) -> Running {
        self.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child =
            self.spawn().unwrap_or_else(|error| panic!("cannot start {self:?}: {error}"));
        let captured = Arc::new(Captured::default());
        capture(child.stdout.take().unwrap(), 0, captured.clone());
        capture(child.stderr.take().unwrap(), 1, captured.clone());
        Running { child, captured }
    }
}

#[derive(Default)]
struct Captured {
    streams: Mutex<[CapturedStream; 2]>,
    changed: Condvar,
}

#[derive(Default)]
struct CapturedStream {
    bytes: Vec<u8>,
    closed: bool,
}

impl CapturedStream {
    fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }
}

fn capture(mut pipe: impl Read + Send + 'static, index: usize, captured: Arc<Captured>) {
    std::thread::spawn(move || {
        let mut piece = vec![0; 1 << 16];
        loop {
            let count = pipe.read(&mut piece).unwrap();
            let stream = &mut captured.streams.lock()[index];
            stream.bytes.extend(&piece[..count]);
            stream.closed = count == 0;
            captured.changed.notify_all();
            if stream.closed {
                return;
            }
        }
    });
}

/// A command that runs. Dropping it kills it.
pub struct Running {
    child: Child,
    captured: Arc<Captured>,
}

impl Running {
    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    pub fn signal(&self, signal: Signal) {
        rustix::process::kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    /// The command's standard input, which closes when it is dropped.
    pub fn stdin(&mut self) -> ChildStdin {
        self.child.stdin.take().unwrap()
    }

    /// Waits until all standard output so far satisfies `enough`, and returns it.
    #[track_caller]
    pub fn stdout_until(&self, enough: impl Fn(&str) -> bool) -> String {
        self.wait_for(|streams| Some(streams[0].text()).filter(|text| enough(text)))
    }

    /// Waits until all standard error so far satisfies `enough`, and returns it.
    #[track_caller]
    pub fn stderr_until(&self, enough: impl Fn(&str) -> bool) -> String {
        self.wait_for(|streams| Some(streams[1].text()).filter(|text| enough(text)))
    }

    /// Closes standard input, and waits for the command's end.
    #[track_caller]
    pub fn finish(mut self) -> Finished {
        drop(self.child.stdin.take());
        let (stdout, stderr, stdout_bytes) = self.wait_for(|[out, err]| {
            (out.closed && err.closed).then(|| (out.text(), err.text(), out.bytes.clone()))
        });
        let status = self.child.wait().unwrap();
        let code = status.code().unwrap_or_else(|| -status.signal().unwrap());
        Finished { code, stdout, stderr, stdout_bytes }
    }

    #[track_caller]
    fn wait_for<T>(&self, found: impl Fn(&[CapturedStream; 2]) -> Option<T>) -> T {
        let deadline = Instant::now() + DEADLINE;
        let mut streams = self.captured.streams.lock();
        loop {
            if let Some(value) = found(&streams) {
                return value;
            }
            let ended = streams.iter().all(|stream| stream.closed);
            if ended || self.captured.changed.wait_until(&mut streams, deadline).timed_out() {
                let what = if ended { "ended too early" } else { "missed its deadline" };
                let transcript = transcript(&streams[0].text(), &streams[1].text());
                panic!("the command {what}\n{transcript}");
            }
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// What a command left behind.
pub struct Finished {
    /// The exit code, or minus the signal that killed the command itself.
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
    pub stdout_bytes: Vec<u8>,
}

impl Finished {
    /// Asserts that the exit code is 0.
    #[track_caller]
    pub fn succeeds(self) -> Self {
        self.exits_with(0)
    }

    /// Asserts the exit code.
    #[track_caller]
    pub fn exits_with(self, code: i32) -> Self {
        assert!(self.code == code, "expected exit code {code}, got {self:?}");
        self
    }

    /// Asserts a non-zero exit code, and that standard error holds each of `phrases`.
    #[track_caller]
    pub fn fails_saying(self, phrases: &[&str]) -> Self {
        assert!(self.code != 0, "expected a failure, got {self:?}");
        assert_mentions(&self.stderr, phrases);
        self
    }

    /// The lines of standard output in byte order, since ranks print in any order.
    pub fn sorted_lines(&self) -> Vec<&str> {
        let mut lines: Vec<&str> = self.stdout.lines().collect();
        lines.sort_unstable();
        lines
    }
}

impl std::fmt::Debug for Finished {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "exit code {}\n{}", self.code, transcript(&self.stdout, &self.stderr))
    }
}

fn transcript(stdout: &str, stderr: &str) -> String {
    format!("--- stdout\n{stdout:.8000}\n--- stderr\n{stderr:.8000}")
}

#[track_caller]
pub fn assert_mentions(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "expected {phrase:?} in:\n{text}");
    }
}

/// Holds rank 0 outside the library until the test closes the launcher's standard input.
pub fn wait_for_the_test() {
    std::io::stdin().read_to_end(&mut Vec::new()).unwrap();
}

/// Waits for a condition that no event announces.
#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + DEADLINE;
    while !holds() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub fn signal(pid: u32, signal: Signal) {
    rustix::process::kill_process(Pid::from_raw(pid as i32).unwrap(), signal).unwrap();
}

/// Ends this rank without a final report.
pub fn die() -> ! {
    signal(std::process::id(), Signal::KILL);
    unreachable!("SIGKILL cannot be caught");
}

/// A field of /proc/PID/status.
pub fn status_field(pid: u32, name: &str) -> String {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    let value = status.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'));
    value.unwrap().trim().into()
}

pub fn parent_of(pid: u32) -> u32 {
    status_field(pid, "PPid").parse().unwrap()
}

pub fn is_stopped(pid: u32) -> bool {
    status_field(pid, "State").starts_with('T')
}

/// Whether a process exists and is no zombie.
pub fn is_alive(pid: u32) -> bool {
    std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}

/// A loopback port that nobody listens on, and that the kernel hands to nobody else for a minute.
///
/// A connection is left in TIME_WAIT on it, which only a listener that sets `SO_REUSEADDR` may bind over.
pub fn free_port() -> u16 {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let _client = std::net::TcpStream::connect(address).unwrap();
    drop(listener.accept().unwrap());
    address.port()
}
