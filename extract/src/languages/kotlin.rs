//! Kotlin. It shares its packages with no other language.

use graph::{EdgeKind, SymbolKind};

use super::common::{Home, Kit, NamespaceRules, Parameter, Walk};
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

struct Walker(Kit);

fn walk(_: &mut Parser, path: &str, root: Option<Node<'_>>) -> Builder {
    let mut walker = Walker(Kit::new(path, "kotlin", ".", &RULES));
    let (kit, parts) = (&mut walker.0, || root.into_iter().flat_map(Node::children));
    let package = parts()
        .find(|part| part.kind() == "package_header")
        .and_then(Node::first_child)
        .map_or("", Node::text);
    kit.set_namespace(package);
    kit.join_namespace();
    for import in parts().filter(|part| part.kind() == "import") {
        let alias = import
            .children()
            .last()
            .and_then(|last| last.text().rsplit('.').next());
        kit.import(
            import.first_child().map_or("", Node::text),
            alias.filter(|_| !import.has("*")),
            import.line(),
        );
    }
    kit.see_namespace(package);
    kit.out.scopes.enter(ScopeKind::Block);
    walker.visit_all(parts().filter(|part| !matches!(part.kind(), "package_header" | "import")));
    walker.0.out
}

/// The children of the child of this kind.
fn inside<'t>(node: Node<'t>, kind: &str) -> impl Iterator<Item = Node<'t>> + use<'t> {
    node.child_of_kind(kind)
        .into_iter()
        .flat_map(Node::children)
}

/// The type after the colon of `node`.
fn declared_type(node: Node<'_>) -> Option<Node<'_>> {
    node.tokens().skip_while(|token| token.kind() != ":").nth(1)
}

fn has_modifier(node: Node<'_>, word: &str) -> bool {
    inside(node, "modifiers").any(|modifier| modifier.text() == word)
}

impl Walk for Walker {
    fn kit(&mut self) -> &mut Kit {
        &mut self.0
    }

    fn type_named(&mut self, node: Node<'_>) -> ExprId {
        if node.kind() != "user_type" {
            return self.optional_type(
                node.first_child()
                    .filter(|_| node.kind() != "function_type"),
            );
        }
        let mut names = node.children().filter(|part| part.kind() == "identifier");
        let first = names
            .next()
            .map_or(ExprId::UNKNOWN, |first| self.0.type_called(first));
        let named = names.fold(first, |outer, name| self.0.member(outer, Some(name)));
        self.with_types(named, node.child_of_kind("type_arguments"))
    }

    fn type_parameters<'t>(node: Node<'t>) -> Vec<(Node<'t>, Option<Node<'t>>)> {
        inside(node, "type_parameters")
            .filter_map(|parameter| {
                Some((
                    parameter.child_of_kind("identifier")?,
                    declared_type(parameter),
                ))
            })
            .collect()
    }

    fn signature<'t>(&mut self, node: Node<'t>) -> (Vec<Parameter<'t>>, ExprId) {
        let (mut parameters, mut takes_rest) = (Vec::<Parameter<'t>>::new(), false);
        for part in inside(node, "function_value_parameters") {
            match part.kind() {
                "parameter_modifiers" => takes_rest = part.text().contains("vararg"),
                "parameter" => parameters.push(Parameter {
                    takes_rest: std::mem::take(&mut takes_rest),
                    ..Parameter::new(part.first_child(), self.value_of_type(declared_type(part)))
                }),
                _ => {
                    self.visit(part);
                    parameters
                        .last_mut()
                        .into_iter()
                        .for_each(|last| last.is_optional = true);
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
            "identifier" => return self.0.value_named(node),
            "this_expression" => return self.0.this(),
            "super_expression" => return self.0.base(),
            "navigation_expression" => {
                let holder = node
                    .first_child()
                    .map_or(ExprId::UNKNOWN, |holder| self.visit(holder));
                return self.0.member(holder, node.children().nth(1));
            }
            "call_expression" => return self.invocation(node),
            "parenthesized_expression" | "unary_expression" | "value_argument" => {
                return node
                    .children()
                    .last()
                    .map_or(ExprId::UNKNOWN, |inner| self.visit(inner));
            }
            "lambda_literal" | "block" | "for_statement" | "catch_block" => self.scoped(|this| {
                let outer = std::mem::replace(&mut this.0.home, Home::Scope);
                this.visit_all(node.children());
                this.0.home = outer;
            }),
            "variable_declaration" => {
                let value = self.value_of_type(declared_type(node));
                self.0.local(node.child_of_kind("identifier"), value);
            }
            "class_declaration" | "object_declaration" | "object_literal" => self.class(node),
            // Its members are reached through the class.
            "companion_object" => self.visit_all(inside(node, "class_body")),
            "function_declaration" if let Some(name) = node.field("name") => {
                drop(self.function(node, name, name.text(), node.child_of_kind("function_body")))
            }
            "secondary_constructor" if let Some(name) = node.child_of_kind("constructor") => {
                drop(self.function(node, name, name.text(), node.child_of_kind("block")))
            }
            "property_declaration"
                if let Some(variable) = node.child_of_kind("variable_declaration") =>
            {
                let given = node
                    .children()
                    .skip_while(|part| part.kind() != "variable_declaration")
                    .skip(1)
                    .map(|part| self.visit(part))
                    .reduce(|first, _| first);
                let value = declared_type(variable)
                    .map_or(given.unwrap_or(ExprId::UNKNOWN), |declared| {
                        self.value_of_type(Some(declared))
                    });
                variable
                    .child_of_kind("identifier")
                    .into_iter()
                    .for_each(|name| self.0.variable(name, SymbolKind::Field, node, value));
            }
            "enum_entry" if let Some(name) = node.child_of_kind("identifier") => {
                let value = self.0.this();
                self.0.variable(name, SymbolKind::Variant, node, value);
                self.visit_all(node.child_of_kind("value_arguments"));
            }
            "user_type" => _ = self.type_named(node),
            _ => self.visit_all(node.children()),
        }
        ExprId::UNKNOWN
    }
}

impl Walker {
    fn class(&mut self, node: Node<'_>) {
        let kind = match () {
            () if node.has("interface") => SymbolKind::Interface,
            () if has_modifier(node, "enum") => SymbolKind::Enum,
            () => SymbolKind::Class,
        };
        let heritage = |this: &mut Self| {
            for base in inside(node, "delegation_specifiers") {
                let is_class = kind == SymbolKind::Interface || base.has("constructor_invocation");
                let named = this.type_named(base);
                this.0.inherit(
                    if is_class {
                        EdgeKind::Extends
                    } else {
                        EdgeKind::Implements
                    },
                    named,
                    base.line(),
                );
                this.visit_all(
                    base.first_child()
                        .and_then(|call| call.child_of_kind("value_arguments")),
                );
            }
        };
        self.type_definition(node, kind, false, heritage, |this| {
            for parameter in node
                .child_of_kind("primary_constructor")
                .into_iter()
                .flat_map(|list| inside(list, "class_parameters"))
            {
                let value = this.value_of_type(declared_type(parameter));
                parameter
                    .child_of_kind("identifier")
                    .into_iter()
                    .for_each(|name| this.0.variable(name, SymbolKind::Field, parameter, value));
            }
            this.visit_all(inside(node, "class_body").chain(inside(node, "enum_class_body")));
        });
    }

    fn invocation(&mut self, node: Node<'_>) -> ExprId {
        // The grammar reads `f(x) { … }` as a call of `f(x)`.
        let inner = node
            .first_child()
            .filter(|inner| inner.kind() == "call_expression" && !node.has("value_arguments"))
            .unwrap_or(node);
        let arguments =
            inside(inner, "value_arguments").chain(node.child_of_kind("annotated_lambda"));
        let (callee, name) = match inner.first_child() {
            Some(name)
                if name.kind() == "identifier" && !self.0.out.scopes.is_local(name.text()) =>
            {
                let function = self.0.callee(None, name);
                (self.or_class(function, None, name), name)
            }
            Some(path)
                if let Some((holder, name)) = path
                    .first_child()
                    .zip(path.children().nth(1))
                    .filter(|_| path.kind() == "navigation_expression") =>
            {
                let holder = self.visit(holder);
                let method = self.0.callee(Some(holder), name);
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
            Some(holder) => self.0.out.member(holder, name.text()),
            None => self.0.out.name(name.text(), Space::Type),
        };
        let class = self.0.out.expr(Expr::AsType(class));
        self.0.out.first([function, class])
    }
}
