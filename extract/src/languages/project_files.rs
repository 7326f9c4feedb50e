//! Which files say how imports resolve, and what they declare.

use super::{csharp, dart, ecmascript, go, java, python, rust};
use crate::declaration::{self, Key, Slot, Statement};
use crate::distribution::Distribution;
use crate::project::ProjectFact;
use crate::{Extraction, paths};

/// A project file's declarations, each under the hash of its key.
type Statements = Vec<(u64, Statement)>;

/// Reads a project file, given its path and its text. `None` if it is malformed.
type Reader = fn(&str, &str) -> Option<Statements>;

fn reader_for(path: &str) -> Option<Reader> {
    Some(match paths::file_name(path) {
        "Cargo.toml" => cargo,
        "go.mod" | "go.work" => go_module,
        "pyproject.toml" | "setup.cfg" | "pytest.ini" | "tox.ini" => python_project,
        "pom.xml" => |_, text| Some(vec![published(java::read_pom(text)?)]),
        "pubspec.yaml" => dart_package,
        "package.json" => npm_package,
        "pnpm-workspace.yaml" | "lerna.json" | ".npmrc" => npm_workspace,
        _ if python::is_requirements_file(path) => python_requirements,
        _ if csharp::is_project_file(path) => |path, text| Some(csharp::read_project(path, text)),
        _ if ecmascript::holds_aliases(path) => aliases,
        _ if paths::extension(path) == "json" => tsconfig,
        _ => return None,
    })
}

/// Whether the file at `path` may be a project file.
pub(super) fn has_known_name(path: &str) -> bool {
    reader_for(path).is_some()
}

/// Whether a file with such a name says anything about imports.
pub(super) fn matters(path: &str, bytes: &[u8]) -> bool {
    ecmascript::holds_aliases(path) || ecmascript::matters(path, bytes)
}

pub(super) fn extract(path: &str, text: &str) -> Extraction {
    let statements = reader_for(path).and_then(|read| read(path, text));
    Extraction {
        is_partial: statements.is_none(),
        declarations: declaration::group(statements.unwrap_or_default()),
        source: None,
    }
}

fn stated(key: Key<'_>, fact: ProjectFact) -> (u64, Statement) {
    (key.hash(), Statement::Project(Box::new(fact)))
}

/// What [`crate::link::Resolver::project_file`] finds.
fn content(path: &str, fact: ProjectFact) -> (u64, Statement) {
    stated(Key::of_file(path, Slot::Project), fact)
}

/// Lets the file be found by `name`.
fn named(slot: Slot, name: &str) -> (u64, Statement) {
    (Key::shared(slot, name, "").hash(), Statement::Present)
}

/// What other repositories learn of the file.
fn published(distribution: Distribution) -> (u64, Statement) {
    let statement = Statement::Distribution(Box::new(distribution));
    (Key::of_distributions().hash(), statement)
}

fn cargo(path: &str, text: &str) -> Option<Statements> {
    let (manifest, distribution) = rust::read_manifest(path, text)?;
    let name = named(Slot::Crate, &manifest.lib_name);
    Some(vec![
        name,
        content(path, ProjectFact::Cargo(manifest)),
        published(distribution),
    ])
}

fn go_module(path: &str, text: &str) -> Option<Statements> {
    let (module, distribution) = go::read_module(path, text)?;
    let name = named(Slot::GoModule, &module.path);
    Some(vec![
        name,
        content(path, ProjectFact::Go(module)),
        published(distribution),
    ])
}

fn dart_package(_: &str, text: &str) -> Option<Statements> {
    Some(vec![named(Slot::DartPackage, &dart::package_name(text))])
}

fn python_project(path: &str, text: &str) -> Option<Statements> {
    let (project, distribution) = python::read_project(path, text)?;
    let key = Key::shared(Slot::PythonProject, paths::folder_of(path), "");
    Some(vec![
        stated(key, ProjectFact::Python(project)),
        published(distribution),
    ])
}

fn python_requirements(_: &str, text: &str) -> Option<Statements> {
    Some(vec![published(python::read_requirements(text))])
}

fn npm_package(path: &str, text: &str) -> Option<Statements> {
    let (package, distribution) = ecmascript::read_package(path, text)?;
    let mut statements = aliases(path, text)?;
    statements.push(named(Slot::NpmPackage, &package.name));
    statements.push(content(path, ProjectFact::Npm(package)));
    statements.push(published(distribution));
    Some(statements)
}

fn npm_workspace(path: &str, text: &str) -> Option<Statements> {
    let workspace = ecmascript::read_workspace(path, text)?;
    Some(vec![content(path, ProjectFact::Workspace(workspace))])
}

fn aliases(path: &str, text: &str) -> Option<Statements> {
    let key = Key::shared(Slot::PathAliases, paths::folder_of(path), "");
    let lists = ecmascript::read_aliases(path, text)?.into_iter();
    let statements = lists.map(|list| stated(key, ProjectFact::Aliases(list)));
    Some(statements.collect())
}

fn tsconfig(path: &str, text: &str) -> Option<Statements> {
    let config = ecmascript::read_tsconfig(path, text)?;
    Some(vec![content(path, ProjectFact::TsConfig(config))])
}
