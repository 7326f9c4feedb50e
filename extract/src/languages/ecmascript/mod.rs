//! TypeScript and JavaScript, with JSX. Their grammars are close enough for one walker.

mod assignments;
mod barrels;
mod classes;
mod context;
mod decorators;
mod exports;
mod expressions;
mod flow;
mod functions;
mod installing;
mod members;
mod modules;
mod objects;
mod patterns;
mod project;
mod rules;
mod shapes;
mod specifiers;
mod strings;
mod types;
mod variables;

use graph::Name;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use project::{Package, TsConfig, is_project_file};

use super::{Language, dotted_module_name};
use crate::builder::{Builder, Defined, Narrowings, Owner, ScopeKind, text};
use crate::facts::ExprId;
use crate::languages::Visit;
use crate::syntax::{Grammar, LazyGrammar, Node, Parser};

static TYPESCRIPT_GRAMMAR: LazyGrammar =
    LazyGrammar::new(|| Grammar::new(tree_sitter_typescript::LANGUAGE_TYPESCRIPT));
static TSX_GRAMMAR: LazyGrammar =
    LazyGrammar::new(|| Grammar::new(tree_sitter_typescript::LANGUAGE_TSX));
static JAVASCRIPT_GRAMMAR: LazyGrammar =
    LazyGrammar::new(|| Grammar::new(tree_sitter_javascript::LANGUAGE));

pub(super) static TYPESCRIPT: Language = Language {
    name: "typescript",
    extensions: &["ts", "mts", "cts"],
    grammar: &TYPESCRIPT_GRAMMAR,
    walk,
    rules: &rules::EcmaScriptRules,
    lower: Some(flow::lower),
};

pub(super) static TSX: Language = Language {
    extensions: &["tsx"],
    grammar: &TSX_GRAMMAR,
    ..TYPESCRIPT
};

pub(super) static JAVASCRIPT: Language = Language {
    name: "javascript",
    extensions: &["js", "jsx", "mjs", "cjs"],
    grammar: &JAVASCRIPT_GRAMMAR,
    ..TYPESCRIPT
};

/// The export that holds the value of `module.exports =` or `export =`.
const WHOLE_MODULE: &str = "=";
/// The export that marks a file with `import` or `export` statements.
const ES_MODULE: &str = "<module>";
/// Starts the name of a member to ask for its declaration, without the values assigned to it.
const DECLARED: char = '.';
/// The method that a loop, a spread or an array pattern calls.
const ITERATOR: &str = "[Symbol.iterator]";
/// The static member that holds the class that a class extends.
const BASE_CLASS: &str = "<base>";

/// What `this` and `super` mean.
#[derive(Clone)]
struct This {
    value: ExprId,
    /// The class, where there is one.
    class: ExprId,
    /// The id of what `this.x = …` adds to, if anything.
    assigns_to: Option<Name>,
}

impl This {
    const UNKNOWN: Self = Self {
        value: ExprId::UNKNOWN,
        class: ExprId::UNKNOWN,
        assigns_to: None,
    };
}

/// What the current function returns.
struct Returns {
    /// The type that it is declared or expected to return.
    wanted: ExprId,
    /// The values that it has been seen to return.
    seen: Vec<ExprId>,
}

impl Returns {
    fn new(wanted: ExprId) -> Self {
        Self {
            wanted,
            seen: Vec::new(),
        }
    }
}

struct Walker {
    out: Builder,
    this: This,
    /// The id of the namespace that exports go to; empty for the file.
    namespace: Name,
    /// Whether variables declared here are symbols: at the top of a file or namespace.
    is_top_level: bool,
    /// The variable whose value is being walked. It owns the anonymous functions in that value.
    initialized: Option<Owner>,
    /// The functions and classes by name, for `Name.prototype.method = …`.
    constructors: FxHashMap<Name, Defined>,
    /// The ids of top-level variables by name, for `name.method = …`.
    variables: FxHashMap<Name, Name>,
    /// The names that each TypeScript class declares, by its id. No assignment adds to them.
    closed_classes: FxHashMap<Name, FxHashSet<Name>>,
    /// The type of function that the next function expression is passed or returned as.
    expected: ExprId,
    returns: Returns,
    /// What `instanceof` has shown the expressions with these texts to be, innermost last.
    narrowed: Narrowings,
}

fn walk(_: &mut Parser, path: &str, root: Option<Node<'_>>) -> Builder {
    let mut walker = Walker {
        out: Builder::new(
            path,
            dotted_module_name(path, "index"),
            ".",
            ScopeKind::Function,
        ),
        this: This::UNKNOWN,
        namespace: Name::default(),
        is_top_level: true,
        initialized: None,
        constructors: FxHashMap::default(),
        variables: FxHashMap::default(),
        closed_classes: FxHashMap::default(),
        expected: ExprId::UNKNOWN,
        returns: Returns::new(ExprId::UNKNOWN),
        narrowed: Narrowings::default(),
    };
    if let Some(root) = root {
        walker.note_module_kind(root);
        walker.visit_all(root.children());
    }
    walker.out
}

/// The JSDoc comment above `node`.
fn doc(node: Node<'_>) -> String {
    let mut comments = node.comments_above().into_iter().rev();
    comments.find_map(text::block_doc).unwrap_or_default()
}

/// A name, or the inside of a quoted one. `None` if it is computed.
fn plain_name(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        "string" if node.children().count() == 1 => node.first_child(),
        "string" | "computed_property_name" => None,
        _ => Some(node),
    }
}

/// The expression inside brackets and type assertions.
fn unwrapped(mut node: Node<'_>) -> Node<'_> {
    while let "parenthesized_expression" | "as_expression" | "satisfies_expression" = node.kind()
        && let Some(inner) = node.first_child()
    {
        node = inner;
    }
    node
}

fn is_function(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "arrow_function" | "function_expression" | "generator_function"
    )
}
