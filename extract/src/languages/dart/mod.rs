//! Dart. A nullable type is read as the type itself.

mod calls;
mod definitions;
mod expressions;
mod functions;
mod libraries;
mod rules;
mod statements;

pub(super) use libraries::package_name;

use super::common::{Home, NamespaceRules, Parameter, Walk, WalkerState, listed_in};
use super::{Language, Visit};
use crate::builder::{Builder, ScopeKind};
use crate::facts::{ExprId, Space, TUPLE};
use crate::link::Prelude;
use crate::syntax::{Grammar, LazyGrammar, Node, Parser};

static GRAMMAR: LazyGrammar = LazyGrammar::new(|| Grammar::new(tree_sitter_dart::LANGUAGE));
static PRELUDE: Prelude = Prelude::new("\0prelude.dart", include_str!("prelude.txt"));
/// The shared steps of the walk go by these. Linking has rules of its own.
static WALK_RULES: NamespaceRules = NamespaceRules::new(&PRELUDE);

pub(super) static DART: Language = Language {
    name: "dart",
    extensions: &["dart"],
    grammar: &GRAMMAR,
    walk,
    rules: &rules::DartRules,
    lower: None,
};

const FAMILY: &str = "dart";
/// The name of an extension that has none.
const UNNAMED: &str = "<anonymous>";

/// The type or extension whose members are being walked.
#[derive(Clone, Copy)]
struct Holder {
    this: ExprId,
    superclass: ExprId,
    /// What its constructors make: the type, with its own type parameters.
    made: ExprId,
    /// The type that it is on, if it is an extension.
    extended: ExprId,
}

impl Holder {
    const NONE: Self = Self {
        this: ExprId::UNKNOWN,
        superclass: ExprId::UNKNOWN,
        made: ExprId::UNKNOWN,
        extended: ExprId::UNKNOWN,
    };
}

struct Walker {
    state: WalkerState,
    holder: Holder,
    /// A value of the type that the present function returns.
    returned: ExprId,
    /// What the present section of a cascade starts from.
    cascaded: ExprId,
}

fn walk(_: &mut Parser, path: &str, root: Option<Node<'_>>) -> Builder {
    let mut state = WalkerState::new(path, FAMILY, ".", &WALK_RULES);
    state.home = Home::Scope;
    state.out.scopes.enter(ScopeKind::Linked("".into()));
    state.out.scopes.enter(ScopeKind::Block);
    let mut walker = Walker {
        state,
        holder: Holder::NONE,
        returned: ExprId::UNKNOWN,
        cascaded: ExprId::UNKNOWN,
    };
    walker.visit_all(root.into_iter().flat_map(Node::children));
    libraries::declare_names(&mut walker.state.out);
    walker.state.out
}

/// Whether `name` is spelled as that of a type.
fn is_capitalised(name: &str) -> bool {
    name.trim_start_matches(['_', '$'])
        .starts_with(char::is_uppercase)
}

impl Walk for Walker {
    fn state(&mut self) -> &mut WalkerState {
        &mut self.state
    }

    fn type_named(&mut self, node: Node<'_>) -> ExprId {
        if let Some(function) = node.child_of_kind("function_type") {
            let parameters = listed_in(function, "parameter_type_list")
                .map(|parameter| self.type_within(parameter))
                .collect();
            let result = self.optional_type(function.child_of_kind("type"));
            return self.state.out.function_type(result, parameters);
        }
        if let Some(record) = node.child_of_kind("record_type") {
            let fields = record
                .children()
                .map(|field| self.type_within(field))
                .collect();
            return self.state.out.standard(TUPLE, fields);
        }
        let mut named = ExprId::UNKNOWN;
        for (position, part) in node.children().enumerate() {
            match part.kind() {
                "type_identifier" if position == 0 => named = self.state.type_by_name(part),
                "type_identifier" => {
                    named = self.state.out.member(named, part.text());
                    self.state.note_use(named, Space::Type, part);
                }
                "type_arguments" => named = self.with_types(named, Some(part)),
                _ => break,
            }
        }
        named
    }

    fn type_parameters<'t>(node: Node<'t>) -> Vec<(Node<'t>, Option<Node<'t>>)> {
        let written = functions::signature_of(node)
            .or(node.child_of_kind("extension_type_name"))
            .unwrap_or(node);
        listed_in(written, "type_parameters")
            .filter_map(|parameter| Some((parameter.field("name")?, parameter.field("bound"))))
            .collect()
    }

    fn signature<'t>(&mut self, node: Node<'t>) -> (Vec<Parameter<'t>>, ExprId) {
        self.function_signature(node)
    }

    fn type_name(node: Node<'_>) -> Option<Node<'_>> {
        let written = node
            .child_of_kind("mixin_application_class")
            .or(node.child_of_kind("extension_type_name"))
            .unwrap_or(node);
        written.child_of_kind("identifier")
    }

    fn function_name(name: Node<'_>) -> &str {
        name.text()
    }

    fn overrides(node: Node<'_>) -> bool {
        functions::is_of_instances(node)
    }
}

impl Visit for Walker {
    fn visit(&mut self, node: Node<'_>) -> ExprId {
        self.value(node, ExprId::UNKNOWN)
    }
}

impl Walker {
    /// The type of a parameter or a field in a type, whose name may stand beside it.
    fn type_within(&mut self, node: Node<'_>) -> ExprId {
        let mut named = ExprId::UNKNOWN;
        for part in node.children() {
            named = match part.kind() {
                "type" => self.type_named(part),
                "identifier" | "annotation" => named,
                _ => self.type_within(part),
            };
        }
        named
    }

    /// Walks a directive, a definition, a statement, or whatever else has no value.
    fn statement(&mut self, node: Node<'_>) {
        match node.kind() {
            "import_specification" | "library_export" => {
                libraries::directive(&mut self.state, node)
            }
            "part_directive" => libraries::part(&mut self.state, node),
            "class_declaration"
            | "mixin_declaration"
            | "enum_declaration"
            | "extension_type_declaration" => self.class(node),
            "extension_declaration" => self.extension(node),
            "type_alias" => self.alias(node),
            "enum_entry" => self.enum_entry(node),
            "member_declaration"
            | "function_declaration"
            | "local_function_declaration"
            | "getter_declaration"
            | "setter_declaration"
            | "top_level_variable_declaration"
            | "external_function_declaration"
            | "external_getter_declaration"
            | "external_setter_declaration"
            | "external_variable_declaration" => self.declaration(node),
            "initialized_variable_declaration" => self.locals(node),
            "pattern_variable_declaration" => self.destructure(node),
            "block" => self.scoped(|this| this.visit_all(node.children())),
            "if_statement" | "if_element" => self.branch(node),
            "for_statement" | "for_element" => self.for_loop(node),
            "switch_statement" | "switch_expression" => self.switch(node),
            "try_statement" => self.try_statement(node),
            "return_statement" => {
                self.optional_value(node.first_child(), self.returned);
            }
            // The names in these are none of the program's.
            "library_name" | "part_of_directive" | "label" | "symbol_literal"
            | "break_statement" | "continue_statement" => {}
            "labeled_statement" => self.visit_all(node.children().last()),
            _ => self.visit_all(node.children()),
        }
    }
}
