//! Which of a file's import edges don't simply load their target along with the file.

use graph::{EdgeKind, ImportKind, SpecialImport};

use super::Item;
use super::targets::Target;
use crate::facts::{Expr, Facts, Reference, Usage};
use crate::paths;

/// The special imports among the references of `facts`, each of which has its `targets`.
pub(super) fn special_imports<'a>(
    facts: &Facts,
    targets: impl Iterator<Item = &'a [Target]>,
) -> Vec<SpecialImport> {
    let mut imports = Vec::new();
    for (position, (reference, targets)) in facts.references.iter().zip(targets).enumerate() {
        if reference.kind != EdgeKind::Imports {
            continue;
        }
        for target in targets.iter().filter(|target| target.item.is_ours()) {
            let next = facts.references.get(position + 1);
            let kind = if is_only_passed(facts, reference, next, &target.item) {
                ImportKind::Structural
            } else {
                reference.import_kind
            };
            imports.push((reference.line, &target.item.path, kind));
        }
    }
    if imports.iter().all(|(.., kind)| *kind == ImportKind::Eager) {
        return Vec::new();
    }
    // Several imports can share one edge. It has the kind of the one that takes effect first.
    imports.sort_unstable();
    imports.dedup_by_key(|(line, path, _)| (*line, *path));
    imports.retain(|(.., kind)| *kind != ImportKind::Eager);
    let special = |(line, path, kind): (u32, &graph::Name, ImportKind)| {
        SpecialImport::new(line, path.clone(), kind)
    };
    imports.into_iter().map(special).collect()
}

/// Whether `module` is the package in Python's `from package import name`. The name is the `next`
/// import, which leads to the package too unless it is a submodule.
fn is_only_passed(
    facts: &Facts,
    reference: &Reference,
    next: Option<&Reference>,
    module: &Item,
) -> bool {
    let Some(next) = next else {
        return false;
    };
    next.kind == EdgeKind::Imports
        && next.usage == Usage::Written
        && matches!(facts.expr(next.target), Some(Expr::Member(base, _)) if *base == reference.target)
        && paths::file_name(&module.path).starts_with("__init__.")
}
