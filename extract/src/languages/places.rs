//! Questions about paths that the import rules of several languages ask.

use super::nearest;
use crate::paths;

/// Folders of sample projects for tests, which nothing outside them imports by accident.
const FIXTURE_FOLDERS: [&str; 5] = [
    "fixtures",
    "__fixtures__",
    "testdata",
    "__mocks__",
    "node_modules",
];

/// The rest of `path`, if it is `folder` or lies below it.
pub(super) fn inside<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    if folder.is_empty() {
        return Some(path);
    }
    match path.strip_prefix(folder)? {
        "" => Some(""),
        rest => rest.strip_prefix('/'),
    }
}

/// The candidate that is nearest to `from`, without those in fixtures that `from` is no part of.
pub(super) fn nearest_namesake<'a>(
    from: &str,
    candidates: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let is_fixture = |path: &str| {
        let mut unshared = path.split('/').skip(paths::closeness(from, path));
        unshared.any(|part| FIXTURE_FOLDERS.contains(&part))
    };
    nearest(from, candidates.filter(|path| !is_fixture(path)))
}

/// Whether `path` fits a glob with `?`, `*` and `**`.
pub(super) fn fits_glob(glob: &str, path: &str) -> bool {
    let patterns: Vec<_> = glob.split('/').filter(|part| !part.is_empty()).collect();
    let parts: Vec<_> = path.split('/').filter(|part| !part.is_empty()).collect();
    fits_sequence(&patterns, &parts, &"**", |pattern, part| {
        let fits_byte = |wanted: &u8, byte: &u8| *wanted == b'?' || wanted == byte;
        fits_sequence(pattern.as_bytes(), part.as_bytes(), &b'*', fits_byte)
    })
}

/// Whether `items` fit `patterns`, of which `star` stands for any number of them.
fn fits_sequence<T: PartialEq>(
    patterns: &[T],
    items: &[T],
    star: &T,
    fits: impl Fn(&T, &T) -> bool,
) -> bool {
    let mut next_pattern = 0;
    let mut next_item = 0;
    // Only the last star ever needs to take more.
    let mut last_star = None;
    while let Some(item) = items.get(next_item) {
        let pattern = patterns.get(next_pattern);
        if pattern == Some(star) {
            next_pattern += 1;
            last_star = Some((next_pattern, next_item));
        } else if pattern.is_some_and(|pattern| fits(pattern, item)) {
            next_pattern += 1;
            next_item += 1;
        } else if let Some((after_star, taken_until)) = last_star {
            next_pattern = after_star;
            next_item = taken_until + 1;
            last_star = Some((after_star, next_item));
        } else {
            return false;
        }
    }
    patterns[next_pattern..].iter().all(|left| left == star)
}

#[cfg(test)]
mod tests {
    use super::fits_glob;

    #[test]
    fn a_star_stays_in_one_folder_and_two_cross_any_number() {
        assert!(fits_glob("src/**/*.spec.ts?", "src/a.b.spec.tsx"));
        assert!(fits_glob("src/**/x/*", "src/x/y/x/a"));
        assert!(fits_glob("src/**", "src"));
        assert!(!fits_glob("src/*", "src/a/b"));
        assert!(!fits_glob("src/*.ts", "src/a.tsx"));
    }
}
