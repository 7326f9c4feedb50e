//! Calls of functions and constructors, and references to them.

use graph::EdgeKind;

use super::Walker;
use crate::caps::lossless::MOST_COMPARED_ARGUMENTS;
use crate::facts::{CONSTRUCTOR, Expr, ExprId, Space};
use crate::languages::Visit;
use crate::languages::common::{VisitValues, Walk, listed_in};
use crate::syntax::Node;

/// The member that holds the `invoke` of an object or a companion, which is called by a type's name.
pub(super) const INVOKE_ON_TYPE: &str = "<invoke>";

fn is_spread(argument: Node<'_>) -> bool {
    argument.text().starts_with('*')
}

impl Walker {
    pub(super) fn invocation(&mut self, node: Node<'_>) -> ExprId {
        // The grammar reads `f(x) { … }` as a call of `f(x)`.
        let inner = node
            .first_child()
            .filter(|inner| inner.kind() == "call_expression" && !node.has("value_arguments"))
            .unwrap_or(node);
        let arguments =
            listed_in(inner, "value_arguments").chain(node.child_of_kind("annotated_lambda"));
        self.visit_all(inner.child_of_kind("type_arguments"));
        let (holder, name) = match inner.first_child() {
            Some(name)
                if name.kind() == "identifier" && !self.state.out.scopes.is_local(name.text()) =>
            {
                (None, name)
            }
            Some(path)
                if path.kind() == "navigation_expression"
                    && let Some(holder) = path.first_child()
                    && let Some(name) = path.children().nth(1) =>
            {
                (Some(self.visit(holder)), name)
            }
            _ => {
                let called = self.first_value(node);
                let values = vec![ExprId::UNKNOWN; arguments.count()];
                return self
                    .state
                    .call_method(called, "invoke", &values, node.line());
            }
        };
        let function = self.state.callee(holder, name);
        let callee = self.or_class(function, holder, name);
        let (mut chosen, mut values) = self.choose_overload(callee, arguments);
        // `*array` stands for any number of arguments, so only a `vararg` fits it.
        if listed_in(inner, "value_arguments").any(is_spread) {
            values.resize(MOST_COMPARED_ARGUMENTS, ExprId::UNKNOWN);
            chosen = self.state.out.expr(Expr::Overload(callee, values.clone()));
        }
        self.state
            .out
            .call(chosen, name.text(), Space::Value, name.line());
        self.call_side_effects(inner, holder, name, &values);
        self.state.out.result(chosen, values)
    }

    /// Notes what else the `call` of `name` on `holder` uses, given the `values` of its arguments.
    fn call_side_effects(
        &mut self,
        call: Node<'_>,
        holder: Option<ExprId>,
        name: Node<'_>,
        values: &[ExprId],
    ) {
        let line = name.line();
        let named = match (holder, name.text()) {
            (Some(holder), "use") => {
                self.state.call_method(holder, "close", &[], line);
                return;
            }
            (Some(holder), "copy") => return self.named_fields(holder, call),
            (Some(holder), name) => self.state.out.member(holder, name),
            (None, name) => self.state.out.name(name, Space::Value),
        };
        // The name may be that of a type or a property, and not of a function.
        if name.text().starts_with(char::is_uppercase) {
            self.state.call_method(named, INVOKE_ON_TYPE, values, line);
            self.note_construction(named, call, values.to_vec());
        } else {
            self.state.call_method(named, "invoke", values, line);
        }
    }

    /// `function`, or else the class of that name, which is called to make a value.
    fn or_class(&mut self, function: ExprId, holder: Option<ExprId>, name: Node<'_>) -> ExprId {
        if !name.text().starts_with(char::is_uppercase) {
            return function;
        }
        let class = match holder {
            Some(holder) => self.state.out.member(holder, name.text()),
            None => self.state.out.name(name.text(), Space::Type),
        };
        let class = self.state.out.expr(Expr::AsType(class));
        self.state.out.first([function, class])
    }

    /// `holder::name` or `::name`, which means a function, a property or a constructor.
    pub(super) fn callable_reference(
        &mut self,
        holder: Option<ExprId>,
        name: Option<Node<'_>>,
    ) -> ExprId {
        let Some(name) = name.filter(|name| name.text() != "class") else {
            return ExprId::UNKNOWN;
        };
        let function = self.state.callee(holder, name);
        let function = self.or_class(function, holder, name);
        let property = match holder {
            Some(holder) => self.state.out.member(holder, name.text()),
            None => self.state.out.name(name.text(), Space::Value),
        };
        let out = &mut self.state.out;
        out.refer_by_name(function, name.text(), Space::Method, name.line());
        out.guess(EdgeKind::References, property, Space::Value, name.line());
        ExprId::UNKNOWN
    }

    /// Walks the arguments of `call`, which makes `object`.
    pub(super) fn call_constructor(&mut self, object: ExprId, call: Node<'_>) {
        let values: Vec<_> = listed_in(call, "value_arguments")
            .map(|argument| self.visit(argument))
            .collect();
        self.note_construction(object, call, values);
    }

    /// Notes the fields that the named arguments of `call` set in `object`, and the secondary
    /// constructor that its `values` fit. The primary one is part of the class.
    fn note_construction(&mut self, object: ExprId, call: Node<'_>, values: Vec<ExprId>) {
        self.named_fields(object, call);
        let out = &mut self.state.out;
        let constructors = out.member(object, CONSTRUCTOR);
        let chosen = out.expr(Expr::Overload(constructors, values));
        out.call_implicitly(chosen, Space::Method, call.line());
    }

    fn named_fields(&mut self, object: ExprId, call: Node<'_>) {
        for argument in listed_in(call, "value_arguments") {
            if let Some(name) = argument.first_child()
                && argument.has("=")
            {
                self.state.guess_field(object, name.text(), name.line());
            }
        }
    }
}
