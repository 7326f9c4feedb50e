//! Functions, methods, constructors, getters and setters.

use graph::{Name, SymbolKind};

use super::Walker;
use crate::builder::text;
use crate::declaration::{Label, Slot};
use crate::facts::{CONSTRUCTOR, ExprId, SETTER, Space, Spaces};
use crate::languages::Visit;
use crate::languages::common::{Home, Parameter, Place, Walk, listed_in};
use crate::syntax::Node;

/// The tokens of the declaration `node`, without the nodes that only wrap them.
pub(super) fn parts_of(node: Node<'_>) -> Vec<Node<'_>> {
    let mut parts = Vec::new();
    for token in node.tokens() {
        if matches!(
            token.kind(),
            "declaration" | "method_declaration" | "method_signature"
        ) {
            parts.extend(parts_of(token));
        } else {
            parts.push(token);
        }
    }
    parts
}

fn part_of_kind<'t>(node: Node<'t>, kind: &str) -> Option<Node<'t>> {
    parts_of(node).into_iter().find(|part| part.kind() == kind)
}

pub(super) fn signature_of(node: Node<'_>) -> Option<Node<'_>> {
    parts_of(node)
        .into_iter()
        .find(|part| part.kind().ends_with("_signature"))
}

fn is_constructor(signature: Node<'_>) -> bool {
    signature.kind().ends_with("constructor_signature")
}

/// Whether the member `node` is neither static nor a constructor.
pub(super) fn is_of_instances(node: Node<'_>) -> bool {
    part_of_kind(node, "static").is_none() && !signature_of(node).is_some_and(is_constructor)
}

/// The name of the function with this `signature`, and the member name that it is found under.
fn name_and_key(signature: Node<'_>) -> Option<(Node<'_>, String)> {
    if is_constructor(signature) {
        let mut names = signature.fields("name");
        let class = names.next()?;
        return Some(match names.next() {
            Some(name) => (name, format!("{CONSTRUCTOR}{}", name.text())),
            None => (class, CONSTRUCTOR.to_owned()),
        });
    }
    let name = signature.field("name").or(signature.field("operator"))?;
    let takes_nothing = listed_in(signature, "formal_parameter_list")
        .next()
        .is_none();
    let key = match (signature.kind(), name.text()) {
        ("setter_signature", name) => format!("{name}{SETTER}"),
        ("operator_signature", "-") if takes_nothing => "unary-".to_owned(),
        (_, name) => name.to_owned(),
    };
    Some((name, key))
}

impl Walker {
    /// Defines the function or accessor `node`, which has this `signature`.
    pub(super) fn callable(&mut self, node: Node<'_>, signature: Node<'_>) {
        let body = part_of_kind(node, "function_body");
        let Some((name, key)) = name_and_key(signature) else {
            return self.visit_all(body);
        };
        let outer = self.returned;
        let is_accessor = matches!(signature.kind(), "getter_signature" | "setter_signature");
        let defined = if is_accessor {
            let kind = SymbolKind::Property;
            let property = self.state.define_as(name.text(), name, kind, node, body);
            self.state.publish(&key, Spaces::VALUE, property.expr);
            if self.state.home == Home::Class && is_of_instances(node) {
                self.state.override_property(&property, &key, name.line());
            }
            self.inside(&property, node, Home::Scope, |this| {
                let (parameters, returned) = this.function_signature(node);
                let held = parameters.first().map_or(returned, |given| given.value);
                this.state.out.describe(&property.id, Slot::Holds, "", held);
                this.with_parameters(&parameters, |this| this.visit_all(body));
            });
            property
        } else {
            self.function(node, name, &key, body)
        };
        self.returned = outer;
        if is_of_instances(node) {
            self.extend(&key, &defined);
        }
        if key == "call" && self.state.home == Home::Class {
            self.make_callable(&defined);
        }
    }

    pub(super) fn function_signature<'t>(
        &mut self,
        node: Node<'t>,
    ) -> (Vec<Parameter<'t>>, ExprId) {
        self.annotations(self.state.out.symbols.owner(), node);
        let Some(signature) = signature_of(node) else {
            return (Vec::new(), ExprId::UNKNOWN);
        };
        let (parameters, labels) = self.parameters(signature);
        let values = parameters.iter().map(|parameter| parameter.value).collect();
        self.state.declare_labels(labels, values);
        self.returned = if is_constructor(signature) {
            self.with_parameters(&parameters, |this| this.initialisers(node, signature));
            self.state.out.instance(self.holder.made)
        } else {
            self.value_of_type(signature.field("return_type"))
        };
        (parameters, self.returned)
    }

    /// The parameters of `function`, and their labels. Only a named parameter has one.
    pub(super) fn parameters<'t>(
        &mut self,
        function: Node<'t>,
    ) -> (Vec<Parameter<'t>>, Vec<Label>) {
        let mut parameters = Vec::<Parameter<'t>>::new();
        let mut labels = Vec::new();
        for item in listed_in(function, "formal_parameter_list") {
            let is_group = item.kind() == "optional_formal_parameters";
            let is_named = is_group && item.has("{");
            let parts = if is_group {
                item.children().collect()
            } else {
                vec![item]
            };
            for part in parts {
                if part.kind() == "formal_parameter" {
                    let (name, parameter) = self.parameter(part);
                    parameters.push(Parameter {
                        is_optional: is_group,
                        ..parameter
                    });
                    labels.push(Label {
                        name: if is_named {
                            text::name(name)
                        } else {
                            Name::default()
                        },
                        is_optional: is_group,
                        takes_rest: false,
                    });
                } else if part.role() == "default_value" {
                    let wanted = parameters.last().map_or(ExprId::UNKNOWN, |last| last.value);
                    self.value(part, wanted);
                }
            }
        }
        (parameters, labels)
    }

    /// The name of the parameter `node`, and what it binds.
    fn parameter<'t>(&mut self, node: Node<'t>) -> (&'t str, Parameter<'t>) {
        // `this.name` and `super.name` pass the value on, and have the type of where it goes.
        if let Some(field) = node.child_of_kind("field_formal_parameter") {
            let value = self.state.member(self.holder.this, field.field("name"));
            return (field.field_text("name"), Parameter::new(None, value));
        }
        if let Some(passed) = node.child_of_kind("super_formal_parameter") {
            let name = passed.field_text("name");
            let constructor = self.state.out.member(self.holder.superclass, CONSTRUCTOR);
            let value = self.state.wanted_at(constructor, Place::Labelled(name));
            return (name, Parameter::new(None, value));
        }
        let mut written = self.optional_type(node.child_of_kind("type"));
        if node.has("formal_parameter_list") {
            written = self.function_type_of(node, written);
        }
        let name = node.child_of_kind("identifier");
        let value = self.state.out.instance(written);
        (name.map_or("", Node::text), Parameter::new(name, value))
    }

    /// The type of a function that gives `result`, and has the parameter list in `node`.
    pub(super) fn function_type_of(&mut self, node: Node<'_>, result: ExprId) -> ExprId {
        let parameters = listed_in(node, "formal_parameter_list")
            .map(|parameter| self.type_within(parameter))
            .collect();
        self.state.out.function_type(result, parameters)
    }

    /// Walks what the constructor `node` runs before its body, or in place of one.
    fn initialisers(&mut self, node: Node<'_>, signature: Node<'_>) {
        if signature.field("target").is_some() {
            self.construction(signature);
            return;
        }
        let mut calls_another = signature.has("factory");
        let list = part_of_kind(node, "initializers")
            .into_iter()
            .flat_map(Node::children);
        for entry in list.chain(part_of_kind(node, "redirection")) {
            if let Some(field) = entry.child_of_kind("field_initializer") {
                let place = self.state.member(self.holder.this, field.field("name"));
                self.optional_value(field.field("value"), place);
            } else if entry.has("arguments") {
                let class = if entry.has("super") {
                    self.holder.superclass
                } else {
                    self.state.class_expr()
                };
                let name = entry
                    .child_of_kind("identifier")
                    .map_or(CONSTRUCTOR, Node::text);
                self.call_constructor(class, name, entry);
                calls_another = true;
            } else {
                self.visit(entry);
            }
        }
        if !calls_another {
            let constructor = self.state.out.member(self.holder.superclass, CONSTRUCTOR);
            self.state
                .out
                .call_implicitly(constructor, Space::Value, signature.line());
        }
    }

    /// An anonymous function that stands where a value like `expected` is wanted.
    pub(super) fn closure(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let (mut parameters, _) = self.parameters(node);
        // Flutter's builders are outside the repository, and by custom give a `BuildContext` this name.
        if let Some(first) = parameters.first_mut()
            && first.name.is_some_and(|name| name.text() == "context")
        {
            let given = self.state.out.taken(expected, 0);
            let context = self.state.out.built("BuildContext", Vec::new());
            first.value = self.state.out.first([first.value, given, context]);
        }
        let returned = self.state.out.held(expected, 0);
        let outer = std::mem::replace(&mut self.returned, returned);
        self.state.expected = expected;
        let closure = self.lambda(parameters, node.field("body"));
        self.returned = outer;
        closure
    }
}
