//! Which of the dials for a spawn or a meeting wait for an outage to end.

use std::time::Instant;

use rankwire_daemon::channel::{ConnectError, Unreachable};
use rankwire_link::SilenceLimits;

use super::Grower;
use crate::failure::Result;
use crate::run::dial::retry_through_outage;

/// The time that one of a rank's requests may spend on nodes that do not answer: `dead_after`, for all of them together.
pub(super) struct OutageAllowance<'a> {
    grower: &'a Grower,
    pub limits: SilenceLimits,
    started: Instant,
}

impl Grower {
    pub(super) fn outage_allowance(&self) -> Result<OutageAllowance<'_>> {
        let limits = self.step(|job| Ok(job.silence_limits()))?;
        Ok(OutageAllowance { grower: self, limits, started: Instant::now() })
    }
}

impl OutageAllowance<'_> {
    /// Repeats `attempt` while its node does not answer, if the job has that node and does not count it as dead.
    ///
    /// Any other node may be switched off, or run no daemon. It is waited for only if the request `is_in_need` of it,
    /// and it does not refuse.
    pub fn retry<T>(
        &self,
        is_in_need: bool,
        attempt: impl FnMut() -> Result<T, Unreachable>,
    ) -> Result<T, Unreachable> {
        retry_through_outage(self.limits, attempt, |Unreachable { node, cause, .. }| {
            let name = node.clone();
            cause.is_unanswered()
                && self.started.elapsed() < self.limits.dead_after
                && self.grower.step(move |job| Ok(job.is_node_alive(&name))).is_ok_and(|is_alive| {
                    is_alive.unwrap_or(is_in_need && *cause != ConnectError::Refused)
                })
        })
    }
}
