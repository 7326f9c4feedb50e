//! Swift. An optional is read as the type that it wraps.

mod calls;
mod definitions;
mod expressions;
mod members;
mod modules;
mod overloads;
mod patterns;
mod properties;
mod rules;
mod types;

use super::common::{Home, NamespaceRules, Parameter, Walk, WalkerState};
use super::{Language, Visit};
use crate::builder::{Builder, ScopeKind};
use crate::facts::ExprId;
use crate::link::Prelude;
use crate::syntax::{Grammar, LazyGrammar, Node, Parser};

static GRAMMAR: LazyGrammar = LazyGrammar::new(|| Grammar::new(tree_sitter_swift::LANGUAGE));
static PRELUDE: Prelude = Prelude::new("\0prelude.swift", include_str!("prelude.txt"));
/// The shared steps of the walk go by these. Linking has rules of its own.
static WALK_RULES: NamespaceRules = NamespaceRules::new(&PRELUDE);

pub(super) static SWIFT: Language = Language {
    name: "swift",
    extensions: &["swift"],
    grammar: &GRAMMAR,
    walk,
    rules: &rules::SwiftRules,
    lower: None,
};

const FAMILY: &str = "swift";
/// The member of a value that gives its type, on which `.name` is looked up.
const TYPE_OF: &str = "<type>";
/// The member of a SwiftUI view that gives some other view, as each of SwiftUI's modifiers does.
const AS_VIEW: &str = "<view>";
/// With the name of a case after it, this member of an enum gives what the case holds, as a tuple.
const PAYLOAD: &str = "<payload>";
/// The label of a closure that follows a call's parentheses.
const TRAILING: &str = "<trailing>";

// These are the modifiers that linking needs.
const PRIVATE: &str = "private";
const PUBLIC: &str = "public";
const STATIC: &str = "static";
/// Marks a member that a protocol requires, as against one that its extension provides.
const REQUIREMENT: &str = "requirement";

/// What the members that are being walked get from the type or extension around them.
#[derive(Clone, Copy)]
struct Surroundings {
    /// The modifier that each of them has without saying so.
    modifier: Option<&'static str>,
    /// A value of the type that `where Self: …` names.
    self_bound: ExprId,
    /// What an initialiser makes, if that is more than `Self` says.
    made: ExprId,
}

impl Surroundings {
    const NONE: Self = Self {
        modifier: None,
        self_bound: ExprId::UNKNOWN,
        made: ExprId::UNKNOWN,
    };
}

struct Walker {
    state: WalkerState,
    surroundings: Surroundings,
    /// A value of the type that the present function, property or closure returns.
    returned: ExprId,
    /// A value of the present closure's type, which says what `$0` is.
    closure: ExprId,
}

fn walk(_: &mut Parser, path: &str, root: Option<Node<'_>>) -> Builder {
    let mut state = WalkerState::new(path, FAMILY, ".", &WALK_RULES);
    modules::join_folders(&mut state.out);
    state.out.scopes.enter(ScopeKind::Linked("".into()));
    state.out.scopes.enter(ScopeKind::Block);
    let mut walker = Walker {
        state,
        surroundings: Surroundings::NONE,
        returned: ExprId::UNKNOWN,
        closure: ExprId::UNKNOWN,
    };
    if let Some(root) = root {
        modules::declare_targets(&mut walker.state.out, root);
        walker.visit_all(root.children());
    }
    walker.state.out
}

/// The name at `node`, without the backticks that let a keyword be one.
fn unquoted(node: Node<'_>) -> &str {
    node.text().trim_matches('`')
}

/// What the members that extensions add to the type `name` are filed under.
fn holder_key(name: &str) -> String {
    format!("{FAMILY}:{name}")
}

impl Walk for Walker {
    fn state(&mut self) -> &mut WalkerState {
        &mut self.state
    }

    fn type_named(&mut self, node: Node<'_>) -> ExprId {
        self.written_type(node)
    }

    fn type_parameters<'t>(node: Node<'t>) -> Vec<(Node<'t>, Option<Node<'t>>)> {
        types::type_parameters(node)
    }

    fn signature<'t>(&mut self, node: Node<'t>) -> (Vec<Parameter<'t>>, ExprId) {
        self.function_signature(node)
    }

    fn value_of_type(&mut self, node: Option<Node<'_>>) -> ExprId {
        let named = self.optional_type(node);
        if node.is_some_and(types::is_metatype) {
            return named;
        }
        self.state.out.instance(named)
    }

    fn function_name(name: Node<'_>) -> &str {
        unquoted(name)
    }

    /// The labels decide what a method overrides, so its signature notes that.
    fn overrides(_: Node<'_>) -> bool {
        false
    }
}

impl Visit for Walker {
    fn visit(&mut self, node: Node<'_>) -> ExprId {
        self.value(node, ExprId::UNKNOWN)
    }
}

impl Walker {
    /// Walks a definition, a statement, or whatever else has no use for an expected type.
    fn statement(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "import_declaration" => modules::import(&mut self.state, node),
            "class_declaration" if node.has("extension") => self.extension(node),
            "class_declaration" | "protocol_declaration" => self.nominal_type(node),
            "function_declaration"
            | "protocol_function_declaration"
            | "init_declaration"
            | "deinit_declaration"
            | "subscript_declaration" => self.callable(node),
            "property_declaration" | "protocol_property_declaration" => self.properties(node),
            "typealias_declaration" | "associatedtype_declaration" => self.alias(node),
            "enum_entry" => self.cases(node),
            "computed_setter" | "willset_clause" | "didset_clause" => self.observer(node),
            "statements" => return self.statements(node),
            "if_statement" | "while_statement" | "repeat_while_statement" => self.branch(node),
            "guard_statement" => self.guard(node),
            "for_statement" => self.for_loop(node),
            "switch_statement" => self.switch(node),
            "catch_block" => self.arm(node, ExprId::UNKNOWN),
            "control_transfer_statement" if node.has("return") => {
                return self.optional_value(node.first_child(), self.returned);
            }
            // The names in these are none of the program's.
            "directive"
            | "availability_condition"
            | "attribute"
            | "value_argument_label"
            | "operator_declaration"
            | "precedence_group_declaration"
            | "macro_declaration" => {}
            _ => self.visit_all(node.children()),
        }
        ExprId::UNKNOWN
    }

    /// Walks a block. If it is one expression, that may be what is returned.
    fn statements(&mut self, node: Node<'_>) -> ExprId {
        let outer = std::mem::replace(&mut self.state.home, Home::Scope);
        let value = self.scoped(|this| {
            if node.children().nth(1).is_none() {
                return this.optional_value(node.first_child(), this.returned);
            }
            this.visit_all(node.children());
            ExprId::UNKNOWN
        });
        self.state.home = outer;
        value
    }
}
