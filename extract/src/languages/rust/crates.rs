//! How Rust finds the manifest of a file, and the crates of this repository that it depends on.

use super::manifest::{Dependency, Manifest};
use crate::declaration::{Key, Slot};
use crate::languages::nearest;
use crate::link::{Item, Resolver};
use crate::paths;
use crate::project::ProjectFact;

/// The root of the crate in this repository that the file at `from` calls `name`.
pub(super) fn library_root(resolver: &mut Resolver<'_>, from: &str, name: &str) -> Option<Item> {
    let own = manifest_of(resolver, from)?;
    if own.names().any(|own_name| own_name == name) {
        return resolver.file(own.lib_root.as_ref()?);
    }
    let dependency = match find_dependency(own.dependencies, name) {
        Some(listed) if listed.is_inherited => workspace_dependency(resolver, from, name),
        listed => listed,
    };
    // A crate is also looked for by name, because `[patch]` can point a version at this
    // repository, and `[lib]` can rename.
    let package = dependency.as_ref().map_or(name, |listed| &listed.package);
    let packages = resolver.lookup(Key::shared(Slot::Crate, package, ""));
    let by_path = dependency
        .as_ref()
        .and_then(|listed| listed.manifest.as_deref());
    let manifest = match by_path {
        Some(manifest) => manifest,
        None => nearest(from, packages.iter().map(|(path, _)| &**path))?,
    };
    let library = manifest_at(resolver, manifest)?.lib_root?;
    resolver.file(&library)
}

/// The dependency `name` of the nearest workspace around `from` that lists it.
fn workspace_dependency(resolver: &mut Resolver<'_>, from: &str, name: &str) -> Option<Dependency> {
    paths::folders_above(from).find_map(|folder| {
        let workspace = manifest_at(resolver, &paths::child(folder, "Cargo.toml"))?;
        find_dependency(workspace.workspace_dependencies, name)
    })
}

fn find_dependency(dependencies: Vec<Dependency>, name: &str) -> Option<Dependency> {
    dependencies.into_iter().find(|listed| listed.name == name)
}

/// The nearest manifest above `file`.
pub(super) fn manifest_of(resolver: &mut Resolver<'_>, file: &str) -> Option<Manifest> {
    paths::folders_above(file)
        .find_map(|folder| manifest_at(resolver, &paths::child(folder, "Cargo.toml")))
}

fn manifest_at(resolver: &mut Resolver<'_>, path: &str) -> Option<Manifest> {
    resolver.project_file(path, |fact| match fact {
        ProjectFact::Cargo(manifest) => Some(manifest.clone()),
        _ => None,
    })
}
