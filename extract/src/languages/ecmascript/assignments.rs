//! Assignments, which in JavaScript also make exports and methods.

use graph::{EdgeKind, SymbolKind};

use super::functions::Naming;
use super::members::member_name;
use super::patterns::Source;
use super::{This, WHOLE_MODULE, Walker, is_function, plain_name, unwrapped};
use crate::builder::{Binding, Container, Defined, Definition};
use crate::declaration::Slot;
use crate::facts::{Expr, ExprId, SETTER, Space, Spaces};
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
            let value = self.exported_whole(source, node);
            self.out
                .declare("", Slot::Export, WHOLE_MODULE, Spaces::ALL, value);
            return value;
        }
        if property.is_some() && matches!(object, "exports" | "module.exports") {
            let alias = self.define_alias(node, "");
            let value = self.exported_value(source, property, node);
            self.out.describe("", Slot::Export, name, value);
            if let Some(alias) = alias {
                self.forward(&alias, value, node.line());
                self.out.describe("", Slot::Export, name, alias.expr);
            }
            return value;
        }
        if name == "prototype" && source.kind() == "object" {
            self.prototype(target.text(), source);
            return ExprId::UNKNOWN;
        }
        if matches!(target.kind(), "object_pattern" | "array_pattern") {
            return self.assign_pattern(target, source);
        }
        let function = unwrapped(source);
        if let Some(name) = property
            && is_function(function)
            && let Some(method) = self.assigned_method(node, object, name, function)
        {
            self.assertions_around(source);
            return method.expr;
        }
        if property.is_some() {
            self.note_reinstalled(target, source);
        }
        let place = self.assign_to(target);
        let alias = self.define_alias(node, holder_and_slot(object).0);
        let value = match property {
            Some(name) if is_function(function) && object == "this" => {
                self.assertions_around(source);
                self.expected = place;
                let naming = Naming::method(name, node, self.this.clone());
                self.named_function(function, naming).expr
            }
            _ => self.passed_as(place, source),
        };
        self.store(place, value, source);
        if object == "this"
            && let Some(class) = self.this.assigns_to.clone()
            && self
                .closed_classes
                .get(&class)
                .is_none_or(|names| names.contains(name))
        {
            let held = self.out.expr(Expr::Local(value));
            self.out.describe(&class, Slot::Assigned, name, held);
        } else if target.kind() == "identifier" {
            self.rebind(target, value);
        } else if ends_in_function(source) {
            self.add_alias(object, name, value);
        } else if let Some(holder) = target.field("object") {
            self.add_part(holder, name, value);
        }
        if let Some(alias) = alias {
            self.forward(&alias, value, node.line());
            self.add_alias(object, name, alias.expr);
        }
        // TypeScript's grammar reads `using x = …` as an assignment.
        if node.has("using") {
            self.dispose(value, node);
            self.out
                .bind_local(target.text(), Spaces::VALUE, value, Binding::Hoisted);
        }
        value
    }

    /// An assignment whose value is used again, as in `a.get = a.header = function…`.
    pub(super) fn chained_assignment(&mut self, node: Node<'_>) -> ExprId {
        let value = self.assignment(node);
        if node.field("right").is_some_and(is_function) {
            self.out
                .refer(EdgeKind::References, value, Space::Value, node.line());
        }
        value
    }

    /// Defines the `get` of `a.get = a.header = function…`. `holder` is empty for an export.
    fn define_alias(&mut self, assignment: Node<'_>, holder: &str) -> Option<Defined> {
        let name = assignment.field("left")?.field("property")?;
        let source = assignment.field("right")?;
        let is_plain_name = holder
            .chars()
            .all(|c| c.is_alphanumeric() || matches!(c, '_' | '$'));
        let has_members = self.constructors.contains_key(holder)
            || self.is_top_level && is_plain_name && holder != "this";
        if !has_members || !ends_in_function(source) {
            return None;
        }
        let container = Container {
            name: holder.into(),
            label: holder.into(),
        };
        let kind = if holder.is_empty() {
            SymbolKind::Function
        } else {
            SymbolKind::Method
        };
        let chain = std::iter::successors(Some(source), |link| link.field("right"));
        let body = chain.last().and_then(|function| function.field("body"));
        Some(self.out.define(Definition {
            container: Some(&container),
            ..Self::definition(Some(name), kind, assignment, body)
        }))
    }

    /// Notes that whoever calls `alias` runs `function`.
    fn forward(&mut self, alias: &Defined, function: ExprId, line: u32) {
        let outer_owner = self.out.symbols.set_owner(alias.owner);
        self.out.call(function, "", Space::Value, line);
        self.out.symbols.set_owner(outer_owner);
        let result = self.out.result(function, Vec::new());
        self.out.describe(&alias.id, Slot::Returns, "", result);
    }

    /// Makes `method` a member of the top-level `object` under a second `name`.
    fn add_alias(&mut self, object: &str, name: &str, method: ExprId) {
        let (holder, slot) = holder_and_slot(object);
        if let Some(constructor) = self.constructors.get(holder) {
            self.out.describe(&constructor.id, slot, name, method);
        } else if let Some(id) = self.variables.get(holder) {
            self.out.describe(id, Slot::Member, name, method);
        }
    }

    /// Notes a write to `target`, and returns the field or variable that it is.
    pub(super) fn assign_to(&mut self, target: Node<'_>) -> ExprId {
        let Some(name) = member_name(target) else {
            let assigned = self.visit(target);
            // A local is no place that a function can be found in later.
            let is_symbol = self.variables.contains_key(target.text());
            return if is_symbol { assigned } else { ExprId::UNKNOWN };
        };
        let holder = self.holder_of(target);
        self.out.assign_member(holder, name.text(), name.line());
        self.declared_member(holder, name.text())
    }

    /// `x += 1` or `x++`, which reads its target and then writes it.
    pub(super) fn update(&mut self, node: Node<'_>) {
        let Some(target) = node.first_child() else {
            return;
        };
        let place = match member_name(target) {
            Some(name) => {
                let holder = self.holder_of(target);
                self.read_member(holder, name);
                let setter = [name.text(), SETTER].concat();
                self.out
                    .call_member_implicitly(holder, &setter, name.line());
                self.declared_member(holder, name.text())
            }
            None => self.assign_to(target),
        };
        let Some(source) = node.field("right") else {
            return;
        };
        let value = self.passed_as(place, source);
        if matches!(node.field_text("operator"), "||=" | "??=" | "&&=") {
            self.store(place, value, source);
        }
    }

    fn assign_pattern(&mut self, pattern: Node<'_>, source: Node<'_>) -> ExprId {
        let value = self.visit(source);
        let mut parts = Vec::new();
        self.destructure(pattern, value, Source::Value, &mut parts);
        for (name, part) in parts {
            let variable = self.out.name(name.text(), Space::Value);
            self.out
                .refer(EdgeKind::References, variable, Space::Value, name.line());
            self.rebind(name, part);
        }
        value
    }

    /// Adds `value` to what the variable `name` may hold.
    fn rebind(&mut self, name: Node<'_>, value: ExprId) {
        if let Some(home) = self.out.scopes.home_of(name.text(), |_, binds| binds) {
            let held = self.out.local(value);
            self.out
                .scopes
                .bind_in(home, name.text(), Spaces::VALUE, held, Binding::Hoisted);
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
        if object == "this" {
            return None;
        }
        let (holder, slot) = holder_and_slot(object);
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

/// The name of what `object.x = …` adds to, and where the member goes if that is a constructor.
fn holder_and_slot(object: &str) -> (&str, Slot) {
    match object.strip_suffix(".prototype") {
        Some(holder) => (holder, Slot::Member),
        None => (object, Slot::Static),
    }
}

/// Whether `source` is a chain of assignments of one function.
fn ends_in_function(source: Node<'_>) -> bool {
    let is_assignment = |node: &Node<'_>| node.kind() == "assignment_expression";
    let chain = std::iter::successors(Some(source), |link| link.field("right"));
    let last = chain.take_while(is_assignment).last();
    last.and_then(|last| last.field("right"))
        .is_some_and(is_function)
}
