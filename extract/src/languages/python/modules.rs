//! From an absolute import to a module: the folders where it may start, and namespace packages.
//!
//! The names of modules have `/` for their dots here.

use graph::Name;
use graph::naming::is_test_path;

use super::search_path::AddedFolders;
use super::{own_package, standard_library};
use crate::Declared;
use crate::builder::Builder;
use crate::declaration::{Key, Slot, Statement};
use crate::distribution::Ecosystem;
use crate::languages::places::{inside, nearest_namesake};
use crate::link::{Item, Resolver};
use crate::paths;
use crate::project::{ProjectFact, PythonProject};

/// Below `src`, a folder with none of these is taken for a namespace package.
const SCRIPTS: [&str; 4] = ["main.py", "manage.py", "app.py", "run.py"];

/// Declares the keys by which other files find the folders around the file at `path`.
pub(super) fn declare_place(out: &mut Builder, path: &str) {
    let is_package = paths::file_name(path) == "__init__.py";
    let mut declare = |slot, name: &str| out.state(Key::shared(slot, name, ""), Statement::Present);
    for (depth, folder) in paths::folders_above(path).enumerate() {
        if folder.is_empty() {
            break;
        }
        declare(Slot::PythonFolder, folder);
        if is_package && depth == 0 {
            declare(Slot::PythonPackage, paths::file_name(folder));
        } else if is_package || is_src(paths::folder_of(folder)) {
            declare(Slot::PythonPortion, paths::file_name(folder));
        }
    }
}

/// The module that the file at `from` imports as `name`.
pub(super) fn absolute(resolver: &mut Resolver<'_>, from: &str, name: &str) -> Option<Item> {
    let top = name.split('/').next()?;
    let places = places_for(resolver, from, name, top);
    if let Some(module) = places.iter().find_map(|place| module_at(resolver, place)) {
        return Some(module);
    }
    if standard_library::has_module(top) {
        return None;
    }
    let elsewhere = in_another_project(resolver, from, name, top);
    if elsewhere.as_ref().is_some_and(|found| !found.is_folder()) {
        return elsewhere;
    }
    // An installed package hides a mere folder of its name.
    let installed = provided(resolver, name);
    if installed.as_ref().is_some_and(|found| !found.is_folder()) {
        return installed;
    }
    let mut places = places.iter();
    let namespace = places.find_map(|place| namespace_at(resolver, place));
    namespace.or(elsewhere).or(installed)
}

/// The module `name` of another repository.
fn provided(resolver: &mut Resolver<'_>, name: &str) -> Option<Item> {
    let (top, rest) = name.split_once('/').unwrap_or((name, ""));
    resolver.provided(Ecosystem::Python, top, |provider, offer| {
        module_or_namespace(provider, &paths::follow(&offer.place, rest)?)
    })
}

/// Where the module `name` may lie for the file at `from`, likeliest first.
fn places_for(resolver: &mut Resolver<'_>, from: &str, name: &str, top: &str) -> Vec<String> {
    let above: Vec<_> = paths::folders_above(from).collect();
    let outermost_package = above
        .iter()
        .rposition(|folder| !folder.is_empty() && package_at(resolver, folder).is_some());
    let mut added = AddedFolders::of(resolver, from, top);
    if !added.later.is_empty() && is_installed(resolver, from, top) {
        added.later.clear();
    }
    let place_in = |folder: Name| paths::child(&folder, name);
    let mut places: Vec<_> = added.first.into_iter().map(place_in).collect();
    for (depth, folder) in above.into_iter().enumerate() {
        let declared = resolver.lookup(project_key(folder));
        let is_in_package = outermost_package.is_some_and(|outermost| depth <= outermost);
        let is_project = !declared.is_empty() || folder.is_empty();
        if !is_in_package && (is_project || may_start_imports(resolver, from, folder, top)) {
            places.push(paths::child(folder, name));
        }
        for (package, place) in projects(&declared).flat_map(|project| &project.package_folders) {
            if let Some(rest) = inside(package, name) {
                places.extend(paths::follow(place, rest));
            }
        }
        if !is_in_package {
            places.push(paths::child(&paths::child(folder, "src"), name));
            // That the folders further up are on the path is only a guess.
            places.extend(added.later.drain(..).map(place_in));
        }
    }
    places
}

/// Whether an import of `top` may start at `folder`, which is above `from` and has no project file.
/// It may be a folder that Python is run in, or a namespace package.
fn may_start_imports(resolver: &mut Resolver<'_>, from: &str, folder: &str, top: &str) -> bool {
    if is_src(folder) {
        return true;
    }
    let is_beside = folder == paths::folder_of(from);
    let is_itself = paths::without_extension(from) == paths::child(folder, top);
    let is_package = is_itself || is_evident_package(resolver, from, folder);
    // A script finds the modules beside it before those of the standard library.
    if is_beside && !is_package && !is_below_src(folder) {
        return !is_dependency(resolver, from, top);
    }
    if standard_library::has_module(top) {
        // This holds in the standard library's own source.
        return resolver.file(&paths::child(folder, "os.py")).is_some();
    }
    let is_own_package = inside(&paths::child(folder, top), from).is_some();
    if is_own_package {
        return true;
    }
    let is_run_here = !is_below_src(folder)
        || is_beside
        || is_test_path(from)
        || SCRIPTS
            .iter()
            .any(|script| resolver.file(&paths::child(folder, script)).is_some());
    is_run_here && !is_package && !is_dependency(resolver, from, top)
}

/// Whether the imports of the file at `from` show that `folder`, which is above it, is a package or
/// lies in one.
fn is_evident_package(resolver: &mut Resolver<'_>, from: &str, folder: &str) -> bool {
    let declared = resolver.lookup(own_package::key(from));
    let Some(Statement::Names(imports)) = declared.first().map(|(_, list)| &list.0) else {
        return false;
    };
    let mut packages = imports
        .iter()
        .filter_map(|import| package_around(resolver, from, import));
    packages.any(|package| inside(package, folder).is_some())
}

/// The folder above `from` that `import` leads through. That is a module, or only some dots.
fn package_around<'a>(resolver: &mut Resolver<'_>, from: &'a str, import: &str) -> Option<&'a str> {
    let mut above = paths::folders_above(from).filter(|folder| !folder.is_empty());
    if import.starts_with('.') {
        return above.nth(import.len() - 1);
    }
    // A folder is often only named like a package, as `examples/flask` is.
    let (top, submodule) = import.split_once('/')?;
    let folder = above.find(|folder| paths::file_name(folder) == top)?;
    module_or_namespace(resolver, &paths::child(folder, submodule))?;
    let holds_namesake = [folder, &paths::child(folder, "src")]
        .iter()
        .any(|root| module_or_namespace(resolver, &paths::child(root, top)).is_some());
    let is_other = holds_namesake || is_installed(resolver, from, top);
    (!is_other && !is_project_root(resolver, folder)).then_some(folder)
}

/// Whether `top` is known to come with Python or with a dependency.
fn is_installed(resolver: &mut Resolver<'_>, from: &str, top: &str) -> bool {
    standard_library::has_module(top) || is_dependency(resolver, from, top)
}

/// A module of a top-level package elsewhere in the repository, as in a monorepo.
fn in_another_project(
    resolver: &mut Resolver<'_>,
    from: &str,
    name: &str,
    top: &str,
) -> Option<Item> {
    let packages = resolver.lookup(Key::shared(Slot::PythonPackage, top, ""));
    let mut roots = Vec::new();
    for (init, _) in packages.iter() {
        let package = paths::folder_of(init);
        let root = paths::folder_of(package);
        if !is_in_a_package(resolver, package) && may_provide(resolver, from, root, top) {
            roots.push(root);
        }
    }
    if roots.is_empty() {
        return in_portions(resolver, from, name);
    }
    let root = nearest_namesake(from, roots.into_iter())?;
    module_at(resolver, &paths::child(root, name))
}

/// Whether the package `top` in the folder `root` can be what the file at `from` means by that name.
fn may_provide(resolver: &mut Resolver<'_>, from: &str, root: &str, top: &str) -> bool {
    let package = paths::child(root, top);
    if is_dependency(resolver, from, top) {
        // A dependency is the project of that name, whether that is here or in a registry.
        let wanted = top.to_lowercase();
        return any_project_above(resolver, &package, |project| project.name == wanted);
    }
    // Otherwise `src/acme/redis` is `acme.redis`.
    !is_below_src(root) || is_project_root(resolver, root)
}

/// The submodule `name` of the namespace package in `folder`, in another project that adds to it.
pub(super) fn in_another_portion(
    resolver: &mut Resolver<'_>,
    folder: &str,
    name: &str,
) -> Option<Item> {
    let root = paths::folders_above(folder).find(|above| is_project_root(resolver, above))?;
    let submodule = paths::child(inside(root, folder)?, name);
    in_portions(resolver, folder, &submodule).or_else(|| provided(resolver, &submodule))
}

/// The module `name` of a namespace package, to which any project can add a portion.
fn in_portions(resolver: &mut Resolver<'_>, from: &str, name: &str) -> Option<Item> {
    let top = name.split('/').next()?;
    let files = resolver.lookup(Key::shared(Slot::PythonPortion, top, ""));
    let mut modules = Vec::new();
    let mut namespace = None;
    for portion in folders_named(&files, top) {
        let root = paths::folder_of(portion);
        if !is_project_root(resolver, root) || package_at(resolver, portion).is_some() {
            continue;
        }
        match module_or_namespace(resolver, &paths::child(root, name)) {
            // Any portion stands for the namespace, since its members are looked for in all.
            Some(folder) if folder.is_folder() => namespace = Some(folder),
            module => modules.extend(module),
        }
    }
    let nearest = nearest_namesake(from, modules.iter().map(|module| &*module.path));
    nearest.map(Item::file).or(namespace)
}

/// The folders called `name` that hold `files`, which are sorted by path.
fn folders_named<'a>(mut files: &'a [Declared], name: &str) -> Vec<&'a str> {
    let mut folders = Vec::new();
    while let Some(((path, _), rest)) = files.split_first() {
        files = rest;
        let named = paths::folders_above(path).filter(|folder| paths::file_name(folder) == name);
        // The outermost is the package, except in `acme/src/acme`.
        let rank = |folder: &&str| (!is_src(paths::folder_of(folder)), folder.len());
        if let Some(folder) = named.min_by_key(rank) {
            files = &rest[rest.partition_point(|(other, _)| inside(folder, other).is_some())..];
            folders.push(folder);
        }
    }
    folders
}

/// Whether `folder` holds the top-level packages of a project.
fn is_project_root(resolver: &mut Resolver<'_>, folder: &str) -> bool {
    let is_declared = |project: &PythonProject| {
        let mut places = project.package_folders.iter();
        places.any(|(package, place)| package.is_empty() && place == folder)
    };
    is_src(folder)
        || !resolver.lookup(project_key(folder)).is_empty()
        || any_project_above(resolver, folder, is_declared)
}

/// Whether a project around `from` requires a distribution that is named like the package `top`.
fn is_dependency(resolver: &mut Resolver<'_>, from: &str, top: &str) -> bool {
    let name = top.to_lowercase();
    any_project_above(resolver, from, |project| {
        project.dependencies.contains(&name)
    })
}

fn any_project_above(
    resolver: &mut Resolver<'_>,
    path: &str,
    test: impl Fn(&PythonProject) -> bool,
) -> bool {
    paths::folders_above(path)
        .any(|folder| projects(&resolver.lookup(project_key(folder))).any(&test))
}

fn project_key(folder: &str) -> Key<'_> {
    Key::shared(Slot::PythonProject, folder, "")
}

fn projects(declared: &[Declared]) -> impl Iterator<Item = &PythonProject> {
    declared
        .iter()
        .filter_map(|(_, declaration)| match declaration.project_fact()? {
            ProjectFact::Python(project) => Some(project),
            _ => None,
        })
}

fn is_src(folder: &str) -> bool {
    paths::file_name(folder) == "src"
}

fn is_below_src(folder: &str) -> bool {
    paths::folders_above(folder).any(is_src)
}

fn is_in_a_package(resolver: &mut Resolver<'_>, path: &str) -> bool {
    paths::folders_above(path).any(|folder| package_at(resolver, folder).is_some())
}

pub(super) fn module_or_namespace(resolver: &mut Resolver<'_>, place: &str) -> Option<Item> {
    module_at(resolver, place).or_else(|| namespace_at(resolver, place))
}

pub(super) fn package_at(resolver: &mut Resolver<'_>, folder: &str) -> Option<Item> {
    resolver.file(&paths::child(folder, "__init__.py"))
}

fn module_at(resolver: &mut Resolver<'_>, place: &str) -> Option<Item> {
    if place.is_empty() {
        return package_at(resolver, place);
    }
    let mut endings = ["/__init__.py", ".py", "/__init__.pyi", ".pyi"].into_iter();
    endings.find_map(|ending| resolver.file(&[place, ending].concat()))
}

fn namespace_at(resolver: &mut Resolver<'_>, folder: &str) -> Option<Item> {
    let files = resolver.lookup(Key::shared(Slot::PythonFolder, folder, ""));
    if files.is_empty() {
        return None;
    }
    Some(Item::folder(folder))
}
