//! Python.

mod annotations;
mod bindings;
mod definitions;
mod expressions;
mod fixtures;
mod flow;
mod functions;
mod modules;
mod narrowing;
mod operators;
mod own_package;
mod project;
mod requirements;
mod rules;
mod search_path;
mod setup_script;
mod standard_library;
mod strings;

use graph::{ImportKind, Name};
use rustc_hash::FxHashMap;

pub(super) use project::read_project;
pub(super) use requirements::{is_requirements_file, read_requirements};

use super::{Language, dotted_module_name};
use crate::builder::{Builder, Defined, Narrowings, ScopeKind};
use crate::declaration::{Key, Slot, Statement};
use crate::facts::ExprId;
use crate::languages::Visit;
use crate::paths;
use crate::syntax::{Grammar, LazyGrammar, Node, Parser};

static GRAMMAR: LazyGrammar = LazyGrammar::new(|| Grammar::new(tree_sitter_python::LANGUAGE));

pub(super) static PYTHON: Language = Language {
    name: "python",
    extensions: &["py", "pyi", "pyw"],
    grammar: &GRAMMAR,
    walk,
    rules: &rules::PythonRules,
    lower: Some(flow::lower),
};

pub(super) static NOTEBOOK: Language = Language {
    extensions: &["ipynb"],
    lower: None,
    ..PYTHON
};

#[derive(Clone)]
struct Class {
    id: Name,
    expr: ExprId,
    bases: Vec<ExprId>,
}

/// The kind of body that the walk is directly in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Body {
    Module,
    Class,
    Function,
}

/// What changes as the walk enters a class or function.
#[derive(Clone)]
struct Context {
    body: Body,
    /// The nearest class.
    class: Option<Class>,
    /// The name of the nearest method's `self`.
    receiver: Option<Name>,
    /// Whether the nearest function is a fixture, which gives what it yields.
    is_fixture: bool,
}

impl Context {
    /// The nearest class, as an expression.
    fn class_expr(&self) -> ExprId {
        self.class
            .as_ref()
            .map_or(ExprId::UNKNOWN, |class| class.expr)
    }
}

struct Walker<'a> {
    out: Builder,
    parser: &'a mut Parser,
    context: Context,
    /// The ids of module and class variables, by their owner's id and their name.
    variables: FxHashMap<(Name, Name), Defined>,
    /// The variables that the assignment being walked gives a value.
    initialised: Vec<Defined>,
    /// `__all__`, while it is a plain list.
    exported_names: Option<Vec<Name>>,
    /// What `isinstance` has shown the names and attributes with these texts to be, innermost last.
    narrowed: Narrowings,
    /// What the current function has been seen to return.
    returned: Vec<ExprId>,
}

fn walk(parser: &mut Parser, path: &str, root: Option<Node<'_>>) -> Builder {
    let module = dotted_module_name(path, "__init__");
    let mut walker = Walker {
        out: Builder::new(path, module, ".", ScopeKind::Block),
        parser,
        context: Context {
            body: Body::Module,
            class: None,
            receiver: None,
            is_fixture: false,
        },
        variables: FxHashMap::default(),
        initialised: Vec::new(),
        exported_names: None,
        narrowed: Narrowings::default(),
        returned: Vec::new(),
    };
    let start = walker.out.mark();
    walker.visit_all(root.into_iter().flat_map(Node::children));

    let mut out = walker.out;
    if paths::extension(path) == "pyi" {
        out.classify_imports(start, ImportKind::Types);
    }
    out.declare_scope("");
    if let Some(names) = walker.exported_names {
        out.state(Key::of_file(path, Slot::Export), Statement::Names(names));
    }
    modules::declare_place(&mut out, path);
    if let Some(root) = root {
        own_package::declare(&mut out, path, root);
        search_path::declare(&mut out, path, root);
        if paths::file_name(path) == "setup.py" {
            setup_script::declare(&mut out, path, root);
        }
    }
    out
}

/// The modules that `statement` names, if it is an import.
fn imported_modules(statement: Node<'_>) -> Vec<&str> {
    match statement.kind() {
        "import_from_statement" => vec![statement.field_text("module_name")],
        "import_statement" => statement
            .fields("name")
            .map(|item| item.field("name").unwrap_or(item).text())
            .collect(),
        _ => Vec::new(),
    }
}

/// The inside of a plain string literal.
fn string_content(node: Node<'_>) -> Option<Node<'_>> {
    if node.kind() != "string" || node.has("interpolation") {
        return None;
    }
    node.child_of_kind("string_content")
}

/// The node that holds the last name of `name` or `a.b.name`.
fn last_name(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        "identifier" => Some(node),
        "attribute" => node.field("attribute"),
        _ => None,
    }
}

/// The last name of a decorator, which may be called with arguments.
fn decorator_name(decorator: Node<'_>) -> &str {
    let named = decorator.field("function").unwrap_or(decorator);
    last_name(named).map_or("", Node::text)
}

fn decorators(whole: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let decorators = whole.children().filter(|child| child.kind() == "decorator");
    decorators.filter_map(Node::first_child)
}
