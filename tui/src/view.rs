//! Draws the screen.

use query::{Class, State, printable};
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length, Max, Percentage};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, List, ListState, Paragraph, Tabs, Wrap};

use crate::app::{App, Pane, STATUS_BAR};
use crate::content::{Row, SOURCE_TAB, TABS};

const WARNING: Style = Style::new().yellow().bold();
const HELP: &str = "Tab pane  ↑↓ select  ←→ tab  Enter edit  Esc quit";
/// The list of citations is no higher than this, so that the answer keeps its room.
const MOST_CITATION_ROWS: usize = 10;
/// The corners of the pane, and its own title while it waits.
const INSPECT_TITLE_WIDTH: usize = 14;

fn badge(is_stale: bool) -> Span<'static> {
    Span::styled(if is_stale { "[STALE] " } else { "" }, WARNING)
}

fn titled(row: &Row, is_stale: bool) -> Line<'_> {
    Line::from(vec![
        badge(is_stale),
        printable(&row.text).into(),
        format!("  {}:{}", printable(&row.place.path), row.place.line).cyan(),
    ])
}

impl App {
    /// Draws everything into `frame`.
    pub fn draw(&self, frame: &mut Frame<'_>) {
        let [body, note, bar] =
            Layout::vertical([Fill(1), Length(1), Length(1)]).areas(frame.area());
        if self.pane == Pane::Ask {
            self.draw_ask(frame, body);
        } else {
            let [left, right] = Layout::horizontal([Percentage(42), Fill(1)]).areas(body);
            let hits = self.draw_input(frame, left, Pane::Search, &self.text);
            self.draw_rows(frame, hits, Pane::Search);
            self.draw_inspect(frame, right);
        }
        let warning = self.part(self.pane).content.warning.as_deref();
        let message = self.notice.as_deref().or(warning).unwrap_or_default();
        frame.render_widget(Span::styled(printable(message), WARNING.not_bold()), note);
        self.draw_bar(frame, bar);
    }

    /// Draws the frame of `pane`, and returns the room inside.
    fn draw_frame(&self, frame: &mut Frame<'_>, area: Rect, pane: Pane) -> Rect {
        let progress = if self.is_waiting(pane) { "… " } else { "" };
        let title = format!(" {pane:?} {progress}");
        let border = if pane == self.pane {
            Style::new().cyan()
        } else {
            Style::new().dim()
        };
        let mut block = Block::bordered().title(title).border_style(border);
        if pane == Pane::Inspect {
            block = block.title_bottom(self.step_help());
            if !self.trail.is_empty() {
                block = block.title(self.trail_title(area.width));
            }
        }
        frame.render_widget(&block, area);
        block.inner(area)
    }

    /// The way from the selected hit to what is inspected. Its start gives way if `width` is short.
    fn trail_title(&self, width: u16) -> Line<'_> {
        let steps = self.trail.iter().map(|step| &step.into);
        let rows = self.row(Pane::Search).into_iter().chain(steps);
        let names: Vec<_> = rows.map(|row| printable(&row.text)).collect();
        let room = usize::from(width).saturating_sub(INSPECT_TITLE_WIDTH);
        let mut title = Line::from(format!(" {} ", names.join(" › ")));
        for first in 1..names.len() {
            if title.width() > room {
                title = Line::from(format!(" … › {} ", names[first..].join(" › ")));
            }
        }
        title
    }

    /// The keys that would take a step now.
    fn step_help(&self) -> String {
        let mut help = String::new();
        if self.pane == Pane::Inspect && self.next_step().is_some() {
            help += " Space step in ";
        }
        if self.pane == Pane::Inspect && !self.trail.is_empty() {
            help += " Backspace back ";
        }
        help
    }

    /// Draws a pane that begins with a line to type in, and returns the room below that.
    fn draw_input(&self, frame: &mut Frame<'_>, area: Rect, pane: Pane, text: &str) -> Rect {
        let inside = self.draw_frame(frame, area, pane);
        let [input, rest] = Layout::vertical([Length(2), Fill(1)]).areas(inside);
        let line = Line::from(vec!["> ".dim(), printable(text).into()]);
        let width = u16::try_from(line.width()).unwrap_or(u16::MAX);
        let hidden = width.saturating_add(1).saturating_sub(input.width);
        frame.render_widget(Paragraph::new(line).scroll((0, hidden)), input);
        if pane == self.pane {
            let column = input.x.saturating_add(width.saturating_sub(hidden));
            frame.set_cursor_position((column, input.y));
        }
        rest
    }

    /// What `pane` says when it has no rows.
    fn placeholder(&self, pane: Pane) -> &str {
        let prose = self.part(pane).content.prose.as_str();
        let lacks_a_hit = pane == Pane::Inspect && self.inspected().is_none();
        if pane == Pane::Search && self.text.is_empty() {
            "Type a name or some words."
        } else if self.is_waiting(pane) || lacks_a_hit {
            ""
        } else if prose.is_empty() {
            "Nothing."
        } else {
            prose
        }
    }

    fn draw_rows(&self, frame: &mut Frame<'_>, area: Rect, pane: Pane) {
        let part = self.part(pane);
        if part.content.rows.is_empty() && pane != Pane::Ask {
            let text = printable(self.placeholder(pane));
            let paragraph = Paragraph::new(text).dim().wrap(Wrap { trim: false });
            frame.render_widget(paragraph, area);
            return;
        }
        let lines = part.content.rows.iter().map(|row| match (pane, self.tab) {
            (Pane::Inspect, SOURCE_TAB) => Line::from(vec![
                format!("{:>4} ", row.place.line).dim(),
                printable(&row.text).into(),
            ]),
            _ => titled(row, row.is_stale),
        });
        let highlight = if pane == self.pane {
            Style::new().reversed()
        } else if pane == Pane::Search {
            Style::new().bold()
        } else {
            Style::new()
        };
        frame.render_stateful_widget(
            List::new(lines).highlight_style(highlight),
            area,
            &mut ListState::default().with_selected(Some(part.selected)),
        );
    }

    fn draw_inspect(&self, frame: &mut Frame<'_>, area: Rect) {
        let inside = self.draw_frame(frame, area, Pane::Inspect);
        let [header, tabs, rows] = Layout::vertical([Length(1), Length(2), Fill(1)]).areas(inside);
        if let Some(hit) = self.inspected() {
            let is_stale = hit.is_stale || self.part(Pane::Inspect).content.is_stale;
            frame.render_widget(titled(hit, is_stale).bold(), header);
        }
        frame.render_widget(
            Tabs::new(TABS)
                .select(self.tab)
                .padding("", " ")
                .divider(" ")
                .highlight_style(Style::new().underlined().bold()),
            tabs,
        );
        self.draw_rows(frame, rows, Pane::Inspect);
    }

    fn draw_ask(&self, frame: &mut Frame<'_>, area: Rect) {
        let part = self.part(Pane::Ask);
        let room = self.draw_input(frame, area, Pane::Ask, &self.question);
        let citation_rows = part.content.rows.len().min(MOST_CITATION_ROWS) as u16;
        let [answer, citations] = Layout::vertical([Fill(1), Max(citation_rows)])
            .spacing(1)
            .areas(room);
        // Where the answer is a list of passages, it follows the selection.
        let marker = format!("[{}] ", part.selected + 1);
        let prose = &part.content.prose;
        let mut start = 0;
        if part.selected > 0
            && let Some(position) = prose.lines().position(|line| line.starts_with(&marker))
        {
            start = position;
        }
        let lines: Vec<Line<'_>> = prose
            .lines()
            .skip(start)
            .map(|line| Line::from(printable(line).replace('\t', "    ")))
            .collect();
        frame.render_widget(Paragraph::new(lines).wrap(Wrap { trim: false }), answer);
        self.draw_rows(frame, citations, Pane::Ask);
    }

    fn draw_bar(&self, frame: &mut Frame<'_>, area: Rect) {
        let classes = &self.parts[STATUS_BAR].content.freshness;
        let mut spans = Vec::new();
        for class in Class::ALL {
            spans.push(format!("{class} ").into());
            let state = match classes.get(&class).map(|freshness| freshness.state) {
                Some(State::Fresh) => "fresh  ".green(),
                Some(State::Stale | State::Unverified) => Span::styled("stale  ", WARNING),
                Some(State::Missing) => "missing  ".dim(),
                None => "…  ".dim(),
            };
            spans.push(state);
        }
        spans.push(format!(" {HELP}").dim());
        frame.render_widget(Line::from(spans), area);
    }
}
