//! The JSON files of Taskmaster and beads, whose texts are Markdown.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::plans::PlanTool;
use super::{Data, DocumentFacts, lines, mention};

/// The fields that hold a task's texts.
const TEXTS: [&str; 7] = [
    "title",
    "description",
    "details",
    "testStrategy",
    "design",
    "acceptance_criteria",
    "notes",
];

pub(super) fn read(path: &str, text: &str, facts: &mut DocumentFacts) {
    let problems = &mut facts.outline.problems;
    let is_beads = PlanTool::of_data(path) == Some(PlanTool::Beads);
    let data = if is_beads {
        Data::from_json_lines(text, problems)
    } else {
        Data::from_json(text, problems)
    };
    let mut texts = Vec::new();
    collect_texts(&data, &mut texts);
    for (line, text) in texts {
        read_mentions(text, line, &mut facts.pointers.mentions);
        // Taskmaster's work items are its subtasks.
        if is_beads {
            facts.outline.tasks.extend(lines::checkboxes(text, line));
        }
    }
    facts.pointers.mentions.sort_by_key(|(line, _)| *line);
    facts.pointers.mentions.dedup();
    facts.outline.data = data;
}

/// Finds the texts of all tasks in `data`. A JSON string is on one line, whatever it holds.
fn collect_texts<'d>(data: &'d Data, texts: &mut Vec<(u32, &'d str)>) {
    if data.is_list() {
        for item in data.items() {
            collect_texts(item, texts);
        }
        return;
    }
    let is_task = !data.get("id").is_nothing() && data.get("status").text() != Some("tombstone");
    for (key, value) in data.entries() {
        match value.text() {
            Some(text) if is_task && TEXTS.contains(&&**key) => texts.push((value.line, text)),
            Some(_) => {}
            None => collect_texts(value, texts),
        }
    }
}

/// Notes the code spans of `text`, and its paths, which these tools leave without backticks.
fn read_mentions(text: &str, line: u32, mentions: &mut Vec<(u32, String)>) {
    let mut is_in_block = false;
    for (event, range) in Parser::new(text).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(_)) => is_in_block = true,
            Event::End(TagEnd::CodeBlock) => is_in_block = false,
            Event::Code(span) if mention::parse(&span).is_some() => {
                mentions.push((line, span.trim().to_owned()));
            }
            Event::Text(_) if !is_in_block => {
                // The parser cuts `a/__init__.py` at its underscores, so words come from the source.
                let paths = words_starting_in(text, range).filter_map(mention::bare_path);
                mentions.extend(paths.map(|path| (line, path.to_owned())));
            }
            _ => {}
        }
    }
}

/// The whole words of `text` that start in `range`.
fn words_starting_in(text: &str, range: Range<usize>) -> impl Iterator<Item = &str> {
    let is_in_word = |c: char| !c.is_whitespace() && !"*[]()`".contains(c);
    let starts_within_word = text[..range.start].ends_with(is_in_word);
    let mut own = &text[range.clone()];
    if starts_within_word {
        own = own.trim_start_matches(is_in_word);
    }
    let mut end = range.end;
    if own.ends_with(is_in_word) {
        end = text.len() - text[end..].trim_start_matches(is_in_word).len();
    }
    text[range.end - own.len()..end].split_whitespace()
}
