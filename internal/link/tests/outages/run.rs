//! Two real ends of a link, stepped on a virtual clock from one event to the next.

use std::collections::BTreeMap;
use std::time::Duration;

use rankwire_link::{LinkSupervisor, LivenessEvent, MessageLink, SilenceLimits, Time};

use crate::network::Path;

#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub limits: SilenceLimits,
    pub path: Path,
    /// Only end 0 dials, as a launcher does, and its dial takes one more round trip to name the job.
    pub is_launcher: bool,
    /// How often each end sends a message, if it does.
    pub periods: [Option<Duration>; 2],
    /// When end 1 starts to watch end 0, so that their heartbeats are out of step.
    pub stagger: Duration,
}

/// What one end has seen.
#[derive(Debug, Default)]
pub struct Findings {
    pub warned_at: Option<Time>,
    pub dead_at: Option<Time>,
    /// When it first heard its peer after the outage.
    pub heard_again_at: Option<Time>,
    pub sent: usize,
    pub received: usize,
    pub dials: u32,
}

/// Connections and dials share their numbers.
enum Event {
    Watch,
    Send,
    Dialled(u32),
    DialFailed(u32),
    Accepted(u32),
    Bytes(u32, Vec<u8>),
    Broken(u32),
}

struct Connection {
    number: u32,
    input: Vec<u8>,
    /// TCP sends nothing new before this, since it is still sending earlier bytes again. `None` after a reset.
    free_at: Option<Time>,
}

struct End {
    messages: MessageLink,
    supervisor: LinkSupervisor,
    connection: Option<Connection>,
    dial: Option<u32>,
    findings: Findings,
}

struct Run {
    plan: Plan,
    ends: [End; 2],
    now: Time,
    /// By time and then by age, each with the end that it is for.
    events: BTreeMap<(Time, u32), (usize, Event)>,
    last_number: u32,
}

fn message(number: usize) -> Vec<u8> {
    vec![number as u8; [0, 9, 100, 4096, 5000][number % 5]]
}

/// Goes on until both ends are dead, or well past the outage and `dead_after`.
pub fn run(plan: Plan) -> [Findings; 2] {
    let ends = [true, false].map(|leads| End {
        messages: MessageLink::default(),
        supervisor: LinkSupervisor::new(leads, plan.limits),
        connection: None,
        dial: None,
        findings: Findings::default(),
    });
    let mut run = Run { plan, ends, now: Time::ZERO, events: BTreeMap::new(), last_number: 0 };
    for side in 0..2 {
        run.install(side, 0);
        run.schedule(plan.stagger * side as u32, side, Event::Watch);
        run.schedule(Time::ZERO, side, Event::Send);
    }
    while run.now < run.last_send() + SilenceLimits::MARGIN && run.step() {}
    run.ends.map(|end| end.findings)
}

impl Run {
    fn last_send(&self) -> Time {
        let Plan { path, limits, .. } = self.plan;
        path.end().max(path.start + limits.dead_after) + SilenceLimits::MARGIN
    }

    fn schedule(&mut self, at: Time, side: usize, event: Event) {
        self.last_number += 1;
        self.events.insert((at, self.last_number), (side, event));
    }

    fn step(&mut self) -> bool {
        while let Some(entry) = self.events.first_entry().filter(|it| it.key().0 <= self.now) {
            let (side, event) = entry.remove();
            if self.ends[side].findings.dead_at.is_none() {
                self.handle(side, event);
            }
        }
        let mut next = None;
        for side in 0..2 {
            if self.ends[side].findings.dead_at.is_none() {
                self.run_timers(side);
                self.write(side);
                let End { supervisor, messages, .. } = &self.ends[side];
                next = [next, supervisor.deadline(), messages.link.deadline()]
                    .into_iter()
                    .flatten()
                    .min();
            }
        }
        let event = self.events.first_key_value().map(|((at, _), _)| *at);
        next.into_iter().chain(event).min().map(|next| self.now = next.max(self.now)).is_some()
    }

    fn handle(&mut self, side: usize, event: Event) {
        let (now, last_send, end) = (self.now, self.last_send(), &mut self.ends[side]);
        let current = end.connection.as_ref().map(|connection| connection.number);
        match event {
            Event::Watch => end.supervisor.watch(now),
            Event::Send => {
                if let Some(period) = self.plan.periods[side].filter(|_| now < last_send) {
                    end.messages.send(&message(end.findings.sent));
                    end.findings.sent += 1;
                    self.schedule(now + period, side, Event::Send);
                }
            }
            Event::Dialled(number) if end.dial == Some(number) => {
                end.dial = None;
                end.supervisor.dialler.dial_succeeded(now);
                self.install(side, number);
                self.transmit(side, Event::Accepted(number));
            }
            Event::DialFailed(number) if end.dial == Some(number) => self.fail_dial(side),
            Event::Accepted(number) if end.supervisor.dialler.accepts(now) => {
                end.dial = end.dial.filter(|_| end.supervisor.dialler.is_dialling());
                self.install(side, number);
            }
            Event::Accepted(number) => self.close(side, number, now),
            Event::Bytes(number, bytes) if current == Some(number) => self.read(side, &bytes),
            Event::Broken(number) if current == Some(number) => {
                end.connection = None;
                end.supervisor.connection_lost(&mut end.messages.link, "reset".into(), now);
            }
            _ => {}
        }
    }

    fn install(&mut self, side: usize, number: u32) {
        let end = &mut self.ends[side];
        end.supervisor.connected(&mut end.messages.link, self.now);
        let new = Connection { number, input: Vec::new(), free_at: Some(self.now) };
        if let Some(old) = end.connection.replace(new) {
            self.close(side, old.number, old.free_at.unwrap_or_default());
        }
    }

    fn close(&mut self, side: usize, number: u32, free_at: Time) {
        if let Ok(arrival) = self.plan.path.send(side, self.now.max(free_at)) {
            self.schedule(arrival, 1 - side, Event::Broken(number));
        }
    }

    fn fail_dial(&mut self, side: usize) {
        self.ends[side].dial = None;
        self.ends[side].supervisor.dial_failed("no answer".into(), self.now);
    }

    fn run_timers(&mut self, side: usize) {
        let now = self.now;
        if self.ends[side].supervisor.dialler.has_timed_out(now) {
            self.fail_dial(side);
        }
        let end = &mut self.ends[side];
        match end.supervisor.check(&mut end.messages.link, now) {
            Some(LivenessEvent::Silent(_)) => end.findings.warned_at = Some(now),
            Some(LivenessEvent::Dead(_)) => return end.findings.dead_at = Some(now),
            Some(LivenessEvent::Quiet) | None => {}
        }
        if self.plan.is_launcher && side == 1 {
            end.supervisor.dialler.cancel();
        }
        if end.supervisor.dialler.starts(now) {
            self.last_number += 1;
            let number = self.last_number;
            end.dial = Some(number);
            end.findings.dials += 1;
            match self.plan.path.dial(side, now, 1 + u32::from(self.plan.is_launcher)) {
                Ok(at) => self.schedule(at, side, Event::Dialled(number)),
                Err(at) => self.schedule(at, side, Event::DialFailed(number)),
            }
        }
    }

    fn write(&mut self, side: usize) {
        while let Some(number) = self.ends[side].connection.as_ref().map(|it| it.number)
            && let Some(bytes) = self.ends[side].messages.poll_output(30_000, self.now)
        {
            self.transmit(side, Event::Bytes(number, bytes));
        }
    }

    fn transmit(&mut self, side: usize, event: Event) {
        let (path, connection) = (self.plan.path, self.ends[side].connection.as_mut().unwrap());
        let Some(at) = connection.free_at.map(|at| at.max(self.now)) else { return };
        connection.free_at = path.cleared_at(side, at).ok();
        let number = connection.number;
        match path.send(side, at) {
            Ok(arrival) => self.schedule(arrival, 1 - side, event),
            Err(at) => self.schedule(at, side, Event::Broken(number)),
        }
    }

    fn read(&mut self, side: usize, bytes: &[u8]) {
        let End { messages, supervisor, connection, findings, .. } = &mut self.ends[side];
        let input = &mut connection.as_mut().unwrap().input;
        input.extend_from_slice(bytes);
        if messages.take_input(input, self.now).unwrap() {
            supervisor.heard(self.now);
            if self.now >= self.plan.path.end() {
                findings.heard_again_at.get_or_insert(self.now);
            }
        }
        if messages.link.is_up() {
            supervisor.dialler.answered();
        }
        while let Some(arrived) = messages.poll_message() {
            assert!(arrived == message(findings.received), "{:?}", self.plan);
            findings.received += 1;
        }
    }
}
