//! What the user has chosen to look at, and the keys that change it.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::widgets::TableState;

use super::survey::{JobRow, RankRow, Survey};

/// The orders of the ranks, each with a weight that puts the likeliest bottleneck on top.
pub const SORT_ORDERS: [(&str, Weight); 4] = [
    ("rank", |_| 0),
    ("least waiting", |row| {
        let working = row.load.elapsed.saturating_sub(row.load.waited);
        (100.0 * working.div_duration_f64(row.load.elapsed)) as u64
    }),
    ("most bytes", |row| row.load.sent.bytes),
    ("most unmatched", |row| row.queues.map_or(0, |queues| queues.unmatched)),
];

type Weight = fn(&RankRow) -> u64;

/// What fills the lower part of the screen.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Pane {
    #[default]
    Ranks,
    Why,
    Nodes,
}

#[derive(Default)]
pub struct ViewState {
    pub survey: Survey,
    pub job_index: usize,
    /// An index into [`SORT_ORDERS`].
    pub order: usize,
    pub pane: Pane,
    /// The place in the pane. Drawing keeps it within bounds.
    pub cursor: TableState,
    /// How many rows the pane showed last.
    pub page: u16,
}

impl ViewState {
    pub fn job(&self) -> Option<&JobRow> {
        self.survey.jobs.get(self.job_index)
    }

    /// Takes a new survey, and stays with the same job if that still runs.
    pub fn show(&mut self, survey: Survey) {
        let chosen = self.job().map(|job| job.target.shape.id);
        self.job_index =
            survey.jobs.iter().position(|job| Some(job.target.shape.id) == chosen).unwrap_or(0);
        self.survey = survey;
        self.sort();
    }

    fn sort(&mut self) {
        let (_, weight) = SORT_ORDERS[self.order];
        for job in &mut self.survey.jobs {
            job.ranks.sort_by_key(|row| (Reverse(weight(row)), row.rank));
        }
    }

    /// Breaks when the user wants to leave.
    pub fn press(&mut self, key: KeyEvent) -> ControlFlow<()> {
        let jobs = self.survey.jobs.len().max(1);
        let before = (self.job_index, self.order, self.pane);
        let toggle = |pane| if before.2 == pane { Pane::Ranks } else { pane };
        let with_control = key.modifiers == KeyModifiers::CONTROL;
        match key.code {
            KeyCode::Char('c') if with_control => return ControlFlow::Break(()),
            KeyCode::Char('q') | KeyCode::Esc => return ControlFlow::Break(()),
            KeyCode::Down | KeyCode::Char('j') => self.cursor.scroll_down_by(1),
            KeyCode::Up | KeyCode::Char('k') => self.cursor.scroll_up_by(1),
            KeyCode::PageDown | KeyCode::Char(' ') => self.cursor.scroll_down_by(self.page),
            KeyCode::PageUp => self.cursor.scroll_up_by(self.page),
            KeyCode::Home => self.cursor.select_first(),
            KeyCode::End => self.cursor.select_last(),
            KeyCode::Tab | KeyCode::Right => self.job_index = (self.job_index + 1) % jobs,
            KeyCode::BackTab | KeyCode::Left => self.job_index = (self.job_index + jobs - 1) % jobs,
            KeyCode::Char('s') => self.order = (self.order + 1) % SORT_ORDERS.len(),
            KeyCode::Char('w') => self.pane = toggle(Pane::Why),
            KeyCode::Char('n') => self.pane = toggle(Pane::Nodes),
            _ => {}
        }
        if before != (self.job_index, self.order, self.pane) {
            self.cursor = TableState::default();
            self.sort();
        }
        ControlFlow::Continue(())
    }
}
