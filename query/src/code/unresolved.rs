//! Which unresolved uses of a name can mean a given symbol.

use extract::paths::without_extension;
use graph::{Name, Origin, Symbol, SymbolKind, UnresolvedUse};

use super::Reader;

/// Files of one family are linked to each other, and share their build tools.
pub(crate) fn language_family(path: &str) -> Option<&'static str> {
    extract::language_name(path).map(family_of_language)
}

fn family_of_language(language: &str) -> &str {
    match extract::script_language(language) {
        "typescript" => "javascript",
        "cpp" => "c",
        "kotlin" => "java",
        language => language,
    }
}

/// Files of one such family can use each other's definitions by name, even if no edge shows it.
fn family_of_names(language: &str) -> &str {
    match family_of_language(language) {
        "scala" => "java",
        family => family,
    }
}

impl Reader<'_> {
    /// The family whose names the source file at `path` can use. The graph knows that of a script
    /// with no extension.
    pub(crate) fn family_of(&self, path: &Name) -> Option<Name> {
        if let Some(language) = extract::language_name(path) {
            return Some(family_of_names(language).into());
        }
        let files = self.view.nearest().files(std::slice::from_ref(path)).ok()?;
        Some(family_of_names(&files.first()?.language).into())
    }
}

fn is_member(symbol: &Symbol) -> bool {
    use SymbolKind::{Field, Method, Property, Variant};
    matches!(symbol.kind, Field | Method | Property | Variant) || !symbol.parent.is_empty()
}

/// Whether `used` can mean `symbol` at all.
pub(super) fn may_mean(code: &Reader<'_>, used: &UnresolvedUse, symbol: &Symbol) -> bool {
    let path = &symbol.id.path;
    // A file whose language can't be told may be of any.
    let families = code.family_of(&used.from.path).zip(code.family_of(path));
    if families.is_some_and(|(of_use, of_symbol)| of_use != of_symbol) {
        return false;
    }
    let language = extract::language_name(&used.from.path).unwrap_or_default();
    match &used.origin {
        Origin::Name => !is_member(symbol) || extract::has_implicit_receiver(language),
        // Elsewhere a value may turn out to be a module.
        Origin::Member => is_member(symbol) || !matches!(language, "go" | "c"),
        Origin::Outside => is_member(symbol),
        Origin::Module(module) => {
            let is_alias = !module.contains(char::is_alphanumeric);
            is_alias
                || without_extension(path)
                    .split('/')
                    .any(|part| part == module)
        }
        _ => true,
    }
}

/// Whether `used` is likely enough to mean `symbol` that its user is listed as `possible`.
pub(super) fn is_likely(code: &Reader<'_>, used: &UnresolvedUse, symbol: &Symbol) -> bool {
    let is_far_fetched = match used.origin {
        Origin::Member => !is_member(symbol),
        Origin::Outside => !symbol.id.path.ends_with(".go"),
        _ => false,
    };
    !is_far_fetched && may_mean(code, used, symbol)
}
