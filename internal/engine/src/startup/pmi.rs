//! A client of PMI-2, through which the tasks of a Slurm step share a few values before they have any other connection.
//!
//! ```text
//! task -> Slurm   cmd=init pmi_version=2 pmi_subversion=0\n      answered by one line
//! both ways       a length in six characters, then cmd=NAME;KEY=VALUE;...
//! ```

use std::io::{self, ErrorKind, Read};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rankwire_device::join::send_all;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;

/// Slurm answers anything but a fence from the task's own node, without waiting for other tasks.
const ANSWER_TIME: Duration = Duration::from_secs(120);
const MAX_GREETING_BYTES: usize = 256;

/// Where a value is kept.
#[derive(Clone, Copy)]
pub(super) enum Store {
    /// Every task sees it after the next fence.
    Job,
    /// This node's tasks see it at once.
    Node,
}

pub(super) struct Pmi(UnixStream);

impl Pmi {
    pub fn open(socket: UnixStream, job: &str, rank: u32) -> io::Result<Self> {
        let pmi = Self(socket);
        pmi.0.set_read_timeout(Some(ANSWER_TIME))?;
        send_all(&pmi.0, b"cmd=init pmi_version=2 pmi_subversion=0\n")?;
        let (mut greeting, mut byte) = (String::new(), [0]);
        while !greeting.ends_with('\n') && greeting.len() < MAX_GREETING_BYTES {
            (&pmi.0).read_exact(&mut byte)?;
            greeting.push(byte[0].into());
        }
        if !greeting.starts_with("cmd=response_to_init rc=0 pmi_version=2 ") {
            return Err(io::Error::other(format!("it was greeted with {greeting:?}")));
        }
        pmi.ask(&format!("fullinit;pmijobid={job};pmirank={rank};threaded=FALSE"))?;
        Ok(pmi)
    }

    /// Neither `key` nor `value` may hold a `;`.
    pub fn put(&self, store: Store, key: &str, value: &str) -> io::Result<()> {
        let command = match store {
            Store::Job => "kvs-put",
            Store::Node => "info-putnodeattr",
        };
        self.ask(&format!("{command};key={key};value={value}")).map(drop)
    }

    pub fn get(&self, store: Store, key: &str) -> io::Result<String> {
        let answer = self.ask(&match store {
            Store::Job => format!("kvs-get;jobid=;srcid=-1;key={key}"),
            Store::Node => format!("info-getnodeattr;key={key};wait=FALSE"),
        })?;
        let value = field(&answer, "value").map(String::from);
        value.ok_or_else(|| io::Error::other(format!("no task has published {key}")))
    }

    /// Tells the other tasks that this one has put its values. [`Pmi::end_fence`] must follow.
    pub fn begin_fence(&self) -> io::Result<()> {
        self.send("kvs-fence")
    }

    /// Waits until every task has begun the fence. Gives false if that has not happened in `time`.
    pub fn end_fence(&self, time: Duration) -> io::Result<bool> {
        let time = time.try_into().map_err(io::Error::other)?;
        match retry_on_intr(|| poll(&mut [PollFd::new(&self.0, PollFlags::IN)], Some(&time)))? {
            0 => Ok(false),
            _ => self.receive().map(|_| true),
        }
    }

    /// Slurm then closes its end, so a later program of the same task fails at once instead of waiting for the others.
    pub fn close(self) -> io::Result<()> {
        self.ask("finalize").map(drop)
    }

    fn ask(&self, command: &str) -> io::Result<String> {
        self.send(command)?;
        self.receive()
    }

    fn send(&self, command: &str) -> io::Result<()> {
        let body = format!("cmd={command};");
        send_all(&self.0, format!("{:<6}{body}", body.len()).as_bytes())
    }

    fn receive(&self) -> io::Result<String> {
        let mut prefix = [0; 6];
        (&self.0).read_exact(&mut prefix)?;
        let length = str::from_utf8(&prefix).ok().and_then(|text| text.trim().parse().ok());
        let mut body = vec![0; length.ok_or(ErrorKind::InvalidData)?];
        (&self.0).read_exact(&mut body)?;
        let answer = String::from_utf8_lossy(&body).into_owned();
        match field(&answer, "rc") {
            Some("0") => Ok(answer),
            _ => Err(io::Error::other(format!("it was answered with {answer:?}"))),
        }
    }
}

fn field<'a>(answer: &'a str, name: &str) -> Option<&'a str> {
    answer.split(';').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
}
