//! Lines of reStructuredText, and what their starts say.

const TAB_WIDTH: usize = 8;

/// One line.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// It counts from 1.
    pub number: u32,
    /// The column at which the content starts.
    pub indent: usize,
    /// Where the content starts in the page.
    pub offset: usize,
    /// The line without the white space around it.
    pub content: &'a str,
}

pub(super) fn split(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut next_offset = 0;
    let numbered = (1..).zip(text.split_inclusive('\n'));
    numbered.map(move |(number, whole)| {
        let content = whole.trim_start();
        let margin = &whole[..whole.len() - content.len()];
        let offset = next_offset + margin.len();
        next_offset += whole.len();
        Line {
            number,
            indent: margin.chars().fold(0, column_after),
            offset,
            content: content.trim_end(),
        }
    })
}

fn column_after(column: usize, character: char) -> usize {
    match character {
        '\t' => (column / TAB_WIDTH + 1) * TAB_WIDTH,
        _ => column + 1,
    }
}

/// The punctuation mark that all of an unindented `line` is drawn with.
pub(super) fn adornment(line: &Line<'_>) -> Option<char> {
    let first = line.content.chars().next()?;
    let is_drawn = first.is_ascii_punctuation() && line.content.chars().all(|c| c == first);
    (is_drawn && line.indent == 0).then_some(first)
}

/// What follows the bullet or number at the start of `content`.
fn after_bullet(content: &str) -> Option<&str> {
    let after_number = content.trim_start_matches(|c: char| c.is_ascii_digit() || c == '#');
    let rest = if after_number.len() < content.len() {
        after_number.strip_prefix(['.', ')'])?
    } else {
        content.strip_prefix(['-', '*', '+', '•'])?
    };
    rest.starts_with([' ', '\t']).then(|| rest.trim_start())
}

impl<'a> Line<'a> {
    pub fn is_blank(&self) -> bool {
        self.content.is_empty()
    }

    pub fn is_doctest(&self) -> bool {
        self.content.starts_with(">>>")
    }

    pub fn is_list_item(&self) -> bool {
        after_bullet(self.content).is_some()
    }

    /// Whether it ends the paragraph before it, with no blank line between them.
    pub fn starts_a_block(&self) -> bool {
        self.is_list_item() || self.is_doctest() || self.explicit_markup().is_some()
    }

    /// What follows the two dots that start a directive, comment, footnote or link target.
    pub fn explicit_markup(&self) -> Option<&'a str> {
        let rest = self.content.strip_prefix("..")?;
        (rest.is_empty() || rest.starts_with([' ', '\t'])).then(|| rest.trim_start())
    }

    /// The name and value of a directive's option, as in `:lines: 1-5`.
    pub fn option(&self) -> Option<(&'a str, &'a str)> {
        let (name, value) = self.content.strip_prefix(':')?.split_once(':')?;
        (value.is_empty() || value.starts_with([' ', '\t'])).then(|| (name, value.trim()))
    }

    /// The text of a list item, as a line of its own. A row of a `list-table` has two bullets.
    pub fn without_bullets(mut self) -> Self {
        while let Some(rest) = after_bullet(self.content) {
            let bullet = &self.content[..self.content.len() - rest.len()];
            self.indent = bullet.chars().fold(self.indent, column_after);
            self.offset += bullet.len();
            self.content = rest;
        }
        self
    }
}
