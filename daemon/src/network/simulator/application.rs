//! A program that follows its script through a rank's real protocol code, and records each result in the script.

use std::collections::VecDeque;
use std::time::Duration;

use fastrand::Rng;
use rankwire_device::{Departure, Header, Segment};
use rankwire_engine::{ErrorKind, Outcome, Started, SteppedRank};
use rankwire_link::Time;

use super::script::{MessageKey, Receive, Script};

#[derive(Clone, Copy, Debug)]
enum ScriptedCall {
    Send(usize),
    /// A receive drawn for this message. With a wildcard, the receive may match a different message.
    Receive(MessageKey, Receive),
    Addition,
}

struct StartedCall {
    call: ScriptedCall,
    started: Started,
    /// How many more steps pass before the call is cancelled. `None` if the call is left to finish.
    cancel_in: Option<u8>,
}

pub struct Application {
    pub number: u32,
    pub node: usize,
    pub engine: SteppedRank,
    pub paused_until: Time,
    /// Until this time the rank makes progress, but posts no receive.
    pub receives_from: Time,
    /// Until this time it starts no send. A rank that `pauses_sends` moves that time on now and then.
    pub sends_from: Time,
    pub pauses_sends: bool,
    pub left: Option<Departure>,
    /// The rank does not leave when it is done, but stays to hear of the departure of every rank that does leave.
    pub lingers: bool,
    next_send: usize,
    additions_left: u64,
    /// The messages that may still come, and for which no receive has been started.
    wanted: VecDeque<MessageKey>,
    /// What matched probes have found.
    claimed: Vec<(u32, MessageKey, Receive)>,
    pending: Vec<StartedCall>,
    open_receives: usize,
    max_open_receives: usize,
}

impl Application {
    pub fn new(segment: &Segment, rank: u32, script: &mut Script, rng: &mut Rng) -> Self {
        let additions = rng.u64(..3);
        script.counter_calls += additions;
        let mut wanted = script.expected[rank as usize].clone();
        if rng.bool() {
            rng.shuffle(&mut wanted);
        }
        Self {
            number: rank,
            node: segment.node() as usize,
            engine: SteppedRank::new(segment, rank, rng.u8(..3) > 0),
            paused_until: Time::ZERO,
            receives_from: Duration::from_millis(rng.u64(..30).saturating_sub(20)),
            sends_from: Time::ZERO,
            pauses_sends: false,
            left: None,
            lingers: rng.u8(..4) == 0,
            next_send: 0,
            additions_left: additions,
            wanted: wanted.into(),
            claimed: Vec::new(),
            pending: Vec::new(),
            open_receives: 0,
            max_open_receives: [1, 4, 64][rng.usize(..3)],
        }
    }

    pub fn describe(&self) -> String {
        let Self { number, next_send, wanted, .. } = self;
        let pending: Vec<_> = self.pending.iter().map(|pending| pending.call).collect();
        format!("rank {number} sends {next_send} next, waits for {pending:?}, and wants {wanted:?}")
    }

    pub fn is_done(&self, script: &Script) -> bool {
        // If the counter's owner finishes and then its node crashes, no rank hears of the crash.
        let never_ends = |pending: &StartedCall| {
            matches!(pending.call, ScriptedCall::Addition) && script.has_crashed(0)
        };
        self.next_send == script.messages[self.number as usize].len()
            && self.additions_left == 0
            && self.wanted.is_empty()
            && self.claimed.is_empty()
            && self.pending.iter().all(never_ends)
            && self.engine.may_leave()
    }

    /// Writes random bytes to the rank's ring in place of its next command.
    pub fn scribble(&mut self, rng: &mut Rng) {
        let mut noise = Header::default();
        rng.fill(bytemuck::bytes_of_mut(&mut noise));
        let header = if noise.inline_len() == 0 { noise } else { Header::default() };
        self.engine.write_unchecked(header);
    }

    /// Starts a few calls and runs a few rounds of the engine. Says whether the rank had anything to do.
    pub fn step(&mut self, script: &mut Script, now: Time, rng: &mut Rng) -> bool {
        let mut busy = self.take_outcomes(script);
        for _ in 0..rng.u8(1..8) {
            let mut moved = false;
            for _ in 0..rng.u8(1..12) {
                moved |= self.start_something(script, now, rng);
            }
            moved |= (0..rng.u8(1..8)).take_while(|_| self.engine.round()).count() > 0;
            if !moved {
                break;
            }
            busy = true;
            let (unmatched, accepted) =
                (self.engine.unmatched_cost(), self.engine.accepted_bytes());
            script.note_memory(self.number, unmatched, accepted);
            self.take_outcomes(script);
        }
        busy
    }

    /// Starts a random call. Says whether any call was ready to start, even if none was drawn this time.
    fn start_something(&mut self, script: &mut Script, now: Time, rng: &mut Rng) -> bool {
        let unsent = script.messages[self.number as usize]
            .get(self.next_send)
            .filter(|_| now >= self.sends_from);
        let may_receive = now >= self.receives_from && self.open_receives < self.max_open_receives;
        let (call, started) = match (rng.u8(..8), unsent) {
            (0..3, Some(message)) => {
                let (to, index) = (message.destination, self.next_send);
                self.next_send += 1;
                if self.pauses_sends && rng.u8(..3) == 0 {
                    self.sends_from = now + Duration::from_micros(rng.u64(..3_000));
                }
                let started = self.engine.send(to, index as i32, message.bytes(), message.mode);
                (ScriptedCall::Send(index), started)
            }
            (3, _) if self.additions_left > 0 => {
                self.additions_left -= 1;
                (ScriptedCall::Addition, self.engine.add_to_counter(0))
            }
            (4, _) if !self.claimed.is_empty() => {
                let (message, key, receive) =
                    self.claimed.swap_remove(rng.usize(..self.claimed.len()));
                let started = self.engine.receive_claimed(message, receive.room);
                (ScriptedCall::Receive(key, receive), started)
            }
            (5.., _) if may_receive && !self.wanted.is_empty() => {
                let key = self.wanted.pop_front().unwrap();
                let Some(begun) = self.start_receive(key, script, rng) else { return true };
                begun
            }
            _ => {
                let has_receives =
                    !self.claimed.is_empty() || (may_receive && !self.wanted.is_empty());
                return unsent.is_some() || self.additions_left > 0 || has_receives;
            }
        };
        let cancel_in = (rng.u8(..8) == 0).then(|| [0, rng.u8(..40)][rng.usize(..2)]);
        self.pending.push(StartedCall { call, started, cancel_in });
        true
    }

    fn start_receive(
        &mut self,
        key: MessageKey,
        script: &mut Script,
        rng: &mut Rng,
    ) -> Option<(ScriptedCall, Started)> {
        let receive = script.is_awaited(key).then(|| script.draw_receive(key, rng))?;
        self.open_receives += 1;
        if rng.u8(..4) == 0
            && let Some((message, found)) = self.engine.claim(receive.source, receive.tag)
        {
            assert!(receive.fits(found.source as u32, found.tag), "{receive:?} found {found:?}");
            self.claimed.push((message, key, receive));
            return None;
        }
        let started = self.engine.receive(receive.source, receive.tag, receive.room);
        Some((ScriptedCall::Receive(key, receive), started))
    }

    /// Cancels the calls that are due, and records those that have ended. Says whether any ended or awaits cancelling.
    fn take_outcomes(&mut self, script: &mut Script) -> bool {
        let (mut busy, mut all) = (false, std::mem::take(&mut self.pending));
        all.retain_mut(|StartedCall { call, started, cancel_in }| {
            // A receive from any source would wait for ever for a message that has died with its sender.
            let is_needless = matches!(*call, ScriptedCall::Receive(key, receive)
                if !script.is_awaited(key) || (receive.source.is_none() && self.engine.departure(key.0).is_some()));
            if is_needless || *cancel_in == Some(0) {
                self.engine.cancel(started);
            }
            busy |= cancel_in.is_some();
            *cancel_in = cancel_in.and_then(|steps| steps.checked_sub(1));
            self.engine.test(started);
            let Started::Done(outcome, bytes) = started else { return true };
            self.record(*call, outcome, bytes, script);
            busy = true;
            false
        });
        self.pending = all;
        busy
    }

    fn record(&mut self, call: ScriptedCall, outcome: &Outcome, bytes: &[u8], script: &mut Script) {
        let (status, error) = (outcome.status, outcome.error.as_ref().map(|error| error.kind()));
        let departure = (error == Some(ErrorKind::RankLost)).then(|| {
            self.engine.departure(status.source as u32).expect("a live rank is called lost")
        });
        match (call, error) {
            (ScriptedCall::Send(index), None) => script.note_sent((self.number, index)),
            (ScriptedCall::Send(index), Some(ErrorKind::Cancelled)) => {
                script.note_cancelled((self.number, index))
            }
            (ScriptedCall::Addition, None) => script.note_counter_value(status.bytes as u64),
            (ScriptedCall::Send(_) | ScriptedCall::Addition, _)
                if departure == Some(Departure::Lost) => {}
            (ScriptedCall::Receive(_, receive), None | Some(ErrorKind::Truncated)) => {
                script.note_received(self.number, receive, status, error.is_some(), bytes);
            }
            (ScriptedCall::Receive(..), Some(ErrorKind::Cancelled | ErrorKind::RankLost)) => {}
            _ => panic!("{call:?} of rank {} ended in {outcome:?}", self.number),
        }
        if let ScriptedCall::Receive(key, receive) = call {
            self.open_receives -= 1;
            // Only a receive with no wildcard shows that this very message will never come.
            let is_lost = departure.is_some() && receive.source.is_some() && receive.tag.is_some();
            if !is_lost && script.is_awaited(key) {
                self.wanted.push_front(key);
            }
        }
    }
}
