//! Names that a program puts together as it runs, such as `$name . 'Action'`.

use extract::text_files::is_word_part;
use rustc_hash::FxHashMap;

use super::inventory::Inventory;
use super::liveness::{Level, Liveness};

const QUOTES: [char; 3] = ['"', '\'', '`'];
/// The operators that join strings.
const JOINERS: [char; 2] = ['+', '.'];
/// A shorter start or end says nothing of which names are meant.
const SHORTEST: usize = 3;

/// So many functions that are named alike, and are nearly all unused, follow a convention.
const SMALLEST_FAMILY: usize = 8;

/// Keeps the functions of scripts that seem to be found by a pattern, such as `upgrade_1` and so on.
pub(super) fn keep_families(inventory: &Inventory, liveness: &mut Liveness) {
    let mut families = FxHashMap::<_, Vec<u32>>::default();
    for item in &inventory.items {
        let is_in_script = extract::runs_on_load(&inventory.file_of(item).language);
        if item.can_go && item.symbol.kind.is_function() && is_in_script {
            let name = &item.symbol.name;
            for pattern in [(prefix_of(name), None), (None, suffix_of(name))] {
                if pattern != (None, None) {
                    families.entry(pattern).or_default().push(item.fact);
                }
            }
        }
    }
    // All are judged before any is kept, so that their order doesn't matter.
    families.retain(|_, facts| {
        let is_open = |fact: &&u32| liveness.level(**fact) > Level::Unread;
        let open = facts.iter().filter(is_open).count();
        open >= SMALLEST_FAMILY && 4 * open >= 3 * facts.len()
    });
    for fact in families.into_values().flatten() {
        liveness.keep(None, fact, Level::Unresolved);
    }
}

/// Where the words of `name` meet. An underscore goes with the word that is taken.
fn seams(name: &str) -> impl DoubleEndedIterator<Item = usize> {
    let is_seam = |(at, character): &(usize, char)| {
        let starts_word = character.is_uppercase() || character.is_numeric();
        *character == '_' || starts_word && name[..*at].ends_with(char::is_lowercase)
    };
    name.char_indices().filter(is_seam).map(|(at, _)| at)
}

/// The first word of `name`, if more follows.
pub(super) fn prefix_of(name: &str) -> Option<&str> {
    let seam = seams(name).find(|at| *at >= SHORTEST - 1)?;
    let end = seam + usize::from(name[seam..].starts_with('_'));
    (end >= SHORTEST && end < name.len()).then(|| &name[..end])
}

/// The last word of `name`, if more precedes.
pub(super) fn suffix_of(name: &str) -> Option<&str> {
    let seam = seams(name).next_back()?;
    (seam > 0 && name.len() - seam >= SHORTEST).then(|| &name[seam..])
}

/// Whether `prefix`, which stands between `before` and `after`, is given an end there.
pub(super) fn is_completed(before: &str, prefix: &str, after: &str) -> bool {
    if after.trim_start_matches(' ').starts_with("##") {
        return !before.ends_with(is_word_part);
    }
    // The string may have a namespace or a module before it.
    if !before.ends_with(QUOTES) && !before.ends_with(['\\', '.', ':']) {
        return false;
    }
    match after.strip_prefix(QUOTES) {
        Some(rest) => prefix.ends_with('_') || rest.trim_start_matches(' ').starts_with(JOINERS),
        None => after.starts_with(['{', '$', '%']) || after.starts_with("#{"),
    }
}

/// Whether `suffix`, which stands between `before` and `after`, is given a start there.
pub(super) fn is_appended(before: &str, suffix: &str, after: &str) -> bool {
    if before.trim_end_matches(' ').ends_with("##") {
        // In a shell or in Python, that would start a comment.
        return suffix.starts_with('_') && !after.starts_with(is_word_part);
    }
    if !after.starts_with(QUOTES) {
        return false;
    }
    match before.strip_suffix(QUOTES) {
        Some(rest) => rest.trim_end_matches(' ').ends_with(JOINERS),
        None => before.ends_with('}') || before.ends_with("%s"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_has_a_first_and_a_last_word() {
        let parts = |name| (prefix_of(name), suffix_of(name));
        assert_eq!(parts("showAllAction"), (Some("show"), Some("Action")));
        assert_eq!(parts("_date_of_birth"), (Some("_date_"), Some("_birth")));
        assert_eq!(parts("mask5"), (Some("mask"), None));
        assert_eq!(parts("\u{e9}t\u{e9}"), (None, None));
    }
}
