//! How Go finds packages, and which interfaces a type satisfies.

use crate::declaration::{Key, Slot};
use crate::facts::{CALL, FUNCTION, Space};
use crate::languages::common::namespace_path;
use crate::languages::nearest;
use crate::link::{Form, Item, Resolver, Value, Values};
use crate::paths;

/// The standard type of maps, slices, arrays and channels: its arguments are what `range` gives.
pub(super) const CONTAINER: &str = "<container>";
/// With a method's name after it, this member gives the interface methods that the method
/// implements.
pub(super) const IMPLEMENTED_METHODS: &str = "<meets>";
/// With a method's name after it, this member gives the interfaces that the type satisfies. Each is
/// given for its first method only, so that it gets one edge.
pub(super) const SATISFIED_INTERFACES: &str = "<satisfies>";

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
    if let Some(folder) = name.strip_prefix(KEYS) {
        if underlying(resolver, value, CONTAINER).is_empty() {
            return Some(vec![value.clone()]);
        }
        return Some(vec![Item::folder(namespace_path("go", folder)).into()]);
    }
    let method = name
        .strip_prefix(IMPLEMENTED_METHODS)
        .or(name.strip_prefix(SATISFIED_INTERFACES))?;
    let interfaces =
        resolver.each_declared(&Item::file(""), Slot::Requirement, method, Space::Type);
    let mut found = Vec::new();
    for interface in interfaces.into_iter().flatten() {
        if !satisfies(resolver, value, &interface) {
            continue;
        }
        if name.starts_with(IMPLEMENTED_METHODS) {
            found.extend(resolver.inherited(&interface, Slot::Member, method, Space::Value));
            continue;
        }
        let methods = resolver.names(&interface.item, Slot::Export);
        if methods.first().is_some_and(|first| first == method) {
            found.push(interface);
        }
    }
    Some(found.into_iter().map(|one| one.inferred_if(true)).collect())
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

/// Whether `value` has each method of `interface`, going by name and number of parameters.
pub(super) fn satisfies(resolver: &mut Resolver<'_>, value: &Value, interface: &Value) -> bool {
    let mut required = Vec::new();
    for part in resolver.lineage(&interface.item).iter() {
        required.extend(resolver.names(&part.item, Slot::Export));
    }
    required.iter().all(|name| {
        let mut arity_in = |holder: &Value| {
            let members = resolver.inherited(holder, Slot::Member, name, Space::Value);
            let method = members.into_iter().find(Value::is_function)?;
            resolver.arity(&method.item)
        };
        let own = arity_in(value);
        let wanted = arity_in(interface);
        resolver.step() && own.is_some() && own == wanted
    })
}
