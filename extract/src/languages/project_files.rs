//! Which files say how imports resolve, and what they declare.

use super::{ecmascript, go, rust};
use crate::declaration::{self, Key, Slot, Statement};
use crate::project::ProjectFact;
use crate::{Extraction, paths};

/// Whether the file at `path` may be a project file.
pub(super) fn has_known_name(path: &str) -> bool {
    matches!(paths::file_name(path), "Cargo.toml" | "go.mod") || paths::extension(path) == "json"
}

/// Any JSON file can be the target of a tsconfig's `extends`, so only its content tells.
pub(super) fn matters(path: &str, bytes: &[u8]) -> bool {
    paths::extension(path) != "json" || ecmascript::is_project_file(path, bytes)
}

pub(super) fn extract(path: &str, text: &str) -> Extraction {
    let fact = match paths::file_name(path) {
        "Cargo.toml" => rust::Manifest::read(path, text).map(ProjectFact::Cargo),
        "go.mod" => go::module_path(text).map(ProjectFact::GoModule),
        "package.json" => ecmascript::Package::read(text).map(ProjectFact::Npm),
        _ => ecmascript::TsConfig::read(text).map(ProjectFact::TsConfig),
    };
    let names = match &fact {
        Some(ProjectFact::Cargo(manifest)) => {
            manifest.names().map(|name| (Slot::Crate, name)).collect()
        }
        Some(ProjectFact::Npm(package)) => vec![(Slot::NpmPackage, &*package.name)],
        Some(ProjectFact::GoModule(module)) => vec![(Slot::GoModule, &**module)],
        _ => Vec::new(),
    };
    let mut statements: Vec<_> = names
        .into_iter()
        .map(|(slot, name)| (Key::shared(slot, name, "").hash(), Statement::Present))
        .collect();
    let is_partial = fact.is_none();
    let key = Key::of_file(path, Slot::Project).hash();
    if let Some(fact) = fact {
        statements.push((key, Statement::Project(Box::new(fact))));
    }
    Extraction {
        declarations: declaration::group(statements),
        source: None,
        is_partial,
    }
}
