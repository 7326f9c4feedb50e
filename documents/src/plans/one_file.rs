//! Plans whose sections are the headings, or the top-level tasks, of one file.

use graph::Layout;

use super::draft::{Draft, SectionDraft, task_label};
use crate::Heading;
use crate::Outline;

/// Where a section starts: its line, heading level, id if it has one, and title.
type Start<'o> = (u32, u8, Option<&'o str>, &'o str);

/// The layout that the headings of a file outside the conventional folders suggest.
pub(super) fn layout_of(outline: &Outline) -> Layout {
    let has = |word| {
        outline
            .headings
            .iter()
            .any(|heading| labelled(heading, word).is_some())
    };
    match () {
        () if has("task") => Layout::Superpowers,
        () if has("phase") => Layout::SpecKit,
        () if outline.headings.iter().all(|heading| heading.level == 1) => Layout::Kiro,
        () => Layout::OneFile,
    }
}

/// The id and title of a heading such as `Phase 3: Title`.
fn labelled<'o>(heading: &'o Heading, word: &str) -> Option<(&'o str, &'o str)> {
    let text = heading
        .text
        .trim_start_matches(|c: char| !c.is_alphanumeric());
    let (first, rest) = text
        .split_once(' ')
        .filter(|_| matches!(heading.level, 2 | 3))?;
    let (key, title) = rest.split_once([':', ' ']).unwrap_or((rest, rest));
    let is_an_id = key.starts_with(|c: char| c.is_ascii_digit()) || key.len() == 1;
    let title = title.trim_start_matches([' ', '-', '—', '–', ':']);
    (first.eq_ignore_ascii_case(word) && is_an_id).then(|| (key.trim_end_matches('.'), title))
}

fn section_starts(layout: Layout, outline: &Outline) -> Vec<Start<'_>> {
    let checkboxes = || outline.tasks.iter().filter(|task| task.stage.is_some());
    let numbered = |text| task_label(text).map_or((None, text), |(key, title)| (Some(key), title));
    if layout == Layout::Kiro {
        let margin = checkboxes().map(|task| task.indent).min();
        // Kiro writes `- [ ] 2.1` at the margin too.
        let top_level = checkboxes().filter(|task| Some(task.indent) == margin);
        let starts = top_level.map(|task| (task.line, numbered(&task.text)));
        let starts = starts.filter(|(_, (key, _))| !key.is_some_and(|key| key.contains('.')));
        return starts
            .map(|(line, (key, title))| (line, u8::MAX, key, title))
            .collect();
    }
    let word = if layout == Layout::Superpowers {
        "task"
    } else {
        "phase"
    };
    let has_labels = outline
        .headings
        .iter()
        .any(|heading| heading.level == 2 && labelled(heading, word).is_some())
        || (layout != Layout::OpenSpec
            && outline
                .headings
                .iter()
                .any(|heading| labelled(heading, word).is_some()));
    let mut starts = Vec::new();
    for (position, heading) in outline.headings.iter().enumerate() {
        let end = end_of(&outline.headings[position + 1..], heading.level, outline);
        let has_checkboxes = || checkboxes().any(|task| (heading.line..=end).contains(&task.line));
        let (key, title) = match (labelled(heading, word), numbered(&heading.text)) {
            (Some((key, title)), _) => (Some(key), title),
            _ if heading.level != 2 || (has_labels && layout == Layout::Superpowers) => continue,
            (None, (Some(key), title)) if !has_labels => (Some(key), title),
            (None, _) if has_checkboxes() => (None, &*heading.text),
            _ => continue,
        };
        // "Phase 2" under "Dependencies" describes a phase, and is none.
        if heading.level == 2
            || !starts.iter().any(|(_, level, _, _)| *level == 2)
            || layout == Layout::Superpowers
        {
            starts.push((heading.line, heading.level, key, title));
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
    let mut starts = section_starts(draft.plan.layout, outline);
    if starts.is_empty() && outline.tasks.iter().any(|task| task.stage.is_some()) {
        // A bare list of tasks is one section, that no heading ends.
        starts.push((1, 0, Some("1"), "Tasks"));
    }
    let mut outside = Vec::new();
    let mut next_line = 1;
    for (position, &(line, level, key, title)) in starts.iter().enumerate() {
        let later = &outline.headings[outline
            .headings
            .partition_point(|heading| heading.line <= line)..];
        let before_next = starts.get(position + 1).map_or(u32::MAX, |next| next.0 - 1);
        let lines = line..=end_of(later, level, outline).min(before_next);
        let id = draft.add_section(SectionDraft {
            key: &key.map_or_else(|| slug(title, position), str::to_owned),
            title,
            status: None,
            path,
            lines: lines.clone(),
            aliases: Vec::new(),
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
