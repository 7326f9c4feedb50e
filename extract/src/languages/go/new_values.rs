//! `new(value)` of Go 1.26, where the grammar knows only `new(Type)`.

fn is_word_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// `text` with another name for each `new` that is given a value, if there is one. The grammar then
/// reads a plain call, and the walker still sees the real name.
pub(super) fn disguised(text: &str) -> Option<Vec<u8>> {
    let mut copy: Option<Vec<u8>> = None;
    for (start, _) in text.match_indices("new(") {
        let is_whole_word = !text[..start].ends_with(is_word_part);
        if is_whole_word && is_value(&text[start + "new".len()..]) {
            copy.get_or_insert_with(|| text.as_bytes().to_vec())[start] = b'N';
        }
    }
    copy
}

/// Whether the text from the opening bracket of a call of `new` on can't be that of a type.
pub(super) fn is_value(arguments: &str) -> bool {
    let argument = arguments.strip_prefix('(').unwrap_or(arguments);
    let argument = argument.trim_start().trim_start_matches('*');
    if argument.starts_with(|first: char| first.is_ascii_digit()) {
        return true;
    }
    let mut open_squares = 0_usize;
    let mut dots = 0;
    let mut word_start = 0;
    let mut follows_squares = false;
    for (at, character) in argument.char_indices() {
        if is_word_part(character) {
            follows_squares = false;
            continue;
        }
        let word = &argument[word_start..at];
        word_start = at + character.len_utf8();
        if matches!(word, "chan" | "func" | "interface" | "struct") {
            return false;
        }
        match character {
            '[' if is_number_index(word, &argument[word_start..]) => return true,
            '[' => open_squares += 1,
            ']' => {
                open_squares = open_squares.saturating_sub(1);
                follows_squares = true;
            }
            // Stopping at every round bracket keeps the work linear.
            '(' => return open_squares == 0 && at > 0,
            ')' => return dots > 1,
            _ if open_squares > 0 || character.is_whitespace() => {}
            '.' if follows_squares => return true,
            '.' => dots += 1,
            '*' if follows_squares => {}
            ',' => {}
            '<' => return !argument[at..].starts_with("<-chan"),
            _ => return true,
        }
    }
    false
}

/// Whether a square bracket between `word` and `rest` holds a number, which no type argument is.
fn is_number_index(word: &str, rest: &str) -> bool {
    !word.is_empty() && rest.starts_with(|first: char| first.is_ascii_digit())
}
