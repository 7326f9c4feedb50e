//! Stored and computed properties, global variables and locals.

use graph::SymbolKind;

use super::types::type_in;
use super::{Walker, unquoted};
use crate::declaration::Slot;
use crate::facts::{ExprId, Spaces};
use crate::languages::Visit;
use crate::languages::common::{Home, Walk, signature_end};
use crate::syntax::Node;

/// One of the bindings in `var a: A = x, b = y`.
struct Variable<'t> {
    pattern: Node<'t>,
    written_type: Option<Node<'t>>,
    initialiser: Option<Node<'t>>,
    /// Its getter and setter, or its observers.
    accessors: Option<Node<'t>>,
}

fn variables(node: Node<'_>) -> Vec<Variable<'_>> {
    let mut all = Vec::<Variable<'_>>::new();
    for part in node.children() {
        if part.kind() == "pattern" {
            all.push(Variable {
                pattern: part,
                written_type: None,
                initialiser: None,
                accessors: None,
            });
        } else if let Some(last) = all.last_mut() {
            match part.kind() {
                "type_annotation" => last.written_type = type_in(part),
                "computed_property" | "willset_didset_block" | "protocol_property_requirements" => {
                    last.accessors = Some(part);
                }
                _ => last.initialiser = Some(part),
            }
        }
    }
    all
}

impl Walker {
    pub(super) fn properties(&mut self, node: Node<'_>) {
        for variable in variables(node) {
            let name = variable.pattern.field("bound_identifier");
            match name {
                Some(name) if self.state.home != Home::Scope => {
                    self.property(node, name, &variable);
                }
                _ => {
                    let value = self.variable_value(&variable);
                    self.bind_all(variable.pattern, value);
                    self.accessors(&variable, value);
                }
            }
        }
    }

    fn variable_value(&mut self, variable: &Variable<'_>) -> ExprId {
        let declared = self.value_of_type(variable.written_type);
        let given = self.optional_value(variable.initialiser, declared);
        if variable.written_type.is_some() {
            declared
        } else {
            given
        }
    }

    /// Defines the property `name` of the declaration `node`.
    fn property(&mut self, node: Node<'_>, name: Node<'_>, variable: &Variable<'_>) {
        let is_member = self.state.home == Home::Class;
        let is_computed = variable
            .accessors
            .is_some_and(|block| block.kind() != "willset_didset_block");
        let kind = if is_computed {
            SymbolKind::Property
        } else if is_member {
            SymbolKind::Field
        } else {
            SymbolKind::Variable
        };
        let end = signature_end(node, variable.initialiser.or(variable.accessors));
        let property = self.state.define_as(unquoted(name), name, kind, node, end);
        self.state
            .publish(unquoted(name), Spaces::VALUE, property.expr);
        self.declare_modifiers(&property.id, node);
        if is_member {
            self.state
                .override_property(&property, unquoted(name), name.line());
        }

        let start = self.state.out.mark();
        self.attributes(property.owner, node);
        let value = self.variable_value(variable);
        self.state
            .out
            .describe(&property.id, Slot::Holds, "", value);
        self.state
            .out
            .give_initialiser(start, std::slice::from_ref(&property));
        self.inside(&property, name, Home::Scope, |this| {
            this.prefer_static_members(node);
            this.accessors(variable, value);
        });
    }

    fn accessors(&mut self, variable: &Variable<'_>, value: ExprId) {
        let outer = std::mem::replace(&mut self.returned, value);
        self.visit_all(variable.accessors);
        self.returned = outer;
    }

    /// `set`, `willSet` or `didSet`, each of which is given a value of the property.
    pub(super) fn observer(&mut self, node: Node<'_>) {
        let name = match node.child_of_kind("simple_identifier") {
            Some(name) => name.text(),
            None if node.kind() == "didset_clause" => "oldValue",
            None => "newValue",
        };
        self.scoped(|this| {
            this.bind(name, this.returned);
            this.visit_all(node.child_of_kind("statements"));
        });
    }
}
