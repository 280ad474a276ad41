//! `rankwire top`: a live screen of nodes, jobs and ranks.

mod screen;
mod survey;
mod view;

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use crossbeam::channel::{self, Receiver};
use rankwire_sys::limits::spawn_thread;
use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, Event};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use self::survey::{Survey, Surveyor};
use self::view::ViewState;
use crate::cluster_client::print;
use crate::failure::{ErrorContext, Result};
use crate::insight::{JobDirectory, JobFilter};

/// The time over which rates are taken.
const PERIOD: Duration = Duration::from_secs(1);
/// How long a new survey or a signal may go unnoticed while no key is pressed.
const KEY_WAIT: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
#[command(after_help = "\
Into a file or a pipe, it prints every table once and exits.

Example:
  rankwire top
  rankwire top --config cluster.toml > now.txt")]
pub struct Args {
    #[command(flatten)]
    sources: JobFilter,
}

pub fn main(args: Args) -> Result<()> {
    let mut surveyor = Surveyor::new(JobDirectory::open(&args.sources)?);
    if !io::stdout().is_terminal() {
        if !surveyor.survey().jobs.is_empty() {
            thread::sleep(PERIOD);
        }
        return print(&screen::plain(surveyor.survey()));
    }
    // Surveys have a thread of their own, so that a silent node never delays a key.
    let (sender, surveys) = channel::bounded(1);
    spawn_thread("survey", move || {
        while sender.send(surveyor.survey()).is_ok() {
            thread::sleep(PERIOD);
        }
    })?;
    let signalled = Arc::new(AtomicBool::new(false));
    for signal in [SIGHUP, SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, signalled.clone())?;
    }
    let mut terminal = ratatui::try_init().context("cannot use the terminal")?;
    let outcome = interact(&mut terminal, &surveys, &signalled);
    ratatui::restore();
    outcome.context("cannot use the terminal")
}

fn interact(
    terminal: &mut DefaultTerminal,
    surveys: &Receiver<Survey>,
    signalled: &AtomicBool,
) -> io::Result<()> {
    let (mut view, mut changed) = (ViewState::default(), true);
    while !signalled.load(Ordering::Relaxed) {
        if let Ok(survey) = surveys.try_recv() {
            view.show(survey);
            changed = true;
        }
        if changed {
            terminal.draw(|frame| screen::draw(&mut view, frame.area(), frame.buffer_mut()))?;
        }
        changed = event::poll(KEY_WAIT)?;
        if changed
            && let Event::Key(key) = event::read()?
            && view.press(key).is_break()
        {
            break;
        }
    }
    Ok(())
}
