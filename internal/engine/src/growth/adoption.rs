//! How a program on its own gets a launcher: it starts `rankwire adopt`, and joins that job as rank 0.

use std::io::{self, BufRead, BufReader};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::Command;

use parking_lot::Mutex;
use rankwire_device::growth::{JobAnswer, JobRequest};
use rankwire_device::join::{COMMAND_VARIABLE, JoinRequest, join_through};
use rankwire_sys::descriptor::CheckedFd;

use crate::call::Call;
use crate::progress::Host;
use crate::{Comm, ErrorKind, Result};

impl Comm {
    /// As [`Comm::ask_launcher`], but a program on its own first starts one.
    pub(super) fn ask_for_growth(&self, request: JobRequest, call: Call) -> Result<JobAnswer> {
        static STARTING: Mutex<()> = Mutex::new(());
        if matches!(&self.engine().host, Host::Process(job) if job.is_threads()) {
            let problem = "a job whose ranks are threads cannot grow; start the program on its own, or with `rankwire run`";
            return Err(call.error(ErrorKind::Startup, problem));
        }
        self.engine().enter()?.operations.check_open()?;
        let starting = STARTING.lock();
        if self.engine().control_socket().is_none() {
            self.start_launcher(call)?;
        }
        drop(starting);
        self.ask_launcher(request, call)
    }

    fn start_launcher(&self, call: Call) -> Result<()> {
        let (engine, command) = (self.engine(), find_command());
        let failure = |cause: &dyn std::fmt::Display| {
            let problem = format!(
                "a program on its own needs the command `rankwire` to grow, and cannot use {}: {cause}\n  \
                 put it in PATH, or name it in {COMMAND_VARIABLE}, or start the program with `rankwire run -n 1`",
                command.display()
            );
            call.error(ErrorKind::Startup, problem)
        };
        let job = engine.placement().shape().id;
        let memory = engine.segment.checked_fd();
        let memory = memory.map_err(|error| call.error(ErrorKind::Startup, error.to_string()))?;
        let (ours, theirs) = UnixStream::pair().map_err(|error| failure(&error))?;
        // The daemon opens this process's memory through `/proc`.
        let pid = rankwire_sys::namespace::listed_id().unwrap_or_else(std::process::id);
        let mut launcher = Command::new(&command)
            .args(["adopt", &job.to_string(), &pid.to_string()])
            .args([&memory.as_raw_fd().to_string(), "--"])
            .arg(std::env::current_exe().unwrap_or_else(|_| "a program on its own".into()))
            .args(std::env::args_os().skip(1))
            .stdin(OwnedFd::from(theirs))
            .spawn()
            .map_err(|error| failure(&error))?;
        let (ours, mut socket_name) = (CheckedFd::high(ours), String::new());
        let joined = match BufReader::new(ours.unchecked()).read_line(&mut socket_name) {
            Ok(1..) => join_through(socket_name.trim_end(), JoinRequest { job, rank: 0 })
                .map_err(|error| failure(&error)),
            _ => Err(failure(&"it ended at once")),
        };
        let joined = joined.inspect_err(|_| _ = launcher.kill().and_then(|()| launcher.wait()))?;
        engine.be_adopted(joined, move || {
            // The program may reap any child, or ignore them all, so the end of the socket is what shows the exit.
            let _ = ours.get().and_then(|mut said| io::copy(&mut said, &mut io::sink()));
            launcher.wait().map_or(0, |status| status.code().unwrap_or(1))
        })
    }
}

/// The command that was built or installed with this library, or else the one in `PATH`.
pub(crate) fn find_command() -> PathBuf {
    let library = rankwire_sys::process::object_with(find_command as *const _);
    let files = [library.filter(|path| path.is_absolute()), std::env::current_exe().ok()];
    let near = |file: PathBuf| {
        let file = file.canonicalize().ok()?;
        let folder = file.parent()?;
        let command = match folder.file_name()?.to_str() {
            Some("lib") => Path::new("../bin/rankwire"),
            Some("deps" | "examples") => Path::new("../rankwire"),
            _ => Path::new("rankwire"),
        };
        // A program that is itself called `rankwire` is no launcher.
        Some(folder.join(command)).filter(|command| command.is_file() && *command != file)
    };
    let named = std::env::var_os(COMMAND_VARIABLE).filter(|name| !name.is_empty());
    let found = named.map(PathBuf::from).or_else(|| files.into_iter().flatten().find_map(near));
    found.unwrap_or_else(|| "rankwire".into())
}
