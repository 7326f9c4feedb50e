//! Assignments, which in JavaScript also make exports and methods.

use super::functions::Naming;
use super::{This, WHOLE_MODULE, Walker, is_function, plain_name, unwrapped};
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
        let object = target.field_text("object");
        let property = target.field("property");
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
        let function = unwrapped(source);
        let value = match property {
            Some(name) if is_function(function) && object == "this" => {
                let naming = Naming::method(name, node, self.this.clone());
                self.named_function(function, naming).expr
            }
            Some(name) if is_function(function) => {
                match self.assigned_method(node, object, name, function) {
                    Some(method) => return method.expr,
                    None => self.visit(source),
                }
            }
            _ => self.visit(source),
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
            _ => self.stored_value(value),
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
            let method = match name {
                Some(name) if function.field("parameters").is_some() => {
                    self.assigned_method(member, target, name, function)
                }
                _ => None,
            };
            if method.is_none() {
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
        let variable = match constructor {
            Some(_) => None,
            None => self.variables.get(holder).cloned(),
        };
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
        let mut naming = Naming::method(name, whole, This::UNKNOWN);
        naming.container = Some(&container);
        if let Some(constructor) = &constructor {
            naming.this = self.instance_of(constructor);
            if slot == Slot::Static {
                naming.this.value = constructor.expr;
                naming.this.assigns_to = None;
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
