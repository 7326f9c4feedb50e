//! Rust.

mod attributes;
mod cfg;
mod crates;
mod expressions;
mod flow;
mod formats;
mod impls;
mod items;
mod macro_bodies;
mod macros;
mod manifest;
mod members;
mod modules;
mod operators;
mod patterns;
mod rules;
mod tokens;
mod types;

use graph::Name;

pub(super) use manifest::read_manifest;

use super::Language;
use crate::builder::{Builder, ScopeKind};
use crate::facts::ExprId;
use crate::paths;
use crate::syntax::{Grammar, LazyGrammar, Node, Parser};

static GRAMMAR: LazyGrammar = LazyGrammar::new(|| Grammar::new(tree_sitter_rust::LANGUAGE));

pub(super) static RUST: Language = Language {
    name: "rust",
    extensions: &["rs"],
    grammar: &GRAMMAR,
    walk,
    rules: &rules::RustRules,
    lower: Some(flow::lower),
};

/// The name under which a module declares that a `cfg` may leave out one of its glob imports.
const GATED_GLOBS: &str = "*";

/// The specifier of the module where a `use` path starts in the 2015 edition, which is the crate's
/// root. In later editions it leads nowhere.
const ROOT_OF_2015: &str = "<2015>";

/// What the items being walked are part of.
#[derive(Clone)]
enum Holder {
    /// A module or a block, which binds their names.
    Scope,
    /// The trait with this id.
    Trait(Name),
    Impl(impls::Impl),
}

struct Walker<'a> {
    out: Builder,
    parser: &'a mut Parser,
    holder: Holder,
    /// What `Self` means.
    self_type: ExprId,
    /// The last name of the trait that the `impl` block around this point is for, unless generic.
    own_trait: Name,
    /// The inline modules around this point, outermost first: each one's id and folder name.
    modules: Vec<(Name, Name)>,
    /// The original names of what `use … as` has renamed.
    renames: rustc_hash::FxHashMap<Name, Name>,
    /// How many macro calls are being looked into.
    macro_depth: usize,
    /// The type of function that the next closure is passed as.
    expected: ExprId,
    /// What may leave the code here out: see [`cfg::is_shut`].
    gates: Vec<Name>,
    /// What `?` may call to convert an error, in the current function.
    conversions: ExprId,
    /// The current function's variables that are written as references.
    borrowed: rustc_hash::FxHashSet<Name>,
}

fn walk(parser: &mut Parser, path: &str, root: Option<Node<'_>>) -> Builder {
    let top = ScopeKind::Linked(Name::default());
    let mut walker = Walker {
        out: Builder::new(path, module_path(path), "::", top),
        parser,
        holder: Holder::Scope,
        self_type: ExprId::UNKNOWN,
        own_trait: Name::default(),
        modules: Vec::new(),
        renames: Default::default(),
        macro_depth: 0,
        expected: ExprId::UNKNOWN,
        gates: Vec::new(),
        conversions: ExprId::UNKNOWN,
        borrowed: Default::default(),
    };
    if let Some(root) = root {
        walker.statements(root);
    }
    walker.out.declare_scope("");
    walker.out
}

/// The module path that the file's place suggests: `crates/tea/src/pot/mod.rs` is `tea::pot`.
fn module_path(path: &str) -> String {
    let mut parts: Vec<_> = paths::without_extension(path).split('/').collect();
    if matches!(parts.last(), Some(&("mod" | "lib" | "main"))) {
        parts.pop();
    }
    if let Some(src) = parts.iter().position(|part| *part == "src") {
        parts.remove(src);
        parts.drain(..src.saturating_sub(1));
    }
    parts.join("::").replace('-', "_")
}

/// An identifier without the `r#` that lets it be a keyword.
fn identifier(node: Node<'_>) -> &str {
    node.text().strip_prefix("r#").unwrap_or(node.text())
}
