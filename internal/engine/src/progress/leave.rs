//! The ways in which a rank leaves its job: `finalize`, `abort`, and a plain exit.

use std::time::{Duration, Instant};

use rankwire_device::join::RankMessage;
use rankwire_device::{Departure, Gauge};

use super::operation::{Operation, Stage};
use super::wait::{Awaited, Wait};
use super::{Engine, EngineGuard, Host, State};
use crate::raw::Call;
use crate::{Error, ErrorKind, Result};

/// How long an exiting rank waits for room for its last answers. A live peer makes room within microseconds.
const LAST_ANSWERS_TIME: Duration = Duration::from_secs(1);

impl Engine {
    /// Waits for what others depend on, then leaves. A second call does nothing.
    pub fn finalize(&self, call: Call) -> Result<()> {
        let _slice = self.slice(call);
        let mut state = self.enter()?;
        if state.failure.as_ref().is_some_and(|error| error.kind() == ErrorKind::Closed) {
            return Ok(());
        }
        let is_done = |state: &mut State| {
            let mut operations = state.operations.iter();
            (state.unfinished_sends == 0
                && !operations.any(|(_, operation)| state.holds_up_finalize(operation)))
            .then_some(())
        };
        state.block(Wait::new(call, &|_| Awaited::Outgoing), is_done)?;
        state.check_open()?;
        self.leave(state, Some(Departure::Finished));
        Ok(())
    }

    /// After [`Engine::finalize`], sleeps until every other rank has left too, or the job is ending.
    pub fn wait_for_peers_to_leave(&self) {
        if !matches!(self.host, Host::Launcher { .. }) || self.is_forked() {
            return;
        }
        let board = self.segment.board(self.placement().local_index(self.rank));
        board.set(Gauge::AwaitsPeers, 1);
        loop {
            let nap = self.bell.announce_sleep();
            if board.get(Gauge::FinalizeWaitEnded) != 0 {
                break;
            }
            self.bell.sleep(nap, None);
        }
        board.set(Gauge::AwaitsPeers, 0);
    }

    /// Leaves without waiting for any peer. With no `departure`, the daemon learns how from the process's exit.
    pub fn quit(&self, departure: Option<Departure>) {
        let Ok(state) = self.enter() else { return };
        let finished = departure == Some(Departure::Finished) && state.failure.is_none();
        let Some(warning) = state.describe_unfinished().filter(|_| finished) else {
            return self.leave(state, departure);
        };
        self.tell_launcher(&RankMessage::Warning(warning.clone()));
        self.leave(state, departure);
        log::warn!("{warning}");
    }

    fn leave(&self, mut state: EngineGuard<'_>, departure: Option<Departure>) {
        let was_open = state.failure.is_none();
        if departure == Some(Departure::Finished) {
            state.send_last_answers();
        }
        if was_open && matches!(self.host, Host::Launcher { .. }) {
            state.send_final_report(departure == Some(Departure::Finished));
        }
        state.close(Error::new(
            ErrorKind::Closed,
            format!("rank {} has already finalized", self.rank),
        ));
        drop(state);
        self.bell.wake_helper();
        match (&self.host, departure) {
            (Host::Launcher { .. }, Some(Departure::Finished)) if was_open => {
                self.tell_launcher(&RankMessage::Finalized)
            }
            (Host::Process(job), Some(departure)) => {
                job.announce_departure(self.rank, departure);
                // The process may run many more jobs, so this one's threads and memory must not linger.
                let helper = self.helper.lock().take();
                helper.map(std::thread::JoinHandle::join);
            }
            _ => {}
        }
    }

    pub fn abort(&self, code: i32, reason: Option<String>) -> ! {
        use std::io::Write;
        let _ = std::io::stdout().flush();
        match (&self.host, reason) {
            (Host::Launcher { .. }, reason) => {
                self.tell_launcher(&RankMessage::Abort { code, reason })
            }
            (Host::Process(job), reason) => job.abort(self.rank, code, reason),
        }
        rankwire_sys::process::exit_at_once(code)
    }
}

impl State {
    /// Whether leaving now would lose data, or strand a peer that has done nothing wrong.
    pub(super) fn holds_up_finalize(&self, operation: &Operation) -> bool {
        match operation.stage {
            Stage::Task | Stage::Background => true,
            Stage::Receiving => self.departure_of(operation.peer).is_none(),
            stage => stage.is_sending(),
        }
    }

    fn describe_unfinished(&self) -> Option<String> {
        let sends = self.unfinished_where(|operation| operation.stage.is_sending());
        let file_calls =
            self.unfinished_where(|operation| operation.stage == Stage::Background).len();
        let what = match sends.first().map(|&id| self.operation(id)) {
            Some(Operation { len, peer, envelope, .. }) => format!(
                "{} unfinished send(s), such as {len} bytes to rank {peer} with tag {}",
                sends.len(),
                envelope.tag
            ),
            None if file_calls > 0 => format!("{file_calls} unfinished file call(s)"),
            None => return None,
        };
        Some(format!("rank {} exited with {what}; wait for them, or call finalize", self.rank))
    }
}

impl EngineGuard<'_> {
    /// A synchronous sender needs the answer to a message that this rank has received, even if its ring was full.
    fn send_last_answers(&mut self) {
        let deadline = Instant::now() + LAST_ANSWERS_TIME;
        let has_control = |state: &State| {
            let routes = state.backlog.iter().filter_map(|&peer| state.routes.get(peer));
            state.uplink.has_control() || routes.into_iter().any(|route| route.has_control())
        };
        while self.failure.is_none() && has_control(self) && Instant::now() < deadline {
            self.progress();
            self.unlocked(std::thread::yield_now);
        }
    }
}
