//! Finds the markup between backticks in a paragraph of reStructuredText.

use std::ops::Range;

/// What backticks make of the text between them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Markup<'a> {
    /// Text in double backticks.
    Literal,
    /// Text with a role, whose name is empty for the default role.
    Role(&'a str),
    /// Text that an underscore follows.
    Link,
}

/// One piece of markup.
pub(super) struct Span<'a> {
    pub markup: Markup<'a>,
    pub content: &'a str,
    /// All of it, with its role and backticks.
    pub range: Range<usize>,
    /// How many lines of the paragraph end before it.
    pub lines_before: u32,
}

impl<'a> Span<'a> {
    /// The two parts of `title <target>`.
    pub fn title_and_target(&self) -> Option<(&'a str, &'a str)> {
        let (title, target) = self.content.strip_suffix('>')?.rsplit_once('<')?;
        (self.markup != Markup::Literal).then(|| (title.trim(), target.trim()))
    }
}

/// The spans of `text`, in order.
pub(super) fn spans(text: &str) -> Vec<Span<'_>> {
    let mut spans = Vec::<Span<'_>>::new();
    let mut from = 0;
    while let Some(start) = text[from..].find('`').map(|at| from + at) {
        let is_literal = text[start..].starts_with("``");
        let quote = if is_literal { "``" } else { "`" };
        let inside = start + quote.len();
        let before = &text[from..start];
        let opens = !before.ends_with(|c: char| c.is_alphanumeric() || c == '\\')
            && !text[inside..].starts_with(char::is_whitespace);
        if !opens {
            from = inside;
            continue;
        }
        let Some(close) = text[inside..].find(quote).map(|at| inside + at) else {
            break;
        };
        let mut range = start..close + quote.len();
        let after = &text[range.end..];
        let markup = if is_literal {
            Markup::Literal
        } else if let Some(role) = role_at_end(before) {
            range.start -= role.len() + "::".len();
            Markup::Role(role)
        } else if let Some(role) = role_at_start(after) {
            range.end += role.len() + "::".len();
            Markup::Role(role)
        } else if after.starts_with('_') {
            range.end += after.len() - after.trim_start_matches('_').len();
            Markup::Link
        } else {
            Markup::Role("")
        };
        let (counted_to, counted) = spans
            .last()
            .map_or((0, 0), |last| (last.range.start, last.lines_before));
        let line_ends = text[counted_to..range.start].matches('\n').count();
        from = range.end;
        spans.push(Span {
            markup,
            content: &text[inside..close],
            range,
            lines_before: counted + line_ends as u32,
        });
    }
    spans
}

fn is_role_part(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, ':' | '-' | '_' | '+')
}

/// The name in the `:role:` that `text` ends with.
fn role_at_end(text: &str) -> Option<&str> {
    let word = &text[text.trim_end_matches(is_role_part).len()..];
    let (_, role) = word.strip_suffix(':')?.split_once(':')?;
    Some(role)
}

/// The name in the `:role:` that `text` starts with.
fn role_at_start(text: &str) -> Option<&str> {
    let word = &text[..text.len() - text.trim_start_matches(is_role_part).len()];
    word.strip_prefix(':')?.strip_suffix(':')
}

/// `text` as a reader sees it, without roles and backticks.
pub(super) fn plain_text(text: &str) -> String {
    let mut plain = String::new();
    let mut from = 0;
    for span in spans(text) {
        plain += &unescaped(&text[from..span.range.start]);
        plain += match span.title_and_target() {
            Some((title, _)) => title,
            None if span.markup == Markup::Literal => span.content,
            None => span.content.trim_start_matches(['~', '!', '.']),
        };
        from = span.range.end;
    }
    plain + &unescaped(&text[from..])
}

/// `text` without its backslashes. An escaped space only ends markup, and is not shown.
fn unescaped(text: &str) -> String {
    text.replace("\\ ", "").replace('\\', "")
}
