//! Functions, their `self`, and what they return.

use graph::{EdgeKind, SymbolKind};

use super::idioms::metatable_call;
use super::tables::{Holder, Place};
use super::{Walker, doc_of};
use crate::builder::{Defined, Definition};
use crate::declaration::Slot;
use crate::facts::{Expr, ExprId, SELF, Space};
use crate::languages::Visit;
use crate::languages::common::{listed, listed_in};
use crate::syntax::Node;

/// The name of a function that a file returns as its module.
const RETURNED_FUNCTION: &str = "default";

/// What is known of the function that is being walked.
#[derive(Default)]
pub(super) struct Frame {
    /// How many functions stand around its statements. It is 0 at the top level.
    pub depth: usize,
    pub returned: Vec<ExprId>,
    /// Whether it gives a table `self` as its metatable, and so makes an instance of its receiver.
    pub makes_instance: bool,
}

/// The table that a method is a member of.
#[derive(Clone, Copy)]
struct Receiver {
    class: ExprId,
    holder: Option<Holder>,
}

fn is_method(function: Node<'_>) -> bool {
    let first = listed(function, "parameters").next();
    function.has("method_index_expression") || first.is_some_and(|first| first.text() == "self")
}

/// The text of `statement` up to the end of the parameters of its `function`.
fn head_of(statement: Node<'_>, function: Node<'_>) -> String {
    let parameters = function.field("parameters").unwrap_or(function);
    statement.code_until(parameters.range().end)
}

impl Walker {
    /// `function name() … end`
    pub(super) fn function_declaration(&mut self, node: Node<'_>) {
        let target = node.field("name");
        let placed = match target {
            Some(name) if node.has("local") => Some((Place::NewLocal, name)),
            _ => target.and_then(|target| self.place_of(target)),
        };
        match placed {
            Some((place, name)) => self.named_function(&place, name, node, node),
            None => {
                self.anonymous_function(node);
            }
        }
    }

    /// Defines `function`, which `statement` puts into `place` under `name`.
    pub(super) fn named_function(
        &mut self,
        place: &Place,
        name: Node<'_>,
        function: Node<'_>,
        statement: Node<'_>,
    ) {
        let receiver = if is_method(function) {
            self.receiver_of(place)
        } else {
            None
        };
        let kind = receiver.map_or(SymbolKind::Function, |_| SymbolKind::Method);
        let head = head_of(statement, function);
        let defined = self.define(name, kind, place.label(), statement, head);
        // `local function f` sees itself, and `local f = function` doesn't.
        let sees_itself = function.kind() == "function_declaration";
        if sees_itself {
            self.store(place, name.text(), defined.expr);
        }
        self.define_body(&defined, name, function, receiver);
        if !sees_itself {
            self.store(place, name.text(), defined.expr);
        }
    }

    fn receiver_of(&self, place: &Place) -> Option<Receiver> {
        match *place {
            Place::Field { holder, .. } => Some(Receiver {
                class: self.tables.get(holder.table).expr,
                holder: Some(Holder {
                    is_receiver: true,
                    ..holder
                }),
            }),
            Place::ForeignField { table, .. } => Some(Receiver {
                class: table,
                holder: None,
            }),
            _ => None,
        }
    }

    fn define_body(
        &mut self,
        defined: &Defined,
        name: Node<'_>,
        function: Node<'_>,
        receiver: Option<Receiver>,
    ) {
        let outer = self.state.out.symbols.set_owner(defined.owner);
        let result = self.body(function, receiver);
        let out = &mut self.state.out;
        out.describe(&defined.id, Slot::Returns, "", result);
        if let Some(receiver) = receiver {
            let base = out.expr(Expr::Super(receiver.class));
            let overridden = out.member(base, name.text());
            out.refer(EdgeKind::Overrides, overridden, Space::Value, name.line());
        }
        out.symbols.set_owner(outer);
    }

    pub(super) fn anonymous_function(&mut self, function: Node<'_>) -> ExprId {
        let result = self.body(function, None);
        self.state.out.closure(result)
    }

    /// Walks the parameters and the statements of `function`, and returns its result.
    fn body(&mut self, function: Node<'_>, receiver: Option<Receiver>) -> ExprId {
        let inner = Frame {
            depth: self.frame.depth + 1,
            ..Frame::default()
        };
        let outer = std::mem::replace(&mut self.frame, inner);
        self.in_scope(|this| {
            for parameter in listed(function, "parameters") {
                this.bind_variable(parameter.text(), ExprId::UNKNOWN);
            }
            if let Some(receiver) = receiver {
                let own = this.state.out.expr(Expr::Receiver(receiver.class));
                this.bind("self", own);
                let scope = this.scope_of("self");
                this.tables.name_variable(scope, "self", receiver.holder);
            }
            this.visit_field(function, "body");
        });
        let inner = std::mem::replace(&mut self.frame, outer);
        let out = &mut self.state.out;
        match receiver {
            Some(receiver) if inner.makes_instance => {
                let class = out.type_parameter(SELF, receiver.class);
                out.instance(class)
            }
            _ => out.any_of(inner.returned),
        }
    }

    pub(super) fn return_statement(&mut self, node: Node<'_>) {
        let mut values = listed_in(node, "expression_list");
        if let Some(first) = values.next() {
            let value = self.returned_value(first, node);
            self.frame.returned.push(value);
        }
        self.visit_all(values);
    }

    fn returned_value(&mut self, value: Node<'_>, statement: Node<'_>) -> ExprId {
        if value.kind() == "function_definition" && self.frame.depth == 0 {
            let head = head_of(statement, value);
            let defined = self.state.out.define(Definition {
                name: RETURNED_FUNCTION,
                doc: doc_of(statement),
                ..Definition::new(value, SymbolKind::Function, statement, head)
            });
            self.define_body(&defined, value, value, None);
            return defined.expr;
        }
        let made = metatable_call(value).map_or(value, |(table, _)| table);
        if made.kind() != "table_constructor" {
            return self.visit(value);
        }
        let table = self.new_table("return", None);
        self.initialise(table, "", value);
        self.tables.get(table).expr
    }
}
