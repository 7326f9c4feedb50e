//! Cuts the lines of a file into spans, by its syntax and by where its names lead.

use std::collections::HashSet;
use std::ops::Range;

use extract::{Extractor, Syntax};

use super::lines::{SourceLine, Span, SpanKind};
use super::links::Links;

fn kind_of(syntax: Syntax) -> Option<SpanKind> {
    Some(match syntax {
        Syntax::Comment => SpanKind::Comment,
        Syntax::String => SpanKind::String,
        Syntax::Literal => SpanKind::Literal,
        Syntax::Keyword => SpanKind::Keyword,
        Syntax::Type => SpanKind::Type,
        _ => return None,
    })
}

/// The lines of `text` that have these `numbers`, which follow each other.
pub(super) fn lines_of(
    path: &str,
    text: &str,
    numbers: &[u32],
    links: &Links<'_>,
) -> Vec<SourceLine> {
    let Some((first, last)) = numbers.first().zip(numbers.last()) else {
        return Vec::new();
    };
    let parts = Extractor::default().highlight(path, text);
    let mut lines = Vec::new();
    let mut start = 0;
    for (number, line) in (1..=*last).zip(text.split_inclusive('\n')) {
        if number >= *first {
            let mut writer = LineWriter {
                line: SourceLine {
                    line: number,
                    spans: Vec::new(),
                },
                links,
                words: HashSet::new(),
                names_in_code: HashSet::new(),
                members: HashSet::new(),
            };
            let end = start + line.trim_end_matches(['\n', '\r']).len();
            writer.write(text, start..end, &parts);
            lines.push(writer.line);
        }
        start += line.len();
    }
    lines
}

fn is_in_word(one: char) -> bool {
    one.is_alphanumeric() || one == '_' || one == '$'
}

struct LineWriter<'a> {
    line: SourceLine,
    links: &'a Links<'a>,
    /// The words of the line so far.
    words: HashSet<&'a str>,
    /// The names of the whole line, outside strings and comments.
    names_in_code: HashSet<&'a str>,
    /// Those of them that follow a dot.
    members: HashSet<&'a str>,
}

impl<'a> LineWriter<'a> {
    /// Writes the `range` of `text`, whose `parts` that stand out are in order.
    fn write(&mut self, text: &'a str, range: Range<usize>, parts: &[(Range<usize>, Syntax)]) {
        let piece = |from: usize, to: usize| text.get(from..to).unwrap_or_default();
        let first = parts.partition_point(|(part, _)| part.end <= range.start);
        let mut pieces = Vec::new();
        let mut written = range.start;
        for (part, syntax) in parts[first..]
            .iter()
            .take_while(|(part, _)| part.start < range.end)
        {
            let start = part.start.max(range.start);
            pieces.push((piece(written, start), None));
            written = part.end.min(range.end);
            pieces.push((piece(start, written), kind_of(*syntax)));
        }
        pieces.push((piece(written, range.end), None));

        for (text, kind) in &pieces {
            if matches!(kind, None | Some(SpanKind::Type)) {
                let names = |code: &'a str| code.split(|one| !is_in_word(one));
                self.names_in_code.extend(names(text));
                let after_dots = text.split('.').skip(1);
                self.members
                    .extend(after_dots.filter_map(|rest| names(rest).next()));
            }
        }
        for (text, kind) in pieces {
            self.add(text, kind);
        }
    }

    fn add(&mut self, text: &'a str, kind: Option<SpanKind>) {
        if matches!(kind, Some(SpanKind::Comment | SpanKind::Literal)) {
            return self.push(text, kind, None);
        }
        let mut rest = text;
        while let Some(first) = rest.chars().next() {
            let end = rest.find(|one| is_in_word(one) != is_in_word(first));
            let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
            rest = after;
            // A string can name a module or a type, but the line's edge is more likely the code's.
            if kind == Some(SpanKind::String) && self.names_in_code.contains(word) {
                self.push(word, kind, None);
                continue;
            }
            let is_first = self.words.insert(word);
            match self.links.target(self.line.line, word, is_first) {
                Some((_, use_kind))
                    if use_kind != Some(SpanKind::Definition) && self.seems_local(word, after) =>
                {
                    self.push(word, kind, None);
                }
                Some((target, use_kind)) => {
                    let is_defined = use_kind == Some(SpanKind::Definition);
                    let kind = if is_defined {
                        use_kind
                    } else {
                        kind.or(use_kind)
                    };
                    self.push(word, kind, Some(target.to_string()));
                }
                None => self.push(word, kind, None),
            }
        }
    }

    /// Whether `word`, which comes next, is like the second `name` of `self.name = name`.
    fn seems_local(&self, word: &str, after: &str) -> bool {
        let before = self.line.spans.last();
        let follows_dot = before.is_some_and(|span| span.text.ends_with('.'));
        self.members.contains(word) && !follows_dot && !after.starts_with('(')
    }

    fn push(&mut self, text: &str, kind: Option<SpanKind>, target: Option<String>) {
        match self.line.spans.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.kind == kind && last.target.is_none() && target.is_none() => {
                last.text += text;
            }
            _ => self.line.spans.push(Span {
                text: text.to_owned(),
                kind,
                target,
            }),
        }
    }
}
