//! What a route runs.

use super::shapes::Shape;
use super::tables::{CALL_METHODS, METHODS_OF_VIEWS};
use super::values::{Argument, Router};
use super::{Handler, Reader};
use crate::facts::ExprId;
use crate::syntax::Node;

impl<'t> Reader<'t, '_> {
    /// What a route on `router` runs, if the last of `given` is its handler.
    pub(super) fn handler(&mut self, router: &Router<'t>, given: &[&Argument<'t>]) -> Handler<'t> {
        let mut handler = Handler::default();
        let Some((last, middleware)) = given.split_last() else {
            return handler;
        };
        match (last.literal(), last.each()) {
            (Some(written), _) => self.add_named_handler(&mut handler, router, &written, last.node),
            // PHP has `[Class::class, 'method']`.
            (None, [class, method]) if let Some(name) = method.literal() => {
                let class = self.expr_of(class.node);
                handler.candidates.push(self.out.member(class, &name));
                handler.name_in_string = Some(name.into());
            }
            (None, _) => {
                if let Some(item) = last.each().last() {
                    self.add_handler(&mut handler, item.node);
                }
            }
        }
        for step in middleware.iter().flat_map(|step| step.each()) {
            let inner = self.handler_at(step.node);
            handler.called.extend(inner.candidates);
            handler.closures.extend(inner.closures);
        }
        handler
    }

    /// The handler that the expression `node` gives.
    pub(super) fn handler_at(&mut self, node: Node<'t>) -> Handler<'t> {
        let mut handler = Handler::default();
        self.add_handler(&mut handler, node);
        handler
    }

    fn add_handler(&mut self, handler: &mut Handler<'t>, node: Node<'t>) {
        match (self.shape_of)(node) {
            Shape::Definition(definition) => {
                match definition.name.and_then(|name| self.defined_at(name)) {
                    Some(function) => handler.candidates.push(self.symbol_expr(function)),
                    None => handler.closures.push(node),
                }
            }
            Shape::Name(_) | Shape::Member { .. } => {
                let named = self.expr_of(node);
                for method in CALL_METHODS {
                    handler.candidates.push(self.out.member(named, method));
                }
                handler.candidates.push(named);
            }
            Shape::Wrapper(inner) => self.add_handler(handler, inner),
            Shape::Call(call) => match (call.name.text(), call.receiver) {
                ("as_view", Some(class)) => {
                    let class = self.expr_of(class);
                    self.add_view(handler, class);
                }
                ("bind", Some(function)) => self.add_handler(handler, function),
                _ => {
                    // It wraps the handler that it is given, or else it makes one.
                    if let Some(wrapped) = call.arguments.iter().rfind(|item| item.key.is_none()) {
                        self.add_handler(handler, wrapped.node);
                    }
                    let callee = self.named_expr(call.receiver, call.name);
                    if handler.closures.is_empty() {
                        handler.candidates.push(callee);
                    }
                }
            },
            _ => {}
        }
    }

    pub(super) fn add_view(&mut self, handler: &mut Handler<'t>, class: ExprId) {
        handler.is_view = true;
        handler.candidates.push(class);
        for method in METHODS_OF_VIEWS {
            handler.called.push(self.out.member(class, method));
        }
    }

    /// Adds the handler that a string names: `photos#show`, `Class@method` or a method alone.
    fn add_named_handler(
        &mut self,
        handler: &mut Handler<'t>,
        router: &Router<'t>,
        written: &str,
        node: Node<'t>,
    ) {
        let method = if let Some((controller, method)) = written.split_once('#') {
            let class = self.controller_named(router, controller);
            self.out.member(class, method)
        } else if let Some((_, method)) = written.split_once('@') {
            self.walked_at(node.line(), method, "")
                .unwrap_or(ExprId::UNKNOWN)
        } else if let Some(class) = &router.controller {
            self.out.member(*class, written)
        } else {
            ExprId::UNKNOWN
        };
        handler.candidates.push(method);
        handler.name_in_string = written.rsplit(['#', '@']).next().map(Into::into);
    }
}
