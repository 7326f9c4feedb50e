//! The ids that tasks, headings and bugs start with.

/// The `T012`, `1.1` or `2.` that a task or heading starts with, and the rest.
pub(super) fn task_label(text: &str) -> Option<(&str, &str)> {
    let (word, rest) = text
        .trim_start_matches('*')
        .split_once(char::is_whitespace)?;
    let label = word.trim_end_matches(['.', ':', ')', '*']);
    let number = label.strip_prefix('T').unwrap_or(label);
    let is_number = number
        .split('.')
        .all(|part| part.starts_with(|c: char| c.is_ascii_digit()) && part.len() <= 4);
    // A bare number, as in "3 tests", is no label.
    let is_marked = word.contains(['T', '.', ':', ')']);
    (is_number && is_marked).then(|| (label, rest.trim()))
}

/// What a plan says of a bug.
pub(super) struct BugLabel<'a> {
    pub key: &'a str,
    /// This is empty if none is given.
    pub severity: &'a str,
    pub title: &'a str,
}

/// Reads `[BUG-04-074][high] title` or `**BUG-01.1**: title`.
pub(super) fn bug_label(text: &str) -> Option<BugLabel<'_>> {
    let unmarked = text.trim_start_matches(['`', '*', '[']);
    let marks = &text[..text.len() - unmarked.len()];
    if !marks.contains(['[', '*']) || !unmarked.starts_with("BUG-") {
        return None;
    }
    let (key, rest) = unmarked.split_at(unmarked.find([']', '*', ':'])?);
    if key.contains(' ') {
        return None;
    }
    let with_severity = rest
        .strip_prefix(']')
        .and_then(|rest| rest.trim_start().strip_prefix('[')?.split_once(']'));
    let (severity, title) = with_severity.unwrap_or(("", rest));
    let title = title
        .trim_start_matches([']', '`', '*', ':'])
        .trim_start_matches([' ', '—', '-']);
    Some(BugLabel {
        key,
        severity,
        title,
    })
}
