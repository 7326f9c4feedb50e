//! Properties, their accessors, and the fields of a primary constructor.

use graph::SymbolKind;

use super::{Walker, declared_type, has_modifier};
use crate::builder::{Defined, text};
use crate::facts::{ExprId, Spaces};
use crate::languages::Visit;
use crate::languages::common::{VisitValues, Walk, listed_in};
use crate::syntax::Node;

fn is_accessor(part: &Node<'_>) -> bool {
    matches!(part.kind(), "getter" | "setter")
}

/// The namespaces of a property whose type or value is `written`. One that holds a function is
/// called like one.
fn spaces_for(written: Option<Node<'_>>) -> Spaces {
    match written.map(Node::kind) {
        Some("function_type" | "lambda_literal" | "callable_reference" | "anonymous_function") => {
            Spaces::VALUE_AND_METHOD
        }
        _ => Spaces::VALUE,
    }
}

impl Walker {
    /// The property `node`, whose name and type are in `variable`.
    pub(super) fn property(&mut self, node: Node<'_>, variable: Node<'_>) {
        let start = self.state.out.mark();
        self.visit_all(node.child_of_kind("modifiers"));
        let mut after_variable = node
            .children()
            .skip_while(|part| part.kind() != "variable_declaration")
            .skip(1);
        let initialiser = after_variable.find(|part| !is_accessor(part));
        let given = match initialiser {
            Some(delegate) if delegate.kind() == "property_delegate" => {
                self.delegate(delegate);
                ExprId::UNKNOWN
            }
            value => self.visit_optional(value),
        };
        let written = declared_type(variable);
        let value = match written {
            Some(_) => self.value_of_type(written),
            None => given,
        };

        let before_accessors = self.state.out.mark();
        let mut kind = SymbolKind::Field;
        for accessor in node.children().filter(is_accessor) {
            if let Some(body) = accessor.child_of_kind("function_body") {
                kind = SymbolKind::Property;
                self.scoped(|this| {
                    this.state
                        .local(accessor.child_of_kind("identifier"), value);
                    this.visit(body);
                });
            }
        }
        let Some(name) = variable.child_of_kind("identifier") else {
            return;
        };
        let spaces = spaces_for(written.or(initialiser));
        if let Some(property) = self.state.variable_in(spaces, name, kind, node, value) {
            self.state
                .out
                .give_references(before_accessors, property.owner);
            self.apply_modifiers(&property, node, name);
            self.state.out.give_initialiser(start, &[property]);
        }
    }

    /// `by delegate`
    fn delegate(&mut self, node: Node<'_>) {
        let delegate = self.last_value(node);
        self.state
            .call_method(delegate, "getValue", &[ExprId::UNKNOWN; 2], node.line());
        self.state
            .call_method(delegate, "setValue", &[ExprId::UNKNOWN; 3], node.line());
    }

    fn apply_modifiers(&mut self, property: &Defined, node: Node<'_>, name: Node<'_>) {
        self.annotate(property.owner, node);
        if has_modifier(node, "override") {
            self.state
                .override_property(property, name.text(), name.line());
        }
    }

    /// Defines a field for each parameter of a primary constructor.
    pub(super) fn constructor_fields(&mut self, constructor: Node<'_>) {
        self.visit_all(constructor.child_of_kind("modifiers"));
        let mut names = Vec::new();
        for parameter in listed_in(constructor, "class_parameters") {
            let written = declared_type(parameter);
            let value = self.value_of_type(written);
            let Some(name) = parameter.child_of_kind("identifier") else {
                continue;
            };
            names.push(text::name(name.text()));
            let start = self.state.out.mark();
            self.visit_all(parameter.child_of_kind("modifiers"));
            if parameter.has("=") {
                self.visit_all(parameter.children().last());
            }
            if let Some(field) = self.state.variable_in(
                spaces_for(written),
                name,
                SymbolKind::Field,
                parameter,
                value,
            ) {
                self.apply_modifiers(&field, parameter, name);
                self.state.out.give_initialiser(start, &[field]);
            }
        }
        self.state.declare_positions(names);
    }
}
