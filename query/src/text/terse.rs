//! The pieces of the terse form: one line for each result, which starts with its id.

use super::wording::prefix;
use super::writer::{PLAIN, Writer};
use crate::page::List;

/// A line of source is there to be recognised, and `show` has all of it.
const LONGEST_QUOTE: usize = 48;

impl Writer<'_> {
    /// Writes `id lines quote`, without ending the line. The last two may be empty.
    pub(crate) fn entry(
        &mut self,
        is_stale: bool,
        id: &str,
        lines: &str,
        quote: &str,
    ) -> &mut Self {
        self.stale_tag(is_stale).put(PLAIN, id);
        if !lines.is_empty() {
            self.put(PLAIN, " ").put(PLAIN, lines);
        }
        self.quote(quote)
    }

    /// Writes the start of a line of source, after a space.
    pub(crate) fn quote(&mut self, line: &str) -> &mut Self {
        let kept = prefix(line, LONGEST_QUOTE);
        if !kept.is_empty() {
            self.put(PLAIN, " ").put(PLAIN, kept);
        }
        if kept.len() < line.len() {
            self.put(PLAIN, "…");
        }
        self
    }

    /// Writes `items`, one page of `total`, under `title`. An empty list gets no title.
    pub(crate) fn terse_section<T>(
        &mut self,
        title: &str,
        items: &[T],
        total: usize,
        write: impl Fn(&T, &mut Self),
    ) {
        if total == 0 {
            return;
        }
        self.line(&format!("{title}:"));
        for item in items {
            write(item, self);
        }
        self.terse_page_end(items.len(), total);
    }

    /// Ends `list`, or says why it is empty.
    pub(crate) fn terse_list_end<T>(&mut self, list: &List<T>, suggestions: Option<&[String]>) {
        match suggestions {
            Some(names) => self.no_match(names),
            None if list.total == 0 => self.line("No results."),
            None => self.terse_page_end(list.results.len(), list.total),
        }
    }

    fn terse_page_end(&mut self, shown: usize, total: usize) {
        let next = self.page.offset.saturating_add(shown);
        if next < total {
            self.line(&format!("… {} more: offset {next}", total - next));
        } else if shown == 0 {
            self.line(&format!("… all {total} are before this offset"));
        }
    }

    /// Says that what has been written must not be cut.
    pub(crate) fn keep_whole(&mut self) {
        self.whole_end = self.text.len();
    }

    /// The text, cut after a line if it has more than `most` bytes.
    pub(crate) fn into_text_within(mut self, most: usize) -> String {
        let most = most.max(self.whole_end);
        if self.text.len() > most {
            let kept = prefix(&self.text, most).rfind('\n');
            self.text.truncate(kept.map_or(0, |at| at + 1));
            self.line("… cut to fit: ask with a lower limit, or about something narrower");
        }
        self.text
    }
}
