//! What Nuxt imports by itself: the exports of the files in `composables` and `utils`.

use super::templates::camel_case;
use super::{Walker, registry};
use crate::declaration::{Key, Slot, Statement};
use crate::facts::{ExprId, Space};
use crate::languages::embedded::names::pascal_case;
use crate::link::{Item, Resolver, Values, merge};
use crate::paths;

const CONFIGS: [&str; 4] = [
    "nuxt.config.ts",
    "nuxt.config.js",
    "nuxt.config.mjs",
    "nuxt.config.mts",
];
const SCANNED_FOLDERS: [&str; 2] = ["composables", "utils"];
/// The folders beside a config that may hold the scanned ones.
const SOURCE_FOLDERS: [&str; 3] = ["app", "src", "shared"];

impl Walker {
    /// Offers the export `name` to components, if the file is in a folder that Nuxt scans.
    pub(super) fn offer_auto_import(&mut self, name: &str, value: ExprId) {
        let path = &self.out.path;
        if !SCANNED_FOLDERS.contains(&paths::file_name(paths::folder_of(path))) {
            return;
        }
        let stem = paths::without_extension(paths::file_name(path));
        let name = match name {
            "default" => camel_case(&pascal_case(stem)),
            _ => name.to_owned(),
        };
        self.register(&registry::auto_import(&name), value);
    }
}

/// What is offered under `name` in the nearest Nuxt project around `user` that has it.
pub(super) fn auto_imported(
    resolver: &mut Resolver<'_>,
    user: &Item,
    name: &str,
    space: Space,
) -> Values {
    let offers = resolver.lookup(Key::shared(Slot::Registered, name, ""));
    let mut found = Vec::new();
    if offers.is_empty() {
        return found;
    }
    for root in paths::folders_above(&user.path) {
        let mut configs = CONFIGS.iter().map(|config| paths::child(root, config));
        if !configs.any(|config| resolver.file(&config).is_some()) {
            continue;
        }
        for (path, declaration) in offers.iter() {
            if let Statement::Means(_, term) = &declaration.0
                && is_scanned_from(root, path)
            {
                found = merge(found, resolver.evaluate_term(path, term, space));
            }
        }
        if !found.is_empty() {
            break;
        }
    }
    // A config can turn these imports off.
    let found = found.into_iter().map(|value| value.inferred_if(true));
    found.collect()
}

/// Whether the scanned folder that holds `path` is one of the project at `root`.
fn is_scanned_from(root: &str, path: &str) -> bool {
    let holder = paths::folder_of(paths::folder_of(path));
    let is_source_folder = SOURCE_FOLDERS.contains(&paths::file_name(holder));
    holder == root || (is_source_folder && paths::folder_of(holder) == root)
}
