//! What is shown, and what keys do to it. No I/O.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::content::{Content, Place, Row};

pub(crate) const TABS: [&str; 5] = ["Source", "Callers", "Callees", "Docs", "Plans"];
const PAGE: isize = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Pane {
    #[default]
    Search,
    Inspect,
    Ask,
}

/// A query that a part of the screen is waiting for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Job {
    /// The bar of classes.
    Status,
    /// The hits for a text.
    Search(String),
    /// One tab about a hit.
    Inspect(Box<Row>, usize),
    /// The answer to a question.
    Ask(String),
}

/// What a key asks of the terminal's owner.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Leave.
    Quit,
    /// Open the editor there.
    Edit(Place),
}

/// A part of the screen. It runs one job at a time, so typing starts no pile of them.
#[derive(Default)]
pub(crate) struct Part {
    pub content: Content,
    pub selected: usize,
    /// What `content` came from.
    shown: Option<Job>,
    is_running: bool,
    is_due: bool,
}

/// The state of the screen.
#[derive(Default)]
pub struct App {
    pub(crate) pane: Pane,
    pub(crate) text: String,
    pub(crate) question: String,
    pub(crate) tab: usize,
    asked: Option<String>,
    /// In the order of [`Pane`], and then the bar.
    pub(crate) parts: [Part; 4],
    /// Shown in place of the help until the next key.
    pub notice: Option<String>,
}

impl App {
    pub(crate) fn row(&self, pane: Pane) -> Option<&Row> {
        let part = &self.parts[pane as usize];
        part.content.rows.get(part.selected)
    }

    fn wanted(&self) -> [Option<Job>; 4] {
        [
            (!self.text.trim().is_empty()).then(|| Job::Search(self.text.clone())),
            self.row(Pane::Search)
                .map(|hit| Job::Inspect(Box::new(hit.clone()), self.tab)),
            self.asked.clone().map(Job::Ask),
            Some(Job::Status),
        ]
    }

    pub(crate) fn is_waiting(&self, pane: Pane) -> bool {
        self.wanted()[pane as usize] != self.parts[pane as usize].shown
    }

    /// The next query to run. Hand what it gives to [`App::finish`].
    pub fn next_job(&mut self) -> Option<Job> {
        let wanted = self.wanted();
        for (part, wanted) in self
            .parts
            .iter_mut()
            .zip(wanted)
            .filter(|(part, _)| !part.is_running)
        {
            if wanted.is_none() {
                *part = Part::default();
            } else if std::mem::take(&mut part.is_due) || wanted != part.shown {
                part.is_running = true;
                return wanted;
            }
        }
        None
    }

    /// Shows what `job` gave.
    pub fn finish(&mut self, job: &Job, content: Content) {
        let part = &mut self.parts[match job {
            Job::Search(_) => 0,
            Job::Inspect(..) => 1,
            Job::Ask(_) => 2,
            Job::Status => 3,
        }];
        let is_again = part.shown.as_ref() == Some(job);
        let selected = if is_again {
            part.selected.min(content.rows.len().saturating_sub(1))
        } else {
            0
        };
        *part = Part {
            content,
            selected,
            shown: Some(job.clone()),
            is_running: false,
            is_due: false,
        };
    }

    /// Has everything asked again, but for the answer in words, which may cost money.
    pub fn recheck(&mut self) {
        for position in [0, 1, 3] {
            self.parts[position].is_due = true;
        }
    }

    /// Takes a key.
    pub fn press(&mut self, key: KeyEvent) -> Option<Effect> {
        self.notice = None;
        let order = [Pane::Search, Pane::Inspect, Pane::Ask];
        let (pane, is_control) = (self.pane, key.modifiers.contains(KeyModifiers::CONTROL));
        let input = if pane == Pane::Ask {
            &mut self.question
        } else {
            &mut self.text
        };
        match key.code {
            KeyCode::Esc => return Some(Effect::Quit),
            KeyCode::Char('c') if is_control => return Some(Effect::Quit),
            KeyCode::Char('q') if pane == Pane::Inspect => return Some(Effect::Quit),
            KeyCode::Char('u') if is_control => input.clear(),
            KeyCode::Char(character) if !is_control && pane != Pane::Inspect => {
                input.push(character)
            }
            KeyCode::Backspace if pane != Pane::Inspect => drop(input.pop()),
            KeyCode::Tab => self.pane = order[(pane as usize + 1) % order.len()],
            KeyCode::BackTab => self.pane = order[(pane as usize + order.len() - 1) % order.len()],
            KeyCode::Right => self.tab = (self.tab + 1) % TABS.len(),
            KeyCode::Left => self.tab = (self.tab + TABS.len() - 1) % TABS.len(),
            KeyCode::Down => self.move_by(1),
            KeyCode::Up => self.move_by(-1),
            KeyCode::PageDown => self.move_by(PAGE),
            KeyCode::PageUp => self.move_by(-PAGE),
            KeyCode::Enter if pane == Pane::Ask && self.asked.as_ref() != Some(&self.question) => {
                self.asked =
                    Some(self.question.clone()).filter(|question| !question.trim().is_empty());
            }
            KeyCode::Enter => return self.row(pane).map(|row| Effect::Edit(row.place.clone())),
            _ => {}
        }
        None
    }

    fn move_by(&mut self, rows: isize) {
        let part = &mut self.parts[self.pane as usize];
        part.selected = part
            .selected
            .saturating_add_signed(rows)
            .min(part.content.rows.len().saturating_sub(1));
    }
}
