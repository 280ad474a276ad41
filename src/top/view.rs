//! What the user has chosen to look at, and the keys that change it.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::widgets::TableState;

use super::survey::{JobRow, RankRow, Survey};

/// The order of the ranks. Each but the first puts the likeliest bottleneck on top.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum SortOrder {
    #[default]
    Rank,
    LeastWaiting,
    MostBytes,
    MostUnmatched,
}

impl SortOrder {
    pub fn name(self) -> &'static str {
        match self {
            Self::Rank => "rank",
            Self::LeastWaiting => "least waiting",
            Self::MostBytes => "most bytes",
            Self::MostUnmatched => "most unmatched",
        }
    }

    fn next(self) -> Self {
        match self {
            Self::Rank => Self::LeastWaiting,
            Self::LeastWaiting => Self::MostBytes,
            Self::MostBytes => Self::MostUnmatched,
            Self::MostUnmatched => Self::Rank,
        }
    }

    fn sort(self, ranks: &mut [RankRow]) {
        let weight = |row: &RankRow| match self {
            Self::Rank => 0,
            Self::LeastWaiting => {
                let working = row.load.elapsed.saturating_sub(row.load.waited);
                (100.0 * working.div_duration_f64(row.load.elapsed)) as u64
            }
            Self::MostBytes => row.load.sent.bytes,
            Self::MostUnmatched => row.queues.map_or(0, |queues| queues.unmatched),
        };
        ranks.sort_by_key(|row| (Reverse(weight(row)), row.rank));
    }
}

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
    pub order: SortOrder,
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
        self.survey.jobs.iter_mut().for_each(|job| self.order.sort(&mut job.ranks));
    }

    /// Breaks when the user wants to leave.
    pub fn press(&mut self, key: KeyEvent) -> ControlFlow<()> {
        let jobs = self.survey.jobs.len().max(1);
        let before = (self.job_index, self.order, self.pane);
        let toggle = |pane| if before.2 == pane { Pane::Ranks } else { pane };
        match key.code {
            KeyCode::Char('c') if key.modifiers == KeyModifiers::CONTROL => {
                return ControlFlow::Break(());
            }
            KeyCode::Char('q') | KeyCode::Esc => return ControlFlow::Break(()),
            KeyCode::Down | KeyCode::Char('j') => self.cursor.scroll_down_by(1),
            KeyCode::Up | KeyCode::Char('k') => self.cursor.scroll_up_by(1),
            KeyCode::PageDown | KeyCode::Char(' ') => self.cursor.scroll_down_by(self.page),
            KeyCode::PageUp => self.cursor.scroll_up_by(self.page),
            KeyCode::Home => self.cursor.select_first(),
            KeyCode::End => self.cursor.select_last(),
            KeyCode::Tab | KeyCode::Right => self.job_index = (self.job_index + 1) % jobs,
            KeyCode::BackTab | KeyCode::Left => self.job_index = (self.job_index + jobs - 1) % jobs,
            KeyCode::Char('s') => self.order = self.order.next(),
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
