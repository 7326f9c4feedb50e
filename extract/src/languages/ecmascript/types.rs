//! TypeScript's types.

use graph::SymbolKind;

use super::Walker;
use super::expressions::required_specifier;
use super::strings::string_content;
use super::type_imports::specifier_in;
use crate::builder::{Defined, ScopeKind, text};
use crate::declaration::Slot;
use crate::facts::{Expr, ExprId, SELF, Space, TUPLE};
use crate::languages::Visit;
use crate::languages::common::{listed, signature_end};
use crate::syntax::Node;

/// Built-in types that keep the members of their first argument.
const SAME_MEMBERS: [&str; 6] = [
    "Partial",
    "Required",
    "Readonly",
    "NonNullable",
    "Pick",
    "Omit",
];

/// The standard type of values that have only some of another type's members.
const PART: &str = "<part>";

impl Walker {
    /// A value of the type `node`, if there is one.
    pub(super) fn value_of_type(&mut self, node: Option<Node<'_>>) -> ExprId {
        let named = self.optional_type(node);
        self.out.instance(named)
    }

    pub(super) fn optional_type(&mut self, node: Option<Node<'_>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.type_named(node))
    }

    /// `generic` with the type arguments that `node` has.
    pub(super) fn with_type_arguments(&mut self, generic: ExprId, node: Node<'_>) -> ExprId {
        let arguments = self.type_arguments(node);
        self.out.applied(generic, arguments)
    }

    fn type_arguments(&mut self, node: Node<'_>) -> Vec<ExprId> {
        listed(node, "type_arguments")
            .map(|argument| self.type_named(argument))
            .collect()
    }

    /// The prelude's type for the global type `name`, if there is one.
    pub(super) fn standard_type(&mut self, name: &str) -> ExprId {
        match super::rules::standard_type(name) {
            Some(name) => self.out.standard(name, Vec::new()),
            None => ExprId::UNKNOWN,
        }
    }

    /// The types whose members a value of the type `node` has. Notes every use in it.
    pub(super) fn type_named(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "type_identifier" if let Some(specifier) = specifier_in(node.text()) => {
                self.module_in_type(specifier, node.line());
            }
            "type_identifier" | "nested_type_identifier" => {
                let named = self.type_path(node);
                self.out
                    .refer_in_annotation(named, Space::Type, node.line());
                return named;
            }
            "this_type" => return self.out.type_parameter(SELF, self.this.class),
            "array_type" | "tuple_type" => {
                let items = node.children().map(|item| self.type_named(item)).collect();
                let name = if node.kind() == "array_type" {
                    "Array"
                } else {
                    TUPLE
                };
                return self.out.standard(name, items);
            }
            "function_type" | "call_signature" => return self.function_type(node),
            "generic_type" => return self.generic_type(node),
            "type_annotation" | "union_type" | "intersection_type" | "parenthesized_type"
            | "constraint" | "readonly_type" | "optional_type" => {
                let options = node
                    .children()
                    .map(|option| self.type_named(option))
                    .collect();
                return self.out.expr(Expr::Either(options));
            }
            "type_query" | "computed_property_name" => {
                let start = self.out.mark();
                self.visit_all(node.children());
                self.out.note_within_type(start);
            }
            "lookup_type" => {
                let holder = self.value_of_type(node.first_child());
                if let Some(key) = node.children().nth(1) {
                    self.type_named(key);
                    self.keys_in(key, holder);
                }
            }
            // `import("./shop").Cart`
            "member_expression" if let Some(name) = node.field("property") => {
                let module = self.optional_type(node.field("object"));
                let named = self.out.expr(Expr::Path(module, text::name(name.text())));
                self.out
                    .refer_in_annotation(named, Space::Type, name.line());
                return named;
            }
            "call_expression" if let Some(specifier) = required_specifier(node) => {
                return self.module_in_type(specifier.text(), specifier.line());
            }
            "type_parameters" => {}
            _ => {
                let has_parameters = node.field("type_parameters").is_some();
                if has_parameters {
                    self.out.scopes.enter(ScopeKind::Block);
                    self.type_parameters(node);
                }
                for part in node.children() {
                    let introduces_a_name = matches!(part.role(), "name" | "pattern")
                        && part.kind() != "computed_property_name";
                    if !introduces_a_name && node.kind() != "infer_type" {
                        self.type_named(part);
                    }
                }
                if has_parameters {
                    self.out.scopes.leave();
                }
            }
        }
        ExprId::UNKNOWN
    }

    fn function_type(&mut self, node: Node<'_>) -> ExprId {
        self.out.scopes.enter(ScopeKind::Block);
        self.type_parameters(node);
        let mut parameters = Vec::new();
        for parameter in listed(node, "parameters") {
            let declared = self.optional_type(parameter.field("type"));
            if parameter.field_text("pattern") != "this" {
                parameters.push(declared);
            }
        }
        let result = self.optional_type(node.field("return_type"));
        self.out.scopes.leave();
        self.out.function_type(result, parameters)
    }

    /// `Name<Arguments>`
    fn generic_type(&mut self, node: Node<'_>) -> ExprId {
        let name = node.field_text("name");
        let base = self.optional_type(node.field("name"));
        let arguments = self.type_arguments(node);
        let mut wrapped = match arguments.first() {
            Some(first) if SAME_MEMBERS.contains(&name) => *first,
            _ => ExprId::UNKNOWN,
        };
        if name == "Pick"
            && let Some(keys) = listed(node, "type_arguments").nth(1)
        {
            let holder = self.out.instance(wrapped);
            self.keys_in(keys, holder);
        }
        if matches!(name, "Partial" | "Pick" | "Omit") {
            // A value with fewer members will do as well.
            let smaller = self.out.standard(PART, Vec::new());
            wrapped = self.out.expr(Expr::Either(vec![wrapped, smaller]));
        }
        let standard = self.standard_type(name);
        let generic = self.out.first([base, standard]);
        let applied = self.out.applied(generic, arguments);
        self.out.first([applied, wrapped])
    }

    /// Notes the members of `holder` that a type such as `"id" | "name"` names.
    fn keys_in(&mut self, keys: Node<'_>, holder: ExprId) {
        if let Some(name) = string_content(keys) {
            self.key_of(holder, name);
        } else if matches!(keys.kind(), "literal_type" | "union_type") {
            for part in keys.children() {
                self.keys_in(part, holder);
            }
        }
    }

    /// The type that `node` names. Only its generic arguments are noted as uses.
    pub(super) fn type_path(&mut self, node: Node<'_>) -> ExprId {
        match (node.kind(), node.field("name")) {
            ("generic_type", Some(name)) => {
                let generic = self.type_path(name);
                self.with_type_arguments(generic, node)
            }
            ("nested_type_identifier", Some(name))
                if let Some(specifier) = specifier_in(node.field_text("module")) =>
            {
                let module = self.module_in_type(specifier, node.line());
                self.out.expr(Expr::Path(module, text::name(name.text())))
            }
            ("nested_type_identifier", Some(name)) => {
                let start = self.out.mark();
                let module = node
                    .field("module")
                    .map_or(ExprId::UNKNOWN, |module| self.named(module));
                self.out.note_within_type(start);
                self.out
                    .refer_in_annotation(module, Space::Value, node.line());
                self.out.expr(Expr::Path(module, text::name(name.text())))
            }
            _ => self.out.name(node.text(), Space::Type),
        }
    }

    /// Binds the type parameters of `node`, and returns their names.
    pub(super) fn type_parameters(&mut self, node: Node<'_>) -> Vec<graph::Name> {
        let mut names = Vec::new();
        for parameter in listed(node, "type_parameters") {
            let constraint = self.optional_type(parameter.field("constraint"));
            self.value_of_type(parameter.field("value"));
            let name = parameter.field_text("name");
            self.out.bind_type_parameter(name, constraint);
            names.push(text::name(name));
        }
        names
    }

    pub(super) fn type_alias(&mut self, node: Node<'_>, whole: Node<'_>) -> Defined {
        let value = node.field("value");
        let body = signature_end(node, value);
        let definition = Self::definition(node.field("name"), SymbolKind::Type, whole, body);
        let alias = self.out.define(definition);
        let outer_owner = self.out.symbols.set_owner(alias.owner);
        self.out.scopes.enter(ScopeKind::Block);
        let generics = self.type_parameters(node);
        self.out.declare_generics(generics.clone());
        let aliased = match value {
            // The alias stands for an interface of the same id, which holds the members.
            Some(object) if object.kind() == "object_type" => {
                let expr = self
                    .out
                    .expr(Expr::Symbol(alias.id.clone(), SymbolKind::Interface));
                let interface = Defined {
                    expr,
                    ..alias.clone()
                };
                self.members(object, &interface, &[]);
                self.declare_shape(object, &interface);
                let parameters = generics
                    .iter()
                    .map(|name| self.out.name(name, Space::Type))
                    .collect();
                self.out.applied(expr, parameters)
            }
            value => self.optional_type(value),
        };
        self.out.describe(&alias.id, Slot::Holds, "", aliased);
        self.out.scopes.leave();
        self.out.symbols.set_owner(outer_owner);
        alias
    }
}
