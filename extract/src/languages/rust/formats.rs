//! Format strings, which capture names and call the formatting traits of their arguments.

use graph::EdgeKind;
use rustc_hash::FxHashMap;

use super::Walker;
use crate::facts::{ExprId, Space};
use crate::languages::Visit;
use crate::languages::common::field_if_kind;
use crate::syntax::Node;

/// Their strings are data. Any other macro may hand its input to `format_args!`.
const PLAIN_MACROS: [&str; 7] = [
    "vec",
    "concat",
    "dbg",
    "json",
    "include_str",
    "include_bytes",
    "env",
];

/// One `{argument:options}`.
struct Placeholder<'a> {
    /// A name, a position, or nothing for the next position.
    argument: &'a str,
    options: &'a str,
    line: u32,
}

impl Placeholder<'_> {
    fn method(&self) -> &'static str {
        match self.options.trim_end().chars().last() {
            Some('?') => "Debug::fmt",
            Some('x') => "LowerHex::fmt",
            Some('X') => "UpperHex::fmt",
            Some('o') => "Octal::fmt",
            Some('b') => "Binary::fmt",
            Some('e') => "LowerExp::fmt",
            Some('E') => "UpperExp::fmt",
            _ => "Display::fmt",
        }
    }

    /// The names of its width and precision, as in `{:WIDTH$}`.
    fn counts(&self) -> impl Iterator<Item = &str> {
        let pieces = self.options.split_inclusive('$');
        let before_dollars = pieces.filter_map(|piece| piece.strip_suffix('$'));
        let words = before_dollars.filter_map(|piece| piece.rsplit(|c| !is_name_part(c)).next());
        words
            .map(|word| word.trim_start_matches('0'))
            .filter(|word| is_name(word))
    }
}

impl Walker<'_> {
    /// Walks the `list` of arguments of the macro `name`, if one of them is a format string.
    /// Returns whether it did.
    pub(super) fn formatted(&mut self, name: &str, list: Node<'_>) -> bool {
        if list.kind() != "array_expression" || PLAIN_MACROS.contains(&name) {
            return false;
        }
        let mut arguments = list.children().enumerate().skip(compared_arguments(name));
        let Some((start, template)) = arguments.find(|(_, argument)| is_template(*argument)) else {
            return false;
        };
        self.visit_all(list.children().take(start));
        let mut positional = Vec::new();
        let mut named = FxHashMap::default();
        for argument in list.children().skip(start + 1) {
            let value = self.visit(
                field_if_kind(argument, "assignment_expression", "right").unwrap_or(argument),
            );
            if let Some(label) = field_if_kind(argument, "assignment_expression", "left") {
                named.insert(label.text(), value);
            }
            positional.push(value);
        }
        self.fill(template, &positional, &named);
        true
    }

    /// Notes what the placeholders of `template` use.
    pub(super) fn fill(
        &mut self,
        template: Node<'_>,
        positional: &[ExprId],
        named: &FxHashMap<&str, ExprId>,
    ) {
        let mut in_order = positional.iter();
        for placeholder in placeholders(template) {
            for count in placeholder
                .counts()
                .filter(|count| !named.contains_key(count))
            {
                self.capture(count, placeholder.line);
            }
            if placeholder.options.contains(".*") {
                in_order.next();
            }
            let argument = placeholder.argument;
            let value = if argument.is_empty() {
                in_order.next().copied()
            } else if let Ok(position) = argument.parse::<usize>() {
                positional.get(position).copied()
            } else if named.contains_key(argument) || !is_name(argument) {
                named.get(argument).copied()
            } else {
                Some(self.capture(argument, placeholder.line))
            };
            if let Some(value) = value {
                self.out
                    .call_member_implicitly(value, placeholder.method(), placeholder.line);
            }
        }
    }

    /// The variable or constant that a format string names.
    fn capture(&mut self, name: &str, line: u32) -> ExprId {
        let captured = self.out.name(name, Space::Value);
        // A function can't be formatted, so a name in lower case is a local.
        if name.starts_with(char::is_uppercase) {
            self.out
                .refer(EdgeKind::References, captured, Space::Value, line);
        }
        captured
    }
}

/// Whether `node` is a string that may have placeholders.
pub(super) fn is_template(node: Node<'_>) -> bool {
    matches!(node.kind(), "string_literal" | "raw_string_literal") && node.text().contains('{')
}

/// How many arguments of the macro `name` are values to compare, which may be strings themselves.
fn compared_arguments(name: &str) -> usize {
    if name.ends_with("_eq") || name.ends_with("_ne") {
        2
    } else {
        0
    }
}

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_numeric()) && text.chars().all(is_name_part)
}

fn placeholders(template: Node<'_>) -> Vec<Placeholder<'_>> {
    let mut found = Vec::new();
    let mut line = template.line();
    let mut rest = template.text();
    while let Some((before, after)) = rest.split_once('{') {
        line += before.matches('\n').count() as u32;
        if let Some(after_escape) = after.strip_prefix('{') {
            rest = after_escape;
            continue;
        }
        let Some((inside, after)) = after.split_once('}') else {
            break;
        };
        rest = after;
        // `\u{1F375}` is a character.
        if !before.ends_with("\\u") {
            let (argument, options) = inside.split_once(':').unwrap_or((inside, ""));
            found.push(Placeholder {
                argument,
                options,
                line,
            });
        }
    }
    found
}
