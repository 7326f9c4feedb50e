//! Patterns with one `*`, as `paths`, `exports` and aliases have them.

use crate::project::PathMap;

/// What the `*` of `pattern` stands for, if `specifier` fits. It is empty if there is no `*`.
pub(super) fn fit<'a>(pattern: &str, specifier: &'a str) -> Option<&'a str> {
    match pattern.split_once('*') {
        Some((prefix, suffix)) => specifier.strip_prefix(prefix)?.strip_suffix(suffix),
        None => (pattern == specifier).then_some(""),
    }
}

/// The entry for `specifier`, with what its `*` stands for. An exact one goes first, and then the
/// one with the longest prefix.
pub(super) fn best_fit<'a, T>(map: &'a PathMap<T>, specifier: &'a str) -> Option<(&'a T, &'a str)> {
    let (pattern, entry) = map
        .iter()
        .filter(|(pattern, _)| fit(pattern, specifier).is_some())
        .max_by_key(|(pattern, _)| (pattern.find('*').unwrap_or(usize::MAX), pattern.len()))?;
    Some((entry, fit(pattern, specifier)?))
}
