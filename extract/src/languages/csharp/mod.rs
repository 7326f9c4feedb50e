//! C#: namespaces, types and their members.

mod expressions;

use graph::{EdgeKind, SymbolKind};

use super::common::{Home, Kit, NamespaceRules, Parameter, Walk, listed};
use super::{Language, Visit};
use crate::builder::Builder;
use crate::declaration::{Key, Slot};
use crate::facts::{CONSTRUCTOR, Expr, ExprId, Space, Spaces};
use crate::link::{Prelude, Resolver, Value, Values};
use crate::syntax::{Grammar, LazyGrammar, Node, Parser};

static GRAMMAR: LazyGrammar = LazyGrammar::new(|| Grammar::new(tree_sitter_c_sharp::LANGUAGE));
static PRELUDE: Prelude = Prelude::new("\0prelude.cs", include_str!("prelude.txt"));
static RULES: NamespaceRules = NamespaceRules {
    has_overloads: true,
    has_detached_members: true,
    special_member: extension,
    ..NamespaceRules::new(&PRELUDE)
};

pub(super) static C_SHARP: Language = Language {
    name: "csharp",
    extensions: &["cs"],
    grammar: &GRAMMAR,
    walk,
    rules: &RULES,
    lower: None,
};

struct Walker(Kit);

const INDEXER: &str = "[]";
/// Starts the member name under which an extension method is asked for.
const EXTENSION: &str = "<extension>";
/// The namespace that holds what `global using` makes visible.
const GLOBAL_USINGS: &str = "<global>";

fn walk(_: &mut Parser, path: &str, root: Option<Node<'_>>) -> Builder {
    let mut walker = Walker(Kit::new(path, "csharp", ".", &RULES));
    let global = walker.0.namespace_named(GLOBAL_USINGS);
    let global = walker.0.out.member(global, "*");
    walker.0.out.scopes.add_glob(global);
    walker.0.see_namespace("");
    walker.visit_all(root.into_iter().flat_map(Node::children));
    walker.0.out
}

/// The extension methods of a name for `value` or one of its bases.
fn extension(resolver: &mut Resolver<'_>, value: &Value, name: &str) -> Option<Values> {
    name.strip_prefix(EXTENSION)?;
    let mut each = resolver.ancestors(value).into_iter().map(|class| {
        resolver.attached(
            Key::shared(Slot::ImplItem, class.item.name(), name),
            &class,
            Space::Method,
        )
    });
    Some(
        each.find_map(|found| found)
            .map(|(_, methods)| methods)
            .unwrap_or_default(),
    )
}

fn has_modifier(node: Node<'_>, word: &str) -> bool {
    node.tokens()
        .any(|token| token.role().is_empty() && token.text() == word)
}

impl Walk for Walker {
    fn kit(&mut self) -> &mut Kit {
        &mut self.0
    }

    fn type_named(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" => self.0.type_called(node),
            "predefined_type" => self.0.out.standard(node.text(), Vec::new()),
            "generic_name"
                if let Some(name @ ("Func" | "Action")) = node.first_child().map(Node::text) =>
            {
                let mut types = Vec::from_iter(
                    node.child_of_kind("type_argument_list")
                        .into_iter()
                        .flat_map(Node::children)
                        .map(|one| self.type_named(one)),
                );
                let result = types.pop_if(|_| name == "Func").unwrap_or(ExprId::UNKNOWN);
                self.0.out.function_type(result, types)
            }
            "generic_name" => {
                let generic = self.optional_type(node.first_child());
                self.with_types(generic, node.child_of_kind("type_argument_list"))
            }
            "qualified_name" if let Some(name) = node.field("name") => {
                let outer = self.optional_type(node.field("qualifier"));
                let named = self.0.out.expr(Expr::Path(
                    outer,
                    name.first_child().unwrap_or(name).text().into(),
                ));
                let named = self.0.used(named, Space::Type, node);
                self.with_types(named, name.child_of_kind("type_argument_list"))
            }
            "array_type" => {
                let item = self.optional_type(node.field("type"));
                self.0.out.standard("List", vec![item])
            }
            _ => self.optional_type(node.field("type").or(node.field("name"))),
        }
    }

    fn type_parameters<'t>(node: Node<'t>) -> Vec<(Node<'t>, Option<Node<'t>>)> {
        let names = node
            .child_of_kind("type_parameter_list")
            .into_iter()
            .flat_map(Node::children)
            .filter_map(|parameter| parameter.field("name"));
        let bound_of = |name: Node<'t>| {
            let mut clauses = node
                .children()
                .filter(|clause| clause.kind() == "type_parameter_constraints_clause");
            clauses
                .find(|clause| clause.first_child().map(Node::text) == Some(name.text()))?
                .children()
                .find_map(|constraint| constraint.field("type"))
        };
        names.map(|name| (name, bound_of(name))).collect()
    }

    fn signature<'t>(&mut self, node: Node<'t>) -> (Vec<Parameter<'t>>, ExprId) {
        let (mut parameters, list) = (
            Vec::new(),
            node.field("parameters")
                .or(node.child_of_kind("parameter_list")),
        );
        for parameter in list
            .into_iter()
            .flat_map(Node::children)
            .filter(|parameter| parameter.kind() == "parameter")
        {
            let value = self.value_of_type(parameter.field("type"));
            match has_modifier(parameter, "this") {
                true => self.0.local(parameter.field("name"), value),
                false => parameters.push(Parameter {
                    is_optional: parameter.has("="),
                    takes_rest: has_modifier(parameter, "params"),
                    ..Parameter::new(parameter.field("name"), value)
                }),
            }
        }
        parameters.extend(
            list.and_then(|list| list.field("name"))
                .map(|rest| Parameter {
                    takes_rest: true,
                    ..Parameter::new(Some(rest), ExprId::UNKNOWN)
                }),
        );
        self.visit_all(node.child_of_kind("constructor_initializer"));
        (
            parameters,
            self.value_of_type(node.field("returns").or(node.field("type"))),
        )
    }

    fn overrides(node: Node<'_>) -> bool {
        !["static", "new", "private"]
            .iter()
            .any(|word| has_modifier(node, word))
    }
}

impl Walker {
    fn using(&mut self, node: Node<'_>) {
        let Some(target) = node.children().last() else {
            return;
        };
        self.0.import(
            target.text(),
            node.field("name").map(Node::text),
            node.line(),
        );
        if node.has("global") && node.field("name").is_none() {
            let (namespace, path) = (
                self.0.namespace_named(target.text()),
                super::common::namespace_path("csharp", GLOBAL_USINGS),
            );
            self.0.out.declare_under(
                Key::new(&path, "", Slot::Member, "*"),
                Spaces::ALL,
                namespace,
            );
        }
    }

    fn class(&mut self, node: Node<'_>) {
        let kind = match node.kind() {
            "interface_declaration" => SymbolKind::Interface,
            "enum_declaration" => SymbolKind::Enum,
            "struct_declaration" => SymbolKind::Struct,
            _ => SymbolKind::Class,
        };
        let heritage = |this: &mut Self| {
            for base in node
                .child_of_kind("base_list")
                .into_iter()
                .flat_map(Node::children)
            {
                // The syntax doesn't tell a class from an interface, but the convention for names does.
                let is_interface = kind != SymbolKind::Interface
                    && base
                        .text()
                        .strip_prefix('I')
                        .is_some_and(|rest| rest.starts_with(char::is_uppercase));
                let named = this.type_named(base);
                this.0.inherit(
                    if is_interface {
                        EdgeKind::Implements
                    } else {
                        EdgeKind::Extends
                    },
                    named,
                    base.line(),
                );
            }
        };
        self.0.join_namespace();
        self.type_definition(
            node,
            kind,
            has_modifier(node, "partial"),
            heritage,
            |this| {
                for parameter in this.signature(node).0 {
                    parameter.name.into_iter().for_each(|name| {
                        this.0
                            .variable(name, SymbolKind::Field, name, parameter.value)
                    });
                }
                this.visit_all(listed(node, "body"));
            },
        );
    }

    fn method(&mut self, node: Node<'_>) {
        let Some(name) = node.field("name").or(node.field("operator")) else {
            return self.visit_all(node.field("body"));
        };
        let key = if node.kind() == "constructor_declaration" {
            CONSTRUCTOR
        } else {
            name.text()
        };
        let extended = listed(node, "parameters")
            .next()
            .filter(|first| has_modifier(*first, "this"))
            .and_then(|first| first.field("type"));
        let method = self.function(node, name, key, node.field("body"));
        if let Some(extended) = extended {
            let plain = extended
                .text()
                .split(['<', '?'])
                .next()
                .and_then(|name| name.rsplit('.').next())
                .unwrap_or_default();
            let options = [
                self.0.out.name(plain, Space::Type),
                self.0.out.standard(plain, Vec::new()),
            ];
            let to = self.0.out.first(options);
            self.0.out.attach(
                Key::shared(Slot::ImplItem, plain, &format!("{EXTENSION}{key}")),
                to,
                0,
                method.expr,
            );
        }
    }

    /// A property or an indexer.
    fn property(&mut self, node: Node<'_>) {
        let Some(name) = node.field("name").or(node.child_of_kind("this")) else {
            return;
        };
        let defined = self.0.define(
            name,
            SymbolKind::Property,
            node,
            node.field("accessors").or(node.field("value")),
        );
        self.0.publish(
            node.field("name").map_or(INDEXER, Node::text),
            Spaces::VALUE,
            defined.expr,
        );
        self.inside(&defined, node, Home::Scope, |this| {
            let (parameters, value) = this.signature(node);
            this.0.out.describe(&defined.id, Slot::Holds, "", value);
            parameters
                .into_iter()
                .for_each(|parameter| this.0.local(parameter.name, parameter.value));
            this.visit_all(
                listed(node, "accessors")
                    .filter_map(|accessor| accessor.field("body"))
                    .chain(node.field("value")),
            );
        });
    }

    /// The variables of `declaration`, which stands in `whole`.
    fn variables(&mut self, declaration: Node<'_>, whole: Node<'_>) {
        let class = self.optional_type(declaration.field("type"));
        for (declarator, name) in declaration.children().filter_map(|declarator| {
            Some((
                declarator,
                declarator
                    .field("name")
                    .filter(|_| declarator.role() != "type")?,
            ))
        }) {
            let given = match declarator.children().nth(1) {
                Some(new) if new.kind() == "implicit_object_creation_expression" => {
                    self.creation(new, class)
                }
                value => value.map_or(ExprId::UNKNOWN, |value| self.visit(value)),
            };
            let options = [self.0.out.instance(class), given];
            let value = self.0.out.first(options);
            match self.0.home {
                Home::Class => self.0.variable(name, SymbolKind::Field, whole, value),
                _ => self.0.local(Some(name), value),
            }
        }
    }
}
