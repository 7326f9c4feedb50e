//! From a path without an extension, or with a built file's, to the file that it stands for.

use super::platforms;
use crate::link::{Item, Resolver};
use crate::paths;

const ENDINGS: [&str; 8] = [
    ".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".d.ts", ".vue",
];

/// The file at `place`, or else the index of the folder there.
pub(super) fn module_at(resolver: &mut Resolver<'_>, from: &str, place: &str) -> Option<Item> {
    file_at(resolver, from, place).or_else(|| index_in(resolver, from, place))
}

/// The index of `folder`. Failing that, one of the platform files that go by the same path.
pub(super) fn index_in(resolver: &mut Resolver<'_>, from: &str, folder: &str) -> Option<Item> {
    file_at(resolver, from, &paths::child(folder, "index")).or_else(|| {
        let twins = platforms::files_at(resolver, from, folder);
        twins.into_iter().next().map(Item::file)
    })
}

pub(super) fn file_at(resolver: &mut Resolver<'_>, from: &str, place: &str) -> Option<Item> {
    let stem = paths::without_extension(place);
    let (stem, endings): (_, &[&str]) = match paths::extension(place) {
        "ts" | "tsx" | "mts" | "cts" => (place, &[""]),
        "js" | "jsx" => (stem, &[".ts", ".tsx", ".js", ".jsx", ".d.ts"]),
        "mjs" => (stem, &[".mts", ".mjs", ".d.mts"]),
        "cjs" => (stem, &[".cts", ".cjs", ".d.cts"]),
        // Without such a component, `a.svelte` means the module `a.svelte.ts`.
        "vue" | "svelte" | "astro" | "html" if let Some(component) = resolver.file(place) => {
            return Some(component);
        }
        _ => (place, &ENDINGS),
    };
    let mut endings = endings.to_vec();
    // JavaScript takes the JavaScript file where there is one, and TypeScript its source.
    if paths::extension(from).contains("js") {
        endings.sort_by_key(|ending| !ending.contains("js"));
    }
    endings
        .into_iter()
        .find_map(|ending| resolver.file(&[stem, ending].concat()))
}
