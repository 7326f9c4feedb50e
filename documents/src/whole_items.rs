//! Work items as their author wrote them: with their further lines, parents and headings.
//!
//! A plan's model keeps only the first line of each item. This finds the rest in the document.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::{LineStarts, split_front_matter};

/// An item is given this many of its parents at most, the nearest ones.
const MOST_PARENTS: usize = 8;

/// A Markdown document, read once for all the sections in it.
#[derive(Debug, Default)]
pub struct ItemSource {
    lines: Vec<Line>,
}

#[derive(Debug)]
struct Line {
    text: String,
    kind: LineKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum LineKind {
    FrontMatter,
    Heading {
        level: u8,
        title: String,
    },
    FenceStart,
    /// A later line of a fenced block.
    Fenced,
    Rule,
    Other,
}

/// Where an item's text ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemExtent {
    /// Where its list item ends.
    ListItem,
    /// At the next item, heading or rule, as a step does whose instructions stand at the margin.
    UntilNextItem,
}

/// One work item.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct WholeItem {
    /// All its lines, without its checkbox, its indentation and the work items inside it.
    pub text: String,
    /// The line and first line's text of each list item around it, outermost first.
    pub parents: Vec<(u32, String)>,
}

/// A heading inside a section, and the lines up to the next heading.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Subsection {
    /// Its first line.
    pub line: u32,
    /// Its title after those of the headings above it. It is empty for the start of the section.
    pub titles: Vec<String>,
    /// The first line of each subsection that holds it.
    pub outer_lines: Vec<u32>,
}

/// The items and subsections of one section.
#[derive(Debug, Default)]
pub struct SectionItems {
    /// The items by their first lines. One that is no list item is missing.
    pub items: BTreeMap<u32, WholeItem>,
    /// For each line that is part of an item, the first line of that item.
    pub owners: BTreeMap<u32, u32>,
    /// The subsections, in order.
    pub subsections: Vec<Subsection>,
}

impl SectionItems {
    /// The subsection that holds `line`.
    pub fn subsection_at(&self, line: u32) -> Option<&Subsection> {
        let later = self.subsections.partition_point(|part| part.line <= line);
        self.subsections[..later].last()
    }
}

/// A list item that the line being read may belong to.
struct OpenEntry<'a> {
    line: u32,
    indent: usize,
    /// The column at which its text starts.
    text_indent: usize,
    text: &'a str,
    is_work_item: bool,
}

impl ItemSource {
    /// Reads the Markdown in `text`.
    pub fn new(text: &str) -> Self {
        let mut lines = Vec::new();
        for line in text.lines() {
            lines.push(Line {
                text: line.to_owned(),
                kind: LineKind::Other,
            });
        }
        let mut source = Self { lines };
        let starts = LineStarts::new(text);
        let (_, body_start) = split_front_matter(text);
        source.mark(1..=starts.line_at(body_start) - 1, &LineKind::FrontMatter);

        let mut title = String::new();
        let parser = Parser::new_ext(&text[body_start..], Options::ENABLE_TABLES);
        for (event, range) in parser.into_offset_iter() {
            let first = starts.line_at(body_start + range.start);
            match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => {
                    let last = starts.line_at((body_start + range.end).saturating_sub(1));
                    source.mark(first..=first, &LineKind::FenceStart);
                    source.mark(first + 1..=last, &LineKind::Fenced);
                }
                Event::Rule => source.mark(first..=first, &LineKind::Rule),
                Event::Start(Tag::Heading { .. }) => title.clear(),
                Event::Text(words) | Event::Code(words) => title += &words,
                Event::End(TagEnd::Heading(level)) => {
                    let heading = LineKind::Heading {
                        level: level as u8,
                        title: title.trim().to_owned(),
                    };
                    source.mark(first..=first, &heading);
                }
                _ => {}
            }
        }
        source
    }

    fn mark(&mut self, numbers: RangeInclusive<u32>, kind: &LineKind) {
        for number in numbers {
            if let Some(line) = self.lines.get_mut(number as usize - 1) {
                line.kind = kind.clone();
            }
        }
    }

    fn line(&self, number: u32) -> Option<&Line> {
        self.lines.get((number as usize).checked_sub(1)?)
    }

    /// The numbered lines in `range` that exist.
    fn lines_in(&self, range: RangeInclusive<u32>) -> impl Iterator<Item = (u32, &Line)> {
        range.map_while(|number| Some((number, self.line(number)?)))
    }

    /// The text of each line in `range`.
    pub fn texts_in(&self, range: RangeInclusive<u32>) -> impl Iterator<Item = &str> {
        self.lines_in(range).map(|(_, line)| &*line.text)
    }

    /// Whether the line with this `number` is front matter.
    pub fn is_front_matter(&self, number: u32) -> bool {
        self.line(number)
            .is_some_and(|line| line.kind == LineKind::FrontMatter)
    }

    /// Reads the section at `range`, whose work items start at `item_lines`.
    pub fn section(
        &self,
        range: RangeInclusive<u32>,
        item_lines: &BTreeSet<u32>,
        extent: ItemExtent,
    ) -> SectionItems {
        let mut section = SectionItems {
            subsections: self.subsections(range.clone()),
            ..SectionItems::default()
        };
        let mut open: Vec<OpenEntry<'_>> = Vec::new();
        let mut follows_text = false;
        let mut margin = 0;
        for (number, line) in self.lines_in(range) {
            let (indent, content) = split_margin(&line.text);
            let entry = list_entry(number, line, item_lines.contains(&number));
            let is_work_item = entry.as_ref().is_some_and(|entry| entry.is_work_item);
            let is_text = line.kind == LineKind::Other && !content.is_empty();
            // Markdown lets a paragraph go on at the margin.
            let is_lazy = follows_text && is_text && entry.is_none() && !starts_block(content);
            follows_text = is_text;

            if !content.is_empty() && line.kind != LineKind::Fenced && !is_lazy {
                let ends_step =
                    is_work_item || matches!(line.kind, LineKind::Heading { .. } | LineKind::Rule);
                let keeps_step = extent == ItemExtent::UntilNextItem && !ends_step;
                while let Some(last) = open.last()
                    && last.indent >= indent
                    && !(keeps_step && last.is_work_item && open.len() == 1)
                {
                    open.pop();
                }
            }
            if is_work_item && let Some(entry) = &entry {
                section.begin_item(entry, &open);
            } else if let Some(owner) = open.iter().rfind(|entry| entry.is_work_item) {
                // The code in a fence keeps its indentation, wherever the fence stands.
                if line.kind != LineKind::Fenced {
                    margin = owner.text_indent.min(indent);
                }
                // A blank line after an inner item also parts the paragraphs of the outer one.
                if let Some(before) = self.line(number - 1)
                    && before.kind == LineKind::Other
                    && before.text.trim().is_empty()
                {
                    section.continue_item(owner.line, number - 1, before, margin);
                }
                section.continue_item(owner.line, number, line, margin);
            }
            open.extend(entry);
        }
        for item in section.items.values_mut() {
            item.text.truncate(item.text.trim_end().len());
        }
        section
    }

    fn subsections(&self, range: RangeInclusive<u32>) -> Vec<Subsection> {
        let start = *range.start();
        let mut subsections = vec![Subsection {
            line: start,
            ..Subsection::default()
        }];
        let mut above: Vec<(u32, u8, &String)> = Vec::new();
        for (number, line) in self.lines_in(range) {
            let LineKind::Heading { level, title } = &line.kind else {
                continue;
            };
            let is_title_of_section = number == start || (*level == 1 && above.is_empty());
            if is_title_of_section {
                continue;
            }
            above.retain(|(_, outer_level, _)| outer_level < level);
            let outer_lines = above.iter().map(|(line, ..)| *line).collect();
            above.push((number, *level, title));
            subsections.push(Subsection {
                line: number,
                titles: above.iter().map(|(.., title)| (*title).clone()).collect(),
                outer_lines,
            });
        }
        subsections
    }
}

impl SectionItems {
    fn begin_item(&mut self, entry: &OpenEntry<'_>, around: &[OpenEntry<'_>]) {
        let mut parents = Vec::new();
        for parent in &around[around.len().saturating_sub(MOST_PARENTS)..] {
            parents.push((parent.line, without_comment(parent.text).to_owned()));
        }
        let text = without_comment(entry.text).to_owned();
        self.items.insert(entry.line, WholeItem { text, parents });
        self.owners.insert(entry.line, entry.line);
    }

    /// Adds `line` to the item that starts at `owner`, without `margin` columns of its indentation.
    fn continue_item(&mut self, owner: u32, number: u32, line: &Line, margin: usize) {
        let Some(item) = self.items.get_mut(&owner) else {
            return;
        };
        self.owners.insert(number, owner);
        let is_blank = line.text.trim().is_empty();
        if is_blank && item.text.ends_with('\n') && line.kind != LineKind::Fenced {
            return;
        }
        item.text.push('\n');
        item.text += without_margin(&line.text, margin).trim_end();
    }
}

fn is_margin(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\u{a0}' | '>')
}

fn width(character: char) -> usize {
    if character == '\t' { 4 } else { 1 }
}

/// The width of the indentation and quote marks that `line` starts with, and what follows them.
fn split_margin(line: &str) -> (usize, &str) {
    let content = line.trim_start_matches(is_margin);
    let margin = &line[..line.len() - content.len()];
    (margin.chars().map(width).sum(), content)
}

/// `line` without up to `columns` of its margin.
fn without_margin(line: &str, columns: usize) -> &str {
    let mut removed = 0;
    line.trim_start_matches(|character| {
        let is_removed = removed < columns && is_margin(character);
        removed += width(character);
        is_removed
    })
}

/// Whether `content` is a tag, a comment or a table's row, none of which continues a paragraph.
fn starts_block(content: &str) -> bool {
    content.starts_with(['<', '|']) || content.starts_with("{%")
}

/// The list item that starts at `line`, if one does.
fn list_entry(number: u32, line: &Line, is_work_item: bool) -> Option<OpenEntry<'_>> {
    if line.kind != LineKind::Other {
        return None;
    }
    let (indent, content) = split_margin(&line.text);
    let (bullet, rest) = content.split_once(char::is_whitespace)?;
    let is_number = bullet
        .strip_suffix(['.', ')'])
        .is_some_and(|digits| digits.parse::<u32>().is_ok());
    if !is_number && !matches!(bullet, "-" | "*" | "+" | "•") {
        return None;
    }
    let mut text = rest.trim();
    if is_work_item
        && text.starts_with('[')
        && let Some((_, after_mark)) = text.split_once(']')
    {
        // Kiro marks an optional task with a star.
        text = after_mark.strip_prefix("* ").unwrap_or(after_mark).trim();
    }
    Some(OpenEntry {
        line: number,
        indent,
        text_indent: indent + bullet.chars().count() + 1,
        text,
        is_work_item,
    })
}

/// `text` without the comment that it ends with, such as `<!-- blocked-by:02 -->`.
fn without_comment(text: &str) -> &str {
    let mut rest = text;
    while rest.ends_with("-->")
        && let Some((before, _)) = rest.rsplit_once("<!--")
    {
        rest = before.trim_end();
    }
    rest
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, item_lines: &[u32], extent: ItemExtent) -> SectionItems {
        let item_lines = item_lines.iter().copied().collect();
        ItemSource::new(text).section(1..=u32::MAX, &item_lines, extent)
    }

    #[test]
    fn an_item_has_its_bullets_and_fences_but_not_the_items_inside_it() {
        let text = "- [ ] One <!-- note -->\nlazily\n  - a bullet\n    - [x] Two\n\n  ```\n  - [ ] code\n    indented\n  ```\n\nProse\n";
        let section = read(text, &[1, 4], ItemExtent::ListItem);
        assert_eq!(
            section.items[&1].text,
            "One\nlazily\n- a bullet\n\n```\n- [ ] code\n  indented\n```"
        );
        let parents = [(1, "One".to_owned()), (3, "a bullet".to_owned())];
        assert_eq!(section.items[&4].parents, parents);
        assert_eq!(section.owners.get(&11), None);
    }

    #[test]
    fn a_step_runs_up_to_the_next_one() {
        let text =
            "- [ ] Test\n\n```py\nif a:\n    b\n```\n\nRun it\n\n- [ ] Commit\n\n---\nAfter\n";
        let section = read(text, &[1, 10], ItemExtent::UntilNextItem);
        assert_eq!(
            section.items[&1].text,
            "Test\n\n```py\nif a:\n    b\n```\n\nRun it"
        );
        assert_eq!(section.items[&10].text, "Commit");
    }

    #[test]
    fn a_subsection_has_the_titles_above_it() {
        let text = "---\na: b\n---\n# Title\n## A\n### `B`\n- [ ] x\n## C\n";
        let section = read(text, &[7], ItemExtent::ListItem);
        assert_eq!(section.subsection_at(7).unwrap().titles, ["A", "B"]);
        assert_eq!(section.subsection_at(8).unwrap().titles, ["C"]);
        assert!(section.subsection_at(4).unwrap().titles.is_empty());
    }
}
