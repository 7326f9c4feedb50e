//! What is shown, and what keys do to it. No I/O.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::content::{Content, Job, Place, Row, TABS};

/// The number of rows that Page Up and Page Down move by.
const PAGE: isize = 10;
/// The position of the bar of classes in [`App::parts`], after the panes.
pub(crate) const STATUS_BAR: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Pane {
    #[default]
    Search,
    Inspect,
    Ask,
}

impl Pane {
    fn next(self) -> Self {
        match self {
            Self::Search => Self::Inspect,
            Self::Inspect => Self::Ask,
            Self::Ask => Self::Search,
        }
    }

    fn previous(self) -> Self {
        match self {
            Self::Search => Self::Ask,
            Self::Inspect => Self::Search,
            Self::Ask => Self::Inspect,
        }
    }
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
    /// Whether its job is to run again, even if that job is the one shown.
    is_due: bool,
}

/// A step into a caller or callee.
pub(crate) struct Step {
    /// What is inspected from then on.
    pub into: Row,
    /// The tab that it was taken from, and the position of the row there.
    tab: usize,
    selected: usize,
}

/// The state of the screen.
#[derive(Default)]
pub struct App {
    pub(crate) pane: Pane,
    pub(crate) text: String,
    pub(crate) question: String,
    pub(crate) tab: usize,
    asked: Option<String>,
    /// The steps that lead from the selected hit to what is inspected.
    pub(crate) trail: Vec<Step>,
    /// After a step back, the row to select once that job's rows are there.
    resumed: Option<(Job, usize)>,
    /// The parts are in the order of [`Pane`], and the status bar comes last.
    pub(crate) parts: [Part; 4],
    /// A message that is shown in place of any warning, until the next key.
    pub notice: Option<String>,
}

impl App {
    pub(crate) fn part(&self, pane: Pane) -> &Part {
        &self.parts[pane as usize]
    }

    /// The row that is selected in `pane`.
    pub(crate) fn row(&self, pane: Pane) -> Option<&Row> {
        let part = self.part(pane);
        part.content.rows.get(part.selected)
    }

    /// What the tabs are about: the end of the trail, or else the selected hit.
    pub(crate) fn inspected(&self) -> Option<&Row> {
        match self.trail.last() {
            Some(step) => Some(&step.into),
            None => self.row(Pane::Search),
        }
    }

    fn inspection(&self) -> Option<Job> {
        let row = self.inspected()?;
        Some(Job::Inspect(Box::new(row.clone()), self.tab))
    }

    /// The definition of the selected caller or callee, unless those rows are being replaced.
    pub(crate) fn next_step(&self) -> Option<&Row> {
        if self.is_waiting(Pane::Inspect) {
            return None;
        }
        self.row(Pane::Inspect)?.definition.as_deref()
    }

    fn step_in(&mut self) {
        if let Some(into) = self.next_step().cloned() {
            self.trail.push(Step {
                into,
                tab: self.tab,
                selected: self.part(Pane::Inspect).selected,
            });
        }
    }

    fn step_back(&mut self) {
        if let Some(step) = self.trail.pop() {
            self.tab = step.tab;
            self.resumed = self.inspection().map(|job| (job, step.selected));
        }
    }

    /// The job whose result each part should show now, in the order of `parts`.
    fn wanted(&self) -> [Option<Job>; 4] {
        let search = if self.text.trim().is_empty() {
            None
        } else {
            Some(Job::Search(self.text.clone()))
        };
        let ask = self.asked.clone().map(Job::Ask);
        [search, self.inspection(), ask, Some(Job::Status)]
    }

    pub(crate) fn is_waiting(&self, pane: Pane) -> bool {
        self.wanted()[pane as usize] != self.part(pane).shown
    }

    /// The next query to run. Hand what it gives to [`App::finish`].
    pub fn next_job(&mut self) -> Option<Job> {
        let wanted = self.wanted();
        for (part, wanted) in self.parts.iter_mut().zip(wanted) {
            if part.is_running {
                continue;
            }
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
        let position = match job {
            Job::Search(_) => Pane::Search as usize,
            Job::Inspect(..) => Pane::Inspect as usize,
            Job::Ask(_) => Pane::Ask as usize,
            Job::Status => STATUS_BAR,
        };
        let part = &mut self.parts[position];
        let is_again = part.shown.as_ref() == Some(job);
        let selected = match self.resumed.take_if(|(resumed, _)| resumed == job) {
            Some((_, selected)) => selected,
            None if is_again => part.selected,
            None => 0,
        };
        *part = Part {
            selected: selected.min(content.rows.len().saturating_sub(1)),
            content,
            shown: Some(job.clone()),
            is_running: false,
            is_due: false,
        };
    }

    /// Has everything asked again, but for the answer in words, which may cost money.
    pub fn recheck(&mut self) {
        for position in [Pane::Search as usize, Pane::Inspect as usize, STATUS_BAR] {
            self.parts[position].is_due = true;
        }
    }

    /// Takes a key.
    pub fn press(&mut self, key: KeyEvent) -> Option<Effect> {
        self.notice = None;
        let pane = self.pane;
        let is_control = key.modifiers.contains(KeyModifiers::CONTROL);
        let search_before = (self.text.clone(), self.part(Pane::Search).selected);
        let input = if pane == Pane::Ask {
            &mut self.question
        } else {
            &mut self.text
        };
        match key.code {
            KeyCode::Esc => return Some(Effect::Quit),
            KeyCode::Char('c') if is_control => return Some(Effect::Quit),
            KeyCode::Char('q') if pane == Pane::Inspect => return Some(Effect::Quit),
            KeyCode::Char(' ') if pane == Pane::Inspect => self.step_in(),
            KeyCode::Backspace if pane == Pane::Inspect => self.step_back(),
            KeyCode::Char('u') if is_control => input.clear(),
            KeyCode::Char(character) if !is_control && pane != Pane::Inspect => {
                input.push(character)
            }
            KeyCode::Backspace => {
                input.pop();
            }
            KeyCode::Tab => self.pane = pane.next(),
            KeyCode::BackTab => self.pane = pane.previous(),
            KeyCode::Right => self.tab = (self.tab + 1) % TABS.len(),
            KeyCode::Left => self.tab = (self.tab + TABS.len() - 1) % TABS.len(),
            KeyCode::Down => self.move_by(1),
            KeyCode::Up => self.move_by(-1),
            KeyCode::PageDown => self.move_by(PAGE),
            KeyCode::PageUp => self.move_by(-PAGE),
            KeyCode::Enter if pane == Pane::Ask && self.asked.as_ref() != Some(&self.question) => {
                self.asked = if self.question.trim().is_empty() {
                    None
                } else {
                    Some(self.question.clone())
                };
            }
            KeyCode::Enter => return self.row(pane).map(|row| Effect::Edit(row.place.clone())),
            _ => {}
        }
        // A trail starts at one hit, and means nothing for another.
        if search_before != (self.text.clone(), self.part(Pane::Search).selected) {
            self.trail.clear();
        }
        None
    }

    fn move_by(&mut self, rows: isize) {
        let part = &mut self.parts[self.pane as usize];
        let last = part.content.rows.len().saturating_sub(1);
        part.selected = part.selected.saturating_add_signed(rows).min(last);
    }
}
