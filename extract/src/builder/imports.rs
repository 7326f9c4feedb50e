//! Notes what an import is called, and when it takes effect, which decides whether it can close a circle.

use graph::{EdgeKind, ImportKind, Name, SymbolKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Builder, Draft, Mark, text};
use crate::facts::{ExprId, Hint, Reference, Space, Usage};

/// How a file uses an imported name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Nothing,
    Type,
    Value,
}

impl Builder {
    /// Notes that `imported` goes by `alias`. If the import leads nowhere, a question about the
    /// original name must still hear of it.
    pub fn note_alias(&mut self, imported: ExprId, alias: &str, line: u32) {
        let Some((original, _)) = self.written_name(imported) else {
            return;
        };
        if original == alias || original == "default" {
            return;
        }
        let original = original.clone();
        self.original_names
            .insert(text::name(alias), original.clone());
        self.references.push(Reference {
            usage: Usage::Renamed,
            name: original,
            ..self.reference(EdgeKind::References, imported, Space::Value, line)
        });
    }

    /// A copy of each of `references` that uses an alias, under the original name.
    pub(super) fn uses_of_aliases(&self, references: &[Reference]) -> Vec<Reference> {
        let mut copies = Vec::new();
        for reference in references {
            let is_reported = matches!(reference.usage, Usage::Written | Usage::Annotation);
            let is_use = matches!(reference.kind, EdgeKind::Calls | EdgeKind::References);
            if is_reported
                && is_use
                && !reference.is_member
                && let Some(original) = self.original_names.get(&reference.name)
            {
                copies.push(Reference {
                    usage: Usage::Renamed,
                    name: original.clone(),
                    ..reference.clone()
                });
            }
        }
        copies
    }

    /// The kind of an import at this point, unless its walker knows better.
    pub(super) fn import_kind_here(&self) -> ImportKind {
        let owner = self.symbols.owner_kind();
        if owner.is_some_and(SymbolKind::is_function) || self.scopes.is_in_function() {
            ImportKind::Deferred
        } else {
            ImportKind::Eager
        }
    }

    /// Says that the imports which were noted since `start` are of this `kind`.
    pub fn classify_imports(&mut self, start: Mark, kind: ImportKind) {
        for reference in &mut self.references[start.first_reference..] {
            if reference.kind == EdgeKind::Imports {
                reference.import_kind = kind;
            }
        }
    }

    /// Says that all that was walked since `start` is a part of a type, as in `typeof value`.
    pub fn note_within_type(&mut self, start: Mark) {
        self.classify_imports(start, ImportKind::Types);
        self.drafts_in_types
            .push(start.first_draft..self.drafts.len());
    }

    /// Finds those of the `imports`, each a module and the names that it binds, which TypeScript
    /// erases because the file uses their names as types alone.
    pub fn classify_erased_imports(&mut self, imports: &[(ExprId, Vec<Name>)]) {
        // With decorators, the compiler may keep the types of parameters as values.
        let is_decorator = |(_, hint): &(u32, Hint)| matches!(hint, Hint::Annotation(_));
        if imports.is_empty() || self.hints.iter().any(is_decorator) {
            return;
        }
        let names = imports.iter().flat_map(|(_, names)| names);
        let mut needs: FxHashMap<_, _> = names.map(|name| (name, Need::Nothing)).collect();
        let mut is_in_type = vec![false; self.drafts.len()];
        for range in &self.drafts_in_types {
            is_in_type[range.clone()].fill(true);
        }
        for (draft, is_in_type) in self.drafts.iter().zip(is_in_type) {
            if let Draft::Name(used) = draft
                && let Some(need) = needs.get_mut(&used.name)
            {
                let is_type = is_in_type || used.space == Space::Type;
                let here = if is_type { Need::Type } else { Need::Value };
                *need = here.max(*need);
            }
        }
        let mut erased = FxHashSet::default();
        for (module, names) in imports {
            if names.iter().filter_map(|name| needs.get(name)).max() == Some(&Need::Type) {
                erased.insert(*module);
            }
        }
        for reference in &mut self.references {
            if reference.kind == EdgeKind::Imports && erased.contains(&reference.target) {
                reference.import_kind = ImportKind::Types;
            }
        }
    }
}
