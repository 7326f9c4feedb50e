//! Digests of a file's definitions that ignore comments and layout, to tell what an edit changed.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::ops::Range;

use graph::{Name, Symbol};
use xxhash_rust::xxh3::Xxh3;

use crate::blanked::Blanked;
use crate::builder::Symbols;
use crate::reach::script_language;
use crate::syntax::{Node, Tree};

/// Comments that a compiler or an interpreter obeys.
const DIRECTIVES: [&str; 5] = [
    "//go:",
    "// +build",
    "//export",
    "#!",
    "# frozen_string_literal",
];

/// One file, as a comparison needs it.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Digests {
    /// There is one for each symbol, in source order.
    pub symbols: Vec<SymbolDigest>,
    /// What stands outside every symbol.
    pub statements: Vec<TopStatement>,
}

/// The code of one symbol, without that of its members.
#[derive(Debug)]
#[non_exhaustive]
pub struct SymbolDigest {
    /// Equal for equal code. The symbol's own name doesn't count, so it survives a renaming.
    pub code: u64,
    /// The names in that code, sorted.
    pub words: Vec<Name>,
}

/// A piece of code outside every symbol.
#[derive(Debug)]
#[non_exhaustive]
pub struct TopStatement {
    /// Equal for equal code.
    pub code: u64,
    /// The names in it, in order.
    pub words: Vec<Name>,
    /// Whether it only imports or exports names.
    pub is_import: bool,
}

#[derive(Default)]
struct Sink {
    hasher: Xxh3,
    words: Vec<Name>,
    has_text: bool,
}

struct Digester<'a> {
    symbols: &'a [Symbol],
    /// The bytes of each symbol, with its position, sorted by start and then from the outside in.
    spans: Vec<(Range<usize>, usize)>,
    sinks: Vec<Sink>,
    statement: Sink,
    /// Whether both kinds of quote mean the same.
    has_two_quotes: bool,
    has_docstrings: bool,
}

pub(crate) fn digests_of(
    language: &str,
    text: &str,
    tree: &Tree<'_>,
    symbols: &Symbols,
) -> Digests {
    let mut digester = Digester {
        symbols: &symbols.all,
        spans: spans_of(text, tree, symbols),
        sinks: symbols.all.iter().map(|_| Sink::default()).collect(),
        statement: Sink::default(),
        has_two_quotes: matches!(
            script_language(language),
            "python" | "javascript" | "typescript"
        ),
        has_docstrings: language == "python",
    };
    let mut statements = Vec::new();
    for node in tree.root().into_iter().flat_map(Node::children) {
        digester.walk(node, None);
        let sink = std::mem::take(&mut digester.statement);
        if sink.has_text {
            statements.push(TopStatement {
                code: sink.hasher.finish(),
                words: sink.words,
                is_import: is_import(node),
            });
        }
    }
    for piece in &tree.blanked {
        digester.put_blanked(*piece, text);
    }
    if digester.statement.has_text {
        let sink = std::mem::take(&mut digester.statement);
        statements.push(TopStatement {
            code: sink.hasher.finish(),
            words: sink.words,
            is_import: false,
        });
    }
    let is_directive = |comment: &&str| DIRECTIVES.iter().any(|start| comment.starts_with(start));
    let mut unparsed: Vec<_> = tree.comments().filter(is_directive).collect();
    if tree.root().is_none() {
        unparsed.push(text);
    }
    for piece in unparsed {
        statements.push(TopStatement {
            code: xxhash_rust::xxh3::xxh3_64(piece.trim_end().as_bytes()),
            words: Vec::new(),
            is_import: false,
        });
    }
    let digest = |mut sink: Sink| {
        sink.words.sort_unstable();
        sink.words.dedup();
        SymbolDigest {
            code: sink.hasher.finish(),
            words: sink.words,
        }
    };
    Digests {
        symbols: digester.sinks.into_iter().map(digest).collect(),
        statements,
    }
}

fn is_import(statement: Node<'_>) -> bool {
    let kind = statement.kind();
    let starts = [
        "import",
        "use_",
        "using_",
        "namespace_use",
        "extern_crate",
        "export",
        "mod_item",
    ];
    starts.iter().any(|start| kind.starts_with(start))
}

fn spans_of(text: &str, tree: &Tree<'_>, symbols: &Symbols) -> Vec<(Range<usize>, usize)> {
    let after_newlines = text.match_indices('\n').map(|(at, _)| at + 1);
    let line_starts: Vec<_> = std::iter::once(0).chain(after_newlines).collect();
    let start_of = |line: u32| {
        let index = (line as usize).saturating_sub(1);
        line_starts.get(index).copied().unwrap_or(text.len())
    };
    let mut spans = Vec::new();
    for (position, (symbol, place)) in symbols.all.iter().zip(&symbols.places).enumerate() {
        let lines = start_of(symbol.start_line)..start_of(symbol.end_line + 1);
        let mut span = place.bytes.clone().unwrap_or(lines.clone());
        // Attributes may stand on lines of their own before the definition.
        if !tree.is_translation() && start_of(symbol.start_line + 1) <= span.start {
            span.start = lines.start;
        }
        spans.push((span, position));
    }
    spans.sort_by_key(|(span, position)| (span.start, std::cmp::Reverse(span.end), *position));
    spans
}

impl Digester<'_> {
    /// The innermost symbols that cover `node`. Several share a span in `a = b = 1`.
    fn owners(&self, node: Node<'_>) -> Range<usize> {
        self.owners_of_bytes(node.range())
    }

    fn owners_of_bytes(&self, bytes: Range<usize>) -> Range<usize> {
        let started = self
            .spans
            .partition_point(|(span, _)| span.start <= bytes.start);
        let covers = |(span, _): &(Range<usize>, usize)| span.end >= bytes.end;
        let Some(last) = self.spans[..started].iter().rposition(covers) else {
            return 0..0;
        };
        let same = |(span, _): &&(Range<usize>, usize)| *span == self.spans[last].0;
        let count = self.spans[..=last].iter().rev().take_while(same).count();
        last + 1 - count..last + 1
    }

    fn walk(&mut self, node: Node<'_>, next: Option<Node<'_>>) {
        if self.is_layout(node, next) {
            return;
        }
        let kind = node.kind();
        let is_leaf = node.tokens().next().is_none()
            || kind == "string_content"
            || kind.ends_with("string_literal") && !node.has("interpolation");
        if is_leaf {
            return self.put_text(node);
        }
        // The tree keeps the order of operations without its parentheses.
        let is_grouping = kind == "parenthesized_expression";
        if !is_grouping {
            self.put_shape(node, kind);
        }
        let mut children = node.tokens().peekable();
        while let Some(child) = children.next() {
            if !is_grouping || !matches!(child.kind(), "(" | ")") {
                self.walk(child, children.peek().copied());
            }
        }
        if !is_grouping {
            self.put_shape(node, "end");
        }
    }

    /// Whether `node`, which `next` follows, means nothing when the program runs.
    fn is_layout(&self, node: Node<'_>, next: Option<Node<'_>>) -> bool {
        let is_last = next.is_none_or(|next| matches!(next.kind(), ")" | "]" | "}" | ">"));
        match node.kind() {
            "," => is_last || next.is_some_and(|next| next.kind() == ";"),
            ";" => is_last || self.has_two_quotes,
            "line_continuation" => true,
            // A docstring with an example in it may be run as a test.
            "expression_statement" if self.has_docstrings => {
                node.first_child()
                    .is_some_and(|first| first.kind() == "string")
                    && node.children().count() == 1
                    && !node.text().contains(">>>")
                    && !node
                        .descendants()
                        .any(|part| part.kind() == "interpolation")
            }
            _ => node.text().trim().is_empty() && !node.kind().contains("string"),
        }
    }

    /// Adds the start or the end of `node`, unless it holds a member, with which it may come and go.
    fn put_shape(&mut self, node: Node<'_>, mark: &str) {
        let owners = self.owners(node);
        let bytes = node.range();
        let inside = self
            .spans
            .partition_point(|(span, _)| span.start < bytes.start);
        let next_span = self.spans.get(inside.max(owners.end));
        let holds_member = next_span.is_some_and(|(span, _)| span.start < bytes.end);
        let innermost = self.spans[owners.clone()].last();
        let is_whole_member = innermost.is_some_and(|(span, _)| *span == bytes);
        let is_in_a_type = innermost.is_some_and(|(_, at)| self.symbols[*at].kind.is_type());
        // No token ends a block of Python statements.
        let is_needed = node.kind() == "block" && !is_in_a_type;
        if is_whole_member || holds_member && !is_needed {
            return;
        }
        if owners.is_empty() {
            mark.hash(&mut self.statement.hasher);
        }
        for (_, position) in &self.spans[owners] {
            mark.hash(&mut self.sinks[*position].hasher);
        }
    }

    /// Adds a `piece` of `text` that is in no node. A macro before a definition is a part of that.
    fn put_blanked(&mut self, piece: Blanked<'_>, text: &str) {
        let next = text.len() - text[piece.end()..].trim_start().len();
        let starts_symbol = self
            .spans
            .binary_search_by_key(&next, |(span, _)| span.start);
        let start = if starts_symbol.is_ok() {
            next
        } else {
            piece.start
        };
        let owners = self.owners_of_bytes(start..start + 1);
        let is_sign = |c: char| !c.is_alphanumeric() && c != '_';
        let signs = piece.text.split_whitespace().map(|part| (part, false));
        let words = piece.text.split(is_sign).filter(|word| !word.is_empty());
        for (part, is_word) in signs.chain(words.map(|word| (word, true))) {
            if owners.is_empty() {
                self.statement.put(part, is_word);
            }
            for (_, position) in &self.spans[owners.clone()] {
                self.sinks[*position].put(part, is_word);
            }
        }
    }

    fn put_text(&mut self, node: Node<'_>) {
        let is_quote = matches!(node.kind(), "'" | "\"" | "string_start" | "string_end");
        let mut text = Cow::from(node.text());
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").into();
        }
        if is_quote && self.has_two_quotes {
            text = text.replace('\'', "\"").into();
        }
        let is_word =
            node.kind().contains("identifier") || matches!(node.kind(), "name" | "constant");
        let owners = self.owners(node);
        if owners.is_empty() {
            self.statement.put(&text, is_word);
        }
        for (_, position) in &self.spans[owners] {
            let is_own_name = self.symbols[*position].name == *text;
            let text = if is_own_name { "" } else { &text };
            // Commas come and go with the members that they part.
            if text != "," || !self.symbols[*position].kind.is_type() {
                self.sinks[*position].put(text, is_word && !is_own_name);
            }
        }
    }
}

impl Sink {
    fn put(&mut self, text: &str, is_word: bool) {
        text.hash(&mut self.hasher);
        self.has_text = true;
        if is_word {
            self.words.push(text.into());
        }
    }
}
