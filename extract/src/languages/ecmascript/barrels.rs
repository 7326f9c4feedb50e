//! Finds a name behind many `export *` lines without trying each of them.

use crate::declaration::{Key, Slot};
use crate::facts::Space;
use crate::link::{Item, Resolver, Values};
use crate::paths;

/// Up to this many lines are simply tried in turn.
const FEW_LINES: usize = 16;

/// What a file's or folder's name has in common with the last part of a specifier for it.
pub(super) fn stem(path: &str) -> &str {
    let path = path.trim_end_matches('/');
    let name = paths::file_name(path);
    let stem = name.split('.').next().unwrap_or(name);
    if stem == "index" {
        return paths::file_name(paths::folder_of(path));
    }
    stem
}

/// What `name` means in the modules whose every name `barrel` exports.
pub(super) fn member(
    resolver: &mut Resolver<'_>,
    barrel: &Item,
    name: &str,
    space: Space,
) -> Values {
    let all_lines = Key::new(&barrel.path, &barrel.id, Slot::Globs, "");
    let line_count = resolver.lookup(all_lines).len();
    if line_count > FEW_LINES {
        // A line that leads to the name most likely names its file, or a folder above that.
        let exporters = resolver.lookup(Key::shared(Slot::Exporter, name, ""));
        for (path, _) in exporters.iter().take(line_count) {
            for part in path.rsplit('/') {
                for sources in
                    resolver.each_declared(barrel, Slot::GlobByName, stem(part), Space::Type)
                {
                    let found = resolver.glob_member(barrel, sources, name, space);
                    if !found.is_empty() {
                        return found;
                    }
                }
            }
        }
    }
    resolver.through_globs(barrel, name, space)
}
