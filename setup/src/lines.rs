//! Line breaks and indentation, as a file has them.

pub(crate) const BREAK_CHARACTERS: [char; 2] = ['\r', '\n'];
pub(crate) const BLANKS: [char; 2] = [' ', '\t'];
/// The longest comes first, because it ends like the second and starts like the third.
const BREAKS: [&str; 3] = ["\r\n", "\n", "\r"];

/// `addition`, whose lines end in `\n`, with the kind of break that ends the first line of `text`.
pub(crate) fn with_breaks_of(text: &str, addition: &str) -> String {
    let rest = text.trim_start_matches(|c| !BREAK_CHARACTERS.contains(&c));
    let line_break = BREAKS.into_iter().find(|kind| rest.starts_with(kind));
    addition.replace('\n', line_break.unwrap_or("\n"))
}

/// None if `text` doesn't start with a line break.
pub(crate) fn without_first_break(text: &str) -> Option<&str> {
    BREAKS.into_iter().find_map(|kind| text.strip_prefix(kind))
}

/// None if `text` doesn't end with a line break.
pub(crate) fn without_last_break(text: &str) -> Option<&str> {
    BREAKS.into_iter().find_map(|kind| text.strip_suffix(kind))
}

/// None if `text` doesn't end with two line breaks.
pub(crate) fn without_empty_last_line(text: &str) -> Option<&str> {
    without_last_break(text).filter(|rest| rest.ends_with(BREAK_CHARACTERS))
}

/// Where the line starts that `offset` is in.
pub(crate) fn start_of_line(text: &str, offset: usize) -> usize {
    let last_break = text[..offset].rfind(BREAK_CHARACTERS);
    last_break.map_or(0, |index| index + 1)
}

/// The blanks at the start of the line that `offset` is in.
pub(crate) fn indentation(text: &str, offset: usize) -> &str {
    let line = &text[start_of_line(text, offset)..];
    &line[..line.len() - line.trim_start_matches(BLANKS).len()]
}
