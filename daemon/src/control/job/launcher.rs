//! A job's connection to its launcher, and the commands that come over it.

use std::io;
use std::time::{Duration, Instant};

use mio::net::TcpStream;
use rankwire_device::{BoardField, Urgency};
use rankwire_link::{SecureError, Session};
use rustix::process::Signal;
use socket2::{SockRef, TcpKeepalive};

use super::{JobPhase, NodeJob};
use crate::control::NodeContext;
use crate::control::source::{JobSource, READ_WRITE};
use crate::protocol::{JobCommand, JobConnection, StdStream};

/// How long the launcher's machine may be silent. Keepalive counts in whole seconds.
fn silence_limit(host: &NodeContext) -> Duration {
    host.tuning.dead_after.max(Duration::from_secs(4))
}

impl NodeJob {
    /// Gives the job its launcher's connection, first or new.
    pub fn attach(
        &mut self,
        mut stream: TcpStream,
        session: Session,
        host: &NodeContext,
        now: Instant,
    ) {
        // The kernel, not a heartbeat, watches the launcher's machine: a launcher that is merely stopped is not gone.
        // TCP_USER_TIMEOUT would not do, since it also runs while a stopped launcher's window is closed.
        let period = silence_limit(host) / 4;
        let probes = TcpKeepalive::new().with_time(period).with_interval(period).with_retries(3);
        let _ = SockRef::from(&stream).set_tcp_keepalive(&probes);
        match host.registry.reregister(&mut stream, self.token(JobSource::Launcher), READ_WRITE) {
            Ok(()) => {
                self.connection.attach(stream, session);
                (self.connection_ready, self.resume_by) = (true, None);
            }
            Err(error) => self.detach(&error.into(), now),
        }
    }

    pub(super) fn detach(&mut self, cause: &SecureError, now: Instant) {
        log::debug!("job {}: lost the connection to its launcher: {cause}", self.id());
        self.connection.detach();
        self.resume_by.get_or_insert(now + JobConnection::RESUME_WITHIN);
    }

    /// Detects a dead launcher while data is unacknowledged: keepalive is off then, and TCP would retry for 15 minutes.
    pub(super) fn watch_delivery(&mut self, host: &NodeContext, now: Instant) {
        if self.check_delivery_at.take_if(|at| *at <= now).is_some()
            && self.connection.undelivered_for() >= silence_limit(host)
        {
            self.detach(&io::Error::from(io::ErrorKind::TimedOut).into(), now);
        }
        if self.connection.is_attached() && self.connection.backlog_bytes() > 0 {
            self.check_delivery_at.get_or_insert(now + silence_limit(host) / 4);
        }
    }

    pub(super) fn take_commands(&mut self, host: &NodeContext) -> Result<(), SecureError> {
        if std::mem::take(&mut self.connection_ready) {
            while let Some(command) = self.connection.receive()? {
                self.execute(command, host);
            }
        }
        Ok(())
    }

    fn execute(&mut self, command: JobCommand, host: &NodeContext) {
        match command {
            JobCommand::Stage { program, bytes } if self.phase == JobPhase::Preparing => {
                self.stage(program as usize, &bytes, host)
            }
            JobCommand::Start if self.phase == JobPhase::Preparing => {
                self.acquaintance.note_start();
                self.phase = JobPhase::Starting { next: 0 }
            }
            JobCommand::Stage { .. } | JobCommand::Start => {}
            JobCommand::Input(piece) => self.input.pieces.push_back(piece),
            JobCommand::WrapperInput { ranks, bytes } => {
                let named = self.ranks.iter_mut().filter(|rank| ranks.contains(&rank.number));
                for wrapping in named.flat_map(|rank| &mut rank.wrapping) {
                    wrapping.input.push_unpaced(&bytes);
                }
            }
            JobCommand::Resize(size) => {
                let terminals =
                    self.ranks.iter().flat_map(|rank| &rank.outputs[StdStream::Terminal as usize]);
                terminals.for_each(|terminal| terminal.resize(size));
                // For the ranks that have yet to start.
                let specs =
                    self.launch.wrappers.iter_mut().flat_map(|wrapper| &mut wrapper.terminal);
                specs.for_each(|spec| spec.size = size);
            }
            JobCommand::Credit { rank, stream, bytes } => {
                if let Some(index) = self.index_of(rank)
                    && let Some(output) = &mut self.ranks[index].outputs[stream as usize]
                {
                    output.credit += bytes as usize;
                }
            }
            JobCommand::Signal(number) => {
                Signal::from_named_raw(number).into_iter().for_each(|signal| self.signal(signal))
            }
            JobCommand::Kill => self.kill(),
            JobCommand::CutOff { node, departure } => self.cut_off(node, departure, host),
            JobCommand::Meet(others) => self.meet(others, host),
            JobCommand::Forget { node, lost } => self.forget(node, &lost, host),
            JobCommand::Tell { rank, news } => host.network.pass_news(self.id(), rank, news),
            JobCommand::Publish { service, port: Some(port) } => {
                self.acquaintance.ports.insert(service, port);
            }
            JobCommand::Publish { service, port: None } => {
                _ = self.acquaintance.ports.remove(&service)
            }
            JobCommand::Introduce { ticket, answer } => self.acquaintance.answer(ticket, answer),
            JobCommand::Release => self.release(),
            JobCommand::EndFinalizeWait => self.end_finalize_wait(),
        }
    }

    fn end_finalize_wait(&self) {
        for local in 0..self.segment.ranks().len() {
            self.segment.board(local).set(BoardField::FinalizeWaitEnded, 1);
            self.segment.bell(local).wake(Urgency::Routine);
        }
    }
}
