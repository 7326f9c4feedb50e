//! Methods, their parameters, `val`s and `var`s.

use graph::{EdgeKind, SymbolKind};

use super::companions::Companions;
use super::{Walker, body_of, has_modifier, is_implicit_list, is_name, spelled};
use crate::builder::{Binding, Defined};
use crate::caps::lossless::MOST_COMPARED_ARGUMENTS;
use crate::declaration::Slot;
use crate::facts::{CONSTRUCTOR, Expr, ExprId, FUNCTION, Space, Spaces};
use crate::languages::Visit;
use crate::languages::common::{Home, Parameter, Walk, signature_end};
use crate::syntax::Node;

/// Starts the second name of a member without a body. Only such a one is overridden without the
/// word `override`.
const ABSTRACT: &str = "<abstract>";

fn is_parameter_list(part: &Node<'_>) -> bool {
    matches!(
        part.kind(),
        "parameters" | "class_parameters" | "given_conditional"
    )
}

fn is_repeated(parameter: Node<'_>) -> bool {
    parameter.has("repeated_parameter_type")
}

pub(super) fn values_of(parameters: &[Parameter<'_>]) -> Vec<ExprId> {
    let compared = parameters.iter().take(MOST_COMPARED_ARGUMENTS);
    compared.map(|parameter| parameter.value).collect()
}

impl Walker {
    /// Binds a parameter or a local variable. It hides methods too.
    pub(super) fn local(&mut self, name: Node<'_>, value: ExprId) {
        let spaces = Spaces::VALUE_AND_METHOD;
        let out = &mut self.state.out;
        out.bind_local(spelled(name), spaces, value, Binding::Replacing);
    }

    /// What `parameter` holds inside its function.
    pub(super) fn parameter_value(&mut self, parameter: Node<'_>) -> ExprId {
        let value = self.value_of_type(parameter.field("type"));
        self.gathered(parameter, value)
    }

    /// A sequence of such a `value` if `parameter` takes any number of arguments, else that value.
    fn gathered(&mut self, parameter: Node<'_>, value: ExprId) -> ExprId {
        if is_repeated(parameter) {
            return self.state.out.built("Seq", vec![value]);
        }
        value
    }

    /// Binds all parameters of `node`, and returns the lists that a call writes out.
    pub(super) fn parameter_lists<'t>(&mut self, node: Node<'t>) -> Vec<Vec<Parameter<'t>>> {
        let mut lists = Vec::new();
        for list in node.children().filter(is_parameter_list) {
            let parameters = list.children().map(|one| self.parameter(one)).collect();
            if !is_implicit_list(list) {
                lists.push(parameters);
            }
        }
        lists
    }

    fn parameter<'t>(&mut self, node: Node<'t>) -> Parameter<'t> {
        if !matches!(node.kind(), "parameter" | "class_parameter") {
            return Parameter::new(None, self.value_of_type(Some(node)));
        }
        self.visit_all(node.children().filter(|part| part.kind() == "annotation"));
        let value = self.value_of_type(node.field("type"));
        let default = node.field("default_value");
        if let Some(default) = default {
            self.expression(default, value);
        }
        if let Some(name) = node.field("name") {
            let held = self.gathered(node, value);
            self.local(name, held);
        }
        Parameter {
            is_optional: default.is_some(),
            takes_rest: is_repeated(node),
            ..Parameter::new(node.field("name"), value)
        }
    }

    /// What a function gives for the first of its `lists`: one that takes the next, or `result`.
    pub(super) fn after_first_list(
        &mut self,
        lists: &[Vec<Parameter<'_>>],
        mut result: ExprId,
    ) -> ExprId {
        for list in lists.iter().skip(1).rev() {
            let signature = [vec![result], values_of(list)].concat();
            result = self.state.out.built(FUNCTION, signature);
        }
        result
    }

    /// Notes the annotations of `node`, which defines `defined`.
    pub(super) fn annotations(&mut self, defined: &Defined, node: Node<'_>) {
        for annotation in node.children().filter(|part| part.kind() == "annotation") {
            let written = annotation.field_text("name").split(['[', '(']).next();
            let name = written.and_then(|path| path.rsplit('.').next());
            self.state
                .out
                .annotate(defined.owner, name.unwrap_or_default());
            self.visit(annotation);
        }
    }

    pub(super) fn method(&mut self, node: Node<'_>) {
        let Some(name) = node.field("name") else {
            return self.visit_all(node.children());
        };
        let is_member = self.state.home == Home::Class;
        let kind = if is_member || self.extended.is_some() {
            SymbolKind::Method
        } else {
            SymbolKind::Function
        };
        let body = node.field("body");
        let method = self.define(spelled(name), name, kind, node, body);
        let is_constructor = name.text() == "this";
        let mut lists = node.children().filter(is_parameter_list);
        let first_list = lists.find(|list| !is_implicit_list(*list));
        let needs_no_arguments = first_list.is_none_or(|list| list.first_child().is_none());

        // To the linker, a method that its bare name calls is a property.
        let mut as_value = method.expr;
        if needs_no_arguments {
            as_value = self.state.out.symbol_as(&method, SymbolKind::Property);
        }
        let as_callee = first_list.map_or(as_value, |_| method.expr);
        if is_constructor {
            self.publish(CONSTRUCTOR, Spaces::METHOD, method.expr);
        } else {
            self.publish(spelled(name), Spaces::VALUE, as_value);
            self.publish(spelled(name), Spaces::METHOD, as_callee);
            self.offer_as_extension(spelled(name), as_callee);
        }
        if is_member && body.is_none() {
            self.publish_abstract(spelled(name), as_callee);
        }

        let extended = self.extended.take();
        self.inside(&method, node, Home::Scope, |this| {
            this.annotations(&method, node);
            this.context_bounds(node);
            let (lists, result) = this.method_body(node);
            let parameters = values_of(lists.first().map_or(&[], Vec::as_slice));
            if first_list.is_some() {
                this.declare_parameters(&method, lists);
                this.state
                    .out
                    .describe(&method.id, Slot::Returns, "", result);
            }
            if needs_no_arguments {
                this.state.out.describe(&method.id, Slot::Holds, "", result);
            }
            if is_member && !is_constructor {
                this.note_override(node, spelled(name), parameters);
            }
        });
        self.extended = extended;
    }

    /// Walks the signature and the body of `method`, since a result that isn't declared is the
    /// body's value. Returns its lists of parameters, and what the first gives.
    pub(super) fn method_body<'t>(
        &mut self,
        method: Node<'t>,
    ) -> (Vec<Vec<Parameter<'t>>>, ExprId) {
        let lists = self.parameter_lists(method);
        let mut result = self.initialised(method.field("return_type"), method.field("body"));
        if method.field_text("name") == "this" {
            result = self.state.this();
        }
        let result = self.after_first_list(&lists, result);
        (lists, result)
    }

    /// Walks a declared type and the `value` that it is for. Returns a value of that type, or with
    /// none, that value.
    fn initialised(&mut self, declared: Option<Node<'_>>, value: Option<Node<'_>>) -> ExprId {
        let expected = self.value_of_type(declared);
        let given = value.map_or(ExprId::UNKNOWN, |value| self.expression(value, expected));
        declared.map_or(given, |_| expected)
    }

    fn publish_abstract(&mut self, name: &str, member: ExprId) {
        self.publish(&[ABSTRACT, name].concat(), Spaces::METHOD, member);
    }

    /// Notes that the current owner, which `node` defines, overrides what a base has in its place.
    fn note_override(&mut self, node: Node<'_>, name: &str, parameters: Vec<ExprId>) {
        let base = self.state.base();
        let out = &mut self.state.out;
        let candidates = if has_modifier(node, "override") {
            out.member(base, name)
        } else {
            out.member(base, &[ABSTRACT, name].concat())
        };
        let overridden = out.expr(Expr::Overload(candidates, parameters));
        let line = node.field("name").unwrap_or(node).line();
        out.refer(EdgeKind::Overrides, overridden, Space::Value, line);
    }

    /// Defines a member or a top-level variable, which `node` declares.
    pub(super) fn field(&mut self, spelling: &str, name: Node<'_>, node: Node<'_>) -> Defined {
        let is_member = self.state.home == Home::Class;
        let kind = if is_member {
            SymbolKind::Field
        } else {
            SymbolKind::Variable
        };
        let end = signature_end(node, node.field("value").or(node.field("body")));
        let field = self.define(spelling, name, kind, node, end);
        self.publish(spelling, Spaces::VALUE_AND_METHOD, field.expr);
        if matches!(node.kind(), "val_declaration" | "var_declaration") {
            self.publish_abstract(spelling, field.expr);
        }
        let outer = self.state.out.symbols.set_owner(field.owner);
        self.annotations(&field, node);
        if is_member {
            self.note_override(node, spelling, Vec::new());
        }
        self.state.out.symbols.set_owner(outer);
        field
    }

    /// A `val` or `var` with one name, several, or a pattern.
    pub(super) fn variables(&mut self, node: Node<'_>) {
        let pattern = node.field("pattern");
        let names: Vec<_> = match pattern {
            Some(names) if names.kind() == "identifiers" => names.children().collect(),
            Some(pattern) => Vec::from_iter(Some(pattern).filter(is_name)),
            None => node.fields("name").collect(),
        };
        let is_local = self.state.home == Home::Scope;
        let mut fields = Vec::new();
        if !is_local {
            fields.extend(
                names
                    .iter()
                    .map(|name| self.field(spelled(*name), *name, node)),
            );
        }
        let start = self.state.out.mark();
        let value = self.in_block(|this| this.initialised(node.field("type"), node.field("value")));
        for field in &fields {
            self.state.out.describe(&field.id, Slot::Holds, "", value);
        }
        let mut bound = Vec::new();
        match pattern {
            Some(pattern) if names.is_empty() => self.pattern(pattern, value, &mut bound),
            _ if is_local => bound.extend(names.iter().map(|name| (*name, value))),
            _ => {}
        }
        for (name, value) in bound {
            if is_local {
                // The local holds what a method gave, so calling it doesn't call that method.
                let value = self.as_term(value);
                self.local(name, value);
            } else {
                let field = self.field(spelled(name), name, node);
                self.state.out.describe(&field.id, Slot::Holds, "", value);
                fields.push(field);
            }
        }
        self.state.out.give_initialiser(start, &fields);
    }

    /// A `given`: an object if it has members, else a value.
    pub(super) fn given(&mut self, node: Node<'_>) {
        let written = node.fields("return_type").next();
        let name = node.field("name").or(written).unwrap_or(node);
        let spelling = match node.field("name") {
            Some(name) => spelled(name).to_owned(),
            // The compiler also names an anonymous one after its type.
            None => {
                let path = name
                    .text()
                    .split(['[', '(', ' '])
                    .next()
                    .unwrap_or_default();
                ["given_", path.rsplit('.').next().unwrap_or_default()].concat()
            }
        };
        if body_of(node).is_some() {
            return self.singleton(&spelling, name, node, &Companions::default());
        }
        let field = self.field(&spelling, name, node);
        self.inside(&field, node, Home::Scope, |this| {
            this.context_bounds(node);
            this.parameter_lists(node);
            let value = this.in_block(|this| this.initialised(written, node.field("body")));
            this.state.out.describe(&field.id, Slot::Holds, "", value);
        });
    }
}
