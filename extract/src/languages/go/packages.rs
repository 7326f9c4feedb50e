//! From an import path to a folder, as the `go` command goes.

use crate::declaration::{Key, Slot};
use crate::distribution::Ecosystem;
use crate::languages::common::namespace_path;
use crate::languages::places::{inside, nearest_namesake};
use crate::link::{Item, Resolver};
use crate::paths;
use crate::project::{GoModule, ProjectFact};

/// With a name after it, this specifier means the imported package that calls itself so.
pub(super) const BY_NAME: &str = "package:";

/// The package that `specifier` means in the file at `from`.
pub(super) fn imported(resolver: &mut Resolver<'_>, from: &str, specifier: &str) -> Option<Item> {
    match specifier.strip_prefix(BY_NAME) {
        Some(name) => package_named(resolver, from, name)
            .or_else(|| provided_package_named(resolver, from, name)),
        None => package(resolver, from, specifier).or_else(|| provided(resolver, specifier, None)),
    }
}

/// The package of another repository that is imported as `path`, if it calls itself `name`.
fn provided(resolver: &mut Resolver<'_>, path: &str, name: Option<&str>) -> Option<Item> {
    let wanted = Ecosystem::Go.import_name(path);
    resolver.provided(Ecosystem::Go, path, |provider, offer| {
        let rest = inside(&offer.name, &wanted)?;
        let package = package_in(provider, &offer.place, rest)?;
        let is_meant = name.is_none_or(|name| is_called(provider, &package, name));
        is_meant.then_some(package)
    })
}

fn provided_package_named(resolver: &mut Resolver<'_>, from: &str, name: &str) -> Option<Item> {
    // The imports themselves have recorded what the file wants.
    if !resolver.has_neighbours() {
        return None;
    }
    let imports = resolver.names(&Item::file(from), Slot::UnnamedImports);
    let mut paths = imports.iter();
    paths.find_map(|path| provided(resolver, path, Some(name)))
}

fn is_called(resolver: &mut Resolver<'_>, package: &Item, name: &str) -> bool {
    let files = resolver.lookup(Key::shared(Slot::GoPackage, name, ""));
    let mut folders = files.iter().map(|(file, _)| paths::folder_of(file));
    folders.any(|folder| package.path == *namespace_path("go", folder))
}

fn package_named(resolver: &mut Resolver<'_>, from: &str, name: &str) -> Option<Item> {
    let files = resolver.lookup(Key::shared(Slot::GoPackage, name, ""));
    if files.is_empty() {
        return None;
    }
    for path in resolver.names(&Item::file(from), Slot::UnnamedImports) {
        if !resolver.step() {
            return None;
        }
        let Some(package) = package(resolver, from, &path) else {
            continue;
        };
        if is_called(resolver, &package, name) {
            return Some(package);
        }
    }
    None
}

/// The package that the file at `from` imports as `path`.
pub(super) fn package(resolver: &mut Resolver<'_>, from: &str, path: &str) -> Option<Item> {
    let Some(build) = Build::around(resolver, from) else {
        return in_gopath(resolver, from, path).or_else(|| in_any_module(resolver, from, path));
    };
    // The module with the longest path that has the package provides it.
    let mut is_required = false;
    for (module, rest) in splits(path) {
        match build.provider(resolver, module) {
            Provider::Folder(folder) if !is_required => {
                if let Some(package) = package_in(resolver, &folder, rest) {
                    return Some(package);
                }
            }
            Provider::Outside => is_required = true,
            _ => {}
        }
    }
    let root = build.workspace.unwrap_or(build.own);
    if let Some(copy) = package_in(resolver, &paths::child(root, "vendor"), path) {
        return Some(copy);
    }
    // Only the standard library has paths without a host, and its module has no prefix.
    let has_host = path.split('/').next().is_some_and(|top| top.contains('.'));
    if !has_host {
        let libraries = resolver.lookup(Key::shared(Slot::GoModule, "std", ""));
        let mut folders = libraries.iter().map(|(file, _)| paths::folder_of(file));
        let library = folders.find(|folder| inside(folder, from).is_some())?;
        return package_in(resolver, library, path);
    }
    if is_required || build.workspace.is_some() {
        return None;
    }
    // A `go.work` is often kept out of git.
    in_any_module(resolver, from, path)
}

/// Where a module comes from.
enum Provider {
    Folder(String),
    Outside,
    /// The build doesn't know the module.
    Unlisted,
}

/// The folders of the files that decide a build.
struct Build<'a> {
    own: &'a str,
    workspace: Option<&'a str>,
    /// The own module, and then the workspace's others.
    modules: Vec<String>,
}

impl<'a> Build<'a> {
    fn around(resolver: &mut Resolver<'_>, file: &'a str) -> Option<Self> {
        let own = paths::folders_above(file)
            .find(|folder| from_file(resolver, folder, "go.mod", |_| Some(())).is_some())?;
        let mut build = Self {
            own,
            workspace: None,
            modules: vec![own.to_owned()],
        };
        let nearest_workspace = paths::folders_above(file).find_map(|folder| {
            let used = from_file(resolver, folder, "go.work", |work| Some(work.used.clone()))?;
            Some((folder, used))
        });
        if let Some((folder, mut used)) = nearest_workspace
            && used.remove(own)
        {
            build.workspace = Some(folder);
            build.modules.extend(used);
        }
        Some(build)
    }

    fn provider(&self, resolver: &mut Resolver<'_>, module: &str) -> Provider {
        let namesakes = resolver.lookup(Key::shared(Slot::GoModule, module, ""));
        for folder in namesakes.iter().map(|(file, _)| paths::folder_of(file)) {
            if self.modules.iter().any(|main| main == folder) {
                return Provider::Folder(folder.to_owned());
            }
        }
        let workspace = self.workspace.map(|folder| (folder, "go.work"));
        let modules = self.modules.iter().map(|folder| (&**folder, "go.mod"));
        let mut provider = Provider::Unlisted;
        for (folder, name) in workspace.into_iter().chain(modules) {
            let listed = from_file(resolver, folder, name, |file| {
                Some((
                    file.replaced.get(module).cloned(),
                    file.required.contains(module),
                ))
            });
            match listed {
                Some((Some(Some(folder)), _)) => return Provider::Folder(folder),
                Some((Some(None), _)) => return Provider::Outside,
                Some((None, true)) => provider = Provider::Outside,
                _ => {}
            }
        }
        provider
    }
}

/// Each way to part `path` into a module's path and the rest, the longest module first.
fn splits(path: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::once(path)
        .chain(paths::folders_above(path))
        .filter(|module| !module.is_empty())
        .map(|module| (module, path[module.len()..].trim_start_matches('/')))
}

/// Without modules, a package lies in a `vendor` folder above the file, or in a GOPATH's `src`.
fn in_gopath(resolver: &mut Resolver<'_>, from: &str, path: &str) -> Option<Item> {
    ["vendor", "src"].into_iter().find_map(|top| {
        paths::folders_above(from)
            .find_map(|folder| package_in(resolver, &paths::child(folder, top), path))
    })
}

fn in_any_module(resolver: &mut Resolver<'_>, from: &str, path: &str) -> Option<Item> {
    splits(path).find_map(|(module, rest)| {
        let files = resolver.lookup(Key::shared(Slot::GoModule, module, ""));
        let go_mod = nearest_namesake(from, files.iter().map(|(file, _)| &**file))?;
        package_in(resolver, paths::folder_of(go_mod), rest)
    })
}

fn package_in(resolver: &mut Resolver<'_>, folder: &str, rest: &str) -> Option<Item> {
    let package = namespace_path("go", &paths::follow(folder, rest)?);
    resolver.file(&package)?;
    Some(Item::folder(package))
}

fn from_file<T>(
    resolver: &mut Resolver<'_>,
    folder: &str,
    name: &str,
    read: impl Fn(&GoModule) -> Option<T>,
) -> Option<T> {
    resolver.project_file(&paths::child(folder, name), |fact| match fact {
        ProjectFact::Go(module) => read(module),
        _ => None,
    })
}
