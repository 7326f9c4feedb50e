//! Words and numbers, as the pages write them.

use maud::{Markup, html};
use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use query::printable;

/// A repository's text. A character that could hide or reorder others is spelled out.
pub(crate) fn text(given: &str) -> Markup {
    html! { (printable(given)) }
}

/// A sentence in which backticks mark code.
pub(crate) fn prose(sentence: &str) -> Markup {
    let has_pairs = sentence.matches('`').count().is_multiple_of(2);
    if !has_pairs {
        return text(sentence);
    }
    html! {
        @for (position, part) in sentence.split('`').enumerate() {
            @if position % 2 == 1 { code { (text(part)) } } @else { (text(part)) }
        }
    }
}

/// A few lines of a plan, as one paragraph that keeps only their code and strong words.
pub(crate) fn markdown(source: &str) -> Markup {
    let mut is_strong = false;
    let mut pieces = Vec::new();
    for event in Parser::new(source) {
        let piece = match event {
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => {
                is_strong = !is_strong;
                continue;
            }
            Event::Code(words) => html! { code { (text(&words)) } },
            Event::Text(words) | Event::Html(words) | Event::InlineHtml(words) => {
                text(&words.replace('\n', " "))
            }
            Event::SoftBreak | Event::HardBreak => text(" "),
            Event::Start(Tag::Paragraph | Tag::Item | Tag::CodeBlock(_)) => text(" "),
            _ => continue,
        };
        pieces.push(html! { @if is_strong { strong { (piece) } } @else { (piece) } });
    }
    html! { @for piece in pieces { (piece) } }
}

/// `12,345`
pub(crate) fn number(count: usize) -> String {
    let digits = count.to_string();
    let mut grouped = String::new();
    for (position, digit) in digits.char_indices() {
        if position > 0 && (digits.len() - position).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

/// `1,200 files`, `1 file`
pub(crate) fn amount(count: usize, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{} {noun}{ending}", number(count))
}

/// At most `most` characters of `given`, with its end left out.
pub(crate) fn shortened(given: &str, most: usize) -> String {
    let given = printable(given);
    if given.chars().count() <= most {
        return given.into_owned();
    }
    given.chars().take(most - 1).chain(['…']).collect()
}

/// The same with its start left out, as suits a path.
pub(crate) fn shortened_path(path: &str, most: usize) -> String {
    let path = printable(path);
    let length = path.chars().count();
    if length <= most {
        return path.into_owned();
    }
    ['…']
        .into_iter()
        .chain(path.chars().skip(length - most + 1))
        .collect()
}

/// A symbol's name after those of the types that hold it, or a file's name, given its id.
pub(crate) fn short_name<'a>(id: &'a str, path: &str) -> &'a str {
    match id
        .strip_prefix(path)
        .and_then(|rest| rest.strip_prefix('#'))
    {
        Some(inner) => inner.split('~').next().unwrap_or(inner),
        None => id.rsplit('/').next().unwrap_or(id),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_escaped_inside_and_outside_code() {
        let markup = prose("<b> `<i>` \u{202e}").into_string();
        assert_eq!(markup, "&lt;b&gt; <code>&lt;i&gt;</code> \\u{202e}");
        assert_eq!(prose("one ` alone").into_string(), "one ` alone");
        let markup = markdown("**A** <b> [c](javascript:d) `<i>`").into_string();
        assert_eq!(
            markup,
            " <strong>A</strong> &lt;b&gt; c <code>&lt;i&gt;</code>"
        );
    }

    #[test]
    fn numbers_and_names_are_cut_by_characters() {
        assert_eq!(number(1_234_567), "1,234,567");
        assert_eq!(shortened("ééééé", 4), "ééé…");
        assert_eq!(shortened_path("a/éé/b", 4), "…é/b");
        assert_eq!(short_name("a#b.py#C.d~2", "a#b.py"), "C.d");
    }
}
