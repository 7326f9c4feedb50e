//! Which parts of a file are comments, literals and keywords, going by its syntax tree.
//!
//! The grammars name these nodes much alike, so one rule serves them all.

use std::ops::Range;

use crate::syntax::{Node, Tree};

/// What a part of the source is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Syntax {
    /// A comment.
    Comment,
    /// A string, a character or a regular expression.
    String,
    /// A number, or a word such as `true`.
    Literal,
    /// A reserved word.
    Keyword,
    /// The name of a type.
    Type,
}

/// The parts of the text of `tree` that stand out, in order and with no overlap.
pub(crate) fn of_tree(tree: &Tree<'_>) -> Vec<(Range<usize>, Syntax)> {
    let mut parts = Vec::new();
    if let Some(root) = tree.root() {
        add_parts(root, &mut parts);
    }
    let comments = tree.comment_ranges().iter().cloned();
    parts.extend(comments.map(|range| (range, Syntax::Comment)));
    parts.sort_by_key(|(range, _)| range.start);
    let mut end = 0;
    parts.retain(|(range, _)| {
        let is_kept = range.start >= end && !range.is_empty();
        if is_kept {
            end = range.end;
        }
        is_kept
    });
    parts
}

/// The tree has a bounded depth, so this may recurse.
fn add_parts(node: Node<'_>, parts: &mut Vec<(Range<usize>, Syntax)>) {
    if is_string(node) {
        return add_string(node, parts);
    }
    if let Some(syntax) = syntax_of(node) {
        return parts.push((node.range(), syntax));
    }
    for token in node.tokens() {
        add_parts(token, parts);
    }
}

fn is_string(node: Node<'_>) -> bool {
    const KINDS: [&str; 5] = ["string", "char", "rune", "regex", "heredoc_body"];
    let kind = node.kind().trim_end_matches("_literal");
    node.is_named() && KINDS.iter().any(|ending| kind.ends_with(ending))
}

/// What a string interpolates is code.
fn add_string(node: Node<'_>, parts: &mut Vec<(Range<usize>, Syntax)>) {
    let mut start = node.range().start;
    for child in node.children() {
        let kind = child.kind();
        if kind.contains("interpolat") || kind.contains("substitution") {
            parts.push((start..child.range().start, Syntax::String));
            add_parts(child, parts);
            start = child.range().end;
        }
    }
    parts.push((start..node.range().end, Syntax::String));
}

fn syntax_of(node: Node<'_>) -> Option<Syntax> {
    let kind = node.kind();
    if !node.is_named() {
        let is_word = kind.len() > 1 && kind.bytes().all(|byte| byte.is_ascii_alphabetic());
        return is_word.then_some(Syntax::Keyword);
    }
    match kind.trim_end_matches("_literal") {
        "true" | "false" | "none" | "nil" | "null" | "undefined" | "boolean" | "number" | "int"
        | "real" => Some(Syntax::Literal),
        number if number.ends_with("integer") || number.ends_with("float") => Some(Syntax::Literal),
        "self" | "this" | "super" | "crate" | "mutable_specifier" => Some(Syntax::Keyword),
        "type_identifier" | "primitive_type" | "predefined_type" | "integral_type"
        | "void_type" => Some(Syntax::Type),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::Extractor;

    fn parts(path: &str, text: &str) -> String {
        let parts = Extractor::default().highlight(path, text).into_iter();
        let shown = parts.map(|(range, syntax)| format!("{syntax:?}({})", &text[range]));
        Vec::from_iter(shown).join(" ")
    }

    #[test]
    fn one_rule_serves_several_grammars() {
        assert_eq!(
            parts("a.py", "def f(): return f'a{g(1)}b' # c"),
            "Keyword(def) Keyword(return) String(f'a) Literal(1) String(b') Comment(# c)"
        );
        assert_eq!(
            parts("a.rs", "fn f(x: &mut Pot) { 'é'; true }"),
            "Keyword(fn) Keyword(mut) Type(Pot) String('é') Literal(true)"
        );
        assert_eq!(
            parts("a.go", "package a\nvar x int = 0x1 // c"),
            "Keyword(package) Keyword(var) Type(int) Literal(0x1) Comment(// c)"
        );
        assert_eq!(parts("a.vue", "<p>for a while</p>"), "");
    }
}
