//! Builds text line by line. All of it passes through [`printable`].

use anstyle::{AnsiColor, Style};
use query::{List, Page};
pub use query::{counted, printable};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
const PLACE: Style = AnsiColor::Cyan.on_default();
const WARNING: Style = AnsiColor::Yellow.on_default();

pub struct Writer<'a> {
    text: String,
    uses_color: bool,
    current_folder: &'a str,
    page: Page,
}

impl<'a> Writer<'a> {
    pub fn new(uses_color: bool, current_folder: &'a str, page: Page) -> Self {
        Self {
            text: String::new(),
            uses_color,
            current_folder,
            page,
        }
    }

    pub fn leave_current_folder(&mut self) {
        self.current_folder = "";
    }

    pub fn into_text(self) -> String {
        self.text
    }

    pub fn put(&mut self, style: Style, text: &str) -> &mut Self {
        let style = if self.uses_color { style } else { PLAIN };
        self.text += &format!("{style}{}{style:#}", printable(text));
        self
    }

    pub fn end(&mut self) {
        self.text.push('\n');
    }

    pub fn line(&mut self, text: &str) {
        self.put(PLAIN, text).end();
    }

    /// An empty line, unless nothing has been written.
    pub fn gap(&mut self) {
        if !self.text.is_empty() {
            self.end();
        }
    }

    pub fn stale_tag(&mut self, is_stale: bool) -> &mut Self {
        if is_stale {
            self.put(WARNING, "[stale]").put(PLAIN, " ");
        }
        self
    }

    /// `path:line`, as seen from the current folder.
    pub fn place(&mut self, path: &str, line: u32) -> &mut Self {
        let place = format!("{}:{line}", self.seen_from_here(path));
        self.put(PLACE, &place)
    }

    pub fn path(&mut self, path: &str) -> &mut Self {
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

    /// Says how much of `list` was shown, unless that was all of it.
    pub fn list_end<T>(&mut self, list: &List<T>) {
        self.page_end(list.results.len(), list.total);
    }

    pub fn page_end(&mut self, shown: usize, total: usize) {
        let next = self.page.offset.saturating_add(shown);
        if next < total && shown > 0 {
            self.put(
                DIM,
                &format!("{shown} of {total} shown; --offset {next} goes on"),
            )
            .end();
        } else if shown < total {
            self.put(DIM, &format!("{shown} of {total} shown")).end();
        }
    }
}
