//! Kotlin. It shares its packages with no other language.

use graph::{EdgeKind, SymbolKind};

use super::common::{
    Home, NamespaceRules, Openness, Parameter, VisitValues, Walk, WalkerState, listed_in,
};
use super::{Language, Visit};
use crate::builder::{Builder, ScopeKind};
use crate::facts::{Expr, ExprId, Space};
use crate::link::Prelude;
use crate::syntax::{Grammar, LazyGrammar, Node, Parser};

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
}

fn walk(_: &mut Parser, path: &str, root: Option<Node<'_>>) -> Builder {
    let mut walker = Walker {
        state: WalkerState::new(path, "kotlin", ".", &RULES),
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
            "function_type" => return ExprId::UNKNOWN,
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
        let mut parameters = Vec::<Parameter<'t>>::new();
        let mut takes_rest = false;
        for part in listed_in(node, "function_value_parameters") {
            match part.kind() {
                "parameter_modifiers" => takes_rest = part.text().contains("vararg"),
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
        (parameters, self.value_of_type(declared_type(node)))
    }

    fn overrides(node: Node<'_>) -> bool {
        has_modifier(node, "override")
    }
}

impl Visit for Walker {
    fn visit(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" => return self.state.value_by_name(node),
            "this_expression" => return self.state.this(),
            "super_expression" => return self.state.base(),
            "navigation_expression" => {
                let holder = self.visit_optional(node.first_child());
                return self.state.member(holder, node.children().nth(1));
            }
            "call_expression" => return self.invocation(node),
            "parenthesized_expression" | "unary_expression" | "value_argument" => {
                return self.visit_optional(node.children().last());
            }
            "lambda_literal" | "block" | "for_statement" | "catch_block" => self.scoped(|this| {
                let outer = std::mem::replace(&mut this.state.home, Home::Scope);
                this.visit_all(node.children());
                this.state.home = outer;
            }),
            "variable_declaration" => {
                let value = self.value_of_type(declared_type(node));
                self.state.local(node.child_of_kind("identifier"), value);
            }
            "class_declaration" | "object_declaration" | "object_literal" => self.class(node),
            // The members of a companion object are reached through its class.
            "companion_object" => self.visit_all(listed_in(node, "class_body")),
            "function_declaration" if let Some(name) = node.field("name") => {
                self.function(node, name, name.text(), node.child_of_kind("function_body"));
            }
            "secondary_constructor" if let Some(name) = node.child_of_kind("constructor") => {
                self.function(node, name, name.text(), node.child_of_kind("block"));
            }
            "property_declaration"
                if let Some(variable) = node.child_of_kind("variable_declaration") =>
            {
                self.property(node, variable);
            }
            "enum_entry" if let Some(name) = node.child_of_kind("identifier") => {
                let value = self.state.this();
                self.state.variable(name, SymbolKind::Variant, node, value);
                self.visit_all(node.child_of_kind("value_arguments"));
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
    /// The property `node`, whose name and type are in `variable`.
    fn property(&mut self, node: Node<'_>, variable: Node<'_>) {
        let mut after_variable = node
            .children()
            .skip_while(|part| part.kind() != "variable_declaration")
            .skip(1);
        let given = self.visit_optional(after_variable.next());
        self.visit_all(after_variable);
        let value = match declared_type(variable) {
            Some(declared) => self.value_of_type(Some(declared)),
            None => given,
        };
        if let Some(name) = variable.child_of_kind("identifier") {
            self.state.variable(name, SymbolKind::Field, node, value);
        }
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
            for base in listed_in(node, "delegation_specifiers") {
                let edge = if kind == SymbolKind::Interface || base.has("constructor_invocation") {
                    EdgeKind::Extends
                } else {
                    EdgeKind::Implements
                };
                let named = this.type_named(base);
                this.state.inherit(edge, named, base.line());
                if let Some(call) = base.first_child() {
                    this.visit_all(call.child_of_kind("value_arguments"));
                }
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

    /// Defines a field for each parameter of a primary constructor.
    fn constructor_fields(&mut self, constructor: Node<'_>) {
        for parameter in listed_in(constructor, "class_parameters") {
            let value = self.value_of_type(declared_type(parameter));
            if let Some(name) = parameter.child_of_kind("identifier") {
                self.state
                    .variable(name, SymbolKind::Field, parameter, value);
            }
        }
    }

    fn invocation(&mut self, node: Node<'_>) -> ExprId {
        // The grammar reads `f(x) { … }` as a call of `f(x)`.
        let inner = node
            .first_child()
            .filter(|inner| inner.kind() == "call_expression" && !node.has("value_arguments"))
            .unwrap_or(node);
        let arguments =
            listed_in(inner, "value_arguments").chain(node.child_of_kind("annotated_lambda"));
        let (callee, name) = match inner.first_child() {
            Some(name)
                if name.kind() == "identifier" && !self.state.out.scopes.is_local(name.text()) =>
            {
                let function = self.state.callee(None, name);
                (self.or_class(function, None, name), name)
            }
            Some(path)
                if path.kind() == "navigation_expression"
                    && let Some(holder) = path.first_child()
                    && let Some(name) = path.children().nth(1) =>
            {
                let holder = self.visit(holder);
                let method = self.state.callee(Some(holder), name);
                (self.or_class(method, Some(holder), name), name)
            }
            _ => {
                self.visit_all(node.children());
                return ExprId::UNKNOWN;
            }
        };
        self.call(callee, name, arguments)
    }

    /// `function`, or else the class of that name, which is called to make a value.
    fn or_class(&mut self, function: ExprId, holder: Option<ExprId>, name: Node<'_>) -> ExprId {
        if !name.text().starts_with(char::is_uppercase) {
            return function;
        }
        let class = match holder {
            Some(holder) => self.state.out.member(holder, name.text()),
            None => self.state.out.name(name.text(), Space::Type),
        };
        let class = self.state.out.expr(Expr::AsType(class));
        self.state.out.first([function, class])
    }
}
