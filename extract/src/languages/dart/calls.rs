//! Calls of functions and constructors.

use super::{Walker, is_capitalised};
use crate::facts::{CONSTRUCTOR, Choice, Expr, ExprId, Space};
use crate::languages::Visit;
use crate::languages::common::{Place, Walk, listed_in};
use crate::syntax::Node;

impl Walker {
    /// A call, or a call in a cascade. Its result is wanted to be like `expected`.
    pub(super) fn invocation(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let mut called = node.field("function").unwrap_or(node);
        let mut types = node.field("type_arguments");
        if called.kind() == "instantiation_expression"
            && let Some(generic) = called.field("function")
        {
            types = called.field("type_arguments");
            called = generic;
        }
        let (named, name) = if called.kind() == "static_member_shorthand" {
            (self.shorthand(called, expected), called.tokens().last())
        } else if let Some((receiver, name)) = self.access(called) {
            (self.meaning(receiver, name.text()), Some(name))
        } else {
            (ExprId::UNKNOWN, None)
        };
        let Some(name) = name else {
            let function = match node.field("function") {
                Some(function) => self.visit(function),
                None => ExprId::UNKNOWN,
            };
            return self.call_value(function, node);
        };
        if self.state.out.names_a_local(named) {
            self.state
                .out
                .call(named, name.text(), Space::Value, name.line());
            return self.call_value(named, node);
        }
        if !is_capitalised(name.text()) {
            let callee = self.with_types(named, types);
            return self.call_with(callee, name.text(), name.line(), node);
        }
        let types = self.type_arguments(types);
        let out = &mut self.state.out;
        out.refer_in_context(named, name.text(), Space::Type, name.line());
        let class = out.applied(named, types.clone());
        let outside = self.outside_value(name.text(), types);
        let made = self.construct_with(class, name.text(), name.line(), node);
        self.state.out.first([made, outside])
    }

    /// `const a.B<T>.name(…)`, the same with `new` or with neither, or the target of a factory.
    pub(super) fn construction(&mut self, node: Node<'_>) -> ExprId {
        let written = node.child_of_kind("type").unwrap_or(node);
        let mut names = written
            .children()
            .filter(|part| part.kind() == "type_identifier");
        let Some(mut name) = names.next() else {
            return ExprId::UNKNOWN;
        };
        // Without type arguments, the grammar can't tell `prefix.Class` from `Class.name`.
        let mut named = self.state.out.name(name.text(), Space::Type);
        let constructor = node
            .field("constructor")
            .or(node.field("target_constructor"));
        let types = self.type_arguments(written.child_of_kind("type_arguments"));
        let outside = self.outside_value(name.text(), types.clone());
        for part in names {
            self.state.note_use(named, Space::Type, name);
            named = self.state.out.member(named, part.text());
            name = part;
        }
        if is_capitalised(name.text()) {
            self.state.note_use(named, Space::Type, name);
            named = self.state.out.applied(named, types);
        }
        if let Some(constructor) = constructor {
            named = self.state.out.member(named, constructor.text());
            name = constructor;
        }
        let made = self.construct_with(named, name.text(), name.line(), node);

        self.state.out.first([made, outside])
    }

    fn type_arguments(&mut self, list: Option<Node<'_>>) -> Vec<ExprId> {
        let written = list.into_iter().flat_map(Node::children);
        written.map(|argument| self.type_named(argument)).collect()
    }

    /// What a call of the class `name` makes if that is from outside the repository.
    fn outside_value(&mut self, name: &str, types: Vec<ExprId>) -> ExprId {
        let class = self.state.out.standard(name, types);
        self.state.out.instance(class)
    }

    /// Notes a call of the constructor `name` of `class` that no name of the class stands before.
    pub(super) fn call_constructor(&mut self, class: ExprId, name: &str, call: Node<'_>) {
        let constructor = self.state.out.member(class, name);
        self.call_with(constructor, "", call.line(), call);
    }

    /// `.name`, which is a static member or a constructor of the type of `expected`.
    pub(super) fn shorthand(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let name = node.child_of_kind("identifier").map_or("", Node::text);
        let out = &mut self.state.out;
        let member = out.member(expected, name);
        let constructor = out.member(expected, &format!("{CONSTRUCTOR}{name}"));
        out.first([constructor, member])
    }

    /// Notes a `call` of `named`, which may be a class.
    fn construct_with(&mut self, named: ExprId, name: &str, line: u32, call: Node<'_>) -> ExprId {
        let callee = self
            .state
            .out
            .expr(Expr::Labelled(named, Choice::Best, Vec::new()));
        self.call_with(callee, name, line, call)
    }

    /// Notes a `call` of `callee`, whose last name is `name`, and returns its result.
    fn call_with(&mut self, callee: ExprId, name: &str, line: u32, call: Node<'_>) -> ExprId {
        let mut positional = Vec::new();
        for argument in listed_in(call, "arguments") {
            if argument.kind() == "named_argument" {
                let label = argument.first_child().and_then(Node::first_child);
                let place = Place::Labelled(label.map_or("", Node::text));
                let wanted = self.state.wanted_at(callee, place);
                self.optional_value(argument.children().last(), wanted);
            } else {
                let wanted = self
                    .state
                    .wanted_at(callee, Place::Unlabelled(positional.len()));
                positional.push(self.value(argument, wanted));
            }
        }
        self.state.out.call(callee, name, Space::Value, line);
        self.state.out.result(callee, positional)
    }

    /// A `call` of a value.
    fn call_value(&mut self, function: ExprId, call: Node<'_>) -> ExprId {
        self.visit_all(listed_in(call, "arguments"));
        self.state.out.result(function, Vec::new())
    }
}
