//! Declarations and assignments, which are how Lua defines everything.

use graph::SymbolKind;

use super::idioms::{is_required, made_class, metatable_call, protected_require};
use super::rules::added_member_key;
use super::tables::{Holder, Place, TableId};
use super::{Walker, member_parts};
use crate::builder::{Binding, Defined, text};
use crate::declaration::Slot;
use crate::facts::{ExprId, Spaces};
use crate::languages::Visit;
use crate::languages::common::{VisitValues, listed_in, namespace_path, signature_end};
use crate::syntax::Node;

/// A file that assigns one of these wraps or stubs it, so other files still mean the standard one.
const STANDARD_GLOBALS: [&str; 24] = [
    "assert",
    "debug",
    "dofile",
    "error",
    "getmetatable",
    "io",
    "ipairs",
    "load",
    "loadfile",
    "loadstring",
    "math",
    "next",
    "os",
    "pairs",
    "pcall",
    "print",
    "require",
    "select",
    "setmetatable",
    "string",
    "table",
    "tostring",
    "type",
    "unpack",
];

/// Whether `node` only names something that exists already.
fn is_alias(node: Node<'_>) -> bool {
    node.kind() == "identifier" || member_parts(node).is_some() || is_required(node)
}

/// The constructor of `name or {}`, with which several files can share one table.
fn default_table<'t>(value: Node<'t>, name: &str) -> Option<Node<'t>> {
    let left = value.field("left")?;
    let last = member_parts(left).map_or(left, |(_, key)| key);
    let is_default = value.field_text("operator") == "or" && last.text() == name;
    let right = value.field("right")?;
    (is_default && right.kind() == "table_constructor").then_some(right)
}

impl Walker {
    /// `local a, b = …`
    pub(super) fn declaration(&mut self, node: Node<'_>) {
        let assignment = node.child_of_kind("assignment_statement").unwrap_or(node);
        let names = listed_in(assignment, "variable_list").filter(|part| part.role() == "name");
        let names: Vec<_> = names.collect();
        let values: Vec<_> = listed_in(assignment, "expression_list").collect();
        if let ([flag, name], [call]) = (&names[..], &values[..])
            && let Some(module) = protected_require(*call)
        {
            let value = self.require(module, call.line());
            self.bind_variable(flag.text(), ExprId::UNKNOWN);
            return self.bind(name.text(), value);
        }
        for (position, name) in names.iter().enumerate() {
            let value = values.get(position).copied();
            let is_given_later = value.map_or(values.is_empty(), |value| value.kind() == "nil");
            if node.has("global") {
                self.assign(&Place::Global, *name, value, node);
            } else if is_given_later {
                self.declare_empty(name.text());
            } else {
                self.assign(&Place::NewLocal, *name, value, node);
            }
        }
        self.visit_all(values.into_iter().skip(names.len()));
    }

    /// Declares a local whose value comes later, as that of mutually recursive functions does. It
    /// is the member of a hidden table, so that what stands between the two places sees that value.
    fn declare_empty(&mut self, name: &str) {
        let cell = self.new_table(name, None);
        let value = self.state.out.member(self.tables.get(cell).expr, name);
        self.bind(name, value);
        if let Some(scope) = self.scope_of(name) {
            self.tables.cells.insert((scope, text::name(name)), cell);
        }
    }

    pub(super) fn assignment(&mut self, node: Node<'_>) {
        let mut values = listed_in(node, "expression_list");
        for target in listed_in(node, "variable_list") {
            let value = values.next();
            match self.place_of(target) {
                Some((place, name)) => self.assign(&place, name, value, node),
                None => {
                    self.visit_all(target.children());
                    self.visit_optional(value);
                }
            }
        }
        self.visit_all(values);
    }

    /// The place that `target` names, and its last name. `None` if that is computed.
    pub(super) fn place_of<'t>(&mut self, target: Node<'t>) -> Option<(Place, Node<'t>)> {
        if target.kind() == "identifier" {
            let place = self
                .scope_of(target.text())
                .map_or(Place::Global, Place::Local);
            return Some((place, target));
        }
        let (table, key) = member_parts(target)?;
        if table.text() == "_G" {
            return Some((Place::Global, key));
        }
        let is_path = table.kind() == "identifier" || table.kind() == "dot_index_expression";
        let is_plain = is_path && !table.text().contains(['(', '[', '"', '\'', ' ', '\n']);
        let label = text::name(if is_plain { table.text() } else { "" });
        let place = match self.holder_at(table) {
            Some(holder) => Place::Field { holder, label },
            None => Place::ForeignField {
                table: self.visit(table),
                label,
            },
        };
        Some((place, key))
    }

    /// Walks `value`, which `statement` puts into `place` under `name`.
    pub(super) fn assign(
        &mut self,
        place: &Place,
        name: Node<'_>,
        value: Option<Node<'_>>,
        statement: Node<'_>,
    ) {
        let Some(value) = value else {
            return self.store_value(place, name.text(), ExprId::UNKNOWN);
        };
        if value.kind() == "function_definition" {
            return self.named_function(place, name, value, statement);
        }
        if self.makes_table(place, name.text(), value) {
            return self.assign_table(place, name, value, statement);
        }
        let is_top_level = self.frame.depth == 0;
        if is_alias(value) {
            let holder = self.holder_at(value);
            let aliased = self.visit(value);
            // `local f = module.f` imports a name, even inside a function.
            let is_import = matches!(place, Place::NewLocal) && value.kind() != "identifier";
            let is_first_value = is_top_level && !matches!(place, Place::Local(_));
            if is_required(value) || is_import || is_first_value {
                self.store(place, name.text(), aliased);
            } else {
                self.store_value(place, name.text(), aliased);
            }
            return self.name_table(place, name.text(), holder);
        }
        let symbol = self.variable_symbol(place, name, SymbolKind::Variable, value, statement);
        let start = self.state.out.mark();
        let held = self.visit(value);
        let Some(symbol) = symbol else {
            return self.store_value(place, name.text(), held);
        };
        self.state.out.describe(&symbol.id, Slot::Holds, "", held);
        self.store(place, name.text(), symbol.expr);
        self.state.out.give_initialiser(start, &[symbol]);
    }

    /// Whether `value` is a new table, or one that this file goes on to give members.
    fn makes_table(&self, place: &Place, name: &str, value: Node<'_>) -> bool {
        if let Some((table, _)) = metatable_call(value) {
            return table.kind() == "table_constructor";
        }
        match value.kind() {
            "table_constructor" => true,
            "function_call" if !is_required(value) => {
                self.survey.is_extended(name) || made_class(value).is_some()
            }
            _ => !matches!(place, Place::Local(_)) && default_table(value, name).is_some(),
        }
    }

    /// Defines a symbol for a variable or a field that a statement at the top level makes.
    fn variable_symbol(
        &mut self,
        place: &Place,
        name: Node<'_>,
        kind: SymbolKind,
        value: Node<'_>,
        statement: Node<'_>,
    ) -> Option<Defined> {
        // The fields of a constructor are mostly data.
        let is_statement = statement.kind() != "field";
        let is_named = !name.text().starts_with("__");
        let is_new = !matches!(place, Place::Local(_)) || kind == SymbolKind::Class;
        if self.frame.depth > 0 || !is_statement || !is_named || !is_new {
            return None;
        }
        let head = statement.head(signature_end(statement, Some(value)));
        Some(self.define(name, kind, place.label(), statement, head))
    }

    fn assign_table(
        &mut self,
        place: &Place,
        name: Node<'_>,
        value: Node<'_>,
        statement: Node<'_>,
    ) {
        let is_class = self.survey.is_class(name.text()) || made_class(value).is_some();
        let kind = if is_class {
            SymbolKind::Class
        } else {
            SymbolKind::Variable
        };
        let symbol = self.variable_symbol(place, name, kind, value, statement);
        let label = match place.label() {
            "" => name.text().to_owned(),
            holder => format!("{holder}.{}", name.text()),
        };
        let table = self.new_table(&label, symbol.clone());
        let start = self.state.out.mark();
        if let Some(constructor) = default_table(value, name.text()) {
            self.fall_back_on_earlier(table, place, &label, value);
            self.fill(table, &label, constructor);
        } else {
            self.initialise(table, &label, value);
        }
        if let Some(symbol) = symbol {
            self.state.out.give_initialiser(start, &[symbol]);
        }
        self.store(place, name.text(), self.tables.get(table).expr);
        self.name_table(place, name.text(), Some(table.into()));
    }

    /// For `name = name or {}`: gives `table` the members that the name may have already.
    fn fall_back_on_earlier(
        &mut self,
        table: TableId,
        place: &Place,
        label: &str,
        value: Node<'_>,
    ) {
        let earlier = if matches!(place, Place::Global) {
            self.tables.get_mut(table).shared_as = Some(namespace_path("lua", label));
            self.state.namespace_named(label)
        } else {
            self.visit_field(value, "left")
        };
        let id = &self.tables.get(table).id;
        self.state.out.describe(id, Slot::Bases, "", earlier);
    }

    /// Remembers which table `name` holds in `place`.
    fn name_table(&mut self, place: &Place, name: &str, held: Option<Holder>) {
        match (place, held) {
            (Place::NewLocal | Place::Local(_), _) => {
                self.tables.name_variable(self.scope_of(name), name, held);
            }
            (Place::Global, _) => self.tables.name_variable(None, name, held),
            (Place::Field { holder, .. }, Some(held)) if !held.is_receiver => {
                self.tables.name_field(holder.table, name, held.table);
            }
            _ => {}
        }
    }

    /// Puts a value that is no definition into `place`. What is reached through it is inferred.
    fn store_value(&mut self, place: &Place, name: &str, value: ExprId) {
        if value == ExprId::UNKNOWN && !matches!(place, Place::NewLocal) {
            return;
        }
        let held = self.state.out.local(value);
        self.store(place, name, held);
    }

    /// Makes `name` mean `value` in `place`.
    pub(super) fn store(&mut self, place: &Place, name: &str, value: ExprId) {
        match place {
            Place::NewLocal => self.bind(name, value),
            Place::Local(scope) => match self.tables.cells.get(&(*scope, text::name(name))) {
                Some(&cell) => {
                    let id = &self.tables.get(cell).id;
                    self.state.out.describe(id, Slot::Member, name, value);
                }
                None => {
                    let scopes = &mut self.state.out.scopes;
                    scopes.bind_in(*scope, name, Spaces::ALL, value, Binding::Adding);
                }
            },
            Place::Global if STANDARD_GLOBALS.contains(&name) => {}
            Place::Global => self.state.publish(name, Spaces::ALL, value),
            Place::Field { holder, .. } => self.add_member(*holder, name, value),
            // Inside a function, such an assignment mostly sets an option or a stub.
            Place::ForeignField { table, .. } if self.frame.depth == 0 => {
                let name = text::name(name);
                self.state
                    .out
                    .attach(added_member_key(&name), *table, 0, value);
            }
            Place::ForeignField { .. } => {}
        }
    }
}
