//! Kotlin. It shares its packages with no other language.

mod annotations;
mod calls;
mod operators;
mod properties;

use graph::{EdgeKind, SymbolKind};

use super::common::{
    Home, NamespaceRules, Openness, Parameter, VisitValues, Walk, WalkerState, listed_in,
};
use super::{Language, Visit};
use crate::builder::{Builder, ScopeKind};
use crate::facts::{CONSTRUCTOR, ExprId, Spaces};
use crate::link::Prelude;
use crate::syntax::{Grammar, LazyGrammar, Node, Parser};
use calls::INVOKE_ON_TYPE;

static GRAMMAR: LazyGrammar = LazyGrammar::new(|| Grammar::new(tree_sitter_kotlin_ng::LANGUAGE));
static PRELUDE: Prelude = Prelude::new("\0prelude.kt", "");
static RULES: NamespaceRules = NamespaceRules {
    has_overloads: true,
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
    /// Whether the members that are being walked are those of an object or a companion.
    is_singleton: bool,
}

fn walk(_: &mut Parser, path: &str, root: Option<Node<'_>>) -> Builder {
    let mut walker = Walker {
        state: WalkerState::new(path, "kotlin", ".", &RULES),
        is_singleton: false,
    };
    let state = &mut walker.state;
    let parts = || root.into_iter().flat_map(Node::children);
    let package = parts()
        .find(|part| part.kind() == "package_header")
        .and_then(Node::first_child)
        .map_or("", Node::text);
    state.set_namespace(package);
    state.join_namespace();
    for import in parts().filter(|part| part.kind() == "import") {
        let imported = import.first_child().map_or("", Node::text);
        let alias = match import.children().last() {
            Some(last) if !import.has("*") => last.text().rsplit('.').next(),
            _ => None,
        };
        state.import(imported, alias, import.line());
    }
    state.use_namespace(package);
    state.out.scopes.enter(ScopeKind::Block);
    walker.visit_all(parts().filter(|part| !matches!(part.kind(), "package_header" | "import")));
    walker.state.out
}

/// The type after the colon of `node`.
fn declared_type(node: Node<'_>) -> Option<Node<'_>> {
    node.tokens().skip_while(|token| token.kind() != ":").nth(1)
}

fn has_modifier(node: Node<'_>, word: &str) -> bool {
    listed_in(node, "modifiers").any(|modifier| modifier.text() == word)
}

impl Walk for Walker {
    fn state(&mut self) -> &mut WalkerState {
        &mut self.state
    }

    fn type_named(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "user_type" => {}
            "function_type" => {
                self.visit_all(node.children());
                return ExprId::UNKNOWN;
            }
            _ => return self.optional_type(node.first_child()),
        }
        let mut names = node.children().filter(|part| part.kind() == "identifier");
        let mut named = match names.next() {
            Some(first) => self.state.type_by_name(first),
            None => ExprId::UNKNOWN,
        };
        for name in names {
            named = self.state.member(named, Some(name));
        }
        self.with_types(named, node.child_of_kind("type_arguments"))
    }

    fn type_parameters<'t>(node: Node<'t>) -> Vec<(Node<'t>, Option<Node<'t>>)> {
        listed_in(node, "type_parameters")
            .filter_map(|parameter| {
                let name = parameter.child_of_kind("identifier")?;
                Some((name, declared_type(parameter)))
            })
            .collect()
    }

    fn signature<'t>(&mut self, node: Node<'t>) -> (Vec<Parameter<'t>>, ExprId) {
        self.visit_all(node.child_of_kind("modifiers"));
        self.annotate(self.state.out.symbols.owner(), node);
        // The type that an extension is for stands before its name.
        for part in node.children().take_while(|part| part.role() != "name") {
            if matches!(part.kind(), "user_type" | "nullable_type") {
                self.type_named(part);
            }
        }
        let mut parameters = Vec::<Parameter<'t>>::new();
        let mut takes_rest = false;
        for part in listed_in(node, "function_value_parameters") {
            match part.kind() {
                "parameter_modifiers" => {
                    self.visit(part);
                    takes_rest = part.text().contains("vararg");
                }
                "parameter" => {
                    let value = self.value_of_type(declared_type(part));
                    parameters.push(Parameter {
                        takes_rest,
                        ..Parameter::new(part.first_child(), value)
                    });
                    takes_rest = false;
                }
                // Anything else is the default value of the parameter before it.
                _ => {
                    self.visit(part);
                    if let Some(last) = parameters.last_mut() {
                        last.is_optional = true;
                    }
                }
            }
        }
        if let Some(call) = node.child_of_kind("constructor_delegation_call") {
            self.with_parameters(&parameters, |this| {
                let own = if call.has("super") {
                    this.state.base()
                } else {
                    this.state.this()
                };
                this.call_constructor(own, call);
            });
            return (parameters, ExprId::UNKNOWN);
        }
        (parameters, self.value_of_type(declared_type(node)))
    }

    fn overrides(node: Node<'_>) -> bool {
        has_modifier(node, "override")
    }
}

impl Visit for Walker {
    fn visit(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" if matches!(node.text(), "null" | "true" | "false") => {}
            // Unless it is declared, this is the parameter of a lambda.
            "identifier" if node.text() == "it" && !self.state.is_local(node) => {}
            "identifier" => return self.state.value_by_name(node),
            "this_expression" => return self.state.this(),
            "super_expression" => return self.state.base(),
            "navigation_expression" => {
                let holder = self.visit_optional(node.first_child());
                let name = node.children().nth(1);
                if node.has("::") {
                    return self.callable_reference(Some(holder), name);
                }
                return self.state.member(holder, name);
            }
            "callable_reference" => {
                let holder = node
                    .child_of_kind("user_type")
                    .map(|class| self.type_named(class));
                return self.callable_reference(holder, node.child_of_kind("identifier"));
            }
            "assignment" => self.assignment(node),
            "binary_expression" | "range_expression" | "in_expression" => return self.binary(node),
            "unary_expression" => return self.unary(node),
            "index_expression" => return self.index(node, None),
            "infix_expression" => return self.infix(node),
            "string_literal" | "multiline_string_literal" => self.template(node),
            "for_statement" => self.in_block(|this| this.for_loop(node)),
            "catch_block" => self.in_block(|this| {
                let caught = this.value_of_type(declared_type(node));
                this.state.local(node.child_of_kind("identifier"), caught);
                this.visit_all(node.child_of_kind("block"));
            }),
            "call_expression" => return self.invocation(node),
            "parenthesized_expression" | "value_argument" => {
                return self.visit_optional(node.children().last());
            }
            "lambda_literal" | "block" => self.in_block(|this| this.visit_all(node.children())),
            "variable_declaration" => {
                let value = self.value_of_type(declared_type(node));
                self.state.local(node.child_of_kind("identifier"), value);
            }
            "class_declaration" | "object_declaration" | "object_literal" => {
                let outer =
                    std::mem::replace(&mut self.is_singleton, node.kind() == "object_declaration");
                self.class(node);
                self.is_singleton = outer;
            }
            // The members of a companion object are reached through its class.
            "companion_object" => {
                let outer = std::mem::replace(&mut self.is_singleton, true);
                self.visit_all(listed_in(node, "class_body"));
                self.is_singleton = outer;
            }
            "function_declaration" if let Some(name) = node.field("name") => {
                let function =
                    self.function(node, name, name.text(), node.child_of_kind("function_body"));
                if self.is_singleton && name.text() == "invoke" {
                    self.state
                        .publish(INVOKE_ON_TYPE, Spaces::METHOD, function.expr);
                }
            }
            "secondary_constructor" if let Some(name) = node.child_of_kind("constructor") => {
                self.function(node, name, CONSTRUCTOR, node.child_of_kind("block"));
            }
            "property_declaration"
                if let Some(variable) = node.child_of_kind("variable_declaration") =>
            {
                self.property(node, variable);
            }
            "property_declaration"
                if let Some(names) = node.child_of_kind("multi_variable_declaration") =>
            {
                let value = self.visit_optional(node.children().last());
                self.destructure(names, value);
            }
            "enum_entry" if let Some(name) = node.child_of_kind("identifier") => {
                self.enum_entry(node, name)
            }
            "user_type" => {
                self.type_named(node);
            }
            _ => self.visit_all(node.children()),
        }
        ExprId::UNKNOWN
    }
}

impl Walker {
    /// Runs `walk` in a scope whose variables are locals.
    fn in_block(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.state.home, Home::Scope);
        self.scoped(walk);
        self.state.home = outer;
    }

    fn enum_entry(&mut self, node: Node<'_>, name: Node<'_>) {
        let value = self.state.this();
        let class = self.state.class_expr();
        let Some(entry) = self.state.variable(name, SymbolKind::Variant, node, value) else {
            return;
        };
        let start = self.state.out.mark();
        self.visit_all(node.child_of_kind("modifiers"));
        self.call_constructor(value, node);
        self.state
            .out
            .give_initialiser(start, std::slice::from_ref(&entry));
        let Some(body) = node.child_of_kind("class_body") else {
            return;
        };
        self.inside(&entry, name, Home::Scope, |this| {
            let heritage =
                |this: &mut Self| this.state.inherit(EdgeKind::Extends, class, node.line());
            this.type_definition(
                body,
                SymbolKind::Class,
                Openness::Closed,
                heritage,
                |this| this.visit_all(body.children()),
            );
        });
    }

    fn class(&mut self, node: Node<'_>) {
        let kind = if node.has("interface") {
            SymbolKind::Interface
        } else if has_modifier(node, "enum") {
            SymbolKind::Enum
        } else {
            SymbolKind::Class
        };
        let heritage = |this: &mut Self| {
            this.visit_all(node.child_of_kind("modifiers"));
            this.annotate(this.state.out.symbols.owner(), node);
            // The superclass implements the interfaces, wherever it stands among them.
            let mut bases: Vec<_> = listed_in(node, "delegation_specifiers").collect();
            bases.sort_by_key(|base| !base.has("constructor_invocation"));
            for base in bases {
                let edge = if kind == SymbolKind::Interface || base.has("constructor_invocation") {
                    EdgeKind::Extends
                } else {
                    EdgeKind::Implements
                };
                let named = this.type_named(base);
                this.state.inherit(edge, named, base.line());
                if let Some(call) = base.child_of_kind("constructor_invocation") {
                    let object = this.state.out.instance(named);
                    this.call_constructor(object, call);
                }
                this.visit_all(listed_in(base, "explicit_delegation").skip(1));
            }
        };
        self.type_definition(node, kind, Openness::Closed, heritage, |this| {
            if let Some(constructor) = node.child_of_kind("primary_constructor") {
                this.constructor_fields(constructor);
            }
            this.visit_all(listed_in(node, "class_body"));
            this.visit_all(listed_in(node, "enum_class_body"));
        });
    }
}
