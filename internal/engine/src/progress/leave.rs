//! The ways in which a rank leaves its job: `finalize`, `abort`, and a plain exit.

use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use rankwire_device::join::RankMessage;
use rankwire_device::{BoardField, Departure, is_window_context};
use rankwire_report::Notice;

use super::blocked::{Awaited, Wait};
use super::engine::{Engine, EngineGuard, Host, State};
use crate::call::Call;
use crate::error::{Error, ErrorKind, Result};
use crate::protocol::{Operation, Protocol, Stage};

/// How long an exiting rank waits for room for its last answers. A live peer makes room within microseconds.
const LAST_ANSWERS_TIME: Duration = Duration::from_secs(1);

impl Engine {
    /// Waits for what others depend on, then leaves. A second call does nothing.
    pub fn finalize(&self, call: Call) -> Result<()> {
        let _slice = self.slice(call);
        let mut guard = self.enter()?;
        if guard.state.has_left {
            return Ok(());
        }
        guard.finish_outgoing(call)?;
        self.leave(guard, Some(Departure::Finished));
        Ok(())
    }

    pub fn finish_outgoing(&self, call: Call) -> Result<()> {
        let _slice = self.slice(call);
        self.enter()?.finish_outgoing(call)
    }

    /// As [`Engine::wait_for_peers_to_leave`], for a rank that is still in the job, and so must answer its peers.
    ///
    /// The ordinary wait loop does not serve, since it looks again only at what a message can change.
    pub fn wait_for_peers_to_finalize(&self, call: Call) -> Result<()> {
        if !matches!(self.host, Host::Launcher { .. }) {
            return Ok(());
        }
        let (board, mut guard) = (self.board(), self.enter()?);
        let is_over = || board.get(BoardField::FinalizeWaitEnded) != 0;
        guard.state.wakeups.begin_wait();
        let wait = Wait::new(call, &|_| Awaited::Launcher);
        let entry = guard.state.blocked.insert(wait, Instant::now());
        while !is_over() {
            guard.run_wakers();
            guard.endpoint().note_idle(Instant::now());
            let seen = guard.wake_epoch();
            let State { driver, wakeups, blocked, .. } = &mut *guard.state;
            let Some(sleep) = wakeups.begin_sleep(driver, seen) else { continue };
            // The sleep is announced, so the daemon's ring of the bell cannot be missed after this look.
            if !is_over() {
                blocked.get_mut(entry).asleep_at = Some(seen);
                driver.endpoint.note_sleep(false);
                guard.unlocked(|| sleep.wait(&self.bell, None));
                guard.state.blocked.get_mut(entry).asleep_at = None;
            }
            guard.state.wakeups.end_sleep(sleep);
        }
        guard.state.wakeups.end_wait();
        guard.state.blocked.remove_charged(entry);
        Ok(())
    }

    /// After [`Engine::finalize`], sleeps until every other rank has left too, or the job is ending.
    pub fn wait_for_peers_to_leave(&self) {
        if !matches!(self.host, Host::Launcher { .. }) || self.is_forked() {
            return;
        }
        let board = self.board();
        board.set(BoardField::AwaitsPeers, 1);
        loop {
            let ticket = self.bell.announce_sleep();
            if board.get(BoardField::FinalizeWaitEnded) != 0 {
                break;
            }
            self.bell.sleep(ticket, None);
        }
        board.set(BoardField::AwaitsPeers, 0);
    }

    /// Leaves without waiting for any peer. With no `departure`, the daemon learns how from the process's exit.
    pub fn quit(&self, departure: Option<Departure>) {
        let Ok(guard) = self.enter_from_any_thread() else { return };
        let finished =
            departure == Some(Departure::Finished) && guard.operations.failure().is_none();
        let Some(warning) = guard.describe_unfinished().filter(|_| finished) else {
            return self.leave(guard, departure);
        };
        self.tell_launcher(&RankMessage::Warning(warning.clone()));
        self.leave(guard, departure);
        log::warn!("{warning}");
    }

    fn leave(&self, mut guard: EngineGuard<'_>, departure: Option<Departure>) {
        let was_open = guard.operations.failure().is_none();
        if departure == Some(Departure::Finished) {
            guard.send_last_answers();
        }
        if was_open && self.control_socket().is_some() {
            let notice = Notice::Final(guard.final_report(departure == Some(Departure::Finished)));
            self.tell_launcher(&RankMessage::Insight(notice.encode()));
        }
        let message = format!("rank {} has already finalized", self.rank);
        guard.operations.close(Error::new(ErrorKind::Closed, message));
        guard.state.has_left = true;
        guard.endpoint().close_loans();
        guard.windows().0.forget_all();
        guard.state.wakeups.dismiss_helper();
        drop(guard);
        match (&self.host, departure) {
            (_, Some(Departure::Finished)) if was_open && self.control_socket().is_some() => {
                self.tell_launcher(&RankMessage::Finalized)
            }
            (Host::Process(job), Some(departure)) if self.control_socket().is_none() => {
                job.announce_departure(self.rank, departure);
                // The process may run many more jobs, so this one's threads and memory must not linger.
                // A waker may have called this on the helper itself.
                let is_other = |it: &mut JoinHandle<()>| it.thread().id() != thread::current().id();
                let helper = self.helper.lock().take_if(is_other);
                helper.map(JoinHandle::join);
            }
            _ => {}
        }
        self.allow_closing_descriptors();
    }

    pub fn abort(&self, code: i32, reason: Option<String>) -> ! {
        use std::io::Write;
        let _ = std::io::stdout().flush();
        match &self.host {
            Host::Process(job) if self.control_socket().is_none() => {
                job.abort(self.rank, code, reason)
            }
            _ => self.tell_launcher(&RankMessage::Abort { code, reason }),
        }
        rankwire_sys::process::exit_at_once(self.end_adoption(code))
    }
}

impl EngineGuard<'_> {
    fn finish_outgoing(&mut self, call: Call) -> Result<()> {
        let is_done = |protocol: &mut Protocol| {
            let has_sends = protocol.operations.unfinished_sends() > 0;
            (!has_sends && Awaited::Outgoing.operations(protocol).is_empty()).then_some(())
        };
        self.block(Wait::new(call, &|_| Awaited::Outgoing), is_done)?;
        self.operations.check_open()
    }

    fn describe_unfinished(&self) -> Option<String> {
        let is_send = |it: &Operation| {
            it.stage.is_sending()
                && !is_window_context(it.envelope.context)
                && !self.is_dispensable(it)
        };
        let sends = self.operations.in_flight_where(is_send);
        let file_calls = self.operations.in_flight_where(|it| it.stage == Stage::Background).len();
        let what = match sends.first().map(|&id| &self.operations[id]) {
            Some(Operation { len, peer, envelope, .. }) => format!(
                "{} unfinished send(s), such as {len} bytes to rank {peer} with tag {}",
                sends.len(),
                envelope.tag
            ),
            None if file_calls > 0 => format!("{file_calls} unfinished file call(s)"),
            None if self.state.driver.windows.has_accesses() => {
                "unfinished accesses to a window".to_owned()
            }
            None => return None,
        };
        let rank = self.engine.rank;
        Some(format!("rank {rank} exited with {what}; wait for them, or call finalize"))
    }

    /// A synchronous sender needs the answer to a message that this rank has received, even if its ring was full. And
    /// some rank that stays must know of a revocation, to pass it on.
    fn send_last_answers(&mut self) {
        let deadline = Instant::now() + LAST_ANSWERS_TIME;
        self.finish_revocations();
        while (self.has_frames() || self.is_recovering() || self.endpoint().is_backed_up())
            && self.operations.failure().is_none()
            && Instant::now() < deadline
        {
            self.catch_up();
            self.unlocked(thread::yield_now);
        }
    }
}
