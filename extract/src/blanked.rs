//! The pieces of a text that were replaced by spaces before it was parsed.

/// A piece of a text that the grammar was not shown.
#[derive(Clone, Copy)]
pub(crate) struct Blanked<'text> {
    pub text: &'text str,
    pub start: usize,
    pub line: u32,
}

impl Blanked<'_> {
    pub fn end(self) -> usize {
        self.start + self.text.len()
    }
}

/// The pieces in which `copy` differs from `text`, as whole words. Spaces don't part two pieces.
pub(crate) fn blanked_pieces<'text>(
    text: &'text str,
    copy: &[u8],
    first_line: u32,
) -> Vec<Blanked<'text>> {
    let mut pieces = Vec::<Blanked<'_>>::new();
    let mut line = first_line;
    let mut start = 0;
    let mut follows_piece = false;
    let is_word_byte = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || *byte > 127;
    for word in text
        .as_bytes()
        .chunk_by(|a, b| is_word_byte(a) && is_word_byte(b))
    {
        let end = start + word.len();
        if word[0].is_ascii_whitespace() {
            line += u32::from(word[0] == b'\n');
        } else if copy.get(start..end) == Some(word) {
            follows_piece = false;
        } else if follows_piece && let Some(piece) = pieces.last_mut() {
            piece.text = &text[piece.start..end];
        } else {
            let text = &text[start..end];
            pieces.push(Blanked { text, start, line });
            follows_piece = true;
        }
        start = end;
    }
    pieces
}
