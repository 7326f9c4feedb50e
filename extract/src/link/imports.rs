//! The files that an import leads to.

use graph::Name;

use super::Resolver;
use crate::caps::Cap;
use crate::declaration::{Key, Slot};
use crate::facts::{Expr, ExprId, Facts, Space};
use crate::paths;

#[derive(Default)]
pub(super) struct Imported {
    pub paths: Vec<Name>,
    /// The files that the limit left out.
    pub left_out: Vec<Name>,
}

/// The name of the unresolved use that an import leaves if a limit kept it from the file at `path`.
pub fn name_of_capped_import(path: &str) -> Name {
    format!("{}/", paths::folder_of(path)).into()
}

pub(super) fn imported_files(
    resolver: &mut Resolver<'_>,
    facts: &Facts,
    target: ExprId,
) -> Imported {
    if resolver.rules.imports_names() {
        return files_of_names(resolver, facts, target);
    }
    Imported {
        paths: files_of_modules(resolver, facts, target),
        left_out: Vec::new(),
    }
}

/// The files that define what `target` names, or that add to the namespace that it names.
fn files_of_names(resolver: &mut Resolver<'_>, facts: &Facts, target: ExprId) -> Imported {
    let types = resolver.evaluate_own(facts, target, Space::Type);
    let methods = resolver.evaluate_own(facts, target, Space::Method);
    let mut imported = Imported::default();
    for value in types.into_iter().chain(methods) {
        if value.item.is_namespace() {
            let files = resolver.lookup(Key::of_file(&value.item.path, Slot::Export));
            let paths: Vec<_> = files.iter().map(|(path, _)| path.clone()).collect();
            let (kept, left_out) = resolver.hits.split(Cap::ImportedFiles, &paths);
            imported.paths.extend_from_slice(kept);
            imported.left_out.extend_from_slice(left_out);
        } else {
            imported.paths.push(value.item.path);
        }
    }
    imported
}

/// The files of the longest part of the path `target` that names a module.
fn files_of_modules(resolver: &mut Resolver<'_>, facts: &Facts, mut target: ExprId) -> Vec<Name> {
    loop {
        let paths: Vec<_> = resolver
            .evaluate_own(facts, target, Space::Type)
            .into_iter()
            .filter(|value| value.item.is_module() && !value.item.is_folder())
            .map(|module| module.item.path)
            .collect();
        match facts.expr(target) {
            Some(Expr::Member(base, _) | Expr::Path(base, _)) if paths.is_empty() => target = *base,
            _ => return paths,
        }
    }
}
