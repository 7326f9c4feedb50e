//! The parts of a document that are found line by line, because Markdown doesn't know them.

use graph::{EdgeClass, Stage};

use super::mention::{self, parse_range};
use super::remarks::{RemarkReader, Role};
use super::{DocumentFacts, FilePointer, Task};
use graph::paths;

const LONGEST_TEXT: usize = 400;

/// Notes the includes, tasks, goals, remarks and bare paths in `text`.
///
/// `is_live` says whether an offset is outside code and comments.
pub(super) fn read(
    path: &str,
    text: &str,
    is_live: &dyn Fn(usize) -> bool,
    facts: &mut DocumentFacts,
) {
    // The tools that write these files leave paths without backticks.
    let has_bare_paths =
        paths::file_name(path) == "tasks.md" || path.contains("superpowers/plans/");
    let mut remarks = RemarkReader::default();
    let mut next_offset = 0;
    let mut is_in_snippet_list = false;
    for (line, whole) in (1..).zip(text.split_inclusive('\n')) {
        let content = whole.trim_start_matches([' ', '\t', '\u{a0}', '>']);
        let margin = &whole[..whole.len() - content.len()];
        let offset = next_offset + margin.len();
        next_offset += whole.len();
        // MkDocs also takes a list of files between two bare marks.
        let is_bare_mark = content.trim_end() == "--8<--";
        is_in_snippet_list ^= is_bare_mark;
        let included = if is_in_snippet_list && !is_bare_mark {
            include(path, format!("--8<-- {content}").trim_end(), line)
        } else {
            include(path, content.trim_end(), line)
        };
        facts.pointers.files.extend(included);
        if !is_live(offset) {
            continue;
        }
        let item = list_item(content);
        let indent = margin
            .chars()
            .map(|space| if space == '\t' { 4 } else { 1 })
            .sum();
        let (words, role) = words_and_role(content);
        remarks.read(line, words, item.and(Some(indent)), role);
        if let Some((stage, text)) = item.and_then(task) {
            facts.outline.tasks.push(Task {
                stage,
                indent,
                text: shortened(text),
                line,
            });
        } else if let Some(goal) = goal(item.unwrap_or(content)) {
            facts.outline.goals.push((line, shortened(goal)));
        }
        if has_bare_paths && let Some(item) = item {
            let outside_spans = item.split('`').step_by(2);
            let paths = outside_spans
                .flat_map(str::split_whitespace)
                // spec-workflow sets its lists of files in italics.
                .map(|word| word.trim_end_matches('_'))
                .filter_map(mention::bare_path);
            facts
                .pointers
                .mentions
                .extend(paths.map(|path| (line, path.to_owned())));
        }
    }
    facts.outline.remarks = remarks.remarks;
}

/// The checkboxes in a `text` that lies on one `line` of its file.
pub(super) fn checkboxes(text: &str, line: u32) -> impl Iterator<Item = Task> {
    let outside_fences = text.split("```").step_by(2);
    outside_fences
        .flat_map(str::lines)
        .filter_map(move |whole| {
            let (stage, text) = task(list_item(whole.trim_start())?)?;
            Some(Task {
                stage: Some(stage?),
                indent: 0,
                text: shortened(text),
                line,
            })
        })
}

/// A line without its bullet, checkbox or heading marks, and what sort of line it is.
fn words_and_role(content: &str) -> (&str, Role) {
    let item = list_item(content);
    if let Some((Some(stage), text)) = item.and_then(task) {
        let is_done = !stage.is_open();
        return (text, Role::Title { is_done });
    }
    if content.starts_with('#') {
        let heading = content.trim_start_matches('#');
        return (heading, Role::Title { is_done: false });
    }
    (item.unwrap_or(content), Role::Sentence)
}

/// `text` up to its first comment, and cut if it is long.
pub(crate) fn shortened(text: &str) -> String {
    let text = text.split("<!--").next().unwrap_or(text).trim();
    let end = text.floor_char_boundary(LONGEST_TEXT);
    if end < text.len() {
        format!("{}…", &text[..end])
    } else {
        text.to_owned()
    }
}

/// What follows a list's bullet or number.
fn list_item(line: &str) -> Option<&str> {
    let after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_numbered = after_digits.len() < line.len();
    let rest = if is_numbered {
        after_digits.strip_prefix(['.', ')'])?
    } else {
        line.strip_prefix(['-', '*', '+', '•'])?
    };
    rest.starts_with(char::is_whitespace)
        .then(|| rest.trim_start())
}

/// The stage and text of a list item that has a checkbox. One that has an id instead has no stage.
fn task(item: &str) -> Option<(Option<Stage>, &str)> {
    let (mark, rest) = item.strip_prefix('[')?.split_once(']')?;
    let is_link = rest.starts_with('(');
    if is_link {
        return None;
    }
    let stage = match mark.trim() {
        "" => Stage::NotStarted,
        "x" | "X" | "✓" | "✔" => Stage::Complete,
        "-" | "~" | "/" => Stage::InProgress,
        _ if mark.len() > 1 && !mark.contains(' ') => return Some((None, item)),
        _ => return None,
    };
    // Kiro marks an optional task with a star.
    Some((Some(stage), rest.strip_prefix("* ").unwrap_or(rest)))
}

fn goal(line: &str) -> Option<&str> {
    let (label, rest) = line.split_once(':')?;
    let label = label.trim_matches(['*', '_', ' ']);
    let is_goal = label.eq_ignore_ascii_case("goal") || label.eq_ignore_ascii_case("purpose");
    is_goal.then(|| rest.trim_start_matches(['*', '_']))
}

/// mdBook's `{{#include …}}` and MkDocs' `--8<-- "…"`, which work inside fences too.
fn include(page: &str, content: &str, line: u32) -> Option<FilePointer> {
    let folder = paths::folder_of(page);
    let (written, bases) = match content.split_once("{{#") {
        Some((before, rest)) if !before.ends_with(['\\', '`']) => {
            let (command, rest) = rest.split_once(' ')?;
            let written = rest.split_once("}}")?.0.trim();
            if !command.ends_with("include") {
                return None;
            }
            (written, vec![folder])
        }
        _ => {
            let quoted = content.strip_prefix("--8<--")?.trim();
            (quoted.trim_matches(['"', '\'']), vec!["", "docs", folder])
        }
    };
    let (path, lines) = written.split_once(':').unwrap_or((written, ""));
    if path.is_empty() {
        return None;
    }
    let choices = bases
        .into_iter()
        .filter_map(|base| paths::follow(base, path))
        .collect();
    let range = parse_range(&lines.replace(':', "-"));
    Some(FilePointer {
        class: EdgeClass::Embedded,
        choices,
        range,
        line,
    })
}
