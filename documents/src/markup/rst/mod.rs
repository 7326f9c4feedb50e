//! The blocks of reStructuredText: titles, paragraphs, directives, and those that state nothing.

mod directives;
mod inline;
mod lines;
mod roles;
mod scope;

use std::ops::Range;

use self::directives::{Body, Directive};
use self::lines::{Line, adornment};
use self::scope::Scope;
use super::page::Page;
use crate::DocumentFacts;

/// An underline of this length makes a title even of a longer line.
const LONG_UNDERLINE: usize = 4;

/// How far the prose of a directive or footnote is indented, at most, as people write it.
const BODY_INDENT: usize = 4;

/// How a title is adorned. The order in which a page first uses the styles gives their levels.
#[derive(Clone, Copy, PartialEq, Eq)]
struct TitleStyle {
    character: char,
    has_overline: bool,
}

struct Reader<'a> {
    page: Page<'a>,
    text: &'a str,
    lines: Vec<Line<'a>>,
    scope: Scope,
    styles: Vec<TitleStyle>,
}

pub(crate) fn read(path: &str, text: &str, facts: &mut DocumentFacts) {
    let mut reader = Reader {
        page: Page::new(path, facts),
        text,
        lines: lines::split(text).collect(),
        scope: Scope::default(),
        styles: Vec::new(),
    };
    let mut at = 0;
    while at < reader.lines.len() {
        at = reader.read_block(at);
    }
    reader.page.finish();
}

/// Whether `text` has a title or a directive, which tells a page from other plain text.
pub(crate) fn has_markup(text: &str) -> bool {
    let mut previous = None;
    for line in lines::split(text) {
        let is_directive = line.explicit_markup().and_then(Directive::parse).is_some();
        if is_directive || previous.is_some_and(|title| underline(&title, &line).is_some()) {
            return true;
        }
        previous = Some(line);
    }
    false
}

/// The character that `next` is drawn with, if it makes a title of `title`.
fn underline(title: &Line<'_>, next: &Line<'_>) -> Option<char> {
    let character = adornment(next)?;
    let length = next.content.len();
    let is_long_enough = length >= LONG_UNDERLINE || length >= title.content.chars().count();
    if !is_long_enough || title.is_blank() || adornment(title).is_some() {
        return None;
    }
    Some(character)
}

impl<'a> Reader<'a> {
    /// Reads the block that starts at the line with the index `at`, and returns the index after it.
    fn read_block(&mut self, at: usize) -> usize {
        let whole_line = self.lines[at];
        if whole_line.is_blank() {
            return at + 1;
        }
        self.scope.leave_objects_at(whole_line.indent);
        if let Some(end) = self.read_title(at) {
            return end;
        }
        let line = whole_line.without_bullets();
        if line.is_doctest() {
            return self.next_blank(at);
        }
        if adornment(&line).is_some() && line.content != "::" && line.content != ".." {
            return at + 1;
        }
        match line.explicit_markup() {
            Some(markup) => self.read_explicit_markup(at, &line, markup),
            None => self.read_paragraph(at, &line),
        }
    }

    fn read_title(&mut self, at: usize) -> Option<usize> {
        let first = self.lines[at];
        let overline = adornment(&first);
        let title_at = at + usize::from(overline.is_some());
        let title = *self.lines.get(title_at)?;
        let character = underline(&title, self.lines.get(title_at + 1)?)?;
        let fits = match overline {
            Some(overline) => overline == character,
            None => title.indent == 0 && title.explicit_markup().is_none(),
        };
        if !fits {
            return None;
        }
        let style = TitleStyle {
            character,
            has_overline: overline.is_some(),
        };
        if !self.styles.contains(&style) {
            self.styles.push(style);
        }
        let level = 1 + self.styles.iter().position(|known| *known == style)?;
        let shown = inline::plain_text(title.content);
        self.page.add_heading(level, &shown, first.number);
        roles::read(&mut self.page, &self.scope, title.content, title.number);
        Some(title_at + 2)
    }

    /// Reads a directive, footnote, link target or comment. `markup` follows the two dots.
    fn read_explicit_markup(&mut self, at: usize, line: &Line<'_>, markup: &str) -> usize {
        if let Some(directive) = Directive::parse(markup) {
            return self.read_directive(at, line, &directive);
        }
        let is_footnote = markup.starts_with('[');
        if is_footnote {
            return self.read_paragraph(at, line);
        }
        let is_empty_comment =
            markup.is_empty() && self.lines.get(at + 1).is_none_or(Line::is_blank);
        if is_empty_comment {
            return at + 1;
        }
        let end = self.end_of_indented(at + 1, line.indent);
        self.page.add_comment(self.text_of(at..end), line.number);
        end
    }

    fn read_directive(&mut self, at: usize, line: &Line<'_>, directive: &Directive<'_>) -> usize {
        let body = directive.body();
        if body == Body::Prose {
            return self.read_paragraph(at, line);
        }
        let end = if body == Body::Description {
            let is_in_head = |next: &&Line<'_>| {
                !next.is_blank() && next.indent > line.indent && next.explicit_markup().is_none()
            };
            at + 1 + self.lines[at + 1..].iter().take_while(is_in_head).count()
        } else {
            self.end_of_indented(at + 1, line.indent)
        };
        let following = &self.lines[at + 1..end];
        directive.read(&mut self.page, &mut self.scope, line, following);
        end
    }

    /// Reads the paragraph whose first line is `first`, and skips the literal block that it opens.
    fn read_paragraph(&mut self, at: usize, first: &Line<'_>) -> usize {
        let continues = |line: &&Line<'_>| !line.is_blank() && !line.starts_a_block();
        let end = at + 1 + self.lines[at + 1..].iter().take_while(continues).count();
        let text = self.text_of(at..end);
        roles::read(&mut self.page, &self.scope, text, first.number);
        if self.lines[at].is_list_item() {
            roles::read_described_links(&mut self.page, text, first.number);
        }
        let last = if end == at + 1 {
            *first
        } else {
            self.lines[end - 1]
        };
        let directive = last.explicit_markup().and_then(Directive::parse);
        let is_bare_directive = directive.is_some_and(|directive| directive.argument.is_empty());
        if !last.content.ends_with("::") || is_bare_directive {
            return end;
        }
        let margin = last.explicit_markup().map_or(0, |_| BODY_INDENT);
        self.end_of_literal_block(end, last.indent + margin)
    }

    /// A literal block is indented, or else has one punctuation mark at the start of every line.
    fn end_of_literal_block(&self, start: usize, indent: usize) -> usize {
        let end = self.end_of_indented(start, indent);
        let is_indented = self.lines[start..end].iter().any(|line| !line.is_blank());
        let is_quoted = self.lines.get(end).is_some_and(|line| {
            line.indent == indent && line.content.starts_with(['>', '$', '#', '%', '|'])
        });
        if !is_indented && is_quoted {
            return self.next_blank(end);
        }
        end
    }

    /// The index of the first line from `start` on that is indented no further than `indent`.
    fn end_of_indented(&self, start: usize, indent: usize) -> usize {
        let is_inside = |line: &&Line<'_>| line.is_blank() || line.indent > indent;
        start + self.lines[start..].iter().take_while(is_inside).count()
    }

    fn next_blank(&self, start: usize) -> usize {
        let lines = self.lines[start..].iter();
        start + lines.take_while(|line| !line.is_blank()).count()
    }

    /// The text of some lines, of which there is at least one.
    fn text_of(&self, lines: Range<usize>) -> &'a str {
        let last = &self.lines[lines.end - 1];
        &self.text[self.lines[lines.start].offset..last.offset + last.content.len()]
    }
}
