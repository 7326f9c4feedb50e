//! The parts of a document that take a Markdown parser: headings, code spans, links and comments.

use std::ops::Range;

use graph::{DependencyKind, EdgeClass};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::mention::{self, split_range};
use super::{Data, DocumentFacts, FilePointer, Heading, LineStarts, Relation, lines, tags};
use graph::paths;

/// A generated page says so within this many lines of its start.
const BANNER_LINES: u32 = 15;

/// A list item or table row, which may describe the links in it.
#[derive(Default)]
struct Row {
    links: Vec<(u32, String)>,
    has_words: bool,
}

struct Reader<'a> {
    path: &'a str,
    facts: &'a mut DocumentFacts,
    heading: Option<Heading>,
    rows: Vec<Row>,
    is_in_link: bool,
}

/// The front matter with the number of its first line, and the offset of the body.
pub(crate) fn split_front_matter(text: &str) -> (Option<(&str, u32)>, usize) {
    let start = text.len() - text.trim_start().len();
    let mut lines = text[start..].split_inclusive('\n');
    let Some(opening) = lines.next().filter(|line| line.trim_end() == "---") else {
        return (None, 0);
    };
    let (inside, first_line) = (
        start + opening.len(),
        text[..start].matches('\n').count() as u32 + 2,
    );
    let mut offset = inside;
    for line in lines {
        if matches!(line.trim_end(), "---" | "...") {
            return (
                Some((&text[inside..offset], first_line)),
                offset + line.len(),
            );
        }
        offset += line.len();
    }
    (None, 0)
}

pub(super) fn read(path: &str, text: &str, facts: &mut DocumentFacts) {
    let starts = LineStarts::new(text);
    let (front_matter, body_start) = split_front_matter(text);
    match front_matter {
        Some((yaml, line)) => {
            facts.outline.data = Data::from_yaml(yaml, line, &mut facts.outline.problems)
        }
        None if text.starts_with("---\n") => facts
            .outline
            .problems
            .push((1, "the front matter has no closing `---`".to_owned())),
        None => {}
    }
    let mut reader = Reader {
        path,
        facts,
        heading: None,
        rows: Vec::new(),
        is_in_link: false,
    };
    reader.front_matter();

    // What is only shown or is commented out, and so states nothing.
    let mut inert: Vec<Range<usize>> = Vec::new();
    inert.push(0..body_start);
    let events = Parser::new_ext(&text[body_start..], Options::ENABLE_TABLES).into_offset_iter();
    for (event, range) in events {
        let range = range.start + body_start..range.end + body_start;
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) = event
            && !is_closed(&text[range.clone()])
        {
            let problem = "this fence is never closed, so nothing after it in its block counts";
            reader
                .facts
                .outline
                .problems
                .push((starts.line_at(range.start), problem.to_owned()));
        }
        match &event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) | Event::Code(_) => {
                inert.push(range.clone())
            }
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                for (offset, comment) in comments(&text[range.clone()]) {
                    let start = range.start + offset;
                    reader.comment(comment, starts.line_at(start));
                    inert.push(start..start + comment.len());
                }
            }
            _ => {}
        }
        reader.event(event, starts.line_at(range.start));
    }
    let is_live = |offset: usize| {
        let later = inert.partition_point(|range| range.start <= offset);
        !inert[..later]
            .last()
            .is_some_and(|range| range.contains(&offset))
    };
    lines::read(path, text, &is_live, facts);
    tags::read(text, &starts, &is_live, facts);

    let first_heading = facts
        .outline
        .headings
        .iter()
        .find(|heading| heading.level == 1);
    let title = facts
        .outline
        .data
        .get("title")
        .text()
        .or(first_heading.map(|heading| &*heading.text));
    facts.title = title.unwrap_or_default().to_owned();
    facts.pointers.mentions.sort_by_key(|(line, _)| *line);
    facts.pointers.mentions.dedup();
}

fn is_closed(fenced_block: &str) -> bool {
    let last_line = fenced_block.trim_end().lines().skip(1).last();
    last_line.is_some_and(|line| line.ends_with("```") || line.ends_with("~~~"))
}

/// The inside of each HTML comment, with its offset.
fn comments(html: &str) -> Vec<(usize, &str)> {
    let (mut found, mut offset) = (Vec::new(), 0);
    while let Some(start) = html[offset..].find("<!--").map(|at| offset + at + 4)
        && let Some(length) = html[start..].find("-->")
    {
        found.push((start, &html[start..start + length]));
        offset = start + length;
    }
    found
}

impl Reader<'_> {
    fn front_matter(&mut self) {
        let DocumentFacts {
            outline, pointers, ..
        } = &mut *self.facts;
        let data = &outline.data;
        pointers.is_generated = data
            .get("generated")
            .text()
            .is_some_and(|value| value != "false");
        for (line, written) in data.get("documents").words() {
            let (path, range) = split_range(written);
            let choices = [
                paths::follow("", path.trim_start_matches('/')),
                paths::follow(paths::folder_of(self.path), path),
            ];
            // The slash tells a folder from a file once it is gone.
            let ending = if path.ends_with('/') { "/" } else { "" };
            let choices = choices
                .into_iter()
                .flatten()
                .map(|choice| choice + ending)
                .collect();
            pointers.files.push(FilePointer {
                class: EdgeClass::Declared,
                choices,
                range,
                line,
            });
        }
        let touched = data.get("touches").words().into_iter();
        pointers
            .mentions
            .extend(touched.map(|(line, text)| (line, text.trim_matches('`').to_owned())));
        for stated in [data.get("goal")]
            .into_iter()
            .chain(data.get("success_criteria").items())
        {
            let spans = stated
                .text()
                .unwrap_or_default()
                .split('`')
                .skip(1)
                .step_by(2);
            let spans = spans.filter(|span| mention::parse(span).is_some());
            pointers
                .mentions
                .extend(spans.map(|span| (stated.line, span.to_owned())));
        }
    }

    fn comment(&mut self, comment: &str, line: u32) {
        let lower = comment.to_lowercase();
        if line <= BANNER_LINES
            && lower.contains("generated")
            && [
                "do not edit",
                "auto",
                "@generated",
                "generated by",
                "generated from",
            ]
            .iter()
            .any(|mark| lower.contains(mark))
        {
            self.facts.pointers.is_generated = true;
        }
        let Some((word, others)) = comment.split_once(':') else {
            return;
        };
        let (kind, is_reversed) = match &*word.trim().to_lowercase().replace(['_', ' '], "-") {
            "blocked-by" | "depends-on" => (DependencyKind::DependsOn, false),
            "unblocks" | "blocks" => (DependencyKind::DependsOn, true),
            "supersedes" => (DependencyKind::Supersedes, false),
            "resolves" => (DependencyKind::Resolves, false),
            _ => return,
        };
        // A remark in brackets may follow the ids.
        let others = others.split('(').next().unwrap_or(others);
        for other in others
            .split(',')
            .map(str::trim)
            .filter(|other| !other.is_empty())
        {
            let other = other.to_owned();
            self.facts.outline.relations.push(Relation {
                kind,
                is_reversed,
                other,
                line,
            });
        }
    }

    fn event(&mut self, event: Event<'_>, line: u32) {
        match event {
            Event::Start(Tag::Heading { level, .. }) => {
                self.heading = Some(Heading {
                    level: level as u8,
                    text: String::new(),
                    line,
                });
            }
            Event::End(TagEnd::Heading(_)) => {
                let heading = self.heading.take().map(|heading| Heading {
                    text: heading.text.trim().to_owned(),
                    ..heading
                });
                self.facts.outline.headings.extend(heading);
            }
            Event::Start(Tag::Item | Tag::TableRow) => self.rows.push(Row::default()),
            Event::End(TagEnd::Item | TagEnd::TableRow) => {
                let described = self.rows.pop().filter(|row| row.has_words);
                for (line, address) in described.into_iter().flat_map(|row| row.links) {
                    self.facts
                        .pointers
                        .files
                        .extend(link_pointer(self.path, &address, line));
                }
            }
            Event::Start(Tag::Link { dest_url, .. }) => {
                self.is_in_link = true;
                if let Some(row) = self.rows.last_mut() {
                    row.links.push((line, dest_url.into_string()));
                }
            }
            Event::End(TagEnd::Link) => self.is_in_link = false,
            Event::Code(text) => {
                if mention::parse(&text).is_some() {
                    self.facts
                        .pointers
                        .mentions
                        .push((line, text.trim().to_owned()));
                }
                self.words(&text);
            }
            Event::Text(text) => self.words(&text),
            _ => {}
        }
    }

    fn words(&mut self, text: &str) {
        if let Some(heading) = &mut self.heading {
            heading.text += text;
        }
        if let Some(row) = self.rows.last_mut().filter(|_| !self.is_in_link) {
            // More than one letter, because a ticked checkbox is an `x`.
            row.has_words |= text
                .chars()
                .filter(|character| character.is_alphabetic())
                .count()
                > 1;
        }
    }
}

fn link_pointer(page: &str, address: &str, line: u32) -> Option<FilePointer> {
    let (path, range) = split_range(address);
    let path = percent_decoded(path.split(['#', '?']).next()?);
    if path.is_empty() || path.contains(':') || path.starts_with("//") {
        return None;
    }
    let target = match path.strip_prefix('/') {
        Some(from_root) => paths::follow("", from_root),
        None => paths::follow(paths::folder_of(page), &path),
    };
    Some(FilePointer {
        class: EdgeClass::DescribedLink,
        choices: vec![target?],
        range,
        line,
    })
}

fn percent_decoded(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        let byte = piece
            .get(..2)
            .and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.push(byte.unwrap_or(b'%'));
        bytes.extend(&piece.as_bytes()[if byte.is_some() { 2 } else { 0 }..]);
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
