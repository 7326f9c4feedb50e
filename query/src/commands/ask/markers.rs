//! The citation markers in a model's text.

use std::collections::BTreeSet;

/// `text` without the markers that are not from 1 to `count`, and those that it keeps.
/// Brackets in backticks are code.
pub(super) fn checked(text: &str, count: usize) -> (String, BTreeSet<usize>) {
    let mut kept = String::new();
    let mut cited = BTreeSet::new();
    let mut rest = text;
    while let Some(at) = rest.find(['[', '`']) {
        let (before, opened) = rest.split_at(at);
        kept += before;
        let Some((mut numbers, after)) = split_marker(opened) else {
            let (literal, after) = opened.split_at(literal_length(opened));
            kept += literal;
            rest = after;
            continue;
        };
        numbers.retain(|number| (1..=count).contains(number));
        // The space before a marker goes with it, unless another marker follows.
        if numbers.is_empty() && !after.starts_with('[') {
            kept.truncate(kept.trim_end_matches(' ').len());
        }
        for number in numbers {
            kept += &format!("[{number}]");
            cited.insert(number);
        }
        rest = after;
    }
    (kept + rest, cited)
}

/// The numbers of the marker that `text` starts with, such as `[1, 2]`, and what follows it.
fn split_marker(text: &str) -> Option<(Vec<usize>, &str)> {
    let (list, after) = text.strip_prefix('[')?.split_once(']')?;
    let mut numbers = Vec::new();
    for number in list.split(',') {
        numbers.push(number.trim().parse().ok()?);
    }
    Some((numbers, after))
}

/// The length of the code span, unclosed fence or plain bracket that `text` starts with.
fn literal_length(text: &str) -> usize {
    let fence_length = text.len() - text.trim_start_matches('`').len();
    if fence_length == 0 {
        return '['.len_utf8();
    }
    let (fence, inside) = text.split_at(fence_length);
    match inside.find(fence) {
        Some(code_length) => code_length + 2 * fence_length,
        None => fence_length,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn markers_that_point_at_nothing_are_dropped_and_code_is_left_alone() {
        let (text, cited) =
            super::checked("A [9]. B [1, 7,2] `xs[8]` [x] ```\nys[3]``` [0][2] [`", 3);
        assert_eq!(text, "A. B [1][2] `xs[8]` [x] ```\nys[3]``` [2] [`");
        assert_eq!(Vec::from_iter(cited), [1, 2]);
    }
}
