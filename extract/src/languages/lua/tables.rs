//! The tables that a file makes, and which of them a variable or a field is known to hold.

use graph::{Name, SymbolKind};
use rustc_hash::FxHashMap;

use super::idioms::key_of;
use super::{Walker, member_parts};
use crate::builder::{Defined, text};
use crate::declaration::{Key, Slot};
use crate::facts::{Expr, ExprId, Spaces};
use crate::languages::Visit;
use crate::syntax::Node;

/// The position of a table among those of its file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct TableId(usize);

pub(super) struct Table {
    /// What its members are declared under.
    pub id: Name,
    pub expr: ExprId,
    /// How many functions stand around the place that makes it.
    pub depth: usize,
    /// Its symbol, if it has one.
    pub symbol: Option<Defined>,
    /// The class that it is an instance of. Its fields are known in the methods of that class.
    pub class: Option<TableId>,
    /// The fields that it got before it had a class.
    pub early_fields: Vec<(Name, ExprId)>,
    /// The namespace in which several files gather the members of one global table.
    pub shared_as: Option<String>,
}

/// A table as a name holds it.
#[derive(Clone, Copy)]
pub(super) struct Holder {
    pub table: TableId,
    /// Whether the name is `self`, which may also be an instance or a subclass of the table.
    pub is_receiver: bool,
}

impl From<TableId> for Holder {
    fn from(table: TableId) -> Self {
        Self {
            table,
            is_receiver: false,
        }
    }
}

/// Where a value is put.
pub(super) enum Place {
    NewLocal,
    /// A local that is declared already, in this scope.
    Local(usize),
    Global,
    /// A field of one of the file's tables, which is spelled `label`.
    Field {
        holder: Holder,
        label: Name,
    },
    /// A field of any other value.
    ForeignField {
        table: ExprId,
        label: Name,
    },
}

impl Place {
    /// How the table is spelled, if this is a field.
    pub fn label(&self) -> &str {
        match self {
            Self::Field { label, .. } | Self::ForeignField { label, .. } => label,
            _ => "",
        }
    }
}

#[derive(Default)]
pub(super) struct Tables {
    all: Vec<Table>,
    /// By the scope and the name of the variable. A global has no scope.
    variables: FxHashMap<(Option<usize>, Name), Holder>,
    fields: FxHashMap<(TableId, Name), TableId>,
    /// The hidden table of each local that is declared without a value, by its scope and name.
    pub cells: FxHashMap<(usize, Name), TableId>,
}

impl Tables {
    pub fn get(&self, table: TableId) -> &Table {
        &self.all[table.0]
    }

    pub fn get_mut(&mut self, table: TableId) -> &mut Table {
        &mut self.all[table.0]
    }

    pub fn name_variable(&mut self, scope: Option<usize>, name: &str, holder: Option<Holder>) {
        let variable = (scope, text::name(name));
        match holder {
            Some(holder) => self.variables.insert(variable, holder),
            None => self.variables.remove(&variable),
        };
    }

    pub fn name_field(&mut self, table: TableId, name: &str, held: TableId) {
        self.fields.insert((table, text::name(name)), held);
    }
}

impl Walker {
    /// Adds a table. One without a `symbol` gets an id from its `label`.
    pub(super) fn new_table(&mut self, label: &str, symbol: Option<Defined>) -> TableId {
        let out = &mut self.state.out;
        let symbol = symbol.filter(|symbol| !symbol.id.is_empty());
        let (id, expr) = match &symbol {
            // Members are looked up on the symbol itself, as on a class.
            Some(symbol) => (symbol.id.clone(), out.symbol_as(symbol, SymbolKind::Class)),
            None => {
                let base = format!("{}.<{}>", out.symbols.owner_id(), text::name(label));
                let id = out.symbols.unique_id(base.into());
                (id.clone(), out.expr(Expr::Object(id)))
            }
        };
        self.tables.all.push(Table {
            id,
            expr,
            depth: self.frame.depth,
            symbol,
            class: None,
            early_fields: Vec::new(),
            shared_as: None,
        });
        TableId(self.tables.all.len() - 1)
    }

    /// The table of this file that the variable or field `node` holds.
    pub(super) fn holder_at(&self, node: Node<'_>) -> Option<Holder> {
        if node.kind() == "identifier" {
            let variable = (self.scope_of(node.text()), text::name(node.text()));
            return self.tables.variables.get(&variable).copied();
        }
        let (outer, key) = member_parts(node)?;
        let field = (self.holder_at(outer)?.table, text::name(key.text()));
        self.tables.fields.get(&field).copied().map(Holder::from)
    }

    /// Declares that `holder` has `value` under `name`.
    pub(super) fn add_member(&mut self, holder: Holder, name: &str, value: ExprId) {
        let table = self.tables.get_mut(holder.table);
        let out = &mut self.state.out;
        if holder.is_receiver || table.depth != self.frame.depth {
            return out.describe(&table.id, Slot::Assigned, name, value);
        }
        out.declare(&table.id, Slot::Member, name, Spaces::ALL, value);
        if let Some(namespace) = &table.shared_as {
            let name = text::name(name);
            out.declare_under(
                Key::new(namespace, "", Slot::Member, &name),
                Spaces::ALL,
                value,
            );
        }
        match table.class {
            Some(class) => out.describe(&self.tables.get(class).id, Slot::Assigned, name, value),
            None => table.early_fields.push((text::name(name), value)),
        }
    }

    /// Walks `constructor`, whose fields are those of `table`. That is spelled `label`.
    pub(super) fn fill(&mut self, table: TableId, label: &str, constructor: Node<'_>) {
        for field in constructor.children() {
            let Some(key) = key_of(field) else {
                self.visit_all(field.children());
                continue;
            };
            let place = Place::Field {
                holder: table.into(),
                label: text::name(label),
            };
            self.assign(&place, key, field.field("value"), field);
        }
    }

    /// Walks a constructor that no name holds. Its functions belong to what is around it.
    pub(super) fn unnamed_constructor(&mut self, constructor: Node<'_>) {
        for field in constructor.children() {
            if key_of(field).is_none() {
                self.visit_field(field, "name");
            }
            self.visit_field(field, "value");
        }
    }
}
