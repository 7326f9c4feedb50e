//! The parts of a document that are found line by line, because Markdown doesn't know them.

use graph::{EdgeClass, Stage};

use super::mention::{self, parse_range};
use super::{DocumentFacts, FilePointer, Task};
use graph::paths;

const LONGEST_TEXT: usize = 400;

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
    let (mut next_offset, mut is_in_snippet_list) = (0, false);
    for (line, whole) in (1..).zip(text.split_inclusive('\n')) {
        let content = whole.trim_start_matches([' ', '\t', '\u{a0}', '>']);
        let margin = &whole[..whole.len() - content.len()];
        let offset = next_offset + margin.len();
        next_offset += whole.len();
        // MkDocs also takes a list of files between two bare marks.
        let is_bare_mark = content.trim_end() == "--8<--";
        is_in_snippet_list ^= is_bare_mark;
        let listed = (is_in_snippet_list && !is_bare_mark).then(|| format!("--8<-- {content}"));
        facts.pointers.files.extend(include(
            path,
            listed.as_deref().unwrap_or(content).trim_end(),
            line,
        ));
        if !is_live(offset) {
            continue;
        }
        let item = list_item(content);
        if let Some((stage, text)) = item.and_then(task) {
            let indent = margin
                .chars()
                .map(|space| if space == '\t' { 4 } else { 1 })
                .sum();
            facts.outline.tasks.push(Task {
                stage,
                indent,
                text: shortened(text),
                line,
            });
        } else if let Some(goal) = goal(item.unwrap_or(content)) {
            facts.outline.goals.push((line, shortened(goal)));
        }
        if let Some(item) = item.filter(|_| has_bare_paths) {
            let outside_spans = item.split('`').step_by(2);
            let paths = outside_spans
                .flat_map(str::split_whitespace)
                .filter_map(mention::bare_path);
            facts
                .pointers
                .mentions
                .extend(paths.map(|path| (line, path.to_owned())));
        }
    }
}

fn shortened(text: &str) -> String {
    let text = text.split("<!--").next().unwrap_or(text).trim();
    match text.floor_char_boundary(LONGEST_TEXT) {
        end if end < text.len() => format!("{}…", &text[..end]),
        _ => text.to_owned(),
    }
}

/// What follows a list's bullet or number.
fn list_item(line: &str) -> Option<&str> {
    let after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = match after_digits.len() < line.len() {
        true => after_digits.strip_prefix(['.', ')'])?,
        false => line.strip_prefix(['-', '*', '+', '•'])?,
    };
    rest.starts_with(char::is_whitespace)
        .then(|| rest.trim_start())
}

fn task(item: &str) -> Option<(Option<Stage>, &str)> {
    let (mark, rest) = item.strip_prefix('[')?.split_once(']')?;
    let stage = match mark.trim() {
        // A link whose text is `x`.
        _ if rest.starts_with('(') => return None,
        "" => Stage::NotStarted,
        "x" | "X" | "✓" | "✔" => Stage::Complete,
        "-" | "~" | "/" => Stage::InProgress,
        _ => return (mark.len() > 1 && !mark.contains(' ')).then_some((None, item)),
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
            (
                command.ends_with("include").then_some(written)?,
                vec![folder],
            )
        }
        _ => {
            let quoted = content.strip_prefix("--8<--")?.trim();
            (quoted.trim_matches(['"', '\'']), vec!["", "docs", folder])
        }
    };
    let (path, lines) = written.split_once(':').unwrap_or((written, ""));
    let choices = bases
        .into_iter()
        .filter_map(|base| paths::follow(base, path))
        .collect();
    let range = parse_range(&lines.replace(':', "-"));
    (!path.is_empty()).then_some(FilePointer {
        class: EdgeClass::Embedded,
        choices,
        range,
        line,
    })
}
