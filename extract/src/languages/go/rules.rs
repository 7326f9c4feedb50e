//! How Go finds packages, and the members that no declaration gives.

use crate::declaration::{Key, Slot};
use crate::facts::{CALL, FUNCTION};
use crate::languages::common::namespace_path;
use crate::languages::nearest;
use crate::link::{Form, Item, Resolver, Value, Values};
use crate::paths;

/// The standard type of maps, slices, arrays and channels: its arguments are what `range` gives.
pub(super) const CONTAINER: &str = "<container>";

/// With a package's folder after it, this member gives what the keys of a literal are looked up
/// in: that package for a map or an array, and else the struct itself.
pub(super) const KEYS: &str = "<keys>";
/// The position of the item among what `range` gives. The key comes before it.
pub(super) const ITEM: usize = 1;

/// The module path in a `go.mod`.
pub(in crate::languages) fn module_path(text: &str) -> Option<String> {
    let mut words = text
        .lines()
        .map(without_comment)
        .flat_map(str::split_whitespace);
    words.find(|word| *word == "module")?;
    let path = words.find(|word| !matches!(*word, "module" | "("))?;
    Some(path.trim_matches(['"', '`']).to_owned())
}

fn without_comment(line: &str) -> &str {
    line.split_once("//").map_or(line, |(code, _)| code)
}

/// The package that the file at `from` imports as `specifier`.
pub(super) fn package(resolver: &mut Resolver<'_>, from: &str, specifier: &str) -> Option<Item> {
    let mut folders = Vec::new();
    let modules = std::iter::once(specifier).chain(paths::folders_above(specifier));
    for module in modules.filter(|module| !module.is_empty()) {
        let files = resolver.lookup(Key::shared(Slot::GoModule, module, ""));
        if let Some(go_mod) = nearest(from, files.iter().map(|(path, _)| &**path)) {
            let inside_module = specifier[module.len()..].trim_start_matches('/');
            folders.extend(paths::follow(paths::folder_of(go_mod), inside_module));
        }
    }
    // A package outside any module may be a vendored copy, or lie in a GOPATH.
    folders.extend(["vendor", "src"].map(|top| paths::child(top, specifier)));
    let mut packages = folders
        .into_iter()
        .map(|folder| namespace_path("go", &folder));
    packages
        .find(|package| resolver.file(package).is_some())
        .map(Item::folder)
}

pub(super) fn special_member(
    resolver: &mut Resolver<'_>,
    value: &Value,
    name: &str,
) -> Option<Values> {
    match name {
        CONTAINER => return Some(underlying(resolver, value, CONTAINER)),
        CALL => return Some(underlying(resolver, value, FUNCTION)),
        _ => {}
    }
    let folder = name.strip_prefix(KEYS)?;
    if underlying(resolver, value, CONTAINER).is_empty() {
        return Some(vec![value.clone()]);
    }
    Some(vec![Item::folder(namespace_path("go", folder)).into()])
}

/// `value` as a value of the standard type `standard`, if that underlies its type.
fn underlying(resolver: &mut Resolver<'_>, value: &Value, standard: &str) -> Values {
    resolver
        .ancestors(value)
        .into_iter()
        .filter(|base| base.item.is_standard(standard))
        .map(|base| base.in_form(Form::Instance))
        .collect()
}
