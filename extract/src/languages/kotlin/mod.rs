//! Kotlin. It shares its packages with Java.

mod annotations;
mod branches;
mod calls;
mod classes;
mod delegates;
mod expressions;
mod for_java;
mod functions;
mod names;
mod operators;
mod properties;
mod respelling;
mod tokens;
mod types;

use std::rc::Rc;

use graph::Name;
use rustc_hash::FxHashMap;

use super::common::{Home, NamespaceRules, Parameter, Walk, WalkerState, listed_in};
use super::{Language, Visit};
use crate::builder::{Builder, Narrowings, ScopeKind};
use crate::facts::ExprId;
use crate::link::{Prelude, member_for_lambda};
use crate::syntax::{Grammar, LazyGrammar, Node, Parser};
use names::Surrounding;

static GRAMMAR: LazyGrammar = LazyGrammar::new(|| {
    Grammar::new(tree_sitter_kotlin_ng::LANGUAGE).blanking(respelling::respelled)
});
static PRELUDE: Prelude = Prelude::new("\0prelude.kt", include_str!("prelude.txt"));
static RULES: NamespaceRules = NamespaceRules {
    has_overloads: true,
    special_member: member_for_lambda,
    ..NamespaceRules::new(&PRELUDE)
};

pub(super) static KOTLIN: Language = Language {
    name: "kotlin",
    extensions: &["kt", "kts"],
    grammar: &GRAMMAR,
    walk,
    rules: &RULES,
    lower: None,
};

struct Walker {
    state: WalkerState,
    /// What each imported name stands for. Overloads may come from several packages.
    imports: FxHashMap<Name, ExprId>,
    /// The file's own package, and then what it imports everything from.
    namespaces: Vec<ExprId>,
    /// The classes and implicit receivers around what is being walked, outermost first.
    surroundings: Vec<Surrounding>,
    locals: Narrowings,
    local_functions: Narrowings,
    /// The types that `is` and `as` have shown.
    smart_casts: Narrowings,
    /// The parameters of the primary constructor, while an initialiser is being walked.
    constructor_parameters: Rc<FxHashMap<Name, ExprId>>,
    /// The id of the class whose companion is being walked.
    companion_of: Option<Name>,
    /// The innermost class, if it is a `fun interface`.
    functional_interface: Option<ExprId>,
    /// Whether the function whose signature comes next is a local one.
    defines_local_function: bool,
    /// The full name of the class in which Java finds the file's functions and properties.
    facade: String,
    /// A value of each standard type that was needed. Sharing them keeps declarations small.
    standard_values: FxHashMap<&'static str, ExprId>,
}

fn walk(_: &mut Parser, path: &str, root: Option<Node<'_>>) -> Builder {
    let mut walker = Walker {
        state: WalkerState::new(path, "jvm", ".", &RULES),
        imports: FxHashMap::default(),
        namespaces: Vec::new(),
        surroundings: Vec::new(),
        locals: Narrowings::default(),
        local_functions: Narrowings::default(),
        smart_casts: Narrowings::default(),
        constructor_parameters: Rc::default(),
        companion_of: None,
        functional_interface: None,
        defines_local_function: false,
        facade: String::new(),
        standard_values: FxHashMap::default(),
    };
    let parts = || root.into_iter().flat_map(Node::children);
    let package = parts()
        .find(|part| part.kind() == "package_header")
        .and_then(Node::first_child)
        .map_or("", Node::text);
    walker.state.set_namespace(package);
    walker.state.join_namespace();
    for import in parts().filter(|part| part.kind() == "import") {
        walker.import(import);
    }
    let own_package = walker.state.use_namespace(package);
    walker.namespaces.insert(0, own_package);
    walker.declare_facade(parts());
    walker.state.out.scopes.enter(ScopeKind::Block);
    walker.visit_all(parts().filter(|part| !matches!(part.kind(), "package_header" | "import")));
    walker.state.out
}

/// The type after the colon of `node`.
fn declared_type(node: Node<'_>) -> Option<Node<'_>> {
    node.tokens().skip_while(|token| token.kind() != ":").nth(1)
}

/// The type that the function or property `node` is an extension of.
fn extended_type(node: Node<'_>) -> Option<Node<'_>> {
    if !matches!(node.kind(), "function_declaration" | "property_declaration") {
        return None;
    }
    node.children()
        .take_while(|part| part.role() != "name" && part.kind() != "variable_declaration")
        .find(|part| types::is_type(*part))
}

fn has_modifier(node: Node<'_>, word: &str) -> bool {
    listed_in(node, "modifiers").any(|modifier| modifier.text() == word)
}

impl Walk for Walker {
    fn state(&mut self) -> &mut WalkerState {
        &mut self.state
    }

    fn type_named(&mut self, node: Node<'_>) -> ExprId {
        self.written_type(node)
    }

    fn type_parameters<'t>(node: Node<'t>) -> Vec<(Node<'t>, Option<Node<'t>>)> {
        let constraints: FxHashMap<_, _> = listed_in(node, "type_constraints")
            .filter_map(|constraint| Some((constraint.first_child()?.text(), constraint)))
            .collect();
        listed_in(node, "type_parameters")
            .filter_map(|parameter| {
                let name = parameter.child_of_kind("identifier")?;
                let bounded = constraints.get(name.text()).unwrap_or(&parameter);
                Some((name, declared_type(*bounded)))
            })
            .collect()
    }

    fn signature<'t>(&mut self, node: Node<'t>) -> (Vec<Parameter<'t>>, ExprId) {
        self.function_signature(node)
    }

    fn overrides(node: Node<'_>) -> bool {
        has_modifier(node, "override")
    }
}

impl Walker {
    /// Runs `walk`, and then forgets the locals, receivers and smart casts that it has added.
    fn with_own_names<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        let surroundings = self.surroundings.len();
        let locals = self.locals.len();
        let local_functions = self.local_functions.len();
        let smart_casts = self.smart_casts.len();
        let result = walk(self);
        self.surroundings.truncate(surroundings);
        self.locals.truncate(locals);
        self.local_functions.truncate(local_functions);
        self.smart_casts.truncate(smart_casts);
        result
    }

    /// Runs `walk` in a scope whose variables are locals.
    fn in_block<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.state.home, Home::Scope);
        let result = self.with_own_names(|this| this.scoped(walk));
        self.state.home = outer;
        result
    }
}
