//! C++'s overloaded operators, and the other methods that its syntax calls.

use super::{OBJECT, Walker, last_part, layers};
use crate::declaration::{Key, Slot};
use crate::facts::{CALL, Expr, ExprId, Qualifier, Space};
use crate::languages::Visit;
use crate::languages::common::listed;
use crate::syntax::Node;

/// Starts the member name under which an operator that is no method is attached to the types of
/// its operands.
const FREE: &str = "<free>";

impl Walker {
    /// `value`, the value of `operand`, unless that is plainly no object of a class.
    fn as_object(&mut self, operand: Node<'_>, value: ExprId) -> ExprId {
        match operand.kind() {
            "identifier" if self.state.is_local(operand) => {
                if self.pointers.contains(operand.text()) {
                    return ExprId::UNKNOWN;
                }
                value
            }
            "identifier" => self
                .state
                .out
                .name(&[OBJECT, operand.text()].concat(), Space::Value),
            "field_expression" => {
                let holder = self.state.out.base_of(value);
                self.state
                    .out
                    .member(holder, &[OBJECT, operand.field_text("field")].concat())
            }
            "pointer_expression" if operand.has("&") => ExprId::UNKNOWN,
            "this" | "new_expression" | "null" | "true" | "false" => ExprId::UNKNOWN,
            kind if kind.ends_with("_literal") => ExprId::UNKNOWN,
            _ => value,
        }
    }

    /// A unary or binary operation.
    pub(super) fn operation(&mut self, node: Node<'_>) -> ExprId {
        let operands: Vec<_> = node
            .children()
            .map(|operand| (operand, self.visit(operand)))
            .collect();
        let result = self.call_operator(node, &operands);
        // With no overload, the result is a truth value or is like the first operand.
        let plain = match node.field_text("operator") {
            "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" | "!" => {
                self.state.out.built("bool", Vec::new())
            }
            "+" | "*" | "/" | "%" | "++" | "--" | "<<" | ">>" | "&" | "|" => operands
                .first()
                .map_or(ExprId::UNKNOWN, |(_, value)| *value),
            _ => ExprId::UNKNOWN,
        };
        self.state.out.first([result, plain])
    }

    /// Notes a call of the operator of `node` on these `operands` with their values, if it is
    /// overloaded for them, and returns its result.
    pub(super) fn call_operator(
        &mut self,
        node: Node<'_>,
        operands: &[(Node<'_>, ExprId)],
    ) -> ExprId {
        let operator = node.field_text("operator");
        if matches!(operator, "&&" | "||") || node.has("null") {
            return ExprId::UNKNOWN;
        }
        let objects: Vec<_> = operands
            .iter()
            .map(|(operand, value)| self.as_object(*operand, *value))
            .collect();
        let values: Vec<_> = operands.iter().map(|(_, value)| *value).collect();
        let (Some(receiver), Some(arguments)) = (objects.first(), values.get(1..)) else {
            return ExprId::UNKNOWN;
        };
        let name = format!("operator{operator}");
        let of_method = self
            .state
            .call_method(*receiver, &name, arguments, node.line());
        if operator == "=" {
            return of_method;
        }
        let attached = [FREE, &name].concat();
        let functions = objects
            .iter()
            .map(|object| self.state.out.member(*object, &attached))
            .collect();
        let functions = self.state.out.expr(Expr::Either(functions));
        let of_function = self.state.call_unnamed(functions, &values, node.line());
        self.state.out.first([of_method, of_function])
    }

    /// Notes that `node` applies `operator`, which is `*`, `->` or `[]`, to `operand`. Returns what
    /// that gives, or else the operand itself, since a pointer counts as what it points at.
    pub(super) fn dereference(
        &mut self,
        node: Node<'_>,
        operand: ExprId,
        operator: &str,
    ) -> ExprId {
        let Some(written) = node.field("argument") else {
            return operand;
        };
        if !self.is_cpp {
            return operand;
        }
        let object = self.as_object(written, operand);
        let is_subscript = operator == "operator[]";
        let arguments: &[ExprId] = if is_subscript {
            &[ExprId::UNKNOWN]
        } else {
            &[]
        };
        self.state
            .call_method(object, operator, arguments, node.line());

        self.pointee(operand, operator)
    }

    /// What `operator` gives for `operand`, without a note of its call.
    fn pointee(&mut self, operand: ExprId, operator: &str) -> ExprId {
        let mut given = self.result_of_method(operand, operator);
        if operator == "operator*" {
            // The prelude describes only `->` of the types that point.
            let through_arrow = self.result_of_method(operand, "operator->");
            given = self.state.out.first([given, through_arrow]);
        }
        let itself = self.qualified(operand, Qualifier::Pointee);
        self.state.out.first([given, itself])
    }

    fn result_of_method(&mut self, receiver: ExprId, name: &str) -> ExprId {
        let arguments = vec![ExprId::UNKNOWN; usize::from(name == "operator[]")];
        let methods = self.state.out.member(receiver, name);
        let chosen = self.state.out.expr(Expr::Overload(methods, arguments));
        self.state.out.result(chosen, Vec::new())
    }

    /// What `for (auto item : items)` gives.
    pub(super) fn item_of(&mut self, items: ExprId) -> ExprId {
        let iterator = self.result_of_method(items, "begin");
        let item = self.pointee(iterator, "operator*");
        let held = self.state.out.held(items, 0);
        self.state.out.first([item, held])
    }

    /// The `call` of a value that is no function, and so may have an `operator()`.
    pub(super) fn call_object(&mut self, object: ExprId, call: Node<'_>) -> ExprId {
        let values: Vec<_> = listed(call, "arguments")
            .map(|argument| self.visit(argument))
            .collect();
        if !self.is_cpp {
            return ExprId::UNKNOWN;
        }
        self.state.call_method(object, CALL, &values, call.line())
    }

    /// Notes what `for (… : items)` calls.
    pub(super) fn range_loop(&mut self, items: ExprId, line: u32) {
        self.state.iterate(
            items,
            "begin",
            &["operator++", "operator*", "operator!="],
            line,
        );
        self.state.call_method(items, "end", &[], line);
    }

    /// Makes `function`, the operator `name` that is written at `node`, reachable from the types of
    /// its operands.
    pub(super) fn attach_operator(&mut self, node: Node<'_>, name: &str, function: ExprId) {
        let attached = [FREE, name].concat();
        let parameters =
            layers(node.field("declarator")).flat_map(|layer| listed(layer, "parameters"));
        for written in parameters.filter_map(|parameter| parameter.field("type")) {
            let last = last_part(written);
            if !matches!(last.kind(), "type_identifier" | "template_type") {
                continue;
            }
            let (class, class_name) = self.meaning_of_name(written, Space::Type);
            let key = Key::shared(Slot::ImplItem, class_name.text(), &attached);
            self.state.out.attach(key, class, 0, function);
        }
    }
}
