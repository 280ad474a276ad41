//! The words in which a rank's end is told.

use std::collections::BTreeMap;

use rankwire_daemon::protocol::RankExit;
use rankwire_report::text::{printable, ranks as rank_list};

use super::{ExitTracker, Standing};

impl ExitTracker {
    pub(super) fn describe_failure(&self, failed: u32) -> String {
        let mut waiting: BTreeMap<&str, Vec<u32>> = BTreeMap::new();
        for (rank, record) in (0..).zip(&self.ranks) {
            if let Some((_, call)) = record.stranded.as_ref().filter(|(peer, _)| *peer == failed) {
                waiting.entry(call).or_default().push(rank);
            }
        }
        let mut text = self.describe_exit(failed);
        let record = &self.ranks[failed as usize];
        if record.ending.is_none_or(|ending| ending == RankExit::Code(0))
            && !record.was_abandoned_in_debugger()
        {
            text += " while others still needed it";
        }
        for (call, ranks) in waiting {
            let verb = if ranks.len() == 1 { "was" } else { "were" };
            text += &format!("\n  {} {verb} waiting for it in {call}", rank_list(&ranks));
        }
        text + self.hint(failed)
    }

    /// The launcher and the daemons kill only a job that already has a cause, so this SIGKILL is not theirs.
    pub(super) fn hint(&self, rank: u32) -> &'static str {
        match self.ranks[rank as usize].ending {
            Some(RankExit::Signal(libc::SIGKILL)) => {
                "\n  the usual cause is the kernel's out-of-memory killer; see `dmesg` on that node"
            }
            Some(RankExit::Signal(libc::SIGXFSZ)) => {
                "\n  the program wrote past the limit on a file's size (`ulimit -f`), which ranks have from their daemon"
            }
            _ if self.has_scheduler_sigterm => {
                "\n  the scheduler had sent SIGTERM, as it does to a job that is cancelled or out of time"
            }
            Some(RankExit::Unseen) if self.watches_tasks => {
                "\n  srun's own message names the signal"
            }
            _ => "",
        }
    }

    pub(super) fn describe_exit(&self, rank: u32) -> String {
        let record = &self.ranks[rank as usize];
        let how = match (record.panic_that_ended_it(), record.ending) {
            _ if record.standing != Standing::Member => "left".into(),
            (_, Some(RankExit::Unseen)) => "ended abruptly, as a signal would end it".into(),
            (Some(panic), _) => format!("panicked: {panic}"),
            _ if record.was_abandoned_in_debugger() => {
                "had not finalized when its debugger ended".into()
            }
            (_, Some(RankExit::Signal(signal))) => format!("was killed by {}", signal_name(signal)),
            (_, Some(RankExit::Code(code))) if code != 0 || !record.vanished => {
                format!("exited with code {code}")
            }
            (_, None) if record.finalized => "finalized".into(),
            _ => "lost its program, which had not finalized,".into(),
        };
        format!("{} {how}", self.name(rank))
    }

    pub(super) fn name(&self, rank: u32) -> String {
        let node = self.shape.node_name_of(rank);
        if let Standing::OfAnotherJob(home) = self.ranks[rank as usize].standing {
            return format!(
                "rank {rank} (rank {} of job {:.8}, node {node})",
                home.rank,
                home.job.to_string()
            );
        }
        let pid =
            self.ranks[rank as usize].pid.map(|pid| format!(", pid {pid}")).unwrap_or_default();
        format!("rank {rank} (node {node}{pid})")
    }
}

pub(super) fn signal_name(signal: i32) -> String {
    signal_hook::low_level::signal_name(signal)
        .map_or_else(|| format!("signal {signal}"), String::from)
}

/// A rank's text, with its later lines indented and its control characters escaped.
pub(super) fn plain(text: &str) -> String {
    text.trim_end().lines().map(printable).collect::<Vec<_>>().join("\n  ")
}
