//! Records: their components, accessors and patterns.

use graph::SymbolKind;
use rustc_hash::FxHashSet;

use super::Walker;
use crate::builder::{Defined, text};
use crate::declaration::{Slot, Statement};
use crate::facts::{Expr, ExprId, Spaces};
use crate::languages::Visit;
use crate::languages::common::{Parameter, Walk, listed, listed_in};
use crate::syntax::Node;

pub(super) struct Component {
    value: ExprId,
    takes_rest: bool,
}

impl Walker {
    /// Defines a field for each component of `class`, if it is a record.
    pub(super) fn components(&mut self, class: Node<'_>) -> Vec<Component> {
        if class.kind() != "record_declaration" {
            return Vec::new();
        }
        let written_accessors: FxHashSet<_> = listed(class, "body")
            .filter(|member| member.kind() == "method_declaration")
            .filter(|method| listed(*method, "parameters").next().is_none())
            .map(|method| method.field_text("name"))
            .collect();
        let mut components = Vec::new();
        let mut names = Vec::new();
        for node in listed(class, "parameters") {
            let Parameter {
                name,
                value,
                takes_rest,
                ..
            } = self.parameter(node);
            components.push(Component { value, takes_rest });
            let Some(name) = name else {
                continue;
            };
            names.push(text::name(name.text()));
            let held = if takes_rest { ExprId::UNKNOWN } else { value };
            let Some(field) = self.state.variable(name, SymbolKind::Field, node, held) else {
                continue;
            };
            self.annotate(field.owner, node);
            self.note_lombok_field(&field, node, node, held);
            if !written_accessors.contains(name.text()) {
                self.accessor(&field, name.text(), held);
            }
        }
        self.state.declare_positions(names);
        components
    }

    /// Lets `field` stand for the method that gives its `value`.
    fn accessor(&mut self, field: &Defined, name: &str, value: ExprId) {
        let out = &mut self.state.out;
        let method = out.expr(Expr::Symbol(field.id.clone(), SymbolKind::Method));
        out.describe(&field.id, Slot::Returns, "", value);
        out.state_of(&field.id, Slot::Arity, Statement::Range(0, 0));
        self.state.publish(name, Spaces::METHOD, method);
    }

    /// What a compact constructor takes. The names are left to mean the fields.
    pub(super) fn compact_parameters<'t>(&self) -> Vec<Parameter<'t>> {
        let parameter = |component: &Component| Parameter {
            takes_rest: component.takes_rest,
            ..Parameter::new(None, component.value)
        };
        self.components.iter().map(parameter).collect()
    }

    /// `Record(int a, Other(var b))`
    pub(super) fn record_pattern(&mut self, node: Node<'_>) {
        let record = self.value_of_type(node.first_child());
        for (position, part) in listed_in(node, "record_pattern_body").enumerate() {
            let field = self.state.field_at(record, position, part.line());
            if part.kind() != "record_pattern_component" {
                self.visit(part);
                continue;
            }
            let value = match part.first_child() {
                Some(written) if written.text() != "var" => self.value_of_type(Some(written)),
                _ => field,
            };
            self.state.local(part.children().last(), value);
        }
    }
}
