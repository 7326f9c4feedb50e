//! How Lua's names resolve: among the globals, in a table, and through its metatable.

use super::modules::{MODULE_VALUE, required_file};
use crate::declaration::{Key, Slot};
use crate::facts::Space;
use crate::languages::common::NamespaceRules;
use crate::link::{Form, Item, Prelude, Question, Resolver, Rules, Value, Values, merge};

static PRELUDE: Prelude = Prelude::new("\0prelude.lua", "");
pub(super) static GLOBALS: NamespaceRules = NamespaceRules::new(&PRELUDE);

/// The key of the members of a name that files add to the tables of other files.
pub(super) fn added_member_key(name: &str) -> Key<'_> {
    Key::shared(Slot::ImplItem, "<lua>", name)
}

pub(super) struct LuaRules;

/// What `table` itself has under `name`. `None` if nothing gives it that member.
fn own_member(resolver: &mut Resolver<'_>, table: &Item, name: &str) -> Option<Values> {
    let defined = resolver.declared(table, Slot::Member, name, Space::Value);
    // What a function assigns later may replace a value, but mostly wraps or stubs a function.
    if defined.iter().flatten().any(Value::is_function) {
        return defined;
    }
    if let Some(assigned) = resolver.declared(table, Slot::Assigned, name, Space::Value) {
        let assigned = assigned.into_iter().map(|value| value.inferred_if(true));
        return Some(merge(defined.unwrap_or_default(), assigned));
    }
    if defined.is_some() {
        return defined;
    }
    let table = Value::from(table.clone());
    let (_, added) = resolver.attached(added_member_key(name), &table, Space::Value)?;
    Some(added)
}

/// What the first of the tables that `table` falls back on has under `name`.
fn inherited_member(resolver: &mut Resolver<'_>, table: &Item, name: &str) -> Values {
    for bases in resolver.each_declared(table, Slot::Bases, "", Space::Value) {
        let bases = resolver.settle(bases);
        let found = resolver.members(bases, name, Space::Value);
        if !found.is_empty() {
            return found;
        }
    }
    Vec::new()
}

impl Rules for LuaRules {
    fn prelude(&self) -> &'static Prelude {
        &PRELUDE
    }

    fn import(&self, resolver: &mut Resolver<'_>, from: &str, specifier: &str) -> Option<Item> {
        required_file(resolver, from, specifier)
    }

    fn module_member(
        &self,
        resolver: &mut Resolver<'_>,
        module: &Item,
        name: &str,
        _: Space,
    ) -> Values {
        if name == MODULE_VALUE {
            let returned = resolver.declared(module, Slot::Export, "", Space::Value);
            return returned.unwrap_or_default();
        }
        GLOBALS.module_member(resolver, module, name, Space::Value)
    }

    fn member(&self, resolver: &mut Resolver<'_>, value: &Value, name: &str, _: Space) -> Values {
        let table = &value.item;
        if table.kind.is_function() {
            return Vec::new();
        }
        let found = if value.form == Form::Super {
            inherited_member(resolver, table, name)
        } else {
            // Metatables can form a circle, which asking a question cuts.
            let question = Question::ModuleMember(table.clone(), name.into(), Space::Value);
            resolver.ask(question, |resolver| {
                own_member(resolver, table, name)
                    .unwrap_or_else(|| inherited_member(resolver, table, name))
            })
        };
        resolver.seen_from(value, found, Vec::new())
    }
}
