//! Finds the brackets and operators in a piece of JavaScript, without parsing it.

/// After one of these an operand is due, so `/` starts a pattern and `<` starts a tag.
const BEFORE_OPERAND: &[u8] = b"([{,;:=!&|?";

/// A byte of code that is in no string, pattern or comment.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub at: usize,
    pub byte: u8,
    /// How many brackets are open around it. It is negative for a bracket that closes none.
    pub depth: isize,
    pub starts_operand: bool,
}

pub(super) struct Lexer<'t> {
    bytes: &'t [u8],
    at: usize,
    depth: isize,
    expects_operand: bool,
    /// The depth at which each open `${` of a template string stands.
    substitutions: Vec<isize>,
    has_open_quote: bool,
}

impl<'t> Lexer<'t> {
    pub fn new(code: &'t str) -> Self {
        Self {
            bytes: code.as_bytes(),
            at: 0,
            depth: 0,
            expects_operand: true,
            substitutions: Vec::new(),
            has_open_quote: false,
        }
    }

    fn take(&mut self) -> Option<u8> {
        let byte = *self.bytes.get(self.at)?;
        self.at += 1;
        Some(byte)
    }

    fn sees(&self, text: &str) -> bool {
        let rest = self.bytes.get(self.at..).unwrap_or_default();
        rest.starts_with(text.as_bytes())
    }

    fn skip_past(&mut self, end: &str) {
        while !self.sees(end) && self.take().is_some() {}
        self.at += end.len();
    }

    /// Skips the rest of a string or a pattern, which `quote` ends.
    fn skip_quoted(&mut self, quote: u8) {
        self.expects_operand = false;
        let mut is_in_class = false;
        while let Some(byte) = self.take() {
            match byte {
                b'\\' => self.at += 1,
                b'[' | b']' if quote == b'/' => is_in_class = byte == b'[',
                b'\n' if quote != b'`' => break,
                b'$' if quote == b'`' && self.sees("{") => {
                    self.at += 1;
                    self.substitutions.push(self.depth);
                    self.depth += 1;
                    self.expects_operand = true;
                    return;
                }
                _ if byte == quote && !is_in_class => return,
                _ => {}
            }
        }
        self.has_open_quote = true;
    }

    fn mark(&mut self, byte: u8) -> Mark {
        if matches!(byte, b')' | b']' | b'}') {
            self.depth -= 1;
        }
        let mark = Mark {
            at: self.at - 1,
            byte,
            depth: self.depth,
            starts_operand: self.expects_operand,
        };
        if matches!(byte, b'(' | b'[' | b'{') {
            self.depth += 1;
        }
        let seen = &self.bytes[..self.at];
        self.expects_operand =
            BEFORE_OPERAND.contains(&byte) || seen.ends_with(b"=>") || seen.ends_with(b"return");
        mark
    }
}

impl Iterator for Lexer<'_> {
    type Item = Mark;

    fn next(&mut self) -> Option<Mark> {
        loop {
            match self.take()? {
                b'/' if self.sees("/") => self.skip_past("\n"),
                b'/' if self.sees("*") => self.skip_past("*/"),
                b'/' if self.expects_operand => self.skip_quoted(b'/'),
                quote @ (b'"' | b'\'' | b'`') => self.skip_quoted(quote),
                b'}' if self.substitutions.last() == Some(&(self.depth - 1)) => {
                    self.substitutions.pop();
                    self.depth -= 1;
                    self.skip_quoted(b'`');
                }
                byte if byte.is_ascii_whitespace() => {}
                byte => return Some(self.mark(byte)),
            }
        }
    }
}

/// Whether each bracket and quote in `code` is closed.
pub(super) fn is_balanced(code: &str) -> bool {
    let mut lexer = Lexer::new(code);
    lexer.all(|mark| mark.depth >= 0) && lexer.depth == 0 && !lexer.has_open_quote
}

/// Splits `text`, which follows an opening bracket, around the bracket that closes it.
pub(super) fn split_at_closing(text: &str) -> Option<(&str, &str)> {
    let closing = Lexer::new(text).find(|mark| mark.depth < 0)?;
    Some((&text[..closing.at], &text[closing.at + 1..]))
}

/// Splits `code` around the first `separator` that is in no brackets. A word must stand alone.
pub(super) fn split_at<'t>(code: &'t str, separator: &str) -> Option<(&'t str, &'t str)> {
    let is_word = separator.starts_with(char::is_alphabetic);
    let mut outermost = Lexer::new(code).filter(|mark| mark.depth == 0);
    outermost.find_map(|mark| {
        let (before, rest) = code.split_at_checked(mark.at)?;
        let after = rest.strip_prefix(separator)?;
        let is_apart = before.ends_with([' ', '\t', '\n', ')'])
            && (after.is_empty() || after.starts_with(char::is_whitespace));
        (is_apart || !is_word).then_some((before, after))
    })
}
