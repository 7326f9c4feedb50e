//! Types with an `import("…")` in them that TypeScript's grammar can't parse. The parser is shown
//! one long name in its place.

use std::ops::Range;

const IMPORT: &str = "import(";
const QUERY: &str = "typeof ";

/// `text` with a name for each such import, if it has any.
pub(super) fn blank(text: &str) -> Option<Vec<u8>> {
    let mut blanked: Option<Vec<u8>> = None;
    for (start, _) in text.match_indices(IMPORT) {
        let Some(range) = unparsable_import(text, start) else {
            continue;
        };
        let bytes = blanked.get_or_insert_with(|| text.as_bytes().to_vec());
        let mut filler = b'_';
        for byte in &mut bytes[range] {
            if *byte == b'\n' {
                filler = b' ';
            } else {
                *byte = filler;
            }
        }
    }
    blanked
}

/// The bytes of the import at `start`, if it stands where the grammar takes it for an expression.
fn unparsable_import(text: &str, start: usize) -> Option<Range<usize>> {
    let inside = &text[start + IMPORT.len()..];
    let after = inside[inside.find([')', '('])?..].strip_prefix(')')?;
    let end = text.len() - after.len();
    if let Some(before) = text[..start].strip_suffix(QUERY) {
        // `load<typeof import("x")>()`
        let is_argument = before.trim_end().ends_with('<') && after.trim_start().starts_with(">(");
        return is_argument.then_some(before.len()..end);
    }
    // `import("x").Item[]` and `import("x").List<T>`
    let name = after.strip_prefix('.')?;
    let rest = name.trim_start_matches(|next: char| next.is_alphanumeric() || next == '_');
    let is_type = name.starts_with(char::is_uppercase)
        && (rest.starts_with("[]") || rest.starts_with(['<', '>']));
    is_type.then_some(start..end)
}

/// The specifier in the text of a name that [`blank`] has made.
pub(super) fn specifier_in(name: &str) -> Option<&str> {
    let import = name.strip_prefix(QUERY).unwrap_or(name);
    let quoted = import.strip_prefix(IMPORT)?.strip_suffix(')')?;
    Some(quoted.trim().trim_matches(['"', '\'']))
}
