//! How Swift's names resolve.

use std::cmp::Reverse;

use graph::SymbolKind;

use super::members::{self, has_modifier, is_type};
use super::modules::{self, Sight};
use super::{AS_VIEW, FAMILY, PRELUDE, PRIVATE, PUBLIC, TYPE_OF, overloads};
use crate::declaration::{Key, Slot, Statement};
use crate::facts::{Choice, Space};
use crate::languages::common::{TAKES, namespace_path, taken_by};
use crate::link::{Form, Item, Prelude, Resolver, Rules, Value, Values, merge};
use crate::paths;

pub(super) struct SwiftRules;

/// The top-level definitions of `name` in the whole repository.
fn namesakes(resolver: &mut Resolver<'_>, name: &str, space: Space) -> Values {
    let namespace = namespace_path(FAMILY, "");
    let mut found = Vec::new();
    for (path, declaration) in resolver
        .lookup(Key::new(&namespace, "", Slot::Member, name))
        .iter()
    {
        if let Statement::Means(spaces, term) = &declaration.0
            && spaces.contains(space)
            && resolver.step()
        {
            found.extend(resolver.evaluate_term(path, term, space));
        }
    }
    found
}

/// Those of `definitions` that the file at `from` means. All functions that it can see are kept as
/// overloads, with the nearest first.
fn in_sight(resolver: &mut Resolver<'_>, from: &str, definitions: Values) -> Values {
    let mut ranked = Vec::new();
    for definition in definitions {
        let item = &definition.item;
        let sight = modules::sight(resolver, from, &item.path);
        let is_visible = match sight {
            Sight::Hidden => false,
            Sight::Imported => has_modifier(resolver, item, PUBLIC),
            Sight::SameFile => true,
            _ => !has_modifier(resolver, item, PRIVATE),
        };
        if is_visible {
            let rank = (sight, paths::closeness(from, &item.path));
            ranked.push((rank, definition.inferred_if(sight == Sight::Perhaps)));
        }
    }
    ranked.sort_by_key(|(rank, _)| Reverse(*rank));
    let Some((best, nearest)) = ranked.first().cloned() else {
        return Vec::new();
    };
    ranked.retain(|(rank, other)| *rank == best || nearest.is_function() && other.is_function());
    merge(
        Vec::new(),
        ranked.into_iter().map(|(_, definition)| definition),
    )
}

impl Rules for SwiftRules {
    fn prelude(&self) -> &'static Prelude {
        &PRELUDE
    }

    fn call_space(&self) -> Space {
        Space::Method
    }

    fn imports_names(&self) -> bool {
        true
    }

    fn lists_bases_alike(&self) -> bool {
        true
    }

    fn choose<'r>(
        &self,
        resolver: &mut Resolver<'r>,
        candidates: Values,
        choice: Choice,
        labels: &[&str],
        argument: &mut dyn FnMut(&mut Resolver<'r>, usize) -> Values,
    ) -> Values {
        overloads::choose(resolver, candidates, choice, labels, argument)
    }

    fn import(&self, resolver: &mut Resolver<'_>, from: &str, specifier: &str) -> Option<Item> {
        modules::imported(resolver, from, specifier)
    }

    /// `module` is a file, which has all the names in its sight. With an id, it is the module that
    /// the file knows by that name.
    fn module_member(
        &self,
        resolver: &mut Resolver<'_>,
        module: &Item,
        name: &str,
        space: Space,
    ) -> Values {
        let space = if space == Space::Method {
            Space::Value
        } else {
            space
        };
        if !module.is_ours() {
            let declared = resolver.declared(module, Slot::Member, name, space);
            return declared.unwrap_or_default();
        }
        let from = &module.path;
        let mut definitions = namesakes(resolver, name, space);
        if !module.id.is_empty() {
            definitions.retain(|one| modules::belongs_to(resolver, &one.item.path, &module.id));
            return in_sight(resolver, from, definitions);
        }
        let found = in_sight(resolver, from, definitions);
        let names_module = found.is_empty()
            && (modules::belongs_to(resolver, from, name)
                || modules::import_of(resolver, from, name) != Sight::Hidden
                    && modules::imported(resolver, from, name).is_some());
        if names_module {
            return vec![Item::new(from.clone(), name, SymbolKind::Module).into()];
        }
        found
    }

    fn free_name(
        &self,
        resolver: &mut Resolver<'_>,
        module: &Item,
        name: &str,
        space: Space,
    ) -> Values {
        resolver.members(vec![module.clone().into()], name, space)
    }

    fn member(
        &self,
        resolver: &mut Resolver<'_>,
        value: &Value,
        name: &str,
        space: Space,
    ) -> Values {
        if let Some(place) = name.strip_prefix(TAKES) {
            // A memberwise initialiser takes the struct's fields.
            if is_type(value) {
                let instance = value.clone().in_form(Form::Instance);
                return members::member(resolver, &instance, place, Space::Value);
            }
            return taken_by(resolver, value, place);
        }
        if value.is_function() {
            return Vec::new();
        }
        if name == AS_VIEW {
            let mut types = members::types_of(resolver, value);
            types.retain(|class| value.form == Form::Instance && class.item.is_standard("View"));
            return types
                .into_iter()
                .map(|view| view.in_form(Form::Instance))
                .collect();
        }
        if name == TYPE_OF {
            return vec![value.clone().in_form(Form::Itself)];
        }
        let found = members::member(resolver, value, name, space);
        if found.is_empty() && value.form == Form::Instance && space == Space::Method {
            return members::method_of_optional(resolver, value, name);
        }
        found
    }
}
