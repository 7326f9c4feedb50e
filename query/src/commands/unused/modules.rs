//! The files of scripts whose exports are used without their names: by a tool that loads the file
//! by its path, or by code that takes the module as a whole.

use graph::paths::{file_name, folder_of, without_extension};
use graph::reach::Reason;
use rustc_hash::{FxHashMap, FxHashSet};

use super::conventions::{fits_any, is_visible};
use super::inventory::{Inventory, SourceFile};
use super::liveness::{Level, Liveness};
use crate::entry_points::EntryKind;
use crate::selection::network::NONE;

/// Frameworks load the files in these folders by their paths.
const LOADED_FOLDERS: [&str; 13] = [
    "api",
    "app",
    "commands",
    "functions",
    "layouts",
    "middleware",
    "migrations",
    "pages",
    "plugins",
    "routes",
    "settings",
    "templatetags",
    ".*",
];
/// They load the files of these names too, wherever those lie.
const LOADED_FILES: [&str; 19] = [
    "*file",
    "*config",
    "*conf",
    "*settings",
    "*.stories",
    "*.story",
    "*worker",
    "+*",
    ".*",
    "_*",
    "admin",
    "apps",
    "gatsby-*",
    "index",
    "instrumentation",
    "middleware",
    "models",
    "tasks",
    "urls",
];
/// A folder in which nothing imports this many files, and most of them, is loaded by some tool.
const FEWEST_LOADED_SIBLINGS: usize = 4;

/// Whether code in `language` can be used only after an import of its file.
pub(super) fn needs_imports(language: &str) -> bool {
    matches!(language, "python" | "javascript" | "typescript")
}

/// The name by which the file at `path` is imported.
pub(super) fn stem_of(path: &str) -> &str {
    match without_extension(file_name(path)) {
        "__init__" | "index" => file_name(folder_of(path)),
        stem => stem,
    }
}

/// Keeps all that `file` exports, if `when` holds or there is none.
pub(super) fn keep_exports(
    inventory: &Inventory,
    liveness: &mut Liveness,
    file: &SourceFile,
    (when, level): (Option<u32>, Level),
) {
    for item in inventory.items_in(file) {
        if item.parent.is_none() && is_visible(item, &file.language) {
            liveness.keep(when, item.fact, level);
        }
    }
}

/// Keeps the exports of the files that are loaded by their paths. It returns the other files that
/// nothing imports.
pub(super) fn keep_loaded<'i>(
    inventory: &'i Inventory,
    liveness: &mut Liveness,
) -> Vec<&'i SourceFile> {
    let places = &inventory.network.places;
    let mut is_imported = vec![false; inventory.files.len()];
    for rule in &inventory.network.rules {
        let place = places[rule.then as usize];
        if place.file == NONE || place.node != 0 || place.file == places[rule.when as usize].file {
            continue;
        }
        let file = &inventory.files[place.file as usize];
        match rule.reason {
            Reason::Loading => is_imported[place.file as usize] = true,
            Reason::Spelled => {
                keep_exports(
                    inventory,
                    liveness,
                    file,
                    (Some(rule.when), Level::Unresolved),
                );
            }
            _ => {}
        }
    }

    let mut scripts = FxHashSet::default();
    for entry in inventory
        .entries
        .iter()
        .filter(|entry| entry.node.is_file())
    {
        let file = inventory.file_at(&entry.node.path);
        let Some(file) = file.filter(|file| needs_imports(&file.language)) else {
            continue;
        };
        match entry.kind {
            // These are only run, so nothing takes their exports.
            EntryKind::Script | EntryKind::Command => {
                scripts.insert(&file.path);
            }
            // Whether it has users is decided for its whole package.
            EntryKind::Library if file.language == "python" => {}
            _ => keep_exports(inventory, liveness, file, (None, Level::Used)),
        }
    }

    let mut folders = FxHashMap::<_, Vec<_>>::default();
    for (file, is_imported) in inventory.files.iter().zip(is_imported) {
        if file.is_own && needs_imports(&file.language) && !scripts.contains(&file.path) {
            let siblings = folders.entry(folder_of(&file.path)).or_default();
            siblings.push((file, is_imported));
        }
    }
    let mut orphans = Vec::new();
    for (folder, files) in folders {
        let unimported = files.iter().filter(|(_, is_imported)| !is_imported);
        let count = unimported.clone().count();
        let is_loaded_folder = count >= FEWEST_LOADED_SIBLINGS && 2 * count > files.len()
            || folder
                .split('/')
                .any(|name| fits_any(name, &LOADED_FOLDERS));
        for (file, _) in unimported {
            let name = without_extension(file_name(&file.path));
            if is_loaded_folder || fits_any(name, &LOADED_FILES) {
                keep_exports(inventory, liveness, file, (None, Level::Used));
            } else {
                orphans.push(*file);
            }
        }
    }
    orphans
}
