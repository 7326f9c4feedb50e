//! Collects the facts of one page, whatever its format.

use graph::EdgeClass;

use crate::hint::{Hint, Hints};
use crate::markdown::{is_banner, link_pointer};
use crate::mention;
use crate::{DocumentFacts, FilePointer, Heading};

/// A page that is being read.
pub(super) struct Page<'a> {
    pub path: &'a str,
    facts: &'a mut DocumentFacts,
    hints: Vec<(u32, String, Hint)>,
}

impl<'a> Page<'a> {
    pub fn new(path: &'a str, facts: &'a mut DocumentFacts) -> Self {
        Self {
            path,
            facts,
            hints: Vec::new(),
        }
    }

    pub fn add_heading(&mut self, level: usize, text: &str, line: u32) {
        self.facts.outline.headings.push(Heading {
            level: u8::try_from(level).unwrap_or(u8::MAX),
            text: text.trim().to_owned(),
            line,
        });
    }

    /// Adds `text` if it is spelled like a name or a path. Markup may have wrapped it over lines.
    pub fn add_mention(&mut self, text: &str, line: u32, hint: Option<Hint>) {
        let text = Vec::from_iter(text.lines().map(str::trim)).join(" ");
        if mention::parse(&text).is_none() {
            return;
        }
        if let Some(hint) = hint {
            self.hints.push((line, text.clone(), hint));
        }
        self.facts.pointers.mentions.push((line, text));
    }

    /// Adds a pointer at the first of `choices` that exists.
    pub fn add_file(
        &mut self,
        class: EdgeClass,
        choices: Vec<String>,
        range: Option<(u32, u32)>,
        line: u32,
    ) {
        if choices.is_empty() {
            return;
        }
        self.facts.pointers.files.push(FilePointer {
            class,
            choices,
            range,
            line,
        });
    }

    /// Adds a link that has a description beside it, unless it leads out of the repository.
    pub fn add_described_link(&mut self, address: &str, line: u32) {
        let pointer = link_pointer(self.path, address, line);
        self.facts.pointers.files.extend(pointer);
    }

    /// A comment states nothing, unless it says that the page is generated.
    pub fn add_comment(&mut self, comment: &str, line: u32) {
        self.facts.pointers.is_generated |= is_banner(comment, line);
    }

    pub fn finish(self) {
        let facts = self.facts;
        let title = facts.outline.first_heading().unwrap_or_default();
        facts.title = title.to_owned();
        facts.pointers.mentions.sort_by_key(|(line, _)| *line);
        facts.pointers.mentions.dedup();
        facts.pointers.hints = Hints::new(self.hints);
    }
}

/// Whether `text` has enough letters to describe a link.
pub(super) fn has_words(text: &str) -> bool {
    text.chars().filter(|c| c.is_alphabetic()).nth(1).is_some()
}

/// The range that covers a list of lines such as `1,5-10`, whose ranges are written with `dash`.
/// A list that runs to the end of the file has none.
pub(super) fn covering_range(list: &str, dash: &str) -> Option<(u32, u32)> {
    let mut numbers = Vec::new();
    for part in list.split([',', ';']) {
        let (first, last) = part.split_once(dash).unwrap_or((part, part));
        match first.trim() {
            "" => numbers.push(1),
            first => numbers.push(first.parse().ok()?),
        }
        numbers.push(last.trim().parse().ok()?);
    }
    Some((*numbers.iter().min()?, *numbers.iter().max()?))
}
