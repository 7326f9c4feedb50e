//! TypeScript and JavaScript, with JSX. Their grammars are close enough for one walker.

mod aliases;
mod angular;
mod assignments;
mod barrels;
mod bundled;
mod classes;
mod components;
mod compounds;
mod conditions;
mod context;
mod decorators;
mod entry_points;
mod exports;
mod expressions;
mod files;
mod flow;
mod functions;
mod helpers;
mod installing;
mod members;
mod modules;
mod nuxt;
mod objects;
mod options;
mod packages;
mod patterns;
mod platforms;
mod project;
mod providers;
mod registry;
mod rules;
mod shapes;
mod specifiers;
mod stores;
mod strings;
mod templates;
mod tsconfig;
mod type_imports;
mod types;
mod variables;
mod vuex;
mod wildcards;
mod wrappers;

use graph::{ImportKind, Name};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use aliases::{holds_aliases, read_aliases};
pub(super) use project::{matters, read_package, read_tsconfig, read_workspace};

use super::{Language, dotted_module_name};
use crate::builder::{Builder, Defined, Narrowings, Owner, ScopeKind, text};
use crate::facts::ExprId;
use crate::languages::Visit;
use crate::paths;
use crate::syntax::{Grammar, LazyGrammar, Node, Parser};

static TYPESCRIPT_GRAMMAR: LazyGrammar = LazyGrammar::new(|| {
    Grammar::new(tree_sitter_typescript::LANGUAGE_TYPESCRIPT).blanking(type_imports::blank)
});
static TSX_GRAMMAR: LazyGrammar = LazyGrammar::new(|| {
    Grammar::new(tree_sitter_typescript::LANGUAGE_TSX).blanking(type_imports::blank)
});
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

pub(super) static VUE: Language = Language {
    name: "vue",
    extensions: &["vue"],
    walk: walk_component,
    lower: None,
    ..TYPESCRIPT
};

pub(super) static SVELTE: Language = Language {
    name: "svelte",
    extensions: &["svelte"],
    ..VUE
};

pub(super) static ASTRO: Language = Language {
    name: "astro",
    extensions: &["astro"],
    ..VUE
};

/// Angular's templates share their extension with all other HTML.
pub(super) static ANGULAR: Language = Language {
    name: "angular",
    extensions: &[],
    walk: walk_template,
    ..VUE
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

/// Whether an object literal can be reached again after it is made.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Storage {
    /// A variable, field or export holds it, so its members are declared.
    Stored,
    /// It is all that a module exports, so each of its members is an export.
    Exported,
    /// A function returns it, so its members are declared with those of its other results.
    Returned,
    /// It is only passed on, as an argument for example.
    Temporary,
}

/// What the current function returns.
struct Returns {
    /// The type that it is declared or expected to return.
    wanted: ExprId,
    /// The values that it has been seen to return.
    seen: Vec<ExprId>,
    /// Whether a caller can reach the members of an object literal that it returns.
    keeps_objects: bool,
    /// The id that all those literals share.
    object: Option<Name>,
    has_seen_object: bool,
    /// Whether an array that it returns is taken apart by position, as a hook's is.
    gives_tuples: bool,
}

impl Returns {
    fn new(wanted: ExprId) -> Self {
        Self {
            wanted,
            seen: Vec::new(),
            keeps_objects: false,
            object: None,
            has_seen_object: false,
            gives_tuples: false,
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
    /// The imports by their local names.
    imports: FxHashMap<Name, helpers::Import>,
    /// The module of each `import` statement, with the names that it binds.
    imported_names: Vec<(ExprId, Vec<Name>)>,
    /// The anonymous functions whose results a framework keeps, by where they start.
    factories: FxHashMap<usize, functions::Factory>,
    /// The names of the locals that hold what a call has returned.
    handed_over: FxHashSet<Name>,
    /// The component that the file is, or whose template is being walked.
    view: Option<templates::View>,
    /// Whether the script that is being walked runs for each instance of that component.
    is_in_setup: bool,
    /// The key of the object literal that is being walked, which may name a Vuex module.
    module_key: Option<Name>,
    inline_templates: Vec<angular::InlineTemplate>,
}

impl Walker {
    fn new(path: &str) -> Self {
        Self {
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
            imports: FxHashMap::default(),
            imported_names: Vec::new(),
            factories: FxHashMap::default(),
            handed_over: FxHashSet::default(),
            view: None,
            is_in_setup: false,
            module_key: None,
            inline_templates: Vec::new(),
        }
    }
}

fn walk(parser: &mut Parser, path: &str, root: Option<Node<'_>>) -> Builder {
    let mut walker = Walker::new(path);
    bundled::declare(&mut walker.out, path);
    platforms::declare(&mut walker.out, path);
    let start = walker.out.mark();
    if let Some(root) = root {
        aliases::declare(&mut walker.out, path, root);
        walker.note_module_kind(root);
        walker.visit_all(root.children());
    }
    walker.walk_inline_templates(parser);
    if [".d.ts", ".d.mts", ".d.cts"]
        .iter()
        .any(|ending| path.ends_with(ending))
    {
        walker.out.classify_imports(start, ImportKind::Types);
    } else if matches!(paths::extension(path), "ts" | "tsx" | "mts" | "cts") {
        walker.out.classify_erased_imports(&walker.imported_names);
    }
    walker.out
}

fn walk_component(_: &mut Parser, path: &str, root: Option<Node<'_>>) -> Builder {
    let mut walker = Walker::new(path);
    bundled::declare(&mut walker.out, path);
    if let Some(root) = root {
        walker.component_file(root);
    }
    walker.out
}

fn walk_template(_: &mut Parser, path: &str, root: Option<Node<'_>>) -> Builder {
    let mut walker = Walker::new(path);
    if let Some(root) = root {
        walker.template_file(root);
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
