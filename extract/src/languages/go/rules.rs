//! How Go finds packages, and which interfaces a type satisfies.

use crate::declaration::{Key, Slot};
use crate::facts::{CALL, FUNCTION, Space};
use crate::languages::common::namespace_path;
use crate::languages::nearest;
use crate::link::{Form, Item, Resolver, Value, Values};
use crate::paths;

/// The standard type of maps, slices, arrays and channels: its arguments are what `range` gives.
pub(super) const CONTAINER: &str = "<container>";
/// Before a method's name: the methods of interfaces that it implements.
pub(super) const MEETS: &str = "<meets>";
/// The same for the interfaces themselves, given for one of their methods only.
pub(super) const SATISFIES: &str = "<satisfies>";

/// The module path in a `go.mod`.
pub(in crate::languages) fn module_path(text: &str) -> Option<String> {
    let mut words = text
        .lines()
        .flat_map(|line| {
            line.split("//")
                .next()
                .unwrap_or_default()
                .split_whitespace()
        })
        .skip_while(|word| *word != "module");
    words
        .find(|word| !matches!(*word, "module" | "("))
        .map(|path| path.trim_matches(['"', '`']).to_owned())
}

pub(super) fn package(resolver: &mut Resolver<'_>, from: &str, specifier: &str) -> Option<Item> {
    let mut folders = Vec::new();
    for module in [specifier]
        .into_iter()
        .chain(paths::folders_above(specifier))
        .filter(|module| !module.is_empty())
    {
        let files = resolver.lookup(Key::shared(Slot::GoModule, module, ""));
        let file = nearest(from, files.iter().map(|(path, _)| &**path));
        folders.extend(file.and_then(|file| {
            paths::follow(
                paths::folder_of(file),
                specifier[module.len()..].trim_start_matches('/'),
            )
        }));
    }
    // Without a module: a vendored copy, or the layout of a GOPATH.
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
    if let Some(underlying) = [(CONTAINER, CONTAINER), (CALL, FUNCTION)]
        .into_iter()
        .find(|(member, _)| *member == name)
    {
        return Some(
            resolver
                .ancestors(value)
                .into_iter()
                .filter(|base| base.item.is_standard(underlying.1))
                .map(|base| base.in_form(Form::Instance))
                .collect(),
        );
    }
    let method = name.strip_prefix(MEETS).or(name.strip_prefix(SATISFIES))?;
    let mut found = Vec::new();
    for interface in resolver
        .each_declared(&Item::file(""), Slot::Requirement, method, Space::Type)
        .into_iter()
        .flatten()
    {
        if satisfies(resolver, value, &interface) {
            match name.starts_with(MEETS) {
                true => {
                    found.extend(resolver.inherited(&interface, Slot::Member, method, Space::Value))
                }
                false => found.extend(
                    (resolver
                        .names(&interface.item, Slot::Export)
                        .first()
                        .is_some_and(|first| first == method))
                    .then_some(interface),
                ),
            }
        }
    }
    Some(found.into_iter().map(|one| one.inferred_if(true)).collect())
}

/// By the names of the methods, and how many parameters each has.
fn satisfies(resolver: &mut Resolver<'_>, value: &Value, interface: &Value) -> bool {
    let required = Vec::from_iter(
        resolver
            .lineage(&interface.item)
            .iter()
            .flat_map(|part| resolver.names(&part.item, Slot::Export)),
    );
    required.iter().all(|name| {
        let [own, wanted] = [value, interface].map(|holder| {
            let method = resolver
                .inherited(holder, Slot::Member, name, Space::Value)
                .into_iter()
                .find(Value::is_function)?;
            resolver.arity(&method.item)
        });
        resolver.step() && own.is_some() && own == wanted
    })
}
