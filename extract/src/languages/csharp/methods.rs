//! The definitions of methods, and what the choice among overloads needs to know of them.

use graph::{EdgeKind, SymbolKind};

use super::vocabulary::{
    AWAITED, CONVERSIONS, EXPLICIT, EXTENSION, INSTANCE_METHOD, OVERRIDER, UNKNOWN_TYPE,
};
use super::{Walker, has_modifier};
use crate::builder::{Binding, Defined, text};
use crate::caps::lossless::MOST_COMPARED_ARGUMENTS;
use crate::declaration::{Access, Key, Passing, Signature, Slot, Statement};
use crate::facts::{CONSTRUCTOR, Expr, ExprId, Space, Spaces};
use crate::languages::Visit;
use crate::languages::common::{Home, Parameter, Walk, arity, listed_in};
use crate::syntax::Node;

pub(super) struct WrittenParameter<'t> {
    pub name: Node<'t>,
    pub written_type: Option<Node<'t>>,
    passing: Passing,
    /// All of it. A `params` array has no node of its own.
    whole: Option<Node<'t>>,
}

/// The parameters of the method, lambda, indexer or primary constructor `node`.
pub(super) fn written_parameters(node: Node<'_>) -> Vec<WrittenParameter<'_>> {
    let Some(list) = node
        .field("parameters")
        .or(node.child_of_kind("parameter_list"))
    else {
        return Vec::new();
    };
    let mut parameters = Vec::new();
    let listed = list.children().filter(|part| part.kind() == "parameter");
    for whole in listed {
        parameters.extend(whole.field("name").map(|name| WrittenParameter {
            name,
            written_type: whole.field("type"),
            passing: passing_of(whole),
            whole: Some(whole),
        }));
    }
    parameters.extend(list.field("name").map(|name| WrittenParameter {
        name,
        written_type: list.field("type"),
        passing: Passing::Params,
        whole: None,
    }));
    parameters
}

fn passing_of(parameter: Node<'_>) -> Passing {
    if has_modifier(parameter, "out") {
        return Passing::Out;
    }
    if parameter.has("=") {
        return Passing::Optional;
    }
    if has_modifier(parameter, "in") || has_modifier(parameter, "readonly") {
        return Passing::In;
    }
    if has_modifier(parameter, "ref") {
        Passing::Ref
    } else {
        Passing::Required
    }
}

fn has_this_parameter(method: Node<'_>) -> bool {
    let first = listed_in(method, "parameter_list").next();
    first.is_some_and(|first| has_modifier(first, "this"))
}

impl Walker {
    pub(super) fn parameters<'t>(&mut self, node: Node<'t>) -> Vec<Parameter<'t>> {
        let mut parameters = Vec::new();
        for written in written_parameters(node) {
            let value = self.value_of_type(written.written_type);
            // These are its attributes and its default.
            let parts = written.whole.into_iter().flat_map(Node::children);
            self.visit_all(parts.filter(|part| part.role().is_empty()));
            parameters.push(Parameter {
                is_optional: written.passing == Passing::Optional,
                takes_rest: written.passing == Passing::Params,
                ..Parameter::new(Some(written.name), value)
            });
        }
        parameters
    }

    pub(super) fn method(&mut self, node: Node<'_>) {
        let body = node.field("body");
        let Some(name) = node.field("name").or(node.field("operator")) else {
            return self.visit_all(body);
        };
        let is_member = self.state.home == Home::Class;
        let is_constructor = node.kind() == "constructor_declaration";
        let kind = if is_member {
            SymbolKind::Method
        } else {
            SymbolKind::Function
        };
        let key = if is_constructor {
            CONSTRUCTOR
        } else {
            name.text()
        };
        let defined = self.state.define(name, kind, node, body);
        self.publish_method(node, key, &defined);

        let outer_returned = self.returned;
        let outer_result = self.result.take();
        let outer_block = self.extension_block.take();
        self.inside(&defined, node, Home::Scope, |this| {
            let (parameters, returned) = this.signature(node);
            this.state
                .out
                .describe(&defined.id, Slot::Returns, "", returned);
            this.state
                .out
                .state_of(&defined.id, Slot::Arity, arity(&parameters));
            let receiver = if has_modifier(node, "static") {
                None
            } else {
                outer_block
            };
            this.declare_signature(node, is_member, receiver, &parameters);
            if is_member && !is_constructor && Self::overrides(node) {
                this.note_override(node, name, &defined);
            }
            for parameter in parameters {
                this.state.local(parameter.name, parameter.value);
            }
            this.expect_results(node, returned);
            if let Some(initializer) = node.child_of_kind("constructor_initializer") {
                this.visit(initializer);
            } else if is_constructor && !has_modifier(node, "static") {
                this.state.call_base_constructor(node.line());
            }
            this.visit_all(body);
        });
        self.extension_block = outer_block;
        self.result = outer_result;
        self.returned = outer_returned;
    }

    /// Notes what a `return` must give in the function `node`, whose result is like `returned`.
    pub(super) fn expect_results(&mut self, node: Node<'_>, returned: ExprId) {
        self.returned = if has_modifier(node, "async") {
            self.state.out.member(returned, AWAITED)
        } else {
            returned
        };
    }

    /// Makes the method `node` reachable under `key`.
    fn publish_method(&mut self, node: Node<'_>, key: &str, method: &Defined) {
        if node.has("explicit_interface_specifier") {
            let key = [EXPLICIT, key].concat();
            return self.state.publish(&key, Spaces::METHOD, method.expr);
        }
        self.state
            .publish(key, Spaces::VALUE_AND_METHOD, method.expr);
        let is_static = has_modifier(node, "static");
        if has_this_parameter(node) || (self.extension_block.is_some() && !is_static) {
            return self.publish_extension(key, method);
        }
        if node.kind() == "method_declaration" && !is_static {
            let key = Key::shared(Slot::Signature, INSTANCE_METHOD, key);
            self.state.out.state(key, Statement::Present);
        }
    }

    /// An extension method is found through its namespace, or through a `using static` of its class.
    fn publish_extension(&mut self, name: &str, method: &Defined) {
        let state = &mut self.state;
        state.out.state(
            Key::shared(Slot::Signature, EXTENSION, name),
            Statement::Present,
        );
        let key = [EXTENSION, name].concat();
        let class = state.out.symbols.owner_id();
        state
            .out
            .declare(&class, Slot::Member, &key, Spaces::METHOD, method.expr);
        let home = std::mem::replace(&mut state.home, Home::Namespace);
        state.publish(&key, Spaces::METHOD, method.expr);
        state.home = home;
    }

    /// Declares how the present method, `node`, can be called. In an `extension` block, the block's
    /// `receiver` comes before its `parameters`.
    fn declare_signature(
        &mut self,
        node: Node<'_>,
        is_member: bool,
        receiver: Option<ExprId>,
        parameters: &[Parameter<'_>],
    ) {
        let mut passings = Vec::new();
        let mut values = Vec::new();
        if let Some(receiver) = receiver {
            passings.push(("this".into(), Passing::Required));
            values.push(receiver);
        }
        let written = written_parameters(node).into_iter();
        passings.extend(written.map(|it| (text::name(it.name.text()), it.passing)));
        values.extend(parameters.iter().map(|parameter| parameter.value));
        passings.truncate(MOST_COMPARED_ARGUMENTS);
        values.truncate(MOST_COMPARED_ARGUMENTS);
        let signature = Signature {
            access: if is_member {
                self.access_of(node)
            } else {
                Access::Open
            },
            is_static: has_modifier(node, "static") || receiver.is_some(),
            is_override: has_modifier(node, "override"),
            parameters: passings,
        };
        let out = &mut self.state.out;
        let id = out.symbols.owner_id();
        out.state_of(
            &id,
            Slot::Signature,
            Statement::Signature(Box::new(signature)),
        );
        out.declare_parameters(&id, values);
    }

    fn access_of(&self, member: Node<'_>) -> Access {
        let is = |word| has_modifier(member, word);
        if is("public") || is("internal") {
            Access::Open
        } else if is("protected") {
            Access::Protected
        } else if is("private") {
            Access::Private
        } else {
            self.default_access
        }
    }

    /// Notes that `method` replaces the one in a base that has its name and parameters, if any has.
    fn note_override(&mut self, node: Node<'_>, name: Node<'_>, method: &Defined) {
        let base = match listed_in(node, "explicit_interface_specifier").next() {
            Some(interface) => {
                let interface = self.type_named(interface);
                self.state.out.expr(Expr::Receiver(interface))
            }
            None => self.state.base(),
        };
        let out = &mut self.state.out;
        let namesakes = out.member(base, name.text());
        let overrider = out.built(OVERRIDER, vec![method.expr]);
        let overridden = out.expr(Expr::Overload(namesakes, vec![overrider]));
        out.refer(EdgeKind::Overrides, overridden, Space::Value, name.line());
    }

    /// A conversion operator is no symbol. An implicit one makes more arguments fit.
    pub(super) fn conversion_operator(&mut self, node: Node<'_>) {
        let parameters = self.parameters(node);
        let result = self.value_of_type(node.field("type"));
        if node.has("implicit") {
            let out = &mut self.state.out;
            let values = parameters.iter().map(|parameter| parameter.value);
            let function = out.function_type(result, values.collect());
            out.describe(
                &out.symbols.owner_id(),
                Slot::Signature,
                CONVERSIONS,
                function,
            );
        }
        let outer_returned = std::mem::replace(&mut self.returned, result);
        let outer_home = std::mem::replace(&mut self.state.home, Home::Scope);
        self.with_parameters(&parameters, |this| this.visit_all(node.field("body")));
        self.state.home = outer_home;
        self.returned = outer_returned;
    }

    /// `extension(Type name) { … }`
    pub(super) fn extension_block(&mut self, node: Node<'_>) {
        let Some(receiver) = node.child_of_kind("receiver_parameter") else {
            return;
        };
        self.scoped(|this| {
            // The type parameters of a block are not inferred, and so fit any type.
            for (name, _) in Self::type_parameters(node) {
                let any = this.state.out.type_parameter(UNKNOWN_TYPE, ExprId::UNKNOWN);
                this.state.out.bind_local(
                    name.text(),
                    Spaces::VALUE_AND_TYPE,
                    any,
                    Binding::Hoisted,
                );
            }
            let value = this.value_of_type(receiver.field("type"));
            this.state.local(receiver.field("name"), value);
            this.extension_block = Some(value);
            this.visit_all(listed_in(node, "extension_body"));
            this.extension_block = None;
        });
    }
}
