//! Finds the processes that a subreaper has inherited from its ranks.

use rankwire_device::join::JOB_VARIABLE;
use rankwire_sys::namespace::{NestedIds, listed_id};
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
    /// Its id in `/proc`, which may belong to a PID namespace around this process's.
    listed: u32,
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
    let Some(this) = listed_id() else { return Vec::new() };
    let depth = NestedIds::of("self").map_or(0, |own| own.depth());
    let child = |entry: std::fs::DirEntry| {
        let listed = entry.file_name().to_str()?.parse().ok()?;
        let stat = ProcessStat::read(listed).filter(|stat| stat.parent == this)?;
        let (pid, group) = match depth {
            0 => (listed, stat.group),
            _ => (
                NestedIds::of(listed)?.at_depth(depth)?,
                NestedIds::of_group_of(listed)?.at_depth(depth).unwrap_or(0),
            ),
        };
        let pid = Pid::from_raw(pid as i32)?;
        let group = Pid::from_raw(group as i32).unwrap_or(pid);
        Some(Child { pid, group, is_exiting: stat.is_exiting, listed })
    };
    std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(child).collect()
}

impl Child {
    /// The job that its environment names.
    pub fn job(&self) -> Option<Uuid> {
        let environment = std::fs::read(format!("/proc/{}/environ", self.listed)).ok()?;
        environment.split(|&byte| byte == 0).find_map(|entry| {
            Uuid::try_parse_ascii(entry.strip_prefix(JOB_VARIABLE.as_bytes())?.strip_prefix(b"=")?)
                .ok()
        })
    }
}
