//! Assignments, which in JavaScript also make exports and methods.

use graph::SymbolKind;

use super::functions::Naming;
use super::{WHOLE_MODULE, Walker, is_function, plain_name, unwrapped};
use crate::builder::{Binding, Container, Defined};
use crate::declaration::Slot;
use crate::facts::{Expr, ExprId, Spaces};
use crate::languages::Visit;
use crate::syntax::Node;

impl Walker {
    pub(super) fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let (Some(target), Some(source)) = (node.field("left"), node.field("right")) else {
            self.visit_all(node.children());
            return ExprId::UNKNOWN;
        };
        let (object, property) = (target.field_text("object"), target.field("property"));
        let name = property.map_or("", Node::text);
        if target.text() == "module.exports" {
            let value = self.exported_value(source, unwrapped(source).field("name"), node);
            self.out
                .declare("", Slot::Export, WHOLE_MODULE, Spaces::ALL, value);
            return value;
        }
        if property.is_some() && matches!(object, "exports" | "module.exports") {
            let value = self.exported_value(source, property, node);
            self.out.describe("", Slot::Export, name, value);
            return value;
        }
        if name == "prototype" && source.kind() == "object" {
            self.prototype(target.text(), source);
            return ExprId::UNKNOWN;
        }
        let method = property
            .filter(|_| is_function(unwrapped(source)))
            .and_then(|name| match object {
                "this" => Some(self.named_function(
                    unwrapped(source),
                    Naming::method(name, node, self.this.clone()),
                )),
                _ => self.assigned_method(node, object, name, unwrapped(source)),
            });
        let value = match method {
            Some(method) if object != "this" => return method.expr,
            Some(method) => method.expr,
            None => self.visit(source),
        };
        self.visit(target);
        if object == "this"
            && let Some(class) = self.this.assigns_to.clone()
        {
            let held = self.out.expr(Expr::Local(value));
            self.out.describe(&class, Slot::Assigned, name, held);
        } else if target.kind() == "identifier"
            && let Some(home) = self.out.scopes.home_of(target.text(), |_, binds| binds)
        {
            let held = self.out.local(value);
            self.out
                .scopes
                .bind_in(home, target.text(), Spaces::VALUE, held, Binding::Hoisted);
        }
        value
    }

    /// The value of an export. A function or class there becomes a symbol under `name`.
    pub(super) fn exported_value(
        &mut self,
        value: Node<'_>,
        name: Option<Node<'_>>,
        whole: Node<'_>,
    ) -> ExprId {
        match unwrapped(value) {
            inner if is_function(inner) => {
                self.named_function(inner, Naming::function(name, whole))
                    .expr
            }
            inner if inner.kind() == "class" => self.class(inner, name, whole).expr,
            _ => self.kept_value(value),
        }
    }

    /// `Name.prototype = { … }`
    fn prototype(&mut self, target: &str, members: Node<'_>) {
        for member in members.children() {
            let name = member
                .field("key")
                .or(member.field("name"))
                .and_then(plain_name);
            let function = member.field("value").unwrap_or(member);
            let name = name.filter(|_| function.field("parameters").is_some());
            if name
                .and_then(|name| self.assigned_method(member, target, name, function))
                .is_none()
            {
                self.visit(member);
            }
        }
    }

    /// `Name.method = function…` or `Name.prototype.method = function…`
    fn assigned_method(
        &mut self,
        whole: Node<'_>,
        object: &str,
        name: Node<'_>,
        function: Node<'_>,
    ) -> Option<Defined> {
        let (holder, slot) = match object.strip_suffix(".prototype") {
            Some(holder) => (holder, Slot::Member),
            None => (object, Slot::Static),
        };
        let constructor = self.constructors.get(holder).cloned();
        let variable = self
            .variables
            .get(holder)
            .cloned()
            .filter(|_| constructor.is_none());
        let is_plain_name = holder
            .chars()
            .all(|c| c.is_alphanumeric() || matches!(c, '_' | '$'));
        if constructor.is_none() && !(self.is_top_level && is_plain_name) {
            return None;
        }
        let container = Container {
            name: holder.into(),
            label: holder.into(),
        };
        let mut naming = Naming::function(Some(name), whole);
        (naming.kind, naming.container) = (SymbolKind::Method, Some(&container));
        if let Some(constructor) = &constructor {
            naming.this = self.instance_of(constructor);
            if slot == Slot::Static {
                (naming.this.value, naming.this.assigns_to) = (constructor.expr, None);
            }
        }
        if let Some(id) = &variable {
            // Besides its value, the variable holds an object with the methods added to it.
            naming.this.value = self.out.expr(Expr::Object(id.clone()));
            self.out.describe(id, Slot::Holds, "", naming.this.value);
        }
        let method = self.named_function(function, naming);
        if let Some(id) = &variable {
            self.out
                .describe(id, Slot::Member, name.text(), method.expr);
        }
        if let Some(constructor) = constructor {
            self.out.declare(
                &constructor.id,
                slot,
                name.text(),
                Spaces::VALUE,
                method.expr,
            );
        }
        Some(method)
    }
}
