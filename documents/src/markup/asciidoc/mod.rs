//! The blocks of AsciiDoc: titles, prose, and those that state nothing.

mod includes;
mod inline;

use self::includes::Attributes;
use super::page::Page;
use crate::{DocumentFacts, split_front_matter};

/// The marks that underline a title in the older, two-line form, by level.
const UNDERLINES: [char; 5] = ['=', '-', '~', '^', '+'];
const SHORTEST_DELIMITER: usize = 4;
const DEEPEST_LEVEL: usize = 6;

/// How the lines of a block count.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    Prose,
    /// Only its includes count.
    Verbatim,
    Comment,
}

/// Where the reader is.
#[derive(Clone, Copy)]
enum Place<'a> {
    /// Before a block, which has this content if its attributes have said so.
    Between(Option<Content>),
    /// In a block that ends at a blank line.
    Paragraph(Content),
    /// In a block that is no prose, and ends at this delimiter.
    Delimited(Content, &'a str),
    /// At the underline of a title.
    Underline,
}

struct Reader<'a> {
    page: Page<'a>,
    attributes: Attributes,
    is_in_table: bool,
}

pub(crate) fn read(path: &str, text: &str, facts: &mut DocumentFacts) {
    let mut reader = Reader {
        page: Page::new(path, facts),
        attributes: Attributes::default(),
        is_in_table: false,
    };
    let (_, body_start) = split_front_matter(text);
    let first_line = text[..body_start].matches('\n').count() as u32 + 1;
    let lines = text[body_start..].lines().map(str::trim_end);
    let mut lines = (first_line..).zip(lines).peekable();
    let mut place = Place::Between(None);
    while let Some((number, line)) = lines.next() {
        let next = lines.peek().map_or("", |(_, next)| next);
        place = reader.read_line(place, line, next, number);
    }
    reader.page.finish();
}

impl Reader<'_> {
    /// Reads `line`, and returns where that leaves the reader.
    fn read_line<'t>(
        &mut self,
        place: Place<'t>,
        line: &'t str,
        next: &str,
        number: u32,
    ) -> Place<'t> {
        let (content, style) = match place {
            Place::Underline => return Place::Between(None),
            Place::Delimited(_, delimiter) if line == delimiter => return Place::Between(None),
            Place::Delimited(content, _) => {
                self.read_content(content, line, number);
                return place;
            }
            Place::Paragraph(content) => (Some(content), None),
            Place::Between(style) => (None, style),
        };
        // A lone plus sign attaches the next block to a list item.
        if line.is_empty() || line == "+" {
            return Place::Between(style);
        }
        if let Some(opened) = self.open_block(line, style) {
            return opened;
        }
        if line.starts_with("//") {
            self.page.add_comment(line, number);
            return place;
        }
        if matches!(content, None | Some(Content::Prose))
            && let Some(attributes) = block_attributes(line)
        {
            return Place::Between(content_of_style(attributes).or(style));
        }
        let Some(content) = content else {
            return self.start_block(style, line, next, number);
        };
        self.read_content(content, line, number);
        place
    }

    /// Where the reader is after `line`, if that is a delimiter.
    fn open_block<'t>(&mut self, line: &'t str, style: Option<Content>) -> Option<Place<'t>> {
        if line.starts_with("```") && !line[3..].contains('`') {
            return Some(Place::Delimited(Content::Verbatim, "```"));
        }
        if line.starts_with("|===") {
            self.is_in_table = !self.is_in_table;
            return Some(Place::Between(None));
        }
        let is_drawn_with = |mark| line.len() >= SHORTEST_DELIMITER && is_all(line, mark);
        let content = if is_drawn_with('/') {
            Content::Comment
        } else if ['-', '.', '+'].into_iter().any(is_drawn_with) {
            Content::Verbatim
        } else if line == "--" || ['=', '*', '_'].into_iter().any(is_drawn_with) {
            style.unwrap_or(Content::Prose)
        } else {
            return None;
        };
        if content == Content::Prose {
            return Some(Place::Between(None));
        }
        Some(Place::Delimited(content, line))
    }

    /// Reads a `line` that is outside all paragraphs.
    fn start_block(
        &mut self,
        style: Option<Content>,
        line: &str,
        next: &str,
        number: u32,
    ) -> Place<'static> {
        if self.attributes.define(line) {
            return Place::Between(style);
        }
        if line.starts_with("include::") || is_conditional(line) {
            self.read_content(style.unwrap_or(Content::Prose), line, number);
            return Place::Between(None);
        }
        let is_block_title = line.starts_with('.') && !line[1..].starts_with(['.', ' ']);
        if is_block_title {
            self.read_content(Content::Prose, line, number);
            return Place::Between(style);
        }
        if style.is_none() {
            if let Some((level, title)) = one_line_title(line) {
                self.read_title(level, title, number);
                return Place::Between(None);
            }
            if let Some(level) = underlined_level(line, next) {
                self.read_title(level, line, number);
                return Place::Underline;
            }
        }
        let is_indented = line.starts_with([' ', '\t']);
        let mut content = style.unwrap_or(Content::Prose);
        if style.is_none() && is_indented && !is_list_item(line) && !self.is_in_table {
            content = Content::Verbatim;
        }
        self.read_content(content, line, number);
        Place::Paragraph(content)
    }

    fn read_title(&mut self, level: usize, title: &str, number: u32) {
        let shown = inline::plain_text(title);
        self.page.add_heading(level, &shown, number);
        self.read_content(Content::Prose, title, number);
    }

    fn read_content(&mut self, content: Content, line: &str, number: u32) {
        if content == Content::Comment {
            self.page.add_comment(line, number);
        } else if let Some(include) = line.strip_prefix("include::") {
            includes::read(&mut self.page, &self.attributes, include, number);
        } else if content == Content::Prose {
            for text in inline::monospaced(line) {
                self.page.add_mention(text, number, None);
            }
            if self.is_in_table || is_list_item(line) {
                for address in inline::described_links(line) {
                    let address = self.attributes.expand(address);
                    if !address.contains('{') {
                        self.page.add_described_link(&address, number);
                    }
                }
            }
        }
    }
}

fn is_all(line: &str, mark: char) -> bool {
    line.chars().all(|character| character == mark)
}

fn is_conditional(line: &str) -> bool {
    let directives = ["ifdef::", "ifndef::", "ifeval::", "endif::"];
    directives.iter().any(|start| line.starts_with(start))
}

fn is_list_item(line: &str) -> bool {
    let Some((marker, _)) = line.trim_start().split_once([' ', '\t']) else {
        return false;
    };
    let after_number = marker.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_bullet = marker == "-" || is_all(marker, '*') || is_all(marker, '.');
    is_bullet || after_number == "." || line.contains(":: ")
}

/// The inside of a line such as `[source,java]`.
fn block_attributes(line: &str) -> Option<&str> {
    let inside = line.strip_prefix('[')?.strip_suffix(']')?;
    (!inside.contains('`')).then_some(inside)
}

/// The content of a block with these `attributes`, if they make it other than prose.
fn content_of_style(attributes: &str) -> Option<Content> {
    let style = attributes.split([',', '#', '%', '.']).next()?;
    match style.trim() {
        "comment" => Some(Content::Comment),
        "source" | "listing" | "literal" | "pass" | "stem" => Some(Content::Verbatim),
        // A language alone makes a source block.
        "" if attributes.starts_with(',') => Some(Content::Verbatim),
        _ => None,
    }
}

/// The level and text of `== Title`, which may also be written with `#`.
fn one_line_title(line: &str) -> Option<(usize, &str)> {
    let (marks, title) = line.split_once([' ', '\t'])?;
    let is_marked = is_all(marks, '=') || is_all(marks, '#');
    if !is_marked || !(1..=DEEPEST_LEVEL).contains(&marks.len()) {
        return None;
    }
    let title = title.trim();
    let unclosed = title.strip_suffix(marks).filter(|rest| rest.ends_with(' '));
    Some((marks.len(), unclosed.unwrap_or(title)))
}

/// The level of `title`, if `next` underlines it. Their lengths differ by one at most.
fn underlined_level(title: &str, next: &str) -> Option<usize> {
    let is_titular = !title.starts_with([' ', '\t']) && title.contains(char::is_alphanumeric);
    if !is_titular || next.len() < 2 || next.len().abs_diff(title.chars().count()) > 1 {
        return None;
    }
    let position = UNDERLINES.iter().position(|mark| is_all(next, *mark))?;
    Some(position + 1)
}
