//! Calls of functions, initialisers and subscripts.

use graph::{EdgeKind, Name};

use super::expressions::{Start, is_capitalised, member_name};
use super::{AS_VIEW, PAYLOAD, TRAILING, TYPE_OF, Walker, unquoted};
use crate::builder::text;
use crate::facts::{CONSTRUCTOR, Choice, Expr, ExprId, SELF, Space};
use crate::languages::common::{Place, Walk};
use crate::syntax::Node;

struct Argument<'t> {
    /// It is empty if there is none.
    label: &'t str,
    value: Node<'t>,
}

/// What a call names.
struct Callee<'t> {
    /// The functions, the type or the variable that the name means.
    candidates: ExprId,
    name: &'t str,
    line: u32,
    /// The type that the call makes a value of, if it is spelled as a call of a type.
    class: ExprId,
}

/// The arguments in `suffix`, with the closures that follow its parentheses.
fn arguments_in(suffix: Node<'_>) -> Vec<Argument<'_>> {
    let mut arguments = Vec::new();
    let mut label = TRAILING;
    for part in suffix.children() {
        match part.kind() {
            "value_arguments" => arguments.extend(part.children().filter_map(|argument| {
                Some(Argument {
                    label: argument.field("name").map_or("", unquoted),
                    value: argument.field("value")?,
                })
            })),
            "simple_identifier" => label = unquoted(part),
            _ => arguments.push(Argument { label, value: part }),
        }
    }
    arguments
}

fn is_subscript(suffix: Node<'_>) -> bool {
    suffix.text().starts_with('[')
}

/// The labels of `f(a:b:)`, which names a function and doesn't call it.
fn labels_of_reference(suffix: Node<'_>) -> Vec<(Name, ExprId)> {
    let Some(argument) = suffix.first_child().and_then(Node::first_child) else {
        return Vec::new();
    };
    argument
        .fields("reference_specifier")
        .map(|label| match unquoted(label) {
            "_" => (Name::default(), ExprId::UNKNOWN),
            label => (text::name(label), ExprId::UNKNOWN),
        })
        .collect()
}

impl Walker {
    pub(super) fn invocation(&mut self, node: Node<'_>, start: Start) -> ExprId {
        let (Some(called), Some(suffix)) = (node.first_child(), node.child_of_kind("call_suffix"))
        else {
            return ExprId::UNKNOWN;
        };
        let mut arguments = arguments_in(suffix);
        if is_subscript(suffix) {
            let receiver = self.chain(called, start);
            let subscripts = self.state.out.member(receiver, "subscript");
            let (chosen, result) = self.pass(subscripts, "", &arguments);
            self.state
                .out
                .call_implicitly(chosen, Space::Value, suffix.line());
            return result;
        }
        let (mut called, mut start) = self.last_operand(called, start);
        // The grammar may read `f(x) { … }` as a call of `f(x)`.
        if !suffix.has("value_arguments")
            && called.kind() == "call_expression"
            && let Some(inner_suffix) = called.child_of_kind("call_suffix")
            && let Some(inner) = called.first_child()
            && !is_subscript(inner_suffix)
        {
            arguments.splice(..0, arguments_in(inner_suffix));
            (called, start) = self.last_operand(inner, start);
        }
        let Some(callee) = self.callee(called, start) else {
            let function = self.chain(called, start);
            return self.call_value(function, &arguments);
        };
        let labels = labels_of_reference(suffix);
        if labels.is_empty() {
            return self.call_by_name(&callee, &arguments);
        }
        let out = &mut self.state.out;
        let function = out.expr(Expr::Labelled(callee.candidates, Choice::Best, labels));
        out.refer_by_name(function, callee.name, Space::Value, callee.line);
        function
    }

    /// What `node` names, unless it is some other value that is called.
    fn callee<'t>(&mut self, node: Node<'t>, start: Start) -> Option<Callee<'t>> {
        let name = match node.kind() {
            // The grammar reads `defer { … }` as a call.
            "simple_identifier" if node.text() == "defer" => return None,
            "simple_identifier" if !node.text().starts_with('$') => node,
            "navigation_expression" => member_name(node)?,
            _ => return None,
        };
        let mut callee = Callee {
            candidates: ExprId::UNKNOWN,
            name: unquoted(name),
            line: name.line(),
            class: ExprId::UNKNOWN,
        };
        let is_member = node.kind() == "navigation_expression";
        if name.text() == "init" {
            let made = match start {
                _ if is_member => self.receiver(node, start),
                Start::Scope(expected) | Start::Expected(expected) => expected,
            };
            let is_of_base = node.has("super_expression");
            let member = if is_of_base { CONSTRUCTOR } else { TYPE_OF };
            callee.candidates = self.state.out.member(made, member);
            callee.class = self.state.out.member(made, TYPE_OF);
            return Some(callee);
        }
        let named = if is_member {
            let receiver = self.receiver(node, start);
            self.state.out.member(receiver, callee.name)
        } else {
            self.meaning(name, start)
        };
        callee.candidates = named;
        if is_capitalised(callee.name) {
            if callee.name != SELF {
                self.state
                    .out
                    .refer_in_context(named, callee.name, Space::Type, callee.line);
            }
            if !is_member {
                callee.candidates = self.or_outside_type(named, name);
            }
            callee.class = callee.candidates;
        }
        Some(callee)
    }

    /// `Type<T>(…)`
    pub(super) fn construction(&mut self, node: Node<'_>) -> ExprId {
        let Some(written) = node.field("constructed_type") else {
            return ExprId::UNKNOWN;
        };
        let class = self.type_named(written);
        let names = written.children();
        let name = names.filter(|part| part.kind() == "type_identifier").last();
        let callee = Callee {
            candidates: class,
            name: name.map_or("", Node::text),
            line: written.line(),
            class,
        };
        let suffix = node.child_of_kind("constructor_suffix");
        self.call_by_name(&callee, &suffix.map(arguments_in).unwrap_or_default());
        self.state.out.instance(class)
    }

    /// Walks the arguments of a property wrapper or a macro, which go to an initialiser of `class`.
    pub(super) fn attribute_arguments(&mut self, class: ExprId, attribute: Node<'_>) {
        let initialisers = self.state.out.member(class, CONSTRUCTOR);
        let tokens: Vec<_> = attribute.tokens().skip(2).collect();
        for argument in tokens.split(|token| matches!(token.kind(), "(" | "," | ")")) {
            let place = match argument {
                [label, _, _] => Place::Labelled(unquoted(*label)),
                _ => Place::Unlabelled(0),
            };
            let wanted = self.state.wanted_at(initialisers, place);
            self.optional_value(argument.last().copied(), wanted);
        }
    }

    /// A macro is not expanded. Swift Testing's `#require(value)` unwraps its argument.
    pub(super) fn macro_invocation(&mut self, node: Node<'_>) -> ExprId {
        let arguments = node.child_of_kind("call_suffix").map(arguments_in);
        let values: Vec<_> = arguments
            .iter()
            .flatten()
            .map(|argument| self.value(argument.value, ExprId::UNKNOWN))
            .collect();
        match values.first() {
            Some(first) if node.text().starts_with("#require(") => *first,
            _ => ExprId::UNKNOWN,
        }
    }

    /// `Type.init`, as it is passed to `map`.
    pub(super) fn pass_initialiser(&mut self, class: ExprId, line: u32) {
        let out = &mut self.state.out;
        let initialisers = out.member(class, CONSTRUCTOR);
        out.guess(EdgeKind::References, initialisers, Space::Value, line);
    }

    fn call_by_name(&mut self, callee: &Callee<'_>, arguments: &[Argument<'_>]) -> ExprId {
        if self.state.out.names_a_local(callee.candidates) {
            self.state
                .out
                .call(callee.candidates, callee.name, Space::Value, callee.line);
            return self.call_value(callee.candidates, arguments);
        }
        let (chosen, result) = self.pass(callee.candidates, callee.name, arguments);
        let out = &mut self.state.out;
        out.call(chosen, callee.name, Space::Value, callee.line);
        if callee.class == ExprId::UNKNOWN {
            let receiver = out.base_of(callee.candidates);
            let view = out.member(receiver, AS_VIEW);
            return out.first([result, view]);
        }
        // The labels of a memberwise initialiser are the struct's fields.
        for argument in arguments.iter().filter(|one| !one.label.is_empty()) {
            self.state
                .guess_field(chosen, argument.label, argument.value.line());
        }
        let class = self.state.out.expr(Expr::AsType(callee.class));
        let made = self.state.out.instance(class);
        self.state.out.first([result, made])
    }

    /// A call of a closure.
    fn call_value(&mut self, function: ExprId, arguments: &[Argument<'_>]) -> ExprId {
        for (position, argument) in arguments.iter().enumerate() {
            let wanted = self.state.out.taken(function, position);
            self.value(argument.value, wanted);
        }
        self.state.out.result(function, Vec::new())
    }

    /// Walks the `arguments` of a call of `candidates`, which have this `name`. Returns the one that
    /// is called, and its result.
    fn pass(
        &mut self,
        candidates: ExprId,
        name: &str,
        arguments: &[Argument<'_>],
    ) -> (ExprId, ExprId) {
        let mut labelled: Vec<_> = arguments
            .iter()
            .map(|argument| (text::name(argument.label), ExprId::UNKNOWN))
            .collect();
        let out = &mut self.state.out;
        let possible = out.expr(Expr::Labelled(
            candidates,
            Choice::Possible,
            labelled.clone(),
        ));
        let payload = out.member(possible, &format!("{PAYLOAD}{name}"));
        let mut unlabelled = 0;
        for (position, argument) in arguments.iter().enumerate() {
            let place = match argument.label {
                "" => {
                    unlabelled += 1;
                    Place::Unlabelled(unlabelled - 1)
                }
                // Further closures follow, so this one is not for the last parameter.
                TRAILING if position + 1 < arguments.len() => Place::Labelled(TRAILING),
                TRAILING => Place::Last,
                label => Place::Labelled(label),
            };
            let as_parameter = self.state.wanted_at(possible, place);
            let as_part_of_case = self.state.out.held(payload, position);
            let wanted = self.state.out.first([as_parameter, as_part_of_case]);
            labelled[position].1 = self.value(argument.value, wanted);
        }
        let values = labelled.iter().map(|(_, value)| *value).collect();
        let out = &mut self.state.out;
        let chosen = out.expr(Expr::Labelled(candidates, Choice::Best, labelled));
        // Overloads that can't be told apart mostly give the same.
        let called = out.first([chosen, possible]);
        (chosen, out.result(called, values))
    }
}
