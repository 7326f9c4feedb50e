//! Text that can be searched, and how it is cut into words.

/// A symbol or a passage of a document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextUnit {
    /// A symbol's id, or a page's path and the passage's heading.
    pub id: String,
    /// A symbol's kind, or [`TextUnit::PASSAGE`].
    pub kind: String,
    /// A symbol's name, or a passage's heading.
    pub name: String,
    /// A symbol's qualified name, or the headings above a passage.
    pub context: Vec<String>,
    /// A symbol's head.
    pub signature: String,
    /// A symbol's doc comment.
    pub doc: String,
    /// Its text.
    pub body: String,
    /// Its first line.
    pub line: u32,
    /// Its last line.
    pub end_line: u32,
}

impl TextUnit {
    /// The kind of a passage.
    pub const PASSAGE: &str = "doc";
}

/// The words of `text` in lower case, with names split at underscores and changes of case.
pub fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for run in text.split(|character: char| !character.is_alphanumeric()) {
        let mut start = 0;
        let mut before = ' ';
        let mut characters = run.char_indices().peekable();
        while let Some((at, character)) = characters.next() {
            // A capital after a capital starts a word only before lower case, as in `HTTPServer`.
            let lower_follows = characters
                .peek()
                .is_some_and(|(_, next)| next.is_lowercase());
            if at > 0 && character.is_uppercase() && (!before.is_uppercase() || lower_follows) {
                words.push(run[start..at].to_lowercase());
                start = at;
            }
            before = character;
        }
        if !run.is_empty() {
            words.push(run[start..].to_lowercase());
        }
    }
    words
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_are_split_at_case_and_underscores() {
        let expected = [
            "parse",
            "http",
            "server",
            "v2",
            "max",
            "size",
            "\u{e9}t\u{e9}",
        ];
        assert_eq!(
            super::words("parseHTTPServer_v2(MAX_SIZE, \u{c9}t\u{e9})"),
            expected
        );
    }
}
