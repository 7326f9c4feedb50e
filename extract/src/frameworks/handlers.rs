//! What a route runs, and what a mount mounts.

use graph::Name;

use super::shapes::Shape;
use super::values::{Argument, Base, Included, Router, Value};
use super::{Handler, Reader};
use crate::facts::{Expr, ExprId};
use crate::routing::filing_module;
use crate::syntax::Node;

/// The methods that a framework calls on a class which is given as a handler.
const METHODS_OF_VIEWS: [&str; 19] = [
    "dispatch",
    "dispatch_request",
    "get",
    "post",
    "put",
    "patch",
    "delete",
    "get_queryset",
    "get_object",
    "get_context_data",
    "form_valid",
    "list",
    "create",
    "retrieve",
    "update",
    "partial_update",
    "destroy",
    "perform_create",
    "perform_update",
];
/// The methods by which an object that is given as a handler is called.
const CALL_METHODS: [&str; 2] = ["__invoke", "ServeHTTP"];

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
            }
            (None, _) => {
                if let Some(item) = last.each().last() {
                    self.add_handler(&mut handler, item.node);
                }
            }
        }
        for step in middleware.iter().flat_map(|step| step.each()) {
            let mut inner = Handler::default();
            self.add_handler(&mut inner, step.node);
            handler.called.extend(inner.candidates);
            handler.closures.extend(inner.closures);
        }
        handler
    }

    pub(super) fn add_handler(&mut self, handler: &mut Handler<'t>, node: Node<'t>) {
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
        } else if let Some((class, _)) = &router.controller {
            self.out.member(*class, written)
        } else {
            ExprId::UNKNOWN
        };
        handler.candidates.push(method);
    }

    /// What `given` is, if it is mounted.
    pub(super) fn included(&mut self, given: &Argument<'t>) -> Option<Included> {
        match &given.value {
            Value::Router(router) if let Base::Own(position) = router.base => {
                Some(Included::Own(position))
            }
            Value::Included(included, _) => Some(included.clone()),
            Value::Unknown => {
                let named = self.mounted_expr(given.node).known()?;
                Some(Included::Other(named, Name::default()))
            }
            _ => None,
        }
    }

    fn mounted_expr(&mut self, node: Node<'t>) -> ExprId {
        match (self.shape_of)(node) {
            Shape::Wrapper(inner) => self.mounted_expr(inner),
            Shape::Call(call) if call.name.text() == "require" => {
                let Some(specifier) = call.arguments.first() else {
                    return ExprId::UNKNOWN;
                };
                let specifier = specifier.node.text().trim_matches(['"', '\'', '`']);
                let module = self.out.expr(Expr::Import(specifier.into()));
                self.out.member(module, "default")
            }
            // What is called on a router that a function has made, such as a layer, gives it back.
            Shape::Call(call) => match call.receiver.map(self.shape_of).zip(call.receiver) {
                Some((Shape::Call(_), receiver)) if !call.arguments.is_empty() => {
                    self.mounted_expr(receiver)
                }
                _ => self.named_expr(call.receiver, call.name),
            },
            _ => self.expr_of(node),
        }
    }

    /// The list of routes in the Python module `dotted`.
    pub(super) fn included_module(&mut self, dotted: &str) -> Included {
        let module = self.out.expr(Expr::Import(dotted.into()));
        let patterns = self.out.member(module, "urlpatterns");
        Included::Other(patterns, filing_module(dotted).into())
    }
}
