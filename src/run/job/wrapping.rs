//! What the launcher does for wrapped ranks: it passes them its input or its terminal, and keeps a job that has failed
//! for as long as somebody may be looking at it in a debugger.

use std::collections::BTreeMap;
use std::io;
use std::time::Instant;

use rankwire_daemon::protocol::{JobCommand, MAX_WRAPPER_INPUT_BYTES};
use rankwire_report::text::ranks as rank_list;

use super::Launcher;
use crate::run::input::FOR_WRAPPERS;
use crate::run::terminal::{self, KeyParser, RawMode, Typed};
use crate::run::wrappers::WrappedRanks;

const KEYS_HELP: &str = "after Ctrl-], a rank and Enter picks that rank, `n` the next one and `a` all; `q` ends the job";

pub struct Wrapping {
    pub ranks: WrappedRanks,
    /// Present from the ranks' start until the last one with a terminal has ended.
    terminal: Option<SharedTerminal>,
    /// How much of an input that is no terminal has been copied.
    copied_bytes: usize,
    /// False once the job must end whether or not it is being debugged.
    pub spares_debuggers: bool,
    has_announced_failure: bool,
    latest_deadlock: String,
}

struct SharedTerminal {
    /// `None` while the launcher is stopped or in the background.
    raw_mode: Option<RawMode>,
    keys: KeyParser,
    /// The ranks that get the keys.
    selected: Vec<u32>,
}

impl Wrapping {
    pub fn new(ranks: WrappedRanks) -> Wrapping {
        Wrapping {
            ranks,
            terminal: None,
            copied_bytes: 0,
            spares_debuggers: true,
            has_announced_failure: false,
            latest_deadlock: String::new(),
        }
    }

    pub fn takes_input(&self) -> bool {
        self.ranks.with_own_input().next().is_some()
    }

    /// Gives the terminal its own modes, until [`Launcher::refresh_terminal`].
    pub fn restore_terminal(&mut self) {
        self.terminal.iter_mut().for_each(|terminal| terminal.raw_mode = None);
    }

    /// Gives the terminal its own modes for good.
    pub fn close_terminal(&mut self) {
        self.terminal = None;
    }
}

impl Launcher {
    /// Comes once, as the ranks start.
    pub(super) fn hand_over_terminal(&mut self) -> io::Result<()> {
        if !self.wrapping.ranks.have_terminal {
            return Ok(());
        }
        let selected = self.running_wrappers();
        if selected.len() > 1 && self.wrapping.ranks.debugged().next().is_some() {
            self.output.say(&format!("note: keys go to {}\n  {KEYS_HELP}", rank_list(&selected)));
        }
        self.output.select(&selected)?;
        self.wrapping.terminal =
            Some(SharedTerminal { raw_mode: None, keys: KeyParser::default(), selected });
        self.refresh_terminal();
        Ok(())
    }

    /// Catches up with a new size of the window, and with whatever a shell did while the launcher was stopped.
    pub(super) fn refresh_terminal(&mut self) {
        let Some(terminal) = &mut self.wrapping.terminal else { return };
        terminal.raw_mode = terminal.raw_mode.take().filter(RawMode::apply).or_else(RawMode::enter);
        self.send_to_all(&JobCommand::Resize(terminal::size()));
    }

    /// Moves the keys on from ranks that have ended. With none left, Ctrl-C is the launcher's again.
    pub(super) fn advance_terminal(&mut self) -> io::Result<()> {
        let Some(terminal) = &mut self.wrapping.terminal else { return Ok(()) };
        // A shell sends no signal when it brings a running job to the foreground.
        terminal.raw_mode = terminal.raw_mode.take().or_else(RawMode::enter);
        if !terminal.selected.iter().any(|&rank| self.exit.is_running(rank)) {
            match self.running_wrappers() {
                running if running.is_empty() => self.wrapping.close_terminal(),
                running => self.select(running)?,
            }
        }
        Ok(())
    }

    /// Takes a piece of the launcher's input, which is empty at its end.
    pub(super) fn pass_to_wrappers(&mut self, piece: &[u8]) -> io::Result<()> {
        if piece.is_empty() {
            self.wrapping.close_terminal();
        }
        let mut wants_more = self.wrapping.terminal.is_some();
        if let Some(terminal) = &mut self.wrapping.terminal {
            terminal.keys.parse(piece).into_iter().try_for_each(|typed| self.take_typed(typed))?;
        } else if !self.wrapping.ranks.have_terminal
            && self.wrapping.copied_bytes < MAX_WRAPPER_INPUT_BYTES
        {
            let (room, ranks) =
                (MAX_WRAPPER_INPUT_BYTES - self.wrapping.copied_bytes, self.running_wrappers());
            self.send_to_wrappers(&ranks, &piece[..room.min(piece.len())]);
            self.wrapping.copied_bytes += piece.len();
            wants_more = piece.len() < room;
            if !wants_more {
                self.send_to_wrappers(&ranks, &[]);
            }
        }
        match &mut self.input {
            Some(input) if wants_more => input.note_taken(FOR_WRAPPERS),
            Some(input) => input.forget(FOR_WRAPPERS),
            None => {}
        }
        Ok(())
    }

    fn take_typed(&mut self, typed: Typed) -> io::Result<()> {
        let Some(SharedTerminal { selected, .. }) = &self.wrapping.terminal else { return Ok(()) };
        let (selected, running) = (selected.clone(), self.running_wrappers());
        match typed {
            Typed::Keys(keys) => self.send_to_wrappers(&selected, &keys),
            Typed::Select(rank) if running.contains(&rank) => self.select(vec![rank])?,
            Typed::SelectNext => {
                let next = running.iter().find(|&rank| Some(rank) > selected.last());
                self.select(Vec::from_iter(next.or(running.first()).copied()))?
            }
            Typed::SelectAll => self.select(running)?,
            Typed::Quit => {
                self.teardown.kill_now(Instant::now());
                self.exit.fail("the job was ended from the keyboard", 128 | libc::SIGINT as u8);
            }
            Typed::Select(_) | Typed::Unknown => {
                let (selected, running) = (rank_list(&selected), rank_list(&running));
                self.output.say(&format!(
                    "note: keys go to {selected}, and can go to {running}\n  {KEYS_HELP}"
                ));
            }
        }
        Ok(())
    }

    fn select(&mut self, ranks: Vec<u32>) -> io::Result<()> {
        let Some(terminal) = &mut self.wrapping.terminal else { return Ok(()) };
        self.output.say(&format!("note: keys go to {}", rank_list(&ranks)));
        terminal.selected = ranks;
        self.output.select(&terminal.selected)
    }

    fn running_wrappers(&self) -> Vec<u32> {
        self.wrapping.ranks.with_own_input().filter(|&rank| self.exit.is_running(rank)).collect()
    }

    fn send_to_wrappers(&mut self, ranks: &[u32], bytes: &[u8]) {
        let mut by_node = BTreeMap::<u32, Vec<u32>>::new();
        for &rank in ranks {
            by_node.entry(self.shape.node_of_rank[rank as usize]).or_default().push(rank);
        }
        for (node, ranks) in by_node {
            let Some(peer) = self.peers.get_mut(node as usize) else { continue };
            // Keys have no end, so those for a node that takes none are dropped.
            if !self.wrapping.ranks.have_terminal
                || peer.connection.backlog_bytes() < MAX_WRAPPER_INPUT_BYTES
            {
                peer.send(&JobCommand::WrapperInput { ranks, bytes: bytes.into() });
            }
        }
    }

    fn running_debuggers(&self) -> Vec<u32> {
        self.wrapping.ranks.debugged().filter(|&rank| self.exit.is_running(rank)).collect()
    }

    /// A debugger that follows a script is not waited for, since nobody could interrupt a program that is stuck in it.
    pub(super) fn has_interactive_debugger(&self) -> bool {
        self.wrapping.terminal.is_some()
            && self.wrapping.spares_debuggers
            && !self.running_debuggers().is_empty()
    }

    /// Whether a job that has failed is kept for now. The first time, it tells the user why.
    pub(super) fn waits_for_debuggers(&mut self) -> bool {
        let Some(failure) =
            self.has_interactive_debugger().then(|| self.exit.judge().message).flatten()
        else {
            return false;
        };
        if !std::mem::replace(&mut self.wrapping.has_announced_failure, true) {
            let (failure, debugged) =
                (failure.trim_start_matches("error: "), rank_list(&self.running_debuggers()));
            self.output.warn(format!(
                "{failure}\n  the job ends when you quit debugging {debugged}, or type Ctrl-] q"
            ));
        }
        true
    }

    /// The monitor finds the same deadlock again and again.
    pub(super) fn warn_of_deadlock(&mut self, report: String) {
        // What is in brackets says how long each rank has waited.
        let calls = String::from_iter(report.lines().flat_map(|line| line.split('[').next()));
        if std::mem::replace(&mut self.wrapping.latest_deadlock, calls.clone()) != calls {
            self.output.warn(format!(
                "{report}\n  the job is kept for the debugger, where Ctrl-C stops the program"
            ));
        }
    }

    pub(super) fn warn_of_ended_program(&mut self, rank: u32) {
        if let Some(wrapper) =
            self.wrapping.ranks.wrapper_of(rank).filter(|_| !self.teardown.has_begun())
        {
            self.output.warn(format!(
                "the program of rank {rank} has ended without finalizing, and cannot join the job again\n  \
                 the job waits for {} to end",
                wrapper.command.display()
            ));
        }
    }
}
