//! Finds the processes that a subreaper has inherited from its ranks.

use rankwire_device::join::JOB_VARIABLE;
use rankwire_sys::process::ProcessStat;
use rustix::process::{Pid, WaitId, WaitIdOptions, getpid, waitid};
use uuid::Uuid;

/// A child of this process.
#[derive(Clone, Copy, Debug)]
pub struct Child {
    /// Its id, which stays its own until this process reaps it.
    pub pid: Pid,
    /// Its process group.
    pub group: Pid,
    /// Whether it has begun to exit, or has exited.
    pub is_exiting: bool,
}

/// Makes this process the parent of whatever its descendants leave behind.
pub fn adopt() -> std::io::Result<()> {
    Ok(rustix::process::set_child_subreaper(Some(getpid()))?)
}

/// This process's children, zombies included.
pub fn children() -> Vec<Child> {
    // Most jobs leave nothing behind, and then /proc need not be read.
    let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    if waitid(WaitId::All, peek).is_err() {
        return Vec::new();
    }
    let this = std::process::id();
    let child = |entry: std::fs::DirEntry| {
        let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        let stat = ProcessStat::read(pid).filter(|stat| stat.parent == this)?;
        let group = Pid::from_raw(stat.group as i32).unwrap_or(pid);
        Some(Child { pid, group, is_exiting: stat.is_exiting })
    };
    std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(child).collect()
}

impl Child {
    /// The job that its environment names.
    pub fn job(&self) -> Option<Uuid> {
        let environment = std::fs::read(format!("/proc/{}/environ", self.pid)).ok()?;
        environment.split(|&byte| byte == 0).find_map(|entry| {
            Uuid::try_parse_ascii(entry.strip_prefix(JOB_VARIABLE.as_bytes())?.strip_prefix(b"=")?)
                .ok()
        })
    }
}
