//! Builds text line by line. All of it passes through [`printable`].

use anstyle::{AnsiColor, Style};

use super::wording::printable;
use crate::page::{List, Matches, Page};

pub(crate) const PLAIN: Style = Style::new();
pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
const PLACE: Style = AnsiColor::Cyan.on_default();
const WARNING: Style = AnsiColor::Yellow.on_default();

/// The text of one answer, while it is written.
pub struct Writer<'a> {
    pub(super) text: String,
    uses_color: bool,
    current_folder: &'a str,
    pub(super) page: Page,
    /// Where the part ends that is meant for another program, if there is one.
    data_end: Option<usize>,
    /// How much of the start must stay if the text is cut to a size.
    pub(super) whole_end: usize,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(uses_color: bool, current_folder: &'a str, page: Page) -> Self {
        Self {
            text: String::new(),
            uses_color,
            current_folder,
            page,
            data_end: None,
            whole_end: 0,
        }
    }

    pub(crate) fn leave_current_folder(&mut self) {
        self.current_folder = "";
    }

    pub(crate) fn into_text(self) -> String {
        self.text
    }

    /// Says that what has been written is for another program, and the rest for the user.
    pub(crate) fn end_data(&mut self) {
        self.data_end = Some(self.text.len());
    }

    /// The text up to [`Self::end_data`], or all of it, and the rest.
    pub(crate) fn into_parts(mut self) -> (String, String) {
        let rest = self
            .text
            .split_off(self.data_end.unwrap_or(self.text.len()));
        (self.text, rest)
    }

    pub(crate) fn put(&mut self, style: Style, text: &str) -> &mut Self {
        let style = if self.uses_color { style } else { PLAIN };
        self.text += &format!("{style}{}{style:#}", printable(text));
        self
    }

    pub(crate) fn end(&mut self) {
        self.text.push('\n');
    }

    /// Ends a line whose last columns may be empty.
    pub(crate) fn end_trimmed(&mut self) {
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.end();
    }

    pub(crate) fn line(&mut self, text: &str) {
        self.put(PLAIN, text).end();
    }

    /// Writes each line of `text`.
    pub(crate) fn lines(&mut self, text: &str) {
        for line in text.lines() {
            self.line(line);
        }
    }

    /// Ends the line with `text`, dimmed.
    pub(crate) fn note(&mut self, text: &str) {
        self.put(DIM, text).end();
    }

    /// An empty line, unless nothing has been written.
    pub(crate) fn blank_line(&mut self) {
        if !self.text.is_empty() {
            self.end();
        }
    }

    pub(crate) fn stale_tag(&mut self, is_stale: bool) -> &mut Self {
        if is_stale {
            self.put(WARNING, "[stale]").put(PLAIN, " ");
        }
        self
    }

    /// `path:line`, as seen from the current folder.
    pub(crate) fn place(&mut self, path: &str, line: u32) -> &mut Self {
        let place = format!("{}:{line}", self.seen_from_here(path));
        self.put(PLACE, &place)
    }

    pub(crate) fn path(&mut self, path: &str) -> &mut Self {
        self.put(PLACE, &self.seen_from_here(path))
    }

    fn seen_from_here(&self, path: &str) -> String {
        let here = || {
            self.current_folder
                .split('/')
                .filter(|part| !part.is_empty())
        };
        let shared = here()
            .zip(path.split('/'))
            .take_while(|(a, b)| a == b)
            .count();
        let parts = here()
            .skip(shared)
            .map(|_| "..")
            .chain(path.split('/').skip(shared));
        parts.collect::<Vec<_>>().join("/")
    }

    /// Ends a list of matches, or suggests other names if there are none.
    pub(crate) fn matches_end<T>(&mut self, matches: &Matches<T>) {
        match &matches.suggestions {
            Some(names) => self.no_match(names),
            None => self.list_end_or(&matches.list, "No results."),
        }
    }

    pub(crate) fn no_match(&mut self, suggestions: &[String]) {
        if suggestions.is_empty() {
            return self.line("Nothing has that name.");
        }
        let names = suggestions.join(", ");
        self.line(&format!("Nothing has that name. Similar: {names}"));
    }

    /// Says that a path leads to no code, and suggests the `similar` ones that do.
    pub(crate) fn no_source_at(&mut self, similar: &[String]) {
        self.put(
            PLAIN,
            "That path names no one file or folder of source code.",
        );
        if !similar.is_empty() {
            self.put(PLAIN, &format!(" Similar: {}", similar.join(", ")));
        }
        self.end();
    }

    /// Ends `list`, or writes `if_empty` in its place.
    pub(crate) fn list_end_or<T>(&mut self, list: &List<T>, if_empty: &str) {
        if list.total == 0 {
            self.line(if_empty);
        } else {
            self.page_end(list.results.len(), list.total);
        }
    }

    /// Says how much of a list was shown, unless that was all of it.
    pub(crate) fn page_end(&mut self, shown: usize, total: usize) {
        let next = self.page.offset.saturating_add(shown);
        if next < total && shown > 0 {
            self.note(&format!(
                "{shown} of {total} shown; --offset {next} goes on"
            ));
        } else if shown < total {
            self.note(&format!("{shown} of {total} shown"));
        }
    }
}
