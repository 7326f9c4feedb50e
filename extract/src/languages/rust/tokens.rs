//! Paths among tokens that can't be parsed as code: those of attributes and of macro definitions.

use super::Walker;
use crate::facts::{ExprId, Space};
use crate::syntax::Node;

/// The words that are neither a name nor the start of a path.
const KEYWORDS: [&str; 36] = [
    "_", "as", "async", "await", "break", "const", "continue", "dyn", "else", "enum", "extern",
    "false", "fn", "for", "if", "impl", "in", "let", "loop", "match", "mod", "move", "mut", "pub",
    "ref", "return", "static", "struct", "trait", "true", "type", "unsafe", "use", "where",
    "while", "yield",
];

/// A run of names with `::` between them.
pub(super) struct TokenPath<'t> {
    /// The names before the last.
    pub prefix: Vec<&'t str>,
    pub name: &'t str,
    pub line: u32,
    /// The text of the token before it, if there is one.
    pub before: &'t str,
    /// The token after it.
    pub after: Option<Node<'t>>,
}

impl TokenPath<'_> {
    /// Whether the token after it is `text`.
    pub fn is_before(&self, text: &str) -> bool {
        self.after.is_some_and(|after| after.text() == text)
    }

    /// Whether a list in round brackets follows it.
    pub fn has_arguments(&self) -> bool {
        self.after
            .is_some_and(|after| after.text().starts_with('('))
    }
}

/// Whether `text` is a name, or a macro's variable such as `$crate`.
pub(super) fn is_word(text: &str) -> bool {
    let name = text.strip_prefix('$').unwrap_or(text);
    let name = name.strip_prefix("r#").unwrap_or(name);
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
        && !KEYWORDS.contains(&text)
}

/// The paths that stand directly in `list`.
pub(super) fn paths_in(list: Node<'_>) -> Vec<TokenPath<'_>> {
    let mut paths = Vec::new();
    let mut before = "";
    let mut tokens = list.tokens().peekable();
    while let Some(mut last) = tokens.next() {
        if !is_word(last.text()) {
            before = last.text();
            continue;
        }
        let mut prefix = Vec::new();
        let mut separator = None;
        while let Some(colons) = tokens.next_if(|token| token.text() == "::") {
            let Some(next) = tokens.next_if(|token| is_word(token.text())) else {
                separator = Some(colons);
                break;
            };
            prefix.push(last.text());
            last = next;
        }
        paths.push(TokenPath {
            prefix,
            name: last.text().trim_start_matches("r#"),
            line: last.line(),
            before,
            after: separator.or(tokens.peek().copied()),
        });
        before = last.text();
    }
    paths
}

impl Walker<'_> {
    /// What `name` means in `space`, after the names of `prefix`.
    pub(super) fn spelled_path(&mut self, prefix: &[&str], name: &str, space: Space) -> ExprId {
        let Some((first, others)) = prefix.split_first() else {
            return self.out.name(name, space);
        };
        let mut base = match *first {
            "$crate" => self.out.name("crate", Space::Type),
            "Self" => self.self_type,
            _ if first.starts_with('$') => ExprId::UNKNOWN,
            _ => self.out.name(first, Space::Type),
        };
        for other in others {
            base = self.path(base, other);
        }
        self.path(base, name)
    }
}
