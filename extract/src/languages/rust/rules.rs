//! How Rust finds modules, crates, macros and methods.

use graph::SymbolKind;

use super::Manifest;
use super::impls::INHERENT;
use crate::declaration::{Key, Slot, Statement};
use crate::facts::Space;
use crate::languages::{ProjectFact, nearest};
use crate::link::{Form, Item, Question, Resolver, Rules, Value, Values, merge};
use crate::paths;

/// Modules nest no deeper, so a longer chain of parents is a circle.
const DEEPEST_MODULE: usize = 64;
/// How many `Deref` impls a method call passes through.
const MOST_DEREFS: usize = 4;

/// A wrapper mostly has these itself, by a `derive` of a standard trait that we can't see.
const DERIVABLE_METHODS: [&str; 7] = ["clone", "cmp", "eq", "fmt", "hash", "ne", "partial_cmp"];
/// The member that stands for what a value dereferences to.
pub(super) const DEREF: &str = "*";

pub(super) struct RustRules;

impl Rules for RustRules {
    fn import(&self, resolver: &mut Resolver<'_>, _: &str, path: &str) -> Option<Item> {
        resolver.file(path)
    }

    fn module_member(
        &self,
        resolver: &mut Resolver<'_>,
        module: &Item,
        name: &str,
        space: Space,
    ) -> Values {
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
            _ => resolver.through_globs(module, name, space),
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
        // Not through `members`: `use tea::tea` asks for the crate while it defines the name.
        let found = self.module_member(resolver, module, name, space);
        if found.is_empty() && space == Space::Type && !name.starts_with(char::is_uppercase) {
            let question = Question::Import(module.path.clone(), format!("::{name}").into());
            return resolver.ask(question, |this| {
                values(extern_crate(this, &module.path, name))
            });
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
        let mut receiver = value.item.clone();
        if name == DEREF {
            let target = deref_target(resolver, &receiver);
            return Vec::from_iter(target.map(|item| {
                Value {
                    item,
                    ..value.clone()
                }
                .inferred_if(true)
            }));
        }
        let may_deref = value.form == Form::Instance && !DERIVABLE_METHODS.contains(&name);
        for derefs in 0..=MOST_DEREFS {
            if let Some(found) = own_member(resolver, &receiver, name, space) {
                return found
                    .into_iter()
                    .map(|member| member.inferred_if(derefs > 0))
                    .collect();
            }
            match deref_target(resolver, &receiver).filter(|_| may_deref) {
                Some(target) => receiver = target,
                None => break,
            }
        }
        Vec::new()
    }

    fn glob_brings(
        &self,
        resolver: &mut Resolver<'_>,
        importer: &Item,
        module: &Item,
        name: &str,
    ) -> bool {
        let mut has = |slot, name| {
            !resolver
                .lookup(Key::new(&module.path, &module.id, slot, name))
                .is_empty()
        };
        let is_public = !module.is_module()
            || has(Slot::Export, name)
            || (has(Slot::Export, "*") && !has(Slot::Member, name));
        // Private items are visible in their module and below it.
        let around = std::iter::successors(Some(importer.clone()), |inner| {
            parent_module(resolver, inner)
        });
        is_public || around.take(DEEPEST_MODULE).any(|outer| outer == *module)
    }
}

fn values(item: Option<Item>) -> Values {
    Vec::from_iter(item.map(Value::from))
}

/// Whether `name` is bound in `module` only by a `use` that leads out of the repository. Such a
/// name still hides those of glob imports.
fn is_imported_from_outside(resolver: &mut Resolver<'_>, module: &Item, name: &str) -> bool {
    [Space::Type, Space::Value].into_iter().all(|space| {
        let found = resolver.declared(module, Slot::Member, name, space);
        found.is_some_and(|found| found.is_empty())
    })
}

/// A field, variant or associated item of `item`. `None` if it has none of that name.
fn own_member(
    resolver: &mut Resolver<'_>,
    item: &Item,
    name: &str,
    space: Space,
) -> Option<Values> {
    let declared = resolver.inherited(&item.clone().into(), Slot::Member, name, space);
    if !declared.is_empty() {
        return Some(declared);
    }
    if name.starts_with('.') {
        return None;
    }
    let key = Key::shared(Slot::ImplItem, item.name(), name);
    match resolver.attached(key, item, space) {
        // Which of several trait impls is meant depends on the arguments' types.
        Some((rank, found)) if rank != INHERENT && found.len() > 1 => return Some(Vec::new()),
        Some((_, found)) => return Some(merge(Vec::new(), found)),
        None => {}
    }
    let key = Key::shared(Slot::ImplTrait, item.name(), "");
    let (_, traits) = resolver.attached(key, item, Space::Type)?;
    let mut provided = traits
        .iter()
        .map(|t| resolver.inherited(t, Slot::Member, name, space));
    provided.find(|found| !found.is_empty())
}

fn deref_target(resolver: &mut Resolver<'_>, item: &Item) -> Option<Item> {
    let key = Key::shared(Slot::ImplItem, item.name(), "Target");
    let (_, aliases) = resolver.attached(key, item, Space::Type)?;
    resolver.settle(aliases).pop().map(|target| target.item)
}

fn parent_module(resolver: &mut Resolver<'_>, module: &Item) -> Option<Item> {
    let parents = if module.id.is_empty() {
        let key = Key::shared(Slot::Parent, &module.path, "");
        resolver.attached(key, module, Space::Type)?.1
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
        for _ in 0..DEEPEST_MODULE {
            match parent_module(this, &top) {
                Some(parent) => top = Item::file(parent.path),
                None => break,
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
            found.extend(
                ids.iter()
                    .map(|id| Item::new(path.clone(), id.clone(), SymbolKind::Macro)),
            );
        }
    }
    // Macros of one name in several files are private to their modules.
    found.dedup_by(|later, first| later.path == first.path);
    values(found.pop().filter(|_| found.is_empty()))
}

/// The root of the crate that the file at `from` calls `name`.
fn extern_crate(resolver: &mut Resolver<'_>, from: &str, name: &str) -> Option<Item> {
    if matches!(name, "std" | "core" | "alloc") {
        return None;
    }
    let mut manifests = paths::folders_above(from).map(|folder| paths::child(folder, "Cargo.toml"));
    let own = manifests.find_map(|path| manifest_at(resolver, &path))?;
    if own.names().any(|own_name| own_name == name) {
        return resolver.file(own.lib_root.as_ref()?);
    }
    let mut dependency = own
        .dependencies
        .into_iter()
        .find(|listed| listed.name == name);
    if dependency
        .as_ref()
        .is_some_and(|listed| listed.is_inherited)
    {
        dependency = paths::folders_above(from).find_map(|folder| {
            let workspace = manifest_at(resolver, &paths::child(folder, "Cargo.toml"))?;
            workspace
                .workspace_dependencies
                .into_iter()
                .find(|listed| listed.name == name)
        });
    }
    // By name too: `[patch]` can point a version at this repository, and `[lib]` can rename.
    let package = dependency.as_ref().map_or(name, |listed| &listed.package);
    let packages = resolver.lookup(Key::shared(Slot::Crate, package, ""));
    let manifest = match dependency
        .as_ref()
        .and_then(|listed| listed.manifest.as_deref())
    {
        Some(manifest) => manifest,
        None => nearest(from, packages.iter().map(|(path, _)| &**path))?,
    };
    let library = manifest_at(resolver, manifest)?.lib_root?;
    resolver.file(&library)
}

fn manifest_at(resolver: &mut Resolver<'_>, path: &str) -> Option<Manifest> {
    resolver.project_file(path, |fact| match fact {
        ProjectFact::Cargo(manifest) => Some(manifest.clone()),
        _ => None,
    })
}
