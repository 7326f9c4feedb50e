//! Draws the screen.

use query::{Class, State, printable};
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length, Max, Percentage};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, List, ListState, Paragraph, Tabs, Wrap};

use crate::app::{App, Pane, TABS};
use crate::content::Row;

const WARNING: Style = Style::new().yellow().bold();
const HELP: &str = "Tab pane  ↑↓ select  ←→ tab  Enter edit  Esc quit";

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
        let warning = self
            .notice
            .as_ref()
            .or(self.parts[self.pane as usize].content.warning.as_ref());
        frame.render_widget(
            Span::styled(
                printable(warning.map_or("", String::as_str)),
                WARNING.not_bold(),
            ),
            note,
        );
        self.draw_bar(frame, bar);
    }

    /// Draws the frame of `pane`, and returns the room inside.
    fn draw_frame(&self, frame: &mut Frame<'_>, area: Rect, pane: Pane) -> Rect {
        let title = format!(
            " {pane:?} {}",
            if self.is_waiting(pane) { "… " } else { "" }
        );
        let block = Block::bordered()
            .title(title)
            .border_style(if pane == self.pane {
                Style::new().cyan()
            } else {
                Style::new().dim()
            });
        frame.render_widget(&block, area);
        block.inner(area)
    }

    /// Draws a pane that begins with a line to type in, and returns the room below that.
    fn draw_input(&self, frame: &mut Frame<'_>, area: Rect, pane: Pane, text: &str) -> Rect {
        let [input, rest] =
            Layout::vertical([Length(2), Fill(1)]).areas(self.draw_frame(frame, area, pane));
        let line = Line::from(vec!["> ".dim(), printable(text).into()]);
        let width = u16::try_from(line.width()).unwrap_or(u16::MAX);
        let hidden = width.saturating_add(1).saturating_sub(input.width);
        frame.render_widget(Paragraph::new(line).scroll((0, hidden)), input);
        if pane == self.pane {
            frame.set_cursor_position((
                input.x.saturating_add(width.saturating_sub(hidden)),
                input.y,
            ));
        }
        rest
    }

    fn draw_rows(&self, frame: &mut Frame<'_>, area: Rect, pane: Pane) {
        let part = &self.parts[pane as usize];
        if part.content.rows.is_empty() && pane != Pane::Ask {
            let text = match (&*part.content.prose, pane) {
                _ if self.text.is_empty() && pane == Pane::Search => "Type a name or some words.",
                _ if self.is_waiting(pane)
                    || self.row(Pane::Search).is_none() && pane == Pane::Inspect =>
                {
                    ""
                }
                ("", _) => "Nothing.",
                (prose, _) => prose,
            };
            return frame.render_widget(
                Paragraph::new(printable(text))
                    .dim()
                    .wrap(Wrap { trim: false }),
                area,
            );
        }
        let lines = part.content.rows.iter().map(|row| match (pane, self.tab) {
            (Pane::Inspect, 0) => Line::from(vec![
                format!("{:>4} ", row.place.line).dim(),
                printable(&row.text).into(),
            ]),
            _ => titled(row, row.is_stale),
        });
        let highlight = match pane {
            _ if pane == self.pane => Style::new().reversed(),
            Pane::Search => Style::new().bold(),
            _ => Style::new(),
        };
        frame.render_stateful_widget(
            List::new(lines).highlight_style(highlight),
            area,
            &mut ListState::default().with_selected(Some(part.selected)),
        );
    }

    fn draw_inspect(&self, frame: &mut Frame<'_>, area: Rect) {
        let [header, tabs, rows] = Layout::vertical([Length(1), Length(2), Fill(1)])
            .areas(self.draw_frame(frame, area, Pane::Inspect));
        if let Some(hit) = self.row(Pane::Search) {
            frame.render_widget(
                titled(
                    hit,
                    hit.is_stale || self.parts[Pane::Inspect as usize].content.is_stale,
                )
                .bold(),
                header,
            );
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
        let (part, room) = (
            &self.parts[Pane::Ask as usize],
            self.draw_input(frame, area, Pane::Ask, &self.question),
        );
        let [answer, citations] =
            Layout::vertical([Fill(1), Max(part.content.rows.len().min(10) as u16)])
                .spacing(1)
                .areas(room);
        // Where the answer is a list of passages, it follows the selection.
        let marker = format!("[{}] ", part.selected + 1);
        let start = part
            .content
            .prose
            .lines()
            .position(|line| part.selected > 0 && line.starts_with(&marker));
        let lines = part
            .content
            .prose
            .lines()
            .skip(start.unwrap_or(0))
            .map(|line| Line::from(printable(line).replace('\t', "    ")));
        frame.render_widget(
            Paragraph::new(Vec::from_iter(lines)).wrap(Wrap { trim: false }),
            answer,
        );
        self.draw_rows(frame, citations, Pane::Ask);
    }

    fn draw_bar(&self, frame: &mut Frame<'_>, area: Rect) {
        let mut spans = Vec::new();
        for class in Class::ALL {
            spans.push(format!("{class} ").into());
            spans.push(
                match self.parts[3]
                    .content
                    .freshness
                    .get(&class)
                    .map(|freshness| freshness.state)
                {
                    Some(State::Fresh) => "fresh  ".green(),
                    Some(State::Stale | State::Unverified) => Span::styled("stale  ", WARNING),
                    Some(State::Missing) => "missing  ".dim(),
                    None => "…  ".dim(),
                },
            );
        }
        spans.push(format!(" {HELP}").dim());
        frame.render_widget(Line::from(spans), area);
    }
}
