//! Follows a path through imports, re-exports and globs to the module that defines its item.

use crate::modules::{ModulePath, ModuleTree, Reference};

/// A module of the crate, or an item in one.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Definition {
    pub module: ModulePath,
    pub item: Option<String>,
}

impl Definition {
    fn module(path: &[String]) -> Self {
        Self {
            module: path.to_vec(),
            item: None,
        }
    }

    fn item(module: &[String], name: &str) -> Self {
        Self {
            module: module.to_vec(),
            item: Some(name.to_owned()),
        }
    }

    pub fn full_name(&self) -> String {
        let mut names = self.module.clone();
        names.extend(self.item.clone());
        names.join("::")
    }
}

/// Finds what `reference` means in the module `scope`. The result is `None` for what is not the
/// crate's own, such as an item of another crate or a local variable.
pub(crate) fn resolve(
    tree: &ModuleTree,
    scope: &[String],
    reference: &Reference,
) -> Option<Definition> {
    let mut resolver = Resolver {
        tree,
        in_progress: Vec::new(),
    };
    let wanted = if reference.is_import {
        Wanted::ModuleOrItem
    } else {
        Wanted::Item
    };
    resolver.resolve_path(scope, &reference.segments, wanted)
}

/// A module and a function can share a name, so a look-up says which it can use.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    ModuleOrItem,
    Item,
}

struct Resolver<'a> {
    tree: &'a ModuleTree,
    /// The look-ups under way. Globs can import each other, so a look-up can lead back to itself.
    in_progress: Vec<Definition>,
}

impl Resolver<'_> {
    fn resolve_path(
        &mut self,
        scope: &[String],
        segments: &[String],
        wanted: Wanted,
    ) -> Option<Definition> {
        let mut reached = Definition::module(scope);
        for (index, name) in segments.iter().enumerate() {
            let module = &reached.module;
            let is_last = index + 1 == segments.len();
            let wanted = if is_last {
                wanted
            } else {
                Wanted::ModuleOrItem
            };
            reached = match name.as_str() {
                "crate" => Definition::module(&[]),
                "self" => Definition::module(module),
                "super" => Definition::module(module.split_last()?.1),
                _ => match self.look_up(module, name, wanted) {
                    Some(found) => found,
                    None if index == 0 || self.is_imported(module, name) => return None,
                    // The module has the name but shows no definition, so a macro made it there.
                    None => Definition::item(module, name),
                },
            };
            // What follows an item is one of its variants or associated items.
            if reached.item.is_some() {
                break;
            }
        }
        Some(reached)
    }

    fn is_imported(&self, scope: &[String], name: &str) -> bool {
        let module = self.tree.get(scope);
        module.is_some_and(|module| module.imports.contains_key(name))
    }

    fn look_up(&mut self, scope: &[String], name: &str, wanted: Wanted) -> Option<Definition> {
        let child = [scope, &[name.to_owned()]].concat();
        if wanted == Wanted::ModuleOrItem && self.tree.contains_key(&child) {
            return Some(Definition::module(&child));
        }
        let item = Definition::item(scope, name);
        if self.tree.get(scope)?.items.contains(name) {
            return Some(item);
        }
        if self.in_progress.contains(&item) {
            return None;
        }
        self.in_progress.push(item);
        let found = self.look_up_in_imports(scope, name, wanted);
        self.in_progress.pop();
        found
    }

    fn look_up_in_imports(
        &mut self,
        scope: &[String],
        name: &str,
        wanted: Wanted,
    ) -> Option<Definition> {
        let module = self.tree.get(scope)?;
        if let Some(path) = module.imports.get(name) {
            return self.resolve_path(scope, path, wanted);
        }
        module.globs.iter().find_map(|glob| {
            let source = self.resolve_path(scope, glob, Wanted::ModuleOrItem)?;
            // A glob on an enum imports only its variants.
            if source.item.is_some() {
                return None;
            }
            self.look_up(&source.module, name, wanted)
        })
    }
}
