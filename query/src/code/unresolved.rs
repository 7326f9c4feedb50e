//! Which unresolved uses of a name can mean a given symbol.

use extract::paths::without_extension;
use graph::{Origin, Symbol, SymbolKind, UnresolvedUse};

/// Files of one family can use each other's definitions by name.
pub(crate) fn language_family(path: &str) -> Option<&'static str> {
    match extract::language_name(path)? {
        "typescript" => Some("javascript"),
        "cpp" => Some("c"),
        "kotlin" => Some("java"),
        language => Some(language),
    }
}

fn is_member(symbol: &Symbol) -> bool {
    use SymbolKind::{Field, Method, Property, Variant};
    matches!(symbol.kind, Field | Method | Property | Variant) || !symbol.parent.is_empty()
}

/// Whether `used` can mean `symbol` at all.
pub(super) fn may_mean(used: &UnresolvedUse, symbol: &Symbol) -> bool {
    let path = &symbol.id.path;
    if language_family(&used.from.path) != language_family(path) {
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
pub(crate) fn is_likely(used: &UnresolvedUse, symbol: &Symbol) -> bool {
    let is_far_fetched = match used.origin {
        Origin::Member => !is_member(symbol),
        Origin::Outside => !symbol.id.path.ends_with(".go"),
        _ => false,
    };
    !is_far_fetched && may_mean(used, symbol)
}
