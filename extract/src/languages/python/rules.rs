//! How Python finds modules and members.

use super::modules::{self, module_or_namespace, package_at};
use crate::declaration::{Key, Slot, Statement};
use crate::facts::{CALL, Space, TUPLE};
use crate::link::{Item, Prelude, Resolver, Rules, Value, Values};
use crate::paths;

pub(super) static PRELUDE: Prelude = Prelude::new("\0prelude.py", include_str!("prelude.txt"));
/// The prelude stands for all of these.
const STANDARD_MODULES: [&str; 9] = [
    "builtins",
    "typing",
    "typing_extensions",
    "collections",
    "collections.abc",
    "contextlib",
    "copy",
    "dataclasses",
    "queue",
];
const BUILT_IN_NAMES: [&str; 11] = [
    "list",
    "dict",
    "set",
    "frozenset",
    "iter",
    "next",
    "sorted",
    "reversed",
    "filter",
    "enumerate",
    "zip",
];

pub(super) struct PythonRules;

/// Whether `name` is one of the prelude's that needs no import.
pub(super) fn is_built_in(name: &str) -> bool {
    BUILT_IN_NAMES.contains(&name)
}

impl Rules for PythonRules {
    fn prelude(&self) -> &'static Prelude {
        &PRELUDE
    }

    fn import(&self, resolver: &mut Resolver<'_>, from: &str, specifier: &str) -> Option<Item> {
        let dotted = specifier.trim_start_matches('.');
        let relative = dotted.replace('.', "/");
        if let Some(levels_up) = (specifier.len() - dotted.len()).checked_sub(1) {
            let package = paths::folders_above(from).nth(levels_up)?;
            return match dotted {
                "" => package_at(resolver, package).or(Some(Item::folder(package))),
                _ => module_or_namespace(resolver, &paths::child(package, &relative)),
            };
        }
        if STANDARD_MODULES.contains(&specifier) {
            return Some(PRELUDE.module());
        }
        modules::absolute(resolver, from, &relative)
    }

    fn module_member(
        &self,
        resolver: &mut Resolver<'_>,
        module: &Item,
        name: &str,
        space: Space,
    ) -> Values {
        let mut folder = &*module.path;
        if !module.is_folder() {
            let found = match resolver.declared(module, Slot::Member, name, space) {
                Some(bound) => bound,
                None => resolver.through_globs(module, name, space),
            };
            let is_package = paths::without_extension(paths::file_name(&module.path)) == "__init__";
            if !found.is_empty() || !is_package {
                return found;
            }
            folder = paths::folder_of(&module.path);
        }
        // Looking for a submodule also ends the circle of `from . import name` in an `__init__.py`.
        let mut submodule = module_or_namespace(resolver, &paths::child(folder, name));
        if submodule.is_none() && module.is_folder() {
            submodule = modules::in_another_portion(resolver, folder, name);
        }
        match submodule {
            Some(submodule) => vec![submodule.into()],
            None => Vec::new(),
        }
    }

    fn member(
        &self,
        resolver: &mut Resolver<'_>,
        value: &Value,
        name: &str,
        space: Space,
    ) -> Values {
        match name {
            "__getitem__" | "__iter__" if value.item.is_standard(TUPLE) => {
                let list = resolver
                    .standard("list")
                    .in_form(value.form)
                    .with_arguments(vec![value.argument(0)]);
                resolver.inherited(&list, Slot::Member, name, space)
            }
            CALL => resolver.inherited(value, Slot::Member, "__call__", space),
            _ => resolver.inherited(value, Slot::Member, name, space),
        }
    }

    /// Python's scopes settle every name within the file, but for those of fixtures.
    fn free_name(&self, resolver: &mut Resolver<'_>, scope: &Item, name: &str, _: Space) -> Values {
        super::fixtures::find(resolver, scope, name)
    }

    fn glob_brings(
        &self,
        resolver: &mut Resolver<'_>,
        _: &Item,
        module: &Item,
        name: &str,
    ) -> bool {
        let export_list = resolver.lookup(Key::of_file(&module.path, Slot::Export));
        match export_list.first().map(|(_, declaration)| &declaration.0) {
            Some(Statement::Names(names)) => names.iter().any(|listed| listed == name),
            _ => !name.starts_with('_') && !module.is_folder(),
        }
    }
}
