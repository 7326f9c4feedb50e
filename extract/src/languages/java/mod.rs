//! Java: packages, types and their members.

mod expressions;
mod flow;

use graph::{EdgeKind, SymbolKind};

use super::common::{
    Home, NamespaceRules, Openness, Parameter, Walk, WalkerState, listed, listed_in,
};
use super::{Language, Visit};
use crate::builder::{Builder, ScopeKind};
use crate::declaration::Slot;
use crate::facts::{CONSTRUCTOR, Expr, ExprId, Space, Spaces};
use crate::link::Prelude;
use crate::syntax::{Grammar, LazyGrammar, Node, Parser};

static GRAMMAR: LazyGrammar = LazyGrammar::new(|| Grammar::new(tree_sitter_java::LANGUAGE));
static PRELUDE: Prelude = Prelude::new("\0prelude.java", include_str!("prelude.txt"));
static RULES: NamespaceRules = NamespaceRules {
    has_overloads: true,
    ..NamespaceRules::new(&PRELUDE)
};

pub(super) static JAVA: Language = Language {
    name: "java",
    extensions: &["java"],
    grammar: &GRAMMAR,
    walk,
    rules: &RULES,
    lower: Some(flow::lower),
};

struct Walker {
    state: WalkerState,
}

fn walk(_: &mut Parser, path: &str, root: Option<Node<'_>>) -> Builder {
    let mut walker = Walker {
        state: WalkerState::new(path, "jvm", ".", &RULES),
    };
    let state = &mut walker.state;
    let parts = || root.into_iter().flat_map(Node::children);
    let package = parts()
        .find(|part| part.kind() == "package_declaration")
        .and_then(|package| package.children().last())
        .map_or("", Node::text);
    state.set_namespace(package);
    state.join_namespace();
    for import in parts().filter(|part| part.kind() == "import_declaration") {
        let name = import.first_child().map_or("", Node::text);
        let alias = if import.has("asterisk") {
            None
        } else {
            name.rsplit('.').next()
        };
        state.import(name, alias, import.line());
    }
    // The file's own package is added last, so that it hides what `import *` brings.
    state.use_namespace(package);
    state.out.scopes.enter(ScopeKind::Block);
    walker.visit_all(
        parts().filter(|part| !matches!(part.kind(), "package_declaration" | "import_declaration")),
    );
    walker.state.out
}

impl Walk for Walker {
    fn state(&mut self) -> &mut WalkerState {
        &mut self.state
    }

    fn type_named(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "type_identifier" | "identifier" => self.state.type_by_name(node),
            "scoped_type_identifier" => {
                let Some(name) = node.children().last() else {
                    return ExprId::UNKNOWN;
                };
                let outer = self.optional_type(node.first_child());
                let nested = self.state.out.expr(Expr::Path(outer, name.text().into()));
                let in_package = self.state.qualified(node.text());
                let external = self.state.out.standard(name.text(), Vec::new());
                let named = self.state.out.first([nested, in_package, external]);
                self.state.note_use(named, Space::Type, node)
            }
            "generic_type" => {
                let generic = self.optional_type(node.first_child());
                self.with_types(generic, node.child_of_kind("type_arguments"))
            }
            "array_type" => {
                let item = self.optional_type(node.field("element"));
                self.state.out.standard("<array>", vec![item])
            }
            "integral_type" | "floating_point_type" | "boolean_type" => {
                self.state.out.standard(node.text(), Vec::new())
            }
            "type_bound" | "catch_type" => {
                let options = node
                    .children()
                    .map(|option| self.type_named(option))
                    .collect();
                self.state.out.expr(Expr::Either(options))
            }
            _ => match node.children().last() {
                Some(inner) if inner.kind() != "super" => self.type_named(inner),
                _ => ExprId::UNKNOWN,
            },
        }
    }

    fn type_parameters<'t>(node: Node<'t>) -> Vec<(Node<'t>, Option<Node<'t>>)> {
        listed(node, "type_parameters")
            .filter_map(|parameter| {
                let name = parameter.child_of_kind("type_identifier")?;
                Some((name, parameter.child_of_kind("type_bound")))
            })
            .collect()
    }

    fn signature<'t>(&mut self, node: Node<'t>) -> (Vec<Parameter<'t>>, ExprId) {
        self.visit_all(node.child_of_kind("modifiers"));
        for thrown in listed_in(node, "throws") {
            self.type_named(thrown);
        }
        let parameters = listed(node, "parameters")
            .filter(|parameter| parameter.kind() != "receiver_parameter")
            .map(|parameter| self.parameter(parameter))
            .collect();
        (parameters, self.value_of_type(node.field("type")))
    }

    fn overrides(node: Node<'_>) -> bool {
        !node
            .child_of_kind("modifiers")
            .is_some_and(|modifiers| modifiers.has("static") || modifiers.has("private"))
    }
}

impl Walker {
    fn parameter<'t>(&mut self, node: Node<'t>) -> Parameter<'t> {
        match node.kind() {
            "identifier" => Parameter::new(Some(node), ExprId::UNKNOWN),
            "spread_parameter" => {
                let declarator = node.child_of_kind("variable_declarator");
                let name = declarator.and_then(|declarator| declarator.field("name"));
                let written_type = node.children().find(|part| part.kind() != "modifiers");
                Parameter {
                    takes_rest: true,
                    ..Parameter::new(name, self.value_of_type(written_type))
                }
            }
            _ => Parameter::new(node.field("name"), self.declared_value(node)),
        }
    }

    /// A value of the type that `node` declares, unless that is `var`.
    fn declared_value(&mut self, node: Node<'_>) -> ExprId {
        if node.field_text("type") == "var" {
            return ExprId::UNKNOWN;
        }
        self.value_of_type(node.field("type"))
    }

    /// Notes the annotations of the type `node`, and what it extends and implements.
    fn heritage(&mut self, node: Node<'_>) {
        self.visit_all(node.child_of_kind("modifiers"));
        for clause in node.children() {
            if !matches!(
                clause.kind(),
                "superclass" | "super_interfaces" | "extends_interfaces"
            ) {
                continue;
            }
            let kind = if clause.has("implements") {
                EdgeKind::Implements
            } else {
                EdgeKind::Extends
            };
            let bases = clause.child_of_kind("type_list").unwrap_or(clause);
            for base in bases.children() {
                let named = self.type_named(base);
                self.state.inherit(kind, named, base.line());
            }
        }
    }

    fn class(&mut self, node: Node<'_>) {
        let kind = match node.kind() {
            "interface_declaration" | "annotation_type_declaration" => SymbolKind::Interface,
            "enum_declaration" => SymbolKind::Enum,
            _ => SymbolKind::Class,
        };
        let heritage = |this: &mut Self| this.heritage(node);
        self.type_definition(node, kind, Openness::Closed, heritage, |this| {
            // A record's component is a field, and a method that gives it.
            for component in listed(node, "parameters") {
                let Some(name) = component.field("name") else {
                    continue;
                };
                let value = this.declared_value(component);
                this.state
                    .variable(name, SymbolKind::Field, component, value);
                let getter = this.state.out.closure(value);
                this.state.publish(name.text(), Spaces::METHOD, getter);
            }
            this.visit_all(listed(node, "body"));
        });
    }

    /// The class with no name that `node` makes from `base`, if it has a body.
    fn anonymous_class(&mut self, node: Node<'_>, base: ExprId) {
        if let Some(body) = node.child_of_kind("class_body") {
            self.type_definition(
                body,
                SymbolKind::Class,
                Openness::Closed,
                |this| this.state.inherit(EdgeKind::Extends, base, node.line()),
                |this| this.visit_all(body.children()),
            );
        }
    }

    fn method(&mut self, node: Node<'_>) {
        let Some(name) = node.field("name") else {
            return;
        };
        let key = if node.kind().contains("constructor") {
            CONSTRUCTOR
        } else {
            name.text()
        };
        let method = self.function(node, name, key, node.field("body"));
        if node.field("body").is_none() {
            self.make_callable(&method);
        }
    }

    fn variables(&mut self, node: Node<'_>) {
        self.visit_all(node.child_of_kind("modifiers"));
        let declared = self.declared_value(node);
        for declarator in node.fields("declarator") {
            let Some(name) = declarator.field("name") else {
                continue;
            };
            self.state.expected = declared;
            let given = self.visit_field(declarator, "value");
            self.state.expected = ExprId::UNKNOWN;
            let value = if node.field_text("type") == "var" {
                given
            } else {
                declared
            };
            match node.kind() {
                "local_variable_declaration" => self.state.local(Some(name), value),
                _ => self.state.variable(name, SymbolKind::Field, node, value),
            }
        }
    }

    fn enum_constant(&mut self, node: Node<'_>) {
        let (Some(name), Some(class)) = (node.field("name"), &self.state.class) else {
            return;
        };
        let class = class.expr;
        let defined = self
            .state
            .define(name, SymbolKind::Variant, node, node.field("body"));
        let value = self.state.out.instance(class);
        self.state.out.describe(&defined.id, Slot::Holds, "", value);
        self.state.publish(name.text(), Spaces::VALUE, defined.expr);
        self.visit_all(listed(node, "arguments"));
        self.inside(&defined, name, Home::Scope, |this| {
            this.anonymous_class(node, class)
        });
    }
}
