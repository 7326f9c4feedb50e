//! The citation markers in a model's text.

use std::collections::BTreeSet;

/// `text` without the markers that are not from 1 to `count`, and those that it keeps.
/// Brackets in backticks are code.
pub(super) fn checked(text: &str, count: usize) -> (String, BTreeSet<usize>) {
    let (mut kept, mut cited, mut rest) = (String::new(), BTreeSet::new(), text);
    while let Some(at) = rest.find(['[', '`']) {
        kept += &rest[..at];
        rest = &rest[at..];
        let mut length = 1;
        if rest.starts_with('`') {
            let fence = &rest[..rest.len() - rest.trim_start_matches('`').len()];
            length = rest[fence.len()..]
                .find(fence)
                .map_or(fence.len(), |end| end + 2 * fence.len());
        } else if let Some((list, after)) = rest[1..].split_once(']')
            && let Ok(numbers) = list
                .split(',')
                .map(|number| number.trim().parse())
                .collect::<Result<Vec<usize>, _>>()
        {
            let valid = Vec::from_iter(
                numbers
                    .into_iter()
                    .filter(|number| (1..=count).contains(number)),
            );
            if valid.is_empty() && !after.starts_with('[') {
                kept.truncate(kept.trim_end_matches(' ').len());
            }
            kept.extend(valid.iter().map(|number| format!("[{number}]")));
            cited.extend(valid);
            rest = after;
            continue;
        }
        kept += &rest[..length];
        rest = &rest[length..];
    }
    (kept + rest, cited)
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
