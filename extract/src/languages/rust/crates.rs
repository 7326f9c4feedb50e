//! How Rust finds the manifest of a file, and the crates that it depends on.

use crate::declaration::{Key, Slot};
use crate::distribution::Ecosystem;
use crate::link::{Item, Resolver};
use crate::paths;
use crate::project::{Dependency, Manifest, ProjectFact};

/// The root of the crate that the file at `from` calls `name`.
pub(super) fn library_root(resolver: &mut Resolver<'_>, from: &str, name: &str) -> Option<Item> {
    let own = manifest_above(resolver, from)?;
    let mut package = name.to_owned();
    let manifest = match listed_dependency(resolver, &own, name) {
        Some(dependency) => {
            package.clone_from(&dependency.package);
            manifest_of_dependency(resolver, &own, dependency)
        }
        None => by_library_name(resolver, &own, name),
    };
    match manifest {
        Some(manifest) => library_of(resolver, &manifest),
        None => resolver.provided(Ecosystem::Cargo, &package, |provider, offer| {
            library_of(provider, &offer.place)
        }),
    }
}

fn library_of(resolver: &mut Resolver<'_>, manifest: &str) -> Option<Item> {
    let library = from_manifest(resolver, manifest, |manifest| manifest.lib_root.clone())?;
    resolver.file(&library)
}

/// The features of a usual build of the crate that holds `file`.
pub(super) fn features_of(resolver: &mut Resolver<'_>, file: &str) -> Option<Vec<String>> {
    let own = manifest_above(resolver, file)?;
    from_manifest(resolver, &own, |own| Some(own.features.clone()))
}

/// Whether `file` is in a crate of the 2015 edition.
pub(super) fn is_2015(resolver: &mut Resolver<'_>, file: &str) -> bool {
    let Some(own) = manifest_above(resolver, file) else {
        return false;
    };
    from_manifest(resolver, &own, |own| own.is_2015)
        .or_else(|| {
            from_workspace(resolver, &own, |root| {
                Some(root.workspace.as_ref()?.is_2015)
            })
        })
        .unwrap_or(false)
}

/// What `own` lists under `key`, or takes from its workspace.
fn listed_dependency(resolver: &mut Resolver<'_>, own: &str, key: &str) -> Option<Dependency> {
    let listed = from_manifest(resolver, own, |own| own.dependencies.get(key).cloned())?;
    if !listed.is_inherited {
        return Some(listed);
    }
    let inherited = from_workspace(resolver, own, |root| {
        root.workspace.as_ref()?.dependencies.get(key).cloned()
    });
    inherited.or(Some(listed))
}

/// The manifest of a `dependency` of `own`. `None` if that comes from outside the repository.
fn manifest_of_dependency(
    resolver: &mut Resolver<'_>,
    own: &str,
    dependency: Dependency,
) -> Option<String> {
    if dependency.manifest.is_some() {
        return dependency.manifest;
    }
    from_workspace(resolver, own, |root| {
        let mut patches = root.patches.iter();
        let patch = patches.find(|patch| patch.package == dependency.package)?;
        patch.manifest.clone()
    })
}

/// The manifest whose library is called `name`, if that is `own` or one of its dependencies.
fn by_library_name(resolver: &mut Resolver<'_>, own: &str, name: &str) -> Option<String> {
    let namesakes = resolver.lookup(Key::shared(Slot::Crate, name, ""));
    let is_namesake = |manifest: &str| namesakes.iter().any(|(path, _)| path == manifest);
    if is_namesake(own) {
        return Some(own.to_owned());
    }
    if namesakes.is_empty() {
        return None;
    }
    let dependencies = from_manifest(resolver, own, |own| Some(own.dependencies.clone()))?;
    dependencies
        .into_iter()
        // A renamed dependency goes only by its new name.
        .filter(|(key, dependency)| *key == dependency.package)
        .filter_map(|(key, _)| {
            let dependency = listed_dependency(resolver, own, &key)?;
            manifest_of_dependency(resolver, own, dependency)
        })
        .find(|manifest| is_namesake(manifest))
}

/// The path of the nearest manifest above `file`.
fn manifest_above(resolver: &mut Resolver<'_>, file: &str) -> Option<String> {
    manifests_above(file).find(|path| from_manifest(resolver, path, |_| Some(())).is_some())
}

fn manifests_above(file: &str) -> impl Iterator<Item = String> {
    paths::folders_above(file).map(|folder| paths::child(folder, "Cargo.toml"))
}

/// What `read` takes from the root of the workspace of `own`. A package outside any is its own root.
fn from_workspace<T>(
    resolver: &mut Resolver<'_>,
    own: &str,
    read: impl Fn(&Manifest) -> Option<T>,
) -> Option<T> {
    let root = manifests_above(own).find(|path| {
        from_manifest(resolver, path, |above| Some(above.workspace.is_some())) == Some(true)
    });
    from_manifest(resolver, root.as_deref().unwrap_or(own), read)
}

fn from_manifest<T>(
    resolver: &mut Resolver<'_>,
    path: &str,
    read: impl Fn(&Manifest) -> Option<T>,
) -> Option<T> {
    resolver.project_file(path, |fact| match fact {
        ProjectFact::Cargo(manifest) => read(manifest),
        _ => None,
    })
}
