//! Plans whose sections are the headings, or the top-level tasks, of one file.

use graph::{Layout, Name, paths};

use super::draft::{Draft, SectionDraft};
use super::labels::task_label;
use crate::{Heading, Outline, Task};

/// Where a section starts.
struct Start<'o> {
    line: u32,
    /// The next heading at this level or above ends the section.
    level: u8,
    key: Option<&'o str>,
    title: &'o str,
}

/// The layout that the headings of a file outside the conventional folders suggest.
pub(super) fn layout_of(outline: &Outline) -> Layout {
    let has = |word| {
        outline
            .headings
            .iter()
            .any(|heading| labelled(heading, word).is_some())
    };
    if has("task") {
        Layout::Superpowers
    } else if has("phase") {
        Layout::SpecKit
    } else if outline.headings.iter().all(|heading| heading.level == 1) {
        Layout::Kiro
    } else {
        Layout::OneFile
    }
}

/// The id and title of a heading such as `Phase 3: Title`.
fn labelled<'o>(heading: &'o Heading, word: &str) -> Option<(&'o str, &'o str)> {
    if !matches!(heading.level, 2 | 3) {
        return None;
    }
    let text = heading
        .text
        .trim_start_matches(|c: char| !c.is_alphanumeric());
    let (first, rest) = text.split_once(' ')?;
    let (key, title) = rest.split_once([':', ' ']).unwrap_or((rest, rest));
    let is_an_id = key.starts_with(|c: char| c.is_ascii_digit()) || key.len() == 1;
    let title = title.trim_start_matches([' ', '-', '—', '–', ':']);
    (first.eq_ignore_ascii_case(word) && is_an_id).then(|| (key.trim_end_matches('.'), title))
}

/// The number that `text` starts with, if any, and the rest.
fn numbered(text: &str) -> (Option<&str>, &str) {
    match task_label(text) {
        Some((key, title)) => (Some(key), title),
        None => (None, text),
    }
}

fn checkboxes(outline: &Outline) -> impl Iterator<Item = &Task> {
    outline.tasks.iter().filter(|task| task.stage.is_some())
}

/// The sections of a Kiro plan, which are its top-level tasks.
fn starts_at_tasks(outline: &Outline) -> Vec<Start<'_>> {
    let margin = checkboxes(outline).map(|task| task.indent).min();
    let mut starts = Vec::new();
    for task in checkboxes(outline).filter(|task| Some(task.indent) == margin) {
        let (key, title) = numbered(&task.text);
        // Kiro writes `- [ ] 2.1` at the margin too.
        let is_subtask = key.is_some_and(|key| key.contains('.'));
        if !is_subtask {
            starts.push(Start {
                line: task.line,
                level: u8::MAX,
                key,
                title,
            });
        }
    }
    starts
}

/// The sections of a Kiro plan that has its tasks under `## Task N:` headings.
fn starts_at_task_headings(outline: &Outline) -> Option<Vec<Start<'_>>> {
    let mut headings = outline.headings.iter();
    let first = headings.find(|heading| labelled(heading, "task").is_some())?;
    // Such headings after a numbered list of tasks are notes on it.
    let mut earlier = checkboxes(outline).take_while(|task| task.line < first.line);
    if earlier.any(|task| task_label(&task.text).is_some()) {
        return None;
    }
    let mut starts = starts_at_headings(Layout::Superpowers, outline);
    starts.retain(|start| start.level <= first.level);
    Some(starts)
}

/// The sections of any other plan, which are some of its headings.
fn starts_at_headings(layout: Layout, outline: &Outline) -> Vec<Start<'_>> {
    let word = if layout == Layout::Superpowers {
        "task"
    } else {
        "phase"
    };
    let has_labels = outline.headings.iter().any(|heading| {
        let counts = heading.level == 2 || layout != Layout::OpenSpec;
        counts && labelled(heading, word).is_some()
    });
    let mut starts: Vec<Start<'_>> = Vec::new();
    for (position, heading) in outline.headings.iter().enumerate() {
        let end = end_of(&outline.headings[position + 1..], heading.level, outline);
        let has_checkboxes =
            || checkboxes(outline).any(|task| (heading.line..=end).contains(&task.line));
        let (key, title) = match (labelled(heading, word), numbered(&heading.text)) {
            (Some((key, title)), _) => (Some(key), title),
            _ if heading.level != 2 || (has_labels && layout == Layout::Superpowers) => continue,
            (None, (Some(key), title)) if !has_labels => (Some(key), title),
            (None, _) if has_checkboxes() => (None, &*heading.text),
            _ => continue,
        };
        // "Phase 2" under "Dependencies" describes a phase, and is none.
        let only_describes = heading.level != 2
            && layout != Layout::Superpowers
            && starts.iter().any(|start| start.level == 2);
        if !only_describes {
            starts.push(Start {
                line: heading.line,
                level: heading.level,
                key,
                title,
            });
        }
    }
    starts
}

/// The last line before the first of `later` that is at `level` or above.
fn end_of(later: &[Heading], level: u8, outline: &Outline) -> u32 {
    let next = later.iter().find(|heading| heading.level <= level);
    next.map_or(outline.line_count, |heading| heading.line - 1)
}

pub(super) fn read(draft: &mut Draft<'_>) {
    let Some((path, outline)) = draft.outlines.get_key_value(&draft.plan.path) else {
        return;
    };
    draft.describe(path, outline);
    add_sections(draft, path, outline, "");
}

/// Reads an OpenSpec change, which may have a `tasks.md` in each of its subfolders.
pub(super) fn read_change(draft: &mut Draft<'_>) {
    let change = draft.plan.location.clone();
    if paths::folder_of(&draft.plan.path) == change {
        read(draft);
    }
    for (path, outline) in draft.documents() {
        let inside = path.get(change.len() + 1..).unwrap_or_default();
        let subfolder = paths::folder_of(inside);
        if paths::file_name(path).eq_ignore_ascii_case("tasks.md") && !subfolder.is_empty() {
            let prefix = format!("{}-", subfolder.replace('/', "-"));
            add_sections(draft, path, outline, &prefix);
        }
    }
}

/// Adds the sections of one file. Their ids start with `prefix`, as each file may count from 1.
fn add_sections(draft: &mut Draft<'_>, path: &Name, outline: &Outline, prefix: &str) {
    let mut starts = match draft.plan.layout {
        Layout::Kiro => {
            starts_at_task_headings(outline).unwrap_or_else(|| starts_at_tasks(outline))
        }
        layout => starts_at_headings(layout, outline),
    };
    if starts.is_empty() && checkboxes(outline).next().is_some() {
        // A bare list of tasks is one section, that no heading ends.
        starts.push(Start {
            line: 1,
            level: 0,
            key: Some("1"),
            title: "Tasks",
        });
    }
    let mut outside = Vec::new();
    let mut next_line = 1;
    for (position, start) in starts.iter().enumerate() {
        let Start {
            line,
            level,
            key,
            title,
        } = *start;
        let first_later = outline
            .headings
            .partition_point(|heading| heading.line <= line);
        let later = &outline.headings[first_later..];
        let before_next = starts
            .get(position + 1)
            .map_or(u32::MAX, |next| next.line - 1);
        let lines = line..=end_of(later, level, outline).min(before_next);
        let key = key.map_or_else(|| slug(title, position), str::to_owned);
        let mut aliases = Vec::new();
        if !prefix.is_empty() {
            aliases.push(key.clone());
        }
        let id = draft.add_section(SectionDraft {
            key: &format!("{prefix}{key}"),
            title,
            status: None,
            path,
            lines: lines.clone(),
            aliases,
            data: None,
        });
        draft.add_checkboxes(&id, path, &lines);
        outside.push(next_line..=line - 1);
        next_line = lines.end() + 1;
    }
    outside.push(next_line..=outline.line_count);
    for lines in outside {
        draft.add_checkboxes(&draft.plan.name.clone(), path, &lines);
    }
}

/// An id for a section that has none.
fn slug(title: &str, position: usize) -> String {
    let lower = title.to_lowercase();
    let words: Vec<_> = lower
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .take(6)
        .collect();
    if words.is_empty() {
        (position + 1).to_string()
    } else {
        words.join("-")
    }
}
