//! What search looks at: the text of each symbol, and each passage of a document.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use graph::words::words;
use graph::{Symbol, TextUnit};

use crate::{Format, extract_document, split_front_matter};

/// A passage ends at the first blank line past this many bytes.
const PASSAGE_LENGTH: usize = 1000;
/// The most of a body that is looked at.
const LONGEST_BODY: usize = 6000;
/// A longer word is a hash or encoded data.
const LONGEST_WORD: usize = 32;

/// The most words of a unit that are embedded. The cost grows with them, and the start says most.
const MOST_EMBEDDED_WORDS: usize = 96;

/// The text that stands for `unit` to an embedding model: plain words, as such models are trained
/// on prose. It has no path or module in it, so a moved function keeps its vector.
pub fn embedded_text(unit: &TextUnit) -> String {
    let spelled = |text: &str| words(text).join(" ");
    let text = if unit.kind == TextUnit::PASSAGE {
        format!("{}: {}", unit.context.join(", "), spelled(&unit.body))
    } else {
        let own_name = unit.id.rsplit_once('#').map_or(&*unit.name, |(_, id)| id);
        let mut seen: HashSet<_> = words(own_name)
            .into_iter()
            .chain(words(&unit.doc))
            .collect();
        // Code repeats its names, and a second mention tells the model nothing.
        let mut body = words(&unit.body);
        body.retain(|word| word.len() > 1 && seen.insert(word.clone()));
        let doc = Vec::from_iter(unit.doc.split_whitespace().take(MOST_EMBEDDED_WORDS / 2));
        format!(
            "{}: {} {}",
            spelled(own_name),
            doc.join(" "),
            body.join(" ")
        )
    };
    let shortened = text
        .split_whitespace()
        .map(|word| &word[..word.floor_char_boundary(LONGEST_WORD)]);
    Vec::from_iter(shortened.take(MOST_EMBEDDED_WORDS)).join(" ")
}

/// One unit to embed for each of a file's `symbols`. A body leaves out the symbols inside it.
pub fn symbol_units(source: &str, symbols: &[Symbol]) -> Vec<TextUnit> {
    let mut bodies = vec![String::new(); symbols.len()];
    // Symbols are in source order, so the last one that spans a line is the innermost.
    let mut open = Vec::new();
    let mut next = 0;
    for (number, line) in (1..).zip(source.lines()) {
        while symbols
            .get(next)
            .is_some_and(|symbol| symbol.line <= number)
        {
            open.push(next);
            next += 1;
        }
        while open.pop_if(|at| symbols[*at].end_line < number).is_some() {}
        if let Some(&at) = open.last() {
            append(&mut bodies[at], line, LONGEST_BODY);
        }
    }
    let unit = |(symbol, body)| unit_of(symbol, body);
    symbols.iter().zip(bodies).map(unit).collect()
}

pub(crate) fn unit_of(symbol: &Symbol, body: String) -> TextUnit {
    TextUnit {
        id: symbol.id.to_string(),
        kind: symbol.kind.name().to_owned(),
        name: symbol.name.to_string(),
        context: vec![symbol.qualified_name.clone()],
        signature: symbol.signature.clone(),
        doc: symbol.doc.clone(),
        body,
        line: symbol.line,
        end_line: symbol.end_line,
    }
}

/// Adds as much of `line` as leaves `body` within `longest` bytes.
pub(crate) fn append(body: &mut String, line: &str, longest: usize) {
    let room = longest.saturating_sub(body.len());
    if room > 0 {
        *body += &line[..line.floor_char_boundary(room)];
        body.push('\n');
    }
}

/// The passages of the page `text` at `path`: one for each heading, and more for a long one.
pub fn passage_units(path: &str, text: &str) -> Vec<TextUnit> {
    let facts = extract_document(path, text);
    let lines: Vec<_> = text.lines().collect();
    let body_offset = match Format::of(path) {
        // What looks like front matter there is a title with an overline.
        Some(Format::ReStructuredText) => 0,
        _ => split_front_matter(text).1,
    };
    let mut start = text[..body_offset].matches('\n').count();
    // The level and title of each heading that the passage at hand is under, outermost first.
    let mut trail: Vec<(u8, &str)> = Vec::new();
    let mut units = Vec::new();
    let mut uses = HashMap::<String, u32>::new();
    // Each heading ends the passages before it, and the end of the text ends the last.
    let headings = facts.outline.headings.iter().map(Some).chain([None]);
    for heading in headings {
        let end = heading
            .map_or(lines.len(), |heading| heading.line as usize - 1)
            .max(start);
        for range in chunks(&lines, start..end) {
            let mut body = String::new();
            for line in &lines[range.clone()] {
                append(&mut body, line, LONGEST_BODY);
            }
            let name = trail.last().map_or(&*facts.title, |(_, title)| title);
            // The id comes from the heading, so that a vector still finds its passage after others
            // have come or gone.
            let slug = words(name).join("-");
            let count = uses
                .entry(slug.clone())
                .and_modify(|count| *count += 1)
                .or_insert(1);
            units.push(TextUnit {
                id: match count {
                    1 => format!("{path}#{slug}"),
                    _ => format!("{path}#{slug}~{count}"),
                },
                kind: TextUnit::PASSAGE.to_owned(),
                name: name.to_owned(),
                context: trail.iter().map(|(_, title)| (*title).to_owned()).collect(),
                signature: String::new(),
                doc: String::new(),
                body,
                line: range.start as u32 + 1,
                end_line: range.end as u32,
            });
        }
        if let Some(heading) = heading {
            trail.retain(|(level, _)| *level < heading.level);
            trail.push((heading.level, &heading.text));
        }
        start = end;
    }
    units
}

/// `range` cut at blank lines, without the blank lines at the ends of the pieces.
fn chunks(lines: &[&str], range: Range<usize>) -> Vec<Range<usize>> {
    let mut chunks: Vec<Range<usize>> = Vec::new();
    let mut length = usize::MAX;
    for (at, line) in lines.iter().enumerate().take(range.end).skip(range.start) {
        if line.trim().is_empty() {
            continue;
        }
        match chunks.last_mut() {
            Some(last) if length < PASSAGE_LENGTH || (last.end == at && length < LONGEST_BODY) => {
                last.end = at + 1;
                length += line.len();
            }
            _ => {
                chunks.push(at..at + 1);
                length = line.len();
            }
        }
    }
    chunks
}
