//! Classes and instances: `setmetatable`, and the calls with which libraries make a class.

use graph::EdgeKind;

use super::idioms::{field_value, made_class, metatable_call, required_name};
use super::tables::{Holder, Place, TableId};
use super::{Walker, member_parts};
use crate::declaration::Slot;
use crate::facts::{CALL, ExprId, Space, Spaces};
use crate::languages::Visit;
use crate::syntax::Node;

/// The methods that class libraries run when a class is called, in order of preference.
const INITIALISERS: [&str; 4] = ["init", "_init", "initialize", "new"];

impl Walker {
    /// Walks `value`, the constructor or the call that makes `table`. That is spelled `label`.
    pub(super) fn initialise(&mut self, table: TableId, label: &str, value: Node<'_>) {
        if let Some((constructor, metatable)) = metatable_call(value) {
            self.fill(table, label, constructor);
            return self.set_metatable(table, label, metatable);
        }
        if value.kind() == "table_constructor" {
            return self.fill(table, label, value);
        }
        let result = self.visit(value);
        if let Some(class) = made_class(value) {
            return self.derive(table, class.base, value.line());
        }
        self.fall_back(table, result);
        // `Derived = Base:new()` makes a subclass, if methods are then added to it.
        if let Some((base, method)) = value.field("name").and_then(member_parts)
            && method.text() == "new"
            && self.survey.is_class(label)
        {
            let base = self.path_value(base);
            self.note_extends(table, base, value.line());
        }
    }

    /// The value of a name, a path or a `require` that has been walked already.
    fn path_value(&mut self, node: Node<'_>) -> ExprId {
        if let Some((table, key)) = member_parts(node) {
            let table = self.path_value(table);
            return self.state.out.member(table, key.text());
        }
        match required_name(node) {
            Some(module) => self.require(module, node.line()),
            None if node.kind() == "identifier" => self.state.out.name(node.text(), Space::Value),
            None => ExprId::UNKNOWN,
        }
    }

    /// Makes `table` a class as the libraries do.
    fn derive(&mut self, table: TableId, base: Option<Node<'_>>, line: u32) {
        let base = base.map_or(ExprId::UNKNOWN, |base| self.path_value(base));
        self.fall_back(table, base);
        self.note_extends(table, base, line);
        let class = self.tables.get(table);
        let out = &mut self.state.out;
        out.describe(&class.id, Slot::Member, "super", base);
        out.describe(&class.id, Slot::Member, "__index", class.expr);
        let initialisers = INITIALISERS.map(|name| out.member(class.expr, name));
        let initialiser = out.first(initialisers);
        out.describe(&class.id, Slot::Member, CALL, initialiser);
    }

    /// Has `table` take the members that it lacks from `base`.
    fn fall_back(&mut self, table: TableId, base: ExprId) {
        let id = &self.tables.get(table).id;
        self.state.out.describe(id, Slot::Bases, "", base);
    }

    fn note_extends(&mut self, table: TableId, base: ExprId, line: u32) {
        if let Some(symbol) = &self.tables.get(table).symbol {
            let out = &mut self.state.out;
            let outer = out.symbols.set_owner(symbol.owner);
            out.refer(EdgeKind::Extends, base, Space::Value, line);
            out.symbols.set_owner(outer);
        }
    }

    /// Walks `metatable`. Returns its value, and the table of this file that its `__index` may be.
    fn metatable(&mut self, label: &str, metatable: Node<'_>) -> (ExprId, Option<Holder>) {
        let index = field_value(metatable, "__index").unwrap_or(metatable);
        let class = self.holder_at(index);
        self.frame.makes_instance |= index.text() == "self";
        if metatable.kind() != "table_constructor" {
            return (self.visit(metatable), class);
        }
        let table = self.new_table("metatable", None);
        self.fill(table, label, metatable);
        (self.tables.get(table).expr, class)
    }

    fn set_metatable(&mut self, table: TableId, label: &str, written: Node<'_>) {
        let (metatable, class) = self.metatable(label, written);
        let base = self.state.out.member(metatable, "__index");
        self.fall_back(table, base);
        if let Some(index) = field_value(written, "__index") {
            let named = self.path_value(index);
            self.note_extends(table, named, written.line());
        } else if written.kind() != "table_constructor" && self.survey.is_class(label) {
            let named = self.path_value(written);
            self.note_extends(table, named, written.line());
        }
        if self.frame.depth == 0 {
            self.make_callable(table, metatable);
        } else if let Some(class) = class {
            self.make_instance(table, class.table);
        }
    }

    /// Has a call of `table` run the `__call` of `metatable`.
    fn make_callable(&mut self, table: TableId, metatable: ExprId) {
        let table = self.tables.get(table);
        let out = &mut self.state.out;
        let function = out.member(metatable, "__call");
        out.describe(&table.id, Slot::Member, CALL, function);
        let result = out.result(function, Vec::new());
        let instance = out.instance(table.expr);
        let result = out.first([result, instance]);
        out.declare(&table.id, Slot::Returns, "", Spaces::ALL, result);
    }

    /// Makes the fields of `table` known in the methods of `class`.
    fn make_instance(&mut self, table: TableId, class: TableId) {
        let instance = self.tables.get_mut(table);
        instance.class = Some(class);
        for (name, value) in std::mem::take(&mut instance.early_fields) {
            let class = &self.tables.get(class).id;
            self.state.out.describe(class, Slot::Assigned, &name, value);
        }
    }

    /// Walks `setmetatable(target, metatable)`, and returns the target's value.
    pub(super) fn metatable_assignment(&mut self, target: Node<'_>, metatable: Node<'_>) -> ExprId {
        if let Some(holder) = self.holder_at(target).filter(|holder| !holder.is_receiver) {
            self.set_metatable(holder.table, target.text(), metatable);
            return self.visit(target);
        }
        let earlier = self.visit(target);
        let table = self.new_table("instance", None);
        self.fall_back(table, earlier);
        self.set_metatable(table, "", metatable);
        let instance = self.tables.get(table).expr;
        // From here on, a variable is known to hold such an instance.
        let name = target.text();
        if let Some(scope) = self.scope_of(name)
            && name != "self"
        {
            self.store(&Place::Local(scope), name, instance);
            self.tables
                .name_variable(Some(scope), name, Some(table.into()));
        }
        instance
    }
}
