//! Reads one opening tag.

use super::lexer::split_at_closing;

/// Where a format has `{…}` expressions in a tag.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Braces {
    Nowhere,
    OutsideQuotes,
    Everywhere,
}

pub(super) struct Tag<'t> {
    pub name: &'t str,
    pub attributes: Vec<Attribute<'t>>,
    pub is_self_closing: bool,
}

pub(super) struct Attribute<'t> {
    /// It is empty for `{name}` and `{...spread}`.
    pub name: &'t str,
    /// It has no quotes, and is empty if there is none.
    pub value: &'t str,
    /// What stands between braces in the value.
    pub expressions: Vec<&'t str>,
}

impl<'t> Tag<'t> {
    pub fn value_of(&self, name: &str) -> Option<&'t str> {
        let mut attributes = self.attributes.iter();
        let attribute = attributes.find(|attribute| attribute.name == name)?;
        Some(attribute.value)
    }
}

/// Whether `text` starts with an opening tag, or with the `<>` of a fragment.
pub(super) fn starts_with_tag(text: &str) -> bool {
    let name = text.strip_prefix('<');
    name.is_some_and(|name| name.starts_with(|first: char| first.is_alphabetic() || first == '>'))
}

/// The tag that `text` starts with, and what follows it. `None` if it never ends.
pub(super) fn read_tag(text: &str, braces: Braces) -> Option<(Tag<'_>, &str)> {
    let text = text.strip_prefix('<')?;
    let (name, mut rest) = text.split_at(text.find(ends_name)?);
    let mut tag = Tag {
        name,
        attributes: Vec::new(),
        is_self_closing: false,
    };
    loop {
        rest = rest.trim_start();
        if let Some(after) = rest.strip_prefix('>') {
            return Some((tag, after));
        }
        if let Some(after) = rest.strip_prefix(['/', '=']) {
            tag.is_self_closing = rest.starts_with("/>");
            rest = after;
            continue;
        }
        let (attribute, after) = read_attribute(rest, braces)?;
        tag.attributes.push(attribute);
        rest = after;
    }
}

fn ends_name(character: char) -> bool {
    character.is_whitespace() || matches!(character, '>' | '/' | '=')
}

fn read_attribute(text: &str, braces: Braces) -> Option<(Attribute<'_>, &str)> {
    if braces != Braces::Nowhere && text.starts_with('{') {
        return read_value(&text[..0], text, braces);
    }
    let (name, rest) = text.split_at(text.find(ends_name)?);
    if let Some(value) = rest.trim_start().strip_prefix('=') {
        return read_value(name, value.trim_start(), braces);
    }
    let attribute = Attribute {
        name,
        value: &rest[..0],
        expressions: Vec::new(),
    };
    Some((attribute, rest))
}

fn read_value<'t>(
    name: &'t str,
    text: &'t str,
    braces: Braces,
) -> Option<(Attribute<'t>, &'t str)> {
    let quote = text.chars().next().filter(|first| "\"'".contains(*first));
    let quote_length = quote.map_or(0, char::len_utf8);
    let has_expressions = match braces {
        Braces::Nowhere => false,
        Braces::OutsideQuotes => quote.is_none(),
        Braces::Everywhere => true,
    };
    let ends_value = |character: char| match quote {
        Some(quote) => character == quote,
        None => character.is_whitespace() || character == '>',
    };
    let start = &text[quote_length..];
    let mut rest = start;
    let mut expressions = Vec::new();
    loop {
        let end = rest.find(|next| ends_value(next) || has_expressions && next == '{')?;
        rest = &rest[end..];
        let Some(inside) = rest.strip_prefix('{') else {
            break;
        };
        let (expression, after) = split_at_closing(inside)?;
        expressions.push(expression);
        rest = after;
        if quote.is_none() && rest.starts_with("/>") {
            break;
        }
    }
    let attribute = Attribute {
        name,
        value: &start[..start.len() - rest.len()],
        expressions,
    };
    Some((attribute, &rest[quote_length..]))
}

/// Splits `text` around the tag that closes the element `name`, whose content is no markup.
pub(super) fn split_at_closing_tag<'t>(text: &'t str, name: &str) -> Option<(&'t str, &'t str)> {
    text.match_indices("</").find_map(|(at, _)| {
        let after_name = text[at + 2..].strip_prefix(name)?;
        let after = after_name.trim_start().strip_prefix('>')?;
        Some((&text[..at], after))
    })
}
