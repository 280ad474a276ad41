//! A job's connection to its launcher, and the commands that come over it.

use std::collections::BTreeMap;
use std::time::Instant;

use mio::net::TcpStream;
use rankwire_device::{BoardField, Urgency};
use rankwire_link::{Session, describe};

use super::{JobPhase, NodeJob};
use crate::control::NodeContext;
use crate::control::source::{JobSource, READ_WRITE};
use crate::protocol::{JobCommand, JobEvent, StdStream};

/// By node, the latest news of its silence or its return, while the launcher is not listening.
///
/// A stopped launcher cannot dial. Its connection outlasts an outage only if nothing is sent on it meanwhile, since
/// the kernel probes an idle connection at a steady pace, but retransmits after ever longer pauses.
pub(super) type HeldReports = BTreeMap<u32, JobEvent>;

impl NodeJob {
    /// Gives the job its launcher's connection, first or new.
    pub fn attach(&mut self, mut stream: TcpStream, session: Session, host: &NodeContext) {
        if self.register_launcher(&mut stream, host) {
            self.launcher.attach(&mut self.connection, stream, session);
        }
    }

    /// Gives the job the connection that closes when its launcher ends.
    pub fn attach_idle(&mut self, mut stream: TcpStream, host: &NodeContext) {
        if self.register_launcher(&mut stream, host) {
            self.connection.attach_idle(stream);
        }
    }

    fn register_launcher(&self, stream: &mut TcpStream, host: &NodeContext) -> bool {
        let warn = |error: &std::io::Error| {
            log::warn!("job {}: cannot watch its launcher: {}", self.id(), describe(error))
        };
        let token = self.token(JobSource::Launcher);
        host.registry.reregister(stream, token, READ_WRITE).inspect_err(warn).is_ok()
    }

    /// Passes on what the data loop has found.
    pub fn report(&mut self, event: JobEvent) {
        if let JobEvent::NodeSilent { node, .. } | JobEvent::NodeBack(node) = event {
            self.held_reports.insert(node, event);
        } else {
            self.send_held_reports();
            self.connection.send(&event);
        }
    }

    fn send_held_reports(&mut self) {
        let reports = std::mem::take(&mut self.held_reports);
        reports.values().for_each(|event| self.connection.send(event));
    }

    /// Carries out the commands that have come, and ends the job if its launcher has gone.
    pub(super) fn serve_launcher(&mut self, host: &NodeContext, now: Instant) {
        while !self.released
            && let Some(command) = self.connection.receive(now)
        {
            self.execute(command, host);
        }
        if self.has_launcher() && self.launcher.has_gone(&mut self.connection, now) {
            log::warn!("job {}: its launcher has gone", self.id());
            self.lose_launcher(host, now);
        }
        if self.launcher.is_listening(now) {
            self.send_held_reports();
        }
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
            JobCommand::Signal(number) => self.signal_by_number(number),
            JobCommand::Relay(number) => self.relay(number, host),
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
            JobCommand::EndTasks(code) => self.tasks.exit_code = Some(code),
            JobCommand::Release => self.release(),
            JobCommand::EndFinalizeWait => self.end_finalize_wait(),
        }
    }

    pub(super) fn end_finalize_wait(&self) {
        for local in 0..self.segment.ranks().len() {
            self.segment.board(local).set(BoardField::FinalizeWaitEnded, 1);
            self.segment.bell(local).wake(Urgency::Routine);
        }
    }
}
