//! `load<typeof import("x")>()`, which TypeScript's grammar takes for a comparison.

const START: &str = "typeof import(";

/// `text` with each such type argument as one long name, if it has any.
pub(super) fn blank(text: &str) -> Option<Vec<u8>> {
    let mut blanked: Option<Vec<u8>> = None;
    for (start, _) in text.match_indices(START) {
        let inside = &text[start + START.len()..];
        let Some(end) = inside.find([')', '(']) else {
            break;
        };
        let after = inside[end..].strip_prefix(')').unwrap_or_default();
        let after = after.trim_start().strip_prefix('>').unwrap_or_default();
        if !text[..start].trim_end().ends_with('<') || !after.starts_with('(') {
            continue;
        }
        let bytes = blanked.get_or_insert_with(|| text.as_bytes().to_vec());
        let mut filler = b'_';
        for byte in &mut bytes[start..=start + START.len() + end] {
            if *byte == b'\n' {
                filler = b' ';
            } else {
                *byte = filler;
            }
        }
    }
    blanked
}

/// The specifier in the text of a name that [`blank`] has made.
pub(super) fn specifier_in(name: &str) -> Option<&str> {
    let quoted = name.strip_prefix(START)?.strip_suffix(')')?;
    Some(quoted.trim().trim_matches(['"', '\'']))
}
