//! Markdoc tags: `{% name key="value" %}`.

use graph::{DependencyKind, EdgeClass};
use serde::{Deserialize, Serialize};

use super::mention::parse_range;
use super::{DocumentFacts, FilePointer, Heading, LineStarts, Relation};
use graph::paths;

const LONGEST_TAG: usize = 4000;
const QUOTES: [(char, char); 3] = [('"', '"'), ('\'', '\''), ('“', '”')];
/// The headings around a reference are looked for among this many before it.
const MOST_HEADINGS_ABOVE: usize = 100;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Tag {
    pub name: String,
    /// A value with no key has the empty one.
    attributes: Vec<(String, String)>,
    pub line: u32,
}

impl Tag {
    pub fn get(&self, key: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|(name, _)| name == key);
        found
            .map(|(_, value)| value.trim())
            .filter(|value| !value.is_empty())
    }

    /// Reads what stands between `{%` and `%}`.
    fn parse(inside: &str, line: u32) -> Self {
        let inside = inside.trim().trim_end_matches('/');
        let (name, mut rest) = inside
            .split_once(char::is_whitespace)
            .unwrap_or((inside, ""));
        let mut attributes = Vec::new();
        while !rest.trim().is_empty() {
            rest = rest.trim_start();
            let is_key = |key: &str| {
                key.trim_end()
                    .chars()
                    .all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'))
            };
            let (key, value) = rest
                .split_once('=')
                .filter(|(key, _)| is_key(key))
                .unwrap_or(("", rest));
            let value = value.trim_start();
            let quoted = QUOTES
                .into_iter()
                .find_map(|(open, close)| value.strip_prefix(open)?.split_once(close));
            let (value, after) = quoted
                .or(value.split_once(char::is_whitespace))
                .unwrap_or((value, ""));
            attributes.push((key.trim_end().to_owned(), value.to_owned()));
            rest = after;
        }
        Self {
            name: name.to_owned(),
            attributes,
            line,
        }
    }
}

pub(super) fn read(
    text: &str,
    starts: &LineStarts,
    is_live: &dyn Fn(usize) -> bool,
    facts: &mut DocumentFacts,
) {
    for (offset, _) in text.match_indices("{%") {
        if !is_live(offset) {
            continue;
        }
        let rest = &text[offset + 2..text.floor_char_boundary(offset + LONGEST_TAG)];
        let Some((inside, _)) = rest.split("{%").next().and_then(|own| own.split_once("%}")) else {
            continue;
        };
        let tag = Tag::parse(inside, starts.line_at(offset));
        match &*tag.name {
            "work" | "spec" | "bug" | "decision" | "milestone" => {
                facts.outline.wrapper.get_or_insert(tag);
            }
            "snippet" | "file-ref" | "expand" => {
                if let Some(written) = tag.get("path")
                    && let Some(path) = paths::follow("", written.trim_start_matches('/'))
                {
                    facts.pointers.files.push(FilePointer {
                        class: EdgeClass::Embedded,
                        choices: vec![path],
                        range: tag.get("lines").and_then(parse_range),
                        line: tag.line,
                    });
                }
            }
            "ref" | "xref" => {
                if let Some(direction) = direction_at(&facts.outline.headings, tag.line)
                    && let Some(other) = tag.get("")
                {
                    facts.outline.relations.push(Relation {
                        kind: DependencyKind::DependsOn,
                        is_reversed: direction == Direction::Blocks,
                        other: other.to_owned(),
                        line: tag.line,
                    });
                }
            }
            _ => {}
        }
    }
}

/// How a document relates to those that it lists under a heading.
#[derive(PartialEq, Eq)]
enum Direction {
    BlockedBy,
    Blocks,
}

/// The direction that the headings around `line` give to a reference there, if they give one.
fn direction_at(headings: &[Heading], line: u32) -> Option<Direction> {
    let above = &headings[..headings.partition_point(|heading| heading.line <= line)];
    let mut level = u8::MAX;
    let mut enclosing = above
        .iter()
        .rev()
        .take(MOST_HEADINGS_ABOVE)
        .filter(|heading| {
            let encloses = heading.level < level;
            level = level.min(heading.level);
            encloses
        });
    enclosing.find_map(
        |heading| match heading.text.to_lowercase().trim_end_matches(':') {
            "blocked by" | "dependencies" | "depends on" => Some(Direction::BlockedBy),
            "blocks" => Some(Direction::Blocks),
            _ => None,
        },
    )
}
