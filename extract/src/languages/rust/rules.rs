//! How Rust finds modules, crates, macros and methods.

use graph::SymbolKind;

use super::{GATED_GLOBS, ROOT_OF_2015};
use crate::caps::Cap;
use crate::declaration::{Key, Slot, Statement};
use crate::facts::Space;
use crate::link::{
    Item, Prelude, Question, RequiredMembers, Resolver, Rules, Value, Values, merge,
};
use crate::paths;

static PRELUDE: Prelude = Prelude::new("\0prelude.rs", include_str!("prelude.txt"));

const ALWAYS_IN_SCOPE: [&str; 19] = [
    "Option",
    "Some",
    "None",
    "Result",
    "Ok",
    "Err",
    "Box",
    "Vec",
    "String",
    "Clone",
    "Default",
    "Into",
    "AsRef",
    "AsMut",
    "Iterator",
    "IntoIterator",
    "DoubleEndedIterator",
    "ExactSizeIterator",
    "Future",
];

pub(super) struct RustRules;

impl Rules for RustRules {
    fn prelude(&self) -> &'static Prelude {
        &PRELUDE
    }

    fn import(&self, resolver: &mut Resolver<'_>, from: &str, path: &str) -> Option<Item> {
        if path != ROOT_OF_2015 {
            return resolver.file(path);
        }
        let is_2015 = super::crates::is_2015(resolver, from);
        is_2015.then(|| crate_root(resolver, &Item::file(from)))
    }

    fn module_member(
        &self,
        resolver: &mut Resolver<'_>,
        module: &Item,
        name: &str,
        space: Space,
    ) -> Values {
        if !module.is_ours() {
            // The prelude is flat, so any module of the standard library is the prelude again.
            let found = resolver
                .declared(module, Slot::Member, name, space)
                .unwrap_or_default();
            let is_module =
                found.is_empty() && space == Space::Type && name.starts_with(char::is_lowercase);
            return if is_module {
                vec![module.clone().into()]
            } else {
                found
            };
        }
        match name {
            "self" if space == Space::Type => return vec![module.clone().into()],
            "super" => return values(parent_module(resolver, module)),
            "crate" => return vec![crate_root(resolver, module).into()],
            _ => {}
        }
        let found = match resolver.declared(module, Slot::Member, name, space) {
            Some(found)
                if !found.is_empty() || is_imported_from_outside(resolver, module, name) =>
            {
                return found;
            }
            _ => through_globs(resolver, module, name, space),
        };
        if found.is_empty() && space == Space::Macro {
            return macro_of_crate(resolver, module, name);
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
        // This doesn't go through `members`, because `use tea::tea` asks for the crate while it
        // defines the name.
        let found = self.module_member(resolver, module, name, space);
        if found.is_empty() && space == Space::Type && !name.starts_with(char::is_uppercase) {
            let question = Question::Import(module.path.clone(), format!("::{name}").into());
            return resolver.ask(question, |this| {
                values(extern_crate(this, &module.path, name))
            });
        }
        if found.is_empty()
            && ALWAYS_IN_SCOPE.contains(&name)
            && !declares(resolver, module, Slot::Member, name)
        {
            return self.module_member(resolver, &PRELUDE.module(), name, space);
        }
        found
    }

    fn member(
        &self,
        resolver: &mut Resolver<'_>,
        value: &Value,
        name: &str,
        space: Space,
    ) -> Values {
        super::members::member(resolver, value, name, space)
    }

    fn required_members(&self) -> RequiredMembers {
        super::impls::REQUIRED_MEMBERS
    }

    fn has_coercions(&self) -> bool {
        true
    }

    fn coercions(&self, resolver: &mut Resolver<'_>, value: &Value, name: &str) -> Values {
        super::members::derefs_to(resolver, value, name)
    }

    fn is_shut(&self, resolver: &mut Resolver<'_>, path: &str, gates: &[graph::Name]) -> bool {
        super::cfg::is_shut(resolver, path, gates)
    }

    fn is_dormant(&self, resolver: &mut Resolver<'_>, item: &Item) -> bool {
        let is_gated = |resolver: &mut Resolver<'_>, item: &Item| {
            let gates = resolver.names(item, Slot::Dormant);
            super::cfg::is_shut(resolver, &item.path, &gates)
        };
        // A file is left out with the `mod` item that declares it.
        let mut current = Item::file(item.path.clone());
        let mut is_dormant = is_gated(resolver, item);
        for depth in 1.. {
            let Some(parent) = parent_module(resolver, &current) else {
                break;
            };
            if is_dormant || resolver.exceeds(Cap::ModuleDepth, depth) {
                break;
            }
            let id = format!("mod {}", current.path);
            let mod_item = Item::new(parent.path.clone(), id, SymbolKind::Module);
            is_dormant = is_gated(resolver, &mod_item);
            current = Item::file(parent.path);
        }
        is_dormant
    }

    fn glob_brings(
        &self,
        resolver: &mut Resolver<'_>,
        importer: &Item,
        module: &Item,
        name: &str,
    ) -> bool {
        if !module.is_ours() && module.is_module() {
            return name.starts_with(char::is_uppercase);
        }
        let mut has = |slot, name| declares(resolver, module, slot, name);
        // An enum brings only its variants, and not what its `impl` blocks and traits give it.
        if !module.is_module() {
            return has(Slot::Member, name);
        }
        let is_public =
            has(Slot::Export, name) || (has(Slot::Export, "*") && !has(Slot::Member, name));
        // Private items are visible in their module and below it.
        is_public || is_within(resolver, importer, module)
    }
}

/// Whether `inner` is the module `outer`, or is nested in it.
fn is_within(resolver: &mut Resolver<'_>, inner: &Item, outer: &Item) -> bool {
    let mut current = inner.clone();
    let mut depth = 0;
    while current != *outer {
        depth += 1;
        match parent_module(resolver, &current) {
            Some(parent) if !resolver.exceeds(Cap::ModuleDepth, depth) => current = parent,
            _ => return false,
        }
    }
    true
}

fn values(item: Option<Item>) -> Values {
    match item {
        Some(item) => vec![item.into()],
        None => Vec::new(),
    }
}

/// What the glob imports of `module` bring as `name`. Under a `cfg`, each may bring its own.
fn through_globs(resolver: &mut Resolver<'_>, module: &Item, name: &str, space: Space) -> Values {
    let first = resolver.through_globs(module, name, space);
    if first.is_empty() || !declares(resolver, module, Slot::Dormant, GATED_GLOBS) {
        return first;
    }
    let mut all = Vec::new();
    let mut built = None;
    for sources in resolver.each_declared(module, Slot::Globs, "", Space::Type) {
        let found = resolver.glob_member(module, sources, name, space);
        if built.is_none() && found.iter().any(|one| !resolver.is_dormant(&one.item)) {
            built = Some(found.clone());
        }
        all = merge(all, found);
    }
    let usual = built.unwrap_or(first);
    if all.len() == usual.len() || resolver.skip_other_build() {
        return usual;
    }
    all
}

/// Whether `module` declares anything under `name` in `slot`, known or not.
fn declares(resolver: &mut Resolver<'_>, module: &Item, slot: Slot, name: &str) -> bool {
    let key = Key::new(&module.path, &module.id, slot, name);
    !resolver.lookup(key).is_empty()
}

/// Whether `name` is bound in `module` only by a `use` that leads out of the repository. Such a
/// name still hides those of glob imports.
fn is_imported_from_outside(resolver: &mut Resolver<'_>, module: &Item, name: &str) -> bool {
    [Space::Type, Space::Value].into_iter().all(|space| {
        let found = resolver.declared(module, Slot::Member, name, space);
        found.is_some_and(|found| found.iter().all(|value| !value.item.is_ours()))
    })
}

fn parent_module(resolver: &mut Resolver<'_>, module: &Item) -> Option<Item> {
    let parents = if module.id.is_empty() {
        let key = Key::shared(Slot::Parent, &module.path, "");
        let (_, parents) = resolver.attached(key, &module.clone().into(), Space::Type)?;
        parents
    } else {
        resolver.declared(module, Slot::Parent, "", Space::Type)?
    };
    // A module that both `lib.rs` and `main.rs` declare belongs to the first.
    parents.into_iter().next().map(|parent| parent.item)
}

fn crate_root(resolver: &mut Resolver<'_>, module: &Item) -> Item {
    let question = Question::Import(module.path.clone(), "crate".into());
    let found = resolver.ask(question, |this| {
        let mut top = Item::file(module.path.clone());
        for depth in 1.. {
            match parent_module(this, &top) {
                Some(parent) if !this.exceeds(Cap::ModuleDepth, depth) => {
                    top = Item::file(parent.path)
                }
                _ => break,
            }
        }
        vec![conventional_root(this, &top).unwrap_or(top).into()]
    });
    found
        .into_iter()
        .next()
        .map_or_else(|| module.clone(), |root| root.item)
}

/// The root for a file under `src` that no `mod` we can see declares, as when a macro does.
fn conventional_root(resolver: &mut Resolver<'_>, top: &Item) -> Option<Item> {
    let src = paths::folders_above(&top.path).find(|folder| paths::file_name(folder) == "src")?;
    let inside = top.path.get(src.len() + 1..)?;
    if matches!(inside, "lib.rs" | "main.rs") || inside.starts_with("bin/") {
        return None;
    }
    ["lib.rs", "main.rs"]
        .into_iter()
        .find_map(|root| resolver.file(&paths::child(src, root)))
}

/// A `macro_rules!` macro from anywhere in the crate of `module`, where `#[macro_use]` and
/// `#[macro_export]` can make it visible.
fn macro_of_crate(resolver: &mut Resolver<'_>, module: &Item, name: &str) -> Values {
    let mut found = Vec::new();
    for (path, declaration) in resolver.lookup(Key::shared(Slot::Macro, name, "")).iter() {
        if let Statement::Names(ids) = &declaration.0
            && crate_root(resolver, &Item::file(path.clone())) == crate_root(resolver, module)
        {
            for id in ids {
                found.push(Item::new(path.clone(), id.clone(), SymbolKind::Macro));
            }
        }
    }
    // Macros of one name in several files are private to their modules.
    if found.windows(2).any(|pair| pair[0].path != pair[1].path) {
        return Vec::new();
    }
    found.into_iter().map(Value::from).collect()
}

/// The root of the crate that the file at `from` calls `name`.
fn extern_crate(resolver: &mut Resolver<'_>, from: &str, name: &str) -> Option<Item> {
    if matches!(name, "std" | "core" | "alloc") {
        return Some(PRELUDE.module());
    }
    super::crates::library_root(resolver, from, name)
}
