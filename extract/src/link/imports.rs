//! The files that an import leads to.

use graph::Name;

use super::{Resolver, Values};
use crate::caps::Cap;
use crate::declaration::{Key, Slot};
use crate::facts::{Expr, ExprId, Facts, Space};
use crate::paths;

#[derive(Default)]
pub(super) struct Imported {
    pub paths: Vec<Name>,
    /// The files that it may take besides those.
    pub inferred: Vec<Name>,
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
    let rules = resolver.rules;
    if let Some(Expr::Import(specifier)) = facts.expr(target)
        && let Some(files) = rules.files_fitting(resolver, specifier)
    {
        let (kept, left_out) = resolver.hits.split(Cap::ImportedFiles, &files);
        return Imported {
            paths: Vec::new(),
            inferred: kept.to_vec(),
            left_out: left_out.to_vec(),
        };
    }
    let is_specifier = matches!(facts.expr(target), Some(Expr::Import(_)));
    let mut imported = Imported::default();
    for module in longest_modules(resolver, facts, target) {
        if is_specifier && module.is_inferred {
            imported.inferred.push(module.item.path);
        } else {
            imported.paths.push(module.item.path);
        }
    }
    imported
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

/// What the longest part of the path `target` that names a module means.
fn longest_modules(resolver: &mut Resolver<'_>, facts: &Facts, mut target: ExprId) -> Values {
    loop {
        let modules: Values = resolver
            .evaluate_own(facts, target, Space::Type)
            .into_iter()
            .filter(|value| value.item.is_module() && !value.item.is_folder())
            .collect();
        match facts.expr(target) {
            Some(Expr::Member(base, _) | Expr::Path(base, _)) if modules.is_empty() => {
                target = *base
            }
            _ => return modules,
        }
    }
}
