//! Functions in all their forms.

use graph::{EdgeKind, SymbolKind};

use super::helpers::{is_hook, without_selector_wrapper};
use super::{Returns, Storage, This, Walker, doc, is_function, unwrapped};
use crate::builder::{Binding, Container, Defined, Definition, ScopeKind};
use crate::declaration::Slot;
use crate::facts::{Expr, ExprId, Space, Spaces};
use crate::languages::Visit;
use crate::languages::common::listed;
use crate::syntax::Node;

pub(super) struct Signature {
    generics: Vec<graph::Name>,
    parameters: Vec<ExprId>,
    returned: ExprId,
}

/// An anonymous function whose result a framework keeps, such as the one that sets a store up.
pub(super) struct Factory {
    /// The id for the object that it returns, if that is needed before the function is walked.
    pub object: Option<graph::Name>,
    /// The type of function that the framework takes it for.
    pub expected: ExprId,
}

impl Default for Factory {
    fn default() -> Self {
        Self {
            object: None,
            expected: ExprId::UNKNOWN,
        }
    }
}

/// How a function becomes a symbol.
pub(super) struct Naming<'t> {
    /// `None` for an anonymous default export.
    pub name: Option<Node<'t>>,
    pub kind: SymbolKind,
    /// The statement or member that holds the function.
    pub whole: Node<'t>,
    pub container: Option<&'t Container>,
    /// What `this` is inside, unless it is an arrow function.
    pub this: This,
}

impl<'t> Naming<'t> {
    pub fn function(name: Option<Node<'t>>, whole: Node<'t>) -> Self {
        Self {
            name,
            kind: SymbolKind::Function,
            whole,
            container: None,
            this: This::UNKNOWN,
        }
    }

    pub fn method(name: Node<'t>, whole: Node<'t>, this: This) -> Self {
        let is_accessor = whole.has("get") || whole.has("set");
        Self {
            kind: if is_accessor {
                SymbolKind::Property
            } else {
                SymbolKind::Method
            },
            this,
            ..Self::function(Some(name), whole)
        }
    }
}

impl Walker {
    /// A definition that spans `whole`, with its head ending at `body`.
    pub(super) fn definition<'t>(
        name: Option<Node<'t>>,
        kind: SymbolKind,
        whole: Node<'t>,
        body: Option<Node<'t>>,
    ) -> Definition<'t> {
        let start = whole
            .tokens()
            .find(|token| token.kind() != "decorator")
            .unwrap_or(whole);
        let head = start.code_until(body.map_or(whole.range().end, |body| body.range().start));
        Definition {
            name: name.map_or("default", Node::text),
            doc: doc(whole),
            ..Definition::new(name.unwrap_or(whole), kind, whole, head)
        }
    }

    pub(super) fn named_function(&mut self, node: Node<'_>, naming: Naming<'_>) -> Defined {
        let body = node.field("body");
        let defined = self.out.define(Definition {
            container: naming.container,
            is_overload: body.is_none() && naming.kind != SymbolKind::Property,
            ..Self::definition(naming.name, naming.kind, naming.whole, body)
        });
        let mut this = naming.this;
        if let Some(name) = naming.name
            && naming.kind == SymbolKind::Function
        {
            self.constructors
                .insert(name.text().into(), defined.clone());
            if name.text().starts_with(char::is_uppercase) {
                this = self.instance_of(&defined);
            }
        }
        let outer_owner = self.out.symbols.set_owner(defined.owner);
        let Signature {
            generics,
            parameters,
            returned,
        } = self.function_body(node, this, defined.expr);
        if defined.is_new {
            self.out.declare_generics(generics);
        }
        self.out.symbols.set_owner(outer_owner);
        if defined.is_new {
            let is_getter = naming.kind == SymbolKind::Property;
            let slot = if is_getter {
                Slot::Holds
            } else {
                Slot::Returns
            };
            self.out.describe(&defined.id, slot, "", returned);
            // A constructor's parameters are those of its class.
            let callable = match &self.this.assigns_to {
                Some(class) if node.field_text("name") == "constructor" => class,
                _ => &defined.id,
            };
            self.out.declare_parameters(callable, parameters);
        }
        defined
    }

    /// `this` in the methods of `class`.
    pub(super) fn instance_of(&mut self, class: &Defined) -> This {
        This {
            value: self.out.expr(Expr::Receiver(class.expr)),
            class: class.expr,
            assigns_to: Some(class.id.clone()),
        }
    }

    /// A function in the middle of an expression. It is a symbol only if it has a name.
    pub(super) fn function_expression(&mut self, node: Node<'_>) -> ExprId {
        if let Some(name) = node.field("name") {
            let function = self
                .named_function(node, Naming::function(Some(name), node))
                .expr;
            self.out
                .refer(EdgeKind::References, function, Space::Value, name.line());
            return function;
        }
        let owner = self.initialized.unwrap_or(self.out.symbols.owner());
        let outer_owner = self.out.symbols.set_owner(owner);
        let signature = self.function_body(node, This::UNKNOWN, ExprId::UNKNOWN);
        self.out.symbols.set_owner(outer_owner);
        self.out.closure(signature.returned)
    }

    /// Notes that `argument`, if it is a function, is a `factory`.
    pub(super) fn mark_factory(&mut self, argument: Option<Node<'_>>, factory: Factory) {
        if let Some(function) = argument.map(without_selector_wrapper)
            && is_function(function)
        {
            self.factories.insert(function.range().start, factory);
        }
    }

    /// Walks the parameters and the body of the function `node`, whose own name means `itself`.
    pub(super) fn function_body(
        &mut self,
        node: Node<'_>,
        this: This,
        itself: ExprId,
    ) -> Signature {
        let mut expected = std::mem::replace(&mut self.expected, ExprId::UNKNOWN);
        let factory = self.factories.remove(&node.range().start);
        if let Some(factory) = &factory {
            expected = factory.expected.known().unwrap_or(expected);
        }
        let this = if node.kind() == "arrow_function" {
            self.this.clone()
        } else {
            this
        };
        let outer_this = std::mem::replace(&mut self.this, this);
        let was_top_level = std::mem::replace(&mut self.is_top_level, false);
        let initialized = self.initialized.take();
        self.out.scopes.enter(ScopeKind::Block);
        if is_function(node)
            && let Some(name) = node.field("name")
        {
            self.out
                .scopes
                .bind(name.text(), Spaces::VALUE, itself, Binding::Hoisted);
        }
        self.out.scopes.enter(ScopeKind::Function);
        let generics = self.type_parameters(node);
        let parameters = listed(node, "parameters");
        let mut values = Vec::new();
        for parameter in parameters.chain(node.field("parameter")) {
            let given = self.out.taken(expected, values.len());
            let value = self.parameter(parameter, given);
            if parameter.field_text("pattern") != "this" {
                values.push(value);
            }
        }
        let declared = self.value_of_type(node.field("return_type"));
        let mut wanted = if node.field("return_type").is_some() {
            declared
        } else {
            self.out.result(expected, Vec::new())
        };
        if node.has("async") {
            wanted = self.out.unwrapped(wanted, "Promise");
        }
        let is_result_inferred = itself != ExprId::UNKNOWN && node.field("return_type").is_none();
        let returns = Returns {
            keeps_objects: is_result_inferred || factory.is_some(),
            object: factory.and_then(|factory| factory.object),
            gives_tuples: is_result_inferred && is_hook(self.out.symbols.owner_name()),
            ..Returns::new(wanted)
        };
        let outer_returns = std::mem::replace(&mut self.returns, returns);
        match node.field("body") {
            Some(block) if block.kind() == "statement_block" => self.visit_all(block.children()),
            expression => self.note_return(expression),
        }
        let seen = std::mem::replace(&mut self.returns, outer_returns).seen;
        let returned = if node.field("return_type").is_some() {
            declared
        } else {
            self.out.any_of(seen)
        };
        self.out.scopes.leave();
        self.out.scopes.leave();
        self.initialized = initialized;
        self.is_top_level = was_top_level;
        self.this = outer_this;
        Signature {
            generics,
            parameters: values,
            returned,
        }
    }

    /// Notes that the current function returns `value`.
    pub(super) fn note_return(&mut self, value: Option<Node<'_>>) {
        let Some(written) = value else {
            return;
        };
        let literal = unwrapped(written);
        let is_object = self.returns.keeps_objects && literal.kind() == "object";
        let is_tuple = self.returns.gives_tuples
            && literal.kind() == "array"
            && !literal.has("spread_element");
        let storage = if is_object || is_tuple {
            Storage::Returned
        } else {
            Storage::Temporary
        };
        let value = self.value_as(self.returns.wanted, written, storage);
        if !is_object || !self.returns.has_seen_object {
            self.returns.seen.push(value);
        }
        self.returns.has_seen_object |= is_object;
    }

    /// Binds a parameter, which gets `given` unless it declares a type, and returns its value.
    fn parameter(&mut self, parameter: Node<'_>, given: ExprId) -> ExprId {
        let Some(pattern) = parameter.field("pattern") else {
            self.bind_pattern(parameter, given, Binding::Hoisted);
            return given;
        };
        self.visit_all(parameter.fields("decorator"));
        let declared = self.value_of_type(parameter.field("type"));
        let default = match parameter.field("value") {
            Some(default) => self.passed_as(declared, default),
            None => ExprId::UNKNOWN,
        };
        let (value, binding) = match parameter.field("type") {
            Some(_) => (declared, Binding::Declared),
            None => (self.out.first([given, default]), Binding::Hoisted),
        };
        if pattern.kind() == "this" {
            self.this.value = value;
        }
        let is_property = parameter.has("accessibility_modifier") || parameter.has("readonly");
        if is_property && let Some(class) = &self.this.assigns_to {
            self.out
                .describe(class, Slot::Assigned, pattern.text(), value);
        }
        self.bind_pattern(pattern, value, binding);
        value
    }
}
